"""Why a position has its value: the patterns that add the most, and those that take most away."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from learning.tictactoe.patterns.layout import groups_of
from learning.tictactoe.patterns.pattern_values import PatternValues

NEUTRAL = 0.5  # the value of a sum of 0


@dataclass(frozen=True)
class Reason:
    cells: tuple[int, ...]  # in reading order, from 1
    weight: float
    share: float  # what it adds to the value


@dataclass(frozen=True)
class Why:
    """value = σ(total) = 0.5 + the shares of the reasons + rest.

    σ bends, so no weight has an effect of its own. Each gets a share of value − 0.5 that is in
    proportion to it. A finished game has no reasons, as the rules fix its value.
    """

    position: str
    value: float
    total: float  # of all the active weights
    reasons: tuple[Reason, ...]  # from the most added to the most taken away
    rest: float
    others: int  # how many patterns make up the rest


def why(V: PatternValues, position: str, count: int) -> Why:
    """The `count` largest weights, of which at least one adds and one takes away, if any does."""
    value, weights = float(V.of([position])[0]), defaultdict[tuple[int, ...], float](float)
    if not V.board.is_finished(position):
        patterns = chain.from_iterable(groups_of(V.board, V.symmetric))
        for pattern, index in zip(patterns, V.active([position])[0], strict=True):
            weights[tuple(sorted(pattern))] += float(V.learned[index])
    total = sum(weights.values())
    slope = (value - NEUTRAL) / total if abs(total) > 1e-6 else 0.25  # σ's own slope at 0
    ranked = sorted((c for c in weights if weights[c]), key=weights.__getitem__, reverse=True)
    by_size = sorted(ranked, key=lambda cells: -abs(weights[cells]))
    chosen = list(dict.fromkeys(ranked[:1] + ranked[-1:] + by_size))[:count]
    reasons = tuple(Reason(c, weights[c], slope * weights[c]) for c in ranked if c in chosen)
    rest = value - NEUTRAL - sum(reason.share for reason in reasons)
    return Why(position, value, total, reasons, rest, len(weights) - len(reasons))
