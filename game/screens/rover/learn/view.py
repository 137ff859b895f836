"""Learn: methods that see only their own steps, alone or two side by side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.screens.rover.cards import Page, Pages
from game.screens.rover.learn import choice_rows, my_code_view, pages
from game.screens.rover.learn.choices import Choices
from game.screens.rover.learn.experiment import OpenExperiment, draw_experiment_menu
from game.screens.rover.learn.narration import (
    chances_in_words,
    drilling_in_words,
    lesson_in_words,
)
from game.screens.rover.learn.race import BackgroundRace, race_of
from game.screens.rover.learn.race_charts import draw_race, line_colour
from game.screens.rover.learn.run import MOST_STATES_JUDGED, setups_of
from game.screens.rover.learn.scenes import learners_scene, pared_for, two_places, your_scene
from game.screens.rover.learn.stepping import SteppingLearners
from game.screens.rover.learn.walls import build_wall, offer_walls
from game.screens.rover.running import Content
from game.screens.rover.state import RoverState
from game.screens.rover.transitions import Transitions
from game.screens.rover.world.drawing import draw_world
from game.screens.rover.world.scene import Scene, limits_of
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.theme import CARD_RADIUS, GAP, Colour
from game.ui.transport import FLAT_OUT
from learning.errors import as_sentence
from learning.markov.answers import Solved
from learning.markov.drilling import Drilling
from learning.markov.editing.plain_grid import is_paintable
from learning.markov.learners.setup import is_bandit
from learning.markov.learners.snapshots import Snapshot
from learning.markov.learners.targets import whose_values
from learning.notation import Working, counted

KEYS = "rover", "rover.second"


class LearnView(SteppingLearners):
    tip = "Learn from experience, without being told the model."
    has_horizon = False
    folds_policy = True

    def __init__(self, state: RoverState) -> None:
        self._experiment = OpenExperiment(state) if state.experiment else None
        choices = self._experiment.choices if self._experiment else Choices.suiting(state.model)
        super().__init__(state, choices)
        if self._experiment:  # what it finds takes thousands of steps to show
            self.transport.choose_speed(self.transport.speeds.index(FLAT_OUT) - 1)
        self.race, self._race_seed = BackgroundRace(self.session.jobs), self.session.next_seed()
        self._drilling: Drilling | None = None
        self._drilled_at = -1  # the step at which you last drilled
        self._builds_walls = True
        if state.code and state.code.exists():
            self.use_code(state.code)

    @property
    def experiment(self) -> OpenExperiment | None:
        """It closes when the methods, or their settings, are no longer its own."""
        opened = self._experiment
        if opened and opened.entrants != self.choices.entrants(self.state.model):
            self._close_experiment()
        return self._experiment

    @property
    def drilling(self) -> Drilling | None:
        """Your own tries, which do not outlast the bandit that they were made on."""
        drilling = self._drilling
        return drilling if drilling and drilling.model is self.state.model else None

    @property
    def working(self) -> Working | None:
        return None if self._is_your_turn else super().working

    @property
    def _is_your_turn(self) -> bool:
        return self.drilling is not None and self._drilled_at == self.run.wanted

    @property
    def _paints(self) -> bool:
        draft = self.state.history.draft
        return self._builds_walls and is_paintable(draft) and not draft.wrong_rows

    def reset(self) -> None:
        super().reset()
        self._set_drilling(self.drilling is not None)

    def leave(self) -> None:
        super().leave()
        self.race.abandon()
        self.mine.stop()

    def places(self, subject: Box) -> Sequence[Box]:
        if self.experiment:
            return subject.rows([2, 3], GAP)
        lower, world = subject.cut_bottom(min(280, max(212, 0.39 * subject.h)), GAP)
        # The wider card is for our code.
        shares: list[float] = [3, 2] if subject.w < 900 else [5, 4]
        return world, *lower.columns(shares[::-1] if self.state.code else shares, GAP)

    def content(self, ui: Ui) -> Content | str:
        solved, snapshots, focus = self.state.solved, self.snapshots, self.choices.focus
        if not (solved and snapshots):
            return self.typed.refusal if self.typed.text else self.run.refusal
        scenes = [self._scene(solved, side, now) for side, now in enumerate(snapshots)]
        limits = limits_of(*(array for each in snapshots for array in (each.values, each.exact)))
        scenes = [replace(scene, limits=limits) for scene in scenes]
        now, scene = snapshots[focus], scenes[focus]
        if self.state.code:
            return self._beside_my_code(ui, now, scene)
        if opened := self.experiment:
            self.race.follow(lambda: opened.race, self._race_seed, opened, waits=False)
            shown = opened.experiment, opened.race, self.race, self._close_experiment
            cards = [pages.experiment_pages(ui, *shown)]
        else:
            cards = [self._its_pages(ui, now, scene), self._our_pages(ui, solved, now, scene)]
        if drilling := self.drilling:
            yours = your_scene(self._clickable_scene(), drilling)
            scenes = [yours, replace(scene, exact=None, exact_q=None, limits=None)]
        return Content(scenes[0], self._sentence(now), cards, *scenes[1:])

    def draw_scenes(self, ui: Ui, box: Box, content: Content) -> None:
        scenes = [content.scene, content.beside] if content.beside else [content.scene]
        places = two_places(box, self.state.model) if content.beside else [box]
        colours = self._colours(ui)
        if self.drilling or self.state.code:
            colours = [ui.theme.text, colours[self.choices.focus]]
        for scene, place, colour in zip(scenes, places, colours, strict=False):
            is_bare = scene.key == my_code_view.KEY and scene.values is None
            room = my_code_view.captioned(ui, place, scene.caption) if is_bare else place
            tiles = draw_world(ui, room, pared_for(room, scene) if content.beside else scene)
            if self._paints:
                offer_walls(ui, self.state, scene.key, tiles)
            if scene.key == my_code_view.KEY:
                my_code_view.mark_wrong_update(ui, self.mine, self.run.wanted, tiles)
            if content.beside:  # in the colour of its line in the charts
                ui.outline(place, colour, CARD_RADIUS, 2)

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        state, choices, model = self.state, self.choices, self.state.model
        draw_experiment_menu(panel, state, self.experiment)
        if self.experiment and state.is_edited:
            panel.note("The chart is of the book's world, without your edits.", ui.theme.warning)
        choice_rows.draw_methods(panel, state, choices, self.choose)
        self.draw_transport(ui, panel)
        if state.code:
            my_code_view.draw_rows(panel, self.mine, self._go_to, self.use_code)
        elif is_bandit(model):
            tip = "Choose the sites yourself, with the true means hidden, and compare your regret."
            on = self.drilling is not None
            panel.switch("rover.drill", "Drill yourself", on, self._set_drilling, tip)
        elif model.extent.can_end or self.typed.text or not choices.is_episodic(model):
            self.draw_finish_button(ui, panel, self.finish_episode)
        if choices.separate:
            panel.note(f"Settings of {choices.labels(model)[choices.focus]} alone:")
        self._draw_numbers(panel, choice_rows.FIRST_ROWS)
        if not state.code:
            self._draw_notes(panel)

    def draw_settings(self, ui: Ui, panel: Panel) -> None:
        if self.state.code:
            panel.note("Close your code to change how our method explores and starts.")
            return
        self._draw_numbers(panel, choice_rows.FOLDED_ROWS)
        choice_rows.draw_ways_of_acting(panel, self.state, self.choices)
        if self.can_replay:
            self.typed.draw_field(ui, panel, "Gives its updates, learned afresh.", self.show_typed)

    def draw_change_rows(self, ui: Ui, panel: Panel) -> None:
        if self.state.code:
            return
        if is_paintable(self.state.history.draft):
            tip = "Click a cell to build or remove a wall. Off, a click chooses it for the sliders."
            toggle = partial(setattr, self, "_builds_walls")
            panel.switch("rover.walls", "A click builds a wall", self._builds_walls, toggle, tip)
        tip = (
            "When a wall, a reward or a probability changes, the learner goes on with what it "
            "knows. Off, it learns the same number of steps afresh, as it does for a new γ."
        )
        panel.switch("rover.keep", "Keep what was learned", self.keeps, self.set_keeps, tip)

    def draw_last_rows(self, ui: Ui, panel: Panel) -> None:
        if not self.state.code:
            my_code_view.draw_chooser(panel, self.mine, self.use_code)

    def use_code(self, file: Path | None) -> None:
        super().use_code(file)
        self._close_experiment()
        self._set_drilling(False)

    def _go_to(self, step: int) -> None:
        self.transport.playing = False
        self.move(step - self.run.wanted)

    def _beside_my_code(self, ui: Ui, now: Snapshot, ours: Scene) -> Content:
        mine, steps, method = self.mine, now.steps, self.choices.method
        yours = my_code_view.scene_of(mine, steps, self._clickable_scene(), ours, self.hidden)
        ours = replace(ours, caption=f"Ours: {method.title}")
        # Our rover is elsewhere, so its numbers would read as the correction of a wrong update.
        shown = replace(now, lesson=None) if mine.wrong_at(steps) else now
        cards = [
            my_code_view.pages_of(ui, mine, yours),
            {"Our code": pages.code_page(ui, method, shown, ours, self.hidden)}
            | {f"Our {name}": page for name, page in pages.table_pages(ui, now, ours).items()},
        ]
        return Content(yours, my_code_view.in_words(mine, steps, yours), cards, ours)

    def _draw_numbers(self, panel: Panel, rows: dict[str, choice_rows.Row]) -> None:
        state, choices = self.state, self.choices
        setups = setups_of(state.solved, choices.entrants(state.model)) if state.solved else []
        choice_rows.draw_numbers(panel, state, choices, setups, rows)

    def _draw_notes(self, panel: Panel) -> None:
        if self.state.horizon:
            panel.note("Learners aim at the values for an infinite horizon, so they ignore H.")
        if (now := self.snapshot) and not self.transport.playing and now.steps >= 1000:
            for note in now.notes:
                panel.note(as_sentence(note))

    def _close_experiment(self) -> None:
        self._experiment, self.choices.colours = None, (0, 1)
        self.race.abandon()

    def _set_drilling(self, on: bool) -> None:
        self._drilling = Drilling(self.state.model, self.session.next_seed()) if on else None
        self._drilled_at = self.run.wanted
        if on:
            self._close_experiment()

    def _drill(self, action: int) -> None:
        """The agents take a turn too."""
        if self.drilling is None:
            self._set_drilling(True)
        if drilling := self.drilling:
            self._drilling, self.transport.playing = drilling.after(action), False
            self.move(1)
            self._drilled_at = self.run.wanted

    def _colours(self, ui: Ui) -> list[Colour]:
        return [
            line_colour(ui.theme, at) for at in self.choices.colours[: len(self.choices.methods)]
        ]

    def _clickable_scene(self) -> Scene:
        state, paints = self.state, self._paints
        return Scene(
            state.model, self.session.number, walker=state.parked_rover,
            click=partial(build_wall, state) if paints else state.select_to_change,
            click_tip="Click to build a wall." if paints else "Click to change its reward.",
            click_action=self._drill if is_bandit(state.model) and not state.code else None,
        )  # fmt: skip

    def _scene(self, solved: Solved, side: int, now: Snapshot) -> Scene:
        """The arrows are what the learner believes, so a learner without a model has none."""
        model, choices = solved.model, self.choices
        change = self.change if side == choices.focus else None
        step = change.step if change else now.lesson.step if now.lesson else None
        lit, action = (step.state, max(0, step.action)) if step else (-1, 0)
        secret = lit if change and self.hidden else -1
        steps = counted(self.run.earlier + now.steps, "step")
        is_alone = len(choices.methods) == 1 and not self.drilling
        has_no_values = choices.method.is_policy_based and choices.method.waits_for_returns
        what = "Its policy's values after" if has_no_values else "Learned in"
        setups = setups_of(solved, choices.entrants(model))
        bare = replace(
            self._clickable_scene(),
            caption=f"{what} {steps}" if is_alone else f"{choices.labels(model)[side]}: {steps}",
            exact_caption=f"Exact, for {whose_values(setups[side])}" if setups else "Exact",
            transitions=Transitions(now.estimate, action, secret=secret) if now.estimate else None,
            hidden=-1 if now.estimate else secret,
            lit=lit,
            key=KEYS[side],
        )
        return learners_scene(bare, now, self.run.seed, self.move_seconds)

    def _sentence(self, now: Snapshot) -> str:
        model, choices, number = self.state.model, self.choices, self.session.number
        if self._is_your_turn and self.drilling:
            return drilling_in_words(self.drilling, number)
        if self.chosen and self.change is self.chosen:
            return f"An update of {self.chosen.working.subject}, from the list."
        if now.lesson is None and self.run.earlier:
            return "The world has changed, and what was learned is kept. Run on: does it adapt?"
        if now.lesson is None and self.experiment:
            return "The chart averages many runs. Press Run to watch a single run above it."
        sentence = lesson_in_words(model, choices.method, now.lesson, number)
        if now.lesson and now.probabilities is not None and not self.hidden:
            sentence += f" {chances_in_words(model, now.probabilities, now.lesson.step.state)}"
        is_named = now.lesson and len(choices.methods) > 1
        return f"{choices.labels(model)[choices.focus]}: {sentence}" if is_named else sentence

    def _its_pages(self, ui: Ui, now: Snapshot, scene: Scene) -> Pages:
        """What the learner knows, and how it came to."""
        found, choose = {}, partial(setattr, self, "chosen")
        if scene.transitions:
            tip = "Its counts as shares. What it has never tried, it believes to end the episode."
            page = self.matrix_page(ui, scene.transitions, scene.lit, "rover.estimate")
            found["Its model"] = page._replace(tip=tip)
        if not self.typed.text:
            found["Code"] = pages.code_page(ui, self.choices.method, now, scene, self.hidden)
        found["Updates"] = pages.updates_page(ui, self.session, now, self.change, choose)
        if scene.model.has_actions:
            found |= pages.table_pages(ui, now, scene)
        if now.policy is not None and len(now.values) <= MOST_STATES_JUDGED and not self.drilling:
            found["Its policy"] = pages.plan_page(
                ui, scene, self.run.runs[self.choices.focus].earned
            )
        return found

    def _our_pages(self, ui: Ui, solved: Solved, now: Snapshot, scene: Scene) -> Pages:
        """What only we know. The true model comes first when there is an estimate beside it."""
        state, drilling = self.state, self.drilling
        entrants, labels = self.choices.entrants(solved.model), self.choices.labels(solved.model)
        wanted = partial(race_of, solved, entrants, labels, state.is_small)
        follow = partial(self.race.follow, wanted, self._race_seed, (solved, entrants))
        follow(waits=True)  # a race begins only when its page is in view

        def draw(box: Box) -> None:
            follow(waits=state.is_dragged)
            draw_race(ui, box, self.race, yours=drilling.regrets if drilling else None)

        race = {"Many runs": Page(pages.RACE_TIP, draw)}
        if drilling:
            return race
        action = max(0, now.lesson.step.action) if now.lesson else 0
        true = self.transitions(solved.model, action)
        model = {"True model": self.matrix_page(ui, true, scene.lit)}
        if self.typed.text:
            return model
        error = {"Error": pages.error_page(ui, self.snapshots, labels, self._colours(ui))}
        return model | race | error if now.estimate else race | error | model
