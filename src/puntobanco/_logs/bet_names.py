"""Bets as logs name them."""

import re

from .._game.catalogue import catalogue
from .._game.roads import SPELLINGS
from .._game.rules import Winner
from . import cells

_SIDE = re.compile("|".join(f"(?P<{side.name.lower()}>{SPELLINGS[side]})" for side in Winner))
_NOT_LETTERS = re.compile(r"[\W_]+")


def bet_key(name: str) -> str:
    """A bet's name, so that "Dragon 7", "dragon7" and "DRAGON_7" agree."""
    return _NOT_LETTERS.sub("", cells.tidy(name))


def canonical(name: str) -> str:
    """As `bet_key`, but with a side under its usual name: "Punto" is "player"."""
    side = _SIDE.fullmatch(name := bet_key(name))
    return side.lastgroup or name if side else name


_KNOWN = frozenset(map(bet_key, catalogue))


def bet_named(text: str) -> str | None:
    """The bet of the catalogue that the text names, if any."""
    return name if (name := canonical(text[:100])) in _KNOWN else None
