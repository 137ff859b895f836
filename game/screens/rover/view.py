"""What the Rover screen asks of a view. To add one, list its class in `screen.VIEWS`."""

from abc import ABC, abstractmethod

from game.screens.rover.state import RoverState
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel


class View(ABC):
    """A view is made afresh for each model that is opened, and lives on through its edits."""

    tip = ""  # for its place in the switcher
    follows_policy = False  # whether the panel offers the policy menu
    folds_policy = False  # whether that is under More settings
    has_horizon = True  # whether the panel offers a horizon while there is none
    has_sliders = True  # whether the panel offers a reward and a probability to drag

    def __init__(self, state: RoverState) -> None:
        self.state, self.session = state, state.session

    @abstractmethod
    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        """The subject and the strip, from `state.model` as it is now."""

    @abstractmethod
    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        """Its own controls, under the model menu and above γ."""

    def draw_settings(self, ui: Ui, panel: Panel) -> None:  # noqa: B027
        """Its controls under More settings."""

    def draw_change_rows(self, ui: Ui, panel: Panel) -> None:  # noqa: B027
        """Its controls under Change the model."""

    def draw_last_rows(self, ui: Ui, panel: Panel) -> None:  # noqa: B027
        """Whatever comes after those two folds."""

    def draw_along_gamma(self, ui: Ui, panel: Panel, rail: Box) -> None:  # noqa: B027
        """Anything that belongs under the γ slider, whose track is `rail`."""

    def update(self, dt: float) -> None:  # noqa: B027
        """Called only while it is in view."""

    @property
    def moving(self) -> bool:
        return False

    def leave(self) -> None:  # noqa: B027
        """Stop what runs: another view, model or tab is wanted."""
