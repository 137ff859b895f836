"""Agents as .npz files: a JSON header, and the table or the weights that have been learned."""

import json
import math
import zipfile
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from learning.disk import replacing
from learning.errors import InputError, checked_count
from learning.store import NPZ_ERRORS
from learning.tictactoe.base_agent import BaseAgent, Kind
from learning.tictactoe.patterns.network import Network
from learning.tictactoe.patterns.pattern_values import PatternValues
from learning.tictactoe.rules import codes
from learning.tictactoe.rules.board import SEATS, Board, checked_seat
from learning.tictactoe.rules.connect_four import board_named
from learning.tictactoe.settings import PatternSettings, Settings
from learning.tictactoe.td import Schedule

FORMAT = "valuelab agent"
TABLE_VERSION, VERSION = 1, 2  # the second brought patterns, and left tables as they were
MAX_BYTES = 300_000_000  # every position of the largest board fits
_TYPES = {"positions": np.uint32, "visits": np.int64, "updates": np.int64}  # the rest are float64
_COUNTS = ("training_games", "person_games", "seed")


class DamagedAgentError(InputError):
    """The file can be read, but it is not a whole agent."""


class NewerAgentError(InputError):
    """A later version of the program wrote the file."""


def write_agent(agent: BaseAgent, path: Path) -> None:
    settings, board = agent.settings, agent.board
    header = {
        "format": FORMAT,
        "version": VERSION if agent.has_patterns else TABLE_VERSION,
        "settings": vars(settings)
        | {"board": astuple(board) if board.is_enumerable else board.size}
        | {name: _finite(getattr(settings, name)) for name in ("alpha", "epsilon")},
        **{name: getattr(agent, name) for name in (*_COUNTS, "opponent", "seat")},
        "generator": agent.rng.bit_generator.state,
    }
    columns: dict[str, Any] = {}
    if isinstance(agent.V, PatternValues):
        columns |= agent.V.network._asdict()
    if board.is_enumerable:
        by_position = _by_position(agent)
        met = np.flatnonzero(agent.V.visits | by_position.get("updates", 0))
        columns |= {
            name: a[met] for name, a in ({"positions": agent.graph.codes} | by_position).items()
        }
    with replacing(path) as file:
        np.savez(file, header=json.dumps(header), **columns)


def read_agent(path: Path, new_agent: type[Kind]) -> Kind:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with file:
        if file.read(2) != b"PK":
            raise DamagedAgentError(f"{path} is not a Value Lab agent: it is not an .npz file")
        try:
            with zipfile.ZipFile(file) as archive:
                checked_count("its size", sum(m.file_size for m in archive.filelist), 0, MAX_BYTES)
                agent = _agent_of(_header(archive, path), new_agent)
                if isinstance(agent.V, PatternValues):
                    _fill_network(agent.V.network, archive)
                if agent.board.is_enumerable:
                    _fill_positions(agent, archive)
        except (DamagedAgentError, NewerAgentError):
            raise
        except NPZ_ERRORS as error:
            raise DamagedAgentError(f"{path} is damaged or cut short ({error})") from error
    return agent


def _finite(schedule: Schedule) -> list[float]:
    """JSON has no infinity, so a constant rate is written without its half-life."""
    return [number for number in schedule if math.isfinite(number)]


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    has_header = "header.npy" in archive.namelist()
    header = json.loads(_array(archive, "header").item()) if has_header else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise DamagedAgentError(f"{path} is not a Value Lab agent: it holds other data")
    if checked_count("its version", header["version"], 1) > VERSION:
        raise NewerAgentError(
            f"{path} has format {header['version']}, from a newer Value Lab; "
            f"this one reads format {VERSION}"
        )
    return header


def _agent_of(header: dict[str, Any], new_agent: type[Kind]) -> Kind:
    saved = header["settings"]
    schedules = {name: Schedule(*saved[name]) for name in ("alpha", "epsilon")}
    board = board_named(size) if isinstance(size := saved["board"], str) else Board(*size)
    kind = PatternSettings if "lam" in saved else Settings
    agent = new_agent(kind(**saved | schedules | {"board": board}))
    for name in _COUNTS:
        most = None if name == "seed" else 2**62
        setattr(agent, name, checked_count(name, header[name], 0, most))
    agent.opponent = str(header["opponent"])
    agent.seat = checked_seat(header["seat"], (*SEATS, "both"))
    agent.rng.bit_generator.state = header["generator"]
    return agent


def _by_position(agent: BaseAgent) -> dict[str, np.ndarray]:
    return {"visits": agent.V.visits} if agent.has_patterns else agent.table._asdict()


def _columns(archive: zipfile.ZipFile, names: Iterable[str]) -> dict[str, np.ndarray]:
    columns = {name: _array(archive, name) for name in names}
    length = next(iter(columns.values())).size
    for name, column in columns.items():
        if column.dtype != _TYPES.get(name, np.float64) or column.shape != (length,):
            raise ValueError(f"its {name} have the wrong type or length")
    return columns


def _fill_network(network: Network, archive: zipfile.ZipFile) -> None:
    weights, squared_errors = _columns(archive, network._fields).values()
    if weights.shape != network.weights.shape:
        raise ValueError("its weights are not those of this board's patterns")
    if not np.all(np.isfinite(weights) & np.isfinite(squared_errors) & (squared_errors >= 0)):
        raise ValueError("a weight or an error is out of range")
    network.weights[:], network.squared_errors[:] = weights, squared_errors


def _fill_positions(agent: BaseAgent, archive: zipfile.ZipFile) -> None:
    graph, arrays = agent.graph, _by_position(agent)
    columns = _columns(archive, ["positions", *arrays])
    positions, values = columns.pop("positions"), columns.get("values", np.zeros(0))
    if not (np.all(values <= 1) and all(np.all(column >= 0) for column in columns.values())):
        raise ValueError("a value or a count is out of range")
    on_board = (1 << agent.board.cells) - 1
    on_board |= on_board << codes.SHIFT_OF_O
    nodes = np.minimum(graph.find(positions & on_board), graph.size - 1)
    if not np.array_equal(graph.codes[nodes], positions):
        raise ValueError("it holds an impossible position")
    if "values" in arrays and np.any(graph.finished[nodes] & (values != arrays["values"][nodes])):
        raise ValueError("a finished game has the wrong value")
    for name, array in arrays.items():
        array[nodes] = columns[name]
