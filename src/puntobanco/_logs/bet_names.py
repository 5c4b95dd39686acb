"""Bets as logs name them: in a cell, or at the head of a column of stakes."""

import functools
import re
from collections.abc import Collection, Iterator

from .._game.catalogue import catalogue
from .._game.roads import SPELLINGS
from .._game.rules import Winner
from . import cells
from .column_sample import Sample
from .notations import Spelling
from .sheet import Row

ON = " on "  # as in the role "stake on tie"

_SIDE = re.compile("|".join(f"(?P<{side.name.lower()}>{SPELLINGS[side]})" for side in Winner))
_NOT_LETTERS = re.compile(r"[\W_]+")
_WORDS = {
    "stake": "(bet|wager|stake)s?(amount|size)?|amount|下注|投注",
    "net": "net(win)?|profit|pnl|pl|winloss|输赢|輸贏",
    "payout": "(payout|payoff|return|winning|win|result)s?|paid|派彩",
}
_HEADS = [
    (role, re.compile(pattern))
    for role, words in _WORDS.items()
    for pattern in (f"(?P<bet>.+?)(side)?(bet)??({words})", f"({words})(on)?(?P<bet>.+)")
]


def squashed(name: str) -> str:
    """A bet's name, so that "Dragon 7", "dragon7" and "DRAGON_7" agree."""
    return _NOT_LETTERS.sub("", cells.tidy(name))


def canonical(name: str) -> str:
    """Squashed, and with a side under its usual name."""
    side = _SIDE.fullmatch(name := squashed(name))
    return side.lastgroup or name if side else name


_KNOWN = frozenset(map(squashed, catalogue))


def bet_named(text: str) -> str | None:
    """The bet of the catalogue that the text names, if any."""
    return name if (name := canonical(text[:100])) in _KNOWN else None


def _heads(name: str) -> Iterator[tuple[str, str]]:
    """The role and the bet of a column such as "Tie Bet", "net_banker" or "payouts.dragon7"."""
    text = squashed(".".join(name[:200].split(".")[-2:]))
    for role, pattern in _HEADS:
        found = pattern.fullmatch(text)
        if found and len(found["bet"].encode()) > 1 and (bet := bet_named(found["bet"])):
            yield role, bet


def claim_bets(
    header: Row, data: Sample, taken: Collection[int]
) -> tuple[dict[str, int], dict[str, Spelling]]:
    """A column of stakes for each bet, and perhaps one of results; and each bet's name as cells."""
    found: dict[tuple[str, str], int] = {}
    for place, name in enumerate(header):
        head = None if place in taken else next(_heads(name), None)
        if head and data.share(place, head[0]) >= 0.9:
            found.setdefault(head, place)
    bets = {bet for role, bet in found if role == "stake"}
    if "banker" not in bets:
        bets.discard("player")  # "Player Bet" is then the patron's stake
    columns = {f"{role}{ON}{bet}": place for (role, bet), place in found.items() if bet in bets}
    columns |= {f"bet{ON}{bet}": found["stake", bet] for bet in bets}
    return columns, {f"bet{ON}{bet}": functools.partial(_constant, bet) for bet in bets}


def _constant(text: str, cell: str) -> str:
    return text
