"""The manual, read from the files that come with the program."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from companion.errors import CompanionError
from companion.home import folders
from companion.ui import theme
from companion.ui.widgets import fitting, row

CONTENTS_WIDTH, PICTURE_WIDTH, PAGE_MARGIN = 220, 720, 24


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        folder = folders.manual().resolve()
        if not (folder / "README.md").is_file():
            raise CompanionError("The manual is missing from this copy: install EDGE Companion again.")
        super().__init__(parent)
        self.setWindowTitle("EDGE Companion manual")
        self._pages = _pages(folder)
        self._folder = self._shown = folder
        self.contents, self.text = QListWidget(), QTextBrowser(openLinks=False)
        self.contents.addItems([_title(page) for page in self._pages])
        self.contents.setFixedWidth(CONTENTS_WIDTH)
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.contents.currentRowChanged.connect(lambda number: self._show(self._pages[number]))
        self.text.setFont(theme.font(1.1))
        self.text.anchorClicked.connect(self._follow_link)
        self.setLayout(row(self.contents, self.text, margin=theme.GAP))
        self.resize(fitting(self, 1060, 760))

    def open_at(self, page: str) -> None:
        """A path within the manual, with a heading after `#` if wanted."""
        self.show()
        self.raise_()
        self._go(self._folder, QUrl(page))

    def _follow_link(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        else:
            self._go(self._shown.parent, link)

    def _go(self, folder: Path, link: QUrl) -> None:
        page = (folder / link.path()).resolve() if link.path() else self._shown
        if page not in self._pages:
            return
        self.contents.setCurrentRow(self._pages.index(page))
        layout = self.text.document().documentLayout()
        tops = [
            layout.blockBoundingRect(block).top()
            for block in _blocks(self.text.document())
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment()
        ]
        self.text.verticalScrollBar().setValue(round(tops[0]) if tops else 0)

    def _show(self, page: Path) -> None:
        self._shown, markdown = page, page.read_text("utf-8")
        document = self.text.document()
        document.setMarkdown(markdown)
        document.setDocumentMargin(PAGE_MARGIN)
        ratio = self.devicePixelRatioF()
        for name in re.findall(r"!\[[^\]]*\]\(([^)\s]+)\)", markdown):
            picture = QImage(str(page.parent / name))
            if picture.width() > PICTURE_WIDTH:
                picture = picture.scaledToWidth(
                    round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
                )
                picture.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        _dress(document)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)


def _pages(folder: Path) -> list[Path]:
    """The README, and then the other pages in the order of the list of links at its end."""
    readme = folder / "README.md"
    text = readme.read_text("utf-8")
    others = [page for page in (*sorted(folder.glob("docs/*.md")), folder / "CHANGELOG.md") if page.is_file()]
    return [readme, *sorted(others, key=lambda page: text.rfind(page.name) if page.name in text else len(text))]


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].strip("# ") or page.stem


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def _dress(document: QTextDocument) -> None:
    """Qt's Markdown leaves no room above a heading, and draws heavy tables."""
    edit = QTextCursor(document)
    edit.beginEditBlock()
    for block in _blocks(document):
        if (form := block.blockFormat()).headingLevel():
            form.setTopMargin(PAGE_MARGIN)
            form.setBottomMargin(theme.GAP)
            QTextCursor(block).setBlockFormat(form)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            table = frame.format()
            table.setBorderCollapse(True)
            table.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            table.setBorderBrush(theme.current().border)
            table.setCellPadding(theme.TIGHT + 1)
            frame.setFormat(table)
    edit.endEditBlock()
    document.markContentsDirty(0, document.characterCount())
