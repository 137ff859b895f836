import pytest

from learning import InputError
from learning.markov.names import Names

SITES = Names("state", range(1, 21), "s")


@pytest.mark.parametrize("typed", ["s4", "S4", " s4 ", "4", 3])
def test_a_state_is_found_as_people_type_it(typed):
    assert SITES.index_of(typed) == 3


@pytest.mark.parametrize("typed", ["s21", "", 20, -1, 1.5, None])
def test_an_unknown_state_lists_the_known(typed):
    with pytest.raises(InputError, match=r"s1, s2, .* and 12 more"):
        SITES.index_of(typed)


def test_names_that_differ_only_in_case_must_be_typed_exactly():
    names = Names("state", ["ab", "AB"])
    assert [names.find(text) for text in ("ab", "AB", "Ab")] == [0, 1, None]


def test_numbered_names_behave_as_a_list():
    assert [f"s{number}" for number in range(1, 21)] == SITES
    assert (SITES[-1], SITES[1:3], "s7" in SITES, "7" in SITES) == (
        "s20",
        ["s2", "s3"],
        True,
        False,
    )
