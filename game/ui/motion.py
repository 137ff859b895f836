"""Easing. Time enters only through `update(dt)`."""

import math
from collections.abc import Hashable
from dataclasses import dataclass


@dataclass
class _Tween:
    start: float
    target: float
    began: float
    seconds: float

    def at(self, now: float) -> float:
        share = (now - self.began) / self.seconds
        if share >= 1:
            return self.target
        return self.start + (self.target - self.start) * (1 - (1 - share) ** 3)  # slows as it ends


class Motion:
    """Eased numbers, named by keys. One that a frame does not ask for is forgotten."""

    def __init__(self) -> None:
        self.reduced = False
        self.moving = False  # whether the last frame showed anything short of its target
        self.now = 0.0
        self._tweens: dict[Hashable, _Tween] = {}
        self._earlier: dict[Hashable, _Tween] = {}

    def update(self, dt: float) -> None:
        self.now += dt

    def next_frame(self) -> None:
        self._tweens, self._earlier, self.moving = {}, self._tweens, False

    def ease(
        self, key: Hashable, target: float, seconds: float = 0.25, start: float | None = None
    ) -> float:
        """A number on its way to `target`. A new key begins at `start`, or else at the target."""
        if self.reduced:
            return target
        tween = self._tweens.get(key) or self._earlier.get(key)
        if tween is None:
            tween = _Tween(target if start is None else start, target, self.now, seconds)
        elif tween.target != target:
            tween = _Tween(tween.at(self.now), target, self.now, seconds)
        self._tweens[key] = tween
        value = tween.at(self.now)
        self.moving |= value != target
        return value

    def appear(self, key: Hashable, seconds: float = 0.3, *, steadily: bool = False) -> float:
        """Rises from 0 to 1, from the first frame that asks for this key."""
        eased = self.ease(key, 1, seconds, start=0)
        return 1 - math.cbrt(1 - eased) if steadily else eased
