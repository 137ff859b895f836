"""The names of a model's states or actions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Integral
from typing import overload

from learning.errors import InputError


class Names(Sequence[str]):
    """Distinct names in order. Numbered names are made on demand, so a million cost nothing."""

    def __init__(self, kind: str, labels: Sequence[str] | range, prefix: str = "") -> None:
        """`kind` is "state" or "action". `Names("state", range(1, 8), "s")` is s1 … s7."""
        self.kind = kind
        self._prefix = prefix
        self._labels = labels if isinstance(labels, range) else _checked_labels(kind, labels)

    def __len__(self) -> int:
        return len(self._labels)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [f"{self._prefix}{label}" for label in self._labels[index]]
        return f"{self._prefix}{self._labels[index]}"

    def __iter__(self) -> Iterator[str]:
        return (f"{self._prefix}{label}" for label in self._labels)

    def __contains__(self, name: object) -> bool:
        return name in self._index_by_name

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Names | list | tuple):
            return NotImplemented
        return self is other or list(self) == list(other)

    def __repr__(self) -> str:
        return f"Names({self.listed()})"

    def find(self, text: str) -> int | None:
        """The index of a name as a person types it: `s4`, `S4` or `4`. None if there is none."""
        if text in self._index_by_name:
            return self._index_by_name[text]
        folded = text.strip().casefold()
        return self._index_by_folded.get(folded, self._index_by_folded.get(f"s{folded}"))

    def index_of(self, name: str | int) -> int:
        """The index of a name (as for `find`), or of an int, which is an index from 0."""
        if isinstance(name, Integral) and 0 <= int(name) < len(self):
            return int(name)
        if isinstance(name, str) and (index := self.find(name)) is not None:
            return index
        shown = f"'{name}'" if isinstance(name, str) else f"with index {name}"
        raise InputError(f"there is no {self.kind} {shown}: the {self.kind}s are {self.listed()}")

    def listed(self, indices: Iterable[int] | None = None, most: int = 8) -> str:
        """All the names, or some, for a message: "s1, s2, s3 and 12 more"."""
        chosen = range(len(self)) if indices is None else list(indices)
        shown = ", ".join(self[index] for index in chosen[:most])
        return shown if len(chosen) <= most else f"{shown} and {len(chosen) - most:,} more"

    @cached_property
    def _index_by_name(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self)}

    @cached_property
    def _index_by_folded(self) -> dict[str, int | None]:
        """Names that differ only in letter case map to None: they must be typed exactly."""
        indices: dict[str, int | None] = {}
        for index, name in enumerate(self):
            indices[name.casefold()] = None if name.casefold() in indices else index
        return indices


def _checked_labels(kind: str, labels: Iterable[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for name in map(str, labels):
        if not name.strip():
            raise InputError(f"{kind} number {len(names) + 1} has no name")
        if name in names:
            raise InputError(f"two {kind}s are named '{name}'")
        names[name] = None
    return tuple(names)
