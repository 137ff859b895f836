"""The panel's rows on how strong the agent is, and how far its training has come."""

from game.screens.play.state import PlayState
from game.ui.panel import Panel
from game.ui.theme import TIGHT
from game.ui.widgets import button, progress_bar
from learning.tictactoe.connect_four.strength import GAMES
from learning.tictactoe.rules.board import other_seat


def strength_rows(panel: Panel, state: PlayState) -> None:
    current, agent, ui = state.current, state.agent, panel.ui
    is_large = agent.board.is_enumerable and agent.board.cells > 9
    share = f" · {state.visited_share:.1%} of positions seen" if is_large else ""
    panel.note(f"{agent.games:,} games played{share}")
    if current.opening:
        tip = f"Go on playing {current.name}."
        button(ui, "play.stop", panel.row(), "Cancel", current.stop, tip, shortcut="escape")
    elif training := current.training:
        stop, bar = panel.row().cut_right(72, TIGHT)
        progress_bar(ui, bar, training.progress)
        tip = "Stop, and keep what has been learned."
        button(ui, "play.stop", stop, "Stop", current.stop, tip, shortcut="escape")
        panel.note(f"Training to {training.goal:,} games. You can play it meanwhile.")
    else:
        (_badge if agent.board.is_enumerable else _sampled_badge)(panel, state)
        if current.games_to_go:
            tip = f"This level has {current.games_to_go:,} games still to go."
            button(ui, "play.resume", panel.row(), "Go on training", current.finish_level, tip)


def _badge(panel: Panel, state: PlayState) -> None:
    ui, theme, findings, weak = panel.ui, panel.ui.theme, state.assessment.findings, state.weak_seat
    if findings is None:
        look = "Checking every line of play…", theme.muted, "info"
    elif weak and weak.perfect_play == "draw":
        look = f"You can win as {other_seat(weak.seat)}", theme.warning, "warning"
    elif weak:
        look = f"{weak.text.capitalize()} as {weak.seat}", theme.warning, "warning"
    else:
        drawn = findings.badges["X"].perfect_play == "draw"
        claim = "Unbeatable" if drawn else "Gets what perfect play gets"
        look = f"{claim} when it plays greedily: every line checked", theme.good, "shield"
    box = panel.banner(*look, spare=112 if weak else 0)
    ui.explain("play.badge", box, "Computed over every possible game, not sampled.")
    if weak:
        tip = "Guides you along a line that beats its greedy play."
        place = box.inset(4).cut_right(110)[0].centred(110, 26)
        button(ui, "play.how", place, "Show me how", state.show_how, tip)


def _sampled_badge(panel: Panel, state: PlayState) -> None:
    theme, tally = panel.ui.theme, state.assessment.sampled
    if tally.games < GAMES:
        text = f"Sampling its strength against perfect play: {tally.games} of {GAMES} games"
        box = panel.banner(text, theme.muted, "info")
    else:
        low, high = tally.interval
        text = f"Scores {tally.score:.0%} as X against perfect play, without looking ahead"
        box = panel.banner(text, theme.accent, "info")
        sample = f"Sampled: {tally.games} games, 95% interval {low:.0%} to {high:.0%}"
        is_current = state.assessment.sampled_after == state.agent.games
        panel.note(sample if is_current else f"{sample}, before your latest games")
    tip = "X wins by force, so 100% is possible. A draw counts as half a win."
    panel.ui.explain("play.badge", box, tip)
