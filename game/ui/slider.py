"""A number to drag, nudge with the arrow keys, or type."""

import math
from collections.abc import Callable
from typing import NamedTuple

from game.ui.box import Box, Point
from game.ui.controls import Action, Control
from game.ui.field import text_field
from game.ui.interface import Ui
from game.ui.theme import TIGHT

KNOB = 8


class Span(NamedTuple):
    """Dragging stops at multiples of `step`. A typed number may lie between them."""

    low: float
    high: float
    step: float = 0.01
    open_ended: bool = False  # whether a typed number may also lie beyond the track

    def share(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low or 1)))

    def snapped(self, value: float) -> float:
        return min(self.high, max(self.low, round(round(value / self.step) * self.step, 10)))


def track(
    ui: Ui,
    key: str,
    box: Box,
    value: float,
    span: Span,
    change: Callable[[float], object],
    tip: str,
    release: Action | None = None,
) -> Box:
    """The draggable part alone. Gives the rail, for whatever is drawn along it."""
    theme, rail = ui.theme, box.inset(KNOB, 0).centred(max(1, box.w - 2 * KNOB), 4)

    def move_to(wanted: float) -> None:
        if span.snapped(wanted) != value:
            change(span.snapped(wanted))

    def drag(point: Point) -> None:
        move_to(span.low + (point[0] - rail.x) / rail.w * (span.high - span.low))

    def nudge(name: str) -> bool:
        steps = {"left": -1, "right": 1, "shift+left": -10, "shift+right": 10}
        wanted = {"home": span.low, "end": span.high} | {
            word: value + count * span.step for word, count in steps.items()
        }
        if name in wanted:
            move_to(wanted[name])
            if release:
                release()
        return name in wanted

    pointed = ui.offer(Control(key, box, tip, drag=drag, release=release, keys=nudge))
    ui.fill(rail, theme.line, 2)
    ui.fill(rail.cut_left(rail.w * span.share(value))[0], theme.accent, 2)
    ui.circle(rail.at(span.share(value), 0.5), KNOB if pointed else KNOB - 1, theme.accent)
    return rail


def number_field(
    ui: Ui,
    key: str,
    box: Box,
    name: str,
    value: float,
    span: Span,
    change: Callable[[float], object],
    tip: str,
    shown: str = "",
) -> None:
    """A typed number, refused with a message unless it lies in the span."""

    def enter(text: str) -> None:
        number = ui.read_number(text)
        if not math.isfinite(number) or not (span.open_ended or span.low <= number <= span.high):
            low, high = _plain(span.low), _plain(span.high)
            ui.complain(f"{name} must be from {low} to {high}, not {text.strip()}.")
        elif span.step == 1 and number != int(number):
            ui.complain(f"{name} must be a whole number, not {text.strip()}.")
        else:
            change(number)

    text_field(ui, key, box, shown or _plain(value), enter, tip, align="right")


def slider(
    ui: Ui,
    key: str,
    box: Box,
    label: str,
    value: float,
    span: Span,
    change: Callable[[float], object],
    tip: str,
    *,
    shown: str = "",
    release: Action | None = None,
    label_width: float = 92,
) -> Box:
    """A label, a track and a field with the key `key.number`. Gives the rail."""

    def enter(number: float) -> None:
        change(number)
        if release:
            release()

    words, rest = box.cut_left(label_width)
    number, rest = rest.cut_right(58, TIGHT)
    ui.text(label, words)
    rail = track(ui, key, rest, value, span, change, tip, release)
    number_field(ui, f"{key}.number", number.inset(0, 2), label, value, span, enter, tip, shown)
    return rail


def _plain(value: float) -> str:
    return (f"{value:.0f}" if value == int(value) else f"{value:.6g}").replace("-", "−")
