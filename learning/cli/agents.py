"""Opening the agent that a command names, and sampling its games, with a progress bar."""

from collections.abc import Iterator

from learning.cli.output import print_note, progress
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.evaluation import SampledEvaluation
from learning.tictactoe.players.levels import Level
from learning.tictactoe.storage.agent_list import AgentList, find_agent
from learning.tictactoe.storage.agent_names import agents_folder, is_file, saved_names
from learning.tictactoe.storage.kept_levels import is_kept

_STEPS = 1_000


def opened_agent(name: str) -> Agent:
    if (level := slow_level(name)) is None:
        return find_agent(name)
    print_note(f"training {level.name} for {level.games:,} games; it is kept for next time")
    opening = AgentList().opening(name)
    with progress(f"Training {level.name}", _STEPS) as show:
        while True:
            try:
                show(int(next(opening) * _STEPS))
            except StopIteration as end:
                agent: Agent = end.value
                return agent


def slow_level(name: str) -> Level | None:
    """The level of this name, if it is slow to train and has not been trained yet."""
    level = None if is_file(name) else Level.named(name)
    is_due = level and is_kept(level) and level.name not in saved_names(agents_folder())
    return level if is_due else None


def sampled(snapshots: Iterator[SampledEvaluation]) -> SampledEvaluation:
    with progress("Sampling games", _STEPS) as show:
        for sample in snapshots:
            show(int(sample.share_done * _STEPS))
    return sample
