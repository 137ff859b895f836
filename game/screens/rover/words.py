"""States and actions as a sentence names them: a bare number would read as a value."""

from game.screens.rover.derived import remembered_across_gamma
from learning.markov.layouts import Chart
from learning.markov.model import Model
from learning.markov.names import Names
from learning.markov.worlds import move_names


def state_in_words(model: Model, state: int) -> str:
    return _named(_labels(model).state_label, model.states[state])


def action_in_words(model: Model, action: int) -> str:
    return _named(_labels(model).action_label, action_names(model)[action])


@remembered_across_gamma
def action_names(model: Model) -> Names:
    """Numbered moves go by their directions, if those tell all the actions apart."""
    moves = list(move_names(model).values())
    return Names("action", moves) if len(set(moves)) == len(model.actions) else model.actions


def clipped(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def _labels(model: Model) -> Chart:
    return model.layout if isinstance(model.layout, Chart) else Chart()


def _named(label: str, name: str) -> str:
    return f"{label} {name}" if name.isdigit() else clipped(name, 24)
