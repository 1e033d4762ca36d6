"""The CNN's trainer against a loop of plain ``keras.Model.fit`` calls, and its live timings."""

import time
from collections.abc import Iterator

import numpy as np
from joblib import cpu_count

import geomodels as gm
from benchmarks.report import Row, fresh, most_bytes_held, seconds, show
from benchmarks.tables import enlarged
from geomodels.evaluation.input_groups import InputGroups
from geomodels.evaluation.sweep import Plan, estimate_seconds
from geomodels.models.cnn.scaling import Scaling
from geomodels.models.cnn.tasks import train
from geomodels.models.folds import dataset_splits
from tests.shared import benchmark_table

EPOCHS, SAMPLED_EPOCHS, SAMPLED_FOLDS = 5000, 60, 2
LARGE_ROWS = 25_000
TARGET = 120


def plain_seconds(data, folds):
    """Scaled up from a sample of epochs. Tracing is left out, which favours plain Keras."""
    import keras

    from geomodels.models.cnn.keras_model import build

    settings, paces = gm.CNN(preset="paper").settings(), []
    for rows, _ in dataset_splits(data, folds)[:SAMPLED_FOLDS]:
        part = data.take(rows)
        scaling = Scaling.fit(part, settings)
        x, y = scaling.inputs.transform(part.X), scaling.to_output(part.y.to_numpy())
        model = build(settings.architecture(x.shape[1]))
        model.compile(keras.optimizers.Adam(settings.learning_rate), settings.loss)
        model.fit(x, y, settings.batch_size, epochs=2, verbose=0)
        start = time.perf_counter()
        model.fit(x, y, settings.batch_size, epochs=SAMPLED_EPOCHS, verbose=0)
        paces.append((time.perf_counter() - start) / SAMPLED_EPOCHS)
    return np.mean(paces) * EPOCHS * folds


def against_keras(data, folds):
    plain = plain_seconds(data, folds)
    model = gm.CNN(preset="paper", epochs=EPOCHS)
    fast = seconds(lambda: gm.cross_validate(model, data, folds))
    return plain, fast, most_bytes_held() / 1e9


def live(data):
    """Seconds to the first point and to the end."""
    start = time.perf_counter()
    times = [time.perf_counter() - start for update in train(gm.CNN(), data) if update.result]
    return times[0], times[-1]


def cold_and_warm(data):
    return live(data), live(data)


def run() -> Iterator[Row]:
    class_f, portland = benchmark_table("class_f"), benchmark_table("portland")
    well_known = class_f.with_inputs(InputGroups.of(class_f).members["G1"])
    for name, data, folds in (
        ("class_f, all inputs", class_f, 29),
        ("class_f, G1 inputs", well_known, 29),
        ("portland", portland, 10),
    ):
        plain, fast, gigabytes = fresh(against_keras, data, folds)
        what = f"{folds} folds × {EPOCHS:,} epochs on {name}"
        plan = Plan(gm.CNN(preset="paper"), (folds,), (EPOCHS,))
        estimate = estimate_seconds(plan, data, cpu_count())
        detail = (
            f"{fast:.0f} s with compiling (estimated: {estimate:.0f}"
            f" s), against {plain:,.0f} s scaled up from {SAMPLED_EPOCHS} epochs of "
            f"{SAMPLED_FOLDS} folds"
        )
        yield Row(f"{what}, against model.fit", plain / fast, "×", at_least=TARGET, detail=detail)
        yield Row(f"{what}, peak memory", gigabytes, "GB", at_most=1.5)

    cold, warm = fresh(cold_and_warm, class_f)
    yield Row("CNN, first live point, cold", cold[0], "s", at_most=8, detail="loads TensorFlow")
    yield Row("CNN, first live point, warm", warm[0], "s", at_most=2)
    detail = f"cold, with five folds; {warm[1]:.1f} s warm"
    yield Row("Default CNN on class_f", cold[1], "s", at_most=20, detail=detail)
    first, last = fresh(live, enlarged(portland, LARGE_ROWS))
    detail = f"jittered copies of portland, with five folds; first point at {first:.1f} s, cold"
    yield Row(f"Default CNN on {LARGE_ROWS:,} rows", last, "s", detail=detail)


if __name__ == "__main__":
    show(run())
