"""`audit`: a log from a file, through every check."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from ..._game.catalogue import BetsLike, find_bets
from ..._game.money import Number, positive
from ..._game.procedure import check_decks
from ..._logs import raw
from ..._logs.log import Log, open_log
from ..._logs.mapping import LogMapping, as_mapping
from ..._logs.money.conventions import PAYOUTS, Conventions, Terms
from ..._support.atomic import PathLike
from ..._support.caller import option
from ..._support.checks import flag, one_of
from .auditor import Faults, batches, run_checks
from .balances import Balances, RunningNets
from .batch import Check
from .footer import Footer
from .multipliers import LitCards
from .numbering import RoundNumbers
from .pairs import Pairs
from .patrons import Patrons
from .payouts import Payouts
from .ranks import RankCounts
from .raw_shoes import RawSupply, SureRounds
from .report import Audit, Fault
from .rounds import Hands
from .shuffles import Shuffles
from .statistics import Statistics
from .supply import DecksInUse, Supply


def audit(
    log: PathLike | Log | Iterable[Mapping[str, Any]] | Any,
    *,
    mapping: LogMapping | PathLike | Mapping[str, Any] | None = None,
    decks: int | None = None,
    continuous: bool = False,
    bets: BetsLike = (),
    payout: Literal["net", "returned", "winnings", "running"] | None = None,
    commission_step: Number | None = None,
    on_fault: Callable[[Fault], object] | None = None,
) -> Audit:
    r"""Check every record of a log against the rules, and the whole against exact theory.

    Args:
        log: Whatever `read_log` takes: a file, a pandas or Polars frame, an Arrow table or an
            iterable of dicts; or raw shoes, such as the array from `shuffle`. Or a `Log`, if it
            needs that function's other options.
        mapping: How to read it, as for `read_log`. A `Log` already has its mapping.
        decks: The decks in a shoe; by default, what the file states, or else 8. For raw shoes,
            what their length shows.
        continuous: Each round comes from a full shoe, so supply is checked round by round. An
            export from a continuous shuffler says so itself.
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
    continuous = flag("continuous", continuous)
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
    continuous |= log.origin is not None and log.origin.procedure.continuous
    is_raw, fixed = raw.ROLE in log.mapping.columns, asked is not None
    if is_raw and continuous:
        raise ValueError(
            f"{option('--continuous', 'continuous=True')} does not apply to raw shoes, since each "
            "is one shuffle of all its cards"
        )
    if running and settler.fees == "apart":
        raise ValueError(
            'money.fee = "apart" does not apply to a running net, which must count every fee; '
            "name a column with each wager's own result instead"
        )
    in_use = functools.partial(DecksInUse, used, fixed=fixed)
    rates: list[Check] = [Statistics(used, settler.bets, running=running), Pairs(in_use())]
    if is_raw:
        supply: Check = RawSupply(used, outside, fixed=fixed)
        rates = [SureRounds(check, used) for check in rates]
    else:
        supply = Supply(in_use(), outside, shoes_marked=marked, continuous=continuous)
        if marked and not continuous:
            rates.append(RankCounts(in_use()))
    checks: list[Check] = [
        Hands(),
        supply,
        RoundNumbers(),
        Payouts(money, settler),
        Balances(money, columns, settler, log),
        Footer(log),  # after Balances, which accounts for the row of a final balance
        *rates,
        Shuffles(log, used, columns.direction, shoes_marked=marked),
    ]
    if any(bet.multipliers for bet in settler.bets.values()):
        checks.append(LitCards(settler.bets, used))
    if running:
        checks.append(RunningNets(money, columns, settler))
    if "patron" in log.mapping.columns:
        checks.append(Patrons(settler.bets, used, columns.direction))
    parts = batches(log._batches(), settler, money.payout or "net", columns.direction)
    return run_checks(log, parts, checks, Faults(on_fault))
