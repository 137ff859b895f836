"""`valuelab learn`."""

import argparse
from dataclasses import fields
from typing import Any

from learning.cli import markov_output as show
from learning.cli import race_output
from learning.cli.output import print_json, print_note, print_paragraph, progress
from learning.cli.plots import save_plots
from learning.draws import chosen_seed
from learning.errors import InputError
from learning.markov import captions
from learning.markov.exact_fractions import exact_values
from learning.markov.learners import FEWEST_STEPS, Learner
from learning.markov.learners.diagnosis import shortfall, verdict
from learning.markov.learners.method import Method
from learning.markov.learners.methods import METHODS, method_named
from learning.markov.learners.settings import NAMES, Settings
from learning.markov.learners.setup import Setup
from learning.markov.learners.targets import whose_values
from learning.markov.model import Model
from learning.markov.races.race import Race
from learning.markov.races.results import Results
from learning.notation import counted, write_number

MOST_PROBABILITY_COLUMNS = 6


def run(arguments: argparse.Namespace) -> None:
    methods = [method_named(name.strip()) for name in arguments.method.split(",")]
    options: dict[str, Any] = {
        each.name: getattr(arguments, each.name, None) for each in fields(Settings)
    }
    options["episodic"] = arguments.episodes is not None
    settings = Settings(**options)
    model, seed = show.model_from(arguments), chosen_seed(arguments.seed)
    if len(set(methods)) < len(methods):
        raise InputError("--method names a method twice")
    results = None
    if len(methods) > 1 or arguments.runs is not None or arguments.episodes is not None:
        steps = FEWEST_STEPS if arguments.steps is None else arguments.steps
        runs = 1 if arguments.runs is None else arguments.runs
        entrants = _entrants(model, methods, settings)
        race = Race(entrants, runs, arguments.episodes, steps)
        results = race_output.run_with_progress(race, seed)
        arguments.steps = steps
    if results and len(methods) > 1:
        about = {"model": model.name, "gamma": model.gamma, "methods": [m.name for m in methods]}
        if race_output.show_race(arguments, results, about):
            print(captions.title(model))
            print(f"From {_origin(next(iter(entrants.values())))}, seed {seed}")
            race_output.print_results(results)
        return
    learner = Learner(model, methods[0].name, seed=seed, **vars(settings))
    with progress(
        "Learning", arguments.episodes or arguments.steps or learner.most_steps
    ) as report:
        if arguments.episodes is not None:
            learner.advance_episodes(arguments.episodes, report)
        elif arguments.steps is not None:
            learner.advance(arguments.steps, on_progress=report)
        else:
            learner.advance_until_close(report)
    _show(arguments, learner, results)


def methods_help() -> str:
    width = max(map(len, METHODS))
    lines = (f"  {name:{width}}  {method.sentence}\n" for name, method in METHODS.items())
    return "\nmethods:\n" + "".join(lines)


def _entrants(model: Model, methods: list[Method], settings: Settings) -> dict[str, Setup]:
    """Each method gets the settings that it has a use for. One that none has is refused."""
    if len(methods) == 1:
        return {methods[0].title: Setup(model, methods[0], settings)}
    if unused := [n for n in settings.given if not any(n in method.settings for method in methods)]:
        raise InputError(f"none of these methods has a use for {NAMES[unused[0]]}")
    return {
        method.title: Setup(model, method, settings.only(method.settings)) for method in methods
    }


def _show(arguments: argparse.Namespace, learner: Learner, results: Results | None) -> None:
    show.print_notes(learner.notes)
    # A run of episodes is for its returns, and need not have had time to settle its values.
    warning = shortfall(learner) if arguments.episodes is None else None
    if warning and (arguments.json or arguments.csv):
        print_note(warning)
    if arguments.plot:
        panels = [*learner.learned_panels(), *results.panels()] if results else learner.panels()
        save_plots(arguments.plot, panels)
    if arguments.json:
        print_json(_as_json(learner) | (_race_as_json(results) if results else {}))
    elif arguments.csv and results:
        race_output.show_race(argparse.Namespace(plot=None, json=False, csv=True), results, {})
    elif arguments.csv:
        if arguments.seed is None:
            print_note(f"the seed is {learner.seed}")
        columns = {"value": learner.values, "exact": learner.exact.values}
        show.print_values_csv(learner.model, columns, learner.policy)
    else:
        _print_learner(
            learner, arguments.fractions, is_first_run=bool(results and results.runs > 1)
        )
        if results:
            race_output.print_results(results)
        if warning:
            print_paragraph(warning)


def _as_json(learner: Learner) -> dict[str, Any]:
    return show.described(learner.model, learner.setup.behaviour) | {
        "method": learner.method,
        "steps": learner.steps,
        "episodes": learner.episodes,
        "seed": learner.seed,
        "epsilon": learner.setup.epsilon,
        "states": list(learner.model.states),
        "values": learner.values,
        "policy": learner.policy,
        "probabilities": learner.probabilities,
        "exact_values": learner.exact.values,
        "exact_values_of": whose_values(learner.setup),
        "error": learner.error,
        "errors": learner.errors,
    }


def _race_as_json(results: Results) -> dict[str, Any]:
    means = {chart.measure.name: chart.lines[0].every for chart in results.charts}
    charts = {chart.measure.name: race_output.chart_as_json(chart) for chart in results.charts}
    return {"runs": results.runs, **means, "measures": charts}


def _print_learner(learner: Learner, fractions: bool, is_first_run: bool) -> None:
    model, setup, values, exact = learner.model, learner.setup, learner.values, learner.exact
    length = counted(learner.steps, "step")
    if setup.settings.episodic:
        length = f"{counted(learner.episodes, 'episode')} of {length} in all"
    which = ", the first run" * is_first_run
    print(captions.title(model))
    print(
        f"{setup.method.title}{which}: {length} from {_origin(setup)}{_acting(setup)}, "
        f"seed {learner.seed}"
    )
    whose = f", of {whose_values(setup)}" if model.has_actions else ""
    print(f"Exact values {captions.over(None)}{whose}\n")
    columns = {
        "learned" if setup.method.name != "reinforce" else "its policy's": values,
        "exact": exact.values,
    }
    policies = {"learned action": learner.policy} if learner.policy else {}
    if learner.policy and exact.policy:
        policies["best action"] = exact.policy
    pi = learner.probabilities
    if pi is not None and 1 < len(model.actions) <= MOST_PROBABILITY_COLUMNS:
        names = (f"π({name})" for name in show.action_labels(model).values())
        columns.update(zip(names, pi.T, strict=True))
    proved = show.proved(exact_values(exact)) if fractions else None
    show.print_values(model, columns, policies, 4, {"exact": proved})
    show.print_value_grid(model, "The learned values on the map", values)
    show.print_policy_grid(model, "The learned actions", learner.policy)
    what = "The error at the start" if setup.settings.is_from_start else "The largest error"
    share = f", {write_number(100 * learner.error_share, figures=2)}% of max V − min V"
    share *= learner.has_range and learner.error_share > 1e-6
    print(f"\n{what} is {write_number(learner.error_at_starts, figures=3)}{share}.")
    if learner.policy and not model.alike:
        print(verdict(learner))


def _origin(setup: Setup) -> str:
    if not setup.settings.is_from_start:
        return "random starts"
    is_certain = setup.starts.max() == 1
    return setup.model.states[int(setup.starts.argmax())] if is_certain else "the model's starts"


def _acting(setup: Setup) -> str:
    settings = setup.settings
    if setup.behaviour or not setup.model.has_actions:
        return captions.under(setup.model, setup.behaviour)
    if setup.method.is_policy_based:
        return ", acting on the policy that it learns"
    if settings.ucb is not None:
        return f", exploring by UCB with c = {settings.ucb:g}"
    falling = " at first" * bool(settings.epsilon_half_life)
    return f", acting ε-greedily with ε = {setup.epsilon:g}{falling}"
