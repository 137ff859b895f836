import numpy as np

from learning import Agent
from learning.tictactoe.connect_four.curves import SampledCheckpoint, SampledCurves, SampledRun
from learning.tictactoe.connect_four.strength import Tally


def test_measuring_changes_nothing_and_shows_the_learning():
    agent = Agent(board="connect-four").train(0, seed=5)
    run = SampledRun(agent, sample=21)
    assert list(run.training(2_500))[-1] == 2_500
    run.measure()
    unmeasured = Agent(board="connect-four").train(2_500, seed=5)
    assert np.array_equal(agent.V.learned, unmeasured.V.learned)
    first, *_, last = points = run.curves.checkpoints
    assert [point.games for point in points] == [0, 100, 200, 500, 1_000, 2_000, 2_500]
    assert {(point.perfect.games, point.random.games) for point in points} == {(21, 21)}
    assert (first.perfect.score, first.used_share) == (0, 0)
    assert last.random.score > first.random.score


def test_it_is_strong_from_the_start_of_its_last_streak():
    def since(*wins):
        tallies = [Tally(each, 0, 10 - each) for each in wins]
        points = [SampledCheckpoint(games, t, t, 0) for games, t in enumerate(tallies)]
        return SampledCurves(tuple(points)).strong_since

    assert (since(0, 9, 7, 8, 10), since(0, 9, 7)) == (3, None)
