"""The models of a table's other properties, and searches that are made once for everyone."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import streamlit as st

from geomodels.columns.display_units import shown_in, system
from geomodels.datasets.dataset import Dataset
from geomodels.design.specification.rows import can_be_modelled, needed
from geomodels.errors import InputError
from geomodels.models.base import Regressor
from geomodels.serialization import digest
from geomodels.ui.common.material_forms import materials_of
from geomodels.ui.common.new_lab import for_own_materials
from geomodels.ui.common.session import Session
from geomodels.ui.common.widgets import plain
from geomodels.workspace.jobs.shared_answers import SharedAnswers

Found = TypeVar("Found")
Models = dict[str, Regressor | None]
_SEARCHES = SharedAnswers(latest=64)
_CONTENTS = WeakKeyDictionary[Dataset | Regressor, str]()


def other_models(me: Session, data: Dataset, awaited: Collection[str] = ()) -> Models | None:
    """Those that are ready, and None for the rest; or None, while one that is ``awaited`` is not.

    Either way it says what is still to come.
    """
    keys, notice = can_be_modelled(data), st.container()
    if not keys:
        return {}
    ready = {key: model and for_own_materials(me, model) for key, model in me.models().items()}
    failed = me.failed_fits()
    for key in keys:
        if not me.about(key).model_reads_data:
            failed[key] = "A correction has changed what its model reads. Use the automatic one."
    models = {key: None if key in failed else ready[key] for key in keys}
    for key in failed.keys() & keys:
        words = f"There is no model of {data.properties[key].noun}. {failed[key]}"
        if key in awaited:
            raise InputError(words)
        notice.warning(plain(words))
    coming = [key for key in keys if models[key] is None and key not in failed]
    if lacking := [key for key in coming if key in awaited]:
        words = f"Waiting for a model of {_nouns(data, lacking)}, which your request depends on…"
        notice.info(plain(words), icon="spinner")
        return None
    if coming:
        notice.caption(plain(f"Figures for {_nouns(data, coming)} are coming."))
        # Each arrival would otherwise start the search again.
        return {key: models[key] if key in awaited else None for key in keys}
    return models


def search(
    function: Callable[..., Found],
    me: Session,
    model: Regressor,
    data: Dataset,
    request: dict[str, Any],
    doing: str,
) -> Found | None:
    """What ``function`` finds for a request; None, and a word why, if it cannot be asked yet."""
    awaited = needed(data, [row.property for row in request["require"]], request["within_cast"])
    if (models := other_models(me, data, awaited)) is None:
        return None
    request = request | {"materials": materials_of(me)}
    try:
        with st.spinner(doing):
            # Any look at its state ends a run of the page that a newer one has replaced.
            return shared(function, model, data, models, request, lambda: doing in st.session_state)
    except InputError as error:
        if error.argument not in ("materials", "specimen"):
            raise
        st.info(plain(error))
        return None


def shared(
    function: Callable[..., Found],
    model: Regressor,
    data: Dataset,
    models: Models,
    request: dict[str, Any],
    meanwhile: Callable[[], object],
) -> Found:
    """What ``function`` finds, worked out once for everyone who asks the same."""
    rest, units = dict(sorted(request.items())), system()
    strength, require = rest.pop("strength"), tuple(rest.pop("require"))

    def work() -> Found:
        with shown_in(units):
            return function(model, data, strength, require=require, models=models, **rest)

    sources = tuple(map(_content, (data, model, *models.values())))
    question = (function, sources, tuple(models), strength, require, digest(rest), units)
    return _SEARCHES.get(question, work, meanwhile)


def _content(source: Dataset | Regressor | None) -> str:
    """Everyone has a copy of their own. Names count too, so that a result shows nobody else's."""
    if source is None:
        return ""
    if source not in _CONTENTS:
        _CONTENTS[source] = digest(source)
    return _CONTENTS[source]


def _nouns(data: Dataset, keys: list[str]) -> str:
    *others, last = (data.properties[key].noun for key in keys)
    return f"{', '.join(others)} and {last}" if others else last
