"""The window's models, each handed the others that it needs. None of them knows this file."""

from PySide6.QtCore import QSettings

from companion.ui.jobs import Jobs
from companion.ui.model.beside import Beside
from companion.ui.model.bookmarks import Bookmarks
from companion.ui.model.fields import Fields
from companion.ui.model.library import LibraryModel
from companion.ui.model.matches import Matches
from companion.ui.model.runs import Runs
from companion.ui.model.saves import Saves
from companion.ui.model.setting import Setting
from companion.ui.model.standings import Standings
from companion.ui.model.surveyor import Surveyor
from companion.ui.model.workspace import Workspace


class Models:
    def __init__(self, settings: QSettings, jobs: Jobs) -> None:
        self.settings, self.jobs = settings, jobs
        self.workspace = workspace = Workspace(jobs)
        self.fields = Fields(workspace)
        self.bookmarks = Bookmarks(workspace)
        self.matches = Matches(workspace, self.fields)
        self.beside = Beside(workspace)
        self.surveyor = Surveyor(workspace, jobs)
        # Before there was this switch, whoever ran 100% raced that ghost.
        self.all_prisms = Setting(settings, "all_prisms", settings.value("own_ghost") == "HUNDRED_PERCENT")
        self.level = Setting(settings, "levels/level", "")
        """The id of the level that is open in Levels. It is empty while the sheet of all levels is."""
        self.saves = Saves()
        self.library = LibraryModel(workspace, jobs, self.saves, self.all_prisms)
        self.runs = Runs(self.library, jobs, settings)
        self.standings = Standings(workspace, self.library, self.runs, settings)
