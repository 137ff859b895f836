"""`valuelab chain`."""

import argparse
from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from learning.cli import markov_output as show
from learning.cli.output import (
    print_csv,
    print_heading,
    print_json,
    print_note,
    print_paragraph,
    print_table,
)
from learning.markov import captions
from learning.markov.chain_analysis import Chain, CommunicatingClass, chain
from learning.markov.dynamics import Flags, Floats
from learning.markov.exact_fractions import are_short, floats_can_tell
from learning.markov.files.loading import load_model
from learning.markov.policies import make_policy
from learning.notation import counted, superscript, write_number

MOST_COLUMNS = 12


def run(arguments: argparse.Namespace) -> None:
    model = load_model(arguments.model, transpose=arguments.transpose, columns=arguments.columns)
    show.print_notes([note for note in model.notes if "gives no γ" not in note])
    policy = make_policy(model, arguments.policy)
    found = chain(model, arguments.start, policy)
    if len(found.states) > len(model.states):
        print_note(f"an episode that ends goes to one more state, named {found.states[-1]}")
    asked = _asked(found, arguments.steps, arguments.reach)
    if arguments.json:
        print_json(show.described(model, policy) | _as_json(found, asked, arguments))
    elif arguments.csv:
        columns = found.columns() | asked
        numbers = (column.tolist() for column in columns.values())
        rows = zip(found.states, (found.class_of + 1).tolist(), *numbers, strict=True)
        print_csv(["state", "class", *columns], rows)
    else:
        size = counted(len(found.states), "state")
        print(f"{model.name}: a chain with {size}{captions.under(model, policy)}")
        printer = ChainPrinter(found, arguments.fractions)
        printer.print_classes()
        printer.print_stationary()
        printer.print_absorption(from_start=arguments.start is not None)
        if arguments.steps is not None:
            printer.print_after(arguments.steps, from_each=arguments.start is None)
        if arguments.reach is not None:
            printer.print_passage(arguments.reach)


def _asked(found: Chain, steps: int | None, target: str | None) -> dict[str, Floats]:
    asked = {} if steps is None else {"distribution": found.after(steps)}
    if target is not None:
        asked["chance_to_reach"], asked["steps_to_reach"] = found.first_passage(target)
    return asked


def _as_json(
    found: Chain, asked: dict[str, Floats], arguments: argparse.Namespace
) -> dict[str, object]:
    by_state = {"return_times": found.return_times, "steps_to_absorb": found.steps_to_absorb}
    return {
        "states": list(found.states),
        "start": found.model.start,
        "classes": [each._asdict() for each in found.classes],
        "stationary": found.stationary,
        "absorption": found.absorption,
        "steps": arguments.steps,
        "reach": arguments.reach and found.states[found.states.index_of(arguments.reach)],
        **{name: list(map(show.finite_or_none, it)) for name, it in (by_state | asked).items()},
    }


class ChainPrinter:
    def __init__(self, found: Chain, fractions: bool) -> None:
        self.chain, self.fractions = found, fractions

    def print_classes(self) -> None:
        classes = self.chain.classes
        print_heading("Communicating classes")
        print()
        print_table(["states", "kind", "period"], map(_class_row, classes), "ll")
        if len(classes) == 1:
            period = classes[0].period
            kind = "aperiodic" if period == 1 else f"periodic, with period {period}"
            print_paragraph(f"The chain is irreducible and {kind}.")

    def print_stationary(self) -> None:
        found, closed = self.chain, self.chain.closed_classes
        names = ["π"] if len(closed) == 1 else [f"π on {each.name}" for each in closed]
        columns = _first_few(zip(names, found.stationary, strict=True))
        caption = "The stationary distribution, π = πP"
        if len(closed) > 1:
            caption = "Stationary distributions: one for each closed class, and any mixture of them"
        self._print(caption, columns | {"mean return time": found.return_times}, ~found.transient)
        if any(each.period != 1 for each in closed):
            print_paragraph(
                "In a periodic class π is the share of time in each state, and the distribution "
                "after n steps need not settle."
            )

    def print_absorption(self, from_start: bool) -> None:
        found = self.chain
        if not found.transient.any():
            return
        names = [f"absorbed in {each.name}" for each in found.closed_classes]
        columns = _first_few(zip(names, found.absorption.T, strict=True))
        columns["expected steps"] = found.steps_to_absorb
        caption = "Absorption: the chance of each closed class, and the steps until one is entered"
        self._print(caption, columns, found.transient, from_start)
        if found.transient.sum() <= MOST_COLUMNS:
            visits = np.zeros((found.transient.sum(), len(found.states)))
            visits[:, found.transient] = found.fundamental_matrix.T
            names = [found.states[state] for state in np.flatnonzero(found.transient).tolist()]
            caption = "Expected visits to each transient state, the start included: N = (I − Q)⁻¹"
            self._print(caption, dict(zip(names, visits, strict=True)), found.transient)

    def print_after(self, steps: int, from_each: bool) -> None:
        found, after = self.chain, f"after {counted(steps, 'step')}"
        columns = {"at the start": found.model.start, after: found.after(steps)}
        # Pⁿ soon comes within rounding of its limit, whose fractions are not its own.
        printer = ChainPrinter(found, self.fractions and floats_can_tell(found.model, steps))
        printer._print(f"The distribution {after}", columns)
        if from_each and len(found.states) <= MOST_COLUMNS:
            power = np.array([found.after(steps, state) for state in range(len(found.states))])
            caption = f"P{superscript(steps)}: a row for each state that it may start in"
            printer._print(caption, dict(zip(found.states, power.T, strict=True)))

    def print_passage(self, target: str) -> None:
        chances, steps = self.chain.first_passage(target)
        name = self.chain.states[self.chain.states.index_of(target)]
        caption = f"Reaching {name} from each state; from {name} itself, returning to it"
        self._print(caption, {"chance": chances, "expected steps": steps})
        if np.isinf(steps).any():
            print_paragraph("The expected steps are infinite wherever the chain may never arrive.")

    def _print(
        self,
        caption: str,
        columns: Mapping[str, Floats],
        shown: Flags | None = None,
        from_start: bool = False,
    ) -> None:
        states, table = self.chain.states, np.column_stack(list(columns.values()))
        chosen = np.arange(len(states)) if shown is None else np.flatnonzero(shown)
        rows = [(states[state], table[state]) for state in chosen.tolist()]
        if from_start:
            rows.insert(0, ("(the start)", self.chain.model.start @ table))
        print_heading(caption)
        print()
        exact = [self.fractions and are_short(column[chosen]) for column in table.T]

        def written(value: float, fractions: bool) -> str:
            return write_number(value, figures=6, fractions=fractions)

        print_table(["state", *columns], ([name, *map(written, row, exact)] for name, row in rows))


def _first_few(columns: Iterable[tuple[str, Floats]]) -> dict[str, Floats]:
    few = list(islice(columns, MOST_COLUMNS + 1))
    if len(few) > MOST_COLUMNS:
        print_note(f"only {MOST_COLUMNS} closed classes are shown; --csv or --json gives them all")
    return dict(few[:MOST_COLUMNS])


def _class_row(group: CommunicatingClass) -> list[str]:
    more = len(group.states) - MOST_COLUMNS
    states = ", ".join(group.states[:MOST_COLUMNS]) + (f" and {more:,} more" if more > 0 else "")
    closed = "closed (absorbing)" if len(group.states) == 1 else "closed (recurrent)"
    return [
        states,
        closed if group.closed else "not closed (transient)",
        str(group.period or "none"),
    ]
