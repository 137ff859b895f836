"""Every command and Python example in the manual runs, in order, and shows what it says it does."""

import ast
import re
import shlex
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

from learning.markov.learners.methods import METHODS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|python)", text_of(p))], ids=lambda p: p.name
)
def test_the_examples_run(page, valuelab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file_name, block in BLOCK.findall(text_of(page)):
        if file_name:
            Path(file_name).write_text(block, encoding="utf-8")
        elif language == "python":
            run_python(block, names)
        elif language == "console":
            for command, shown in re.findall(r"^\$ valuelab (.*)\n([^$]*)", block, re.MULTILINE):
                run_command(valuelab, command, shown)


def run_command(valuelab, command, shown):
    status = int(command.partition("# exits with ")[2] or 0)
    printed = " ".join(valuelab(*shlex.split(command, comments=True), status=status).out.split())
    assert printed, command
    for line in shown.splitlines():
        assert " ".join(line.split()) in printed, command


def run_python(block, names):
    for statement in ast.parse(block).body:
        if isinstance(statement, ast.Expr):
            comment = block.splitlines()[statement.end_lineno - 1].partition("  # ")[2]
            check_comment(eval(ast.unparse(statement), names), comment)
        else:
            exec(ast.unparse(statement), names)


def check_comment(value, comment):
    """A comment that gives a result, rather than words about it, must be right as far as shown."""
    if re.match(r"-?\d", comment):
        shown = comment.partition(";")[0].split(", ")
        decimals = max(len(number.partition(".")[2]) for number in shown)
        assert np.ravel(value) == pytest.approx(list(map(float, shown)), abs=0.51 / 10**decimals)
    elif re.match(r"True|False|\[", comment):
        assert value == eval(comment)
    elif isinstance(value, str) and comment:
        assert value == comment


@pytest.mark.parametrize(("value", "comment"), [([1, 2.44], "1, 2.5"), (False, "True"), ("a", "b")])
def test_a_wrong_comment_is_caught(value, comment):
    with pytest.raises(AssertionError):
        check_comment(value, comment)


def test_the_manual_gives_every_method_its_formula():
    text = text_of(ROOT / "docs/learning.md")
    for name, method in METHODS.items():
        assert f"| `{name}` | {method.formula.replace('|', 'given')} |" in text


def test_each_algorithm_is_where_the_manual_says():
    places = re.findall(r"`(\S+)\.py` \| `(\w+)`", text_of(ROOT / "docs/extend.md"))
    assert len(places) > 10
    for file, function in places:
        module = f"learning.{file.replace('/', '.')}"
        assert resolve_name(f"{module}:{function}").__module__ == module


def anchors(page):
    """The page's headings, as GitHub names them in a link."""
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text_of(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [*PAGES, ROOT / "docs/example.ipynb"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "a.md"
    links = "[1](#its-2-keys) [2](a.md#its-2-keys) [3](a.md#comment) [4](#keys) [5](b.md)"
    page.write_text(f"## It's `2` keys\n```python\n# comment\n```\n{links}", encoding="utf-8")
    assert list(broken_links(page)) == ["a.md#comment", "#keys", "b.md"]


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(PAGES[0])] == []
