"""Smooth shapes come from SVG, because pygame's own are jagged; this renders and keeps them."""

import io
import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import Any, TypeVar, TypeVarTuple

import numpy as np
import pygame

from game.assets import ROOT
from game.ui.box import Point
from game.ui.theme import Colour

Made = TypeVar("Made")
Arguments = TypeVarTuple("Arguments")


class Sprites:
    """Keeps what recent frames have drawn, so memory follows the screen and not the clock."""

    FRAMES_KEPT = 40

    def __init__(self) -> None:
        self._fresh: dict[Hashable, Any] = {}
        self._aging: dict[Hashable, Any] = {}
        self._expired: dict[Hashable, Any] = {}
        self._frame = 0

    def next_frame(self) -> None:
        self._frame += 1
        if self._frame % self.FRAMES_KEPT == 0:
            self._fresh, self._aging, self._expired = {}, self._fresh, self._aging
        # Freeing them all at once would hold up a frame.
        frames_left = self.FRAMES_KEPT - self._frame % self.FRAMES_KEPT
        for _ in range(len(self._expired) // frames_left):
            self._expired.popitem()

    def call(self, make: Callable[[*Arguments], Made], *arguments: *Arguments) -> Made:
        """`make(*arguments)`, which must depend on nothing else but the scale."""
        made: Made | None = self._fresh.get(key := (make, arguments))
        if made is None:
            made = self._aging.pop(key) if key in self._aging else make(*arguments)
            self._fresh[key] = made
        return made

    def forget(self) -> None:
        self._fresh, self._aging = {}, {}


def from_svg(body: str, size: tuple[int, int], view: str = "") -> pygame.Surface:
    """`body` is in pixels, or in the units of `view`, an SVG view box. Text is not supported."""
    w, h = max(1, size[0]), max(1, size[1])
    document = f'<svg width="{w}" height="{h}" viewBox="{view or f"0 0 {w} {h}"}">{body}</svg>'
    return pygame.image.load(io.BytesIO(document.encode()), "shape.svg").convert_alpha()


@lru_cache(maxsize=32)
def art(name: str, size: tuple[int, int]) -> pygame.Surface:
    """A drawing of `assets/art`, as large as fits in `size` pixels."""
    return pygame.image.load_sized_svg(ROOT / "art" / f"{name}.svg", size).convert_alpha()


def fill_of(colour: Colour) -> str:
    return f'fill="rgb{colour[:3]}" fill-opacity="{colour[3] / 255:.3f}"'


def stroke_of(colour: Colour, width: float) -> str:
    return (
        f'fill="none" stroke="rgb{colour[:3]}" stroke-opacity="{colour[3] / 255:.3f}" '
        f'stroke-width="{width:.2f}" stroke-linecap="round" stroke-linejoin="round"'
    )


def path_through(points: Sequence[Point], dash: float = 0, gap: float = 0) -> str:
    """An SVG path, dashed if `dash` is not 0. The renderer's own dashes can leave stray lines."""
    if not dash:
        return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
    along = list(accumulate(starmap(math.dist, pairwise(points)), initial=0.0))
    count = max(1, round(along[-1] / (dash + gap)))
    period = along[-1] / count
    ends = np.add.outer(np.arange(count), [0, dash / (dash + gap)]) * period
    xs, ys = (np.interp(ends, along, side) for side in zip(*points, strict=True))
    return "".join(path_through(list(zip(x, y, strict=True))) for x, y in zip(xs, ys, strict=True))
