import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from learning.cli import markov_options
from learning.markov import solving
from learning.markov.catalog import BUILT_IN_NAMES
from learning.markov.learners.methods import METHODS

ROVER = [1.534267, 0.369933, 0.130433, 0.217016, 0.846139, 3.590609, 15.311603]
CURVES = [
    "solve gambler",
    "solve rover --sweeps 5",
    "simulate rover",
    "learn rover --method td --steps 500",
]


@pytest.fixture
def result(valuelab):
    return lambda line: json.loads(valuelab(*line.split(), "--json").out)


@pytest.fixture
def text(valuelab):
    """What a command prints, with runs of spaces as one."""
    return lambda line: " ".join(valuelab(*line.split()).out.split())


def test_the_options_name_the_librarys_methods():
    assert markov_options.SOLVERS == solving.METHODS


def test_the_help_of_learn_lists_every_method(valuelab):
    printed = valuelab("learn", "--help").out
    assert all(
        f"{name} " in printed and method.sentence in printed for name, method in METHODS.items()
    )


def test_models(result, text):
    assert [model["name"] for model in result("models")["models"]] == list(BUILT_IN_NAMES)
    assert "rover-slippery 7 2 0.5" in text("models")


def test_solve_evaluates_or_optimises(result):
    rover = result("solve rover")
    assert (rover["values"], rover["policy"]) == (pytest.approx(ROVER, abs=1e-6), None)
    assert rover["error_bound"] <= 1e-8
    best = result("solve rover-deterministic --gamma 9/10")
    assert (best["values"][0], best["policy"]) == (pytest.approx(54.1441), [["TryRight"]] * 7)
    left = result("solve rover-deterministic --policy TryLeft")
    assert (left["values"][6], left["policy_followed"]) == (10.03125, "always TryLeft")
    assert result("solve gambler")["policy"][64] == ["11", "14", "36"]


def test_values_are_labelled_with_horizon_and_policy(text):
    assert "over an infinite horizon under the best policy" in text("solve rover-slippery")
    assert "over 1 step under the uniform" in text("solve riverswim --horizon 1 --policy uniform")
    assert "under the uniform policy" in text("simulate rover-slippery")
    assert "0.762 # 0.660 −1.000" in text("solve gridworld-4x3")


def test_sweeps_stand_beside_the_exact_values(result, text):
    swept = result("solve rover --sweeps 2")
    assert swept["values"] == swept["iterates"][2] == pytest.approx([1.3, 0.2, 0, 0, 0, 2, 13])
    assert swept["error_bound"] == pytest.approx(ROVER[6] - 13, abs=1e-6)
    assert result("solve rover --gamma 1 --sweeps 2")["error_bound"] is None
    river = text("solve riverswim --sweeps 586")
    assert "V₅₈₆ 30.328" in river
    assert "exact 30.4266" in river


def test_simulate(result, text):
    line = "simulate rover --start s6 --steps 4 --episodes 1e4 --seed 1"
    sampled = result(line)
    assert sampled == result(line)
    assert sampled["exact_return"] == pytest.approx(3.22)
    assert abs(sampled["mean_return"] - 3.22) < 3 * sampled["standard_error"]
    assert "Exact value over 4 steps 3.22" in text(line)
    assert result("simulate rover --episodes 1")["standard_error"] is None


def test_learn(result, text):
    learned = result("learn rover --method td --seed 1")
    assert learned["values"] == pytest.approx(ROVER, abs=0.3)
    assert "a best one" in text("learn rover-slippery --method q-learning --seed 1")
    assert "loses up to" in text("learn rover-slippery --method model-based --steps 0")


def test_solve_says_when_another_method_ran_than_the_one_asked_for(valuelab):
    assert "--sweeps K" in valuelab("solve", "gambler", "--method", "value-iteration").err
    assert "not used" in valuelab("solve", "rover", "--method", "direct", "--horizon", 3).err
    assert not valuelab("solve", "rover", "--method", "value-iteration").err


def test_help_keeps_each_command_beside_its_summary(valuelab):
    lines = valuelab("--help").out.splitlines()
    assert any(line.split()[:2] == ["experiment", "answer"] for line in lines)


def test_explain(result, text):
    episode = result("explain rover-episodic --episode s3,s2,s2,s1")
    assert (episode["return"], episode["learned"]["td"]) == (1, [1, 0, 0, 0, 0, 0, 0])
    assert "(1/2)³ × 10 = 5/4" in text("explain rover --episode 4 5 6 7 --fractions")
    assert "10^−349.5" in text(f"explain rover --episode {'s4,' * 501}")  # 0.2⁵⁰⁰
    assert result("explain rover --state s6 --sweep 3")["value"] == pytest.approx(2.8)
    assert result("explain rover --state s6")["value"] == pytest.approx(ROVER[5], abs=1e-6)
    assert result("explain gambler --state 51 --policy optimal")["best_actions"] == ["1", "49"]


@pytest.mark.parametrize("name", BUILT_IN_NAMES)
def test_every_command_reads_well_on_every_model(name, result, text):
    state = result(f"solve {name}")["states"][:2][-1]
    for line in (
        f"solve {name} --sweeps 3",
        f"simulate {name} --episodes 9 --seed 1",
        f"learn {name} --method q-learning --steps 300 --seed 1",
        f"explain {name} --state {state} --sweep 2",
        f"explain {name} --episode {state}",
    ):
        printed = text(line)
        assert printed.startswith(f"{name}: ")
        assert not {"nan", "None", "undefined"} & set(printed.split())


def test_a_file_with_rewards_transposed_and_with_odd_names(valuelab, tmp_path):
    file = tmp_path / "by columns.csv"
    file.write_text(",=1+1,[red]x\n=1+1,0.5,0\n[red]x,0.5,1\n")
    words = ("solve", file, "--transpose", "--rewards", "-3,0", "--gamma", "0.5")
    rows = list(csv.reader(valuelab(*words, "--csv").out.splitlines()))
    assert [(name, float(value)) for name, value in rows[1:]] == [("'=1+1", -4), ("[red]x", 0)]
    assert "[red]x" in valuelab(*words).out


@pytest.mark.parametrize("line", [*CURVES, "models", "explain rover --episode s4,s5"])
def test_csv_is_one_table(line, valuelab):
    rows = list(csv.reader(valuelab(*line.split(), "--csv").out.splitlines()))
    assert len(rows) > 2
    assert len(set(map(len, rows))) == 1


@pytest.mark.parametrize("line", CURVES)
def test_plots(line, valuelab, tmp_path):
    valuelab(*line.split(), "--plot", tmp_path / "curve.svg")
    assert "<svg" in (tmp_path / "curve.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve rover --gamma 1", "grow without limit"),
        ("solve rover --gamma 1.5", "γ"),
        ("solve rover --gamma nan", "gamma"),
        ("solve rover --horizon 0", "horizon"),
        ("solve nowhere", "no file or model"),
        ("solve rover --plot curve.txt", "--plot"),
        ("simulate rover --start s9", "no state 's9'"),
        ("simulate rover --episodes 1e12", "limit"),
        ("learn rover --method td --alpha 2", "α"),
        ("explain rover --episode s4,s6", "s4 → s6"),
        ("explain rover --episode s4 --sweep 1", "--sweep"),
        ("explain rover --state s4 --sweep 0", "V₀"),
        ("explain rover --state s4 --gamma 1", "--sweep K"),
    ],
)
def test_mistakes_are_named(line, words, valuelab):
    printed = valuelab(*line.split(), status=2)
    assert words in printed.err
    assert not printed.out


@pytest.mark.parametrize(
    ("words", "unwanted"), [(["solve", "--help"], "numpy"), (["solve", "rover"], "scipy.sparse")]
)
def test_commands_import_only_what_they_need(words, unwanted):
    main = Path(__file__).parents[3] / "main.py"
    command = [sys.executable, "-X", "importtime", main, *words]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "learning.cli" in imported
    assert unwanted not in imported


def test_a_printed_grid_shows_cliffs_wind_and_gymnasiums_directions(valuelab, result):
    def rows(model):
        return [" ".join(line.split()) for line in valuelab("solve", model).out.splitlines()]

    assert "↑ C C C C C C C C C C ·" in rows("cliff")
    assert "0 0 0 ↑1 ↑1 ↑1 ↑2 ↑2 ↑1 0 wind" in rows("windy")
    assert any(row.endswith("1 right, 2 down") for row in rows("gym:CliffWalking-v1"))
    assert result("solve gym:CliffWalking-v1")["policy"][0] == ["1", "2"]


def test_a_learned_policys_columns_name_gymnasiums_moves(text):
    assert "π(0 left)" in text("learn gym:FrozenLake-v1 --method reinforce --steps 50 --seed 1")
