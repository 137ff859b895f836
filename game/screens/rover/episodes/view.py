"""Episodes: the chain is sampled, and what is seen stands beside what is exact."""

from game.screens.rover.cards import MATRIX, Page, draw_note, footnoted
from game.screens.rover.derived import Derived
from game.screens.rover.episodes.charts import draw_long_run, draw_returns
from game.screens.rover.episodes.run import EpisodeRun, Moment
from game.screens.rover.episodes.sample import Sample, shares_at
from game.screens.rover.running import Content, RunningView, speeds
from game.screens.rover.state import LONGEST_HORIZON, RoverState
from game.screens.rover.tape import NEXT_WIDTH, Tape, draw_next_draw, draw_tape
from game.screens.rover.transitions import Transitions
from game.screens.rover.words import state_in_words
from game.screens.rover.world.marks import heading_of
from game.screens.rover.world.scene import Invitation, Scene, Walker, trail_of
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.panel import Panel
from game.ui.slider import Adjustable, Span
from learning.errors import checked_count
from learning.markov.long_run import LongRun, long_run
from learning.notation import Working

OPENING = Invitation(
    "Where will it go, and what will it earn?",
    "Each step is drawn by chance, with the probabilities on the arrows.\n"
    "Press Run to sample an episode, or type one of your own.",
)
FIRST_EPISODE = Invitation(
    "One episode is one sample",
    "From the second one on, bars here will count where the episodes go,\n"
    "beside the exact chances.",
)
TYPED = Invitation(
    "Your episode",
    "Its return and its probability are worked out below.\n"
    "Step back through it, or empty the field to sample again.",
)


class EpisodesView(RunningView):
    tip = "Sample episodes, and add up their returns."
    follows_policy = True

    def __init__(self, state: RoverState) -> None:
        super().__init__(state, speeds(1, 3, 10, 100))
        self.run = EpisodeRun(state)
        self._long_run: Derived[LongRun] = Derived(self.session.jobs)

    @property
    def working(self) -> Working | None:
        now = self.run.moment
        return now.episode_return if now and (len(now.steps) > 1 or now.is_over) else None

    @property
    def at_start(self) -> bool:
        return self.run.at_start

    @property
    def at_end(self) -> bool:
        return self.run.at_end

    def move(self, steps: int) -> None:
        self.run.move(steps)

    def rush(self) -> None:
        self.run.finish(1 + self.run.finished // 20)  # a steady pace along the chart's log axis

    def reset(self) -> None:
        self.run.typed.text = ""
        self.run.reset()

    def content(self, ui: Ui) -> Content | str:
        sample, now = self.run.sample, self.run.moment
        if sample is None or now is None:
            return self.run.refusal
        transitions = self.transitions(sample.solved.process)
        title = "Your episode" if self.run.typed.text else f"Episode {self.run.episode + 1:,}"
        tip = "The history: each state s, its reward r, that reward discounted, and the return G."
        tape = Page(tip, lambda box: self._draw_tape(ui, box, now, transitions))
        done = self.run.episode if self.hidden else self.run.finished
        pages = {
            "Returns": Page(
                "The mean of the returns so far, closing on the exact value for as many steps.",
                lambda box: draw_returns(ui, box, sample, done, self.session.number),
            ),
            "Long run": Page(
                "Each state's share of all visits so far, beside its share in the long run.",
                lambda box: self._draw_long_run(ui, box, sample),
            ),
            MATRIX: self.matrix_page(ui, transitions, now.steps[-1].state),
        }
        scene = self._scene(sample, now, transitions)
        return Content(scene, self._sentence(now), ({title: tape}, pages))

    def draw_rows(self, ui: Ui, panel: Panel) -> None:
        run = self.run
        self.draw_transport(ui, panel)
        self.draw_finish_button(ui, panel, lambda: run.finish(1))
        run.typed.draw_field(ui, panel, "Gives its return and its probability.", self._show_typed)

    def draw_settings(self, ui: Ui, panel: Panel) -> None:
        if self.state.horizon is None:
            steps = Adjustable(self.run.cut_off, Span(1, 100, 1, open_ended=True), self._cut_off)
            tip = "With an infinite horizon, a sampled episode has to be cut off after some steps."
            panel.slider("rover.cut-off", "Max steps", steps, tip)

    def _cut_off(self, steps: float) -> None:
        self.run.cut_off = checked_count("The cut-off", steps, 1, LONGEST_HORIZON)

    def _show_typed(self) -> None:
        self.transport.playing = False
        self.run.show_all_typed()

    def _choose_start(self, state: int) -> None:
        self.state.select(state)
        self.run.start_from(state)

    def _scene(self, sample: Sample, now: Moment, transitions: Transitions) -> Scene:
        run, model, t = self.run, sample.solved.model, len(now.steps) - 1
        here, before = now.steps[-1].state, now.steps[-2] if t else None
        heading = heading_of(model, before.action) if before else 0
        move = run.seed, run.episode, t
        walker = Walker(here, before and before.state, move, self.move_seconds, heading)
        last, taken = now.steps[-1], now.steps if now.steps[-1].ended else now.steps[:-1]
        if last.ended and 0 <= last.next_state != here:  # as into a hole of FrozenLake
            walker = walker._replace(state=last.next_state, came_from=here)
        shares, exact = (None, None) if run.typed.text else shares_at(sample, run.episode + 1, t)
        shares = shares if run.episode else None  # one episode's share is just where the rover is
        return Scene(
            model, self.session.number,
            values=shares, caption=f"Share of {run.episode + 1:,} episodes",
            exact=exact, exact_caption=f"Exact chance of being there at step {t}",
            transitions=transitions, lit=here,
            trail=trail_of(taken),
            walker=walker, click=self._choose_start, click_tip="Click to start episodes here.",
            invitation=self._invitation(now),
        )  # fmt: skip

    def _invitation(self, now: Moment) -> Invitation | None:
        """For as long as there are no shares to draw."""
        if self.run.typed.text:
            return TYPED
        if self.run.episode:
            return None
        return OPENING if len(now.steps) == 1 and not now.is_over else FIRST_EPISODE

    def _draw_tape(self, ui: Ui, box: Box, now: Moment, transitions: Transitions) -> None:
        model, number = self.state.model, self.session.number
        fractions = self.session.settings.fractions
        chance = now.probability.in_numbers(fractions=fractions)
        if len(chance) > 48:
            chance = f"{now.probability.subject} = {now.probability.answer(fractions=fractions)}"
        room = footnoted(ui, box, chance)
        ui.explain("rover.chance", box.cut_bottom(18)[0], now.probability.in_symbols())
        tape = Tape(model, now.steps, now.terms, self.hidden, is_open=not now.is_over)
        if now.is_over:
            draw_tape(ui, room, tape, number)
            return
        ahead, past = room.cut_right(NEXT_WIDTH, 16)
        current = draw_tape(ui, past, tape, number)
        ahead = Box(current.right + 20, ahead.y, ahead.w, ahead.h)
        draw_next_draw(ui, ahead, current, model, transitions.out_of(now.steps[-1].state), number)

    def _draw_long_run(self, ui: Ui, box: Box, sample: Sample) -> None:
        inputs, quick = (sample.solved.process, sample.start), self.state.is_small
        if limit := self._long_run.get(lambda _: long_run(*inputs), *inputs, quick=quick):
            draw_long_run(ui, box, sample, self.run.finished, limit)
        else:
            draw_note(ui, box, self._long_run.refusal or "Working it out…")

    def _sentence(self, now: Moment) -> str:
        model, last, typed = self.state.model, now.steps[-1], bool(self.run.typed.text)
        name, reward = state_in_words(model, last.state), self.session.number(last.reward)
        if now.is_over:
            ending = "stops in" if typed or self.state.horizon else "is cut off in"
            if last.ended:
                ending = "ends in" if model.terminal[last.state] else "ends on leaving"
            more = "Reset draws new episodes." if self.at_end and not typed else "G is its return."
            return f"The episode {ending} {name}, and that step pays {reward}. {more}"
        if len(now.steps) == 1:
            return f"The episode starts in {name}. Press Run, or step with →, for the next state."
        before = state_in_words(model, now.steps[-2].state)
        move = f"It stayed in {name}" if before == name else f"From {before} it drew {name}"
        return f"{move}; this step pays {reward}. The next draw depends on {name} alone."
