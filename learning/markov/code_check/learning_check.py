"""Checking a learner: the true rule is replayed on the very steps that the user's function took."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from learning.errors import InputError
from learning.markov.code_check.backup_mistakes import INTEGER_TABLE
from learning.markov.code_check.calling import FailedError, UserFunction, arrays_in, described
from learning.markov.code_check.cases import Shape, as_given, random_model
from learning.markov.code_check.recording import MOST_STEPS, RecordingEnv, Taken
from learning.markov.code_check.report import Difference, Report
from learning.markov.code_check.rule_mistakes import RIGHT, wrong_rules
from learning.markov.code_check.rules import Rates, Rule, TooOpenError
from learning.markov.dynamics import Floats
from learning.markov.learners.methods import METHODS
from learning.markov.model import Model
from learning.notation import counted, write_number
from learning.watching import Write

LEARNED = tuple(RIGHT)
OFFERED = (
    "env",
    "episodes",
    "gamma",
    "alpha",
    "epsilon",
    "lambda_",
    "policy",
    "n_states",
    "n_actions",
)
GIVEN = Rates(gamma=0.5, alpha=0.25, epsilon=0.3, lambda_=0.8)
"""No two of these, or of 1 minus them, are alike, so a mix-up shows."""
# What a function that does not name a rate may have chosen for itself
_USUAL = {
    "gamma": (0.9, 0.99, 1.0, 0.95, 0.8, 0.5),
    "alpha": (None, 0.1, 0.5, 0.05, 0.01, 0.2),
    "epsilon": (0.1, 0.2, 0.05),
    "lambda_": (0.9, 0.8, 0.5, 0.7),
}
SECONDS, SECONDS_FOR_THEIR_MODEL = 1.0, 20.0
MOST_SHOWN_STEPS = 14
EPISODES_TO_WATCH = 400


class Case(NamedTuple):
    model: Model
    episodes: int
    limit: int = MOST_STEPS
    seed: int = 0
    seconds: float = SECONDS


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of the user's function."""

    case: Case
    episodes: list[list[Taken]]
    shape: tuple[int, int, int]
    """Of the rule's tables."""
    tables: list[Floats]
    """Whatever it returned or changed that could be its table."""

    @property
    def steps(self) -> list[Taken]:
        return [step for episode in self.episodes for step in episode]

    def possible(self, rule: Rule, rates: Rates) -> Floats:
        """The tables that it could have returned. Of two, it may give either, their sum or mean."""
        last = deque(rule.replay(self.episodes, self.shape, rates), maxlen=1)
        tables = last[0].tables if last else np.zeros((1, *self.shape))
        if self.shape[0] == 1:
            return tables[:, 0]
        return np.concatenate((tables[:, 0], tables[:, 1], tables.sum(axis=1), tables.mean(axis=1)))

    def fits(self, rule: Rule, rates: Rates) -> bool:
        with suppress(TooOpenError):
            possible = self.possible(rule, rates)
            found = [is_near(possible, table).all(axis=(1, 2)).any() for table in self.tables]
            # Of two tables, one alone may be right. What else is returned is a policy or counts.
            rest = [table for table, fits in zip(self.tables, found, strict=True) if not fits]
            return any(found) and (self.shape[0] == 1 or all(map(_is_policy_or_counts, rest)))
        return True


def check_learner(function: UserFunction, method: str, own: Model | None) -> Report:
    table = table_of(method)
    function.check_parameters((*OFFERED, table), needed=["env"])
    trials: list[Trial] = []
    for case in _cases(method, own):
        try:
            trials.append(_tried(function, method, case))
        except FailedError as failure:
            return failure.report(method, function.name, case.model)
    trials.sort(key=lambda trial: len(trial.steps))
    all_rates = list(possible_rates(function, method, GIVEN))
    readings = list(product(RIGHT[method], all_rates))
    right = next((it for it in readings if all(trial.fits(*it) for trial in trials)), None)
    if right:
        return _report_of_right_updates(function, method, trials, *right)
    small = [trial for trial in trials if len(trial.steps) <= 200]
    mistake, reading = _mistake_in_updates(method, small, all_rates)
    reading = reading or max(readings, key=lambda it: sum(trial.fits(*it) for trial in small))
    wrong = [
        trial for trial in trials if not any(trial.fits(rule, reading[1]) for rule in RIGHT[method])
    ]
    trial = (wrong or [trial for trial in trials if not trial.fits(*reading)])[0]
    return Report(
        method,
        f"{function.name} is wrong: the true rule, given its steps, learns a different {table}.",
        mistake=mistake,
        model=trial.case.model,
        case=list(_in_words(trial, method, reading[1])),
        difference=_difference(trial, method, *reading),
    )


def _report_of_right_updates(
    function: UserFunction, method: str, trials: list[Trial], rule: Rule, rates: Rates
) -> Report:
    if method == "double-q" and _uses_one_table(trials, rates):
        unused = "One of the two tables is never updated: a coin should choose between them."
        return Report(method, f"{function.name} is wrong.", mistake=unused)
    mistake = _mistake_in_length(function, trials)
    if mistake := mistake or _mistake_in_acting(function, trials[-1], rule, rates):
        summary = f"{function.name}'s updates are right, but not all that it does."
        return Report(method, summary, mistake=mistake)
    steps = sum(len(trial.steps) for trial in trials)
    whose = "Its critic" if method == "actor-critic" else function.name
    return Report(method, f"{whose} is right, over all {steps:,} steps that it took.", right=True)


def table_of(method: str) -> str:
    return "Q" if "Q" in METHODS[method].parameters else "V"


def check_has_returns(method: str, model: Model) -> None:
    if METHODS[method].waits_for_returns and not model.extent.can_end:
        raise InputError(f"the episodes of {model.name} never end, so {method} has no returns")


def _cases(method: str, own: Model | None) -> Iterator[Case]:
    plain = [
        random_model(Shape(n, a, kind, GIVEN.gamma, "anywhere"))
        for n, a, kind in ((3, 2, "gains"), (3, 2, "losses"), (4, 3, "mixed"))
    ]
    ends_anywhere = random_model(Shape(3, 2, "mixed", GIVEN.gamma, "ends anywhere"))
    if method == "double-q":  # each step doubles the possible tables, so the runs are short
        tiny = [
            random_model(Shape(2, 3, kind, GIVEN.gamma, "ends anywhere"))
            for kind in ("mixed", "losses")
        ]
        yield from (Case(model, 3, 3, seed) for model in (*tiny, plain[0]) for seed in range(5))
        # In one state every step meets the last one's update, so the tables soon disagree.
        for actions, kind in product((2, 3), ("mixed", "losses")):
            alone = random_model(Shape(1, actions, kind, GIVEN.gamma, "ends anywhere"))
            yield from (Case(alone, 2, 5, seed) for seed in range(6))
        return
    for model, episodes in product((*plain, ends_anywhere), (1, 2, 4, 16)):
        yield Case(model, episodes, seed=episodes)
    waits = METHODS[method].waits_for_returns  # and then a cut-off leaves no right answer
    if not waits:
        yield from (Case(plain[0], episodes, 2, seed) for episodes in (2, 6) for seed in range(2))
        # Long enough to leave no entry at 0, which would hide a target without its next value
        yield from (Case(plain[1], 10, 3, seed) for seed in range(2))
    if own is not None:
        check_has_returns(method, own)
        limit = 1_000 if waits else 40
        yield Case(as_given(own, as_arrays=False), 5, limit, seconds=SECONDS_FOR_THEIR_MODEL)
    yield Case(plain[2], EPISODES_TO_WATCH)


class _UniformPolicy:
    """To evaluate: it can be called on a state, or indexed by one."""

    def __init__(self, env: RecordingEnv) -> None:
        self._env = env

    def __call__(self, state: int) -> int:
        return int(self._env.action_space.sample())

    __getitem__ = __call__


def arguments_for(env: RecordingEnv, table: str, episodes: int, rates: Rates) -> dict[str, Any]:
    return {
        "env": env,
        "episodes": episodes,
        "policy": _UniformPolicy(env),
        "n_states": env.nS,
        "n_actions": env.nA,
        table: np.zeros((env.nS, env.nA) if table == "Q" else env.nS),
        **rates._asdict(),
    }


def _tried(function: UserFunction, method: str, case: Case) -> Trial:
    table, env = table_of(method), RecordingEnv(case.model, case.limit, case.seed)
    arguments = arguments_for(env, table, case.episodes, GIVEN)
    result, given = function.call(arguments, case.seconds, case.seed), arguments[table]
    if not env.episodes:
        mistake = "It stops early: it runs fewer episodes than `episodes` asks for."
        raise FailedError(
            f"took no step, when asked for {counted(case.episodes, 'episode')}", mistake=mistake
        )
    found = arrays_in(result, given.shape)
    if function.names(table) and (result is None or given.any()):  # it was changed in place
        found.append(given)
    if not found:
        raise FailedError(
            f"returned {described(result)}, and should return {table}, of shape {given.shape}"
        )
    shape = 1 + (method == "double-q"), env.nS, given.size // env.nS
    return Trial(
        case, env.episodes, shape, [each.reshape(shape[1:]).astype(np.float64) for each in found]
    )


def possible_rates(function: UserFunction, method: str, given: Rates) -> Iterator[Rates]:
    options: dict[str, Any] = {
        name: [rate] if function.names(name) else _USUAL[name]
        for name, rate in given._asdict().items()
    }
    if function.names("alpha") and METHODS[method].waits_for_returns:
        options["alpha"] = [given.alpha, None]
    for name, user in ("epsilon", "expected-sarsa"), ("lambda_", "td-lambda"):
        options[name] = options[name] if method == user else options[name][:1]
    return (Rates(*each) for each in product(*options.values()))


def is_near(one: Floats, other: Floats) -> Any:
    return np.isclose(one, other, rtol=1e-4, atol=1e-5)  # which allows for float32


def _is_policy_or_counts(table: Floats) -> bool:
    return bool((table >= 0).all() and is_near(table.sum(axis=1), table.sum(axis=1).round()).all())


def _mistake_in_updates(
    method: str, trials: list[Trial], all_rates: list[Rates]
) -> tuple[str | None, tuple[Rule, Rates] | None]:
    if not any(table.any() for trial in trials for table in trial.tables):
        return (
            "The table is never changed: the update is not stored in it, or it is made anew.",
            None,
        )
    if all((table == table[0]).all() for trial in trials for table in trial.tables):
        return "Every state shares one row, as in [[0] * n_actions] * n_states.", None
    for (sentence, rules), rates in product(list(wrong_rules(method)), all_rates):
        for right, rule in zip(RIGHT[method], rules, strict=True):
            if all(trial.fits(rule, rates) for trial in trials):
                return sentence, (right, rates)
    if all(np.array_equal(table, table.round()) for trial in trials for table in trial.tables):
        return INTEGER_TABLE, None
    rates = all_rates[0]
    others = {
        "α and γ are swapped.": rates._replace(alpha=rates.gamma, gamma=rates.alpha or 1),
        "ε is used as the step size, in place of α.": rates._replace(alpha=GIVEN.epsilon),
        **{
            f"It ignores the γ given, and uses {x:g}.": rates._replace(gamma=x)
            for x in _USUAL["gamma"]
            if x
        },
        **{
            f"It ignores the α given, and uses {x or '1 / visits'}.": rates._replace(alpha=x)
            for x in _USUAL["alpha"]
        },
    }
    for (sentence, other), rule in product(others.items(), RIGHT[method]):
        if all(trial.fits(rule, other) for trial in trials):
            return sentence, None
    return None, None


def _uses_one_table(trials: list[Trial], rates: Rates) -> bool:
    """A coin could fall one way all through one short run, but not through them all."""
    unjudged = Rule(next_values=lambda _: [0.0])

    def is_one_sided(trial: Trial) -> bool:
        tables = [times * table for table in trial.tables for times in (1, 2)]
        alone = replace(trial, shape=(1, *trial.shape[1:]), tables=tables)
        return not np.any(tables) or alone.fits(unjudged, rates)

    return all(map(is_one_sided, trials))


def _mistake_in_length(function: UserFunction, trials: list[Trial]) -> str | None:
    for trial in trials:
        if function.names("episodes") and len(trial.episodes) < trial.case.episodes:
            return (
                f"It stops early: asked for {trial.case.episodes} episodes, it ran "
                f"{len(trial.episodes)}."
            )
        for episode in trial.episodes:
            if not (episode[-1].terminated or episode[-1].truncated) and len(episode) < 20:
                return (
                    f"It stops early: it left an episode after {counted(len(episode), 'step')}, "
                    "before its end."
                )
    return None


def _mistake_in_acting(
    function: UserFunction, trial: Trial, rule: Rule, rates: Rates
) -> str | None:
    """Judged only where one action was best both just before the step, and an update earlier."""
    steps, actions = trial.steps, trial.shape[2]
    if actions == 1 or len(steps) < EPISODES_TO_WATCH:
        return None
    best = np.full((len(steps) + 1, trial.shape[1]), -1)
    for replayed in rule.replay(trial.episodes, trial.shape, rates):
        Q = replayed.tables[0, 0]
        is_clear = (Q.max(axis=1, keepdims=True) == Q).sum(axis=1) == 1
        best[replayed.step + 1 :] = np.where(is_clear, Q.argmax(axis=1), -1)
    judged = [
        (s.action, best[t, s.state])
        for t, s in enumerate(steps)
        if best[t, s.state] == best[t - 1, s.state] >= 0
    ]
    explored = [action for action, greedy in judged if action != greedy]
    if not explored:
        return "It never explores: every action was the one that it rated best, though ε is not 0."
    if function.names("epsilon") and len(explored) > 0.38 * len(judged):
        return (
            f"It explores too much: with ε = {GIVEN.epsilon}, {len(explored) / len(judged):.0%} "
            "of its actions were not the one that it rated best. Is the test of ε the wrong way "
            "round, or does it take argmin?"
        )
    for action in set(range(actions)) - set(explored):
        if sum(greedy != action for _, greedy in judged) * len(explored) > 40 * len(judged):
            return (
                f"Its exploring never picks action {action}: the range of the random action is "
                "too short."
            )
    return None


def _difference(trial: Trial, method: str, rule: Rule, rates: Rates) -> Difference:
    """Of the entries that differ, the one that was settled first."""
    possible, yours = trial.possible(rule, rates), trial.tables[0]
    right = possible[np.nan_to_num(abs(possible - yours), nan=1e9).sum(axis=(1, 2)).argmin()]
    last = {each.entry: each for each in rule.replay(trial.episodes, trial.shape, rates)}
    differing = [(int(s), int(a)) for s, a in np.argwhere(~is_near(right, yours))] or [(0, 0)]
    entry = min(differing, key=lambda at: last[at].step if at in last else MOST_STEPS)
    name, index = ("Q", entry) if trial.shape[2] > 1 else ("V", entry[0])
    workings = []
    if (
        entry in last
        and (seen := last[entry].variables)["new"] == right[entry]
        and trial.shape[0] == 1
    ):
        change = METHODS[method].explain(
            trial.case.model, Write(name, index, seen["old"], seen["new"], seen)
        )
        workings = [change.working] if change else []
    subject = f"{name}({', '.join(map(str, np.atleast_1d(index)))})"
    return Difference(subject, float(yours[entry]), float(right[entry]), workings)


def _in_words(trial: Trial, method: str, rates: Rates) -> Iterator[str]:
    alpha = f"{rates.alpha:g}" if rates.alpha else "1 / visits"
    more = {"expected-sarsa": f", ε = {rates.epsilon:g}", "td-lambda": f", λ = {rates.lambda_:g}"}
    yield f"from a table of 0, with γ = {rates.gamma:g}, α = {alpha}{more.get(method, '')}"
    if left_out := len(trial.steps[:-MOST_SHOWN_STEPS]):
        yield f"… after {counted(left_out, 'step')}"
    for step in trial.steps[-MOST_SHOWN_STEPS:]:
        end = ", terminated" * step.terminated + ", truncated" * step.truncated
        yield (
            f"state {step.state}, action {step.action}: reward {write_number(step.reward)}, next "
            f"state {step.next_state}{end}"
        )
