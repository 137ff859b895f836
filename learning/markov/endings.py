"""Which states can end their episode or rest, from the arrows alone. γ = 1 turns on this."""

import numpy as np

from learning.compiled import compiled
from learning.markov.backup import REST
from learning.markov.model import Dynamics, Flags, Indices, Model, owners

NONE = -2
"""In place of a choice: the state has none of the kind asked for."""


class Arrows:
    """A model's arrows, with the choices that lead into each state listed for walking back."""

    def __init__(self, model: Model) -> None:
        self._dynamics = dynamics = model.dynamics
        self._state = model.state_of_choices()
        self._first = np.zeros(len(model.states) + 2, np.int32)
        self._sources = np.empty(len(dynamics.next_state), np.int32)
        self.can_end = np.zeros(len(self._state), np.bool_)
        _reverse(dynamics, self._first, self._sources, self.can_end)

    def staying(self, allowed: Flags) -> Indices:
        """For each state, an allowed choice after which one is always on offer again, or `NONE`."""
        choices = np.full(len(self._first) - 2, NONE, np.int32)
        _stay(self._first, self._sources, self._state, allowed.copy(), choices)
        return choices

    def distances(self, allowed: Flags, resting: Flags) -> Indices:
        """The fewest allowed choices from each state to an end or a resting state; −1 for never."""
        distance = np.where(resting, np.int32(0), np.int32(-1))
        _walk_back(self._first, self._sources, self._state, allowed, self.can_end, distance)
        return distance

    def stuck(self, choices: Indices) -> Flags:
        """The states from which these choices never end or rest."""
        taken = np.zeros(len(self._state), np.bool_)
        taken[choices[choices != REST]] = True
        return self.distances(taken, choices == REST) < 0

    def way_out(self, distance: Indices) -> Indices:
        """Choices that surely end or rest, given every state's distance over all its choices."""
        choices = np.full(len(distance), REST, np.int32)
        _head_out(self._dynamics, distance, choices)
        return choices

    def recurring(self, endless: Indices) -> Indices:
        """Of choices that lead only to each other's states, those of states never left for good."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        states, choice = len(self._first) - 2, owners(self._dynamics.first_outcome)
        taken = np.isin(choice, endless)
        tail, head = self._state[choice[taken]], self._dynamics.next_state[taken]
        graph = coo_array((np.ones(len(tail)), (tail, head)), shape=(states, states))
        _, group = connected_components(graph, connection="strong")
        left = group[tail[group[tail] != group[head]]]
        return endless[~np.isin(group[self._state[endless]], left)]


@compiled
def _reverse(dynamics: Dynamics, first: Indices, sources: Indices, can_end: Flags) -> None:
    """A counting sort, after which `sources[first[s]:first[s + 1]]` are the choices into s."""
    for outcome in range(len(dynamics.next_state)):
        first[dynamics.next_state[outcome] + 2] += not dynamics.ends[outcome]
    for state in range(1, len(first)):
        first[state] += first[state - 1]
    for choice in range(len(can_end)):
        for outcome in range(dynamics.first_outcome[choice], dynamics.first_outcome[choice + 1]):
            if dynamics.ends[outcome]:
                can_end[choice] = True
            else:
                slot = dynamics.next_state[outcome] + 1
                sources[first[slot]] = choice
                first[slot] += 1


@compiled
def _stay(first: Indices, sources: Indices, owner: Indices, allowed: Flags, into: Indices) -> None:
    """Strikes out states with no allowed choice, and the choices into them, until none is left."""
    left = np.zeros(len(into), np.int32)
    for choice in range(len(allowed)):
        left[owner[choice]] += allowed[choice]
    struck = [state for state in range(len(into)) if left[state] == 0]
    while struck:
        state = struck.pop()
        for choice in sources[first[state] : first[state + 1]]:
            if allowed[choice]:
                allowed[choice] = False
                left[owner[choice]] -= 1
                if left[owner[choice]] == 0:
                    struck.append(owner[choice])
    for choice in range(len(allowed) - 1, -1, -1):
        if allowed[choice]:
            into[owner[choice]] = choice


@compiled
def _walk_back(
    first: Indices, sources: Indices, owner: Indices, allowed: Flags, ends: Flags, distance: Indices
) -> None:
    """Breadth first, from the states at distance 0 and the allowed choices that can end."""
    queue = [state for state in range(len(distance)) if distance[state] == 0]
    for choice in range(len(allowed)):
        if allowed[choice] and ends[choice] and distance[owner[choice]] < 0:
            distance[owner[choice]] = 1
            queue.append(owner[choice])
    done = 0
    while done < len(queue):
        state, done = queue[done], done + 1
        for choice in sources[first[state] : first[state + 1]]:
            if allowed[choice] and distance[owner[choice]] < 0:
                distance[owner[choice]] = distance[state] + 1
                queue.append(owner[choice])


@compiled
def _head_out(dynamics: Dynamics, distance: Indices, choices: Indices) -> None:
    """Of the choices that can get nearer, takes the one that is nearest on average."""
    for state in range(len(distance)):
        least = np.inf
        for choice in range(dynamics.first_choice[state], dynamics.first_choice[state + 1]):
            mean, nearer = 0.0, False
            for at in range(dynamics.first_outcome[choice], dynamics.first_outcome[choice + 1]):
                after = 0 if dynamics.ends[at] else distance[dynamics.next_state[at]]
                mean += dynamics.probability[at] * after
                nearer |= after < distance[state]
            if nearer and mean < least:
                least, choices[state] = mean, choice
