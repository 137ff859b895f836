"""Saving agents to the list in the background: a large table takes longer than a frame."""

from dataclasses import dataclass

from game.screens.screen import Session
from game.ui.controls import Callback
from game.ui.jobs import Job
from learning.errors import InputError
from learning.tictactoe.agent import Agent
from learning.tictactoe.storage.agent_list import AgentList, addable_name, rescue


@dataclass(eq=False)
class Entry:
    """An agent's place in the list. Until it is listed, `name` is the one that it asks for."""

    name: str
    is_listed: bool
    games: int  # of the agent that was last handed over


class AgentSaver:
    """An agent that is handed over must not change until `finish` has returned.

    One that cannot be written is tried again with each later save, and rescued on quitting.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.list = AgentList(sets_aside_damaged=True)
        self.unsaved: dict[Entry, Agent] = {}
        self._saving: Job[dict[Entry, str | InputError]] | None = None
        self._then: dict[Entry, Callback[Entry]] = {}
        self._is_due = False
        session.jobs.at_close.append(self._close)

    def save(self, entry: Entry, agent: Agent, then: Callback[Entry]) -> None:
        """`then` is called once it is written, when the entry may have a new name."""
        self.unsaved[entry], self._then[entry], entry.games = agent, then, agent.games
        self._write_unsaved()

    def retry(self, then: Callback[Entry]) -> None:
        self._then = dict.fromkeys(self.unsaved, then) | self._then
        self._write_unsaved()

    def _write_unsaved(self) -> None:
        """It follows any writing that is under way, without waiting for that."""
        self._is_due = self._saving is not None
        if self._is_due or not (waiting := dict(self.unsaved)):
            return

        outcomes: dict[Entry, str | InputError] = {}

        def write() -> dict[Entry, str | InputError]:
            return {entry: self._write(entry, agent) for entry, agent in waiting.items()}

        def ended() -> None:
            self._saving, written = None, []
            for entry, outcome in outcomes.items():
                if isinstance(outcome, InputError):
                    self._session.messages.complain(f"{entry.name} is not saved yet: {outcome}")
                    self._then.pop(entry, None)
                    continue
                entry.name, entry.is_listed = outcome, True
                if self.unsaved[entry] is waiting[entry]:
                    del self.unsaved[entry]
                    written.append((entry, self._then.pop(entry, lambda _: None)))
            self.show_notices()
            if self._is_due:
                self._write_unsaved()
            for entry, then in written:
                then(entry)

        self._saving = self._session.jobs.call(write, outcomes.update, ended)

    def finish(self) -> None:
        while self._saving:
            self._saving.finish()

    def show_notices(self) -> None:
        for notice in self.list.take_notices():
            self._session.messages.complain(notice)

    def _write(self, entry: Entry, agent: Agent) -> str | InputError:
        try:
            if entry.is_listed:
                return self.list.save(entry.name, agent)
            return self.list.add(agent, addable_name(entry.name))
        except InputError as error:
            return error

    def _close(self) -> None:
        self._write_unsaved()
        self.finish()
        for entry, agent in self.unsaved.items():
            self._session.messages.complain(f"{entry.name} could not be saved; {rescue(agent)}")
