"""How long a frame takes on each screen at its busiest, with real threads and a real clock.

A frame is the handling of input, the update and the drawing. Handing it to the display is not
included: `launch` runs a real window.
"""

import math
import resource
import time
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.screens.screen import Request
from game.window import FRAMES_A_SECOND, collect_garbage_gently, share_the_interpreter
from learning import Agent, Model, load_model
from tests.benchmarks.families import random_sparse
from tests.benchmarks.timing import duration, print_header, print_row
from tests.game.user import User

SECONDS = 1.5
FLAT_OUT = ["+"] * 9


def frames(options):
    share_the_interpreter()
    collect_garbage_gently()
    large = Model.from_arrays(*random_sparse(500, "everywhere", options.seed))
    scenes = {
        "Play, a game": ("play", Request(), [], _playing),
        "Train, move by move": ("train", Request(), ["+", "space"], None),
        "Train, flat out": ("train", Request(), [*FLAT_OUT, "space"], None),
        "Compare, methods": ("compare", Request(), [], None),
        "Compare, an experiment": ("compare", Request(view="experiments"), ["1"], None),
    }
    for model in ("rover-slippery", "gridworld-5x5", "gambler", large):
        name = model if isinstance(model, str) else "500 states"
        for view in ("episodes", "values", "plan", "learn"):
            request = Request(model=load_model(model) if name == model else model, view=view)
            scenes[f"{name}, {view}, flat out"] = ("rover", request, [*FLAT_OUT, "space"], None)
            scenes[f"{name}, {view}, dragging γ"] = ("rover", request, ["right"] * 9, _dragging)
    menus = {}
    for model, *methods in (("cliff", "sarsa", "q-learning"), ("maze", "dyna-q", "q-learning")):
        name = f"{model}, {' beside '.join(methods)}, flat out"
        scenes[name] = ("rover", Request(model=model, view="learn"), [*FLAT_OUT, "space"], None)
        menus[name] = dict(zip(("rover.method", "rover.beside"), methods, strict=True))
    print_header("at 1920×1080", "median", "99%", "worst")
    for name, (tab, request, keys, act) in scenes.items():
        for seconds in (1, SECONDS * (3 if name in menus else 1)):  # the first visit compiles
            user = User(tab, (1920, 1080), options.seed, threaded=True, request=request)
            for menu, option in menus.get(name, {}).items():
                user.choose(menu, option)
            user.press(*keys)
            times = _frame_times(user, seconds, act)
            user.app.close()
        print_row(name, *_spread(times))


def training(options):
    share_the_interpreter()
    collect_garbage_gently()
    print_header("flat out, 1280×800", "99% of frames", "of headless speed", "Stop", "memory")
    for board in ("connect-four", "3x3", "4x4"):
        print_row(board, *_training(board, f"Blank {board}", options))
    print()
    print_header("Play, Connect Four, 1920×1080", "median", "99%", "worst", "Stop")
    user = User("play", (1920, 1080), options.seed, threaded=True)
    user.app.go_to("play", Request(agent="Master Connect Four"))
    _frame_times(user, 4, _playing)  # while it compiles
    print_row("training and solving", *_spread(_frame_times(user, 10, _playing)), "")
    user.click("play.ahead")
    times, pressed = _frame_times(user, 10, _playing), time.perf_counter()
    user.press("escape")
    user.frame()
    print_row("searching too", *_spread(times), duration(time.perf_counter() - pressed))
    user.app.close()


def _spread(times):
    return map(duration, np.percentile(times, [50, 99, 100]))


def _training(board, name, options):
    user = User("train", seed=options.seed, threaded=True, request=Request(agent=name))
    user.press(*FLAT_OUT, "space")
    times = _frame_times(user, 5)
    memory_before, began = _memory(), time.perf_counter() - 5
    times += _frame_times(user, options.training_seconds - 5)
    pressed = time.perf_counter()
    user.press("space")
    user.frame()
    stopped, games = time.perf_counter() - pressed, user.screen.state.playback.games
    memory = f"{memory_before:.0f} to {_memory():.0f} MB"
    user.app.close()
    sample, start = min(games, 30_000_000), time.perf_counter()
    Agent(board=board).train(sample, seed=options.seed)
    share = games / (pressed - began) / (sample / (time.perf_counter() - start))
    return duration(np.percentile(times, 99)), f"{share:.0%}", duration(stopped), memory


def _memory():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def _frame_times(user, seconds, act=None):
    user.dt, times, end = 1 / FRAMES_A_SECOND, [], time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        if act:
            act(user, len(times))
        user.app.update(user.dt)
        user.app.draw()
        times.append(time.perf_counter() - start)
        time.sleep(max(0, user.dt - times[-1]))
    user.check()
    return times


def _playing(user, frame):
    if frame % 20 == 0:
        stroke = {"key": pygame.K_PAGEDOWN, "scancode": pygame.KSCAN_PAGEDOWN, "mod": 0}
        user.send(pygame.KEYDOWN, **stroke, unicode="")


def _dragging(user, frame):
    ui = user.app.ui
    x, y = ui.controls.all["rover.gamma"].box.at(0.5 + 0.5 * math.sin(frame / 20), 0.5)
    send = partial(user.send, pos=(x * ui.scale, y * ui.scale), button=1)
    send(pygame.MOUSEMOTION if frame else pygame.MOUSEBUTTONDOWN)
