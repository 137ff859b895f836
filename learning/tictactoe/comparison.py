"""TD beside its rivals, all against one imperfect opponent and all measured exactly."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from learning.draws import chosen_seed
from learning.errors import InputError, checked_count
from learning.notation import counted
from learning.tictactoe.agent import MAX_GAMES, Agent
from learning.tictactoe.analysis.evaluation import Chances, Evaluation, chances, evaluate
from learning.tictactoe.analysis.search import best_response
from learning.tictactoe.analysis.traps import Trap, find_trap
from learning.tictactoe.base_agent import SELF
from learning.tictactoe.curves import checkpoints
from learning.tictactoe.players.evolution import Evolution
from learning.tictactoe.players.fixed import Player
from learning.tictactoe.players.opponents import PlayerLike, as_player
from learning.tictactoe.players.policy import Policy
from learning.tictactoe.rules.board import CLASSIC, SEATS, Board
from learning.tictactoe.rules.graph import Graph

DEFAULT_GAMES = 200_000
TD, EVOLUTION, MINIMAX = "td", "evolution", "minimax"
PLANNER, MISLED_PLANNER = "dynamic-programming", "dynamic-programming-wrong"


@dataclass(frozen=True)
class Point:
    games: int  # used in each seat
    x: Chances
    o: Chances

    @property
    def score(self) -> float:
        """The mean of the two seats."""
        return (self.x.score + self.o.score) / 2


@dataclass(frozen=True)
class Method:
    label: str
    told: str  # what it had to be given
    learns: bool  # if not, it needs no games and `curve` has one point
    curve: tuple[Point, ...]

    @property
    def latest(self) -> Point:
        return self.curve[-1]


@dataclass(frozen=True)
class Comparison:
    board: Board
    opponent: str
    games: int  # for each method and seat
    seed: int
    methods: Mapping[str, Method]
    games_done: int = 0
    trap: Trap | None = None  # looked for at the end

    @property
    def caption(self) -> str:
        score = {name: method.latest.score for name, method in self.methods.items()}
        return (
            f"Against {self.opponent}, over both seats, the best possible score is "
            f"{score[PLANNER]:.3f}, which dynamic programming gets from a correct model of "
            f"the opponent; a wrong one gives {score[MISLED_PLANNER]:.3f}. "
            f"Minimax scores {score[MINIMAX]:.3f}. "
            f"After {counted(self.methods[TD].latest.games, 'game')} a seat, TD scores "
            f"{score[TD]:.3f} and evolution {score[EVOLUTION]:.3f}."
        )


def evaluate_player(
    player: PlayerLike, opponent: PlayerLike = "random", board: Board = CLASSIC
) -> Evaluation:
    """The exact strength of any player: a named one, an agent or a function."""
    return evaluate(board, as_player(player), as_player(opponent))


def planner(description: Player) -> Player:
    """Dynamic programming: the best response to the opponent as described, rightly or wrongly."""

    def build(graph: Graph) -> Policy:
        return best_response(graph, description.policy(graph))

    return Player(PLANNER, description.symmetric, build)


def comparing(
    opponent: PlayerLike = "random",
    games: int = DEFAULT_GAMES,
    seed: int | None = None,
    board: Board = CLASSIC,
    mistaken_for: "PlayerLike | None" = None,
) -> Iterator[Comparison]:
    """Snapshots between slices of work. `mistaken_for` is the wrong description for planning."""
    if not board.is_enumerable:
        raise InputError(
            f"minimax and dynamic programming need a list of every position, and {board} has far "
            "too many: compare them on a board such as 3x3"
        )
    if opponent == SELF:
        raise InputError("a comparison needs a fixed opponent, such as random, not self")
    games, seed = checked_count("games", games, 1, MAX_GAMES), chosen_seed(seed)
    rival = as_player(opponent)
    wrong = as_player(mistaken_for or ("casual" if rival.name == "random" else "random"))
    learners = _Learners(board, rival, seed)

    def fixed(label: str, told: str, player: Player) -> Method:
        return Method(label, told, False, (_measure(board, rival, 0, player, player),))

    methods = {
        TD: Method("TD", "the result of each game, and its moves", True, ()),
        EVOLUTION: Method("evolution", "the result of each game", True, ()),
        MINIMAX: fixed("minimax", "the whole game tree", as_player("minimax")),
        PLANNER: fixed(
            "dynamic programming", "the tree, and every habit of the opponent", planner(rival)
        ),
        MISLED_PLANNER: fixed(
            "dynamic programming, wrong model",
            f"the tree, and that it faces {wrong.name}",
            planner(wrong),
        ),
    }
    state = Comparison(board, rival.name, games, seed, learners.measured(methods))
    yield state

    for checkpoint in checkpoints(board, games):
        for _ in learners.training_to(checkpoint):
            yield state
        state = replace(state, methods=learners.measured(state.methods), games_done=checkpoint)
        yield state
    as_x, as_o = (agent.player() for agent in learners.agents)
    yield replace(state, trap=find_trap(board, (as_x, as_o), rival))


class _Learners:
    """TD and evolution, each with a learner for each seat."""

    def __init__(self, board: Board, opponent: Player, seed: int) -> None:
        self._measure = partial(_measure, board, opponent)
        self.agents = [
            Agent(board=board, symmetry=opponent.symmetric).train(0, opponent, seat, seed)
            for seat in SEATS
        ]
        self._populations = [
            Evolution(board, opponent, seat, np.random.default_rng([seed, seat, 1]))
            for seat in (0, 1)
        ]

    def training_to(self, games: int) -> Iterator[object]:
        for agent in self.agents:
            yield from agent.training(games - agent.games)
        for population in self._populations:
            while population.games + population.games_per_generation <= games:
                population.breed()
                yield None

    def measured(self, methods: Mapping[str, Method]) -> dict[str, Method]:
        """`methods`, with a further point for each learner that has played since its last."""
        methods = dict(methods)
        for name, (as_x, as_o) in ((TD, self.agents), (EVOLUTION, self._populations)):
            curve = methods[name].curve
            if not curve or curve[-1].games < as_x.games:
                point = self._measure(as_x.games, as_x.player(), as_o.player())
                methods[name] = replace(methods[name], curve=(*curve, point))
        return methods


def _measure(board: Board, opponent: Player, games: int, as_x: Player, as_o: Player) -> Point:
    return Point(games, chances(board, as_x, opponent, 0), chances(board, as_o, opponent, 1))
