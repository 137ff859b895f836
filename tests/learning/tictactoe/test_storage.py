import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning import Agent, InputError
from learning.tictactoe.td import Schedule


@pytest.fixture
def saved(tmp_path):
    Agent().train(20, "casual", seed=4).save(tmp_path / "agent.npz")
    return tmp_path / "agent.npz"


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | {name: change(arrays[name]) for name, change in changes.items()})


def test_everything_comes_back(tmp_path):
    agent = Agent(board="3x4", alpha=0.3, epsilon=Schedule(0.2, 50), draw_value=0.1, symmetry=False)
    agent.train(300, "noisy:0.1", "O", seed=9).person_games = 2
    agent.save(tmp_path / "agent")
    loaded = Agent.load(tmp_path / "agent")
    assert (loaded.settings, loaded.games, loaded.seed) == (agent.settings, 302, 9)
    assert (loaded.opponent, loaded.seat) == ("noisy:0.1", "O")
    assert all(map(np.array_equal, loaded.table, agent.table))


def test_rows_are_keyed_by_position(saved):
    before = Agent.load(saved)
    rewrite(saved, **dict.fromkeys(("positions", "values", "visits", "updates"), np.flip))
    assert all(map(np.array_equal, Agent.load(saved).table, before.table))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": lambda h: json.dumps(json.loads(h.item()) | {"version": 3})}, "newer"),
        ({"header": lambda h: "[]"}, "not a Value Lab agent"),
        ({"values": lambda values: values * np.nan}, "out of range"),
        ({"visits": lambda visits: visits[1:]}, "wrong type or length"),
        ({"positions": lambda positions: positions | 0x10001}, "impossible position"),
    ],
)
def test_bad_contents(saved, changes, cause):
    rewrite(saved, **changes)
    with pytest.raises(InputError, match=cause):
        Agent.load(saved)


def test_missing_truncated_and_foreign_files(saved, tmp_path):
    saved.write_bytes(saved.read_bytes()[:500])
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "other.npz", numbers=[1])
    causes = {
        "none": "No such",
        "agent.npz": "cut short",
        "text": "not an .npz",
        "other.npz": "other data",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            Agent.load(tmp_path / name)


@given(st.floats(0, 0.999), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(saved, tmp_path, where, flip):
    data = bytearray(saved.read_bytes())
    data[int(where * len(data))] ^= flip
    (tmp_path / "changed.npz").write_bytes(data)
    try:
        loaded = Agent.load(tmp_path / "changed.npz")
    except InputError:
        return
    assert all(map(np.array_equal, loaded.table, Agent.load(saved).table))


def test_a_save_that_dies_leaves_the_old_file(saved, monkeypatch):
    def die(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", die)
    with pytest.raises(KeyboardInterrupt):
        Agent().save(saved)
    assert Agent.load(saved).games == 20
