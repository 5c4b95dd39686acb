"""`audit`: a log from a file, through every check."""

from collections.abc import Callable
from typing import Literal

from ..._game.catalogue import BetsLike, catalogue, find_bets
from ..._game.money import Number, positive
from ..._game.procedure import Procedure, check_decks
from ..._logs.log import Log, read_log
from ..._logs.wager_columns import squashed
from ..._support.atomic import PathLike
from ..._support.checks import one_of
from .payouts import CONVENTIONS, Payouts
from .report import Audit, Auditor, Fault


def audit(
    log: PathLike | Log,
    *,
    decks: int | None = None,
    bets: BetsLike = (),
    payout: Literal["net", "returned", "winnings"] | None = None,
    commission_step: Number | None = None,
    on_fault: Callable[[Fault], object] | None = None,
) -> Audit:
    """Check every record of a log against the rules, and the whole against exact theory.

    decks: by default, what an export says, or else 8.
    bets: beside the catalogue's, or in their place.
    payout: what the log's amounts mean; by default, whichever fits most wagers.
    commission_step: the house rounds commission up to a multiple of this.
    on_fault: is called with every fault, even past the 100,000 that the result keeps.
    """
    log = log if isinstance(log, Log) else read_log(log)
    decoder = log._decoder
    if decks is None:
        decks = (log.origin.procedure if log.origin else Procedure()).decks
    convention = None if payout is None else one_of("payout", payout, CONVENTIONS)
    if decoder.wagers.all_net and (decoder.wagers.sets or decoder.layout.unit_nets):
        convention = convention or "net"
    known = [bet for bet in catalogue.values() if bet.name not in log._changed_bets]
    known += [bet for bet in find_bets(bets) if bet != catalogue.get(bet.name)]
    payouts = Payouts(
        {squashed(bet.name): bet for bet in known},
        convention,
        None if commission_step is None else positive("commission_step", commission_step),
    )
    auditor = Auditor(check_decks(decks), payouts, shoes_marked=decoder.shoes_marked)
    auditor.run(log._batches(), on_fault)
    return auditor.result(log.reading, log._not_read())
