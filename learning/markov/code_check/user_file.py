"""Finding the learner in a user's file, and running it in a process that can safely fail."""

import ast
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic

from learning.errors import InputError, as_sentence
from learning.markov.code_check.calling import FailedError, load_function, parsed
from learning.markov.code_check.learning_check import LEARNED
from learning.markov.code_check.report import Report
from learning.markov.code_check.rules import Rates
from learning.markov.code_check.user_run import UserRun, record_run
from learning.markov.model import Model

MOST_SECONDS = 60


def learners_in(file: Path) -> dict[str, str]:
    """The functions that take `env` and that no other one calls, by the method in their name.

    One whose name tells of no method is listed under that name. Nothing is run.
    """
    functions = [each for each in parsed(file).body if isinstance(each, ast.FunctionDef)]
    takers = [f for f in functions if "env" in (a.arg for a in f.args.args + f.args.kwonlyargs)]
    used = {node.id for f in takers for node in ast.walk(f) if isinstance(node, ast.Name)}
    found = {}
    for name in (f.name for f in takers if f.name not in used):
        words = f"_{name.lower()}_"
        named = [method for method in LEARNED if f"_{method.replace('-', '_')}_" in words]
        found[max(named, key=len, default=name)] = name
    return found


def methods_in(file: Path) -> list[str]:
    """Those that its learners are named after. Running the file tells of its faults."""
    with suppress(FailedError):
        return [method for method in learners_in(file) if method in LEARNED]
    return []


def run_apart(
    file: Path, method: str, model: Model, rates: Rates
) -> Iterator[tuple[Report, UserRun | None] | None]:
    """Gives None while it waits, then the report, and the run if there was one."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    deadline = monotonic() + MOST_SECONDS
    try:
        ours.send((file, method, model, rates))
        while not ours.poll(0.02) and monotonic() < deadline:
            yield None
        late = Report(method, f"{file.name} was stopped after {MOST_SECONDS} s.")
        yield ours.recv() if ours.poll() else (late, None)
    except (EOFError, OSError):
        yield Report(method, f"{file.name} made its own Python quit or crash."), None
    finally:
        process.kill()
        process.join()
        ours.close()


def _serve(connection: Connection) -> None:
    os.environ["MPLBACKEND"] = "agg"  # or plt.show() would wait for a window to be closed
    file, method, model, rates = connection.recv()
    try:
        function = load_function(file, _function_for(file, method))
        run = record_run(function, method, model, rates)
        connection.send((run.report, run))
    except FailedError as failure:
        connection.send((failure.report(method, file.name), None))
    except InputError as error:
        connection.send((Report(method, as_sentence(str(error))), None))


def _function_for(file: Path, method: str) -> str:
    if method not in LEARNED:
        raise InputError(f"your code can be compared with {', '.join(LEARNED)}, and not {method}")
    found = learners_in(file)
    if method in found or len(found) == 1:
        return found.get(method) or found.popitem()[1]
    if not found:
        raise InputError(f"{file.name} has no learner, which is a function with a parameter env")
    raise InputError(
        f"{file.name} has {', '.join(found.values())}: to say which is meant, put "
        f"{method.replace('-', '_')} in its name"
    )
