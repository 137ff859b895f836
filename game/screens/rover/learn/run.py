"""A learner kept at the step that the user asks for, and snapshots of what it knows there."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.screens.rover.derived import as_sentence, remembered
from game.screens.rover.solved import Solved
from game.ui.jobs import Job, Jobs
from learning.errors import InputError
from learning.markov.episodes import Episode
from learning.markov.learners import Learner, Lesson, learned_from
from learning.markov.methods import Change
from learning.markov.model import Flags, Floats, Model
from learning.markov.undiscounted import NoValuesError

MOST_STEPS = 2_000_000
QUICK_STEPS = 60_000  # what can be learned within a frame
MOST_STATES_JUDGED = 64
TRACED_STEPS = 8
REMEMBERED_CHANGES = 12


class Setting(NamedTuple):
    solved: Solved
    method: str
    alpha: float | None
    seed: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    steps: int
    values: Floats
    exact: Floats | None
    lesson: Lesson | None  # the last step, and what it taught
    changes: list[Change]  # the latest ones, of this step or earlier
    steps_to_end: int  # of the episode
    errors: tuple[Floats, Floats] | None = None  # steps, and the largest error after them
    best: Flags | None = None
    q: Floats | None = None
    estimate: Model | None = None
    notes: tuple[str, ...] = ()
    earned: Floats | None = None  # the true values of acting on `best`


class Pupil:
    """One setting's learner. Only one call at a time may move it, here or in a job."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._learner: Learner | None = None
        self._changes: list[Change] = []

    def after(self, steps: int) -> Snapshot | InputError:
        solved, method, alpha, seed = self.setting
        try:
            self._learner = learner = self._learner or Learner(
                solved.model, method, policy=solved.policy, alpha=alpha, seed=seed
            )
        except InputError as error:
            return error
        if not 0 < steps - learner.steps <= TRACED_STEPS:
            learner.go_to(max(0, steps - TRACED_STEPS))
            self._changes = []
        lessons = learner.advance(steps - learner.steps, trace=True)
        made = [change for lesson in lessons for change in lesson.changes]
        self._changes = [*self._changes, *made][-REMEMBERED_CHANGES:]
        marks, errors = np.array([*learner.errors, (steps, learner.error)]).T
        return Snapshot(
            steps, learner.values, learner.exact.values, lessons[-1] if lessons else None,
            self._changes, learner.steps_to_episode_end, (marks.clip(1), errors),
            learner.best, learner.q, learner.estimate, tuple(learner.notes), _earned(learner),
        )  # fmt: skip


def _earned(learner: Learner) -> Floats | None:
    """It takes a solve, so it is left out for a large model. At γ = 1 there may be none."""
    if learner.best is None or len(learner.model.states) > MOST_STATES_JUDGED:
        return None
    try:
        return learner.policy_values()
    except NoValuesError:
        return None


class LearningRun:
    """The seed stays while the setting changes, so the run is learned again up to the same step."""

    def __init__(self, jobs: Jobs) -> None:
        self.wanted = 0
        self.refusal = ""
        self._jobs = jobs
        self._pupil: Pupil | None = None
        self._snapshot: Snapshot | None = None
        self._job: Job[Snapshot | InputError] | None = None

    @property
    def has_caught_up(self) -> bool:
        return self._snapshot is not None and self._snapshot.steps == self.wanted

    def snapshot(self, setting: Setting, is_small: bool, is_dragged: bool) -> Snapshot | None:
        """Of this setting, at the step wanted or, while a job is on its way there, the last one."""
        if self._pupil is None or self._pupil.setting != setting:
            if self._job:
                self._job.cancel()
            self._pupil, self._snapshot, self._job, self.refusal = Pupil(setting), None, None, ""
        if not (self._job or self.refusal or self.has_caught_up):
            pupil, wanted = self._pupil, self.wanted
            reached = self._snapshot.steps if self._snapshot else 0
            if is_small and wanted - reached * (reached < wanted) <= QUICK_STEPS:
                self._take(pupil.after(wanted))
            elif not is_dragged:
                self._job = self._jobs.call(lambda: pupil.after(wanted), self._take)
        return self._snapshot

    def _take(self, outcome: Snapshot | InputError) -> None:
        self._job = None
        if isinstance(outcome, InputError):
            self.refusal = as_sentence(str(outcome))
        else:
            self._snapshot = outcome


@remembered
def taught_by(setting: Setting, episode: Episode, shown: int) -> Snapshot:
    """What the first steps of a typed episode teach a learner that starts from 0."""
    solved, method, alpha, _ = setting
    steps, waits = episode.steps[:shown], method.endswith("visit") and shown < len(episode.steps)
    changes: list[Change] = []
    values = np.zeros(len(solved.model.states))
    if steps and not waits:
        changes, values = learned_from(solved.model, steps, method, alpha)
    latest = changes if method.endswith("visit") else [c for c in changes if c.after == shown - 1]
    lesson = Lesson(steps[-1], shown - 1, False, latest) if steps else None
    exact = solved.best if method == "q-learning" else solved.followed
    aim = None if solved.horizon else exact.values
    return Snapshot(shown, values, aim, lesson, changes, len(episode.steps) - shown)
