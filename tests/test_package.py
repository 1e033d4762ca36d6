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


def test_the_public_names_load_neither_tensorflow_nor_streamlit():
    loaded = loaded_by("from geomodels import *")
    assert "geomodels.models.cnn.estimator" in loaded
    assert not loaded & {"tensorflow", "keras", "streamlit"}


def test_the_web_process_never_loads_keras():
    paths = (ROOT / "geomodels/ui").rglob("[a-z]*.py")
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]
    assert "geomodels.ui.cnn.train" in modules
    assert not loaded_by(f"import app, {', '.join(modules)}") & {"tensorflow", "keras"}


def test_requirements_pin_every_declared_dependency():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.M))
    for requirement in map(Requirement, declared):
        assert pins[requirement.name] in requirement.specifier


def snippets(path):
    return re.findall(r"```python\n(.*?)```", path.read_text(), re.S)


@pytest.mark.parametrize(
    "page", [p for p in sorted(ROOT.glob("docs/*.md")) if snippets(p)], ids=lambda p: p.name
)
def test_the_docs_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(snippets(page)), names)
    assert names.get("gm", gm) is gm
