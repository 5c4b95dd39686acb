"""Choosing the conventions of money that a sample's wagers fit best. What is stated stands."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, replace
from fractions import Fraction

import numpy as np

from ..._export.origin import changed_bets
from ..._game.cards import UNKNOWN
from ..._game.catalogue import catalogue
from ..bet_names import bet_key
from ..decode.decoder import Decoder
from ..mapping import LogMapping
from ..money.conventions import TIMINGS, Conventions, MoneyColumns, Terms
from ..money.ledger import ORDERS, Ledger, RunningLedger
from ..money.moves import Move, moves_of, running_nets
from ..money.results import AMOUNT_DUE
from ..money.settling import Settler
from ..records import Records
from ..sources.sheet import SAMPLE
from ..tableau import misdrawn
from .stated import Stated, in_titles

ENDS = ("balance_before", "balance_after")  # the roles of a starting and a final balance
_MONEY = ("stake", "net", "payout", "balance", "fee")
_DOUBLE = Fraction(1, 10**13)  # sums of 64-bit floats drift by less
_STRETCH, _ENOUGH = 50, 1_000  # rows: between comparisons of the trials, and to choose one
# By the role of the column. A "final balance" is sometimes noted before the round is paid.
_MAY_BE = {"balance_before": ["before", "staked"], "balance_after": ["after", "staked"]}


def money_of(decoder: Decoder, terms: Terms) -> tuple[Settler, MoneyColumns]:
    layout, sheet, accounts = decoder.layout, decoder.sheet, decoder.accounts
    places = [at for role, at in layout.columns.items() if role.startswith(_MONEY)]
    names = {layout.header[at] for at in (*places, *layout.unit_nets.values()) if sheet.noise}
    noise = max([_DOUBLE, *(share for name, share in sheet.noise.items() if name in names)])
    stated = Stated([*sheet.figures, *in_titles(layout.titles)])
    start, final = (next(map(accounts.units, stated.take(role, most=1)), None) for role in ENDS)
    columns = MoneyColumns("deposit" in accounts.places, decoder.direction, (start, final))
    changed = changed_bets(decoder.origin)
    bets = [bet for bet in catalogue.values() if bet.name not in changed]
    bets += [bet for bet in terms.bets if bet != catalogue.get(bet.name)]
    by_name, fees = {bet_key(bet.name): bet for bet in bets}, decoder.mapping.money.get("fee")
    return Settler(by_name, terms.commission_step, noise, fees or "on-top"), columns


def with_money(decoder: Decoder, terms: Terms) -> LogMapping:
    """The decoder's mapping, with the conventions that it leaves out.

    The sample is the first SAMPLE rows, or if those have no wager, the next SAMPLE that have one.
    """
    mapping, found = decoder.mapping, Conventions.of(decoder.mapping.money)
    doubts: list[str] = []
    if decoder.layout.unit_nets and not decoder.wagers.sets:
        found = replace(found, payout=found.payout or "net")
    elif decoder.wagers.sets:
        samples = itertools.chain([decoder.sampled_records()], decoder.batches(SAMPLE))
        if sample := next((each for each in samples if any(map(any, each.wagers))), None):
            found, doubts = _fit(sample, found, decoder, terms)
    money = {key: value for key, value in asdict(found).items() if value}
    noted = (*mapping.doubts, *(("money.payout", doubt) for doubt in doubts))
    return replace(mapping, money={**mapping.money, **money}, doubts=noted)


def _fit(
    sample: Records, stated: Conventions, decoder: Decoder, terms: Terms
) -> tuple[Conventions, list[str]]:
    """The conventions, and doubts about the payout. The balance is None if no convention fits."""
    (settler, columns), named_net = money_of(decoder, terms), decoder.wagers.all_net
    legal = sample.has_cards & ~misdrawn(sample).any(axis=1)
    rounds = np.cumsum(~sample.repeat, dtype=np.int64)
    cases, found, doubts = settler.cases(sample, legal, stated.payout), stated, []
    orders = [stated.balance_order] if stated.balance_order else [*ORDERS][:: columns.direction]
    rows = ["each", "last", "first"] if sample.repeat.any() else ["each"]
    rows = [stated.balance_row] if stated.balance_row else rows

    misfits: dict[Conventions, int] = {}
    payouts = [stated.payout] if stated.payout else ["net"] if named_net else [*AMOUNT_DUE]
    scopes = [stated.payout_covers]
    if sample.sums is not None and not stated.payout_covers:
        has_main = any(bet == "bet" for bet, _, _ in decoder.wagers.sets)
        scopes = ["all", "main"] if has_main else ["all"]
    paid = any(c.line != UNKNOWN and (sample.sums or c.wager.paid is not None) for c in cases)
    if named_net and not paid:
        found = replace(found, payout=payouts[0])
    if stated.payout != "running" and paid:
        for covers, payout in itertools.product(scopes, payouts):
            settled = settler.settle(sample, cases, payout)
            # A log that writes its fees in another way still shows what its payouts mean.
            wrong = sum(len(each.case.places) for each in settled.wrong if not each.fits)
            wrong += len(settler.wrong_sums(sample, settled, payout, covers)) if sample.sums else 0
            misfits[replace(stated, payout=payout, payout_covers=covers)] = wrong
        found = min(misfits, key=misfits.__getitem__)
        tied = dict.fromkeys(each.payout for each in misfits if misfits[each] == misfits[found])
        if len(tied) > 1 and (len(decoder.sheet.sample) >= SAMPLE or misfits[found]):
            names = " and ".join(map(repr, tied))
            doubts.append(f"Payouts: the first wagers fit {names} equally; the first is taken.")

    wagers = sum(len(case.places) for case in cases)
    if stated.payout == "running" or (not stated.payout and misfits.get(found, 0) > wagers / 4):
        unpaid = settler.cases(sample, legal, "running")
        settled = settler.settle(sample, unpaid, "running")
        trials = [
            replace(stated, payout="running", balance_order=order, balance_row=row)
            for order, row in itertools.product(orders, rows)
        ]
        moves = moves_of(sample, running_nets(sample), settled, rounds)
        best, ledger = _best({t: RunningLedger(t, columns, settler) for t in trials}, moves)
        if stated.payout or (ledger.agreed > ledger.differed and ledger.differed < misfits[found]):
            found, cases, doubts = best, unpaid, []
            orders, rows = [str(best.balance_order)], [str(best.balance_row)]

    if accounts := sample.accounts:
        both, role = len(accounts.balances) > 1, next(iter(accounts.balances))
        timings = ["after"] if both else _MAY_BE.get(role, [*TIMINGS])
        trials = [
            replace(found, balance=timing, balance_order=order, balance_row=row)
            for order in orders
            for timing in ([stated.balance] if stated.balance else timings)
            for row in rows
        ]
        settled = settler.settle(sample, cases, found.payout or "net")
        moves = moves_of(sample, accounts, settled, rounds)
        patrons = {move[2] for move in moves}
        ledgers = {t: Ledger(t, columns, settler).open(patrons, both=both) for t in trials}
        best, ledger = _best(ledgers, moves)
        if stated.balance or ledger.counts["unlike"] <= max(ledger.compared / 4, 2):
            found = best
    return found, doubts


def _best(ledgers: dict[Conventions, Ledger], moves: Sequence[Move]) -> tuple[Conventions, Ledger]:
    """The first of the trials under which the smallest share of balances differ."""
    for end in range(_STRETCH, len(moves) + _STRETCH, _STRETCH):
        for ledger in ledgers.values():
            ledger.follow(moves[end - _STRETCH : end])
            if end >= len(moves):
                ledger.close()
        shares = {t: e.differed / e.compared if e.agreed else 1 for t, e in ledgers.items()}
        # Until there are enough rows, only those that are far behind drop out.
        limit = min(shares.values()) + (0 if end >= min(_ENOUGH, len(moves)) else 20 / end)
        ledgers = {trial: ledger for trial, ledger in ledgers.items() if shares[trial] <= limit}
        if len(ledgers) == 1 and end >= _ENOUGH:
            break
    return next(iter(ledgers.items()))
