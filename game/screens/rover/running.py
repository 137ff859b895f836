"""What the views have in common: cards, a number to predict, and for most a transport."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from game.screens.rover.cards import Cards, Page, Pages, footnoted, places_in
from game.screens.rover.matrix import draw_matrix
from game.screens.rover.state import RoverState
from game.screens.rover.transitions import Transitions, leading_actions
from game.screens.rover.view import View
from game.screens.rover.words import action_names
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.scene import Scene
from game.screens.strip import draw_strip
from game.ui.box import Box
from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.transport import FLAT_OUT, Speed, Stepping, Transport, transport_rows
from game.ui.widgets import button, card, waiting
from learning.markov.dynamics import Flags, Floats
from learning.markov.model import Model
from learning.notation import Working

LONGEST_MOVE = 0.9  # seconds
TAKEN = -1  # in place of an action: whichever one is being taken
MOST_LISTED_ACTIONS = 60


class Content(NamedTuple):
    scene: Scene
    sentence: str
    cards: Sequence[Pages] = ()  # from the left; without them the world has the room
    beside: Scene | None = None  # the same world a second time


class WorldView(View):
    """The world, two cards under it, and one piece of arithmetic in the strip."""

    def __init__(self, state: RoverState) -> None:
        super().__init__(state)
        self.cards = Cards()
        self._arrows = TAKEN

    @property
    @abstractmethod
    def working(self) -> Working | None: ...

    @property
    def hidden(self) -> bool:
        return self.session.quiz.hides(self.working)

    def transitions(self, model: Model, action: int = 0) -> Transitions:
        """Those of `model`, which is the shared one or a policy's reward process of it."""
        own = action if model is self.state.model else None
        return Transitions(model, action, partial(self.state.select_transition, own))

    def asked_or(self, taken: Transitions) -> Transitions:
        """Those of the action that the user asked to see, or else those `taken`."""
        model = self.state.model
        asked = TAKEN < self._arrows < len(model.actions)
        return self.transitions(model, self._arrows) if asked else taken

    def policy_transitions(self, policy: Floats | Flags) -> Transitions:
        """Out of each state, those of the action that `policy` takes there."""
        model = self.state.model
        taken = leading_actions(model, policy)

        def click(state: int, next_state: int) -> None:
            self.state.select_transition(int(taken[state]), state, next_state)

        return Transitions(model, click=click, taken=taken)

    def draw_arrows_row(self, ui: Ui, panel: Panel) -> None:
        actions = action_names(self.state.model)[:MOST_LISTED_ACTIONS]
        options = {TAKEN: "The action taken", **dict(enumerate(actions))}
        choose = partial(setattr, self, "_arrows")
        tip = "Whose transitions the arrows and the matrix show."
        menu(
            ui, "rover.arrows", panel.labelled("Transitions of"), options, self._arrows, choose, tip
        )

    def matrix_page(
        self, ui: Ui, transitions: Transitions, lit_row: int, key: str = "rover.matrix"
    ) -> Page:
        def draw(box: Box) -> None:
            if transitions.model.has_actions:
                box = footnoted(ui, box, f"For {transitions.whose}")
            draw_matrix(ui, key, box, transitions, self.session.number, lit_row)

        mixed = self.state.model.has_actions and not transitions.model.has_actions
        whose = ", under the policy" if mixed else ""
        return Page(f"P(s′ | s){whose}: from the row's state to the column's.", draw)

    def content(self, ui: Ui) -> Content | str:
        """What to show; or else why there is nothing, which is empty while work goes on."""
        return ""

    def draw(self, ui: Ui, subject: Box, strip: Box) -> None:
        if isinstance(content := self.content(ui), str):
            self.draw_without(ui, subject, strip, content if self.state.solved else "")
            return
        world, *places = self.places(subject)
        self.draw_scenes(ui, world if content.cards else subject, content)
        for place, pages in zip(places, content.cards, strict=False):
            self.cards.draw(ui, place, pages)
        draw_strip(ui, self.session, strip, content.sentence, self.working)

    def places(self, subject: Box) -> Sequence[Box]:
        """That of the world, then one for each card."""
        return places_in(subject)

    def draw_scenes(self, ui: Ui, box: Box, content: Content) -> None:
        draw_world(ui, box, content.scene)

    def bare_scene(self) -> Scene:
        model, rover = self.state.model, self.state.parked_rover
        return Scene(model, self.session.number, transitions=self.transitions(model), walker=rover)

    def draw_without(self, ui: Ui, subject: Box, strip: Box, refusal: str) -> None:
        """In place of the view: the bare model and why that is all, or else that work goes on."""
        if refusal:
            self.draw_scenes(ui, subject, Content(self.bare_scene(), refusal))
            draw_strip(ui, self.session, strip, refusal)
            return
        world, *_ = [card(ui, place) for place in self.places(subject)]
        title = "Let go to see the numbers" if self.state.is_dragged else "Working it out"
        waiting(ui, world, title, f"{len(self.state.model.states):,} states")
        draw_strip(ui, self.session, strip, "The numbers follow as soon as they are exact.")


def speeds(*rates: float) -> list[Speed]:
    return [*(Speed(f"{rate:,g} a second", rate) for rate in rates), FLAT_OUT]


class RunningView(WorldView):
    unit = "step"

    def __init__(self, state: RoverState, offered: Sequence[Speed]) -> None:
        super().__init__(state)
        self.transport = Transport(offered)

    @abstractmethod
    def move(self, steps: int) -> None:
        """Forwards, or backwards if `steps` is negative, as far as the run goes."""

    @abstractmethod
    def rush(self) -> None:
        """One frame's worth of running flat out."""

    @abstractmethod
    def reset(self) -> None: ...

    @property
    @abstractmethod
    def at_start(self) -> bool: ...

    @property
    @abstractmethod
    def at_end(self) -> bool: ...

    @property
    def moving(self) -> bool:
        return self.transport.playing and not self.hidden

    @property
    def move_seconds(self) -> float:
        """How long one step's animation may take."""
        rate = self.transport.speed.steps_a_second if self.transport.playing else 1
        return max(0.01, LONGEST_MOVE / rate)

    def update(self, dt: float) -> None:
        if not self.moving:
            return
        if self.transport.speed is FLAT_OUT:
            self.rush()
        elif due := self.transport.steps_due(dt):
            self.move(due)
        self.transport.playing &= not self.at_end

    def leave(self) -> None:
        self.transport.playing = False

    def draw_transport(self, ui: Ui, panel: Panel) -> None:
        step = None if self.at_end and not self.hidden else self._step
        back = None if self.at_start else partial(self.move, -1)
        stepping = Stepping(step, back, self.reset, can_play=not self.at_end)
        transport_rows(panel, self.transport, self.unit, stepping)

    def draw_finish_button(self, ui: Ui, panel: Panel, finish: Action) -> None:
        press = None if self.at_end or self.hidden else finish
        tip = "Go straight to the end of this episode, or of the next."
        button(ui, "rover.finish", panel.row(), "Finish an episode", press, tip, shortcut="e")

    def _step(self) -> None:
        if (working := self.working) and self.hidden:
            self.session.quiz.reveal(working)
        else:
            self.move(1)
