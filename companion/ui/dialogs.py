"""Asking for files, and reporting failure."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from companion.errors import CompanionError
from companion.home import folders
from companion.ui import icons, theme
from companion.ui.discretion import without_user_name

RECORDINGS, TABLES, MODELS = "Recordings (*.edgerec)", "Cheat Engine tables (*.CT *.ct)", "Models (*.toml)"
TITLE = "EDGE Companion"
SIGNS = {QMessageBox.Icon.Warning: "warning", QMessageBox.Icon.Question: "help"}


def message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QMessageBox:
    box = QMessageBox(icon, TITLE, without_user_name(text), parent=parent)
    if icon in SIGNS:
        box.setIconPixmap(icons.icon(SIGNS[icon], theme.current().warning).pixmap(2 * theme.ICON))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def reporting(parent: QWidget, work: Callable[[], object]) -> Callable[[], None]:
    """The work, with its failure shown to the user."""

    def run() -> None:
        try:
            work()
        except CompanionError as error:
            message_box(parent.window(), str(error)).open()

    return run


def agrees(parent: QWidget, question: str, yes: str, no: str) -> bool:
    """Enter and Esc both answer no."""
    box = message_box(parent, question, QMessageBox.Icon.Question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, on=False)
    agreeing = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agreeing


def ask_for_text(parent: QWidget, question: str, usual: str) -> str | None:
    text, answered = QInputDialog.getText(parent, TITLE, question, text=usual)
    return text.strip() if answered else None


def ask_for_file(parent: QWidget, title: str, kind: str) -> Path | None:
    folder = str(folders.recordings()) if kind == RECORDINGS else ""
    name, _ = QFileDialog.getOpenFileName(parent, title, folder, f"{kind};;All files (*)")
    return Path(name) if name else None


def ask_for_save(parent: QWidget) -> Path | None:
    dialog = QFileDialog(parent, "Open the game's save", "", "EDGE saves (*.ttsav);;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    # Qt stores the folders that a dialog has visited, and this one's path holds the Steam account's id.
    dialog.setDirectory(str(Path.home()))
    dialog.setHistory([each for each in dialog.history() if "userdata" not in each])
    dialog.deleteLater()
    return path


def ask_for_recordings(parent: QWidget) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, "Choose recordings", str(folders.recordings()), RECORDINGS)
    return list(map(Path, names))


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_where_to_save(parent: QWidget, title: str, name: str, kinds: Sequence[str]) -> Path | None:
    """The dialog itself adds the suffix, so that it is the one to ask before a file is replaced."""
    dialog = QFileDialog(parent, title, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(kinds))

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix(kind.partition("(*.")[2].split()[0].rstrip(")"))

    dialog.filterSelected.connect(follow)
    follow(kinds[0])
    dialog.selectFile(name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
