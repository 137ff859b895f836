"""The Edit view: the draft above, and under it the last valid model with its exact values."""

from dataclasses import replace

from game.screens.rover.derived import remembered
from game.screens.rover.editor import brush, sheet
from game.screens.rover.editor.brush import TOOLS, Brush, draw_brush
from game.screens.rover.editor.cursor import Place
from game.screens.rover.editor.file_rows import FileRows
from game.screens.rover.editor.parts import draw_parts, draw_rare_parts
from game.screens.rover.editor.state import EditorState
from game.screens.rover.editor.table import written_sum
from game.screens.rover.editor.toolbar import draw_toolbar
from game.screens.rover.state import RoverState
from game.screens.rover.transitions import Transitions, pointed_transition
from game.screens.rover.view import View
from game.screens.rover.world import links
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.marks import only_start
from game.screens.rover.world.scene import Scene, Walker
from game.screens.strip import draw_strip
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.theme import CONTROL_HEIGHT, GAP, TIGHT, faded
from game.ui.widgets import card
from learning.markov.model import Model
from learning.markov.rows import END

TOOLBAR_CARD = CONTROL_HEIGHT + 2 * (GAP - 2)
TABLE_SHARE = 0.54  # of the subject's height, at most


class EditView(View):
    tip = "Change the model, type or paste your own, and save it."
    has_sliders = False

    def __init__(self, state: RoverState) -> None:
        super().__init__(state)
        self.editor, self.brush = EditorState(state), Brush(state.history)
        self.file_rows = FileRows(state)

    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        draw_page = self._draw_grid if self.editor.page == "paint" else self._draw_table
        hint = draw_page(ui, subject)
        solved = self.state.solved
        why_no_values = solved.best.why_not if solved else ""
        draw_strip(ui, self.session, strip, self._what_is_wrong() or why_no_values or hint)

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        self.file_rows.draw(ui, panel)
        if not self.file_rows.form:
            panel.divider()
            draw_parts(ui, panel, self.editor)

    def draw_settings(self, ui: Ui, panel: Panel) -> None:
        draw_rare_parts(ui, panel, self.editor)

    def _draw_grid(self, ui: Ui, subject: Box) -> str:
        toolbar, world = subject.cut_top(TOOLBAR_CARD, GAP)
        draw_toolbar(ui, card(ui, toolbar), self.editor, self.brush)
        # A large grid would flicker if it were solved anew in the middle of a stroke.
        mid_stroke = ui.controls.held == brush.KEY and not self.state.is_small
        scene = Scene(self.state.model, self.session.number) if mid_stroke else self._scene()
        state = draw_brush(ui, self.brush, draw_world(ui, world, scene))
        how = "Click or drag, or use the arrow keys and Enter."
        about = how if state is None else scene.tip(state).replace("\n", ". ") + "."
        return f"{TOOLS[self.brush.tool]} {about}"

    def _draw_table(self, ui: Ui, subject: Box) -> str:
        editor, table = self.editor, self.editor.table
        wanted = TOOLBAR_CARD + TIGHT + sheet.height_for(table.rows)
        upper, world = subject.cut_top(min(wanted, TABLE_SHARE * subject.h), GAP)
        toolbar, cells = card(ui, upper).cut_top(CONTROL_HEIGHT, TIGHT)
        draw_toolbar(ui, toolbar, editor, self.brush)
        place = sheet.draw_sheet(ui, cells, table, editor.cursor, self._cell_of_arrow(ui))
        self._draw_linked_world(ui, world, place)
        if place is None:
            return "Click a cell and type a decimal or a fraction. The exact values follow at once."
        return f"{table.meaning(*place)} Arrows, Enter and Tab move; Esc leaves the table."

    def _scene(self) -> Scene:
        model, solved = self.state.model, self.state.solved
        solution = solved.best.solution if solved else None
        caption = f"Exact {'V*' if model.has_actions else 'V'}"
        caption += " of the last valid model" if self.editor.draft.wrong_rows else ""
        return Scene(
            model,
            self.session.number,
            values=solution.values if solution else None,
            caption=f"{caption}, {solved.horizon_in_words}" if solved else caption,
            policy=solution.best if solution and model.has_actions else None,
            walker=_at_the_start(model),
        )

    def _draw_linked_world(self, ui: Ui, box: Box, place: Place | None) -> None:
        """While a row is wrong, the table may have other states than the model on show."""
        editor, scene, model = self.editor, self._scene(), self.state.model
        if (editor.draft.states, editor.draft.actions) != (model.states, model.actions):
            arrows = None if model.has_actions else Transitions(model)
            draw_world(ui, box, replace(scene, transitions=arrows))
            return
        row, column = place or (editor.state, 0)
        arrows, tip = Transitions(model, editor.action, self._go_to), "Click to go to its row."
        scene = replace(scene, transitions=arrows, lit=row, click=editor.go_to, click_tip=tip)
        draw_world(ui, box, scene)
        if column and (arrow := ui.controls.all.get(f"{links.KEY}.{row}.{column - 1}")):
            ui.fill(arrow.box.inset(-9, -4), faded(ui.theme.accent, 0.35), 14)

    def _go_to(self, state: int, next_state: int) -> None:
        self.editor.go_to(state, next_state=state if next_state == END else next_state)

    def _cell_of_arrow(self, ui: Ui) -> Place | None:
        pointed = pointed_transition(ui)
        return pointed and (pointed[0], 1 + (pointed[0] if pointed[1] == END else pointed[1]))

    def _what_is_wrong(self) -> str:
        draft, row = self.editor.draft, self.editor.wrong_row
        if row is None:
            return ""
        total = written_sum(draft.wrong_rows[row], self.session.settings.fractions)
        under = f" under {draft.actions[row[1]]}" if len(draft.actions) > 1 else ""
        others = len(draft.wrong_rows) - 1
        more = f", and {others:,} more {'row is' if others == 1 else 'rows are'} wrong"
        return (
            f"The row of {draft.states[row[0]]}{under} sums to {total}, not 1"
            f"{more if others else ''}. "
            "Until every row sums to 1, the last valid model stays on show."
        )


@remembered
def _at_the_start(model: Model) -> Walker | None:
    return None if (start := only_start(model)) is None else Walker(start)
