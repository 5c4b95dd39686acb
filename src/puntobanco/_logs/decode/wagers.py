"""A log's wagers."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..._support.caller import option
from ..._support.checks import shown
from .. import amounts, cells
from ..bet_names import canonical
from ..mapping import WAGER_ROLE
from ..records import Wager
from .layout import ON, Layout
from .rows import Batch

_NO_BET = cells.NOTHING | {"no bet", "nobet", "no_bet", "skip", "pass", "wait"}
_LEAST, _MOST = Fraction(1, 10**30), 10**30
_BESIDE = ("multiplier", "fee")  # the roles that a wager may have beside its stake and its result


def _in_proportion(stake: str, result: str, decimal: str) -> bool:
    """A range of a thousandfold, so that it holds at most one reading of a doubtful amount."""
    staked, paid = amounts.parse_amount(stake, decimal), amounts.parse_amount(result, decimal)
    return bool(staked and paid and Fraction(1, 4) <= abs(paid / staked) < 250)


def mark_by_proportion(stake: str, result: str) -> str | None:
    """The decimal mark that alone puts a result in proportion to its stake."""
    mark = amounts.doubtful_mark(stake) or amounts.doubtful_mark(result)
    fitting = [each for each in (mark, "") if mark and _in_proportion(stake, result, each)]
    return fitting[0] if len(fitting) == 1 else None


class WagerColumns:
    """Each set of bet, stake and result columns. Equal cells give the very same Wager."""

    def __init__(self, layout: Layout, money: Mapping[str, Any]) -> None:
        self._layout, roles = layout, layout.columns
        self.sets: list[tuple[str, str, str]] = []  # the result is "" where there is none
        self.gaps: list[str] = []
        named = [role.removeprefix("stake") for role in roles if role.startswith(f"stake{ON}")]
        # With a column of stakes for each bet, one result may be that of them all.
        summed = any({f"net{on}", f"payout{on}"}.isdisjoint(roles) for on in named)
        summed |= bool(named) and "stake" not in roles
        self.sum_role = next((role for role in ("net", "payout") if summed and role in roles), "")
        numbers = {found[2] for role in roles if (found := WAGER_ROLE.fullmatch(role))}
        for number in (*sorted(numbers, key=lambda number: (len(number), number)), *named):
            bet, stake = f"bet{number}", f"stake{number}"
            results = [role for role in (f"net{number}", f"payout{number}") if role in roles]
            results = [role for role in results if role != self.sum_role]
            if (bet in roles or number in named) and stake in roles:
                self.sets.append((bet, stake, results[0] if results else ""))
            self.gaps += _unused(layout, [stake] if number in named else [bet, stake], results)
        # What ends each wager's roles, such as "", "2" or " on tie"; then those of the unit nets.
        self.suffixes = [stake.removeprefix("stake") for _, stake, _ in self.sets]
        self.suffixes += (ON + bet for bet in layout.unit_nets)
        self._beside = [[self.role_beside(kind, s) for kind in _BESIDE] for s in self.suffixes]
        self.gaps += (
            f"Payouts: no wager was found to go with {layout.name(place)} "
            f"(see {option('--mapping')})."
            for role, place in roles.items()
            if role.startswith(_BESIDE) and not any(role in each for each in self._beside)
        )
        self.all_net = all((r or self.sum_role).startswith("net") for _, _, r in self.sets)
        self.gaps += (
            f"Amounts paid: {layout.name(roles[result])} is taken to say only whether a wager won "
            f"(see {option('--mapping')})."
            for _, _, result in self.sets
            if result in layout.spellings
        )
        self.decimal = money.get("decimal", ".").replace("none", "")
        self._by_proportion = money.get("by_proportion")
        self._running = money.get("payout") == "running"  # which stands on a row with no wager too
        self._wager = functools.lru_cache(2**14)(self._read_wager)
        self._money = functools.lru_cache(2**14)(self._read_money)
        self._with_beside = functools.lru_cache(2**14)(self._read_beside)

    def role_beside(self, kind: str, suffix: str) -> str:
        """The role of a wager's "multiplier" or "fee"; empty if it has no such column."""
        layout = self._layout
        mine = [role for role in layout.columns if role.startswith(kind)]
        if mine and (item := layout.item_of(f"stake{suffix}")):
            return next((role for role in mine if layout.item_of(role) == item), "")
        is_first = suffix == "1" and "" not in self.suffixes
        names = [kind + suffix, kind] if is_first or len(self.suffixes) == 1 else [kind + suffix]
        return next((role for role in names if role in mine), "")

    def read(self, batch: Batch) -> tuple[list[list[Any]], dict[int, tuple[str, str]]]:
        """The wagers of each set; and by row, why one cannot be read, with the cells at fault."""
        count = len(batch.rows)
        sets: list[list[Sequence[Any]]] = [
            [batch.column(role) if role else [None] * count for role in roles]
            for roles in self.sets
        ]
        if "loss" in self._layout.columns and sets:
            sets[0][2] = list(map(self._less, sets[0][2], batch.column("loss")))
        for bet, at in self._layout.unit_nets.items():
            sets.append([[bet] * count, ["1"] * count, batch.at(at)])
        for each, beside in zip(sets, self._beside, strict=True):
            if any(beside):
                each += (batch.column(role) if role else [None] * count for role in beside)
        columns = [
            list(map(self._with_beside if any(beside) else self._wager, *each))
            for each, beside in zip(sets, self._beside, strict=True)
        ]
        faults: dict[int, tuple[str, str]] = {}
        for column, (_, *money) in zip(columns, sets, strict=True):
            for place, wager in enumerate(column) if str in set(map(type, column)) else ():
                if isinstance(wager, str):
                    column[place] = None
                    written = ", ".join(shown(each[place] or "", 30) for each in money)
                    faults.setdefault(place, (wager, written))
        return columns, faults

    def _less(self, won: str | None, lost: str) -> str | None:
        """One result, from a column of wins and one of losses."""
        loss = amounts.parse_amount(lost, self.decimal)
        if not loss:
            return (won or "0") if loss == 0 or cells.is_blank(lost) else lost
        return f"{(amounts.parse_amount(won or '', self.decimal) or 0) - abs(loss)}"

    def _read_wager(self, bet: str, stake: str, result: str | None) -> Wager | str | None:
        """A wager; None where none was made; or what is wrong with the cells."""
        money, name = self._money(stake, result), cells.tidy(bet)
        if money is None or name in _NO_BET:
            paid = result and not self._running and amounts.parse_amount(result, self.decimal)
            return "money changes hands without a bet and a stake" if paid else None
        if isinstance(money, str):
            return money
        return Wager(canonical(name), *money)

    def _read_beside(
        self, bet: str, stake: str, result: str | None, multiplier: str | None, fee: str | None
    ) -> Wager | str | None:
        """As `_read_wager`, with the cells of a multiplier and a fee."""
        wager = self._wager(bet, stake, result)
        if not isinstance(wager, Wager):
            return wager
        if multiplier is not None:
            wager = wager._replace(multiplier=_multiplier(multiplier, self.decimal))
        if fee is None:
            return wager
        figure = fee.strip().removesuffix("%")
        amount = Fraction() if cells.is_blank(fee) else amounts.parse_amount(figure, self.decimal)
        if amount is None or abs(amount) >= _MOST:
            return "the fee is not an amount"
        return wager._replace(fee=abs(amount) * (wager.stake / 100 if "%" in fee else 1))

    def _read_money(
        self, stake: str, result: str | None
    ) -> tuple[Fraction, Fraction | None, int | None] | str | None:
        decimal = mark_by_proportion(stake, result) if self._by_proportion and result else None
        decimal = self.decimal if decimal is None else decimal
        staked = amounts.parse_amount(stake, decimal)
        if cells.is_blank(stake) or staked == 0:
            return None
        if staked is None or not _LEAST < staked < _MOST:
            return "the stake is not an amount"
        if result is None:
            return staked, None, None
        paid, sign = amounts.parse_amount(result, decimal), cells.sign(result)
        if (paid is None and sign is None) or abs(paid or Fraction()) >= 10**40:
            return "the wager's result is not an amount"
        return staked, paid, sign


def _multiplier(cell: str, decimal: str) -> int | str:
    """M from the likes of 3, 3x, x3 and 3.0; 1 for none; or else the text as it is."""
    if cells.is_blank(cell):
        return 1
    figure = re.sub(
        "^[x*\N{MULTIPLICATION SIGN}]|[x\N{MULTIPLICATION SIGN}倍]$", "", cells.tidy(cell)
    )
    number = amounts.parse_amount(figure, decimal)
    is_whole = number is not None and number.denominator == 1 and 0 <= number < _MOST
    return int(number or 1) if is_whole else cell


def _unused(layout: Layout, needed: list[str], results: list[str]) -> Iterator[str]:
    """The columns of one set that were recognised, and yet settle nothing."""
    names = {
        role: layout.name(layout.columns[role])
        for role in (*needed, *results)
        if role in layout.columns
    }
    missing = [role.rstrip("0123456789") for role in needed if role not in names]
    if names and missing:
        yield (
            f"Payouts: no {' or '.join(missing)} was found to go with "
            f"{' and '.join(names.values())} (see {option('--mapping')})."
        )
    elif len(results) > 1:
        yield (
            f"Payouts: {names[results[1]]} was not checked; {names[results[0]]} was "
            f"(see {option('--mapping')})."
        )
