import numpy as np
import pytest

from learning import InputError
from learning.markov.catalog import built_in
from learning.markov.policies import make_policy, reward_process
from learning.markov.worlds import driven_rover

ROVER = driven_rover(3, rewards=[1, 0, 10])


@pytest.mark.parametrize(
    ("given", "chance_of_right"),
    [
        (None, [0.5, 0.5, 0.5]),
        ("Uniform", [0.5, 0.5, 0.5]),
        ("optimal", [1, 1, 1]),
        ("tryleft", [0, 0, 0]),
        ("TryLeft, TryRight, uniform", [0, 1, 0.5]),
        ("TryLeft TryRight TryRight", [0, 1, 1]),
        ("0.5,0.5; 1,0; 1/4 3/4", [0.5, 0, 0.75]),
        ("TryLeft:0.25,TryRight:0.75", [0.75, 0.75, 0.75]),
        ("s1=TryLeft,s2=TryLeft:1/4,TryRight:3/4,*=TryRight", [0, 0.75, 1]),
        ([0, 1, 1], [0, 1, 1]),
        (np.array([1, 0, 1]), [1, 0, 1]),
        (np.array([[0.25, 0.75], [1, 0], [0, 1]]), [0.75, 0, 1]),
        ([["TryLeft", "TryRight"], ["TryLeft"], {"TryRight": 1}], [0.5, 0, 1]),
        ({"s2": "TryRight", "*": [0.75, 0.25]}, [0.25, 1, 0.25]),
    ],
)
def test_ways_to_give_a_policy(given, chance_of_right):
    assert make_policy(ROVER, given).table(ROVER).tolist() == [[1 - p, p] for p in chance_of_right]


def test_terminal_states_may_be_left_out():
    model = driven_rover(4, terminal=[0, 3])
    table = make_policy(model, "TryRight,TryLeft").table(model)
    assert table.tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("jump", "no policy 'jump'.*TryLeft, TryRight"),
        ("TryLeft,TryLeft", "2 entries"),
        ("TryLeft,TryLeft,jump", "no action 'jump'"),
        ("s1=TryLeft", "no action for state s2"),
        ("s9=TryLeft", "no state 's9'"),
        ("0.5,0.4;1,0;1,0", "state s1 .* sum to 0.9"),
        ("1/0,1;1,0;1,0", "probability"),
        ([[1.5, -0.5]] * 3, "include -0.5"),
        ([[np.nan, 1]] * 3, "include nan"),
        ([[1, 0, 0]] * 3, "a probability for each"),
        ([0.5, 0.5, 0.5], "not an action"),
        (7, "not 7"),
    ],
)
def test_a_bad_policy_is_named(given, message):
    with pytest.raises(InputError, match=message):
        make_policy(ROVER, given)


def test_an_action_must_be_on_offer_everywhere():
    with pytest.raises(InputError, match="state 1 offers 1,"):
        make_policy(built_in("gambler"), "2")


def test_a_policy_makes_a_reward_process():
    process = reward_process(ROVER, "TryLeft:0.25,TryRight:0.75")
    assert process.kind == "reward process"
    assert process.state_reward.tolist() == [1, 0, 10]
    expected = [[0.25, 0.75, 0], [0.25, 0, 0.75], [0, 0.25, 0.75]]
    assert process.transition_matrix().tolist() == expected


def test_a_probability_is_typed_like_any_other_number():
    policy = make_policy(built_in("rover-slippery"), "TryLeft:25%,TryRight:3/4")
    assert policy.probability.tolist() == [0.25, 0.75] * 7
