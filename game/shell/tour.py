from game.screens.screen import Session
from game.ui.box import Box
from game.ui.interface import Ui


class Tour:
    def __init__(self, session: Session, ui: Ui) -> None:
        self.session, self.ui = session, ui

    def start(self) -> None:
        pass

    def draw(self, panel: Box, tab: str) -> Box:
        return panel
