"""What the run has just done, in one sentence."""

from game.screens.tictactoe.narration import (
    agents_move_in_words,
    backup_in_words,
    seat_of,
)
from game.screens.train.measurements import AnyCurves
from game.screens.train.state import TrainState
from game.screens.train.viewer import Viewer
from learning.notation import counted
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.connect_four.curves import SampledCurves
from learning.tictactoe.curves import Curves
from learning.tictactoe.records import Move
from learning.tictactoe.rules.board import SEATS, Board

_NOTICEABLE = 5e-5  # half the last digit of a score on the screen


def sentence(state: TrainState) -> str:
    if state.is_waiting:
        return "This goes on in the background. You can change the settings, or the tab, meanwhile."
    if state.playback.viewer:
        return _about_the_move(state, state.playback.viewer)
    curves = state.playback.curves
    if curves is None:
        return "Measuring its strength…"
    if state.playback.story.ended_at == state.playback.games:
        return _about_the_end(state, curves)
    return _about_the_run(state, curves) if isinstance(curves, Curves) else _about_samples(curves)


def _about_the_move(state: TrainState, viewer: Viewer) -> str:
    setup, game, backup = state.playback.trainer.setup, viewer.moment, viewer.backup
    if viewer.chosen_backup:
        return backup_in_words(viewer.chosen_backup)
    if not game.moves:
        who = f"{setup.start_name} go on" if setup.start else "a blank agent learn"
        pace = ": first move by move, then faster and faster" * state.playback.tells_story
        against = "itself" if setup.opponent == SELF else setup.opponent
        return f"Press Run to watch {who} by playing against {against}{pace}."
    move = game.moves[-1]
    if setup.has_patterns:
        return backup_in_words(backup) if backup else _pattern_move(state.playback.board, move)
    if backup and seat_of(backup.position) != move.seat:
        ending = f"{game.winner} has won" if game.winner else "It is a draw"
        return (
            f"{ending}, so the value of {seat_of(backup.position)}'s last position s moves "
            "towards that result, s′."
        )
    if move.kind == "opponent":
        return f"The opponent took cell {move.cell}. The agent compares the values of its replies."
    return agents_move_in_words(move, move.seat if setup.opponent == SELF else "The agent")


def _pattern_move(board: Board, move: Move) -> str:
    if move.kind == "exploratory":
        how = "at random, to explore"
    elif move.value < max(move.options.values()):
        how = "which it rates nearly highest"
    else:
        how = "and rates no other higher"
    return (
        f"{move.seat} took {board.move_noun} {move.cell}, {how}. The backups wait for the result."
    )


def _about_the_end(state: TrainState, curves: AnyCurves) -> str:
    if isinstance(curves, Curves):
        seat = state.playback.trainer.setup.seat
        proof = f"{'' if seat == 'both' else f' as {seat}'}: every line of play has been checked"
    else:
        tally = curves.checkpoints[-1].perfect
        proof = f": as X it won {tally.wins} of {tally.games} games against perfect play"
    return (
        f"After {counted(state.playback.games, 'game')} it is {curves.goal}{proof}. "
        "Try it with Play this agent, or press Run to train on."
    )


def _about_samples(curves: SampledCurves) -> str:
    last = curves.checkpoints[-1]
    return (
        f"After {counted(last.games, 'game')} it won {last.random.wins} of {last.random.games} "
        f"against a random player, and {last.perfect.wins} of {last.perfect.games} as X against "
        "perfect play. Its patterns give a value even to a position that it has never met."
    )


def _about_the_run(state: TrainState, curves: Curves) -> str:
    last, number = curves.checkpoints[-1], state.session.number
    results = [(last.x.score, curves.best_x.score), (last.o.score, curves.best_o.score)]
    own = {SEATS[seat]: results[seat] for seat in state.playback.trainer.origin.seats}
    scores = " and ".join(
        f"{number(score, 4)} as {seat} (best possible {number(best, 4)})"
        for seat, (score, best) in own.items()
    )
    games = counted(last.games, "game")
    text = f"After {games} its expected score against {curves.opponent} is {scores}."
    falls_short = any(score < best - _NOTICEABLE for score, best in own.values())
    if state.playback.trainer.setup.has_patterns:
        text += " Its patterns give a value even to a position that it has never visited."
    elif state.playback.trainer.setup.opponent == SELF and last.unbeatable and falls_short:
        text += (
            " Self-play settles just under the best: it learns the moves that work against "
            "itself, not those that best exploit a random player."
        )
    elif state.playback.board.cells > 9:
        text += " A position that it has not visited is still worth 0.5: a table cannot generalize."
    return text
