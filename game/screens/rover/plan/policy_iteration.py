"""Policy iteration: evaluate the policy exactly, then improve it, until nothing changes."""

from functools import partial

from game.screens.rover.cards import MATRIX, Page
from game.screens.rover.derived import Derived, remembered
from game.screens.rover.figures import short
from game.screens.rover.plan.actions import q_card
from game.screens.rover.running import Content, RunningView, speeds
from game.screens.rover.state import RoverState
from game.screens.rover.table import TableRow, draw_table, rows_that_fit, states_around
from game.screens.rover.world.marks import action_sign
from game.screens.rover.world.scene import Scene, limits_of
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel
from learning.markov.model import Model
from learning.markov.policy_forms import Policy
from learning.markov.worked_rounds import Rounds, Stage, rounds_of, stage_of
from learning.notation import Working, subscript

_stage_of = remembered(stage_of)


class PolicyIteration(RunningView):
    tip = "Evaluate a policy exactly, improve it, and repeat."
    follows_policy = True

    def __init__(self, state: RoverState) -> None:
        super().__init__(state, speeds(1, 3, 10))
        self._rounds: Derived[Rounds] = Derived(self.session.jobs)
        self._stage = 0

    @property
    def rounds(self) -> Rounds | None:
        if (solved := self.state.solved) is None:
            return None
        return self._rounds.get(partial(rounds_of, solved), solved, quick=self.state.is_small)

    @property
    def stage(self) -> Stage | None:
        if (found := self.rounds) is None:
            return None
        return _stage_of(found, self._stage, self.state.selection.state)

    @property
    def working(self) -> Working | None:
        if not ((stage := self.stage) and stage.backup):
            return None
        takes_max = stage.improves and not self.session.settings.predict
        return stage.backup.working if takes_max else stage.backup.leading.working

    @property
    def at_start(self) -> bool:
        return self._stage == 0

    @property
    def at_end(self) -> bool:
        found = self.rounds
        return self._stage >= 2 * len(found.rounds) if found else bool(self._rounds.refusal)

    def move(self, steps: int) -> None:
        if stage := self.stage:
            self._stage = max(0, stage.number + steps)
        switched = stage.switched if (stage := self.stage) else ()
        if switched and self.state.selection.state not in switched:
            self.state.select(switched[0])  # so that the arithmetic shows why

    def rush(self) -> None:
        self.move(2)

    def reset(self) -> None:
        self._stage = 0

    def leave(self) -> None:
        super().leave()
        self._rounds.abandon()

    def content(self, ui: Ui) -> Content | str:
        if not ((found := self.rounds) and (stage := self.stage)):
            return self._rounds.refusal
        model = found.model
        focus, best = self.state.selection.state, found.rounds[-1].values
        transitions = self.asked_or(self.policy_transitions(stage.policy))
        scene = Scene(
            model, self.session.number, stage.values, f"V of policy π{subscript(stage.round)}",
            best, "Exact best V*, infinite horizon", limits_of(found.rounds[0].values, best),
            hidden=focus if self.hidden else -1, transitions=transitions, policy=stage.policy,
            lit=focus, walker=self.state.parked_rover,
            click=self.state.select, click_tip="Click for its arithmetic.",
        )  # fmt: skip
        left = q_card(ui, self, stage.backup, "the max" if stage.improves else "the policy")
        pages = {
            "Rounds": Page(
                "Each policy and its values. The actions that changed are marked.",
                lambda box: self._draw_rounds(ui, box, found, stage),
            ),
            MATRIX: self.matrix_page(ui, transitions, focus),
        }
        return Content(scene, _sentence(stage), (left, pages))

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        self.draw_transport(ui, panel)
        panel.note("It starts from the policy below.")
        if self.state.horizon:
            panel.note("Policy iteration is for an infinite horizon, so it ignores H.")

    def _draw_rounds(self, ui: Ui, box: Box, found: Rounds, stage: Stage) -> None:
        model, focus, number = found.model, self.state.selection.state, self.session.number
        hidden = focus if self.hidden else -1

        def row(line: int) -> TableRow:
            index = subscript(line // 2)
            earlier = found.rounds[max(0, line - 1) // 2]
            if line % 2:
                V = earlier.values
                return TableRow(f"V{index}", lambda s: "?" if s == hidden else short(number, V[s]))
            choices, before = earlier.improved if line else earlier.choices, earlier.choices
            if choices is None:
                return TableRow(f"π{index}", lambda s: _sign_of_mixture(model, found.start, s))
            near = states_around(focus, len(choices), 48)
            return TableRow(
                f"π{index}",
                lambda s: action_sign(model, int(model.action_of_pair[choices[s]])),
                [s for s in near if before is not None and choices[s] != before[s]],
            )

        lines = range(stage.number + 1)[-rows_that_fit(box) :]
        rows, so_far = [row(line) for line in lines], range(stage.number + 1)
        draw_table(ui, box, model, focus, rows, "rounds", lambda: map(row, so_far))


def _sign_of_mixture(model: Model, policy: Policy, state: int) -> str:
    taken = [pair for pair in model.pairs_of(state) if policy.probability[pair]]
    return "mix" if len(taken) > 1 else action_sign(model, int(model.action_of_pair[taken[0]]))


def _sentence(stage: Stage) -> str:
    if stage.number == 0:
        return "This is the first policy, π₀. Step with → to evaluate it, and again to improve it."
    if not stage.improves:
        policy = f"π{subscript(stage.round)}"
        return f"Evaluate: these are the exact values of following {policy} for ever."
    if not (count := len(stage.switched)):
        return "Improve: no state has a better action, so this policy is the best."
    states = "1 state switches" if count == 1 else f"{count:,} states switch"
    return f"Improve: {states} to the action with the largest Q."
