"""The user's data folder, and writing a file so that a crash leaves the old one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from learning.errors import InputError


def data_folder() -> Path:
    """Where the window keeps agents, models and settings. It may not exist yet."""
    from platformdirs import user_data_path

    return Path(os.environ.get("VALUELAB_HOME") or user_data_path("valuelab", appauthor=False))


@contextmanager
def data_folder_at(folder: Path) -> Iterator[None]:
    """Use another data folder for a while."""
    before = os.environ.get("VALUELAB_HOME", "")
    os.environ["VALUELAB_HOME"] = str(folder)
    try:
        yield
    finally:
        os.environ["VALUELAB_HOME"] = before


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    with _draft_of(path) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path.resolve())


def check_writable(path: Path) -> None:
    """Raise now what `replacing(path)` would raise after the work is done."""
    with _draft_of(path) as draft:
        draft.touch()


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other windows out. SQLite's lock works everywhere, and ends with its process."""
    import sqlite3

    try:
        with closing(sqlite3.connect(make_folder(folder) / ".lock", timeout=30)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.Error as error:
        raise InputError(f"cannot write to {folder}: {error}") from error


def unused_path(path: Path) -> Path:
    """`path`, or else the first of `name 2`, `name 3` … beside it that does not exist."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(other for other in numbered if not other.exists()) if path.exists() else path


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that nothing overwrites it or trips on it again."""
    return path.rename(unused_path(path.with_name(f"{path.name}.damaged")))


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.resolve().parent / f".valuelab-{secrets.token_hex(6)}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = error.strerror if draft.parent.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {cause}") from error
