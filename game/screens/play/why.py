"""Why a pattern agent gives a move its value: a sum, and its patterns drawn on the board."""

from game.screens.play.state import PlayState
from game.screens.tictactoe.board import draw_small_board
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, BOLD_NUMBER, NUMBER, SMALL, STRONG, TIGHT, Colour
from learning.tictactoe.patterns.why import NEUTRAL, Why
from learning.tictactoe.rules.board import SEATS

LETTERS = "ABCD"
LETTER_PLACES = ((0.17, 0.17), (0.83, 0.17), (0.17, 0.83), (0.83, 0.83))  # within a cell
ROW = 22
TWO_LINES = 32


def terms_of(why: Why, shown: float) -> list[tuple[str, int]]:
    """In hundredths, which add up to `shown`: the rest takes up the rounding."""
    own, start = _hundredths(why.value), _hundredths(NEUTRAL)
    shares = [_hundredths(reason.share) for reason in why.reasons]
    terms = [("Before any pattern", start)]
    terms += [(f"Pattern {letter}", share) for letter, share in zip(LETTERS, shares, strict=False)]
    terms.append((f"The rest, {why.others} patterns", own - start - sum(shares)))
    if change := _hundredths(shown) - own:
        terms.append(("Looking ahead", change))
    return terms


def draw_sum(ui: Ui, state: PlayState, column: Column, bottom: float, move: int, why: Why) -> None:
    board, shown = state.agent.board, state.move_values[move]
    terms = terms_of(why, shown)
    ui.text(f"Why {board.move_noun} {move} has its value", column.row(ROW, 2), STRONG)
    spare = bottom - column.y - ROW * (len(terms) - len(why.reasons) + 1)
    height = min(58, spare / len(LETTERS))
    for index, (name, hundredths) in enumerate(terms):
        is_pattern = 1 <= index <= len(why.reasons)
        figure, words = column.row(height if is_pattern else ROW).cut_right(52)
        if is_pattern:
            picture, words = words.cut_left(height * board.columns / board.rows, TIGHT)
            cells, picture = why.reasons[index - 1].cells, picture.inset(2)
            draw_small_board(ui, picture, board, why.position)
            _draw_pattern(ui, _cells_in(picture, state), cells, _colour(ui, index - 1), 0)
            if height >= TWO_LINES:
                words, below = words.centred(words.w, TWO_LINES).rows(2)
                contents = _contents(board.marks(why.position), cells)
                ui.text(contents, below, SMALL, ui.theme.muted, elide=True)
        ui.text(name, words, BODY, _colour(ui, index - 1) if is_pattern else ui.theme.muted)
        sign = "" if index == 0 else "−" if hundredths < 0 else "+"
        ui.text(f"{sign}{abs(hundredths) / 100:.2f}", figure, NUMBER, align="right")
    total = column.row(ROW + 2)
    ui.rule(total.at(0, 0), total.at(1, 0), ui.theme.faint)
    is_new = state.options[move].visits == 0
    ui.text("Its value, never visited" if is_new else "Its value", total.cut_right(52)[1], STRONG)
    ui.text(f"{_hundredths(shown) / 100:.2f}", total, BOLD_NUMBER, align="right")


def draw_patterns(ui: Ui, cells: dict[int, Box], why: Why) -> None:
    """Each is outlined a little further in, so that all can be told apart where they overlap."""
    for index, reason in enumerate(why.reasons):
        inset = cells[1].w * (0.03 + 0.055 * index)
        _draw_pattern(ui, cells, reason.cells, _colour(ui, index), inset)
    ui.layer += 1
    for index, reason in enumerate(why.reasons):
        corner = cells[reason.cells[0]].at(*LETTER_PLACES[index])
        ui.circle(corner, 9, _colour(ui, index))
        ui.text(LETTERS[index], Box.around(corner, 18, 18), SMALL, ui.theme.card, "centre")


def _draw_pattern(
    ui: Ui, cells: dict[int, Box], pattern: tuple[int, ...], colour: Colour, inset: float
) -> None:
    """The edge of the region that its cells make up."""
    side = cells[1].w
    width = min(3, max(1.5, side * 0.045))

    def holds(cell: Box, across: int, down: int) -> bool:
        point = cell.moved(across * side, down * side).centre
        return any(cells[other].contains(point) for other in pattern)

    for cell in (cells[each] for each in pattern):
        for across, down in ((0, -1), (0, 1), (-1, 0), (1, 0)):
            if holds(cell, across, down):
                continue
            (x, y), reach, ends = cell.centre, side / 2 - inset, []
            for way in (-1, 1):
                dx, dy = way * abs(down), way * abs(across)
                # The edge turns inwards at this end, runs straight on, or turns outwards.
                turn = holds(cell, dx, dy) * (1 + holds(cell, dx + across, dy + down))
                length = reach + turn * inset + width / 2
                ends.append((x + across * reach + dx * length, y + down * reach + dy * length))
            ui.rule(ends[0], ends[1], colour, width)


def _contents(marks: str, pattern: tuple[int, ...]) -> str:
    """Such as "1 X, 3 empty"."""
    held = [marks[cell - 1] for cell in pattern]
    counts = {seat: held.count(seat) for seat in SEATS}
    counts["empty"] = len(held) - sum(counts.values())
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _cells_in(picture: Box, state: PlayState) -> dict[int, Box]:
    board = state.agent.board
    cells = picture.fitted(board.columns / board.rows).grid(board.rows, board.columns)
    return dict(enumerate(cells, start=1))


def _colour(ui: Ui, index: int) -> Colour:
    return (ui.theme.good, ui.theme.text, ui.theme.accent, ui.theme.warning)[index]


def _hundredths(value: float) -> int:
    return round(100 * round(value, 2))
