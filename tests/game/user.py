"""A person at the window, for tests: the robot, with a mouse and eyes."""

from functools import cache
from itertools import combinations

import pygame

from game.robot import Robot
from game.screens.screen import Request
from game.screens.settings import Settings
from game.ui.box import between
from game.ui.fonts import has_glyph
from game.ui.theme import FORMULA


class User(Robot):
    def __init__(self, tab, size=(1280, 800), seed=1, threaded=False, request=None, **settings):
        super().__init__(size, Settings(**{"tour_offered": True, **settings}), seed, threaded)
        self.app.go_to(tab, request or Request())
        self.finish_jobs()

    @property
    def screen(self):
        return self.app.tabs.screen

    @property
    def controls(self):
        return self.app.ui.controls.all

    @property
    def messages(self):
        return " ".join(message.text for message in self.app.session.messages.shown)

    def text(self):
        """Everything that is written on the screen."""
        self.app.draw()
        return " ".join(line.text for line in self.app.ui.lettered)

    def point_at(self, key, across=0.5, down=0.5):
        """Move the mouse onto a control, scrolling to it if need be. Gives the pixel."""
        ui = self.app.ui
        self.app.draw()
        for _ in range(100):
            control = ui.controls.all[key]
            if control.reach.h >= control.box.h - 1:
                break
            area = next(
                box for box, _ in reversed(ui.controls.wheels) if box.x <= control.box.x < box.right
            )
            self._move(area.at(0.01, 0.5))
            self.scroll(down=-1 if control.box.y < area.centre[1] else 1)
        return self._move(control.reach.at(across, down))

    def click(self, key, across=0.5, down=0.5):
        pixel = self.point_at(key, across, down)
        self.send(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1)
        self.send(pygame.MOUSEBUTTONUP, pos=pixel, button=1)
        self.app.draw()

    def scroll(self, right=0, down=0):
        self.send(pygame.MOUSEWHEEL, precise_x=right, precise_y=-down)
        self.app.draw()

    def choose(self, menu, option):
        self.click(menu)
        self.click(f"{menu}.{option}")

    def unfold_rover(self):
        """Both of the Rover's folds, though the view on show may have only one."""
        self.app.ui.memory.unfolded |= {"rover.more", "rover.change"}
        self.app.draw()
        return self

    def drag(self, key, start, end, frames=5):
        """Drag along a control, between two shares of its width."""
        last, first = self.point_at(key, end), self.point_at(key, start)
        self.send(pygame.MOUSEBUTTONDOWN, pos=first, button=1)
        for frame in range(1, frames + 1):
            self.send(pygame.MOUSEMOTION, pos=between(first, last, frame / frames))
            self.frame()
        self.send(pygame.MOUSEBUTTONUP, pos=last, button=1)
        self.app.draw()

    def enter(self, field, text):
        self.click(field)
        self.press("ctrl+a", "backspace", *text, "enter")

    def _move(self, point):
        pixel = point[0] * self.app.ui.scale, point[1] * self.app.ui.scale
        self.send(pygame.MOUSEMOTION, pos=pixel)
        return pixel

    def resize(self, size):
        self.app.surface = pygame.Surface(size)
        self.send(pygame.WINDOWRESIZED, x=size[0], y=size[1])
        self.app.draw()

    def paste(self, text):
        pygame.scrap.put_text(text)
        self.press("ctrl+v")

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))

    def screenshot(self, path):
        self.app.draw()
        pygame.image.save(self.app.surface, path)

    def flaws(self):
        """Text that is cut, overlaps or lacks a glyph; controls with no tip or keyboard route."""
        self.app.draw()
        self.check()
        lines = [line for line in self.app.ui.lettered if line.ink]
        found = [f"cut short: {line.text}" for line in lines if line.cut_short]
        found += [f"no glyph in: {line.text}" for line in lines if _lacks(line.text, line.font)]
        found += [
            f"overlap: {one.text!r} and {other.text!r}"
            for one, other in combinations(lines, 2)
            if one.ink.colliderect(other.ink) and one.layer == other.layer
        ]
        usable = {
            key: control
            for key, control in self.controls.items()
            if (control.press or control.drag) and key != "outside" and not key.endswith(".bar")
        }
        found += [f"no tip: {key}" for key, control in usable.items() if not control.tip]
        found += [f"no keys: {key}" for key, c in usable.items() if not (c.press or c.keys)]
        return found + [f"out of reach: {key}" for key in usable.keys() - self._reachable()]

    def _reachable(self):
        """The controls that Tab comes to, and those that the arrow keys lead to from there."""
        controls = self.app.ui.controls
        before = controls.focused, controls.by_keyboard, self.app.ui.memory.typing
        self.app.ui.memory.typing = None
        reached = set()
        for _ in range(len(controls.all)):
            controls.key("tab")
            reached.add(controls.focused)
        frontier = [key for key in reached if key in controls.all and controls.all[key].group]
        while frontier:
            start = controls.all[frontier.pop()]
            for direction in ("left", "right", "up", "down"):
                neighbour = controls.neighbour(start, direction)
                if neighbour and neighbour not in reached:
                    reached.add(neighbour)
                    frontier.append(neighbour)
        controls.focused, controls.by_keyboard, self.app.ui.memory.typing = before
        return reached


@cache
def _lacks(text, font):
    """Our own words must not depend on the fonts of the system."""
    return not all(has_glyph(font, each) or has_glyph(FORMULA.font, each) for each in text)
