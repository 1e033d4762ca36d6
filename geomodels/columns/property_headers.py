"""Which headers name a measured property, and in what unit."""

import re
from functools import lru_cache
from typing import Any

from geomodels.columns.header_words import spelt
from geomodels.columns.properties import PROPERTIES, Property
from geomodels.columns.shown_by_values import USUAL_AGES
from geomodels.columns.stated_ages import stated_age, without_age
from geomodels.columns.tags import RESULT, split_tag
from geomodels.columns.units import UNITS, convert, same_kind, split_unit

# Each matches a header's words run together, and all of them: "Slump loss", "Target slump" and
# "Flexural after 600 °C" are other things than slump and flexural strength.
_FLOW = (
    r"(slump)?flow(ability|table)?(spread|diameter|dia)?|spread(diameter)?|minislump(flow|spread)?|"
    r"fluidity|ausbreitmass|流动度|扩展度"
)
_SPELLINGS = {
    "slump": r"(initial)?slump(height|cone)?|workabilityslump|slumpworkability|setzmass|"
    r"affaissement|asentamiento|revenimiento|abatimento|坍落度",
    "flow": _FLOW,
    "flow_percent": _FLOW,
    "initial_set": r"(initial|init|ini)set(ting)?(time)?|set(ting)?(time)?initial|ist|"
    r"timeinitialset(ting)?|erstarrungsbeginn|初凝(时间)?",
    "final_set": r"(final|fin)set(ting)?(time)?|set(ting)?(time)?final|fst|"
    r"timefinalset(ting)?|erstarrungsende|终凝(时间)?",
    "fresh_density": r"(fresh|wet|plastic)(bulk)?(density|unitweight|unitwt)|densityfresh|"
    r"frischbetonrohdichte",
    "vebe": r"ve+be+(time)?",
    "v_funnel": r"vfunnel(flow)?(time)?",
    "t500": r"(slumpflow)?t500?(time)?",
    "compaction_factor": r"compacti(on|ng)factor",
    "density": r"(hardened|(oven)?dry|bulk|apparent)*(density|dens|unitweight|unitwt)|rohdichte|"
    r"densidad|(表观)?密度",
    "flexural": r"(flexural|flexure|flex|bending)(tensile)?(strength|str)?|modulusrupture|mor|fr|"
    r"fs|biegezugfestigkeit|抗折(强度)?",
    "splitting": r"(split(ting)?|indirect|brazilian)(tensile|tension)?(strength|str)?|"
    r"tensilesplitting(strength)?|sts|fsp|fctsp|spaltzugfestigkeit|劈裂(抗拉)?(强度)?",
    "tensile": r"(direct|uniaxial)?tensile(strength|str)?|抗拉(强度)?",
    "modulus": r"(static)?(modulus(elasticity)?|(elastic(ity)?|youngs?|e)modulus)|moe|ecm?|e|"
    r"emodul|弹性模量",
    "shrinkage": r"(drying|dry|total)?shrinkage(strain)?|schwinden|(干燥)?收缩率?",
    "absorption": r"(water)?absorption|wasseraufnahme|吸水率",
    "porosity": r"(apparent|total|open)?porosity|(volume)?permeablevoids|孔隙率",
    "chloride": r"rcpt?(charge(passed)?)?|(total)?chargepassed|电通量|"
    r"(rapid)?chloride(ion)?(permeability|penetrability|penetration|charge)",
    "upv": r"upv|(ultrasonic)?pulsevelocity",
    "rebound": r"(schmidt)?rebound(hammer)?(number|no|index)?",
    "resistivity": r"(surface|bulk|electrical)*resistivity",
    "carbonation": r"carbonation(depth)?",
}
_SAYS_NOTHING = re.compile(
    r"at|of|the|in|after|test|value|result|measured|experimental|concrete|mortar|paste|"
    r"mean|average|avg|\d"
)
_SPECIMEN = re.compile(r"cubes?|cyl(inders?)?|beams?|prisms?|specimens?|samples?")
_DAYS_AT_THE_END = re.compile(rf"(?<!\d)({'|'.join(map(str, USUAL_AGES))})$")  # "STS28"
_SYMBOL = re.compile(r"\(\s*[A-Za-z]{1,4}\s*\)")
# In brackets at the end, or as in "slump_cm".
_OTHER_UNIT = re.compile(
    r"[(\[]\s*(?P<unit>[^\d\s()\[\]][^()\[\]]*)[)\]]$|[_, ](?P<short>[a-z]{1,2})$"
)
# Units that only results have. They are looked for first, since "mm/m" is no length.
_RESULT_UNITS = {
    "µε": r"[µμu]ε|[µμ]e|micro[ -]?strains?|[µμ]strains?|[µμu]m/m|[x×]? ?10\^?[-−⁻][6⁶]",
    "mm/m": r"mm/m|‰",
    "km/s": r"km/s(ec)?",
    "m/s": r"m/s(ec)?",
    "coulombs": r"coulombs?|(?<=[(\[])c(?=[)\]])",
    "kΩ·cm": r"k(ω|ohms?)[ .·-]?cm",
    "Ω·m": r"(ω|ohms?)[ .·-]?m",
    "t/m³": r"(t|mg)/m[3³]|kg/(l|dm[3³])",
    "s": r"sec(onds?|s)?|(?<=[(\[])s(?=[)\]])",
}
# A value in the first unit, times the factor, is in the second. Each holds in reverse too.
_FACTORS = {
    ("GPa", "MPa"): 1000.0,
    ("g/cm³", "kg/m³"): 1000.0,
    ("t/m³", "kg/m³"): 1000.0,
    ("%", "µε"): 10_000.0,
    ("mm/m", "µε"): 1000.0,
    ("mm/m", "%"): 0.1,
    ("km/s", "m/s"): 1000.0,
    ("kΩ·cm", "Ω·m"): 10.0,
    ("min", "s"): 60.0,
}


@lru_cache(maxsize=4096)
def property_named(header: str) -> Property | None:
    """The built-in property, other than strength, that a header names."""
    named = [PROPERTIES[key] for key in _SPELLINGS if names_property(header, PROPERTIES[key])]
    # Flow in % of the mould's base is another test than flow in mm, and none converts to the other.
    in_its_unit = [each for each in named if can_convert(split(header, each)[1], each.unit)]
    return next(iter(in_its_unit or named), None)


def names_property(header: str, target: Property) -> bool:
    """Whether a header is the property's name, but for a unit, an age or a replicate's number."""
    tagged = split_tag(header)
    if tagged.role not in ("", RESULT):
        return False
    if not target.changes_with_age and stated_age(tagged.own):  # "Slump at 1 h"
        return False
    names = [_words(name) for name in (target.key, target.label, target.full_name)]
    bare = split(tagged.own, target)[0]
    if target.changes_with_age:
        bare = _DAYS_AT_THE_END.sub("", bare)
    if _words(tagged.own) in names or _words(bare) in names:
        return True
    words = [word for word in _words(_SYMBOL.sub(" ", bare)) if not _SPECIMEN.fullmatch(word)]
    return target.key in _SPELLINGS and bool(re.fullmatch(_SPELLINGS[target.key], "".join(words)))


def split(header: str, target: Property | None = None) -> tuple[str, str]:
    """A header without its unit, and that unit, even if it is one that cannot be converted."""
    header = split_tag(header).own
    for unit, spelling in _RESULT_UNITS.items():
        if found := re.search(rf"(?<![^\W_])(?:{spelling})(?![^\W_])", header, re.IGNORECASE):
            rest = f"{header[: found.start()]} {header[found.end() :]}"
            return " ".join(re.sub(r"[(\[]\s*[)\]]", " ", rest).split()).strip(" _,"), unit
    own_unit = re.escape(target.unit) if target else ""
    if own_unit and target and (own := re.search(rf"[(\[_, ]{own_unit}[)\]]?$", header)):
        return header[: own.start()].strip(" _,"), target.unit
    bare, unit = split_unit(header)
    if unit or (target and _words(header) == _words(target.label)):
        return bare, unit
    bare = without_age(header).strip(" _")
    other = _OTHER_UNIT.search(bare)
    if not other or not _words(other[0]) or (other["short"] and not target):
        return header, ""
    is_symbol = target and re.fullmatch(_SPELLINGS.get(target.key, ""), "".join(_words(other[0])))
    unit = "" if is_symbol else (other["unit"] or other["short"]).strip()
    return bare[: other.start()].strip(" _,"), unit


def known_unit(unit: str) -> str:
    """A unit by the name that it has here, if it has one: "N/mm2" is "MPa"."""
    rest, known = split(f"({unit.lower()})")
    return known if known and not rest else unit


def units_like(unit: str) -> list[str]:
    """The units that can be converted to this one, itself first."""
    known = [unit, *UNITS, *_RESULT_UNITS]
    return [other for other in dict.fromkeys(known) if can_convert(other, unit)]


def can_convert(unit: str, to: str) -> bool:
    return converted(1.0, unit, to) is not None


def converted(values: Any, unit: str, to: str) -> Any:
    """Results in another unit, or None if they cannot be."""
    to = known_unit(to) if to else to
    if _is_alike(unit, to):
        return convert(values, unit, to)
    for (one, other), factor in _FACTORS.items():
        for start, end, times in ((one, other, factor), (other, one, 1 / factor)):
            if _is_alike(unit, start) and _is_alike(end, to):
                return convert(convert(values, unit, start) * times, end, to)
    return None


def _is_alike(unit: str, other: str) -> bool:
    return unit == other or same_kind(unit, other)


@lru_cache(maxsize=4096)  # each header is held against every property's names
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in spelt(without_age(text)) if not _SAYS_NOTHING.fullmatch(word))
