"""Exact numbers: reading them as people write them, and writing them back."""

import math
import numbers
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from .._support.checks import shown

Number: TypeAlias = int | float | str | Decimal | Fraction
"""An exact number, such as 3, "0.95", "3/2" or, for a rate, "5%".

A float means the decimal that it prints as, so 0.1 is exactly a tenth.
"""


MAX_STORED = 100_000  # characters; the time to read a number grows as its length squared
_NUMBER = re.compile(r"[-+]?(\d[\d_]{0,40}/\d{1,40}|(?=\.?\d)[\d_]{0,40}\.?\d{0,40}(e[-+]?\d\d?)?)")


def exact(name: str, value: object, *, percent: bool = False) -> Fraction:
    """Read 3, "0.95", "3/2" or, for a rate, "5%". A float means the decimal that it prints as."""
    if isinstance(value, bool) or not isinstance(value, str | Decimal | numbers.Real):
        raise TypeError(f"{name}={shown(value)} is not a number")
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = re.sub(r"\s*([/%])\s*", r"\1", str(value).lower().strip()[:200])
    try:
        if _NUMBER.fullmatch(text.removesuffix("%") if percent else text):
            return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        pass
    raise ValueError(
        f"{name}={shown(str(value))} is not a number of ordinary size, such as 12, 0.95 or 3/2"
    )


def positive(name: str, value: object) -> Fraction:
    amount = exact(name, value)
    if amount <= 0:
        raise ValueError(f"{name}={written(amount)} must be more than 0")
    return amount


def decimal_places(denominator: int) -> int | None:
    """The decimal places that this denominator needs: 2 for 20, and None for 3."""
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(denominator >> twos, 5))
    return max(twos, fives) if 5**fives << twos == denominator else None


def written(number: Fraction) -> str:
    """The number as a decimal where that is exact, otherwise as a fraction.

    >>> written(Fraction(133, 20)), written(Fraction(-1, 3))
    ('6.65', '-1/3')
    """
    places = decimal_places(number.denominator)
    if places is None:
        return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"
    # By way of Decimal, since Python refuses to print an int of thousands of digits.
    digits = str(Decimal(int(abs(number) * 10**places))).zfill(places + 1)
    decimals = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"{'-' if number < 0 else ''}{decimals}"


def grouped(amount: Fraction, *, signed: bool = False) -> str:
    """The exact amount, with its thousands marked and any cents in full: "1,234.50"."""
    text = written(abs(amount))
    if "/" not in text:
        units, point, rest = text.partition(".")
        text = f"{Decimal(units):,}{point}{rest.ljust(2 * len(point), '0')}"
    return ("-" if amount < 0 else "+" if signed and amount else "") + text


def read_written(text: object) -> Fraction:
    """The inverse of `written`, for stored amounts, which may be longer than people write."""
    if not isinstance(text, str) or not re.fullmatch(r"-?\d+(\.\d+|/0*[1-9]\d*)?", text):
        raise ValueError(f"{shown(text)} is not an exact amount")
    top, _, bottom = _storable(text).partition("/")
    return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


def stored(amount: Fraction) -> str:
    """The amount as `written` gives it, unless it is too long for `read_written`."""
    return _storable(written(amount))


def _storable(text: str) -> str:
    if len(text) > MAX_STORED:
        raise ValueError(f"a stored amount may have at most {MAX_STORED:,} digits")
    return text


def common_scale(amounts: Iterable[Fraction]) -> int:
    """The smallest factor that makes every amount whole."""
    return math.lcm(*(amount.denominator for amount in amounts))
