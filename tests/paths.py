from pathlib import Path

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
PUBLISHED_DATA = FIXTURES / "published"
