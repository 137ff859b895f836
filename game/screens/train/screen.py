"""The Train screen: its parts put together."""

from game.screens.screen import Areas, Request, Screen, Session
from game.screens.strip import draw_strip
from game.screens.tictactoe.narration import working_of
from game.screens.train.charts import draw_curves
from game.screens.train.games import draw_games
from game.screens.train.narration import sentence
from game.screens.train.openings import draw_openings
from game.screens.train.panel import draw_panel
from game.screens.train.patterns import draw_patterns
from game.screens.train.state import TrainState
from game.screens.train.table import draw_table
from game.ui.interface import Ui
from game.ui.theme import GAP
from game.ui.widgets import button, card, waiting
from learning.tictactoe.analysis.table_view import TableSnapshot
from learning.tictactoe.rules.board import CLASSIC


class TrainScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = TrainState(session)

    def show(self, request: Request) -> None:
        self.state.refresh()
        if request.agent:
            self.state.open(request.agent)
        elif request.board:
            self.state.choose_game(request.board, request.patterns)
        elif request.view == "table" and self.state.setup.has_patterns:
            self.state.choose_game(CLASSIC, patterns=False)

    def update(self, dt: float) -> None:
        self.state.update(dt)

    @property
    def moving(self) -> bool:
        return self.state.playback.is_moving

    def draw(self, ui: Ui, areas: Areas) -> None:
        state, subject, viewer = self.state, areas.subject, self.state.playback.viewer
        backup = viewer.backup_on_show if viewer and not state.is_waiting else None
        if state.is_waiting:
            detail = "A large board, or a long run, takes a few seconds."
            waiting(ui, card(ui, subject), f"{state.task}…", detail)
            place = subject.centred(96, 30).moved(0, 84)
            tip = "Go back to the run that was on show."
            button(ui, "train.cancel", place, "Cancel", state.end_task, tip)
        else:
            least, share = (186, 0.37) if state.playback.board.is_enumerable else (220, 0.42)
            games, rest = subject.cut_top(max(least, share * subject.h), GAP)
            curves, values = rest.columns(2, GAP)
            draw_games(ui, state, card(ui, games), backup)
            draw_curves(ui, state, card(ui, curves))
            rest, snapshot = draw_openings(ui, state, card(ui, values)), state.playback.snapshot
            if isinstance(snapshot, TableSnapshot):
                draw_table(ui, state, rest, snapshot)
            else:
                draw_patterns(ui, state, rest, snapshot)
        working = working_of(backup) if backup else None
        draw_strip(ui, self.session, areas.strip, sentence(state), working)
        draw_panel(ui, state, areas.panel)

    def leave(self) -> None:
        self.state.leave()
