"""`valuelab explain`."""

import argparse
import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from learning.cli import markov_output as show
from learning.cli.output import print_csv, print_heading, print_json, print_table, print_working
from learning.errors import InputError, checked_count
from learning.markov import captions
from learning.markov.dynamics import Floats
from learning.markov.episodes import read_episode
from learning.markov.exact_fractions import can_be_worked_in, exact_iterate, exact_values
from learning.markov.learners.expected_sarsa import EXPECTED_SARSA
from learning.markov.learners.methods import METHODS
from learning.markov.learners.replay import replayed
from learning.markov.learners.settings import Settings
from learning.markov.learners.setup import Setup
from learning.markov.model import Model
from learning.markov.policies import make_policy, means_optimal, reward_process
from learning.markov.policy_forms import Policy
from learning.markov.solvers.sweeps import MAX_SWEEPS
from learning.markov.solvers.undiscounted import NoValuesError
from learning.markov.solving import solve
from learning.markov.steps import Step
from learning.markov.worked_backups import worked_backup
from learning.markov.worked_episodes import episode_probability, episode_return, return_terms
from learning.notation import (
    Operation,
    Working,
    count_in_fractions,
    exactly,
    subscript,
    write_number,
)

LECTURE_ALPHA = 1.0
FAINTEST_DISCOUNT = 1e-9  # past this, a return can be mistaken for the fraction that it nears


@dataclass
class Section:
    heading: str
    workings: list[Working]
    remarks: list[str] = field(default_factory=list)
    every_formula: bool = True
    in_fractions: int = 0  # how many of the workings, from the first

    def lines(self) -> list[tuple[Working, bool]]:
        """Each working, and whether to write it in fractions."""
        return [(working, at < self.in_fractions) for at, working in enumerate(self.workings)]


def run(arguments: argparse.Namespace) -> None:
    if arguments.episode and arguments.sweep is not None:
        raise InputError("--sweep goes with --state, not with --episode")
    options = {n: getattr(arguments, n) for n in ("alpha", "epsilon", "lambda_", "initial_value")}
    settings = Settings(**options)
    if not arguments.episode and settings.given:
        option = min(settings.given).strip("_").replace("_", "-")
        raise InputError(f"--{option} goes with --episode: a backup learns nothing")
    model, fractions = show.model_from(arguments), arguments.fractions
    by_max = not arguments.episode and means_optimal(model, arguments.policy)
    policy = None if by_max else make_policy(model, arguments.policy)
    steps: tuple[Step, ...] = ()
    if arguments.episode:
        episode = read_episode(model, " ".join(arguments.episode), policy)
        show.print_notes(episode.notes)
        steps = episode.steps
        sections, results = _episode(model, policy, steps, settings, fractions)
    else:
        sections, results = _backup(model, policy, arguments.state, arguments.sweep, fractions)
    header = ("section", "subject", "formula", "numbers", "result")
    rows = [
        (section.heading, w.subject, w.in_symbols(), w.in_numbers(fractions=exact), w.result)
        for section in sections
        for w, exact in section.lines()
    ]
    if arguments.json:
        workings = [dict(zip(header, row, strict=True)) for row in rows]
        print_json(show.described(model, policy) | results | {"workings": workings})
    elif arguments.csv:
        print_csv(header, rows)
    else:
        print(captions.title(model))
        if steps:
            _print_steps(model, steps, fractions)
        for section in sections:
            _print_section(section)


def _episode(
    model: Model,
    policy: Policy | None,
    steps: tuple[Step, ...],
    settings: Settings,
    fractions: bool,
) -> tuple[list[Section], dict[str, object]]:
    earned, chance = episode_return(model, steps), episode_probability(model, steps, policy)
    origin, ended = model.states[steps[0].state] + captions.under(model, policy), steps[-1].ended
    sections = [
        Section(f"The return {captions.over(len(steps))}", [earned], in_fractions=fractions),
        Section(
            f"Its probability from {origin}", [chance], _underflow(chance), in_fractions=fractions
        ),
    ]
    learned = {}
    for name, method in METHODS.items():
        if not method.can_replay or (method.is_control and not model.has_actions):
            continue
        own = settings.only(method.settings)
        if own.alpha is None and not method.waits_for_returns:
            own = replace(own, alpha=LECTURE_ALPHA)
        by_step, learned[name] = replayed(model, steps, method, own)
        workings = [change.working for each in by_step for change in each]
        exact = 0
        if fractions and not (method.waits_for_returns and _is_faint(model.gamma, len(steps))):
            exact = count_in_fractions(workings)
        remarks = [_values_line(model, steps, learned[name], exact > len(workings))]
        if method.waits_for_returns and not ended:
            remarks.append("These returns are cut short: a learner would wait for the rest.")
        elif not method.waits_for_returns and not all(by_step):
            lacks = "action or what follows" if method.is_control else "next state"
            remarks.append(f"A step whose {lacks} is not given makes no update.")
        heading = _heading(Setup(model, method, own), fractions)
        sections.append(Section(heading, workings, remarks, False, exact))
    return sections, {
        "episode": [model.states[step.state] for step in steps],
        "rewards": [step.reward for step in steps],
        "ended": ended,
        "return": earned.result,
        "probability": chance.result,
        "states": list(model.states),
        "learned": learned,
    }


def _is_faint(gamma: float, t: int) -> bool:
    return gamma > 0 and gamma**t < FAINTEST_DISCOUNT


def _heading(setup: Setup, fractions: bool) -> str:
    number, settings = partial(write_number, fractions=fractions), setup.settings
    terms = [f"α = {'1/visits' if settings.alpha is None else number(settings.alpha)}"]
    terms += [f"λ = {number(setup.lambda_)}"] * ("lambda_" in setup.method.settings)
    terms += [f"ε = {number(setup.epsilon)}"] * (setup.method is EXPECTED_SARSA)
    first = number(settings.initial_value or 0)
    return f"{setup.method.title}, from {first} everywhere, with {' and '.join(terms)}"


def _underflow(chance: Working) -> list[str]:
    product = chance.expression
    factors = list(map(exactly, product.operands)) if isinstance(product, Operation) else [0.0]
    if chance.result or not all(factors):
        return []
    exponent = write_number(sum(map(math.log10, factors)))
    return [f"It is not 0, but too small for a float: 10^{exponent}."]


def _values_line(model: Model, steps: tuple[Step, ...], values: Floats, fractions: bool) -> str:
    visited = sorted({step.state for step in steps})
    listed = (
        f"V({model.states[s]}) = {write_number(values[s], fractions=fractions)}" for s in visited
    )
    return f"Then {', '.join(listed)}."


def _backup(
    model: Model, policy: Policy | None, name: str, sweep: int | None, fractions: bool
) -> tuple[list[Section], dict[str, object]]:
    state, exact = model.states.index_of(name), None
    fractions_of_exact = False
    if sweep is not None:
        checked_count("the sweep (V₀ is 0, and needs no backup)", sweep, 1, MAX_SWEEPS)
    try:
        solution = solve(model, policy=policy)
        values = exact = solution.values
        fractions_of_exact = fractions and can_be_worked_in(exact_values(solution), exact)
    except NoValuesError as error:
        if sweep is None:
            raise InputError(f"{error}. --sweep K explains a backup all the same") from None
    name, whose = model.states[state], captions.under(model, policy)
    heading = f"The Bellman equation of {name}, on the exact values {captions.over(None)}{whose}"
    if sweep is not None:
        values = np.zeros(len(model.states))
        if sweep > 1:
            values = solve(model, policy=policy, horizon=sweep - 1).values
        heading = f"The backup of {name} in sweep {sweep:,}{whose}"
        swept = model if policy is None else reward_process(model, policy)
        fractions = fractions and can_be_worked_in(exact_iterate(swept, sweep - 1), values)
    else:
        fractions = fractions_of_exact
    backup = worked_backup(model, values, state, policy, sweep)
    remarks, best = [], None
    if policy is None and len(backup.options) > 1:
        best = [model.actions[option.action] for option in backup.options if option.weight]
        remarks.append(f"The max picks {' or '.join(best)}.")
    if sweep is not None and exact is not None:
        remarks.append(
            f"V{subscript(sweep)} is the value {captions.over(sweep)}. The exact V({name}) "
            f"{captions.over(None)} is {write_number(exact[state], fractions=fractions_of_exact)}."
        )
    if policy and policy.name == "uniform" and len(backup.options) > 1:
        remarks.append("--policy optimal takes the max over actions instead.")
    section = Section(heading, backup.workings, remarks, True, fractions * len(backup.workings))
    return [section], {
        "state": name,
        "sweep": sweep,
        "value": backup.working.result,
        "exact_value": None if exact is None else exact[state],
        "best_actions": best,
    }


def _print_steps(model: Model, steps: tuple[Step, ...], fractions: bool) -> None:
    rows = []
    for t, (step, terms) in enumerate(zip(steps, return_terms(model, steps), strict=True)):
        action = [model.actions[step.action] if step.action >= 0 else ""] * model.has_actions
        numbers = [write_number(n, fractions=fractions) for n in (step.reward, *terms[:-1])]
        is_exact = fractions and not _is_faint(model.gamma, t)
        numbers.append(write_number(terms[-1], fractions=is_exact))
        rows.append([str(t), model.states[step.state], *action, *numbers])
    action = ["action"] * model.has_actions
    print()
    header = ["t", "state", *action, "reward", "γᵗ", "γᵗ × reward", "return so far"]
    print_table(header, rows, "rl" + "l" * len(action))


def _print_section(section: Section) -> None:
    print_heading(section.heading)
    for index, (working, fractions) in enumerate(section.lines()):
        print_working(working, fractions, with_formula=section.every_formula or index == 0)
    for remark in section.remarks:
        print(f"  {remark}")
