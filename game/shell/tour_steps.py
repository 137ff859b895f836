"""The guided tour's steps, as data."""

from typing import NamedTuple


class Step(NamedTuple):
    title: str
    tab: str
    control: str  # the key or group of the control that the task is about
    task: str
    idea: str  # told once the task is done
    view: str = ""
    model: str = ""


STEPS = (
    Step(
        "Agent, environment, reward",
        "play",
        "cell",
        "Click any cell, and watch the reply.",
        "That reply came from an agent. The board and you are its environment, and its only "
        "reward is how the game ends. In supervised learning a teacher would give it the right "
        "move for each position; here it has to find out by trying.",
    ),
    Step(
        "Value and policy",
        "play",
        "cell",
        "The numbers are the agent's opinion of your moves. Take the cell with the highest.",
        "Each number is a value: the reward to expect, in the end, from that position. A policy "
        "is a rule for choosing moves, and the agent's is to take the highest value. Seeking the "
        "best policy is optimization, the first of four pillars.",
    ),
    Step(
        "The TD update",
        "play",
        "cell",
        "Move once more, then read the strip under the board.",
        "After each greedy move, the agent shifts its earlier guess V(s) a share α of the way to "
        "its newer guess V(s′). That is temporal-difference (TD) learning. Each curved arrow is "
        "one such backup.",
    ),
    Step(
        "Exploration",
        "play",
        "play.epsilon",
        "Drag Explore ε.",
        "With probability ε the agent tries a move that it does not rate best. It learns only "
        "about moves that it makes, so without exploration, the second pillar, a good move with "
        "a poor first estimate would stay unknown.",
    ),
    Step(
        "Delayed consequences",
        "train",
        "transport.play",
        "Press Run, and watch a blank agent play itself.",
        "Only finished games have a known value at first. Backups carry it to the moves before, "
        "and at last to the opening. A move is judged by what comes much later: delayed "
        "consequences are the third pillar.",
    ),
    Step(
        "Generalization",
        "train",
        "transport.speed",
        "Raise the speed, and watch the table fill.",
        "Each tile is a position with a value of its own, which teaches nothing about the next. "
        "A 4×4 board has nearly ten million positions. Carrying experience over to states never "
        "seen is generalization, the fourth pillar, and a table cannot do it.",
    ),
    Step(
        "Value-based or policy-based",
        "compare",
        "transport.play",
        "Press Run to set TD against its rivals.",
        "TD is value-based: it learns a value from every move, and its policy follows. Evolution "
        "is policy-based: it tries whole policies and sees only who won, so it needs far more "
        "games.",
        view="methods",
    ),
    Step(
        "The Markov property",
        "rover",
        "transport.step",
        "Step the rover forward a few times.",
        "Each site that the rover sees is an observation, and the tape of them all is its "
        "history. A state sums up a history. This one has the Markov property: the next draw "
        "depends on the present site alone, not on the way there.",
        view="episodes",
        model="rover",
    ),
    Step(
        "Return and discount",
        "rover",
        "rover.gamma",
        "Drag the discount γ.",
        "The return adds up an episode's rewards, each multiplied by γ once for every step of "
        "delay. Near 0 only the present counts; near 1 the far future counts as much. A state's "
        "value is the mean return from it.",
        view="episodes",
    ),
    Step(
        "The Bellman backup",
        "rover",
        "transport.step",
        "Step forward, and read the sum in the strip.",
        "A model says where each step leads and what it pays. With one, a backup is R + γ times "
        "the mean next value. TD samples one next value instead. In tic-tac-toe it has no r or "
        "γ because nothing is paid until the end, and γ is 1.",
        view="values",
    ),
    Step(
        "Evaluation and control",
        "rover",
        "transport.play",
        "This rover can choose. Press Run, and watch its arrows turn.",
        "Finding the values of a given policy, as you just did, is evaluation. Finding the best "
        "policy is control: each backup now works out every action, and keeps the best.",
        view="plan",
        model="rover-slippery",
    ),
    Step(
        "With and without a model",
        "rover",
        "transport.play",
        "Now the rover is not told the model. Press Run.",
        "Monte Carlo, TD and Q-learning are model-free: they go from steps straight to values. A "
        "model-based agent counts its steps to estimate a model, and plans on that. Try each: "
        "the lab is yours.",
        view="learn",
    ),
)
