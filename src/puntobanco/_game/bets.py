"""The one model of a bet: pay lines in order, with exact pays."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self, cast

from .._support.checks import about, check_name, limited, of_type, shown
from .._support.display import Displayed
from .._support.lazy import cached_property
from .._support.words import listed
from .awards import PayTable, Terms
from .bet_text import bet_text
from .conditions import Conditions
from .money import Number, common_scale, exact, written
from .multipliers import MAX_PRODUCTS, Multipliers
from .pay_lines import LOSS, MAX_PAY, Line, check_title
from .round import Round

MAX_LINES = 100
MAX_OFFERS = 100
MAX_AWARDS = 5 * MAX_PRODUCTS
MAX_SCALE = 10**9  # the common denominator of a bet's pays


@dataclass(frozen=True, init=False, repr=False)
class Bet(Displayed):
    """A bet. The first of its lines that holds pays; if none does, the stake is lost.

    Args:
        name: Up to 64 letters, digits and hyphens. Results go by this name.
        lines: 1 to 100 pay lines, in the order in which they are tried.
        title: A name for people; by default, `name`.
        commission: The share of winnings that the house keeps, such as "5%".
        fee: A share of the stake that is paid on top of it and never returned, such as "20%".
        multipliers: How cards are lit each round, for the lines that have `times`.
        offered: For a bet that is not always on offer, such as insurance: conditions as for a
            line's `when`, or a list of them of which any will do. In other rounds there is no
            wager and no fee.

    Attributes:
        name: The name, in lower case.
        lines: The pay lines, in order.
        title: The name for people.
        commission: The share of winnings that the house keeps, or None.
        fee: The share of the stake that is paid on top of it; 0 if there is none.
        multipliers: How cards are lit, or None.
        offered: The conditions of which one must hold for there to be a wager; empty for always.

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
    fee: Fraction = Fraction()
    multipliers: Multipliers | None = None
    offered: tuple[Mapping[str, frozenset[Any]], ...] = ()

    def __init__(
        self,
        name: str,
        lines: Iterable[Line],
        *,
        title: str = "",
        commission: Number | None = None,
        fee: Number | None = None,
        multipliers: Multipliers | None = None,
        offered: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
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
        vars(self).update(name=name, lines=lines, title=check_title(title) or name, commission=rate)
        vars(self).update(fee=_check_fee(fee), offered=_check_offers(offered))
        vars(self).update(multipliers=_check_multipliers(multipliers, lines))
        _check_awards(self._pay_table)
        if common_scale(award.pays for award in self._pay_table.awards) > MAX_SCALE:
            raise ValueError(
                f"the pays have no common denominator up to {MAX_SCALE:,}; "
                'write a repeating decimal as a fraction, such as "1/3"'
            )
        _warn_of_commission_taken_twice(self)

    @cached_property
    def _pay_table(self) -> PayTable:
        terms = (*(Terms(line.pays, line.times, line.plus) for line in self.lines), Terms(LOSS))
        commission = self.commission or Fraction()
        return PayTable(terms, commission, self.fee, self.multipliers, bool(self.offered))

    @cached_property
    def pays(self) -> tuple[Fraction, ...]:
        """What a unit of stake nets on each line, after commission and any fee; then, for a loss.

        With multipliers, these are the pays when no card is lit. A bet with `offered` has one more
        at the end, which is 0: there was no wager.
        """
        return tuple(map(self._pay_table.net, self._pay_table.lines))

    def line_for(self, played: Round) -> int:
        """The place in `pays` of what a round pays.

        Args:
            played: The round to settle.
        """
        if self.offered and not any(offer(played) for offer in offers_of(self)):
            return len(self.lines) + 1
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

    def to_toml(self) -> str:
        """The bet as the text of a bet file. Save it as UTF-8, and `load_bets` gives an equal bet.

        The texts of several bets may be joined end to end.

        Raises:
            ValueError: If a line's condition is a Python function.

        Examples:
            >>> import puntobanco as pb
            >>> print(pb.catalogue["tie"].with_pays(9).to_toml())
            [bets.tie]
            title = "Tie"
            lines = [
              { when = { winner = "tie" }, pays = 9 },
            ]
        """
        return bet_text(self)

    def __getstate__(self) -> dict[str, Any]:
        """Without what is at its default, so that a plain bet has the state that it had in release
        1.1.0. The digest of a function in a `measure` checkpoint depends on that."""
        names = ["name", "lines", "title", "commission", "pays"]
        names += [name for name in ("fee", "multipliers", "offered") if getattr(self, name)]
        return {name: getattr(self, name) for name in names}

    def __hash__(self) -> int:
        return hash(self.name)  # quick, for the caches that are keyed on bets

    def __repr__(self) -> str:
        pays = [f"{line} pays {quoted_line(self, line)}" for line in self.lines]
        extras = [f"fee {written(100 * self.fee)}%"] if self.fee else []
        if self.offered:
            extras.append("offered when " + listed(list(map(repr, self.offered)), 3, " or "))
        return f"<Bet {self.name}: {' | '.join([listed(pays, 8, ' | '), *extras])}>"


def offers_of(bet: Bet) -> tuple[Conditions, ...]:
    return cast("tuple[Conditions, ...]", bet.offered)


def _check_fee(fee: Number | None) -> Fraction:
    share = exact("fee", 0 if fee is None else fee, percent=True)
    if not 0 <= share <= 1:
        raise ValueError(
            f'fee={shown(str(fee))} must be from 0 to 100% of the stake; write "20%" or 0.2'
        )
    return share


def _check_offers(offered: Any) -> tuple[Conditions, ...]:
    if offered is None or (isinstance(offered, tuple) and not offered):
        return ()
    advice = 'give conditions such as {"banker_start": 5}, or a list of them'
    offers = (
        [offered] if isinstance(offered, Mapping | str) else limited("offered", offered, advice)
    )
    if not all(isinstance(offer, Mapping) for offer in offers):
        raise TypeError(f"offered={shown(offered)} is not conditions; {advice}")
    if not 1 <= len(offers) <= MAX_OFFERS:
        raise ValueError(f"offered takes 1 to {MAX_OFFERS} sets of conditions, not {len(offers)}")
    with about("offered"):
        return tuple(map(Conditions, offers))  # type: ignore[arg-type]


def _check_multipliers(multipliers: object, lines: tuple[Line, ...]) -> Multipliers | None:
    multiplied = [number for number, line in enumerate(lines, 1) if line.times]
    if multipliers is None:
        if multiplied:
            raise ValueError(f"line {multiplied[0]} has times, but the bet has no multipliers")
        return None
    checked = of_type("multipliers", multipliers, Multipliers)
    if not multiplied:
        raise ValueError('the bet has multipliers, but no line takes them; give one times="player"')
    return checked


def _check_awards(table: PayTable) -> None:
    if table.multipliers is None:
        return
    if sum(len(table.products(line)) for line in table.lines) > MAX_AWARDS:
        raise ValueError(f"the lines and multipliers make over {MAX_AWARDS:,} different awards")
    for line in range(len(table.terms)):
        if (top := table.winnings(line, max(table.products(line)))) > MAX_PAY:
            raise ValueError(
                f"line {line + 1} has a top award of {int(top):,} to 1, with every card lit at "
                f"{max(table.multipliers.values):,}x; the limit is {MAX_PAY:,}"
            )


def less_commission(bet: Bet) -> str:
    """What follows a winning pay wherever it is listed: ", less 5%", or nothing."""
    return f", less {written(100 * bet.commission)}%" if bet.commission else ""


def quoted_pay(bet: Bet, pays: Fraction) -> str:
    """A line's pay as it is given to `with_pays`, and the commission on it: "1, less 5%"."""
    return written(pays) + (less_commission(bet) if pays > 0 else "")


def quoted_line(bet: Bet, line: Line) -> str:
    """As `quoted_pay`, with any multiplier: "1 x M(banker) - 0.05"."""
    if line.times is None:
        return quoted_pay(bet, line.pays)
    plus = f" {'+' if line.plus > 0 else '-'} {written(abs(line.plus))}" if line.plus else ""
    return f"{written(line.pays)} x M({line.times}){plus}{less_commission(bet)}"


def _looks_net(pays: Fraction, kept: Fraction) -> bool:
    """Whether a pay is even money less some usual commission, as 0.95 and 0.975 are; or a round
    pay less this bet's commission, as 7.6 is 8 less 5%. Whole and half units are round."""
    if pays <= 0 or (2 * pays).denominator == 1:
        return False
    return Fraction(9, 10) <= pays < 1 or (2 * pays / kept).denominator == 1


def _warn_of_commission_taken_twice(bet: Bet) -> None:
    if not bet.commission:
        return
    for line in bet.lines:
        if line.plus < 0:
            warnings.warn(
                f"{bet.name} now pays {quoted_line(bet, line)} commission. If "
                f"plus={written(line.plus)} is the commission, set the commission to 0",
                stacklevel=_callers_level(),
            )
            return
        if _looks_net(line.pays, 1 - bet.commission):
            net = line.pays * (1 - bet.commission)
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
