"""The commands for tic-tac-toe and Connect Four, and their options."""

import argparse
from pathlib import Path

from learning.cli.options import (
    Commands,
    add_command,
    add_formats,
    add_fractions,
    add_seed,
    count,
    number,
)

_AGENT = "a file, or the name of an agent in the list, such as Master"
_OPPONENTS = "random, casual, noisy:P, minimax, first-free, or a saved agent"
_EXPERIMENTS = (
    "on tic-tac-toe: self-play, symmetry, greedy, exploratory-backups, step-size or "
    "generalization; on Mars: cliff, testbed, planning-steps, maximization-bias, random-walk or "
    "corridor"
)


def add_commands(commands: Commands) -> None:
    for add in (_add_train, _add_evaluate, _add_values, _add_compare, _add_experiment):
        add(commands)


def _add_train(commands: Commands) -> None:
    summary = "train a tic-tac-toe or Connect Four agent by TD learning"
    parser = add_command(commands, "train", summary, "learning.cli.train:train")
    usual = "100,000 on 3x3, and 300,000 of Connect Four"
    _add_games(parser, f"games to play, both seats together (default: {usual})")
    parser.add_argument("--opponent", metavar="O", help=f"self (the default), {_OPPONENTS}")
    parser.add_argument("--seat", metavar="X|O|both", help="default: both, in turn")
    add_seed(parser)
    parser.add_argument("--resume", metavar="AGENT", help=f"go on training {_AGENT}")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--out", type=Path, metavar="FILE", help="save here, not in the list")
    where.add_argument("--name", default="Trained", help="its name in the list (default: Trained)")
    add_formats(parser, table="the learning curves", curve="the learning curves")

    settings = parser.add_argument_group("settings")
    settings.add_argument(
        "--preset",
        choices=("default", "book"),
        help="book: a draw is worth 0, no symmetry, epsilon 0.1",
    )
    for name, meaning, unit in (
        ("alpha", "step size (default: 1, with a half-life of 2)", "updates of a position"),
        ("epsilon", "chance of an exploratory move (default: 0.4)", "games"),
    ):
        settings.add_argument(
            f"--{name}", type=number, metavar=name[0].upper(), help=f"a constant {meaning}"
        )
        settings.add_argument(
            f"--{name}-half-life",
            type=number,
            metavar="N",
            help=f"make {name} fall, to half after N {unit} and a third after 2N",
        )
    settings.add_argument("--draw-value", type=number, metavar="D", help="default: 0.5")
    settings.add_argument(
        "--no-symmetry",
        dest="symmetry",
        action="store_const",
        const=False,
        help="give turned and mirrored positions values of their own",
    )
    settings.add_argument(
        "--back-up-exploratory",
        action="store_const",
        const=True,
        help="learn from exploratory moves too",
    )
    _add_board(parser, "such as 3x4, 4x4 or connect-four (default: 3x3)")

    patterns = parser.add_argument_group(
        "patterns", "These train by self-play, and have their own defaults for alpha and epsilon."
    )
    patterns.add_argument(
        "--patterns",
        action="store_true",
        help="learn a sum of patterns in place of a table, as Connect Four always does",
    )
    patterns.add_argument(
        "--lambda",
        dest="lam",
        type=number,
        metavar="L",
        help="how far a backup looks towards the end of the game, from 0 to 1",
    )


def _add_evaluate(commands: Commands) -> None:
    summary = "how well an agent plays: exact for tic-tac-toe, sampled for Connect Four"
    parser = add_command(commands, "evaluate", summary, "learning.cli.agent_report:evaluate")
    parser.add_argument("agent", metavar="AGENT", help=_AGENT)
    parser.add_argument(
        "--opponent",
        metavar="O",
        help=f"{_OPPONENTS} (default: random); for Connect Four perfect (the default), random, "
        "casual, or a saved agent",
    )
    add_fractions(parser)
    add_formats(parser, table="a row for each seat")
    _add_games(parser, "Connect Four games in each seat (default: 200, or 20 looking ahead)")
    add_seed(parser)
    _add_look_ahead(parser)


def _add_values(commands: Commands) -> None:
    summary = "an agent's learned values, beside the exact ones"
    parser = add_command(commands, "values", summary, "learning.cli.agent_report:values")
    parser.add_argument("agent", metavar="AGENT", help=_AGENT)
    parser.add_argument(
        "position",
        nargs="?",
        metavar="POSITION",
        help="as X...O...., or for Connect Four the columns played, as 4453 "
        "(default: the empty board)",
    )
    add_fractions(parser)
    add_formats(parser, table="the moves from POSITION, or else the whole table,")
    _add_look_ahead(parser)


def _add_compare(commands: Commands) -> None:
    summary = "TD, evolution, minimax and dynamic programming against one opponent"
    parser = add_command(commands, "compare", summary, "learning.cli.compare:compare")
    parser.add_argument(
        "--opponent", default="random", metavar="O", help=f"{_OPPONENTS} (default: random)"
    )
    _add_games(parser, "games for each method and seat (default: 200,000)")
    parser.add_argument(
        "--mistaken-for",
        metavar="O",
        help="the wrong description of the opponent (default: random, or casual if it is random)",
    )
    _add_board(parser, "such as 3x4 or 4x4 (default: 3x3)")
    add_seed(parser)
    add_formats(parser, table="the curves", curve="the curves")


def _add_experiment(commands: Commands) -> None:
    summary = "answer one of the book's questions, over many seeds"
    parser = add_command(commands, "experiment", summary, "learning.cli.experiment:experiment")
    parser.add_argument("name", metavar="NAME", help=_EXPERIMENTS)
    parser.add_argument(
        "--seeds",
        type=count,
        metavar="N",
        help="how many (default: 30 on 3x3, 5 for generalization)",
    )
    parser.add_argument("--episodes", type=count, metavar="N", help="for each run on Mars")
    _add_games(
        parser,
        "games for each condition and seed (default: 100,000); in generalization the table plays "
        "100 times as many",
    )
    add_seed(parser)
    add_formats(parser, table="the curves", curve="the curves")


def _add_games(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--games", type=count, metavar="N", help=meaning)


def _add_look_ahead(parser: argparse.ArgumentParser) -> None:
    meaning = "in Connect Four, search ahead with the learned values at the leaves"
    parser.add_argument("--look-ahead", action="store_true", help=meaning)


def _add_board(parser: argparse.ArgumentParser, choices: str) -> None:
    board = parser.add_argument_group("board")
    board.add_argument("--board", metavar="BOARD", help=choices)
    board.add_argument(
        "--line", type=int, metavar="K", help="marks in a row that win (default: the shorter side)"
    )
