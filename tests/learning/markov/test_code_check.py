"""Right functions in several styles, and each with one line changed to a usual mistake."""

import json
import textwrap
from collections import deque

import numpy as np
import pytest

from learning import InputError, Model, check, load_model
from learning.markov.code_check import ALGORITHMS, planning_check
from learning.markov.code_check.recording import Taken
from learning.markov.code_check.rule_mistakes import RIGHT
from learning.markov.code_check.rules import Rates
from learning.markov.learners import Learner

VALUE_ITERATION = """
def f(P, R, gamma, tolerance):
    V = np.zeros(len(R))
    while True:
        Q = R + gamma * (P @ V).T
        new = Q.max(axis=1)
        if abs(new - V).max() < tolerance:
            return new, Q.argmax(axis=1)
        V = new
"""
IN_PLACE = """
def f(env, gamma):
    V = [0] * env.observation_space.n
    for _ in range(500):
        delta = 0
        for s in env.P:
            best = -1e9
            for ways in env.P[s].values():
                q = sum(p * (r + gamma * V[to] * (not done)) for p, to, r, done in ways)
                best = max(best, q)
            delta, V[s] = max(delta, abs(best - V[s])), best
        if delta < 1e-3:
            break
    return V
"""
POLICY_ITERATION = """
def f(T, R, gamma):
    states, policy = np.arange(len(R)), np.zeros(len(R), int)
    while True:
        V = np.linalg.solve(np.eye(len(R)) - gamma * T[states, policy], R[states, policy])
        better = (R + gamma * T @ V).argmax(axis=1)
        if (better == policy).all():
            return policy, V
        policy = better
"""
EVALUATION = """
def f(P, R, gamma, policy, V):
    for _ in range(300):
        for s, a in enumerate(policy):
            V[s] = R[s, a] + gamma * P[a, s] @ V
"""
SWEEP = """
def f(T, R, gamma, V):
    return (R + gamma * T @ V).max(1)
"""
CONTROL = """
def f(env, episodes, gamma, alpha, epsilon, Q):
    def choose(s):
        return env.action_space.sample() if np.random.rand() < epsilon else Q[s].argmax()
    for _ in range(episodes):
        (s, _), done = env.reset(), False
        a = choose(s)
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2, done = choose(s2), terminated or truncated
            later = 0 if terminated else LATER
            Q[s, a] += alpha * (r + gamma * later - Q[s, a])
            s, a = s2, a2
"""
Q_LEARNING, SARSA = CONTROL.replace("LATER", "Q[s2].max()"), CONTROL.replace("LATER", "Q[s2, a2]")
EXPECTED = CONTROL.replace("LATER", "(1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()")
DOUBLE = """
def f(env, episodes, gamma, alpha, epsilon):
    both, rng = np.zeros((2, env.observation_space.n, env.action_space.n)), np.random.default_rng(1)
    for _ in range(episodes):
        (s, _), done = env.reset(), False
        while not done:
            a = env.action_space.sample() if rng.random() < epsilon else both.sum(0)[s].argmax()
            s2, r, terminated, truncated, _ = env.step(a)
            A, B = both if rng.random() < 0.5 else both[::-1]
            A[s, a] += alpha * (r + gamma * B[s2, A[s2].argmax()] * (1 - terminated) - A[s, a])
            s, done = s2, terminated or truncated
    return both[0], both[1]
"""
TRACES = """
def f(env, episodes, gamma, alpha, V, lam=0.9):
    for _ in range(episodes):
        (s, _), done, z = env.reset(), False, 0 * V
        while not done:
            s2, r, terminated, truncated, _ = env.step(env.action_space.sample())
            z[s] += 1
            V += alpha * (r + gamma * V[s2] * (not terminated) - V[s]) * z
            s, done, z = s2, terminated or truncated, gamma * lam * z
    return V
"""
MONTE_CARLO = """
def f(env, episodes, gamma):
    returns = {}
    for _ in range(episodes):
        (s, _), done, states, rewards = env.reset(), False, [], []
        while not done:
            states.append(s)
            s, r, done, _, _ = env.step(env.action_space.sample())
            rewards.append(r)
        G = 0
        for t in reversed(range(len(states))):
            G = rewards[t] + gamma * G
            if states[t] not in states[:t]:
                returns.setdefault(states[t], []).append(G)
    return {s: np.mean(each) for s, each in returns.items()}
"""
SOURCES = {
    "sweep": SWEEP,
    "value-iteration": VALUE_ITERATION,
    "in-place": IN_PLACE,
    "policy-evaluation": EVALUATION,
    "policy-iteration": POLICY_ITERATION,
    "first-visit": MONTE_CARLO,
    "td-lambda": TRACES,
    "sarsa": SARSA,
    "expected-sarsa": EXPECTED,
    "q-learning": Q_LEARNING,
    "double-q": DOUBLE,
}


def checked(name, old="", new="", model=None):
    assert old in SOURCES[name]
    names = {"np": np}
    exec(SOURCES[name].replace(old, new), names)
    return check(names["f"], name.replace("in-place", "value-iteration"), model)


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("model", [None, "gridworld-4x3", "maximization-bias"])
def test_right_code_passes(name, model):
    report = checked(name, model=model and load_model(model))
    assert (report.right, report.mistake) == (True, None), report


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("sweep", "R + gamma * T @ V", "R + T @ V", "γ is forgotten"),
        ("sweep", ".max(1)", ".argmax(1)", "argmax for max"),
        ("sweep", "T @ V", "T.transpose(2, 1, 0) @ V", "transposed"),
        ("value-iteration", "R + gamma * (P @ V).T", "gamma * (R + (P @ V).T)", "wrong term"),
        ("value-iteration", "R + gamma * (P @ V).T", "R + (P @ V).T", "γ is forgotten"),
        ("value-iteration", "abs(new - V)", "(new - V)", "stops early"),
        ("value-iteration", "Q.argmax(axis=1)", "(R + (P @ V).T).argmax(1)", "policy's actions: γ"),
        ("in-place", "best = -1e9", "best = 0", "max starts from 0"),
        ("in-place", " * (not done)", "", "past an ending"),
        ("in-place", "V[to]", "V[s]", "wrong state's row"),
        ("in-place", "[0] * env.observation_space.n", "np.zeros(len(env.P), int)", "integers"),
        ("in-place", "max(delta, abs(best - V[s]))", "abs(best - V[s])", "stops early"),
        (
            "policy-evaluation",
            "R[s, a] + gamma * P[a, s] @ V",
            "max(R[s] + gamma * P[:, s] @ V)",
            "best action",
        ),
        ("policy-iteration", "== policy).all()", "== policy).any()", "stops early"),
        ("q-learning", "Q[s2].max()", "Q[s2, a2]", "That is Sarsa"),
        ("q-learning", "Q[s2].max()", "Q[s2].argmax()", "argmax for max"),
        ("q-learning", "Q[s2].max()", "max(0, *Q[s2])", "max starts from 0"),
        ("q-learning", "Q[s2].max()", "Q[s].max()", "wrong state's row"),
        ("q-learning", "0 if terminated", "0 if done", "past a cut-off"),
        ("q-learning", "0 if terminated else ", "", "past an ending"),
        ("q-learning", "< epsilon", "< 0", "never explores"),
        ("q-learning", "< epsilon", "> epsilon", "explores too much"),
        (
            "q-learning",
            "env.action_space.sample()",
            "np.random.randint(Q.shape[1] - 1)",
            "never picks",
        ),
        ("q-learning", "range(episodes)", "range(1, episodes)", "stops early"),
        ("q-learning", "terminated, truncated, _ = env", "terminated, _ = env", "five values"),
        ("q-learning", "while not done", "while True", "no episode under way"),
        ("sarsa", "Q[s2, a2]", "Q[s2].max()", "That is Q-learning"),
        ("sarsa", "s, a = s2, a2", "s, a = s2, choose(s2)", "not the one that is then taken"),
        ("sarsa", "0 if terminated", "0 if done", "past a cut-off"),
        ("sarsa", "Q[s, a] +=", "Q[s] +=", "Every action in the state's row"),
        ("q-learning", "Q[s2].max()", "Q.max()", "whole table"),
        ("q-learning", "gamma * later - Q[s, a]", "gamma * (later - Q[s, a])", "bracket"),
        ("q-learning", "a = choose(s)\n", "a, Q[:] = choose(s), 0\n", "made anew"),
        ("td-lambda", "V[s]) * z", "V[s]) * z * np.eye(len(z))[s]", "present state"),
        ("first-visit", "np.mean(each)", "sum(each) / (len(each) + 1)", "one more than"),
        ("first-visit", "np.mean(each)", "sum(each) / episodes", "number of episodes"),
        ("expected-sarsa", ".mean()", ".sum()", "do not sum to 1"),
        ("double-q", "B[s2, A[s2].argmax()]", "A[s2].max()", "both picks"),
        ("double-q", "A[s2].argmax()", "both[0, s2].argmax()", "In one of the two updates"),
        ("double-q", "< 0.5", "< 1", "never updated"),
        ("td-lambda", "gamma * lam * z", "lam * z", "γ is forgotten in the traces"),
        ("first-visit", "states[:t]", "states[t + 1 :]", "last visit"),
        ("first-visit", "states[t] not in states[:t]", "True", "every-visit"),
    ],
)
def test_a_mistake_is_named(name, old, new, words):
    report = checked(name, old, new)
    assert not report.right
    assert words in (report.mistake or ""), report


def test_the_smallest_case_gives_both_numbers_and_the_right_working():
    found = checked("q-learning", "gamma * later", "later").difference
    assert found.workings[0].result == found.right != found.yours
    assert found.workings[0].subject == found.subject


@pytest.mark.parametrize(
    "method",
    [
        "first-visit",
        "td",
        "td-lambda",
        "sarsa",
        "expected-sarsa",
        "q-learning",
        "monte-carlo-control",
    ],
)
def test_the_rule_that_counts_as_right_is_what_our_own_learner_does(method):
    model = load_model("gridworld-4x4", gamma=0.9)
    learner, episodes = Learner(model, method, alpha=0.25, start="r1c1", seed=1), []
    while learner.episodes < 5:
        [lesson] = learner.advance(1, trace=True)
        episodes += [[]] * (lesson.time_step == 0)
        episodes[-1].append(Taken(*lesson.step, truncated=False))
    ours = learner.values[:, None] if learner.q is None else np.nan_to_num(learner.q)
    replay = RIGHT[method][0].replay(episodes, (1, *ours.shape), Rates(0.9, 0.25, 0.1, 0.7))
    assert deque(replay, maxlen=1)[0].tables[0, 0] == pytest.approx(ours, abs=1e-7)


@pytest.fixture
def check_file(valuelab, tmp_path):
    def run(source, *words, status=1, algorithm="value-iteration"):
        (path := tmp_path / "mine.py").write_text(textwrap.dedent(source), encoding="utf-8")
        return valuelab("check", f"{path}:f", "--as", algorithm, *words, status=status)

    return run


def test_a_file_is_loaded_without_running_its_own_experiment(check_file):
    source = f"import numpy as np\nprint('hello'){VALUE_ITERATION}\nf(1, 2, 3, 4)\nraise SystemExit"
    found = json.loads(check_file(source, "--json", status=0).out)
    assert (found["right"], found["mistake"]) == (True, None)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(P):\n    x = 1\n    return P[9]", ["IndexError", "mine.py, line 3: return P[9]"]),
        ("def f(P):\n    return P", ["returned an array of shape (2, 3, 3)"]),
        ("def f(P):\n    while True: pass", ["never to end", "line 2: while True"]),
        ("def f(P):\n    exit()", ["SystemExit"]),
        ("def f(P)\n    pass", ["not valid Python", "line 1"]),
        ("import nowhere\ndef f(P): pass", ["ModuleNotFoundError", "line 1"]),
    ],
)
def test_a_function_that_gives_no_answer_is_reported(check_file, monkeypatch, source, words):
    monkeypatch.setattr(planning_check, "SECONDS", 0.3)
    printed = check_file(source).out
    assert all(each in printed for each in words), printed


@pytest.mark.parametrize(
    ("source", "words"),
    [("def g(P): pass", "no function f: it has g"), ("def f(mdp): pass", "parameter mdp")],
)
def test_a_function_that_cannot_be_called_is_a_mistake_of_use(check_file, source, words):
    assert words in check_file(source, status=2).err


def test_an_unknown_algorithm_is_refused():
    with pytest.raises(InputError, match="cannot be checked"):
        check(len, "dyna-q")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_starter_runs_and_has_yet_to_learn(valuelab, algorithm):
    names = {}
    exec(valuelab("check", "--starter", algorithm).out, names)
    report = check(names[algorithm.replace("-", "_")], algorithm)
    assert "never" in report.mistake
    assert report.line is None


def test_a_model_whose_episodes_never_end_suits_all_but_monte_carlo():
    assert checked("sarsa", model=load_model("riverswim"))
    with pytest.raises(InputError, match="never end, so first-visit has no returns"):
        checked("first-visit", model=load_model("riverswim"))


@pytest.mark.parametrize("name", ["model", "mine"])
def test_the_error_allowed_on_a_users_model_does_not_depend_on_its_name(name):
    def value_iteration(P, R, gamma):
        V = np.zeros(len(R))
        while abs((new := (R + gamma * (P @ V).T).max(axis=1)) - V).max() >= 0.01:
            V = new
        return new

    # It stops up to 0.01 γ / (1 − γ) = 0.99 short, as that rule may.
    own = Model.from_arrays(np.array([np.eye(2)] * 2), np.eye(2), gamma=0.99, name=name)
    assert check(value_iteration, "value-iteration", own).right
