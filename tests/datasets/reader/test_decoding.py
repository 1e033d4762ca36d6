"""Text in each encoding, pasted text, and uploads that were stored with garbled headers."""

import pytest

import geomodels as gm
from geomodels.datasets.upload import Upload
from geomodels.serialization import pack, unpack
from tests.shared import INPUTS

SUBSCRIPTS = INPUTS / "subscripts.csv"
TEXT = SUBSCRIPTS.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_subscripts_survive(encoding):
    data = gm.read_mixes(TEXT.encode(encoding))
    assert data.columns["SiO₂/Na₂O"].quantity == "silica_modulus"
    assert data.columns["Na₂O (%)"].quantity == "na2o_dosage"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_in_the_last_row(encoding):
    text = "Mix,FA,M,CS\n" + "Mixture,400,8,30\n" * 15_000 + "Béton à 60 °C,380,10,33\n"
    assert gm.read_mixes(text.encode(encoding)).mix.iloc[-1] == "Béton à 60 °C"


def test_pasted_text_is_stored_and_read_as_text(monkeypatch):
    monkeypatch.delattr("chardet.detect")
    assert "SiO₂/Na₂O" in unpack(pack(Upload("Pasted cells", TEXT))).dataset().X


def test_a_pasted_line_is_never_a_path():
    with pytest.raises(gm.InputError, match="No table"):
        Upload("Pasted cells", str(SUBSCRIPTS)).dataset()


def test_corrections_stored_under_garbled_headers_still_apply():
    upload = Upload.of_file("lab", TEXT.encode()).choosing(
        strength=["Strength (MPa)"],
        inputs=["Naâ‚‚O (%)", "SiOâ‚‚/Naâ‚‚O"],
        roles={"SiOâ‚‚/Naâ‚‚O": "input", "No such column": "input"},
        units={"Naâ‚‚O (%)": "%"},
        cells={(2, "Naâ‚‚O (%)"): "7"},
    )
    data = unpack(pack(upload)).dataset()
    assert data.X.iloc[0].to_dict() == {"Na₂O (%)": 7, "SiO₂/Na₂O [as input]": 1.2}
    assert data.columns["SiO₂/Na₂O [as input]"].quantity is None
