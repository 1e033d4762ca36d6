"""The CNN's diagram, its training and its sweeps."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geomodels.charts import theme
from geomodels.columns.counts import counted
from geomodels.columns.properties import Property
from geomodels.datasets.dataset import Dataset
from geomodels.models.cnn.architecture import Architecture
from geomodels.models.cnn.tasks import Report
from geomodels.models.metrics import METRICS, metric_label, shown_metric, shown_metrics
from geomodels.models.validation import Validation

COLOUR = theme.model_colour("CNN")
_ACTIVATIONS = {"relu": "ReLU", "sigmoid": "sigmoid", "linear": "linear"}
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def diagram(architecture: Architecture, target: Property) -> go.Figure:
    """The layers from left to right, each as tall as the logarithm of its outputs."""
    stages = [("Inputs", str(architecture.inputs), architecture.inputs, theme.GREY)]
    for layer in architecture.layers:
        about = f"{layer.units}<br>{_ACTIVATIONS[layer.activation]}"
        if layer.is_convolution:
            flat = architecture.positions * layer.units
            stages += [("Conv1D", f"{architecture.width} wide × {about}", flat, COLOUR)]
            stages += [("Flatten", f"{flat:,}", flat, theme.GREY)]
        else:
            stages += [("Dense", about, layer.units, theme.BLUE)]
    stages[-1] = (theme.text(target.label), *stages[-1][1:3], theme.ORANGE)
    names, details, outputs, colours = zip(*stages, strict=True)
    x, half = np.arange(len(stages)), np.log2(1 + np.array(outputs))
    figure = theme.figure(height=170, showlegend=False, margin_t=8, dragmode=False)
    figure.add_scatter(
        x=[*x, *x[::-1]],
        y=[*half, *-half[::-1]],
        fill="toself",
        fillcolor=theme.faded(theme.GREY, 0.14),
        mode="none",
        hoverinfo="skip",
    )
    figure.add_bar(
        x=x,
        y=2 * half,
        base=-half,
        width=0.2,
        marker={"color": colours, "cornerradius": 4},
        hovertext=[
            f"{name}: {counted(n, 'value')}" for name, n in zip(names, outputs, strict=True)
        ],
        hoverinfo="text",
    )
    labels = [f"<b>{name}</b><br>{about}" for name, about in zip(names, details, strict=True)]
    ticks = {"tickvals": x, "ticktext": labels, "tickangle": 0, "tickfont_size": 12}
    return figure.update_xaxes(showgrid=False, **ticks).update_yaxes(visible=False)


def losses(report: Report, loss_name: str, data: Dataset) -> go.Figure:
    """Every fold's training and validation loss, with their means in bold."""
    figure = theme.figure("Epoch", data.say_age(f"Loss: {loss_name.lower()}, scaled"))
    for name, loss, colour in (
        ("Training", report.training_loss, theme.GREY),
        ("Validation (held-out fold)", report.validation_loss, COLOUR),
    ):
        # One trace for all folds, parted by gaps, draws far faster than one each.
        figure.add_scatter(
            x=np.tile([*report.epochs, np.nan], loss.shape[1]),
            y=np.vstack([loss, np.full(loss.shape[1], np.nan)]).T.ravel(),
            name=f"{name}, each fold",
            mode="lines",
            line={"color": theme.faded(colour, 0.35), "width": 1},
            legendgroup=name,
            showlegend=False,
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=report.epochs,
            y=loss.mean(axis=1),
            name=name,
            mode="lines" if len(loss) > 1 else "markers",
            line={"color": colour, "width": 3},
            legendgroup=name,
            hovertemplate="Epoch %{x}: %{y:.3g}",
        )
    figure.update_xaxes(type="log", tickvals=theme.log_ticks(report.epochs, whole=True))
    ticks = theme.log_ticks(np.append(report.training_loss, report.validation_loss))
    return figure.update_yaxes(type="log", tickvals=ticks, tickformat="~g")


def fold_bars(validation: Validation, metric: str, data: Dataset) -> go.Figure:
    """One metric for each fold, with its pooled value and its mean over the folds."""
    values = shown_metric(metric, validation.fold_metrics[metric], data.target)
    title = _metric_title(metric, data)
    figure = theme.figure("Fold", title, xaxis_dtick=theme.whole_step([1, len(values)]))
    figure.add_bar(x=values.index + 1, y=values, name="Fold", marker_color=COLOUR, showlegend=False)
    for name, value, line in (
        (
            "Pooled",
            shown_metric(metric, validation.metrics[metric], data.target),
            {"color": theme.ORANGE},
        ),
        ("Mean of folds", values.mean(), {"color": theme.BLUE, "dash": "dash"}),
    ):
        ends = [0.5, len(values) + 0.5]
        figure.add_scatter(x=ends, y=[value] * 2, name=name, mode="lines", line=line)
    return figure


def against_folds(scores: pd.DataFrame, metric: str, prefix: str, data: Dataset) -> go.Figure:
    """A sweep's metric against k: a colour for each epoch count, a dash for each combination."""
    figure = theme.figure("Folds, k", _metric_title(metric, data), height=320)
    epochs, inputs = sorted(set(scores["epochs"])), list(dict.fromkeys(scores["inputs"]))
    colours = dict(zip(epochs, theme.ordered_colours(len(epochs)), strict=True))
    for (combination, count), part in scores.groupby(["inputs", "epochs"]):
        figure.add_scatter(
            x=part["folds"],
            y=shown_metric(metric, part[prefix + metric], data.target),
            name=counted(count, "epoch") + (f", {combination}" if len(inputs) > 1 else ""),
            mode="lines+markers",
            line={"color": colours[count], "dash": _DASHES[inputs.index(combination)]},
            hovertemplate="k = %{x}: %{y:.3f}",
        )
    return figure.update_layout(showlegend=True, xaxis_dtick=theme.whole_step(scores["folds"]))


def repeats(scores: pd.DataFrame, across: str, title: str, data: Dataset) -> go.Figure:
    """Pooled RMSE for each value of the column ``across``: the mean, and each repeat as a dot."""
    figure = theme.figure(title, data.heading("Held-out RMSE"), xaxis_type="category")
    scores = shown_metrics(scores, data.target)
    mean = scores.groupby(across)["rmse"].mean()
    bars = {"color": theme.faded(COLOUR, 0.75)}
    value = f"%{{y:{data.target.form(1)}}}"
    figure.add_bar(x=mean.index, y=mean, name="Mean", marker=bars, texttemplate=value)
    figure.update_traces(insidetextanchor="middle")
    if len(mean) < len(scores):
        dots = {"color": theme.ORANGE, "size": 8}
        figure.add_scatter(
            x=scores[across], y=scores["rmse"], name="Each repeat", mode="markers", marker=dots
        )
    return figure


def importance(shares: pd.DataFrame, data: Dataset) -> go.Figure:
    """The three methods' importances side by side, for each input."""
    title = f"{data.say_age('Share of importance')}, %"
    figure = theme.figure(title, height=110 + 34 * len(shares))
    columns = data.columns
    names = [theme.text(columns[name].title or name) for name in shares.index]
    colours = [
        theme.model_colour(m) for m in ("Random forest", "Decision tree", "Gradient boosting")
    ]
    for (method, values), colour in zip(shares.items(), colours, strict=True):
        figure.add_bar(
            x=100 * values,
            y=names,
            name=method,
            orientation="h",
            marker_color=colour,
            hovertemplate="%{x:.1f}%",
        )
    return figure.update_yaxes(autorange="reversed", type="category")


def _metric_title(metric: str, data: Dataset) -> str:
    return metric_label(metric, data.target, data.say_age(METRICS[metric]))
