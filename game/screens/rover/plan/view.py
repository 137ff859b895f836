"""Plan: four ways to decide, and a strip along γ that shows where the best policy changes."""

from dataclasses import replace
from functools import partial

from game.screens.rover.plan.driving import Driving
from game.screens.rover.plan.gamma_strip import GammaStrip
from game.screens.rover.plan.own_policy import OwnPolicy
from game.screens.rover.plan.policy_iteration import PolicyIteration
from game.screens.rover.plan.value_iteration import ValueIteration
from game.screens.rover.running import WorldView
from game.screens.rover.state import RoverState
from game.screens.rover.view import View
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.scene import Invitation
from game.screens.screen import Request
from game.screens.strip import draw_strip
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.widgets import button

METHODS: dict[str, tuple[str, type[WorldView]]] = {
    "value-iteration": ("Value iteration", ValueIteration),
    "policy-iteration": ("Policy iteration", PolicyIteration),
    "own": ("Your own policy", OwnPolicy),
    "drive": ("Drive it yourself", Driving),
}
WITH_ACTIONS = "rover-slippery"
NO_ACTIONS = Invitation(
    "Planning needs a choice",
    "Here chance alone decides. The slippery rover can try left or try right.",
)


class PlanView(View):
    tip = "Choose actions: find the best policy, try your own, or drive."

    def __init__(self, state: RoverState) -> None:
        super().__init__(state)
        self.methods = {name: kind(state) for name, (_, kind) in METHODS.items()}
        self.chosen = "value-iteration"
        self._strip = GammaStrip(state)

    @property
    def method(self) -> WorldView:
        return self.methods[self.chosen]

    @property
    def moving(self) -> bool:
        return self.state.model.has_actions and self.method.moving

    def update(self, dt: float) -> None:
        if self.moving:
            self.method.update(dt)

    def leave(self) -> None:
        self.method.leave()
        self._strip.leave()

    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        if self.state.model.has_actions:
            self.method.draw(ui, subject, strip)
            return
        draw_world(ui, subject, replace(self.method.bare_scene(), invitation=NO_ACTIONS))
        sentence = f"This {self.state.model.kind} has no actions, so there is nothing to plan."
        draw_strip(ui, self.session, strip, f"{sentence} Switch to a model that has some.")

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        if not self.state.model.has_actions:
            label = "Open the slippery rover"
            press = partial(self.session.go_to, "rover", Request(model=WITH_ACTIONS))
            tip = "The rover with two actions, which fail half the time."
            button(ui, "rover.with-actions", panel.row(34), label, press, tip, kind="primary")
            return
        labels = {name: label for name, (label, _) in METHODS.items()}
        tips = {name: method.tip for name, method in self.methods.items()}
        box, tip = panel.labelled("Method"), "How the actions are decided."
        menu(ui, "rover.method", box, labels, self.chosen, self._choose, tip, tips)
        self.method.draw_rows(ui, panel)

    def draw_settings(self, ui: Ui, panel: Panel) -> None:
        if self.state.model.has_actions:
            self.method.draw_settings(ui, panel)
            self.method.draw_arrows_row(ui, panel)

    def draw_along_gamma(self, ui: Ui, panel: Panel, rail: Box) -> None:
        if self.state.model.has_actions and self.state.is_small:
            self._strip.draw(ui, panel, rail)

    def _choose(self, name: str) -> None:
        self.method.leave()
        self.chosen, self.follows_policy = name, self.methods[name].follows_policy
