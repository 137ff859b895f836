"""TD(0) on afterstates: the update, the choice of move, and the one training loop.

afterstate   the position just after a player's move. V(s) is its value for that player
backup       one update of V(s) towards a target
entry        an afterstate's index in the table, which its symmetric twins may share

After Sutton and Barto, Reinforcement Learning: An Introduction, section 1.5.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.compiled import compiled, inlined
from learning.tictactoe.graph import Floats, Integers, Moves, Nodes
from learning.tictactoe.policy import Policy

INITIAL_VALUE = 0.5
NO_AFTERSTATE = 0  # the empty board's entry: nobody's move leads there
SELF_PLAY, ALTERNATE = 2, 3  # the seats that learn, besides 0 for X and 1 for O

# One row for each ply: the move made there, and the backup of the afterstate that it led to.
TRACE = np.dtype(
    [("move", "i8"), ("by_agent", "?"), ("exploratory", "?"), ("backed_up", "?")]
    + [(term, "f8") for term in ("old_value", "target", "alpha", "new_value")],
    align=True,
)


class Table(NamedTuple):
    values: Floats
    visits: Integers  # how often the agent has moved to each afterstate
    updates: Integers  # how often each has been backed up


def new_table(values: Floats) -> Table:
    # An entry's two counts lie side by side, so a large table pays one cache miss for both.
    visits, updates = np.zeros((len(values), 2), np.int64).T
    return Table(values, visits, updates)


class Schedule(NamedTuple):
    """A rate that is `start` at first, half that after `half_life`, a third after twice as long."""

    start: float
    half_life: float = np.inf


class Rule(NamedTuple):
    """How the agent learns."""

    alpha: Schedule  # over the updates of one afterstate
    epsilon: Schedule  # over games
    back_up_exploratory: bool


class Terms(NamedTuple):
    old_value: float
    target: float
    alpha: float
    new_value: float


@inlined
def rate(schedule: Schedule, count: int) -> float:
    return schedule.start / (1 + count / schedule.half_life)


@inlined
def back_up(table: Table, state: int, target: float, step_size: Schedule) -> Terms:
    """V(s) ← V(s) + α[V(s′) − V(s)], where `target` is V(s′)."""
    V = table.values
    alpha = rate(step_size, table.updates[state])
    old_value = V[state]
    V[state] = old_value + alpha * (target - old_value)
    table.updates[state] += 1
    return Terms(old_value, target, alpha, V[state])


@inlined
def choose_move(
    values: Floats, entries: Nodes, first: int, moves: int, epsilon: float, chance: float
) -> tuple[int, bool]:
    """An ε-greedy choice among `entries[first : first + moves]`, and whether it explores.

    `chance` is uniform in [0, 1). It breaks ties, and what is left of it decides on exploring.
    """
    best, ties, tied = -1.0, 0, 0  # `tied` is a stack of moves, four bits each
    for move in range(moves):
        value = values[entries[np.uint64(first + move)]]
        tied = tied << 4 | move if value >= best else tied
        ties = 1 if value > best else ties + (value == best)
        best = max(best, value)
    pick = int(chance * ties)
    greedy_move = tied >> 4 * pick & 15
    chance = chance * ties - pick
    if chance < epsilon and moves > 1:
        other_move = int(chance / epsilon * (moves - 1))
        return other_move + (other_move >= greedy_move), True
    return greedy_move, False


@inlined
def _sample_move(policy: Policy, node: int, moves: int, chance: float) -> int:
    chosen = 0
    for move in range(moves):
        probability = policy.rows[policy.row_of[node], move]
        chosen = move if chance >= 0 and probability > 0 else chosen
        chance -= probability
    return chosen


@inlined
def _trace_backup(trace: NDArray[np.void], ply: int, terms: Terms) -> None:
    row = trace[ply]
    row["backed_up"] = True
    row["old_value"], row["target"], row["alpha"], row["new_value"] = terms


@compiled
def play_games(
    graph: Moves,
    entries: Nodes,
    table: Table,
    rule: Rule,
    opponent: Policy,
    seats: int,
    first_game: int,
    games: int,
    rng: np.random.Generator,
    trace: NDArray[np.void],
) -> None:
    """Play and learn. `entries` has the table's entry for each of `graph.children`.

    A trace that is not empty receives the last game.
    """
    last_game = first_game + games - 1
    for game in range(first_game, last_game + 1):
        tracing = game == last_game and len(trace) > 0
        seat = game % 2 if seats == ALTERNATE else seats
        epsilon = rate(rule.epsilon, game)
        node = 0
        previous = waiting = NO_AFTERSTATE  # the last afterstates of the mover and of the other
        for ply in range(graph.cells):
            moves = graph.cells - ply
            first = graph.offset[ply] + node * moves
            chance = rng.random()
            by_agent = seat == SELF_PLAY or seat == ply % 2
            if by_agent:
                move, exploratory = choose_move(
                    table.values, entries, first, moves, epsilon, chance
                )
            else:
                move, exploratory = _sample_move(opponent, node, moves, chance), False
            node, afterstate = graph.children[first + move], entries[first + move]
            if tracing:
                row = trace[ply]
                row["move"], row["by_agent"], row["exploratory"] = move, by_agent, exploratory

            if by_agent:
                table.visits[afterstate] += 1
                if previous != NO_AFTERSTATE and (rule.back_up_exploratory or not exploratory):
                    terms = back_up(table, previous, table.values[afterstate], rule.alpha)
                    if tracing:
                        _trace_backup(trace, ply - 2, terms)
            if node >= graph.first_finished[ply + 1]:
                if waiting != NO_AFTERSTATE:
                    target = value_for_other(table.values[afterstate])
                    terms = back_up(table, waiting, target, rule.alpha)
                    if tracing:
                        _trace_backup(trace, ply - 1, terms)
                break
            previous, waiting = waiting, afterstate if by_agent else NO_AFTERSTATE


@inlined
def value_for_other(final_value: float) -> float:
    """A finished game's value for the player who did not end it: a loss, or the same draw."""
    return 0.0 if final_value == 1 else final_value
