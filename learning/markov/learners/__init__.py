"""Learning from sampled steps. `methods.py` lists the methods, and each has a file of its own."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from learning.draws import chosen_seed
from learning.errors import checked_count
from learning.figures.bars import MOST_BARS, Bars
from learning.figures.curves import Curve, Plot
from learning.figures.models import compared_panels, value_panels
from learning.figures.panels import Panel
from learning.figures.tables import Table
from learning.markov.backup import action_names
from learning.markov.by_state import ResultByState, policy_column
from learning.markov.dynamics import Flags, Floats
from learning.markov.layouts import Grid
from learning.markov.learners.carrying import carry_over
from learning.markov.learners.methods import method_named
from learning.markov.learners.returns import LONGEST_EPISODE
from learning.markov.learners.run import Run
from learning.markov.learners.settings import Settings
from learning.markov.learners.setup import Setup
from learning.markov.learners.targets import exact_solution, with_a_way_out
from learning.markov.learners.updates import Change
from learning.markov.model import Model
from learning.markov.policy_forms import Policy, evenly_among
from learning.markov.solving import solve
from learning.markov.steps import Step, steps_of
from learning.notation import counted
from learning.watching import LineRun

MAX_STEPS = 10_000_000_000
MAX_TRACED_STEPS = 10_000
FEWEST_STEPS, MOST_WORK = 200_000, 4_000_000_000
CLOSE, CLOSE_ENOUGH, MANY_STEPS = 0.02, 0.04, 2_000_000
"""A run of no given length aims for this share of the values' range, or after many steps that."""

Progress = Callable[[int], None]


@dataclass(frozen=True)
class Lesson:
    """One step, and what the learner made of it."""

    step: Step
    time_step: int
    """The step's place in its episode, from 0."""
    cut_short: bool
    changes: list[Change]
    """Monte Carlo makes none until the episode is over, and then all of them."""
    exploratory: bool = False
    """Whether it chose an action that it did not rate best."""
    lines: Sequence[LineRun] = ()
    """Of the algorithm, as they ran. Only the last step of a call to `advance` has them."""


class Learner(ResultByState):
    """One method at work in a model. The keywords are the fields of `Settings`.

    `exact` holds the values that it should reach. The method never sees them.
    """

    def __init__(
        self, model: Model, method: str, *, seed: int | None = None, **settings: Any
    ) -> None:
        self.setup = Setup(model, method_named(method), Settings(**settings))
        self.model, self.method, self.seed = model, method, chosen_seed(seed)
        self.exact = exact_solution(self.setup)
        self._earlier: Run | None = None
        self.reset()

    def reset(self) -> None:
        """Forget everything. The same steps will come again."""
        self.run = Run(self.setup, self.seed)
        if self._earlier:
            carry_over(self._earlier, self.run)
        self.errors = [(0, self.error)]
        """(steps, error) at fixed marks, evenly spaced on a log axis."""

    def moved_to(self, model: Model, settings: Settings | None = None) -> "Learner":
        """A learner that begins in another world with what this one has learned so far."""
        settings = settings or self.setup.settings
        moved = Learner(model, self.method, seed=self.seed + 1, **vars(settings))
        moved._earlier = self._copy_of_run()
        moved.reset()
        return moved

    @property
    def steps(self) -> int:
        return self.run.steps

    @property
    def episodes(self) -> int:
        return self.run.episodes

    def advance(
        self, steps: int, trace: bool = False, on_progress: Progress = lambda done: None
    ) -> list[Lesson]:
        """Take more steps, giving their lessons if `trace`. `on_progress` may raise to stop."""
        most = MAX_TRACED_STEPS if trace else MAX_STEPS
        goal, lessons = self.steps + checked_count("the number of steps", steps, 0, most), []
        while self._measure_if_due() < goal:
            if trace:
                lessons.append(self._lesson(with_lines=self.steps + 1 == goal))
            else:
                self.run.go_on(min(goal, self.run.mark), steps_in_view=goal - self.steps)
            on_progress(self.steps)
        return lessons

    def advance_episodes(self, episodes: int, on_progress: Progress = lambda done: None) -> None:
        goal = self.episodes + checked_count("the number of episodes", episodes, 0, MAX_STEPS)
        if self.setup.settings.is_from_start:
            self.setup.check_episodes_end()
        while self._measure_if_due() < MAX_STEPS and self.episodes < goal:
            self.run.go_on(self.run.mark, goal)
            on_progress(self.episodes)

    def advance_until_close(self, on_progress: Progress = lambda done: None) -> None:
        """Go on until its values are close to the exact ones, or for a few seconds."""
        self.advance(max(0, FEWEST_STEPS - self.steps), on_progress=on_progress)
        while self.steps < self.most_steps:
            if self.error_share <= (CLOSE if self.steps < MANY_STEPS else CLOSE_ENOUGH):
                return
            self.advance(min(self.run.mark, self.most_steps) - self.steps, on_progress=on_progress)

    @property
    def most_steps(self) -> int:
        if self.model.alike and self.method != "reinforce":  # more would not help
            return FEWEST_STEPS
        return max(FEWEST_STEPS, int(float(f"{MOST_WORK / self.run.work_of_a_step:.1g}")))

    def go_to(self, steps: int) -> None:
        """Be as after so many steps. Going back replays the run from its start."""
        if checked_count("the number of steps", steps) < self.steps:
            self.reset()
        self.advance(steps - self.steps)

    def steps_to_episode_end(self) -> int:
        """Until this episode ends or is cut short. A copy of the run goes ahead to see."""
        ahead, farthest = self._copy_of_run(), self.steps + LONGEST_EPISODE
        while ahead.episodes == self.episodes and ahead.steps < farthest:
            ahead.pass_mark()
            ahead.go_on(farthest, self.episodes + 1, steps_in_view=100)
        return ahead.steps - self.steps

    @property
    def values(self) -> Floats:
        return self.run.values()

    @property
    def error(self) -> float:
        """The largest distance of any value from the exact one."""
        return float(abs(self.values - self.exact.values).max())

    @property
    def error_at_starts(self) -> float:
        """The largest among the states where episodes can begin."""
        return float(abs(self.values - self.exact.values)[self.setup.starts > 0].max())

    @property
    def error_share(self) -> float:
        """`error_at_starts` over max V − min V."""
        error = self.error_at_starts
        if self.has_range:
            return error / float(np.ptp(self.exact.values))
        return error / float(abs(self.exact.values).max() or abs(self.run.env.reward).max() or 1)

    @property
    def has_range(self) -> bool:
        """If the exact values are all equal, errors are judged by their size, or by a reward's."""
        return bool(np.ptp(self.exact.values) > 2 * self.exact.margins.max())

    @property
    def q(self) -> Floats | None:
        """Q as a (states, actions) array, NaN where not offered. None if the method has no Q."""
        Q = self.run.knowledge.q_values()
        return None if Q is None else self.model.by_state_and_action(Q, np.nan)

    @property
    def probabilities(self) -> Floats | None:
        """π as a (states, actions) array, for a method that learns it directly."""
        pi = self.run.knowledge.probabilities()
        return None if pi is None else self.model.by_state_and_action(pi, 0.0)

    @property
    def best(self) -> Flags | None:
        """For each pair, whether the learner rates it best. None if it decides nothing."""
        return self.run.knowledge.best() if self.model.has_actions else None

    @property
    def policy(self) -> list[list[str]] | None:
        """For each state, the names of the actions that it rates best."""
        return None if (best := self.best) is None else action_names(self.model, best)

    def policy_values(self) -> Floats:
        """What the learned policy is really worth: π itself, or else `best` with no exploring."""
        if (best := self.best) is None:
            return self.exact.values
        pi = self.run.knowledge.probabilities()
        policy = evenly_among(self.model, best) if pi is None else Policy(pi)
        if self.setup.settings.is_from_start:  # it may loop where it never goes
            policy = with_a_way_out(self.model, policy, self.setup.starts)
        return solve(self.model, policy=policy).values

    @property
    def estimate(self) -> Model | None:
        """The model-based agent's model of the world."""
        return self.run.knowledge.estimate()

    @property
    def notes(self) -> list[str]:
        """Why some values may still be far off."""
        notes = [] if self.setup.settings.is_from_start else self.run.knowledge.notes()
        if not (cut := self.run.cut_short):
            return notes
        said = f"{cut:,} episodes had not ended after {LONGEST_EPISODE:,} steps, and were stopped"
        if self.run.episode and self.run.episode.needs_ending:
            said += ". At this γ Monte Carlo can use only those that end, unlike TD"
        return [said, *notes]

    def learned_panels(self) -> list[Panel]:
        """What it has learned so far."""
        model, heading, exact = self.model, self._heading(), self.exact
        if len(model.states) == 1 < len(model.actions) <= MOST_BARS and self.q is not None:
            return [Bars(heading, "Q", model.actions, {"learned": self.q[0], "exact": exact.q[0]})]
        if model.has_actions or isinstance(model.layout, Grid):
            return value_panels(heading, model, self.values, self.best)
        return compared_panels(heading, model, {"learned": self.values, "exact": exact.values})

    def panels(self) -> list[Panel]:
        steps, errors = np.array([*self.errors[1:], (self.steps, self.error)]).T
        curve = Curve(self.setup.method.title, steps, errors)
        is_log = self.steps > 0, bool(errors.all())
        error = Plot("Distance from the exact values", "steps", "largest error", [curve], *is_log)
        return [*self.learned_panels(), error]

    def _entry(self, state: int) -> float:
        return float(self.values[state])

    def _heading(self) -> str:
        return (
            f"{self.setup.method.title} on {self.model.name}, after {counted(self.steps, 'step')}"
        )

    def _table(self) -> Table:
        return self._by_state(
            {"value": self.values, "exact": self.exact.values}
            | policy_column("learned action", self.policy)
            | self._by_action("Q", self.q)
            | self._by_action("π", self.probabilities)
        )

    def __repr__(self) -> str:
        return f"<Learner: {self._heading()}>"

    def _lesson(self, with_lines: bool) -> Lesson:
        lines: list[LineRun] = []
        changes, env = self.run.watched_step(lines if with_lines else None), self.run.env
        [step] = steps_of(self.model, np.array([env.now["outcome"]], np.int32)).listed()
        step = step._replace(ended=bool(env.ends[env.now["outcome"]]))
        cut_short = not (env.now["is_under_way"] or step.ended)
        explored = self.run.explored
        return Lesson(step, int(env.now["time_step"]) - 1, cut_short, changes, explored, lines)

    def _measure_if_due(self) -> int:
        """Gives the number of steps so far."""
        if self.steps == self.run.mark:
            error = self.error
            self.run.pass_mark()
            self.errors.append((self.steps, error))
        return self.steps

    def _copy_of_run(self) -> Run:
        shared = (self.setup, self.model, *self.setup.environment[:-3])
        return copy.deepcopy(self.run, {id(each): each for each in shared})
