"""What did the two papers claim, and what do we get?"""

from geomodels.ui.common import widgets
from geomodels.ui.papers import al_sodani, ramujee

widgets.heading("Papers", "What did the two papers report, and what do we get by their methods?")
widgets.tabs(
    "paper",
    {"GA-SVR: Al-Sodani et al. 2021": al_sodani.show, "CNN: Ramujee et al. 2024": ramujee.show},
)
