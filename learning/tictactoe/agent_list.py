"""The list of agents that the window shows: the levels, and the user's own in the data folder."""

import re
import zlib
from collections.abc import Generator
from pathlib import Path

from learning.disk import check_writable, data_folder, locked, make_folder, set_aside
from learning.errors import InputError
from learning.tictactoe.agent import Agent
from learning.tictactoe.board import CLASSIC, Board
from learning.tictactoe.levels import GAMES, Level
from learning.tictactoe.storage import DamagedAgentError

_FILE_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*. ][^\x00-\x1f<>:"/\\|?*]{0,59}')


class UnknownAgentError(InputError):
    """No agent has this name."""


class AgentList:
    """A level is trained when it is opened, until it has learned more and been saved."""

    def __init__(self) -> None:
        self.folder = data_folder() / "agents"
        self._file_seen: dict[str, object] = {}
        self._learning_seen: dict[str, object] = {}
        self._notices: list[str] = []

    def names(self, board: Board = CLASSIC) -> list[str]:
        """The levels for `board`, then every other saved agent, whatever its board."""
        levels = [Level(rank, board).name for rank in GAMES]
        return levels + [name for name in self._saved_names() if name not in levels]

    def take_notices(self) -> list[str]:
        """What the user has yet to be told: a file set aside, or a save under a new name."""
        notices, self._notices = self._notices, []
        return notices

    def open(self, name: str) -> Agent:
        opening = self.opening(name)
        while True:
            try:
                next(opening)
            except StopIteration as end:
                agent: Agent = end.value
                return agent

    def opening(self, name: str) -> Generator[float, None, Agent]:
        """`open` in slices, each giving the share of a level's training that is done."""
        name, level = self._listed_name(name), Level.named(name)
        stamp, agent = self._stamp(name), None
        if stamp is not None:
            agent = self._load(name, stamp, can_retrain=level is not None)
        if agent is None:
            if level is None:
                raise UnknownAgentError(
                    f"there is no file or saved agent {name!r}; "
                    f"the list has {', '.join(self.names())}"
                )
            stamp, agent = None, level.untrained()
            yield from (done / level.games for done in agent.training(level.games))
        self._file_seen[name], self._learning_seen[name] = stamp, _learning(agent)
        return agent

    def add(self, agent: Agent, name: str = "Trained") -> str:
        """Save as `name`, or `name 2`, `name 3` … if that is taken. Gives the name used."""
        self.check_addable(name)
        with locked(self.folder):
            return self._write(self._unused_name(name), agent)

    def check_addable(self, name: str) -> None:
        """Raise now what `add` would raise after the training is done."""
        if not _FILE_NAME.fullmatch(name):
            raise InputError(f'a name has 1 to 60 characters, none of <>:"/\\|?*, unlike {name!r}')
        check_writable(make_folder(self.folder) / ".lock")

    def save(self, name: str, agent: Agent) -> str:
        """Keep what an agent has learned since it was opened. Gives its name from now on.

        That is a new name if another window has saved under the old one in the meantime.
        """
        name = self._listed_name(name)
        if self._learning_seen.get(name) == _learning(agent):
            return name
        with locked(self.folder):
            if self._stamp(name) in (None, self._file_seen.get(name)):
                return self._write(name, agent)
            new_name = self._write(self._unused_name(name), agent)
        self._notices.append(f"Another window has changed {name}, so this one is now {new_name}.")
        return new_name

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npz"

    def _saved_names(self) -> list[str]:
        files = (path for path in self.folder.glob("*.npz") if path.is_file())
        return sorted((path.stem for path in files), key=str.casefold)

    def _listed_name(self, name: str) -> str:
        """`name` as the list spells it."""
        if level := Level.named(name):
            return level.name
        saved = self._saved_names()
        alike = (other for other in saved if other.casefold() == name.casefold())
        return name if name in saved else next(alike, name)

    def _unused_name(self, name: str) -> str:
        taken = {other.casefold() for other in self._saved_names()}
        choices = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
        return next(c for c in choices if c.casefold() not in taken and not Level.named(c))

    def _load(self, name: str, stamp: object, can_retrain: bool) -> Agent | None:
        try:
            return Agent.load(self.path(name))
        except DamagedAgentError as error:
            with locked(self.folder):
                notice = f"{error}. Another window has dealt with it."
                if self._stamp(name) == stamp:
                    aside = set_aside(self.path(name))
                    notice = f"{error}. It has been set aside as {aside.name}."
            if not can_retrain:
                raise InputError(notice) from error
            self._notices.append(notice)
            return None

    def _write(self, name: str, agent: Agent) -> str:
        agent.save(self.path(name))
        self._file_seen[name], self._learning_seen[name] = self._stamp(name), _learning(agent)
        return name

    def _stamp(self, name: str) -> tuple[int, int, int] | None:
        """Changes whenever the file does. None if there is no file."""
        if name not in self._saved_names():
            return None
        status = self.path(name).stat()
        return status.st_ino, status.st_mtime_ns, status.st_size


def find_agent(name: str, agents: AgentList | None = None) -> Agent:
    """The agent in the file `name`, or else the one of that name in the list."""
    path = Path(name)
    try:
        is_file = path.is_file()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    return Agent.load(path) if is_file else (agents or AgentList()).open(name)


def _learning(agent: Agent) -> object:
    """Changes whenever the agent learns."""
    return agent.games, agent.seed, agent.settings, zlib.crc32(agent.table.values.data)
