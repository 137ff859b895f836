"""Model-based learning: count what follows each action, and plan on the model that this makes."""

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compilable
from learning.markov.backup import q_values
from learning.markov.dynamics import NO_ACTION, Flags, Floats, Indices, Outcomes, joined, selected
from learning.markov.learners.agent import Agent, choose_action
from learning.markov.learners.environment import Environment, more_episodes, more_steps, start, step
from learning.markov.learners.knowledge import ActionValues, Start
from learning.markov.learners.method import Method
from learning.markov.learners.settings import EXPLORATION
from learning.markov.learners.updates import share_of_tries
from learning.markov.model import Model
from learning.markov.model_based import counted_outcomes, estimated_model
from learning.markov.solvers.undiscounted import NoValuesError
from learning.markov.solving import Solution, solve

FALLBACK_HORIZON = 100


@compilable
def count_outcomes(env: Environment, agent: Agent, Q: Floats, N: NDArray[np.int64]) -> None:
    """Q is that of the last plan. N counts each outcome: a state, action, reward and next state."""
    while more_episodes(env):
        state = start(env)
        while more_steps(env):
            action = choose_action(agent, Q, state)
            _, next_state, _ = step(env, action)
            N[env.now["outcome"]] += 1
            state = next_state


class EstimatedModel(ActionValues):
    plans = True

    def __init__(self, model: Model, start: Start) -> None:
        super().__init__(model, start)
        self._inherited = counted_outcomes(model, np.zeros(model.size, np.int64))
        self.tables["N"] = np.zeros(model.size, np.int64)
        self._solved: tuple[int, Solution] | None = None

    def plan(self) -> None:
        self.tables["Q"][self.is_offered] = self.q_values()

    def solution(self) -> Solution:
        steps = int(self.tables["N"].sum())
        if self._solved is None or self._solved[0] != steps:
            estimate = estimated_model(self.model, self._counts())
            try:
                self._solved = steps, solve(estimate)
            except NoValuesError:
                self._solved = steps, solve(estimate, horizon=FALLBACK_HORIZON)
        return self._solved[1]

    def estimate(self) -> Model:
        return self.solution().model

    def q_values(self) -> Floats:
        return self.of_pairs(self.filled(q_values(self.estimate(), self.solution().next_values)))

    def best(self) -> Flags:
        return self.of_pairs(self.filled(self.solution().best)) > 0

    def fewest_updates(self) -> NDArray[np.int64]:
        tries = np.add.reduceat(self.tables["N"], self.model.dynamics.first_outcome[:-1])
        return np.minimum.reduceat(tries, self.firsts)

    def inherit(self, old: "EstimatedModel", state_of: Indices) -> None:
        """Its old counts stay, and are outweighed only slowly if the world has changed."""
        was = old._counts()
        action_of = np.array([*map(self.model.actions.find, old.model.actions), NO_ACTION])
        kept = (state_of[was.state] >= 0) & (state_of[was.next_state] >= 0)
        was = selected(was, kept)
        self._solved = None
        self._inherited = was._replace(
            state=state_of[was.state],
            action=action_of[was.action].astype(np.int32),
            next_state=state_of[was.next_state],
        )

    def _counts(self) -> Outcomes:
        counted = joined(self._inherited, counted_outcomes(self.model, self.tables["N"]))
        seen = self.model.observation  # it cannot tell look-alike states apart
        return counted._replace(state=seen[counted.state], next_state=seen[counted.next_state])

    def notes(self) -> list[str]:
        unending = (
            "episodes of the estimated model do not all end yet, so it is solved for "
            f"{FALLBACK_HORIZON} steps"
        )
        return super().notes() + [unending] * bool(self.solution().horizon)


MODEL_BASED = Method(
    name="model-based",
    title="Model-based learning",
    formula="P̂(s′ | s, a) ← N(s, a → s′) ÷ N(s, a)",
    sentence="Count transitions to estimate the model, and plan on that.",
    settings=("policy", *EXPLORATION),
    algorithm=count_outcomes,
    knowledge=EstimatedModel,
    aim="best",
    explain=share_of_tries,
    can_replay=False,
)
