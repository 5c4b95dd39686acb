"""Bets and stakes as people type them."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..._game.bets import Bet
from ..._game.catalogue import find_bet
from ..._game.money import exact
from ..._game.settlement import with_fee
from ..._logs.bet_names import bet_key
from ..._support.checks import shown
from ..._table.state import Wagers
from ..options import amount

_LETTERS = {"b": "banker", "p": "player", "t": "tie"}
_FILLERS = ("bet", "on", "and")
_LONGEST_NAME = 5  # words


def _match_bet(words: Sequence[str], bets: Mapping[str, Bet]) -> Bet | None:
    """The bet whose name, title or letter the words spell, if any."""
    text = " ".join(words)
    if exactly := bets.get(_LETTERS.get(text, text)):
        return exactly
    if not re.fullmatch(r"[\w ,-]+", text):  # or "tie 0.5" would pass for "tie 05"
        return None
    key = bet_key(text)
    return next((b for b in bets.values() if key in (bet_key(b.name), bet_key(b.title))), None)


def typed_bet(words: Sequence[str], bets: Mapping[str, Bet]) -> Bet:
    return _match_bet(words, bets) or find_bet("-".join(words), bets)


def typed_amount(word: str) -> Fraction:
    try:
        value = exact("amount", amount(word))
    except ValueError:
        raise ValueError(
            f"{shown(word)} is not a number; write it like 10, 2.50 or 1,000"
        ) from None
    if value <= 0:
        raise ValueError("an amount must be more than 0")
    return value


def typed_wagers(typed: Sequence[str], bets: Mapping[str, Bet], balance: Fraction) -> Wagers:
    """Read "b 10 t 5" or "10 on b and 5 on t". The first wager sets the order of the rest."""
    text = re.sub(r"[,;](?!\d)", " ", " ".join(typed))
    text = re.sub(r"(?<!\S)([bpt])(?=[\d.$€£¥])", r"\1 ", text)
    words = [word for word in text.split() if word in bets or word not in _FILLERS]
    if len(words) < 2:
        raise ValueError("give a bet and a stake, such as `b 10`; `help` says more")
    stake_first = words[0] not in bets and _is_stake(words[0])
    words, wagers = words[::-1] if stake_first else words, []
    while words:
        bet, length = _next_bet(words, bets, backwards=stake_first)
        stake, words = words[length], words[length + 1 :]
        wagers.append((bet, _all_in(bet, balance) if stake == "all" else typed_amount(stake)))
        balance -= with_fee(*wagers[-1])
    return wagers[::-1] if stake_first else wagers


def _all_in(bet: Bet, balance: Fraction) -> Fraction:
    """The whole balance; or, with a fee, the most whole cents that leave enough to pay the fee."""
    stake = Fraction(math.floor(100 * balance / (1 + bet.fee)), 100) if bet.fee else balance
    if stake <= 0:
        raise ValueError("no money is left; `add 500` gives more")
    return stake


def _is_stake(word: str) -> bool:
    return word == "all" or bool(re.match(r"[-\d.$€£¥]", word))


def _next_bet(words: list[str], bets: Mapping[str, Bet], *, backwards: bool) -> tuple[Bet, int]:
    """The bet with the longest name that a stake follows, and how many words name it.

    So "tie 5" is 5 on Tie, and "tie 5 10" is 10 on a bet named "tie 5".
    """
    for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
        name = words[:length][:: -1 if backwards else 1]
        if (length == 1 or _is_stake(words[length])) and (bet := _match_bet(name, bets)):
            return bet, length
    find_bet(_LETTERS.get(words[0], words[0]), bets)
    raise ValueError(f"give a stake for {words[0]}, as in `b 10`")
