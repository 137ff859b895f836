"""All that a run of training depends on: the same setup gives the same agent at every speed."""

from dataclasses import dataclass, replace
from pathlib import Path

from game.screens.tictactoe.menus import board_name
from learning.tictactoe.agent import Agent
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.rules.board import CLASSIC
from learning.tictactoe.settings import PatternSettings, Settings, describe


@dataclass(frozen=True)
class Setup:
    settings: Settings
    seed: int
    opponent: str = SELF
    seat: str = "both"
    start: Agent | None = None  # a saved agent to go on from, which itself never changes
    start_name: str = ""

    @staticmethod
    def continuing(agent: Agent, name: str) -> "Setup":
        return Setup(agent.settings, agent.seed, agent.opponent, agent.seat, agent, name)

    @property
    def has_patterns(self) -> bool:
        return isinstance(self.settings, PatternSettings)

    def from_nothing(self) -> "Setup":
        return replace(self, start=None, start_name="")

    def new_agent(self) -> Agent:
        agent = self.start.copy() if self.start else Agent(self.settings)
        agent.change(**vars(self.settings))
        goes_on = self.start is not None and self.seed == self.start.seed
        agent.prepare(self.opponent, self.seat, None if goes_on else self.seed)
        return agent

    @property
    def name(self) -> str:
        """What the list of agents calls the result, unless that name is taken."""
        board = self.settings.board
        if self.start:
            return f"{self.start_name[:45]} continued"
        name = "Self-play" if self.opponent == SELF else f"Against {Path(self.opponent).name}"
        if not board.is_enumerable:
            return f"{name} {board}"
        size = "" if board == CLASSIC else f" {board.size}"
        return name[:50] + size + " patterns" * self.has_patterns

    def difference(self, other: "Setup") -> str:
        """What sets this setup apart from `other`."""
        own = [fact for fact in self._facts() if fact not in other._facts()]
        return ", ".join(own) or "the same settings"

    def _facts(self) -> list[str]:
        settings = self.settings
        return [
            board_name(settings.board),
            f"patterns with λ {settings.lam:g}"
            if isinstance(settings, PatternSettings)
            else "a table",
            "self-play" if self.opponent == SELF else f"trained against {self.opponent}",
            "both seats" if self.seat == "both" else f"as {self.seat} only",
            f"ε {describe(settings.epsilon, 'games')}",
            f"α {describe(settings.alpha, 'updates')}",
            f"draw {settings.draw_value:g}",
            "symmetry" if settings.symmetry else "no symmetry",
            f"{'all' if settings.back_up_exploratory else 'greedy'} moves backed up",
            f"seed {self.seed}",
            f"from {self.start_name or 'nothing'}",
        ]
