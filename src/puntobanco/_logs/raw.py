"""Raw shoes: all of a shoe's cards in order, as a generator's output is handed to a lab."""

import re
from collections.abc import Mapping
from typing import Any

from .._game.cards import ABSENT, split_cards
from . import cells, notations

ROLE = "shoe_cards"
FEWEST_CARDS = 40  # in a row that is taken for a raw shoe: a deck, less a few that are missing
ON_ONE_LINE = (
    "A raw shoe must be all on one line, or in one row or list: not a card a line, a column a "
    "shoe, or wrapped over several lines"
)
_FEWEST_DIFFERENT = 8  # more than any codes for winners
_LONGEST_TRIED = 30_000  # characters: 24 decks, with each card's name in full

_LABEL = re.compile(r"\s*(?:shoe\W{0,3})?\d{1,18} ?[:)=]", re.IGNORECASE)  # such as "Shoe 7:"
_RANKS_RUN_TOGETHER = re.compile(rf"[0-9atjqk]{{{FEWEST_CARDS},}}")


class Notation:
    """Reads a raw shoe's text as `style`, a mapping's [cards] table, says that it is written."""

    def __init__(self, style: Mapping[str, Any]) -> None:
        self._style, self._spelling = style, notations.card_spelling(style) or str
        self.card = cells.remembered(self._card)
        self.may_be_card = cells.remembered(self._may_be_card)

    def _card(self, word: str) -> int:
        if "e+" in word:  # as NumPy's savetxt writes whole numbers
            word = notations.code(word)
        return cells.card(self._spelling(word)) if len(word) < 40 else cells.BAD

    def words(self, text: str) -> list[str]:
        """The cards, still as text, without any label before them."""
        if label := _LABEL.match(text):
            text = text[label.end() :]
        words = text.replace(",", " ").split()
        if all(map(self.may_be_card, words)):  # as most are written, and far the quickest
            return words
        has_own_words = "ranks" in self._style or "suits" in self._style
        words = notations.TOKEN.findall(text) if has_own_words else split_cards(text)
        if len(words) >= FEWEST_CARDS:
            return words
        return [card for word in words for card in self._apart(word)]

    def _apart(self, word: str) -> list[str]:
        """In "K105A" the 10 is one card, but among point values, as in "01051", it is two."""
        if not _RANKS_RUN_TOGETHER.fullmatch(word.lower()):
            return [word]
        usual = "characters" if word.isdigit() or re.search("1(?!0)", word) else "with-10"
        with_ten = self._style.get("joined", usual) == "with-10"
        return re.findall("10|.", word) if with_ten else list(word)

    def _may_be_card(self, word: str) -> bool:
        """A small number may be a card, in a numbering that is not yet known."""
        return 0 <= self.card(word) < ABSENT or 0 <= cells.whole_number(word) < 10_000

    def is_shoe(self, text: str) -> bool:
        if len(text) < FEWEST_CARDS:
            return False
        words = self.words(text[:_LONGEST_TRIED])
        cards = list(filter(self.may_be_card, words))
        is_long = len(cards) >= max(FEWEST_CARDS, 0.8 * len(words))
        return is_long and len(set(cards)) >= _FEWEST_DIFFERENT

    def is_mostly_cards(self, text: str) -> bool:
        """Whether it could be a shoe that is damaged or cut short, and so is no title or note."""
        words = [] if cells.is_remark(text) else self.words(text[:_LONGEST_TRIED])
        return 2 * sum(map(self.may_be_card, words)) > len(words)
