"""What comes with the program besides its code."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def manual_folder() -> Path:
    """Holds README.md, CHANGELOG.md and docs/. In a checkout that is the checkout itself."""
    packed = PACKAGE / "manual"
    return packed if packed.is_dir() else PACKAGE.parent
