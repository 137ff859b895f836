from tests.game.monkey import romp


def test_random_use_raises_nothing_and_damages_no_file():
    assert len(romp(1200, seed=1)) > 1
