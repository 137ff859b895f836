"""Seeds: a run without one draws one, so that it can be reported and repeated."""

import secrets

from learning.errors import checked_count


def chosen_seed(seed: int | None) -> int:
    return secrets.randbelow(1_000_000) if seed is None else checked_count("the seed", seed)
