import threading
import weakref
from itertools import count, pairwise, product

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.axes import Axis
from game.ui.box import Box
from game.ui.jobs import Jobs
from game.ui.motion import Motion
from game.ui.sprites import Sprites
from game.ui.theme import THEMES
from game.ui.transport import Speed, Transport


def contrast(one, other):
    """The ratio that WCAG 2 defines."""

    def luminance(colour):
        shares = np.array(colour[:3]) / 255
        linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722]

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_all_text_has_a_contrast_of_four_and_a_half(theme):
    signals = (theme.accent, theme.good, theme.bad, theme.warning)
    inks = (theme.text, theme.muted, theme.cross, theme.nought, *signals)
    pairs = [
        *product(inks, (theme.background, theme.card, theme.raised)),
        *((colour, theme.tinted(colour)) for colour in signals),
        *((colour, theme.card) for colour in theme.series),
        *((theme.on_scale, theme.value_colour(share)) for share in np.linspace(0, 1, 21)),
        (theme.on_accent, theme.accent),
        (theme.on_accent, theme.hovered(theme.accent)),
    ]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


@given(st.lists(st.floats(0.1, 9), min_size=1, max_size=8), st.floats(0, 10))
def test_columns_fill_their_box_with_the_gap_between(shares, gap):
    columns = Box(5, 0, 400, 10).columns(shares, gap)
    assert (columns[0].x, columns[-1].right) == pytest.approx((5, 405))
    assert all(right.x - left.right == pytest.approx(gap) for left, right in pairwise(columns))


@given(st.lists(st.floats(-1e15, 1e15), max_size=5), st.integers(2, 12))
def test_ticks_are_few_and_lie_on_their_axis(numbers, most):
    axis = Axis.spanning(numbers)
    values = [value for value, _ in axis.ticks(most)]
    assert len(values) <= most + 1
    assert all(-1e-6 <= share <= 1 + 1e-6 for share in axis.shares(values))


def test_a_log_axis_is_labelled_in_powers_of_ten():
    labels = [label for _, label in Axis(1e-4, 1e4, log=True).ticks(4)]
    assert labels == ["10⁻⁴", "0.01", "1", "100", "10k"]


def test_an_eased_number_arrives_and_then_rests():
    motion = Motion()
    assert motion.ease("v", 0) == motion.ease("v", 1, seconds=1) == 0
    motion.update(0.5)
    assert motion.ease("v", 1) == 1 - 0.5**3
    motion.update(0.5)
    motion.next_frame()
    assert (motion.ease("v", 1), motion.moving) == (1, False)


@pytest.mark.parametrize("frames", [8, 64])
def test_the_transport_keeps_its_pace_at_any_frame_rate(frames):
    transport = Transport([Speed("4 a second", 4)])
    transport.toggle()
    assert sum(transport.steps_due(1 / frames) for _ in range(2 * frames)) == 1 + 8


def test_without_threads_a_frame_runs_several_slices_and_delivers_the_newest():
    jobs, heard = Jobs(threaded=False), []
    jobs.start(iter(range(1, 8)), heard.append, slices_a_frame=3)
    while jobs.busy:
        jobs.update()
    assert heard == [3, 6, 7]


@pytest.mark.parametrize("threaded", [False, True])
def test_a_job_delivers_its_last_slice_then_its_end_then_its_error(threaded):
    def slices():
        yield from (1, 2, 3)
        raise KeyError("broken")

    heard = []
    job = Jobs(threaded).start(slices(), heard.append, lambda: heard.append("end"))
    with pytest.raises(KeyError):
        job.finish()
    assert heard[-2:] == [3, "end"]


def test_closing_leaves_no_thread():
    jobs = Jobs(threaded=True)
    jobs.start(count(), lambda _: None)
    assert "job" in [thread.name for thread in threading.enumerate()]
    jobs.close()
    assert "job" not in [thread.name for thread in threading.enumerate()]


def test_a_sprite_that_is_no_longer_drawn_is_freed_and_one_in_use_is_kept():
    sprites = Sprites()
    old, used = (weakref.ref(sprites.call(pygame.Surface, (side, side))) for side in (1, 2))
    for _ in range(3 * Sprites.FRAMES_KEPT):
        sprites.next_frame()
        assert sprites.call(pygame.Surface, (2, 2)) is used()
    assert old() is None
