import pytest

from learning import Agent
from learning.tictactoe.analysis.pattern_view import during, pattern_snapshot
from learning.tictactoe.analysis.table_view import moments
from learning.tictactoe.patterns.why import why


def filling_in(board, position, cells):
    marks = board.marks(position)
    playable = {board.cell_of(position, move) for move in board.moves(position)}
    empty = {cell: "+" if cell in playable else "-" for cell in cells}
    return tuple((cell, marks[cell - 1].replace(".", empty[cell])) for cell in cells)


@pytest.mark.parametrize("name", ["connect-four", "3x4"])
def test_a_line_on_show_has_the_weight_that_it_adds_in_real_positions(name):
    agent = Agent(board=name, patterns=True, symmetry=False).train(2_000, seed=1)
    board, snapshot = agent.board, pattern_snapshot(agent)
    shown, found = dict((*snapshot.liked, *snapshot.disliked)), set()
    for seed in range(40):
        for move in agent.copy().train(0, seed=seed).train_and_watch().moves[:-1:2]:
            for reason in why(agent.patterns, move.position, 1_000).reasons:
                filling = filling_in(board, move.position, reason.cells)
                is_open = not {"X", "O"} <= set(dict(filling).values())
                if filling in shown:
                    assert shown[filling] == reason.weight
                    found.add(filling)
                elif is_open and set(reason.cells) in map(set, board.lines):
                    assert (
                        snapshot.disliked[-1].weight <= reason.weight <= snapshot.liked[-1].weight
                    )
    assert found


def test_within_a_game_the_picture_is_that_before_its_backups():
    agent = Agent(board="connect-four").train(50, seed=2)
    earlier, before = agent.copy(), pattern_snapshot(agent)
    game = agent.train_and_watch()
    *stages, end = (
        (moment, during(agent.board, game, moment, before, pattern_snapshot(agent)))
        for moment in moments(game)
    )
    for moment, snapshot in stages:
        position = moment.moves[-1].position if moment.moves else ""
        values = {} if agent.board.is_finished(position) else earlier.move_values(position)
        assert {move: o.value for move, o in snapshot.options.items()} == pytest.approx(values)
        assert snapshot.weights_in_use == before.weights_in_use
    assert end[1].weights_in_use > before.weights_in_use
