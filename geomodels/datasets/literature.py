"""Published results that state no licence, so are downloaded for the user and never shipped."""

import hashlib
import http.client
import io
import os
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from geomodels import server_settings
from geomodels.columns.properties import STRENGTH
from geomodels.columns.schema import describe
from geomodels.datasets.dataset import Dataset
from geomodels.datasets.mix_ids import mix_labels
from geomodels.datasets.reader import size_limits
from geomodels.datasets.reader.tables.table import AGE
from geomodels.errors import InputError

REPOSITORY = "iterateccvoelker/SLAMD-FIB-Case-Study"
ADDRESS = f"https://raw.githubusercontent.com/{REPOSITORY}/253bb80b6d7c8fb374a80728d0d0f6414229d556"
CREDIT = (
    "Völker et al., fib conference 2022, from the mixes collected by Xie et al. 2020 "
    f"(doi:10.1016/j.conbuildmat.2020.119380); {REPOSITORY} on GitHub. No licence is stated."
)
FILES = {
    "DS_cube_100_1_Strength.csv": (
        "03532407a66b7e9b8f2aeefb9f661ac3bd025290e7bdc82abfd21b049386041c"
    ),
    "DS_cube_100_2_Strength.csv": (
        "f045ed4d563f2cfcdca986c41243d63102a48a2230ed80944fedf0402cfbf7b8"
    ),
    "DS_cube_100_3_Strength.csv": (
        "8494ed24a88c2622f429f93b5baadec01b7c9d38bef495699d283687d8bb1e0d"
    ),
    "DS_cube_100_4_Strength.csv": (
        "c12f0c56dcd72932ea2f91e4fd8d00e56fb338f12339f5566928269a7a1901f4"
    ),
    "DS_cube_100_5_Strength.csv": (
        "7f82990f1d6b00436333da763dbb864d92f118ea818e39c304693c9ddb11dfda"
    ),
    "DS_cube_150_2_Strength.csv": (
        "b19148df9a8e2d11a6592cda3de65d503bb30ae718e4ce6837627a429b3a2efb"
    ),
    "DS_cyl_100x200_1_Strength.csv": (
        "7264773263263d876579c0ae4358e165fa37bf007237684349455f7dbd387750"
    ),
    "DS_cyl_100x200_2_Strength.csv": (
        "b77db76f2cedd4762361a72722dfe51c2015dd8ac0ba5a2b6125d5b2f0f1d171"
    ),
    "DS_cyl_100x200_3_Strength.csv": (
        "543981b4d6495a77cf16a475f4a70e74a463fa1d1dd1d695ea5c329a5ecdb228"
    ),
}
_SPECIMENS = {
    "cube_100": "cube 100 mm",
    "cube_150": "cube 150 mm",
    "cyl_100": "cylinder 100x200 mm",
}
_BINDERS = {
    "FA (kg/m3)": "Fly ash (kg/m³)",
    "GGBFS (kg/m3)": "Slag (kg/m³)",
    "SF (kg/m3)": "Silica fume (kg/m³)",
    "Kaolin (kg/m3)": "Metakaolin (kg/m³)",
    "Cement (kg/m3)": "Cement (kg/m³)",
    "Other SCM (kg/m3)": "Other binder (kg/m³)",
}
_OXIDES = ("SiO2", "Al2O3", "Fe2O3", "CaO", "MgO", "Na2O", "K2O", "SO3", "LOI")
_COPIED = {oxide: f"Binder {oxide} (%)" for oxide in _OXIDES} | {
    "Coarse aggregate (kg/m3)": "Coarse aggregate (kg/m³)",
    "Fine aggregate (kg/m3)": "Fine aggregate (kg/m³)",
    "NaOH": "NaOH solution (kg/m³)",
    "Concentration (M) NaOH": "NaOH molarity (mol/L)",
    "Na2SiO3": "Sodium silicate solution (kg/m³)",
    "Additional water": "Added water (kg/m³)",
    "Superplasticizer": "Superplasticizer (kg/m³)",
    "Initial curing temp (C)": "Curing temperature (°C)",
}
_NOTES = [
    "Nine files were stacked; their names and strength headers give the specimen and the age.",
    "A binder that a file has no column for is 0. Curing times were converted from days to hours.",
    "The files' dry NaOH takes a litre of solution for a kilogram, so it and the water and CO₂ "
    "columns that follow from it were left out; geomodels derives them afresh.",
    "The files name no sources. A study is inferred as a run of samples, and ends where the binder "
    "changes together with the silicate or the specimen; it is not a citation.",
    "No value was checked against the article that it came from.",
]


def alkali_activated() -> Dataset:
    """All the results of the nine files."""
    with ThreadPoolExecutor(len(FILES)) as pool:
        X = pd.concat(map(_tidy, FILES, pool.map(_content, FILES)), ignore_index=True)
    X = X.sort_values(["sample", AGE], kind="stable", ignore_index=True).drop(columns="sample")
    y = X.pop(STRENGTH.header)
    mix, study = mix_labels(X, describe(X), None, None), _studies(X)
    name = "Alkali-activated concrete (literature)"
    return Dataset(X, y, mix, study, X[AGE], list(_NOTES), name=name, credit=CREDIT)


def class_f() -> Dataset:
    """The 28-day results of mixes whose only binder is fly ash with under 10% CaO."""
    data = alkali_activated()
    others = list(_BINDERS.values())[1:]
    is_class_f = (data.X[others] == 0).all(axis=1) & (data.X["Binder CaO (%)"] < 10)
    data = data.take(is_class_f.to_numpy()).at_age(28)
    data = data.with_inputs([name for name in data.X if name not in others])
    return replace(data, name="Class F fly ash concrete (literature)")


def _studies(X: pd.DataFrame) -> pd.Series:
    def changes(pattern: str) -> pd.Series:
        columns = X.filter(regex=pattern)
        return (columns != columns.shift()).any(axis=1)

    starts = changes("^Binder") & changes("^Silicate|^Specimen")
    return ("Inferred study " + starts.cumsum().astype("str")).rename("study")


def _tidy(file: str, content: bytes) -> pd.DataFrame:
    raw = pd.read_csv(io.BytesIO(content)).astype(float)
    strength = raw.columns[-1]
    table = raw.reindex(columns=list(_BINDERS), fill_value=0.0).rename(columns=_BINDERS)
    table = table.join(raw[list(_COPIED)].rename(columns=_COPIED))
    for oxide, theirs in (("Na2O", "Na2O"), ("SiO2", "Sio2")):
        by_mass = (raw[f"{theirs} (Dry)"] / raw["Na2SiO3"]).fillna(0.0)
        table[f"Silicate {oxide} (%)"] = (100 * raw.get(f"{theirs} (l)", by_mass)).round(2)
    table["Curing time (h)"] = (24 * raw["Initial curing time (day)"]).round(2)
    table["Specimen"] = next(text for code, text in _SPECIMENS.items() if code in file)
    table[AGE] = float(strength.partition("-")[0])
    return table.assign(**{STRENGTH.header: raw[strength], "sample": raw["Idx_Sample"]})


def _content(file: str) -> bytes:
    """A file's bytes, from the cache if they are whole there."""
    cached = server_settings.current().home / "literature" / file
    with suppress(OSError):
        if _is_genuine(file, content := cached.read_bytes()):
            return content
    content = _download(file)
    with suppress(OSError):  # without room for the cache, the data are still usable
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(content)
    return content


def _download(file: str) -> bytes:
    address = os.environ.get("GEOMODELS_LITERATURE_URL", ADDRESS)
    try:
        with urllib.request.urlopen(f"{address}/{file}", timeout=15) as response:
            content = response.read(size_limits.MAX_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(
            "The literature data could not be downloaded; this computer may be offline. Try again "
            f"later, or fetch the DS_*.csv files of the GitHub repository {REPOSITORY} on another "
            "computer and upload them."
        ) from error
    if not _is_genuine(file, content):
        raise InputError(f"The download of {file} does not match its checksum, so was not used.")
    return content


def _is_genuine(file: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == FILES[file]
