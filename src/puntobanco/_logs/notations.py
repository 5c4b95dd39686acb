"""Winners and cards that are written as numbers, and how to spell them out."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from .._game.cards import RANKS, SUIT_SYMBOLS, SUITS
from .._game.rules import Winner
from .._support.caller import option
from .._support.checks import of_type, shown
from . import cells

WinnerCodes: TypeAlias = Mapping[str, str]  # a winner's name, by its code
Spelling: TypeAlias = Callable[[str], str]  # rewrites a cell in the usual words

NUMBERINGS = (
    "such as 1,cdhs,A-K (suit by suit: 1 is Ac, 2 is 2c) or 0,2-A,shdc (rank by rank: 0 is 2s, "
    "1 is 2h)"
)
_RANK_ORDERS = {"a-k": RANKS, "2-a": RANKS[1:] + RANKS[0]}
TOKEN = re.compile(r"[^\s,;|/\[\](){}'\"]+")
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:\.0+\b)?")


def unknown_codes() -> str:
    return (
        "the winners are number codes, and the file does not say which is Player, Banker or Tie; "
        f"say so with {option('--winner-codes 1=player,2=banker,3=tie')} or the like"
    )


@cells.remembered
def code(cell: str) -> str:
    return cells.plain_number(cells.tidy(cell))


def parse_codes(given: str | Mapping[Any, str | Winner]) -> WinnerCodes:
    """From "1=player,2=banker,3=tie", or a mapping that says the same."""
    if isinstance(given, Mapping):
        pairs = [(str(k), v.name if isinstance(v, Winner) else str(v)) for k, v in given.items()]
    else:
        text = of_type("winner_codes", given, str)
        pairs = [pair.partition("=")[::2] for pair in text.split(",")]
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
            f"order, and the ranks (A-K or 2-A), {NUMBERINGS}"
        )
    if orders[0] in suits:
        deck = [rank + suit for suit in suits[0] for rank in ranks[0]]
    else:
        deck = [rank + suit for rank in ranks[0] for suit in suits[0]]
    return {-1: "x", 0: "x"} | dict(enumerate(deck, int(first)))


def tokens(text: str) -> list[str]:
    """The codes of a text, where a long run of digits is a code a digit."""
    words = map(code, TOKEN.findall(text))
    return [part for word in words for part in (word if word.isdigit() and word[3:] else [word])]


def are_codes(texts: Sequence[str]) -> bool:
    """Whether the texts hold little but two or three different digits."""
    counts = Counter(token for text in texts for token in tokens(text[:2000]))
    common = [n for token, n in counts.most_common(3) if re.fullmatch(r"-?\d", token)]
    return len(common) > 1 and sum(common) >= 0.9 * counts.total() - (counts.total() > 5)


def decoded(text: str, codes: WinnerCodes) -> str:
    """With each code as its winner. Anything else stays, to be read or reported as it is."""
    if code(text) in codes:
        return codes[code(text)]
    words = map(code, TOKEN.findall(text))
    parts = (part for w in words for part in (w if w.isdigit() and w not in codes else [w]))
    return " ".join(codes.get(part, part) for part in parts)


def numbers_in(cell: str) -> list[int]:
    """Empty, unless the cell holds nothing but small numbers and blanks."""
    words = [code(word) for word in TOKEN.findall(re.sub(r"(?<=\d)-", " ", cell[:200]))]
    words = [word for word in words if not cells.is_blank(word)]
    return list(map(int, words)) if all(re.fullmatch(r"-?\d\d?", w) for w in words) else []


def by_number(deck: Mapping[int, str]) -> Spelling:
    """Six slots may be followed by both totals, which `_after_slots` takes."""

    def spelling(cell: str) -> str:
        if len(cell) > 200:
            return cell
        if len(numbers := numbers_in(cell)) == 8:
            cell = ",".join(map(str, numbers[:6]))
        return _NUMBER.sub(lambda number: deck.get(int(float(number[0])), "?"), cell)

    return spelling


def _as_written(word: object) -> str:
    """Without the ".0" of a float. A leading zero stays, since it shows where a rank begins."""
    return re.sub(r"\.0+(?!\d)", "", cells.tidy(str(word)))


def card_spelling(style: Mapping[str, Any], *, suits_apart: bool = False) -> Spelling | None:
    """By a mapping's [cards] table; None if cards are written in the usual ways."""
    if "numbers" in style:
        return by_number(parse_numbering(style["numbers"]))
    ranks = dict(zip(map(_as_written, style.get("ranks", ())), RANKS, strict=False))
    suits = dict(zip(map(_as_written, style.get("suits", ())), SUITS, strict=False))
    suits = {} if suits_apart else suits
    if not ranks and not suits:
        return None
    step = -1 if style.get("suit_first") and "rank" not in style else 1

    def card(found: re.Match[str]) -> str:
        """A rank and a suit, perhaps with a mark between; or, with no suits stated, a rank."""
        word = _as_written(found[0])
        cuts = [(word[:at], word[at:].lstrip("_-:"))[::step] for at in range(1, len(word))]
        texts = [] if suits else [ranks.get(word, "?")]
        for rank, suit in cuts:
            usual = ranks.get(rank, "?") if ranks else code(rank)
            texts.append(f"{usual}_{suits.get(suit, '?') if suits else suit}")
        cards = {cells.card(text): text for text in texts if "?" not in text}
        cards.pop(cells.BAD, None)
        if len(cards) == 1:
            return cards.popitem()[1]
        return "x" if cells.is_blank(word) or code(word) in ("-1", "0") else "?"

    return lambda cell: TOKEN.sub(card, cell) if len(cell) < 200 else cell


def is_run(cell: str) -> bool:
    """Whether it could be a hand with nothing between its cards, such as "K5A" or "904"."""
    return bool(re.fullmatch(r"(?:10|[0-9atjqk]){2,3}", cells.tidy(cell[:20])))


def run_apart(joined: str) -> Spelling:
    """In "characters", 10 is an ace and a ten. In "with-10" it is one card."""
    card = re.compile("." if joined == "characters" else "^10(?=.)|(?<=.)10|.")
    return lambda cell: " ".join(card.findall(cells.tidy(cell))) if is_run(cell) else cell


def _after_cards(side: int, cell: str) -> str:
    found = cells.TOTAL_AFTER.search(cell[-20:])
    return found[0].strip(" ()[]=:") if found else ""


def _after_slots(side: int, cell: str) -> str:
    return "".join(map(str, numbers_in(cell)[6 + side : 7 + side]))


def _in_score(side: int, cell: str) -> str:
    found = re.fullmatch(r"(\d) ?[-:/] ?(\d)", cell.strip())
    return found[side + 1] if found else ""


def _beside_winner(side: int, cell: str) -> str:
    """The higher figure is the winner's, whichever comes first."""
    winner, figures = cells.winner(cell), sorted(re.findall(r"\d+", cell[:60]))
    if winner < 0 or not 0 < len(figures) < 3 or len("".join(figures)) > len(figures):
        return ""
    if winner == Winner.TIE:
        return str(figures[-side])
    return str(figures[-1] if winner == side else "".join(figures[:-1]))


# By a mapping's cards.totals, how to take Player's (0) or Banker's (1) total out of a cell.
TOTAL_IN: dict[str, Callable[[int, str], str]] = {
    "alone": lambda side, cell: cell,
    "after-cards": _after_cards,
    "after-slots": _after_slots,
    "score": _in_score,
    "banker-first": lambda side, cell: _in_score(1 - side, cell),
    "with-winner": _beside_winner,
}
