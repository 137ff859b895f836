"""The experiment `generalization`: a table beside a sum of patterns, on the 4×4 board.

A table learns only about the positions that it visits. A pattern's weight is shared by thousands of
positions, so a backup in one teaches the agent about the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from learning.cores import CORES, across_cores
from learning.draws import chosen_seed
from learning.errors import checked_count
from learning.notation import counted, write_number
from learning.tictactoe.agent import MAX_GAMES, Agent
from learning.tictactoe.analysis.mistakes import Mistakes, counting_mistakes
from learning.tictactoe.analysis.trials import Findings, Panel, Series, checkpoints_to, series_of
from learning.tictactoe.rules.board import Board

NAME = "generalization"
QUESTION = "Can an agent play well in positions that it has never visited?"
BOARD = Board(4, 4, 4)
DEFAULT_SEEDS, MAX_SEEDS = 5, 10  # each seed takes 40 MB
TABLE_FACTOR = 100  # the table plays so many times the patterns' games
_MEASURED_AT_ONCE = 2  # each takes 20 MB more meanwhile

_MEASURES = {
    "rate": ("Mistakes", "share of the positions that allow one"),
    "visited_share": ("Positions visited", "share of those that allow a mistake"),
    "unvisited_rate": ("Mistakes where it has never been", "share of the positions not visited"),
    "visited_rate": ("Mistakes where it has been", "share of the positions visited"),
}


class _Trial:
    def __init__(self, board: Board, patterns: bool, seed: int) -> None:
        self._agent = Agent(board=board, patterns=patterns).train(0, seed=seed)
        self.mistakes: dict[int, Mistakes] = {}  # by the games played

    def training_to(self, games: int) -> Iterator[object]:
        return self._agent.training(games - self._agent.games)

    def measuring(self) -> Iterator[object]:
        agent, games = self._agent, self._agent.games
        if agent.has_patterns:
            values = yield from agent.patterns.valuing_every_position()
        else:
            values = agent.table.values
        self.mistakes[games] = yield from counting_mistakes(agent.graph, values, agent.V.visits)


def running(seeds: int, games: int, seed: int | None, board: Board = BOARD) -> Iterator[Findings]:
    """Snapshots between slices. `games` are the patterns', and `Findings.games` the table's."""
    seeds, seed = checked_count("the number of seeds", seeds, 2, MAX_SEEDS), chosen_seed(seed)
    games = checked_count("games", games, 1, MAX_GAMES // TABLE_FACTOR)
    findings = partial(Findings, QUESTION, seeds, seed, games * TABLE_FACTOR, average="median")
    yield (latest := findings(0, _panels({}), ""))
    tables, patterns = (
        [_Trial(board, has_patterns, seed + index) for index in range(seeds)]
        for has_patterns in (False, True)
    )
    # Checkpoints are few at first, as measuring the patterns takes longer than training them.
    early = (10**power for power in range(1, len(str(games - 1))))
    late = (mark for mark in checkpoints_to(latest.games) if mark > games)
    for checkpoint in (*early, games, *late):
        due = tables + patterns if checkpoint <= games else tables
        for _ in _advancing(due, checkpoint):
            yield latest
        panels = _panels({"table": tables, "patterns": patterns})
        latest = findings(checkpoint, panels, _caption(*(panel.series for panel in panels)))
    yield latest


def _advancing(trials: list[_Trial], games: int) -> Iterator[None]:
    yield from _sharing_cores([trial.training_to(games) for trial in trials])
    for first in range(0, len(trials), _MEASURED_AT_ONCE):
        group = trials[first : first + _MEASURED_AT_ONCE]
        yield from _sharing_cores([trial.measuring() for trial in group])


def _sharing_cores(works: list[Iterator[object]]) -> Iterator[None]:
    """A slice of one piece of work on each core, until all are done."""
    finished = object()
    while works:
        steps = across_cores(lambda work: next(work, finished), works[:CORES])
        going = (work for work, step in zip(works, steps, strict=False) if step is not finished)
        works = [*going, *works[CORES:]]  # taking turns would push each table out of the cache
        yield


def _panels(trials: Mapping[str, list[_Trial]]) -> tuple[Panel, ...]:
    def series(label: str, measure: str) -> Series:
        group = trials[label]
        results = [[getattr(each, measure) for each in t.mistakes.values()] for t in group]
        return series_of(label, list(group[0].mistakes), results)

    return tuple(
        Panel(title, unit, name == "rate", tuple(series(label, name) for label in trials))
        for name, (title, unit) in _MEASURES.items()
    )


def _caption(
    mistakes: Sequence[Series], shares: Sequence[Series], unvisited: Sequence[Series], _: object
) -> str:
    """The table has played at least as many games, so any lead of the patterns is a fair one."""
    table, patterns = mistakes
    is_fewer = patterns.high[-1] < table.low[-1]
    generalizes = unvisited[1].high[-1] < unvisited[0].low[-1] / 2
    answer = "It is too early to tell."
    if is_fewer and generalizes:
        answer = "Yes, with patterns: they make fewer mistakes than the table."
    return (
        f"{answer} After {counted(patterns.games[-1], 'game')} the patterns go wrong in "
        f"{_percent(patterns)} of the positions that allow a mistake, and after "
        f"{table.games[-1]:,} the table in {_percent(table)}. The patterns have visited "
        f"{_percent(shares[1])} of them, and go wrong in {_percent(unvisited[1])} of the rest. "
        f"The table has visited {_percent(shares[0])}, and goes wrong in "
        f"{_percent(unvisited[0])} of the rest."
    )


def _percent(line: Series) -> str:
    return f"{write_number(100 * line.median[-1], figures=2)}%"
