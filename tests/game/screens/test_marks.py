import numpy as np
import pygame
import pytest

from game.screens.tictactoe.board import draw_mark
from game.ui.box import Box


@pytest.mark.parametrize("mark", ["X", "O"])
def test_a_mark_in_the_making_stays_inside_the_finished_one(open_window, mark):
    ui = open_window("train").app.ui

    def ink(side, drawn):
        ui.clear(pygame.Surface((side, side)), 1)
        draw_mark(ui, Box(0, 0, side, side), mark, drawn)
        return pygame.surfarray.array_blue(ui.surface).astype(int)

    for side in (30, 51, 52, 68, 130):
        finished = ink(side, 1)
        for drawn in [*np.linspace(0, 1, 101), 0.997, 0.9999]:
            assert (ink(side, drawn) - finished).max() < 110, (side, drawn)
