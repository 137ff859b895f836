"""Choosing an opponent."""

from collections.abc import Callable, Sequence

from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.menu import menu
from game.ui.panel import Panel
from game.ui.slider import Span, slider

NOISY, USUAL_NOISE = "noisy", 0.2
HABITS = {
    "self": "Self-play: one table plays both seats, and learns from both.",
    "random": "Takes any free cell.",
    "casual": "Wins if it can, else blocks, else takes any cell.",
    NOISY: "Plays perfectly, but a share of its moves are random.",
    "minimax": "Plays perfectly, choosing evenly among the best moves.",
    "first-free": "Always takes the lowest free cell, so it is not symmetric.",
}


def opponent_rows(
    ui: Ui,
    panel: Panel,
    key: str,
    label: str,
    names: Sequence[str],
    chosen: str,
    edit: Callable[[str], object],
    apply: Action,
    tip: str,
) -> None:
    """A menu, and for `noisy` its slider. Each change goes to `edit`, and the last to `apply`."""
    kind, _, noise = chosen.partition(":") if chosen.startswith(f"{NOISY}:") else (chosen, "", "")

    def set_noise(share: float) -> None:
        edit(f"{NOISY}:{share:g}")

    def choose(name: str) -> None:
        if name != kind:
            edit(f"{NOISY}:{USUAL_NOISE}" if name == NOISY else name)
            apply()

    options = {name: "itself" if name == "self" else name for name in (*names, kind)}
    tips = {name: HABITS.get(name, "A saved agent, playing greedily.") for name in options}
    menu(ui, key, panel.labelled(label), options, kind, choose, tip, tips)
    if noise:
        slider(
            ui, f"{key}.noise", panel.row(), "Its noise", float(noise), Span(0, 1), set_noise,
            "The share of its moves that are random instead of perfect.", release=apply,
        )  # fmt: skip
