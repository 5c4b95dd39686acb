"""`audit`: a log from a file, through every check."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Literal

from ..._export.export import UNSEEN
from ..._export.origin import MARK
from ..._game.catalogue import BetsLike, catalogue, find_bets
from ..._game.money import Number, positive
from ..._logs.bet_names import squashed
from ..._logs.decode.decoder import Decoder
from ..._logs.infer.stated import Stated, is_checkable
from ..._logs.log import Log, read_log
from ..._support.atomic import PathLike
from ..._support.checks import one_of
from ..._support.words import listed
from .balances import Balances
from .decks import Decks
from .patrons import Patrons
from .payouts import CONVENTIONS, Payouts
from .report import Audit, Auditor, Fault
from .sums import Sums

_MONEY = ("stake", "net", "payout", "balance")
_EXPORTS_OWN = (MARK, UNSEEN, "origin")
_DOUBLE = Fraction(1, 10**13)  # sums of 64-bit floats drift by less


def audit(
    log: PathLike | Log,
    *,
    decks: int | None = None,
    bets: BetsLike = (),
    payout: Literal["net", "returned", "winnings"] | None = None,
    commission_step: Number | None = None,
    on_fault: Callable[[Fault], object] | None = None,
) -> Audit:
    r"""Check every record of a log against the rules, and the whole against exact theory.

    Args:
        log: A file, or a `Log` from `read_log` if it needs that function's options.
        decks: The decks in a shoe; by default, what the file states, or else 8.
        bets: Bets that the log names, beside the catalogue's or in their place.
        payout: What the log's amounts mean. "net" is the win, negative for a loss; "returned"
            includes the stake; "winnings" is 0 for a loss. By default, whichever fits most wagers.
        commission_step: The house rounds commission up to a multiple of this.
        on_fault: Called with every fault, even past the 100,000 that the result keeps.

    Examples:
        >>> import puntobanco as pb
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     log = pathlib.Path(folder, "log.csv")
        ...     _ = log.write_text("Player,Banker,Winner\n9h Kd,5s 2c,Banker\n")
        ...     [(fault.row, fault.kind) for fault in pb.audit(log).faults]
        [(1, 'winner')]
    """
    log = log if isinstance(log, Log) else read_log(log)
    decoder = log._decoder
    stated = log._stated()
    shoe = Decks(decks, log, stated)
    convention = None if payout is None else one_of("payout", payout, CONVENTIONS)
    if decoder.wagers.all_net and (decoder.wagers.sets or decoder.layout.unit_nets):
        convention = convention or "net"
    known = [bet for bet in catalogue.values() if bet.name not in log._changed_bets]
    known += [bet for bet in find_bets(bets) if bet != catalogue.get(bet.name)]
    payouts = Payouts(
        {squashed(bet.name): bet for bet in known},
        convention,
        None if commission_step is None else positive("commission_step", commission_step),
        _noise(decoder),
    )
    balances = _balances(decoder, stated)
    sums = Sums(decoder.wagers, convention, _noise(decoder)) if decoder.wagers.sum_role else None
    named = bool(decoder.accounts.patron_places)
    patrons = Patrons(payouts.bets, shoe.supply.decks, decoder.direction) if named else None
    auditor = Auditor(
        shoe.supply, payouts, balances, sums, patrons, shoes_marked=decoder.shoes_marked
    )
    auditor.run(log, on_fault)
    unread = _unread(decoder, exported=log.origin is not None)
    gaps = [*shoe.gaps(), *decoder.wagers.gaps, *unread, *stated.left(), *log._not_read()]
    if named and decoder.wagers.sets and decoder.skips_rounds:
        gaps.append(
            "Patrons: the round numbers skip; a counter shows only if no round is left out."
        )
    return auditor.result([*log.reading, shoe.reading()], gaps)


def _balances(decoder: Decoder, stated: Stated) -> Balances | None:
    accounts = decoder.accounts
    if not accounts.followed:
        return None
    start, final = (
        next(map(accounts.units, stated.take(role, most=1)), None)
        for role in ("balance_before", "balance_after")
    )
    return Balances(
        accounts.roles,
        (start, final),
        _noise(decoder),
        direction=decoder.direction,
        has_transfers="deposit" in accounts.places,
    )


def _noise(decoder: Decoder) -> Fraction:
    """The share of an amount that storing it may have lost."""
    layout = decoder.layout
    money = (at for role, at in layout.columns.items() if role.startswith(_MONEY))
    places = {*money, *layout.unit_nets.values()}
    names = {name for at, name in enumerate(layout.header) if at in places}
    return max([_DOUBLE, *(noise for name, noise in decoder.sheet.noise.items() if name in names)])


def _unread(decoder: Decoder, *, exported: bool) -> Iterator[str]:
    """The columns that nothing checks, and that no other line names: those of money first."""
    layout, accounts = decoder.layout, decoder.accounts
    used = {*layout.columns.values(), *layout.unit_nets.values(), *accounts.patron_places}
    followed = {at for places in accounts.places.values() for at in places}
    used = used | followed if accounts.followed else used - followed
    unread = {
        layout.name(at): is_checkable(name)
        for at, name in enumerate(layout.header)
        if at not in used and name.strip() and not (exported and name.startswith(_EXPORTS_OWN))
        if not any(layout.name(at) in doubt for doubt in layout.doubts)
    }
    if names := [name for name, checkable in unread.items() if checkable]:
        why = " A balance needs each wager's bet and stake, and one patron a record."
        why *= bool(accounts.roles) and not accounts.followed
        yield f"Columns that nothing was checked against: {listed(names)}.{why}"
    if names := [name for name, checkable in unread.items() if not checkable]:
        role = "patron" if decoder.wagers.sets and not accounts.patron_places else "ROLE"
        yield f"Other columns that were not read: {listed(names)} (see --column {role}=NAME)."
