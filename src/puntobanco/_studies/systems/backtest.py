"""`backtest`: one session over rounds that have already been dealt."""

import functools
import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator

from ..._engine.dealing.rounds import Rounds
from ..._engine.pricing.tables.lines import lines_by_winner
from ..._engine.pricing.tables.tabulate import tabulate
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._game.choosers import AnyBet, ByCount, ByFunction, Chooser, ChooserLike, find_chooser
from ..._game.procedure import Procedure
from ..._game.roads import ResultsLike, parse_results
from ..._game.round import Round, play_round
from ..._game.session import Session, SessionResult, Turn, choose, play_session, settle_turn
from ..._game.systems import SystemLike, find_system
from ..._game.tags import kind_of_tags
from ..._logs.log import Log
from ..._logs.records import Record
from ..._support.checks import about, of_type
from .functions import checked_chooser, units_for
from .never_betting import never_bet_warning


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
            and a ramp or a function needs a `Log` or `Rounds`.
        session: The bankroll and the limits.
        bet: What to bet on, as `simulate_sessions` takes it, unless the system has its own chooser.

    Examples:
        >>> import puntobanco as pb
        >>> pb.backtest("martingale", "PPTB", session=pb.Session(bankroll=100)).profit
        Fraction(4, 5)
    """
    by_winner = functools.cache(lambda bet: lines_by_winner(tabulate(bet).table))

    def line_for(bet: Bet, played: Round | Record) -> int:
        line: int = by_winner(bet)[played.winner]
        if line != UNKNOWN:
            return line
        if isinstance(played, Round):
            return bet.line_for(played)
        with about(f"row {played.row}: bet {bet.name!r} cannot be settled"):
            if played.player_cards is None or played.banker_cards is None:
                raise ValueError("the record has no cards")
            player, banker = played.player_cards, played.banker_cards
            legal = play_round(
                [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
            )
            if legal.player_size != len(player):
                raise ValueError("the wrong hand drew")
            return bet.line_for(legal)

    def recorded(row: int, given: Round | Record | str | int) -> Iterable[Round | Record]:
        if isinstance(given, Round | Record):
            return [given]
        return [Record(row, 0, None, None, None, None, side) for side in parse_results([given])]

    chosen, session = find_system(system), of_type("session", session, Session)
    chooser = chosen._chooser or find_chooser(bet)
    if isinstance(chooser.rule, ByCount | ByFunction):
        if isinstance(rounds, Log):
            rounds = rounds.rounds()
        if not isinstance(rounds, Rounds):
            raise ValueError("a ramp or a function needs Rounds, or a log that has cards")
        decks = rounds._decks() or Procedure().decks
        chooser = checked_chooser(chooser, Procedure(decks=decks))
        turns = turns_of(chooser, [rounds], line_for, decks)
    else:
        listed = [rounds] if isinstance(rounds, str) else rounds
        every = itertools.chain.from_iterable(map(recorded, itertools.count(1), listed))
        numbers = iter(rounds.shoe.tolist()) if isinstance(rounds, Rounds) else itertools.repeat(0)
        by_shoe = itertools.groupby(every, lambda played: getattr(played, "shoe", next(numbers)))
        turns = choose(
            chooser, (((played, ()) for played in shoe) for _, shoe in by_shoe), line_for
        )

    result = play_session(chosen, session, turns)
    if not result.rounds_bet and (result.rounds or result.ending):
        warnings.warn(never_bet_warning(chosen, chooser, session, [result.ending]), stacklevel=2)
    return result


def turns_of(
    chooser: Chooser[AnyBet],
    blocks: Iterable[Rounds],
    line_for: Callable[[AnyBet, Round], int],
    decks: int,
) -> Iterator[Iterator[Turn]]:
    """For each shoe of the blocks, what the chooser stakes and wins on each round."""
    rule = chooser.rule

    def shoes() -> Iterator[Iterator[tuple[Round, list[int]]]]:
        """Each round with a function's units for it, or with the cards that a ramp has not seen."""
        for rounds in blocks:
            if isinstance(rule, ByFunction):
                rows = units_for(rule, chooser.bets, rounds).tolist()
            elif isinstance(rule, ByCount):
                rows = rounds.unseen(kinds=kind_of_tags(rule.tags).kinds).tolist()
            else:
                rows = [[]] * len(rounds)
            for first, end in itertools.pairwise(rounds.offsets.tolist()):
                yield zip(rounds[first:end], rows[first:end], strict=True)

    if isinstance(rule, ByFunction):
        return ((settle_turn(chooser, u, r, line_for) for r, u in shoe) for shoe in shoes())
    return choose(chooser, shoes(), line_for, decks)
