import re
import threading

import numpy as np
import pytest

from game.screens.screen import Request
from game.screens.train import measurements
from game.screens.train.pace import SPEEDS
from game.screens.train.setup import Setup
from game.screens.train.trainer import Trainer
from game.ui.jobs import Jobs
from learning import Agent
from learning.tictactoe.rules.board import Board
from learning.tictactoe.settings import Settings
from learning.tictactoe.storage.agent_list import AgentList
from learning.tictactoe.td import Schedule

SPEED_INDEX = {speed.label: index for index, speed in enumerate(SPEEDS)}


@pytest.fixture
def user(open_window):
    user = open_window("train", reduced_motion=True)
    unfold(user)
    user.click("transport.reset")
    user.finish_jobs()
    return user


def agent_of(user):
    return user.screen.state.playback.trainer.agent


def unfold(user):
    for fold, inside in (("train.learning", "train.symmetry"), ("train.more", "train.limit")):
        if inside not in user.controls:
            user.click(fold)


def run_to(user, games, speed="Flat out"):
    unfold(user)
    user.enter("train.limit", f"{games:,}")
    user.choose("transport.speed", SPEED_INDEX[speed])
    user.click("transport.play")
    while user.screen.moving:
        user.app.update(user.dt)
    user.finish_jobs()


def press(user, *keys):
    for key in keys:
        user.press(key)
        user.finish_jobs()


def is_like_headless(agent, opponent="self", seat=None, **settings):
    headless = Agent(**settings).train(agent.games, opponent, seat, agent.seed)
    return all(map(np.array_equal, agent.table, headless.table))


def saved():
    agents = AgentList()
    return {name: agents.open(name).games for name in agents.names()[4:]}


def test_a_seed_gives_the_headless_table_however_it_is_watched(user):
    user.press("space")
    user.wait(2)
    user.press(*"-" * len(SPEEDS))
    for _ in SPEEDS:
        user.press("+")
        user.wait(0.4)
        press(user, "space", "left", "right", "right", "space")
    press(user, "space", *["left"] * 25, *["right"] * 5)
    assert agent_of(user).games > 1_000
    assert is_like_headless(agent_of(user))


def test_threads_give_the_same_table_and_none_outlives_the_window(open_window):
    threads = set(threading.enumerate())
    user = open_window("train", threaded=True)
    user.choose("transport.speed", SPEED_INDEX["Flat out"])
    user.press("space")
    while agent_of(user).games < 300_000:
        user.frame()
    user.app.close()
    assert set(threading.enumerate()) <= threads
    assert saved() == {"Self-play": agent_of(user).games}
    assert is_like_headless(AgentList().open("Self-play"))


def test_one_press_goes_from_a_slow_first_backup_to_unbeatable_and_pauses(user):
    playback, seconds, on_a_backup = user.screen.state.playback, 0, 0
    user.press("space")
    while playback.pace.transport.playing:
        user.app.update(user.dt)
        backup = playback.viewer and playback.viewer.backup
        seconds += user.dt
        on_a_backup += user.dt * bool(backup and backup.new_value != backup.old_value)
    agent, strength = agent_of(user), agent_of(user).evaluate()
    assert on_a_backup >= 3
    assert 15 < seconds < 40  # on the screen's own clock
    assert (strength.x.unbeatable, strength.o.unbeatable) == (True, True)
    assert f"After {agent.games:,} games it is unbeatable" in user.text()
    assert is_like_headless(agent)
    ended_at = agent.games
    user.press("space")
    user.wait(3)
    assert agent.games > 2 * ended_at


def test_the_default_speed_rises_even_if_no_backup_changes_anything(user):
    user.click("train.alpha.schedule.constant")
    user.enter("train.alpha.number", "0")
    user.finish_jobs()
    user.click("transport.play")
    for _ in range(400):
        user.app.update(user.dt)
    assert agent_of(user).games > 100


def test_every_setting_reaches_the_agent(user):
    user.choose("train.opponent", "noisy")
    user.enter("train.opponent.noise.number", "1/2")
    user.click("train.seat.o")
    user.enter("train.epsilon.number", "0.25")
    user.click("train.epsilon.schedule.falling")
    user.enter("train.epsilon.half-life", "1,500")
    user.click("train.alpha.schedule.constant")
    user.enter("train.alpha.number", "0.3")
    user.enter("train.draw.number", "0.2")
    user.click("train.symmetry")
    user.click("train.exploratory")
    user.enter("train.seed", "77")
    user.finish_jobs()
    run_to(user, 2_000)
    agent = agent_of(user)
    assert (agent.games, agent.seed) == (2_000, 77)
    assert is_like_headless(
        agent, "noisy:0.5", "O", alpha=0.3, epsilon=Schedule(0.25, 1_500), draw_value=0.2,
        symmetry=False, back_up_exploratory=True,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("train.epsilon.number", "1.5", "from 0 to 1"),
        ("train.draw.number", "1", "from 0 to 0.99"),
        ("train.seed", "2.5", "whole number"),
        ("train.limit", "-3", "from 1 to"),
    ],
)
def test_a_bad_setting_is_refused_and_the_run_stays(user, field, text, cause):
    run_to(user, 50)
    user.enter(field, text)
    user.finish_jobs()
    assert cause in user.messages
    assert agent_of(user).games == 50


@pytest.mark.parametrize("typed", ["20000", "20,000", "20 000", "2e4", "20K", "0.02m"])
def test_a_count_is_read_as_people_type_it(user, typed):
    user.enter("train.limit", typed)
    assert user.screen.state.playback.limit == 20_000


def test_the_formula_is_that_of_a_real_backup(user):
    run_to(user, 300)
    user.enter("train.limit", "")
    before = agent_of(user).copy()
    while not (user.screen.state.playback.viewer and user.screen.state.playback.viewer.backup):
        user.click("transport.step")
    backup = user.screen.state.playback.viewer.backup
    alpha = 2 / (2 + before.table.updates[before.graph.node(backup.position)])
    old, target = before.value(backup.position), before.value(backup.target_position)
    result = re.search(r"V\(s\) ← [\d.]+ \+ .*?\) = ([\d.]+)", user.text())[1]
    assert float(result) == pytest.approx(old + alpha * (target - old), abs=0.005)


def test_in_self_play_the_arrows_of_x_are_above_those_of_o(user):
    user.enter("train.epsilon.number", "0")
    user.finish_jobs()
    run_to(user, 300)
    user.choose("transport.speed", 0)
    user.frame()
    arrows = {int(key[7:]): c.box.y for key, c in user.controls.items() if c.group == "backup"}
    of_x, of_o = ([y for move, y in arrows.items() if move % 2 == odd] for odd in (1, 0))
    assert max(of_x) < min(of_o)


def test_stepping_back_shows_each_earlier_frame_again(user):
    def picture():
        state = user.screen.state
        values = np.concatenate([tiles.values for tiles in state.playback.snapshot.mosaic])
        return (
            state.playback.games,
            state.playback.viewer.moment,
            values.tolist(),
            state.playback.snapshot.visited_share,
        )

    pictures = []
    for _ in range(30):
        pictures.append(picture())
        press(user, "page down")
    for earlier in reversed(pictures):
        press(user, "page up")
        assert picture() == earlier
    assert user.controls["transport.back"].press is None


def test_a_hidden_result_is_nowhere_in_the_table_and_the_run_waits(user):
    state = user.screen.state
    user.press("p", *"----", "space")
    while not (state.playback.awaits_guess and state.playback.viewer.backup.new_value != 0.5):
        if state.playback.awaits_guess:
            user.click("quiz.reveal")
        user.frame()
    backup = state.playback.viewer.backup
    entry = agent_of(user).graph.node(backup.position) - 1

    def in_mosaic():
        return np.concatenate([tiles.values for tiles in state.playback.snapshot.mosaic])[entry]

    user.wait(1)
    assert (state.playback.viewer.backup, in_mosaic()) == (backup, 0.5)
    assert "= ?" in user.text()
    user.enter("quiz.guess", str(backup.new_value))
    assert "Right" in user.text()
    assert in_mosaic() == backup.new_value


def test_the_curves_are_exact_and_stand_beside_the_best_possible(user):
    run_to(user, 100_000)
    text, curves = user.text(), user.screen.state.playback.curves
    assert "win 91.6%" in text  # 866/945
    assert f"as X (best possible {383 / 384:.4f})" in text
    assert f"as O (best possible {1819 / 1890:.4f})" in text
    assert "Self-play settles just under" in text
    since = int(re.search(r"Unbeatable since game ([\d,]+)", text)[1].replace(",", ""))
    last_beaten = max(point.games for point in curves.checkpoints if point.games < since)
    for games, holds in ((since, True), (last_beaten, False)):
        strength = Agent().train(games, seed=agent_of(user).seed).evaluate("random")
        assert (strength.x.unbeatable and strength.o.unbeatable) == holds
    openings = agent_of(user).move_values(".........").values()
    assert " ".join(f"{value:.2f}" for value in openings) in text


def test_a_tile_shows_its_position_by_mouse_and_by_keyboard(user):
    run_to(user, 500)
    agent = agent_of(user)
    user.point_at("train.mosaic", 0.001, 0.999)
    assert f"After move 1 V = {agent.value('X........'):.3f} for X" in user.text()
    user.click("train.mosaic")
    user.press("shift+tab", "tab", "up")
    assert f"After move 1 V = {agent.value('.X.......'):.3f} for X" in user.text()
    user.press(*["right"] * 60)
    assert "After move 9" in user.text()
    assert agent.games == 500


def test_a_pinned_run_stays_under_the_next(user):
    run_to(user, 1_000)
    curves = user.screen.state.playback.curves
    user.click("train.pin")
    user.enter("train.epsilon.number", "0")
    user.finish_jobs()
    assert user.screen.state.pinned.curves == curves
    assert "Pale lines: ε 0.4;" in user.text()
    user.click("train.pin")
    assert "Pale lines" not in user.text()


def test_a_run_is_kept_once_however_often_it_is_paused_left_or_repeated(user):
    press(user, "right", "r")
    assert saved() == {}
    for games in (100, 200):
        run_to(user, games)
        press(user, "ctrl+1", "ctrl+2")
    assert saved() == {"Self-play": 200}
    press(user, "r")
    run_to(user, 50)
    user.choose("train.opponent", "noisy")
    user.finish_jobs()
    run_to(user, 70)
    press(user, "r")
    assert saved() == {"Against noisy 0.2": 70, "Self-play": 200}


def test_a_run_that_cannot_be_saved_is_saved_when_it_can(user, home):
    run_to(user, 100)
    home.mkdir(exist_ok=True)
    (home / "agents").write_text("in the way")
    press(user, "r")
    assert "not saved yet" in user.messages
    (home / "agents").unlink()
    user.app.close()
    assert saved() == {"Self-play": 100}


def test_a_run_that_the_list_never_takes_is_rescued_on_quitting(user, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_to(user, 100)
    home.mkdir(exist_ok=True)
    (home / "agents").write_text("in the way")
    press(user, "ctrl+1")
    user.app.close()
    assert "rescued agent.npz" in user.messages
    assert Agent.load(tmp_path / "rescued agent.npz").games == 100


@pytest.mark.parametrize("threaded", [False, True])
def test_play_this_agent_opens_it_in_play(open_window, threaded):
    user = open_window("train", threaded=threaded)
    run_to(user, 1_234)
    user.click("train.play")
    user.finish_jobs()
    assert user.app.tabs.name == "play"
    assert "1,234 games played" in user.text()
    assert saved() == {"Self-play": 1_234}


def test_a_saved_agent_goes_on_as_it_would_headless(open_window):
    AgentList().add(Agent(epsilon=0.2).train(500, "casual", seed=9), "Mine")
    user = open_window("train", request=Request(agent="Mine"))
    run_to(user, 900)
    press(user, "ctrl+1")
    assert saved() == {"Mine": 900}
    assert is_like_headless(AgentList().open("Mine"), "casual", epsilon=0.2)


def test_a_file_or_a_level_is_continued_under_another_name(open_window, tmp_path):
    Agent().train(20, seed=1).save(tmp_path / "homework.npz")
    user = open_window("train", request=Request(agent=str(tmp_path / "homework.npz")))
    run_to(user, 100)
    user.choose("train.start", "Novice")
    user.finish_jobs()
    run_to(user, 400)
    user.app.close()
    assert saved() == {"homework continued": 100, "Novice continued": 400}
    assert Agent.load(tmp_path / "homework.npz").games == 20


def test_an_unknown_agent_is_a_message(open_window):
    user = open_window("train", request=Request(agent="Nobody"))
    assert "Nobody" in user.messages
    assert "Press Run" in user.text()


def test_a_larger_board_shows_a_sample_and_how_little_is_visited(user):
    user.choose("train.board", Board(3, 4, 3))
    user.finish_jobs()
    run_to(user, 1_000)
    agent = agent_of(user)
    share = np.count_nonzero(agent.table.visits) / 28_274
    assert f"Visited {share:.1%} of 28,274 positions" in user.text()
    assert "A sample of the table" in user.text()
    assert is_like_headless(agent, board="3x4")


def test_training_does_not_wait_for_measuring_nor_pile_up_copies_for_it(monkeypatch):
    monkeypatch.setattr(measurements, "_MOST_WAITING_VALUES", 3 * 765)
    trainer, jobs = Trainer(Setup(Settings(), seed=1)), Jobs(threaded=False)
    list(trainer.playing(10_000))
    assert (trainer.agent.games, trainer.measurements.curves(10_000)) == (10_000, None)
    trainer.measurements.update(jobs)
    while jobs.busy:
        jobs.update()
    assert [point.games for point in trainer.measurements.curves(10_000).checkpoints] == [
        0,
        10,
        12,
        15,
    ]


def test_slow_opening_says_so_and_can_be_cancelled(user):
    run_to(user, 100)
    user.choose("train.start", "Master")
    user.wait(0.3)
    assert "Opening Master" in user.text()
    assert user.flaws() == []
    user.click("train.cancel")
    user.finish_jobs()
    assert agent_of(user).games == 100
    user.point_at("train.start")  # the message has pushed it out of view
    assert "A blank agent" in user.text()


def test_an_idle_screen_draws_nothing(user):
    run_to(user, 100)
    user.wait(1)
    assert not user.app.needs_frame


@pytest.mark.parametrize(
    ("size", "theme", "text_size"), [((1024, 640), "light", 1.6), ((1920, 1080), "dark", 1.0)]
)
def test_no_state_has_a_flaw(open_window, size, theme, text_size):
    user = open_window("train", size, theme=theme, text_size=text_size, reduced_motion=True)
    assert user.flaws() == []
    for board in (Board(), Board(3, 4, 3)):
        user.choose("train.board", board)
        user.finish_jobs()
        run_to(user, 20_000)
        assert user.flaws() == []
        for key in ("k", "left", "p", "p"):
            press(user, key)
            assert user.flaws() == []


def test_before_the_first_game_the_board_shows_the_openings_if_it_opens(user):
    user.choose("train.opponent", "casual")
    user.finish_jobs()
    as_both = user.text().count("0.50")
    user.click("train.seat.o")
    user.finish_jobs()
    assert as_both - user.text().count("0.50") == 9
