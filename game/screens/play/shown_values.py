"""What each move on offer shows: its number, its colour among the others, and a remark."""

from collections.abc import Mapping

from game.screens.play.state import PlayState
from game.screens.tictactoe.board import CellValue, CellValues, brief
from learning.tictactoe.players.policy import ROUNDING

LEAST_SPREAD = 0.08  # values that differ by less must not look far apart
WORST_SAFE_SHADE = 0.22  # the end of the scale is kept for moves that lose by force


def shown_values(state: PlayState) -> CellValues:
    options, results = state.options, state.analysis.results
    values = state.move_values
    if state.shown == "exact":
        values = state.assessment.exact_values(state.match.position)
    if state.shown == "hidden" or not values:
        return {}
    shades, favourites = _shades(values), _favourites(state.preferences)
    shown = {}
    for move, value in values.items():
        option, loses = options[move], results.get(move) == "loss"
        tried = option.finished or option.visits != 0 or state.shown == "exact"
        is_favourite = move in favourites and state.shown == "learned"
        shade = shades[move] if tried or state.agent.has_patterns else None
        if loses:
            remark, shade = "forced loss", 0
        elif state.shown == "exact":
            remark = f"learned {brief(option.value, state.session.settings.fractions)}"
        elif not tried:
            remark = "never visited" if state.agent.has_patterns else "never tried"
        else:
            remark = "its favourite" if is_favourite else ""
        shown[move] = CellValue(value, tried, remark, shade, is_favourite)
    return shown


def _favourites(values: Mapping[int, float]) -> list[int]:
    """None, if there is a choice and all are alike."""
    best = [move for move, value in values.items() if value >= max(values.values()) - ROUNDING]
    return [] if len(best) == len(values) > 1 else best


def _shades(values: Mapping[int, float]) -> dict[int, float]:
    """The colour scale, stretched from the worst of these moves to the best."""
    low, high = min(values.values()), max(values.values())
    middle, spread = (low + high) / 2, max(high - low, LEAST_SPREAD)
    return {
        move: max(WORST_SAFE_SHADE, 0.5 + (value - middle) / spread)
        for move, value in values.items()
    }
