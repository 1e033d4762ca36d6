"""A comparison as tables, and as a workbook from which it can be checked and repeated."""

import pandas as pd

from geomodels.datasets.dataset import Dataset
from geomodels.evaluation import findings
from geomodels.evaluation.bootstrap_scores import BAND_LEVEL, Score
from geomodels.evaluation.comparison import Comparison
from geomodels.exports import xlsx_bytes
from geomodels.models.metrics import METRICS

SHOWN = {"rmse": 2, "mae": 2, "mape": 1, "r2": 2, "r": 2}  # in this order, to these decimals
COVERAGE, WIDTH = f"In {BAND_LEVEL:.0%} band, %", "Band width, MPa"


def with_age(table: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """A table of results on ``data``, whose headers in MPa say the age."""
    return table.rename(columns=lambda name: data.say_age(name) if name.endswith(", MPa") else name)


def summary(found: Comparison) -> pd.DataFrame:
    """For reading: each metric with its interval, best model first."""
    rows = [{"Model": name} | _written(found.scores[name]) for name in found.ranking]
    return pd.DataFrame(rows, columns=["Model", *(METRICS[key] for key in SHOWN)])


def metrics(found: Comparison) -> pd.DataFrame:
    """For reuse: every figure as a number."""
    rows = []
    for name in found.ranking:
        score = found.scores[name]
        row: dict[str, str | float] = {"Model": name}
        values, lead = score.validation.metrics, found.scores[found.ranking[0]].lead_over(score)
        for key in SHOWN:
            labels = (METRICS[key], f"{METRICS[key]}: low", f"{METRICS[key]}: high")
            row |= dict(zip(labels, (values[key], *score.intervals[key]), strict=True))
        behind = {"RMSE above the best, MPa": lead.size, "Noise in that, ± MPa": lead.margin}
        rows.append(row | behind | {"Time, s": found.seconds[name]})
    return pd.DataFrame(rows)


def bands(found: Comparison) -> pd.DataFrame:
    scores = [(name, found.scores[name]) for name in found.ranking]
    rows = [(name, 100 * score.coverage, score.band_width) for name, score in scores]
    return pd.DataFrame(rows, columns=["Model", COVERAGE, WIDTH]).round(1)


def ranks(found: Comparison, data: Dataset) -> pd.DataFrame:
    table = found.rank_scores().rename(columns=rank_label).reset_index(names="Model")
    return table.rename(columns={"Total": data.say_age("Total")})


def rank_label(key: str) -> str:
    """A metric's name without its unit, which a rank does not have."""
    return METRICS.get(key, "Total").partition(",")[0]


def leakage(found: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Held out": findings.HELD_OUT[by],
            "Stands for": findings.MEANING[by],
            METRICS["rmse"]: _written(score)[METRICS["rmse"]],
            "The mean's RMSE, MPa": f"{score.validation.baseline_metrics['rmse']:.2f}",
            "Finding": findings.against_mean(score),
        }
        for by, score in found.leakage.items()
    )


def provenance(found: Comparison, data: Dataset) -> pd.DataFrame:
    """All that is needed to repeat the run."""
    facts = {
        "Table": data.name,
        "Credit": data.credit,
        "Predicted": data.say_age("Compressive strength"),
        "SHA-256 of inputs, strengths and mix ids": data.fingerprint(),
        "Results": len(data),
        "Mixes": data.mix.nunique(),
        "Inputs": "; ".join(data.X.columns),
        "Folds": found.folds,
        "Held out": findings.HELD_OUT[found.by],
        "Seed of folds, models, resamples and shuffles": found.seed,
        **{f"Settings of {name}": text for name, text in found.settings.items()},
        **{f"Remark on {name}": text for name, text in found.remarks.items()},
        "Not run": ", ".join(found.pending),
        **{f"Version of {name}": number for name, number in found.versions.items()},
    }
    return pd.DataFrame(
        [(k, str(v)) for k, v in facts.items() if v != ""], columns=["Item", "Value"]
    )


def workbook(found: Comparison, data: Dataset) -> bytes:
    headline, reasons = findings.verdict(found)
    words = [("Verdict", f"{headline}. {reasons}"), ("Methods", findings.methods(found, data))]
    sheets = {
        "Methods": pd.DataFrame(words, columns=["Item", "Text"]),
        "Metrics": with_age(metrics(found).merge(bands(found)), data),
        "Rank scores": ranks(found, data),
        "Folds": with_age(_by_fold(found), data),
        "Predictions": with_age(_predictions(found, data), data),
        "Inputs": pd.concat([_rows(data), data.X.reset_index(drop=True)], axis=1),
        "Seeds and versions": provenance(found, data),
    }
    if found.leakage:
        sheets["Leakage"] = with_age(leakage(found), data)
    if found.importance is not None:
        headers = ["Input", "Rise in RMSE, MPa", "SD between shuffles, MPa"]
        sheets["Importance"] = with_age(found.importance.set_axis(headers, axis=1), data)
    return xlsx_bytes(sheets)


def _written(score: Score) -> dict[str, str]:
    values = score.validation.metrics
    return {
        METRICS[key]: "–"
        if pd.isna(values[key])
        else "{1:z.{0}f} ({2:z.{0}f} to {3:z.{0}f})".format(
            digits, values[key], *score.intervals[key]
        )
        for key, digits in SHOWN.items()
    }


def _rows(data: Dataset) -> pd.DataFrame:
    return pd.DataFrame({"Row": range(1, len(data) + 1), "Mix": data.mix.to_numpy()})


def _by_fold(found: Comparison) -> pd.DataFrame:
    tables = {name: found.scores[name].validation.fold_metrics for name in found.ranking}
    table = pd.concat(tables, names=["Model", "Fold"]).rename(columns=METRICS).reset_index()
    return table.assign(Fold=table["Fold"] + 1)


def _predictions(found: Comparison, data: Dataset) -> pd.DataFrame:
    table = _rows(data)
    if data.study is not None:
        table["Study"] = data.study.to_numpy()
    table["Fold"] = found.scores[found.ranking[0]].validation.fold + 1
    table["Measured, MPa"] = data.y.to_numpy()
    for name in found.ranking:
        score = found.scores[name]
        table[f"{name}, MPa"] = score.validation.predictions
        table[f"{name}: band low, MPa"] = score.low
        table[f"{name}: band high, MPa"] = score.high
    return table
