"""What the Train screen knows: the setup of the run, and starting, opening and keeping runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from game.screens.screen import Request, Session
from game.screens.tictactoe.menus import board_name
from game.screens.tictactoe.saving import Entry
from game.screens.train.measurements import AnyCurves
from game.screens.train.playback import Playback
from game.screens.train.saved_runs import SavedRuns
from game.screens.train.setup import Setup
from game.screens.train.trainer import Trainer
from game.ui.jobs import NewestJob
from learning.errors import InputError
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.players.fixed import named_player
from learning.tictactoe.rules.board import Board
from learning.tictactoe.settings import Settings, default_settings

SECONDS_BEFORE_SAYING_SO = 0.25  # of background work, after which the screen says that it waits


class Pinned(NamedTuple):
    setup: Setup
    curves: AnyCurves


class TrainState:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.runs = SavedRuns(session)
        self.pinned: Pinned | None = None
        self.tile = (0, 0)  # the keyboard's place in the mosaic: a move's index, and a position's
        self.agent_names: list[str] = []
        self.task = ""  # what is being got ready; nothing trains meanwhile
        self._waited = 0.0
        self._preparing = NewestJob(session.jobs)
        self.setup = Setup(Settings(), session.next_seed())  # as the controls show it
        self.playback = Playback(session, self.runs, Trainer(self.setup))

    @property
    def is_waiting(self) -> bool:
        return bool(self.task) and self._waited > SECONDS_BEFORE_SAYING_SO

    @property
    def pinned_curves(self) -> AnyCurves | None:
        """Exact curves and sampled ones cannot share a chart."""
        if not self.pinned:
            return None
        is_exact = self.pinned.setup.settings.board.is_enumerable
        return self.pinned.curves if is_exact == self.playback.board.is_enumerable else None

    def update(self, dt: float) -> None:
        self.playback.trainer.measurements.update(self.session.jobs)
        self._waited += dt
        if not self.task:
            self.playback.update(dt)

    def step(self) -> None:
        if not self.task:
            self.playback.step()

    def back(self) -> None:
        if not self.task and self.playback.back():
            slices = self.playback.trainer.going_back()
            self._prepare("Replaying the run up to the game before", slices)

    def change(self, **changes: Any) -> None:
        """Edit the setup. Nothing follows until `apply`, so that a slider can be dragged."""
        own = {name: changes.pop(name) for name in changes.keys() & vars(self.setup).keys()}
        setup = replace(self.setup, **own)
        self.setup = replace(setup, settings=replace(setup.settings, **changes))

    def apply(self, **changes: Any) -> None:
        """Start again by the edited setup, from nothing if the saved agent does not suit it."""
        self.change(**changes)
        if self.setup.opponent == SELF:
            self.change(seat="both")
        if self.setup.start:
            try:
                self.setup.start.settings.continued_as(self.setup.settings)
            except InputError:
                self.setup = self.setup.from_nothing()
        if self.setup != self.playback.trainer.setup or self.task:
            self.reset()

    def choose_game(self, board: Board, patterns: bool) -> None:
        """Tables keep their settings, but a saved agent can be an opponent only on its board."""
        setup, settings = self.setup, default_settings(board, patterns)
        if (board, type(settings)) == (setup.settings.board, type(setup.settings)):
            return
        if patterns or setup.has_patterns or not board.is_enumerable:
            self.apply(settings=settings, opponent=SELF)
        else:
            is_built_in = named_player(setup.opponent) is not None
            self.apply(board=board, opponent=setup.opponent if is_built_in else SELF)

    def reset(self) -> None:
        setup = self.setup
        self._stop_and_save()
        self._prepare(
            f"Setting up {board_name(setup.settings.board)}", (Trainer(setup) for _ in range(1))
        )

    def open(self, name: str) -> None:
        """Go on from a saved agent, or with no name start from nothing."""
        if not name:
            self.apply(start=None, start_name="")
            return
        self._stop_and_save()
        self.runs.finish()
        loading = self.runs.loading(name)
        slices = (Trainer(each) if isinstance(each, Setup) else None for each in loading)
        self._prepare(f"Opening {name}", slices)

    def pin(self) -> None:
        curves = None if self.pinned else self.playback.curves
        self.pinned = Pinned(self.playback.trainer.setup, curves) if curves else None

    def play_it(self) -> None:
        def play(entry: Entry) -> None:
            self.session.go_to("play", Request(agent=entry.name))

        self.playback.pause()
        self.runs.publish(self.playback.trainer.setup, self.playback.trainer.agent, play)

    def leave(self) -> None:
        self._stop_and_save()
        self.runs.finish()

    def _stop_and_save(self) -> None:
        self.playback.pause()
        self.runs.keep(self.playback.trainer.setup, self.playback.trainer.agent)

    def _prepare(self, task: str, slices: Iterator[Trainer | None]) -> None:
        """The last slice gives the trainer to show. If it fails, the present one stays."""

        def advanced(trainer: Trainer | None) -> None:
            if trainer:
                self.playback.trainer.measurements.cancel()
                self.playback.show(trainer)
                self.setup = trainer.setup

        self.task, self._waited = task, 0.0
        self._preparing.start(slices, advanced, self.end_task)

    def end_task(self) -> None:
        """Whether or not it has succeeded, the controls go back to the run on show."""
        self._preparing.cancel()
        self.task, self.setup = "", self.playback.trainer.setup
        self.refresh()

    def refresh(self) -> None:
        origin = self.playback.trainer.origin
        self.agent_names = self.runs.list.names(origin.board, origin.has_patterns)
        self.runs.show_notices()
