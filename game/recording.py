"""`valuelab record`: a GIF of a screen in use, the same for the same seed."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame
from PIL import Image

from game.robot import Robot
from game.screens.screen import Request, checked_request
from game.screens.settings import Settings
from game.ui.theme import USUAL_LAYOUT
from learning.disk import check_writable, data_folder_at, replacing
from learning.draws import chosen_seed
from learning.errors import InputError
from learning.tictactoe.storage.agent_list import AgentList, find_agent

FRAME_MILLISECONDS = 80
LAST_FRAME_MILLISECONDS = 2000
LONGEST_TRAINING_SECONDS = 45


class Recorder(Robot):
    """A robot that keeps each frame that differs from the one before."""

    def __init__(self, settings: Settings, seed: int, request: Request) -> None:
        super().__init__(USUAL_LAYOUT, settings, seed)
        self.request = request
        self.dt = FRAME_MILLISECONDS / 1000
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def frame(self) -> None:
        super().frame()
        surface = self.app.surface
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        if not self.frames or image != self.frames[-1]:
            self.frames.append(image)
            self.durations.append(0)
        self.durations[-1] += FRAME_MILLISECONDS

    def save(self, path: Path) -> None:
        palette = _shared_palette(self.frames[:: max(1, len(self.frames) // 8)])
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        durations = [*self.durations[:-1], LAST_FRAME_MILLISECONDS]
        with replacing(path) as file:
            first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _shared_palette(samples: list[Image.Image]) -> Image.Image:
    """With one palette for all frames, each need hold only what has changed."""
    w, h = samples[0].size
    sheet = Image.new("RGB", (w, h * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * h))
    # One method serves the sky's slow gradient, and the other the small bright details.
    common = sheet.quantize(130, Image.Quantize.MEDIANCUT).getpalette() or []
    rare = sheet.quantize(125, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(common + rare)
    return palette


def _play(recorder: Recorder) -> None:
    recorder.wait(1.2)
    controls = recorder.app.ui.controls
    while any(control.press for control in controls.all.values() if control.group == "cell"):
        recorder.press("page down")
        recorder.wait(2.4 if "play.ahead" not in controls.all else 1.4)  # Connect Four is longer
        recorder.finish_jobs()
    recorder.wait(1)


def _train(recorder: Recorder) -> None:
    recorder.press("space")
    for _ in range(LONGEST_TRAINING_SECONDS):
        if (screen := recorder.app.tabs.screen) and screen.moving:
            recorder.wait(1)


def _compare(recorder: Recorder) -> None:
    recorder.wait(9)  # it runs by itself


def _rover(recorder: Recorder) -> None:
    for view in ("episodes", "values", "plan"):
        model = "rover-slippery" if view == "plan" and not recorder.request.model else ""
        recorder.app.go_to("rover", Request(model=model, view=view))
        recorder.finish_jobs()
        recorder.press("space")
        recorder.wait(4)
        recorder.press("+")
        recorder.wait(3)


SCRIPTS = {"play": _play, "train": _train, "compare": _compare, "rover": _rover}


def record(arguments: argparse.Namespace) -> None:
    if arguments.out.suffix.lower() != ".gif":
        raise InputError(f"--out needs a name ending in .gif, not {arguments.out}")
    check_writable(arguments.out)
    seed = chosen_seed(arguments.seed)
    request = checked_request(arguments)
    agent = find_agent(request.agent) if request.agent else None
    # In a folder of its own, the recording neither depends on the user's data nor changes it.
    with TemporaryDirectory() as scratch, data_folder_at(Path(scratch)):
        if agent:
            request = Request(agent=AgentList().save(Path(request.agent).stem, agent))
        recorder = Recorder(Settings(theme=arguments.theme, tour_offered=True), seed, request)
        recorder.app.go_to(arguments.screen, request)
        recorder.finish_jobs()
        SCRIPTS[arguments.screen](recorder)
        recorder.app.close()
    recorder.save(arguments.out)
    size = arguments.out.stat().st_size / 1e6
    print(f"Wrote {arguments.out}: {len(recorder.frames)} frames, {size:.1f} MB, seed {seed}.")
