"""Connect Four's rules, and its solver beside an independent one."""

import random

import pytest

from learning import Agent, InputError
from learning.slices import answer_of
from learning.tictactoe.connect_four import solver
from learning.tictactoe.connect_four.strength import Tally, against, against_perfect_play
from learning.tictactoe.match import Match
from learning.tictactoe.perfect_play import finding_last_mistake, perfect_play
from learning.tictactoe.records import Move
from learning.tictactoe.rules.board import CLASSIC, to_move
from learning.tictactoe.rules.connect_four import CONNECT_FOUR, board_named
from tests.learning.tictactoe import independent_solver as independent

NAMES = {1: "win", 0: "draw", -1: "loss"}


def moves_of(board, cells):
    moves, position = [], board.empty
    for cell in map(int, cells):
        seat, position = to_move(position), board.moves(position)[cell]
        moves.append(Move(seat, cell, position, "opponent", {}, ()))
    return moves


def test_there_are_69_lines_and_discs_fall():
    assert len(CONNECT_FOUR.lines) == 69
    assert CONNECT_FOUR.marks("4453")[28:] == "...O..." + "..OXX.."


@pytest.mark.parametrize("seed", range(20))
def test_a_random_game_ends_when_the_independent_rules_say_so(seed):
    rng, position = random.Random(seed), ""
    while following := CONNECT_FOUR.moves(position):
        board = independent.board_of(position)
        assert not board.hasWin()
        assert list(following) == sorted(move + 1 for move in board.legalMoves(False, False))
        position = rng.choice(list(following.values()))
    assert independent.board_of(position).hasWin() == bool(CONNECT_FOUR.winner(position))


@pytest.mark.parametrize("name", ["connect-four", "Connect Four", "connect4", " connect_four "])
def test_its_name_as_people_type_it(name):
    assert board_named(name) == CONNECT_FOUR


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4444444", "move 7 is in column 4, which is full"),
        ("408", "from 1 to 7"),
        ("X...O....", "write the columns played"),
        ("12121213", "after X had won, on move 7"),
        (4453, "as the text"),
    ],
)
def test_an_impossible_position_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        Agent(board="connect-four").move_values(text)


def test_a_full_column_and_a_finished_game_are_refused():
    agent = Agent(board="connect-four")
    match = Match(agent)
    for _ in range(3):
        match.person_moves(4)
        match.agent_moves({4: 1.0})
    with pytest.raises(InputError, match="column 4 is full"):
        match.person_moves(4)
    with pytest.raises(InputError, match="X has won"):
        agent.best_move("1212121")


def test_the_first_moves_are_worth_what_is_published():
    published = ["loss", "loss", "draw", "win", "draw", "loss", "loss"]
    assert list(perfect_play(CONNECT_FOUR, "").values()) == published


@pytest.mark.parametrize("plies", [5, 11, 12, 13, 16, 20, 25, 30, 35, 38, 40, 41])
def test_the_solver_agrees_with_an_independent_one(plies):
    rng = random.Random(plies)
    found = filter(None, (independent.random_position(rng, plies) for _ in range(10_000)))
    for _, position in zip(range(4), found, strict=False):
        assert answer_of(solver.score(position)) == max(independent.scores(position).values())
        expected = {column: NAMES[each] for column, each in independent.results(position).items()}
        assert perfect_play(CONNECT_FOUR, position) == expected


def test_the_move_that_lost_the_game_is_found():
    # After X's 4, 4 and 5, O must block at 3 or 6. The 5 on top lets X have an open three.
    game = "4455332"
    *_, mistake = finding_last_mistake(CONNECT_FOUR, moves_of(CONNECT_FOUR, game))
    before = independent.results(game[: mistake.number - 1])
    assert NAMES[before[mistake.move.cell]] == mistake.left != mistake.had
    assert {NAMES[before[column]] for column in mistake.better} == {mistake.had}
    for ply in range(mistake.number, len(game)):
        later = independent.results(game[:ply])
        assert later[int(game[ply])] == max(later.values())


def test_in_tic_tac_toe_an_edge_reply_to_the_centre_loses():
    *_, mistake = finding_last_mistake(CLASSIC, moves_of(CLASSIC, "5219734"))
    assert mistake[:1] + mistake[2:] == (2, "draw", "loss", (1, 3, 7, 9))
    *_, mistake = finding_last_mistake(CLASSIC, moves_of(CLASSIC, "513746289"))
    assert mistake is None


def test_perfect_play_always_succeeds_and_a_drawing_first_move_never_wins():
    def perfect(position):
        return max(scores := independent.scores(position), key=scores.get)

    *_, tally = against_perfect_play(perfect, 3, seed=1)
    assert tally == Tally(wins=3)
    *_, tally = against_perfect_play(lambda position: perfect(position) if position else 3, 2, 1)
    assert tally == Tally(draws=2)
    *_, tally = against_perfect_play(lambda _: 1, 5, seed=1)
    assert tally == Tally(losses=5)


def test_a_game_is_scored_for_the_agents_seat():
    assert [*against(lambda _: 1, lambda _: 2, "X", 2)][-1] == Tally(wins=2)
    assert [*against(lambda _: 1, lambda _: 2, "O", 1)][-1] == Tally(losses=1)


def test_the_interval_is_wilsons():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
    assert Tally(81, 0, 182).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Tally(0, 0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)
