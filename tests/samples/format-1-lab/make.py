"""Wrote this folder, run in a checkout of commit 0e96727. Its tables are made up.

python make.py FOLDER
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from geomodels.models.gasvr.training import train
from geomodels.workspace.desk import Desk
from geomodels.workspace.runs import Runs
from geomodels.workspace.store import Item, Store

import geomodels as gm
from geomodels.chemistry.materials import Materials
from geomodels.datasets.upload import Upload
from geomodels.evaluation.comparison import compare
from geomodels.workspace import handout

SHIFT = 1.02  # mixes to predict are the first four, with every number this much larger


def masses():
    """Kg/m³ with no molarity or silicate composition, and the age under a header of its own."""
    rng = np.random.default_rng(0)
    slag, naoh, silicate = rng.uniform([40, 40, 90], [160, 70, 150], (14, 3)).round().T
    table = pd.DataFrame({"Fly ash (kg/m3)": 400 - slag, "Slag (kg/m3)": slag})
    table = table.assign(**{"NaOH solution (kg/m3)": naoh, "Sodium silicate (kg/m3)": silicate})
    table = table.assign(**{"Sand (kg/m3)": 650.0, "Gravel (kg/m3)": 1180.0})
    table = pd.concat([table.assign(Reife=days) for days in (7, 28)], ignore_index=True)
    full = 20 + table["Slag (kg/m3)"] / 6 + 6 * table.iloc[:, 3] / table.iloc[:, 2]
    strength = full * np.where(table.Reife == 7, 0.7, 1) + rng.normal(0, 1, len(table))
    return table.assign(**{"Strength (MPa)": strength.round(1)})


def expectation(model):
    mixes = model.data_.X.head(4) * SHIFT
    band = np.array(model.predict_band(mixes)).tolist()
    return {"band": band, "rmse": model.validate().metrics["rmse"], "mixes": mixes.to_dict("list")}


def main(folder):
    upload = Upload.of_file("lab", masses().to_csv(index=False).encode())
    upload = upload.choosing(roles={"Reife": "age"})
    data, expected = upload.dataset(), {}
    models = {
        "strength": gm.StrengthModel().fit_dataset(data),
        "gasvr": gm.GASVR(population=6, generations=3).fit_dataset(data),
        "cnn": gm.CNN(epochs=30, kernels=4, dense=(8,), networks=1).fit_dataset(data),
        "mortar": gm.StrengthModel().fit_dataset(gm.example("mortar")),
    }
    for name, model in models.items():
        gm.save(model, folder / f"{name}.geomodel")
        expected[f"{name}.geomodel"] = expectation(model)

    store = Store(folder)
    desk = Desk("host", store, Runs(store, 1))
    key = desk.add_dataset(data)
    pin = data.X.iloc[3].to_dict()
    edits = {"silicate": {"price": 0.3}, "slag": {"price": 0.07, "co2": 0.083}}
    for name, value in {"source": upload, "stated": {"molarity": 14.0}, "mix": pin}.items():
        desk.remember(name, value, key)
    desk.remember("pins", {"Best so far": pin}, key)
    desk.remember("design", {"strength": 35.0, "limited": ["Slag (kg/m3)"]}, key)
    desk.remember("stated", gm.example("mortar").stated | {"water": 12.0}, "mortar")
    desk.remember("materials", Materials(edits, "EUR"))
    desk.remember("dataset", key)
    desk.rename(Item("host", "dataset", key), "Autumn lab")
    opened = desk.add_model(models["strength"], "Opened from a file", key)
    desk.remember("model", opened, key)
    handout.give(desk, key, opened)
    desk.default_model(key)
    for kind, task, arguments in [
        ("gasvr", train, {"model": gm.GASVR(population=6, generations=3), "data": data.at_age(7)}),
        ("compare", compare, {"data": data, "models": ["Mean", "Ridge regression"]}),
    ]:
        desk.runs.start(Item("host", f"run/{kind}", "", key, f"A {kind} run"), task, arguments)
    while desk.runs.live(desk.items()):
        time.sleep(0.2)
    expected["workspace"] = {
        "items": sorted([item.kind, item.name] for item in desk.items()),
        "dataset": key,
        "models": {
            name: expectation(desk.saved_model(id_)) for id_, name in desk.model_names(key).items()
        },
    }
    desk.runs.close()
    store.close()
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
