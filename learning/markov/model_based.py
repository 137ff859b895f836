"""Planning on a model that may be wrong, and an agent that estimates its model by counting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from learning.errors import InputError
from learning.markov.backup import q_values
from learning.markov.building import rebuilt
from learning.markov.methods import Change, Method, untried
from learning.markov.model import NO_ACTION, Flags, Floats, Model, Outcomes
from learning.markov.policies import Policy, deterministic_policy
from learning.markov.solving import Solution, solve
from learning.markov.steps import Experience, offered_choice, steps_of
from learning.markov.undiscounted import NoValuesError
from learning.markov.worked_episodes import count_update

FALLBACK_HORIZON = 100


@dataclass(frozen=True, eq=False)
class Plan:
    policy: Policy
    """The best policy of the believed model, as a policy of the true one."""
    believed_values: Floats
    true_values: Floats
    best_values: Floats

    @property
    def loss(self) -> float:
        """The most that following the plan costs, in any state."""
        return max(0.0, float((self.best_values - self.true_values).max()))


def plan_on(believed: Model, true: Model) -> Plan:
    """Plan on `believed` at the true model's γ, and see what that policy is really worth."""
    if (believed.states, believed.actions) != (true.states, true.actions):
        raise InputError("the two models must have the same states and actions, in the same order")
    planned = solve(believed, gamma=true.gamma)
    actions = believed.dynamics.action[planned.choices].tolist()
    choices = [
        true.choices_of(state)[0] if action < 0 else offered_choice(true, state, action)
        for state, action in enumerate(actions)
    ]
    policy = deterministic_policy(true, np.array(choices, np.int32), "planned")
    return Plan(policy, planned.values, solve(true, policy=policy).values, solve(true).values)


class ModelBased(Method):
    """Takes the share of times that each outcome followed an action as its probability."""

    seeks_best = True

    def __init__(self, model: Model) -> None:
        self._model = model
        self._seen = np.zeros(len(model.dynamics.next_state), np.int64)
        self._choice = model.choice_of_outcomes()
        self._belief = _Belief(model, self._seen)

    def learn(self, experience: Experience, trace: bool = False) -> list[Change]:
        self._belief = _Belief(self._model, self._seen)
        if not trace:
            np.add.at(self._seen, experience.kind, 1)
            return []
        changes = []
        for t, (step, kind) in enumerate(
            zip(experience.steps.listed(), experience.kind, strict=True)
        ):
            self._seen[kind] += 1
            seen = int(self._seen[kind])
            tries = int(self._seen[self._model.outcomes_of(self._choice[kind])].sum())
            changes.append(Change(t, step, count_update(self._model, step, seen, tries)))
        return changes

    @property
    def estimate(self) -> Model:
        return self._belief.model

    @property
    def values(self) -> Floats:
        return self._belief.solution.values

    @property
    def q_values(self) -> Floats:
        return q_values(self.estimate, self._belief.solution.next_values)

    @property
    def best(self) -> Flags:
        return self._belief.solution.best

    @property
    def notes(self) -> list[str]:
        notes = untried(self._model, self._belief.tries)
        if self._belief.solution.horizon:
            notes.append(
                "episodes of the estimated model do not all end yet, so it is solved for "
                f"{FALLBACK_HORIZON} steps"
            )
        return notes


@dataclass(eq=False)
class _Belief:
    """What follows from the counts so far, worked out only if it is asked for."""

    world: Model
    seen: NDArray[np.int64]

    @cached_property
    def tries(self) -> NDArray[np.int64]:
        return np.add.reduceat(self.seen, self.world.dynamics.first_outcome[:-1])

    @cached_property
    def model(self) -> Model:
        """An action that was never tried is believed to end the episode, and to pay nothing."""
        world, dynamics = self.world, self.world.dynamics
        kinds = np.flatnonzero(self.seen).astype(np.int32)
        steps, choice = steps_of(world, kinds), world.choice_of_outcomes()[kinds]
        share = self.seen[kinds] / self.tries[choice]
        seen = Outcomes(
            steps.state,
            steps.action,
            steps.next_state,
            share,
            dynamics.reward[kinds],
            steps.ended,
        )
        state, action = world.state_of_choices()[self.tries == 0], dynamics.action[self.tries == 0]
        unseen = np.broadcast_arrays(state, action, state, 1.0, 0.0, True)
        table = Outcomes(*(np.append(*parts) for parts in zip(seen, unseen, strict=True)))
        visited = np.bincount(steps.state, minlength=len(world.states)) > 0
        return rebuilt(
            world,
            outcomes=Outcomes(*(column[table.action != NO_ACTION] for column in table)),
            state_reward=np.where(visited, world.state_reward, 0.0),
            name=f"{world.name}, as estimated",
            description="",
            notes=(),
        )

    @cached_property
    def solution(self) -> Solution:
        try:
            return solve(self.model)
        except NoValuesError:
            return solve(self.model, horizon=FALLBACK_HORIZON)
