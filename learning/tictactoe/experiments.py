"""The questions of Sutton and Barto's first chapter, as experiments on the 3×3 board.

`generalization.py` has one more, which needs a larger board.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from learning.errors import InputError
from learning.notation import write_number
from learning.tictactoe import generalization
from learning.tictactoe.analysis.evaluation import chances, matches_perfect_play
from learning.tictactoe.analysis.trials import (
    DEFAULT_GAMES,
    DEFAULT_SEEDS,
    MAX_SEEDS,
    Condition,
    Experiment,
    Findings,
    Measure,
    Series,
    Subject,
    running,
)
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.players.opponents import as_player
from learning.tictactoe.players.policy import Policy, exploring_rows
from learning.tictactoe.rules.graph import Graph, graph_of
from learning.tictactoe.settings import Settings
from learning.tictactoe.td import Schedule

Lines = Sequence[Series]

_ERROR = "mean error, weighted by reach"


def experimenting(
    name: str, seeds: int | None = None, games: int = DEFAULT_GAMES, seed: int | None = None
) -> Iterator[Findings]:
    """Snapshots of one of `QUESTIONS` between slices of work. The last is the result."""
    if name not in QUESTIONS:
        raise InputError(f"there is no experiment {name!r}: choose {', '.join(QUESTIONS)}")
    seeds = seed_counts(name).usual if seeds is None else seeds
    if name == generalization.NAME:
        return generalization.running(seeds, games, seed)
    return running(EXPERIMENTS[name], seeds, games, seed)


class SeedCounts(NamedTuple):
    usual: int
    most: int


def seed_counts(name: str) -> SeedCounts:
    if name == generalization.NAME:
        return SeedCounts(generalization.DEFAULT_SEEDS, generalization.MAX_SEEDS)
    return SeedCounts(DEFAULT_SEEDS, MAX_SEEDS)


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


def _leads(one: Series, other: Series) -> bool:
    """Whether `one` ends higher, by more than chance would explain and by enough to show."""
    chance = 2 * math.hypot(one.standard_error, other.standard_error)
    return one.last - other.last > max(chance, 0.001)


def _answer(is_shown: bool, answer: str) -> str:
    """A caption gives the book's answer only if the games so far bear it out."""
    return answer if is_shown else "It is too early to tell."


def _scores(one: Series, other: Series) -> str:
    low, high = sorted((one, other), key=lambda line: line.last)
    if _leads(high, low):
        return f"{high.label} scored {high.last:.3f} and {low.label} only {low.last:.3f}"
    return f"{one.label} and {other.label} scored alike ({one.last:.3f} and {other.last:.3f})"


def _games_to_reach(line: Series, goal: float) -> int:
    return next(games for games, mean in zip(line.games, line.mean, strict=True) if mean >= goal)


def _is_falling(error: Series) -> bool:
    """Whether it has fallen clearly over the last tenfold of games."""
    return error.last < 0.8 * error.mean[max(len(error.mean) - 4, 0)]


def _trend(error: Series) -> str:
    trend = "still shrinking" if _is_falling(error) else "steady"
    return f"{trend} with {error.label} ({write_number(error.last, figures=2)})"


def _trends(errors: Lines) -> str:
    return f"{', '.join(map(_trend, errors[:-1]))} and {_trend(errors[-1])}"


def _self_play() -> Experiment:
    conditions = [Condition("self-play", "self"), Condition("training on random", "random")]
    unbeatable = Measure("Unbeatable", "share of seeds", _is_unbeatable, conditions, has_band=False)

    def caption(weak: Lines, strong: Lines, safe: Lines) -> str:
        answer = _answer(
            _leads(*strong) and _leads(*weak[::-1]), "Yes: self-play is safer, but exploits less."
        )
        return (
            f"{answer} Against minimax, {_scores(*strong)}. Against random, {_scores(*weak)}. "
            f"Of the self-play agents {safe[0].last:.0%} are unbeatable, and of the others "
            f"{safe[1].last:.0%}."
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

    def caption(scores: Lines, _: Lines, errors: Lines) -> str:
        goal = min(line.last for line in scores) - 0.01
        shared, separate = (_games_to_reach(line, goal) for line in scores)
        answer = _answer(
            shared < separate and _leads(*errors) and not _is_falling(errors[0]),
            "Sharing learns sooner, but against a lopsided opponent its values stay wrong.",
        )
        return (
            f"{answer} Against random, shared values scored {goal:.2f} by game {shared:,} and "
            f"separate ones by game {separate:,}. Against first-free, the error is "
            f"{_trends(errors)}."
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
        never, most = scores[0], scores[-1]
        answer = _answer(_leads(most, never), "Worse: it keeps to the first moves that work.")
        return (
            f"{answer} Against casual, {_scores(never, most)}. With {never.label} it has visited "
            f"{shares[0].last:.0%} of the positions, and with {most.label}, {shares[-1].last:.0%}."
        )

    return Experiment(
        "Does an agent that never explores learn to play better or worse?",
        [_score("casual", conditions), visited, _distance(conditions)],
        caption,
    )


def _exploratory_backups() -> Experiment:
    conditions = [
        Condition("greedy backups", "casual"),
        Condition("all backups", "casual", Settings(back_up_exploratory=True)),
    ]
    opening = Measure("The best opening", "learned value", _best_opening, conditions)

    def caption(greedy: Lines, exploring: Lines, values: Lines) -> str:
        answer = _answer(
            _leads(*greedy) and _leads(*exploring[::-1]),
            "It allows for its own slips: it plays better while it explores, and worse after.",
        )
        return (
            f"{answer} While exploring, {_scores(*exploring)}. Playing their best, "
            f"{_scores(*greedy)}. The best opening is valued at {values[0].last:.2f} with "
            f"{values[0].label}, and {values[1].last:.2f} with all."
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
        falling, *constant = errors
        answer = _answer(
            _is_falling(falling) and not any(map(_is_falling, constant)),
            "Yes: with a constant α the values never settle.",
        )
        return (
            f"{answer} Their error is {_trends(errors)}. Against noisy:0.2, {_scores(*scores[:2])}."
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
QUESTIONS = {
    **{name: experiment.question for name, experiment in EXPERIMENTS.items()},
    generalization.NAME: generalization.QUESTION,
}
