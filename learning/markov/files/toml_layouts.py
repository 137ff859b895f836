"""A layout as a TOML table, and back."""

from dataclasses import asdict

from learning.markov.files.document import Entry
from learning.markov.layouts import Chart, Graph, Grid, Layout, Line
from learning.markov.worlds import MAX_CELLS


def layout_table(layout: Layout) -> dict[str, object]:
    return {"kind": type(layout).__name__.lower(), **asdict(layout)}


def read_layout(entry: Entry) -> Layout:
    kind = entry.table().get("kind")
    match kind and kind.text():
        case "line":
            fields = entry.fields(("kind", "mars"))
            return Line("mars" in fields and fields["mars"].flag())
        case "chart":
            fields = entry.fields(("kind", "state_label", "action_label"))
            return Chart(**{key: label.text() for key, label in fields.items() if key != "kind"})
        case "graph":
            pairs = _pairs(entry.fields(("kind", "positions")).get("positions"))
            return Graph(tuple((x.number(0, 1), y.number(0, 1)) for x, y in pairs))
        case "grid":
            needed = ("kind", "rows", "columns", "cells")
            fields = entry.fields((*needed, "directions"), needed)
            rows = fields["rows"].whole(1, MAX_CELLS)
            return Grid(
                rows,
                fields["columns"].whole(1, MAX_CELLS // rows),
                tuple(cell.whole(0, MAX_CELLS) for cell in fields["cells"].items()),
                tuple(
                    (down.whole(-1, 1), right.whole(-1, 1))
                    for down, right in _pairs(fields.get("directions"))
                ),
            )
    raise (kind or entry).refusal('a layout\'s kind is "line", "grid", "graph" or "chart"')


def _pairs(entry: Entry | None) -> list[list[Entry]]:
    if entry is None:
        return []
    pairs = [pair.items() for pair in entry.items()]
    if any(len(pair) != 2 for pair in pairs):
        raise entry.refusal(f"{entry.path[-1]} must be a list of pairs, as [[0, 1], [1, 0]]")
    return pairs
