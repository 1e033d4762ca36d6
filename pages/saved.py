"""What have I saved?"""

from geomodels.ui import backup, saved
from geomodels.ui.common import predictor_file, session, widgets

me = session.current()
widgets.heading("Saved work", "Everything is saved as you go. Rename, download or delete it here.")
widgets.tabs(
    "saved",
    {
        "Models": lambda: saved.show_models(me),
        "Datasets": lambda: saved.show_datasets(me),
        "Runs": lambda: saved.show_runs(me),
        "Backup": lambda: backup.show_backup(me),
    },
)
saved.show_usage(me)
predictor_file.show_dialog()
