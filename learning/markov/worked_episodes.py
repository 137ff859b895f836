"""The arithmetic of an episode, written out: its return, its probability, and what it teaches."""

import math
from collections.abc import Sequence

import numpy as np

from learning.markov.episodes import matching_outcomes
from learning.markov.model import Model
from learning.markov.policies import PolicyLike, make_policy
from learning.markov.steps import UNKNOWN, Step
from learning.markov.updates import Update, returns_of
from learning.notation import (
    Expression,
    Slip,
    Working,
    elided,
    over,
    plus,
    power,
    step_slips,
    step_towards,
    subscript,
    superscript,
    times,
)

GAMMA_FORGOTTEN = "γ is missing: what comes a step later is worth γ times as much."
FIRST_DISCOUNTED = "The first reward is discounted there, but it counts in full."
NEXT_REWARD = "That uses the next state's reward: the reward is that of the state you are in."


def episode_return(model: Model, steps: Sequence[Step]) -> Working:
    """G = r₀ + γr₁ + …. For the return so far, pass the steps so far."""
    gamma, rewards = model.gamma, [step.reward for step in steps]
    is_last = np.arange(len(steps)) == len(steps) - 1
    result = returns_of(np.array(rewards, dtype=np.float64), is_last, gamma)[0] if steps else 0

    def discounted(rewards: list[float], first: int = 0) -> Expression:
        return plus(*(times(power(gamma, t), r) if t else r for t, r in enumerate(rewards, first)))

    def symbol(t: int) -> str:
        return f"{'γ' if t else ''}{superscript(t) if t > 1 else ''}r{subscript(t)}"

    return Working(
        "G",
        " + ".join(elided([symbol(t) for t in range(len(steps))])) or "0",
        discounted(rewards),
        float(result),
        lambda: (
            Slip(plus(*rewards), GAMMA_FORGOTTEN),
            Slip(discounted(rewards, 1), FIRST_DISCOUNTED),
            Slip(discounted(rewards[1:]), NEXT_REWARD),
        ),
    )


def return_terms(model: Model, steps: Sequence[Step]) -> list[tuple[float, float, float]]:
    """For each step: γᵗ, γᵗrₜ, and the return so far."""
    discounts = model.gamma ** np.arange(len(steps))
    terms = discounts * [step.reward for step in steps]
    return list(zip(discounts.tolist(), terms.tolist(), terms.cumsum().tolist(), strict=True))


def episode_probability(
    model: Model, steps: Sequence[Step], policy: PolicyLike | None = None
) -> Working:
    """The chance of these states, and of the actions that are known, given the first state."""
    policy = make_policy(model, policy)
    factors: list[tuple[str, float]] = []
    for step in steps:
        if model.terminal[step.state]:
            continue
        outcomes, chosen = matching_outcomes(model, policy, step)
        chances, given = model.dynamics.probability[outcomes], model.states[step.state]
        if step.action == UNKNOWN:
            chances = chosen * chances
        elif model.has_actions:
            factors.append((f"π({model.actions[step.action]} | {given})", float(chosen[0])))
            given += f", {model.actions[step.action]}"
        if step.ended or step.next_state != UNKNOWN:
            to = "end" if step.ended else model.states[step.next_state]
            factors.append((f"P({to} | {given})", float(chances.sum())))
    symbols, numbers = [symbol for symbol, _ in factors], [number for _, number in factors]
    return Working(
        "P(episode)",
        " × ".join(elided(symbols)) or "1",
        times(*numbers),
        math.prod(numbers),
        lambda: (
            Slip(
                plus(*numbers), "The probabilities of successive steps multiply; they do not add."
            ),
        ),
    )


def monte_carlo_update(model: Model, step: Step, update: Update) -> Working:
    V, old, alpha = f"V({model.states[step.state]})", update.old, update.alpha
    discounted_twice = step_towards(old, alpha, times(model.gamma, update.target))
    return Working(
        V,
        f"{V} + α[G − {V}]",
        step_towards(old, alpha, update.target),
        update.new,
        lambda: (Slip(discounted_twice, FIRST_DISCOUNTED), *step_slips(old, alpha, update.target)),
        relation="←",
    )


def td_update(model: Model, step: Step, update: Update) -> Working:
    V, onward = f"V({model.states[step.state]})", f"V({model.states[step.next_state]})"
    return _bootstrapped(model, step, update, V, onward)


def q_update(model: Model, step: Step, update: Update) -> Working:
    onward = f" maxₐ Q({model.states[step.next_state]}, a)"
    return _bootstrapped(model, step, update, f"Q({_choice_name(model, step)})", onward)


def count_update(model: Model, step: Step, seen: int, tries: int) -> Working:
    """A model-based agent's probability for this step, which it has `seen` in so many `tries`."""
    given, to = _choice_name(model, step), "end" if step.ended else model.states[step.next_state]
    formula = f"N({given} → {to}) ÷ N({given})"
    return Working(f"P̂({to} | {given})", formula, over(seen, tries), seen / tries, relation="←")


def _choice_name(model: Model, step: Step) -> str:
    acts = model.has_actions and step.action >= 0
    return model.states[step.state] + (f", {model.actions[step.action]}" if acts else "")


def _bootstrapped(model: Model, step: Step, update: Update, own: str, onward: str) -> Working:
    """own ← own + α[r + γ·onward − own], with nothing onward once the episode has ended."""
    gamma, reward, old, alpha = model.gamma, step.reward, update.old, update.alpha
    later = [] if step.ended else [times(gamma, update.next_value)]
    target = plus(reward, *later)
    wrong_targets = [
        (plus(reward, update.next_value), GAMMA_FORGOTTEN),
        (times(gamma, plus(reward, update.next_value)), FIRST_DISCOUNTED),
    ]
    if not step.ended:
        shift = model.state_reward[step.next_state] - model.state_reward[step.state]
        wrong_targets.append((plus(reward + float(shift), *later), NEXT_REWARD))
    slips = [Slip(step_towards(old, alpha, wrong), sentence) for wrong, sentence in wrong_targets]
    return Working(
        own,
        f"{own} + α[r{'' if step.ended else f' + γ{onward}'} − {own}]",
        step_towards(old, alpha, target),
        update.new,
        lambda: (*slips, *step_slips(old, alpha, target)),
        relation="←",
    )
