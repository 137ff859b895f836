"""What an agent is told before it starts to learn."""

import math
from dataclasses import dataclass

from learning.errors import InputError, checked_number
from learning.tictactoe.patterns import td_lambda
from learning.tictactoe.rules.board import CLASSIC, Board
from learning.tictactoe.rules.connect_four import CONNECT_FOUR, board_named
from learning.tictactoe.td import Rule, Schedule

FALLING_ALPHA = Schedule(1.0, half_life=2.0)  # 2 / (2 + earlier updates)
CONSTANT_EPSILON = Schedule(0.4)
FALLING_EPSILON = Schedule(0.4, half_life=10_000.0)
PATTERN_ALPHA, PATTERN_EPSILON = Schedule(0.07), Schedule(0.01)
SMALL_BOARD_EPSILON = Schedule(0.4)
NEAR_TIE = 0.15


@dataclass(frozen=True)
class Settings:
    """A plain number for `alpha` or `epsilon` is a constant schedule."""

    board: Board = CLASSIC
    alpha: Schedule = FALLING_ALPHA
    epsilon: Schedule = CONSTANT_EPSILON
    draw_value: float = 0.5
    symmetry: bool = True
    back_up_exploratory: bool = False

    def __post_init__(self) -> None:
        for name in ("symmetry", "back_up_exploratory"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}")
        draw_value = checked_number("the draw value", self.draw_value, 0, 1)
        if draw_value == 1:
            raise InputError("the draw value must be less than 1, the value of a win")
        board = self.board if isinstance(self.board, Board) else board_named(self.board)
        if not board.is_enumerable and not isinstance(self, PatternSettings):
            raise InputError(f"{board} has too many positions for a table: it needs patterns")
        checked = {
            "board": board,
            "alpha": checked_schedule("alpha", self.alpha),
            "epsilon": checked_schedule("epsilon", self.epsilon),
            "draw_value": draw_value,
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def rule(self) -> Rule:
        return Rule(self.alpha, self.epsilon, self.back_up_exploratory)

    @property
    def value_meaning(self) -> str:
        """What V is, for labels."""
        if self.draw_value == 0:
            return "chance to win"
        if self.draw_value == 0.5:
            return "expected score"
        return f"expected score (draw {self.draw_value:g})"

    def continued_as(self, other: "Settings") -> "Settings":
        """`other`, if a table that was learned under these settings keeps its meaning there."""
        if type(self) is not type(other):
            kept = "patterns" if isinstance(self, PatternSettings) else "table"
            raise InputError(f"an agent for {self.board} keeps its {kept}; train a new agent")
        for name in ("board", "symmetry", "draw_value"):
            if getattr(self, name) != getattr(other, name):
                raise InputError(
                    f"an agent keeps its {name.replace('_', ' ')} ({getattr(self, name)}); "
                    "train a new agent to change it"
                )
        return other


@dataclass(frozen=True)
class PatternSettings(Settings):
    """For an agent whose value is a sum of patterns. `alpha` is each weight's first step size."""

    board: Board = CONNECT_FOUR
    alpha: Schedule = PATTERN_ALPHA
    epsilon: Schedule = PATTERN_EPSILON
    lam: float = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "lam", checked_number("lambda", self.lam, 0, 1))
        if self.draw_value != 0.5:
            raise InputError(
                "with patterns the draw value is 0.5, as one player's value is 1 minus the other's"
            )
        if self.alpha.half_life != math.inf:
            raise InputError("with patterns alpha has no half-life: each weight's falls by itself")

    @property
    def pattern_rule(self) -> td_lambda.Rule:
        opening = 2 * self.board.cells // 5
        return td_lambda.Rule(
            self.alpha.start, self.epsilon, self.lam, self.back_up_exploratory, opening, NEAR_TIE
        )


def default_settings(board: Board, patterns: bool = False) -> Settings:
    """Connect Four always has patterns."""
    if not board.is_enumerable:
        return PatternSettings(board)
    return PatternSettings(board, epsilon=SMALL_BOARD_EPSILON) if patterns else Settings(board)


def checked_schedule(name: str, value: object) -> Schedule:
    start, half_life = value if isinstance(value, Schedule) else (value, math.inf)
    if half_life != math.inf:
        half_life = checked_number(f"the half-life of {name}", half_life, 0.001)
    return Schedule(checked_number(name, start, 0, 1), half_life)


def describe(schedule: Schedule, unit: str) -> str:
    if schedule.half_life == math.inf:
        return f"{schedule.start:g}"
    return f"{schedule.start:g}, halved after {schedule.half_life:,.10g} {unit}"


def default_games(settings: Settings) -> int:
    """The length of a training run that the user has not set."""
    board = settings.board
    if isinstance(settings, PatternSettings):
        return 100_000 if board.is_enumerable else 300_000
    return 100_000 if board.cells <= 9 else 1_000_000 if board.cells <= 12 else 10_000_000


PRESETS = {
    "default": Settings(),
    "book": Settings(epsilon=Schedule(0.1), draw_value=0.0, symmetry=False),
}
