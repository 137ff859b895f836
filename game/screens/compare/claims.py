"""What the chapter claims of each method, judged by the scores on the screen."""

from typing import NamedTuple

from game.screens.screen import Session
from learning.tictactoe.comparison import (
    EVOLUTION,
    MINIMAX,
    MISLED_PLANNER,
    PLANNER,
    TD,
    Comparison,
)

_VISIBLE = 0.0005  # a smaller lead does not show in three decimals


class Claim(NamedTuple):
    text: str
    evidence: str
    holds: bool


def claims(session: Session, comparison: Comparison) -> list[Claim]:
    def claim(text: str, subject: str, verb: str, other: str, other_name: str) -> Claim:
        own, its = (comparison.methods[name].latest.score for name in (subject, other))
        lead = own - its if verb == "above" else its - own
        holds = lead > _VISIBLE
        relation = f"is {verb}" if holds else f"is not {verb}"
        return Claim(
            text,
            f"{session.number(own, 3)} {relation} {other_name} {session.number(its, 3)}",
            holds,
        )

    return [
        claim("Minimax cannot exploit mistakes", MINIMAX, "below", PLANNER, "the best,"),
        claim("Planning needs a true description", MISLED_PLANNER, "below", PLANNER, "the best,"),
        claim("TD finds and exploits mistakes", TD, "above", MINIMAX, "minimax's"),
        claim("Evolution gets less from its games", EVOLUTION, "below", TD, "TD's"),
    ]
