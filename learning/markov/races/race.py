"""Running a race."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from learning.cores import CORES, across_cores
from learning.draws import chosen_seed
from learning.errors import checked_count
from learning.markov.dynamics import Floats
from learning.markov.learners.environment import empty_log, reward_so_far
from learning.markov.learners.run import Run
from learning.markov.learners.setup import NEVER, Setup, is_bandit
from learning.markov.learners.targets import best_policy, exact_solution, final_policy
from learning.markov.policy_forms import Policy
from learning.markov.races import measures
from learning.markov.races.measures import Measure, RunRecord, action_gaps
from learning.markov.races.results import Chart, Results, in_blocks, line_of
from learning.stopping import check_stop

MAX_RUNS, MAX_KEPT, MAX_STEPS = 100_000, 20_000_000, 10_000_000_000
MARKS = 40
_STEPS_IN_A_SLICE = 1_000_000
_STEPS_THAT_STARTING_COSTS = 5_000


@dataclass(frozen=True, eq=False)
class Race:
    """Give either `episodes` or `steps`. All the entrants have one model, and the same starts."""

    entrants: Mapping[str, Setup]
    runs: int
    episodes: int | None = None
    steps: int | None = None
    measures: Sequence[Measure] = ()
    """By default, those that suit the model and the methods."""
    new_means: Callable[[np.random.Generator], Floats] | None = None
    """For a bandit that is drawn anew for each run: what to add to each action's rewards."""
    references: Mapping[str, float] = field(default_factory=dict)
    """More lines for the first chart."""

    def __post_init__(self) -> None:
        checked_count("the number of runs", self.runs, 1, MAX_RUNS)
        checked_count(f"the number of {self.unit}s", self.length, 1, MAX_STEPS)
        if self.episodes is not None:
            kept = self.runs * self.episodes * len(self.entrants)
            checked_count("methods × runs × episodes", kept, 1, MAX_KEPT)
            for setup in self.entrants.values():
                setup.check_episodes_end()
        object.__setattr__(self, "measures", self.measures or _suited_measures(self))

    @property
    def unit(self) -> str:
        return "step" if self.episodes is None else "episode"

    @property
    def length(self) -> int:
        return (self.steps or 0) if self.episodes is None else self.episodes

    @cached_property
    def marks(self) -> list[int]:
        """After how many episodes or steps each run pauses to be measured."""
        if all(measure.taken == "each episode" for measure in self.measures):
            return [self.length]
        space = np.geomspace if measures.LARGEST_ERROR in self.measures else np.linspace
        first = 1 if space is np.geomspace else self.length / MARKS
        return sorted({max(1, round(mark)) for mark in space(first, self.length, MARKS)})


def racing(race: Race, seed: int | None = None) -> Iterator[Results]:
    """Results so far, between slices of work. The number of cores does not affect the last."""
    seed = chosen_seed(seed)
    entrants = [_Entrant(race, setup) for setup in race.entrants.values()]
    results, done, at_once = Results(race.runs, 0, seed, race.unit, ()), 0, 1
    while done < race.runs:
        runs = range(done, min(race.runs, done + at_once))
        shares = [(entrant, runs[core::CORES]) for entrant in entrants for core in range(CORES)]
        steps = sum(across_cores(partial(_run_share, seed), [each for each in shares if each[1]]))
        done = runs.stop
        at_once = CORES * max(1, _STEPS_IN_A_SLICE * len(runs) // steps)
        if done == race.runs or done >= 3 * results.runs_done:
            charts = tuple(_chart(race, entrants, at, done) for at in range(len(race.measures)))
            results = Results(race.runs, done, seed, race.unit, charts)
        yield results


def raced(race: Race, seed: int | None = None) -> Results:
    *_, results = racing(race, seed)
    return results


class _Entrant:
    def __init__(self, race: Race, setup: Setup) -> None:
        self.race, self.setup = race, setup
        points = {"each episode": race.length, "at marks": len(race.marks)}
        self.figures = [np.empty((race.runs, points[measure.taken])) for measure in race.measures]
        needs_values = {measures.RMS_ERROR, measures.LARGEST_ERROR}.intersection(race.measures)
        needs_gaps = any(each.is_share or each is measures.REGRET for each in race.measures)
        self._exact = exact_solution(setup).values if needs_values else None
        self._gaps = action_gaps(setup.model) if needs_gaps else np.empty(0)

    @cached_property
    def exact(self) -> list[float | None]:
        """For each measure, what it should come to."""
        return _exact_figures(self.race, self.setup, final_policy)

    @cached_property
    def best(self) -> list[float | None]:
        return _exact_figures(self.race, self.setup, best_policy)

    def run(self, seed: int, number: int) -> int:
        """Measures one run, and gives its steps. Run 0 is that of a `Learner` with this seed."""
        race, env, gaps = self.race, self.setup.environment, self._gaps
        if race.new_means:
            means = race.new_means(np.random.default_rng([seed, number, 1]))
            env = env._replace(reward=env.reward + means[self.setup.model.pair_of_outcomes()])
            gaps = means.max() - means
        run = Run(self.setup, [seed, number], empty_log(race.episodes or 0), env)
        record = RunRecord(run.env.log, gaps, np.array(race.marks), [], [])
        for mark in race.marks:
            to_step, to_episode = (mark, NEVER) if race.episodes is None else (NEVER, mark)
            while run.steps < to_step and run.episodes < to_episode:
                check_stop()
                run.go_on(to_step, to_episode, steps_in_view=self._steps_in_view)
                if run.knowledge.plans:
                    run.pass_mark()
            record.rewards.append(reward_so_far(run.env))
            if self._exact is not None:
                record.errors.append(run.values() - self._exact)
        for figures, measure in zip(self.figures, race.measures, strict=True):
            figures[number] = measure.of(record)
        return run.steps

    @property
    def _steps_in_view(self) -> int:
        return self.race.runs * self.race.length * (1 if self.race.episodes is None else 20)


def _exact_figures(
    race: Race, setup: Setup, policy_of: Callable[[Setup], Policy | None]
) -> list[float | None]:
    if race.new_means or not any(measure.exact for measure in race.measures):
        return [None] * len(race.measures)
    policy = policy_of(setup)
    return [measure.exact_under(setup, policy) if policy else None for measure in race.measures]


def _chart(race: Race, entrants: list[_Entrant], at: int, runs: int) -> Chart:
    measure, first = race.measures[at], entrants[0]
    x = np.array(race.marks) if measure.taken == "at marks" else np.arange(1, race.length + 1)
    lines = tuple(
        line_of(label, measure, entrant.figures[at][:runs], entrant.exact[at])
        for label, entrant in zip(race.entrants, entrants, strict=True)
    )
    references = dict(race.references) if at == 0 else {}
    if (
        first.setup.model.has_actions
        and not measure.is_share
        and (best := first.best[at]) is not None
    ):
        references["the best policy"] = best
    return Chart(measure, np.asarray(x), in_blocks(x).round(), lines, references)


def _run_share(seed: int, share: tuple[_Entrant, range]) -> int:
    entrant, numbers = share
    return sum(entrant.run(seed, number) + _STEPS_THAT_STARTING_COSTS for number in numbers)


def _suited_measures(race: Race) -> tuple[Measure, ...]:
    setups = race.entrants.values()
    first, predicts = next(iter(setups)), not any(setup.method.is_control for setup in setups)
    if race.episodes is None:
        acts_for_ever = first.settings.is_from_start and first.endless_states and not predicts
        return (measures.REWARD,) if acts_for_ever else (measures.LARGEST_ERROR,)
    by_episode = measures.RETURN, measures.LENGTH
    if predicts or not first.model.has_actions:
        return (measures.RMS_ERROR, *by_episode)
    if is_bandit(first.model):
        return (measures.REGRET, measures.BEST_ACTION, *by_episode)
    # Where only the ending pays, as in a maze, every return is the same, and speed is what differs.
    env, model = first.environment, first.model
    acts = model.action_of_pair[model.pair_of_outcomes()] >= 0
    is_level = not env.reward[~env.ends].any() and len(set(env.reward[env.ends & acts])) == 1
    return by_episode[::-1] if is_level else by_episode
