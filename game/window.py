"""The real window: it feeds the application events and time, and shows what it draws."""

import argparse
import gc
import os
import sys
from contextlib import suppress

import pygame

from game.app import App
from game.screens.screen import Request, checked_request
from game.screens.settings import Settings, load_settings
from game.ui.box import Point
from game.ui.jobs import Jobs
from game.ui.sprites import art
from learning.compiled import compiling_in_the_background
from learning.draws import chosen_seed
from learning.errors import InputError
from learning.signals import handling_endings

FRAMES_A_SECOND = 60
SMALLEST_WINDOW = (800, 520)
TASK_BAR = 48  # points, on Windows 11; a title bar needs less
LONGEST_STEP = 0.1
IDLE_FRAMES_BEFORE_COLLECTING = 5 * FRAMES_A_SECOND


def open_window(arguments: argparse.Namespace) -> None:
    _connect_to_display()
    request = checked_request(arguments)
    settings, trouble = load_settings()
    window = _make_window(settings)
    app = App(window.get_surface(), settings, chosen_seed(None), Jobs(threaded=True))
    if trouble:
        app.session.messages.complain(trouble)
    share_the_interpreter()
    collect_garbage_gently()
    with handling_endings(lambda _: setattr(app, "running", False)), compiling_in_the_background():
        try:
            _run(window, app, arguments.screen, request)
        finally:
            window.hide()
            app.session.messages.shown.clear()
            app.close()
            pygame.quit()
        with suppress(OSError):  # the terminal may have been closed
            for message in app.session.messages.shown:
                print(f"valuelab: {message.text}", file=sys.stderr)
        settings.save()


def share_the_interpreter() -> None:
    """Python's usual turn of 5 ms would let a busy thread hold up each frame many times."""
    sys.setswitchinterval(0.0005)


def collect_garbage_gently() -> None:
    """Little and often. Python's usual pace would stop a drag every few seconds to go over all."""
    gc.set_threshold(700, 1, 3000)


def _run(window: pygame.Window, app: App, tab: str, request: Request) -> None:
    clock, fullscreen, idle_frames = pygame.Clock(), app.settings.fullscreen, 0
    app.go_to(tab, request)
    while app.running:
        events = pygame.event.get()
        app.surface = window.get_surface()
        app.pixels_per_point = app.surface.width / window.size[0]
        for event in events:
            app.handle(event)
        app.update(min(LONGEST_STEP, clock.get_time() / 1000))
        idle_frames = 0 if app.needs_frame else idle_frames + 1
        if not idle_frames:
            app.draw()
            window.flip()
        elif idle_frames == IDLE_FRAMES_BEFORE_COLLECTING:
            gc.collect()  # frees what `collect_garbage_gently` leaves, such as an earlier agent
        if app.settings.fullscreen != fullscreen:
            fullscreen = app.settings.fullscreen
            _set_fullscreen(window, fullscreen)
        elif not fullscreen and any(e.type == pygame.WINDOWRESIZED for e in events):
            app.settings.width, app.settings.height = window.size
        clock.tick(FRAMES_A_SECOND)


def _connect_to_display() -> None:
    advice = "`valuelab --help` lists the commands that need none, such as train, solve and record"
    # As on macOS, sizes and positions are then in points, and the surface has every pixel.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"cannot open a window on this display ({error}); {advice}") from error
    # With no display SDL quietly draws to nowhere.
    nowhere = pygame.display.get_driver() in ("offscreen", "dummy")
    if nowhere and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError(f"there is no display to open a window on; {advice}")
    pygame.display.set_allow_screensaver(True)
    pygame.font.init()
    pygame.key.set_repeat(350, 45)


def size_that_fits(wanted: tuple[int, int], desktop: Point) -> list[int]:
    """All in points. A centred window leaves as much room above it as below."""
    room = desktop[0], desktop[1] - 2 * TASK_BAR
    sides = zip(wanted, room, SMALLEST_WINDOW, strict=True)
    return [max(least, min(side, int(most))) for side, most, least in sides]


def _make_window(settings: Settings) -> pygame.Window:
    size = size_that_fits((settings.width, settings.height), _desktop_in_points())
    window = pygame.Window("Value Lab", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST_WINDOW
    window.get_surface()  # fixes the pixel format that sprites convert to
    window.set_icon(art("icon", (128, 128)))
    if settings.fullscreen:
        _set_fullscreen(window, True)
    return window


def _desktop_in_points() -> Point:
    width, height = pygame.display.get_desktop_sizes()[0]
    if sys.platform == "win32":  # only there are these pixels; a window tells how many make a point
        trial = pygame.Window(size=SMALLEST_WINDOW, hidden=True, allow_high_dpi=True)
        pixels_per_point = trial.get_surface().width / trial.size[0]
        trial.destroy()
        return width / pixels_per_point, height / pixels_per_point
    return width, height


def _set_fullscreen(window: pygame.Window, on: bool) -> None:
    if on:
        window.set_fullscreen(desktop=True)
    else:
        window.set_windowed()
