"""Where the fonts and art are in a checkout. A wheel replaces this file with that folder."""

from pathlib import Path

ROOT = Path(__file__).parent.parent / "assets"
