"""The bundled examples and the literature data."""

from dataclasses import replace

from geomodels.datasets import literature
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.api import read_mixes
from geomodels.errors import InputError
from geomodels.paths import DATA


def example(name: str) -> Dataset:
    """A published table of mixes, with its source in ``credit``.

    Parameters
    ----------
    name : {"mortar", "concrete", "class_f", "alkali_activated"}
        The first two are bundled. The others are downloaded on first use, and then cached.
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    return replace(EXAMPLES[name](), id=name)


def _mortar() -> Dataset:
    return replace(
        read_mixes(DATA / "mortar.csv"),
        name="Limestone–pozzolan mortar",
        credit="Al-Sodani et al., Materials 14(11), 3049 (2021), Table 1. CC BY 4.0.",
        stated={
            "silicate_na2o": 8.76,
            "silicate_sio2": 29.13,
            "water": 10.0,
            "curing_time": 24.0,
            "rest_time": 24.0,
            "rest_of_binder": "pozzolan",
            "specimen": "50 mm cube",
        },
    )


def _concrete() -> Dataset:
    return replace(
        read_mixes(DATA / "concrete.csv"),
        name="Portland cement concrete",
        credit="I-Cheng Yeh, Cement and Concrete Research (1998); UCI data set 165. CC BY 4.0.",
    )


EXAMPLES = {
    "mortar": _mortar,
    "concrete": _concrete,
    "class_f": literature.class_f,
    "alkali_activated": literature.alkali_activated,
}
