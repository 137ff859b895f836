"""Everything that the Play screen knows, and everything that the user can do there."""

from collections import Counter
from typing import Literal

import numpy as np

from game.screens.play.analysis import Analysis
from game.screens.play.assessment import Assessment
from game.screens.play.current_agent import Change, CurrentAgent
from game.screens.screen import Session
from learning.tictactoe.agent import Agent
from learning.tictactoe.analysis.evaluation import Badge
from learning.tictactoe.match import Match
from learning.tictactoe.patterns.why import Why
from learning.tictactoe.players.levels import play_epsilon
from learning.tictactoe.records import Backup, Option
from learning.tictactoe.rules.board import CLASSIC, other_seat

THINKING_SECONDS = 0.8  # for which the agent's options stay on show
Shown = Literal["learned", "exact", "hidden"]


class PlayState:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.current = CurrentAgent(session, self._agent_changed)
        self.assessment = Assessment(session.jobs)
        self.person = "X"
        self.epsilon = 0.0
        self.constant_alpha: float | None = None
        self.learning = True
        self.shown: Shown = "learned"
        self.comparing = False  # whether the table of learned and exact values is open
        self.looks_ahead = False
        self.guiding = False
        self.refusal = ""  # why the move that was last asked for cannot be made
        self.last_options: dict[int, float] = {}  # the values from which the agent has just chosen
        self.last_move_was_searched = False
        self.visited_share = 0.0
        self._greedy = False  # whether the agent forgoes exploring in this game
        self._epsilon_is_for_lesson = False  # a lesson asks for one that spoils real games
        self.chosen_backup: Backup | None = None
        self.options: dict[int, Option] = {}
        self.match = Match(self.agent)
        self.analysis = Analysis(session.jobs, self.match, self.looks_ahead)
        self._whys: dict[int, Why] = {}
        self._waiting_move: int | None = None  # asked for before the agent had moved
        self._rng = np.random.default_rng(session.next_seed())
        self._earlier_results: Counter[str] = Counter()
        self._thinking, self._is_away = 0.0, False
        self._agent_changed("replaced")
        self._agent_changed("trained")

    @property
    def agent(self) -> Agent:
        return self.current.agent

    @property
    def result(self) -> str:
        """Who has won: "you", "agent" or "draw", and "" until the game is over."""
        if not self.match.is_finished:
            return ""
        return {None: "draw", self.match.person: "you"}.get(self.match.winner, "agent")

    @property
    def tally(self) -> Counter[str]:
        return self._earlier_results + Counter([self.result])

    @property
    def weak_seat(self) -> Badge | None:
        """The badge of a seat in which the agent can be beaten, the present one for choice."""
        findings = self.assessment.findings
        seats = (other_seat(self.person), self.person)
        badges = [findings.badges[seat] for seat in seats] if findings else []
        return next((badge for badge in badges if not badge.holds), None)

    @property
    def advice(self) -> tuple[int, ...] | None:
        """The cells that keep a win within reach, while the guide is on and knows them."""
        findings = self.assessment.findings
        if self.guiding and findings and findings.position == self.match.position:
            return findings.winning_cells
        return None

    @property
    def agent_is_thinking(self) -> bool:
        return self.match.is_agents_turn and not self.current.opening

    @property
    def move_values(self) -> dict[int, float]:
        """What it makes of each move on offer, after looking ahead if it does."""
        outlook = self.analysis.outlook
        return outlook.values if outlook else {m: each.value for m, each in self.options.items()}

    @property
    def preferences(self) -> dict[int, float]:
        """These tell apart even moves that a search finds won, or lost, alike."""
        return self.analysis.outlook.totals if self.analysis.outlook else self.move_values

    def why(self, move: int) -> Why:
        if move not in self._whys:
            self._whys[move] = self.agent.why(self.match.position, move)
        return self._whys[move]

    def update(self, dt: float) -> None:
        if self.agent_is_thinking:
            self._thinking += dt
            if self._thinking >= THINKING_SECONDS and not self.analysis.is_finding("outlook"):
                waiting = self._waiting_move
                self._let_agent_move()
                if waiting:
                    self.play(waiting)

    def play(self, move: int) -> None:
        """A click while the agent thinks waits for nothing but its search."""
        if self.agent_is_thinking:
            self._hurry(move)
        elif self.match.is_persons_turn and not self.current.opening:
            if move not in self.options:
                self.refusal = self.agent.board.refusal(move)
                return
            self._apply_settings()
            self._moved(bool(self.match.person_moves(move).backups))

    def step(self) -> None:
        """Whatever comes next: the agent's move, its pick for the person, or a new game."""
        if self.match.is_finished:
            self.new_game()
        elif self.agent_is_thinking:
            self._hurry()
        else:
            favourite = max(self.options, key=self.preferences.__getitem__)
            self.play(self.advice[0] if self.advice else favourite)

    def look_ahead(self, on: bool) -> None:
        self.looks_ahead = on
        self._analyse()

    @property
    def can_undo(self) -> bool:
        return not self.current.opening and any(m.kind == "opponent" for m in self.match.moves)

    def undo(self) -> None:
        backups = self.match.game.backups
        while self.match.undo().kind != "opponent":
            pass
        self._moved(has_learned=backups != self.match.game.backups)

    def new_game(self, guided: bool = False) -> None:
        self._earlier_results = self.tally
        self.match, self.guiding = Match(self.agent, self.person, rng=self._rng), guided
        self._greedy = guided  # the guide's line is one against greedy play
        self._moved(has_learned=False)

    def take_seat(self, seat: str) -> None:
        if seat != self.person:
            self.person = seat
            self.new_game()

    def show_how(self) -> None:
        if self.weak_seat:
            self.person = other_seat(self.weak_seat.seat)
            self.new_game(guided=True)

    def begin_lesson(self, lesson: str) -> None:
        """Have the values in sight, and a game with room for a move and a reply.

        The lessons are "opening", "backup", which goes on with the game, and "exploring".
        """
        if self.agent.has_patterns:  # the lessons are about a table's backups
            self.current.open_game(CLASSIC, patterns=False)
        if lesson != "backup" or self.match.is_finished or len(self.options) < 3:
            self.new_game()
        self.shown, self.learning, self.comparing = "learned", True, False
        self._greedy = lesson != "exploring"  # an exploratory move would make no backup
        self._epsilon_is_for_lesson |= lesson == "exploring"

    def leave(self) -> None:
        if self._epsilon_is_for_lesson:
            self.epsilon, self._epsilon_is_for_lesson = play_epsilon(self.current.name), False
        self.current.stop_and_save()
        self.analysis.cancel()
        self.assessment.forget()
        self._is_away = True

    def come_back(self) -> None:
        """Take up the work that `leave` dropped."""
        self.current.refresh()
        if self._is_away:
            self._is_away = False
            self._agent_changed("trained")
            self.current.finish_level()

    def _hurry(self, waiting_move: int | None = None) -> None:
        self._waiting_move = waiting_move
        self.update(THINKING_SECONDS)

    def _let_agent_move(self) -> None:
        self._apply_settings()
        self.last_move_was_searched = self.analysis.outlook is not None
        options, move = self.move_values, self.match.agent_moves(self.preferences)
        self._moved(bool(move.backups))
        self.last_options = options

    def _apply_settings(self) -> None:
        self.match.epsilon = 0 if self._greedy else self.epsilon
        self.match.alpha = None if self.agent.has_patterns else self.constant_alpha
        self.match.learning = self.learning

    def _moved(self, has_learned: bool) -> None:
        self._thinking, self.chosen_backup, self._waiting_move = 0, None, None
        self.refusal, self.last_options = "", {}
        self._read_agent()
        self._analyse()
        self._assess(has_learned)
        if self.match.is_finished:
            self.current.save_soon()

    def _read_agent(self) -> None:
        self.options, self._whys = self.agent.options(self.match.position), {}
        if self.agent.board.is_enumerable:
            self.visited_share = self.agent.visited_share
        if self.current.training:
            self.current.training.follow(self.match)

    def _analyse(self) -> None:
        self.analysis.cancel()
        self.analysis = Analysis(self.session.jobs, self.match, self.looks_ahead)

    def _assess(self, has_learned: bool) -> None:
        is_guided = self.guiding and self.match.is_persons_turn
        self.assessment.check(self.agent, has_learned, self.match.position if is_guided else "")

    def _agent_changed(self, change: Change) -> None:
        if change == "replaced":
            # One random move loses a game of Connect Four, and it has many more moves.
            self.epsilon = play_epsilon(self.current.name) if self.agent.board.is_enumerable else 0
            if self.shown == "exact" and self.agent.has_patterns:
                self.shown = "learned"
            self.assessment.forget()
            self.new_game()
            self._earlier_results.clear()
        elif change == "training":
            self.assessment.forget()
            self._read_agent()
        else:
            self.assessment.begin(self.agent)
            self._analyse()
            self._assess(has_learned=True)
