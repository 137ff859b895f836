"""Pointing at one state of a picture that has too many for each to be a control."""

from collections.abc import Callable

from game.screens.rover.world.scene import Scene
from game.ui.box import Box
from game.ui.controls import Control
from game.ui.interface import Ui

KEY = "rover.picture"


def offer_picture(ui: Ui, scene: Scene, area: Box, state_at: Callable[[float, float], int]) -> None:
    """`state_at` takes shares of the width and the height, and gives −1 where there is no state."""
    controls, last = ui.controls, len(scene.model.states) - 1
    x, y = controls.pointer
    shares = (
        min(0.999999, max(0, share)) for share in ((x - area.x) / area.w, (y - area.y) / area.h)
    )
    state = max(0, scene.lit) if controls.by_keyboard else state_at(*shares)

    def press() -> None:
        if scene.click and state >= 0:
            scene.click(state)

    def walk(name: str) -> bool:
        steps = {"up": 1, "down": -1, "shift+up": 1 + last // 20, "shift+down": -1 - last // 20}
        if scene.click and name in steps:
            scene.click(min(last, max(0, state + steps[name])))
        return name in steps

    tip = "Point at a state to read it. With the keyboard, ↑ and ↓ choose one."
    if ui.offer(Control(KEY, area, tip, press, keys=walk, quiet=True)) and state >= 0:
        at = area.centred(0, 0) if controls.by_keyboard else Box(x, y, 0, 0)
        ui.overlay(lambda: ui.note(scene.tip(state), at, beside=True))
