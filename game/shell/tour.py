"""The guided tour: a card above the side panel that asks for one thing, then names the idea."""

from functools import partial

from game.screens.screen import Request, Session
from game.shell.tour_steps import STEPS, Step
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import CARD_RADIUS, CONTROL_HEIGHT, GAP, LEAD, SMALL, STRONG, TIGHT
from game.ui.widgets import button

OFFER = (
    "A five-minute tour shows the main ideas. For value iteration, Q-learning or a check of your "
    "own code, go to Rover."
)


class Tour:
    def __init__(self, session: Session, ui: Ui) -> None:
        self.session, self.ui = session, ui
        self.index: int | None = None
        self._to_use: tuple[str, ...] = ()  # the controls that the present task still asks for
        self._offering = not session.settings.tour_offered
        session.settings.tour_offered = True
        ui.controls.on_use = self._notice_use

    @property
    def step(self) -> Step | None:
        return None if self.index is None else STEPS[self.index]

    @property
    def done(self) -> bool:
        return not self._to_use

    def start(self) -> None:
        self._go(0)

    def end(self) -> None:
        self.index, self._offering = None, False

    def draw(self, panel: Box, tab: str) -> Box:
        """Gives what is left for the screen's own panel."""
        step = self.step
        self.ui.spotlight = self._to_use[0] if step and step.tab == tab and self._to_use else ""
        if self.index is not None:
            return self._draw_step(panel, self.index, tab)
        if not self._offering:
            return panel
        words, actions, rest = self._draw_card(panel, "New to reinforcement learning?", "", [OFFER])
        self.ui.paragraph(OFFER, words)
        take, decline = actions.columns([3, 2], TIGHT)
        button(self.ui, "tour.take", take, "Take the tour", self.start, "Begin.", kind="primary")
        tip = "Tour, in the top bar, starts it at any time."
        button(self.ui, "tour.decline", decline, "Not now", self.end, tip)
        return rest

    def _go(self, index: int) -> None:
        self.end()
        if index < len(STEPS):
            step, controls = STEPS[index], self.ui.controls
            self.index, self._to_use = index, step.controls
            has_ring = controls.by_keyboard and controls.focused.startswith("tour.")
            self.session.go_to(step.tab, Request(model=step.model, view=step.view))
            if has_ring:
                controls.focused, controls.by_keyboard = "tour.next", True

    def _notice_use(self, key: str) -> None:
        name, memory = self.ui.spotlight, self.ui.memory
        is_halfway = memory.open_menu or memory.typing
        option = self.step.option if self.step else ""
        if name and not is_halfway and (key == name or key.startswith(f"{name}.{option}")):
            self._to_use = self._to_use[1:]

    def _draw_step(self, panel: Box, index: int, tab: str) -> Box:
        ui, step = self.ui, STEPS[index]
        count, ideas = f"{index + 1} of {len(STEPS)}", [each.idea for each in STEPS]
        words, actions, rest = self._draw_card(panel, step.title, count, ideas)
        if self.done:
            ui.paragraph(step.idea, words)
        else:
            self._draw_task(words, step)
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
            action = partial(setattr, self, "_to_use", ())
        button(
            ui, "tour.next", onward, label, action, tip, kind="primary" if self.done else "plain",
            shortcut="ctrl+enter", meaning="Go on with the tour",
        )  # fmt: skip
        return rest

    def _draw_task(self, box: Box, step: Step) -> None:
        """With a dot for each thing to do, which fills once it is done."""
        ui, uses = self.ui, len(step.controls)
        hint, words = box.cut_top(box.h - TIGHT)[0].cut_bottom(SMALL.line_height)
        ui.paragraph(step.task, words, LEAD)
        for index in range(uses):
            dot, hint = hint.cut_left(14)
            is_used = index < uses - len(self._to_use)
            ui.circle(dot.at(0.35, 0.5), 4.5, ui.theme.warning, 0 if is_used else 1.5)
        ui.text("The amber ring shows where.", hint.cut_left(2)[1], SMALL, ui.theme.muted)

    def _draw_card(self, panel: Box, title: str, count: str, texts: list[str]) -> list[Box]:
        """Gives the card's places for words and for buttons, and the rest of the panel.

        It has room for any of `texts`, so that no control moves from under the pointer.
        """
        ui, pad = self.ui, GAP + 2
        height = max(ui.paragraph_height(text, panel.w - 2 * pad) for text in texts)
        card, rest = panel.cut_top(height + CONTROL_HEIGHT + 2 * pad + 34, GAP)
        ui.fill(card, ui.theme.tinted(ui.theme.accent), CARD_RADIUS)
        ui.outline(card, ui.theme.accent, CARD_RADIUS)
        heading, inside = card.inset(pad).cut_top(18, TIGHT)
        number, heading = heading.cut_right(ui.text_width(count, SMALL), 2)
        ui.text(title, heading, STRONG, ui.theme.accent)
        ui.text(count, number, SMALL, ui.theme.muted)
        actions, words = inside.cut_bottom(CONTROL_HEIGHT)
        return [words, actions, rest]
