import subprocess
import sys
from pathlib import Path

from numba.core.dispatcher import Dispatcher

from game.screens.screen import Request
from learning.markov.catalog import BUILT_IN_NAMES
from tests.game.screens.rover.conftest import scattered, settle
from tests.game.user import User


def ready_loops():
    modules = [module for name, module in sys.modules.items() if name.startswith("learning")]
    return {
        (name, signature)
        for module in modules
        for name, loop in vars(module).items()
        if isinstance(loop, Dispatcher)
        for signature in loop.signatures
    }


def loops_that_the_views_add():
    user = User("rover", size=(1024, 700))
    prepared = ready_loops()
    assert prepared
    for model in [*BUILT_IN_NAMES, scattered(500)]:
        for view in ("episodes", "values", "plan", "learn"):
            user.app.go_to("rover", Request(model=model, view=view))
            settle(user)
            user.press("page down")
    return ready_loops() - prepared


def test_no_view_needs_a_loop_that_was_not_prepared():
    """In a process of its own, where no other test has compiled anything."""
    script = "import tests.game.screens.rover.test_warm_up as test\n"
    script += "print(test.loops_that_the_views_add())"
    root = Path(__file__).parents[4]
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert run.stdout.endswith("set()\n"), run.stdout + run.stderr
