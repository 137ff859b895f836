"""Where the fonts and art are once installed: a wheel holds this folder as `game.assets`."""

from pathlib import Path

ROOT = Path(__file__).parent
