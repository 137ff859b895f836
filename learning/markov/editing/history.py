"""Applying edits, with undo and redo, while always having a valid model to show."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, NamedTuple, ParamSpec

from learning.markov.editing.draft import Draft
from learning.markov.model import Model

UNDO_STEPS = 500
UNDO_OUTCOMES = 10_000_000
"""A large model remembers fewer steps, so that they hold about this many outcomes in all."""

Details = ParamSpec("Details")
Edit = Callable[Concatenate[Draft, Details], Draft]


class _Version(NamedTuple):
    draft: Draft
    last_valid: Draft


class History:
    """`history.apply(set_probability, state, action, next_state, "1/3")`, and so on.

    An edit that raises `InputError` changes nothing. `model` is the same object until it changes.
    """

    def __init__(self, model: Model, draft: Draft | None = None) -> None:
        """`draft` is an edit of `model` to go on with. If it is not valid, it can be undone."""
        valid = Draft.of(model)
        steps = min(UNDO_STEPS, max(10, UNDO_OUTCOMES // len(model.dynamics.probability)))
        self.name = model.name
        self._model = model
        self._now = _Version(valid, valid)
        self._past: deque[_Version] = deque(maxlen=steps)
        self._future: list[_Version] = []
        self._held: _Version | None = None
        if draft and draft.wrong_rows:
            self.apply(lambda _: draft)
        elif draft:
            self._now = _Version(draft, draft)

    @property
    def draft(self) -> Draft:
        return self._now.draft

    @property
    def model(self) -> Model:
        """The last valid model. Its γ follows the draft's even while a row is wrong."""
        return self._model

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self._held not in (None, self._now)

    @property
    def can_redo(self) -> bool:
        return bool(self._future) and self._held in (None, self._now)

    def apply(self, edit: Edit[Details], *args: Details.args, **kwargs: Details.kwargs) -> None:
        """One edit, as one step to undo."""
        self.release()
        self.stroke(edit, *args, **kwargs)
        self.release()

    def drag(self, edit: Edit[Details], *args: Details.args, **kwargs: Details.kwargs) -> None:
        """One frame of a drag, applied to the draft as it was when the drag began.

        So dragging a probability to 1 and back loses nothing. Until `release`, all is one step.
        """
        self._move(edit((self._held or self._now).draft, *args, **kwargs))

    def stroke(self, edit: Edit[Details], *args: Details.args, **kwargs: Details.kwargs) -> None:
        """One frame of painting, which adds to those before. Until `release`, all is one step."""
        self._move(edit(self.draft, *args, **kwargs))

    def release(self) -> None:
        if self._held and not self._held.draft.same_as(self.draft):
            self._past.append(self._held)
            self._future.clear()
        self._held = None

    def undo(self) -> None:
        self.release()
        if self._past:
            self._future.append(self._now)
            self._show(self._past.pop())

    def redo(self) -> None:
        self.release()
        if self._future:
            self._past.append(self._now)
            self._show(self._future.pop())

    def rename(self, name: str) -> None:
        self.name = name
        self._model = replace(self._model, name=name)

    def _move(self, draft: Draft) -> None:
        if draft.same_as(self.draft):
            return
        before = self._now
        self._show(_Version(draft, before.last_valid if draft.wrong_rows else draft))
        self._held = self._held or before

    def _show(self, version: _Version) -> None:
        if not version.last_valid.same_but_for_gamma(self._now.last_valid):
            self._model = replace(version.last_valid.build(), name=self.name)
        if version.draft.gamma != self._model.gamma:
            self._model = self._model.with_gamma(version.draft.gamma)
        self._now = version
