"""A grid world, drawn as a map."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from learning.figures.curves import number_axis
from learning.figures.panels import AGENT, FAINT, GREEN, INK, colour_scale, set_title, shortened
from learning.markov.dynamics import NO_ACTION, Flags, Floats, owners
from learning.markov.landmarks import commonest, landmarks_of
from learning.markov.layouts import Grid
from learning.markov.model_parts import ModelParts
from learning.notation import write_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WALL, CLIFF, HOLE = "#4b5260", "#8a4b38", "#c0282d"
ROOMY_CELL, SMALLEST_WITH_TEXT, SMALLEST_WITH_ARROWS = 0.8, 0.45, 0.14
MOST_JUMPS = 6


@dataclass(frozen=True)
class GridMap:
    title: str
    model: ModelParts
    grid: Grid
    values: Floats | None = None
    """Without them, the cells show their names and rewards."""
    chosen: Flags | None = None
    """For each pair, whether it gets an arrow."""
    unit: str = "value"
    agent: int | None = None
    span: tuple[float, ...] = ()
    """Other values that its colours must cover."""

    @property
    def cell(self) -> float:
        """Its side, in inches."""
        return min(ROOMY_CELL, 9.5 / self.grid.columns, 8 / self.grid.rows)

    @property
    def inches(self) -> tuple[float, float]:
        width = self.cell * self.grid.columns + (0.9 if self.values is None else 1.7)
        return max(width, 4.6), self.cell * self.grid.rows + 1.8 + 0.3 * bool(self.grid.wind)

    def draw(self, axes: "Axes") -> None:
        self._draw_ground(axes)
        self._draw_landmarks(axes)
        if self.cell >= SMALLEST_WITH_TEXT:
            self._write_in_cells(axes)
        if self.chosen is not None and self.grid.directions and self.cell >= SMALLEST_WITH_ARROWS:
            self._draw_arrows(axes, self.chosen)
        if self.values is None and self.agent is None and not (self.grid.wind or self.grid.cliffs):
            self._draw_jumps(axes)
        if self.agent is not None:
            size = max(5, 32 * self.cell)
            axes.plot(*self._place(self.agent), "o", color=AGENT, mec="white", ms=size, zorder=5)
        if self.grid.wind and self.cell >= SMALLEST_WITH_TEXT:
            top = axes.secondary_xaxis("top")
            top.set_ticks(range(self.grid.columns), self.grid.wind_labels)
            top.set_xlabel("wind")
            top.tick_params(length=0)
        set_title(axes, self.title)
        axes.set_anchor("N")  # or the layout may leave too little room for the title
        axes.set(xlabel="column", ylabel="row")
        axes.set(xlim=(-0.5, self.grid.columns - 0.5), ylim=(self.grid.rows - 0.5, -0.5))
        for axis, count in (axes.xaxis, self.grid.columns), (axes.yaxis, self.grid.rows):
            number_axis(axis, whole=True)
            if count <= 20 and (self.cell >= SMALLEST_WITH_TEXT or count == 1):
                axis.set_ticks(range(count))
        axes.tick_params(length=0, labelsize=9)
        if axes.get_legend_handles_labels()[0]:
            style: dict[str, Any] = {"frameon": False, "fontsize": 9, "handlelength": 1}
            axes.figure.legend(loc="outside lower center", ncols=5, columnspacing=1.2, **style)

    def _place(self, state: int) -> tuple[int, int]:
        row, column = self.grid.cell_of(state)
        return column, row

    def _draw_ground(self, axes: "Axes") -> None:
        from matplotlib.colors import to_rgba

        grid, values, rewards = self.grid, self.values, self.model.state_reward
        if values is None:
            values = np.where(rewards == commonest(rewards), 0, rewards)
        scale = colour_scale(np.append(values, self.span))
        colours = np.tile(to_rgba(WALL), (grid.rows * grid.columns, 1))
        colours[list(grid.cells)] = scale.to_rgba(values)
        colours[list(grid.cliffs)] = to_rgba(CLIFF)
        axes.imshow(colours.reshape(grid.rows, grid.columns, 4), interpolation="none")
        if len({*grid.cells, *grid.cliffs}) < len(colours):
            axes.fill([], [], color=WALL, label="wall")
        if grid.cliffs:
            axes.fill([], [], color=CLIFF, label="cliff")
        if self.cell >= SMALLEST_WITH_ARROWS:
            across, down = np.arange(grid.columns + 1) - 0.5, np.arange(grid.rows + 1) - 0.5
            axes.vlines(across, down[0], down[-1], color="#b9bec8", lw=0.6)
            axes.hlines(down, across[0], across[-1], color="#b9bec8", lw=0.6)
        if self.values is not None:
            gap, thickness = (inches / self.cell / grid.columns for inches in (0.12, 0.14))
            beside = axes.inset_axes((1 + gap, 0, thickness, 1))
            axes.figure.colorbar(scale, cax=beside, label=self.unit)
            number_axis(beside.yaxis)
            beside.tick_params(labelsize=9)

    def _draw_landmarks(self, axes: "Axes") -> None:
        landmarks, starts = landmarks_of(self.model), np.flatnonzero(self.model.start).tolist()
        is_anywhere = len(starts) > max(1, len(self.model.states) // 2)
        half = max(0.45, 0.025 / self.cell)  # on a huge map a single cell could not be seen
        across, down = half * np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]])
        for label, states, colour, style in (
            ("start", [] if is_anywhere else starts, INK, "--"),
            ("goal", landmarks.goals, GREEN, "-"),
            ("hole", landmarks.holes, HOLE, "-"),
        ):
            if states:
                x, y = np.array([self._place(state) for state in states]).T
                outline = np.add.outer(x, across).ravel(), np.add.outer(y, down).ravel()
                axes.plot(
                    *outline, style, color=colour, lw=min(2, 14 * self.cell) / (1 + (style == "--"))
                )
                axes.fill([], [], fc="none", ec=colour, ls=style, lw=1.4, label=label)

    def _write_in_cells(self, axes: "Axes") -> None:
        size, pays = 12.5 * self.cell, landmarks_of(self.model).pays
        usual = commonest(self.model.state_reward)
        room = 6 if self.chosen is None else 4.4  # in characters
        for state, name in enumerate(self.model.states):
            if self.grid.cells[state] in self.grid.cliffs:
                continue
            if self.values is not None:
                text = write_number(self.values[state], figures=3)
            else:
                text, reward = shortened(name, 8), pays.get(state, self.model.state_reward[state])
                if reward and reward != usual:
                    text += f"\n{'+' * int(reward > 0)}{write_number(reward, figures=3)}"
            fitted = size * min(1, room / max(map(len, text.split("\n"))))
            axes.text(*self._place(state), text, ha="center", va="center", size=fitted, color=INK)

    def _draw_arrows(self, axes: "Axes", chosen: Flags) -> None:
        dynamics = self.model.dynamics
        cells = np.array(self.grid.cells)[owners(dynamics.first_pair)]
        kept = chosen & (dynamics.action != NO_ACTION) & ~np.isin(cells, self.grid.cliffs)
        row, column = np.divmod(cells[kept], self.grid.columns)
        down, right = np.array(self.grid.directions)[dynamics.action[kept]].T
        # An arrow starts clear of the value, where there is one. Staying put is a dot below it.
        inner = 0.27 if self.cell >= SMALLEST_WITH_TEXT else 0.0
        x, y = column + inner * right, row + inner * np.where(down | right, down, 1)
        right, down = np.array([right, down]) * (0.47 - inner) / np.hypot(right, down).clip(1)
        in_cells: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "xy"}
        head: dict[str, Any] = {"headwidth": 4, "headlength": 3, "headaxislength": 3}
        axes.quiver(x, y, right, down, color=INK, width=0.04 if inner else 0.08, **in_cells, **head)

    def _draw_jumps(self, axes: "Axes") -> None:
        """Moves that lead further than the next cell."""
        dynamics = self.model.dynamics
        origin = owners(dynamics.first_pair)[owners(dynamics.first_outcome)]
        places = np.array(np.divmod(self.grid.cells, self.grid.columns))
        far = abs(places[:, origin] - places[:, dynamics.next_state]).max(axis=0) > 1
        jumps = set(zip(origin[far], dynamics.next_state[far], dynamics.reward[far], strict=True))
        for state, next_state, reward in sorted(jumps) if len(jumps) <= MOST_JUMPS else []:
            (x, y), (to_x, to_y) = self._place(state), self._place(next_state)
            arrow = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=-0.15", "color": FAINT}
            axes.annotate("", (to_x + 0.3, to_y), (x + 0.3, y), arrowprops=arrow)
            if reward:
                text = f"{'+' * int(reward > 0)}{write_number(reward, figures=3)}"
                axes.text(x, y + 0.28, text, ha="center", va="center", size=11 * self.cell)
