"""Results that follow their inputs, so that nothing is worked out twice and nothing is stale."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import fields
from functools import wraps
from operator import attrgetter, is_
from threading import Event
from typing import Any, Generic, ParamSpec, TypeVar

from game.ui.jobs import Job, Jobs
from learning.compiled import NotCompiledYetError, plain_work_at_most
from learning.errors import InputError, as_sentence
from learning.markov.model import Model
from learning.stopping import Stop

Result = TypeVar("Result")
Inputs = ParamSpec("Inputs")
REMEMBERED = 6
PLAIN_WORK_IN_A_FRAME = 10_000

_parts_but_gamma = attrgetter(*(part.name for part in fields(Model) if part.name != "gamma"))


def _identity(inputs: tuple[Any, ...]) -> tuple[Hashable, ...]:
    """Arrays and models are told apart by identity: comparing them would cost too much."""
    return tuple([id(each) if each.__hash__ is None else each for each in inputs])


def _identity_but_for_gamma(inputs: tuple[Any, ...]) -> tuple[Hashable, ...]:
    """The first is a model, which shares all its other parts with those that differ only in γ."""
    return *map(id, _parts_but_gamma(inputs[0])), *_identity(inputs[1:])


def remembered(function: Callable[Inputs, Result]) -> Callable[Inputs, Result]:
    """Keeps the last few results of a function whose arguments never change in place."""
    return _remembered_by(_identity, function)


def remembered_across_gamma(function: Callable[Inputs, Result]) -> Callable[Inputs, Result]:
    """As `remembered`, for a function that takes a model first and never reads its γ."""
    return _remembered_by(_identity_but_for_gamma, function)


def _remembered_by(
    identity: Callable[[tuple[Any, ...]], Hashable], function: Callable[Inputs, Result]
) -> Callable[Inputs, Result]:
    kept: dict[Hashable, tuple[object, Result]] = {}

    @wraps(function)
    def recall(*args: Inputs.args, **kwargs: Inputs.kwargs) -> Result:
        inputs = (*args, *kwargs.values())
        key = identity(inputs)
        kept[key] = found = kept.pop(key, None) or (inputs, function(*args, **kwargs))
        if len(kept) > REMEMBERED:
            del kept[next(iter(kept))]
        return found[1]

    return recall


class Derived(Generic[Result]):
    """One result that may take long: worked out at once if it is `quick`, or else in a job."""

    def __init__(self, jobs: Jobs) -> None:
        self.result: Result | None = None  # for the inputs last given
        self.refusal = ""  # why there is no result, if the engine gave a reason
        self._jobs = jobs
        self._inputs: tuple[Any, ...] | None = None
        self._job: Job[Result | InputError] | None = None
        self._abandoned = Event()

    def get(self, work: Callable[[Stop], Result], *inputs: Any, quick: bool) -> Result | None:
        """The result for these `inputs`, or None: never the one for earlier inputs."""
        if not self.is_for(*inputs):
            self.forget()
            self._inputs, self._abandoned = inputs, Event()
            stop = self._abandoned.is_set

            def attempt() -> Result | InputError:
                try:
                    return work(stop)
                except InputError as error:
                    return error

            if quick:
                with suppress(NotCompiledYetError), plain_work_at_most(PLAIN_WORK_IN_A_FRAME):
                    self._take(attempt())
                    return self.result
            self._job = self._jobs.call(attempt, self._take)
        return self.result

    def is_for(self, *inputs: Any) -> bool:
        last = self._inputs
        if last is None or len(last) != len(inputs):
            return False
        return all(map(is_, inputs, last)) or _identity(inputs) == _identity(last)

    def abandon(self) -> None:
        """Stop the job, if one is at work. It starts again when the result is next asked for."""
        if self._job and self._job.running:
            self.forget()

    def forget(self) -> None:
        if self._job:
            self._job.cancel()
        self._abandoned.set()
        self._inputs, self.result, self._job, self.refusal = None, None, None, ""

    def _take(self, outcome: Result | InputError) -> None:
        if isinstance(outcome, InputError):
            self.refusal = as_sentence(str(outcome))
        else:
            self.result = outcome
