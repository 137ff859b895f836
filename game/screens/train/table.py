"""The table of values: the mosaic, and how much of it is visited."""

from game.screens.train.charts import percent
from game.screens.train.mosaic import draw_mosaic
from game.screens.train.state import TrainState
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import SMALL, STRONG, TIGHT
from game.ui.widgets import progress_bar
from learning.tictactoe.analysis.table_view import TableSnapshot


def draw_table(ui: Ui, state: TrainState, box: Box, snapshot: TableSnapshot) -> None:
    total = sum(tiles.total for tiles in snapshot.mosaic)
    is_whole = total == sum(len(tiles.positions) for tiles in snapshot.mosaic)
    heading, rest = box.cut_top(STRONG.line_height, 4)
    title = "The whole table" if is_whole else "A sample of the table"
    words, heading = heading.cut_left(ui.text_width(title, STRONG), TIGHT)
    ui.text(title, words, STRONG)
    hint = "by move number; a dot is a position never visited"
    fits = ui.text_width(hint, SMALL) < heading.w
    ui.text(hint if fits else hint.partition(";")[0], heading, SMALL, ui.theme.muted)
    seen, rest = rest.cut_bottom(17, 2)
    _draw_visited(ui, seen, snapshot.visited_share, total)
    draw_mosaic(ui, state, rest, snapshot)


def _draw_visited(ui: Ui, box: Box, share: float, total: int) -> None:
    tip = "Positions that it has ever moved to. About the others it has learned nothing."
    ui.explain("train.visited", box, tip)
    template = f"Visited 100.0% of {total:,} positions"
    words, bar = box.cut_left(ui.text_width(template, SMALL), TIGHT)
    ui.text(f"Visited {percent(share)} of {total:,} positions", words, SMALL, ui.theme.muted)
    progress_bar(ui, bar, share)
