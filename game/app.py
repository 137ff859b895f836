"""The whole application on a surface. Events and time come in; it owns no window and no clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pygame

from game.screens.screen import Areas, Request, Session
from game.screens.settings import Settings
from game.shell.bar import draw_bar
from game.shell.files import log_error, save_picture
from game.shell.keys import draw_keys
from game.shell.preferences import draw_preferences, offer_preference_keys
from game.shell.tabs import Tabs
from game.shell.tour import Tour
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.jobs import Jobs
from game.ui.theme import BAR_HEIGHT, GAP, MARGIN, STRIP_HEIGHT, THEMES
from game.ui.widgets import button, waiting
from learning.errors import InputError
from learning.numerals import read_number

_MEANT_FOR_CONTROLS = (
    pygame.MOUSEBUTTONDOWN,
    pygame.MOUSEBUTTONUP,
    pygame.KEYDOWN,
    pygame.TEXTINPUT,
)


class App:
    def __init__(self, surface: pygame.Surface, settings: Settings, seed: int, jobs: Jobs) -> None:
        self.surface, self.pixels_per_point = surface, 1.0
        self.settings = settings
        save_slide = partial(self._save_picture, cropped=True)
        self.session = Session(settings, jobs, seed, self.go_to, save_slide)
        self.tabs = Tabs(self.session)
        self.ui = Ui(read_number, self.session.messages.complain)
        self.tour = Tour(self.session, self.ui)
        self.sheet = ""  # "keys" or "settings", while it is open
        self._focus_under_sheet = ("", False)  # the control, and whether it had the ring
        self._slide = Box(0, 0, 0, 0)  # the subject and the strip
        self.running = True
        self.last_failure: Exception | None = None
        self._stale = True  # whether something has changed since the last frame

    def go_to(self, tab: str, request: Request) -> None:
        self._stale = True
        self._close_sheet()
        if tab != self.tabs.name:
            self._enter_what_is_typed()
            self.ui.start_from(f"tab.{tab}")
        with self._guarded():
            self.tabs.go_to(tab, request)

    def handle(self, event: pygame.Event) -> None:
        if self._stale and event.type in _MEANT_FOR_CONTROLS:
            self.draw()  # a second click must meet what the first one left
        self._stale = True
        with self._guarded():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.running = False
            elif event.type == pygame.DROPFILE:
                self._open_dropped(event.file)
            else:
                self.ui.handle(event, self.pixels_per_point)

    def update(self, dt: float) -> None:
        screen, jobs = self.tabs.screen, self.session.jobs
        self._stale |= jobs.busy or bool(screen and screen.moving)
        self._stale |= self.session.messages.update(dt)
        self.ui.motion.update(dt)
        with self._guarded():
            jobs.update()
        if self.tabs.screen:
            with self._guarded(drop_screen=True):
                self.tabs.screen.update(dt)

    @property
    def needs_frame(self) -> bool:
        return self._stale or self.ui.needs_frame

    def draw(self) -> None:
        ui, settings = self.ui, self.settings
        self._stale = False
        ui.theme, ui.motion.reduced = THEMES[settings.theme], settings.reduced_motion
        ui.begin(self.surface, self.pixels_per_point, settings.text_size)
        bar, body = ui.bounds.cut_top(BAR_HEIGHT)
        draw_bar(ui, bar, self.session, self.tabs.name, self._open_sheet, self.tour.start)
        self._offer_keys()
        everywhere = len(ui.controls.shortcuts)
        areas = self._divide(Box(MARGIN, body.y, body.w - 2 * MARGIN, body.h - MARGIN))
        self._slide = areas.subject._replace(h=areas.strip.bottom - areas.subject.y)
        messages, shown = self.session.messages, self.session.messages.shown
        places, panel = messages.make_room(ui, areas.panel)
        with self._guarded(drop_screen=True):
            self._draw_screen(areas._replace(panel=panel))
            messages.draw(ui, places)
            self._stale |= messages.shown != shown  # drawing the screen may have brought one
            if self.sheet:
                ui.overlay(partial(self._draw_sheet, everywhere))
            ui.end()

    def close(self) -> None:
        """Save, then wait for the jobs that are left, of which one may be in a long slice."""
        self.save_before_quitting()
        self.session.jobs.close()

    def save_before_quitting(self) -> None:
        self._enter_what_is_typed()
        if self.tabs.screen:
            with self._guarded():
                self.tabs.screen.leave()
        for step in self.session.jobs.closing_steps():
            with self._guarded():
                step()

    def _enter_what_is_typed(self) -> None:
        if self.ui.memory.typing:
            with self._guarded():
                self.ui.controls.focus("")

    def _divide(self, body: Box) -> Areas:
        panel, rest = body.cut_right(min(400, max(296, 0.26 * body.w)), GAP)
        strip, subject = rest.cut_bottom(STRIP_HEIGHT, GAP)
        return Areas(subject, strip, self.tour.draw(panel, self.tabs.name))

    def _draw_screen(self, areas: Areas) -> None:
        ui = self.ui
        if self.tabs.screen:
            self.tabs.screen.draw(ui, areas)
        elif self.tabs.loading:
            waiting(ui, ui.bounds, "Getting ready", "")
        else:
            again = partial(self.go_to, self.tabs.name, Request())
            box = areas.subject.centred(220, 36)
            button(ui, "reopen", box, "Open this screen again", again, "Start it afresh.")

    def _draw_sheet(self, everywhere: int) -> None:
        """The first `everywhere` shortcuts are the window's own, and go on working."""
        ui, close = self.ui, self._close_sheet
        common, own = ui.controls.shortcuts[:everywhere], ui.controls.shortcuts[everywhere:]
        ui.take_over(close)
        ui.controls.shortcuts += common
        if self.sheet == "settings":
            draw_preferences(ui, self.settings, self._save_picture)
        else:
            draw_keys(ui, self.tabs.name, own, common, close)

    def _offer_keys(self) -> None:
        ui = self.ui
        offer_preference_keys(ui, self.settings)
        ui.shortcut("f12", "Save a picture", self._save_picture)
        ui.shortcut("ctrl+v", "Paste a model", self._paste)
        ui.shortcut("ctrl+q", "Quit", partial(setattr, self, "running", False))

    def _open_sheet(self, name: str) -> None:
        controls = self.ui.controls
        self._close_sheet()
        self.sheet, self._focus_under_sheet = name, (controls.focused, controls.by_keyboard)

    def _close_sheet(self) -> None:
        if self.sheet:
            controls = self.ui.controls
            self.sheet, (controls.focused, controls.by_keyboard) = "", self._focus_under_sheet

    def _open_dropped(self, path: str) -> None:
        from learning.tictactoe.storage.agent_names import holds_an_agent

        if holds_an_agent(path):
            self.go_to("play", Request(agent=path))
        elif path.lower().endswith(".py"):
            self.go_to("rover", Request(code=path))
        else:
            self.go_to("rover", Request(model=path))

    def _paste(self) -> None:
        text = pygame.scrap.get_text()
        if not text.strip():
            raise InputError("There is no text to paste. Copy a model's cells first.")
        self.go_to("rover", Request(pasted=text))

    def _save_picture(self, cropped: bool = False) -> None:
        """The screen as a slide wants it: without messages, the settings or the focus ring."""
        messages, controls = self.session.messages, self.ui.controls
        self._close_sheet()
        shown, messages.shown = messages.shown, []
        by_keyboard, controls.by_keyboard = controls.by_keyboard, False
        self.session.is_saving_picture = True
        self.draw()
        self.session.is_saving_picture = False
        messages.shown, controls.by_keyboard, self._stale = shown, by_keyboard, True
        part = self.ui.pixels(self._slide) if cropped else self.surface.get_rect()
        path = save_picture(self.surface.subsurface(part), self.tabs.name)
        messages.tell(f"Saved {path.name} in {path.parent}")

    @contextmanager
    def _guarded(self, drop_screen: bool = False) -> Iterator[None]:
        """Turns errors into messages. A screen that fails each frame has to be dropped."""
        try:
            yield
        except InputError as error:
            self._stale = True
            self.session.messages.complain(str(error))
        except Exception as error:
            self._stale, self.last_failure = True, error
            saved = self._rescue_work()
            if drop_screen:
                self.tabs.screens.pop(self.tabs.name, None)
            self.session.messages.complain(
                f"Something went wrong in Value Lab. {saved} The details are in {log_error(error)}"
            )

    def _rescue_work(self) -> str:
        try:
            if self.tabs.screen:
                self.tabs.screen.leave()
        except Exception as error:
            log_error(error)
            return "Your latest work could not be saved."
        return "Your work is saved."
