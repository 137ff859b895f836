from functools import cache

import pytest

from learning import Agent, InputError
from learning.slices import answer_of
from learning.tictactoe.analysis.mistakes import counting_mistakes
from learning.tictactoe.experiments import experimenting
from learning.tictactoe.generalization import running
from learning.tictactoe.rules.board import CLASSIC

LINES = ("012", "345", "678", "036", "147", "258", "048", "246")


def has_line(position):
    return any({position[int(cell)] for cell in line} in ({"X"}, {"O"}) for line in LINES)


def following(position):
    mark = "X" if position.count(".") % 2 else "O"
    free = [] if has_line(position) else [at for at in range(9) if position[at] == "."]
    return [position[:at] + mark + position[at + 1 :] for at in free]


@cache
def minimax(position):
    """For the player who has just moved."""
    return 1 if has_line(position) else -max(map(minimax, following(position)), default=0)


def mistakes_of(agent):
    """For visited and unvisited positions, the chance of a mistake in each that allows one."""
    chances, layer, visited = {True: [], False: []}, {"........."}, {"........."}
    while layer:
        for position in layer:
            options = agent.options(position).values()
            visited |= {option.position for option in options if option.visits}
            results = {after: minimax(after) for after in following(position)}
            if len(set(results.values())) > 1:
                top = max(option.value for option in options)
                best = [results[option.position] for option in options if option.value == top]
                wrong = sum(result < max(results.values()) for result in best)
                chances[position in visited].append(wrong / len(best))
        layer = {after for position in layer for after in following(position)}
    return chances[True], chances[False]


@pytest.mark.parametrize("patterns", [False, True])
def test_mistakes_are_those_that_a_plain_minimax_counts(patterns):
    agent = Agent(symmetry=False, patterns=patterns).train(200, seed=1)
    found = answer_of(counting_mistakes(agent.graph, agent.V.of_every_position(), agent.V.visits))
    visited, unvisited = mistakes_of(agent)
    assert min(sum(visited), sum(unvisited)) > 0
    assert (found.visited, found.unvisited) == (len(visited), len(unvisited))
    assert (found.in_visited, found.in_unvisited) == pytest.approx((sum(visited), sum(unvisited)))
    assert found.rate == pytest.approx(sum(visited + unvisited) / len(visited + unvisited))


def test_each_point_is_the_median_of_agents_trained_alone():
    *_, findings = running(3, 30, seed=4, board=CLASSIC)
    table, patterns = findings.panels[0].series
    assert (patterns.games, table.games[-1]) == ((10, 30), 3_000)
    for line, has_patterns in ((table, False), (patterns, True)):
        agents = (Agent(patterns=has_patterns).train(line.games[-1], seed=s) for s in (4, 5, 6))
        counts = (counting_mistakes(a.graph, a.V.of_every_position(), a.V.visits) for a in agents)
        assert findings.line(line)[-1] == sorted(answer_of(each).rate for each in counts)[1]
    # On so small a board the table soon visits everything, and the caption claims nothing.
    assert table.median[-1] < patterns.median[-1]
    assert findings.caption.startswith("It is too early")


def test_on_4x4_the_patterns_beat_a_table_that_plays_a_hundred_times_as_much():
    *_, findings = experimenting("generalization", seeds=2, games=1_000, seed=1)
    table, patterns = findings.panels[0].series
    assert patterns.high[-1] < table.low[-1] / 2
    assert findings.caption.startswith("Yes")
    assert "after 100,000 the table" in findings.caption


def test_more_seeds_than_memory_allows_are_refused():
    with pytest.raises(InputError, match="the limit is 10"):
        next(experimenting("generalization", seeds=30))
