"""Coverage-guided fuzz of the model loader: ``python -m benchmarks.fuzz_models [SECONDS]``.

It needs ``atheris``. Anything but a working model or an InputError ends it, and is a bug.
"""

import contextlib
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["geomodels"]):
    from geomodels.errors import InputError
    from geomodels.models.model_file import from_bytes

from tests.models.mutations import mutated

SAMPLES = [p.read_bytes() for p in sorted(Path("tests/samples").glob("*/*.geomodel"))]


def load_one(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)

    def below(limit: int) -> int:
        return choices.ConsumeIntInRange(0, limit - 1)

    content = SAMPLES[below(len(SAMPLES))]
    if below(8):
        content = mutated(content, below)
    else:
        at, noise = below(len(content)), choices.ConsumeBytes(16)
        content = content[:at] + noise + content[at + len(noise) :]
    with contextlib.suppress(InputError):
        model = from_bytes(content, "fuzzed.geomodel")
        model.predict_band(model.data_.X)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    limits = [f"-max_total_time={(sys.argv[1:] or [120])[0]}", "-timeout=10", "-max_len=64"]
    atheris.Setup([sys.argv[0], *limits, f"-artifact_prefix={tempfile.mkdtemp()}/"], load_one)
    atheris.Fuzz()
