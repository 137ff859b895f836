"""States and actions as a sentence names them: a bare number would read as a value."""

from learning.markov.layouts import Chart
from learning.markov.model import Model


def state_in_words(model: Model, state: int) -> str:
    return _named(_labels(model).state_label, model.states[state])


def action_in_words(model: Model, action: int) -> str:
    return _named(_labels(model).action_label, model.actions[action])


def clipped(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def _labels(model: Model) -> Chart:
    return model.layout if isinstance(model.layout, Chart) else Chart()


def _named(label: str, name: str) -> str:
    return f"{label} {name}" if name.isdigit() else clipped(name, 24)
