"""What an exercise asks of a Markov chain: its classes, where it ends up, and how long that takes.

As in textbooks, a step is a transition, and a terminal state absorbs: the chain stays there.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from learning.errors import InputError, checked_count
from learning.figures.models import state_chart
from learning.figures.panels import Panel
from learning.figures.tables import Table
from learning.markov.building import CHAIN_ACTIONS, build_model
from learning.markov.by_state import ResultByState
from learning.markov.chains import MAX_ENTRIES, distribution_at
from learning.markov.dynamics import Flags, Floats, Indices, Outcomes, joined
from learning.markov.long_run import balance, check_size, periods, stationary_shares
from learning.markov.model import Model, check_is_model
from learning.markov.names import Names
from learning.markov.policies import make_policy
from learning.markov.policy_forms import PolicyLike
from learning.notation import counted
from learning.numerals import read_by_name, read_number

Start = str | int | ArrayLike | Mapping[str, float]
"""A state, or a probability for each: in order, as "1/2, 1/2, 0", or by name, as "a=1/2, b=1/2"."""


class CommunicatingClass(NamedTuple):
    states: list[str]
    closed: bool
    period: int | None
    """None for a state that can never be returned to."""

    @property
    def name(self) -> str:
        first, *others = self.states
        return f"{{{first}, {others[0] if len(others) == 1 else '…'}}}" if others else first


class Passage(NamedTuple):
    """The first arrival in a state after one step or more. From that state itself, the return."""

    chances: Floats
    steps: Floats
    """Their expected number, which is infinite unless arriving is certain."""


@dataclass(frozen=True, eq=False, repr=False)
class Chain(ResultByState):
    model: Model
    """With no actions and no endings."""

    def __repr__(self) -> str:
        return f"<Chain {self.model.name}: {len(self.states):,} states>"

    def panels(self) -> list[Panel]:
        title = "The stationary distribution of each closed class"
        return [state_chart(title, self.model, {"π": self._shares}, "probability")]

    def _entry(self, state: int) -> float:
        return float(self._shares[state])

    def _heading(self) -> str:
        return f"{self.model.name}: a chain with {counted(len(self.states), 'state')}"

    def _table(self) -> Table:
        return self._by_state({"class": self.class_of + 1, **self.columns()})

    def columns(self) -> dict[str, Floats]:
        """Each state's numbers. Its stationary probability is that within its own class."""
        names = (f"absorbed in {each.name}" for each in self.closed_classes)
        return {
            "stationary": self._shares,
            "return_time": self.return_times,
            "steps_to_absorb": self.steps_to_absorb,
            **dict(zip(names, self.absorption.T, strict=True)),
        }

    @property
    def states(self) -> Names:
        return self.model.states

    def after(self, steps: int, start: str | int | None = None) -> Floats:
        """The distribution after so many steps: start · Pⁿ."""
        return distribution_at(self.model, steps, start)

    @cached_property
    def class_of(self) -> Indices:
        """For each state, its place in `classes`, which are in the order of their first states."""
        _, group = connected_components(self._transitions, connection="strong")
        firsts = np.unique(group, return_index=True)[1]
        return np.asarray(firsts.argsort().argsort()[group], np.int32)

    @cached_property
    def transient(self) -> Flags:
        origin, destination = (self.class_of[ends] for ends in self._transitions.nonzero())
        return np.isin(self.class_of, origin[origin != destination])

    @cached_property
    def classes(self) -> list[CommunicatingClass]:
        origin, destination = self._transitions.nonzero()
        inside = self.class_of[origin] == self.class_of[destination]
        edges = origin[inside], destination[inside]
        within = sparse.csr_array((np.ones(inside.sum()), edges), self._transitions.shape)
        members: list[list[int]] = [[] for _ in range(self.class_of.max() + 1)]
        for state, its_class in enumerate(self.class_of.tolist()):
            members[its_class].append(state)
        return [
            CommunicatingClass(
                [self.states[state] for state in states],
                not self.transient[states[0]],
                period or None,
            )
            for states, period in zip(members, periods(within, self.class_of).tolist(), strict=True)
        ]

    @property
    def closed_classes(self) -> list[CommunicatingClass]:
        return [each for each in self.classes if each.closed]

    @cached_property
    def stationary(self) -> Floats:
        """A row for each closed class. Every distribution with π = πP is a mixture of these."""
        return self._in_closed_class.T * self._shares

    @property
    def return_times(self) -> Floats:
        """The expected steps until a state is next visited: 1/π, or infinite if it is transient."""
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / self._shares

    @cached_property
    def absorption(self) -> Floats:
        """The chance of ending up in each closed class (a column) from each state (a row)."""
        chances = self._in_closed_class.astype(np.float64)
        entering = self._off_diagonal @ chances
        chances[self.transient] = self._expected_total(self.transient, entering).clip(0, 1)
        return chances

    @cached_property
    def steps_to_absorb(self) -> Floats:
        """From each state, the expected steps until the chain is in a closed class."""
        steps = np.zeros(len(self.states))
        steps[self.transient] = self._expected_total(self.transient, np.ones(len(steps)))
        return steps

    @cached_property
    def fundamental_matrix(self) -> Floats:
        """N = (I − Q)⁻¹: the expected visits to each transient state from each, the start too."""
        transient = np.flatnonzero(self.transient)
        checked_count(
            "states × transient states", len(self.states) * len(transient), 0, MAX_ENTRIES
        )
        visit = np.arange(len(self.states))[:, np.newaxis] == transient
        return self._expected_total(self.transient, visit.astype(np.float64)).clip(0)

    def first_passage(self, target: str | int) -> Passage:
        is_target = np.arange(len(self.states)) == self.states.index_of(target)
        until_there = sparse.diags_array(1.0 * ~is_target) @ self._transitions
        can_arrive = _can_reach(until_there, is_target)
        may_miss = _can_reach(until_there, ~can_arrive)
        chances, steps = (~may_miss).astype(np.float64), np.where(may_miss, np.inf, 0)
        unsure, sure = can_arrive & may_miss, ~may_miss & ~is_target
        chances[unsure] = self._expected_total(unsure, self._off_diagonal @ chances).clip(0, 1)
        steps[sure] = self._expected_total(sure, np.ones(len(steps)))
        first_step = self._transitions[np.flatnonzero(is_target)]
        chances[is_target], steps[is_target] = first_step @ chances, 1 + first_step @ steps
        return Passage(chances, steps)

    def _expected_total(self, among: Flags, each_visit: Floats) -> Floats:
        """x = each_visit + Px: the sum from each of these states, until they are left."""
        if not among.any():
            return each_visit[among]
        total: Floats = balance(self._off_diagonal, among, 0).solve(each_visit[among], trans="T")
        return total + 0.0

    @cached_property
    def _transitions(self) -> Any:
        state, _, next_state, probability, _, _ = self.model.outcomes()
        return sparse.csr_array((probability, (state, next_state)), (len(self.states),) * 2)

    @cached_property
    def _off_diagonal(self) -> Any:
        moves = self._transitions - sparse.diags_array(self._transitions.diagonal())
        check_size(moves)
        return moves

    @cached_property
    def _in_closed_class(self) -> Flags:
        closed = np.unique(self.class_of[~self.transient])
        checked_count("states × closed classes", len(self.states) * len(closed), 0, MAX_ENTRIES)
        return np.asarray(self.class_of[:, np.newaxis] == closed)

    @cached_property
    def _shares(self) -> Floats:
        shares, recurrent = np.zeros(len(self.states)), ~self.transient
        shares[recurrent] = stationary_shares(
            self._off_diagonal, recurrent, self.class_of[recurrent]
        )
        return shares


def chain(model: Model, start: Start | None = None, policy: PolicyLike | None = None) -> Chain:
    """The chain that `policy` makes of `model`.

    An episode that ends without reaching a terminal state goes to one more state, named `end`.
    """
    check_is_model("chain", model)
    dynamics, pair, end = model.dynamics, model.pair_of_outcomes(), len(model.states)
    probability = make_policy(model, policy).probability[pair] * dynamics.probability
    stops = dynamics.ends & ~model.terminal[dynamics.next_state] & (probability > 0)
    destination = np.where(stops, end, dynamics.next_state)
    moves = Outcomes(model.state_of_pairs()[pair], 0, destination, probability)
    states, starts = list(model.states), _starts(model, start)
    if stops.any():
        name = "end"
        while name in model.states:
            name += "′"
        states, starts = [*states, name], np.append(starts, 0)
        moves = joined(moves, Outcomes(end, 0, end, 1.0))
    return Chain(build_model(states, CHAIN_ACTIONS, moves, gamma=1, start=starts, name=model.name))


def _starts(model: Model, start: Any) -> Floats:
    if start is None:
        return model.start
    if isinstance(start, str) and model.states.find(start) is None:
        if "=" in start:
            start = read_by_name(start)
        elif len(items := start.strip("[]() ").replace(",", " ").split()) > 1:
            start = list(map(read_number, items))
    named = {start: 1} if isinstance(start, str | int) else start
    if isinstance(named, Mapping):
        start = np.zeros(len(model.states))
        start[list(map(model.states.index_of, named))] = list(named.values())
    if np.shape(start) != (len(model.states),):
        raise InputError(f"the start needs a probability for each of {model.states.listed()}")
    return np.asarray(start)


def _can_reach(P: Any, targets: Flags) -> Flags:
    if not targets.any():
        return targets
    return np.asarray(np.isfinite(dijkstra(P.T > 0, indices=targets.nonzero()[0], min_only=True)))
