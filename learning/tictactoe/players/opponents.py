"""The player that a name, a saved agent, an agent or a function stands for."""

import os
from pathlib import Path

from learning.errors import InputError
from learning.tictactoe.base_agent import BaseAgent
from learning.tictactoe.players.fixed import (
    NAMES,
    Player,
    PlayerFunction,
    function_player,
    named_player,
)
from learning.tictactoe.players.levels import Level
from learning.tictactoe.storage.agent_file import read_agent
from learning.tictactoe.storage.agent_names import agents_folder, is_file, listed_name, saved_names

PlayerLike = str | os.PathLike[str] | BaseAgent | Player | PlayerFunction


def as_player(player: PlayerLike) -> Player:
    if isinstance(player, Player):
        return player
    if isinstance(player, BaseAgent):
        return player.player()
    if callable(player):
        return function_player(player)
    if not isinstance(player, str | os.PathLike):
        raise InputError(f"an opponent is a name, an agent or a function, not {player!r}")
    return named_player(os.fspath(player)) or _saved_player(os.fspath(player))


def _saved_player(name: str) -> Player:
    if is_file(name):
        return read_agent(Path(name), BaseAgent).player(os.path.realpath(name))
    if (listed := listed_name(folder := agents_folder(), name)) in saved_names(folder):
        return read_agent(folder / f"{listed}.npz", BaseAgent).player(name)
    if (level := Level.named(name)) is None:
        raise InputError(
            f"there is no opponent {name!r}: choose {', '.join(NAMES)}, or a saved agent"
        )
    agent = level.untrained(BaseAgent)
    list(agent.training(level.games))
    return agent.player(name)
