"""Play, pause, step, back, reset and speed: the same for everything that runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.theme import TIGHT
from game.ui.widgets import button


class Speed(NamedTuple):
    label: str
    steps_a_second: float


FLAT_OUT = Speed("Flat out", math.inf)


@dataclass
class Transport:
    speeds: Sequence[Speed]
    gear: int = 0
    playing: bool = False
    _owed: float = 0

    @property
    def speed(self) -> Speed:
        return self.speeds[self.gear]

    def toggle(self) -> None:
        self.playing = not self.playing
        self._owed = 1  # the first step comes at once

    def shift(self, gear: int) -> None:
        self.gear = min(len(self.speeds) - 1, max(0, gear))

    def steps_due(self, dt: float) -> int:
        """How many steps `dt` seconds call for. Flat out, the screen sets its own pace: 0."""
        if not self.playing or math.isinf(self.speed.steps_a_second):
            return 0
        due, self._owed = divmod(self._owed + dt * self.speed.steps_a_second, 1)
        return int(due)


def transport_rows(
    ui: Ui,
    panel: Panel,
    transport: Transport,
    unit: str,
    *,
    step: Action | None,
    back: Action | None,
    reset: Action | None,
    can_play: bool = True,
) -> None:
    """The buttons and the speed. `unit` names one step, as "move". Stepping pauses."""

    def pausing(action: Action | None) -> Action | None:
        def act() -> None:
            transport.playing = False
            if action:
                action()

        return act if action else None

    boxes = panel.row(34).columns([2.4, 1, 1, 1], TIGHT)
    label, icon = ("Pause", "pause") if transport.playing else ("Run", "play")
    toggle = transport.toggle if can_play or transport.playing else None
    button(
        ui, "transport.play", boxes[0], label, toggle, "Run at the chosen speed, or pause.",
        icon=icon, kind="primary", shortcut="space", meaning="Run or pause",
    )  # fmt: skip
    others = (
        ("back", back, f"Back one {unit}", "left|page up"),
        ("step", step, f"Forward one {unit}", "right|page down"),
        ("reset", reset, "Start again", "r"),
    )
    for (name, action, meaning, keys), box in zip(others, boxes[1:], strict=True):
        button(
            ui, f"transport.{name}", box, "", pausing(action), f"{meaning}.",
            icon=name, shortcut=keys, meaning=meaning,
        )  # fmt: skip
    gears = {gear: speed.label for gear, speed in enumerate(transport.speeds)}
    tip = "How fast it runs. The results are the same at every speed.  (− and +)"
    menu(
        ui, "transport.speed", panel.labelled("Speed"), gears, transport.gear, transport.shift, tip
    )
    ui.shortcut("+|=", "Faster", lambda: transport.shift(transport.gear + 1), "transport.speed")
    ui.shortcut("-", "Slower", lambda: transport.shift(transport.gear - 1), "transport.speed")
