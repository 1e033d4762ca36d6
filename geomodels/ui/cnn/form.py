"""The controls that set up a network and its folds."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from geomodels.charts import cnn as charts
from geomodels.columns.counts import counted
from geomodels.datasets.dataset import Dataset
from geomodels.errors import InputError
from geomodels.models.cnn.estimator import CNN
from geomodels.models.cnn.settings import LIMITS, LOSSES, resolve
from geomodels.models.encoding import Encoder
from geomodels.models.seeds import MAX_SEED
from geomodels.ui.common.chart import chart
from geomodels.ui.common.widgets import show_error

MAX_FOLDS = 30
KEPT: dict[str, Any] = {"persist_state": "session"}
PRESETS = {"default": "Default", "paper": "Paper"}
HELD_OUT = {"mix": "Whole mixes", "row": "Single rows, as in the paper"}
_ABOUT_PRESETS = (
    "**Default** is quick, stops early on mixes set aside inside each training fold, and can "
    "predict beyond the results it saw. **Paper** is the published recipe: cross-entropy "
    "through a sigmoid, which cannot leave the training range, for a fixed number of epochs."
)
_COUNTS = {
    "kernels": ("Kernels", "How many patterns the convolution looks for."),
    "width": ("Kernel width, inputs", "How many neighbouring inputs each kernel reads."),
    "batch_size": ("Batch size, rows", "The rows behind each update of the weights."),
    "epochs": ("Epochs", "Passes through the training rows; with early stopping, the most."),
}


def preset(key: str, default: str = "default") -> str:
    return st.segmented_control(
        "Preset",
        list(PRESETS),
        default=default,
        required=True,
        format_func=PRESETS.__getitem__,
        help=_ABOUT_PRESETS,
        key=f"{key}/preset",
        **KEPT,
    )


def held_out(key: str) -> str:
    about = "Single rows flatter a model, as the same mix at another age stays in training."
    return st.selectbox(
        "Hold out",
        list(HELD_OUT),
        format_func=HELD_OUT.__getitem__,
        help=about,
        key=f"{key}/by",
        width=250,
        **KEPT,
    )


def most_folds(data: Dataset, by: str = "mix") -> int:
    return max(2, min(MAX_FOLDS, len(data) if by == "row" else data.mix.nunique()))


def folds(key: str, data: Dataset, by: str = "mix") -> int:
    most, about = most_folds(data, by), "Each part is predicted by a network that never saw it."
    key = f"{key}/folds/{most}"
    return st.number_input("Folds", 2, most, min(5, most), help=about, key=key, width=130, **KEPT)


def network(key: str, name: Any, data: Dataset, *, epochs: bool = True) -> CNN | None:
    """The folded-away settings of the preset ``name``, with a diagram of the network as set.

    Settings that cannot be used give None, and a message that says why.
    """
    usual = asdict(resolve(name, {}))
    try:
        with st.expander("Network and training settings", icon=":material/tune:"):
            chosen = _settings(f"{key}/{name}", usual, epochs)
            seed = chosen.pop("random_state")
            changed = {item: value for item, value in chosen.items() if value != usual[item]}
            model = CNN(preset=name, random_state=seed, **changed)
            _show_diagram(key, model, data)
    except InputError as error:
        show_error(error)
        return None
    return model


def title(model: CNN, data: Dataset) -> str:
    """A model's name: its age, its preset, and what was changed."""
    usual = CNN(preset=model.preset).get_params()
    changed = [
        f"{'seed' if name == 'random_state' else name.replace('_', ' ')} {value}"
        for name, value in model.get_params().items()
        if value != usual[name]
    ]
    return ", ".join([data.say_age(CNN.LABEL), f"{PRESETS[model.preset]} preset", *changed])


def _sizes(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(word) for word in text.replace(",", " ").split())
    except ValueError:
        raise InputError("Dense layers takes whole numbers, parted by commas.") from None


def _settings(key: str, usual: dict[str, Any], epochs: bool) -> dict[str, Any]:
    def look(name: str, about: str) -> dict[str, Any]:
        return {"key": f"{key}/{name}", "help": about, "width": 190, **KEPT}

    chosen: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, about) in _COUNTS.items():
            if epochs or name != "epochs":
                options = look(name, about)
                chosen[name] = st.number_input(label, 1, LIMITS[name], usual[name], **options)
        options = look("dense", "The size of each layer, parted by commas.")
        dense = st.text_input("Dense layers", ", ".join(map(str, usual["dense"])), **options)
        options = look("rate", "The size of Adam's steps.") | {"step": 0.001, "format": "%g"}
        rate = st.number_input("Learning rate", 1e-6, 100.0, usual["learning_rate"], **options)
        options = look("loss", "What training makes small.") | {"format_func": LOSSES.get}
        loss = st.selectbox("Loss", list(LOSSES), list(LOSSES).index(usual["loss"]), **options)
        options = look("seed", "Sets the first weights and the order of the rows.")
        seed = st.number_input("Seed", 0, MAX_SEED, 0, **options)
        options = look("stop", "Keep the weights that best predict mixes set aside in training.")
        stop = st.toggle("Stop early", usual["early_stopping"], **options)
    return chosen | {
        "dense": _sizes(dense),
        "learning_rate": rate,
        "loss": loss,
        "random_state": seed,
        "early_stopping": stop,
    }


def _show_diagram(key: str, model: CNN, data: Dataset) -> None:
    settings = model.settings()
    shape = settings.architecture(len(Encoder.fit(data.X, data.columns).sources))
    chart(charts.diagram(shape, data.target), f"{key} network")
    notes = [f"{shape.size:,} weights."]
    if (count := settings.network_count(len(data))) > 1:
        notes.append(f"{count} such networks are averaged.")
    if shape.inputs > data.X.shape[1]:
        notes.append("Each category of a text column is an input of its own.")
    if shape.width < settings.width:
        notes.append(f"The kernels are narrowed to {counted(shape.inputs, 'input')}.")
    st.caption(" ".join(notes))
