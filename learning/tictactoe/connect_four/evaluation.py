"""A sample of Connect Four games against one opponent, and what it says of a player."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from learning.figures.bars import Bars
from learning.figures.panels import Panel
from learning.figures.results import Result
from learning.figures.tables import Table
from learning.notation import counted
from learning.tictactoe.connect_four.strength import Chooser, Tally, against, against_perfect_play
from learning.tictactoe.players.choosers import PERFECT, Opponent, any_column
from learning.tictactoe.rules.board import SEATS

GAMES_LOOKING_AHEAD = 20  # by default, since each takes seconds
RANDOM_PLIES = 4  # give 2,401 openings


@dataclass(frozen=True, repr=False)
class SampledEvaluation(Result):
    opponent: str
    games: int  # in each seat
    seed: int
    look_ahead: bool
    random_plies: int  # with which each game opens
    x: Tally
    o: Tally | None  # None against perfect play, which always wins as X

    @property
    def seats(self) -> dict[str, Tally]:
        return {"X": self.x} if self.o is None else {"X": self.x, "O": self.o}

    @property
    def share_done(self) -> float:
        return sum(tally.games for tally in self.seats.values()) / (self.games * len(self.seats))

    def __repr__(self) -> str:
        lines = (
            f"As {seat}: score {tally.score:.1%} (95% interval {written_interval(tally)}); "
            f"won {tally.wins:,}, drew {tally.draws:,}, lost {tally.losses:,}"
            for seat, tally in self.seats.items()
        )
        return "\n".join([self._heading(), *lines])

    @property
    def description(self) -> str:
        games = counted(self.games, "game") + (" as X" if self.o is None else " in each seat")
        opponent = "perfect play" if self.opponent == PERFECT else self.opponent
        how = "looking ahead" if self.look_ahead else "with no look-ahead"
        opening = f", each opened by {self.random_plies} random moves" * bool(self.random_plies)
        return f"Sampled from {games} against {opponent}{opening}, {how}; seed {self.seed}"

    def panels(self) -> list[Panel]:
        shares = {
            f"as {seat}": [count / self.games for count in (each.wins, each.draws, each.losses)]
            for seat, each in self.seats.items()
        }
        title = f"Against {self.opponent}"
        return [Bars(title, "share of the sampled games", ["win", "draw", "loss"], shares)]

    def _heading(self) -> str:
        return self.description

    def _table(self) -> Table:
        rows = [figures(tally) for tally in self.seats.values()]
        return Table("seat", list(self.seats), {n: [row[n] for row in rows] for n in rows[0]})


def figures(tally: Tally) -> dict[str, float]:
    """`low` and `high` are the ends of the score's 95% interval."""
    counts = {"games": tally.games, "wins": tally.wins, "draws": tally.draws}
    low, high = tally.interval
    return {**counts, "losses": tally.losses, "score": tally.score, "low": low, "high": high}


def written_interval(tally: Tally) -> str:
    return " to ".join(f"{end:.1%}" for end in tally.interval)


def sampling(
    choose: Chooser, opponent: Opponent, games: int, seed: int, look_ahead: bool
) -> Iterator[SampledEvaluation]:
    """Snapshots between slices. The last is the result. `look_ahead` says what `choose` does."""
    # Two players who never vary would replay one game, which is no sample.
    plies, choose = 0 if opponent.varies else RANDOM_PLIES, cache(choose)
    sample = SampledEvaluation(opponent.name, games, seed, look_ahead, plies, Tally(), Tally())
    if opponent.choose is None:
        for tally in against_perfect_play(choose, games, seed):
            yield replace(sample, x=tally, o=None)
        return
    rng, reply = np.random.default_rng(seed), opponent.choose

    def own(position: str) -> int:
        return any_column(position, rng) if len(position) < plies else choose(position)

    def other(position: str) -> int:
        return (any_column if len(position) < plies else reply)(position, rng)

    for seat in SEATS:
        for tally in against(own, other, seat, games):
            sample = replace(sample, x=tally) if seat == "X" else replace(sample, o=tally)
            yield sample
