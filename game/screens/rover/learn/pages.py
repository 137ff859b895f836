"""The pages of the Learn view's cards: what the learner knows, and what only we know."""

from collections.abc import Callable, Sequence
from functools import partial

from game.screens.rover.cards import Page, Pages, draw_note
from game.screens.rover.learn.charts import draw_errors, draw_plan, draw_updates
from game.screens.rover.learn.race import BackgroundRace
from game.screens.rover.learn.race_charts import draw_findings, draw_race
from game.screens.rover.learn.source_card import draw_source
from game.screens.rover.plan.actions import draw_q_table
from game.screens.rover.world.scene import Scene
from game.screens.screen import Session
from game.ui.box import Box
from game.ui.chart import Series
from game.ui.controls import Action
from game.ui.interface import Ui
from game.ui.theme import Colour
from learning.markov.dynamics import Floats
from learning.markov.learners.method import Method
from learning.markov.learners.snapshots import Snapshot
from learning.markov.learners.source_lines import lines_of
from learning.markov.learners.updates import Change
from learning.markov.races.experiments import Experiment
from learning.markov.races.race import Race
from learning.notation import write_number

SHORTEST_PLAYED_STEP = 0.2  # seconds; in less, the lines would only flicker
RACE_TIP = (
    "The same methods over many fresh runs. A band holds the middle half of the runs, and a dashed "
    "line is the exact figure that a method tends to."
)


def code_page(ui: Ui, method: Method, now: Snapshot, scene: Scene, hidden: bool) -> Page:
    def draw(box: Box) -> None:
        walker, played = scene.walker, 1.0
        if walker and now.lesson and walker.seconds >= SHORTEST_PLAYED_STEP:
            played = ui.motion.appear(("code", walker.move), walker.seconds, steadily=True)
        figure = partial(write_number, figures=3)
        ran = lines_of(scene.model, method, now.lesson, figure) if now.lesson else []
        draw_source(ui, box, method, ran, played, hidden)

    return Page("The function that is running, with what each line gave in this step.", draw)


def updates_page(
    ui: Ui,
    session: Session,
    now: Snapshot,
    shown: Change | None,
    choose: Callable[[Change], object],
) -> Page:
    def draw(box: Box) -> None:
        if now.changes:
            draw_updates(ui, box, session, now.changes, shown, choose)
        else:
            draw_note(ui, box, "Each update will be listed here.")

    return Page("The latest updates. Click one to see it below.", draw)


def table_page(ui: Ui, scene: Scene, table: Floats, what: str) -> Page:
    focus, hidden = max(0, scene.lit), scene.hidden >= 0
    return Page(
        f"The learner's {what} for each state and action, with the largest marked.",
        lambda box: draw_q_table(ui, box, scene.model, table, focus, hidden, scene.number),
    )


def table_pages(ui: Ui, now: Snapshot, scene: Scene) -> Pages:
    if now.q is not None:
        return {"Q": table_page(ui, scene, now.q, "Q")}
    if now.probabilities is not None:
        return {"Policy": table_page(ui, scene, now.probabilities, "probability")}
    return {}


def plan_page(ui: Ui, scene: Scene, earned: Callable[[], Floats | None]) -> Page:
    tip = "What it expects of its best actions, beside what they earn in the true model."
    return Page(tip, lambda box: draw_plan(ui, box, scene, earned()))


def error_page(
    ui: Ui, snapshots: Sequence[Snapshot], labels: Sequence[str], colours: Sequence[Colour]
) -> Page:
    def draw(box: Box) -> None:
        names = labels if len(labels) > 1 else ["Largest error"]
        curves = [
            Series(f"{name} {write_number(now.errors[1][-1], figures=3)}", *now.errors, colour)
            for now, name, colour in zip(snapshots, names, colours, strict=True)
            if now.errors
        ]
        draw_errors(ui, box, curves)

    return Page("The largest distance of a learned value from the exact one, in this run.", draw)


def experiment_pages(
    ui: Ui, experiment: Experiment, race: Race, running: BackgroundRace, close: Action
) -> Pages:
    def draw(index: int, box: Box) -> None:
        draw_race(ui, draw_findings(ui, box, experiment, close), running, index)

    titles = [experiment.title, *(measure.title for measure in race.measures[1:])]
    return {title: Page(RACE_TIP, partial(draw, index)) for index, title in enumerate(titles)}
