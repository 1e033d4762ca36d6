"""What is measured on a mix."""

import math
from dataclasses import dataclass

from geomodels.errors import InputError


@dataclass(frozen=True)
class Property:
    """Something that a test measures, and that a model can predict.

    Parameters
    ----------
    key : str
        Its name in code.
    label : str
        Its name on a page, as at the start of a sentence.
    unit : str
    least, most : float
        The plausible range. A value beyond it is a slip, or a code for "missing".
    changes_with_age : bool
        False for a property of the fresh mix.

    Examples
    --------
    >>> slump = Property("slump", "Slump", "mm", most=300, changes_with_age=False)
    >>> slump.say(112.04)
    '112.0 mm'
    """

    key: str
    label: str
    unit: str
    least: float = 0.0
    most: float = math.inf
    changes_with_age: bool = True

    def __post_init__(self) -> None:
        if not (str(self.key).isidentifier() and str(self.label).strip()):
            raise InputError("A property needs a key, such as 'initial_set', and a label.")
        if not 0 <= self.least < self.most:
            raise InputError(f"{self.label}: the least must be 0 or more, and below the most.")

    @property
    def noun(self) -> str:
        """Its name within a sentence: "strength", but "UPV"."""
        return self.label[0].lower() + self.label[1:] if self.label[1:2].islower() else self.label

    def with_unit(self, words: str | None = None) -> str:
        """A heading or an axis title: "Strength, MPa", or for ``words`` "RMSE, MPa"."""
        return ", ".join(filter(None, [self.label if words is None else words, self.unit]))

    def say(self, value: float, form: str = ".1f") -> str:
        """A value with its unit."""
        return f"{value:{form}} {self.unit}".strip()


# The strongest concretes ever made, cured under heat and pressure, reach about 800 MPa.
STRENGTH = Property("strength", "Strength", "MPa", most=800.0)
