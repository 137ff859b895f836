"""Choosing a game, a kind of agent and an opponent."""

from collections.abc import Sequence
from typing import NamedTuple

from game.ui.controls import Action, Callback
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span
from game.ui.widgets import segmented
from learning.tictactoe.rules.board import CLASSIC, Board
from learning.tictactoe.rules.connect_four import CONNECT_FOUR

BOARDS = (CLASSIC, CONNECT_FOUR, Board(3, 4, 3), Board(3, 4, 4), Board(4, 4, 3), Board(4, 4, 4))
KINDS = {
    False: "One value for each position. It knows nothing of a position that it has not visited.",
    True: "A value is a sum of learned patterns, so it also values positions that it has not seen.",
}
NOISY, USUAL_NOISE = "noisy", 0.2
OPPONENTS = {
    "self": "Self-play: one table plays both seats, and learns from both.",
    "random": "Takes any free cell.",
    "casual": "Wins if it can, else blocks, else takes any cell.",
    NOISY: "Plays perfectly, but a share of its moves are random.",
    "minimax": "Plays perfectly, choosing evenly among the best moves.",
    "first-free": "Always takes the lowest free cell, so it is not symmetric.",
}


class Opponents(NamedTuple):
    """Those on offer. Each change goes to `edit`, and the last of a drag is followed by `apply`."""

    names: Sequence[str]
    chosen: str
    edit: Callback[str]
    apply: Action


def board_name(board: Board) -> str:
    if not board.is_enumerable:
        return str(board)
    return (
        "Tic-tac-toe"
        if board == CLASSIC
        else f"{board.rows}×{board.columns}, {board.line} in a row"
    )


def board_row(panel: Panel, key: str, chosen: Board, choose: Callback[Board]) -> None:
    boards = {board: board_name(board) for board in (*BOARDS, chosen)}
    tip = "The larger games have far more positions than an agent can visit."
    menu(panel.ui, key, panel.labelled("Game"), boards, chosen, choose, tip)


def kind_row(panel: Panel, key: str, board: Board, patterns: bool, choose: Callback[bool]) -> None:
    """A table or patterns, as `key.table` and `key.patterns`. Connect Four leaves no choice."""
    if board.is_enumerable:
        labels = {False: "Table", True: "Patterns"}
        segmented(panel.ui, key, panel.labelled("Learns"), KINDS, patterns, choose, labels)


def opponent_rows(panel: Panel, key: str, label: str, opponents: Opponents, tip: str) -> None:
    """A menu, and for `noisy` its slider."""
    names, chosen, edit, apply = opponents
    kind, _, noise = chosen.partition(":") if chosen.startswith(f"{NOISY}:") else (chosen, "", "")

    def choose(name: str) -> None:
        if name != kind:
            edit(f"{NOISY}:{USUAL_NOISE}" if name == NOISY else name)
            apply()

    options = {name: "itself" if name == "self" else name for name in (*names, kind)}
    tips = {name: OPPONENTS.get(name, "A saved agent, playing greedily.") for name in options}
    menu(panel.ui, key, panel.labelled(label), options, kind, choose, tip, tips)
    if noise:
        share = Adjustable(float(noise), Span(0, 1), lambda new: edit(f"{NOISY}:{new:g}"), apply)
        tip = "The share of its moves that are random instead of perfect."
        panel.slider(f"{key}.noise", "Its noise", share, tip)
