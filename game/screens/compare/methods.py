"""The Methods view: four ways to play one opponent, what each scores, and what each was told."""

from game.screens.compare.state import CompareState
from game.screens.compare.trap import draw_trap
from game.screens.screen import Session
from game.screens.tictactoe.board import draw_mark
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Level, Series, line_chart
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.theme import BODY, GAP, NUMBER, SMALL, STRONG, TIGHT, Colour
from game.ui.widgets import card, waiting
from learning.markup import Table
from learning.tictactoe.comparison import (
    EVOLUTION,
    MINIMAX,
    MISLED_PLANNER,
    PLANNER,
    TD,
    Comparison,
    Point,
)
from learning.tictactoe.rules.board import SEATS

# Each method's name, the index of its colour, and how it works.
METHODS = {
    TD: ("TD", 0, "Value-based: it learns from every move how good each position is."),
    EVOLUTION: ("Evolution", 1, "Policy-based: it breeds whole policies, and sees only who won."),
    MINIMAX: ("Minimax", 4, "It assumes a perfect opponent, so it never aims at a mistake."),
    PLANNER: ("Dynamic programming", 2, "The exact best reply to the opponent: none can beat it."),
    MISLED_PLANNER: (
        "DP with a wrong model",
        3,
        "Dynamic programming's best reply to an opponent that it never meets.",
    ),
}
# What the chapter claims: that one method's score is above or below another's.
CLAIMS = (
    ("Minimax cannot exploit mistakes", MINIMAX, "below", PLANNER, "the best,"),
    ("Planning needs a correct model", MISLED_PLANNER, "below", PLANNER, "the best,"),
    ("TD finds and exploits mistakes", TD, "above", MINIMAX, "minimax's"),
    ("Evolution gets less from its games", EVOLUTION, "below", TD, "TD's"),
)
SCORE_WIDTH = 60
_VISIBLE = 0.0005  # a smaller lead does not show in three decimals


def draw_methods(ui: Ui, state: CompareState, comparison: Comparison | None, box: Box) -> None:
    below, charts = box.cut_bottom(max(244, 0.44 * box.h), GAP)
    table, trap = below.columns([1.08, 1], GAP)
    charts, table, trap = card(ui, charts), card(ui, table), card(ui, trap, "A trap")
    if comparison is None:
        waiting(ui, charts, "Solving the game against this opponent…")
        return
    for seat, place in zip(SEATS, charts.columns(2, 2 * GAP), strict=True):
        _draw_chart(ui, comparison, seat, place, state)
    _draw_table(ui, state.session, comparison, table)
    ui.copyable["scores"] = lambda: [_scores(state.session, comparison)]
    draw_trap(ui, comparison, trap, is_final=state.methods.is_at_end)


def methods_in_words(session: Session, comparison: Comparison | None) -> str:
    if comparison is None:
        return "Minimax and dynamic programming search the whole game tree before they play."
    if comparison.games_done:
        return comparison.caption
    best, minimax = (comparison.methods[name].latest.score for name in (PLANNER, MINIMAX))
    return (
        f"Against {comparison.opponent}, over both seats, minimax scores "
        f"{session.number(minimax, 3)} where {session.number(best, 3)} is possible. Press Run to "
        "see how near TD and evolution get, knowing nothing of the opponent."
    )


def claim_rows(ui: Ui, panel: Panel, session: Session, comparison: Comparison) -> None:
    """Each claim, judged by the scores on the screen."""
    theme = ui.theme
    for claim, subject, relation, other, other_name in CLAIMS:
        own, its = (comparison.methods[name].latest.score for name in (subject, other))
        holds = (own - its if relation == "above" else its - own) > _VISIBLE
        verdict = f"is {relation}" if holds else f"is not {relation}"
        evidence = f"{session.number(own, 3)} {verdict} {other_name} {session.number(its, 3)}"
        sign, words = panel.column.row(35, TIGHT).cut_left(18, TIGHT)
        first, second = words.cut_top(19)
        icon, colour = ("check", theme.good) if holds else ("minus", theme.faint)
        ui.icon(icon, (sign.centre[0], first.centre[1]), colour)
        ui.text(claim, first, BODY, theme.text if holds else theme.muted)
        ui.text(evidence, second, SMALL, theme.muted)


def _colour(ui: Ui, method: str) -> Colour:
    return ui.theme.series[METHODS[method][1]]


def _score(point: Point, seat: str) -> float:
    return (point.x if seat == "X" else point.o).score


def _draw_chart(ui: Ui, comparison: Comparison, seat: str, box: Box, state: CompareState) -> None:
    heading, box = box.cut_top(STRONG.line_height, 10)
    sign, heading = heading.cut_left(heading.h, 2)
    draw_mark(ui, sign, seat)
    ui.text(f"Expected score as {seat} against {comparison.opponent}", heading, STRONG, elide=True)
    latest = {name: _score(method.latest, seat) for name, method in comparison.methods.items()}
    series = [_curve(ui, comparison, name, seat) for name in (EVOLUTION, TD)]
    levels = [Level(METHODS[n][0], latest[n], _colour(ui, n)) for n in (PLANNER, MINIMAX)]
    games = Axis(1, max(10, comparison.games), "games", log=True)
    scores = _score_axis(ui, comparison, seat, state.zoomed)
    plot = line_chart(
        ui, f"compare.chart.{seat}", box, games, scores, series,
        levels=levels, show_legend=False, at_rest=not state.transport.playing,
    )  # fmt: skip
    for name, words, shift in ((PLANNER, "best possible", -16), (MINIMAX, "minimax", 1)):
        x, y = plot.point(1, latest[name])
        ui.text(words, Box(x + 4, y + shift, 90, 15), SMALL, _colour(ui, name))
    # Its dashes fall between those of the others, with which it often all but coincides.
    x, y = plot.point(1, latest[MISLED_PLANNER])
    if y <= plot.box.bottom:
        ends = [(x + 4.6, y), (plot.box.right, y)]
        ui.stroke(ends, _colour(ui, MISLED_PLANNER), 1.3, dashed=True)


def _curve(ui: Ui, comparison: Comparison, name: str, seat: str) -> Series:
    """A log axis has no place for game 0, so an untrained learner stands at its left end."""
    first, *others = comparison.methods[name].curve
    scores = {1: _score(first, seat)}
    if others and name == EVOLUTION:  # nothing changes until the first generation has played
        scores[others[0].games - 1] = scores[1]
    scores |= {point.games: _score(point, seat) for point in others}
    return Series(METHODS[name][0], list(scores), list(scores.values()), _colour(ui, name))


def _score_axis(ui: Ui, comparison: Comparison, seat: str, zoomed: bool) -> Axis:
    methods = comparison.methods
    shown = (MINIMAX,) if zoomed else methods
    worst = min(_score(point, seat) for name in shown for point in methods[name].curve)
    best = _score(methods[PLANNER].latest, seat)
    room = max(0.002, (best - worst) * (0.5 if zoomed else 0.06))
    low = ui.motion.ease(("compare.low", seat), max(0, worst - room))
    return Axis(low, ui.motion.ease(("compare.high", seat), best + (room / 4 if zoomed else room)))


def _scores(session: Session, comparison: Comparison) -> Table:
    header = ["method", "what it was told", *(f"as {seat}" for seat in SEATS)]
    rows = [
        [METHODS[name][0], method.told]
        + [session.number(_score(method.latest, seat), 4) for seat in SEATS]
        for name, method in comparison.methods.items()
    ]
    return Table(header, rows, "ll")


def _draw_table(ui: Ui, session: Session, comparison: Comparison, box: Box) -> None:
    """It is the charts' legend too."""
    heading, box = box.cut_top(STRONG.line_height, 4)
    scores, title = heading.cut_right(2 * SCORE_WIDTH + TIGHT)
    ui.text("What each had to be told", title, STRONG)
    for seat, place in zip(SEATS, scores.columns(2, TIGHT), strict=True):
        ui.text(f"as {seat}", place, SMALL, ui.theme.muted, "right")
    rows = box.rows(len(comparison.methods))
    for (name, method), row in zip(comparison.methods.items(), rows, strict=True):
        label, _, how = METHODS[name]
        ui.rule(row.at(0, 0), row.at(1, 0), ui.theme.line)
        chances = "\n".join(
            f"As {seat}: win {odds.win:.1%}, draw {odds.draw:.1%}, loss {odds.loss:.1%}"
            for seat, odds in zip(SEATS, (method.latest.x, method.latest.o), strict=True)
        )
        ui.explain(f"compare.method.{name}", row, f"{how}\n{chances}", group="compare.method")
        first, second = row.centred(row.w, 34).rows(2)
        swatch, first = first.cut_left(18, 8)
        ends = [swatch.at(0.05, 0.5), swatch.at(0.95, 0.5)]
        ui.stroke(ends, _colour(ui, name), 2.5 if method.learns else 1.5, dashed=not method.learns)
        scores, words = first.cut_right(2 * SCORE_WIDTH + TIGHT)
        ui.text(label, words, STRONG, _colour(ui, name))
        for seat, place in zip(SEATS, scores.columns(2, TIGHT), strict=True):
            ui.text(session.number(_score(method.latest, seat), 4), place, NUMBER, align="right")
        told = method.told[0].upper() + method.told[1:]
        ui.text(told, second.cut_left(26)[1], SMALL, ui.theme.muted)
