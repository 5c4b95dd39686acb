"""Finding the columns of fees and multipliers, in a log with wagers on bets that have them.

In any other log such a name means something else, such as a Martingale's step or a commission.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from ..._game.bets import Bet
from ..bet_names import bet_key, canonical
from ..decode.decoder import Decoder
from ..decode.layout import ON
from ..mapping import BY_BET, LogMapping
from ..sources.sheet import ITEM

_WORDS = {
    "multiplier": "multipliers?|multiple|multi?|^mx?$|倍数|倍數|倍率",
    "fee": "fees?|surcharge|手续费|手續費",
}
# Words that may stand beside those, and that name no bet.
_FILLER = re.compile(
    "(the|on|bet|wager|round|win|winning|pay|payout|total|applied|paid|charged|amount|value|x"
    "|lightning|lit|cards?|hand|lucky|random|bonus)*"
)


def with_fees_and_multipliers(
    decoder: Decoder, bets: Iterable[Bet], closed: Collection[int]
) -> LogMapping:
    """The decoder's mapping, with those columns. The `closed` places may not be given a role."""
    mapping, layout = decoder.mapping, decoder.layout
    having = {
        "multiplier": {bet_key(bet.name) for bet in bets if bet.multipliers},
        "fee": {bet_key(bet.name) for bet in bets if bet.fee},
    }
    if not any(having.values()) or not (decoder.wagers.sets or layout.unit_nets):
        return mapping
    wagered = {w.bet for column in decoder.sampled_records().wagers for w in set(column) if w}
    taken = {*closed, *layout.ignored, *layout.columns.values(), *layout.unit_nets.values()}
    free = [at for at in range(len(layout.header)) if at not in taken]
    tables, doubts = mapping._tables(), list(mapping.doubts)
    table_of = {role: table for table, role in BY_BET.items()}
    for kind in (kind for kind, names in having.items() if names & wagered):
        claims: dict[str, list[int]] = {}
        for place in free:
            suffix = _wager_named(decoder, kind, layout.header[place])
            if suffix is not None and not decoder.wagers.role_beside(kind, suffix):
                claims.setdefault(suffix, []).append(place)
        for suffix, (place, *rivals) in claims.items():
            if rivals:
                names = " and ".join(map(layout.name, [place, *rivals]))
                doubts.append(("columns", f"{names} could each be the {kind}; none was read."))
                continue
            name, bet = layout.header[place], suffix.partition(ON)[2]
            tables[table_of[kind] if bet else "columns"][bet or kind + suffix] = name
            tables["unread"] = [each for each in tables["unread"] if each not in (name, place + 1)]
    return replace(LogMapping(**tables), doubts=tuple(doubts))


def _wager_named(decoder: Decoder, kind: str, name: str) -> str | None:
    """The suffix, such as "", "2" or " on tie", of the wager whose `kind` has this name."""
    suffixes, layout = decoder.wagers.suffixes, decoder.layout
    items = ITEM.findall(name)
    field = ITEM.split(name[:200])[-1]
    for text in (bet_key(field.rpartition(".")[2]), bet_key(".".join(field.split(".")[-2:]))):
        rest, found = re.subn(_WORDS[kind], "", text, count=1)
        if not found:
            continue
        if (by_bet := ON + canonical(rest)) in suffixes:
            return by_bet
        if not _FILLER.fullmatch(words := rest.strip("0123456789")):
            continue
        if items:
            alike = (each for each in suffixes if layout.item_of(f"stake{each}") == items)
            return next(alike, None)
        number = rest.replace(words, "") if words else rest
        if number in suffixes:
            return number
        if not number and len(suffixes) == 1:
            return suffixes[0]
    return None
