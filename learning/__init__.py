"""Value Lab's engine: a TD agent for tic-tac-toe, and Markov models with their solvers.

The public names load on first use, because importing numba alone takes a quarter of a second.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from learning.errors import InputError

if TYPE_CHECKING:
    from learning.markov.backup import sweep
    from learning.markov.files.toml_writing import save_model
    from learning.markov.gym import to_gymnasium
    from learning.markov.loading import load_model
    from learning.markov.model import Model
    from learning.markov.sampling import simulate
    from learning.markov.solving import solve
    from learning.tictactoe.agent import Agent

__all__ = [
    "Agent",
    "InputError",
    "Model",
    "load_model",
    "save_model",
    "simulate",
    "solve",
    "sweep",
    "to_gymnasium",
]

_MODULE_OF = {
    "Agent": "tictactoe.agent",
    "Model": "markov.model",
    "load_model": "markov.loading",
    "save_model": "markov.files.toml_writing",
    "simulate": "markov.sampling",
    "solve": "markov.solving",
    "sweep": "markov.backup",
    "to_gymnasium": "markov.gym",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'learning' has no attribute {name!r}")
    return getattr(import_module(f"learning.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
