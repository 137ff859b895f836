"""The agent that the user plays: opening it, training it further, and keeping what it learns."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from game.screens.play.background_training import BackgroundTraining
from game.screens.screen import Session
from game.screens.tictactoe.menus import BOARDS
from game.screens.tictactoe.saving import AgentSaver, Entry
from game.ui.jobs import NewestJob
from learning.tictactoe.agent import Agent
from learning.tictactoe.players.levels import FIRST_LEVEL, Level
from learning.tictactoe.rules.board import Board

Change = Literal["replaced", "training", "trained"]


class CurrentAgent:
    def __init__(self, session: Session, on_change: Callable[[Change], None]) -> None:
        self._session, self._on_change = session, on_change
        self._saver = AgentSaver(session)
        self._list = self._saver.list
        self.agent = self._list.open(FIRST_LEVEL)
        self._entry = Entry(FIRST_LEVEL, is_listed=True, games=self.agent.games)
        self.names: list[str] = []
        self.opening = ""  # the name of the agent to come, until which nobody moves
        self.training: BackgroundTraining | None = None
        self._opening = NewestJob(session.jobs)
        self.refresh()

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def level(self) -> Level | None:
        return Level.named(self.name)

    @property
    def games_to_go(self) -> int:
        """The games of training that its level still lacks."""
        return self.level.games_lacking(self.agent) if self.level else 0

    @property
    def has_outgrown_its_level(self) -> bool:
        return self.level is not None and self.agent.games > self.level.games

    def refresh(self) -> None:
        """The levels of the other games are left out, as choosing the game leads to them."""
        game = self.agent.board, self.agent.has_patterns

        def belongs(name: str) -> bool:
            level = Level.named(name)
            return not level or level.board not in BOARDS or (level.board, level.patterns) == game

        names = [*self._list.names(*game), *(entry.name for entry in self._saver.unsaved)]
        self.names = list(dict.fromkeys([*filter(belongs, names), self.name]))
        self._saver.show_notices()

    def has(self, name: str) -> bool:
        return name in self.names or Level.named(name) is not None

    def open(self, name: str) -> None:
        """`name` is in the list, or is a file, which is read and never written."""
        self.stop()
        self.save_soon()
        from_file = not self.has(name) and Path(name).is_file()
        name = level.name if (level := Level.named(name)) else name
        unsaved = next((entry for entry in self._saver.unsaved if entry.name == name), None)
        kept = self._saver.unsaved[unsaved] if unsaved else None
        found: list[Agent] = []

        def opening() -> Iterator[None]:
            read = Agent.load if from_file else self._list.as_far_as_trained
            agent = kept.copy() if kept else read(name)
            agent.options(agent.board.empty)  # solves a large board here, not in a frame
            if agent.has_patterns:  # gets the backups compiled before a frame has to make them
                spare = agent.copy()
                spare.learn_from(spare.train_and_watch().moves, spare.settings)
            found.append(agent)
            yield

        def opened() -> None:
            self.opening = ""
            if found:
                shown = f"{Path(name).stem[:50]} (file)" if from_file else name
                self._adopt(unsaved or Entry(shown, not from_file, found[0].games), found[0])

        self.opening = Path(name).name
        self._opening.start(opening(), lambda _: None, opened)

    def open_game(self, board: Board, patterns: bool) -> None:
        """The same level, at another game or with the other kind of values."""
        self.open(Level(self.level.rank if self.level else FIRST_LEVEL, board, patterns).name)

    def train(self, games: int) -> None:
        def take_over(snapshot: Agent) -> None:
            self.agent = snapshot
            self._on_change("training")

        self.stop()
        jobs = self._session.jobs
        self.training = BackgroundTraining(jobs, self.agent, games, take_over, self._end_training)
        self._on_change("training")

    def finish_level(self) -> None:
        if self.games_to_go and not self.training and not self.opening:
            self.train(self.games_to_go)

    def start_afresh(self) -> None:
        """Have a level as it first was, once what it has learned is safely in the list."""
        level, entry = self.level, self._entry
        assert level is not None

        def kept(earlier: Entry) -> None:
            self._session.messages.tell(f"What it had learned is in the list as {earlier.name}.")
            if self._entry is entry:
                self.stop()
                self._adopt(entry, level.untrained(Agent))

        self.stop()
        self._saver.save(Entry(f"Earlier {level.name}", False, 0), self.agent.copy(), kept)

    def stop(self) -> None:
        """Training keeps its last snapshot, and an opening is dropped. Neither is waited for."""
        self._opening.cancel()
        self.opening = ""
        if self.training:
            self.training.cancel()
            self._end_training()

    def save_soon(self) -> None:
        """An agent from a file joins the list only once it has played."""
        if self._entry.is_listed or self.agent.games != self._entry.games:
            self._saver.save(self._entry, self.agent.copy(), self._remember)
        else:
            self._saver.retry(self._remember)

    def stop_and_save(self) -> None:
        self.stop()
        self.save_soon()
        self._saver.finish()

    def _end_training(self) -> None:
        self.training = None
        self._on_change("trained")
        self.save_soon()

    def _remember(self, entry: Entry) -> None:
        if entry is self._entry and entry.is_listed:
            self._session.settings.agent = entry.name
        self.refresh()

    def _adopt(self, entry: Entry, agent: Agent) -> None:
        self._entry, self.agent = entry, agent
        self._remember(entry)
        self._on_change("replaced")
        self.finish_level()
        if not self.training:
            self._on_change("trained")
