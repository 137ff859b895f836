import csv
import json
import signal

import pytest

from learning import Agent, InputError
from learning.tictactoe.players import levels
from learning.tictactoe.storage.agent_list import AgentList

BLANK = "Blank Connect Four"
TRAIN = ("train", "--board", "connect-four", "--seed", 1)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("agents") / "four.npz"
    Agent(board="connect-four").train(3_000, seed=1).save(path)
    return path


def test_a_run_that_is_resumed_equals_one_in_python(valuelab, tmp_path):
    out = tmp_path / "a.npz"
    report = valuelab(*TRAIN, "--games", 100, "--lambda", 0.5, "--out", out).out
    assert "Sampled from 200 games as X against perfect play" in report
    resumed = valuelab("train", "--resume", out, "--games", 50, "--out", out, "--json")
    assert json.loads(resumed.out)["evaluation"]["X"]["games"] == 200
    agent = Agent(board="connect-four", lam=0.5).train(150, seed=1)
    assert Agent.load(out).move_values("44") == agent.move_values("44")


def test_ctrl_c_saves(valuelab, monkeypatch):
    training = Agent.training

    def interrupted(agent, games):
        for done in training(agent, games):
            signal.raise_signal(signal.SIGINT)
            yield done

    monkeypatch.setattr(Agent, "training", interrupted)
    assert "--resume" in valuelab(*TRAIN, "--games", 10**7, status=130).err
    assert json.loads(valuelab("values", "Trained", "4", "--json").out)["value"] != 0.5


def test_the_learning_curve(valuelab, tmp_path):
    printed = valuelab(*TRAIN, "--games", 10, "--csv", "--plot", tmp_path / "a.svg")
    last = list(csv.DictReader(printed.out.splitlines()))[-1]
    assert last["games"] == "10"
    assert float(last["random_low"]) < float(last["random_score"]) < float(last["random_high"])
    assert "<svg" in (tmp_path / "a.svg").read_text("utf-8")


def test_patterns_on_a_small_board_are_evaluated_exactly(valuelab):
    report = valuelab("train", "--patterns", "--games", 300, "--seed", 1).out
    assert "Exact chances against random" in report
    agent = Agent(patterns=True).train(300, seed=1)
    rows = list(csv.DictReader(valuelab("values", "Trained", "--csv").out.splitlines()))
    assert all(float(r["value"]) == pytest.approx(agent.value(r["position"])) for r in rows[::50])
    assert "Its favourite is cell" in valuelab("values", "Trained").out


def test_every_format_and_python_give_the_same_sample(valuelab, trained):
    words = ("evaluate", trained, "--opponent", "casual", "--games", 30, "--seed", 2)
    sample = Agent.load(trained).evaluate("casual", games=30, seed=2)
    assert json.loads(valuelab(*words, "--json").out)["O"]["wins"] == sample.o.wins > 15
    assert f"O,30,{sample.o.wins}," in valuelab(*words, "--csv").out
    for shown in (valuelab(*words).out, repr(sample), sample._repr_html_()):
        assert "Sampled from 30 games in each seat against casual" in shown


def test_players_who_never_vary_do_not_replay_one_game(trained):
    agent, seen = Agent.load(trained), set()

    def twin(position):
        seen.add(position[:4])
        return agent.best_move(position)

    sample = agent.evaluate(twin, games=40, seed=1)
    assert len(seen) > 60
    assert min(sample.x.wins, sample.x.losses) > 0
    assert "4 random moves" in repr(agent.evaluate(trained, games=1))


def test_values_stand_beside_the_published_results_of_the_first_moves(valuelab, trained):
    result = json.loads(valuelab("values", trained, "--json").out)
    results = [move["perfect_play"] for move in result["moves"]]
    assert results == ["loss", "loss", "draw", "win", "draw", "loss", "loss"]
    why, favourite = result["why"], result["moves"][result["best_move"] - 1]
    shares = sum(reason["share"] for reason in why["reasons"])
    assert 0.5 + shares + why["rest"] == pytest.approx(favourite["value"])
    assert f"{favourite['value']:.4f} = 0.5" in " ".join(valuelab("values", trained).out.split())


def test_looking_ahead_sees_a_threat_that_blank_values_miss(valuelab):
    printed = valuelab("values", BLANK, "41414", "--look-ahead", "--csv")
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert {row["value"] for row in rows} == {"0.5"}
    assert [row["column"] for row in rows if float(row["look_ahead"]) > 0] == ["4"]


def test_a_notebook_shows_the_board_and_each_column(trained):
    agent = Agent.load(trained)
    html = agent.position("444444")._repr_html_()
    assert (html.count(">X<"), html.count(">O<"), html.count("full")) == (3, 3, 1)
    assert f"{agent.move_values('444444')[3]:.3f}" in html
    assert f"{agent.move_values('')[4]:.3f}" in agent._repr_html_()


def test_a_slow_level_is_trained_once(valuelab, monkeypatch):
    monkeypatch.setitem(levels.PATTERN_GAMES, "Master", 20)
    monkeypatch.setattr(levels, "_MANY_PATTERN_GAMES", 20)
    first = valuelab("values", "master connect four", "--json")
    assert AgentList().as_far_as_trained("Master Connect Four").games == 20
    monkeypatch.delattr(levels.Level, "untrained")
    assert valuelab("values", "Master Connect Four", "--json") == (first.out, "")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((*TRAIN, "--preset", "book"), "is for a table"),
        ((*TRAIN, "--draw-value", 0), "draw value is 0.5"),
        ((*TRAIN, "--opponent", "random"), "self-play only"),
        ((*TRAIN, "--line", 3), "a line of 4"),
        ((*TRAIN, "--lambda", 2), "lambda"),
        ((*TRAIN, "--resume", "Blank"), "keeps its board"),
        (("train", "--resume", BLANK, "--board", "3x3"), "keeps its board"),
        (("train", "--resume", "Blank", "--patterns"), "has a table"),
        (("train", "--lambda", 0.5), "has a table"),
        (("train", "--opponent", "Master Connect Four"), "plays Connect Four"),
        (("evaluate", "Blank", "--opponent", BLANK), "plays Connect Four"),
        (("evaluate", "Blank", "--games", 10), "evaluated exactly"),
        (("evaluate", BLANK, "--opponent", "Novice"), "plays tic-tac-toe"),
        (("evaluate", BLANK, "--opponent", "noisy:0.2"), "only tic-tac-toe"),
        (("evaluate", BLANK, "--opponent", "nobody"), "choose perfect"),
        (("evaluate", BLANK, "--games", 0), "games"),
        (("values", BLANK, "X...O...."), "the columns played"),
        (("values", BLANK, "4444444"), "full"),
        (("values", BLANK, "1212121"), "X has won"),
        (("values", BLANK, "12121212"), "play went on"),
        (("values", "Blank", "4453"), "not a position on the 3x3 board"),
        (("values", "Blank", "--look-ahead"), "only in Connect Four"),
        (("compare", "--board", "connect-four"), "far too many"),
        (("compare", "--opponent", BLANK), "plays Connect Four"),
    ],
)
def test_mistakes(valuelab, words, cause):
    assert cause in valuelab(*words, status=2).err


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda agent: agent.badge("X"), "Connect Four has far too many"),
        (lambda agent: agent.cells_that_beat("4"), "Connect Four has far too many"),
        (lambda agent: agent.exact(), "learns patterns"),
        (lambda agent: agent.move_values("1212121"), "X has won"),
        (lambda agent: agent.why("444444", 4), "column 4 is full"),
        (lambda agent: agent.evaluate(Agent()), "plays tic-tac-toe"),
        (lambda agent: agent.evaluate(lambda _: 8), "no column 8"),
        (lambda agent: Agent().evaluate(agent), "plays Connect Four"),
    ],
)
def test_mistakes_in_python(call, cause):
    with pytest.raises(InputError, match=cause):
        call(Agent(board="connect-four"))
