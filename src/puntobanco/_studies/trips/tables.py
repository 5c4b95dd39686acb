"""A trip as tables, for the command and for notebooks."""

from collections.abc import Iterator
from fractions import Fraction

from ..._game.money import grouped, written
from ..._support.documents import GAP, Block, Paragraph, table
from ..._support.words import counted
from .study import Trip


def trip_blocks(found: Trip) -> Iterator[Block]:
    shoe = counted(found.decks, "deck") if found.decks else "an infinite deck"
    yield Paragraph(f"{play(found)}: {shoe}", "strong")
    yield Paragraph("Rounds are taken as independent, each off the top of a fresh shoe.")
    if found.error:
        yield Paragraph(
            f"These stakes needed a coarser lattice: amounts are right to ±{_money(found.error)}."
        )
    rows = [
        ("Mean result", _money(found.mean)),
        ("Standard deviation", _money(found.sd)),
        ("Mean loss, with a win as 0", _money(found.mean_loss)),
        ("Chance of ending ahead", _chance(found.probability_ahead)),
        *_range(found.probability_ahead_range),
    ]
    if found.result is not None:
        chance = _chance(found.probability_at_least or 0)
        rows.append((f"Chance of {grouped(found.result)} or better", chance))
        rows += _range(found.probability_at_least_range)
    yield table("", ["The player", ""], rows)
    quantiles = [(f"{100 * share:g}%", _money(end)) for share, end in found.quantiles.items()]
    yield table("", ["Share of trips", "End at or under"], quantiles)

    rows = [("Mean win", _money(-found.mean))]
    for name, rate, base in [
        ("Loss rebate", found.loss_rebate, found.mean_loss),
        ("Rolling commission", found.rolling, float(found.mean_rolled)),
    ]:
        if rate:
            rows.append((f"{name}, {written(100 * rate)}% of {_money(base)}", _money(-rate * base)))
    if len(rows) > 1:
        rows.append(("Mean win after the deal", _money(found.house_win)))
    rows.append(("Break-even loss rebate", _rate(found.break_even_rebate)))
    rows.append(("Break-even rolling commission", _rate(found.break_even_rolling)))
    yield table("", ["The house", ""], rows)
    if found.loss_rebate:
        yield GAP
        yield from map(Paragraph, _stopping(found))


def _stopping(found: Trip) -> list[str]:
    best = found.stopping
    if best is None:
        return ["Play costs the player next to nothing, or pays, so there is no best time to stop."]
    if not best.value:
        return ["The rebate is too small for any stopping rule to beat the house."]
    return [
        f"A player free to leave at any time does best to quit at {_money(best.stop_loss)} down "
        f"or {_money(best.stop_win)} up.",
        f"That wins {_money(best.value)} a trip from the house, in {best.mean_rounds:,.1f} rounds "
        "on average.",
        *([f"For this, amounts were taken in steps of {_money(best.step)}."] if best.step else []),
    ]


def play(found: Trip) -> str:
    wagers = ", ".join(f"{grouped(stake)} on {name}" for name, stake in found.wagers.items())
    return f"{counted(found.rounds, 'round')} of {wagers}"


def _money(amount: Fraction | float) -> str:
    return f"{float(amount):,.2f}" if abs(float(amount)) >= 10 else f"{float(amount):.4f}"


def once_in(chance: float | None) -> float | None:
    return 1 / chance if chance and chance > 1e-300 else None


def _chance(chance: float) -> str:
    one_in = once_in(chance)
    if one_in is None:
        return "none, or under 1e-300"
    odds = (
        f"{one_in:,.2f}" if one_in < 100 else f"{one_in:,.0f}" if one_in < 1e12 else f"{one_in:.3e}"
    )
    return f"{_share(chance)} (1 in {odds})"


def _share(chance: float) -> str:
    return f"{chance:{'.4%' if chance >= 1e-3 else '.4e'}}"


def _range(ends: tuple[float, float] | None) -> list[tuple[str, str]]:
    return [("That chance lies between", " and ".join(map(_share, ends)))] if ends else []


def _rate(rate: float | None) -> str:
    return "none" if rate is None else f"{rate:.4%}"
