"""Writing a bet as the text of a bet file, which `load_bets` reads back."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .._support.toml_text import toml_key, toml_value
from .conditions import ATTRIBUTES, Conditions
from .money import written
from .rules import Winner


def bet_text(bet: Any) -> str:
    """The file of a `Bet`. (That class imports this module, and so cannot be named here.)

    Files must still load when they are joined end to end. So they leave out `format_version`,
    which may stand only at the top, and each names its multipliers after its bet.
    """
    for number, line in enumerate(bet.lines, 1):
        if not isinstance(line.when, Conditions):
            raise ValueError(
                f"bet {bet.name!r} cannot be written as a bet file: line {number} ({line}) is a "
                "Python function; state it with conditions instead"
            )
    if any("\ud800" <= c <= "\udfff" for each in (bet, *bet.lines) for c in each.title):
        raise ValueError(f"bet {bet.name!r} cannot be written: a title is not valid Unicode")
    return "".join(f"{row}\n" for row in _rows(bet))


def _rows(bet: Any) -> Iterator[str]:
    if bet.multipliers is not None:
        yield f"[multipliers.{toml_key(bet.name)}]"
        for name in ("cards", "values"):
            weights = getattr(bet.multipliers, name)
            yield f"{name} = {toml_value({str(key): weights[key] for key in weights})}"
        yield ""
    yield f"[bets.{toml_key(bet.name)}]"
    if bet.title != bet.name:
        yield f"title = {toml_value(bet.title)}"
    if bet.commission is not None:
        yield f"commission = {toml_value(_rate(bet.commission))}"
    if bet.fee:
        yield f"fee = {toml_value(_rate(bet.fee))}"
    if bet.multipliers is not None:
        yield f"multipliers = {toml_value(bet.name)}"
    if bet.offered:
        yield f"offered = {toml_value(_one_or_list(list(map(_conditions, bet.offered))))}"
    yield "lines = ["
    for line in bet.lines:
        keys = {"when": _conditions(line.when), "pays": _number(line.pays)}
        optional = {"times": line.times, "plus": _number(line.plus), "title": line.title}
        yield f"  {toml_value(keys | {key: item for key, item in optional.items() if item})},"
    yield "]"


def _conditions(when: Conditions) -> dict[str, object]:
    return {
        name: _one_or_list([_plain(value) for value in ATTRIBUTES[name] if value in allowed])
        for name, allowed in when.items()
    }


def _plain(value: object) -> object:
    if isinstance(value, Winner):
        return value.name.lower()
    return "none" if value is None else value


def _one_or_list(values: list[Any]) -> object:
    return values[0] if len(values) == 1 else values


def _number(amount: Fraction) -> Decimal | str:
    """A number if a decimal is exact, and otherwise text such as "1/3"."""
    text = written(amount)
    return text if "/" in text else Decimal(text)


def _rate(share: Fraction) -> str:
    return written(share) if "/" in written(share) else f"{written(100 * share)}%"
