"""Keeping runs in the list of agents: one entry for each setup, however often it is saved."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from game.screens.screen import Session
from game.screens.tictactoe.saving import AgentSaver, Entry
from game.screens.train.setup import Setup
from game.ui.controls import Callback
from learning.errors import InputError
from learning.tictactoe.agent import Agent
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.players.levels import Level

WORTH_KEEPING = 10  # games


class SavedRuns(AgentSaver):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._entries: dict[object, Entry] = {}

    def loading(self, name: str) -> Iterator[float | Setup]:
        """In slices, the last of which is the setup that continues a listed agent or a file."""
        is_listed = name in self.list.names() or not Path(name).is_file()
        agent = (yield from self.list.opening(name)) if is_listed else Agent.load(name)
        setup = Setup.continuing(agent, name if is_listed else Path(name).stem)
        if is_listed and not Level.named(name):
            self._entries = {run: e for run, e in self._entries.items() if e.name != name}
            self._entries[_identity(setup)] = Entry(name, is_listed=True, games=agent.games)
        try:
            agent.training_opponent()
        except InputError:
            self._session.messages.tell(f"{agent.opponent} is not at hand, so it plays itself.")
            setup = replace(setup, opponent=SELF, seat="both")
        yield setup

    def keep(self, setup: Setup, agent: Agent) -> None:
        """Save in the background, unless the list has this run at least as far on."""
        entry = self._entries.get(_identity(setup))
        learned = agent.games - (setup.start.games if setup.start else 0)
        if agent.games > entry.games if entry else learned >= WORTH_KEEPING:
            self.save(self._entry(setup, agent), agent, self._announce)
        else:
            self.retry(self._announce)

    def publish(self, setup: Setup, agent: Agent, then: Callback[Entry]) -> None:
        """Have exactly this agent in the list, however little it has learned."""
        self.finish()
        entry = self._entry(setup, agent)
        entry.is_listed &= self.list.path(entry.name).is_file()
        self.save(entry, agent, then)

    def _entry(self, setup: Setup, agent: Agent) -> Entry:
        """An earlier stage of a run never takes the place of a later one."""
        run = _identity(setup)
        latest = self._entries.get(run)
        stage = (run, agent.games) if latest and agent.games < latest.games else run
        return self._entries.setdefault(stage, Entry(setup.name, False, agent.games))

    def _announce(self, entry: Entry) -> None:
        self._session.messages.tell(
            f"The run of {entry.games:,} games is in the list of agents as {entry.name}."
        )


def _identity(setup: Setup) -> object:
    """Tells runs apart without holding on to the table that one began from."""
    return replace(setup, start=None), setup.start.games if setup.start else 0
