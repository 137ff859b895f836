"""Tic-tac-toe in words."""

from functools import lru_cache

from learning.notation import Working, afterstate_update, lambda_return
from learning.tictactoe.records import Backup, Move, PatternBackup
from learning.tictactoe.rules.board import CLASSIC, Board, moves_in, other_seat, to_move


@lru_cache(maxsize=64)
def working_of(backup: Backup) -> Working:
    if isinstance(backup, PatternBackup):
        return lambda_return(backup.lam, backup.next_value, backup.next_return, backup.target)
    return afterstate_update(backup.old_value, backup.alpha, backup.target, backup.new_value)


def seat_of(position: str) -> str:
    """Whose move led to it, and so whose value it has."""
    return other_seat(to_move(position))


def opponent_in_words(name: str) -> str:
    """To follow "against"."""
    return "its exploring self" if name == "self" else name


def agents_move_in_words(move: Move, mover: str = "The agent", board: Board = CLASSIC) -> str:
    place = f"{board.move_noun} {move.cell}"
    if move.kind == "exploratory" and not move.backups:
        return (
            f"{mover} explored: it took {place} at random. Such a move says nothing "
            "about its best play, so no value is backed up."
        )
    if move.kind == "exploratory":
        took = f"{mover} explored with {place}"
    else:
        ties = sum(value == move.value for value in move.options.values())
        which = "which it rates" if ties == 1 else f"one of {ties} that it rates"
        took = f"{mover} took {place}, {which} highest"
    if move.backups and isinstance(move.backups[0], PatternBackup):
        return f"{took}. The game is over, so each value moves towards its λ-return G, last first."
    learned = ", and moved the value of its last position s towards that of the new one, s′"
    return f"{took}{learned}." if move.backups else f"{took}."


def backup_in_words(backup: Backup) -> str:
    before, after = moves_in(backup.position), moves_in(backup.target_position)
    if isinstance(backup, PatternBackup):
        source = "blends the reply's value V(s′) with its return G′"
        if backup.next_return is None:
            source = "comes from the best reply, as the real one explored"
        return (
            f"The patterns of the position after move {before} moved its value towards G, "
            f"which {source}."
        )
    return (
        f"The value after move {before}, V(s), went a share α of the way "
        f"to V(s′), the value after move {after} as it was then."
    )
