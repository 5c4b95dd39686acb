"""A simulation as tables, for the command and for notebooks."""

from collections.abc import Iterator

from ..._engine.running.estimate import in_percent
from ..._engine.running.heading import heading
from ..._support.documents import Block, Paragraph, table
from ..._support.words import counted
from ..odds.tables import totals_table
from .study import Simulation


def simulation_blocks(result: Simulation, *, command: bool = False) -> Iterator[Block]:
    yield from heading(
        result, f"{counted(result.rounds, 'round')} from {counted(result.shoes, 'shoe')}"
    )
    rows = [
        (side.name.title(), f"{won:,}", in_percent(result.win_rates[side]))
        for side, won in result.wins.items()
    ]
    rows += [
        ("Naturals", f"{result.naturals:,}", in_percent(result.natural_rate)),
        ("Cards a round", "", str(result.cards_per_round)),
        ("Rounds a shoe", "", str(result.rounds_per_shoe)),
    ]
    yield table("", ["Result", "Rounds", "Rate"], rows)
    yield totals_table({cell: rate.value or 0 for cell, rate in result.total_rates.items()})
    errors = [e.standard_error for e in result.total_rates.values() if e.standard_error]
    if errors:
        yield Paragraph(
            f"Standard errors run from {100 * min(errors):.2g} to {100 * max(errors):.2g}."
        )
    if result.bets:
        yield from _bets(result, command)


def _bets(result: Simulation, command: bool) -> Iterator[Block]:
    yield table(
        "Return per unit staked",
        ["Bet", "Simulated", "Exact", "z"],
        [
            (
                name,
                bet.ev,
                f"{float(bet.ev_exact):.6f}",
                "-" if bet.z_score is None else f"{bet.z_score:+.2f}",
            )
            for name, bet in result.bets.items()
        ],
    )
    if result.cut_card_effect:
        option = "--max-rounds" if command else "max_rounds"
        yield Paragraph(
            "Exact returns are off the top of the shoe, so z includes the cut-card effect."
        )
        yield Paragraph(
            f"A {option} that stops short of the cut card (60, at eight decks) removes it."
        )
