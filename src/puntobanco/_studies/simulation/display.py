"""A simulation as tables and as JSON."""

from collections.abc import Iterator
from dataclasses import replace

from ..._display.runs import estimates_json, run_heading, run_json
from ..._engine.running.estimate import Estimate, in_percent
from ..._game.procedure import Procedure, reaches_cut_card, shoe_size
from ..._support.display import blocks_of, json_of, rows_of
from ..._support.documents import Block, Paragraph, table
from ..._support.packing import Json
from ..._support.words import counted
from ..odds.display.tables import totals_table
from .result import Simulation

_ALWAYS = Estimate(1.0, 0.0)
_NO_EXACT = "Exact returns are left out: they assume a perfect shuffle, and this one is by hand."


@blocks_of.register
def _blocks(result: Simulation, *, command: bool = False) -> Iterator[Block]:
    yield from run_heading(
        result, f"{counted(result.rounds, 'round')} from {counted(result.shoes, 'shoe')}"
    )
    rows: list[tuple[str, str, object]] = [
        (side.name.title(), f"{won:,}", in_percent(result.win_rates[side]))
        for side, won in result.wins.items()
    ]
    rows += [
        ("Naturals", f"{result.naturals:,}", in_percent(result.natural_rate)),
        ("Cards a round", "", result.cards_per_round),
        ("Rounds a shoe", "", result.rounds_per_shoe),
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
    for name, bet in result.bets.items():
        if bet.offer_rate is not None:
            yield Paragraph(
                f"{name} was offered in {in_percent(bet.offer_rate)} of rounds, and its return is "
                "per wager made."
            )


def _bets(result: Simulation, command: bool) -> Iterator[Block]:
    title, procedure = "Return per unit staked", result.procedure
    if procedure.shuffle is not None:
        yield table(title, ["Bet", "Simulated"], [(n, bet.ev) for n, bet in result.bets.items()])
        yield Paragraph(_NO_EXACT)
        return
    yield table(
        title,
        ["Bet", "Simulated", "Exact", "z"],
        [
            (
                name,
                bet.ev,
                "-" if bet.ev_exact is None else f"{float(bet.ev_exact):.6f}",
                "-" if bet.z_score is None else f"{bet.z_score:+.2f}",
            )
            for name, bet in result.bets.items()
        ],
    )
    if procedure.remove:
        yield Paragraph(f"Exact returns are those of this shoe of {shoe_size(procedure):,} cards.")
    if result.cut_card_effect:
        option = "--max-rounds" if command else "max_rounds"
        yield Paragraph(
            "Exact returns are off the top of the shoe, so z includes the cut-card effect."
        )
        limit = "60, at eight decks"
        if procedure.remove:
            limit = f"{_rounds_ahead_of_cut_card(procedure)}, in this shoe"
        yield Paragraph(f"A {option} that stops short of the cut card ({limit}) removes it.")


def _rounds_ahead_of_cut_card(procedure: Procedure) -> int:
    """The largest `max_rounds` with which the cut card never ends a shoe."""
    rounds = 1
    while not reaches_cut_card(replace(procedure, max_rounds=rounds + 1)):
        rounds += 1
    return rounds


@json_of.register
def _json(result: Simulation) -> Json:
    cells = [[result.total_rates[player, banker] for banker in range(10)] for player in range(10)]
    return {
        "study": "simulate",
        "shoes": result.shoes,
        "rounds": result.rounds,
        **run_json(result),
        "wins": {side.name.lower(): won for side, won in result.wins.items()},
        "win_rates": estimates_json(
            **{s.name.lower(): rate for s, rate in result.win_rates.items()}
        ),
        "naturals": result.naturals,
        **estimates_json(
            natural_rate=result.natural_rate,
            cards_per_round=result.cards_per_round,
            rounds_per_shoe=result.rounds_per_shoe,
        ),
        "cut_card_effect": result.cut_card_effect,
        **({} if result.procedure.shuffle is None else {"exact_left_out": _NO_EXACT}),
        "bets": {
            name: {
                "ev": bet.ev.value,
                "standard_error": bet.ev.standard_error,
                "ev_exact": None if bet.ev_exact is None else str(bet.ev_exact),
                "z_score": bet.z_score,
                "hits": bet.hits,
                **({} if bet.offer_rate is None else estimates_json(offer_rate=bet.offer_rate)),
            }
            for name, bet in result.bets.items()
        },
        "totals": result.totals.tolist(),
        "total_rates": [[cell.value for cell in row] for row in cells],
        "total_rates_standard_error": [[cell.standard_error for cell in row] for row in cells],
    }


@rows_of.register
def _rows(result: Simulation) -> Iterator[Json]:
    """One for each bet; or in a run with no bets, for Player, Banker and a tie."""
    has_offers = any(bet.offer_rate is not None for bet in result.bets.values())
    for name, bet in result.bets.items():
        yield {
            "bet": name,
            "rounds": result.rounds,
            **estimates_json(ev=bet.ev),
            "ev_exact": None if bet.ev_exact is None else float(bet.ev_exact),
            "z_score": bet.z_score,
            **(estimates_json(offer_rate=bet.offer_rate or _ALWAYS) if has_offers else {}),
        }
    if not result.bets:
        for side, won in result.wins.items():
            rate = estimates_json(win_rate=result.win_rates[side])
            yield {"winner": side.name.lower(), "rounds": result.rounds, "wins": won, **rate}
