"""The run on show: training it at the chosen pace, or stepping through its last game."""

from collections import deque

from game.screens.screen import Session
from game.screens.tictactoe.narration import working_of
from game.screens.train.measurements import AnyCurves, goal_since
from game.screens.train.pace import BY_MOVES, STORY, Pace
from game.screens.train.saved_runs import SavedRuns
from game.screens.train.story import Story
from game.screens.train.trainer import Sample, Trainer
from game.screens.train.viewer import Viewer
from game.ui.jobs import Job
from learning.tictactoe.agent import MAX_GAMES
from learning.tictactoe.analysis.pattern_view import PatternSnapshot
from learning.tictactoe.analysis.table_view import TableSnapshot
from learning.tictactoe.rules.board import Board

MOST_SAMPLES = 36


class Playback:
    def __init__(self, session: Session, runs: SavedRuns, trainer: Trainer) -> None:
        self.session, self._runs, self.pace = session, runs, Pace()
        self.limit: int | None = None  # the game at which it pauses
        self.samples: deque[tuple[int, Sample]] = deque(maxlen=MOST_SAMPLES)  # with serial numbers
        self._training: Job[Sample] | None = None
        self.is_held_up = False  # by a measurement
        self.story = Story(trainer.origin)
        self.show(trainer)

    def show(self, trainer: Trainer) -> None:
        self.trainer = trainer
        if trainer.origin is not self.story.origin:
            self.story = Story(trainer.origin)
        self.viewer: Viewer | None = Viewer(trainer, moment=-1)  # while moves are shown one by one
        self.samples.clear()
        self._collect(trainer.sample)
        self._measure()

    @property
    def board(self) -> Board:
        return self.trainer.origin.board

    @property
    def games(self) -> int:
        """The games that are over, as far as the screen has got."""
        return self.viewer.games if self.viewer else self.trainer.agent.games

    @property
    def snapshot(self) -> TableSnapshot | PatternSnapshot:
        if not self.viewer:
            return self.trainer.sample.snapshot
        return self.viewer.before_backup if self.awaits_guess else self.viewer.snapshot

    @property
    def curves(self) -> AnyCurves | None:
        return self.trainer.measurements.curves(self.games)

    @property
    def awaits_guess(self) -> bool:
        backup = self.viewer.backup if self.viewer else None
        return backup is not None and self.session.quiz.hides(working_of(backup))

    @property
    def tells_story(self) -> bool:
        return self.pace.transport.speed == STORY

    @property
    def by_moves(self) -> bool:
        return self.story.is_slow if self.tells_story else self.pace.transport.speed in BY_MOVES

    @property
    def is_moving(self) -> bool:
        is_slowing_down = self.by_moves and not self.viewer
        return is_slowing_down or (self.pace.transport.playing and not self.awaits_guess)

    @property
    def can_go_on(self) -> bool:
        return self.limit is None or self.games < self.limit

    @property
    def can_go_back(self) -> bool:
        at_start = self.viewer is not None and self.viewer.is_at_start
        return self.games > self.trainer.origin.games or (bool(self.viewer) and not at_start)

    def update(self, dt: float) -> None:
        transport = self.pace.transport
        if not self.can_go_on:
            transport.playing = False
        if not transport.playing or self.by_moves:
            self._halt()
        if self.by_moves:
            self._show_moves(dt)
        elif transport.playing:
            self._train_in_batches(dt)
        if self.viewer:
            self.viewer.reveal_earlier(self.session.quiz)

    def step(self) -> None:
        if self.awaits_guess:
            return
        viewer = self._view_moves()
        if not viewer.is_at_end:
            viewer.move(+1)
        elif self.can_go_on:
            self.trainer.play_one()
            self._collect(self.trainer.sample)
            viewer = self.viewer = Viewer(self.trainer, moment=1)
        if viewer.is_at_end:
            self._measure()

    def back(self) -> bool:
        """Gives True if the game before is wanted, which takes a replay of the run."""
        viewer = self._view_moves()
        if not viewer.is_at_start:
            viewer.move(-1)
        return viewer.is_at_start and self.games > self.trainer.origin.games

    def stop_at(self, limit: int | None) -> None:
        self._halt()
        self.limit = limit

    def pause(self) -> None:
        self.pace.transport.playing = False
        self._halt()

    def _show_moves(self, dt: float) -> None:
        viewer = self.viewer or self._view_moves()
        if self.awaits_guess or not self.pace.transport.playing:
            return
        if not self.tells_story:
            for _ in range(self.pace.transport.steps_due(dt)):
                self.step()
        elif self.story.step_is_due(dt, viewer):
            self.step()
            self.story.stepped(self._view_moves())

    def _train_in_batches(self, dt: float) -> None:
        self._runs.finish()
        self.viewer, self.story.is_slow = None, False
        end, wanted = self.limit or MAX_GAMES, self.pace.transport.speed.steps_a_second
        if self.tells_story:
            wanted = self.story.games_a_second(self.games)
            end = min(end, self.story.waits_at(self.curves, self.games) or end)
        self.pace.tick(dt, self.games, wanted)
        if self._training and self.pace.has_new_speed:
            self._halt()
        self.is_held_up = not self._training and self.games >= end
        if self.is_held_up:
            self._end_story()
        elif not self._training and (due := self.pace.games_due()):
            slices = self.trainer.playing(int(min(due, end - self.games)))
            self._training = self.session.jobs.start(slices, self._collect, self._trained)

    def _end_story(self) -> None:
        """Once this game is measured, and unless it falls short."""
        self._measure()
        curves = self.curves
        if curves and curves.checkpoints[-1].games == self.games and goal_since(curves) is not None:
            self.story.ended_at = self.games
            self.pause()

    def _trained(self) -> None:
        self._training = None
        if self.trainer.sample.number < self.trainer.agent.games:  # stopped between two samples
            self.trainer.play_one()
            self._collect(self.trainer.sample)

    def _halt(self) -> None:
        if self._training:
            self._training.stop()
        if self.pace.rest():
            self._measure()

    def _measure(self) -> None:
        agent, measurements = self.trainer.agent, self.trainer.measurements
        measurements.submit(agent, regular=False)
        measurements.update(self.session.jobs)

    def _collect(self, sample: Sample) -> None:
        serial, last = self.samples[-1] if self.samples else (-1, None)
        if sample.game.moves and sample is not last:
            self.samples.append((serial + 1, sample))

    def _view_moves(self) -> Viewer:
        self._halt()
        self._runs.finish()
        self.viewer = self.viewer or Viewer(self.trainer, moment=-1)
        return self.viewer
