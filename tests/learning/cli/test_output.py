import sys

import pytest


@pytest.mark.parametrize("width", [30, 50, 80])
@pytest.mark.parametrize("line", ["solve rover --sweeps 2", "solve gridworld-5x5"])
def test_a_narrow_terminal_breaks_no_number(line, width, valuelab, monkeypatch):
    whole = valuelab(*line.split()).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    narrow = valuelab(*line.split()).out
    assert max(row.count("─") for row in narrow.splitlines()) <= width
    numbers = [
        sorted(word for word in printed.split() if word.replace(".", "").isdigit())
        for printed in (whole, narrow)
    ]
    assert numbers[0] == numbers[1]
