import numpy as np
import pytest

from learning import Agent
from learning.tictactoe.analysis.table_view import (
    NO_GAME,
    before_last_backup,
    moments,
    table_snapshot,
)


def values_of(picture):
    return np.concatenate([tiles.values for tiles in picture.mosaic])


@pytest.mark.parametrize("opponent", ["self", "casual", "first-free"])
def test_a_game_is_taken_back_to_the_table_before_it_and_leaves_no_trace(opponent):
    agent = Agent().train(40, opponent, seed=3)
    for _ in range(10):
        before = agent.copy()
        game = agent.train_and_watch()
        after = agent.copy()
        start = table_snapshot(agent, game, NO_GAME)
        assert np.array_equal(values_of(start), before.table.values[1:])
        assert start.visited_share == before.visited_share
        assert all(map(np.array_equal, agent.table, after.table))


def test_each_moment_adds_at_most_one_backup_which_changes_one_value():
    agent = Agent().train(200, seed=5)
    game = agent.train_and_watch()
    stages = moments(game)
    assert stages[-1] == game
    assert [
        stage.backups[-1] for stage in stages if stage.moves and stage.moves[-1].backups
    ] == list(game.backups)
    for stage in (stage for stage in stages if stage.moves and stage.moves[-1].backups):
        backup = stage.backups[-1]
        entry = agent.graph.node(backup.position) - 1
        earlier = values_of(table_snapshot(agent, game, before_last_backup(stage)))
        later = values_of(table_snapshot(agent, game, stage))
        assert (earlier[entry], later[entry]) == (backup.old_value, backup.new_value)
        assert np.array_equal(np.delete(earlier, entry), np.delete(later, entry))
