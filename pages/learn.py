"""How do these methods work?"""

from geomodels.ui import learn
from geomodels.ui.common import widgets

widgets.heading("Learn", "Three short lessons on the 26 mortars of Al-Sodani et al. (2021).")
widgets.tabs(
    "lesson",
    {
        "1. The SVR's tube": learn.show_tube,
        "2. A genetic algorithm, step by step": learn.show_breeding,
        "3. The luck of the split": learn.show_luck,
    },
)
