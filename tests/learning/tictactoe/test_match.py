from dataclasses import astuple

import numpy as np
import pytest

from learning import Agent, InputError
from learning.tictactoe.match import Match
from tests.benchmarks import learning_quality


def agent_that_prefers(values, **changes):
    agent = Agent(symmetry=False, **changes)
    agent.table.values[agent.graph.nodes(values)] = list(values.values())
    return agent


def steer(match, cell, kind):
    while (move := match.agent_moves()).cell != cell or move.kind != kind:
        match.undo()
    return move


def test_a_game_with_an_exploratory_move():
    agent = agent_that_prefers({"X........": 0.6, "XO..X....": 0.8, "XOO.X.X..": 0.4})
    match = Match(agent, "O", epsilon=0.5, alpha=0.25, rng=np.random.default_rng(1))
    assert steer(match, 1, "greedy").backups == ()
    match.person_moves(2)
    (backup,) = steer(match, 5, "greedy").backups
    assert astuple(backup) == pytest.approx(("X........", "XO..X....", 0.6, 0.8, 0.25, 0.65))
    match.person_moves(3)
    assert steer(match, 7, "exploratory").backups == ()
    match.person_moves(4)
    (backup,) = steer(match, 9, "greedy").backups
    assert astuple(backup) == pytest.approx(("XOO.X.X..", "XOOOX.X.X", 0.4, 1, 0.25, 0.55))
    assert agent.value("XO..X....") == 0.8
    assert (match.winner, match.winning_cells, agent.games) == ("X", (1, 5, 9), 1)


def test_a_game_that_the_agent_loses():
    agent = agent_that_prefers({"X..O.....": 0.6, "XX.OO....": 0.7})
    agent.table.updates[agent.graph.node("XX.OO....")] = 3
    match = Match(agent, "X", epsilon=0)
    for cell in (1, 2):
        match.person_moves(cell)
        match.agent_moves()
    match.person_moves(3)
    first, last = map(astuple, match.game.backups)
    assert first == pytest.approx(("X..O.....", "XX.OO....", 0.6, 0.7, 1, 0.7))
    assert last == pytest.approx(("XX.OO....", "XXXOO....", 0.7, 0, 0.4, 0.42))


@pytest.mark.parametrize("changes", [{}, {"draw_value": 0.2, "back_up_exploratory": True}])
def test_a_match_learns_just_what_training_does(changes):
    agent = Agent(**changes).train(100, "casual", seed=1)
    for _ in range(12):
        twin, game = agent.copy(), agent.train_and_watch()
        person = "X" if game.moves[0].kind == "opponent" else "O"
        match = Match(twin, person, epsilon=0.5, rng=np.random.default_rng(1))
        for move in game.moves:
            if move.seat == person:
                match.person_moves(move.cell)
            else:
                steer(match, move.cell, move.kind)
        assert match.game == game
        assert all(map(np.array_equal, twin.table, agent.table))


@pytest.mark.parametrize("seed", range(4))
def test_undo_restores_everything(seed):
    agent, rng = Agent().train(30, seed=seed), np.random.default_rng(seed)
    match, states = Match(agent, "XO"[seed % 2], rng=rng), []
    while not match.is_finished:
        states.append(agent.copy())
        if match.is_agents_turn:
            match.agent_moves()
        else:
            match.person_moves(rng.choice(list(agent.move_values(match.position))))
    assert agent.games == 31
    for state in reversed(states):
        match.undo()
        assert all(map(np.array_equal, agent.table, state.table))
        assert agent.games == state.games


def test_undo_keeps_later_training():
    match = Match(Agent(), "O")
    match.agent_moves()
    trained = match.agent.train(100, seed=1).copy()
    match.undo()
    assert all(map(np.array_equal, match.agent.table, trained.table))


def test_a_frozen_agent_learns_nothing():
    match = Match(Agent(), "O", learning=False)
    while not match.is_finished:
        if match.is_agents_turn:
            match.agent_moves()
        else:
            match.person_moves(match.position.index(".") + 1)
    assert (match.game.backups, match.agent.games, match.agent.visited_share) == ((), 0, 0)


def test_illegal_moves_are_refused():
    match = Match(Agent(), "X")
    for mistake in (match.agent_moves, match.undo, lambda: match.person_moves(10)):
        with pytest.raises(InputError):
            mistake()
    assert match.moves == ()


@pytest.mark.parametrize("person", "XO")
def test_master_stays_unbeatable(person):
    assert learning_quality.master_holds(1, person, 50)


@pytest.mark.parametrize(("level", "most"), [("Blank", 12), ("Novice", 10)])
def test_a_punished_move_is_dropped(level, most):
    assert 1 <= learning_quality.games_to_drop_a_mistake(level, 1, epsilon=0) <= most


@pytest.mark.parametrize("patterns", [False, True])
def test_an_agent_that_takes_over_learns_what_the_first_one_did(patterns):
    first = Agent(patterns=patterns).train(50, seed=1)
    match = Match(first, epsilon=0, rng=1)
    twins = []
    while not match.is_finished:
        twins.append(first.copy())
        if match.is_persons_turn:
            match.person_moves(min(first.board.moves(match.position)))
        else:
            match.agent_moves()
    assert not np.array_equal(twins[0].V.learned, first.V.learned)
    for known, twin in enumerate(twins):
        match.hand_over(twin, known)
        assert np.array_equal(twin.V.learned, first.V.learned)
        assert twin.person_games == 1
