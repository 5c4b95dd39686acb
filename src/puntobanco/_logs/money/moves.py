"""A batch's rows as the moves of money that a Ledger follows."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ..._engine.arrays import Counts
from ..decode.accounts import units
from ..records import Accounts, Records, Wager
from .settling import Settled

Results: TypeAlias = tuple[tuple[Wager, Fraction], ...]  # wagers, each with its net
# Row, round, patron, net (None if not known), stakes with their fees, transfer, opening and closing
# balances, and the wagers. Amounts are in UNITs.
Move: TypeAlias = tuple[int, int, str, int | None, int, int | None, int | None, int | None, Results]


def running_nets(records: Records) -> Accounts:
    """Results that are the net so far, as if they were balances."""
    nets = records.sums or [
        next((units(w.paid) for w in row[::-1] if w and w.paid is not None), None)
        for row in zip([None] * len(records), *records.wagers, strict=True)
    ]
    count = len(records)
    patrons = records.patrons[0] if records.patrons else [""] * count
    return Accounts([True] * count, patrons, {"balance": nets}, [None] * count, {}, set())


def moves_of(records: Records, accounts: Accounts, settled: Settled, rounds: Counts) -> list[Move]:
    nets, stakes = np.zeros((2, len(records)), object)
    results, one = np.empty(len(records), object), np.empty(1, object)
    results.fill(())
    for case, net in settled.nets:
        nets[case.places] += units(net)
        one[0] = ((case.wager, net),)
        results[case.places] += one
    for case, _ in (*settled.nets, *settled.unsettled):
        stakes[case.places] += units(case.wager.stake + case.fee if case.fee else case.wager.stake)
    nets[settled.unknown] = None
    rows = range(records.first_row, records.first_row + len(records))
    known: list[Sequence[Any]] = [rows, *(a.tolist() for a in (rounds, nets, stakes, results))]
    all_kept = len(records) == len(accounts.kept)
    if not all_kept:  # rows with no round take the place of the record before
        places = [max(count - 1, 0) for count in itertools.accumulate(accounts.kept)]
        known = [[column[at] for at in places] for column in known]
    only = next(iter(accounts.balances.values()))
    ends = [accounts.balances.get(role, only) for role in ("balance_before", "balance_after")]
    columns = [*known[:2], accounts.patrons, *known[2:4], accounts.transfers, *ends, known[4]]
    moves: list[Any] = list(zip(*columns, strict=True))
    for at in accounts.other_wagers:
        moves[at] = (*moves[at][:3], None, *moves[at][4:])
    if not all_kept:  # such a row that states a balance or a transfer may have moved any amount
        moves = [
            move if kept else (*move[:3], None, 0, None, None, None, ())
            for move, kept in zip(moves, accounts.kept, strict=True)
            if kept or move[5:8] != (None, None, None)
        ]
    return moves
