"""The list of keys that `?` shows. It is read off the screen, so it cannot go out of date."""

from collections.abc import Sequence

from game.ui.box import Box
from game.ui.controls import Action, Shortcut
from game.ui.interface import Ui
from game.ui.theme import GAP, SMALL, STRONG, TITLE, faded
from game.ui.widgets import button, key_caption

ROW = 27
GETTING_AROUND = (
    Shortcut(("tab",), "Next control; with Shift, the one before", None),
    Shortcut(("enter",), "Use the control in the ring", None),
    Shortcut(("arrows",), "Move within the control in the ring", None),
    Shortcut(("escape",), "Close, or let go of the control", None),
)


def draw_keys(
    ui: Ui, tab: str, here: Sequence[Shortcut], everywhere: Sequence[Shortcut], close: Action
) -> None:
    ui.shortcut("?", "", close)
    columns = {
        tab.title(): [*_described(here), *GETTING_AROUND],
        "Everywhere": _described(everywhere),
    }
    rows = max(map(len, columns.values())) + 1
    ui.fill(ui.bounds, faded(ui.theme.background, 0.7))
    sheet = ui.bounds.centred(900, min(rows * ROW + 84, ui.bounds.h - 16))
    ui.floating(sheet, 12)
    heading, body = sheet.inset(24, 18).cut_top(30, GAP)
    ui.text("Keys", heading, TITLE)
    button(ui, "keys.close", heading.cut_right(30)[0], "", close, "Close.  (Esc)", icon="close")
    for (title, shortcuts), column in zip(columns.items(), body.columns(2, 24), strict=True):
        top, *lines = column.rows(rows)
        ui.text(title, top, STRONG, ui.theme.muted)
        for shortcut, line in zip(shortcuts, lines, strict=False):
            caps, words = line.cut_left(132)
            _draw_caps(ui, caps, [key for key in shortcut.keys if not key.endswith("=")])
            ui.text(shortcut.meaning, words)


def _described(shortcuts: Sequence[Shortcut]) -> list[Shortcut]:
    return list({shortcut.meaning: shortcut for shortcut in shortcuts if shortcut.meaning}.values())


def _draw_caps(ui: Ui, box: Box, keys: Sequence[str]) -> None:
    for caption in map(key_caption, keys):
        width = max(22, ui.text_width(caption, SMALL) + 12)
        if width <= box.w:
            cap, box = box.cut_left(width, 4)
            ui.fill(cap.centred(width, 21), ui.theme.raised, 5)
            ui.text(caption, cap, SMALL, align="centre")
