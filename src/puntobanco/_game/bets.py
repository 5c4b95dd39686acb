"""The one model of a bet: pay lines in order, with exact pays."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, Self, TypeAlias

from .._support.checks import check_name, limited, one_of, shown
from .._support.display import Displayed
from .._support.lazy import cached_property
from .._support.words import listed, printable
from .conditions import Conditions
from .money import Number, common_scale, exact, written
from .round import Round
from .rules import Winner

Reads: TypeAlias = Literal["values", "ranks", "suits"]
"""The most that a bet reads of the cards: their point values, their ranks, or their suits too."""


READS = ("values", "ranks", "suits")
MAX_LINES = 100
MAX_PAY = 10**9
MAX_SCALE = 10**9  # the common denominator of a bet's pays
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

    Attributes:
        when: The condition, as a function of the round.
        pays: What a unit wins, before any commission.
        reads: What the function reads; None for conditions given by attribute.
        title: As given, or empty.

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

    def __init__(
        self,
        when: Mapping[str, Any] | Callable[[Round], object],
        *,
        pays: Number,
        reads: Reads | None = None,
        title: str = "",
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
        vars(self).update(when=when, pays=amount, reads=checked, title=_text("title", title))

    def __str__(self) -> str:
        return printable(line_label(self))


def line_label(line: Line) -> str:
    """A line's title or condition, with any control characters left as they are, for JSON."""
    if line.title or isinstance(line.when, Conditions):
        return line.title or repr(line.when)
    return getattr(line.when, "__name__", "a function").replace("<lambda>", "a function")


@dataclass(frozen=True, init=False, repr=False)
class Bet(Displayed):
    """A bet. The first of its lines that holds pays; if none does, the stake is lost.

    Args:
        name: Up to 64 letters, digits and hyphens. Results go by this name.
        lines: 1 to 100 pay lines, in the order in which they are tried.
        title: A name for people; by default, `name`.
        commission: The share of winnings that the house keeps, such as "5%".

    Attributes:
        name: The name, in lower case.
        lines: The pay lines, in order.
        title: The name for people.
        commission: The share of winnings that the house keeps, or None.

    Examples:
        >>> import puntobanco as pb
        >>> bet = pb.Bet("tie-nine", [pb.Line({"winner": "tie"}, pays=9)])
        >>> pb.odds(bet).bets["tie-nine"]
        <BetOdds tie-nine: ev -0.048440, sd 2.9343>
    """

    name: str
    lines: tuple[Line, ...]
    title: str
    commission: Fraction | None

    def __init__(
        self, name: str, lines: Iterable[Line], *, title: str = "", commission: Number | None = None
    ) -> None:
        name = check_name("bet", name)
        lines = tuple(limited("lines", lines, f"a bet takes 1 to {MAX_LINES} lines"))
        if not 1 <= len(lines) <= MAX_LINES:
            raise ValueError(f"a bet takes 1 to {MAX_LINES} lines, not {len(lines)}")
        if not all(isinstance(line, Line) for line in lines):
            raise TypeError(f"the lines of bet {name!r} must be Line objects")
        rate = None if commission is None else exact("commission", commission, percent=True)
        if rate is not None and not 0 <= rate < 1:
            raise ValueError(
                f"commission={shown(str(commission))} must be at least 0 and under 100%; "
                "write 5% or 0.05"
            )
        vars(self).update(
            name=name, lines=lines, title=_text("title", title) or name, commission=rate
        )
        if common_scale(self.pays) > MAX_SCALE:
            raise ValueError(
                f"the pays have no common denominator up to {MAX_SCALE:,}; "
                'write a repeating decimal as a fraction, such as "1/3"'
            )
        _warn_of_commission_taken_twice(self)

    @cached_property
    def pays(self) -> tuple[Fraction, ...]:
        """What each line pays after commission, and last, -1 for a loss."""
        kept = 1 - (self.commission or Fraction())
        return (*(line.pays * kept if line.pays > 0 else line.pays for line in self.lines), LOSS)

    def line_for(self, played: Round) -> int:
        """The place in `pays` of what a round pays.

        Args:
            played: The round to settle.
        """
        for number, line in enumerate(self.lines):
            if line.when(played):
                return number
        return len(self.lines)

    def with_commission(self, commission: Number | None) -> Self:
        """The same bet at another commission.

        Args:
            commission: A share of winnings, such as "4%"; or None.
        """
        return replace(self, commission=commission)  # type: ignore[arg-type]

    def with_pays(self, *pays: Number) -> Self:
        """The same bet with new pays.

        Args:
            *pays: One for each line that pays more than 0, in order, before commission.
                Banker's is 1, not 0.95; a pay that looks net of the commission gets a warning.

        Examples:
            >>> import puntobanco as pb
            >>> pb.catalogue["tie"].with_pays(9)
            <Bet tie: winner tie pays 9>
        """
        winning = [number for number, line in enumerate(self.lines) if line.pays > 0]
        if len(pays) != len(winning):
            raise ValueError(
                f"{self.name} has {len(winning)} winning lines, but got {len(pays)} pays"
            )
        lines = list(self.lines)
        for number, amount in zip(winning, pays, strict=True):
            lines[number] = replace(lines[number], pays=amount)  # type: ignore[arg-type]
        return replace(self, lines=tuple(lines))

    def __hash__(self) -> int:
        return hash(self.name)  # quick, for the caches that are keyed on bets

    def __repr__(self) -> str:
        pays = [f"{line} pays {quoted_pay(self, line.pays)}" for line in self.lines]
        return f"<Bet {self.name}: {listed(pays, 8, ' | ')}>"


def less_commission(bet: Bet) -> str:
    """What follows a winning pay wherever it is listed: ", less 5%", or nothing."""
    return f", less {written(100 * bet.commission)}%" if bet.commission else ""


def quoted_pay(bet: Bet, pays: Fraction) -> str:
    """A line's pay as it is given to `with_pays`, and the commission on it: "1, less 5%"."""
    return written(pays) + (less_commission(bet) if pays > 0 else "")


def _looks_net(pays: Fraction, kept: Fraction) -> bool:
    """Whether a pay is even money less some usual commission, as 0.95 and 0.975 are; or a round
    pay less this bet's commission, as 7.6 is 8 less 5%. Whole and half units are round."""
    if pays <= 0 or (2 * pays).denominator == 1:
        return False
    return Fraction(9, 10) <= pays < 1 or (2 * pays / kept).denominator == 1


def _warn_of_commission_taken_twice(bet: Bet) -> None:
    if not bet.commission:
        return
    for line, net in zip(bet.lines, bet.pays, strict=False):
        if _looks_net(line.pays, 1 - bet.commission):
            warnings.warn(
                f"{bet.name} now pays {quoted_pay(bet, line.pays)} commission, which is "
                f"{written(net)}. If {written(line.pays)} is already net of commission, give "
                "the pay before commission instead, or set the commission to 0",
                stacklevel=_callers_level(),
            )
            return


def _callers_level() -> int:
    """The `stacklevel` of the user's line, which may be behind `with_pays` or `load_bets`."""
    level, frame = 0, inspect.currentframe()
    ours = ("puntobanco", "dataclasses")
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ours:
        level, frame = level + 1, frame.f_back
    return level


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > 200:
        raise ValueError(f"{name}={shown(value)} must be text of at most 200 characters")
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
