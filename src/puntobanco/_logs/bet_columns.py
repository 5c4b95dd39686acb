"""Logs with a column of stakes for each bet."""

import functools
import re
from collections.abc import Collection, Iterator

from .bet_names import bet_named, squashed
from .column_sample import Sample
from .notations import Spelling
from .sources.sheet import Row

ON = " on "  # as in the role "stake on tie"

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
