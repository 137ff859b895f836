"""The learning curves, over a log axis of games: exact chances, or in Connect Four samples."""

import math

from game.screens.tictactoe.board import draw_mark
from game.screens.train.measurements import SAMPLE
from game.screens.train.state import TrainState
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Level, Mark, Series, legend, line_chart
from game.ui.interface import Ui
from game.ui.theme import SMALL, SMALL_NUMBER, STRONG, TIGHT, Colour, mixed
from game.ui.widgets import waiting
from learning.tictactoe.connect_four.curves import STRONG as STRONG_SUCCESS
from learning.tictactoe.connect_four.curves import SampledCurves
from learning.tictactoe.connect_four.strength import Tally
from learning.tictactoe.curves import Curves
from learning.tictactoe.rules.board import SEATS

CHANCE = Axis(0, 1, percent=True)
SHORTEST_AXIS = 1_000
SAMPLED_FROM = 10  # the left end of the axis, where the untrained agent stands


def draw_curves(ui: Ui, state: TrainState, box: Box) -> None:
    curves = state.playback.curves
    if curves is None:
        waiting(ui, box, "Measuring its strength…", "Training can go on meanwhile.")
    elif isinstance(curves, Curves):
        _draw_exact(ui, state, box, curves)
    else:
        _draw_sampled(ui, state, box, curves)


def _draw_exact(ui: Ui, state: TrainState, box: Box, curves: Curves) -> None:
    theme, pinned = ui.theme, state.pinned_curves
    heading, box = box.cut_top(STRONG.line_height, 2)
    ui.text(f"Exact chances against {curves.opponent}", heading, STRONG, elide=True)
    tip = "Of its greedy policy: computed over every line of play, not sampled."
    ui.explain("train.curves", heading, tip)

    since = curves.unbeatable_since
    marks = [Mark(curves.goal, max(since, 1), theme.accent)] if since is not None else []
    entries: list[Series | Level | Mark] = [Level("most wins possible", 0, theme.muted), *marks]
    if pinned:
        entries.append(Series("pinned", [], [], theme.faint))
    box = legend(ui, box, entries)
    games = _games_axis(ui, state, 1)
    for seat, place in zip(SEATS, box.rows(2, 4), strict=True):
        own = _series(ui, curves, seat)
        faint = _pale(ui, _series(ui, pinned, seat)) if isinstance(pinned, Curves) else []
        best = curves.best_x if seat == "X" else curves.best_o
        figures, place = place.cut_top(17, 2)
        _draw_figures(ui, figures, curves, seat)
        line_chart(
            ui, f"train.curves.{seat}", place, games, CHANCE,
            [*faint, *own], levels=[Level("most wins possible", best.win, theme.muted)],
            marks=marks, show_legend=False, at_rest=not state.playback.pace.transport.playing,
        )  # fmt: skip


def _draw_sampled(ui: Ui, state: TrainState, box: Box, curves: SampledCurves) -> None:
    theme, pinned, own = ui.theme, state.pinned_curves, _sampled_series(ui, curves)
    heading, box = box.cut_top(STRONG.line_height)
    ui.text("Sampled score, with a draw as half a win", heading, STRONG)
    note, box = box.cut_top(SMALL.line_height, 4)
    ui.text(f"{SAMPLE} games a point; the bands are 95% intervals", note, SMALL, theme.muted)
    tip = "Connect Four has too many lines of play to weigh, so its greedy policy plays a sample."
    ui.explain("train.curves", heading, tip)
    last = curves.checkpoints[-1]
    for series, tally in zip(own, (last.random, last.perfect), strict=True):
        row, box = box.cut_top(SMALL.line_height)
        low, high = tally.interval
        figure = f"{tally.score:.0%} ({100 * low:.0f} to {high:.0%})"
        ui.text(series.label, row, SMALL, series.colour)
        ui.text(figure, row, SMALL_NUMBER.sized(12), series.colour, "right")
    goal = f"{curves.goal}: {STRONG_SUCCESS:.0%} against perfect play"
    level = Level(goal, STRONG_SUCCESS, theme.accent)
    faint = _pale(ui, _sampled_series(ui, pinned)) if isinstance(pinned, SampledCurves) else []
    box = legend(ui, box, [level, *[Series("pinned", [], [], theme.faint)] * bool(faint)])
    line_chart(
        ui, "train.curves.sampled", box, _games_axis(ui, state, SAMPLED_FROM), CHANCE,
        [*faint, *own], levels=[level], show_legend=False,
        at_rest=not state.playback.pace.transport.playing,
    )  # fmt: skip


def _games_axis(ui: Ui, state: TrainState, first: int) -> Axis:
    pinned = state.pinned_curves
    most = max(state.playback.games, pinned.checkpoints[-1].games if pinned else 0, SHORTEST_AXIS)
    decades = ui.motion.ease("train.decades", math.ceil(math.log10(most)), 0.4)
    return Axis(first, 10**decades, "games", log=True)


def _pale(ui: Ui, series: list[Series]) -> list[Series]:
    return [
        Series(f"pinned {label}", x, y, mixed(ui.theme.card, colour, 0.5), width=1.4)
        for label, x, y, colour, *_ in series
    ]


def _sampled_series(ui: Ui, curves: SampledCurves) -> list[Series]:
    points = {max(point.games, SAMPLED_FROM): point for point in curves.checkpoints}

    def series(label: str, tallies: list[Tally], colour: Colour) -> Series:
        low, high = zip(*(tally.interval for tally in tallies), strict=True)
        return Series(label, list(points), [t.score for t in tallies], colour, (low, high))

    return [
        series("Against a random player", [p.random for p in points.values()], ui.theme.series[2]),
        series("As X against perfect play", [p.perfect for p in points.values()], ui.theme.accent),
    ]


def _colours(ui: Ui) -> dict[str, Colour]:
    return {"win": ui.theme.series[2], "draw": ui.theme.series[4], "loss": ui.theme.series[1]}


def _series(ui: Ui, curves: Curves, seat: str) -> list[Series]:
    # A log axis has no place for game 0, so the blank table stands at its left end.
    points = {max(point.games, 1): getattr(point, seat.lower()) for point in curves.checkpoints}
    return [
        Series(result, list(points), [getattr(odds, result) for odds in points.values()], colour)
        for result, colour in _colours(ui).items()
    ]


def _draw_figures(ui: Ui, box: Box, curves: Curves, seat: str) -> None:
    """The newest chances, in the colours of their curves, which they thereby name."""
    odds = getattr(curves.checkpoints[-1], seat.lower())
    word, box = box.cut_left(18)
    ui.text("As", word, STRONG.sized(12))
    sign, box = box.cut_left(box.h, TIGHT)
    draw_mark(ui, sign, seat)
    places = box.cut_right(min(box.w, 270))[0].columns(3)
    for (result, colour), place in zip(_colours(ui).items(), places, strict=True):
        figure = f"{result} {percent(getattr(odds, result))}"
        ui.text(figure, place, SMALL_NUMBER.sized(12), colour, "right")


def percent(share: float) -> str:
    """Rounding never turns a small chance into none, or a large one into a certainty."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-12 else f"{share:.1%}"
