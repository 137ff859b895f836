"""The guided tour's steps, as data."""

from typing import NamedTuple


class Step(NamedTuple):
    title: str
    tab: str
    controls: tuple[str, ...]  # the keys or groups of those that the task uses, in turn
    task: str
    idea: str  # told once the task is done
    view: str = ""
    model: str = ""
    option: str = ""  # the one to choose in its menu, if the idea holds for no other


STEPS = (
    Step(
        "Agent, environment, reward",
        "play",
        ("cell",),
        "Click any cell, and watch the reply.",
        "The reply comes from an agent. The board and you are its environment, and its only "
        "reward is how the game ends. In supervised learning a teacher would give it each right "
        "move; here it must find out by trying.",
        view="opening",
    ),
    Step(
        "Value and policy",
        "play",
        ("cell",),
        "The numbers are the agent's opinion of your moves. Take one marked its favourite.",
        "Each number is a value: the reward to expect, in the end, from that position. A policy "
        "is a rule for choosing moves, such as taking the highest value. Seeking the best policy "
        "is optimization, the first of four pillars.",
        view="backup",
    ),
    Step(
        "The TD update",
        "play",
        ("cell",),
        "Move once more, and watch a value flow back along the row under the board.",
        "After a greedy move, one that it rates best, the agent shifts its earlier guess V(s) a "
        "share α of the way to its newer guess V(s′). That is temporal-difference (TD) learning. "
        "Each curved arrow is one such backup.",
        view="backup",
    ),
    Step(
        "Exploration",
        "play",
        ("play.epsilon", "cell"),
        "Drag Explore ε all the way up to 1, then make a move.",
        "With probability ε the agent tries a move that it does not rate best, dashed in the row. "
        "Without exploration, the second pillar, a good move with a poor first estimate would "
        "stay unknown.",
        view="exploring",
    ),
    Step(
        "Delayed consequences",
        "train",
        ("transport.play",),
        "Press Run. The agent plays itself, and each tile of its table is one position.",
        "At first only finished games, the coloured tiles, have a known value. Backups carry it "
        "to earlier moves, and at last to the opening. A move is judged by what comes later: "
        "delayed consequences, the third pillar.",
        view="table",
    ),
    Step(
        "Generalization",
        "train",
        ("train.board", "transport.play"),
        "Set Game to Connect Four, which has 4.5 trillion positions. Then press Run.",
        "No table could visit them all. This agent learns weights for small patterns instead, "
        "and each serves every position that holds it. Carrying experience over to states never "
        "seen is generalization, the fourth pillar.",
        option="Connect Four",
    ),
    Step(
        "Value-based or policy-based",
        "compare",
        ("compare.opponent",),
        "Watch TD and evolution learn. Then choose another opponent, and watch them start again.",
        "TD is value-based: it learns a value from every move, and its policy follows. Evolution "
        "is policy-based: it tries whole policies and sees only who won, so here it needs far "
        "more games.",
        view="methods",
    ),
    Step(
        "The Markov property",
        "rover",
        ("transport.step",) * 3,
        "Step the rover forward three times, and watch its episode grow below.",
        "Each site that the rover sees is an observation, and the row of them is its history. A "
        "state sums up a history. This one has the Markov property: the next draw depends on the "
        "present site, not on the way there.",
        view="episodes",
        model="rover",
    ),
    Step(
        "Return and discount",
        "rover",
        ("rover.episode", "rover.gamma"),
        "Type the episode 4 5 6 7 and press Enter. Then drag the discount γ, and watch G.",
        "The return G adds up an episode's rewards, each multiplied by γ once for every step of "
        "delay. Near 0 only the present counts; near 1 the far future counts as much. A state's "
        "value is the mean return from it.",
        view="episodes",
        model="rover",
    ),
    Step(
        "The Bellman backup",
        "rover",
        ("transport.play",),
        "Press Run, and read each sum at the bottom. From the second sweep on, the rewards spread.",
        "A model says where each step leads and what it pays. With one, a backup is R plus γ times "
        "the mean next value. TD samples one next value instead. In tic-tac-toe it has no r or γ: "
        "nothing is paid until the end, and γ is 1.",
        view="values",
        model="rover",
    ),
    Step(
        "Evaluation and control",
        "rover",
        ("transport.play",),
        "This rover can choose its way. Press Run, and watch its arrows turn.",
        "Finding the values of a given way of behaving, as you just did, is evaluation. Finding "
        "the best policy is control: each backup now works out every action, and keeps the best.",
        view="plan",
        model="rover-slippery",
    ),
    Step(
        "With and without a model",
        "rover",
        ("transport.play", "transport.speed"),
        "Now the rover is not told the model. Press Run, set Speed to Flat out, and watch its "
        "bars fill.",
        "Q-learning is model-free: it goes from steps straight to values. A model-based agent "
        "estimates a model, and plans on it. Both optimize, explore and face delayed "
        "consequences, but a table cannot generalize. The lab is yours.",
        view="learn",
        model="rover-slippery",
    ),
)
