"""How well the Connect Four agent learns, as judged by an independent solver.

    python -m tests.benchmarks.connect_four learning    games and seconds to 80% and 90%
    python -m tests.benchmarks.connect_four search      after a million games, with look-ahead

Each takes a quarter of an hour or more, most of it in the judging.
"""

import argparse
import math
import time
from functools import partial
from statistics import median

from learning import Agent
from tests.benchmarks.timing import print_header, print_row
from tests.learning.tictactoe.independent_solver import KINDS, mistakes, positions_of_kind, success

STEP, MOST_GAMES = 20_000, 400_000


def learning(seeds, games, _):
    """The first checkpoint at which each goal is met. Seconds are those of training alone."""
    print_header("seed", "games to 80%", "seconds", "games to 90%", "seconds", "success at 300,000")
    rows = []
    for seed in seeds:
        agent, seconds, reached = Agent(board="connect-four").train(0, seed=seed), 0, {}
        agent.compile_for(MOST_GAMES)
        while agent.games < 300_000 or (0.9 not in reached and agent.games < MOST_GAMES):
            started = time.process_time()
            agent.train(STEP)
            seconds += time.process_time() - started
            if 0.9 not in reached or agent.games == 300_000:
                score = success(agent.best_move, games, seed=agent.games + seed)
                reached = {g: (agent.games, seconds) for g in (0.8, 0.9) if score >= g} | reached
            if agent.games == 300_000:
                by_default = score
        never = (math.inf, math.inf)
        rows.append((*reached.get(0.8, never), *reached.get(0.9, never), by_default))
        print_row(seed, *(f"{figure:,.6g}" for figure in rows[-1]))
    print_row("median", *(f"{median(column):,.6g}" for column in zip(*rows, strict=True)))


def search(seeds, games, positions):
    """Each seed meets positions of its own. The untrained agent meets the first seed's."""
    print_header("seed", "games", "look-ahead", "success", *(f"mistakes: {kind}" for kind in KINDS))
    for seed, trained in [*((seed, 1_000_000) for seed in seeds), (seeds[0], 0)]:
        agent = Agent(board="connect-four").train(trained, seed=seed)
        samples = [positions_of_kind(kind, positions, seed) for kind in KINDS]
        for look_ahead in (False, True):
            choose = partial(agent.best_move, look_ahead=look_ahead)
            shares = success(choose, games, seed), *(mistakes(choose, each) for each in samples)
            print_row(seed, f"{trained:,}", look_ahead, *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("learning", "search"))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(101, 106))
    parser.add_argument("--games", type=int, default=200, help="against the perfect player")
    parser.add_argument("--positions", type=int, default=300, help="of each kind")
    options = parser.parse_args()
    globals()[options.part](options.seeds, options.games, options.positions)
