"""Numbers as people read them, and `Working`: one piece of arithmetic, written out."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import Any, Literal, TypeAlias, TypeVar

from learning.escaping import latex_math
from learning.numerals import read_number, read_with_last_place

FIGURES = 4
LARGEST_DENOMINATOR = 1000
SHOWN_TERMS = 8

Term = TypeVar("Term")

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=4096)
def write_number(
    value: float, decimals: int | None = None, *, figures: int = FIGURES, fractions: bool = False
) -> str:
    """`value` to so many `decimals`, or else to `figures` significant ones less trailing zeros.

    Only zero is written as 0. With `fractions`, a short fraction is used wherever one is exact.
    """
    size = abs(float(value))
    if not math.isfinite(size):
        text = "∞" if math.isinf(size) else "undefined"
    elif fractions and (fraction := short_fraction(size)) is not None:
        text = str(fraction)
    elif size >= 1e7:
        text = _significant(size, figures)
    elif decimals is None:
        text = f"{size:.0f}" if size >= 10 ** (figures - 1) else _significant(size, figures)
    elif size and not round(size, decimals):
        text = _significant(size, 2)
    else:
        text = f"{size:.{decimals}f}"
    return f"−{text}" if value < 0 else text


def _significant(size: float, figures: int) -> str:
    digits, _, exponent = f"{size:.{figures}g}".partition("e")
    return f"{digits}e{int(exponent)}".replace("-", "−") if exponent else digits


def write_fraction(fraction: Fraction) -> str:
    return str(fraction).replace("-", "−")


def latex_number(text: str) -> str:
    """A number as `write_number` gives it, for LaTeX's math mode."""
    size = text.removeprefix("−")
    if "/" in size:
        size = r"\frac{{{}}}{{{}}}".format(*size.split("/"))
    elif found := re.fullmatch(r"([\d.]+)e(−?\d+)", size):
        size = rf"{found[1]} \cdot 10^{{{latex_math(found[2])}}}"
    else:
        size = latex_math(size)
    return "-" * text.startswith("−") + size


def short_fraction(value: float) -> Fraction | None:
    """The fraction of a few digits that equals `value` but for rounding, if there is one."""
    if not abs(value) < 1e4:
        return None
    fraction = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    exact = math.isclose(fraction, value, rel_tol=1e-13) and abs(fraction.numerator) < 10_000
    return fraction if exact else None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


@dataclass(frozen=True)
class Written:
    """An operand with a decimal form of its own, such as α to two significant figures."""

    value: float
    text: str


@dataclass(frozen=True)
class Operation:
    operator: Literal["+", "−", "×", "÷", "^", "max"]
    operands: "tuple[Expression, ...]"


Expression: TypeAlias = float | Written | Operation


def plus(*terms: Expression) -> Expression:
    return terms[0] if len(terms) == 1 else Operation("+", terms) if terms else 0.0


def minus(left: Expression, right: Expression) -> Expression:
    return Operation("−", (left, right))


def times(*factors: Expression) -> Expression:
    return factors[0] if len(factors) == 1 else Operation("×", factors) if factors else 1.0


def over(part: float, whole: float) -> Expression:
    return Operation("÷", (part, whole))


def power(base: float, exponent: int) -> Expression:
    return base if exponent == 1 else Operation("^", (base, exponent))


def largest(*options: Expression) -> Expression:
    return options[0] if len(options) == 1 else Operation("max", options)


@lru_cache(maxsize=4096)
def as_fraction(value: float) -> Fraction:
    """The number that was meant: 1/3 for the nearest float to it, and 0.1234 as it is typed."""
    return short_fraction(value) or Fraction(repr(float(value)))


def _in_fractions(expression: Expression) -> Fraction | float:
    def seen(operand: float | Written) -> Any:
        value = exactly(operand)
        return as_fraction(value) if math.isfinite(value) else value

    return value_of(expression, seen)


def value_of(expression: Expression, seen: Callable[[float | Written], float]) -> float:
    """What a reader gets who takes each operand to be `seen(operand)`."""
    if not isinstance(expression, Operation):
        return seen(expression)
    values = [value_of(operand, seen) for operand in expression.operands]
    match expression.operator:
        case "+":
            return sum(values)
        case "−":
            return values[0] - values[1]
        case "×":
            return math.prod(values)
        case "÷":
            return values[0] / values[1]
        case "^":
            return values[0] ** int(exactly(expression.operands[1]))
        case "max":
            return max(values)


def exactly(expression: Expression) -> float:
    """The value of `expression` with no operand rounded."""
    if isinstance(expression, Operation):
        return value_of(expression, exactly)
    return expression.value if isinstance(expression, Written) else expression


def operands_of(expression: Expression) -> list[float]:
    if isinstance(expression, Operation):
        return [number for operand in expression.operands for number in operands_of(operand)]
    return [exactly(expression)]


def elided(terms: Sequence[Term]) -> Sequence[Term | str]:
    """`terms`, or if there are many, the first few, "…" and the last."""
    return terms if len(terms) <= SHOWN_TERMS else [*terms[: SHOWN_TERMS - 2], "…", terms[-1]]


def _written(
    expression: Expression, write: Callable[[float | Written], str], latex: bool = False
) -> str:
    if not isinstance(expression, Operation):
        return latex_number(write(expression)) if latex else write(expression)
    operator, operands = expression.operator, expression.operands
    if operator == "^":
        base, exponent = _written(operands[0], write, latex), int(exactly(operands[1]))
        if latex:
            return (rf"\left({base}\right)" if "\\" in base else base) + f"^{{{exponent}}}"
        return (f"({base})" if "/" in base else base) + superscript(exponent)
    sign = latex_math if latex else str
    parts: list[str] = []
    for operand in elided(operands):
        text = sign(operand) if isinstance(operand, str) else _written(operand, write, latex)
        is_sum = isinstance(operand, Operation) and operand.operator in "+−"
        follows = bool(parts) and operator != "max"
        grouped = is_sum and (operator == "×" or (follows and operator == "−"))
        grouped |= follows and text.startswith(sign("−"))
        opening, closing = (r"\Bigl(", r"\Bigr)") if r"\frac" in text else ("(", ")")
        parts.append(f"{opening}{text}{closing}" if grouped else text)
    if operator == "max":
        return f"{sign('max')}({', '.join(parts)})"
    return f" {sign(operator)} ".join(parts)


@dataclass(frozen=True)
class Slip:
    """A usual mistake: the wrong arithmetic, and a sentence that names it."""

    expression: Expression
    sentence: str


@dataclass(frozen=True)
class Verdict:
    right: bool
    sentence: str
    slip: Slip | None = None


@dataclass(frozen=True)
class Working:
    """One piece of arithmetic: `subject` `relation` `formula`, as in V(s) ← V(s) + α[…]."""

    subject: str
    formula: str
    expression: Expression  # the formula with its numbers put in
    result: float
    slips: Callable[[], Iterable[Slip]] = field(default=tuple, compare=False)
    """Asked for only when a guess is checked, as they can cost far more than the result."""
    relation: str = "="
    decimals: int | None = None
    figures: int = FIGURES
    is_rounded: bool = False  # its numbers may look like fractions, but are not

    def in_symbols(self) -> str:
        return f"{self.subject} {self.relation} {self.formula}"

    def in_numbers(self, *, fractions: bool = False, hidden: bool = False) -> str:
        """As `V(s) ← 0.50 + 0.20 × (0.63 − 0.50) = 0.53`; if `hidden`, the result is `?`."""
        numbers = _written(self.expression, lambda operand: self._write(operand, fractions))
        answer = self.answer(fractions=fractions)
        steps = [numbers] if numbers != answer else []
        return f"{self.subject} {self.relation} " + " = ".join([*steps, "?" if hidden else answer])

    def in_latex(self, *, fractions: bool = False) -> str:
        """`in_numbers` for LaTeX's math mode, without the `$` signs around it."""
        numbers = _written(self.expression, lambda x: self._write(x, fractions), latex=True)
        answer = latex_number(self.answer(fractions=fractions))
        steps = [numbers, answer] if numbers != answer else [answer]
        return f"{latex_math(f'{self.subject} {self.relation}')} {' = '.join(steps)}"

    def _repr_latex_(self) -> str:
        return typeset([self])

    def answer(self, *, fractions: bool = False) -> str:
        return self._write(self.result, fractions and self.gives_a_fraction)

    @cached_property
    def gives_a_fraction(self) -> bool:
        """Whether the result is a short one. 1 + 1/4 + 1/16 + … only comes very near to 4/3."""
        fraction = short_fraction(self.result)
        return fraction is not None and fraction == _in_fractions(self.expression)

    def check(self, guess: str) -> Verdict:
        """Judge a typed guess, which may be rounded, or worked from the operands as shown."""
        value, unit = read_with_last_place(guess)
        allowed = unit / 2 + 1e-9 * abs(value)
        # One significant figure fits too much to tell right from wrong.
        rough = abs(value) < 9.5 * unit

        def fits(miss: float) -> bool:
            return miss <= (min(allowed, 0.005 * abs(value) + 1e-12) if rough else allowed)

        miss = min(abs(value - self.result), self._miss(value, self.expression))
        slip = min(self.slips(), key=lambda slip: self._miss(value, slip.expression), default=None)
        slip_miss = self._miss(value, slip.expression) if slip else math.inf
        as_shown = value == read_number(self.answer())
        if as_shown or (fits(miss) and miss <= slip_miss + 1e-9 * abs(value)):
            return Verdict(True, f"Right: {self.answer()}.")
        if slip and fits(slip_miss) and not fits(miss):
            return Verdict(False, slip.sentence, slip)
        if miss <= allowed:
            return Verdict(False, f"Too few digits to tell: it is {self.answer()}.")
        return Verdict(False, f"Not quite: it is {self.answer()}.")

    def _miss(self, value: float, expression: Expression) -> float:
        """How far `value` is from `expression`, worked exactly or from the operands as shown."""

        def shown(operand: float | Written) -> float:
            return read_number(self._write(operand, False))

        return min(abs(value - value_of(expression, seen)) for seen in (exactly, shown))

    def _write(self, operand: float | Written, fractions: bool) -> str:
        value, fractions = exactly(operand), fractions and not self.is_rounded
        if isinstance(operand, Written) and not (fractions and short_fraction(value)):
            return operand.text
        return write_number(value, self.decimals, figures=self.figures, fractions=fractions)


def typeset(workings: Sequence[Working]) -> str:
    """As a notebook shows them: the last one's formula, and then the numbers of each."""
    lines = [latex_math(workings[-1].in_symbols()), *(each.in_latex() for each in workings)]
    aligned = r" \\ ".join(f"& {line}" for line in lines)
    return rf"$\displaystyle \begin{{aligned}} {aligned} \end{{aligned}}$"


def count_in_fractions(updates: Iterable[Working]) -> int:
    """How many, from the first, read no rounded result: one more than all, if none is rounded."""
    return 1 + len(list(takewhile(lambda update: update.gives_a_fraction, updates)))


def step_towards(old: float, alpha: Expression, target: Expression) -> Expression:
    """old + α(target − old), the shape of every learning update."""
    return plus(old, times(alpha, minus(target, old)))


def step_slips(old: float, alpha: Expression, target: Expression) -> tuple[Slip, ...]:
    return (
        Slip(target, "That is the target itself: the value moves only α of the way to it."),
        Slip(times(alpha, minus(target, old)), "That is the change: add it to the old value."),
        Slip(plus(old, times(alpha, target)), "α multiplies target − old value, not the target."),
        Slip(plus(old, times(alpha, minus(old, target))), "The difference is target − old value."),
    )


def afterstate_update(old: float, alpha: float, target: float, new: float) -> Working:
    """The tic-tac-toe TD update, with enough decimals to see the value move."""
    step = Written(alpha, f"{alpha:#.2g}" if alpha >= 1e-4 else write_number(alpha, figures=2))
    decimals = next((places for places in range(2, 7) if abs(new - old) >= 0.1**places), 2)
    return Working(
        "V(s)",
        "V(s) + α[V(s′) − V(s)]",
        step_towards(old, step, target),
        new,
        partial(step_slips, old, step, target),
        relation="←",
        decimals=decimals,
    )


def lambda_return(lam: float, value: float, later: float | None, result: float) -> Working:
    """The target G of TD(λ), from the other player's next value and their `later` return.

    There is no later return if their move explored, and `value` is then that of their best move.
    """
    theirs: Expression = value
    formula = "1 − max V(s′)"
    if later is not None:
        theirs = plus(times(minus(Written(1, "1"), lam), value), times(lam, later))
        formula = "1 − [(1 − λ) V(s′) + λ G′]"
    slip = Slip(theirs, "That is the other player's return: take it from 1.")
    expression = minus(Written(1, "1"), theirs)
    return Working("G", formula, expression, result, lambda: [slip], decimals=2, is_rounded=True)
