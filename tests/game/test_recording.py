import pytest
from PIL import Image

from learning import Agent


def test_a_seed_gives_the_same_film_and_leaves_the_users_data_alone(valuelab, tmp_path, home):
    Agent().train(50, seed=2).save(tmp_path / "mine.npz")
    films = [tmp_path / "first.gif", tmp_path / "second.gif"]
    for film in films:
        valuelab("record", "play", "--agent", tmp_path / "mine.npz", "--out", film, "--seed", 4)
    assert films[0].read_bytes() == films[1].read_bytes()
    with Image.open(films[0]) as image:
        assert image.n_frames > 20
    assert not home.exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play --out film.mp4", ".gif"),
        ("play --out nowhere/film.gif", "no folder nowhere"),
        ("play --out film.gif --agent nobody", "nobody"),
        ("play --out film.gif --model rover", "for the rover screen"),
        ("rover --out film.gif --board 4x4", "for the play and train screens"),
        ("play --out film.gif --board chess", "connect-four"),
        ("play --out film.gif --agent Novice --patterns", "its own game"),
        ("rover --out film.gif --model nothing", "nothing"),
    ],
)
def test_a_mistake_is_named_before_any_work(valuelab, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in valuelab("record", *words.split(), status=2).err
    assert list(tmp_path.iterdir()) == []
