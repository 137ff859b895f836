"""A small model, drawn as states joined by arrows.

Lengths are in inches. A point is a complex number, x + iy, so that multiplying turns it.
"""

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from learning.figures.panels import AGENT, FAINT, INK, colour_scale, set_title, shortened
from learning.markov.dynamics import NO_ACTION, Flags, Floats, owners
from learning.markov.layouts import Graph, Line
from learning.markov.model_parts import ModelParts
from learning.notation import write_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NODES, MOST_ARROWS, MOST_ACTIONS_NAMED = 12, 32, 3
END = -1
_HALF_HEIGHT, _LETTER, _LINE = 0.27, 0.066, 0.145
_WAYS_OUT = [cmath.rect(1, math.radians(angle)) for angle in (90, 270, 180, 0, 45, 135, 225, 315)]
_ALONG = np.linspace(0, 1, 101)
Points = NDArray[Any]
Box = tuple[Any, complex]  # its middle, and half its diagonal


@dataclass(frozen=True)
class Arrow:
    points: Points
    label: str
    label_at: complex
    ends: bool = False

    @property
    def label_box(self) -> Box:
        return self.label_at, _half_text(self.label)


@dataclass(frozen=True)
class Diagram:
    title: str
    model: ModelParts
    values: Floats | None = None
    """Without them, the states show their rewards."""
    chosen: Flags | None = None
    """For each pair, whether its arrows are drawn. By default all are."""
    agent: int | None = None

    @property
    def is_readable(self) -> bool:
        if len(self.model.states) > MOST_NODES or len(self._labels) > MOST_ARROWS:
            return False
        boxes = self._boxes(self._arrows)
        return not any(_overlap(*two) for two in combinations(boxes, 2))

    @property
    def inches(self) -> tuple[float, float]:
        size = self._corners[1] - self._corners[0]
        return max(size.real + 0.2, 4.6), size.imag + 0.9

    def draw(self, axes: "Axes") -> None:
        from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
        from matplotlib.path import Path

        centred: dict[str, Any] = {"ha": "center", "va": "center", "color": INK}
        backing = {"fc": "white", "ec": "none", "pad": 2}
        for arrow in self._arrows:
            path = Path(np.column_stack([arrow.points.real, arrow.points.imag]))
            style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 11, "color": FAINT}
            axes.add_patch(FancyArrowPatch(path=path, **style))
            axes.text(*_xy(arrow.label_at), arrow.label, size=8, bbox=backing, **centred)
            if arrow.ends:
                axes.plot(*_xy(arrow.points[-1]), "s", color=INK, markersize=6)
        numbers = self.model.state_reward if self.values is None else self.values
        colours, half = colour_scale(numbers).to_rgba(numbers), self._half_node
        for state, place in enumerate(self._places):
            is_terminal = self.model.terminal[state]
            shape = f"round,pad=0,rounding_size={0.02 if is_terminal else 0.2}"
            node = FancyBboxPatch(_xy(place - half), *_xy(2 * half), boxstyle=shape)
            node.set(facecolor=colours[state], edgecolor=INK, linewidth=2 if is_terminal else 1)
            if state == self.agent:
                node.set(edgecolor=AGENT, linewidth=4)
            axes.add_patch(node)
            axes.text(*_xy(place), self._node_texts[state], size=9, linespacing=1.3, **centred)
        low, high = self._corners
        axes.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag), aspect="equal")
        axes.set_axis_off()
        axes.set_anchor("N")  # or the layout may leave too little room for the title
        set_title(axes, self.title)

    @cached_property
    def _node_texts(self) -> list[str]:
        names = [shortened(name, 16) for name in self.model.states]
        if self.values is not None:
            below = [f"\nV = {write_number(v, figures=3)}" for v in self.values]
        else:
            below = [f"\nr = {write_number(r)}" if r else "" for r in self.model.state_reward]
        return [name + number for name, number in zip(names, below, strict=True)]

    @cached_property
    def _half_node(self) -> complex:
        widest = max(_half_text(text).real for text in self._node_texts)
        return complex(max(0.3, 1.15 * widest + 0.08), _HALF_HEIGHT)

    @cached_property
    def _labels(self) -> dict[tuple[int, int], str]:
        """For each state and next state that an arrow joins: its actions, chances and rewards."""
        model, dynamics = self.model, self.model.dynamics
        goes_on = ~dynamics.ends | model.terminal[dynamics.next_state]
        target = np.where(goes_on, dynamics.next_state, END)
        lines = defaultdict(list)
        for pair, state in enumerate(owners(dynamics.first_pair).tolist()):
            action = dynamics.action[pair]
            if action == NO_ACTION or (self.chosen is not None and not self.chosen[pair]):
                continue
            outcomes = np.arange(*dynamics.first_outcome[pair : pair + 2])
            for next_state in np.unique(target[outcomes]).tolist():
                these = outcomes[target[outcomes] == next_state]
                name = shortened(model.actions[action], 14) if model.has_actions else ""
                line = _label(name, dynamics.probability[these], dynamics.reward[these])
                lines[state, next_state].append(line)
        return {
            ends: "\n".join(each) if len(each) <= MOST_ACTIONS_NAMED else f"{len(each)} actions"
            for ends, each in lines.items()
        }

    @cached_property
    def _is_row(self) -> bool:
        """A line of states stays one unless an arrow skips a state."""
        steps = (abs(state - to) for state, to in self._labels if to != END)
        return isinstance(self.model.layout, Line) and max(steps, default=0) <= 1

    @cached_property
    def _places(self) -> list[complex]:
        """As the layout says, or else in a ring; spread so that nodes and labels have room."""
        layout, size = self.model.layout, len(self.model.states)
        label = max((_half_text(text).real for text in self._labels.values()), default=0)
        node = 2 * self._half_node.real
        joined = [ends for ends in self._labels if ends[1] not in (ends[0], END)]
        if self._is_row:
            return [complex(state * max(node + 0.55, 2 * label + 0.45)) for state in range(size)]
        places = [-cmath.rect(1, -math.tau * state / size) for state in range(size)]
        if isinstance(layout, Graph) and len(set(layout.positions)) == size > 1:
            places = [complex(x, -0.6 * y) for x, y in layout.positions]
        nearest = min((abs(a - b) for a, b in combinations(places, 2)), default=1)
        farthest = max((abs(a - b) for a, b in combinations(places, 2)), default=1)
        spread = 1.9 * math.sqrt(label * len(joined))  # many labels need more room
        scale = min(max((node + 0.6 + 1.5 * label) / nearest, spread / farthest), 12 / farthest)
        return [place * scale for place in places]

    @cached_property
    def _arrows(self) -> list[Arrow]:
        places, arrows, taken = self._places, [], defaultdict(list)
        for (state, next_state), label in self._labels.items():
            if next_state not in (state, END):
                arrows.append(self._between(state, next_state, label))
                taken[state].append(_unit(arrows[-1].points[0] - places[state]))
                taken[next_state].append(_unit(arrows[-1].points[-1] - places[next_state]))

        between, arrows = arrows, []
        is_row, middle = self._is_row, sum(places) / len(places)

        def free_way(state: int) -> complex:
            outwards = 0 if is_row or len(places) < 3 else places[state] - middle
            ways = sorted(_WAYS_OUT, key=lambda way: -(way.conjugate() * outwards).real)

            def room(way: complex) -> float:
                return min([1.0, *(abs(way - other) for other in taken[state])])

            taken[state].append(way := max(ways, key=room))
            return way

        for (state, next_state), label in self._labels.items():
            if next_state == state:
                arrows.append(self._loop(state, free_way(state), label))
            elif next_state == END:
                arrows.append(self._stub(state, free_way(state), f"{label}\n(the end)", ends=True))
        if len(starts := np.flatnonzero(self.model.start).tolist()) == 1:
            arrows.append(self._stub(starts[0], free_way(starts[0]), "start", ends=False))
        return arrows + (between if is_row else self._with_labels_apart(between, arrows))

    def _between(self, state: int, next_state: int, label: str) -> Arrow:
        """It bends to its left if an arrow comes back, or if a state is in its way."""
        start, end = self._places[state], self._places[next_state]
        left, straight = 1j * _unit(end - start), start + (end - start) * _ALONG
        others = [p for at, p in enumerate(self._places) if at not in (state, next_state)]
        bend = 0.2 if (next_state, state) in self._labels else 0.0
        arch = left * 4 * _ALONG * (1 - _ALONG)
        for wider in bend, *np.arange(0.5, 2, 0.25):
            if all(self._is_outside(straight + wider * arch, p, 0.08).all() for p in others):
                bend = wider
                break
        points = straight + bend * arch
        clear = self._is_outside(points, start) & self._is_outside(points, end)
        shown = points[clear] if clear.sum() > 1 else points
        if self._is_row:
            is_tight = 2 * _half_text(label).real > abs(shown[-1] - shown[0])
            rise = max(bend, _HALF_HEIGHT - 0.03) if bend or is_tight else 0
            return Arrow(shown, label, _beyond(straight[50] + left * rise, left, label))
        return Arrow(shown, label, shown[len(shown) // 2])

    def _with_labels_apart(self, arrows: list[Arrow], fixed: list[Arrow]) -> list[Arrow]:
        """Each label goes on its arrow or beside it, wherever it hides least."""
        boxes = self._boxes(fixed)
        placed = []
        for arrow in arrows:
            others = np.concatenate([[], *(a.points for a in arrows + fixed if a is not arrow)])
            half, options = _half_text(arrow.label), []
            left = 1j * _unit(arrow.points[-1] - arrow.points[0])
            for share in 0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8:
                on = arrow.points[int(share * len(arrow.points))]
                for at in _beyond(on, left, arrow.label), on, _beyond(on, -left, arrow.label):
                    covered = sum(_overlap((at, half), box) for box in boxes)
                    # Beside its arrow, it must be well clear of any other that it could be for.
                    gap = 0.05 if at == on else 0.3
                    crossed = np.sum(_overlap((at, half), (others, complex(gap, gap))))
                    options.append(((covered, crossed), at))
            placed.append(replace(arrow, label_at=min(options, key=lambda each: each[0])[1]))
            boxes.append(placed[-1].label_box)
        return placed

    def _boxes(self, arrows: list[Arrow]) -> list[Box]:
        """Those of the states, and of the labels of these arrows."""
        nodes = [(place, self._half_node) for place in self._places]
        return nodes + [arrow.label_box for arrow in arrows]

    def _loop(self, state: int, way: complex, label: str) -> Arrow:
        edge = self._edge(state, way)
        points = edge + way * (0.14 - 0.19 * np.exp(-1j * math.tau * _ALONG))
        points = points[self._is_outside(points, self._places[state])]
        return Arrow(points, label, _beyond(edge + 0.33 * way, way, label))

    def _stub(self, state: int, way: complex, label: str, ends: bool) -> Arrow:
        """A short arrow out to the end of the episode, or in from its start."""
        points = self._edge(state, way) + way * 0.38 * _ALONG
        label_at = _beyond(points[-1] + 0.05 * way, way, label)
        return Arrow(points if ends else points[::-1], label, label_at, ends)

    def _edge(self, state: int, way: complex) -> complex:
        ray = self._places[state] + way * 1.5 * _ALONG
        return complex(ray[self._is_outside(ray, self._places[state])][0])

    def _is_outside(self, points: Points, place: complex, gap: float = 0.01) -> Flags:
        away, half = points - place, self._half_node + complex(gap, gap)
        return np.asarray((away.real / half.real) ** 4 + (away.imag / half.imag) ** 4 > 1)

    @cached_property
    def _corners(self) -> tuple[complex, complex]:
        boxes = self._boxes(self._arrows)
        corners = [middle + side * half for middle, half in boxes for side in (-1, 1)]
        points = np.concatenate([corners, *(arrow.points for arrow in self._arrows)])
        low = complex(points.real.min(), points.imag.min())
        return low - 0.1 - 0.1j, complex(points.real.max(), points.imag.max()) + 0.1 + 0.1j


def _label(action: str, chances: Floats, rewards: Floats) -> str:
    """As `right: 0.5, r = 1`. Where the reward varies, it is the mean."""
    chance, varies = chances.sum(), bool(np.ptp(rewards))
    reward = round(chances @ rewards / chance, 12) if varies else rewards[0]
    odds = "" if action and math.isclose(chance, 1) else write_number(chance, figures=3)
    pays = f", {'mean ' * varies}r = {write_number(reward, figures=3)}" if reward or varies else ""
    action = f"a = {action}" if action.isdigit() else action
    return ": ".join(filter(None, (action, odds))) + pays


def _half_text(text: str) -> complex:
    lines = text.split("\n")
    return complex(_LETTER * max(map(len, lines)), _LINE * len(lines)) / 2


def _overlap(one: Box, other: Box) -> Any:
    apart, reach = one[0] - other[0], one[1] + other[1]
    return (abs(apart.real) < reach.real) & (abs(apart.imag) < reach.imag)


def _beyond(point: complex, way: complex, text: str) -> complex:
    """Where the middle of a text goes, so that it lies just past `point`."""
    half = _half_text(text)
    return point + way * (0.04 + abs(way.real) * half.real + abs(way.imag) * half.imag)


def _unit(step: complex) -> complex:
    return step / abs(step)


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
