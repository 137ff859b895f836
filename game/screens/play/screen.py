"""The Play screen: its parts put together, and its one sentence."""

from game.screens.play.panel import draw_panel
from game.screens.play.state import PlayState
from game.screens.play.subject import draw_subject
from game.screens.screen import Areas, Request, Screen, Session
from game.screens.strip import draw_strip
from game.screens.tictactoe.narration import agents_move_in_words, backup_in_words, working_of
from game.ui.interface import Ui
from learning.tictactoe.records import Backup


class PlayScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = PlayState(session)
        self._remembered_agent = session.settings.agent

    def show(self, request: Request) -> None:
        current = self.state.current
        self.state.come_back()
        remembered, self._remembered_agent = self._remembered_agent, ""
        if request.view:
            self.state.begin_lesson(request.view)
        if request.agent:
            current.open(request.agent)
        elif request.board:
            current.open_game(request.board, request.patterns)
        elif not request.view and remembered != current.name and current.has(remembered):
            current.open(remembered)

    def update(self, dt: float) -> None:
        self.state.update(dt)

    @property
    def moving(self) -> bool:
        return self.state.agent_is_thinking

    def draw(self, ui: Ui, areas: Areas) -> None:
        backup = self._backup_on_show()
        draw_subject(ui, self.state, areas.subject, backup)
        working = working_of(backup) if backup else None
        draw_strip(ui, self.session, areas.strip, self._sentence(), working)
        draw_panel(ui, self.state, areas.panel)

    def leave(self) -> None:
        self.state.leave()

    def _backup_on_show(self) -> Backup | None:
        state, moves = self.state, self.state.match.moves
        if state.shown == "hidden" or state.current.opening or state.refusal:
            return None
        return state.chosen_backup or next(iter(moves[-1].backups if moves else ()), None)

    def _sentence(self) -> str:
        state, match = self.state, self.state.match
        board, noun = state.agent.board, state.agent.board.move_noun
        if state.current.opening:
            return f"Getting {state.current.opening} ready…"
        if state.refusal:
            return f"{state.refusal.capitalize()}. Choose another {noun}."
        if state.chosen_backup:
            return backup_in_words(state.chosen_backup) + self._about_alpha(state.chosen_backup)
        if state.advice:
            cell = state.advice[0]
            return f"Take cell {cell}, in the thick frame. The agent will not explore in this game."
        if state.advice is not None:
            return "No line beats it from here. Undo, or press Show me how to try again."
        if not match.moves:
            if match.is_persons_turn:
                return f"Click a {noun} to begin. The agent learns from every game that you play."
            return "The agent compares the values of the positions that its moves lead to."
        move = match.moves[-1]
        if move.kind != "opponent":
            if state.last_move_was_searched and move.kind == "greedy" and not move.backups:
                return f"The agent looked ahead, and took {noun} {move.cell}, which came out best."
            return agents_move_in_words(move, board=board)
        if not match.is_finished:
            return f"You took {noun} {move.cell}. The agent compares the values of its replies."
        ending = "You won" if state.result == "you" else "It is a draw"
        if not move.backups:
            return f"{ending}. The agent is frozen, so it learns nothing from that."
        if state.agent.has_patterns:
            return f"{ending}, so each value moves towards its λ-return G, last move first."
        backup = move.backups[0]
        return (
            f"{ending}, which the agent scores {backup.target:g}, so the value of its last "
            f"position s moves towards that result, s′.{self._about_alpha(backup)}"
        )

    def _about_alpha(self, backup: Backup) -> str:
        """Which number is the step size, or why it differs among the backups of one game."""
        state = self.state
        if state.agent.has_patterns:
            return ""
        differ = len({each.alpha for each in state.match.game.backups}) > 1
        if differ and state.constant_alpha is None:
            return " Each position has its own step size α, which falls with visits."
        alpha = self.session.number(backup.alpha, working_of(backup).decimals)
        return f" The step size α is {alpha}."
