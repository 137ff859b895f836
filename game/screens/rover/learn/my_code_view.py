"""How the user's own learner is shown: its world, its verdict, and its rows in the panel."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from game.screens.rover.cards import Page, Pages, draw_note
from game.screens.rover.derived import remembered
from game.screens.rover.learn.my_code import MyCode
from game.screens.rover.learn.narration import step_in_words
from game.screens.rover.learn.pages import table_page
from game.screens.rover.world.marks import heading_of
from game.screens.rover.world.scene import LONGEST_TRAIL, Scene, TrailStep, Walker
from game.ui.box import Box
from game.ui.controls import Callback
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.scrolling import scrolling
from game.ui.theme import CARD_RADIUS, GAP, SMALL, TIGHT
from game.ui.widgets import button
from learning.errors import InputError
from learning.notation import counted, write_number

KEY = "rover.mine"
_known_after = remembered(lambda run, steps: run.known_after(steps))


def scene_of(mine: MyCode, steps: int, bare: Scene, ours: Scene, hidden: bool) -> Scene:
    """`ours` lends its scale and its pace."""
    bare = replace(bare, key=KEY, caption=f"Yours: {mine.name}", limits=ours.limits)
    if not (run := mine.run):
        return bare
    model, (values, q, best) = bare.model, _known_after(run, steps)
    oldest = max(0, steps - LONGEST_TRAIL)
    recent = run.steps[oldest:steps]
    begun = max((at + 1 for at, step in enumerate(recent[:-1]) if step.terminated), default=0)
    trail = [
        TrailStep(step.state, step.next_state, step.action, at in run.explored)
        for at, step in enumerate(recent[begun:], oldest + begun)
    ]
    walker, lit = Walker(run.steps[0].state) if run.steps else bare.walker, -1
    if trail:
        last = trail[-1]
        seconds, lit = ours.walker.seconds if ours.walker else 0.7, last.state
        walker = Walker(last.next_state, lit, (run, steps), seconds, heading_of(model, last.action))
    secret = wrong.state if hidden and (wrong := mine.wrong_at(steps)) else -1
    return replace(
        bare, values=values, q=q, policy=best, walker=walker, trail=trail, lit=lit, hidden=secret
    )


def captioned(ui: Ui, box: Box, caption: str) -> Box:
    """A world's own caption names its values, so one without any needs this. Gives its room."""
    ui.fill(box, ui.theme.card, CARD_RADIUS)
    heading, room = box.cut_top(22)
    ui.text(caption, heading.inset(GAP + 2, 0), SMALL, elide=True)
    return room


def mark_wrong_update(ui: Ui, mine: MyCode, steps: int, tiles: list[Box]) -> None:
    if tiles and (wrong := mine.first_wrong) and wrong.step <= steps:
        ui.outline(tiles[wrong.state], ui.theme.bad, 4, 3)


def in_words(mine: MyCode, steps: int, scene: Scene) -> str:
    if not (mine.run and mine.run.steps):
        is_running = mine.report is None
        return f"Running {mine.name}…" if is_running else "Save the file, and it runs again."
    if steps == 0 and mine.first_wrong:
        return "Press First wrong update to see where yours goes wrong, with the right arithmetic."
    if steps == 0:
        return "Your learner and ours each have a copy of the world. Press Run, or step with →."
    step = mine.run.steps[min(steps, mine.length) - 1]
    reward, next_state = scene.number(step.reward), None if step.terminated else step.next_state
    seen = step_in_words(scene.model, "yours", step.state, step.action, reward, next_state)
    if wrong := mine.wrong_at(steps):
        found = wrong.difference
        yours, right = (write_number(x, figures=4) for x in (found.yours, found.right))
        should = "It should be:" if found.workings else f"It should be {right}."
        return f"{seen} It set {found.subject} to {yours}. {should}"
    written = mine.run.written_at(steps)
    if len(written) == 1:
        seen += f" It set {written[0][0]} to {scene.number(written[0][1])}."
    else:
        seen += f" It changed {counted(len(written), 'value') if written else 'nothing'}."
    return seen + " That is as far as it was recorded." * (steps >= mine.length)


def pages_of(ui: Ui, mine: MyCode, scene: Scene) -> Pages:
    pages = {"Verdict": Page("What the check finds.", partial(_draw_report, ui, mine))}
    if scene.q is not None:
        pages["Your Q"] = table_page(ui, scene, scene.q, "Q")
    return pages


def _draw_report(ui: Ui, mine: MyCode, box: Box) -> None:
    if (report := mine.report) is None:
        draw_note(ui, box, f"Running {mine.name}…")
        return
    with scrolling(ui, f"{KEY}.report", box) as column:
        panel, theme = Panel(ui, column), ui.theme
        colour, icon = (theme.good, "check") if report.right else (theme.bad, "warning")
        panel.banner(report.mistake or report.summary, colour, icon)
        if report.mistake and not mine.first_wrong:  # else the update itself is the evidence
            panel.note(report.summary, theme.text)
        if report.line:
            panel.note(report.line, theme.text)
        if wrong := mine.first_wrong:
            panel.note(f"Its first wrong update here is at step {wrong.step:,}.", theme.text)
            panel.note("Our rover takes its own random route, so its values are not a correction.")
        elif mine.run:
            recorded = counted(mine.length, "step")
            panel.note(f"That is on the check's own models. Here it was recorded for {recorded}.")
        if not report.right and mine.run and not wrong and report.case:
            panel.note("valuelab check shows the smallest case that goes wrong.")


def draw_chooser(panel: Panel, mine: MyCode, use: Callback[Path]) -> None:
    def run() -> None:
        if not (typed := mine.typed_path.strip().strip("\"'")).lower().endswith(".py"):
            raise InputError("Type the path of a .py file, or drop the file on the window.")
        use(Path(typed).expanduser())

    if panel.fold(
        f"{KEY}.fold", "Use my own code", "Let a learner that you wrote drive the rover."
    ):
        keep, tip = partial(setattr, mine, "typed_path"), "Run this file, and again at each save."
        hint = "The path of a .py file"
        panel.ask(f"{KEY}.path", mine.typed_path, keep, ("Check", run), tip, hint)
        panel.note("Or drop the file on the window. For a skeleton: valuelab check --starter sarsa")


def draw_rows(panel: Panel, mine: MyCode, go_to: Callback[int], use: Callback[None]) -> None:
    ui, (find, close) = panel.ui, panel.row().columns([3, 2], TIGHT)
    press = partial(go_to, wrong.step) if (wrong := mine.first_wrong) else None
    tip = "Go to the first update of yours that differs from the method's rule."
    button(ui, f"{KEY}.wrong", find, "First wrong update", press, tip)
    button(ui, f"{KEY}.close", close, "Close code", partial(use, None), "Stop running your file.")
