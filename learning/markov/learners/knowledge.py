"""The tables that methods learn, and the values and best actions that can be read from them.

States that look alike share the row of the first of them.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from learning.errors import checked_count
from learning.markov.dynamics import Flags, Floats, Indices
from learning.markov.learners.environment import is_final
from learning.markov.model import Model

MAX_ENTRIES = 50_000_000


class Start(NamedTuple):
    """What is known before the first step."""

    value: float = 0.0
    policy: Any = 1.0
    """For a policy-based method, a weight for each pair."""


class Knowledge(ABC):
    tables: dict[str, NDArray[Any]]
    """By the names that an algorithm gives them. Updates of these can be written out."""
    updates: NDArray[np.int64]
    plans = False

    def __init__(self, model: Model, start: Start) -> None:
        self.model = model
        self.others: dict[str, Any] = {}
        """Whatever else the algorithm keeps from step to step."""

    @abstractmethod
    def values(self, epsilon: float) -> Floats:
        """V for each state. A method that has Q takes it to be that of acting ε-greedily."""

    def q_values(self) -> Floats | None:
        """Q for each pair, if the method has it."""
        return None

    def probabilities(self) -> Floats | None:
        """π for each pair, if the method learns a policy directly."""
        return None

    def best(self) -> Flags | None:
        """For each pair, whether it is rated best, if the method seeks the best."""
        return None

    def estimate(self) -> Model | None:
        """The method's own model of the world, if it has one that can be shown."""
        return None

    def plan(self) -> None:  # noqa: B027
        """With `plans`, this is called now and then, for work too slow to do at every step."""

    def notes(self) -> list[str]:
        """Why some values may still be far off."""
        model, lack = self.model, "has learned nothing about"
        if self.updates.shape[1] > 1:
            lack = "has not tried every action in"
        states = np.flatnonzero((self.fewest_updates() == 0) & ~is_final(model))
        return [f"the learner {lack} {model.states.listed(states)}"] if len(states) else []

    def fewest_updates(self) -> NDArray[np.int64]:
        return self.updates[:, 0][self.model.observation]

    def inherit(self, old: Any, state_of: Indices) -> None:
        """Take over what was learned in a world whose state s is `state_of[s]` here, or −1."""
        kept = np.flatnonzero(state_of >= 0)
        arrays = [(self.tables[name], old.tables[name]) for name in self.tables if name != "N"]
        for ours, theirs in (*arrays, (self.updates, old.updates)):
            if ours.ndim == 1:
                ours[state_of[kept]] = theirs[kept]
            else:
                width = min(ours.shape[1], theirs.shape[1])
                ours[state_of[kept], :width] = theirs[kept, :width]

    def zero_final_states(self) -> None:
        for name in self.tables.keys() - {"N"}:
            table = self.tables[name]
            (table if table.ndim == 1 else table[:, 0])[is_final(self.model)] = 0


class StateValues(Knowledge):
    def __init__(self, model: Model, start: Start) -> None:
        super().__init__(model, start)
        self.tables = {"V": first_values(model, start)}
        self.updates = np.zeros((len(model.states), 1), np.int64)

    def values(self, epsilon: float) -> Floats:
        return self.tables["V"][self.model.observation]


class TableOfPairs(Knowledge):
    """Its tables have a row for each state, and a column for each action that the state offers."""

    def __init__(self, model: Model, start: Start) -> None:
        super().__init__(model, start)
        self.firsts = model.dynamics.first_pair[:-1]
        self.counts = np.diff(model.dynamics.first_pair)
        entries = len(self.counts) * (widest := int(self.counts.max()))
        checked_count("states × the most actions in one state", entries, 1, MAX_ENTRIES)
        self.is_offered = np.arange(widest) < self.counts[:, np.newaxis]
        self.updates = np.zeros(self.is_offered.shape, np.int64)

    def filled(self, of_pairs: ArrayLike) -> Floats:
        table = np.full(self.is_offered.shape, -np.inf)
        table[self.is_offered] = of_pairs
        return table

    def of_pairs(self, table: NDArray[Any]) -> NDArray[Any]:
        return table[self.model.observation][self.is_offered]

    def largest(self, of_pairs: Floats) -> Flags:
        most = np.repeat(np.maximum.reduceat(of_pairs, self.firsts), self.counts)
        return np.asarray(np.isclose(of_pairs, most, rtol=1e-9, atol=0))

    def fewest_updates(self) -> NDArray[np.int64]:
        return np.minimum.reduceat(self.of_pairs(self.updates), self.firsts)


class ActionValues(TableOfPairs):
    def __init__(self, model: Model, start: Start) -> None:
        super().__init__(model, start)
        self.tables = {"Q": self.filled(np.repeat(first_values(model, start), self.counts))}

    def q_values(self) -> Floats:
        return self.of_pairs(self.tables["Q"])

    def values(self, epsilon: float) -> Floats:
        Q = self.q_values()
        mean = np.add.reduceat(Q, self.firsts) / self.counts
        values: Floats = (1 - epsilon) * np.maximum.reduceat(Q, self.firsts) + epsilon * mean
        return values

    def best(self) -> Flags:
        return self.largest(self.q_values())


def first_values(model: Model, start: Start) -> Floats:
    return np.where(is_final(model), 0.0, start.value)
