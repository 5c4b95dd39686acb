"""`backtest`: one session over rounds that have already been dealt."""

import functools
import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ..._engine.dealing.rounds import Rounds
from ..._engine.pricing.tables.lines import lines_by_winner
from ..._engine.pricing.tables.tabulate import tabulate
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._game.choosers import AnyBet, ByCount, ByFunction, Chooser, ChooserLike, find_chooser
from ..._game.procedure import Procedure
from ..._game.roads import ResultsLike, parse_results
from ..._game.round import Round, play_round
from ..._game.session import Session, SessionResult, play_session
from ..._game.systems import System, SystemLike, find_system
from ..._game.turns import Turns, choose
from ..._logs.log import Log
from ..._logs.records import Record
from ..._support.checks import about, of_type
from .functions import checked_chooser
from .never_betting import never_bet_warning
from .turns import joined, log_batches, rounds_batches, shoe_parts

Item = TypeVar("Item")


def backtest(
    system: SystemLike,
    rounds: Iterable[Round | Record] | ResultsLike,
    *,
    session: Session,
    bet: ChooserLike = "banker",
) -> SessionResult:
    """Play one session of a betting system over rounds that have already been dealt.

    Patterns, roads and counts begin anew with each shoe of a `Log` or of `Rounds`; anything else is
    taken as one shoe.

    Args:
        system: A `System`, or a name in `systems`.
        rounds: A `Log`, `Rounds`, any rounds or records, or results as `roads` takes them. A bet
            that the winner alone settles goes by the recorded winner. Any other needs the cards,
            and a ramp or a function needs a `Log` or `Rounds`. A bet with multipliers needs
            `Rounds` from `blocks`, since its lit cards are drawn from their seed.
        session: The bankroll and the limits.
        bet: What to bet on, as `simulate_sessions` takes it, unless the system has its own chooser.

    Examples:
        >>> import puntobanco as pb
        >>> pb.backtest("martingale", "PPTB", session=pb.Session(bankroll=100)).profit
        Fraction(4, 5)
    """
    chosen, session = find_system(system), of_type("session", session, Session)
    chooser = chosen._chooser or find_chooser(bet)
    if isinstance(chooser.rule, ByCount | ByFunction):
        if isinstance(rounds, Log):
            rounds = rounds.rounds()
        if not isinstance(rounds, Rounds):
            raise ValueError("a ramp or a function needs Rounds, or a log that has cards")
        chooser = checked_chooser(chooser, Procedure(decks=_decks(rounds)))
    return backtests([chosen._with(chooser, chosen.name)], rounds, session)[chosen.name]


def backtests(
    systems: Sequence[System],
    rounds: Iterable[Round | Record] | ResultsLike,
    session: Session,
    *,
    keep_paths: bool = True,
) -> dict[str, SessionResult]:
    """A session of each system, by name. Each system has its own chooser.

    A log is read once, and only as far as the longest session goes. Systems that have the same
    chooser share its turns. Several systems need a `Log` or `Rounds`. A ramp needs `Rounds`, and so
    does a function, which must have passed `checked_chooser`.
    """
    sharing: dict[Chooser[Bet], list[System]] = {}
    for system in systems:
        assert system._chooser is not None
        sharing.setdefault(system._chooser, []).append(system)
    if not isinstance(rounds, Rounds):
        _refuse_multipliers(sharing)
    readings = _copies(log_batches(rounds), len(sharing)) if isinstance(rounds, Log) else None

    results = {}
    for chooser, sharers in sharing.items():
        batches = None if readings is None else next(readings)
        if isinstance(rounds, Rounds):
            batches = rounds_batches(chooser, [rounds], _decks(rounds))
        if batches is None:
            each_turns = iter([_one_round_at_a_time(chooser, rounds)])
        else:
            parts = _copies(shoe_parts(chooser, batches, _line_for), len(sharers))
            each_turns = map(joined, itertools.repeat(chooser), parts)
        for system in sharers:
            result = play_session(system, session, next(each_turns), keep_path=keep_paths)
            if not result.rounds_bet and (result.rounds or result.ending):
                warning = never_bet_warning(system, chooser, session, [result.ending])
                warnings.warn(warning, stacklevel=3)
            results[system.name] = result
    return {system.name: results[system.name] for system in systems}


def turns_of(
    chooser: Chooser[AnyBet],
    blocks: Iterable[Rounds],
    line_for: Callable[[AnyBet, Round], int],
    decks: int,
) -> Turns:
    """For each shoe of the blocks, what the chooser stakes and wins on each round."""
    return joined(chooser, shoe_parts(chooser, rounds_batches(chooser, blocks, decks), line_for))


def _refuse_multipliers(choosers: Iterable[Chooser[Bet]]) -> None:
    for bet in (bet for chooser in choosers for bet in chooser.bets if bet.multipliers):
        raise ValueError(
            f"a back-test cannot settle bet {bet.name!r} on a log, on results or on cards: its "
            "multipliers are drawn from a seed, and those have none; simulate its sessions "
            "instead, or back-test it on Rounds from blocks"
        )


def _decks(rounds: Rounds) -> int:
    return rounds._decks() or Procedure().decks


def _copies(items: Iterator[Item], count: int) -> Iterator[Iterator[Item]]:
    """So many iterators over the same items, which are worked out once."""
    return iter(itertools.tee(items, count) if count > 1 else [items])


def _one_round_at_a_time(
    chooser: Chooser[Bet], rounds: Iterable[Round | Record] | ResultsLike
) -> Turns:
    def recorded(row: int, given: Round | Record | str | int) -> Iterable[Round | Record]:
        if isinstance(given, Round | Record):
            return [given]
        return [Record(row, 0, None, None, None, None, side) for side in parse_results([given])]

    listed = [rounds] if isinstance(rounds, str) else rounds
    every = itertools.chain.from_iterable(map(recorded, itertools.count(1), listed))
    by_shoe = itertools.groupby(every, lambda played: getattr(played, "shoe", 0))
    return choose(chooser, (((played, ()) for played in shoe) for _, shoe in by_shoe), _line_for)


@functools.lru_cache(maxsize=64)
def _lines_by_winner(bet: Bet) -> list[int]:
    return lines_by_winner(tabulate(bet).table)


def _line_for(bet: Bet, played: Round | Record) -> int:
    line = _lines_by_winner(bet)[played.winner]
    if line != UNKNOWN:
        return line
    if isinstance(played, Round):
        return bet.line_for(played)
    with about(f"row {played.row}: bet {bet.name!r} cannot be settled"):
        if played.player_cards is None or played.banker_cards is None:
            raise ValueError("the record has no cards")
        player, banker = played.player_cards, played.banker_cards
        legal = play_round([player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]])
        if legal.player_size != len(player):
            raise ValueError("the wrong hand drew")
        return bet.line_for(legal)
