"""Reading tables of experience: a log with a row for each visit or step, or counts."""

import re
from typing import Any

import numpy as np

from learning.errors import InputError
from learning.markov.dynamics import Flags, Floats
from learning.markov.files.cells import EMPTY, Rows, split_rows
from learning.markov.files.headings import folded, role_of
from learning.markov.files.matrix import matrix_of
from learning.markov.files.table import TITLE_ROWS, Table, tabulate
from learning.markov.files.text import at_line, listed, quoted
from learning.markov.fitting.experience import (
    END,
    AmbiguousError,
    Experience,
    Observed,
    experience_of,
)
from learning.markov.fitting.orders import ROLES, Order
from learning.numerals import is_number

_HEADINGS = {
    "episode": "episode ep trial run trajectory traj sequence session visitor user customer "
    "patient subject person player id",
    "time": "t timestep year month week period",
    "count": "n count counts freq frequency times",
    "state": "obs observation",
    "skip": "truncated info",
}
_ROLE_OF_HEADING = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_FLAGS = {"true": True, "yes": True, "1": True, "1.0": True}
_FLAGS |= dict.fromkeys(("false", "no", "0", "0.0", ""), False)
_ISO_TIME = re.compile(r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d[\d:.]*Z?)?)?")
_IS_A_MODEL = "so this is a model already: give it to `valuelab solve` or `valuelab chain`"


def _role(heading: str) -> str | None:
    word = re.sub(r"(?<=..)[ _]?(id|no|number)$", "", folded(heading))
    role = _ROLE_OF_HEADING.get(word) or role_of(heading)
    return {"from": "state", "to": "next"}.get(role or "", role)


def header_row(top: Rows) -> int | None:
    """Which of the first rows heads a log, if any does."""
    for row in range(min(len(top) - 1, TITLE_ROWS)):
        cells, below = top[row], [top[later] for later in range(row + 1, len(top))]
        headings = list(filter(None, cells))
        if len(cells) != len(below[0]) or any(map(is_number, headings)):
            continue
        roles, words = list(map(_role, headings)), {word for each in below for word in each}
        is_wider = sum(map(bool, below[0])) > len(headings) + 1
        if is_wider or len(set(headings)) < len(headings):
            continue
        is_new = words.isdisjoint(headings)
        is_known = any(
            role and len(text.strip(".#")) > 2 for text, role in zip(headings, roles, strict=True)
        )
        is_known &= bool({"state", "time", "episode"} & set(roles))
        is_same_width = all(len(each) == len(cells) for each in below[:2])
        is_all_known = len(roles) > 1 and all(roles) and "state" in roles
        if is_all_known and (is_new or any(map(is_number, words))):
            return row
        heads_numbers = len(headings) > 1 and any(map(is_number, below[0]))
        if is_new and is_same_width and (is_known or heads_numbers):
            return row
    return None


def is_matrix_of_counts(top: Rows) -> bool:
    """Whether a row of names stands over rows of numbers that begin with those names."""
    for row in range(min(len(top) - 1, TITLE_ROWS)):
        names, below = set(map(folded, top[row])) - {""}, [list(filter(None, top[row + 1]))]
        below += [list(filter(None, top[later])) for later in range(row + 2, len(top))[:1]]
        has_no_corner = not top[row][0] and (bool(top[row + 1][0]) or len(below[0]) > len(names))
        is_numbered = _numbers_the_states(top[row], below)
        is_header = has_no_corner or is_numbered or not any(map(is_number, names))
        are_counts = all(len(each) > 1 and all(map(is_number, each[1:])) for each in below)
        if not is_header and len(names) > 1 and top.separator != " ":
            break
        are_named = all(not names.isdisjoint(map(folded, each[:3])) for each in below)
        are_first = all(folded(each[0]) in names for each in below)
        heads_no_log = has_no_corner and "state" not in map(_role, top[row])
        if is_header and ((are_counts and are_first) or (heads_no_log and are_named)):
            return len(names) > 1
    return False


def _numbers_the_states(header: list[str], rows: list[list[str]]) -> bool:
    """As `from,2,1` does, over rows that begin with 1 and 2."""
    names = [*header[1:], *(name for row in rows for name in row[:1])]
    return len(header) > 2 and not is_number(header[0]) and all(map(str.isdecimal, names))


def read_counts(text: str) -> Experience:
    table = tabulate(split_rows(text))
    matrix = matrix_of(table)
    if matrix.says_rows_are_next:
        raise InputError("each column is the state moved from: write it with a row for each")
    counts = _checked_counts(matrix.body.numbers(slice(None)), matrix.body)
    names = list(dict.fromkeys(matrix.row_names + matrix.column_names))
    row, column = np.nonzero(counts)
    to = np.array([names.index(name) for name in matrix.column_names])[column]
    reward = 0.0 if matrix.rewards is None else matrix.rewards[row]
    seen = Observed(names, row, to, reward=reward, count=counts[row, column])
    notes = [*table.notes, *matrix.notes, "each row counts the moves from its state"]
    return experience_of("counts", seen, notes, range(len(names)))


def _checked_counts(counts: Floats, body: Table) -> Floats:
    if len(wrong := np.argwhere((counts < 0) | (counts != counts.round()))):
        if counts.min() >= 0 and counts.max() <= 1:
            raise InputError(f"these are probabilities, not counts, {_IS_A_MODEL}")
        cause = f"a count is a whole number of at least 0, not {counts[tuple(wrong[0])]:g}"
        raise at_line(body.lines[wrong[0][0]], cause)
    return counts


def read_log(text: str, header_line: int | None, order: Order | None) -> Experience:
    """With no `header_line`, every row is data, and `order` says what its cells hold."""
    rows = split_rows(text)
    table = _rectangle(rows.taken(rows.lines >= (header_line or 0))).without_empty_columns()
    body = table.body if header_line else table
    roles = list(order or _roles(table))
    if len(roles) != table.width:
        raise InputError(f"the order has {len(roles)} roles for {table.width} columns")
    notes = [f"the columns are read as {', '.join(roles)}"]
    column = {role: at for at, role in enumerate(roles) if role != "skip"}
    if "count" in column:
        return _listed_counts(body, column, notes)
    body, begins = _in_order(body, column, notes)
    ended = _flags(body, column["ends"]) if "ends" in column else np.zeros(len(body), np.bool_)
    if "next" in column:
        to = body.cells[:, column["next"]]
        to = np.where(ended & (to == EMPTY), END, to)
    else:
        is_last = np.append(begins[1:], True)
        if "reward" in column:
            notes.append("a row's reward is paid on leaving its state")
            is_paid = is_last & (body.cells[:, column["reward"]] != EMPTY)
            if "ends" not in column:
                notes[-1] += ", and an episode ends with its last reward"
                ended = is_paid
            elif (is_paid & ~ended).any():
                notes[-1] += ", so the last of an episode that has not ended is not used"
        to = np.where(ended, END, np.roll(body.cells[:, column["state"]], -1))
        is_step = ended | ~is_last
        body = body.rows(is_step)
        to, ended, begins = to[is_step], ended[is_step], begins[is_step]
    seen = _observed(body, column, to)._replace(ended=ended, begins=begins)
    return experience_of("a log of observations", seen, notes)


def _rectangle(rows: Rows) -> Table:
    width = int(rows.widths[0])
    if (ragged := rows.widths != width).any():
        cause = f"this row has {rows.widths[ragged][0]} cells, and the first has {width}"
        raise at_line(rows.lines[ragged][0], cause)
    return Table(
        rows.texts, rows.codes[rows.starts[:, None] + np.arange(width)], rows.lines, (), ()
    )


def _roles(table: Table) -> list[str]:
    header = table.header
    roles = list(map(_role, header))
    for at, heading in enumerate(header):
        is_numbering = folded(heading) in ("", "id")
        if is_numbering and len(np.unique(table.cells[:, at])) == len(table):
            roles[at] = "skip"
    if "probability" in roles:
        raise InputError(f"it has a column of probabilities, {_IS_A_MODEL}")
    if "state" not in roles and roles.count(None) == 1 and {"time", "episode"} & set(roles):
        roles[roles.index(None)] = "state"
    unclear = [
        heading
        for heading, role in zip(header, roles, strict=True)
        if role not in ROLES or (role != "skip" and roles.count(role) > 1)
    ]
    if unclear or "state" not in roles:
        raise AmbiguousError(
            f"line {table.lines[0]}: it is not clear what to do with {listed(unclear or header)}: "
            f"give a role for each column with --order. The roles are {', '.join(ROLES)}. "
            "If this is a matrix of counts, give --order counts"
        )
    return list(map(str, roles))


def _listed_counts(body: Table, column: dict[str, int], notes: list[str]) -> Experience:
    if "next" not in column:
        raise InputError("counts need a column for the next state")
    counts = _checked_counts(body.numbers([column["count"]])[:, 0], body)
    body = body.rows(counts > 0)
    seen = _observed(body, column, body.cells[:, column["next"]])
    ended = _flags(body, column["ends"]) if "ends" in column else False
    return experience_of("counts", seen._replace(count=counts[counts > 0], ended=ended), notes)


def _observed(body: Table, column: dict[str, int], to: Any) -> Observed:
    cells = {role: _filled(body, column, role) for role in ("state", "action", "reward")}
    if (to == EMPTY).any():
        raise at_line(body.lines[(to == EMPTY).argmax()], "the next state is missing")
    reward = body.numbers([column["reward"]])[:, 0] if "reward" in column and len(body) else 0.0
    return Observed(body.texts, cells["state"], to, cells["action"], reward)


def _filled(body: Table, column: dict[str, int], role: str) -> Any:
    if role not in column:
        return None
    cells = body.cells[:, column[role]]
    absent = [code for code in np.unique(cells) if body.texts[code] in ("", "NA", "NaN", "nan")]
    if (missing := np.isin(cells, absent)).any():
        raise at_line(body.lines[missing.argmax()], f"the {role} is missing")
    return cells


def _flags(body: Table, at: int) -> Flags:
    used, place = np.unique(body.cells[:, at], return_inverse=True)
    for index, text in enumerate(body.words(used)):
        if text.lower() not in _FLAGS:
            line = body.lines[(place == index).argmax()]
            raise at_line(line, f"whether the episode ends is true or false, not {quoted(text)}")
    return np.array([_FLAGS[text.lower()] for text in body.words(used)])[place]


def _in_order(body: Table, column: dict[str, int], notes: list[str]) -> tuple[Table, Flags]:
    """The rows by episode and by time, and which of them begin an episode."""
    _filled(body, column, "state")
    episode = np.zeros(len(body), np.intp)
    if "episode" in column:
        codes = _filled(body, column, "episode")
        _, firsts, place = np.unique(codes, return_index=True, return_inverse=True)
        episode = firsts[place]
    time = _times(body, column, notes)
    restarts = np.append(False, np.diff(time) <= 0)
    if "episode" not in column and (time[restarts] == time[0]).all() and np.ptp(time):
        if (time[1:] == time[:-1]).any() and "next" not in column:
            raise at_line(body.lines[restarts][0], "this time is given twice: name each episode")
        episode = restarts.cumsum()
    order = np.lexsort((time, episode))
    body = body.rows(order)
    begins, gaps = np.append(True, np.diff(episode[order]) != 0), np.diff(time[order])
    if (twice := (gaps == 0) & ~begins[1:]).any():
        cause = "this time is given twice in one episode: is a column that names them missing?"
        raise at_line(body.lines[1:][twice][0], cause)
    is_numbered = "time" in column and is_number(body.column(column["time"], 1)[0])
    if is_numbered and len(np.unique(gaps[~begins[1:]].round(9))) > 1:
        notes.append("the times are not evenly spaced, and each row still counts as one step")
    return body, begins


def _times(body: Table, column: dict[str, int], notes: list[str]) -> Floats:
    if "time" in column:
        used, place = np.unique(_filled(body, column, "time"), return_inverse=True)
        texts = body.words(used)
        if all(map(is_number, texts[:50])):
            return body.numbers([column["time"]])[:, 0]
        if all(map(_ISO_TIME.fullmatch, texts)):
            return np.argsort(np.argsort(texts)).astype(np.float64)[place]
        notes.append(
            "the times are not numbers or dates like 2024-01-31, so the rows' order is used"
        )
    return np.arange(len(body), dtype=np.float64)
