"""The strip under the subject: what has just happened, in one sentence and in real numbers."""

from game.screens import copying
from game.screens.quiz import Quiz
from game.screens.screen import Session
from game.ui.box import Box
from game.ui.field import text_field
from game.ui.interface import Ui
from game.ui.theme import BODY, CONTROL_HEIGHT, FORMULA, GAP, LEAD, TIGHT, Colour
from game.ui.widgets import button, card
from learning.markup import Arithmetic
from learning.notation import Working

GUESS, REVEAL = "quiz.guess", "quiz.reveal"


def draw_strip(
    ui: Ui, session: Session, box: Box, sentence: str, working: Working | None = None
) -> None:
    """`sentence` must not give away the result of `working`, which the user may have to predict."""
    inside = card(ui, box).inset(2, -2)
    hidden = session.quiz.hides(working)
    _lend_focus(ui, session.quiz, working if hidden else None)
    if working and not hidden:
        ui.copyable["arithmetic"] = lambda: [Arithmetic(working, session.settings.fractions)]
    sums, words = inside.cut_bottom(CONTROL_HEIGHT) if working else (inside, inside)
    if ui.copyable:
        place, sums = sums.cut_right(copying.WIDTH, TIGHT)
        if not session.is_saving_picture:
            copying.draw_copy_menu(ui, session, place.centred(place.w, 26), ui.copyable)
    if working is None:
        _draw_sentence(ui, sums, sentence, ui.theme.text)
        return
    colour = ui.theme.text
    if verdict := session.quiz.verdict(working):
        sentence, colour = verdict.sentence, ui.theme.good if verdict.right else ui.theme.bad
    if hidden:
        answer, words = words.cut_right(190, GAP)
        _ask(ui, session.quiz, answer.centred(answer.w, CONTROL_HEIGHT), working)
    _draw_sentence(ui, words, sentence, colour)
    numbers = working.in_numbers(fractions=session.settings.fractions, hidden=hidden)
    symbols = working.in_symbols()
    if ui.text_width(numbers, FORMULA) + ui.text_width(symbols, FORMULA.sized(14)) + 32 < sums.w:
        ui.text(symbols, sums, FORMULA.sized(14), ui.theme.muted, "right")
    else:
        ui.explain("strip.working", sums, symbols)
    if ui.text_width(numbers, FORMULA.sized(12)) < sums.w:
        ui.text(numbers, sums, FORMULA, ui.theme.accent)
    else:
        ui.paragraph(numbers, sums.inset(0, -2), FORMULA.sized(12), ui.theme.accent)


def _draw_sentence(ui: Ui, box: Box, sentence: str, colour: Colour) -> None:
    style = LEAD if ui.paragraph_height(sentence, box.w, LEAD) <= box.h else BODY
    height = min(box.h, ui.paragraph_height(sentence, box.w, style))
    ui.paragraph(sentence, box.centred(box.w, height), style, colour)


def _lend_focus(ui: Ui, quiz: Quiz, question: Working | None) -> None:
    """A new question takes the keyboard, and gives it back however it ends."""
    controls = ui.controls
    is_lent = controls.focused in (GUESS, REVEAL)
    if question is None:
        if is_lent:
            controls.focused = quiz.focus_before
        quiz.asked = None
    elif quiz.asked != question and not (controls.held or ui.memory.typing or ui.memory.open_menu):
        if not is_lent:
            quiz.focus_before = controls.focused
        quiz.asked, controls.focused = question, GUESS


def _ask(ui: Ui, quiz: Quiz, box: Box, working: Working) -> None:
    def answer(text: str = "") -> None:
        ui.controls.focused = ui.controls.focused or GUESS  # for another try, if it is no number
        if text.strip():
            quiz.guess(working, text)
        else:
            quiz.reveal(working)

    reveal, guess = box.cut_right(72, TIGHT)
    tip = "Work out the hidden number, type it as a decimal or a fraction, and press Enter."
    text_field(ui, GUESS, guess, "", answer, tip, hint="Your guess", numeric=True)
    button(ui, REVEAL, reveal, "Reveal", answer, "Show the number without a guess.  (→)")
    # Declared last, so that a clicker reveals before it steps on.
    ui.overlay(lambda: ui.shortcut("right|page down", "", answer, REVEAL))
