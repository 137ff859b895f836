"""The column headings that the readers recognise."""

import re

_HEADINGS = {
    "from": "from fromstate statefrom state currentstate current s st source sourcestate src "
    "origin start startstate i",
    "action": "action actionname a at act decision choice move",
    "to": "to tostate stateto next nextstate statenext newstate s' state' sprime snext nexts s2 "
    "st1 sp target targetstate destination dest dst successor end endstate j",
    "probability": "probability probabilities prob proba probs p pr chance likelihood "
    "transitionprobability transitionprob",
    "reward": "reward rewards r rew payoff statereward immediatereward expectedreward "
    "belohnung récompense recompensa",
    "cost": "cost costs penalty kosten coût costo coste",
    "ends": "ends done terminated terminal",
    "total": "total totals sum rowsum rowtotal σ check",
    "index": "id index no row line",
}
_ROLE_OF = {key: role for role, keys in _HEADINGS.items() for key in keys.split()}


def role_of(heading: str) -> str | None:
    """Case, spaces, punctuation and units don't count: `Next_State (id)` is "to"."""
    if heading.startswith("T(s"):  # alone, T or t would as likely be the time
        return "probability"
    key = re.sub(r"(?<=.)[(\[].*", "", heading.casefold().replace("′", "'").replace("’", "'"))
    return _ROLE_OF.get(re.sub(r"[^\w']|_", "", key))


def heads_a_list(header: list[str]) -> bool:
    return {"from", "to", "probability"}.issubset(map(role_of, header))


def folded(name: str) -> str:
    """What is left of a name when case and spacing don't count."""
    return " ".join(name.casefold().split())
