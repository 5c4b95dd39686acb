"""Winners and cards that are written as numbers, and how to spell them out."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from .._game.cards import DECK, RANKS, SUIT_SYMBOLS, SUITS
from .._game.rules import Winner
from .._support.checks import of_type, shown
from . import cells

Codes: TypeAlias = Mapping[str, str]  # a winner's name, by its code
Spelling: TypeAlias = Callable[[str], str]  # rewrites a cell in the usual words

UNKNOWN_CODES = (
    "the winners are number codes, and the file does not say which is Player, Banker or Tie; "
    "say so with --winner-codes, such as --winner-codes 1=player,2=banker,3=tie"
)
_NUMBERINGS = (
    "such as 1,cdhs,A-K (suit by suit: 1 is Ac, 2 is 2c) or 0,2-A,shdc (rank by rank: 0 is 2s, "
    "1 is 2h)"
)
_RANK_ORDERS = {"a-k": RANKS, "2-a": RANKS[1:] + RANKS[0]}
_TOKEN = re.compile(r"[^\s,;|/\[\](){}'\"]+")
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:\.0+\b)?")


class Notation(NamedTuple):
    """What the user says that a log's numbers mean."""

    codes: Codes
    deck: Mapping[int, str] | None


def unknown_numbering(lowest: int, highest: int) -> str:
    span = "1 to 52" if highest == DECK or lowest > 0 else "0 to 51, or 1 to 52"
    return (
        f"the cards are numbers from {span}, and the file does not say which number is which "
        f"card; say so with --card-numbers, {_NUMBERINGS}"
    )


@cells.remembered
def code(cell: str) -> str:
    return cells.plain_number(cells.tidy(cell))


def parse_codes(given: str | Mapping[Any, str | Winner]) -> Codes:
    """From "1=player,2=banker,3=tie", or a mapping that says the same."""
    if isinstance(given, Mapping):
        pairs = [(str(k), v.name if isinstance(v, Winner) else str(v)) for k, v in given.items()]
    else:
        pairs = [
            pair.partition("=")[::2] for pair in of_type("winner_codes", given, str).split(",")
        ]
    codes: dict[str, str] = {}
    for key, name in pairs:
        if not code(key) or cells.winner(name) < 0:
            raise ValueError(
                f"the winner codes {shown(given)} need a code and a side each, as in "
                "1=player,2=banker,3=tie"
            )
        if code(key) in codes:
            raise ValueError(f"the winner code {shown(code(key))} is given twice")
        codes[code(key)] = Winner(cells.winner(name)).name.lower()
    return codes


def parse_numbering(given: str) -> dict[int, str]:
    """Each number's card, from the first number, then suits and ranks: the slower one first."""
    text = of_type("card_numbers", given, str).lower().translate(str.maketrans(SUIT_SYMBOLS, SUITS))
    first, *orders = (part.strip() for part in text.split(","))
    suits = [order for order in orders if sorted(order) == sorted(SUITS)]
    ranks = [_RANK_ORDERS[order] for order in orders if order in _RANK_ORDERS]
    if first not in ("0", "1") or not len(suits) == len(ranks) == len(orders) - 1 == 1:
        raise ValueError(
            f"the card numbers {shown(given)} need a first number (0 or 1), the four suits in "
            f"order, and the ranks (A-K or 2-A), {_NUMBERINGS}"
        )
    if orders[0] in suits:
        deck = [rank + suit for suit in suits[0] for rank in ranks[0]]
    else:
        deck = [rank + suit for rank in ranks[0] for suit in suits[0]]
    return {-1: "x", 0: "x"} | dict(enumerate(deck, int(first)))


def tokens(text: str) -> list[str]:
    """The codes of a text, where a long run of digits is a code a digit."""
    words = map(code, _TOKEN.findall(text))
    return [part for word in words for part in (word if word.isdigit() and word[3:] else [word])]


def are_codes(texts: Sequence[str]) -> bool:
    """Whether the texts hold little but two or three different digits."""
    counts = Counter(token for text in texts for token in tokens(text[:2000]))
    common = [n for token, n in counts.most_common(3) if re.fullmatch(r"-?\d", token)]
    return len(common) > 1 and sum(common) >= 0.9 * counts.total() - (counts.total() > 5)


def decoded(text: str, codes: Codes) -> str:
    """With each code as its winner. Anything else stays, to be read or reported as it is."""
    if code(text) in codes:
        return codes[code(text)]
    words = map(code, _TOKEN.findall(text))
    parts = (part for w in words for part in (w if w.isdigit() and w not in codes else [w]))
    return " ".join(codes.get(part, part) for part in parts)


def numbers_in(cell: str) -> list[int]:
    """Empty, unless the cell holds nothing but small numbers and blanks."""
    words = [code(word) for word in _TOKEN.findall(re.sub(r"(?<=\d)-", " ", cell[:200]))]
    words = [word for word in words if not cells.is_blank(word)]
    return list(map(int, words)) if all(re.fullmatch(r"-?\d\d?", w) for w in words) else []


def by_number(deck: Mapping[int, str]) -> Spelling:
    """Six slots may be followed by both totals, which `total_after` takes."""

    def spelling(cell: str) -> str:
        if len(cell) > 200:
            return cell
        if len(numbers := numbers_in(cell)) == 8:
            cell = ",".join(map(str, numbers[:6]))
        return _NUMBER.sub(lambda number: deck.get(int(float(number[0])), "?"), cell)

    return spelling


def total_after(side: Winner) -> Spelling:
    return lambda cell: "".join(map(str, numbers_in(cell)[6 + side : 7 + side]))


def is_run(cell: str) -> bool:
    """Whether it could be a hand with nothing between its cards, such as "K5A" or "904"."""
    return bool(re.fullmatch(r"(?:10|[0-9atjqk]){2,3}", cells.tidy(cell[:20])))


def run_apart(sample: Sequence[str]) -> Spelling:
    """10 is an ace and a ten if the log has another way to write a ten, and else one card."""
    other_tens = any(re.search("(?<!1)0|t", cells.tidy(cell)) for cell in sample if is_run(cell))
    card = re.compile("." if other_tens else "^10(?=.)|(?<=.)10|.")
    return lambda cell: " ".join(card.findall(cells.tidy(cell))) if is_run(cell) else cell


def borne_out(written: Sequence[str], winners: Sequence[int]) -> Codes | None:
    """The codes, if each goes with a winner of its own in most rounds."""
    pairs = Counter((code(w), side) for w, side in zip(written, winners, strict=True) if side >= 0)
    used = Counter(key for key, _ in pairs.elements() if not cells.is_blank(key))
    keys = [key for key, _ in used.most_common(3)]

    def agreeing(sides: Sequence[Winner]) -> int:
        return sum(pairs[pair] for pair in zip(keys, sides, strict=True))

    best = max(itertools.permutations(Winner, len(keys)), key=agreeing)
    unexplained = {side for key, side in pairs if key in keys} - set(best)  # as by a win or a loss
    if not used or unexplained or agreeing(best) < 0.8 * used.total():
        return None
    return dict(sorted((key, side.name.lower()) for key, side in zip(keys, best, strict=True)))
