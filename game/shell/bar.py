"""The top bar: the name, the tabs, and the way to the tour, a slide, the keys and the settings."""

from collections.abc import Callable
from functools import partial

from game.screens.screen import Request, Session
from game.shell.preferences import setting_switch
from game.shell.tabs import TABS
from game.ui.box import Box
from game.ui.controls import Action, Control
from game.ui.interface import Ui
from game.ui.sprites import art
from game.ui.theme import CONTROL_HEIGHT, GAP, LEAD, MARGIN, TIGHT, TITLE
from game.ui.widgets import button

TAB_WIDTH = 92


def draw_bar(
    ui: Ui, box: Box, session: Session, tab: str, open_sheet: Callable[[str], None], tour: Action
) -> None:
    logo, rest = box.inset(MARGIN, (box.h - CONTROL_HEIGHT) / 2).cut_left(26, 8)
    ui.image(art("icon", ui.pixels(logo).size), logo.centre)
    name, rest = rest.cut_left(104)
    ui.text("Value Lab", name, TITLE)
    _draw_tabs(ui, rest, session, tab)
    settings, rest = rest.cut_right(CONTROL_HEIGHT + 4, 2)
    keys, rest = rest.cut_right(CONTROL_HEIGHT + 4, 2)
    slide, rest = rest.cut_right(96, TIGHT)
    guide, rest = rest.cut_right(76, GAP + TIGHT)
    setting_switch(ui, "bar.predict", rest.cut_right(178)[0], session.settings, "predict")
    button(
        ui, "bar.tour", guide, "Tour", tour, "A guided first look at reinforcement learning.",
        icon="compass", kind="quiet", shortcut="f1", meaning="The guided tour",
    )  # fmt: skip
    tip = "Saves a PNG without the tabs and the side panel, in your Pictures folder."
    button(ui, "bar.slide", slide, "Save a slide", session.save_slide, tip, kind="quiet")
    button(
        ui, "bar.keys", keys, "", partial(open_sheet, "keys"), "List the keys.",
        icon="help", kind="quiet", shortcut="?", meaning="This list",
    )  # fmt: skip
    button(
        ui, "bar.settings", settings, "", partial(open_sheet, "settings"),
        "Theme, text size, fractions and fullscreen.", icon="settings", kind="quiet",
    )  # fmt: skip


def _draw_tabs(ui: Ui, box: Box, session: Session, current: str) -> None:
    cells = box.cut_left(TAB_WIDTH * len(TABS))[0].columns(len(TABS))
    marker = cells[0].moved(TAB_WIDTH * ui.motion.ease("tab", list(TABS).index(current)), 0)
    ui.fill(marker, ui.theme.card, 15)
    ui.outline(marker, ui.theme.line, 15)
    for number, ((name, tip), cell) in enumerate(zip(TABS.items(), cells, strict=True), start=1):
        key, go = f"tab.{name}", partial(session.go_to, name, Request())
        ui.shortcut(f"ctrl+{number}", name.title(), go, key)
        control = Control(key, cell, f"{tip}  (Ctrl+{number})", go, group="tab", radius=15)
        ink = ui.theme.text if ui.offer(control) else ui.theme.muted
        look = (TITLE.sized(LEAD.size), ui.theme.accent) if name == current else (LEAD, ink)
        ui.text(name.title(), cell, *look, "centre")
