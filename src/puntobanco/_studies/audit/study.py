"""`audit`: a log from a file, through every check."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from ..._game.catalogue import BetsLike, find_bets
from ..._game.money import Number, positive
from ..._game.procedure import check_decks
from ..._logs.log import Log, open_log
from ..._logs.mapping import LogMapping, as_mapping
from ..._logs.money.conventions import PAYOUTS, Conventions, Terms
from ..._support.atomic import PathLike
from ..._support.checks import one_of
from .auditor import Faults, batches, run_checks
from .balances import Balances, RunningNets
from .batch import Check
from .footer import Footer
from .numbering import RoundNumbers
from .patrons import Patrons
from .payouts import Payouts
from .report import Audit, Fault
from .rounds import Hands
from .shuffles import Shuffles
from .statistics import Statistics
from .supply import Supply


def audit(
    log: PathLike | Log | Iterable[Mapping[str, Any]] | Any,
    *,
    mapping: LogMapping | PathLike | Mapping[str, Any] | None = None,
    decks: int | None = None,
    bets: BetsLike = (),
    payout: Literal["net", "returned", "winnings", "running"] | None = None,
    commission_step: Number | None = None,
    on_fault: Callable[[Fault], object] | None = None,
) -> Audit:
    r"""Check every record of a log against the rules, and the whole against exact theory.

    Args:
        log: Whatever `read_log` takes: a file, a pandas or Polars frame, an Arrow table or an
            iterable of dicts. Or a `Log`, if it needs that function's other options.
        mapping: How to read it, as for `read_log`. A `Log` already has its mapping.
        decks: The decks in a shoe; by default, what the file states, or else 8.
        bets: Bets that the log names, beside the catalogue's or in their place.
        payout: What the log's amounts mean. "net" is the win, negative for a loss; "returned"
            includes the stake; "winnings" is 0 for a loss; "running" is the net so far. By default,
            what the mapping states, or else whichever fits most of the first wagers.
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
    asked = None if decks is None else check_decks(decks)
    step = None if commission_step is None else positive("commission_step", commission_step)
    terms = Terms(tuple(find_bets(bets)), step)
    overrides = {} if payout is None else {"payout": one_of("payout", payout, PAYOUTS)}
    if not isinstance(log, Log):
        stated = as_mapping(mapping)
        log = open_log(log, replace(stated, money={**stated.money, **overrides}), terms=terms)
    elif mapping is not None:
        raise ValueError("a Log already has its mapping; give mapping= to read_log instead")
    else:
        log = log._refitted(terms, overrides)

    money, (settler, columns) = Conventions.of(log.mapping.money), log._money(terms)
    outside, usual = log._decks(log._stated())
    used, running = asked or usual, money.payout == "running"
    marked = bool(log.mapping.rows.get("shoes_marked"))
    checks: list[Check] = [
        Hands(),
        Supply(used, outside, fixed=asked is not None, shoes_marked=marked),
        RoundNumbers(),
        Payouts(money, settler),
        Balances(money, columns, settler, log),
        Footer(log),  # after Balances, which accounts for the row of a final balance
        Statistics(used, settler.bets, running=running),
        Shuffles(log, used, columns.direction, shoes_marked=marked),
    ]
    if running:
        checks.append(RunningNets(money, columns, settler))
    if "patron" in log.mapping.columns:
        checks.append(Patrons(settler.bets, used, columns.direction))
    parts = batches(log._batches(), settler, money.payout or "net", columns.direction)
    return run_checks(log, parts, checks, Faults(on_fault))
