"""The learning curves of `train`, as CSV and as a plot."""

from argparse import Namespace
from dataclasses import asdict

from learning.cli.output import print_csv
from learning.cli.plots import save_plots
from learning.figures.curves import Curve, Plot
from learning.tictactoe.connect_four.curves import SampledCurves, SampledRun
from learning.tictactoe.curves import Curves, Run
from learning.tictactoe.rules.board import SEATS

_RESULTS = ("win", "draw", "loss")
_SAMPLED = {"perfect": "as X against perfect play", "random": "in both seats against random"}


def report_curves(run: Run | SampledRun, arguments: Namespace, stopped: bool) -> None:
    if not stopped:
        run.measure()
    curves = run.curves
    if isinstance(curves, SampledCurves):
        if arguments.plot:
            save_plots(arguments.plot, [_sampled_plot(curves)])
        if arguments.csv:
            _print_sampled_curves(curves)
    else:
        if arguments.plot:
            save_plots(arguments.plot, [_plot(curves, seat) for seat in SEATS])
        if arguments.csv:
            _print_curves(curves)


def _print_curves(curves: Curves) -> None:
    chances = [f"{seat.lower()}_{result}" for seat in SEATS for result in _RESULTS]
    rows = (
        (p.games, *asdict(p.x).values(), *asdict(p.o).values(), p.unbeatable, p.visited_share)
        for p in curves.checkpoints
    )
    print_csv(("games", *chances, "unbeatable", "visited_share"), rows)


def _plot(curves: Curves, seat: str) -> Plot:
    points = [point for point in curves.checkpoints if point.games > 0]
    games = [point.games for point in points]
    chances = [point.x if seat == "X" else point.o for point in points]
    lines = [Curve(name, games, [getattr(c, name) for c in chances]) for name in _RESULTS]
    best = curves.best_x if seat == "X" else curves.best_o
    lines.append(Curve("most wins possible", games, [best.win] * len(games), dashed=True))
    if since := curves.unbeatable_since:
        lines.append(
            Curve(f"{curves.goal} since game {since:,}", [since, since], [0, 1], dashed=True)
        )
    return Plot(f"As {seat} against {curves.opponent}", "games", "exact chance", lines, log_x=True)


def _print_sampled_curves(curves: SampledCurves) -> None:
    names = [f"{opponent}_{name}" for opponent in _SAMPLED for name in ("score", "low", "high")]
    rows = (
        (p.games, *(n for t in (p.perfect, p.random) for n in (t.score, *t.interval)), p.used_share)
        for p in curves.checkpoints
    )
    print_csv(("games", *names, "used_share"), rows)


def _sampled_plot(curves: SampledCurves) -> Plot:
    points = [point for point in curves.checkpoints if point.games > 0]
    games, lines = [point.games for point in points], []
    for opponent, label in _SAMPLED.items():
        tallies = [getattr(point, opponent) for point in points]
        low, high = ([tally.interval[end] for tally in tallies] for end in (0, 1))
        lines.append(Curve(label, games, [tally.score for tally in tallies], (low, high)))
    return Plot("Connect Four", "games", "sampled score, with its 95% interval", lines, log_x=True)
