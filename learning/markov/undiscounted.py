"""Values at γ = 1 with no horizon, where a total exists only if the rewards come to a stop.

They stop when the episode ends, or when the agent *rests*: keeps for ever to choices that pay
nothing. Policy iteration starts from a policy that surely ends or rests. Only a loop that gains
on average can then tempt a strict improvement away from doing so.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from learning.errors import InputError
from learning.markov.backup import REST, greedy_sweep, q_values, rounding, sweep
from learning.markov.bounds import Answer
from learning.markov.endings import NONE, Arrows
from learning.markov.in_place import sweep_both_ways
from learning.markov.linear import policy_values
from learning.markov.model import Flags, Floats, Indices, Model
from learning.markov.policy_iteration import Round, last_round, rounds
from learning.markov.stopping import Stop

Trend = Literal["grow", "fall", "swing"]

_WHAT_HAPPENS: dict[Trend, str] = {
    "grow": "the values grow without limit: reward can be collected for ever in",
    "fall": "the values fall without limit: reward is lost for ever in",
    "swing": "the total never settles: gains and losses that cancel are collected for ever in",
}


class NoValuesError(InputError):
    """The model has no values at γ = 1 without a horizon. Its sweeps can still be watched."""

    def __init__(self, message: str, trend: Trend = "grow", states: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.trend = trend
        self.states = states
        """Those that collect reward for ever."""


class Undiscounted:
    """Policy iteration at γ = 1."""

    def __init__(self, model: Model, look_ahead: bool, stop: Stop | None) -> None:
        self._model, self._look_ahead, self._stop = model, look_ahead, stop
        self._arrows = Arrows(model)
        self._rest = self._arrows.staying(model.dynamics.expected_reward == 0)

    def solve(self) -> Answer:
        last, count = last_round(self._rounds(self._way_out()))
        unclaimed = float((sweep(self._model, last.values) - last.values).max())
        error_bound = self._error_bound(last.choices, last.values, unclaimed)
        if self._model.dynamics.expected_reward.max() > 0 > last.values.min():
            # A loop that ties with values below 0 beats them all, yet has no total of its own.
            self._refuse_tied_loop(last.values, error_bound, last.values < -error_bound)
        return Answer(last.values, self._spelled_out(last.choices), error_bound, count)

    def rounds(self, start: Indices | None) -> Iterator[Round]:
        """The rounds from `start`, mended in the states where it would never end."""
        choices = self._way_out()
        if start is not None:
            kept = ~self._arrows.stuck(np.where(self._rest != NONE, REST, start))
            choices = np.where(kept & (self._rest == NONE), start, choices)
        for before, values, after in self._rounds(choices):
            yield Round(self._spelled_out(before), values, self._spelled_out(after))

    def _rounds(self, choices: Indices) -> Iterator[Round]:
        return rounds(self._model, choices, self._improve, self._stop)

    def _spelled_out(self, choices: Indices) -> Indices:
        return np.where(choices == REST, self._rest, choices)

    def _way_out(self) -> Indices:
        """A policy that surely ends or rests. If there is none, finds out what happens instead."""
        every_choice = np.ones(len(self._model.dynamics.action), np.bool_)
        distance = self._arrows.distances(every_choice, self._rest != NONE)
        if not (trapped := distance < 0).any():
            return self._arrows.way_out(distance)
        endless = np.flatnonzero(trapped[self._model.state_of_choices()]).astype(np.int32)
        rewards = self._model.dynamics.expected_reward[endless]
        if rewards.min() < 0 < rewards.max():
            # Let the trapped states quit at will: only a loop that does not lose will keep them.
            quitting = self._arrows.way_out(distance.clip(0))
            (choices, values, _), _ = last_round(self._rounds(quitting))
            self._refuse_tied_loop(values, self._error_bound(choices, values), trapped)
        raise self._no_values("fall" if rewards.min() < 0 else "grow", endless)

    def _improve(self, choices: Indices, values: Floats, margin: float) -> Indices:
        swept, improved = greedy_sweep(self._model, values, choices, margin)
        if np.array_equal(improved, choices):
            return choices
        if (stuck := self._arrows.stuck(improved)).any():
            self._refuse_gaining_loop(choices, values)
            return np.where(stuck, choices, improved)  # it was a tie, broken by rounding
        if self._look_ahead:
            further = improved.copy()
            sweep_both_ways(self._model, swept, further, margin)
            if not self._arrows.stuck(further).any():
                return further
        return improved

    def _error_bound(self, choices: Indices, values: Floats, unclaimed: float = 0) -> float:
        """What the policy's backup leaves unexplained, once for each step that it expects.

        `unclaimed` is the most that another choice seems to gain, too little to be sure of.
        """
        model = self._model
        one_each = np.ones(len(model.dynamics.action))
        one_each.flags.writeable = False
        counting = replace(model, dynamics=model.dynamics._replace(expected_reward=one_each))
        steps = float(policy_values(counting, choices, self._stop).max())
        backed_up = np.where(choices == REST, 0, q_values(model, values)[choices])
        residual = max(float(abs(backed_up - values).max()), unclaimed)
        # Twice, because the number of steps is itself rounded.
        return 2 * max(steps, 1) * (residual + rounding(model, values))

    def _refuse_gaining_loop(self, choices: Indices, values: Floats) -> None:
        """Raises if improvements too large to be rounding lead into a loop, which then gains."""
        margin = 2 * self._error_bound(choices, values)
        improved = greedy_sweep(self._model, values, choices, margin).choices
        if (stuck := self._arrows.stuck(improved)).any():
            raise self._no_values("grow", improved[stuck])

    def _refuse_tied_loop(self, values: Floats, error_bound: float, among: Flags) -> None:
        """Raises if best choices can go round for ever among these states, none of which rests."""
        model, state = self._model, self._model.state_of_choices()
        width = 2 * (error_bound + rounding(model, values))
        tied = q_values(model, values) >= values[state] - width
        loop = self._arrows.staying(tied & among[state] & ~self._arrows.can_end)
        if (loop != NONE).any():
            raise self._no_values("swing", loop[loop != NONE])

    def _no_values(self, trend: Trend, endless: Indices) -> NoValuesError:
        """The error, naming the states that pay in the loops where `endless` choices end up."""
        looping = self._arrows.recurring(endless)
        paying = looping[self._model.dynamics.expected_reward[looping] != 0]
        states = tuple(np.unique(self._model.state_of_choices()[paying]).tolist())
        return NoValuesError(
            f"at γ = 1 {_WHAT_HAPPENS[trend]} {self._model.states.listed(states)}. "
            "Use a γ below 1, or a horizon",
            trend,
            states,
        )
