"""For each method, the rules that count as right, and the usual ways to get it wrong."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from learning.markov.code_check import backup_mistakes as shared
from learning.markov.code_check import rules
from learning.markov.code_check.recording import Taken
from learning.markov.code_check.rules import Next, Rule
from learning.markov.dynamics import Floats

Mistakes = list[tuple[str, dict[str, Any]]]


def _exploring_only_others(n: Next) -> list[Floats]:
    best, others = n.row.max(axis=1), max(1, n.row.shape[1] - 1)
    return [(1 - n.epsilon) * best + n.epsilon * (n.row.sum(axis=1) - best) / others]


def _weighed_by_own_row(n: Next) -> list[Floats]:
    picked = rules.judged_by_the_other(n._replace(row=n.table[:, n.step.state], other_row=n.row))
    return [(1 - n.epsilon) * value + n.epsilon * n.row.mean(axis=1) for value in picked]


def _sometimes(wrong: rules.NextValues, n: Next) -> list[Floats]:
    return [*wrong(n), *rules.judged_by_the_other(n)]


def _monte_carlo(*visits: Any) -> list[Rule]:
    return [Rule(visits=each, backwards=order) for each in visits for order in (False, True)]


RIGHT: dict[str, list[Rule]] = {
    "first-visit": _monte_carlo("first"),
    "every-visit": _monte_carlo("every"),
    "td": [Rule()],
    "td-lambda": [
        Rule(decay=lambda r: r.gamma * r.lambda_, traces=kind)
        for kind in ("accumulating", "replacing")
    ],
    "monte-carlo-control": _monte_carlo("first", "every"),
    "sarsa": [Rule(next_values=rules.of_next_action)],
    "expected-sarsa": [Rule(next_values=each) for each in (rules.expected, _exploring_only_others)],
    "q-learning": [Rule()],
    "double-q": [Rule(next_values=rules.judged_by_the_other)],
    "actor-critic": [Rule()],
}

_ANY: Mistakes = [
    (shared.GAMMA_FORGOTTEN, {"target": lambda r, g, later: r + later}),
    (shared.GAMMA_ON_BOTH, {"target": lambda r, g, later: g * (r + later)}),
    (shared.GAMMA_ON_REWARD, {"target": lambda r, g, later: g * r + later}),
    ("The reward is left out of the target.", {"target": lambda r, g, later: g * later}),
    (
        "What follows is left out of the target, which is only the reward.",
        {"target": lambda r, g, later: r + 0 * later},
    ),
    (
        "What follows is subtracted from the reward, and should be added.",
        {"target": lambda r, g, later: r - g * later},
    ),
    (shared.INTEGER_TABLE, {"move": lambda old, a, t: np.trunc(old + a * (t - old))}),
    (
        "The old value is not subtracted from the target, so the values grow without limit.",
        {"move": lambda old, a, t: old + a * t},
    ),
    (
        "The error has the wrong sign: it is target − old value.",
        {"move": lambda old, a, t: old - a * (t - old)},
    ),
    (
        "The change replaces the old value, and should be added to it.",
        {"move": lambda old, a, t: a * (t - old)},
    ),
    (
        "The step size is left out, so each target overwrites the value.",
        {"move": lambda old, a, t: t + 0 * old},
    ),
    ("α and 1 − α are swapped.", {"move": lambda old, a, t: a * old + (1 - a) * t}),
    (
        "α multiplies only the target, and not target − old value.",
        {"move": lambda old, a, t: a * t + 0 * old},
    ),
    (
        "The old value is subtracted twice: both 1 − α and the error take it away.",
        {"move": lambda old, a, t: (1 - a) * old + a * (t - old)},
    ),
    ("The targets are added up, and never averaged.", {"move": lambda old, a, t: old + t}),
    (
        "The last step of each episode is not learned from: the loop stops before its update.",
        {"steps_of": lambda episode: episode[:-1]},
    ),
    (
        "Only the last step of each episode is learned from: the update is outside the loop.",
        {"steps_of": lambda episode: episode[-1:]},
    ),
    (
        "The first step of each episode is not learned from.",
        {"steps_of": lambda episode: episode[1:]},
    ),
    (
        "The table is made anew for each episode, so only the last one counts.",
        {"episodes_of": lambda episodes: episodes[-1:]},
    ),
    (
        "The state is never moved on, so every update goes to the episode's first state.",
        {"steps_of": lambda episode: [step._replace(state=episode[0].state) for step in episode]},
    ),
    (
        "It writes to the wrong state's row: the next state is updated, in place of the one left.",
        {"steps_of": lambda episode: [step._replace(state=step.next_state) for step in episode]},
    ),
]


def _own_row(episode: list[Taken]) -> list[Taken]:
    return [step._replace(next_state=step.state) for step in episode]


def _without_last_reward(episode: list[Taken]) -> list[Taken]:
    return [step._replace(reward=0.0) if step.terminated else step for step in episode]


_BOOTSTRAPPING: Mistakes = [
    (shared.PAST_AN_ENDING, {"stops_at": lambda step: False}),
    (
        "It does not bootstrap past a cut-off: a truncated episode has not ended, so the target "
        "still needs the next state's value.",
        {"stops_at": lambda step: step.terminated or step.truncated},
    ),
    (
        "The test for an ending is the wrong way round.",
        {"stops_at": lambda step: not step.terminated},
    ),
    (shared.OWN_ROW, {"steps_of": _own_row}),
    (
        "A bracket is misplaced, so that γ multiplies the old value too.",
        {"update": lambda old, a, r, g, later: old + a * (r + g * (later - old))},
    ),
    (
        "Brackets are missing, so that α multiplies only the reward.",
        {"update": lambda old, a, r, g, later: a * r + g * later + 0 * old},
    ),
    (shared.LAST_REWARD_DROPPED, {"steps_of": _without_last_reward}),
]
_OF_ACTIONS: Mistakes = [
    (
        "That is Q-learning: the target uses the max over the next actions.",
        {"next_values": rules.largest},
    ),
    (
        "That is Sarsa: the target uses the next action taken.",
        {"next_values": rules.of_next_action},
    ),
    (
        "That is Expected Sarsa: the target uses the mean under the policy.",
        {"next_values": rules.expected},
    ),
    (shared.MAX_FROM_ZERO, {"next_values": lambda n: [n.row.max(axis=1).clip(0)]}),
    (shared.ARGMAX, {"next_values": lambda n: [n.row.argmax(axis=1)]}),
    (
        "The target uses the min over the next actions.",
        {"next_values": lambda n: [n.row.min(axis=1)]},
    ),
    ("The target weighs the next actions evenly.", {"next_values": lambda n: [n.row.mean(axis=1)]}),
    (
        "The target's max is over the whole table, and not over the next state's row.",
        {"next_values": lambda n: [n.table.max(axis=(1, 2))]},
    ),
    ("Every action in the state's row is changed, not only the one taken.", {"writes_row": True}),
    (
        "The target adds up the next actions' values.",
        {"next_values": lambda n: [n.row.sum(axis=1)]},
    ),
    (
        "The target uses the action just taken, in the next state's row.",
        {"next_values": lambda n: [n.row[:, n.step.action]]},
    ),
    (
        "The target's action is not the one that is then taken: it is drawn again, or never kept.",
        {"next_values": rules.of_any_action},
    ),
]
_WEIGHTS = (
    "The probabilities of the next actions do not sum to 1: each has ε/n, and the best 1 − ε more."
)
_ONE_TABLE = "One table both picks the next action and judges it. Are the two the same array?"
_IN_ONE_BRANCH = "In one of the two updates, one table both picks the next action and judges it."
_OF_ONE_METHOD: dict[str, Mistakes] = {
    "expected-sarsa": [
        (
            _WEIGHTS,
            {
                "next_values": lambda n: [
                    rules.expected(n)[0] - n.epsilon * n.row.max(axis=1) / n.row.shape[1]
                ]
            },
        ),
        (
            _WEIGHTS,
            {
                "next_values": lambda n: [
                    (1 - n.epsilon) * n.row.max(axis=1) + n.epsilon * n.row.sum(axis=1)
                ]
            },
        ),
        (_WEIGHTS, {"next_values": lambda n: [(1 - n.epsilon) * n.row.max(axis=1)]}),
        (
            "The probabilities come from the row of the state left, and not the next state's.",
            {"next_values": _weighed_by_own_row},
        ),
        (
            "ε and 1 − ε are swapped.",
            {"next_values": lambda n: rules.expected(n._replace(epsilon=1 - n.epsilon))},
        ),
    ],
    "double-q": [
        (_ONE_TABLE, {"next_values": rules.largest}),
        (_ONE_TABLE, {"next_values": lambda n: [n.other_row.max(axis=1)]}),
        (_IN_ONE_BRANCH, {"next_values": partial(_sometimes, rules.largest)}),
        (_IN_ONE_BRANCH, {"next_values": partial(_sometimes, lambda n: [n.other_row.max(axis=1)])}),
        (
            "The tables' parts are swapped: the one being updated should pick, and the other "
            "judge.",
            {
                "next_values": lambda n: rules.judged_by_the_other(
                    n._replace(row=n.other_row, other_row=n.row)
                )
            },
        ),
    ],
    "td-lambda": [
        ("The traces are not cleared when a new episode begins.", {"traces": "never cleared"}),
        ("γ is forgotten in the traces, which fade by γλ.", {"decay": lambda r: r.lambda_}),
        ("λ is forgotten in the traces, which fade by γλ.", {"decay": lambda r: r.gamma}),
        ("The traces never fade: multiply them by γλ at each step.", {"decay": lambda r: 1.0}),
        ("Only the present state is updated, which is TD(0).", {"decay": lambda r: 0.0}),
        (
            "Only the present state is updated: every state should be, each by its own trace.",
            {"traces": "own state only"},
        ),
        (
            "The traces fade after the present state's is raised and before the update.",
            {"traces": "faded at once"},
        ),
    ],
}


def _from_the_start(rewards: Floats, gamma: float) -> Floats:
    return np.asarray((gamma ** np.arange(len(rewards)) * rewards)[::-1].cumsum()[::-1])


def _forwards(rewards: Floats, gamma: float) -> Floats:
    return np.array([np.polyval(rewards[: t + 1], gamma) for t in range(len(rewards))])


def _right_returns(rewards: Floats, gamma: float) -> Floats:
    return np.array([np.polyval(rewards[t:][::-1], gamma) for t in range(len(rewards))])


_MONTE_CARLO: Mistakes = [
    (
        "That is every-visit Monte Carlo: a state's later visits in an episode count too.",
        {"visits": "every"},
    ),
    (
        "That is first-visit Monte Carlo: a state's later visits in an episode are left out.",
        {"visits": "first"},
    ),
    (
        "It counts each episode's last visit to a state: going backwards, the first one met is "
        "the last.",
        {"visits": "last"},
    ),
    (
        "A first visit is judged by the state, and not by the state and action.",
        {"visits": "first of the state"},
    ),
    ("Visits are counted by the state, and not by the state and action.", {"counts": "by state"}),
    (
        "A state is counted once an episode, however often its returns are averaged in.",
        {"counts": "once an episode"},
    ),
    (
        "The mean divides by one more than the number of visits.",
        {"divisor": lambda visits, _: visits + 1},
    ),
    ("The counts of visits are cleared for each episode.", {"counts": "cleared"}),
    (
        "The mean divides by the number of episodes, and not of visits.",
        {"divisor": lambda _, episodes: episodes},
    ),
    ("G is not set back to 0 for each episode.", {"carries_return": True}),
    (
        "G is built up from the start of the episode, and not backwards from its end.",
        {"returns": _forwards},
    ),
    (
        "The discount counts from the episode's start, and not from the visit.",
        {"returns": _from_the_start},
    ),
    (
        "Every visit is given the return of the whole episode, and not the return from there on.",
        {"returns": lambda r, g: np.full(len(r), _right_returns(r, g)[0])},
    ),
    (
        "Each return starts one step late, and leaves out the visit's own reward.",
        {"returns": lambda r, g: np.append(_right_returns(r, g)[1:], 0)},
    ),
]


def wrong_rules(method: str) -> Iterator[tuple[str, list[Rule]]]:
    """Each mistake, with the rules that have it."""
    right = RIGHT[method]
    kinds = [
        *_OF_ONE_METHOD.get(method, ()),
        *(_MONTE_CARLO if right[0].visits else _BOOTSTRAPPING),
    ]
    kinds += _ANY + _OF_ACTIONS * (method in ("sarsa", "expected-sarsa", "q-learning"))
    for sentence, change in kinds:
        yield sentence, [replace(rule, **change) for rule in right]
