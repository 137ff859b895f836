"""Everything that the Compare screen knows, and everything that the user can do there."""

import math
from dataclasses import dataclass, replace
from typing import Any

from game.screens.compare.checkpoints import Checkpoints
from game.screens.screen import Session
from game.ui.transport import FLAT_OUT, Speed, Transport
from learning.errors import InputError
from learning.tictactoe import comparison
from learning.tictactoe.analysis import trials
from learning.tictactoe.analysis.trials import Findings
from learning.tictactoe.comparison import Comparison, comparing
from learning.tictactoe.experiments import QUESTIONS, experimenting, seed_counts

VIEWS = {
    "methods": "TD, evolution, minimax and dynamic programming against one opponent.",
    "experiments": "The questions of the chapter, each answered over many seeds.",
}
SPEEDS = (Speed("1 point a second", 1), Speed("8 points a second", 8), FLAT_OUT)
_ALL_FRAMES = 1_000  # more than any run has


@dataclass(frozen=True)
class MethodsSetup:
    seed: int
    opponent: str = "casual"
    mistaken_for: str = "random"
    games: int = comparison.DEFAULT_GAMES


@dataclass(frozen=True)
class ExperimentSetup:
    seed: int
    seeds: int | None = None  # None for as many as is usual in each experiment
    games: int = trials.DEFAULT_GAMES


class CompareState:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.view = "methods"
        self.transport = Transport(SPEEDS, speed_index=1)
        self.zoomed = False
        self.methods_setup = MethodsSetup(session.next_seed())
        self.experiment_setup = ExperimentSetup(session.next_seed())
        self.experiment = next(iter(QUESTIONS))
        self.methods = self._new_methods()
        self._experiments: dict[str, Checkpoints[Findings]] = {}
        self._running_at: Speed | None = None
        self._views_seen: set[str] = set()

    @property
    def seeds(self) -> int:
        usual, most = seed_counts(self.experiment)
        return min(self.experiment_setup.seeds or usual, most)

    @property
    def findings(self) -> Checkpoints[Findings]:
        if self.experiment not in self._experiments:
            setup = self.experiment_setup
            snapshots = experimenting(self.experiment, self.seeds, setup.games, setup.seed)
            self._experiments[self.experiment] = Checkpoints(self.session.jobs, snapshots)
        return self._experiments[self.experiment]

    @property
    def checkpoints(self) -> Checkpoints[Comparison] | Checkpoints[Findings]:
        return self.methods if self.view == "methods" else self.findings

    def update(self, dt: float) -> None:
        transport, checkpoints = self.transport, self.checkpoints
        if transport.playing and not self._running_at and checkpoints.is_at_end:
            checkpoints.rewind()
        elif checkpoints.is_at_end or not transport.playing:
            self.pause()
        elif self._running_at not in (None, transport.speed):
            checkpoints.hold()
        elif math.isinf(transport.speed.steps_a_second):
            checkpoints.move(_ALL_FRAMES)
        elif steps := transport.steps_due(dt):
            checkpoints.move(steps)
        self._running_at = transport.speed if transport.playing else None
        checkpoints.work()

    def step(self, steps: int) -> None:
        self.pause()
        self.checkpoints.move(steps)

    def rewind(self) -> None:
        self.pause()
        self.checkpoints.rewind()

    def pause(self) -> None:
        if self._running_at:
            self.checkpoints.hold()
        self.transport.playing, self._running_at = False, None

    def show_view(self, view: str) -> None:
        if view not in VIEWS:
            raise InputError(f"Compare has the views {' and '.join(VIEWS)}, not {view!r}")
        if view != self.view:
            self.pause()
            self.view = view
        if view not in self._views_seen:  # so that no view opens on empty charts
            self._views_seen.add(view)
            self._run()
        self.checkpoints.work()

    def run_experiment(self, name: str) -> None:
        """One that has been run before shows its result at once."""
        self.pause()
        self.experiment = name
        self._run()

    def edit_methods(self, **changes: Any) -> None:
        """Nothing follows until `rerun_methods`, so that a slider can be dragged."""
        self.methods_setup = replace(self.methods_setup, **changes)

    def rerun_methods(self, **changes: Any) -> None:
        self.edit_methods(**changes)
        if self.methods_setup.opponent == self.methods_setup.mistaken_for:
            other = "casual" if self.methods_setup.opponent == "random" else "random"
            self.edit_methods(mistaken_for=other)
        if self.methods_setup != self._setup_on_show:
            self.methods.abandon()
            self.methods = self._new_methods()
            self._run()

    def rerun_experiments(self, **changes: Any) -> None:
        setup = replace(self.experiment_setup, **changes)
        if setup != self.experiment_setup:
            for checkpoints in self._experiments.values():
                checkpoints.abandon()
            self.experiment_setup, self._experiments = setup, {}
            self._run()

    def _new_methods(self) -> Checkpoints[Comparison]:
        setup = self._setup_on_show = self.methods_setup
        seed, mistaken_for = setup.seed, setup.mistaken_for
        snapshots = comparing(setup.opponent, setup.games, seed, mistaken_for=mistaken_for)
        return Checkpoints(self.session.jobs, snapshots, per_slice=12)  # most are one generation

    def _run(self) -> None:
        self.transport.playing = not self.checkpoints.is_at_end
        self.checkpoints.work()
