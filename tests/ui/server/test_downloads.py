from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from geomodels.ui.server import downloads


def test_a_file_outlasts_other_pages_runs_and_is_dropped_later(monkeypatch):
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    downloads.sweep_seldom(files)
    button = files.add_deferred(lambda: b"1,2", "text/csv", "top", "pins.csv")
    made = files.execute_deferred(button).removeprefix("/media/").removesuffix(".csv")
    for _ in range(30):
        files.remove_orphaned_files()
    assert files.read_file(made).content == b"1,2"

    monkeypatch.setattr(downloads, "SWEEP_SECONDS", 0)
    files.remove_orphaned_files()
    assert files.read_file(made) is None
