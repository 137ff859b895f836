"""A board as HTML, in the notebook's own colours."""

from collections.abc import Collection, Mapping

_CELL = "width:{0}em;height:{0}em;padding:0;text-align:center;"
_BORDER = "border:1px solid #8888;"
_OUTLINE = "font-weight:bold;box-shadow:inset 0 0 0 2px currentColor;"
_COLOUR_OF = {"X": "#3b86d9", "O": "#d9730d"}


def board_html(
    position: str,
    columns: int,
    values: Mapping[int, float],
    marked: Collection[int],
    above: str = "",
    size: float = 4.2,
) -> str:
    """A free cell shows its value, from 0 to 1. The `marked` cells, from 1, are outlined."""
    cells = []
    for cell, mark in enumerate(position, start=1):
        style, text = _CELL.format(size) + _BORDER, ""
        if mark in _COLOUR_OF:
            text = f'<b style="font-size:2em;color:{_COLOUR_OF[mark]}">{mark}</b>'
        elif cell in values:
            style += _wash(values[cell])
            text = f"{values[cell]:.3f}"
        if cell in marked:
            style += _OUTLINE
        cells.append(f'<td style="{style}">{text}</td>')
    rows = (cells[first : first + columns] for first in range(0, len(cells), columns))
    body = "".join(f'<tr style="background:none">{"".join(row)}</tr>' for row in rows)
    return f'<table style="border-collapse:collapse;margin-left:0">{above}{body}</table>'


def columns_html(
    columns: int, values: Mapping[int, float], results: Mapping[int, str], marked: Collection[int]
) -> str:
    """A row to stand above a board, with each column's number, value and result."""
    cells = []
    for column in range(1, columns + 1):
        style, text = "padding:0.3em 0;text-align:center;", f"{column}<br>full"
        if column in values:
            style += _wash(values[column]) + _OUTLINE * (column in marked)
            text = f"{column}<br>{values[column]:.3f}<br>{results[column]}"
        cells.append(f'<td style="{style}">{text}</td>')
    return f'<tr style="background:none">{"".join(cells)}</tr>'


def _wash(value: float) -> str:
    return f"background:rgba(46,160,98,{0.55 * value:.2f});"
