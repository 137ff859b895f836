"""Every colour, type size and spacing of the window."""

from dataclasses import dataclass
from typing import NamedTuple

Colour = tuple[int, int, int, int]

USUAL_LAYOUT = (1280, 800)
SMALLEST_LAYOUT = (1024, 640)  # larger text never squeezes a layout below this
MARGIN = 16
GAP = 12
TIGHT = 6
RADIUS = 7
CARD_RADIUS = 12
CONTROL_HEIGHT = 30
BAR_HEIGHT = 48
STRIP_HEIGHT = 84


class Style(NamedTuple):
    font: str
    size: float

    def sized(self, size: float) -> "Style":
        return Style(self.font, size)

    @property
    def line_height(self) -> float:
        return round(self.size * 1.38)


HEADLINE = Style("Inter-SemiBold.otf", 21)
TITLE = Style("Inter-SemiBold.otf", 16)
STRONG = Style("Inter-SemiBold.otf", 13.5)
LEAD = Style("Inter-Regular.otf", 15)
BODY = Style("Inter-Regular.otf", 13.5)
SMALL = Style("Inter-Regular.otf", 12)
# DejaVu's digits are all one width, so a live number stands still.
FORMULA = Style("DejaVuSans.ttf", 16)
NUMBER = Style("DejaVuSans.ttf", 13)
BOLD_NUMBER = Style("DejaVuSans-Bold.ttf", 13)
SMALL_NUMBER = Style("DejaVuSans.ttf", 11)


def rgb(code: int) -> Colour:
    return code >> 16, code >> 8 & 255, code & 255, 255


def faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], round(colour[3] * opacity)


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue, alpha = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue, alpha


@dataclass(frozen=True)
class Theme:
    name: str
    background: Colour
    card: Colour
    raised: Colour  # buttons and tiles, on a card
    line: Colour
    faint: Colour  # strokes that should recede; never text
    muted: Colour
    text: Colour
    accent: Colour
    on_accent: Colour
    good: Colour
    bad: Colour
    warning: Colour
    cross: Colour
    nought: Colour
    series: tuple[Colour, ...]  # curves of a chart, told apart without red against green
    scale: tuple[Colour, Colour, Colour]  # low, middle and high values
    on_scale: Colour

    def value_colour(self, share: float) -> Colour:
        """The one scale for values: orange at 0, neutral at ½, teal at 1."""
        low, middle, high = self.scale
        lean = 2 * min(1.0, max(0.0, share)) - 1
        return mixed(middle, high if lean > 0 else low, abs(lean))

    def hovered(self, colour: Colour) -> Colour:
        return mixed(colour, self.text, 0.08)

    def tinted(self, colour: Colour) -> Colour:
        """A wash of `colour` on a card, on which text of that colour can still be read."""
        return mixed(self.card, colour, 0.13)


DARK = Theme(
    name="dark",
    background=rgb(0x0E1117),
    card=rgb(0x171B24),
    raised=rgb(0x242A38),
    line=rgb(0x2E3546),
    faint=rgb(0x5B657C),
    muted=rgb(0xA3ADC2),
    text=rgb(0xEAEDF4),
    accent=rgb(0x94A3FF),
    on_accent=rgb(0x10132B),
    good=rgb(0x55D3B7),
    bad=rgb(0xFF9184),
    warning=rgb(0xF2B45C),
    cross=rgb(0xF890B8),
    nought=rgb(0x74C6FF),
    series=(rgb(0x94A3FF), rgb(0xF2B45C), rgb(0x55D3B7), rgb(0xF890B8), rgb(0xC5CCDA)),
    scale=(rgb(0xAD540C), rgb(0x363D4F), rgb(0x087F74)),
    on_scale=rgb(0xFFFFFF),
)
LIGHT = Theme(
    name="light",
    background=rgb(0xF0F1F5),
    card=rgb(0xFFFFFF),
    raised=rgb(0xEDEFF4),
    line=rgb(0xD8DCE6),
    faint=rgb(0x9AA2B5),
    muted=rgb(0x535C70),
    text=rgb(0x181C27),
    accent=rgb(0x4350CE),
    on_accent=rgb(0xFFFFFF),
    good=rgb(0x06705F),
    bad=rgb(0xB52C1F),
    warning=rgb(0x8F5300),
    cross=rgb(0xBB2567),
    nought=rgb(0x0A66B2),
    series=(rgb(0x4350CE), rgb(0xA85C00), rgb(0x067A68), rgb(0xBB2567), rgb(0x535C70)),
    scale=(rgb(0xF29D52), rgb(0xE2E5EC), rgb(0x4FC4B4)),
    on_scale=rgb(0x12151D),
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}
