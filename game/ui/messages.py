"""Messages, in room of their own: news for a while, problems until they are dismissed."""

from dataclasses import dataclass
from functools import partial

from game.ui.box import Box
from game.ui.controls import Action, Control
from game.ui.interface import Ui
from game.ui.scrolling import NOTCH, scrolling
from game.ui.theme import CARD_RADIUS, CONTROL_HEIGHT, GAP, TIGHT
from game.ui.widgets import button

MOST_SHOWN = 3
SHARE_OF_PANEL = 0.6  # at most. A longer message scrolls
MARK_WIDTH, CLOSE_WIDTH = 26, 26


@dataclass(eq=False)
class Message:
    text: str
    problem: bool
    remedy: tuple[str, Action] | None
    seconds_left: float


class Messages:
    def __init__(self) -> None:
        self.shown: list[Message] = []

    def tell(self, text: str, remedy: tuple[str, Action] | None = None) -> None:
        """`remedy` is a button: its label and what it does."""
        self._add(Message(text, False, remedy, 5 + len(text) / 15))

    def complain(self, text: str, remedy: tuple[str, Action] | None = None) -> None:
        self._add(Message(text, True, remedy, float("inf")))

    def dismiss(self, message: Message) -> None:
        self.shown = [other for other in self.shown if other is not message]

    def update(self, dt: float) -> bool:
        """True if one has expired."""
        before = len(self.shown)
        for message in self.shown:
            message.seconds_left -= dt
        self.shown = [message for message in self.shown if message.seconds_left > 0]
        return len(self.shown) < before

    def _add(self, message: Message) -> None:
        others = [other for other in self.shown if other.text != message.text]
        self.shown = [*others, message][-MOST_SHOWN:]

    def make_room(self, ui: Ui, panel: Box) -> tuple[dict[Message, Box], Box]:
        """Their places at the foot of `panel`, newest lowest, and what is left of the panel.

        The panel scrolls, so it can give up room without moving or losing a control.
        """
        places: dict[Message, Box] = {}
        room = SHARE_OF_PANEL * panel.h
        for message in reversed(self.shown):
            height = _height(ui, message, panel)
            if places and height > room:  # an older one waits its turn
                break
            places[message], panel = panel.cut_bottom(min(height, room), TIGHT)
            room -= height + TIGHT
        return places, panel

    def draw(self, ui: Ui, places: dict[Message, Box]) -> None:
        for index, (message, box) in enumerate(places.items()):
            self._draw_one(ui, f"message.{index}", box, message)
        if self.shown:
            ui.shortcut("escape", "", partial(self.dismiss, self.shown[-1]))

    def _draw_one(self, ui: Ui, key: str, box: Box, message: Message) -> None:
        colour = ui.theme.bad if message.problem else ui.theme.accent
        ui.fill(box, ui.theme.tinted(colour), CARD_RADIUS)
        ui.outline(box, colour, CARD_RADIUS, 2)
        mark, words = box.inset(GAP).cut_left(MARK_WIDTH)
        ui.icon("warning" if message.problem else "info", (mark.x + 9, mark.y + 9), colour)
        dismiss, height = partial(self.dismiss, message), _text_height(ui, message, box)
        scroll = partial(_scroll_by_key, ui, message.text)
        ui.offer(Control(key, box, keys=scroll, tab_stop=box.h + 1 < _height(ui, message, box)))
        if message.remedy:
            label, remedy = message.remedy

            def act() -> None:
                dismiss()
                remedy()

            place, words = words.cut_bottom(CONTROL_HEIGHT, TIGHT)
            button(ui, f"{key}.remedy", place, label, act, f"{label}.", kind="primary")
        close, tip = Box.around((words.right - 8, words.y + 9), 26, 26), "Dismiss.  (Esc)"
        words = words._replace(h=words.h + 1)  # so that rounding does not call for a scroll bar
        with scrolling(ui, message.text, words) as column:
            ui.paragraph(message.text, column.row(height)._replace(w=_text_width(box)))
        button(ui, f"{key}.close", close, "", dismiss, tip, icon="close", kind="quiet")


def _scroll_by_key(ui: Ui, region: str, name: str) -> bool:
    notches = {"up": -1, "down": 1}.get(name, 0)
    ui.memory.scrolled[region] += NOTCH * notches
    return notches != 0


def _height(ui: Ui, message: Message, box: Box) -> float:
    remedy = CONTROL_HEIGHT + TIGHT if message.remedy else 0
    return _text_height(ui, message, box) + remedy + 2 * GAP


def _text_width(box: Box) -> float:
    return box.w - 2 * GAP - MARK_WIDTH - CLOSE_WIDTH


def _text_height(ui: Ui, message: Message, box: Box) -> float:
    return ui.paragraph_height(message.text, _text_width(box))
