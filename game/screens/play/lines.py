"""Lines of text beside the board."""

from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, NUMBER, TIGHT, Style


def say(ui: Ui, column: Column, text: str, style: Style = BODY) -> None:
    box = column.row(ui.paragraph_height(text, column.w, style), TIGHT + 2)
    ui.paragraph(text, box, style, ui.theme.muted)


def draw_fact(ui: Ui, column: Column, name: str, fact: str) -> None:
    figure, words = column.row(21).cut_right(ui.text_width(fact, NUMBER), TIGHT)
    ui.text(name, words, BODY, ui.theme.muted, elide=True)
    ui.text(fact, figure, NUMBER)
