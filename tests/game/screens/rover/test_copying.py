import re

import pygame

from learning.markup import LATEX


def copied():
    return re.sub(" +", " ", pygame.scrap.get_text())


def test_every_sweep_so_far_is_copied_though_few_fit_the_card(open_rover):
    user = open_rover("rover", "values", size=(1024, 700))
    user.enter("rover.sweep.number", "15")
    user.choose("strip.copy", "sweeps.Markdown")
    assert "Copied to the clipboard as Markdown: the sweeps." in user.messages
    assert "| V₂ | 1.3 | 0.2 | 0 | 0 | 0 | 2 | 13 |" in copied()
    assert re.findall(r"^\| (V\S+|exact)", copied(), re.MULTILINE)[15:] == ["V₁₅", "exact"]


def test_a_key_copies_all_that_is_on_show(open_rover, pdf_text):
    user = open_rover("rover-deterministic", "plan", fractions=True)
    user.click("rover.state.2")
    user.enter("rover.sweep.number", "3")
    user.click("rover.card.all q")
    user.press("ctrl+c")
    assert "| TryLeft |" in copied()
    assert r"$Q_{3}(\text{s3}, \text{TryRight}) = 0 + \frac{1}{2}" in copied()
    assert r"$V_{3}(\text{s3}) = \max(\frac{1}{4}, 0) = \frac{1}{4}$" in copied()
    user.press("ctrl+l")
    assert "TryRight" in pdf_text(rf"{LATEX.PREAMBLE}\begin{{document}}{copied()}\end{{document}}")


def test_the_rounds_and_the_matrix_are_copied(open_rover):
    user = open_rover("rover-deterministic", "plan")
    user.choose("rover.method", "policy-iteration")
    user.choose("rover.policy", "always TryLeft")
    user.press("right")
    user.choose("strip.copy", "rounds.Markdown")
    assert "| V₀ | 2 | 1 | 0.5 | 0.25 | 0.125 |" in copied()
    user.press("escape")
    user.click("rover.card.matrix")
    user.choose("strip.copy", "matrix.LaTeX")
    assert "s3 & $0$ & $1$ & $0$" in copied()


def test_a_number_that_is_to_be_predicted_is_not_given_away(open_rover):
    user = open_rover("rover", "values", predict=True)
    user.press("right")
    user.choose("strip.copy", "sweeps.Markdown")
    assert "| V₁ | ? |" in copied()
    user.click("strip.copy")
    assert "strip.copy.sweeps.LaTeX" in user.controls
    assert "strip.copy.arithmetic.LaTeX" not in user.controls


def test_a_sweep_that_only_nears_a_fraction_is_not_copied_as_that_fraction(open_rover):
    user = open_rover(fractions=True)
    user.paste("gamma = 0.5\nfrom,to,probability,reward\na,a,0.2,1\na,c,0.8,1\nb,b,1,1\nc,c,1,0\n")
    user.finish_jobs()
    user.click("rover.view.values")
    user.finish_jobs()
    user.enter("rover.sweep.number", "20")  # Vₖ(a) = 1 + 0.1 + 0.01 + …, which nears 10/9
    user.click("rover.state.0")
    user.press("ctrl+c")
    assert "| V₂ | 11/10 |" in copied()
    assert [line[:7] for line in copied().splitlines() if "10/9" in line] == ["| exact"]
    assert r"\frac{10}{9}" not in copied()
    assert "= 1.111$" in copied()
