"""Opening the agent that a command names, and sampling its games, with a progress bar."""

from collections.abc import Iterator

from learning.cli.output import progress
from learning.slices import answer_of
from learning.tictactoe.agent import Agent
from learning.tictactoe.connect_four.evaluation import SampledEvaluation
from learning.tictactoe.players.levels import Level
from learning.tictactoe.storage.agent_list import AgentList, find_agent
from learning.tictactoe.storage.agent_names import is_file

_STEPS = 1_000


def opened_agent(name: str) -> Agent:
    if (level := slow_level(name)) is None:
        return find_agent(name)
    opening = AgentList().opening(name)
    with progress(f"Training {level.name}", _STEPS) as show:
        return answer_of(opening, lambda share: show(int(share * _STEPS)))


def slow_level(name: str) -> Level | None:
    """The level of this name, if it is slow to train. The list keeps those once they are."""
    level = None if is_file(name) else Level.named(name)
    return level if level and level.is_slow_to_train else None


def sampled(snapshots: Iterator[SampledEvaluation]) -> SampledEvaluation:
    with progress("Sampling games", _STEPS) as show:
        for sample in snapshots:
            show(int(sample.share_done * _STEPS))
    return sample
