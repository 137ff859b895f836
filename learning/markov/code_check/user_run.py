"""A user's learner on any model, recorded so that its table can be shown after every step."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, product
from time import monotonic
from typing import NamedTuple

import numpy as np

from learning.errors import InputError, checked_count
from learning.markov.action_values import greedy_values
from learning.markov.code_check import learning_check
from learning.markov.code_check.calling import FailedError, UserFunction, arrays_in
from learning.markov.code_check.recording import RecordingEnv, Taken
from learning.markov.code_check.report import Difference, Report
from learning.markov.code_check.rule_mistakes import RIGHT
from learning.markov.code_check.rules import Rates, Replayed
from learning.markov.dynamics import Flags, Floats, Indices
from learning.markov.learners.methods import METHODS
from learning.markov.model import Model
from learning.watching import Write

MOST_PAIRS, MOST_STEPS, MOST_WRITES = 10_000, 30_000, 300_000
SECONDS_TO_RECORD = 2.0


class Writes(NamedTuple):
    """Every change to the table, in order."""

    step: Indices
    """How many steps had been taken."""
    entry: Indices
    value: Floats


class WrongUpdate(NamedTuple):
    step: int
    """Counted from 1."""
    state: int
    difference: Difference


@dataclass(frozen=True, eq=False)
class UserRun:
    model: Model
    steps: Sequence[Taken]
    explored: Container[int]
    """The steps, counted from 0, whose action was not one that its table rated best."""
    writes: Writes
    is_q: bool
    report: Report
    """What `check` says of the function, or else why it stopped on this model."""
    first_wrong: WrongUpdate | None = None

    def written_at(self, step: int) -> list[tuple[str, float]]:
        """The entries that changed after that step, by name, with their new values."""
        begin, end = self.writes.step.searchsorted([step, step + 1])
        width, at = len(self.model.actions) if self.is_q else 1, range(begin, end)
        names = (_subject(self.model, self.is_q, *divmod(self.writes.entry[i], width)) for i in at)
        return list(zip(names, self.writes.value[begin:end].tolist(), strict=True))

    def known_after(self, steps: int) -> tuple[Floats, Floats | None, Flags | None]:
        """V; Q with NaN where not offered; and for each pair, whether it is rated best."""
        model, done = self.model, self.writes.step.searchsorted(steps, side="right")
        table = np.zeros((len(model.states), len(model.actions) if self.is_q else 1))
        table.flat[self.writes.entry[:done]] = self.writes.value[:done]
        if not (self.is_q and model.has_actions):
            return table[:, 0], None, None
        of_pairs = table[state := model.state_of_pairs(), model.action_of_pair]
        Q = model.by_state_and_action(of_pairs, np.nan)
        V = greedy_values(Q)
        return V, Q, of_pairs == V[state]


def record_run(function: Callable[..., object], method: str, model: Model, rates: Rates) -> UserRun:
    """No episode is cut off, so that the steps alone settle what each update should be."""
    pairs = len(model.states) * len(model.actions)
    checked_count("for your code, states × actions", pairs, 1, MOST_PAIRS)
    learning_check.check_has_returns(method, model)
    user, table = UserFunction(function), learning_check.table_of(method)
    report = learning_check.check_learner(user, method, None)
    env = RecordingEnv(model, limit=sys.maxsize)
    arguments = learning_check.arguments_for(env, table, MOST_STEPS, rates)
    recorder = _Recorder(function, env, arguments[table], user.names(table))
    env.before_step = recorder.look
    try:
        recorder.note(arrays_in(user.call(arguments, 2 * SECONDS_TO_RECORD), recorder.shape))
    except FailedError as failure:
        if not recorder.has_enough:
            report = failure.report(method, user.name)
    if recorder.has_enough and not recorder.has_seen_table:
        raise InputError(
            f"the table of {user.name} cannot be seen while it runs: give it a parameter {table}, "
            "and change that in place"
        )
    steps = [step for episode in env.episodes for step in episode]
    writes, wrong = recorder.writes, None
    if not report.right and method != "double-q":  # whose coin cannot be seen
        wrong = _first_wrong(user, method, model, env.episodes, writes, rates)
    return UserRun(model, steps, recorder.explored, writes, table == "Q", report, wrong)


class _Enough(BaseException):
    """Stops the user's function, past any `except Exception` of its own."""


class _Recorder:
    """Before each step it works out what the function would return if it stopped there."""

    def __init__(
        self, function: Callable[..., object], env: RecordingEnv, given: Floats, is_given: bool
    ) -> None:
        self.shape = given.shape
        self.has_enough = self.has_seen_table = False
        self.explored: set[int] = set()
        self._env, self._code = env, inspect.unwrap(function).__code__
        self._returned = [compile(ast.Expression(x), "", "eval") for x in _returned_by(function)]
        self._changed_in_place = [given] if is_given else []
        self._table = np.zeros(given.size)  # as it was last seen
        self._writes = [Writes(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))]
        self._write_count = self._steps_seen = 0
        self._deadline = monotonic() + SECONDS_TO_RECORD

    @property
    def writes(self) -> Writes:
        return Writes(*map(np.concatenate, zip(*self._writes, strict=True)))

    def look(self) -> None:
        if self._env.steps > self._steps_seen and self._last_step_explored():
            self.explored.add(self._steps_seen)
        self._steps_seen = self._env.steps
        self.note(next(filter(None, self._would_return()), self._changed_in_place))
        is_full = self._env.steps >= MOST_STEPS or self._write_count > MOST_WRITES
        if is_full or monotonic() > self._deadline:
            self.has_enough = True
            raise _Enough

    def note(self, tables: list[Floats]) -> None:
        """Keeps what has changed in the first of these, if there are any."""
        if not tables:
            return
        new = np.nan_to_num(tables[0].ravel().astype(np.float64), posinf=1e300, neginf=-1e300)
        changed = np.flatnonzero(new != self._table).astype(np.int32)
        step = np.full(len(changed), self._env.steps, np.int32)
        self._writes.append(Writes(step, changed, new[changed]))
        self._write_count += len(changed)
        self._table, self.has_seen_table = new, True

    def _last_step_explored(self) -> bool:
        last, Q = self._env.episodes[-1][-1], self._table.reshape(self.shape)
        return Q.ndim == 2 and bool(Q[last.state, last.action] < Q[last.state].max())

    def _would_return(self) -> Iterator[list[Floats]]:
        frame = inspect.currentframe()
        while frame and frame.f_code is not self._code:
            frame = frame.f_back
        for expression in self._returned if frame else ():
            with suppress(Exception):  # it may name what is not there yet
                assert frame
                yield arrays_in(eval(expression, {**frame.f_globals, **frame.f_locals}), self.shape)


def _returned_by(function: Callable[..., object]) -> list[ast.expr]:
    """The parts of its last `return`, but none that uses the environment."""
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    last = getattr(definition, "body", [None])[-1]
    if not isinstance(last, ast.Return) or last.value is None:
        return []
    parts = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
    return [x for x in parts if all(getattr(node, "id", "") != "env" for node in ast.walk(x))]


def _first_wrong(
    user: UserFunction,
    method: str,
    model: Model,
    episodes: list[list[Taken]],
    writes: Writes,
    given: Rates,
) -> WrongUpdate | None:
    """By whichever right reading of the method the function keeps to for longest."""
    is_q, found = learning_check.table_of(method) == "Q", []
    shape = 1, len(model.states), len(model.actions) if is_q else 1
    if episodes and not episodes[-1][-1].terminated and METHODS[method].waits_for_returns:
        episodes = episodes[:-1]
    judged = sum(map(len, episodes)) - 1  # Sarsa's last update waits for one more action
    for rule, rates in product(RIGHT[method], learning_check.possible_rates(user, method, given)):
        yours, done = np.zeros(shape[1:]), 0
        for step, replayed in groupby(rule.replay(episodes, shape, rates), lambda x: x.step + 1):
            updates = list(replayed)
            before, done = done, int(writes.step.searchsorted(step, side="right"))
            yours.flat[writes.entry[before:done]] = writes.value[before:done]
            if step > judged:
                return None
            if not learning_check.is_near(yours, updates[-1].tables[0, 0]).all():
                found.append(_wrong_update(method, model, step, yours, updates))
                break
        else:
            return None
    return max(found, key=lambda wrong: wrong.step)


def _wrong_update(
    method: str, model: Model, step: int, yours: Floats, updates: list[Replayed]
) -> WrongUpdate:
    right, table = updates[-1].tables[0, 0], learning_check.table_of(method)
    is_wrong = ~learning_check.is_near(yours, right)
    updated = {update.entry: update.variables for update in updates}
    entry = next((at for at in updated if is_wrong[at]), tuple(np.argwhere(is_wrong)[0]))
    state, action = entry
    subject = _subject(model, table == "Q", state, action)
    workings = []
    index = state if table == "V" else _among_offered(model, state, action)
    if (seen := updated.get(entry)) and index is not None:
        following = _among_offered(model, seen.get("next_state", 0), seen.get("next_action", 0))
        seen = seen | {"next_action": following[1] if following else 0}
        change = METHODS[method].explain(model, Write(table, index, seen["old"], seen["new"], seen))
        workings = [change.working] if change else []
    difference = Difference(subject, yours[entry], right[entry], workings)
    return WrongUpdate(step, int(state), difference)


def _subject(model: Model, is_q: bool, state: int, action: int) -> str:
    taken = f", {model.actions[action]}" if is_q and model.has_actions else ""
    return f"{'Q' if is_q else 'V'}({model.states[state]}{taken})"


def _among_offered(model: Model, state: int, action: int) -> tuple[int, int] | None:
    """The entry of our own learners' Q, which numbers only the actions that a state offers."""
    pair = model.pair(state, action)
    return None if pair is None else (state, pair - model.pairs_of(state).start)
