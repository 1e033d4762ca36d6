"""Which headers name a declared property, and in what unit."""

import re

from geomodels.columns.parse_header import without_age
from geomodels.columns.properties import Property
from geomodels.columns.tags import split_tag
from geomodels.columns.units import split_unit

_OF_A_REPLICATE = re.compile(r"mean|average|avg|\d")
# In brackets at the end, or as in "slump_cm".
_OTHER_UNIT = re.compile(
    r"[(\[]\s*(?P<unit>[^\d\s()\[\]][^()\[\]]*)[)\]]$|[_, ](?P<short>[a-z]{1,2})$"
)


def names_property(header: str, target: Property) -> bool:
    """Whether a header is the property's name, but for a unit, an age or a replicate's number."""
    names = [_words(name) for name in (target.key, target.label, target.full_name)]
    is_tagged = bool(split_tag(header).role)  # as an input
    return not is_tagged and (_words(header) in names or _words(split(header, target)[0]) in names)


def split(header: str, target: Property) -> tuple[str, str]:
    """A header without its unit, and that unit, even if it is one that cannot be converted."""
    own = re.search(rf"[(\[_, ]{re.escape(target.unit)}[)\]]?$", header) if target.unit else None
    if own:
        return header[: own.start()], target.unit
    bare, unit = split_unit(header)
    if unit or _words(header) == _words(target.label):
        return bare, unit
    bare = without_age(header).strip(" _")
    other = _OTHER_UNIT.search(bare)
    if other and _words(other[0]):
        return bare[: other.start()], (other["unit"] or other["short"]).strip()
    return header, ""


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", without_age(text).casefold())
    return [word for word in words if word != "at" and not _OF_A_REPLICATE.fullmatch(word)]
