"""The screens behind the tabs. Each is imported off the drawing loop, on first use."""

import gc
from functools import partial
from pkgutil import resolve_name

from game.screens.screen import Request, Screen, Session

TABS = {
    "play": "Play tic-tac-toe or Connect Four against an agent that learns from your games.",
    "train": "Watch an agent learn from thousands of games.",
    "compare": "Set TD learning beside its rivals, and run the chapter's experiments.",
    "rover": "Markov chains, value iteration, Sarsa and Q-learning, and a check of your own code.",
}


class Tabs:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.name = ""
        self.screens: dict[str, Screen] = {}
        self._waiting: dict[str, Request] = {}

    @property
    def screen(self) -> Screen | None:
        return self.screens.get(self.name)

    @property
    def loading(self) -> bool:
        return self.name in self._waiting

    def go_to(self, name: str, request: Request) -> None:
        left, self.name = self.screen, name
        try:
            if left and left is not self.screen:
                left.leave()
        finally:  # a failed save must not keep the user on the tab
            if self.screen:
                self.screen.show(request)
            else:
                self._load(name, request)

    def _load(self, name: str, request: Request) -> None:
        if name not in self._waiting:
            ended = partial(self._waiting.pop, name, None)
            kind = f"game.screens.{name}.screen:{name.title()}Screen"
            self.session.jobs.call(partial(resolve_name, kind), partial(self._open, name), ended)
        self._waiting[name] = request

    def _open(self, name: str, kind: type[Screen]) -> None:
        request = self._waiting.pop(name)
        if self.session.jobs.threaded:
            # With a real clock, a collection that looked over all that is loaded would drop frames.
            gc.freeze()
        if name == self.name:
            self.screens[name] = kind(self.session)
            self.screens[name].show(request)
