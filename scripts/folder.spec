# PyInstaller's description of the portable folder, for Windows and for Linux. build_folder.py runs it.
# ruff: noqa: F821

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

ROOT = Path(SPECPATH).parent
PACKAGE = ROOT / "companion"
WORK = Path(workpath).parent
ON_WINDOWS = sys.platform == "win32"

# Installed beside the product for its tests, or imported by a library only for features that we do not use.
UNUSED_MODULES = [
    *("hypothesis", "pandas", "pytest", "setuptools", "tkinter", "matplotlib", "scipy", "PIL", "yaml", "mypy"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("ssl", "_ssl", "_hashlib"),  # nothing here uses the network, and OpenSSL is 7 MB
    *("readline", "curses", "_curses", "_uuid"),  # each would bring a system library with it
]
# There is no plugin for Wayland: through XWayland the overlay can stay on top.
QT_PLUGINS = {"qwindows", "qxcb", "qoffscreen", "qico", "qsvg", "qsvgicon", "composeplatforminputcontextplugin"}
UNUSED_LIBRARIES = (
    *("opengl32sw", "qt6network", "qt6pdf", "qt6qml", "qt6quick", "qt6virtualkeyboard"),
    *("qt6wayland", "qt6wlshell", "qt6eglfs"),
)
# Of Linux's own libraries only those that a desktop may lack. The rest must match the player's drivers and fonts.
SYSTEM_LIBRARIES = (
    *("python", "ffi", "bz2", "lzma"),
    *("xcb-cursor", "xcb-icccm", "xcb-image", "xcb-keysyms", "xcb-render-util", "xcb-util"),
)


def is_from_linux(source: str) -> bool:
    return (
        source.startswith(("/lib", "/usr/lib")) and Path(source).name.startswith("lib") and "-packages/" not in source
    )


def is_used(entry: tuple[str, str, str]) -> bool:
    path = Path(entry[0].lower())
    name = path.name.removeprefix("lib")
    if path.parts[0].startswith("edge_companion-"):
        return path.name == "metadata"  # the rest names the folder that it was built in
    if path.parts[0] == "pyside6" and "plugins" in path.parts:
        return name.partition(".")[0] in QT_PLUGINS
    if is_from_linux(entry[1]):
        return name.startswith(SYSTEM_LIBRARIES)
    return not (path.parts[0] == "pyside6" and "translations" in path.parts) and not name.startswith(UNUSED_LIBRARIES)


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def own_data() -> list[tuple[str, str]]:
    """What the wheel holds besides code: the package's other files, and the manual."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    manual = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    files = [path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc")]
    return [
        *((str(path), str(path.parent.relative_to(ROOT))) for path in files),
        *((str(ROOT / name), to if (ROOT / name).is_dir() else str(Path(to).parent)) for name, to in manual.items()),
    ]


def windows_looks() -> dict[str, object]:
    """What Explorer and the Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo

    release = version("edge-companion")
    numbers = (*(int(part) for part in release.split(".") if part.isdigit()), 0, 0, 0)[:4]
    texts = {"FileDescription": "EDGE Companion", "ProductName": "EDGE Companion", "ProductVersion": release}
    table = versioninfo.StringTable("040904B0", [versioninfo.StringStruct(*pair) for pair in texts.items()])
    language = versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [0x409, 1200])])
    properties = versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(numbers, numbers), [versioninfo.StringFileInfo([table]), language]
    )
    return {"icon": str(WORK / "icon.ico"), "version": properties}


found = Analysis(
    [str(PACKAGE / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[module_name(path) for path in PACKAGE.rglob("*.py")],  # some are imported only by name
    datas=[*own_data(), *copy_metadata("edge-companion")],
    excludes=UNUSED_MODULES,
)
binaries, datas = [*filter(is_used, found.binaries)], [*filter(is_used, found.datas)]
borrowed = [source for _, source, _ in binaries if is_from_linux(source)]
(WORK / "system-libraries.txt").write_text("\n".join(borrowed), encoding="utf-8")  # for their licences

code = PYZ(found.pure)
consoles = {"EDGE Companion": False, "edge-companion": True} if ON_WINDOWS else {"edge-companion": True}
programs = [
    EXE(
        code,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,  # virus scanners distrust packed programs
        **(windows_looks() if ON_WINDOWS else {}),
    )
    for name, console in consoles.items()
]
COLLECT(*programs, binaries, datas, name="EDGE Companion", upx=False)
