"""The list of models, by where they come from, with what each one shows."""

from typing import NamedTuple

from game.screens.rover.state import RoverState
from game.screens.screen import Request
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.menu import menu
from learning.markov.catalog import CATALOG
from learning.markov.files.loading import GYM_PREFIX

GYMNASIUM = {
    "FrozenLake-v1": ("Frozen lake", "Slippery ice, where the safe action points away from a hole"),
    "FrozenLake8x8-v1": ("Frozen lake 8×8", "A larger lake, whose one reward is hard to find"),
    "CliffWalking-v1": ("Gymnasium's cliff", "The book's cliff, as your own code meets it"),
}


class Row(NamedTuple):
    group: str
    title: str
    about: str
    tip: str


def draw_model_menu(ui: Ui, box: Box, state: RoverState) -> None:
    def choose(name: str) -> None:
        state.session.go_to("rover", Request(model=name))

    rows = _rows(state)
    titles = {name: row.title + " (edited)" * _is_edited(state, name) for name, row in rows.items()}
    first_of_group = {row.group: name for name, row in reversed(rows.items())}
    menu(
        ui, "rover.model", box, titles, state.history.name, choose,
        "The model that every view shows. To bring your own, drop its file here or paste it.",
        tips={name: row.tip for name, row in rows.items()},
        headings={name: group for group, name in first_of_group.items()},
        asides={name: row.about for name, row in rows.items()},
    )  # fmt: skip


def _rows(state: RoverState) -> dict[str, Row]:
    """By the name that opens each. An environment joins the user's list once it is opened."""
    rows = {}
    for name, entry in CATALOG.items():
        about, _, detail = entry.description.partition("; ")
        tip = f"Commands call it {name}." + f" Its {detail}." * bool(detail)
        rows[name] = Row(entry.source, entry.title, about, tip)
    for name, (title, about) in GYMNASIUM.items():
        source = GYM_PREFIX + name
        row = Row("Gymnasium", title, about, f"Commands call it {source}.")
        rows[name if name in state.listed else source] = row
    for name, listed in state.listed.items():
        about = "Saved as a file" if listed.saved else "Kept in this list, but not saved as a file"
        rows.setdefault(name, Row("Your models", name, about, "One of your models."))
    return rows


def _is_edited(state: RoverState, name: str) -> bool:
    listed = state.listed.get(name)
    if not (listed and (listed.built_in or listed.saved)):
        return False
    return state.is_edited if name == state.history.name else listed.edited
