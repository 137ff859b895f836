"""The questions of Sutton and Barto's first chapter, as experiments on the 3×3 board."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from learning.errors import InputError
from learning.tictactoe.agent import as_player
from learning.tictactoe.evaluation import chances, matches_perfect_play
from learning.tictactoe.graph import Graph, graph_of
from learning.tictactoe.players import Player
from learning.tictactoe.policy import Policy, exploring_rows
from learning.tictactoe.settings import Settings
from learning.tictactoe.td import Schedule
from learning.tictactoe.trials import (
    DEFAULT_GAMES,
    DEFAULT_SEEDS,
    Condition,
    Experiment,
    Findings,
    Measure,
    Series,
    Subject,
    running,
)

Lines = Sequence[Series]

_ERROR = "mean error, weighted by reach"


def experimenting(
    name: str, seeds: int = DEFAULT_SEEDS, games: int = DEFAULT_GAMES, seed: int | None = None
) -> Iterator[Findings]:
    """Snapshots of one of `EXPERIMENTS` between slices of work. The last is the result."""
    if name not in EXPERIMENTS:
        raise InputError(f"there is no experiment {name!r}: choose {', '.join(EXPERIMENTS)}")
    return running(EXPERIMENTS[name], seeds, games, seed)


def _score(opponent: str, conditions: Sequence[Condition], exploring: bool = False) -> Measure:
    def score(subject: Subject) -> float:
        player = _still_exploring(subject) if exploring else subject.player
        against = partial(chances, subject.agent.board, player, as_player(opponent))
        return (against(0).score + against(1).score) / 2

    title = f"Against {opponent}" + (", still exploring" if exploring else "")
    return Measure(title, "expected score, both seats", score, conditions)


def _still_exploring(subject: Subject) -> Player:
    def build(graph: Graph) -> Policy:
        rows = exploring_rows(graph.board.cells, subject.agent.epsilon)
        return subject.player.policy(graph)._replace(rows=rows)

    return Player("exploring", subject.player.symmetric, build)


def _distance(conditions: Sequence[Condition]) -> Measure:
    def distance(subject: Subject) -> float:
        return subject.condition.exact.distance(subject.agent.table.values)

    return Measure("Distance from the exact values", _ERROR, distance, conditions, log_scale=True)


def _is_unbeatable(subject: Subject) -> float:
    return all(matches_perfect_play(subject.agent.board, subject.player, seat) for seat in (0, 1))


def _visited_share(subject: Subject) -> float:
    return subject.agent.visited_share


def _best_opening(subject: Subject) -> float:
    return max(subject.agent.move_values(subject.agent.board.empty).values())


def _verdict(lines: Lines) -> str:
    """The last scores, and which trail the highest by more than chance would explain."""
    best = max(lines, key=lambda line: line.last)
    behind = [
        f"“{line.label}”"
        for line in lines
        if best.last - line.last > 2 * math.hypot(best.standard_error, line.standard_error) + 1e-9
    ]
    verb = "trails" if len(behind) == 1 else "trail"
    verdict = f"{' and '.join(behind)} {verb}" if behind else "there is no clear difference"
    return f"{verdict} ({_listing(lines, '.4f')})"


def _listing(lines: Lines, style: str) -> str:
    return "; ".join(f"{line.label}: {line.last:{style}}" for line in lines)


def _games_to_match(lines: Lines) -> str:
    """When each line came within 0.01 of the lowest last score."""
    goal = min(line.last for line in lines) - 0.01
    firsts = (
        (line.label, next(n for n, mean in zip(line.games, line.mean, strict=True) if mean >= goal))
        for line in lines
    )
    return f"{goal:.2f} is passed by game " + " and ".join(f"{n:,} ({it})" for it, n in firsts)


def _trend(line: Series) -> str:
    """Whether an error has fallen clearly over the last tenfold of games."""
    earlier = line.mean[max(len(line.mean) - 4, 0)]
    trend = "still falling" if line.last < 0.8 * earlier else "no longer falling"
    return f"{line.last:.2g} and {trend} with {line.label}"


def _self_play() -> Experiment:
    conditions = [Condition("self-play", "self"), Condition("trained against random", "random")]
    unbeatable = Measure("Unbeatable", "share of seeds", _is_unbeatable, conditions, has_band=False)

    def caption(weak: Lines, strong: Lines, safe: Lines) -> str:
        return (
            f"against random, {_verdict(weak)}. Against minimax, {_verdict(strong)}. "
            f"Seeds that are unbeatable: {_listing(safe, '.0%')}."
        )

    return Experiment(
        "Does an agent that plays itself learn a different policy?",
        [_score("random", conditions), _score("minimax", conditions), unbeatable],
        caption,
    )


def _symmetry() -> Experiment:
    fair, lopsided = (
        [
            Condition("shared values", opponent),
            Condition("separate values", opponent, Settings(symmetry=False)),
        ]
        for opponent in ("random", "first-free")
    )

    def error(subject: Subject) -> float:
        """Measured from the value of each position by itself, which twins need not share."""
        agent, values = subject.agent, subject.agent.table.values
        twins = graph_of(agent.board, False).twins
        return lopsided[1].exact.distance(values[twins] if agent.settings.symmetry else values)

    def caption(symmetric: Lines, asymmetric: Lines, errors: Lines) -> str:
        return (
            f"against random, which is symmetric, {_games_to_match(symmetric)}. "
            f"Against first-free, which is not, {_verdict(asymmetric)}, "
            f"and the error in the values is {'; '.join(map(_trend, errors))}."
        )

    return Experiment(
        "Should symmetric positions share a value, even if the opponent treats them differently?",
        [
            _score("random", fair),
            _score("first-free", lopsided),
            Measure("Error against first-free", _ERROR, error, lopsided, log_scale=True),
        ],
        caption,
    )


def _greedy() -> Experiment:
    conditions = [
        Condition(f"ε = {epsilon:g}", "casual", Settings(epsilon=Schedule(epsilon)))
        for epsilon in (0.0, 0.1, 0.4)
    ]
    visited = Measure("Positions visited", "share of the table", _visited_share, conditions)

    def caption(scores: Lines, shares: Lines, _: Lines) -> str:
        return (
            f"playing its best against casual, {_verdict(scores)}. "
            f"Positions ever visited: {_listing(shares, '.0%')}."
        )

    return Experiment(
        "Does an agent that never explores learn to play better or worse?",
        [_score("casual", conditions), visited, _distance(conditions)],
        caption,
    )


def _exploratory_backups() -> Experiment:
    conditions = [
        Condition("greedy moves only", "casual"),
        Condition("every move", "casual", Settings(back_up_exploratory=True)),
    ]
    opening = Measure("The best opening", "learned value", _best_opening, conditions)

    def caption(greedy: Lines, exploring: Lines, values: Lines) -> str:
        return (
            f"once it stops exploring, {_verdict(greedy)}. While it explores, "
            f"{_verdict(exploring)}. Its value for the best opening: {_listing(values, '.2f')}."
        )

    return Experiment(
        "What changes if exploratory moves are backed up too?",
        [_score("casual", conditions), _score("casual", conditions, exploring=True), opening],
        caption,
    )


def _step_size() -> Experiment:
    conditions = [Condition("falling α", "noisy:0.2")] + [
        Condition(f"α = {alpha:g}", "noisy:0.2", Settings(alpha=Schedule(alpha)))
        for alpha in (0.2, 0.5)
    ]

    def caption(errors: Lines, scores: Lines) -> str:
        return (
            f"the distance from the exact values is {'; '.join(map(_trend, errors))}. "
            f"Against noisy:0.2, {_verdict(scores)}."
        )

    return Experiment(
        "Must α fall for the values to converge?",
        [_distance(conditions), _score("noisy:0.2", conditions)],
        caption,
    )


EXPERIMENTS = {
    "self-play": _self_play(),
    "symmetry": _symmetry(),
    "greedy": _greedy(),
    "exploratory-backups": _exploratory_backups(),
    "step-size": _step_size(),
}
