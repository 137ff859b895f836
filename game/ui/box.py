"""Layout by cutting rectangles, in logical units that the canvas turns into pixels."""

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @staticmethod
    def around(centre: Point, w: float, h: float) -> "Box":
        return Box(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        """The point at these shares of the width and the height."""
        return self.x + across * self.w, self.y + down * self.h

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        w, h = max(0, self.w - 2 * across), max(0, self.h - 2 * down)
        return Box(self.x + across, self.y + down, w, h)

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.x + across, self.y + down, self.w, self.h)

    def centred(self, w: float, h: float) -> "Box":
        return Box.around(self.centre, w, h)

    def fitted(self, aspect: float = 1) -> "Box":
        """The largest centred box whose width is `aspect` times its height."""
        h = min(self.h, self.w / aspect)
        return self.centred(h * aspect, h)

    def overlaps(self, other: "Box") -> bool:
        x, y, w, h = other
        return self.x < x + w and x < self.x + self.w and self.y < y + h and y < self.y + self.h

    def within(self, other: "Box") -> "Box":
        """The part of this box that lies inside `other`."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def nudged_into(self, other: "Box") -> "Box":
        x = max(other.x, min(self.x, other.right - self.w))
        return Box(x, max(other.y, min(self.y, other.bottom - self.h)), self.w, self.h)

    # Each cut gives the piece, then the rest.

    def cut_top(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest = Box(self.x, self.y + h + gap, self.w, max(0, self.h - h - gap))
        return Box(self.x, self.y, self.w, h), rest

    def cut_bottom(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest = Box(self.x, self.y, self.w, max(0, self.h - h - gap))
        return Box(self.x, self.bottom - h, self.w, h), rest

    def cut_left(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest = Box(self.x + w + gap, self.y, max(0, self.w - w - gap), self.h)
        return Box(self.x, self.y, w, self.h), rest

    def cut_right(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest = Box(self.x, self.y, max(0, self.w - w - gap), self.h)
        return Box(self.right - w, self.y, w, self.h), rest

    def columns(self, shares: int | list[float], gap: float = 0) -> list["Box"]:
        """So many equal columns, or columns as wide as these shares."""
        return [Box(x, self.y, w, self.h) for x, w in _divide(self.x, self.w, shares, gap)]

    def rows(self, shares: int | list[float], gap: float = 0) -> list["Box"]:
        return [Box(self.x, y, self.w, h) for y, h in _divide(self.y, self.h, shares, gap)]

    def grid(self, rows: int, columns: int, gap: float = 0) -> list["Box"]:
        """Equal cells in reading order."""
        return [cell for row in self.rows(rows, gap) for cell in row.columns(columns, gap)]


def _divide(
    start: float, length: float, shares: int | list[float], gap: float
) -> list[tuple[float, float]]:
    weights = [1.0] * shares if isinstance(shares, int) else shares
    unit = max(0, length - gap * (len(weights) - 1)) / (sum(weights) or 1)
    spans = []
    for weight in weights:
        spans.append((start, weight * unit))
        start += weight * unit + gap
    return spans


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
