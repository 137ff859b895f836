"""The one way in for a model."""

from pathlib import Path

from learning.markov.catalog import BUILT_IN_NAMES, built_in
from learning.markov.model import Model


def load_model(
    source: str | Path, gamma: float | None = None, rewards: object = None, transpose: bool = False
) -> Model:
    if source in BUILT_IN_NAMES:
        return built_in(str(source)).with_gamma(gamma)
    from learning.markov.files.tabular import read_table
    from learning.markov.files.text import read_text, tidied

    return read_table(tidied(read_text(Path(source))), gamma, transpose).with_gamma(gamma)
