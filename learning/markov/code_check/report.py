"""What a check found."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

from learning.escaping import html_text
from learning.figures.tables import html_block
from learning.markov.model import Model
from learning.markup import HTML, Arithmetic
from learning.notation import Working, write_number


@dataclass(frozen=True)
class Difference:
    """One number that is wrong."""

    subject: str
    yours: float
    right: float
    workings: Sequence[Working] = ()

    @property
    def sentence(self) -> str:
        yours, right = (write_number(each, figures=6) for each in (self.yours, self.right))
        return f"Your {self.subject} is {yours}, and it should be {right}."

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A working's slips are a closure, which cannot be sent to another process."""
        plain = [replace(working, slips=tuple) for working in self.workings]
        return Difference, (self.subject, self.yours, self.right, plain)


@dataclass(frozen=True)
class Report:
    algorithm: str
    summary: str
    _: KW_ONLY
    right: bool = False
    mistake: str | None = None
    """A sentence that names it, if it is one that we know."""
    model: Model | None = None
    """The smallest case that goes wrong."""
    case: Sequence[str] = ()
    """That case in words: the model's transitions, or the steps that were taken."""
    difference: Difference | None = None
    line: str | None = None
    """The user's own line, where the function raised or was still running."""

    def __bool__(self) -> bool:
        return self.right

    def __str__(self) -> str:
        parts = [self.summary]
        if self.line:
            parts.append(f"    {self.line}")
        if self.mistake:
            parts += ["", f"The mistake: {self.mistake}"]
        if self.case:
            parts += ["", "The smallest case that goes wrong:", *(f"  {x}" for x in self.case)]
        if found := self.difference:
            parts += ["", found.sentence]
            parts += [f"  {working.in_symbols()}" for working in found.workings[-1:]]
            parts += [f"  {working.in_numbers()}" for working in found.workings]
        return "\n".join(parts)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        parts = [f"<pre>{html_text(self.line)}</pre>"] if self.line else []
        if self.mistake:
            parts.append(f"<p><b>The mistake:</b> {html_text(self.mistake)}</p>")
        if self.case:
            parts.append("<p><b>The smallest case that goes wrong:</b></p>")
            parts.append(f"<ul>{''.join(f'<li>{html_text(x)}</li>' for x in self.case)}</ul>")
        if found := self.difference:
            last = found.workings[-1:]
            workings = (Arithmetic(each, with_formula=each in last) for each in found.workings)
            parts.append(HTML.write([found.sentence, *workings]))
        colour, sign = ("#2ea062", "✓") if self.right else ("#e0524d", "✗")
        block = html_block(f"{sign} {self.summary}", *parts)
        return f'<div style="border-left:4px solid {colour};padding:0.2em 1em">{block}</div>'
