"""Train the convolutional network, and repeat its paper's study."""

from geomodels.ui.cnn import studies, train
from geomodels.ui.common import widgets

widgets.heading("CNN", "Train a convolutional neural network and watch it converge.")
widgets.tabs(
    "cnn/tab",
    {
        "Train": train.show,
        "Repeated validation": studies.show_repeats,
        "The paper's sweep": studies.show_sweep,
        "Input groups": studies.show_groups,
    },
)
