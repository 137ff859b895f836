"""The guided tour: a card above the side panel that asks for one thing, then names the idea."""

from functools import partial

from game.screens.screen import Request, Session
from game.shell.tour_steps import STEPS, Step
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import BODY, CARD_RADIUS, CONTROL_HEIGHT, GAP, SMALL, STRONG, TIGHT
from game.ui.widgets import button

OFFER = "Twelve short steps through these screens show the main ideas. It takes five minutes."


class Tour:
    def __init__(self, session: Session, ui: Ui) -> None:
        self.session, self.ui = session, ui
        self.index: int | None = None
        self.done = False  # whether the present step's task is
        self._offering = not session.settings.tour_offered
        session.settings.tour_offered = True
        ui.controls.on_use = self._notice_use

    @property
    def step(self) -> Step | None:
        return None if self.index is None else STEPS[self.index]

    def start(self) -> None:
        self._go(0)

    def end(self) -> None:
        self.index, self._offering = None, False

    def draw(self, panel: Box, tab: str) -> Box:
        """Gives what is left for the screen's own panel."""
        step = self.step
        self.ui.spotlight = step.control if step and step.tab == tab and not self.done else ""
        if self.index is not None:
            return self._draw_step(panel, self.index, tab)
        if not self._offering:
            return panel
        actions, rest = self._draw_card(panel, "New to reinforcement learning?", "", OFFER)
        take, decline = actions.columns([3, 2], TIGHT)
        button(self.ui, "tour.take", take, "Take the tour", self.start, "Begin.", kind="primary")
        tip = "Tour, in the top bar, starts it at any time."
        button(self.ui, "tour.decline", decline, "Not now", self.end, tip)
        return rest

    def _go(self, index: int) -> None:
        self.end()
        if index < len(STEPS):
            self.index, self.done, step = index, False, STEPS[index]
            self.session.go_to(step.tab, Request(model=step.model, view=step.view))

    def _notice_use(self, key: str) -> None:
        if (name := self.ui.spotlight) and (key == name or key.startswith(f"{name}.")):
            self.done = True

    def _draw_step(self, panel: Box, index: int, tab: str) -> Box:
        ui, step = self.ui, STEPS[index]
        count, text = f"{index + 1} of {len(STEPS)}", step.idea if self.done else step.task
        actions, rest = self._draw_card(panel, step.title, count, text)
        leave, back, onward = actions.columns([1.5, 1, 2], TIGHT)
        button(ui, "tour.end", leave, "End tour", self.end, "Leave the tour.", kind="quiet")
        earlier = partial(self._go, index - 1) if index else None
        button(ui, "tour.back", back, "", earlier, "The step before.", icon="left")
        if self.done:
            label, tip = "Next" if index + 1 < len(STEPS) else "Finish", "Go on."
            action = partial(self._go, index + 1)
        elif tab != step.tab:
            label, tip = f"To {step.tab.title()}", "This step is on another screen."
            action = partial(self._go, index)
        else:
            label, tip = "Just tell me", "Skip the task, and read the idea."
            action = partial(setattr, self, "done", True)
        button(
            ui, "tour.next", onward, label, action, tip, kind="primary" if self.done else "plain",
            shortcut="ctrl+enter", meaning="Go on with the tour",
        )  # fmt: skip
        return rest

    def _draw_card(self, panel: Box, title: str, count: str, text: str) -> tuple[Box, Box]:
        """Gives the card's row for buttons, and the rest of the panel."""
        ui, pad = self.ui, GAP + 2
        height = ui.paragraph_height(text, panel.w - 2 * pad)
        card, rest = panel.cut_top(height + CONTROL_HEIGHT + 2 * pad + 34, GAP)
        ui.fill(card, ui.theme.tinted(ui.theme.accent), CARD_RADIUS)
        ui.outline(card, ui.theme.accent, CARD_RADIUS)
        heading, inside = card.inset(pad).cut_top(18, TIGHT)
        number, heading = heading.cut_right(ui.text_width(count, SMALL), 2)
        ui.text(title, heading, STRONG, ui.theme.accent)
        ui.text(count, number, SMALL, ui.theme.muted)
        actions, words = inside.cut_bottom(CONTROL_HEIGHT)
        ui.paragraph(text, words, BODY)
        return actions, rest
