"""The Learn view."""

from game.screens.rover.matrix import draw_matrix
from game.screens.rover.transitions import Transitions
from game.screens.rover.view import View
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.scene import Scene, Walker
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.widgets import card


class LearnView(View):
    tip = "Learn."

    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        if not (solved := self.state.solved):
            return
        lower, world = subject.cut_bottom(190, 12)
        transitions, number = Transitions(solved.process), self.session.number
        values = solved.best.values
        scene = Scene(
            solved.model,
            number,
            values,
            "V",
            values,
            "Exact",
            transitions=transitions,
            walker=Walker(0),
            lit=1,
            policy=solved.best.solution.best
            if solved.model.has_actions and solved.best.solution
            else None,
        )
        draw_world(ui, world, scene)
        draw_matrix(ui, "rover.matrix", card(ui, lower), transitions, number)

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        panel.note(self.tip)
