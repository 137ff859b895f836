"""What all the views share: one model under edit, with its γ, a horizon and a policy."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.screens.rover.derived import Derived
from game.screens.rover.world.scene import Walker
from game.screens.screen import Session
from learning.errors import InputError, as_sentence
from learning.markov.answers import Solved, solved
from learning.markov.editing.draft import Draft
from learning.markov.editing.history import Details, Edit, History
from learning.markov.files.model_list import Listed, ModelList
from learning.markov.layouts import Grid, Line
from learning.markov.model import Model
from learning.markov.policy_forms import Policy
from learning.markov.rows import END, first_action_to

FIRST_MODEL = "rover"
LONGEST_HORIZON = 1000
SECONDS_BEFORE_KEEPING = 1.5
SECONDS_TO_REST = 0.5  # a slider that is held still for so long counts as let go
QUICK_STATES, QUICK_OUTCOMES = 600, 20_000  # what can be solved within a frame


class Selection(NamedTuple):
    """The state, and the transition out of it, that the panel's sliders change."""

    state: int
    action: int = 0
    next_state: int = -1


class RoverState:
    """Change the model only through `history`. Everything else follows from `model`."""

    history: History
    experiment: str  # the book's experiment that the model was opened for, if any
    usual_start: int
    usual_reward: float  # the largest, when the model was opened
    listed: dict[str, Listed]
    _draft: Draft  # as `update` last saw it
    _selection: Selection

    def __init__(self, session: Session) -> None:
        self.session, self.models = session, ModelList()
        self.view = "episodes"
        self.code: Path | None = None  # the user's own learner, which they have asked to run
        self.horizon: int | None = None
        self._solved: Derived[Solved] = Derived(session.jobs)
        self._quiet_seconds = 0.0
        self._seconds_to_rest = 0.0
        self.wants_sliders = False  # something was just clicked so as to change it
        self.unfolded_before: set[str] = set()  # the folds that were open in the last frame
        self.has_news = False  # time alone has just changed what there is to draw
        self._show(self.models.open(FIRST_MODEL))

    @property
    def model(self) -> Model:
        """The last valid model, with the γ in force. The same object until it changes."""
        return self.history.model

    @property
    def is_small(self) -> bool:
        model = self.history.model
        return len(model.states) <= QUICK_STATES and model.size <= QUICK_OUTCOMES

    @property
    def is_dragged(self) -> bool:
        """Slow work waits for the slider to rest: its results would only flash up and go."""
        return self._seconds_to_rest > 0

    @property
    def solved(self) -> Solved | None:
        """The exact answers for what is on screen now. None until a job has worked them out."""
        inputs = self.history.model, self.horizon, self.policy
        if self._solved.is_for(*inputs):
            return self._solved.result
        if self.is_dragged and not self.is_small:
            return None
        return self._solved.get(partial(solved, *inputs), *inputs, quick=self.is_small)

    @property
    def policy(self) -> Policy | str:
        """A policy, "uniform" or "optimal". One made for other states or actions is dropped."""
        if isinstance(self._policy, Policy) and self._policy_model is not self.model:
            fits = self.model.offers_the_same_as(self._policy_model)
            self.policy = self._policy if fits else "uniform"
        return self._policy

    @policy.setter
    def policy(self, policy: Policy | str) -> None:
        self._policy: Policy | str = policy
        self._policy_model: Model = self.model

    @property
    def selection(self) -> Selection:
        state, action, next_state = self._selection
        last, last_action = len(self.model.states) - 1, len(self.model.actions) - 1
        return Selection(min(state, last), min(action, last_action), min(next_state, last))

    def select(self, state: int, action: int | None = None, next_state: int = -1) -> None:
        action = self._selection.action if action is None else action
        self._selection = Selection(state, action, next_state)

    def select_transition(self, action: int | None, state: int, next_state: int) -> None:
        """With no `action`, as for a policy's arrows, it is the first that can lead there."""
        action = first_action_to(self.model, state, next_state) if action is None else action
        self.select_to_change(state, action, state if next_state == END else next_state)

    def select_to_change(self, state: int, action: int | None = None, next_state: int = -1) -> None:
        self.select(state, action, next_state)
        self.wants_sliders = True

    @property
    def parked_rover(self) -> Walker | None:
        """On Mars the rover waits at its start while values are worked out around it."""
        start = min(self.usual_start, len(self.model.states) - 1)
        layout = self.model.layout
        return Walker(start) if layout == Line(mars=True) or isinstance(layout, Grid) else None

    def drag(self, edit: Edit[Details], *args: Details.args, **kwargs: Details.kwargs) -> None:
        """One frame of a slider's drag, until `release`."""
        self.history.drag(edit, *args, **kwargs)
        self.note_drag()

    def note_drag(self) -> None:
        self._seconds_to_rest = SECONDS_TO_REST

    def drag_horizon(self, horizon: int | None) -> None:
        self.horizon, self._seconds_to_rest = horizon, SECONDS_TO_REST

    def release(self) -> None:
        self.history.release()
        self._seconds_to_rest = 0.0

    def open(self, name: str) -> None:
        """Show a model of the list, with its edits."""
        self._keep_or_complain()
        self._show(self.models.open(name))

    def adopt(self, model: Model) -> None:
        """Show a model from outside, and put it on the list."""
        self._keep_or_complain()
        self._show(self.models.adopt(model))
        self._keep_or_complain()

    def restore(self) -> None:
        """Have the built-in or saved model back, as a step that can be undone."""
        self.models.revert(self.history)
        self.keep()

    def keep(self) -> None:
        """Make the edits survive quitting."""
        self._draft, self._unkept = self.history.draft, False
        self.models.keep(self.history)
        self.refresh_list()

    def refresh_list(self) -> None:
        """Call this after saving or removing a model of the list."""
        self.listed = {entry.name: entry for entry in self.models.listed()}
        for message in self.models.take_notices():
            self.session.messages.tell(message)

    def update(self, dt: float) -> None:
        """Edits are kept once they pause, so that a drag does not write a file in every frame."""
        self._quiet_seconds += dt
        self.has_news = 0 < self._seconds_to_rest <= dt
        self._seconds_to_rest -= dt
        if self.history.draft is not self._draft:
            self._draft, self._unkept, self._quiet_seconds = self.history.draft, True, 0.0
        elif self._unkept and self._quiet_seconds > SECONDS_BEFORE_KEEPING:
            self.has_news = True
            self.keep()

    @property
    def is_edited(self) -> bool:
        entry = self.listed.get(self.history.name)
        changing = self._unkept or self.history.draft is not self._draft
        return changing or bool(entry and entry.edited)

    def leave(self) -> None:
        self._solved.abandon()
        self.release()
        self.keep()

    def _keep_or_complain(self) -> None:
        """A disk that cannot be written to is reported, but does not keep the user on a model."""
        try:
            self.keep()
        except InputError as error:
            self.session.messages.complain(as_sentence(str(error)))

    def _show(self, history: History) -> None:
        self.history, self._draft, self._unkept = history, history.draft, False
        self.policy, self.experiment = "uniform", ""
        self.usual_reward = history.model.extent.largest_reward
        likeliest = np.flatnonzero(history.model.start == history.model.start.max())
        self.usual_start = int(likeliest[len(likeliest) // 2])
        pays = np.where(history.model.terminal, 0, history.model.state_reward)
        self._selection = Selection(int(pays.argmax()) if pays.max() > 0 else self.usual_start)
        self.refresh_list()
