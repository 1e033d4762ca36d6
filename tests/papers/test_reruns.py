import numpy as np
import pandas as pd
import pytest

import geomodels as gm
from geomodels.papers.al_sodani import MODELS, correlations
from geomodels.papers.reruns import rerun
from geomodels.papers.verdicts import gasvr_findings
from geomodels.progress import finish
from geomodels.serialization import pack, unpack
from tests.shared import shared_file


def test_the_printed_figures_are_the_papers():
    text = shared_file("papers/al-sodani-2021.txt").read_text(encoding="utf-8")
    lines = [line.split("\t") for line in text.splitlines()]
    for name, model in MODELS.items():
        settings, errors = (k for k, line in enumerate(lines) if line[0] == f"Hybrid GA-SVR-{name}")
        found = [
            tuple(map(float, lines[k][1:4])) for k in (settings, *range(errors + 1, errors + 4))
        ]
        assert found == [model.genes, model.r, model.rmse, model.mae]


def test_table_2_follows_from_table_1():
    table = correlations(gm.example("mortar"))
    assert len(table) == 30
    np.testing.assert_allclose(table["Ours"], table["Printed"], atol=0.01)


def test_reruns_share_each_split_resume_exactly_and_match_the_estimator():
    found = finish(rerun(2)).result
    resumed = finish(rerun(2, previous=unpack(pack(finish(rerun(1)).result)))).result
    assert pack(resumed) == pack(found)
    assert (found.stage == found.stage[:, :1]).all()
    assert (found.stage[0] != found.stage[1]).any()
    model = gm.GASVR(preset="paper", random_state=1).fit_dataset(gm.example("mortar").at_age(7))
    assert found.of("CS7")[1] == pytest.approx(model.stage_metrics().loc["Validation", "rmse"])


def test_the_verdict_follows_the_numbers():
    summary = pd.DataFrame(
        {
            "printed": [3, 1, 3],
            "low": 2,
            "median": 4,
            "high": 6,
            "Straight line": [5, 5, 3],
            "Mean": 7,
        },
        index=["A", "B", "C"],
    )
    reproduced, untypical, line, luck = gasvr_findings(summary, 100)
    assert reproduced.endswith("for A, C.") and "for B the" in untypical
    assert line.endswith("for C.") and "3.0 to 3.0 times" in luck
    assert "needs 20 splits" in gasvr_findings(summary, 3)[0]
