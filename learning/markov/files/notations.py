"""Tables written as code, LaTeX or arrows, turned into plain rows of cells.

Lines stay where they are as far as the notation allows, so that a refusal can point to one.
"""

import re

from learning.errors import InputError

MOST_ENVIRONMENTS = 20

_CODE_COMMENT = re.compile(r"(?:#|(?<!\d)%|\.\.\.).*")
_BRACKETED = re.compile(
    r"\s*+(?:\w++ *+= *+)?(?:[\w.]++\()?[\[{]([-+\d\s.,;/eE\[\]{}]*)[\]}]\)?;?\s*+"
)
_R_MARGINS = re.compile(r"\[,(\d+)\]|\[(\d+),\]")
_LATEX_TABLE = re.compile(
    r"\\begin\{(?:[pbBvV]?matrix|smallmatrix|(?:array|tabular)\}\{[^}]*)\}(.*?)\\end\{", re.DOTALL
)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac *(?:\{([^{}]*)\}|(\d)) *(?:\{([^{}]*)\}|(\d))")
_LATEX_DRESSING = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|text\w*|math\w+|[,;! ])|[${}]")
_ARROW_OR_COLON = re.compile(r" *(?:-{1,2}>|→) *|: +")
# `sun -> rain: 0.2`, or `sun: 0.5 0.3 0.2`
_TYPED_LINE = re.compile(r" *[^\s,;|]+(?: *(?:-{1,2}>|→) *[^\s,;|]+(?: :)?|:)(?: +[-−\d./%]+)+")


def from_notation(text: str) -> tuple[str, str] | None:
    """The plain rows and what separates their cells, or None if `text` is in no such notation."""
    if "\\begin{" in text and (cells := _from_latex(text)):
        return cells, "\t"
    if "[,1]" in text:
        # R prints [,1] over a column and [1,] before a row that has no name.
        return _R_MARGINS.sub(lambda margin: f"s{margin[1] or margin[2]}", text), " "
    if _TYPED_LINE.fullmatch(text[-500:].rstrip().rpartition("\n")[2]):
        return _ARROW_OR_COLON.sub(" ", text), " "
    if ("[" in text or "{" in text) and (cells := _from_brackets(text)):
        return cells, " "
    return None


def _from_brackets(text: str) -> str | None:
    """As Python, numpy, MATLAB or Mathematica writes a matrix."""
    if not (bracketed := _BRACKETED.fullmatch(_CODE_COMMENT.sub("", text.replace("...\n", " ")))):
        return None
    inner = bracketed[1].replace("{", "[").replace("}", "]")
    # Numpy wraps long rows, so where rows have brackets, only those end them.
    rows = inner.replace("\n", " ").split("]") if "]" in inner else re.split("; *\n?|\n", inner)
    return "\n".join(rows).replace("[", " ").replace(",", " ")


def _from_latex(text: str) -> str | None:
    tables = list(_LATEX_TABLE.finditer(text)) if text.count("\\begin{") < MOST_ENVIRONMENTS else []
    if not tables:
        return None
    if len(tables) > 1:
        raise InputError(f"it holds {len(tables)} LaTeX tables: give only the transitions")
    inner = _LATEX_FRACTION.sub(lambda it: f"{it[1] or it[2]}/{it[3] or it[4]}", tables[0][1])
    rows = (_LATEX_DRESSING.sub("", row).replace("\\%", "%") for row in inner.split("\\\\"))
    lines = ("\t".join(" ".join(cell.split()) for cell in row.split("&")) for row in rows)
    lines_above = text.count("\n", 0, tables[0].start(1) + 1)
    return "\n" * lines_above + "\n".join(lines)
