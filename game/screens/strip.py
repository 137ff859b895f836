"""The strip under the subject: what has just happened, in one sentence and in real numbers."""

from game.screens.screen import Session
from game.ui.box import Box
from game.ui.field import text_field
from game.ui.interface import Ui
from game.ui.theme import BODY, CONTROL_HEIGHT, FORMULA, GAP, LEAD, TIGHT, Colour
from game.ui.widgets import button, card
from learning.notation import Working

GUESS = "quiz.guess"


def draw_strip(
    ui: Ui, session: Session, box: Box, sentence: str, working: Working | None = None
) -> None:
    """`sentence` must not give away the result of `working`, which the user may have to predict."""
    inside = card(ui, box).inset(2, -2)
    if working is None:
        _draw_sentence(ui, inside, sentence, ui.theme.text)
        return
    hidden, colour = session.quiz.hides(working), ui.theme.text
    sums, words = inside.cut_bottom(CONTROL_HEIGHT)
    if verdict := session.quiz.verdict(working):
        sentence, colour = verdict.sentence, ui.theme.good if verdict.right else ui.theme.bad
    if hidden:
        answer, words = words.cut_right(190, GAP)
        _ask(ui, session, answer.centred(answer.w, CONTROL_HEIGHT), working)
    _draw_sentence(ui, words, sentence, colour)
    numbers = working.in_numbers(fractions=session.settings.fractions, hidden=hidden)
    symbols = working.in_symbols()
    ui.explain("strip.working", sums, symbols)
    if ui.text_width(numbers, FORMULA) + ui.text_width(symbols, FORMULA.sized(14)) + 32 < sums.w:
        ui.text(symbols, sums, FORMULA.sized(14), ui.theme.muted, "right")
    if ui.text_width(numbers, FORMULA.sized(12)) < sums.w:
        ui.text(numbers, sums, FORMULA, ui.theme.accent)
    else:
        ui.paragraph(numbers, sums.inset(0, -2), FORMULA.sized(12), ui.theme.accent)


def _draw_sentence(ui: Ui, box: Box, sentence: str, colour: Colour) -> None:
    style = LEAD if ui.paragraph_height(sentence, box.w, LEAD) <= box.h else BODY
    height = min(box.h, ui.paragraph_height(sentence, box.w, style))
    ui.paragraph(sentence, box.centred(box.w, height), style, colour)


def _ask(ui: Ui, session: Session, box: Box, working: Working) -> None:
    quiz, controls = session.quiz, ui.controls

    def answer(text: str = "") -> None:
        if text.strip():
            quiz.guess(working, text)
        else:
            quiz.reveal(working)
        if controls.focused in (GUESS, ""):
            controls.focused = quiz.focus_before

    if quiz.asked != working and not (controls.held or ui.memory.typing or ui.memory.open_menu):
        if controls.focused != GUESS:
            quiz.focus_before = controls.focused
        quiz.asked, controls.focused = working, GUESS
    reveal, guess = box.cut_right(72, TIGHT)
    tip = "Work out the hidden number, type it as a decimal or a fraction, and press Enter."
    text_field(ui, GUESS, guess, "", answer, tip, hint="Your guess")
    button(ui, "quiz.reveal", reveal, "Reveal", answer, "Show the number without a guess.  (→)")
    # Declared last, so that a clicker reveals before it steps on.
    ui.overlay(lambda: ui.shortcut("right|page down", "", answer, "quiz.reveal"))
