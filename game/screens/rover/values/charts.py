"""The cards about sweeps: their table, their error and their cost."""

import math
from collections.abc import Callable

import numpy as np

from game.screens.rover.cards import draw_note, footnoted
from game.screens.rover.figures import WriteNumber, short
from game.screens.rover.table import TableRow, draw_table, rows_that_fit
from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.chart import Series, line_chart
from game.ui.interface import Ui
from game.ui.theme import NUMBER, SMALL
from learning.markov.dynamics import Floats
from learning.markov.worked_sweeps import Moment, Sweeps
from learning.notation import subscript, write_number


def draw_sweep_table(
    ui: Ui, box: Box, sweeps: Sweeps, now: Moment, hidden: bool, number: WriteNumber
) -> None:
    """The latest sweeps, with the backup on show and the values that it read marked."""
    V, exact, backup = sweeps.iterates.values, sweeps.exact.values, now.backup
    focus, size = backup.state if backup else 0, V.shape[1]
    read = {t.next_state for o in backup.options for t in o.terms if not t.ends} if backup else ()

    def cells(
        values: Floats, known: int, secret: bool, write: WriteNumber = number
    ) -> Callable[[int], str]:
        def cell(state: int) -> str:
            if secret and state == focus:
                return "?"
            return short(write, float(values[state])) if state < known else ""

        return cell

    def row(k: int) -> TableRow:
        label, write = f"V{subscript(k)}", number if k < sweeps.first_blurred else write_number
        if k == now.k:
            return TableRow(label, cells(V[k], now.done, hidden, write), [focus] if backup else ())
        known = size if k < now.k else 0
        return TableRow(label, cells(V[k], known, False, write), read if k == now.k - 1 else ())

    room = rows_that_fit(box) - (exact is not None)
    first = max(0, now.k + 1 - room)
    rows = [row(k) for k in range(first, min(sweeps.last + 1, first + room))]
    last = [] if exact is None else [TableRow("exact", cells(exact, size, hidden), quiet=True)]

    def every_row() -> list[TableRow]:
        return [*map(row, range(now.k + 1)), *last]

    draw_table(ui, box, sweeps.model, focus, rows + last, "sweeps", every_row)


def draw_errors(ui: Ui, box: Box, sweeps: Sweeps, whole_sweeps: int) -> None:
    errors, theme = sweeps.errors, ui.theme
    if errors is None:
        draw_note(ui, box, "There are no exact values to measure an error from.")
        return
    if not errors.any():
        draw_note(ui, box, "Every value is 0, so V₀ is exact already.")
        return
    last = min(sweeps.last, 10 * 2 ** math.ceil(math.log2(max(1, whole_sweeps / 10))))
    shown = errors[: last + 1]
    floor = max(shown[shown > 0].min(), shown.max() * 1e-12) / 3
    k = np.arange(0, last + 1, 1 + last // 1001)
    error = write_number(errors[whole_sweeps], figures=3)
    so_far = k[k <= whole_sweeps]
    series = [Series(f"Largest error {error}", so_far, errors[so_far].clip(floor), theme.accent)]
    if sweeps.bounds is not None:
        label = f"γᵏ bound {write_number(sweeps.bounds[whole_sweeps], figures=3)}"
        series.insert(0, Series(label, k, sweeps.bounds[k].clip(floor), theme.warning, width=1))
    up = Axis(min(floor, shown.max() / 20), 2 * shown.max(), log=True)
    line_chart(ui, "rover.errors", box, Axis(0, last, "sweep k", whole=True), up, series)


def draw_cost(ui: Ui, box: Box, sweeps: Sweeps, now: Moment) -> None:
    """As the lecture counts it, for a full matrix."""
    theme, size = ui.theme, len(sweeps.model.states)
    spent = ((now.k - 1) * size + now.done) * size if now.k else 0
    costs = {
        f"Sweeps so far, at N² = {size**2:,} each": (spent, theme.accent),
        "The direct solve (I − γP)⁻¹R, at N³": (size**3, theme.warning),
    }
    box = footnoted(ui, box, f"Multiplications, for N = {size:,}. They break even at sweep N.")
    for (label, (cost, colour)), row in zip(costs.items(), box.rows(2), strict=True):
        words, bar = row.centred(row.w, 42).cut_top(20)
        figure, bar = bar.cut_right(max(60, ui.text_width(f"{size**3:,}0", NUMBER)), 6)
        share = ui.motion.ease(("cost", colour), cost / max(spent, size**3))
        ui.text(label, words, SMALL)
        ui.fill(bar.inset(0, 5), theme.raised, 4)
        ui.fill(bar.inset(0, 5).cut_left(bar.w * share)[0], colour, 4)
        ui.text(f"{cost:,}", figure, NUMBER, align="right")
