"""Running an experiment: many seeds of each condition, in step, on every core."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

import numpy as np

from learning.cores import CORES, across_cores
from learning.draws import chosen_seed
from learning.errors import checked_count
from learning.tictactoe.agent import MAX_GAMES, Agent
from learning.tictactoe.analysis.exact import ExactValues
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.settings import Settings

DEFAULT_SEEDS, MAX_SEEDS = 30, 1_000
DEFAULT_GAMES = 100_000
BAND = (10, 90)  # percentiles over the seeds
_GAMES_A_MEASUREMENT_COSTS = 4_000


@dataclass(frozen=True)
class Condition:
    label: str
    opponent: str
    settings: Settings = field(default_factory=Settings)

    def new_agent(self, seed: int) -> Agent:
        return Agent(self.settings).train(0, self.opponent, seed=seed)

    @cached_property
    def exact(self) -> ExactValues:
        return self.new_agent(0).exact()


@dataclass(frozen=True)
class Subject:
    """One seed of a condition at a checkpoint, as a measure sees it."""

    condition: Condition
    agent: Agent
    player: Player


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    of: Callable[[Subject], float]
    conditions: Sequence[Condition]
    log_scale: bool = False
    has_band: bool = True


@dataclass(frozen=True)
class Series:
    """The mean and median over seeds at each checkpoint, and the band in which most seeds lie."""

    label: str
    games: tuple[int, ...]
    mean: tuple[float, ...]
    median: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    standard_error: float  # of the last mean

    @property
    def last(self) -> float:
        return self.mean[-1]


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    log_scale: bool
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Experiment:
    question: str
    measures: Sequence[Measure]
    caption: Callable[..., str]  # of each panel's series


@dataclass(frozen=True)
class Findings:
    question: str
    seeds: int
    seed: int  # the first; the others follow it
    games: int
    games_done: int
    panels: tuple[Panel, ...]
    caption: str
    average: Literal["mean", "median"] = "mean"  # which one the charts and the caption give

    def line(self, series: Series) -> tuple[float, ...]:
        return series.mean if self.average == "mean" else series.median


def running(experiment: Experiment, seeds: int, games: int, seed: int | None) -> Iterator[Findings]:
    """Snapshots between slices of work. The number of cores does not affect the last."""
    seeds = checked_count("the number of seeds", seeds, 2, MAX_SEEDS)
    games, seed = checked_count("games", games, 1, MAX_GAMES), chosen_seed(seed)
    findings = partial(Findings, experiment.question, seeds, seed, games)
    latest = findings(0, _panels(experiment, {}, []), "")
    trials = {
        condition: [_Trial(experiment, condition, seed + index) for index in range(seeds)]
        for condition in dict.fromkeys(c for m in experiment.measures for c in m.conditions)
    }
    marks: list[int] = []
    for checkpoint in checkpoints_to(games):
        for _ in _advancing([trial for group in trials.values() for trial in group], checkpoint):
            yield latest
        marks.append(checkpoint)
        panels = _panels(experiment, trials, marks)
        caption = experiment.caption(*(panel.series for panel in panels))
        latest = findings(checkpoint, panels, caption)
    yield latest


class _Trial:
    def __init__(self, experiment: Experiment, condition: Condition, seed: int) -> None:
        self.agent = condition.new_agent(seed)
        self._condition = condition
        self._measures = [m for m in experiment.measures if condition in m.conditions]
        self.results: dict[str, list[float]] = {measure.title: [] for measure in self._measures}

    def advance(self, games: int, checkpoint: int) -> None:
        for _ in self.agent.training(games):
            pass
        if self.agent.games == checkpoint:
            subject = Subject(self._condition, self.agent, self.agent.player())
            for measure in self._measures:
                self.results[measure.title].append(measure.of(subject))


def checkpoints_to(games: int) -> list[int]:
    marks = (step * 10**power for power in range(1, len(str(games))) for step in (1, 2, 5))
    return [*(mark for mark in marks if mark < games), games]


def _advancing(trials: list[_Trial], checkpoint: int) -> Iterator[None]:
    agent = trials[0].agent
    while games := min(checkpoint - agent.games, agent.games_per_slice):
        advance = partial(_Trial.advance, games=games, checkpoint=checkpoint)
        # Training runs on every core at once, but measuring mostly holds the GIL.
        at_once = agent.games_per_slice // (games // CORES + _GAMES_A_MEASUREMENT_COSTS)
        at_once = max(at_once // CORES, 1) * CORES
        for start in range(0, len(trials), at_once):
            across_cores(advance, trials[start : start + at_once])
            yield


def series_of(
    label: str, games: list[int], results: list[list[float]], has_band: bool = True
) -> Series:
    """`results` has a row for each seed."""
    table = np.array(results)
    mean = table.mean(axis=0)
    band = np.percentile(table, BAND, axis=0) if has_band else (mean, mean)
    error = float(table[:, -1].std(ddof=1) / len(table) ** 0.5)
    lines = (mean, np.median(table, axis=0), *band)
    mean, median, low, high = (tuple(line.tolist()) for line in lines)
    return Series(label, tuple(games), mean, median, low, high, error)


def _panels(
    experiment: Experiment, trials: Mapping[Condition, list[_Trial]], marks: list[int]
) -> tuple[Panel, ...]:
    def series(measure: Measure, condition: Condition) -> Series:
        results = [trial.results[measure.title] for trial in trials[condition]]
        return series_of(condition.label, marks, results, measure.has_band)

    return tuple(
        Panel(m.title, m.unit, m.log_scale, tuple(series(m, c) for c in m.conditions if marks))
        for m in experiment.measures
    )
