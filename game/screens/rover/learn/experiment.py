"""The book's experiments: opening one, and knowing while the methods still match it."""

from dataclasses import replace
from functools import partial

from game.screens.rover.learn.choices import Choices
from game.screens.rover.state import RoverState
from game.screens.screen import Request
from game.ui.menu import menu
from game.ui.panel import Panel
from learning.markov.races.experiments import EXPERIMENTS


class OpenExperiment:
    """The one that the model was opened for."""

    def __init__(self, state: RoverState) -> None:
        self.name, self.experiment = state.experiment, EXPERIMENTS[state.experiment]
        self.race = self.experiment.race()
        self.choices = Choices.matching(self.race)
        self.entrants = self.choices.entrants(state.model)
        first = next(iter(self.race.entrants.values()))
        if first.first_policy and first.model.offers_the_same_as(state.model):
            state.policy = replace(first.first_policy, name="the book's first policy")
        state.experiment, state.code = "", None


def draw_experiment_menu(panel: Panel, state: RoverState, shown: OpenExperiment | None) -> None:
    titles = {name: each.title for name, each in EXPERIMENTS.items()}
    questions = {name: each.question for name, each in EXPERIMENTS.items()}
    chosen = shown.name if shown else "From the book…"
    tip = "Open one of Sutton and Barto's experiments, with its world and its methods."
    row, choose = panel.labelled("Experiment"), partial(_open, state)
    menu(panel.ui, "rover.experiment", row, titles, chosen, choose, tip, questions)


def _open(state: RoverState, name: str) -> None:
    state.session.go_to("rover", Request(model=EXPERIMENTS[name].model, view="learn"))
    state.experiment = name
