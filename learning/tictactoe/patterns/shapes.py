"""The patterns: small groups of cells that the agent looks at together.

A pattern has a weight for each way in which its cells can be filled. Only the shapes are chosen
here. What is good or bad within them is left to be learned.
"""

from collections.abc import Iterator
from itertools import combinations, product

from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.connect_four import CONNECT_FOUR

Pattern = tuple[int, ...]

MOST_CELLS = 8  # of a pattern on a tic-tac-toe board, which has 3 weights to the power of that
# A line of four with the cells that support it, or lie beside it; a whole row; two whole columns.
_CONNECT_FOUR_SHAPES = (
    "#### / ####",
    "...# / ..## / .##. / ##.. / #...",
    "#... / ##.. / .##. / ..## / ...#",
    "...## / ..##. / .##.. / ##...",
    "##... / .##.. / ..##. / ...##",
    "#######",
    "## / ## / ## / ## / ## / ##",
)


def patterns_of(board: Board) -> list[Pattern]:
    """Every line, and larger groups of cells in which lines meet."""
    if board == CONNECT_FOUR:
        larger = [cells for shape in _CONNECT_FOUR_SHAPES for cells in _placements(board, shape)]
    else:
        pairs = (one + other for one, other in combinations(board.lines, 2))
        larger = [cells for cells in pairs if len(set(cells)) <= MOST_CELLS]
    return list(dict.fromkeys(tuple(sorted(set(cells))) for cells in (*board.lines, *larger)))


def twins_of(board: Board, patterns: list[Pattern]) -> Iterator[list[Pattern]]:
    """The patterns in groups that share their weights: one, and its turned and mirrored images."""
    seen: set[frozenset[int]] = set()
    for pattern in patterns:
        if frozenset(pattern) not in seen:
            twins = [tuple(image[cell - 1] for cell in pattern) for image in board.symmetries]
            seen.update(map(frozenset, twins))
            yield list(dict.fromkeys(twins))


def _placements(board: Board, shape: str) -> Iterator[Pattern]:
    rows = shape.split(" / ")
    height, width = len(rows), len(rows[0])
    inside = [(r, c) for r, c in product(range(height), range(width)) if rows[r][c] == "#"]
    for top, left in product(range(board.rows - height + 1), range(board.columns - width + 1)):
        yield tuple((top + r) * board.columns + left + c + 1 for r, c in inside)
