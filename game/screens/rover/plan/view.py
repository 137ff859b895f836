"""Plan: four ways to decide, and a strip along γ that shows where the best policy changes."""

from functools import partial

from game.screens.rover.derived import Derived
from game.screens.rover.plan.driving import Driving
from game.screens.rover.plan.own_policy import OwnPolicy
from game.screens.rover.plan.policy_iteration import PolicyIteration
from game.screens.rover.plan.value_iteration import ValueIteration
from game.screens.rover.running import WorldView
from game.screens.rover.state import RoverState
from game.screens.rover.view import View
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.marks import action_sign
from game.screens.rover.world.scene import Scene
from game.screens.screen import Request
from game.screens.strip import draw_strip
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.theme import SMALL, faded
from game.ui.widgets import button
from learning.markov.comparing import PolicySpan, policy_spans
from learning.markov.editing.numbers import set_gamma

METHODS: dict[str, tuple[str, type[WorldView]]] = {
    "value-iteration": ("Value iteration", ValueIteration),
    "policy-iteration": ("Policy iteration", PolicyIteration),
    "own": ("Your own policy", OwnPolicy),
    "drive": ("Drive it yourself", Driving),
}
WITH_ACTIONS = "rover-slippery"
MOST_LISTED = 8


class PlanView(View):
    tip = "Choose actions: find the best policy, try your own, or drive."

    def __init__(self, state: RoverState) -> None:
        super().__init__(state)
        self.methods = {name: kind(state) for name, (_, kind) in METHODS.items()}
        self.chosen = "value-iteration"
        self._spans: Derived[list[PolicySpan]] = Derived(self.session.jobs)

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
        self._spans.abandon()

    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        state = self.state
        if state.model.has_actions:
            self.method.draw(ui, subject, strip)
            return
        transitions = self.method.transitions(state.model)
        scene = Scene(
            state.model, self.session.number, transitions=transitions, walker=state.parked_rover
        )
        draw_world(ui, subject, scene)
        sentence = f"This {state.model.kind} has no actions, so there is nothing to plan."
        draw_strip(ui, self.session, strip, f"{sentence} Switch to a model that has some.")

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        if not self.state.model.has_actions:
            button(
                ui, "rover.with-actions", panel.row(34), f"Switch to {WITH_ACTIONS}",
                partial(self.session.go_to, "rover", Request(model=WITH_ACTIONS)),
                "The rover with two actions, which fail half the time.", kind="primary",
            )  # fmt: skip
            return
        labels = {name: label for name, (label, _) in METHODS.items()}
        tips = {name: method.tip for name, method in self.methods.items()}
        box, tip = panel.labelled("Method"), "How the actions are decided."
        menu(ui, "rover.method", box, labels, self.chosen, self._choose, tip, tips)
        self.method.draw_rows(ui, panel)
        self.method.draw_arrows_row(ui, panel)

    def draw_along_gamma(self, ui: Ui, panel: Panel, rail: Box) -> None:
        if not (self.state.model.has_actions and self.state.is_small):
            return
        row, theme, gamma = panel.column.row(14, 8).moved(0, -6), ui.theme, self.state.model.gamma
        ui.text("Best policy", row.cut_left(rail.x - row.x - 4)[0], SMALL, theme.muted)
        strip = Box(rail.x, row.y + 1, rail.w, row.h - 2)
        ui.fill(strip, theme.raised)
        for index, span in enumerate(self._policy_spans()):
            part = Box(strip.at(span.low, 0)[0], strip.y, strip.w * (span.high - span.low), strip.h)
            in_force = span.low <= gamma < span.high or gamma == span.high == 1
            ui.fill(part, theme.accent if in_force else faded(theme.faint, 1 - index % 2 / 2))
            choose = partial(
                self.state.history.apply, set_gamma, round((span.low + span.high) / 2, 4)
            )
            tip = self._span_in_words(span)
            if part.w >= 2:  # a sliver can't be pointed at
                ui.offer(Control(f"rover.span.{index}", part, tip, choose, group="rover.span"))

    def _choose(self, name: str) -> None:
        self.method.leave()
        self.chosen, self.follows_policy = name, self.methods[name].follows_policy

    def _policy_spans(self) -> list[PolicySpan]:
        """They depend on all of the model but γ, and a draft shares those arrays as γ moves."""
        model, horizon, draft = self.state.model, self.state.horizon, self.state.history.draft
        inputs = horizon, *draft.outcomes, draft.state_reward, draft.terminal
        return self._spans.get(partial(policy_spans, model, horizon), *inputs, quick=False) or []

    def _span_in_words(self, span: PolicySpan) -> str:
        model = self.state.model
        words = f"One policy is best for γ from {span.low:.3f} to {span.high:.3f}"
        if len(span.choices) > 2 * MOST_LISTED:
            return f"{words}."
        signs = (
            action_sign(model, action) for action in model.dynamics.action[span.choices].tolist()
        )
        return f"{words}:\n{' '.join(signs)}"
