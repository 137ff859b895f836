"""The saved models: TOML files in the data folder, found by name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from learning.disk import data_folder, set_aside
from learning.errors import InputError
from learning.markov.model import Model

SAVED, EDITS = ".toml", ".edits.npz"
LONGEST_FILE_NAME = 200

# Windows takes a file called `con` or `nul` for a device, so every file's name has a prefix.
_PREFIX = "model-"


def models_folder() -> Path:
    return data_folder() / "models"


def path_of(name: str, suffix: str) -> Path:
    """Letters, digits, spaces and hyphens stand as they are; all else is escaped as in a URL."""
    return models_folder() / f"{_PREFIX}{_escaped(name)}{suffix}"


def storable(name: str) -> str:
    """`name` without stray spaces, and cut short if no file's name could hold it."""
    name = name.encode(errors="replace").decode().strip()[:LONGEST_FILE_NAME]
    while len(_escaped(name).encode()) > LONGEST_FILE_NAME:
        name = name[:-1]
    if not name:
        raise InputError("a model needs a name")
    return name.rstrip()


def stored_names(suffix: str = SAVED) -> list[str]:
    paths = models_folder().glob(f"{_PREFIX}*{suffix}")
    names = {unquote(path.name[len(_PREFIX) : -len(suffix)]): path for path in paths}
    found = (name for name, path in names.items() if path == path_of(name, suffix))
    return sorted(found, key=str.casefold)


def open_saved(name: str) -> Model:
    from learning.markov.files.reading import read_file

    with setting_aside(path_of(name, SAVED)) as path:
        return replace(read_file(path), name=name)


@contextmanager
def setting_aside(path: Path) -> Iterator[Path]:
    """If reading `path` is refused, move the file out of the way and say where it went."""
    try:
        yield path
    except InputError as error:
        try:
            moved = set_aside(path)
        except OSError:
            raise error from None
        raise InputError(f"{error}. The damaged file is set aside as {moved}") from error


def _escaped(name: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return quote(match[0], safe="", errors="replace").replace(".", "%2E")

    return re.sub(r"[^\w -]", escape, name)
