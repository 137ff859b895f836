"""Self-play, sweeps and sampling, through the public names."""

from functools import partial
from itertools import product

import numpy as np
from quantecon import MarkovChain

from learning import Agent, Model, load_model, simulate, sweep
from tests.benchmarks.families import FAMILIES, random_sparse
from tests.benchmarks.peers import open_spiel_playouts, quantecon_model
from tests.benchmarks.timing import cost, print_header, print_row, timed


def self_play(options):
    playouts = 100_000
    peer = timed(lambda: partial(open_spiel_playouts, playouts, options.seed))
    assert abs(peer.answer - 737 / 1260) < 0.01
    print_header("work", "games a second", "time, memory", "ratio")
    print_row("OpenSpiel, random playouts", f"{playouts / peer.seconds:,.0f}", cost(peer), "")
    Agent().train(1)
    for board, games in (
        ("3x3", 100_000),
        ("3x3", 5_000_000),
        ("3x4", 3_000_000),
        ("4x4", 3_000_000),
    ):

        def prepare(board=board, games=games):
            Agent(board=board)
            return lambda: Agent(board=board).train(games, seed=options.seed).games

        ours = timed(prepare)
        rate = ours.answer / ours.seconds
        ratio = f"{rate * peer.seconds / playouts:.1f}×" if board == "3x3" else ""
        print_row(f"{board} self-play, {games:,} games", f"{rate:,.0f}", cost(ours), ratio)


def sweeps(options):
    P, R = random_sparse(7, "everywhere", options.seed)  # so that no timed process compiles
    quantecon_model(P, R, 0.99).bellman_operator(sweep(Model.from_arrays(P, R), R[:, 0]))
    print_header("family", "states", "`sweep`", "QuantEcon", "ratio")
    for name, size in product(options.families, options.sizes or (12_000, 120_000, 1_000_000)):
        P, R = FAMILIES[name](size, "everywhere", options.seed)
        V = np.random.default_rng(options.seed).random(len(R))

        def prepare_peer(P=P, R=R, V=V):
            return partial(quantecon_model(P, R, 0.99).bellman_operator, V, np.empty_like(V))

        ours = timed(lambda P=P, R=R, V=V: partial(sweep, Model.from_arrays(P, R, 0.99), V))
        peer = timed(prepare_peer)
        np.testing.assert_allclose(ours.answer, peer.answer, rtol=0, atol=1e-14)
        print_row(
            name, f"{len(R):,}", cost(ours), cost(peer), f"{peer.seconds / ours.seconds:.1f}×"
        )


def sampling(options):
    chains = {"rover": load_model("rover").transition_matrix()}
    for size in (1_500, 120_000):
        chains[f"random, {size:,} states"] = random_sparse(size, "everywhere", options.seed, 1)[0][
            0
        ]
    for P in chains.values():  # so that no timed process compiles
        simulate(Model.from_arrays([P]), steps=2, seed=options.seed).states.max()
        MarkovChain(P).simulate_indices(2, init=3, num_reps=1)
    shapes = (100, 1000), (10_000, 1000), (1, 10**7 if options.full else 10**6)
    print_header("chain", "episodes × steps", "`simulate`", "QuantEcon", "ratio")
    for (name, P), shape in product(chains.items(), shapes):

        def prepare_ours(P=P, shape=shape):
            run = partial(simulate, Model.from_arrays([P]), start=3, seed=options.seed)
            return lambda: run(episodes=shape[0], steps=shape[1]).states

        def prepare_peer(P=P, shape=shape):
            run = partial(MarkovChain(P).simulate_indices, init=3, num_reps=shape[0])
            return lambda: run(shape[1], random_state=np.random.default_rng(options.seed))

        ours, peer = timed(prepare_ours), timed(prepare_peer)
        assert ours.answer.shape == peer.answer.shape
        assert abs(ours.answer.mean() - peer.answer.mean()) < 0.03 * P.shape[0]
        size, ratio = f"{shape[0]:,} × {shape[1]:,}", f"{peer.seconds / ours.seconds:.1f}×"
        print_row(name, size, cost(ours), cost(peer), ratio)
