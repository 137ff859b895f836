"""Work that has no peer, at two sizes, to show that it grows no faster than its job."""

import json
import tomllib
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from learning import Agent, Model, load_model, save_model, solve
from learning.disk import data_folder
from learning.markov.learners import Learner
from learning.tictactoe.rules.graph import graph_of
from tests.benchmarks.families import grid, random_sparse
from tests.benchmarks.timing import cost, print_header, print_row, timed

LEARNERS = ("first-visit", "every-visit", "td", "q-learning", "model-based")


def chores(options):
    jobs = {
        "`Model.from_arrays`: 100,000 and 1,000,000 transitions": (_building, 10**5, 10**6),
        "`load_model`, a list with 17-digit numbers: the same": (_reading_list, 10**5, 10**6),
        "`load_model`, a matrix: 300 and 1,000 states": (_reading_matrix, 300, 1000),
        "`save_model`: 10,000 and 100,000 transitions": (_saving, 10**4, 10**5),
        "`load_model`, TOML: the same": (_reading_toml, 10**4, 10**5),
        "`load_model`, JSON: the same": (_reading_json, 10**4, 10**5),
        "`load_model`, a list in .xlsx: 2,000 and 20,000": (_reading_workbook, 2_000, 20_000),
        "`load_model`, a dense matrix in .npz: 300 and 3,000 states": (_reading_npz, 300, 3000),
        "`solve` at γ = 1, a grid: 10,000 and 100,000 states": (_undiscounted, 10**4, 10**5),
        "listing every position: 3×4 and 4×4": (_listing, "3x4", "4x4"),
        "`Agent.evaluate`: 3×3 and 4×4": (_evaluating, "3x3", "4x4"),
        "`Agent.save` and `load`: 3×3 and 4×4": (_storing, "3x3", "4x4"),
    } | {
        f"`{method}`: 200,000 and 2,000,000 steps": (partial(_learning, method), 200_000, 2_000_000)
        for method in LEARNERS
    }
    print_header("work", "small", "large")
    for name, (prepare, *sizes) in jobs.items():
        print_row(name, *(cost(timed(partial(prepare, size, options.seed))) for size in sizes))


def _arrays(transitions, seed):
    return random_sparse(transitions // 32, "everywhere", seed)


def _building(transitions, seed):
    return _unkept(Model.from_arrays, *_arrays(transitions, seed))


def _reading_list(transitions, seed):
    P, R = _arrays(transitions, seed)
    table, path = vstack(P).tocoo(), data_folder() / "list.csv"
    action, state = np.divmod(table.row, len(R))
    columns = np.column_stack((state, action, table.col, table.data, R[state, action]))
    header = "from,action,to,probability,reward"
    np.savetxt(path, columns, "s%d,a%d,s%d,%.17g,%.17g", header=header, comments="")
    return _unkept(load_model, path)


def _reading_matrix(states, seed):
    path = data_folder() / "matrix.csv"
    np.savetxt(path, np.random.default_rng(seed).dirichlet([1] * states, states), delimiter=",")
    return _unkept(load_model, path)


def _saving(transitions, seed):
    model = Model.from_arrays(*_arrays(transitions, seed))
    return _unkept(save_model, model, data_folder() / "model.toml")


def _reading_toml(transitions, seed):
    _saving(transitions, seed)()
    return _unkept(load_model, data_folder() / "model.toml")


def _reading_json(transitions, seed):
    _saving(transitions, seed)()
    document = tomllib.loads((data_folder() / "model.toml").read_text(encoding="utf-8"))
    (path := data_folder() / "model.json").write_text(json.dumps(document), encoding="utf-8")
    return _unkept(load_model, path)


def _reading_workbook(transitions, seed):
    _reading_list(transitions, seed)
    pd.read_csv(data_folder() / "list.csv").to_excel(data_folder() / "list.xlsx", index=False)
    return _unkept(load_model, data_folder() / "list.xlsx")


def _reading_npz(states, seed):
    path = data_folder() / "matrix.npz"
    np.savez(path, P=np.random.default_rng(seed).dirichlet([1] * states, states))
    return _unkept(load_model, path)


def _undiscounted(states, seed):
    P, R = grid(states, "everywhere", seed)
    return _unkept(solve, Model.from_arrays(P, -R, 1, terminal=[0]))


def _listing(board, seed):
    return lambda: graph_of.cache_clear() or Agent(board=board).games


def _evaluating(board, seed):
    return _unkept(Agent(board=board).train(1_000_000, seed=seed).evaluate)


def _storing(board, seed):
    agent, path = Agent(board=board).train(1_000_000, seed=seed), data_folder() / "agent.npz"
    return lambda: agent.save(path) or Agent.load(path).games


def _learning(method, steps, seed):
    model = load_model("rover-slippery")
    return _unkept(lambda: Learner(model, method, seed=seed).advance(steps))


def _unkept(function, *arguments):
    """The work, without sending its large result back."""
    return lambda: function(*arguments) is None
