"""`train`: play games headless, and save what has been learned even if interrupted."""

import signal
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from learning.cli.agent_report import by_seat, open_agent, print_evaluation
from learning.cli.output import print_csv, print_json, print_note, progress
from learning.cli.plots import Curve, Plot, check_plot, save_plots
from learning.disk import check_writable, unused_path
from learning.errors import InputError, checked_count
from learning.notation import counted
from learning.tictactoe.agent import MAX_GAMES, SELF, Agent
from learning.tictactoe.agent_list import AgentList
from learning.tictactoe.board import SEATS, Board
from learning.tictactoe.curves import Curves, Run
from learning.tictactoe.settings import PRESETS, Settings, default_games, describe
from learning.tictactoe.td import Schedule

_RESULTS = ("win", "draw", "loss")


def train(arguments: Namespace) -> int:
    _check_destinations(arguments)
    agent = _prepared_agent(arguments)
    games = default_games(agent.board) if arguments.games is None else arguments.games
    games, games_before = checked_count("--games", games, high=MAX_GAMES), agent.games
    run = Run(agent) if arguments.csv or arguments.plot else None

    with _deferred_signals() as signals:
        started = time.perf_counter()
        with progress("Training", games) as show:
            for done in (run or agent).training(games):
                show(done)
                if signals:
                    break
        seconds = time.perf_counter() - started
        saved_as = _save(agent, arguments)
    if signals:
        in_place = f' --out "{saved_as}"' if arguments.out else ""
        print_note(
            f"stopped after {counted(agent.games - games_before, 'game')} and saved {saved_as}; "
            f'continue with --resume "{saved_as}"{in_place}'
        )
    if run:
        run.measure()
        if arguments.plot:
            save_plots(arguments.plot, [_plot(run.curves, seat) for seat in SEATS])
    if run and arguments.csv:
        _print_curves(run.curves)
        print_note(f"seed {agent.seed}; saved {saved_as}")
    else:
        _report(agent, agent.games - games_before, seconds, saved_as, arguments)
    return 128 + signals[0] if signals else 0


def _check_destinations(arguments: Namespace) -> None:
    check_plot(arguments.plot)
    if arguments.out is None:
        AgentList().check_addable(arguments.name)
    else:
        check_writable(arguments.out)
        if arguments.plot and arguments.plot.resolve() == arguments.out.resolve():
            raise InputError("--out and --plot name the same file")
    for path in (arguments.out, arguments.plot):
        if path and path.exists() and not _may_overwrite(path, arguments):
            raise InputError(f"{path} already exists: choose another name, or add --force")


def _may_overwrite(path: Path, arguments: Namespace) -> bool:
    """Naming one file for both --resume and --out asks for it too."""
    is_resumed = arguments.resume is not None and Path(arguments.resume).resolve() == path.resolve()
    return bool(arguments.force or is_resumed)


def _prepared_agent(arguments: Namespace) -> Agent:
    if arguments.resume is None:
        agent = Agent(_settings(Settings(), arguments))
    else:
        agent = open_agent(arguments.resume)
        agent.change(**vars(_settings(agent.settings, arguments)))
    agent.prepare(arguments.opponent, arguments.seat, arguments.seed)
    if agent.opponent == SELF and str(arguments.seat).upper() in SEATS:
        print_note("self-play takes both seats; --seat applies only with another --opponent")
    return agent


def _settings(settings: Settings, arguments: Namespace) -> Settings:
    """`settings`, changed by the preset and then by the other options."""
    board = settings.board
    if arguments.board is not None or arguments.line is not None:
        keeps_line = arguments.resume is not None and arguments.line is None
        size = board.size if arguments.board is None else arguments.board
        board = Board.parse(size, board.line if keeps_line else arguments.line)
    settings = PRESETS.get(arguments.preset, settings)
    plain = ("draw_value", "symmetry", "back_up_exploratory")
    return replace(
        settings,
        board=board,
        alpha=_schedule(settings.alpha, arguments.alpha, arguments.alpha_half_life),
        epsilon=_schedule(settings.epsilon, arguments.epsilon, arguments.epsilon_half_life),
        **{name: value for name in plain if (value := getattr(arguments, name)) is not None},
    )


def _schedule(usual: Schedule, start: float | None, half_life: float | None) -> Schedule:
    schedule = usual if start is None else Schedule(start)
    return schedule if half_life is None else schedule._replace(half_life=half_life)


@contextmanager
def _deferred_signals() -> Iterator[list[int]]:
    """Collects Ctrl-C and `kill`, so that they land between slices and never during the save."""
    received: list[int] = []
    usual = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _save(agent: Agent, arguments: Namespace) -> str:
    """Gives what to pass to other commands as AGENT."""
    if arguments.out is not None:
        # A file may have appeared, or the folder gone, while it trained.
        out = arguments.out
        path = out if _may_overwrite(out, arguments) else unused_path(out)
        try:
            agent.save(path)
        except InputError as error:
            name = AgentList().add(agent, "Rescued")
            raise InputError(f"{error}; the agent is in the list instead, as {name}") from error
        return str(path)
    return AgentList().add(agent, arguments.name)


def _report(agent: Agent, games: int, seconds: float, saved_as: str, arguments: Namespace) -> None:
    evaluation = agent.evaluate(agent.training_opponent() or "random")
    if arguments.json:
        summary = {"games": agent.games, "games_played": games, "seed": agent.seed}
        summary_of_run = {"seconds": seconds, "agent": saved_as, "opponent": agent.opponent}
        strength = {"opponent": evaluation.opponent} | by_seat(evaluation)
        table = {"visited_share": agent.visited_share, "evaluation": strength}
        print_json({**summary, **summary_of_run, **table})
        return
    settings = agent.settings
    in_all = f" ({agent.games:,} in all)" if agent.games > games else ""
    print(f"Played {counted(games, 'game')}{in_all} against {agent.opponent} in {seconds:.2f} s.")
    print(
        f"Board {agent.board}; alpha {describe(settings.alpha, 'updates')}; "
        f"epsilon {describe(settings.epsilon, 'games')}; seed {agent.seed}."
    )
    print(f"It has visited {agent.visited_share:.1%} of {agent.graph.size - 1:,} positions.")
    print_evaluation(evaluation)
    print(f"Saved to {saved_as}." if arguments.out else f'Saved in the list as "{saved_as}".')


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
