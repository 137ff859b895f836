"""What stands beside the board: whose move it is, and what the numbers mean."""

from functools import partial

from game.screens.play.state import PlayState
from game.screens.tictactoe.board import brief, draw_board, draw_mark
from game.screens.tictactoe.narration import opponent_in_words, working_of
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.scrolling import Column
from game.ui.theme import BODY, GAP, HEADLINE, NUMBER, SMALL, STRONG, TIGHT
from game.ui.widgets import scale_legend
from learning.tictactoe.records import Option
from learning.tictactoe.rules.board import moves_in, other_seat, to_move

HEADLINES = {"you": "You win", "agent": "The agent wins", "draw": "A draw"}
ROW = 22


def draw_aside(ui: Ui, state: PlayState, box: Box, pointed: Option | None) -> None:
    column = Column(box.x, box.y + 2, box.w)
    _draw_headline(ui, state, column.row(32, TIGHT))
    if state.shown == "hidden":
        _say(ui, column, "The values are hidden, for a fair game.")
    elif state.match.is_finished:
        _draw_lessons(ui, state, column)
    elif pointed:
        _draw_details(ui, state, column, box.bottom, pointed)
    else:
        _draw_caption(ui, state, column)
        _draw_ranking(ui, state, column, box.bottom)


def _draw_headline(ui: Ui, state: PlayState, box: Box) -> None:
    match = state.match
    if mark := match.winner if match.is_finished else to_move(match.position):
        place, box = box.cut_left(box.h, 4)
        draw_mark(ui, place, mark)
    turn = "Your move" if match.is_persons_turn else "The agent's move"
    ui.text(HEADLINES.get(state.result, turn), box, HEADLINE)


def _draw_caption(ui: Ui, state: PlayState, column: Column) -> None:
    match, settings = state.match, state.agent.settings
    whom = f"{to_move(match.position)} ({'you' if match.is_persons_turn else 'itself'})"
    against = f"{settings.value_meaning} against {opponent_in_words(state.agent.opponent)}"
    if state.shown == "exact":
        meaning = f"Where each value for {whom} would settle after endless training"
    else:
        meaning = f"What the agent thinks each move is worth for {whom}"
    _say(ui, column, f"{meaning}: the {against}.")
    scale_legend(ui, column.row(18, GAP), "0 loss", "1 win")


def _draw_ranking(ui: Ui, state: PlayState, column: Column, bottom: float) -> None:
    """The best-rated moves, each beside its exact value, as far as there is room."""
    exact = state.assessment.exact_values(state.match.position)
    write = partial(brief, fractions=state.session.settings.fractions, longest=7)
    rows = [("Cell", "Learned", "Exact", "Perfect play")] + [
        (str(cell), write(o.value), write(exact[cell]) if exact else "…", o.perfect_play)
        for cell, o in sorted(state.options.items(), key=lambda item: -item[1].value)
    ]
    for index, texts in enumerate(rows[: int((bottom - column.y) // ROW)]):
        row = column.row(ROW)
        ui.rule(row.at(0, 1), row.at(1, 1), ui.theme.line)
        look = (NUMBER, ui.theme.text) if index else (SMALL, ui.theme.muted)
        for text, box in zip(texts, row.columns([2, 5, 5, 6]), strict=True):
            ui.text(text, box, *look, "left" if box.x == row.x else "right")


def _draw_lessons(ui: Ui, state: PlayState, column: Column) -> None:
    session, backups = state.session, state.match.game.backups
    _say(ui, column, "What this game taught it:" if backups else "No value changed in this game.")
    for backup in backups:
        working = working_of(backup)
        number = partial(session.number, decimals=working.decimals)
        old, new = number(backup.old_value), number(backup.new_value)
        change = f"{old} → {'?' if session.quiz.hides(working) else new}"
        _draw_fact(ui, column, f"After move {moves_in(backup.position)}", change)


def _draw_fact(ui: Ui, column: Column, name: str, fact: str) -> None:
    figure, words = column.row(21).cut_right(ui.text_width(fact, NUMBER), TIGHT)
    ui.text(name, words, BODY, ui.theme.muted, elide=True)
    ui.text(fact, figure, NUMBER)


def _draw_details(ui: Ui, state: PlayState, column: Column, bottom: float, option: Option) -> None:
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
        _draw_fact(ui, column, name, fact)
    column.row(GAP)
    if option.finished:
        _say(ui, column, "That ends the game, so its value is fixed, not learned.")
        return
    ui.text(f"Its values for {other_seat(seat)}'s replies", column.row(20, 4), STRONG)
    board, replies = state.agent.board, state.agent.options(option.position)
    side = min(56, column.w / board.columns, (bottom - column.y) / board.rows)
    place = Box(column.x, column.y, side * board.columns, side * board.rows)
    values = state.cell_values(option.position, replies)
    fractions = state.session.settings.fractions
    draw_board(ui, "replies", place, board, option.position, values, fractions)


def _say(ui: Ui, column: Column, text: str) -> None:
    ui.paragraph(text, column.row(ui.paragraph_height(text, column.w), GAP), BODY, ui.theme.muted)
