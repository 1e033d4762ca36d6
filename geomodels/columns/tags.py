"""A column's meaning written into its header: "Reife [as age, days]".

A header is the one thing that survives a join, a transformer and a CSV file. So a column gets a tag
wherever its own header would be read as something else.
"""

import re
from typing import NamedTuple

from geomodels.columns.quantities import QUANTITIES
from geomodels.columns.units import UNITS

INPUT, CATEGORY = "input", "category"  # the roles of inputs that are no known quantity
_TAG = re.compile(r"(.*) \[as (\w+)(?:, ([^\]]+))?\]", re.DOTALL)


class Tagged(NamedTuple):
    """A header in parts. ``role`` and ``unit`` are empty where it has no tag, or no unit in it."""

    own: str
    role: str = ""
    unit: str = ""

    def __str__(self) -> str:
        tag = ", ".join(filter(None, [self.role, self.unit]))
        return f"{self.own} [as {tag}]" if tag else self.own


def split_tag(header: str) -> Tagged:
    match = _TAG.fullmatch(header) if header.endswith("]") else None
    if match and match[2] in (*QUANTITIES, INPUT, CATEGORY) and match[3] in (None, *UNITS):
        return Tagged(match[1], match[2], match[3] or "")
    return Tagged(header)
