"""What a log states beside its rounds: decks, patrons, balances and sums."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..._game.procedure import MAX_DECKS
from ..._support.checks import shown
from ..._support.words import listed
from .. import cells
from ..amounts import is_amount
from ..bet_names import bet_named
from ..sources.sheet import Row
from .headers import candidates

_FUNDS = (
    "(player|patron|account|wallet|current)?"
    "(balance|bal|bankroll|funds|wallet|credits?|chips|stack|cash|money|capital|saldo|余额|餘額)"
)
_BEFORE = "(before|pre|prev|previous|prior|old|opening|start|starting|begin|beginning|initial)"
_AFTER = "(after|post|new|closing|end|ending|final|remaining|left)"
_WHEN = "(the)?(bet|wager|hand|round|game)?"
_ID = "(id|no|num|number|name|code|ref)"
_MAYBE_WHO = f"(box|spot){_ID}?|name|player"  # or else the bet, or the hand
# By a name without its spaces. Of two columns for one role, that of the earlier pattern is taken.
_NAMES = [
    ("balance_before", f"{_BEFORE}{_WHEN}{_FUNDS}|{_FUNDS}{_BEFORE}{_WHEN}"),
    ("balance_after", f"{_AFTER}{_WHEN}{_FUNDS}|{_FUNDS}{_AFTER}{_WHEN}"),
    ("balance", f"(running)?{_FUNDS}"),
    ("balance", "(running|cumulative|cum)(net|profit|pnl|pl|winloss)"),
    ("patron", f"(patron|customer|member|user|client|guest|bettor|account|acct){_ID}?"),
    ("patron", f"player({_ID}|account)|(loyalty|membership)(card)?{_ID}?|会员|會員|账号|帳號"),
    ("patron", f"seat{_ID}?|座位"),
    ("patron", _MAYBE_WHO),
    ("deposit", "(deposit|topup|rebuy|buyin|cashin)s?(amount)?"),
    ("withdrawal", "(withdrawal|withdrawn|cashout)s?(amount)?"),
    ("decks", "(n|no|num|number|total|shoe)?(of)?decks(in(the)?shoe|pershoe|used|count)?"),
    ("decks", "deckcount|(n|num)deck|副数|副數"),
]
_CHECKABLE = re.compile(
    r"bet(?!w|a)|wager|stake|pay|paid|profit|loss|pnl|\bnet|win(?!d)|\bwon|commission|\bvig|rake"
    r"|\bfee|amount|balance|bankroll|deposit|withdraw|decks|total|count\b|pair|natural|bonus"
    r"|turnover|streak|\b(hands|rounds|games|shoes|ties|result)\b|下注|投注|派彩"
)
_SIDE_WAGER = re.compile(r"(?=.*(bet|wager|stake))(?=.*\b(side|pair|bonus|tie|banker|insurance))")
_TITLE = re.compile(r"([^\W\d_][^\d:=,;|\t]{0,40})[:=\t ] {0,9}([-$€£¥]{0,2}\d[\d.,]{0,30})")
_COUNTS = {"single": "1", "one": "1", "two": "2", "four": "4", "six": "6", "eight": "8"}
_SO_MANY_DECKS = re.compile(rf"\b(\d\d?|{'|'.join(_COUNTS)})[- ]?decks?\b(?![ \t]*[:=]?[ \t]*\d)")


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name[:200]).replace("#", " no")
    return cells.tidy(re.sub(r"\([^()]*\)", "", spaced))


def _rank(name: str) -> int | None:
    """A name's place in _NAMES. A JSON path goes by its last two parts, or else by its last."""
    parts = [re.sub(r"\W+", "", part) for part in _words(name).strip(".").split(".")]
    for text in ("".join(parts[-2:]), parts[-1]):
        for rank, (_, pattern) in enumerate(_NAMES):
            if re.fullmatch(pattern, text):
                return rank
    return None


def role_of(name: str) -> str | None:
    return None if (rank := _rank(name)) is None else _NAMES[rank][0]


def claim_accounts(header: Row, rows: Sequence[Row], taken: Mapping[str, int]) -> dict[str, int]:
    """The columns of patrons, balances, transfers and decks, among those not yet taken."""
    found: dict[str, int] = {}
    ranked = [(rank, at) for at, name in enumerate(header) if (rank := _rank(name)) is not None]
    for rank, place in sorted(ranked):
        role = _NAMES[rank][0]
        column = (row[place] for row in rows[:300] if place < len(row))
        filled = [cell for cell in column if not cells.is_blank(cell)]
        if _NAMES[rank][1] == _MAYBE_WHO:
            fits = _names_people(header[place], filled, header)
        elif role == "patron":  # a "seat" may be the side that was backed
            fits = any(cells.winner(cell) < 0 or cell[-1].isdigit() for cell in filled)
        else:
            fits = 2 * sum(map(is_amount, filled)) >= len(filled)
        if role.startswith("balance_") and len(filled) > 9 and len(set(filled)) == 1:
            fits = False  # a session's first or last balance, repeated on every row
        if fits and role not in taken and place not in taken.values():
            found.setdefault(role, place)
    return found


def _names_people(name: str, filled: Sequence[str], header: Row) -> bool:
    """Under a name that more often means something else, in a log of wagers."""
    roles = [role for other in header if other != name for role in candidates(other)]
    if not any(role.startswith("stake") for role in roles) or (len(set(filled)) < 2):
        return False
    if "player_cards" not in candidates(name):
        return not any(map(bet_named, filled)) and any(role.startswith("bet") for role in roles)
    words = [c for c in filled if not cells.is_hand(c) and not is_amount(c)]
    return len(words) > 0.8 * len(filled) and any(role.startswith("player") for role in roles)


def is_patron(name: str) -> bool:
    """Whether the name can mean nothing else."""
    rank = _rank(name)
    return rank is not None and _NAMES[rank][0] == "patron" and _NAMES[rank][1] != _MAYBE_WHO


def is_checkable(name: str) -> bool:
    """Whether an auditor would expect a thing of this name to have been checked."""
    return bool(_CHECKABLE.search(_words(name)) or role_of(name) not in (None, "patron"))


def is_side_wager(name: str) -> bool:
    return bool(_SIDE_WAGER.match(_words(name)))


def in_titles(rows: Iterable[Row]) -> Iterator[tuple[str, str]]:
    """Figures above the header, each with its name: "Decks: 6", or "an eight-deck shoe"."""
    for row in rows:
        line = "\t".join(filter(None, (cell.strip(" :=") for cell in row[:50])))[:1000]
        for count in _SO_MANY_DECKS.findall(line.lower()):
            yield "decks", _COUNTS.get(count, count)
        for name, figure in _TITLE.findall(line):
            words = name.split()
            tails = (" ".join(words[at:]) for at in range(len(words)))
            yield next(filter(role_of, tails), name.strip()), figure.rstrip(".,")


class Stated:
    """The figures that a file gives once, outside its records."""

    def __init__(self, figures: Iterable[tuple[str, str]]) -> None:
        self._figures = [(name, text) for name, text in dict.fromkeys(figures) if is_amount(text)]

    def take(self, role: str, *, most: int | None = None) -> list[str]:
        """The different figures for a role, unless over `most`. The caller answers for them."""
        mine = [figure for figure in self._figures if role_of(figure[0]) == role]
        texts = list(dict.fromkeys(text for _, text in mine))
        if most is not None and len(texts) > most:
            return []
        self._figures = [figure for figure in self._figures if figure not in mine]
        return texts

    def left(self) -> list[str]:
        names = dict.fromkeys(shown(name, 40) for name, _ in self._figures if is_checkable(name))
        return [f"The file also states {listed(list(names))}."] if names else []


def usable_decks(numbers: Iterable[int]) -> list[int]:
    return sorted({number for number in numbers if 1 <= number <= MAX_DECKS})
