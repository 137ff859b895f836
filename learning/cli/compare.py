"""`compare`: TD beside minimax, dynamic programming and evolution."""

from argparse import Namespace
from dataclasses import asdict

from learning.cli.agent_report import print_board
from learning.cli.output import (
    print_csv,
    print_json,
    print_note,
    print_paragraph,
    print_table,
    progress,
)
from learning.cli.plots import check_plot, save_plots
from learning.figures.curves import Curve, Plot
from learning.tictactoe.analysis.evaluation import Chances
from learning.tictactoe.comparison import DEFAULT_GAMES, Comparison, Method, Point, comparing
from learning.tictactoe.rules.board import CLASSIC, SEATS
from learning.tictactoe.rules.connect_four import board_named


def compare(arguments: Namespace) -> None:
    check_plot(arguments)
    size = CLASSIC.size if arguments.board is None else arguments.board
    board = board_named(size, arguments.line)
    games = DEFAULT_GAMES if arguments.games is None else arguments.games
    with progress("Comparing", games) as show:
        for result in comparing(
            arguments.opponent, games, arguments.seed, board, arguments.mistaken_for
        ):
            show(result.games_done)
    if arguments.plot:
        save_plots(arguments.plot, [_plot(result, seat) for seat in SEATS])
    if arguments.json:
        methods = {name: _described(method) for name, method in result.methods.items()}
        run = {"opponent": result.opponent, "games": result.games, "seed": result.seed}
        print_json({**run, "methods": methods, "trap": result.trap and asdict(result.trap)})
    elif arguments.csv:
        _print_curves(result)
    else:
        _print_summary(result)


def _in_seat(point: Point, seat: str) -> Chances:
    return point.x if seat == "X" else point.o


def _figures(point: Point, seat: str) -> dict[str, float]:
    return asdict(_in_seat(point, seat)) | {"score": _in_seat(point, seat).score}


def _described(method: Method) -> dict[str, object]:
    seats = {seat: _figures(method.latest, seat) for seat in SEATS}
    return {**seats, "games": method.latest.games, "told": method.told}


def _print_curves(result: Comparison) -> None:
    rows = (
        (name, seat, point.games, *_figures(point, seat).values())
        for name, method in result.methods.items()
        for seat in SEATS
        for point in method.curve
    )
    print_csv(("method", "seat", "games", "win", "draw", "loss", "score"), rows)
    print_note(f"seed {result.seed}")


def _print_summary(result: Comparison) -> None:
    print(f"Exact expected scores against {result.opponent} on {result.board}; seed {result.seed}:")
    rows = []
    for method in result.methods.values():
        scores = (f"{_in_seat(method.latest, seat).score:.5f}" for seat in SEATS)
        rows.append((method.label, *scores, f"{method.latest.games:,}", method.told))
    print_table(("method", "as X", "as O", "games a seat", "was told"), rows, "lrrrl")
    print_paragraph(result.caption)
    if result.trap:
        print("\nA trap that minimax ignores:")
        print_board(result.board, result.trap.position)
        print_paragraph(result.trap.caption)


def _plot(result: Comparison, seat: str) -> Plot:
    def curve(method: Method) -> Curve:
        if not method.learns:
            level = _in_seat(method.latest, seat).score
            return Curve(
                method.label, [min(10, result.games), result.games], [level] * 2, dashed=True
            )
        points = method.curve[1:]
        scores = [_in_seat(point, seat).score for point in points]
        return Curve(method.label, [point.games for point in points], scores)

    curves = [curve(method) for method in result.methods.values()]
    return Plot(f"As {seat} against {result.opponent}", "games", "exact score", curves, log_x=True)
