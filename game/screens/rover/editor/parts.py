"""The panel's rows for the parts of a model: its states, its actions, its length and its slip."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.screens.rover.derived import remembered
from game.screens.rover.editor.state import EditorState
from game.ui.controls import Action
from game.ui.field import text_field
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span
from game.ui.theme import BODY, CONTROL_HEIGHT, TIGHT
from game.ui.widgets import button
from learning.markov.editing import painting, rover, structure
from learning.markov.editing.draft import Draft
from learning.markov.editing.history import History
from learning.markov.layouts import Grid
from learning.markov.names import Names

LENGTHS = Span(rover.SHORTEST_ROVER, 15, 1, open_ended=True)
MOST_LISTED_STATES = 100
NO_OTHER = -1


class Edits(NamedTuple):
    """Of the state or the action that the table is on."""

    rename: Callable[[Draft, int, str], Draft]
    remove: Callable[[Draft, int], Draft]
    add: Action | None


def draw_parts(ui: Ui, panel: Panel, editor: EditorState) -> None:
    draft = editor.draft
    if editor.page != "paint":
        add_state = None if isinstance(draft.layout, Grid) else editor.add_state
        of_states = Edits(structure.rename_state, structure.remove_state, add_state)
        of_actions = Edits(structure.rename_action, structure.remove_action, editor.add_action)
        _named_row(ui, panel, editor.history, draft.states, editor.state, of_states)
        _named_row(ui, panel, editor.history, draft.actions, editor.action, of_actions)
    _shape_rows(panel, editor.history)


def draw_rare_parts(ui: Ui, panel: Panel, editor: EditorState) -> None:
    draft = editor.draft
    if editor.page != "paint":
        _alike_rows(ui, panel, editor.history, editor.state)
        if len(draft.actions) > 1:
            tip = "Off, this action cannot be taken in this state."
            label, offered = "This state allows this action", editor.table.offers(editor.state)
            panel.switch("edit.offered", label, offered, editor.offer_action, tip)
    tip = "On, an episode starts in any state that is not terminal, each equally likely."
    anywhere = draft.starts_anywhere
    panel.switch(
        "edit.anywhere", "Episodes start in any state", anywhere, editor.start_anywhere, tip
    )


def _named_row(
    ui: Ui, panel: Panel, history: History, names: Names, index: int, edits: Edits
) -> None:
    def rename(name: str) -> None:
        history.apply(edits.rename, index, name)

    kind, key = names.kind, f"edit.{names.kind}"
    words, rest = panel.row().cut_left(52)
    buttons, field = rest.cut_right(62 + TIGHT + CONTROL_HEIGHT, TIGHT)
    minus, plus = buttons.cut_left(CONTROL_HEIGHT, TIGHT)
    ui.text(kind.title(), words)
    tip = f"Rename the {kind} that the table is on."
    text_field(ui, key, field, names[index], rename, tip, style=BODY)
    remove = partial(history.apply, edits.remove, index) if len(names) > 1 else None
    led_here = " Moves that led to it stay where they are." * (kind == "state")
    button(ui, f"{key}.remove", minus, "", remove, f"Remove this {kind}.{led_here}", icon="minus")
    tip = f"Add another {kind}." if edits.add else "On a grid, add a state by painting a wall away."
    button(ui, f"{key}.add", plus, "Add", edits.add, tip, icon="plus")


def _alike_rows(ui: Ui, panel: Panel, history: History, state: int) -> None:
    states, groups = history.draft.states, history.draft.alike
    if len(states) == 1:
        return
    group = next((group for group in groups if states[state] in group), ())
    like = next((at for at in map(states.index_of, group) if at != state), NO_OTHER)
    first = max(0, state - MOST_LISTED_STATES // 2)
    near = range(len(states))[first : first + MOST_LISTED_STATES]
    labels = {
        at: "no other state" if at == NO_OTHER else states[at]
        for at in sorted({NO_OTHER, like, *near} - {state})
    }

    def choose(other: int) -> None:
        history.apply(structure.set_alike, state, None if other == NO_OTHER else other)

    tip = "A state that a learner cannot tell from this one. The exact values can."
    menu(ui, "edit.alike", panel.labelled("Aliased with"), labels, like, choose, tip)
    if groups:
        listed = (states.listed(map(states.index_of, group)) for group in groups[:3])
        more = f"; and {len(groups) - 3:,} more" * (len(groups) > 3)
        panel.note(f"Alike to a learner: {'; '.join(listed)}{more}.")


def _shape_rows(panel: Panel, history: History) -> None:
    """A rover has a length and a slip, and a grid that follows the usual rules has a slip."""
    draft, afresh = history.draft, "This lays all the probabilities out afresh."

    def slip_row(slip: float, edit: Callable[[Draft, float], Draft], tip: str) -> None:
        number = Adjustable(slip, Span(0, 1), lambda new: history.drag(edit, new), history.release)
        panel.slider("edit.slip", "Slip chance", number, tip)

    def resize(sites: float) -> None:
        history.drag(rover.set_length, int(sites))

    if rover.is_rover(draft):
        length = Adjustable(len(draft.states), LENGTHS, resize, history.release)
        tip = f"The number of sites. Both ends keep their rewards. {afresh}"
        panel.slider("edit.length", "Sites", length, tip)
        slip_row(_slip_of(draft), rover.set_slip, f"The chance that the rover stays put. {afresh}")
    elif (slip := _grid_slip_of(draft)) is not None:
        kept = "Jumps, and rows that you typed, are kept."
        slip_row(slip, painting.set_slip, f"The chance of going sideways instead of ahead. {kept}")


_slip_of = remembered(rover.slip_of)
_grid_slip_of = remembered(painting.slip_of)
