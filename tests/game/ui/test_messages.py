import pytest

from game.screens.screen import Request

LONG = " ".join(f"Row {row} of the file does not sum to 1." for row in range(1, 9))
PLACES = [
    ("play", Request()),
    ("play", Request(agent="Novice Connect Four")),
    ("train", Request()),
    ("compare", Request(view="methods")),
    ("compare", Request(view="experiments")),
    *(
        ("rover", Request(model="cliff", view=view))
        for view in ("episodes", "values", "plan", "learn", "edit")
    ),
]


def lines_under_messages(user):
    """Whatever is written in their places, whether it is theirs or lies beneath them."""
    ui = user.app.ui
    boxes = [user.controls.get(f"message.{index}") for index in range(3)]
    places = [ui.pixels(control.box) for control in boxes if control]
    return [line.text for line in ui.lettered if line.ink and line.ink.collidelist(places) >= 0]


@pytest.mark.parametrize("size", [(1024, 700), (1920, 1080)])
@pytest.mark.parametrize(("tab", "place"), PLACES)
def test_a_message_is_whole_and_covers_nothing(open_window, tab, place, size):
    user = open_window(tab, size, request=place, reduced_motion=True, tour_offered=False)
    user.app.session.messages.tell("Saved.")
    user.app.session.messages.complain(LONG, ("Mend it", lambda: None))
    assert user.flaws() == []
    assert " ".join(lines_under_messages(user)) == f"Mend it {LONG} Saved."


def test_a_message_moves_no_control(open_window):
    user = open_window("rover", (1024, 700))
    before = {key: control.box for key, control in user.controls.items()}
    user.enter("rover.gamma.number", "7")
    assert "must be from 0 to 1" in user.text()
    assert {key: user.controls[key].box for key in before} == before


def test_a_very_long_message_scrolls_to_its_end(open_window):
    user = open_window("rover", (1024, 700))
    user.app.session.messages.complain(f"{LONG * 5}\nThe end.")
    assert "The end." not in user.text()
    user.point_at("message.0")
    user.scroll(down=50)
    assert "The end." in user.text()
