"""One window's list of models: built-in ones, saved ones, and the edits in progress on either."""

from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from learning.disk import locked, replacing
from learning.errors import InputError
from learning.markov.catalog import BUILT_IN_NAMES, built_in
from learning.markov.editing.draft import Draft
from learning.markov.editing.history import History
from learning.markov.editing.storage import edits_bytes, read_edits
from learning.markov.files.toml_writing import model_text, named
from learning.markov.model import Model
from learning.markov.saved import (
    EDITS,
    SAVED,
    models_folder,
    open_saved,
    path_of,
    setting_aside,
    storable,
    stored_names,
)

_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Listed:
    name: str
    built_in: bool
    saved: bool
    edited: bool


class Shelf:
    """Edits are kept beside the model that they change, so the original can always be had back.

    A file is replaced or deleted only if it is as this shelf last saw it. If another window has
    written it since, this one's work goes under a new name, and `take_messages` says so.
    """

    def __init__(self) -> None:
        self._seen: dict[Path, _Stamp] = {}
        self._kept: dict[str, Draft] = {}
        self._messages: list[str] = []

    def listed(self) -> list[Listed]:
        saved, edited = stored_names(SAVED), stored_names(EDITS)
        return [
            Listed(name, name in BUILT_IN_NAMES, name in saved, name in edited)
            for name in dict.fromkeys([*BUILT_IN_NAMES, *saved, *edited])
        ]

    def take_messages(self) -> list[str]:
        """What the user has not yet been told."""
        messages, self._messages = self._messages, []
        return messages

    def open(self, name: str) -> History:
        """The model with its edits, if it has any that can be read."""
        self._look_at(path_of(name, SAVED))
        history = self._edits_of(name) or History(self._original(name))
        self._kept[name] = history.draft
        return history

    def adopt(self, model: Model) -> History:
        """Start on a model from outside, under a name that is free. `keep` then lists it."""
        return History(replace(model, name=self._free_name(model.name)))

    def keep(self, history: History) -> None:
        """Make the edits, valid or not, survive quitting. Without new ones this costs nothing."""
        if self._kept.get(history.name) is history.draft:
            return
        with locked(models_folder()):
            if self._is_original(history):
                self._delete(path_of(history.name, EDITS))
            else:
                self._write_edits(history)
        self._kept[history.name] = history.draft

    def save(self, history: History, name: str, text: str | None = None) -> None:
        """Save the model and go on under its new name, which `history.name` then gives.

        `text` is the model's `model_text`, if that has been worked out already.
        """
        if history.draft.wrong_rows:
            raise InputError("every row must sum to 1 before the model is saved")
        wanted, text = storable(name), text or model_text(history.model)
        own = wanted == history.name and wanted not in BUILT_IN_NAMES
        with locked(models_folder()):
            unchanged = own and self._is_mine(path_of(wanted, SAVED))
            name = wanted if unchanged else self._free_name(wanted)
            self._write(path_of(name, SAVED), named(name, text))
            self._delete(path_of(history.name, EDITS))
        if name != wanted:
            self._messages.append(f"{wanted!r} is another model's name, so this one is {name!r}")
        history.rename(name)
        self._kept[name] = history.draft

    def revert(self, history: History) -> None:
        """Go back to the built-in or saved model, as a step that can be undone."""
        original = Draft.of(self._original(history.name))
        history.apply(lambda _: original)
        with locked(models_folder()):
            self._delete(path_of(history.name, EDITS))
        self._kept[history.name] = history.draft

    def remove(self, name: str) -> None:
        """Delete a saved model and its edits. Of a built-in model, only the edits go."""
        with locked(models_folder()):
            for path in (path_of(name, EDITS), path_of(name, SAVED)):
                if path not in self._seen:
                    self._look_at(path)
                if not self._delete(path):
                    raise InputError(f"{name!r} was changed in another window: open it again first")
        self._kept.pop(name, None)

    def _original(self, name: str) -> Model:
        if name in BUILT_IN_NAMES:
            return built_in(name)
        if not self._look_at(path_of(name, SAVED)):
            raise InputError(f"no model is saved as {name!r}")
        return open_saved(name)

    def _is_original(self, history: History) -> bool:
        """Whether a built-in model is back as it was. A saved one is not read again to see."""
        if history.name not in BUILT_IN_NAMES or history.draft.wrong_rows:
            return False
        return history.model == built_in(history.name)

    def _edits_of(self, name: str) -> History | None:
        if not self._look_at(path := path_of(name, EDITS)):
            return None
        try:
            with setting_aside(path):
                return read_edits(path.read_bytes(), name)
        except (InputError, OSError) as error:
            self._messages.append(f"{name}: {error}")
            return None

    def _write_edits(self, history: History) -> None:
        if not self._is_mine(path_of(history.name, EDITS)):
            taken = history.name
            history.rename(self._free_name(taken))
            self._messages.append(
                f"{taken!r} was edited in another window, so these edits are {history.name!r}"
            )
        self._write(path_of(history.name, EDITS), edits_bytes(history))

    def _free_name(self, wanted: str) -> str:
        wanted = storable(wanted)
        return next(
            name
            for name in chain([wanted], (f"{wanted} {number}" for number in count(2)))
            if name not in BUILT_IN_NAMES
            and not any(_stamp(path_of(name, suffix)) for suffix in (SAVED, EDITS))
        )

    def _look_at(self, path: Path) -> _Stamp:
        self._seen[path] = _stamp(path)
        return self._seen[path]

    def _is_mine(self, path: Path) -> bool:
        return _stamp(path) in (None, self._seen.get(path))

    def _write(self, path: Path, content: bytes) -> None:
        with replacing(path) as file:
            file.write(content)
        self._look_at(path)

    def _delete(self, path: Path) -> bool:
        if not self._is_mine(path):
            return False
        try:
            if _stamp(path):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot delete {path}: {error.strerror}") from error
        return True


def _stamp(path: Path) -> _Stamp:
    """What tells one writing of a file from the next, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
