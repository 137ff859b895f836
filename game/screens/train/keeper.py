"""Keeping runs in the list of agents: one entry for each recipe, however often it is saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from game.screens.screen import Session
from game.screens.train.recipe import Recipe
from game.ui.jobs import Job
from learning.errors import InputError
from learning.tictactoe.agent import SELF, Agent
from learning.tictactoe.agent_list import AgentList
from learning.tictactoe.levels import Level

WORTH_KEEPING = 10  # games


class Entry(NamedTuple):
    name: str
    games: int


class Keeper:
    """An agent that is handed over must not change until `finish` has returned."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.list = AgentList()
        self._entries: dict[object, Entry] = {}
        self._unwritten: list[tuple[Recipe, Agent]] = []  # tried again with each save
        self._saving: Job[None] | None = None

    def loading(self, name: str) -> Iterator[Recipe | None]:
        """In slices, the last of which is the recipe that continues a listed agent or a file."""
        is_listed = name in self.list.names() or not Path(name).is_file()
        opening = self.list.opening(name)
        try:
            while is_listed:
                next(opening)
                yield None
            agent = Agent.load(name)
        except StopIteration as end:
            agent = end.value
        recipe = Recipe.continuing(agent, name if is_listed else Path(name).stem)
        if is_listed and not Level.named(name):
            self._entries = {run: e for run, e in self._entries.items() if e.name != name}
            self._entries[_identity(recipe)] = Entry(name, agent.games)
        try:
            agent.training_opponent()
        except InputError:
            self._session.messages.tell(f"{agent.opponent} is not at hand, so it plays itself.")
            recipe = replace(recipe, opponent=SELF, seat="both")
        yield recipe

    def keep(self, recipe: Recipe, agent: Agent) -> None:
        """Save in the background, unless the list has this run at least as far on."""
        self.finish()
        entry = self._entries.get(_identity(recipe))
        learned = agent.games - (recipe.start.games if recipe.start else 0)
        if agent.games > entry.games if entry else learned >= WORTH_KEEPING:
            self._save(recipe, agent, self._announce)
        elif self._unwritten:
            self._save(*self._unwritten.pop(), self._announce)

    def publish(self, recipe: Recipe, agent: Agent, then: Callable[[Entry], object]) -> None:
        """Have exactly this agent in the list, however little it has learned."""
        self.finish()
        entry = self._entries.get(self._slot(recipe, agent))
        if entry and entry.games == agent.games and self.list.path(entry.name).is_file():
            then(entry)
        else:
            self._save(recipe, agent, then)

    def finish(self) -> None:
        saving, self._saving = self._saving, None
        if saving:
            saving.finish()

    def _save(self, recipe: Recipe, agent: Agent, then: Callable[[Entry], object]) -> None:
        others = [pair for pair in self._unwritten if pair[1] is not agent]
        self._unwritten, outcome = [*others, (recipe, agent)], list[Entry | InputError]()

        def write() -> None:
            try:
                while self._unwritten:
                    outcome.append(self._write(*self._unwritten[0]))
                    del self._unwritten[0]
            except InputError as error:
                outcome.append(error)

        def written() -> None:
            self._saving = None
            for last in outcome[-1:]:
                if isinstance(last, Entry):
                    then(last)
                else:
                    self._session.messages.complain(f"This run is not saved yet: {last}")

        self._saving = self._session.jobs.call(write, lambda _: None, written)

    def _write(self, recipe: Recipe, agent: Agent) -> Entry:
        slot = self._slot(recipe, agent)
        entry = self._entries.get(slot)
        name = self.list.save(entry.name, agent) if entry else self.list.add(agent, recipe.name)
        self.list.take_notices()  # the announcement gives the name that it now has
        self._entries[slot] = Entry(name, agent.games)
        return self._entries[slot]

    def _slot(self, recipe: Recipe, agent: Agent) -> object:
        """An earlier stage of a run never takes the place of a later one."""
        run = _identity(recipe)
        entry = self._entries.get(run)
        return (run, agent.games) if entry and agent.games < entry.games else run

    def _announce(self, entry: Entry) -> None:
        self._session.messages.tell(
            f"The run of {entry.games:,} games is in the list of agents as {entry.name}."
        )


def _identity(recipe: Recipe) -> object:
    """Tells runs apart without holding on to the table that one began from."""
    return replace(recipe, start=None), recipe.start.games if recipe.start else 0
