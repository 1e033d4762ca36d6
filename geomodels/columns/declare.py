"""Adding a kind of material from a script."""

from dataclasses import replace

from geomodels.columns.material_kinds import KINDS, MaterialKind
from geomodels.columns.parse_header import forget_spellings, spelt
from geomodels.columns.quantities import QUANTITIES, ROLES, amount_of
from geomodels.errors import InputError


def declare_material(kind: MaterialKind) -> None:
    """Recognise, weigh and count a new binder or admixture from now on, in this program.

    Parameters
    ----------
    kind : MaterialKind

    Raises
    ------
    InputError
        If its key is taken. Declaring the same kind again is harmless.

    Examples
    --------
    >>> import geomodels as gm
    >>> gm.declare_material(gm.MaterialKind("zeolite", "Zeolite", "binder", 2.2, co2=0.03))
    >>> data = gm.read_mixes("Zeolite (kg/m3),Strength (MPa)\\n80,31\\n120,35\\n")
    >>> data.columns["Zeolite (kg/m3)"].quantity
    'zeolite'
    """
    if KINDS.get(kind.key) == kind:
        return
    if kind.key in KINDS or kind.quantity in ROLES or kind.column:
        raise InputError(f"{kind.key!r} is taken. To change a material's values, use Materials.")
    if kind.family not in ("binder", "admixture"):
        raise InputError("A new kind of material is a binder or an admixture.")
    KINDS[kind.key] = kind
    own_name = "_".join(spelt(kind.label))
    quantity = amount_of(kind)
    spellings = ", ".join(filter(None, [own_name, kind.spellings]))
    QUANTITIES[kind.key] = ROLES[kind.key] = replace(quantity, spellings=spellings)
    forget_spellings()
