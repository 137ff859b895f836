"""`experiment`: one of the book's questions, over many seeds."""

from argparse import Namespace
from dataclasses import asdict, replace

from learning.cli import race_output
from learning.cli.output import (
    print_csv,
    print_json,
    print_note,
    print_paragraph,
    print_table,
    progress,
)
from learning.cli.plots import check_plot, save_plots
from learning.errors import InputError
from learning.figures.curves import Curve, Plot
from learning.markov.races.experiments import EXPERIMENTS
from learning.tictactoe.analysis.trials import BAND, DEFAULT_GAMES, Findings, Panel
from learning.tictactoe.experiments import QUESTIONS, experimenting


def experiment(arguments: Namespace) -> None:
    check_plot(arguments)
    if arguments.name in EXPERIMENTS:
        _race(arguments)
        return
    if arguments.name not in QUESTIONS:
        names = ", ".join([*QUESTIONS, *EXPERIMENTS])
        raise InputError(f"there is no experiment '{arguments.name}': there are {names}")
    if arguments.episodes is not None:
        raise InputError(f"{arguments.name} is measured in games: use --games")
    games = DEFAULT_GAMES if arguments.games is None else arguments.games
    with progress("Experimenting", games) as show:
        for findings in experimenting(arguments.name, arguments.seeds, games, arguments.seed):
            show(games * findings.games_done // findings.games)
    if arguments.plot:
        save_plots(arguments.plot, [_plot(findings, panel) for panel in findings.panels])
    if arguments.json:
        print_json({"name": arguments.name} | asdict(findings))
    elif arguments.csv:
        rows = (
            (panel.title, line.label, *point)
            for panel in findings.panels
            for line in panel.series
            for point in zip(line.games, findings.line(line), line.low, line.high, strict=True)
        )
        print_csv(("measure", "condition", "games", findings.average, "low", "high"), rows)
        print_note(f"seed {findings.seed}")
    else:
        _print_summary(findings)


def _race(arguments: Namespace) -> None:
    if arguments.games is not None:
        raise InputError(f"{arguments.name} is measured in episodes: use --episodes")
    chosen = EXPERIMENTS[arguments.name]
    sizes = {"runs": arguments.seeds, "episodes": arguments.episodes}
    race = replace(chosen.race(), **{name: n for name, n in sizes.items() if n is not None})
    results = race_output.run_with_progress(race, arguments.seed)
    about: dict[str, object] = {"name": arguments.name, "question": chosen.question}
    if race_output.show_race(arguments, results, about):
        print(f"{chosen.question}\nSutton and Barto, {chosen.source}; seed {results.seed}")
        race_output.print_results(results)
        print_paragraph(f"What the book finds: {chosen.lesson}")


def _print_summary(findings: Findings) -> None:
    print(findings.question)
    print(f"The {findings.average} and percentiles of {findings.seeds} seeds from {findings.seed}:")
    rows = (
        (
            panel.title,
            line.label,
            f"{line.games[-1]:,}",
            *(f"{end[-1]:.4f}" for end in (findings.line(line), line.low, line.high)),
        )
        for panel in findings.panels
        for line in panel.series
    )
    band = (f"{percentile}th" for percentile in BAND)
    print_table(("measure", "condition", "games", findings.average, *band), rows, "ll")
    print_paragraph(findings.caption)


def _plot(findings: Findings, panel: Panel) -> Plot:
    curves = [Curve(s.label, s.games, findings.line(s), (s.low, s.high)) for s in panel.series]
    return Plot(panel.title, "games", panel.unit, curves, log_x=True, log_y=panel.log_scale)
