"""TD(0) on afterstates:  V(s) ← V(s) + α[V(s′) − V(s)]

`back_up` is that rule, `choose_move` is the ε-greedy policy, and `_play_game` joins them:

    on each of the agent's turns, choose a move, which leads to the afterstate s′
        if it was greedy, back up the agent's previous afterstate s towards V(s′)
    if the opponent ends the game, back up s towards the result

afterstate   the position just after a player's move. V(s) is its value for that player
backup       one update of V(s) towards a target
entry        an afterstate's index in the table, which its symmetric twins may share

After Sutton and Barto, Reinforcement Learning: An Introduction, section 1.5.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from learning.compiled import compiled, inlined, prefetch
from learning.tictactoe.graph import Floats, Integers, Moves, Nodes
from learning.tictactoe.policy import Policy

INITIAL_VALUE = 0.5
NO_AFTERSTATE = 0  # the empty board's entry: nobody's move leads there
SELF_PLAY, ALTERNATE = 2, 3  # the seats that learn, besides 0 for X and 1 for O

DIE_BITS = 21
FACES = 2**DIE_BITS
ALL_DICE = float(FACES**3)  # `dice` is a random whole number below this
BATCH = 24  # games that are scouted together
MOVES_IN_CACHE = 500_000  # a graph with more is scouted

# One row for each ply: the move made there, and the backup of the afterstate that it led to.
TRACE = np.dtype(
    [("move", "i8"), ("by_agent", "?"), ("exploratory", "?"), ("backed_up", "?")]
    + [(term, "f8") for term in ("old_value", "target", "alpha", "new_value")],
    align=True,
)
Trace = NDArray[np.void]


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


class Arena(NamedTuple):
    """Where and against whom it learns."""

    graph: Moves
    entries: Nodes  # the table's entry for each of `graph.children`
    opponent: Policy
    seats: int


class Terms(NamedTuple):
    old_value: float
    target: float
    alpha: float
    new_value: float


@inlined
def back_up(table: Table, state: int, target: float, step_size: Schedule) -> Terms:
    """V(s) ← V(s) + α[V(s′) − V(s)], where `target` is V(s′)."""
    V, s = table.values, uint64(state)  # an unsigned index spares the test for a negative one
    alpha = rate(step_size, table.updates[s])
    old_value = V[s]
    V[s] = old_value + alpha * (target - old_value)
    table.updates[s] += 1
    return Terms(old_value, target, alpha, V[s])


@inlined
def rate(schedule: Schedule, count: int) -> float:
    return schedule.start / (1 + count / schedule.half_life)


@inlined
def choose_move(
    values: Floats, entries: Nodes, first: int, moves: int, epsilon: float, dice: int
) -> tuple[int, bool]:
    """An ε-greedy choice among `entries[first : first + moves]`, and whether it explores.

    Nothing here branches on chance, because a processor cannot predict it.
    """
    best, ties, tied = -1, 0, 0  # `tied` is a stack of moves, four bits each
    for move in range(moves):
        # Values are never negative, so their bits are in the same order, and quicker to compare.
        value = int(np.float64(values[entries[uint64(first + move)]]).view(np.int64))
        tied = tied << 4 | move if value >= best else tied
        ties = (ties if value <= best else 0) + (value >= best)
        best = max(best, value)
    greedy_move = tied >> 4 * _roll(dice, 0, ties) & 15
    other_move = _roll(dice, 1, moves - 1)
    other_move += other_move >= greedy_move
    exploratory = (_roll(dice, 2, FACES) < epsilon * FACES) & (moves > 1)
    return greedy_move + exploratory * (other_move - greedy_move), exploratory


@inlined
def value_for_other(final_value: float) -> float:
    """A finished game's value for the player who did not end it: a loss, or the same draw."""
    return 0.0 if final_value == 1 else final_value


@compiled
def play_games(
    arena: Arena,
    table: Table,
    rule: Rule,
    first_game: int,
    games: int,
    rng: np.random.Generator,
    trace: Trace,
) -> None:
    """Play and learn. A trace that is not empty receives the last game."""
    end, luck, nodes = first_game + games, np.empty(BATCH), np.empty(BATCH, np.int64)
    for first in range(first_game, end, BATCH):
        batch = range(first, min(first + BATCH, end))
        for game in batch:
            luck[game - first] = rng.random()
        if len(arena.entries) > MOVES_IN_CACHE:
            _scout(arena, table, rule, first, len(batch), luck, nodes)
        for game in batch:
            tracing = game == end - 1 and len(trace) > 0
            _play_game(arena, table, rule, game, luck[game - first], trace, tracing)
    table.values[NO_AFTERSTATE], table.updates[NO_AFTERSTATE] = INITIAL_VALUE, 0


@inlined
def _play_game(
    arena: Arena, table: Table, rule: Rule, game: int, luck: float, trace: Trace, tracing: bool
) -> None:
    """One game, with its backups. In self-play both sides are the agent.

    A backup that is not due goes to `NO_AFTERSTATE`, which costs less than deciding to skip it.
    """
    graph, node = arena.graph, 0
    previous = waiting = NO_AFTERSTATE  # the last afterstates of the mover and of the other
    for ply in range(graph.cells):
        move, by_agent, exploratory = _turn(arena, table, rule, game, luck, ply, node)
        taken = uint64(_first_move(graph, ply, node) + move)
        node, afterstate = graph.children[taken], arena.entries[taken]
        if tracing:
            row = trace[ply]
            row["move"], row["by_agent"], row["exploratory"] = move, by_agent, exploratory
        if by_agent:
            table.visits[afterstate] += 1
            # After an exploratory move this gives 0, which is `NO_AFTERSTATE`.
            previous *= rule.back_up_exploratory | (not exploratory)
            terms = back_up(table, previous, table.values[afterstate], rule.alpha)
            if tracing and previous != NO_AFTERSTATE:
                _trace_backup(trace, ply - 2, terms)
        if node >= graph.first_finished[uint64(ply + 1)]:  # the other side learns the result
            terms = back_up(table, waiting, value_for_other(table.values[afterstate]), rule.alpha)
            if tracing and waiting != NO_AFTERSTATE:
                _trace_backup(trace, ply - 1, terms)
            return
        previous, waiting = waiting, afterstate if by_agent else NO_AFTERSTATE


@inlined
def _turn(
    arena: Arena, table: Table, rule: Rule, game: int, luck: float, ply: int, node: int
) -> tuple[int, bool, bool]:
    """The move at `node`, whether it is the agent's, and whether it explores."""
    moves, dice, epsilon = arena.graph.cells - ply, _dice(luck, ply), rate(rule.epsilon, game)
    seat = game & 1 if arena.seats == ALTERNATE else arena.seats
    if seat != SELF_PLAY and seat != ply & 1:
        return _sample_move(arena.opponent, node, moves, dice / ALL_DICE), False, False
    first = _first_move(arena.graph, ply, node)
    move, exploratory = choose_move(table.values, arena.entries, first, moves, epsilon, dice)
    return move, True, exploratory


# The rest is no part of the learning: fetching from memory, dice, and the trace.


@inlined
def _scout(
    arena: Arena, table: Table, rule: Rule, first: int, games: int, luck: Floats, nodes: Integers
) -> None:
    """Walk the coming games side by side, changing nothing, to fetch what they will need.

    On a large board each move waits for memory twice. Here the games do their waiting together.
    """
    graph, over = arena.graph, len(arena.entries)
    for game in range(games):
        nodes[game] = 0
    for ply in range(graph.cells - 1):
        for game in range(games):
            if nodes[game] >= graph.first_finished[ply]:
                nodes[game] = over
                continue
            row = _first_move(graph, ply, nodes[game])
            for move in range(graph.cells - ply):
                prefetch(table.values, arena.entries[uint64(row + move)])
        for game in range(games):
            if nodes[game] != over:
                move = _turn(arena, table, rule, first + game, luck[game], ply, nodes[game])[0]
                taken = uint64(_first_move(graph, ply, nodes[game]) + move)
                nodes[game] = graph.children[taken]
                row = _first_move(graph, ply + 1, nodes[game])
                prefetch(table.visits, arena.entries[taken])
                prefetch(arena.entries, row)
                prefetch(arena.entries, row + graph.cells - ply - 2)


@inlined
def _first_move(graph: Moves, ply: int, node: int) -> int:
    return int(graph.offset[uint64(ply)]) + node * (graph.cells - ply)


@inlined
def _dice(luck: float, ply: int) -> int:
    """Three dice for one ply, stirred out of its game's one random number as SplitMix64 does."""
    bits = uint64(int(luck * 2.0**53)) + uint64(ply) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return int(np.int64(bits >> uint64(1)))


@inlined
def _roll(dice: int, die: int, sides: int) -> int:
    """One of the three dice, as a whole number below `sides`."""
    face: int = dice >> die * DIE_BITS & FACES - 1
    return face * sides >> DIE_BITS


@inlined
def _sample_move(policy: Policy, node: int, moves: int, chance: float) -> int:
    chosen = 0
    for move in range(moves):
        probability = policy.rows[policy.row_of[node], move]
        chosen = move if chance >= 0 and probability > 0 else chosen
        chance -= probability
    return chosen


@inlined
def _trace_backup(trace: Trace, ply: int, terms: Terms) -> None:
    row = trace[ply]
    row["backed_up"] = True
    row["old_value"], row["target"], row["alpha"], row["new_value"] = terms
