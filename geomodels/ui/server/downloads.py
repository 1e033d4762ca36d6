"""Gives a browser time to fetch the file that it has asked for.

Streamlit drops such a file at the second sweep after making it, and sweeps whenever anyone's page
or fragment has run. While a model is awaited, or in a class, that is many times a second.
"""

import math
import time

from streamlit.runtime.media_file_manager import MediaFileManager

SWEEP_SECONDS = 10.0


def sweep_seldom(files: MediaFileManager) -> None:
    sweep, last = files.remove_orphaned_files, -math.inf

    def sweep_if_due() -> None:
        nonlocal last
        if time.monotonic() - last >= SWEEP_SECONDS:
            last = time.monotonic()
            sweep()

    files.remove_orphaned_files = sweep_if_due  # type: ignore[method-assign]
