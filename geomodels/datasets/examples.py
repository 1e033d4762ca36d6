"""The bundled examples and the literature data."""

from dataclasses import replace
from typing import Literal

from geomodels.datasets import literature
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.reader.api import read_mixes
from geomodels.errors import InputError
from geomodels.paths import DATA

ExampleName = Literal["mortar", "concrete", "slump", "class_f", "alkali_activated"]
BUNDLED_NAMES = {  # known without reading the tables
    "mortar": "Limestone–pozzolan mortar",
    "concrete": "Portland cement concrete",
    "slump": "Portland concrete with slump",
}


def example(name: ExampleName) -> Dataset:
    """A published table of mixes, with its source in ``credit``.

    Parameters
    ----------
    name : {"mortar", "concrete", "slump", "class_f", "alkali_activated"}
        130 results on limestone–pozzolan mortars [1]_; 1,030 on Portland cement concrete [2]_;
        103 Portland concretes with their slump and flow [4]_; 1,367 results on alkali-activated
        concrete [3]_; or, as "class_f", the 179 of those at 28 days whose only binder is
        low-calcium fly ash. The first three are bundled. The others are downloaded on first use,
        and then cached.

    Returns
    -------
    Dataset
        Of compressive strengths, in MPa.

    Raises
    ------
    InputError
        For another name, or if the download fails.

    References
    ----------
    .. [1] Al-Sodani et al., Materials 14(11), 3049 (2021), Table 1.
    .. [2] I-Cheng Yeh, Cement and Concrete Research (1998); UCI data set 165.
    .. [3] Völker et al., fib conference 2022, from the mixes collected by Xie et al. (2020),
       doi:10.1016/j.conbuildmat.2020.119380.
    .. [4] I-Cheng Yeh, Cement and Concrete Composites 29(6) (2007); UCI data set 182.

    Examples
    --------
    >>> import geomodels as gm
    >>> data = gm.example("concrete")
    >>> data.name, data.X.shape
    ('Portland cement concrete', (1030, 8))
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Choose from {', '.join(EXAMPLES)}.")
    return replace(EXAMPLES[name](), id=name)


def _mortar() -> Dataset:
    return replace(
        read_mixes(DATA / "mortar.csv"),
        name=BUNDLED_NAMES["mortar"],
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
        name=BUNDLED_NAMES["concrete"],
        credit="I-Cheng Yeh, Cement and Concrete Research (1998); UCI data set 165. CC BY 4.0.",
    )


def _slump() -> Dataset:
    return replace(
        read_mixes(DATA / "slump.csv"),
        name=BUNDLED_NAMES["slump"],
        credit="I-Cheng Yeh, Cement and Concrete Composites (2007); UCI data set 182. CC BY 4.0.",
    )


EXAMPLES = {
    "mortar": _mortar,
    "concrete": _concrete,
    "slump": _slump,
    "class_f": literature.class_f,
    "alkali_activated": literature.alkali_activated,
}
