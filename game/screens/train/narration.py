"""What the run has just done, in one sentence."""

from game.screens.tictactoe.narration import (
    agents_move_in_words,
    backup_in_words,
    opponent_in_words,
    seat_of,
)
from game.screens.train.state import TrainState
from game.screens.train.viewer import Viewer
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.curves import Curves
from learning.tictactoe.rules.board import SEATS

_NOTICEABLE = 5e-5  # half the last digit of a score on the screen


def sentence(state: TrainState) -> str:
    if state.is_waiting:
        return "This goes on in the background. You can change the settings, or the tab, meanwhile."
    if state.playback.viewer:
        return _about_the_move(state, state.playback.viewer)
    curves = state.playback.curves
    return _about_the_run(state, curves) if curves else "Measuring its strength…"


def _about_the_move(state: TrainState, viewer: Viewer) -> str:
    setup, game, backup = state.playback.trainer.setup, viewer.moment, viewer.backup
    if viewer.chosen_backup:
        return backup_in_words(viewer.chosen_backup)
    if not game.moves:
        who = f"{setup.start_name} go on" if setup.start else "a blank agent learn"
        return (
            f"Press Run to watch {who} against {opponent_in_words(setup.opponent)}, or step "
            "with →. Then raise the speed, and see values flow back from the finished games."
        )
    move = game.moves[-1]
    if backup and seat_of(backup.position) != move.seat:
        ending = f"{game.winner} has won" if game.winner else "It is a draw"
        return (
            f"{ending}, so the value of {seat_of(backup.position)}'s last position s moves "
            "towards that result, s′."
        )
    if move.kind == "opponent":
        return f"The opponent took cell {move.cell}. The agent compares the values of its replies."
    return agents_move_in_words(move, move.seat if setup.opponent == SELF else "The agent")


def _about_the_run(state: TrainState, curves: Curves) -> str:
    last, number = curves.checkpoints[-1], state.session.number
    results = [(last.x.score, curves.best_x.score), (last.o.score, curves.best_o.score)]
    own = {SEATS[seat]: results[seat] for seat in state.playback.trainer.origin.seats}
    scores = " and ".join(
        f"{number(score, 4)} as {seat} (best possible {number(best, 4)})"
        for seat, (score, best) in own.items()
    )
    text = f"After {last.games:,} games its expected score against {curves.opponent} is {scores}."
    falls_short = any(score < best - _NOTICEABLE for score, best in own.values())
    if state.playback.trainer.setup.opponent == SELF and last.unbeatable and falls_short:
        text += (
            " Self-play settles just under the best: it learns the moves that work against "
            "itself, not those that best exploit a random player."
        )
    elif state.playback.board.cells > 9:
        text += " A position that it has not visited is still worth 0.5: a table cannot generalize."
    return text
