"""The side panel: a scrolling column of labelled controls, the rarely used ones folded away."""

from collections.abc import Iterator
from contextlib import contextmanager

from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.scrolling import Column, scrolling
from game.ui.theme import CARD_RADIUS, CONTROL_HEIGHT, GAP, SMALL, STRONG, Colour, Style
from game.ui.widgets import banner, banner_height

LABEL_WIDTH = 92
ROW_GAP = 8


class Panel:
    def __init__(self, ui: Ui, column: Column) -> None:
        self.ui, self.column = ui, column

    def row(self, height: float = CONTROL_HEIGHT) -> Box:
        return self.column.row(height, ROW_GAP)

    def labelled(self, label: str) -> Box:
        """A row that begins with a label. Gives the rest of it."""
        words, rest = self.row().cut_left(LABEL_WIDTH)
        self.ui.text(label, words)
        return rest

    def divider(self) -> None:
        box = self.row(4)
        self.ui.rule(box.at(0, 0.5), box.at(1, 0.5), self.ui.theme.line)

    def heading(self, title: str) -> None:
        self.ui.text(title, self.column.row(STRONG.line_height, 4), STRONG)

    def note(self, text: str, colour: Colour | None = None, style: Style = SMALL) -> None:
        box = self.row(self.ui.paragraph_height(text, self.column.w, style))
        self.ui.paragraph(text, box, style, colour or self.ui.theme.muted)

    def banner(self, text: str, colour: Colour, icon: str, spare: float = 0) -> Box:
        """`spare` is the width kept free at its right end."""
        box = self.row(banner_height(self.ui, text, self.column.w - spare))
        banner(self.ui, box, text, colour, icon, spare)
        return box

    def fold(self, key: str, title: str, tip: str) -> bool:
        """A heading that opens and shuts. True while what follows it should be drawn."""
        ui, unfolded = self.ui, self.ui.memory.unfolded
        self.divider()
        box = self.row(22)
        pointed = ui.offer(
            Control(key, box, tip, lambda: unfolded.symmetric_difference_update({key}))
        )
        chevron, words = box.cut_right(18)
        ui.text(title, words, STRONG, ui.theme.text if pointed else ui.theme.muted)
        ui.icon("up" if key in unfolded else "down", chevron.centre, ui.theme.muted)
        return key in unfolded


@contextmanager
def side_panel(ui: Ui, key: str, box: Box) -> Iterator[Panel]:
    ui.fill(box, ui.theme.card, CARD_RADIUS)
    with scrolling(ui, key, box, GAP + 2) as column:
        yield Panel(ui, column)
