"""The usual ways to get a Bellman backup wrong, each as the backup that it really computes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from learning.markov.code_check.cases import outcomes_as_given
from learning.markov.dynamics import Floats, Indices
from learning.markov.model import Model

GAMMA_FORGOTTEN = "γ is forgotten: the next state's value must be multiplied by it."
GAMMA_ON_BOTH = "γ is on the wrong term: it multiplies the reward too, which counts in full."
GAMMA_ON_REWARD = "γ is on the wrong term: it multiplies the reward, and not the next value."
PAST_AN_ENDING = (
    "It bootstraps past an ending: when an episode has terminated, nothing more is earned, "
    "whatever value the next state has."
)
LAST_REWARD_DROPPED = (
    "The reward of a step that ends the episode is dropped. Only what follows it is 0."
)
OWN_ROW = (
    "It reads the wrong state's row: the state's own value is used in place of the next state's."
)
TRANSPOSED = "The transition matrix is transposed: it is read as P(s | s′) in place of P(s′ | s)."
MAX_FROM_ZERO = "The max starts from 0, so it is wrong whenever every action's value is negative."
ARGMAX = "It takes argmax for max, so an action's number is used as if it were a value."
INTEGER_TABLE = "The table holds integers, so every value is cut to a whole number. Make it floats."


class Terms(NamedTuple):
    """A model's outcomes, with what each sees of V."""

    state: Indices
    action: Indices
    next_state: Indices
    p: Floats
    r: Floats
    goes_on: Floats
    gamma: float
    V: Floats

    @staticmethod
    def of(model: Model) -> "Terms":
        state, action, next_state, p, r, ends = outcomes_as_given(model)
        return Terms(state, action, next_state, p, r, ~ends, model.gamma, np.empty(0))

    @property
    def later(self) -> Floats:
        return self.goes_on * self.V[self.next_state]

    def summed(self, terms: Floats, at: Indices | None = None) -> Floats:
        Q = np.zeros((len(self.V), self.action.max() + 1))
        np.add.at(Q, (self.state if at is None else at, self.action), terms)
        return Q

    def last(self, terms: Floats) -> Floats:
        Q = self.summed(0 * terms)
        Q[self.state, self.action] = terms
        return Q

    @property
    def R(self) -> Floats:
        return self.summed(self.p * self.r)

    @property
    def PV(self) -> Floats:
        return self.summed(self.p * self.later)


def right_q(t: Terms) -> Floats:
    return t.R + t.gamma * t.PV


_LAST_ONLY = "Only the last outcome counts: the sum over next states is overwritten, not added to."
_UNWEIGHTED = "The outcomes are not weighted by their probabilities."
_REWARD_REPEATED = "The reward is inside the sum over next states, so it is counted once for each."

WRONG_Q: list[tuple[str, Callable[[Terms], Floats]]] = [
    (GAMMA_FORGOTTEN, lambda t: t.R + t.PV),
    (GAMMA_ON_BOTH, lambda t: t.gamma * (t.R + t.PV)),
    (GAMMA_ON_REWARD, lambda t: t.gamma * t.R + t.PV),
    ("γ is applied twice.", lambda t: t.R + t.gamma**2 * t.PV),
    (PAST_AN_ENDING, lambda t: t.R + t.gamma * t.summed(t.p * t.V[t.next_state])),
    (OWN_ROW, lambda t: t.R + t.gamma * t.summed(t.p * t.goes_on * t.V[t.state])),
    (OWN_ROW, lambda t: t.R + t.gamma * t.V[:, np.newaxis]),
    (TRANSPOSED, lambda t: t.R + t.gamma * t.summed(t.p * t.V[t.state], at=t.next_state)),
    ("The reward is left out.", lambda t: t.gamma * t.PV),
    ("The next state's value is left out, so it sees only one step ahead.", lambda t: t.R),
    (
        "The next state's value is subtracted, where it should be added.",
        lambda t: t.R - t.gamma * t.PV,
    ),
    (LAST_REWARD_DROPPED, lambda t: t.summed(t.p * t.goes_on * t.r) + t.gamma * t.PV),
    (_LAST_ONLY, lambda t: t.last(t.p * (t.r + t.gamma * t.later))),
    (_LAST_ONLY, lambda t: t.R + t.gamma * t.last(t.p * t.later)),
    (
        _LAST_ONLY,
        lambda t: t.R + t.gamma * t.summed(t.p * t.later * (t.next_state == len(t.V) - 1)),
    ),
    (_UNWEIGHTED, lambda t: t.summed(t.r + t.gamma * t.later)),
    (_UNWEIGHTED, lambda t: t.R + t.gamma * t.summed(t.later)),
    (_UNWEIGHTED, lambda t: t.summed(t.r) + t.gamma * t.PV),
    (_REWARD_REPEATED, lambda t: len(t.V) * t.R + t.gamma * t.PV),
    (
        "It uses the next state's reward, in place of R(s, a).",
        lambda t: t.summed(t.p * t.R[t.next_state, t.action]) + t.gamma * t.PV,
    ),
    (
        "The sum is not set back to 0 for each action, so each includes those before it.",
        lambda t: right_q(t).cumsum(axis=1),
    ),
]

Combine = Callable[[Floats, Indices], Floats]
"""From Q, and the policy if there is one, to V."""


def best_of(Q: Floats, policy: Indices) -> Floats:
    return np.asarray(Q.max(axis=1))


def following(Q: Floats, policy: Indices) -> Floats:
    return Q[np.arange(len(Q)), policy]


WRONG_COMBINATION: list[tuple[str, Combine]] = [
    ("It takes the best action, in place of the one that the policy takes.", best_of),
    (MAX_FROM_ZERO, lambda Q, _: Q.max(axis=1).clip(0)),
    (ARGMAX, lambda Q, _: Q.argmax(axis=1)),
    ("It takes the min over the actions.", lambda Q, _: Q.min(axis=1)),
    ("It takes the mean over the actions.", lambda Q, _: Q.mean(axis=1)),
    ("It adds up all the actions' values.", lambda Q, _: Q.sum(axis=1)),
    ("It looks only at the first action.", lambda Q, _: Q[:, 0]),
    ("Only the last action counts: each overwrites the one before.", lambda Q, _: Q[:, -1]),
    ("The loop over the actions leaves out the last.", lambda Q, _: Q[:, :-1].max(axis=1)),
    ("The loop over the actions leaves out the first.", lambda Q, _: Q[:, 1:].max(axis=1)),
]
