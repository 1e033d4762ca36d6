"""The response curves that Al-Sodani et al. (2021) drew, by quantity."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    """Strength against ``x`` at ``levels`` of ``by``, with the rest ``held``."""

    x: str
    by: str
    levels: tuple[float, ...]
    held: dict[str, float]


_REFERENCE = {
    "limestone": 0.45,  # the optimum that the paper reads off figure 4a
    "molarity": 10.0,
    "curing_temp": 75.0,
    "silicate_naoh": 1.0,
    "sand_binder": 2.0,
    "activator_binder": 0.5,
}


def _binder_ratio(days: float) -> View:
    return View("limestone", "molarity", (4, 6, 8, 10, 12, 14), _REFERENCE | {"age": days})


def _sand(days: float) -> View:
    return View(
        "sand_binder", "silicate_naoh", (0, 0.5, 0.75, 1, 1.25, 1.5), _REFERENCE | {"age": days}
    )


VIEWS = {
    "Binder ratio, 1 day (4a)": _binder_ratio(1),
    "Binder ratio, 3 days (4c)": _binder_ratio(3),
    "Binder ratio, 28 days (12)": _binder_ratio(28),
    "Sand/binder, 1 day (4b)": _sand(1),
    "Sand/binder, 3 days (4d)": _sand(3),
    "Sand/binder, 28 days (13)": _sand(28),
}
