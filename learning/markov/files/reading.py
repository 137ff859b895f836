"""The one reader of model text, whether it comes from a file or is pasted."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from learning.errors import InputError
from learning.markov.files.tabular import read_table
from learning.markov.files.text import read_text, tidied
from learning.markov.files.toml_reading import looks_like_toml, read_toml
from learning.markov.model import Model

# Text copied from a web page often comes inside a Markdown fence.
_FENCE = re.compile(r"\A *```\w*|```\s*\Z")


def read_file(path: Path, gamma: float | None = None, transpose: bool = False) -> Model:
    with _blaming(str(path)):
        is_toml = path.suffix.lower() == ".toml"
        return _read(tidied(read_text(path)), path.stem, is_toml, gamma, transpose)


def read_pasted(text: str, gamma: float | None = None, transpose: bool = False) -> Model:
    with _blaming("the pasted text"):
        return _read(tidied(text), "pasted", False, gamma, transpose)


def _read(text: str, name: str, is_toml: bool, gamma: float | None, transpose: bool) -> Model:
    if not is_toml and not looks_like_toml(text):
        return replace(read_table(text, gamma, transpose), name=name)
    if transpose:
        raise InputError("only a matrix can be transposed, and this is TOML")
    return read_toml(_FENCE.sub("", text), gamma, name)


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        joint = "," if str(error).startswith("line ") else ":"
        raise type(error)(f"{source}{joint} {error}") from error
