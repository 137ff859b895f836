"""Results as a notebook shows them, as tables, and by the names of their states."""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from scipy import sparse
from traitlets.config import Config

from learning import Agent, InputError, Model, load_model, simulate, solve, to_gymnasium
from learning.markov.code_check.report import Report
from learning.markov.comparing import compare_policies
from learning.markov.learners import Learner
from learning.markov.learners.methods import method_named
from learning.markov.learners.settings import Settings
from learning.markov.learners.setup import Setup
from learning.markov.long_run import long_run
from learning.markov.model_based import plan_on
from learning.markov.races.race import Race, raced
from learning.markov.solving import policy_iteration_rounds
from learning.markov.value_iteration import iterates

EXAMPLE = Path(__file__).parents[3] / "docs/example.ipynb"
ROVER = load_model("rover-deterministic")
NAMES = ["<script>", "$\\frac$", "\x1b[31m"]
ODD = Model.from_arrays(
    [np.eye(3), np.roll(np.eye(3), 1, axis=1)],
    [0, 1, 2],
    states=NAMES,
    actions=["<script>a", "$^$"],
    name='"><script>',
)


def race_on(model):
    setup = Setup(model, method_named("sarsa"), Settings())
    return raced(Race({"<script>": setup}, 2, None, 50), seed=1)


def test_the_example_notebook_runs_and_shows_each_thing(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}), user_ns={})
    cells = [c for c in json.loads(EXAMPLE.read_bytes())["cells"] if c["cell_type"] == "code"]
    kinds = []
    for cell in cells:
        assert not cell["outputs"]
        ran = shell.run_cell("".join(cell["source"]))
        ran.raise_error()
        kinds += DisplayFormatter().format(ran.result)[0].keys() - {"text/plain"}
    html = "text/html"
    assert kinds == [html, html, html, "text/latex", "image/png", html, html, html]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "result_for",
    [
        lambda model: model,
        solve,
        lambda model: iterates(model, 2),
        policy_iteration_rounds,
        lambda model: simulate(model, seed=1),
        lambda model: Learner(model, "q-learning", seed=1),
        race_on,
        long_run,
        lambda model: plan_on(model, model),
        lambda model: compare_policies(model, "optimal", "uniform"),
    ],
)
def test_names_stay_text_in_every_result(result_for):
    result = result_for(ODD)
    html = result._repr_html_()
    assert html.count("<img") == 1
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "\x1b" not in html
    assert list(result.to_frame().index.unique()) in (NAMES, ["<script>"], [0])


def test_a_reports_text_stays_text():
    html = Report("sweep", "<a>", mistake="<b>x", case=["<i>"], line="<u>")._repr_html_()
    assert all(f"&lt;{tag}&gt;" in html for tag in "abiu")


def test_results_are_looked_up_by_state():
    solution = solve(ROVER)
    assert solution["s4"] == solution[3] == pytest.approx(20 / 2**3)
    assert dict(solution) == pytest.approx(
        {"s1": 2, "s2": 1, "s3": 1.25, "s4": 2.5, "s5": 5, "s6": 10, "s7": 20}
    )
    assert iterates(ROVER, 3)["s7"].tolist() == [0, 10, 15, 17.5]
    assert simulate(ROVER, "s5", steps=4, policy="TryRight")["s7"] == 2 / 4
    assert compare_policies(ROVER, "TryLeft", "TryRight")["s1"] == pytest.approx((2, 1 + 20 / 64))
    assert Learner(ROVER, "q-learning", initial_value=3)["s2"] == 3
    assert race_on(ROVER)["<script>"]["largest_error"].label == "<script>"
    assert "s9" not in solution
    with pytest.raises(InputError, match="no state 's9'"):
        solution["s9"]


def test_tables_hold_the_numbers():
    row = solve(ROVER).to_frame().loc["s6"]
    assert row["best action"] == "TryRight"
    assert [row["value"], row["Q(TryLeft)"], row["Q(TryRight)"]] == pytest.approx([10, 2.5, 10])
    steps = load_model("rover").to_frame().loc["s7"]
    assert steps.round(12).to_numpy().tolist() == [["s6", 0.4, 10, False], ["s7", 0.6, 10, False]]
    episodes = simulate(ROVER, "s6", steps=3, episodes=2, policy="TryRight").to_frame()
    assert episodes["return"].tolist() == [0 + 10 / 2 + 10 / 4] * 2


def test_a_huge_model_is_shown_in_brief():
    model = Model.from_arrays(sparse.eye_array(50_000, format="csr"), np.ones(50_000), gamma=0)
    solution = solve(model)
    html = solution._repr_html_()
    assert html.count("<tr") < 15
    assert "50,000 rows" in html
    assert max(len(html), len(model._repr_html_())) < 300_000
    assert len(solution.to_frame()) == 50_000


def test_a_position_shows_the_winning_move():
    position = Agent().position("xx. oo. ...")
    assert position.to_frame()["value"].idxmax() == 3
    outlined = [cell for cell in position._repr_html_().split("<td") if "box-shadow" in cell]
    assert len(outlined) == 1
    assert ">1.000<" in outlined[0]
    assert "X has won" in Agent().position("XXXOO....")._repr_html_()


@pytest.mark.parametrize("name", ["gridworld-4x3", "rover-slippery", "gambler"])
def test_an_environment_that_renders_passes_the_checker_and_pickles(name):
    env = to_gymnasium(load_model(name), render_mode="rgb_array")
    check_env(env)
    frames = []
    for start in (1, 2):
        env.reset(options={"start": start})
        frames.append(env.render())
    assert frames[0].shape == frames[1].shape
    assert (frames[0] != frames[1]).any()
    assert (pickle.loads(pickle.dumps(env)).render() == frames[1]).all()


def test_text_follows_the_agent_to_the_end_of_the_episode():
    env = to_gymnasium(load_model("cliff"), render_mode="ansi")
    with pytest.raises(ResetNeeded):
        env.render()
    env.reset(options={"start": "r2c11"})
    assert env.render().splitlines()[2:] == [". " * 11 + "@", "S " + "C " * 10 + "G"]
    assert env.step(env.model.actions.index_of("down"))[2]
    assert env.render().splitlines()[3].endswith("C @")
    env = to_gymnasium(ROVER, render_mode="ansi")
    env.reset(options={"start": "s2"})
    assert env.render() == "s1 [s2] s3 s4 s5 s6 s7\n"
    with pytest.raises(InputError, match="'human'"):
        to_gymnasium(ROVER, render_mode="human")
