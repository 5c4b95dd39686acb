"""A log's wagers."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from .._game.money import written
from .._support.checks import shown
from . import amounts, cells
from .bet_columns import ON
from .bet_names import canonical
from .card_columns import Column
from .layout import Layout
from .notations import code
from .records import Wager
from .stated import BALANCES

_NO_BET = cells.NOTHING | {"no bet", "nobet", "no_bet", "skip", "pass", "wait"}
_LEAST, _MOST = Fraction(1, 10**30), 10**30


def _in_proportion(stake: str, result: str, decimal: str) -> bool:
    """A range of a thousandfold, so that it holds at most one reading of a doubtful amount."""
    staked, paid = amounts.amount(stake, decimal), amounts.amount(result, decimal)
    return bool(staked and paid and Fraction(1, 4) <= abs(paid / staked) < 250)


def _borne_out(stake: str, result: str) -> str | None:
    """The decimal mark that alone puts a result in proportion to its stake."""
    mark = amounts.doubtful_mark(stake) or amounts.doubtful_mark(result)
    fitting = [each for each in (mark, "") if mark and _in_proportion(stake, result, each)]
    return fitting[0] if len(fitting) == 1 else None


def _signs(stakes: Sequence[str], results: Sequence[str]) -> dict[str, str]:
    """Words for results that are 1, -1 and 0 whatever the stake; none if they are amounts."""
    pairs = [(code(s), code(r)) for s, r in zip(stakes, results, strict=True) if s and r]
    counts = Counter(result for stake, result in pairs if stake != "1")
    signed = counts["1"] + counts["-1"] + counts["0"]
    if not counts["1"] or signed < max(0.9 * counts.total(), len(pairs) / 2):
        return {}
    return {"1": "won", "-1": "lost", "0": "pushed" if counts["-1"] else "not won"}


def _signed(signs: dict[str, str], cell: str) -> str:
    return signs.get(code(cell), cell)


class WagerColumns:
    """Each set of bet, stake and result columns. Equal cells give the very same Wager."""

    def __init__(self, layout: Layout, sample: Column, *, semicolons: bool) -> None:
        roles = layout.columns
        self.sets: list[tuple[str, str, str]] = []  # the result is "" where there is none
        self.gaps: list[str] = []
        named = [role.removeprefix("stake") for role in roles if role.startswith(f"stake{ON}")]
        # With a column of stakes for each bet, one result may be that of them all.
        summed = any({f"net{on}", f"payout{on}"}.isdisjoint(roles) for on in named)
        summed |= bool(named) and "stake" not in roles
        self.sum_role = next((role for role in ("net", "payout") if summed and role in roles), "")
        for number in ("", *"0123456789", *named):
            bet, stake = f"bet{number}", f"stake{number}"
            results = [role for role in (f"net{number}", f"payout{number}") if role in roles]
            results = [role for role in results if role != self.sum_role]
            if bet in roles and stake in roles:
                self.sets.append((bet, stake, results[0] if results else ""))
            self.gaps += _unused(layout, bet, stake, results)
        self.all_net = all((r or self.sum_role).startswith("net") for _, _, r in self.sets)
        for _, stake, result in self.sets:
            if signs := _signs(sample(stake), sample(result)):
                layout.spellings[result] = cells.remembered(functools.partial(_signed, signs))
                self.gaps.append(
                    f"Amounts paid: {layout.name(roles[result])} is taken to say only whether a "
                    "wager won."
                )
        self._find_decimal(sample, usual="" if semicolons else ".")
        self.read = functools.lru_cache(2**14)(self._read)
        self._money = functools.lru_cache(2**14)(self._read_money)

    def _find_decimal(self, sample: Column, usual: str) -> None:
        """By the amounts' shapes; or else by the size of results beside their stakes."""
        roles = [*(role for each in self.sets for role in each[1:]), *BALANCES, self.sum_role]
        money = dict.fromkeys(cell for role in roles for cell in sample(role))
        proven = amounts.proven_marks(money)
        self._proven = len(proven) == 1
        self.decimal = proven.pop() if self._proven else usual
        doubtful = [] if self._proven else list(filter(amounts.doubtful_mark, money))
        if not doubtful:
            return
        pairs = (
            pair
            for _, stake, result in self.sets
            for pair in dict.fromkeys(zip(sample(stake), sample(result), strict=True))
        )
        votes = Counter(mark for pair in pairs if (mark := _borne_out(*pair)) is not None)
        if votes:
            self.decimal = votes.most_common(1)[0][0]
        else:
            taken = written(amounts.amount(doubtful[0], self.decimal) or Fraction())
            self.gaps.append(
                f"Amounts: the file does not show its decimal mark, and {shown(doubtful[0], 30)} "
                f"is taken as {taken}."
            )

    def less(self, won: str | None, lost: str) -> str | None:
        """One result, from a column of wins and one of losses."""
        loss = amounts.amount(lost, self.decimal)
        if not loss:
            return (won or "0") if loss == 0 or cells.is_blank(lost) else lost
        return f"{(amounts.amount(won or '', self.decimal) or 0) - abs(loss)}"

    def has_row_a_wager(self, sample: Column, cards: Sequence[str]) -> bool:
        """Whether the same cards ever come twice running, with another wager or balance."""
        roles = ["patron", *BALANCES, *(role for each in self.sets for role in each[:2])]
        dealt = zip(*map(sample, cards), strict=True)
        rows = zip(dealt, zip(*map(sample, roles), strict=True), strict=False)
        return any(a[0] == b[0] and any(a[0]) and a[1] != b[1] for a, b in itertools.pairwise(rows))

    def _read(self, bet: str, stake: str, result: str | None) -> Wager | str | None:
        """A wager; None where none was made; or what is wrong with the cells."""
        money, name = self._money(stake, result), cells.tidy(bet)
        if money is None or name in _NO_BET:
            paid = amounts.amount(result, self.decimal) if result else None
            return "money changes hands without a bet and a stake" if paid else None
        if isinstance(money, str):
            return money
        return Wager(canonical(name), *money)

    def _read_money(
        self, stake: str, result: str | None
    ) -> tuple[Fraction, Fraction | None, int | None] | str | None:
        decimal = None if self._proven or result is None else _borne_out(stake, result)
        decimal = self.decimal if decimal is None else decimal
        staked = amounts.amount(stake, decimal)
        if cells.is_blank(stake) or staked == 0:
            return None
        if staked is None or not _LEAST < staked < _MOST:
            return "the stake is not an amount"
        if result is None:
            return staked, None, None
        paid, sign = amounts.amount(result, decimal), cells.sign(result)
        if (paid is None and sign is None) or abs(paid or Fraction()) >= 10**40:
            return "the wager's result is not an amount"
        return staked, paid, sign


def _unused(layout: Layout, bet: str, stake: str, results: list[str]) -> Iterator[str]:
    """The columns of one set that were recognised, and yet settle nothing."""
    names = {
        role: layout.name(layout.columns[role])
        for role in (bet, stake, *results)
        if role in layout.columns
    }
    missing = [role.rstrip("0123456789") for role in (bet, stake) if role not in names]
    if names and missing:
        yield (
            f"Payouts: no {' or '.join(missing)} was found to go with "
            f"{' and '.join(names.values())} (see --column)."
        )
    elif len(results) > 1:
        yield f"Payouts: {names[results[1]]} was not checked; {names[results[0]]} was."
