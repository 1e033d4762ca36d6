"""How long StrengthModel and the comparison take."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import geomodels as gm
from benchmarks.report import Row, seconds, show
from benchmarks.tables import enlarged
from geomodels.chemistry.dependent_columns.links import Links
from geomodels.evaluation.comparison import compare
from geomodels.evaluation.contributions import contributions
from geomodels.progress import finish
from tests.shared import SHARED, benchmark_table


def run() -> Iterator[Row]:
    if not SHARED.exists():
        print("../shared is not beside this checkout, so StrengthModel was not timed")
        return
    wide = benchmark_table("alkali_activated")
    tables = [(benchmark_table("fly_ash_slag"), 2), (wide, 15), (enlarged(wide, 14_000), 90)]
    for data, limit in tables:
        model, size = gm.StrengthModel(), f"{len(data):,} rows"
        fit = seconds(partial(model.fit_dataset, data))
        yield Row(f"StrengthModel, fit and band: {size}", fit, "s", at_most=limit)
        mixes = data.X.sample(1000, replace=True, random_state=0)
        band = quickest(partial(model.predict_band, mixes))
        yield Row(f"1,000 predictions with bands: {size}", band, "ms", at_most=100)
        explain = quickest(
            partial(contributions, model, mixes.head(1), Links.find(data.X, data.columns))
        )
        yield Row(f"Contributions to one prediction: {size}", explain, "ms", at_most=150)
    tracemalloc.start()
    model.fit_each([data])
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row(f"Memory that a fit allocates: {size}", peak, "MB", at_most=2000)
    updates = compare(benchmark_table("class_f"), examine="StrengthModel")
    yield Row("Full comparison on class_f", seconds(lambda: finish(updates)), "s", at_most=90)


def quickest(work: partial) -> float:
    return 1000 * min(seconds(work) for _ in range(5))


if __name__ == "__main__":
    show(run())
