"""Reading a table Q of states by actions, which has NaN where an action is not offered."""

from functools import reduce

import numpy as np

from learning.markov.dynamics import Flags, Floats


def greedy_values(Q: Floats) -> Floats:
    """V(s) = maxₐ Q(s, a), or 0 in a state with no action."""
    return np.asarray(np.nan_to_num(reduce(np.fmax, Q.T)))


def greedy_actions(Q: Floats, tolerance: float = 0) -> Flags:
    """Those with the highest Q of their state, give or take that share of it."""
    return np.isclose(Q, np.fmax.reduce(Q, axis=1, keepdims=True), rtol=tolerance, atol=0)
