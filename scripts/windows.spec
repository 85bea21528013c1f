# PyInstaller's description of the portable folder. build_windows.py runs it, and draws the icon first.
# ruff: noqa: F821

from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata
from PyInstaller.utils.win32 import versioninfo

ROOT = Path(SPECPATH).parent
PACKAGE = ROOT / "companion"

# Installed beside the product for its tests, or imported by pyqtgraph only for features that we do not use.
UNUSED_MODULES = [
    *("hypothesis", "pandas", "pytest", "setuptools", "tkinter", "matplotlib", "scipy", "yaml"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("ssl", "_ssl", "_hashlib"),  # nothing here uses the network, and OpenSSL is 7 MB
]
QT_PLUGINS = {"qwindows.dll", "qoffscreen.dll", "qico.dll", "qsvg.dll"}
UNUSED_LIBRARIES = ("opengl32sw", "qt6network", "qt6pdf", "qt6qml", "qt6quick", "qt6virtualkeyboard")


def is_used(entry: tuple[str, str, str]) -> bool:
    path = Path(entry[0].lower())
    if path.parts[0].startswith("edge_companion-"):
        return path.name == "metadata"  # the rest names the folder that it was built in
    if path.parts[:2] == ("pyside6", "plugins"):
        return path.name in QT_PLUGINS
    return path.parts[:2] != ("pyside6", "translations") and not path.name.startswith(UNUSED_LIBRARIES)


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def properties() -> versioninfo.VSVersionInfo:
    """What Explorer and the Task Manager show."""
    release = version("edge-companion")
    numbers = (*(int(part) for part in release.split(".") if part.isdigit()), 0, 0, 0)[:4]
    texts = {"FileDescription": "EDGE Companion", "ProductName": "EDGE Companion", "ProductVersion": release}
    table = versioninfo.StringTable("040904B0", [versioninfo.StringStruct(*pair) for pair in texts.items()])
    language = versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [0x409, 1200])])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(numbers, numbers), [versioninfo.StringFileInfo([table]), language]
    )


found = Analysis(
    [str(PACKAGE / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[module_name(path) for path in PACKAGE.rglob("*.py")],  # some are imported only by name
    datas=[
        (str(PACKAGE / "level" / "levels.csv"), "companion/level"),
        *copy_metadata("edge-companion"),
    ],
    excludes=UNUSED_MODULES,
)
code = PYZ(found.pure)
programs = [
    EXE(
        code,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(Path(workpath).parent / "icon.ico"),
        version=properties(),
        upx=False,  # virus scanners distrust packed programs
    )
    for name, console in (("EDGE Companion", False), ("edge-companion", True))
]
COLLECT(
    *programs, [*filter(is_used, found.binaries)], [*filter(is_used, found.datas)], name="EDGE Companion", upx=False
)
