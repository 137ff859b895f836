"""States and actions as a sentence names them: a bare number would read as a value."""

from game.screens.rover.derived import remembered_across_gamma
from learning.markov.layouts import Chart, Grid
from learning.markov.model import Model
from learning.markov.names import Names
from learning.markov.worlds import MOVES


def state_in_words(model: Model, state: int) -> str:
    return _named(_labels(model).state_label, model.states[state])


def action_in_words(model: Model, action: int) -> str:
    return _named(_labels(model).action_label, action_names(model)[action])


@remembered_across_gamma
def action_names(model: Model) -> Names:
    """Gymnasium only numbers its actions, so on a grid they go by the way that they point."""
    ways = model.layout.directions if isinstance(model.layout, Grid) else ()
    names = {way: name for name, way in MOVES.items()}
    if ways and len(names.keys() & ways) == len(ways) and all(map(str.isdigit, model.actions)):
        return Names("action", [names[way] for way in ways])
    return model.actions


def clipped(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def _labels(model: Model) -> Chart:
    return model.layout if isinstance(model.layout, Chart) else Chart()


def _named(label: str, name: str) -> str:
    return f"{label} {name}" if name.isdigit() else clipped(name, 24)
