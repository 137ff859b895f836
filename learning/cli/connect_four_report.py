"""`evaluate` and `values` for Connect Four, and why a sum of patterns has its value."""

from argparse import Namespace
from dataclasses import asdict

from learning.cli.agents import opened_agent, sampled, slow_level
from learning.cli.output import print_cells, print_csv, print_json, print_paragraph, print_table
from learning.notation import counted
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.evaluation import SampledEvaluation, figures, written_interval
from learning.tictactoe.patterns.why import NEUTRAL
from learning.tictactoe.rules.board import to_move
from learning.tictactoe.rules.connect_four import COLUMNS, CONNECT_FOUR


def evaluate(agent: Agent, arguments: Namespace) -> None:
    opponent = arguments.opponent
    if opponent and slow_level(opponent):
        opened_agent(opponent)
    sample = sampled(
        agent.sampling(opponent, arguments.games, arguments.seed, arguments.look_ahead)
    )
    if arguments.json:
        print_json({"games": agent.games} | described(sample))
    elif arguments.csv:
        rows = ((seat, *figures(t).values(), sample.seed) for seat, t in sample.seats.items())
        print_csv(("seat", *figures(sample.x), "seed"), rows)
    else:
        print(f"{arguments.agent}: {agent.board}, {counted(agent.games, 'game')}.")
        print_sample(sample)


def described(sample: SampledEvaluation) -> dict[str, object]:
    about = ("opponent", "seed", "look_ahead", "random_plies")
    seats = {seat: figures(tally) for seat, tally in sample.seats.items()}
    return {"sampled": True, **{name: getattr(sample, name) for name in about}, **seats}


def print_sample(sample: SampledEvaluation) -> None:
    print(f"{sample.description}:")
    rows = (
        (
            seat,
            f"{t.wins:,}",
            f"{t.draws:,}",
            f"{t.losses:,}",
            f"{t.score:.1%}",
            written_interval(t),
        )
        for seat, t in sample.seats.items()
    )
    measure = "success" if sample.o is None else "score"
    print_table(("seat", "won", "drew", "lost", measure, "95% interval"), rows)
    if sample.o is None:
        print("Success counts a draw as half a win. X can force a win, so 100% is possible.")


def values(agent: Agent, arguments: Namespace) -> None:
    position = CONNECT_FOUR.checked(arguments.position or "")
    columns: dict[str, dict[int, float] | dict[int, str]] = {"value": agent.move_values(position)}
    search = None
    if arguments.look_ahead:
        *_, outlook = agent.looking_ahead(position)
        columns["look_ahead"] = outlook.values
        search = {"plies": outlook.plies, "positions": outlook.positions}
    columns["perfect_play"] = agent.perfect_play(position)
    moves = [
        {"column": column, "position": after, **{n: each[column] for n, each in columns.items()}}
        for column, after in CONNECT_FOUR.moves(position).items()
    ]
    favourite = agent.best_move(position, arguments.look_ahead)
    if arguments.csv:
        print_csv(list(moves[0]), (list(move.values()) for move in moves))
    elif arguments.json:
        about = {"position": position, "value": agent.value(position) if position else None}
        why = asdict(agent.why(position, favourite))
        print_json({**about, "moves": moves, "best_move": favourite, "search": search, "why": why})
    else:
        numbers = [str(column) for column in range(1, COLUMNS + 1)]
        print_cells([*_rows(CONNECT_FOUR.marks(position), COLUMNS), numbers])
        print(f"Each column's expected score for {to_move(position)}:")
        header = ("column", "learned", *["looking ahead"] * bool(search), "perfect play")
        rows = ([_cell(move[name]) for name in ("column", *columns)] for move in moves)
        print_table(header, rows, "r" * len(columns) + "l")
        if search:
            print("It looked {plies} plies ahead, at {positions:,} positions.".format(**search))
        print_why(agent, position, favourite)


def print_why(agent: Agent, position: str, move: int) -> None:
    """The patterns stand side by side, each on a small board of its own."""
    board, why = agent.board, agent.why(position, move)
    favourite = f"Its favourite is {board.move_noun} {move}"
    if board.is_finished(why.position):
        print_paragraph(f"{favourite}, which ends the game, so the rules fix its value.")
        return
    if not why.reasons:
        print_paragraph(f"{favourite}, but it has learned nothing of the patterns there.")
        return
    shares = [*(reason.share for reason in why.reasons), why.rest]
    terms = " ".join(f"{'-' if share < 0 else '+'} {abs(share):.4f}" for share in shares)
    print_paragraph(
        f"{favourite}, with the learned value {why.value:.4f} = {NEUTRAL} {terms}. The last term "
        f"is from {why.others} patterns together, and the others are from these, in which _ "
        "is an empty cell:"
    )
    marks = board.marks(why.position).replace(".", "_")
    pictures = [
        "".join(mark if cell in reason.cells else "." for cell, mark in enumerate(marks, start=1))
        for reason in why.reasons
    ]
    boards = [[" ".join(row) for row in _rows(picture, board.columns)] for picture in pictures]
    heading = [f"{reason.share:+.4f}" for reason in why.reasons]
    print_cells([heading, *([f"  {row}" for row in rows] for rows in zip(*boards, strict=True))])


def _rows(marks: str, columns: int) -> list[list[str]]:
    return [list(marks[at : at + columns]) for at in range(0, len(marks), columns)]


def _cell(content: object) -> str:
    return f"{content:.4f}" if isinstance(content, float) else str(content)
