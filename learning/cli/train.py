"""`train`: play games headless, and save what has been learned even if interrupted."""

import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path

from learning.cli.agent_report import by_seat, print_evaluation
from learning.cli.destinations import check_destination
from learning.cli.output import print_csv, print_json, print_note, progress
from learning.cli.plots import check_plot, save_plots
from learning.disk import data_folder, unused_path
from learning.errors import InputError, checked_count
from learning.figures.curves import Curve, Plot
from learning.notation import counted
from learning.signals import handling_endings
from learning.store import Store
from learning.tictactoe.agent import MAX_GAMES, Agent
from learning.tictactoe.analysis.evaluation import Evaluation
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.curves import Curves, Run
from learning.tictactoe.rules.board import SEATS, Board
from learning.tictactoe.settings import PRESETS, Settings, default_games, describe
from learning.tictactoe.storage.agent_list import AgentList, find_agent, rescue
from learning.tictactoe.td import Schedule

_RESULTS = ("win", "draw", "loss")


def train(arguments: Namespace) -> int:
    _check_destinations(arguments)
    files = Store(data_folder())
    if arguments.out:
        files.look_at(arguments.out)
    agent = _prepared_agent(arguments)
    games = default_games(agent.settings) if arguments.games is None else arguments.games
    games, games_before = checked_count("--games", games, high=MAX_GAMES), agent.games
    run = Run(agent) if arguments.csv or arguments.plot else None
    agent.compile_for(games)  # now, while Ctrl-C need not wait for a save

    signals: list[int] = []
    with handling_endings(signals.append), ExitStack() as bar:
        show = bar.enter_context(progress("Training", games))
        started = time.perf_counter()
        for done in (run or agent).training(games):
            if signals:
                break
            show(done)
        seconds = time.perf_counter() - started
        with suppress(OSError):  # the terminal may have been closed
            bar.close()
        saved_as = _save(agent, arguments, files)
    played = agent.games - games_before
    if signals:
        in_place = f' --out "{saved_as}"' if arguments.out else ""
        with suppress(OSError):
            print_note(
                f"stopped after {counted(played, 'game')} and saved {saved_as}; "
                f'continue with --resume "{saved_as}"{in_place}'
            )
    try:
        if run:
            _report_curves(run, arguments, stopped=bool(signals))
        if arguments.csv:
            print_note(f"seed {agent.seed}; saved {saved_as}")
        elif arguments.json:
            _print_summary(agent, played, seconds, saved_as, stopped=bool(signals))
        elif not signals:
            _report(agent, played, seconds)
            where = f"to {saved_as}" if arguments.out else f'in the list as "{saved_as}"'
            print(f"Saved {where}.")
        sys.stdout.flush()
    except BaseException:
        with suppress(OSError):
            print_note(f"saved {saved_as}")  # the report, which says so last, was cut short
        raise
    return 128 + signals[0] if signals else 0


def _check_destinations(arguments: Namespace) -> None:
    check_plot(arguments)
    if arguments.out is None:
        AgentList().check_addable(arguments.name)
    else:
        if arguments.plot and arguments.plot.resolve() == arguments.out.resolve():
            raise InputError("--out and --plot name the same file")
        check_destination(arguments.out, _may_overwrite(arguments.out, arguments))


def _may_overwrite(path: Path, arguments: Namespace) -> bool:
    """Naming one file for both --resume and --out asks for it too."""
    is_resumed = arguments.resume is not None and Path(arguments.resume).resolve() == path.resolve()
    return bool(arguments.force or is_resumed)


def _prepared_agent(arguments: Namespace) -> Agent:
    if arguments.resume is None:
        agent = Agent(_settings(Settings(), arguments))
    else:
        agent = find_agent(arguments.resume)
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


def _save(agent: Agent, arguments: Namespace, files: Store) -> str:
    """Gives what to pass to other commands as AGENT."""
    try:
        if arguments.out is None:
            return AgentList().add(agent, arguments.name)
        return str(_save_file(agent, arguments.out, files))
    except (InputError, OSError) as error:
        raise InputError(f"{error}; {rescue(agent)}") from error


def _save_file(agent: Agent, out: Path, files: Store) -> Path:
    """Beside `out`, if another run has written that since this one began."""
    with ExitStack() as stack:
        with suppress(InputError):  # --out works without a data folder too
            stack.enter_context(files.locked())
        path = out if files.is_unchanged(out) else unused_path(out)
        agent.save(path)
    if path != out:
        with suppress(OSError):
            print_note(f"something else wrote {out} during this run, which is saved as {path}")
    return path


def _print_summary(agent: Agent, games: int, seconds: float, saved_as: str, stopped: bool) -> None:
    """A run that was stopped is not evaluated, since that takes seconds on a large board."""
    evaluation = None if stopped else _evaluation(agent)
    strength = {"opponent": evaluation.opponent} | by_seat(evaluation) if evaluation else None
    summary = {"games": agent.games, "games_played": games, "seed": agent.seed}
    summary_of_run = {"seconds": seconds, "agent": saved_as, "opponent": agent.opponent}
    table = {"visited_share": agent.visited_share, "evaluation": strength}
    print_json({**summary, **summary_of_run, **table})


def _evaluation(agent: Agent) -> Evaluation:
    return agent.evaluate(agent.training_opponent() or "random")


def _report(agent: Agent, games: int, seconds: float) -> None:
    settings = agent.settings
    in_all = f" ({agent.games:,} in all)" if agent.games > games else ""
    print(f"Played {counted(games, 'game')}{in_all} against {agent.opponent} in {seconds:.2f} s.")
    print(
        f"Board {agent.board}; alpha {describe(settings.alpha, 'updates')}; "
        f"epsilon {describe(settings.epsilon, 'games')}; seed {agent.seed}."
    )
    print(f"It has visited {agent.visited_share:.1%} of {agent.graph.size - 1:,} positions.")
    print_evaluation(_evaluation(agent))


def _report_curves(run: Run, arguments: Namespace, stopped: bool) -> None:
    if not stopped:
        run.measure()
    if arguments.plot:
        save_plots(arguments.plot, [_plot(run.curves, seat) for seat in SEATS])
    if arguments.csv:
        _print_curves(run.curves)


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
