"""Deciding whether a table is a matrix or a list of transitions, without ever guessing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from learning.errors import InputError
from learning.markov.files.cells import split_rows
from learning.markov.files.defaults import DEFAULT_GAMMA, DEFAULT_GAMMA_NOTE
from learning.markov.files.matrix import read_matrix
from learning.markov.files.table import Table, tabulate
from learning.markov.files.transitions import listing_by_header, listings_by_place, read_transitions
from learning.markov.model import Model


def read_table(text: str, gamma: float | None, transpose: bool) -> Model:
    table = tabulate(split_rows(text))
    gamma = table.gamma if gamma is None else gamma
    readings = _readings(table, DEFAULT_GAMMA if gamma is None else gamma, transpose)
    model = _only_valid(readings)
    default = (DEFAULT_GAMMA_NOTE,) if gamma is None else ()
    return replace(model, notes=table.notes + model.notes + default)


def _readings(table: Table, gamma: float, transpose: bool) -> dict[str, Callable[[], Model]]:
    """Each way that the table could be meant, by its description, the likeliest first."""
    tight = table.without_empty_columns()
    headed = listing_by_header(tight)
    listings = [headed] if headed else listings_by_place(tight)
    has_names = tight.width > 1 and tight.rows(slice(len(tight) > 1, None)).holds_names(1)
    could_be_matrix = not headed and not (listings and (has_names or len(table) > table.width + 1))
    if transpose and not could_be_matrix:
        raise InputError("only a matrix can be transposed, and this is a list of transitions")
    readings: dict[str, Callable[[], Model]] = {}
    if could_be_matrix:
        readings["a matrix"] = partial(read_matrix, table, gamma, transpose)
    if not could_be_matrix or not (transpose or _is_plain_matrix(tight)):
        for listing in listings:
            readings[f"({', '.join(listing.column)})"] = partial(read_transitions, listing, gamma)
    return readings


def _is_plain_matrix(table: Table) -> bool:
    """A square of zeros and ones is a matrix, even a faulty one that would pass as a list."""
    if len(table) != table.width or table.width > 5:
        return False
    return set(table.words(table.cells.ravel())) <= {"", "0", "1"}


def _only_valid(readings: dict[str, Callable[[], Model]]) -> Model:
    models, refusals = {}, []
    for description, read in readings.items():
        try:
            models[description] = read()
        except InputError as refusal:
            refusals.append(refusal)
    if len(models) > 1:
        raise InputError(
            f"this can be read as {' or as '.join(models)}: add a header that names the columns"
        )
    if not models:
        raise refusals[0]
    return models.popitem()[1]
