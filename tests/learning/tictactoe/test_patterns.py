"""The agent whose value is a sum of patterns: its rule, what it learns, and looking ahead."""

import math
import random
import zlib
from functools import cache
from itertools import chain

import numpy as np
import pytest

from learning import Agent, InputError
from learning.compiled import compiling
from learning.tictactoe.connect_four import look_ahead
from learning.tictactoe.match import Match
from learning.tictactoe.patterns.layout import groups_of
from learning.tictactoe.players.levels import Level
from learning.tictactoe.rules.connect_four import CONNECT_FOUR
from learning.tictactoe.td import Schedule
from tests.learning.tictactoe import independent_solver as independent

BOARDS = ["connect-four", "3x3", "3x4"]


@cache
def _trained(board, games):
    return Agent(board=board, patterns=True).train(games, seed=1)


def trained(board="connect-four", games=3_000):
    return _trained(board, games).copy()


def random_positions(board, count, seed=1):
    rng, positions = random.Random(seed), []
    while len(positions) < count:
        position = board.empty
        while following := board.moves(position):
            positions.append(position)
            position = rng.choice(list(following.values()))
    return positions


def mirrored(position):
    return "".join(str(8 - int(column)) for column in position)


def test_two_fillings_share_a_weight_only_if_the_pattern_sees_the_same():
    agent, seen_at, index_of = Agent(board="connect-four"), {}, {}
    groups = groups_of(CONNECT_FOUR, True)
    views = [(number, cells) for number, group in enumerate(groups) for cells in group]
    positions = random_positions(CONNECT_FOUR, 300)
    for position, active in zip(positions, agent.patterns.active(positions).tolist(), strict=True):
        marks = CONNECT_FOUR.marks(position) + "X" * 7  # a floor under the bottom row
        for (group, cells), index in zip(views, active, strict=True):
            filling = [marks[c - 1].replace(".", ".."[: 1 + (marks[c + 6] == ".")]) for c in cells]
            seen = len(position) % 2, group, *filling
            assert seen_at.setdefault(index, seen) == seen
            assert index_of.setdefault(seen, index) == index


def test_mirrored_positions_have_one_value():
    agent = trained()
    for position in random_positions(CONNECT_FOUR, 50):
        assert agent.value(position) == pytest.approx(agent.value(mirrored(position)), abs=1e-12)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("lam", [0, 0.7, 1])
def test_a_games_backups_are_the_lambda_return_worked_out_afresh(board, lam):
    agent = trained(board)
    agent.change(lam=lam, epsilon=0.3)
    weights, squares = (array.copy() for array in agent.patterns.network)
    game = agent.train_and_watch()
    target = value = 1 if game.winner else 0.5
    pairs = list(zip(game.moves, game.moves[1:], strict=False))[::-1]
    for (move, reply), backup in zip(pairs, game.backups, strict=True):
        if reply.kind == "exploratory":
            target = 1 - max(reply.options.values())
        else:
            target = (1 - lam) * (1 - value) + lam * (1 - target)
        [active] = agent.patterns.active([move.position])
        value = 1 / (1 + math.exp(-weights[active].sum()))
        assert (backup.position, backup.old_value) == (move.position, pytest.approx(value))
        assert backup.target == pytest.approx(target)
        assert backup.new_value == agent.value(move.position)
        for index in active:
            squares[index] += (target - value) ** 2
            weights[index] += (
                agent.settings.alpha.start * (target - value) / (1 + squares[index]) ** 0.5
            )
    np.testing.assert_allclose(agent.V.learned, weights, atol=1e-12)


@pytest.mark.parametrize("board", BOARDS)
def test_a_seed_gives_the_same_weights_however_it_is_run(board, tmp_path):
    with compiling(False):
        plain = Agent(board=board, patterns=True).train(6, seed=4)
    with compiling(True):
        Agent(board=board, patterns=True).train(3, seed=4).save(tmp_path / "agent.npz")
        resumed = Agent.load(tmp_path / "agent.npz")
        resumed.train_and_watch(3)
    assert plain.V.learned.any()
    assert np.array_equal(plain.patterns.network, resumed.patterns.network)
    assert np.array_equal(plain.V.visits, resumed.V.visits)


def test_visits_are_those_of_the_games_played():
    agent = Agent(board="3x3", patterns=True, symmetry=False).train(0, seed=1)
    positions = [move.position for _ in range(5) for move in agent.train_and_watch().moves]
    assert agent.V.visits.sum() == len(positions)
    assert all(agent.V.visits[agent.graph.node(p)] == positions.count(p) for p in positions)


def test_patterns_master_tic_tac_toe():
    strength = trained("3x3", 20_000).evaluate()
    assert strength.x.unbeatable
    assert strength.o.unbeatable


def test_self_play_alone_learns_to_beat_perfect_play():
    assert independent.success(trained(games=300_000).best_move, 25, seed=1) >= 0.8


def test_it_learns_from_losing_to_a_person_and_undo_takes_that_back():
    agent = trained()
    before, match = agent.V.learned.copy(), Match(agent, epsilon=0)
    value = agent.value("121212")
    for _ in range(3):
        match.person_moves(1)
        match.agent_moves({2: 1.0})
    assert np.array_equal(agent.V.learned, before)
    assert len(match.person_moves(1).backups) == 6
    assert agent.value("121212") < value
    assert agent.person_games == 1
    match.undo()
    assert np.array_equal(agent.V.learned, before)
    assert agent.person_games == 0


@pytest.mark.parametrize("board", BOARDS)
def test_why_adds_up_to_the_value(board):
    agent = trained(board)
    patterns = {tuple(sorted(cells)) for cells in chain(*groups_of(agent.board, True))}
    for position in random_positions(agent.board, 30):
        for move, value in agent.move_values(position).items():
            why = agent.why(position, move)
            assert 0.5 + sum(reason.share for reason in why.reasons) + why.rest == pytest.approx(
                value
            )
            if not agent.board.is_finished(why.position):
                assert 1 / (1 + math.exp(-why.total)) == pytest.approx(value)
            for reason in why.reasons:
                assert reason.cells in patterns
                assert reason.share * reason.weight > 0


def minimax(agent, position, depth):
    """The best sum for the player to move, by a search of every line that does not lose at once."""
    following = CONNECT_FOUR.moves(position).values()
    safe = [
        p for p in following if not any(map(CONNECT_FOUR.winner, CONNECT_FOUR.moves(p).values()))
    ]
    if not safe:
        return len(position) + 2 - look_ahead.WON
    depth -= len(safe) > 1
    if depth <= 0 and len(safe) > 1:
        return agent.V.learned[agent.patterns.active(safe)].sum(axis=1).max()
    return max(-minimax(agent, after, depth) for after in safe)


@pytest.mark.parametrize("position", ["", "4453", "4444441"])
def test_alpha_beta_finds_what_plain_minimax_does(position, monkeypatch):
    monkeypatch.setattr(look_ahead, "FAR_WORSE", math.inf)
    agent = trained()
    with compiling(False):
        outlook = next(each for each in agent.looking_ahead(position) if each.plies == 4)
    for column, after in CONNECT_FOUR.moves(position).items():
        if not any(map(CONNECT_FOUR.winner, CONNECT_FOUR.moves(after).values())):
            assert outlook.totals[column] == pytest.approx(-minimax(agent, after, 3))


@pytest.mark.parametrize("plies", [30, 34, 38, 40, 41])
def test_near_the_end_even_an_untrained_search_makes_no_mistake(plies):
    rng, agent = random.Random(plies), Agent(board="connect-four")
    found = filter(None, (independent.random_position(rng, plies) for _ in range(10_000)))
    for _, position in zip(range(6), found, strict=False):
        results = independent.results(position)
        assert results[agent.best_move(position, look_ahead=True)] == max(results.values())


def test_a_search_keeps_to_its_budget_and_repeats():
    first, again = ([*look_ahead.looking_ahead(trained().patterns, "44", 50_000)] for _ in "12")
    assert first == again
    assert 5_000 < first[-1].positions <= 50_000


def test_a_saved_agent_is_small_and_a_damaged_one_is_refused(tmp_path):
    trained().save(path := tmp_path / "agent.npz")
    assert path.stat().st_size < 20e6
    with np.load(path) as saved:
        arrays = dict(saved)
    for weights, cause in ((arrays["weights"] * np.nan, "range"), (np.zeros(3), "length")):
        np.savez(path, **arrays | {"weights": weights})
        with pytest.raises(InputError, match=cause):
            Agent.load(path)


@pytest.mark.parametrize("name", ["Novice Connect Four", "Master 4x4 patterns", "Blank patterns"])
def test_levels_with_patterns_keep_their_names(name):
    assert Level.named(name.lower()).name == name
    assert Level.named(name).patterns


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"patterns": False}, "it has patterns"),
        ({"draw_value": 0}, "draw value is 0.5"),
        ({"alpha": Schedule(0.1, 10)}, "no half-life"),
        ({"lam": 2}, "lambda must be"),
        ({"line": 5}, "a line of 4"),
    ],
)
def test_settings_that_do_not_suit_patterns(changes, cause):
    with pytest.raises(InputError, match=cause):
        Agent(board="connect-four", **changes)


@pytest.mark.parametrize(
    ("board", "position", "checksum"),
    [("connect-four", "4453322171", 2739389542), ("4x4", "XO..X.O...X.O...", 1356427687)],
)
def test_the_weights_stand_where_format_2_has_them(board, position, checksum):
    """Saved agents hold bare weights: other shapes, or another order, need a new format."""
    active = Agent(board=board, patterns=True).patterns.active([position])
    assert zlib.crc32(active.astype("<i4").tobytes()) == checksum
