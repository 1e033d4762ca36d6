"""The CNN's long work, as tasks. Importing this module does not load Keras."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from geomodels import libraries
from geomodels.datasets.dataset import Dataset
from geomodels.models.cnn.ensemble import Ensemble
from geomodels.models.cnn.estimator import CNN
from geomodels.models.cnn.settings import CNNSettings
from geomodels.models.folds import dataset_splits
from geomodels.models.nature import with_what_matters
from geomodels.models.validation import Validation
from geomodels.progress import Update, duration

if TYPE_CHECKING:
    from geomodels.models.cnn.parallel_fits import Fit

TRAINER = "geomodels.models.cnn.parallel_fits"  # what a worker can import ahead of need
ROUND_SECONDS = 0.35
MAX_POINTS = 300
BAND_FOLDS = 5
Point = tuple[int, Sequence[float], Sequence[float]]  # an epoch, and each fold's two losses


@dataclass(frozen=True, eq=False)
class Report:
    """A k-fold run so far.

    Attributes
    ----------
    epochs : ndarray
        The epochs at which the losses were read.
    training_loss, validation_loss : ndarray
        One row for each of those epochs, one column a fold. The validation loss is on the fold's
        held-out rows, and is only ever shown: nothing is decided by it.
    fold_health : list of str
    health : str
        That of the final model, which learns from every row.
    """

    epochs: np.ndarray
    training_loss: np.ndarray
    validation_loss: np.ndarray
    validation: Validation
    fold_health: list[str]
    health: str


def train(model: CNN, data: Dataset, folds: int = 5, by: str = "mix") -> Iterator[Update]:
    """Train the folds and the final model together, so that each update has both.

    The model's own band always comes from held-out mixes, even when the report is by row.
    """
    settings, data = model.settings(), with_what_matters(data)
    shown = dataset_splits(data, folds, by)
    extra = dataset_splits(data, min(BAND_FOLDS, data.mix.nunique())) if by == "row" else []
    libraries.require("tensorflow")
    yield Update(0.0, "Starting TensorFlow")
    from geomodels.models.cnn.parallel_fits import one_blas_thread

    with one_blas_thread():
        final = model.start(data)
        fits = [model.start(data.take(rows)) for rows, _ in shown + extra]
        points: list[Point] = []
        for epoch, fraction, message in _rounds([final, *fits], settings):
            readings = [
                _FoldState.of(fit, data.take(rows), settings.loss)
                for fit, (_, rows) in zip(fits, shown + extra, strict=True)
            ]
            predicted, training, held_out, health = zip(*readings[:folds], strict=True)
            points = [*points[:: 1 + (len(points) >= MAX_POINTS)], (epoch, training, held_out)]
            validation = Validation.of(data, shown, predicted, by)
            trained = model.fitted(data, final.ensemble())
            by_mix = [reading.predicted for reading in readings[folds:]]
            trained.validation_ = Validation.of(data, extra, by_mix) if extra else validation
            epochs, *losses = map(np.array, zip(*points, strict=True))
            report = Report(
                epochs, losses[0], losses[1], validation, list(health), trained.ensemble_.health
            )
            yield Update(fraction, message, report, trained if report.health == "sound" else None)


def keras_file(ensemble: Ensemble) -> Iterator[Update]:
    """The bytes of the ``.keras`` download, as an array."""
    libraries.require("tensorflow")
    yield Update(0.0, "Building the Keras model")
    from geomodels.models.cnn.export import file_bytes

    yield Update(1.0, "Ready", np.frombuffer(file_bytes(ensemble), np.uint8))


class _FoldState(NamedTuple):
    """How one fold stands."""

    predicted: np.ndarray
    training_loss: float
    validation_loss: float
    health: str

    @classmethod
    def of(cls, fit: "Fit", held_out: Dataset, loss: str) -> "_FoldState":
        from geomodels.models.cnn.keras_model import mean_loss

        ensemble = fit.ensemble()
        output = ensemble.output(held_out.X)
        return cls(
            fit.scaling.from_output(output),
            float(np.mean([training.loss for training in fit.trainings])),
            mean_loss(loss, fit.scaling.to_output(held_out.y.to_numpy(float)), output),
            ensemble.health,
        )


def _rounds(fits: Sequence["Fit"], settings: CNNSettings) -> Iterator[tuple[int, float, str]]:
    """Advance in rounds short enough to watch; give the epoch, the share done and a message."""
    from geomodels.models.cnn.parallel_fits import advance

    epochs = settings.epochs
    trainings = [training for fit in fits for training in fit.trainings]
    may_stop = any(training.stops_early for training in trainings)
    epoch, length, reporting = 0, 1, 0.0
    paces: list[float] = []
    while active := sum(not t.stopped and t.epoch < epochs for t in trainings):
        start = time.perf_counter()
        advance(fits, min(epochs, epoch + length), settings.n_jobs)
        trained = time.perf_counter()
        paces.append((trained - start) / (length * active))
        pace = float(np.median(paces[-5:]))  # the median passes over pauses to compile
        epoch = max(training.epoch for training in trainings)
        left = sum(epochs - t.epoch for t in trainings if not t.stopped)
        message = f"Epoch {epoch:,} of {'at most ' if may_stop else ''}{epochs:,}"
        if left and len(paces) > 4:
            seconds = left * (pace + reporting / (length * active))
            message += f", {'under' if may_stop else 'about'} {duration(seconds)} left"
        yield epoch, 1 - left / (epochs * len(trainings)), message
        reporting = time.perf_counter() - trained
        # Early rounds are short, since that is when the loss falls fastest.
        affordable = max(ROUND_SECONDS, 4 * reporting) / (pace * active)
        length = max(1, min(int(affordable), epoch // 2))
