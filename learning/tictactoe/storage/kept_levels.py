"""A level that is slow to train is saved in the list, so that it is trained only once."""

from contextlib import suppress

from learning.errors import InputError
from learning.store import Store
from learning.tictactoe.base_agent import BaseAgent
from learning.tictactoe.players.levels import Level
from learning.tictactoe.storage.agent_file import write_agent
from learning.tictactoe.storage.agent_names import agents_folder

_MANY_PATTERN_GAMES = 200_000


def is_kept(level: Level) -> bool:
    return level.patterns and level.games >= _MANY_PATTERN_GAMES


def keep(level: Level, agent: BaseAgent) -> bool:
    """Whether it was written. If that fails nothing is lost, as it can be trained again."""
    path = agents_folder() / f"{level.name}.npz"
    if is_kept(level):
        with suppress(InputError, OSError), Store(path.parent).locked():
            if not path.exists():
                write_agent(agent, path)
                return True
    return False
