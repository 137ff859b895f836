"""The moves that a grid's states would have if nobody had changed any by hand."""

import numpy as np

from learning.markov.editing.draft import Draft, joined, selected
from learning.markov.grid_rules import grid_rules
from learning.markov.layouts import Grid
from learning.markov.model import Outcomes
from learning.markov.worlds import MOVES, grid_world


def plain_moves(draft: Draft, own: Grid, wanted: Grid) -> Outcomes:
    """The moves on `wanted`, under the rules that the draft shows on its `own` grid."""
    slip, bump_reward = grid_rules(own, draft.outcomes)
    walls = set(range(wanted.rows * wanted.columns)).difference(wanted.cells)
    moves = grid_world(
        wanted.rows,
        wanted.columns,
        walls=[divmod(wall, wanted.columns) for wall in walls],
        slip=slip,
        bump_reward=bump_reward,
    ).outcomes()
    # `grid_world` has states in reading order and its own order of actions.
    state_of = np.argsort(wanted.cells)
    moves = moves._replace(state=state_of[moves.state], next_state=state_of[moves.next_state])
    directions, states = list(MOVES.values()), np.arange(len(wanted.cells))
    return joined(
        *(
            selected(moves, moves.action == directions.index(direction))._replace(action=action)
            if direction in directions
            else Outcomes(states, action, states, 1.0)
            for action, direction in enumerate(wanted.directions)
        )
    )
