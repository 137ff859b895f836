"""The list of agents that the window shows: the levels, and the user's own in the data folder."""

import re
import tempfile
import zlib
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from learning.disk import check_writable, unused_path
from learning.errors import InputError
from learning.slices import answer_of
from learning.store import Store, unused_name
from learning.tictactoe.agent import Agent
from learning.tictactoe.players.levels import GAMES, Level
from learning.tictactoe.rules.board import CLASSIC, Board
from learning.tictactoe.storage.agent_file import DamagedAgentError
from learning.tictactoe.storage.agent_names import agents_folder, is_file, listed_name, saved_names

_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_LONGEST_NAME = 60
# Windows takes these for devices, even with a dot and more after them.
_DEVICE = re.compile(r"(aux|con|conin\$|conout\$|nul|prn|(com|lpt)[\d¹²³])(?= *(\.|$))", re.I)


class AgentList(Store):
    """A level is trained when it is opened, until it has learned more and been saved."""

    def __init__(self, sets_aside_damaged: bool = False) -> None:
        super().__init__(agents_folder())
        self._sets_aside_damaged = sets_aside_damaged
        self._learning_seen: dict[str, object] = {}

    def names(self, board: Board = CLASSIC, patterns: bool = False) -> list[str]:
        """The levels for `board`, then every other saved agent, whatever its board."""
        levels = [Level(rank, board, patterns).name for rank in GAMES]
        return levels + [name for name in saved_names(self.folder) if name not in levels]

    def open(self, name: str) -> Agent:
        return answer_of(self.opening(name))

    def opening(self, name: str) -> Generator[float, None, Agent]:
        """`open` in slices, each giving the share of a level's training that is done."""
        agent, level = self.as_far_as_trained(name), Level.named(name)
        if level and (games := level.games_lacking(agent)):
            yield from (done / games for done in agent.training(games))
            if level.is_slow_to_train:
                with suppress(InputError):  # nothing is lost, as it can be trained again
                    self.save(level.name, agent)
            self._learning_seen[level.name] = _learning(agent)
        return agent

    def as_far_as_trained(self, name: str) -> Agent:
        """The agent as it was saved. A level may lack some of its games, or all of them."""
        name, level = listed_name(self.folder, name), Level.named(name)
        is_saved = name in saved_names(self.folder) and self.look_at(self.path(name))
        agent = self._load(name, can_retrain=level is not None) if is_saved else None
        if agent is None:
            if level is None:
                raise InputError(
                    f"there is no file or saved agent {name!r}; "
                    f"the list has {', '.join(self.names())}"
                )
            agent = level.untrained(Agent)
        self._learning_seen[name] = _learning(agent)
        return agent

    def add(self, agent: Agent, name: str = "Trained") -> str:
        """Save as `name`, or `name 2`, `name 3` … if that is taken. Gives the name used."""
        _check_name(name)
        with self.locked():
            return self._write(self._unused_name(name), agent)

    def check_addable(self, name: str) -> None:
        """Raise now what `add` would raise after the training is done."""
        _check_name(name)
        with self.locked():
            check_writable(self.folder / ".lock")

    def save(self, name: str, agent: Agent) -> str:
        """Keep what an agent has learned since it was opened. Gives its name from now on.

        That is a new name if another window has saved under the old one in the meantime.
        """
        name = listed_name(self.folder, name)
        if self._learning_seen.get(name) == _learning(agent):
            return name
        with self.locked():
            if self.is_unchanged(self.path(name)):
                return self._write(name, agent)
            new_name = self._write(self._unused_name(name), agent)
        self._notices.append(f"Another window has changed {name}, so this one is now {new_name}.")
        return new_name

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npz"

    def _unused_name(self, name: str) -> str:
        taken = saved_names(self.folder)
        if device := _DEVICE.match(name):
            name, taken = name.replace(".", " ").strip(), [*taken, device[0]]
        return unused_name(name, [*taken, name] if Level.named(name) else taken)

    def _load(self, name: str, can_retrain: bool) -> Agent | None:
        try:
            return Agent.load(self.path(name))
        except DamagedAgentError as error:
            if not self._sets_aside_damaged:
                raise
            notice = self._set_aside(self.path(name), error)
            if not can_retrain:
                raise InputError(notice) from error
            self._notices.append(notice)
            return None

    def _write(self, name: str, agent: Agent) -> str:
        agent.save(self.path(name))
        self.look_at(self.path(name))
        self._learning_seen[name] = _learning(agent)
        return name


def find_agent(name: str) -> Agent:
    """The agent in the file `name`, or else the one of that name in the list."""
    return Agent.load(name) if is_file(name) else AgentList().open(name)


def addable_name(text: str) -> str:
    """`text`, less what `AgentList.add` would refuse."""
    return _FORBIDDEN.sub(" ", text).lstrip(". ")[:_LONGEST_NAME]


def rescue(agent: Agent) -> str:
    """Keep an agent that could not be saved where it was meant to be. Says where it is."""
    with suppress(InputError, OSError):
        return f'the agent is in the list instead, as "{AgentList().add(agent, "Rescued")}"'
    for folder in (Path.cwd, Path.home, tempfile.gettempdir):
        with suppress(InputError, OSError, RuntimeError):
            path = unused_path(Path(folder(), "rescued agent.npz"))
            agent.save(path)
            return f"the agent is saved as {path} instead"
    return "the agent could not be saved anywhere else either"


def _check_name(name: str) -> None:
    if not name or name != addable_name(name):
        raise InputError(
            f'a name has 1 to {_LONGEST_NAME} characters, none of <>:"/\\|?*, '
            f"and no dot or space first, unlike {name!r}"
        )


def _learning(agent: Agent) -> object:
    """Changes whenever the agent learns."""
    return agent.games, agent.seed, agent.settings, zlib.crc32(agent.V.learned.data)
