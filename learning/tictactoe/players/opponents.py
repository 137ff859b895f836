"""The player that a name, a saved agent, an agent or a function stands for."""

import os
from collections.abc import Iterable
from pathlib import Path

from learning.errors import InputError
from learning.tictactoe.base_agent import BaseAgent
from learning.tictactoe.players.choosers import NAMED, Opponent, function_opponent, greedy_opponent
from learning.tictactoe.players.fixed import (
    NAMES,
    Player,
    PlayerFunction,
    function_player,
    named_player,
)
from learning.tictactoe.players.levels import Level
from learning.tictactoe.rules.board import Board
from learning.tictactoe.rules.connect_four import CONNECT_FOUR
from learning.tictactoe.storage.agent_file import read_agent
from learning.tictactoe.storage.agent_names import agents_folder, is_file, listed_name, saved_names

PlayerLike = str | os.PathLike[str] | BaseAgent | Player | PlayerFunction


def as_player(player: PlayerLike) -> Player:
    """For a tic-tac-toe board."""
    if isinstance(player, Player):
        return player
    if isinstance(player, BaseAgent):
        _check_game("that agent", player.board, is_connect_four=False)
        return player.player()
    if callable(player):
        return function_player(player)
    name = _name_of(player)
    if named := named_player(name):
        return named
    return _saved_agent(name, NAMES, is_connect_four=False).player(_shown(name))


def as_connect_four_opponent(player: PlayerLike) -> Opponent:
    if isinstance(player, Player):
        raise InputError(f"{player.name} plays tic-tac-toe, not Connect Four")
    if isinstance(player, BaseAgent):
        _check_game("that agent", player.board, is_connect_four=True)
        return greedy_opponent("an agent", player)
    if callable(player):
        return function_opponent(player)
    name = _name_of(player)
    if named := NAMED.get(name.strip().lower()):
        return named
    if named_player(name):
        raise InputError(f"{name} plays only tic-tac-toe: choose {', '.join(NAMED)} or an agent")
    return greedy_opponent(_shown(name), _saved_agent(name, NAMED, is_connect_four=True))


def _name_of(player: object) -> str:
    if not isinstance(player, str | os.PathLike):
        raise InputError(f"an opponent is a name, an agent or a function, not {player!r}")
    return str(os.fspath(player))


def _shown(name: str) -> str:
    return os.path.realpath(name) if is_file(name) else name


def _saved_agent(name: str, others: Iterable[str], is_connect_four: bool) -> BaseAgent:
    level, folder = None if is_file(name) else Level.named(name), agents_folder()
    if is_file(name):
        agent = read_agent(Path(name), BaseAgent)
    elif (listed := listed_name(folder, name)) in saved_names(folder):
        agent = read_agent(folder / f"{listed}.npz", BaseAgent)
    elif level:
        agent = level.untrained(BaseAgent)
    else:
        raise InputError(
            f"there is no opponent {name!r}: choose {', '.join(others)}, or a saved agent"
        )
    _check_game(name, agent.board, is_connect_four)
    list(agent.training(level.games_lacking(agent) if level else 0))
    return agent


def _check_game(name: str, board: Board, is_connect_four: bool) -> None:
    if is_connect_four and board != CONNECT_FOUR:
        raise InputError(f"{name} plays tic-tac-toe ({board}), not Connect Four")
    if not is_connect_four and board == CONNECT_FOUR:
        raise InputError(f"{name} plays Connect Four, not tic-tac-toe")
