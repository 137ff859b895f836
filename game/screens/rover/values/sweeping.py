"""A view that sweeps from V₀ = 0, a backup or a sweep at a time, forwards and back."""

from abc import abstractmethod
from functools import partial

from game.screens.rover.cards import Page
from game.screens.rover.derived import Derived, remembered
from game.screens.rover.running import Content, RunningView, speeds
from game.screens.rover.state import RoverState
from game.screens.rover.transitions import Transitions
from game.screens.rover.values.charts import draw_errors, draw_sweep_table
from game.screens.rover.world.scene import Flow, Scene, limits_of
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span
from game.ui.widgets import segmented
from learning.errors import checked_count
from learning.markov.answers import Exact, Solved
from learning.markov.model import Model
from learning.markov.worked_sweeps import (
    MOST_SWEEPS,
    Moment,
    Sweeps,
    moment_of,
    room_for_sweeps,
    swept,
)
from learning.notation import subscript

MOST_STATES_BY_BACKUP = 30
SWEEPS_A_FRAME = 8
UNITS = {"backup": "One state's new value at a time.", "sweep": "Every state's new value at once."}

_moment_of = remembered(moment_of)


class SweepingView(RunningView):
    def __init__(self, state: RoverState) -> None:
        super().__init__(state, speeds(1, 3, 10, 30))
        self.unit = "backup" if len(state.model.states) <= MOST_STATES_BY_BACKUP else "sweep"
        self._sweeps: Derived[Sweeps] = Derived(self.session.jobs)
        self._k, self._to_do = 0, 0  # the sweep, and how many of its backups are still to come
        self._fewest = 0  # a sweep that was typed, beyond those that are worth watching

    @abstractmethod
    def problem(self, solved: Solved) -> tuple[Model, Exact]:
        """What to sweep, and where the sweeps should arrive."""

    @abstractmethod
    def content_at(self, ui: Ui, sweeps: Sweeps, now: Moment) -> Content: ...

    @property
    def sweeps(self) -> Sweeps | None:
        if (solved := self.state.solved) is None:
            return None
        work = partial(swept, *self.problem(solved), solved.horizon, fewest=self._fewest)
        quick = self.state.is_small and self._fewest <= MOST_SWEEPS
        return self._sweeps.get(work, solved, self._fewest, quick=quick)

    @property
    def moment(self) -> Moment | None:
        if (sweeps := self.sweeps) is None:
            return None
        size = len(sweeps.model.states)
        done = max(1, size - self._to_do) if self._k <= sweeps.last else size
        focus = done - 1 if self.unit == "backup" else self.state.selection.state
        return _moment_of(sweeps, min(self._k, sweeps.last), done, focus)

    @property
    def at_start(self) -> bool:
        return self._k == 0

    @property
    def at_end(self) -> bool:
        sweeps, now = self.sweeps, self.moment
        return bool(sweeps and now and (now.k, now.done) == (sweeps.last, len(now.values)))

    def move(self, steps: int) -> None:
        if not ((sweeps := self.sweeps) and (now := self.moment)):
            return
        size = len(now.values)
        backups = (now.k - 1) * size + now.done + steps * (size if self.unit == "sweep" else 1)
        backups = min(sweeps.last * size, max(0, backups))
        self._k, self._to_do = -(-backups // size), -backups % size

    def rush(self) -> None:
        if now := self.moment:
            self.go_to(now.k + 1 + min(SWEEPS_A_FRAME, now.k // 10))

    def reset(self) -> None:
        self._fewest = 0
        self.go_to(0)

    def leave(self) -> None:
        super().leave()
        self._sweeps.abandon()

    def go_to(self, sweep: float) -> None:
        self._k, self._to_do = int(sweep), 0

    def content(self, ui: Ui) -> Content | str:
        sweeps, now = self.sweeps, self.moment
        return self.content_at(ui, sweeps, now) if sweeps and now else ""

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        self.draw_transport(ui, panel)
        last = sweeps.last if (sweeps := self.sweeps) else max(1, self._k)
        k = Adjustable(min(self._k, last), Span(0, last, 1, open_ended=True), self._ask_for)
        tip = "Drag to a sweep, or type a later one. Vₖ is also the value with k steps left."
        panel.slider("rover.sweep", "Sweep k", k, tip)

    def draw_settings(self, ui: Ui, panel: Panel) -> None:
        segmented(ui, "rover.unit", panel.labelled("Step by"), UNITS, self.unit, self._step_by)

    def scene(self, sweeps: Sweeps, now: Moment, transitions: Transitions, exact: str) -> Scene:
        """Values flow along the arrows of the leading action, if those are the ones drawn."""
        focus, taken = (now.backup.state, now.backup.leading) if now.backup else (-1, None)
        flow = None
        is_drawn = taken and max(0, taken.action) == transitions.action_in(focus)
        if taken and is_drawn and self.move_seconds > 0.2:
            values = {term.next_state: term.value for term in taken.terms if not term.ends}
            flow = Flow(focus, values, (now.k, focus), self.move_seconds)
        caption = f"V{subscript(now.k)}"
        if now.done < len(now.values):
            caption += f" up to {sweeps.model.states[focus]}, then V{subscript(now.k - 1)}"
        V = sweeps.iterates.values
        limits = limits_of(V[now.k], V[max(0, now.k - 1)], sweeps.exact.values)
        horizon = f"horizon {sweeps.horizon}" if sweeps.horizon else "infinite horizon"
        return Scene(
            self.state.model, self.session.number, now.values, caption,
            sweeps.exact.values, f"{exact}, {horizon}", limits,
            hidden=focus if self.hidden else -1, transitions=transitions, policy=now.best,
            lit=focus, flow=flow, walker=self.state.parked_rover,
            click=self._inspect, click_tip="Click for its backup.",
        )  # fmt: skip

    def table_page(self, ui: Ui, sweeps: Sweeps, now: Moment) -> Page:
        return Page(
            "Each row is worked out from the one above it.",
            lambda box: draw_sweep_table(ui, box, sweeps, now, self.hidden, self.session.number),
        )

    def error_page(self, ui: Ui, sweeps: Sweeps, now: Moment) -> Page:
        whole = now.k - (now.done < len(now.values) or self.hidden)
        return Page(
            "The largest distance from the exact values. Each sweep shrinks it by γ at least.",
            lambda box: draw_errors(ui, box, sweeps, whole),
        )

    def remark(self, sweeps: Sweeps, now: Moment) -> str:
        """What matters more than the backup on show, if anything does."""
        if sweeps.exact.why_not and now.k == 0:
            return f"{sweeps.exact.why_not} The sweeps can still be watched."
        if sweeps.horizon and now.k > sweeps.horizon:
            return f"These values look {now.k:,} steps ahead, past the horizon of {sweeps.horizon}."
        if not self.at_end or self.hidden:
            return ""
        if sweeps.arrives and sweeps.horizon:
            return f"With horizon {now.k}, V{subscript(now.k)} is the exact answer."
        if sweeps.arrives:
            return f"After {now.k:,} sweeps the values have settled on the exact ones."
        if sweeps.exact.why_not:
            return f"After {now.k:,} sweeps the values have not settled, and they never will."
        return f"After {now.k:,} sweeps the values are still moving."

    def _ask_for(self, sweep: float) -> None:
        k = checked_count("Sweep k", sweep, 0, room_for_sweeps(self.state.model))
        if (sweeps := self.sweeps) is None or k > sweeps.last:
            self._fewest = k
        self.go_to(k)

    def _step_by(self, unit: str) -> None:
        self.unit, self._to_do = unit, 0

    def _inspect(self, state: int) -> None:
        self.state.select(state)
        self.transport.playing, self._k = False, max(1, self.moment.k if self.moment else 1)
        if self.unit == "backup":
            self._to_do = len(self.state.model.states) - 1 - state
