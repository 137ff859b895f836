from collections import defaultdict

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning import InputError, fit
from learning.markov.files.loading import load_pasted
from learning.markov.fitting.experience import AmbiguousError
from learning.markov.fitting.reading import NotAModelError
from learning.markov.fitting.updates import WORKED_METHODS, updates

BOOK = "A,0,B,0\n" + "B,1\n" * 6 + "B,0\n"
LECTURE = "s3, a1, 0, s2, a1, 0, s2, a1, 0, s1, a1, 1, terminal"
GRID = """Episode 1
B, east, C, -1
C, east, D, -1
D, exit, x, +10
Episode 2
B, east, C, -1
C, east, D, -1
D, exit, x, +10

Episode 3
E, north, C, -1
C, east,   D, -1
D, exit,    x, +10
Episode 4
E, north, C, -1
C, east, A, -1
A, exit, x, -10
"""


def episodes_of(text, **options):
    seen = fit(text, **options).experience
    return [[(seen.states[s.state], s.reward) for s in steps] for steps in seen.episodes()]


def test_the_books_example_6_4():
    fitted = fit(BOOK)
    assert fitted.states == ["A", "B"]
    assert fitted.values == pytest.approx([3 / 4, 3 / 4])
    assert fitted.monte_carlo.tolist() == [0, 3 / 4]


def test_a_fit_is_looked_up_framed_and_displayed_like_other_results():
    fitted = fit(BOOK)
    assert dict(fitted) == pytest.approx({"A": 0.75, "B": 0.75})
    assert fitted.to_frame().loc["A", "first-visit"] == 0
    assert "8 episodes" in fitted._repr_html_()
    assert "counts of 20 steps" in fit(",a,b\na,8,2\nb,4,6")._repr_html_()


def test_cs188s_four_episodes():
    fitted = fit(GRID)
    assert fitted.states == list("ABCDE")
    assert fitted.monte_carlo.tolist() == [-10, 8, 4, 10, -2]
    assert fitted.values == pytest.approx([-10, 3, 4, 10, 3])
    assert fitted.model.transition_matrix(0)[2].tolist() == [0.25, 0, 0, 0.75, 0]


def test_cs234s_trajectory():
    fitted = fit(LECTURE, 0.9)
    assert fitted.monte_carlo == pytest.approx([1, 0.9**2, 0.9**3])
    assert fitted.every_visit[1] == pytest.approx((0.9**2 + 0.9) / 2)
    assert updates(fitted, alpha=1).values.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        "A, 0, B, -2\nB, 1.5",
        "A 0 B −2\n\nB 3/2",
        "A\t0\tB\t-2\r\nB\t1,5\t\t\r\n",
        "A;0;B;-2\nB;1,5;;",
        "A,0,B,-2,\nB,1.5,,",
        "A,0,B,-2 / B,1.5",
        "A,0,B,-2; B,1.5",
        "(A,0,B,-2), (B,1.5)",
        "Example 6.4\n1. A, 0, B, -2.\n2. B, 1.5.",
        "Episode 1: A → 0 → B → -2 → end\nEpisode 2: B -> 1.5 -> end",
        "**Episode 1**\nA, 0\nB, -2\n\n**Episode 2**\n\nB, 1.5",
        "My data:\n- A, 0, B, -2, T\n- B, 1.5, T  # lucky",
        "```\n[A, go, 0, B, go, -2]\n[B, go, 1.5]\n```",
        "τ1 = (A, a_1, r=0, B, a₁, r=-2, terminal)\nτ2 = (B, a_{1}, r=1.5, terminal)",
        "A, go, 0, B,\ngo, -2, terminal\nB, go, 1.5, terminal",
        "A, go, 0\nB, go, -2, terminal\nB, go, 1.5, terminal",
        "[('A', 'go', 0), ('B', 'go', -2)]\n[('B', 'go', 1.5)]",
        "A, go, B, 0\nB, exit, x, -2\nB, exit, x, +1.5",
        "(A, go, 0, B), (B, go, -2, end)\n(B, go, 1.5, end)",
        "A, go, B, 0\nB, exit, , ‐2\n\nB, exit, , 1.5",
        "A+0 → B−2 → terminate\nB + 1.5 → terminate",
        "Episode 1,A,0,B,-2\nEpisode 2,B,1.5,,",
        "A:0, B:-2\n1 x B:1.5",
        "A,B,0\nB,end,-2\n\nB,end,1.5",
        "s,a,s',r\nEpisode 1\nA,go,B,0\nB,exit,x,-2\nEpisode 2\nB,exit,x,1.5",
        "episode,t,state,reward\n1,1,B,-2\n2,0,B,1.5\n1,0,A,0",
        "| s | r | done |\n|---|---|---|\n| A | 0 | no |\n| B | -2 | yes |\n| B | 1.5 | yes |",
        "step,state,reward\n0,A,0\n1,B,-2\n0,B,1.5",
        ",state,action,reward,next_state,done\n0,A,0,0,B,False\n1,B,1,-2,A,True\n2,B,0,1.5,,True",
    ],
)
def test_the_same_episodes_however_they_are_written(text):
    assert episodes_of(text) == [[("A", 0), ("B", -2)], [("B", 1.5)]]


def test_repeats_coordinates_and_numbered_states():
    assert episodes_of("A,0,B,0\nB,1 (x6)\nB,0") == episodes_of(BOOK)
    assert episodes_of("(1,1), up, (1,2), -1\n(1,2), exit, x, 5") == [[("(1,1)", -1), ("(1,2)", 5)]]
    assert episodes_of("3, left, 0, 2, left, 1, terminal") == [[("3", 0), ("2", 1)]]


@pytest.mark.parametrize(
    ("text", "option", "rewards"),
    [
        ("1,0,2,5\n2,1,1,3", {"order": "state,reward"}, [[0, 5], [1, 3]]),
        ("1,0,2,5\n2,1,1,3", {"order": "state,action,next,reward"}, [[5, 3]]),
        ("1, east, 2, 3\n2, east, 3, 1", {"order": "state,action,next,reward"}, [[3, 1]]),
        ("s1,a1,s2,a2,s1", {"order": "state,action"}, [[0, 0]]),
        ("A, 0, B, 0 B, 1\nB, 1 B, 0", {"split": "parts"}, [[0, 0], [1], [1], [0]]),
        ("A,1; B,2", {"split": "lines"}, [[1, 2]]),
        ("A,1\nB,2\n\nB,3", {"split": "blocks"}, [[1, 2], [3]]),
        ("A,go,1\nB,go,2", {"split": "lines"}, [[1], [2]]),
        ("A,go,1,B,go,2\nB,go,3,terminal", {"split": "blocks"}, [[1, 2, 3]]),
        ("Episode 1\nA,go,B,1\nA,go,B,2\nB,go,x,3", {"split": "parts"}, [[1], [2], [3]]),
        ("t,who,where\n1,1,a\n2,1,b", {"order": "time,episode,state"}, [[0]]),
        ("A,1,000,B", {"order": "state,action,reward"}, [[0]]),
        ("A 1, B 2", {"order": "state"}, [[0]]),
    ],
)
def test_a_doubt_is_refused_with_the_option_that_settles_it(text, option, rewards):
    with pytest.raises(AmbiguousError, match=f"--{next(iter(option))}"):
        fit(text)
    assert [[reward for _, reward in steps] for steps in episodes_of(text, **option)] == rewards


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,0,B,0\nB,1\nB,l", "line 3"),
        ("A,0,B,0\nA,B,1,0", "line 2"),
        ("B,east,C,-1\nC,east,-1\nD,exit,x,10", "line 2"),
        ("A,0,B,n/a\nB,1\nB,0", "line 1: .*'n/a' stands where the reward should"),
        ("A,0,B,(1)", "line 1: is .1. negative"),
        ("Episode 1   Episode 2\nA,go,x,1   A,go,x,2", "side by side"),
        ("A,0,B,nan", "line 1"),
        (",a,b\na,0.8,0.2\nb,0.4,0.6", "a model already"),
        (",a,b\na,8,-2\nb,4,6", "line 2: a count"),
        ("day,state\n1,a\n2,\n3,b", "line 3: the state is missing"),
        ("id,day,state\n1,1,a\n1,1,b\n1,2,b", "given twice"),
        ("# nothing here", "no episode"),
        ("missing.txt", "cannot read"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        fit(text)


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (",a,b\na,8,2\nb,4,6", None),
        (",B,A\na,2,8\nb,6,4", None),
        ("from,2,1\n1,2,8\n2,6,4", None),
        (",to b,to a\nfrom a,2,8\nfrom b,6,4", "counts"),
        ("8 2\n4 6", "counts"),
        ("from,to,n\na,a,8\na,b,2\nb,a,4\nb,b,6", None),
        ("from,to\n" + "a,a\n" * 4 + "a,b\n" + "b,a\n" * 2 + "b,b\n" * 3, None),
        ("b b b a a a a a\nb b a a a a a b\nb b b b a\nb a b", None),
    ],
)
def test_counts_and_logs_give_the_shares(text, order):
    P = fit(text, order=order).model.transition_matrix()
    assert pytest.approx(np.array([[0.8, 0.2], [0.4, 0.6]])) == P


def test_a_matrix_whose_names_differ_is_told_how_to_be_read():
    with pytest.raises(InputError, match="--order counts"):
        fit(",to b,to a\nfrom a,2,8\nfrom b,6,4")


def test_the_last_reward_of_a_log_counts():
    assert episodes_of("state,reward\nA,0\nB,1") == [[("A", 0), ("B", 1)]]


def test_a_log_is_put_in_order_of_date():
    fitted = fit("date,weather\n2024-02-01,sun\n2024-01-31,rain\n2024-01-30,rain")
    assert fitted.model.transition_matrix()[0].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("text", [BOOK, LECTURE, GRID, "state,action,reward,next\na,go,0.5,b\n"])
def test_experience_that_is_given_as_a_model_is_pointed_to_fit(text):
    with pytest.raises(NotAModelError, match="valuelab fit"):
        load_pasted(text)


STEPS = st.tuples(st.sampled_from("ABC"), st.sampled_from(["up", "down"]), st.integers(-5, 5))
EPISODES = st.lists(st.lists(STEPS, min_size=1, max_size=5), min_size=1, max_size=4)


def written(episodes):
    return "\n".join("".join(f"{s}, {a}, {r}, " for s, a, r in e) + "terminal" for e in episodes)


def with_next(episodes):
    for episode in episodes:
        yield from zip(episode, [*episode[1:], (None, None, 0)], strict=True)


@given(EPISODES, st.sampled_from([0, 0.5, 0.9]))
def test_batch_td_really_reaches_the_values_and_monte_carlo_is_the_mean(episodes, gamma):
    fitted, V = fit(written(episodes), gamma), defaultdict(float)
    for _ in range(300):
        errors = defaultdict(list)
        for (s, _, r), (to, _, _) in with_next(episodes):
            errors[s].append(r + gamma * V[to] - V[s])
        V.update({s: V[s] + sum(each) / len(each) for s, each in errors.items()})
    assert fitted.values == pytest.approx([V[s] for s in fitted.states], abs=1e-8)
    returns = defaultdict(list)
    for episode in episodes:
        states = [s for s, _, _ in episode]
        for s in set(states):
            later = episode[states.index(s) :]
            returns[s].append(sum(gamma**t * r for t, (_, _, r) in enumerate(later)))
    assert fitted.monte_carlo == pytest.approx([np.mean(returns[s]) for s in fitted.states])
    assert updates(fitted, "first-visit").values == pytest.approx(fitted.monte_carlo)


@given(EPISODES, st.sampled_from(["td", "sarsa", "q-learning"]))
def test_updates_from_a_starting_table_follow_the_books_rules(episodes, method):
    first, actions = episodes[0][0][0], {a for episode in episodes for _, a, _ in episode}
    worked = updates(
        fit(written(episodes), 0.5), method, alpha=0.25, initial_value=f"*=2,{first}=-1"
    )
    table = {(s, a): -1 if s == first else 2 for s in "ABC" for a in (*actions, None)}
    for (s, a, r), (to, then, _) in with_next(episodes):
        own = (s, None if method == "td" else a)
        choices = {"td": [None], "sarsa": [then], "q-learning": actions}[method]
        onward = max(table[to, each] for each in choices) if to else 0
        table[own] += 0.25 * (r + 0.5 * onward - table[own])
    names = {f"Q({s}, {a})" if a else f"V({s})": value for (s, a), value in table.items()}
    assert worked.table == pytest.approx({name: names[name] for name in worked.table})
    assert list(map(len, worked.episodes)) == list(map(len, episodes))


@pytest.mark.parametrize("method", WORKED_METHODS)
def test_with_a_step_size_of_one_every_method_learns_an_exit(method):
    table = updates(fit(GRID), method, alpha=1).table
    assert table.get("V(A)", table.get("Q(A, exit)")) == -10


def test_an_exit_is_the_only_choice_in_its_state():
    fitted = fit("A, exit, x, -10\n\nC, east, A, -1\nA, exit, x, -10")
    assert updates(fitted, "q-learning", alpha=0.5).table["Q(C, east)"] == 0.5 * (-1 - 5)


def test_a_state_that_is_never_left_needs_its_own_starting_value():
    fitted = fit("B, east, C, -2\nC, east, D, -2")
    with pytest.raises(InputError, match="no step leaves D"):
        updates(fitted, initial_value=8)
    assert updates(fitted, alpha=0.5, initial_value={"D": 8}).values.tolist() == [-1, 3, 8]


def test_sarsa_uses_an_action_that_was_chosen_but_not_taken():
    fitted = fit("s1, a1, 1, s2, a2", 0.5)
    worked = updates(fitted, "sarsa", alpha=0.5, initial_value="s2:a2=4")
    assert worked.table["Q(s1, a1)"] == 0.5 * (1 + 0.5 * 4)


def test_a_workbook_with_one_sheet_is_read_as_its_text_is(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "episodes.xlsx"
    for row in [("A", 0, "B", 0), *[("B", 1)] * 6, ("B", 0)]:
        book.active.append(row)
    book.save(file)
    assert fit(file).values == pytest.approx([0.75, 0.75])
    assert fit(file).monte_carlo == pytest.approx([0, 0.75])
    book.create_sheet().append(["B", 5])
    book.save(file)
    with pytest.raises(InputError, match="2 of its sheets"):
        fit(file)
