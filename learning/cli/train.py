"""`train`: play games headless, and save what has been learned even if interrupted."""

import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from learning.cli.agent_report import by_seat, print_evaluation
from learning.cli.agents import opened_agent, sampled
from learning.cli.connect_four_report import described, print_sample
from learning.cli.destinations import check_destination
from learning.cli.output import print_json, print_note, progress
from learning.cli.plots import check_plot
from learning.cli.training_curves import report_curves
from learning.disk import data_folder, unused_path
from learning.errors import InputError, checked_count
from learning.notation import counted
from learning.signals import handling_endings
from learning.store import Store
from learning.tictactoe.agent import MAX_GAMES, Agent
from learning.tictactoe.analysis.evaluation import Evaluation
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.connect_four.curves import SampledRun
from learning.tictactoe.connect_four.evaluation import SampledEvaluation
from learning.tictactoe.curves import Run
from learning.tictactoe.rules.board import CLASSIC, SEATS, Board
from learning.tictactoe.rules.connect_four import board_named
from learning.tictactoe.settings import (
    PRESETS,
    PatternSettings,
    Settings,
    default_games,
    default_settings,
    describe,
)
from learning.tictactoe.storage.agent_list import AgentList, rescue
from learning.tictactoe.td import Schedule


def train(arguments: Namespace) -> int:
    _check_destinations(arguments)
    files = Store(data_folder())
    if arguments.out:
        files.look_at(arguments.out)
    agent = _prepared_agent(arguments)
    games = default_games(agent.settings) if arguments.games is None else arguments.games
    games, games_before = checked_count("--games", games, high=MAX_GAMES), agent.games
    kind = Run if agent.board.is_enumerable else SampledRun
    run = kind(agent) if arguments.csv or arguments.plot else None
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
            report_curves(run, arguments, stopped=bool(signals))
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
        board = _board(CLASSIC, arguments)
        agent = Agent(_settings(default_settings(board, arguments.patterns), arguments))
    else:
        agent = opened_agent(arguments.resume)
        if (board := _board(agent.board, arguments)) != agent.board:
            raise InputError(
                f"an agent keeps its board ({agent.board}); train a new agent for {board}"
            )
        if arguments.patterns and not agent.has_patterns:
            raise InputError(f"{arguments.resume} has a table; train a new agent for --patterns")
        agent.change(**vars(_settings(agent.settings, arguments)))
    agent.prepare(arguments.opponent, arguments.seat, arguments.seed)
    if agent.opponent == SELF and str(arguments.seat).upper() in SEATS:
        print_note("self-play takes both seats; --seat applies only with another --opponent")
    return agent


def _board(board: Board, arguments: Namespace) -> Board:
    if arguments.board is None:
        return board if arguments.line is None else board_named(board.size, arguments.line)
    named = board_named(arguments.board, arguments.line)
    keeps_line = arguments.resume is not None and arguments.line is None
    return board if keeps_line and named.size == board.size else named


def _settings(settings: Settings, arguments: Namespace) -> Settings:
    """`settings`, changed by the preset and then by the other options."""
    has_patterns = isinstance(settings, PatternSettings)
    if arguments.preset == "default":
        settings = default_settings(settings.board, has_patterns)
    elif arguments.preset and has_patterns:
        raise InputError(f"--preset {arguments.preset} is for a table, and this agent has patterns")
    elif arguments.preset:
        settings = replace(PRESETS[arguments.preset], board=settings.board)
    if arguments.lam is not None and not has_patterns:
        raise InputError("--lambda is for an agent with patterns, and this one has a table")
    plain = ("draw_value", "symmetry", "back_up_exploratory", "lam")
    return replace(
        settings,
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
    summary = {"games": agent.games, "games_played": games, "seed": agent.seed}
    summary_of_run = {"seconds": seconds, "agent": saved_as, "opponent": agent.opponent}
    learned: dict[str, object]
    if agent.board.is_enumerable:
        evaluation = None if stopped else _evaluation(agent)
        strength = {"opponent": evaluation.opponent} | by_seat(evaluation) if evaluation else None
        learned = {"visited_share": agent.visited_share, "evaluation": strength}
    else:
        success = None if stopped else described(_success(agent))
        learned = {"used_share": agent.patterns.used_share, "evaluation": success}
    print_json({**summary, **summary_of_run, **learned})


def _evaluation(agent: Agent) -> Evaluation:
    return agent.exact_evaluation(agent.training_opponent() or "random")


def _success(agent: Agent) -> SampledEvaluation:
    return sampled(agent.sampling(seed=agent.seed))


def _report(agent: Agent, games: int, seconds: float) -> None:
    settings = agent.settings
    in_all = f" ({agent.games:,} in all)" if agent.games > games else ""
    print(f"Played {counted(games, 'game')}{in_all} against {agent.opponent} in {seconds:.2f} s.")
    lam = f"patterns; lambda {settings.lam:g}; " if isinstance(settings, PatternSettings) else ""
    print(
        f"Board {agent.board}; {lam}alpha {describe(settings.alpha, 'updates')}; "
        f"epsilon {describe(settings.epsilon, 'games')}; seed {agent.seed}."
    )
    if agent.board.is_enumerable:
        print(f"It has visited {agent.visited_share:.1%} of {agent.graph.size - 1:,} positions.")
        print_evaluation(_evaluation(agent))
    else:
        print(f"It has used {agent.patterns.used_share:.1%} of {len(agent.V.learned):,} weights.")
        print_sample(_success(agent))
