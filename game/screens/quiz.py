"""Predict, then reveal: which numbers are still hidden, and how the guesses went."""

from game.screens.settings import Settings
from learning.notation import Verdict, Working

REMEMBERED = 64


class Quiz:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._verdicts: dict[Working, Verdict | None] = {}
        self.asked: Working | None = None  # the last question that was given the keyboard
        self.focus_before = ""

    def hides(self, working: Working | None) -> bool:
        """While this is true the screen shows the result nowhere, and does not run on."""
        return self._settings.predict and working is not None and working not in self._verdicts

    def guess(self, working: Working, text: str) -> None:
        self.reveal(working, working.check(text))

    def reveal(self, working: Working, verdict: Verdict | None = None) -> None:
        self._verdicts[working] = verdict
        if len(self._verdicts) > REMEMBERED:
            del self._verdicts[next(iter(self._verdicts))]

    def verdict(self, working: Working | None) -> Verdict | None:
        return self._verdicts.get(working) if working and self._settings.predict else None
