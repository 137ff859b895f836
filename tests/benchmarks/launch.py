"""Starting the real window under Xvfb, on the very first launch and on later ones."""

import os
import subprocess
import sys
import time
from pathlib import Path

from learning.disk import data_folder
from tests.benchmarks.timing import duration, print_header, print_row
from tests.game.display import environment, virtual_display

# The program as it is, but for a note of each frame that it draws.
WATCHED = """
import sys, time
import game.cli
from game.app import App
began, draw, frames, ready = float(sys.argv[1]), App.draw, [], []
def noting(app):
    draw(app)
    frames.append(time.time() - began)
    screen = app.tabs.screen
    is_rover = screen and sys.argv[2] == "rover"
    waits = not screen.view.run.moment if is_rover else app.session.jobs.busy
    if screen and not waits and not ready:
        ready.append(frames[-1])
        print(frames[0], frames[-1], end=" ")
def updating(app, dt):
    updates.append(time.time() - began)
    update(app, dt)
    if ready and updates[-1] >= float(sys.argv[3]):
        App.update = update
        print(max(b - a for a, b in zip(updates[1:], updates[2:])), flush=True)
update, updates, App.draw, App.update = App.update, [0], noting, updating
game.cli.main(["open", sys.argv[2]])
"""
WATCHED_SECONDS = {"very first": 10, "later": 3}  # the very first launch compiles
IDLE_SECONDS = 2


def launch(options):
    print_header("launch", "first frame", "ready", "longest frame", "idle, of a core")
    with virtual_display() as display:
        for tab in ("play", "train", "compare", "rover") if options.full else ("play", "rover"):
            env = environment(DISPLAY=display, NUMBA_CACHE_DIR=str(data_folder() / tab))
            for name, seconds in WATCHED_SECONDS.items():
                command = [sys.executable, "-c", WATCHED, str(time.time()), tab, str(seconds)]
                with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as program:
                    times = map(float, program.stdout.readline().split())
                    print_row(f"{tab}, {name}", *map(duration, times), f"{_load(program.pid):.1%}")
                    program.terminate()


def _load(pid):
    def used():
        ticks = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(IDLE_SECONDS)
    return (used() - before) / IDLE_SECONDS
