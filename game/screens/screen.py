"""What the window asks of a screen, and what it gives one."""

import argparse
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from game.screens.quiz import Quiz
from game.screens.settings import Settings
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.jobs import Jobs
from game.ui.messages import Messages
from learning.errors import InputError
from learning.notation import write_number

if TYPE_CHECKING:
    from learning.markov.model import Model
    from learning.tictactoe.rules.board import Board


@dataclass(frozen=True)
class Request:
    """What a screen is asked to show, by the command line, another screen or the tour."""

    agent: str = ""  # a file, or a name in the list
    model: "str | Model" = ""  # a name, a file or gym:ID; or a model that is already read
    pasted: str = ""
    code: str = ""  # a Python file, which is run only if the user then says so
    view: str = ""
    board: "Board | None" = None  # the game to play or train on
    patterns: bool = False  # on that board, in place of a table


def checked_request(arguments: argparse.Namespace) -> Request:
    """Made before anything opens, so that a mistake in an option exits with its cause."""
    tab, agent, model = arguments.screen, arguments.agent, arguments.model
    for option in ("agent", "board", "patterns"):
        if getattr(arguments, option) and tab not in ("play", "train"):
            raise InputError(f"--{option} is for the play and train screens, not {tab}")
    if model and tab != "rover":
        raise InputError(f"--model is for the rover screen, not {tab}")
    if model:
        from learning import load_model

        return Request(model=load_model(model))
    if arguments.board or arguments.patterns:
        from learning.tictactoe.rules.connect_four import board_named

        if agent:
            raise InputError("an agent has its own game: give --agent, or --board and --patterns")
        board = board_named(arguments.board or "3x3")
        return Request(board=board, patterns=arguments.patterns or not board.is_enumerable)
    if agent:
        from learning.tictactoe.players.levels import Level
        from learning.tictactoe.storage.agent_list import find_agent

        if not Level.named(agent):  # which may take long to train, and cannot be missing
            find_agent(agent)
    return Request(agent=agent or "")


class Areas(NamedTuple):
    subject: Box
    strip: Box
    panel: Box


class Session:
    """What the screens share."""

    def __init__(
        self,
        settings: Settings,
        jobs: Jobs,
        seed: int,
        go_to: Callable[[str, Request], None],
        save_slide: Callable[[], None],
    ) -> None:
        self.settings, self.jobs, self.go_to = settings, jobs, go_to
        self.save_slide, self.is_saving_picture = save_slide, False
        self.messages = Messages()
        self.quiz = Quiz(settings)
        self._seeds = random.Random(seed)

    def next_seed(self) -> int:
        """All chance in the window comes from here, so that one seed repeats a recording."""
        return self._seeds.randrange(1_000_000)

    def number(self, value: float, decimals: int | None = None) -> str:
        """A value for the screen: as a fraction, if those are on and a short one is exact."""
        return write_number(value, decimals, fractions=self.settings.fractions)


class Screen(ABC):
    """An `InputError` from any method, control or job becomes a message in the window."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @abstractmethod
    def show(self, request: Request) -> None:
        """The screen has come into view, or is asked for something while in view."""

    @abstractmethod
    def update(self, dt: float) -> None: ...

    @property
    @abstractmethod
    def moving(self) -> bool:
        """Whether `update` is changing the picture. An idle window draws nothing."""

    @abstractmethod
    def draw(self, ui: Ui, areas: Areas) -> None: ...

    @abstractmethod
    def leave(self) -> None:
        """Stop what runs and save the user's work: the tab changes, or the window closes."""
