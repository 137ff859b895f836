"""What a learner knows, as a scene for the world to draw, and how two worlds share the room."""

from dataclasses import replace

from game.screens.rover.derived import remembered
from game.screens.rover.world.marks import heading_of
from game.screens.rover.world.scene import Scene, TrailStep, Walker
from game.ui.box import Box
from game.ui.theme import GAP
from learning.markov.drilling import Drilling
from learning.markov.layouts import Grid, Line
from learning.markov.learners.setup import is_bandit
from learning.markov.learners.snapshots import Snapshot
from learning.markov.model import Model
from learning.markov.rows import mean_rewards
from learning.notation import counted

LEGEND_AND_MARGINS = 28, 44  # what a world's card takes of its width and its height
ROOMY_GRID, ROOMY_WORLD, TALL_LINE = 900, 500, 200
LOWEST_BANDIT = 140

_true_means = remembered(mean_rewards)


def learners_scene(bare: Scene, now: Snapshot, seed: int, seconds: float) -> Scene:
    """`bare` has the model, the captions and what a click does."""
    model, walker = bare.model, bare.walker
    if now.lesson:
        state, action, _, next_state, _ = now.lesson.step
        moves = next_state >= 0 and not model.terminal[state]
        walker = Walker(
            next_state if moves else state, state if moves else None, (seed, now.steps),
            seconds, heading_of(model, action),
        )  # fmt: skip
    elif now.best_path and (model.start > 0).sum() == 1:
        walker = Walker(now.best_path[0])
    trail = [
        TrailStep(each.step.state, each.step.next_state, each.step.action, each.exploratory)
        for each in now.trail
    ]
    return replace(
        bare,
        values=now.values,
        exact=now.exact,
        q=now.q if model.has_actions else None,
        policy=now.policy,
        walker=walker,
        trail=trail,
        path=now.path if now.steps else (),
        best_path=now.best_path,
        exact_q=_true_means(model) if is_bandit(model) else None,
        tries=now.tries,
    )


def your_scene(bare: Scene, drilling: Drilling) -> Scene:
    """The true means are not shown, or there would be nothing to find out."""
    trail = [TrailStep(0, 0, action, False) for action in drilling.actions[-1:]]
    return replace(
        bare,
        caption=f"You: {counted(len(drilling.actions), 'drill')}",
        values=drilling.q.max(axis=1),
        q=drilling.q,
        tries=drilling.tries,
        trail=trail,
        walker=Walker(0, 0, len(drilling.actions)),
        key="rover.you",
    )


def pared_for(place: Box, scene: Scene) -> Scene:
    """Without what half the room is too little for."""
    layout = scene.model.layout
    if place.w < (ROOMY_GRID if isinstance(layout, Grid) else ROOMY_WORLD):
        scene = replace(scene, exact=None)
    return replace(scene, q=None) if isinstance(layout, Line) and place.h < TALL_LINE else scene


def two_places(box: Box, model: Model) -> list[Box]:
    """Side by side, or one above the other if that gives each state more room."""
    beside, above = box.columns(2, GAP), box.rows(2, GAP / 2)
    if not isinstance(grid := model.layout, Grid):
        is_a_long_row = is_bandit(model) or (isinstance(grid, Line) and len(model.states) > 5)
        is_too_low = is_bandit(model) and above[0].h < LOWEST_BANDIT
        return above if is_a_long_row and not is_too_low else beside

    def cell_size(places: list[Box]) -> float:
        across, down = LEGEND_AND_MARGINS
        return min((places[0].w - across) / grid.columns, (places[0].h - down) / grid.rows)

    return max(beside, above, key=cell_size)
