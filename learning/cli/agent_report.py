"""`evaluate` and `values`: what a saved agent can do, and what it has learned."""

from argparse import Namespace
from dataclasses import asdict

from learning.cli import connect_four_report
from learning.cli.agents import opened_agent
from learning.cli.output import print_cells, print_csv, print_json, print_table
from learning.errors import InputError
from learning.notation import counted, short_fraction
from learning.tictactoe.agent import Agent
from learning.tictactoe.analysis.evaluation import Evaluation, Strength
from learning.tictactoe.analysis.table_view import table_rows
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.rules.board import SEATS, Board, to_move


def evaluate(arguments: Namespace) -> None:
    agent = opened_agent(arguments.agent)
    if not agent.board.is_enumerable:
        connect_four_report.evaluate(agent, arguments)
        return
    evaluation = agent.evaluate(
        arguments.opponent, arguments.games, arguments.seed, arguments.look_ahead
    )
    assert isinstance(evaluation, Evaluation)
    if arguments.json:
        print_json({"games": agent.games, "opponent": evaluation.opponent} | by_seat(evaluation))
    elif arguments.csv:
        header = ("seat", "win", "draw", "loss", "score", "unbeatable", "losing_line")
        rows = (
            (seat, s.win, s.draw, s.loss, s.score, s.unbeatable, _cells(s))
            for seat, s in _seats(evaluation)
        )
        print_csv(header, rows)
    else:
        print(f"{arguments.agent}: {agent.board}, {counted(agent.games, 'game')}.")
        print_evaluation(evaluation, arguments.fractions)


def by_seat(evaluation: Evaluation) -> dict[str, object]:
    return {seat: asdict(s) | {"score": s.score} for seat, s in _seats(evaluation)}


def print_evaluation(evaluation: Evaluation, fractions: bool = False) -> None:
    print(f"Exact chances against {evaluation.opponent}, playing greedily:")
    rows = (
        (
            seat,
            *(_written(chance, ".2%", fractions) for chance in (s.win, s.draw, s.loss)),
            _written(s.score, ".4f", fractions),
            _verdict(s),
        )
        for seat, s in _seats(evaluation)
    )
    print_table(("seat", "win", "draw", "loss", "score", "against anyone"), rows, "lrrrrl")


def values(arguments: Namespace) -> None:
    agent = opened_agent(arguments.agent)
    board = agent.board
    if not board.is_enumerable:
        connect_four_report.values(agent, arguments)
        return
    if arguments.look_ahead:
        raise InputError(f"an agent looks ahead only in Connect Four, not on {board}")
    position = board.empty if arguments.position is None else board.checked(arguments.position)
    options = agent.options(position).values()
    if arguments.csv:
        moves = ((option.position, option.value, option.visits) for option in options)
        rows = table_rows(agent) if arguments.position is None else moves
        print_csv(("position", "value", "visits"), rows)
    elif arguments.json:
        exact = agent.exact_move_values(position)
        described = [asdict(option) | {"exact": exact.get(option.cell)} for option in options]
        value = None if position == board.empty else agent.value(position)
        print_json(
            {"position": position, "value": value, "opponent": agent.opponent, "moves": described}
        )
    else:
        _print_moves(agent, position, arguments.fractions)


def print_board(board: Board, position: str) -> None:
    """Free cells show their numbers."""
    marks = [str(cell) if mark == "." else mark for cell, mark in enumerate(position, start=1)]
    print_cells([marks[at : at + board.columns] for at in range(0, board.cells, board.columns)])


def _print_moves(agent: Agent, position: str, fractions: bool) -> None:
    print_board(agent.board, position)
    if position != agent.board.empty:
        print(f"This position is worth {agent.value(position):.4f} to the player who just moved.")
    if agent.board.is_finished(position):
        winner = agent.board.winner(position)
        print(f"The game is over: {f'{winner} has won' if winner else 'it is a draw'}.")
        return
    opponent = "its exploring self" if agent.opponent == SELF else agent.opponent
    print(
        f"Each move's {agent.settings.value_meaning} for {to_move(position)}, against {opponent}:"
    )
    exact = agent.exact_move_values(position)
    rows = []
    for cell, option in agent.options(position).items():
        limit = _written(exact[cell], ".4f", fractions) if exact else "unknown"
        visits = f"{option.visits:,}" if option.visits else "never"
        rows.append((str(cell), f"{option.value:.4f}", limit, visits, option.perfect_play))
    header = ("cell", "learned", "exact", "visits", "perfect play")
    if agent.has_patterns:  # they converge to no values that can be worked out
        print_table(header[:2] + header[3:], (row[:2] + row[3:] for row in rows), "rrrl")
        connect_four_report.print_why(agent, position, agent.best_move(position))
    else:
        print_table(header, rows, "rrrrl")


def _written(chance: float, form: str, fractions: bool) -> str:
    fraction = short_fraction(chance) if fractions else None
    return format(chance, form) if fraction is None else str(fraction)


def _seats(evaluation: Evaluation) -> list[tuple[str, Strength]]:
    return list(zip(SEATS, (evaluation.x, evaluation.o), strict=True))


def _cells(strength: Strength) -> str:
    return " ".join(map(str, strength.losing_line or ()))


def _verdict(strength: Strength) -> str:
    verdict = "unbeatable" if strength.unbeatable else f"loses to the line {_cells(strength)}"
    if strength.perfect_play == "loss":
        return f"{verdict} (perfect play loses too)"
    if strength.perfect_play == "win":
        forced_win = "always takes" if strength.matches_perfect_play else "can be denied"
        return f"{verdict}; {forced_win} its forced win"
    return verdict
