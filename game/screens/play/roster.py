"""The agent that the user plays: opening it, training it further, and keeping what it learns."""

from collections.abc import Callable, Iterator
from pathlib import Path

from game.screens.screen import Session
from game.ui.jobs import Job, Relay
from learning.errors import InputError
from learning.tictactoe.agent import Agent
from learning.tictactoe.agent_list import AgentList
from learning.tictactoe.board import Board
from learning.tictactoe.levels import FIRST_LEVEL, Level


class Roster:
    """While `task` runs, a worker owns the agent to come and `agent` must not learn."""

    def __init__(self, session: Session, on_change: Callable[[bool], None]) -> None:
        """`on_change` is told whether the agent is another one, or the same one trained further."""
        self._session, self._on_change = session, on_change
        self._list = AgentList()
        self.name = FIRST_LEVEL
        self.agent = self._list.open(FIRST_LEVEL)
        self.names: list[str] = []
        self.task, self.progress = "", 0.0
        self._training: Job[float] | None = None
        self._opening = Relay(session.jobs)
        self._saving: Job[str] | None = None
        self._unsaved: dict[str, Agent] = {}  # whose file could not be written
        self._games_in_file: int | None = None  # of an agent from outside the list
        self.refresh()

    def refresh(self) -> None:
        listed = self._list.names(self.agent.board)
        self.names = list(dict.fromkeys([*listed, *self._unsaved, self.name]))
        for notice in self._list.take_notices():
            self._session.messages.complain(notice)

    def has(self, name: str) -> bool:
        return name in self.names or Level.named(name) is not None

    def open(self, name: str) -> None:
        """`name` is in the list, or is a file, which is read and never written."""
        self.put_away()
        from_file = not self.has(name) and Path(name).is_file()
        found: list[Agent] = []

        def opening() -> Iterator[float]:
            if name in self._unsaved:
                agent = self._unsaved[name]
            else:
                agent = Agent.load(name) if from_file else (yield from self._list.opening(name))
            agent.options(agent.board.empty)  # solves a large board here, not in a frame
            found.append(agent)

        def opened() -> None:
            self.task = ""
            if found:
                self._games_in_file = found[0].games if from_file else None
                self._adopt(f"{Path(name).stem} (file)" if from_file else name, found[0])

        self.task, self.progress = f"Getting {Path(name).name} ready", 0.0
        self._opening.start(opening(), self._advance, opened)

    def open_board(self, board: Board) -> None:
        level = Level.named(self.name)
        self.open(Level(level.rank if level else FIRST_LEVEL, board).name)

    def train(self, games: int) -> None:
        self.stop()
        pupil = self.agent.copy()

        def trained() -> None:
            self.agent = pupil
            self._on_change(False)
            self.save_soon()

        slices = (done / games for done in pupil.training(games))
        self._train(f"Training {games:,} games", slices, trained)

    def start_afresh(self) -> None:
        """Have a level as it first was. What it has learned since joins the list."""
        self.put_away()
        level = Level.named(self.name)
        assert level is not None
        pupil = level.untrained()

        def trained() -> None:
            if pupil.games == level.games:
                kept = self._list.add(self.agent, f"Earlier {level.name}")
                self._adopt(self._list.save(level.name, pupil), pupil)
                self._session.messages.tell(f"What it had learned is in the list as {kept}.")

        slices = (games / level.games for games in pupil.training(level.games))
        self._train(f"Getting {level.name} ready", slices, trained)

    @property
    def is_training(self) -> bool:
        return self._training is not None

    @property
    def has_outgrown_its_level(self) -> bool:
        level = Level.named(self.name)
        return level is not None and self.agent.games > level.games

    def stop(self) -> None:
        """Training keeps what it has learned. An opening is dropped: its slice may be long."""
        self._opening.cancel()
        if self._training:
            self._training.stop()
        self.task = ""

    def save_soon(self) -> None:
        """A large table takes longer to write than a frame lasts."""
        self._finish_saving()
        agent = self.agent.copy()
        self._saving = self._session.jobs.call(lambda: self._write(agent), self._rename)

    def put_away(self) -> None:
        self.stop()
        try:
            self._finish_saving()
            self._rename(self._write(self.agent))
            self._unsaved.pop(self.name, None)
        except InputError as error:
            self._unsaved[self.name] = self.agent
            self._session.messages.complain(f"{self.name} is not saved: {error}")

    def _finish_saving(self) -> None:
        if self._saving:
            self._saving.finish()

    def _write(self, agent: Agent) -> str:
        if self._games_in_file is None:
            return self._list.save(self.name, agent)
        if self._games_in_file == agent.games:
            return self.name
        name, self._games_in_file = self._list.add(agent, self.name[-50:].lstrip(". ")), None
        return name

    def _rename(self, name: str) -> None:
        self.name = name
        if self._games_in_file is None:
            self._session.settings.agent = name
        self.refresh()

    def _adopt(self, name: str, agent: Agent) -> None:
        self.agent = agent
        self._rename(name)
        self._on_change(True)

    def _train(self, task: str, slices: Iterator[float], on_end: Callable[[], None]) -> None:
        def ended() -> None:
            self.task, self._training = "", None
            on_end()

        self.task, self.progress = task, 0.0
        self._training = self._session.jobs.start(slices, self._advance, ended)

    def _advance(self, share: float) -> None:
        self.progress = share
