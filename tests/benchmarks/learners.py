"""Learning beside a compiled JAX loop, and how well the defaults learn."""

import time
from functools import partial

import numpy as np

from learning import load_model
from learning.cores import across_cores
from learning.markov.catalog import BUILT_IN_NAMES
from learning.markov.learners import Learner
from learning.markov.learners.diagnosis import FAR
from learning.markov.learners.methods import METHODS
from learning.markov.learners.settings import Settings
from learning.markov.learners.setup import Setup
from learning.markov.races import measures
from learning.markov.races.race import Race, raced
from tests.benchmarks.timing import duration, print_header, print_row

EPSILON, ALPHA = 0.1, 0.5
GYMNASIUM = ("FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi-v4")
SOME_MODELS = ("rover-slippery", "gridworld-4x4", "cliff", "gym:FrozenLake-v1", "gym:Taxi-v4")


def cliff_speed(options):
    """Q-learning on the cliff. Both must learn that the start is worth −13."""
    cliff = load_model("cliff")
    settings = Settings(epsilon=EPSILON, alpha=ALPHA, episodic=True)
    entrants = {"": Setup(cliff, METHODS["q-learning"], settings)}
    print_header("Q-learning on the cliff", "ours, steps a second", "JAX", "ratio")
    for runs, episodes in (100, 500), (100, 10_000), (1, 500_000):
        race = Race(entrants, runs, episodes, measures=[measures.LENGTH, measures.RETURN])
        ours, (lengths, returns) = _best_time(lambda race=race: raced(race, options.seed).charts)
        steps = round(lengths.lines[0].every.sum())
        peer, values = _time_jax(cliff, runs, steps, options.seed)
        assert abs(returns.lines[0].result + 50.8) < 3
        assert np.allclose(values, -13, atol=0.01)
        rates = (f"{runs * steps / seconds / 1e6:.0f} million" for seconds in (ours, peer))
        print_row(f"{runs} × {episodes:,} episodes", *rates, f"{peer / ours:.1f}×")


def _best_time(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def _time_jax(model, runs, steps, seed):
    """`lax.scan` over random numbers drawn all at once, under whichever batching is quicker."""
    import jax
    import jax.numpy as jnp

    table, shape = model.outcomes(), (len(model.states), len(model.actions))
    leads_to, pays = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    leads_to[table.state, table.action] = table.next_state
    pays[table.state, table.action] = table.reward + model.state_reward[table.state]
    leads_to, pays, is_end = map(jnp.asarray, (leads_to, pays, model.terminal))
    start = int(model.start.argmax())

    def step(carried, draws):
        (Q, state), (explores, any_action) = carried, draws
        action = jnp.where(explores, any_action, jnp.argmax(Q[state]))
        following = leads_to[state, action]
        target = pays[state, action] + jnp.where(is_end[following], 0, Q[following].max())
        Q = Q.at[state, action].add(ALPHA * (target - Q[state, action]))
        return (Q, jnp.where(is_end[following], start, following)), None

    def run(key):
        first, second = jax.random.split(key)
        explores = jax.random.bernoulli(first, EPSILON, (steps,))
        draws = explores, jax.random.randint(second, (steps,), 0, shape[1])
        (Q, _), _ = jax.lax.scan(step, (jnp.zeros(shape), start), draws)
        return Q[start].max()

    keys = jax.random.split(jax.random.key(seed), runs)
    ways = [jax.jit(jax.vmap(run)), jax.jit(partial(jax.lax.map, run))]
    works = [lambda way=way: np.asarray(way(keys)) for way in ways]
    return min(map(_best_time, works), key=lambda timing: timing[0])


def defaults(options):
    """For each method, the models on which some seeds end far off, and the slowest."""
    every_model = *BUILT_IN_NAMES, *(f"gym:{id}" for id in GYMNASIUM)
    models = list(map(load_model, every_model if options.full else SOME_MODELS))
    print_header(
        "method", f"models with seeds over 5% off (of {options.seeds})", "slowest of the rest"
    )
    for name in [name for name in METHODS if name != "reinforce"]:  # which learns no values
        missed, slowest = [], (0, "")
        for model in models:
            seeds = range(options.seed, options.seed + options.seeds)
            found = np.array(across_cores(partial(_default_run, model, name), seeds[:2]))
            if (found[:, 0] > FAR).all():
                missed.append(f"{model.name} (the first 2)")
                continue
            found = np.array([*found, *across_cores(partial(_default_run, model, name), seeds[2:])])
            if far := int((found[:, 0] > FAR).sum()):
                missed.append(f"{model.name} ({far})")
            slowest = max(slowest, (float(np.median(found[:, 1])), model.name))
        print_row(name, ", ".join(missed), f"{slowest[1]}, {duration(slowest[0])}")


def _default_run(model, method, seed):
    start, learner = time.perf_counter(), Learner(model, method, seed=seed)
    learner.advance_until_close()
    return learner.error_share, time.perf_counter() - start
