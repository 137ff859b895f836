"""The settings for a projector or a lesson: their keys, and the sheet that shows them."""

from functools import partial

from game.screens.settings import TEXT_SIZES, Settings
from game.ui.box import Box
from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.panel import side_panel
from game.ui.theme import BAR_HEIGHT, MARGIN, NUMBER, THEMES, TIGHT
from game.ui.widgets import button, key_caption, segmented, switch

# Each setting's label, key and tip.
SWITCHES = {
    "predict": ("Predict, then reveal", "p", "Hides each result until you have guessed it."),
    "fractions": ("Show fractions", "f", "Writes 2/5 for 0.4 wherever a short fraction is exact."),
    "reduced_motion": ("Reduce motion", "m", "Shows each change at once, with nothing sliding."),
    "fullscreen": ("Fullscreen", "f11", "Fills the display, as for a projector."),
}


def offer_preference_keys(ui: Ui, settings: Settings) -> None:
    for name, (label, key, _) in SWITCHES.items():
        flip = partial(setattr, settings, name, not getattr(settings, name))
        ui.shortcut(key, label, flip, f"bar.{name}")
    other_theme = "light" if settings.theme == "dark" else "dark"
    ui.shortcut("t", "Light or dark theme", partial(setattr, settings, "theme", other_theme))
    smaller, larger = partial(_shrink_text, ui, settings), partial(_enlarge_text, ui, settings)
    ui.shortcut("ctrl++|ctrl+=|ctrl+shift+=", "Larger text", larger)
    ui.shortcut("ctrl+-", "Smaller text", smaller)
    ui.shortcut("ctrl+6", "", smaller)  # a French Ctrl+−, where it arrives without its text
    ui.shortcut("ctrl+0", "Usual text size", partial(setattr, settings, "text_size", 1.0))


def setting_switch(ui: Ui, key: str, box: Box, settings: Settings, name: str) -> None:
    label, shortcut, tip = SWITCHES[name]
    change, tip = partial(setattr, settings, name), f"{tip}  ({key_caption(shortcut)})"
    switch(ui, key, box, label, getattr(settings, name), change, tip)


def draw_preferences(ui: Ui, settings: Settings, save_picture: Action) -> None:
    sheet = Box(ui.bounds.right - MARGIN - 290, BAR_HEIGHT, 290, 290)
    ui.floating(sheet, 12)
    ui.explain("settings", sheet)
    with side_panel(ui, "settings.list", sheet.inset(1)) as panel:
        tips = dict.fromkeys(THEMES, "The light theme suits a projector.  (T)")
        choose = partial(setattr, settings, "theme")
        segmented(ui, "settings.theme", panel.labelled("Theme"), tips, settings.theme, choose)
        less, size, more = panel.labelled("Text size").columns(3, TIGHT)
        smaller, larger = partial(_shrink_text, ui, settings), partial(_enlarge_text, ui, settings)
        button(ui, "settings.smaller", less, "", smaller, "Smaller text.  (Ctrl −)", icon="minus")
        ui.text(f"{_size_on_show(ui, settings):.0%}", size, NUMBER, align="centre")
        tip = "Larger text, as far as the window has room.  (Ctrl +)"
        button(ui, "settings.larger", more, "", larger, tip, icon="plus")
        for name in SWITCHES:
            setting_switch(ui, f"settings.{name}", panel.row(), settings, name)
        tip = "Saves a PNG with the tabs and the side panel.  (F12)"
        button(ui, "settings.picture", panel.row(), "Save the whole window", save_picture, tip)


def _size_on_show(ui: Ui, settings: Settings) -> float:
    """A step from here makes a difference, even in a window too small for the size chosen."""
    return min(settings.text_size, ui.largest_text_size)


def _shrink_text(ui: Ui, settings: Settings) -> None:
    smaller = [size for size in TEXT_SIZES if size < _size_on_show(ui, settings)]
    settings.text_size = max(smaller, default=TEXT_SIZES[0])


def _enlarge_text(ui: Ui, settings: Settings) -> None:
    if settings.text_size < ui.largest_text_size:
        larger = [size for size in TEXT_SIZES if size > settings.text_size]
        settings.text_size = min(larger, default=TEXT_SIZES[-1])
    else:
        ui.complain("Larger text needs a larger window. F11 fills the display.")
