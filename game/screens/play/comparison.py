"""The learned values beside the exact ones and perfect play: for every move, or for one."""

from functools import partial

from game.screens.play.lines import draw_fact, say
from game.screens.play.state import PlayState
from game.screens.tictactoe.board import CellValue, brief, draw_board, learned_values
from game.screens.tictactoe.narration import opponent_in_words
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import GAP, NUMBER, SMALL, STRONG
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import other_seat, to_move

ROW = 20


def draw_table(ui: Ui, state: PlayState, column: Column, bottom: float) -> None:
    """The best-rated moves, as far as there is room."""
    agent, results = state.agent, state.analysis.results
    write = partial(brief, fractions=state.session.settings.fractions, longest=7)
    moves = sorted(state.options, key=lambda move: -state.options[move].value)
    table = {
        agent.board.move_noun.title(): [str(move) for move in moves],
        "Learned": [write(state.options[move].value) for move in moves],
    }
    opponent = opponent_in_words(agent.opponent)
    if agent.has_patterns:
        difference = f"Learned values are estimates, from games against {opponent}."
    else:
        exact = state.assessment.exact_values(state.match.position)
        table["Exact"] = [write(exact[move]) if exact else "…" for move in moves]
        difference = f"Learned values approach the exact ones against {opponent}."
    table["Perfect play"] = [results.get(move, "") for move in moves]
    say(ui, column, f"{difference} Perfect play assumes no mistakes.", SMALL)
    rows = [tuple(table), *zip(*table.values(), strict=True)]
    for index, texts in enumerate(rows[: int((bottom - column.y) // ROW)]):
        row = column.row(ROW)
        ui.rule(row.at(0, 1), row.at(1, 1), ui.theme.line)
        look = (NUMBER, ui.theme.text) if index else (SMALL, ui.theme.muted)
        for text, box in zip(texts, row.columns([len(name) + 2 for name in table]), strict=True):
            ui.text(text, box, *look, "left" if box.x == row.x else "right")


def draw_details(ui: Ui, state: PlayState, column: Column, bottom: float, option: Option) -> None:
    """Of one cell, for an agent with a table."""
    exact = state.assessment.exact_values(state.match.position).get(option.cell)
    seat = to_move(state.match.position)
    ui.text(f"If {seat} takes cell {option.cell}", column.row(22, 2), STRONG)
    number, opponent = state.session.number, opponent_in_words(state.agent.opponent)
    facts = {
        "Learned value": number(option.value, 3),
        f"Exact, against {opponent}": "…" if exact is None else number(exact, 3),
        "With perfect play": option.perfect_play,
        "Times it moved there": f"{option.visits:,}",
    }
    for name, fact in facts.items():
        draw_fact(ui, column, name, fact)
    column.row(GAP)
    ui.text(f"Its values for {other_seat(seat)}'s replies", column.row(20, 4), STRONG)
    board, replies = state.agent.board, learned_values(state.agent.options(option.position))
    if state.shown == "exact":
        exact_replies = state.assessment.exact_values(option.position)
        replies = {cell: CellValue(value) for cell, value in exact_replies.items()}
    side = min(56, column.w / board.columns, (bottom - column.y) / board.rows)
    place = Box(column.x, column.y, side * board.columns, side * board.rows)
    fractions = state.session.settings.fractions
    draw_board(ui, "replies", place, board, option.position, replies, fractions)
