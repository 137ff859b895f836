"""Changing a policy in one state, while its probabilities there still sum to 1."""

from learning.errors import checked_number
from learning.markov.model import Model
from learning.markov.policies import Policy


def with_chance(model: Model, policy: Policy, choice: int, chance: float) -> Policy:
    """The state's other choices keep their proportions, or share evenly if they have none."""
    chance = checked_number("a probability", chance, 0, 1)
    state = int(model.dynamics.first_choice.searchsorted(choice, side="right")) - 1
    others = [other for other in model.choices_of(state) if other != choice]
    probability = policy.probability.copy()
    if others:
        old = probability[others]
        probability[others] = (1 - chance) * (old / old.sum() if old.any() else 1 / len(old))
        probability[choice] = chance
    return Policy(probability)


def with_next_action(model: Model, policy: Policy, state: int) -> Policy:
    """In `state`, always take the action after the likeliest, going round from last to first."""
    choices = model.choices_of(state)
    likeliest = int(policy.probability[choices].argmax())
    return with_chance(model, policy, choices[(likeliest + 1) % len(choices)], 1)
