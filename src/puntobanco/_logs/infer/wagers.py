"""Inferring how wagers are written: a column of stakes for each bet, signs, the decimal mark."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ..._game.money import written
from ..._support.checks import shown
from .. import amounts
from ..bet_names import bet_key, bet_named
from ..decode.decoder import Decoder
from ..decode.layout import ON
from ..decode.wagers import mark_by_proportion
from ..mapping import BALANCES
from ..notations import code
from ..sources.sheet import Row
from .draft import Draft
from .headers import candidates
from .sample import Sample
from .stated import is_side_wager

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
    text = bet_key(".".join(name[:200].split(".")[-2:]))
    for role, pattern in _HEADS:
        found = pattern.fullmatch(text)
        if found and len(found["bet"].encode()) > 1 and (bet := bet_named(found["bet"])):
            yield role, bet


def is_stake(name: str) -> bool:
    roles = [*candidates(name), *(role for role, _ in _heads(name))]
    return any(role.startswith("stake") for role in roles) or is_side_wager(name)


def claim_bets(header: Row, data: Sample, taken: Mapping[str, int]) -> dict[str, int]:
    """A column of stakes for each bet, and perhaps one of results."""
    found = {role: place for role, place in taken.items() if ON in role}
    for place, name in enumerate(header):
        head = None if place in taken.values() else next(_heads(name), None)
        if head and data.share(place, head[0]) >= 0.9:
            found.setdefault(ON.join(head), place)
    bets = {role.partition(ON)[2] for role in found if role.startswith("stake")}
    if "banker" not in bets and f"stake{ON}player" not in taken:
        bets.discard("player")  # "Player Bet" is then the patron's stake
    return {role: place for role, place in found.items() if role.partition(ON)[2] in bets}


def _kind_of_signs(stakes: Sequence[str], results: Sequence[str]) -> str | None:
    """For results that are 1, -1 and 0 whatever the stake, "signs"; for 1 and 0, "flags"."""
    pairs = [(code(s), code(r)) for s, r in zip(stakes, results, strict=True) if s and r]
    counts = Counter(result for stake, result in pairs if stake != "1")
    signed = counts["1"] + counts["-1"] + counts["0"]
    if not counts["1"] or signed < max(0.9 * counts.total(), len(pairs) / 2):
        return None
    return "signs" if counts["-1"] else "flags"


def infer_amounts(draft: Draft, decoder: Decoder) -> None:
    money, sets, sample = draft.money, decoder.wagers.sets, decoder.sample.column
    if not money.keys() >= {"signs", "flags"}:
        kinds = {r: _kind_of_signs(sample(stake), sample(r)) for _, stake, r in sets if r}
        for key in ("signs", "flags"):
            places = [decoder.layout.columns[role] for role, kind in kinds.items() if kind == key]
            money.setdefault(key, list(map(draft.reference, places)))
    others = (at for at, name in enumerate(draft.header) if is_side_wager(name))
    unread = [draft.reference(at) for at in others if at not in draft.columns.values()]
    money.setdefault("other_stakes", unread)
    if "decimal" in money:
        money.setdefault("by_proportion", False)
        return

    # The mark goes by the amounts' shapes; or else by the size of results beside their stakes.
    roles = [*(role for each in sets for role in each[1:]), *BALANCES, decoder.wagers.sum_role]
    written_amounts = dict.fromkeys(cell for role in roles for cell in sample(role))
    proven = amounts.proven_marks(written_amounts)
    money.setdefault("by_proportion", len(proven) != 1)
    doubtful = [] if len(proven) == 1 else list(filter(amounts.doubtful_mark, written_amounts))
    usual = "" if draft.sheet.source.get("separator") == ";" else "."  # ";" goes with a comma
    mark = proven.pop() if len(proven) == 1 else usual
    if doubtful:
        pairs = (dict.fromkeys(zip(sample(s), sample(r), strict=True)) for _, s, r in sets)
        votes = Counter(itertools.starmap(mark_by_proportion, itertools.chain.from_iterable(pairs)))
        if marks := [each for each, _ in votes.most_common() if each is not None]:
            mark = marks[0]
        else:
            draft.doubt(
                "money.decimal",
                f"Amounts: the file does not show its decimal mark, and {shown(doubtful[0], 30)} "
                f"is taken as {written(amounts.parse_amount(doubtful[0], mark) or Fraction())}.",
            )
    money["decimal"] = mark or "none"
