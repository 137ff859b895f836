import numpy as np
import pytest

from learning import Agent, cores
from learning.tictactoe.experiments import EXPERIMENTS, experimenting


def findings(name, games=20_000):
    return list(experimenting(name, seeds=4, games=games, seed=1))[-1]


def lasts(panel):
    return [line.last for line in panel.series]


def test_self_play_is_safer_but_exploits_less():
    weak, strong, unbeatable = map(lasts, findings("self-play", 100_000).panels)
    assert weak[0] < weak[1]
    assert strong[0] == pytest.approx(0.5)
    assert unbeatable == [1, 0]


def test_sharing_is_faster_but_wrong_about_a_lopsided_opponent():
    fair, _, errors = map(lasts, findings("symmetry").panels)
    assert fair[0] > fair[1]
    assert errors[0] > errors[1]


def test_never_exploring_trails():
    result = findings("greedy")
    scores, visited, _ = map(lasts, result.panels)
    assert scores[0] < scores[2]
    assert visited == sorted(visited)
    assert f"ε = 0 only {scores[0]:.3f}" in result.caption


def test_backing_up_exploration_learns_the_exploring_policy():
    greedy, exploring, opening = map(lasts, findings("exploratory-backups").panels)
    assert greedy[0] > greedy[1]
    assert exploring[0] < exploring[1]
    assert opening[0] > opening[1]


def test_only_a_falling_alpha_converges():
    result = findings("step-size", 100_000)
    assert lasts(result.panels[0]) == sorted(lasts(result.panels[0]))
    assert "still shrinking with falling α" in result.caption
    assert "steady with α = 0.5" in result.caption


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_caption_answers_only_once_the_games_bear_the_answer_out(name):
    captions = [found.caption for found in experimenting(name, seeds=4, seed=1) if found.caption]
    assert captions[0].startswith("It is too early to tell.")
    assert "too early" not in captions[-1]


def test_a_series_summarises_ordinary_runs(monkeypatch):
    result = findings("step-size", 300)
    strengths = [
        Agent().train(300, "noisy:0.2", seed=seed).evaluate("noisy:0.2") for seed in (1, 2, 3, 4)
    ]
    scores = [(strength.x.score + strength.o.score) / 2 for strength in strengths]
    line = result.panels[1].series[0]
    assert (line.last, line.low[-1]) == pytest.approx((np.mean(scores), np.percentile(scores, 10)))
    monkeypatch.setattr(cores, "CORES", 1)
    assert findings("step-size", 300) == result
