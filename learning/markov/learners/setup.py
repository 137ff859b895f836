"""A method, a model and settings, checked and with every default filled in."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from learning.errors import InputError
from learning.markov.dynamics import Floats
from learning.markov.learners.environment import Environment, environment_of, is_final
from learning.markov.learners.method import Method
from learning.markov.learners.returns import LONGEST_EPISODE, steps_that_matter
from learning.markov.learners.settings import EXPLORATION, NAMES, Settings
from learning.markov.model import Model
from learning.markov.policies import make_policy
from learning.markov.policy_forms import uniform_policy
from learning.markov.sampling.alias import AliasTable, alias_table
from learning.markov.solvers.reachability import TransitionGraph
from learning.markov.steps import starting_from

EPSILON, EPSILON_OFF_POLICY = 0.1, 0.5
LAMBDA, PLANNING_STEPS = 0.7, 5
LEAST_HALF_LIFE = 10.0
CUT_OFF = 20
"""Short episodes from random starts keep every state in view, whatever the policy drifts to."""
CUT_OFF_FOR_RETURNS = 1_000
NEVER = 2**62
HALF_LIFE_WITHOUT_ENDINGS = 1_000.0
"""At γ = 1, where an absorbing state stops the rewards but no episode ever ends."""


class StepSizes(NamedTuple):
    """α = first / (1 + earlier updates / half-life), for each entry of a table.

    The half-life is `per_ending` × the mean steps between the endings seen so far, within limits.
    """

    first: float
    per_ending: float
    least_half_life: float
    most_half_life: float


class Setup:
    def __init__(self, model: Model, method: Method, settings: Settings) -> None:
        if model.alike:  # then no table can be right in every state, and only the start can judge
            settings = replace(settings, episodic=True)
        self.model, self.method, self.settings = model, method, settings
        _check_settings(model, method, settings)
        follows = not method.is_control or (
            settings.policy is not None and not method.is_policy_based
        )
        self.behaviour = make_policy(model, settings.policy) if follows else None
        self.first_policy = make_policy(model, settings.policy) if method.is_policy_based else None
        if self.first_policy and not self.first_policy.probability.all():
            raise InputError(
                f"{method.name} starts from the policy given, and can never learn an action of "
                "probability 0: give each some chance"
            )
        self.starts = (
            starting_from(model, settings.start) if settings.is_from_start else _anywhere(model)
        )
        self.lambda_ = LAMBDA if settings.lambda_ is None else settings.lambda_
        self.planning_steps = int(
            PLANNING_STEPS if settings.planning_steps is None else settings.planning_steps
        )

    @cached_property
    def epsilon(self) -> float:
        """At first. Where only values matter, an off-policy method loses nothing by exploring."""
        settings = self.settings
        if settings.epsilon is not None:
            return settings.epsilon
        if self.behaviour or settings.ucb is not None or "epsilon" not in self.method.settings:
            return 0.0
        is_free = self.method.aim == "best" and not settings.is_from_start
        return EPSILON_OFF_POLICY if is_free else EPSILON

    @property
    def lasting_epsilon(self) -> float:
        return 0.0 if self.settings.epsilon_half_life else self.epsilon

    @cached_property
    def step_sizes(self) -> StepSizes:
        method, gamma = self.method, self.model.gamma
        if self.settings.alpha is not None:
            return StepSizes(self.settings.alpha, 1.0, math.inf, math.inf)
        if is_bandit(self.model) or (method.waits_for_returns and not method.is_control):
            return StepSizes(1.0, 1.0, 1.0, 1.0)  # a plain mean
        if method.waits_for_returns:
            return StepSizes(0.5, 1.0, LEAST_HALF_LIFE, LEAST_HALF_LIFE)
        tables = 2 if "Q2" in method.parameters else 1  # which share the count of updates
        longest = math.inf if self.model.extent.can_end else HALF_LIFE_WITHOUT_ENDINGS
        if gamma == 1 and method.is_control and self.model.has_actions:
            # A max keeps lucky estimates, and no discount wears them away, so α must be small.
            first = 0.03 if self.model.extent.most_outcomes > 1 else 0.5
            return StepSizes(first, 22.0 * tables, LEAST_HALF_LIFE, longest)
        # Early targets rest on first guesses, which fade slower the further values look ahead.
        most = 6 * tables / (1 - gamma) if gamma < 1 else longest
        return StepSizes(0.2, 70.0 * tables, LEAST_HALF_LIFE, most)

    @property
    def explores_starts(self) -> bool:
        """From any state, with any action, unless the user has said how to explore."""
        return not (
            self.settings.is_from_start
            or self.settings.given.keys() & EXPLORATION
            or is_bandit(self.model)
        )

    @cached_property
    def endless_states(self) -> list[int]:
        """The states that can be reached from a start, and from which no episode can end."""
        allowed = (self.behaviour or uniform_policy(self.model)).probability > 0
        graph, nowhere = TransitionGraph(self.model), np.zeros(len(self.model.states), np.bool_)
        endless = graph.distances(allowed, nowhere) < 0
        can_get_there = graph.distances(allowed, endless, or_end=False)[self.starts > 0] >= 0
        return np.flatnonzero(endless).tolist() if can_get_there.any() else []

    @cached_property
    def cut_off_and_unseen(self) -> tuple[int, float]:
        """After how many steps an episode is cut short, and how many before that are not used."""
        from_start = self.settings.is_from_start
        if not self.method.waits_for_returns:
            if from_start and self.model.extent.can_end:
                return LONGEST_EPISODE, 0
            return NEVER if from_start else CUT_OFF, 0
        unseen = steps_that_matter(self.model.gamma)
        if unseen == math.inf and self.method.is_control:
            # A return that is cut short still teaches it to stop going round in circles.
            return LONGEST_EPISODE if from_start else CUT_OFF_FOR_RETURNS, 0
        if unseen == math.inf or (from_start and not self.endless_states):
            return LONGEST_EPISODE, unseen
        return int(unseen + max(CUT_OFF, unseen)), unseen

    @cached_property
    def environment(self) -> Environment:
        return environment_of(self.model, self.starts, self.cut_off_and_unseen[0])

    @cached_property
    def policy_table(self) -> AliasTable:
        if self.behaviour is None:
            return self.environment.starts  # any table will do, as none is drawn from
        return alias_table(self.behaviour.probability, self.model.dynamics.first_pair)

    def check_episodes_end(self) -> None:
        if endless := self.endless_states:
            where = f"from {self.model.states.listed(endless)}"
            if not self.model.extent.can_end:
                where = f"in {self.model.name}, which has no terminal state"
            elif self.behaviour and self.model.has_actions:
                where += " under this policy"
            raise InputError(
                f"episodes can never end {where}: give a number of steps instead, and a start "
                "for one endless episode"
            )


def is_bandit(model: Model) -> bool:
    """One state, and each episode one action."""
    return len(model.states) == 1 and model.has_actions and bool(model.dynamics.ends.all())


def _anywhere(model: Model) -> Floats:
    """An even chance for each state that has anything to learn."""
    starts = ~is_final(model) | is_final(model).all()
    return starts / np.float64(starts.sum())


def _check_settings(model: Model, method: Method, settings: Settings) -> None:
    for name in settings.given:
        if name not in method.settings and (name != "policy" or model.has_actions):
            raise InputError(f"{method.name} has no use for {NAMES[name]}")
        if name in EXPLORATION and settings.policy is not None:
            raise InputError(
                f"{method.name} follows the policy given, so it has no use for {NAMES[name]}"
            )
