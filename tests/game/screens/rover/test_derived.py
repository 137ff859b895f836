from dataclasses import replace

import numpy as np

from game.screens.rover.derived import Derived, remembered, remembered_across_gamma
from game.ui.jobs import Jobs
from learning import load_model
from learning.errors import InputError, as_sentence


def test_a_result_for_earlier_inputs_is_never_given():
    jobs, stops = Jobs(threaded=False), []
    derived = Derived(jobs)

    def doubled(number):
        return derived.get(lambda stop: stops.append(stop) or 2 * number, number, quick=False)

    assert doubled(1) is None
    jobs.update()
    assert doubled(1) == 2
    assert doubled(5) is None
    assert stops[0]()
    jobs.update()
    assert doubled(5) == 10


def test_a_refusal_is_kept_as_a_sentence():
    def refuse(stop):
        raise InputError("there is no answer")

    derived = Derived(Jobs(threaded=False))
    assert derived.get(refuse, quick=True) is None
    assert derived.refusal == "There is no answer."
    assert as_sentence("γ is too large") == "γ is too large."


def test_arrays_are_remembered_by_identity():
    calls = []
    total = remembered(lambda array: calls.append(array) or array.sum())
    ones = np.ones(3)
    assert [total(ones), total(ones), total(2 * ones)] == [3, 3, 6]
    assert len(calls) == 2


def test_a_result_is_kept_across_gamma_but_not_across_other_changes():
    model, calls = load_model("rover"), []
    chance = remembered_across_gamma(lambda model, state: calls.append(state) or model.start[state])
    chance(model, 0)
    chance(model.with_gamma(0.25), 0)
    assert calls == [0]
    chance(model, 1)
    assert chance(replace(model, start=np.eye(7)[0]), 0) == 1
    assert calls == [0, 1, 0]
