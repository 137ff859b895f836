"""Whole processes: each command as a user runs it."""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from learning.disk import data_folder
from learning.markov.catalog import BUILT_IN_NAMES, built_in
from learning.markov.races.experiments import EXPERIMENTS
from tests.benchmarks.timing import duration, print_header, print_row
from tests.learning.markov.test_code_check import Q_LEARNING

MAIN = Path(__file__).parents[2] / "main.py"
QUANTECON_ROVER = """
import numpy as np
from quantecon.markov import DiscreteDP
P = 0.2 * np.eye(7) + 0.4 * (np.eye(7, k=1) + np.eye(7, k=-1))
P[0, 0] = P[6, 6] = 0.6
R = np.array([1.0, 0, 0, 0, 0, 0, 10])
print(DiscreteDP(R[:, None], P[:, None], 0.5).solve().v.tolist())
"""
COMMANDS = (
    "--help",
    "models",
    "simulate rover --seed 1",
    "learn rover-slippery --method q-learning --seed 1",
    "chain rover",
    "explain rover --episode s4,s5,s6,s7",
    "train --seed 1",
    "evaluate Master",
    "values Master --csv",
    "compare --seed 1",
    "train --board 4x4 --games 1000000 --seed 1",
)
GAME_EXPERIMENTS = ("self-play", "symmetry", "greedy", "exploratory-backups", "step-size")


def timed_process(repeats, *words, env=None):
    """The best time, after a run that fills the caches, and what it printed."""
    times = []
    for _ in range(1 + repeats):
        start = time.perf_counter()
        printed = subprocess.check_output([sys.executable, *words], cwd=data_folder(), env=env)
        times.append(time.perf_counter() - start)
    return min(times[1:]), printed


def commands(options):
    process = partial(timed_process, 3 if options.full else 1)
    experiments = (*GAME_EXPERIMENTS, *EXPERIMENTS) if options.full else ("self-play", "cliff")
    print_header("process", "time")
    seconds, printed = process("-c", QUANTECON_ROVER)
    ours = json.loads(process(MAIN, "solve", "rover", "--json")[1])["values"]
    np.testing.assert_allclose(ours, json.loads(printed))
    print_row("a QuantEcon script that solves the rover", duration(seconds))
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(data_folder() / "nothing compiled")}
    for name in BUILT_IN_NAMES if options.full else ("rover", "gambler"):
        for command in ("solve", name), ("explain", name, "--state", built_in(name).states[1]):
            ours = process(MAIN, *command, env=fresh)[0]
            print_row(f"`valuelab {' '.join(command)}`", f"{duration(ours)}, {seconds / ours:.1f}×")
    assert not list(data_folder().rglob("*.nbi"))
    for command in (*COMMANDS, *(f"experiment {name} --seed 1" for name in experiments)):
        print_row(f"`valuelab {command}`", duration(process(MAIN, *command.split())[0]))
    (mine := data_folder() / "mine.py").write_text(f"import numpy as np\n{Q_LEARNING}")
    for words in (
        ("check", f"{mine}:f", "--as", "q-learning"),
        ("worksheet", "--out", mine.with_suffix(".html"), "--force"),
    ):
        print_row(f"`valuelab {words[0]}`", duration(process(MAIN, *words)[0]))
