"""How many decks a log is held to, and on whose word."""

from collections.abc import Iterator

from ..._game.cards import UNKNOWN
from ..._game.procedure import MAX_DECKS, check_decks
from ..._logs.infer.stated import Stated, usable_decks
from ..._logs.log import Log
from ..._support.words import listed
from .supply import Supply


class Decks:
    """The caller's number, or else the file's, or else the usual one."""

    def __init__(self, asked: int | None, log: Log, stated: Stated) -> None:
        self._asked = None if asked is None else check_decks(asked)
        self._outside, said = log._decks(stated)
        self._sampled = log._decoder.sampled_decks - {UNKNOWN}
        self.supply = Supply(self._asked or said, fixed=asked is not None)

    def _said(self) -> set[int]:
        return self._outside | self._sampled | self.supply.stated

    def reading(self) -> str:
        if self._asked is None and (said := usable_decks(self._said())):
            return f"Shoes have {' or '.join(map(str, said))} decks, as the file states."
        return f"Shoes are taken to have {self.supply.decks} decks (--decks)."

    def gaps(self) -> Iterator[str]:
        said, used = usable_decks(self._said()), self.supply.decks
        numbers = listed(list(map(str, said)))
        if len(said) < len(self._said()):
            yield f"Decks: the file states a number that is not from 1 to {MAX_DECKS}."
        if self._asked is not None and said not in ([], [used]):
            yield f"Decks: the file states {numbers}, but --decks {used} was used."
        elif len(said) > 1:
            what = "theory is" if set(said) <= self.supply.stated else "supply and theory are"
            yield f"Decks: the file states {numbers}, and {what} for {used}."
