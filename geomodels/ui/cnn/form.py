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
from geomodels.ui.common import session
from geomodels.ui.common.chart import chart
from geomodels.ui.common.kept import Kept
from geomodels.ui.common.widgets import show_error

MAX_FOLDS = 30
RATE_LIMITS = (1e-6, 100.0)
WIDTH = 190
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


def kept(key: str) -> Kept:
    """The controls of the tab whose runs are of the kind ``key``."""
    return Kept(session.current(), f"settings/{key}")


def preset(key: str, default: str = "default") -> str:
    look: dict[str, Any] = {
        "required": True,
        "format_func": PRESETS.__getitem__,
        "help": _ABOUT_PRESETS,
    }
    return kept(key).control(
        "preset", default, st.segmented_control, "Preset", list(PRESETS), **look
    )


def held_out(key: str) -> str:
    about = "Single rows flatter a model, as the same mix at another age stays in training."
    look: dict[str, Any] = {"format_func": HELD_OUT.__getitem__, "help": about, "width": 250}
    return kept(key).control("by", "mix", st.selectbox, "Hold out", list(HELD_OUT), **look)


def most_folds(data: Dataset, by: str = "mix") -> int:
    return max(2, min(MAX_FOLDS, len(data) if by == "row" else data.mix.nunique()))


def folds(key: str, data: Dataset, by: str = "mix") -> int:
    most, about = most_folds(data, by), "Each part is predicted by a network that never saw it."
    return kept(key).control(
        f"folds/{most}", min(5, most), st.number_input, "Folds", 2, most, help=about, width=130
    )


def network(key: str, name: Any, data: Dataset, *, epochs: bool = True) -> CNN | None:
    """The folded-away settings of the preset ``name``, with a diagram of the network as set.

    Settings that cannot be used give None, and a message that says why.
    """
    usual, controls = asdict(resolve(name, {})) | {"random_state": 0}, kept(f"{key}/{name}")
    try:
        with st.expander("Network and training settings", icon=":material/tune:"):
            chosen = _settings(controls, usual, epochs)
            changed = {item: value for item, value in chosen.items() if value != usual[item]}
            model = CNN(preset=name, **changed)
            _show_diagram(key, model, data)
    except InputError as error:
        show_error(error)
        return None
    controls.show_changes(len(changed))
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


def _settings(controls: Kept, usual: dict[str, Any], epochs: bool) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    usual = usual | {"dense": ", ".join(map(str, usual["dense"]))}

    def ask(name: str, about: str, *widget: Any, **options: Any) -> None:
        options |= {"help": about, "width": WIDTH}
        chosen[name] = controls.control(name, usual[name], *widget, **options)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, about) in _COUNTS.items():
            if epochs or name != "epochs":
                ask(name, about, st.number_input, label, 1, LIMITS[name])
        ask("dense", "The size of each layer, parted by commas.", st.text_input, "Dense layers")
        chosen["learning_rate"] = controls.decimal(
            "learning_rate",
            usual["learning_rate"],
            "Learning rate",
            RATE_LIMITS,
            help="The size of Adam's steps.",
            width=WIDTH,
        )
        about = "What training makes small."
        ask("loss", about, st.selectbox, "Loss", list(LOSSES), format_func=LOSSES.get)
        about = "Sets the first weights and the order of the rows."
        ask("random_state", about, st.number_input, "Seed", 0, MAX_SEED)
        about = "Keep the weights that best predict mixes set aside in training."
        ask("early_stopping", about, st.toggle, "Stop early")
    return chosen | {"dense": _sizes(chosen["dense"])}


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
