"""Checking a sweep, value iteration, policy evaluation or policy iteration."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np

from learning.errors import InputError
from learning.markov.code_check import backup_mistakes as mistakes
from learning.markov.code_check.backup_mistakes import Combine, Terms, best_of, following, right_q
from learning.markov.code_check.calling import FailedError, UserFunction, arrays_in, described
from learning.markov.code_check.cases import Shape, as_given, in_words, long_way_round, random_model
from learning.markov.code_check.recording import RecordingEnv
from learning.markov.code_check.report import Difference, Report
from learning.markov.dynamics import Floats, Indices
from learning.markov.model import Model
from learning.markov.solving import solve
from learning.markov.worked_backups import worked_backup

PLANNED = ("sweep", "value-iteration", "policy-evaluation", "policy-iteration")
OFFERED = ("P", "T", "R", "env", "gamma", "V", "policy", "tolerance", "n_states", "n_actions")
TOLERANCE = 1e-7
SECONDS, SECONDS_FOR_THEIR_MODEL = 1.0, 10.0
# Those in which nothing goes round come first, since most wrong backups still settle there.
_SHAPES = [
    *(
        Shape(n, 2, kind, g, "onwards")
        for n, g in ((3, 0.5), (5, 0.9))
        for kind in ("gains", "losses")
    ),
    *(Shape(n, 3, "mixed", gamma, "onwards") for n, gamma in ((4, 0.9), (6, 0.5))),
    Shape(3, 2, "mixed", 0.9, "ends anywhere"),
    *(Shape(4, 3, kind, 0.9, "anywhere") for kind in ("losses", "mixed")),
    *(Shape(n, 2, kind, g, "for ever") for n, kind, g in ((3, "gains", 0.9), (4, "losses", 0.9))),
    *(Shape(n, 3, "mixed", 0.5, "for ever") for n in (4, 5, 6, 7)),
]
Backup = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of the user's function."""

    model: Model
    first: Floats
    """The V that it was given."""
    policy: Indices | None
    """The one to evaluate, or None for the best."""
    is_sweep: bool
    slack: float
    values: Floats
    greedy: Indices | None
    """The policy that it returned."""

    @cached_property
    def terms(self) -> Terms:
        return Terms.of(self.model)

    @cached_property
    def right(self) -> Floats:
        if self.is_sweep:
            return min(_sweeps(self.backup(), self.first), key=lambda V: abs(V - self.values).max())
        return solve(self.model, policy=self.policy).values

    @cached_property
    def wrong_values(self) -> list[int]:
        return np.flatnonzero(~(abs(self.values - self.right) <= self.slack)).tolist()

    @cached_property
    def wrong_actions(self) -> list[int]:
        if self.greedy is None:
            return []
        Q = right_q(self.terms._replace(V=self.right))
        return np.flatnonzero(following(Q, self.greedy) < Q.max(axis=1) - 2 * self.slack).tolist()

    def backup(
        self, q: Callable[[Terms], Floats] = right_q, combine: Combine | None = None
    ) -> Backup:
        combine = combine or (best_of if self.policy is None else following)
        policy = np.zeros(len(self.first), np.int32) if self.policy is None else self.policy
        return lambda V: combine(q(self.terms._replace(V=V)), policy)

    def fits(self, backup: Backup) -> bool:
        """Whether the user's values are what this backup gives, or where it settles."""
        results = _sweeps(backup, self.first) if self.is_sweep else [backup(self.values)]
        return any(np.allclose(V, self.values, rtol=1e-4, atol=self.slack / 4) for V in results)


def check_planner(function: UserFunction, algorithm: str, own: Model | None) -> Report:
    function.check_parameters(OFFERED, needed=("P", "T", "env"))
    if algorithm == "sweep" and not function.names("V"):
        raise InputError(
            f"a sweep needs a parameter V, the values to back up, and {function.name} has none"
        )
    if algorithm == "policy-evaluation" and not function.names("policy"):
        raise InputError(f"{function.name} needs a parameter policy, the one to evaluate")
    models = [*map(random_model, _SHAPES), long_way_round(False), long_way_round(True)]
    if own and own.gamma == 1:  # where right code can meet a singular matrix, or never settle
        own = own.with_gamma(0.99)
    trials: list[Trial] = []
    for model in (*models, own) if own else models:
        is_wrong = any(trial.wrong_values or trial.wrong_actions for trial in trials)
        if model is own and is_wrong:
            break
        seconds = SECONDS_FOR_THEIR_MODEL if model is own else SECONDS / (1 + 3 * is_wrong)
        given = as_given(model, as_arrays=any(map(function.names, "PTR")))
        try:
            trials.append(_tried(function, algorithm, given, seconds, is_own=model is own))
        except FailedError as failure:
            if is_wrong:
                break
            case = [*in_words(given), _arguments_in_words(given)]
            return failure.report(algorithm, function.name, given, case)
    if not (wrong := [trial for trial in trials if trial.wrong_values or trial.wrong_actions]):
        summary = f"{function.name} is right, on all {len(trials)} models."
        return Report(algorithm, summary, right=True)
    trial = min(wrong, key=lambda trial: (not trial.wrong_values, trial.model.size))
    state, difference = _difference(trial)
    case = list(in_words(trial.model, state))
    case += [f"V = {trial.first.tolist()}"] * trial.is_sweep
    case += [f"policy = {trial.policy.tolist()}"] if trial.policy is not None else []
    summary = f"{function.name} is wrong on {len(wrong)} of the {len(trials)} models tried."
    mistake = _mistake(algorithm, trials)
    return Report(
        algorithm, summary, mistake=mistake, model=trial.model, case=case, difference=difference
    )


def _tried(
    function: UserFunction, algorithm: str, model: Model, seconds: float, is_own: bool
) -> Trial:
    states, actions, is_sweep = len(model.states), len(model.actions), algorithm == "sweep"
    rng, terms = np.random.default_rng(model.size), Terms.of(model)._replace(V=np.zeros(states))
    first = rng.integers(-9, 10, states) * ~model.terminal * float(is_sweep) + 0.0
    policy = (np.arange(states) + rng.integers(actions)) % actions
    P = np.zeros((actions, states, states))
    np.add.at(P, (terms.action, terms.state, terms.next_state), terms.p)
    env, V = RecordingEnv(model), first.copy()
    wants_table = function.names("n_states") and not function.names("R")  # as CS234 passes it
    arguments = {
        "P": env.P if wants_table else P,
        "T": P.swapaxes(0, 1).copy(),
        "R": terms.R,
        "env": env,
        "gamma": model.gamma,
        "V": V,
        "policy": policy.copy(),
        "tolerance": TOLERANCE,
        "n_states": states,
        "n_actions": actions,
    }
    result = function.call(arguments, seconds)
    evaluates = algorithm == "policy-evaluation" or (is_sweep and function.names("policy"))
    # Code with a stopping rule of its own is allowed that rule's error.
    slack = 1e-4 if is_sweep else 0.02 if function.names("tolerance") else 0.15
    if is_own:
        slack *= max(1, 0.1 / (1 - model.gamma)) * min(1, abs(terms.r).max())
    trial = partial(Trial, model, first, policy if evaluates else None, is_sweep, slack)
    found = arrays_in(result, (states,)) or ([V] if (first != V).any() else [])
    if not found:
        raise FailedError(
            f"returned {described(result)}, and should return V, with a value for each of the "
            f"{states} states, or a tuple that holds V and a policy"
        )
    # Of two arrays, the policy is the one whose entries could all be actions.
    found.sort(
        key=lambda array: (bool(np.isin(array, range(actions)).all()), array.dtype.kind != "f")
    )
    policies = [array for array in found[1:] if np.isin(array, range(actions)).all()]
    policies += [t.argmax(axis=1) for t in arrays_in(result, (states, actions)) if t.ndim == 2]
    greedy = policies[0].astype(np.int32) if policies and not (evaluates or is_sweep) else None
    return trial(found[0].astype(np.float64), greedy)


def _sweeps(backup: Backup, V: Floats) -> Iterator[Floats]:
    """Synchronous, and in place in either order."""
    yield backup(V)
    for order in range(len(V)), reversed(range(len(V))):
        new = V.copy()
        for state in order:
            new[state] = backup(new)[state]
        yield new


def _difference(trial: Trial) -> tuple[int, Difference]:
    model, V = trial.model, trial.first if trial.is_sweep else trial.right
    if trial.wrong_values:
        # One whose next states are right shows the mistake itself, and not its echo.
        echoes = np.isin(trial.terms.next_state, trial.wrong_values)
        state = min(trial.wrong_values, key=lambda at: echoes[trial.terms.state == at].sum())
        backup = worked_backup(model, V, state, trial.policy)
        taken = [option.working for option in backup.options if option.weight]
        workings = backup.workings if trial.policy is None else taken
        return state, Difference(
            f"V({state})", trial.values[state], backup.working.result, workings
        )
    assert trial.greedy is not None
    backup = worked_backup(model, V, state := trial.wrong_actions[0])
    best = max(backup.options, key=lambda option: option.weight).action
    return state, Difference(f"action in state {state}", trial.greedy[state], best, backup.workings)


def _mistake(algorithm: str, trials: list[Trial]) -> str | None:
    if not any(trial.wrong_values for trial in trials):
        return _mistake_in_the_policy(trials)
    if all(np.array_equal(t.values, t.first) or not t.values.any() for t in trials):
        return "The new values are never stored, or are not what is returned."
    evaluates_well = all(_is_of_own_policy(trial, right_q) for trial in trials)
    for sentence, q in [] if evaluates_well else mistakes.WRONG_Q:
        if all(trial.fits(trial.backup(q)) or _is_of_own_policy(trial, q) for trial in trials):
            return sentence
    for sentence, combine in mistakes.WRONG_COMBINATION:
        if all(trial.fits(trial.backup(combine=combine)) for trial in trials):
            return sentence
    if all(np.array_equal(trial.values, trial.values.round()) for trial in trials):
        return mistakes.INTEGER_TABLE
    for name, state in ("last", -1), ("first", 0):
        if all(trial.fits(partial(_skipping, state, trial)) for trial in trials):
            return f"The loop over the states leaves out the {name}."
    if all(
        trial.policy is not None and trial.fits(partial(_transposed, trial)) for trial in trials
    ):
        return mistakes.TRANSPOSED
    if algorithm == "sweep":
        is_added = all(trial.fits(partial(_added, trial)) for trial in trials)
        return "The backup is added to the old value, and should replace it." if is_added else None
    if algorithm == "policy-iteration" and all(map(_is_of_some_policy, trials)):
        return _mistake_in_the_policy(trials) or (
            "It stops early: the policy is not yet stable in every state, so another round "
            "would improve it."
        )
    if all(not trial.wrong_values or _is_an_early_sweep(trial) for trial in trials):
        return (
            "It stops early, before the values have settled. Look at the stopping test: it needs "
            "the largest absolute change over all states, measured against a copy of the old "
            "values."
        )
    return None


def _skipping(state: int, trial: Trial, V: Floats) -> Floats:
    new = trial.backup()(V)
    new[state] = trial.first[state]
    return new


def _transposed(trial: Trial, V: Floats) -> Floats:
    """With the policy's own matrix transposed, which is not the same as each action's."""
    t, policy = trial.terms._replace(V=V), np.asarray(trial.policy)
    arriving = np.bincount(t.next_state, t.p * V[t.state] * (policy[t.state] == t.action), len(V))
    return following(t.R, policy) + t.gamma * arriving


def _added(trial: Trial, V: Floats) -> Floats:
    return V + trial.backup()(V)


def _is_of_own_policy(trial: Trial, q: Callable[[Terms], Floats]) -> bool:
    """Whether its values are what this Q makes of the policy that it returned."""
    greedy = trial.greedy
    return greedy is not None and trial.fits(trial.backup(q, lambda Q, _: following(Q, greedy)))


def _is_of_some_policy(trial: Trial) -> bool:
    misses = abs(right_q(trial.terms._replace(V=trial.values)) - trial.values[:, np.newaxis])
    return bool(misses.min(axis=1).max() <= trial.slack / 4)


def _is_an_early_sweep(trial: Trial) -> bool:
    """The first sweep may differ: it is made before two names share one array, or of a policy."""
    starts = [trial.backup(combine=combine)(trial.first) for combine in (None, following)]
    for V, order in product((trial.first, *starts), range(3)):
        for _ in range(60):
            if np.allclose(V := list(_sweeps(trial.backup(), V))[order], trial.values, atol=1e-4):
                return True
    return False


def _mistake_in_the_policy(trials: list[Trial]) -> str | None:
    """Which wrong Q its policy is greedy for, given its own values."""

    def is_greedy(trial: Trial, q: Callable[[Terms], Floats]) -> bool:
        Q = q(trial.terms._replace(V=trial.values))
        if trial.greedy is None:  # then the action is whichever has that value
            actual = right_q(trial.terms._replace(V=trial.values))
            return np.allclose(following(actual, Q.argmax(axis=1)), trial.values, atol=trial.slack)
        return np.allclose(following(Q, trial.greedy), Q.max(axis=1), atol=trial.slack)

    if all(is_greedy(trial, right_q) for trial in trials):
        return None
    worst = "It picks the worst action, by argmin.", lambda terms: -right_q(terms)
    from_zero = mistakes.MAX_FROM_ZERO, lambda terms: right_q(terms).clip(0)
    for sentence, q in (*mistakes.WRONG_Q, worst, from_zero):
        if all(is_greedy(trial, q) for trial in trials):
            return f"In choosing the policy's actions: {sentence}"
    return None


def _arguments_in_words(model: Model) -> str:
    states, actions = len(model.states), len(model.actions)
    return (
        f"so P is ({actions}, {states}, {states}), T is ({states}, {actions}, {states}), R is "
        f"({states}, {actions}), and a policy has one action for each state"
    )
