"""Copying the arithmetic and the tables on show, as Markdown, LaTeX or a picture."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pygame

from game.screens.screen import Session
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.menu import menu
from learning.errors import InputError
from learning.markup import LATEX, MARKDOWN, Block

WIDTH = 72
MOST_CELLS = 50_000
_FORMS = {"Markdown": (MARKDOWN, "ctrl+c"), "LaTeX": (LATEX, "ctrl+l")}


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(f"this table has {count:,} cells, and up to {MOST_CELLS:,} can be copied")


def draw_copy_menu(
    ui: Ui, session: Session, box: Box, on_show: Mapping[str, Callable[[], list[Block]]]
) -> None:
    """`on_show` makes each thing, by its name. An option has the key `strip.copy.name.form`."""

    def copy(names: Sequence[str], form: str) -> None:
        blocks = [block for name in names for block in on_show[name]()]
        pygame.scrap.put_text(_FORMS[form][0].write(blocks))
        session.messages.tell(f"Copied to the clipboard as {form}: the {', the '.join(names)}.")

    def choose(option: str) -> None:
        if option == "picture":
            session.save_slide()
        else:
            name, form = option.split(".")
            copy([name], form)

    for form, (_, key) in _FORMS.items():
        meaning = f"Copy the tables and arithmetic as {form}"
        ui.shortcut(key, meaning, partial(copy, list(on_show), form), "strip.copy")
    options = {f"{name}.{form}": f"The {name} as {form}" for name in on_show for form in _FORMS}
    options["picture"] = "Save a picture for a slide"
    tips = {"picture": "A PNG without the tabs and the side panel. F12 saves the whole window."}
    tip = "Copy for a document. Ctrl+C copies all that is on show as Markdown, and Ctrl+L as LaTeX."
    menu(ui, "strip.copy", box, options, "Copy", choose, tip, tips)
