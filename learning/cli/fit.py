"""`valuelab fit`."""

import argparse
import sys
from itertools import chain
from pathlib import Path

from learning.cli import markov_output as show
from learning.cli.destinations import check_destination
from learning.cli.output import (
    print_csv,
    print_heading,
    print_json,
    print_note,
    print_paragraph,
    print_table,
    print_working,
)
from learning.errors import InputError
from learning.markov import captions
from learning.markov.dynamics import Floats
from learning.markov.files.toml_writing import save_model
from learning.markov.fitting.estimates import Fit, fit, fit_text
from learning.markov.fitting.tables import final_table, model_table, values_table
from learning.markov.fitting.updates import Updates, updates
from learning.markov.learners.methods import method_named
from learning.markup import Table
from learning.notation import count_in_fractions

_SETTINGS = ("alpha", "initial_value", "epsilon", "lambda_")


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        _check_out(arguments.out, arguments.force)
    how = {"order": arguments.order, "split": arguments.split}
    if arguments.file == "-":
        fitted = fit_text(sys.stdin.read(), arguments.gamma, **how)
    else:
        fitted = fit(Path(arguments.file), arguments.gamma, **how)
    worked = _worked(fitted, arguments)
    remarks = dict.fromkeys(note for each in worked.values() for note in each.notes)
    show.print_notes([*fitted.notes, *remarks])
    if arguments.out:
        save_model(fitted.model, arguments.out)
        print_note(f"saved the estimated model in {arguments.out}")
    learned = {name: each.values for name, each in worked.items()}
    if arguments.json:
        print_json(_as_json(fitted, worked))
    elif arguments.csv:
        columns = {"value": fitted.values, **_monte_carlo(fitted), **learned}
        cells = zip(fitted.states, fitted.visits, *map(_or_none, columns.values()), strict=True)
        print_csv(["state", "visits", *columns], cells)
    else:
        _print_fit(fitted, arguments.fractions)
        for each in worked.values():
            _print_updates(each, arguments.fractions)


def _check_out(path: Path, force: bool) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"a model is saved as TOML, so {path} must end in .toml")
    check_destination(path, force)


def _worked(fitted: Fit, arguments: argparse.Namespace) -> dict[str, Updates]:
    """Of several methods, each is given the settings that it has a use for."""
    given = {name: value for name in _SETTINGS if (value := getattr(arguments, name)) is not None}
    if not given and arguments.method is None:
        return {}
    default = "td-lambda" if "lambda_" in given else "td"
    methods = [method_named(name.strip()) for name in (arguments.method or default).split(",")]
    unused = given.keys() - {name for method in methods for name in method.settings}
    return {
        method.name: updates(
            fitted,
            method.name,
            **{it: given[it] for it in given if it in (*method.settings, *unused)},
        )
        for method in methods
    }


def _monte_carlo(fitted: Fit) -> dict[str, Floats]:
    return {"monte_carlo": fitted.monte_carlo, "every_visit": fitted.every_visit}


def _or_none(values: Floats) -> list[float | None]:
    return list(map(show.finite_or_none, values.tolist()))


def _as_json(fitted: Fit, worked: dict[str, Updates]) -> dict[str, object]:
    return {
        "model": fitted.model.name,
        "gamma": fitted.model.gamma,
        "states": fitted.states,
        "visits": fitted.visits,
        "values": fitted.values,
        **{name: _or_none(values) for name, values in _monte_carlo(fitted).items()},
        "transitions": [transition._asdict() for transition in fitted.transitions],
        "learned": {name: each.values for name, each in worked.items()},
        "tables": {name: each.table for name, each in worked.items()},
        "updates": {
            name: [[working.in_numbers() for working in episode] for episode in each.episodes]
            for name, each in worked.items()
        },
    }


def _print_fit(fitted: Fit, fractions: bool) -> None:
    print(f"{captions.title(fitted.model)}\nThe model estimated from {fitted.experience.size}\n")
    _print(model_table(fitted, fractions))
    if not fitted.has_rewards:
        print_paragraph(
            "There are no rewards, so every value is 0. Save the model with --out, and `valuelab "
            "chain` will say where it goes."
        )
        return
    print_heading(f"Values{', with actions as often as they were seen' * fitted.model.has_actions}")
    print()
    _print(values_table(fitted, fractions))
    print_paragraph("Batch TD converges to the values of the estimated model.")


def _print_updates(worked: Updates, fractions: bool) -> None:
    print_heading(worked.heading)
    exact = count_in_fractions(chain(*worked.episodes)) if fractions else 0
    for number, episode in enumerate(worked.episodes, 1):
        print(f"\nEpisode {number}")
        for working in episode:
            print_working(working, exact > 0, with_formula=False)
            exact -= 1
    print()
    _print(final_table(worked, exact > 0))


def _print(table: Table) -> None:
    print_table(table.header, table.rows, table.align)
