"""Line charts with a legend, spread bands, reference lines and a readout under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.ui.axes import Axis
from game.ui.box import Box, Point
from game.ui.canvas import Align
from game.ui.interface import Ui
from game.ui.theme import SMALL, SMALL_NUMBER, TIGHT, Colour, Style, faded

_SWATCH = 16
_LEGEND_ROW = 17


class Series(NamedTuple):
    label: str  # empty to stay out of the legend
    x: ArrayLike
    y: ArrayLike
    colour: Colour
    band: tuple[ArrayLike, ArrayLike] | None = None
    width: float = 2


class Level(NamedTuple):
    """A dashed reference line at one height."""

    label: str
    y: float
    colour: Colour


class Mark(NamedTuple):
    """An upright line at a moment worth naming."""

    label: str
    x: float
    colour: Colour


class Plot(NamedTuple):
    """The area inside the axes, for drawing more on a chart."""

    box: Box
    x: Axis
    y: Axis

    def points(self, x: ArrayLike, y: ArrayLike) -> list[Point]:
        """Where these data fall, without the gaps, and held to just outside the box."""
        across = self.box.x + self.box.w * self.x.shares(x).clip(-0.1, 1.1)
        down = self.box.bottom - self.box.h * self.y.shares(y).clip(-0.1, 1.1)
        known = ~np.isnan(across + down)
        return list(zip(across[known].tolist(), down[known].tolist(), strict=True))

    def point(self, x: float, y: float) -> Point:
        across, up = (min(max(share, -0.1), 1.1) for share in (self.x.share(x), self.y.share(y)))
        return self.box.x + self.box.w * across, self.box.bottom - self.box.h * up


def line_chart(
    ui: Ui,
    key: str,
    box: Box,
    x: Axis,
    y: Axis,
    series: Sequence[Series],
    *,
    levels: Sequence[Level] = (),
    marks: Sequence[Mark] = (),
    show_legend: bool = True,
    at_rest: bool = False,
) -> Plot:
    """Curves that are `at_rest` are drawn once, finely; those that may change, quickly."""
    is_still = at_rest and not ui.motion.moving
    draw_band, draw_line = (ui.polygon, ui.stroke) if is_still else (ui.pale_polygon, ui.polyline)
    if show_legend:
        box = legend(ui, box, [*series, *levels, *marks])
    plot = axes(ui, box, x, y)
    area = plot.box
    opacity = 0.2 if sum(bool(curve.band) for curve in series) < 2 else 0.13
    with ui.clipped(area.inset(-3)):
        for curve in series:
            if curve.band and np.size(curve.x) > 1:
                below, above = (_thinned(plot, curve.x, edge) for edge in curve.band)
                if below and above:
                    draw_band(below + above[::-1], faded(curve.colour, opacity))
        for level in levels:
            height = plot.point(x.low, level.y)[1]
            ui.stroke([(area.x, height), (area.right, height)], level.colour, 1.3, dashed=True)
        for mark in marks:
            across = plot.point(mark.x, y.low)[0]
            ui.rule((across, area.y), (across, area.bottom), mark.colour)
            _triangle(ui, (across, area.y + 3), mark.colour)
        for curve in series:
            points = _thinned(plot, curve.x, curve.y)
            if len(points) > 1:
                draw_line(points, curve.colour, curve.width)
            if points and curve.width >= 2:
                ui.circle(points[-1], 3, curve.colour)
    if ui.explain(key, area):
        _readout(ui, plot, series, levels)
    return plot


class _AxesLayout(NamedTuple):
    plot: Plot
    grid: list[tuple[Point, Point]]
    ticks: list[tuple[Point, Point]]  # the x axis itself, then the marks along it
    labels: list[tuple[str, Box, Style, Align]]


def axes(ui: Ui, box: Box, x: Axis, y: Axis) -> Plot:
    """Grid lines and labels. The title of x stands at the end of its labels."""
    layout = ui.sprites.call(_laid_out, ui, box, x, y)
    for rules, colour in (layout.grid, ui.theme.line), (layout.ticks, ui.theme.faint):
        for start, end in rules:
            ui.rule(start, end, colour)
    for text, place, style, align in layout.labels:
        ui.text(text, place, style, ui.theme.muted, align)
    return layout.plot


def _laid_out(ui: Ui, box: Box, x: Axis, y: Axis) -> _AxesLayout:
    labels: list[tuple[str, Box, Style, Align]] = []
    if y.title:
        heading, box = box.cut_top(_LEGEND_ROW)
        labels.append((y.title, heading, SMALL, "left"))
    y_ticks = y.ticks(int((box.h - 24) // 26))
    gutter = max([20.0, *(ui.text_width(label, SMALL_NUMBER) for _, label in y_ticks)]) + TIGHT
    plot = Plot(Box(box.x + gutter, box.y + 7, box.w - gutter - 4, max(1, box.h - 27)), x, y)
    area, last_label, grid = plot.box, float("inf"), []
    for value, label in y_ticks:
        height = plot.point(x.low, value)[1]
        grid.append(((area.x, height), (area.right, height)))
        if last_label - height >= 13:
            last_label, place = height, Box(box.x, height - 7, gutter - TIGHT, 14)
            labels.append((label, place, SMALL_NUMBER, "right"))
    ticks = [(area.at(0, 1), area.at(1, 1))]
    title, free = Box(box.x, area.bottom + 5, box.w, 15).cut_right(ui.text_width(x.title, SMALL), 6)
    labels.append((x.title, title, SMALL, "left"))
    for value, label in x.ticks(int(area.w // 48)):
        across = plot.point(value, y.low)[0]
        ticks.append(((across, area.bottom), (across, area.bottom + 3)))
        place = Box.around((across, free.centre[1]), ui.text_width(label, SMALL_NUMBER), free.h)
        if free.x <= place.x and place.right <= free.right:
            labels.append((label, place, SMALL_NUMBER, "left"))
            free = free.cut_left(place.right - free.x, TIGHT)[1]
    return _AxesLayout(plot, grid, ticks, labels)


def legend(ui: Ui, box: Box, entries: Sequence[Series | Level | Mark]) -> Box:
    """Names the entries along the top of the box, and gives the room that is left."""
    x, rows = box.right, 0
    for entry in entries:
        if not entry.label:
            continue
        width = min(box.w, _SWATCH + 5 + ui.text_width(entry.label, SMALL))
        if x + width > box.right:
            x, rows = box.x, rows + 1
        place = Box(x, box.y + (rows - 1) * _LEGEND_ROW, width, _LEGEND_ROW)
        swatch, words = place.cut_left(_SWATCH, 5)
        if isinstance(entry, Mark):
            _triangle(ui, swatch.centre, entry.colour)
        else:
            ends, dashed = [swatch.at(0.05, 0.5), swatch.at(0.95, 0.5)], isinstance(entry, Level)
            ui.stroke(ends, entry.colour, 1.3 if dashed else 2.5, dashed)
        ui.text(entry.label, words, SMALL, ui.theme.muted)
        x += width + 12
    return box.cut_top(rows * _LEGEND_ROW, 2)[1]


def _triangle(ui: Ui, centre: Point, colour: Colour) -> None:
    x, y = centre
    ui.polygon([(x - 4.5, y - 4), (x + 4.5, y - 4), (x, y + 4)], colour)


def _thinned(plot: Plot, x: ArrayLike, y: ArrayLike) -> list[Point]:
    """A long curve keeps its lowest and highest point in every few pixels, so no spike is lost."""
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if xs.size > plot.box.w:
        bins = (plot.x.shares(xs) * plot.box.w / 3).astype(int)
        order = np.lexsort((ys, bins))
        edges = np.flatnonzero(np.diff(bins[order]))
        kept = np.unique([0, xs.size - 1, *order[edges], *order[edges + 1], order[0], order[-1]])
        xs, ys = xs[kept], ys[kept]
    return plot.points(xs, ys)


def _readout(ui: Ui, plot: Plot, series: Sequence[Series], levels: Sequence[Level]) -> None:
    share = (ui.controls.pointer[0] - plot.box.x) / plot.box.w
    lines, moment = [], None
    for curve in series:
        xs, ys = np.asarray(curve.x, float), np.asarray(curve.y, float)
        if curve.label and xs.size:
            nearest = np.abs(plot.x.shares(xs) - share).argmin()
            if np.isfinite(ys[nearest]):
                moment = xs[nearest] if moment is None else moment
                with ui.clipped(plot.box.inset(-4)):
                    ui.circle(plot.point(xs[nearest], ys[nearest]), 4, curve.colour)
                lines.append(f"{curve.label}: {plot.y.label(ys[nearest])}")
    if moment is not None:
        lines += [f"{level.label}: {plot.y.label(level.y)}" for level in levels if level.label]
        text = "\n".join([f"{plot.x.title}: {plot.x.label(moment)}", *lines])
        ui.overlay(lambda: ui.note(text, Box(*ui.controls.pointer, 0, 0), beside=True))
