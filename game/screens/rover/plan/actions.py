"""The cards about actions: Q for each one written out, and Q for every state."""

import numpy as np

from game.screens.rover.cards import Page, Pages, draw_note
from game.screens.rover.figures import WriteNumber, short
from game.screens.rover.running import WorldView
from game.screens.rover.table import TableRow, draw_table, rows_that_fit, states_around
from game.screens.rover.words import action_in_words, action_names, state_in_words
from game.screens.rover.world.marks import action_sign
from game.ui.box import Box
from game.ui.interface import Ui
from game.ui.theme import BOLD_NUMBER, NUMBER, SMALL, SMALL_NUMBER, STRONG
from learning.markov.action_values import greedy_actions
from learning.markov.dynamics import Floats
from learning.markov.model import Model
from learning.markov.worked_backups import Backup
from learning.markup import Arithmetic

OPTION_HEIGHT = 33
Q_IN_WORDS = "An action's Q is its reward, plus γ × the mean value of where it leads."


def q_card(ui: Ui, view: WorldView, backup: Backup | None, mark: str) -> Pages:
    """The actions that count are marked: with `mark`, or if that is empty with their chance."""
    model = view.state.model

    def draw(inside: Box) -> None:
        if backup is None:
            draw_note(ui, inside, f"{Q_IN_WORDS} Take a step to see each one worked out.")
        elif model.terminal[backup.state]:
            draw_note(ui, inside, "A terminal state offers no action.")
        else:
            _draw_options(ui, inside, view, backup, mark)

    title = f"Q in {state_in_words(model, backup.state)}" if backup else "Q"
    return {title: Page(Q_IN_WORDS, draw)}


def _draw_options(ui: Ui, box: Box, view: WorldView, backup: Backup, mark: str) -> None:
    session, model, asked = view.session, view.state.model, view.working
    theme, room = ui.theme, int(box.h // OPTION_HEIGHT)
    options = list(backup.options)
    secret = asked.answer() if asked and session.quiz.hides(asked) else None
    if secret is None:
        ui.copyable["Q of each action"] = lambda: [
            Arithmetic(option.working, session.settings.fractions) for option in backup.options
        ]
    if len(options) > room:
        options = sorted(options, key=lambda o: (-o.weight, -o.working.result))[:room]
    rows = box.cut_top(min(box.h, 56 * len(options)))[0].rows(len(options), 2)
    for option, row in zip(options, rows, strict=True):
        working, counts = option.working, option.weight > 0
        unknown = working.answer() == secret
        if counts:
            ui.fill(row.inset(-6, 0), theme.tinted(theme.accent), 6)
        heading, sums = row.centred(row.w, min(row.h, 38)).rows(2)
        figure, name = heading.cut_right(72)
        tag, name = name.cut_right(70)
        ui.text(_with_sign(model, option.action), name, STRONG.sized(12.5), elide=True)
        if counts:
            why = mark or f"π = {session.number(option.weight)}"
            ui.text(why, tag, SMALL, theme.accent, "right")
        answer = "?" if unknown else working.answer(fractions=session.settings.fractions)
        ui.text(answer, figure, BOLD_NUMBER if counts else NUMBER, align="right")
        numbers = working.in_numbers(fractions=session.settings.fractions, hidden=unknown)
        ui.text(numbers.split(" = ")[-2], sums, SMALL_NUMBER, theme.muted, elide=True)
        ui.explain(f"rover.option.{option.action}", row, f"{working.in_symbols()}\n{numbers}")


def _with_sign(model: Model, action: int) -> str:
    """An action that is only a number is easier to tell by the way that it points."""
    name, sign = action_names(model)[action], action_sign(model, action)
    words = action_in_words(model, action)
    return f"{words} {sign}" if name.isdigit() and sign != name else words


def draw_q_table(
    ui: Ui, box: Box, model: Model, Q: Floats, focus: int, hidden: bool, number: WriteNumber
) -> None:
    """Q is (states, actions), with NaN where there is none. Each state's largest is marked."""
    near = states_around(focus, len(Q), 24)
    greedy = dict(zip(near, greedy_actions(Q[list(near)], tolerance=1e-12), strict=True))

    def row(action: int) -> TableRow:
        def cell(state: int) -> str:
            q = float(Q[state, action])
            return "" if np.isnan(q) else "?" if hidden and state == focus else short(number, q)

        best = [state for state in near if greedy[state][action]]
        return TableRow(action_names(model)[action], cell, set(best) - {focus if hidden else -1})

    leading = int(np.nan_to_num(Q[focus], nan=-np.inf).argmax())
    actions = states_around(leading, len(model.actions), rows_that_fit(box))
    rows = [row(action) for action in actions]
    draw_table(ui, box, model, focus, rows, "Q table", lambda: map(row, range(len(model.actions))))
