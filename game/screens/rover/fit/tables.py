"""Drawing what episodes give: tables of numbers, and a list of updates."""

from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, GAP, NUMBER, SMALL, STRONG, TIGHT
from learning.markov.fitting.tables import final_table
from learning.markov.fitting.updates import Updates
from learning.markup import Table

ROW_HEIGHT = 22
MOST_ROWS = 500
_MEASURED_ROWS = 50
_WIDEST_CELL = 160


def draw_text_table(ui: Ui, column: Column, title: str, table: Table) -> None:
    ui.text(title, column.row(STRONG.line_height, 2), STRONG)
    widths = [
        min(_WIDEST_CELL, max(ui.text_width(text, NUMBER) for text in cells)) + GAP
        for cells in zip(table.header, *table.rows[:_MEASURED_ROWS], strict=True)
    ]
    for at, texts in enumerate([table.header, *table.rows]):
        row = column.row(ROW_HEIGHT)
        if not row.overlaps(ui.visible):
            continue
        if at % 2:
            ui.fill(row, ui.theme.raised, 4)
        cells = row.inset(TIGHT, 0).columns(widths)
        for place, (text, cell) in enumerate(zip(texts, cells, strict=True)):
            is_name = place < len(table.align)
            style = SMALL if not at else BODY if is_name else NUMBER
            ink = ui.theme.text if at else ui.theme.muted
            ui.text(text, cell, style, ink, "left" if is_name else "right", elide=is_name)
    if len(table.rows) == MOST_ROWS:
        ui.text(f"These are the first {MOST_ROWS:,} rows.", column.row(ROW_HEIGHT), SMALL)
    column.row(GAP)


def draw_updates(ui: Ui, column: Column, worked: Updates, fractions: bool) -> None:
    for number, episode in enumerate(worked.episodes, 1):
        ui.text(f"Episode {number}", column.row(ROW_HEIGHT), SMALL, ui.theme.muted)
        for working in episode:
            text = working.in_numbers(fractions=fractions) if _is_near(ui, column) else ""
            height = ui.paragraph_height(text, column.w - GAP, NUMBER) if text else 0
            box = column.row(max(NUMBER.line_height, height), 2)
            if box.overlaps(ui.visible):
                ui.paragraph(text, box.cut_left(GAP)[1], NUMBER)
    column.row(GAP)
    draw_text_table(ui, column, "What was learned", final_table(worked, fractions, MOST_ROWS))


def _is_near(ui: Ui, column: Column) -> bool:
    """Thousands of updates are not written out for every frame, only those about the view."""
    return Box(column.x, column.y, column.w, 1).inset(0, -2000).overlaps(ui.visible)
