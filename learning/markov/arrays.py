"""Reading P and R: arrays, dense or sparse and in any usual order of axes, or Gymnasium's table."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from learning.errors import InputError
from learning.markov.blocks import Blocks, state_ranges
from learning.markov.checking import SUM_TOLERANCE, as_floats
from learning.markov.dynamics import Flags, Floats, Outcomes, owners
from learning.markov.names import Names

ACTION_AXIS = {"ASS": 0, "SAS": 1, "SSA": 2}
ROUNDING_BELOW_ZERO = 1e-9
_Pay = Callable[[range, int, Outcomes], Floats]
"""Takes a block of states, an action and its outcomes from those states. Gives their rewards."""
_TABLE_FORM = (
    "P[state][action] must list (probability, next state, reward, terminated) for every state "
    "and action"
)


def read_arrays(
    P: Any,
    R: Any,
    axes: str,
    states: Sequence[str] | None,
    actions: Sequence[str] | None,
    terminal: Any,
) -> tuple[Sequence[str], Sequence[str], Outcomes | Blocks, Floats | float, Any]:
    """The states, actions, outcomes, state rewards and terminal states for `Model.from_arrays`."""
    if not isinstance(axes, str) or axes not in ACTION_AXIS:
        raise InputError(f"axes must be one of {', '.join(ACTION_AXIS)}, not {axes!r}")
    if isinstance(P, Mapping):
        if R is not None:
            raise InputError("Gymnasium's table P holds its own rewards: leave R out")
        states, actions, outcomes = _read_gym_table(P, states, actions)
        terminal = terminal if np.size(terminal) else finished_states(outcomes, len(states))
        return states, actions, outcomes, 0.0, terminal
    matrices = _matrices("P", P, axes)
    size, shapes = matrices[0].shape[0], {matrix.shape for matrix in matrices}
    if shapes != {(size, size)}:
        held = " and ".join(map(str, sorted(shapes)))
        raise InputError(f"each matrix of P must be (S, S), but it holds {held}")
    states = _named("state", states, range(size))
    actions = _named("action", actions, range(len(matrices)))
    entries = sum(int(m.nnz if _is_sparse(m) else np.count_nonzero(m)) for m in matrices)
    state_reward, pay = _rewards(R, size, len(matrices), axes)
    blocks = state_ranges(size, len(matrices), entries)
    tables = ((block, _block_of(matrices, block, pay)) for block in blocks)
    return states, actions, Blocks(entries, tables), state_reward, terminal


def _named(kind: str, names: Sequence[str] | None, keys: Sequence[Any]) -> Sequence[str]:
    """The user's `names` for the states or actions of P, or else its own `keys`."""
    if names is None:
        return Names(kind, keys)
    if len(names) != len(keys):
        raise InputError(f"P has {len(keys):,} {kind}s, but {len(names):,} are named")
    return names


def without_rounding_below_zero(probabilities: Floats) -> Floats:
    """1 − 0.9 − 0.1 comes out as −2.8e-17, and means 0."""
    return np.where((probabilities < 0) & (probabilities > -ROUNDING_BELOW_ZERO), 0, probabilities)


def _is_sparse(matrix: object) -> bool:
    """Asked without importing scipy, which dense arrays don't need."""
    return hasattr(matrix, "tocoo")


def _holds_sparse(given: Any) -> bool:
    is_list = isinstance(given, list | tuple) or (
        isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1
    )
    return is_list and any(map(_is_sparse, given))


def _matrices(what: str, given: Any, axes: str) -> list[Any]:
    """One matrix for each action, from which rows are quickly taken."""
    if _is_sparse(given):
        return [given.tocsr()]
    if _holds_sparse(given):
        if axes != "ASS":
            raise InputError(f"sparse matrices come one for each action, so {what} takes no axes")
        return [m.tocsr() if _is_sparse(m) else np.atleast_2d(as_floats(what, m)) for m in given]
    array = as_floats(what, given.tolist() if getattr(given, "dtype", None) == "O" else given)
    if array.ndim not in (2, 3) or not array.size:
        raise InputError(f"{what} must be (S, S) or {spelled(axes)}, not {array.shape}")
    if array.ndim == 2:
        return [array]
    if what == "P":
        _check_axes(array, axes)
    return list(np.moveaxis(array, ACTION_AXIS[axes], 0))


def _check_axes(P: Floats, axes: str) -> None:
    """Refuse a P that does not fit `axes`, and suggest an order that it does fit."""
    square = square_axes(P)
    if square == [axes]:
        return
    fitting = fitting_axes(P)
    if axes in fitting or (axes in square and not fitting):
        return
    fault = "its rows don't sum to 1 as" if axes in square else "it must be (S, S) or"
    hints = [f'. If it is {spelled(order)}, pass axes="{order}"' for order in fitting or square]
    raise InputError(f"P has the shape {P.shape}, and {fault} {spelled(axes)}{''.join(hints)}")


def square_axes(P: Floats) -> list[str]:
    """The orders of axes in which P is a square matrix for each action."""
    orders = ACTION_AXIS.items() if P.ndim == 3 else ()
    return [order for order, axis in orders if len(set(np.delete(P.shape, axis))) == 1]


def fitting_axes(P: Floats) -> list[str]:
    """Those of the `square_axes` in which the rows sum to 1."""
    return [
        order
        for order in square_axes(P)
        if rows_sum_to_one_or_zero(np.moveaxis(P, ACTION_AXIS[order], 0))
    ]


def rows_sum_to_one_or_zero(P: Floats) -> bool:
    totals = P.sum(axis=-1)
    return bool(((abs(totals - 1) <= SUM_TOLERANCE) | (totals == 0)).all())


def spelled(axes: str) -> str:
    return f"({', '.join(axes)})"


def _block_of(matrices: list[Any], block: range, pay: _Pay | None) -> Outcomes:
    """The outcomes of every action from these states."""
    tables = [_outcomes(matrix, block, action) for action, matrix in enumerate(matrices)]
    outcomes = Outcomes(*map(np.concatenate, zip(*(table[:4] for table in tables), strict=True)))
    probability = without_rounding_below_zero(as_floats("P", outcomes.probability))
    reward = np.concatenate([pay(block, *each) for each in enumerate(tables)]) if pay else 0.0
    return outcomes._replace(probability=probability, reward=reward)


def _outcomes(matrix: Any, block: range, action: int) -> Outcomes:
    if _is_sparse(matrix):
        first = matrix.indptr[block.start : block.stop + 1]
        row, entries = owners(first), slice(first[0], first[-1])
        next_state, probability = matrix.indices[entries], matrix.data[entries]
    else:
        rows = matrix[block.start : block.stop]
        listed = np.flatnonzero(rows != 0)
        row, next_state = np.array(np.divmod(listed, rows.shape[1]), np.int32)
        probability = rows.take(listed)
    return Outcomes(block.start + row, np.full_like(row, action), next_state, probability)


def _rewards(R: Any, size: int, actions: int, axes: str) -> tuple[Floats | float, _Pay | None]:
    """The rewards of the states, and a way to find those of the outcomes, if they have any."""
    if R is None:
        return 0.0, None
    if not _holds_sparse(R) and not (_is_sparse(R) and R.shape == (size, size)):
        R = as_floats("R", R.toarray() if _is_sparse(R) else R)
        if R.shape == (size,) or (R.shape == (size, 1) and actions == 1):
            return R.ravel(), None
        if R.ndim < 2:
            raise _wrong_shape(R, size, actions, axes)
    matrices = _matrices("R", R, axes)
    shapes = {matrix.shape for matrix in matrices}
    if shapes == {(size, size)} and len(matrices) == actions:
        return 0.0, lambda block, action, to: _at(matrices[action], block, to.state, to.next_state)
    if shapes == {(size, actions)} and len(matrices) == 1:
        return 0.0, lambda block, _, to: _at(matrices[0], block, to.state, to.action)
    raise _wrong_shape(R, size, actions, axes)


def _at(matrix: Any, block: range, rows: Any, columns: Any) -> Floats:
    if not len(rows):
        return np.empty(0)
    return np.asarray(matrix[block.start : block.stop][rows - block.start, columns]).ravel()


def _wrong_shape(R: Any, size: int, actions: int, axes: str) -> InputError:
    shape = (
        (len(R), *R[0].shape)
        if _holds_sparse(R) and _is_sparse(R[0])
        else getattr(R, "shape", None)
    )
    like_p = tuple(actions if axis == "A" else size for axis in axes)
    hint = ". If it is (A, S), pass R.T" if shape == (actions, size) else ""
    return InputError(
        f"R must be ({size},), ({size}, {actions}) or {like_p} to fit P, not {shape}{hint}"
    )


def _read_gym_table(
    P: Mapping[Any, Any], states: Sequence[str] | None, actions: Sequence[str] | None
) -> tuple[Sequence[str], Sequence[str], Outcomes]:
    """P[state][action] lists the outcomes. A state offers the actions that it lists."""
    if not all(isinstance(row, Mapping | list | tuple) for row in P.values()):
        raise InputError(_TABLE_FORM)
    rows = {
        state: row if isinstance(row, Mapping) else dict(enumerate(row)) for state, row in P.items()
    }
    state_keys = _in_order(rows)
    action_keys = _in_order({action: None for row in rows.values() for action in row})
    states, actions = _named("state", states, state_keys), _named("action", actions, action_keys)
    offered = {state: defaultdict(tuple, row) for state, row in rows.items()}
    return states, actions, listed_outcomes(offered, state_keys, action_keys)


def _in_order(keys: Mapping[Any, object]) -> list[Any]:
    return sorted(keys) if all(isinstance(key, Integral) for key in keys) else list(keys)


def listed_outcomes(P: Any, states: Sequence[Any], actions: Sequence[Any]) -> Outcomes:
    index_of = {state: index for index, state in enumerate(states)}
    try:
        rows = [
            (s, a, index_of[next_state], float(probability), float(reward), bool(ends))
            for s, state in enumerate(states)
            for a, action in enumerate(actions)
            for probability, next_state, reward, ends in P[state][action]
        ]
        return Outcomes(*map(np.array, zip(*rows, strict=True)))
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{_TABLE_FORM}: {error!r}") from error


def finished_states(outcomes: Outcomes, states: int) -> Flags:
    """States where every action stays, pays nothing and ends, as in FrozenLake's holes."""
    idle = outcomes.ends & (outcomes.reward == 0) & (outcomes.next_state == outcomes.state)
    finished: Flags = np.bincount(outcomes.state[~idle], minlength=states) == 0
    return finished
