"""Loading a user's function and calling it, whatever it raises and however long it runs."""

import ast
import ctypes
import inspect
import io
import linecache
import random
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from learning.errors import InputError
from learning.markov.code_check.report import Report
from learning.markov.files.text import read_text
from learning.markov.model import Model

SECONDS_TO_LOAD = 20.0
_SYNONYMS = {
    "gamma": "discount discount_factor",
    "alpha": "lr learning_rate step_size",
    "epsilon": "eps",
    "tolerance": "tol theta threshold",
    "episodes": "n_episodes num_episodes max_episodes",
    "lambda_": "lam lambd lmbda lamda",
    "n_states": "nS num_states",
    "n_actions": "nA num_actions",
}
_MEANING = {word: name for name, words in _SYNONYMS.items() for word in words.split()}


class FailedError(Exception):
    """The user's function gave no answer."""

    def __init__(self, what: str, line: str | None = None, mistake: str | None = None) -> None:
        super().__init__(what)
        self.line, self.mistake = line, mistake

    def report(
        self, algorithm: str, who: object, model: Model | None = None, case: Sequence[str] = ()
    ) -> Report:
        """`who` is the function or the file that failed."""
        return Report(
            algorithm,
            f"{who} {self}.",
            mistake=self.mistake,
            model=model,
            case=case,
            line=self.line,
        )


class MisuseError(BaseException):
    """The environment was used wrongly. The user's own `except Exception` must not hide this."""


class _OutOfTime(BaseException):
    pass


class UserFunction:
    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", "the function")
        variadic = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
        listed = inspect.signature(function).parameters.values()
        self._parameters = {
            _MEANING.get(p.name, p.name): p for p in listed if p.kind not in variadic
        }

    def names(self, name: str) -> bool:
        return name in self._parameters

    def check_parameters(self, offered: Iterable[str], needed: Iterable[str]) -> None:
        offered, needed = list(offered), list(needed)
        for name, parameter in self._parameters.items():
            if name not in offered and parameter.default is parameter.empty:
                raise InputError(
                    f"{self.name} has a parameter {parameter.name}, which cannot be given: it may "
                    f"name {', '.join(offered)}, and others that have defaults"
                )
        if not any(map(self.names, needed)):
            raise InputError(f"{self.name} needs a parameter {' or '.join(needed)} for the model")

    def call(self, arguments: Mapping[str, object], seconds: float, seed: int = 0) -> object:
        """What it returns, or a `FailedError`. It is given those `arguments` that it names."""
        given = {p: arguments.get(name, p.default) for name, p in self._parameters.items()}
        by_place = [value for p, value in given.items() if p.kind == p.POSITIONAL_ONLY]
        by_name = {p.name: value for p, value in given.items() if p.kind != p.POSITIONAL_ONLY}
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        source = code.co_filename if code else ""
        return _guarded(lambda: self.function(*by_place, **by_name), source, seconds, seed)


def parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(read_text(path)[0], str(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (SyntaxError, ValueError) as error:
        text = (getattr(error, "text", "") or "").strip()
        at = f"{path.name}, line {getattr(error, 'lineno', 1)}: {text}"
        raise FailedError(f"is not valid Python: {getattr(error, 'msg', error)}", at) from None


def load_function(file: str | Path, name: str) -> Callable[..., object]:
    """Runs the file up to where it first uses the function, and after that only its definitions."""
    linecache.checkcache(str(path := Path(file)))
    tree = parsed(path)
    definitions = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    kept, is_used = [], False
    for statement in tree.body:
        if not isinstance(statement, definitions):
            calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
            is_used |= any(getattr(called, "id", None) == name for called in calls)
        if isinstance(statement, definitions) or not is_used:
            kept.append(statement)
    names: dict[str, Any] = {"__name__": "checked", "__file__": str(path)}
    code = compile(ast.Module(kept, []), str(path), "exec")
    sys.path.insert(0, str(path.parent))  # as when it is run, so that it finds its own helpers
    try:
        _guarded(lambda: exec(code, names), str(path), SECONDS_TO_LOAD)
    finally:
        sys.path.remove(str(path.parent))
    if not callable(function := names.get(name)):
        defined = [each.name for each in tree.body if isinstance(each, ast.FunctionDef)]
        raise InputError(f"{path} has no function {name}: it has {', '.join(defined) or 'none'}")
    return function  # type: ignore[no-any-return]


def _guarded(work: Callable[[], object], source: str, seconds: float, seed: int = 0) -> object:
    """On a thread of its own, with seeded random numbers and without its printing."""
    ended: list[tuple[object, BaseException | None]] = []

    def run() -> None:
        try:
            with np.errstate(all="ignore"):
                ended.append((work(), None))
        except BaseException as error:
            ended.append((None, error))

    thread = threading.Thread(target=run, daemon=True)
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            thread.start()
            thread.join(seconds)
    finally:
        if thread.is_alive():  # the one way to stop a thread that is running Python
            stop = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_OutOfTime)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)
            thread.join(0.2)
        random.setstate(python_state)
        np.random.set_state(numpy_state)
    result, error = ended[0] if ended else (None, _OutOfTime())
    if error is None:
        return result
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == source]
    line = f"{Path(source).name}, line {frames[-1].lineno}: {frames[-1].line}" if frames else None
    if isinstance(error, _OutOfTime):
        raise FailedError(f"was still running after {seconds:g} s, so it seems never to end", line)
    if isinstance(error, MisuseError):
        raise FailedError("uses the environment wrongly", line, str(error))
    raise FailedError(f"raised {type(error).__name__}: {error}", line, _known_cause(error))


def _known_cause(error: BaseException) -> str | None:
    if "too many values to unpack (expected 4" in str(error):
        return "env.step gives five values: next_state, reward, terminated, truncated, info."
    if isinstance(error, IndexError | TypeError) and (
        "tuple" in str(error) or "only integers" in str(error)
    ):
        return (
            "Something that is not a whole number is used as an index. Note that env.reset() "
            "gives (state, info)."
        )
    return None


def arrays_in(result: object, shape: tuple[int, ...]) -> list[np.ndarray]:
    """What a function returned, or the parts of it, as far as they are numbers of this shape."""
    parts = [result, *result] if isinstance(result, tuple | list) and len(result) <= 8 else [result]
    return [array for part in parts if (array := _as_array(part, shape)) is not None]


def _as_array(part: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    try:
        if isinstance(part, Mapping):
            array = np.zeros(shape, np.asarray([0, *map(np.sum, map(_row, part.values()))]).dtype)
            for key, value in part.items():
                row = value.items() if isinstance(value, Mapping) else [(..., value)]
                for action, number in row:
                    array[(*np.atleast_1d(key), action)] = number
            return array
        array = np.array(part)
    except (ValueError, TypeError, IndexError):
        return None
    fits = array.shape in (shape, (*shape, 1)) and array.dtype.kind in "biuf"
    return array.reshape(shape) if fits else None


def _row(value: Any) -> Any:
    return list(value.values()) if isinstance(value, Mapping) else value


def described(result: object) -> str:
    if isinstance(result, tuple):
        return f"({', '.join(map(described, result[:4]))})"
    if isinstance(result, np.ndarray):
        return f"an array of shape {result.shape}"
    return "None" if result is None else f"a {type(result).__name__}"
