"""Why a learner's values are still far from the exact ones, and what its policy is worth."""

from learning.errors import InputError
from learning.markov.learners import Learner
from learning.markov.solvers.undiscounted import can_rest
from learning.markov.solving import solve
from learning.notation import write_number

FAR = 0.05
"""An error above this share of max V − min V is pointed out."""
LONG_EPISODE = 250


def shortfall(learner: Learner) -> str | None:
    """None if its values are close. Otherwise says so, with the likeliest cause."""
    if learner.error_share <= FAR:
        return None
    far = "These values have not converged: they are still far from the exact ones."
    return f"{far} {_cause(learner)}"


def _cause(learner: Learner) -> str:
    setup, model, run = learner.setup, learner.model, learner.run
    settings, method = setup.settings, setup.method
    errors = (learner.values - learner.exact.values)[setup.starts > 0]
    too_high = method.aim == "best" and errors.mean() > abs(errors).mean() / 2 and model.has_actions
    more = f"Try more steps, such as --steps {max(10 * learner.steps, 200_000):,}."
    if model.alike and method.name != "reinforce":
        return (
            f"{', '.join(model.alike[0])} look alike to the learner, so one row of its table must "
            "serve them all, and no number of steps can help. Try --method reinforce."
        )
    if method.is_control and not (
        setup.behaviour or method.is_policy_based or setup.epsilon or settings.ucb
    ):
        return "With ε = 0 it never tries an action that looks worse, so it cannot find out better."
    if method.is_control and setup.behaviour and not setup.behaviour.probability.all():
        return "The policy that it follows never takes some actions, so it cannot learn about them."
    if too_high and "alpha" in method.settings and can_rest(model):
        return (
            "At γ = 1 an action that loops for free keeps any value that it is given, so "
            f"{method.title} never unlearns a lucky one: try a γ below 1, or --method model-based."
        )
    if method.is_policy_based:
        return (
            "They are those of its present policy, which improves slowly, and hardly at all once "
            f"it has stopped trying an action. {more}"
        )
    if learner.steps * (settings.alpha or 0) > 100 * len(model.action_of_pair):
        return "A constant α never averages the noise away: try without --alpha."
    if model.gamma == 1 and not model.extent.can_end and learner.setup.method.waits_for_returns:
        return (
            "No episode ends here, so at γ = 1 it never sees a whole return. Make the absorbing "
            "states terminal, or use a TD method."
        )
    length = run.steps / max(1, int(run.env.now["endings"]))
    if model.gamma == 1 and model.extent.can_end and length > LONG_EPISODE:
        return (
            f"At γ = 1 each value is a sum over a whole episode, and only one step in "
            f"{write_number(length, figures=2)} ends one, so they are very noisy. {more}"
        )
    return "Most are too high, as a max over noisy estimates tends to be. " * bool(too_high) + more


def verdict(learner: Learner) -> str:
    """How the learned policy does, from the states where episodes can begin."""
    try:
        best = solve(learner.model)
        loss = (best.values - learner.policy_values()) * (learner.setup.starts > 0)
    except InputError:
        return "The learned policy can loop for ever, so it has no values."
    if (loss <= 2 * best.margins + 1e-8).all():
        return "The learned policy is a best one."
    worst, most = learner.model.states[int(loss.argmax())], write_number(loss.max(), figures=3)
    return f"Beside the best policy that never explores, it loses up to {most}, in {worst}."
