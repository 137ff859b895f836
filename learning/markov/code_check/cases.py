"""Small models on which mistakes show, with numbers that can be followed by hand."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from learning.errors import checked_count
from learning.markov.building import build_model
from learning.markov.dynamics import Outcomes
from learning.markov.files.gym_environment import ModelEnv
from learning.markov.model import Model
from learning.markov.solving import solve
from learning.notation import write_number

MOST_ENTRIES = 2_000_000
MOST_LISTED = 16
CLEAR_LEAD = 0.5
"""Each best action leads by this much, since right code may go round for ever among ties."""
_REWARDS = {"gains": range(1, 21), "losses": range(-20, 0), "mixed": range(-15, 16)}


class Shape(NamedTuple):
    states: int
    actions: int
    rewards: str  # a key of _REWARDS
    gamma: float
    moves: Literal["onwards", "anywhere", "for ever", "ends anywhere"]
    """Episodes end in a terminal state, never, or as they arrive in an ordinary state."""


@cache
def random_model(shape: Shape, seed: int = 0) -> Model:
    candidates = (_drawn(shape, np.random.default_rng([seed, n, *shape[:2]])) for n in count())
    return next(model for model in candidates if _has_clear_best(model))


def _drawn(shape: Shape, rng: np.random.Generator) -> Model:
    has_terminal = shape.moves in ("onwards", "anywhere")
    live, rows = shape.states - has_terminal, []
    for state, action in np.ndindex(live, shape.actions):
        targets = range(state + 1, shape.states) if shape.moves == "onwards" else range(live)
        chosen = rng.permutation(targets)[:2].tolist()
        ways = [(to, False) for to in chosen]
        if shape.moves in ("anywhere", "ends anywhere"):
            ways.append((live if has_terminal else int(rng.integers(live)), True))
        chances = {1: [1.0], 2: [0.75, 0.25], 3: [0.5, 0.25, 0.25]}[len(ways)]
        for (to, ends), chance in zip(ways, chances, strict=True):
            rows.append((state, action, to, chance, rng.choice(_REWARDS[shape.rewards]), ends))
    outcomes, terminal = Outcomes(*zip(*rows, strict=True)), [live] * has_terminal
    return build_model(shape.states, shape.actions, outcomes, gamma=shape.gamma, terminal=terminal)


def _has_clear_best(model: Model) -> bool:
    Q = np.sort(solve(model).q[~model.terminal])
    return bool((Q[:, -1] - Q[:, -2] > CLEAR_LEAD).all())


@cache
def long_way_round(backwards: bool) -> Model:
    """Quitting pays 1, and walking on pays only at the far end, so the news takes many rounds."""
    state, end = np.arange(6), 6
    walks = Outcomes(state, 1, state + 1, 1.0, 40 * (state == end - 1))
    columns = map(
        np.append, np.broadcast_arrays(state, 0, end, 1.0, 1, False), np.broadcast_arrays(*walks)
    )
    table = Outcomes(*columns)
    if backwards:
        table = table._replace(state=end - table.state, next_state=end - table.next_state)
    return build_model(end + 1, 2, table, gamma=0.9, terminal=[0 if backwards else end])


def as_given(model: Model, as_arrays: bool) -> Model:
    """`model` as its function will see it: with every action in every state, and numbered.

    Arrays cannot say that an episode ends, so endings then lead to a last state that pays nothing.
    """
    size, actions = len(model.states), len(model.actions)
    checked_count("states² × actions, for a check,", size * size * actions, 1, MOST_ENTRIES)
    outcomes, start = outcomes_as_given(model), model.start
    terminal = model.terminal & (model.state_reward == 0)
    if as_arrays and (astray := outcomes.ends & ~terminal[outcomes.next_state]).any():
        outcomes.next_state[astray] = size
        terminal, start = np.append(terminal, True), np.append(start, 0)
    return build_model(
        len(terminal),
        actions,
        outcomes,
        gamma=model.gamma,
        terminal=terminal,
        start=start,
        name=model.name,
    )


def outcomes_as_given(model: Model) -> Outcomes:
    """Those of Gymnasium's table P, which has every action in every state."""
    P = ModelEnv(model).P
    rows = [(s, a, to, p, r, ends) for s in P for a in P[s] for p, to, r, ends in P[s][a]]
    return Outcomes(*map(np.array, zip(*rows, strict=True)))


def in_words(model: Model, state: int | None = None) -> Iterator[str]:
    """Its transitions, or if they are many only those of one state."""
    table, shown = ModelEnv(model).P, range(len(model.states))
    if len(model.dynamics.action) > MOST_LISTED:
        yield f"{model.name}, with states and actions numbered from 0, and γ = {model.gamma:g}"
        shown = range(state, state + 1) if state is not None else range(0)
    else:
        yield f"γ = {model.gamma:g}"
    for at in shown:
        if model.terminal[at]:
            yield f"state {at} is terminal"
            continue
        for action, ways in list(table[at].items())[:MOST_LISTED]:
            said = (
                f"{write_number(chance)} to {to} paying {write_number(reward)}"
                + " and ending" * (ends and not model.terminal[to])
                for chance, to, reward, ends in ways[:6]
            )
            yield f"state {at}, action {action}: {'; '.join(said)}"
