"""One pay line of a bet."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from .._support.checks import one_of, shown
from .._support.words import printable
from .conditions import Conditions
from .money import Number, exact, written
from .multipliers import CARDS_NAMED, Times
from .round import Round
from .rules import Winner

Reads: TypeAlias = Literal["values", "ranks", "suits"]
"""The most that a bet reads of the cards: their point values, their ranks, or their suits too."""


READS = ("values", "ranks", "suits")
MAX_PAY = 10**9
LOSS = Fraction(-1)


@dataclass(frozen=True, init=False)
class Line:
    """One pay line of a bet: a condition on the round, and what it pays.

    Args:
        when: Attributes of `Round`, each with a value or a list of values; all must hold. Or a
            function of the round that says whether the line holds.
        pays: What a unit wins, "to 1", before any commission. 0 is a push, and -1 loses the stake.
        reads: For a function only, and then required: whether it looks at point "values", at
            "ranks", or at "suits" too.
        title: The line's name in a PAR sheet; by default, its condition in words.
        times: In a bet with `multipliers`, the cards whose multipliers this line takes: "player",
            "banker", "both", or "player-pair" or "banker-pair" for a hand's first two. With M as
            their product, the line wins `pays` x M + `plus`.
        plus: With `times`, the part of the pay that is not multiplied, such as -0.05.

    Attributes:
        when: The condition, as a function of the round.
        pays: What a unit wins, before any commission.
        reads: What the function reads; None for conditions given by attribute.
        title: As given, or empty.
        times: The cards whose multipliers it takes, or None.
        plus: What is added to the multiplied pay; 0 without `times`.

    Examples:
        >>> import puntobanco as pb
        >>> line = pb.Line({"winner": "tie", "player_total": [8, 9]}, pays=40)
        >>> line.when(pb.play_round("9 4 K 5"))
        True
    """

    when: Callable[[Round], object]
    pays: Fraction
    reads: Reads | None
    title: str
    times: Times | None = None
    plus: Fraction = Fraction()

    def __init__(
        self,
        when: Mapping[str, Any] | Callable[[Round], object],
        *,
        pays: Number,
        reads: Reads | None = None,
        title: str = "",
        times: Times | None = None,
        plus: Number = 0,
    ) -> None:
        if isinstance(when, Mapping):
            if reads is not None:
                raise ValueError("reads is only for a function; conditions show what they read")
            when = Conditions(when)
        elif not callable(when):
            raise TypeError(f"when={shown(when)} is neither conditions nor a function")
        elif reads is None:
            raise ValueError('a function must declare reads="values", "ranks" or "suits"')
        _warn_of_winner_as_text(when)
        amount = exact("pays", pays)
        if amount < LOSS:
            raise ValueError(f"pays={written(amount)} is under -1, which is the whole stake")
        if amount > MAX_PAY:
            raise ValueError(f"pays={shown(int(amount))} is over the limit of {MAX_PAY:,}")
        checked = None if reads is None else one_of("reads", reads, READS)
        vars(self).update(when=when, pays=amount, reads=checked, title=check_title(title))
        extra = exact("plus", plus)
        if times is not None:
            vars(self).update(times=_check_times(times), plus=extra)
            if amount <= 0 or amount + extra < 0:
                raise ValueError(
                    f"a line with times must win, but pays={written(amount)} and "
                    f"plus={written(extra)} come to {written(amount + extra)} with no card lit"
                    if amount > 0
                    else f"a line with times must have pays above 0, not {written(amount)}"
                )
        elif extra:
            raise ValueError("plus is only for a line with times; add it to pays instead")

    def __str__(self) -> str:
        return printable(line_label(self))


def _check_times(times: object) -> str:
    try:
        return one_of("times", times, CARDS_NAMED)
    except ValueError:  # the nearest spelling would mislead: for "pair", it is "player"
        raise ValueError(
            f"times={shown(times)} must name the cards whose multipliers count; "
            f"use one of {', '.join(CARDS_NAMED)}"
        ) from None


def line_label(line: Line) -> str:
    """A line's title or condition, with any control characters left as they are, for JSON."""
    if line.title or isinstance(line.when, Conditions):
        return line.title or repr(line.when)
    return getattr(line.when, "__name__", "a function").replace("<lambda>", "a function")


def check_title(value: object) -> str:
    if not isinstance(value, str) or len(value) > 200:
        raise ValueError(f"title={shown(value)} must be text of at most 200 characters")
    return value


def _warn_of_winner_as_text(when: object) -> None:
    """Conditions spell the winner as text, but in a function that comparison is never true."""
    code = getattr(when, "__code__", None)
    if code is None or "winner" not in code.co_names or {"name", "Winner"} & set(code.co_names):
        return
    constants = [
        c
        for each in code.co_consts
        for c in (each if isinstance(each, tuple | frozenset) else [each])
    ]
    if any(isinstance(c, str) and c.upper() in Winner.__members__ for c in constants):
        message = "a round's winner never equals text; compare it with Winner.BANKER and the like"
        warnings.warn(message, stacklevel=3)
