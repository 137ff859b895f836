"""The four levels: agents that are really trained, on the spot, by self-play."""

import re
from dataclasses import dataclass, replace

from learning.tictactoe.base_agent import BaseAgent, Kind
from learning.tictactoe.rules.board import CLASSIC, Board
from learning.tictactoe.rules.connect_four import board_named
from learning.tictactoe.settings import Settings, default_games, default_settings
from learning.tictactoe.td import Schedule

GAMES = {"Blank": 0, "Novice": 300, "Skilled": 1_500, "Master": 1_000_000}
PATTERN_GAMES = {"Blank": 0, "Novice": 2_000, "Skilled": 30_000, "Master": 1_000_000}
FIRST_LEVEL = "Novice"
SEED = 1
_MANY_PATTERN_GAMES = 200_000
PLAY_EPSILON = 0.1
# Novice is there to be taught: with the usual 2/(2 + n), one in ten is slow to drop a mistake.
NOVICE_ALPHA = Schedule(1.0, half_life=4.0)


@dataclass(frozen=True)
class Level:
    rank: str
    board: Board = CLASSIC
    patterns: bool = False  # in place of a table; Connect Four always has them

    def __post_init__(self) -> None:
        object.__setattr__(self, "patterns", self.patterns or not self.board.is_enumerable)

    @classmethod
    def named(cls, name: str) -> "Level | None":
        """The level of a name such as `Novice`, `Master 4x4 line 3` or `Master Connect Four`."""
        game = r"(?: (\d+x\d+|connect[ -]four)(?: line (\d))?)?"
        if not (found := re.fullmatch(rf"({'|'.join(GAMES)}){game}( patterns)?", name, re.I)):
            return None
        rank, size, line, patterns = found.groups()
        board = board_named(size or CLASSIC.size, int(line) if line else None)
        return cls(rank.title(), board, bool(patterns))

    @property
    def name(self) -> str:
        board = self.board
        if not board.is_enumerable:
            return f"{self.rank} {board}"
        size = "" if board == CLASSIC else f" {board.size}"
        line = "" if board == Board.parse(board.size) else f" line {board.line}"
        return f"{self.rank}{size}{line}{' patterns' * self.patterns}"

    @property
    def games(self) -> int:
        """A larger board gets more games, up to the length of its default training run."""
        if self.patterns:
            return PATTERN_GAMES[self.rank] // (10 if self.board.is_enumerable else 1)
        run = default_games(Settings(self.board))
        return min(GAMES[self.rank] * run // default_games(Settings()), max(run, GAMES["Master"]))

    @property
    def is_slow_to_train(self) -> bool:
        return self.patterns and self.games >= _MANY_PATTERN_GAMES

    def games_lacking(self, agent: BaseAgent) -> int:
        """An agent of another game may have been saved under its name, and lacks none."""
        is_own = (agent.board, agent.has_patterns) == (self.board, self.patterns)
        return max(self.games - agent.training_games, 0) if is_own else 0

    def untrained(self, kind: type[Kind], seed: int = SEED) -> Kind:
        settings = default_settings(self.board, self.patterns)
        is_taught = self.rank == "Novice" and not self.patterns
        agent = kind(replace(settings, alpha=NOVICE_ALPHA) if is_taught else settings)
        agent.reseed(seed)
        return agent


def play_epsilon(name: str) -> float:
    """The ε with which the agent of this name starts against a person."""
    return 0.0 if name.split(" ")[0] == "Master" else PLAY_EPSILON
