import ast
import doctest
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import geomodels as gm

ROOT = Path(__file__).parents[1]


def loaded_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())


def test_importing_the_package_loads_nothing_else():
    assert loaded_by("import geomodels") - loaded_by("import importlib, typing") == {"geomodels"}


def test_the_public_names_load_neither_tensorflow_nor_streamlit():
    loaded = loaded_by("from geomodels import *")
    assert "geomodels.models.cnn.estimator" in loaded
    assert not loaded & {"tensorflow", "keras", "streamlit"}


def test_the_web_process_never_loads_keras_or_matplotlib():
    paths = (ROOT / "geomodels/ui").rglob("[a-z]*.py")
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    assert "geomodels.ui.cnn.train" in modules
    loaded = loaded_by(f"import app, {', '.join(modules)}")
    assert not loaded & {"tensorflow", "keras", "matplotlib"}


def test_requirements_pin_every_declared_dependency():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "dependencies"
    ]
    pins = re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text("utf-8"), re.M)
    for requirement in map(Requirement, declared):  # some have a pin for each kind of machine
        versions = [version for name, version in pins if name == requirement.name]
        assert any(version in requirement.specifier for version in versions), requirement


def test_editors_are_told_the_names_that_python_finds():
    imports = ast.walk(ast.parse(Path(gm.__file__).read_text("utf-8")))
    told = {
        alias.asname: node.module
        for node in imports
        if isinstance(node, ast.ImportFrom) and node.module.startswith("geomodels")
        for alias in node.names
    }
    assert told == {name: getattr(gm, name).__module__ for name in gm.__all__}


USER_SCRIPT = """
import numpy as np
import geomodels as gm
data = gm.read_mixes("lab.xlsx")
model = gm.GASVR(random_state=np.random.RandomState(0), n_jobs=-2).fit(data.X, [20.0, 30.0])
reveal_type(data)  # note: datasets.dataset.Dataset
reveal_type(model)  # note: gasvr.estimator.GASVR
reveal_type(model.best_params_)  # note: dict
reveal_type(gm.load("a.geomodel").data_.target)  # note: properties.Property
gm.no_such_thing  # error: has no attribute "no_such_thing"
gm.read_mixes("lab.xlsx", shet="2024")  # error: Unexpected keyword argument "shet"
gm.design_mix(model, data, objectiv="cost")  # error: Unexpected keyword argument "objectiv"
gm.GASVR(kernel="rbf")  # error: Argument "kernel"
gm.CNN(random_state="0")  # error: Argument "random_state"
"""


def test_mypy_knows_the_public_names_and_finds_a_users_slips(tmp_path):
    (script := tmp_path / "lab_script.py").write_text(USER_SCRIPT)
    command = [sys.executable, "-m", "mypy", script]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    for number, line in enumerate(USER_SCRIPT.splitlines(), 1):
        said = "\n".join(re.findall(rf"lab_script.py:{number}: (.*)", report))
        kind, _, words = line.partition("  # ")[2].partition(": ")
        assert re.search(rf"{kind}: .*{re.escape(words)}", said) if kind else not said, (line, said)


@pytest.mark.usefixtures("forget")
@pytest.mark.parametrize("name", gm.__all__)
def test_every_public_name_has_examples_that_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public, runner, report = getattr(gm, name), doctest.DocTestRunner(verbose=False), []
    assert ">>>" in (public.__doc__ or ""), f"gm.{name} has no example"
    for examples in doctest.DocTestFinder().find(public):
        runner.run(examples, out=report.append)
    assert not runner.failures, "".join(report)


def snippets(path):
    return re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.S)


@pytest.mark.usefixtures("forget")
@pytest.mark.parametrize(
    "page", [p for p in sorted(ROOT.glob("docs/*.md")) if snippets(p)], ids=lambda p: p.name
)
def test_the_docs_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(snippets(page)), names)
    assert names.get("gm", gm) is gm


def test_the_server_can_listen_before_it_has_loaded_the_numerical_libraries():
    assert not loaded_by("import geomodels.cli, app") & {"pandas", "scipy", "sklearn"}
