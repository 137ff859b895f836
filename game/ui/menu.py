"""One choice from a list that drops down."""

from collections.abc import Mapping
from functools import partial

from game.ui.box import Box
from game.ui.controls import Callback, Control, Value
from game.ui.interface import Ui
from game.ui.scrolling import scrolling
from game.ui.theme import BODY, CONTROL_HEIGHT, GAP, RADIUS, SMALL, STRONG, TIGHT

HEADING_HEIGHT = 22


def menu(
    ui: Ui,
    key: str,
    box: Box,
    options: Mapping[Value, str],
    chosen: Value,
    choose: Callback[Value],
    tip: str,
    tips: Mapping[Value, str] | None = None,
    headings: Mapping[Value, str] | None = None,
    asides: Mapping[Value, str] | None = None,
) -> None:
    """Each option has the key `key.option`. It may have a tip, a heading above and an aside."""
    theme, above, beside = ui.theme, headings or {}, asides or {}

    def drop() -> None:
        ui.memory.open_menu = key
        ui.memory.revealed.pop(f"{key}.list", None)
        ui.controls.focus(f"{key}.{chosen if chosen in options else next(iter(options), chosen)}")

    def close() -> None:
        ui.memory.open_menu = ""
        ui.controls.focus(key)

    def pick(option: Value) -> None:
        close()
        choose(option)

    def take_keyboard(name: str) -> None:
        controls = ui.controls
        controls.by_keyboard = True
        if current := controls.all.get(controls.focused):
            controls.focus(controls.neighbour(current, name) or current.key)

    def draw_list() -> None:
        ui.take_over(close)
        for name in () if ui.controls.by_keyboard else ("up", "down"):  # opened by the mouse
            ui.shortcut(name, "", partial(take_keyboard, name))
        aside_width = max(
            (ui.text_width(each, SMALL) + GAP + 2 for each in beside.values()), default=0
        )
        widest = (
            min(420, max(ui.text_width(label) for label in options.values()) + 52) + aside_width
        )
        room = ui.bounds.inset(8)
        rows = len(options) * CONTROL_HEIGHT + len(above) * HEADING_HEIGHT
        height = min(rows + 2 * TIGHT, room.h * 0.8)
        sheet = Box(box.x, box.bottom + 4, max(box.w, widest), height).nudged_into(room)
        ui.floating(sheet)
        with scrolling(ui, f"{key}.list", sheet, TIGHT) as column:
            for option, label in options.items():
                if option in above:
                    heading = column.row(HEADING_HEIGHT).inset(TIGHT, 0)
                    ui.text(above[option], heading, STRONG.sized(SMALL.size), theme.accent)
                row, own_tip = column.row(CONTROL_HEIGHT), (tips or {}).get(option, tip)
                item = Control(f"{key}.{option}", row, own_tip, partial(pick, option), group=key)
                item.tip_beside = True
                if ui.offer(item):
                    ui.fill(row, theme.raised, RADIUS - 2)
                tick, words = row.inset(TIGHT, 0).cut_left(18, TIGHT)
                if option == chosen:
                    ui.icon("check", tick.centre, theme.accent, 16)
                aside, words = words.cut_right(aside_width)
                ui.text(label, words, elide=True)
                ui.text(beside.get(option, ""), aside.cut_left(GAP)[1], SMALL, theme.muted)

    pointed = ui.offer(Control(key, box, tip, drop))
    ui.fill(box, theme.hovered(theme.raised) if pointed else theme.raised, RADIUS)
    chevron, words = box.inset(10, 0).cut_right(14, 2)
    ui.icon("down", chevron.centre, theme.muted)
    ui.text(options.get(chosen, str(chosen)), words, BODY, elide=True)
    if ui.memory.open_menu == key and options:
        ui.overlay(draw_list)
