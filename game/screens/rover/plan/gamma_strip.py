"""The strip under the γ slider: one stretch for each policy that is best somewhere along it."""

from functools import partial
from typing import NamedTuple

from game.screens.rover.derived import Derived
from game.screens.rover.state import RoverState
from game.screens.rover.world.marks import action_sign
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.theme import SMALL, SMALL_NUMBER
from learning.markov.comparing import PolicySpan, policy_spans
from learning.markov.editing.numbers import set_gamma
from learning.markov.model import Model
from learning.notation import subscript
from learning.stopping import Stop

MOST_LISTED = 16  # states whose actions a tip lists


class Stretch(NamedTuple):
    low: float
    high: float
    tip: str


class GammaStrip:
    def __init__(self, state: RoverState) -> None:
        self._state = state
        self._stretches: Derived[list[Stretch]] = Derived(state.session.jobs)

    @property
    def stretches(self) -> list[Stretch]:
        """They depend on all of the model but γ, and a draft shares those arrays as γ moves."""
        state, draft = self._state, self._state.history.draft
        inputs = state.horizon, *draft.outcomes, draft.state_reward, draft.terminal
        if state.is_dragged and not self._stretches.is_for(*inputs):
            return []
        work = partial(_stretches_of, state.model, state.horizon)
        return self._stretches.get(work, *inputs, quick=False) or []

    def leave(self) -> None:
        self._stretches.abandon()

    def draw(self, ui: Ui, panel: Panel, rail: Box) -> None:
        row, words = panel.column.row(26, 6).moved(0, -7).cut_top(15, 2)
        ui.text("Optimal policy", row.cut_left(rail.x - row.x - 4)[0], SMALL, ui.theme.muted)
        strip, stretches = Box(rail.x, row.y, rail.w, row.h), self.stretches
        gamma = self._state.model.gamma
        in_force = sum(stretch.low <= gamma for stretch in stretches) - 1
        for index, stretch in enumerate(stretches):
            self._draw_stretch(ui, strip, stretch, index, index == in_force)
        summary = _summary(stretches, in_force) if stretches else "Finding where γ changes it…"
        ui.text(summary, words._replace(h=15), SMALL, ui.theme.muted)

    def _draw_stretch(
        self, ui: Ui, strip: Box, stretch: Stretch, index: int, in_force: bool
    ) -> None:
        theme, (low, high, tip) = ui.theme, stretch
        part = Box(strip.at(low, 0)[0], strip.y, strip.w * (high - low), strip.h)
        ui.fill(part._replace(w=max(1, part.w - 1)), theme.accent if in_force else theme.line, 2)
        if ui.text_width(number := _name(index), SMALL_NUMBER) + 2 <= part.w:
            ink = theme.on_accent if in_force else theme.text
            ui.text(number, part, SMALL_NUMBER, ink, "centre")
        if part.w >= 2:  # a sliver can't be pointed at
            choose = partial(self._state.history.apply, set_gamma, round((low + high) / 2, 4))
            ui.offer(Control(f"rover.span.{index}", part, tip, choose, group="rover.span"))


def _name(index: int) -> str:
    return f"π{subscript(index + 1)}"


def _summary(stretches: list[Stretch], in_force: int) -> str:
    if len(stretches) == 1:
        return "One policy is optimal for every γ."
    low, high, _ = stretches[in_force]
    return f"{_name(in_force)} is optimal for γ from {low:.3f} to {high:.3f}."


def _stretches_of(model: Model, horizon: int | None, stop: Stop) -> list[Stretch]:
    spans = policy_spans(model, horizon, stop)
    return [Stretch(span.low, span.high, _span_in_words(model, span)) for span in spans]


def _span_in_words(model: Model, span: PolicySpan) -> str:
    words = f"One policy is optimal for γ from {span.low:.3f} to {span.high:.3f}"
    if len(span.choices) > MOST_LISTED:
        return f"{words}."
    actions = model.action_of_pair[span.choices].tolist()
    return f"{words}:\n{' '.join(action_sign(model, action) for action in actions)}"
