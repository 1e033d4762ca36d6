"""Sets up ``.venv`` and runs one task in it. It needs nothing but Python, on any platform."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTEST = ("pytest", "-n", "2", "--dist", "loadfile")

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = ("x86_64-manylinux_2_28", "x86_64-pc-windows-msvc", "aarch64-apple-darwin")
WITH_TENSORFLOW = [(python, platform) for python in PYTHONS for platform in PLATFORMS]
WITHOUT_TENSORFLOW = [
    ("3.13", "x86_64-apple-darwin"),
    ("3.14", "x86_64-apple-darwin"),
    ("3.15", "x86_64-pc-windows-msvc"),
]
OLDEST_MACOS = "14.0"


def run(*flags: str) -> None:
    """Open the dashboard. Flags such as --classroom are passed on."""
    _install("installed", ".")
    _call("geomodels", *flags)


def install() -> None:
    """Set up .venv with the tools for working on the code."""
    _install("installed-dev", ".[dev]")
    (VENV / "installed").touch()


def test() -> None:
    """ruff, mypy, import-linter and pytest."""
    install()
    _call("ruff", "check", ".")
    _call("ruff", "format", "--check", ".")
    _call("mypy")
    _call("lint-imports")
    _call(*PYTEST, "-m", "not long")


def test_all() -> None:
    """The same, and then the tests marked long."""
    test()
    _call(*PYTEST, "-m", "long")


def benchmark(*names: str) -> None:
    """The named benchmarks, or all."""
    install()
    _call("python", "-m", "benchmarks", *names)


def pin() -> None:
    """Rewrite requirements.txt from pyproject.toml, for every platform."""
    install()
    _call(
        *("uv", "pip", "compile", "pyproject.toml", "--universal", "--python-version", PYTHONS[0]),
        *("--no-annotate", "--custom-compile-command", "python make.py pin", "--quiet"),
        *("--output-file", "requirements.txt"),
    )


def check_pins() -> None:
    """Fail unless requirements.txt resolves to wheels on every supported machine."""
    install()
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
    machines = WITH_TENSORFLOW + WITHOUT_TENSORFLOW
    with ThreadPoolExecutor(4) as pool:  # each mostly waits for the package index
        faults = dict(zip(machines, pool.map(_fault_in_pins, machines), strict=True))
    for (python, platform), fault in faults.items():
        print(f"Pins for Python {python} on {platform}: {fault or 'ok'}")
    if any(faults.values()):
        sys.exit(1)


def _fault_in_pins(machine: tuple[str, str]) -> str:
    python, platform = machine
    resolved = subprocess.run(
        [
            *(PROGRAMS / "uv", "pip", "compile", ROOT / "requirements.txt"),
            *("--python-version", python, "--python-platform", platform),
            *("--only-binary", ":all:", "--python", VENV, "--no-python-downloads"),
        ],
        cwd=ROOT.parent,  # away from the overrides in pyproject.toml, which pip does not know
        capture_output=True,
        encoding="utf-8",
    )
    if resolved.returncode:
        return resolved.stderr
    if machine in WITH_TENSORFLOW and "\ntensorflow" not in resolved.stdout:
        return "TensorFlow is left out"
    return ""


def _install(stamp_name: str, package: str) -> None:
    stamp = VENV / stamp_name
    changed = max((ROOT / name).stat().st_mtime for name in ("requirements.txt", "pyproject.toml"))
    if stamp.exists() and stamp.stat().st_mtime >= changed:
        return
    if not shutil.which("pip", path=PROGRAMS):
        if sys.version_info < (3, 11):  # noqa: UP036  # or .venv would keep this Python for good
            sys.exit(f"geomodels needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    _call("python", "-m", "pip", "install", "-r", "requirements.txt", "-e", package)
    stamp.touch()


def _call(program: str, *arguments: str) -> None:
    print(program, *arguments, flush=True)
    with subprocess.Popen([PROGRAMS / program, *arguments], cwd=ROOT) as process:
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            process.wait()
        except KeyboardInterrupt:  # the program got it too, and a server needs time to save
            sys.exit(process.wait())
    if process.returncode:
        sys.exit(process.returncode)


def main() -> None:
    functions: list[Callable[..., None]] = [
        run,
        test,
        test_all,
        install,
        benchmark,
        pin,
        check_pins,
    ]
    tasks = {task.__name__.replace("_", "-"): task for task in functions}
    parser = argparse.ArgumentParser(
        description="\n".join(f"{name:12}{task.__doc__}" for name, task in tasks.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for run and benchmark")
    options = parser.parse_args()
    if options.arguments and options.task not in ("run", "benchmark"):
        parser.error(f"{options.task} takes no arguments")
    os.environ["PYTHONUTF8"] = "1"  # or on Windows the tools cannot write σ to a pipe
    tasks[options.task](*options.arguments)


if __name__ == "__main__":
    main()
