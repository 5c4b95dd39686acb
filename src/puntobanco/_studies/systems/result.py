"""What a study of systems found."""

import itertools
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._engine.dealing.blocks import deal_block
from ..._engine.dealing.rounds import Rounds
from ..._engine.pricing.tables.tabulate import TabulatedBet
from ..._engine.running.estimate import BATCHES, Estimate, batch_sizes, ratio
from ..._engine.running.provenance import PICKLE_VERSION, WithSettings
from ..._game.session import Session, SessionResult, play_session
from ..._game.stream import MAX_SESSIONS, SHOES_A_SESSION
from ..._game.systems import find_system, pack_system, unpack_system
from ..._support.checks import Whole, one_of, whole
from ..._support.display import Displayed, WithRows
from ..._support.lazy import cached_property
from ..._support.packing import Json
from ..._support.words import listed
from .backtest import turns_of
from .choosing import pack_chooser, unpack_chooser
from .stand_ins import with_stand_ins
from .tally import Strategy

_EVERY_ROUND = Estimate(1.0, 0.0)
_SHARE_VERSION = 3  # of a pickled study with a share, which release 1.1.0 must refuse


@dataclass(frozen=True, repr=False)
class SystemResult(Displayed, WithRows):
    """One system's sessions. Amounts are the player's, in the session's money.

    Quantiles go by their share: 0.01, 0.05, 0.25, 0.5, 0.75, 0.95 and 0.99. They and `distribution`
    come from histograms that keep four significant digits.

    Attributes:
        endings: The chance of each ending that `SessionResult` names.
        ahead_probability: The chance of ending with more than the bankroll.
        mean_rounds: The rounds in a session, bet on or not.
        mean_staked: The sum of a session's stakes, pushes included, and fees not.
        mean_profit: What a session wins; negative for a loss.
        mean_drawdown: A session's largest fall from a peak.
        loss_per_unit_staked: All that was lost, net, over all the stakes and their fees.
        house_edge: The bet's exact edge off the top of the procedure's shoe, as a share of the
            stake and fee of a wager made; of several bets, weighted by their stakes and fees. None
            after a shuffle by hand, which has no exact odds.
        final_bankroll: Quantiles of the bankroll at the end.
        length: Quantiles of the rounds in a session.
        drawdown: Quantiles of the largest fall from a peak.
        distribution: Final bankrolls in rising order, and how many sessions ended at each.
        bet_frequency: The share of rounds with a stake.
    """

    endings: dict[str, Estimate]
    ahead_probability: Estimate
    mean_rounds: Estimate
    mean_staked: Estimate
    mean_profit: Estimate
    mean_drawdown: Estimate
    loss_per_unit_staked: Estimate
    house_edge: float | None
    final_bankroll: dict[float, Estimate]
    length: dict[float, Estimate]
    drawdown: dict[float, Estimate]
    distribution: tuple[Floats, Counts] = field(compare=False)
    bet_frequency: Estimate = _EVERY_ROUND

    @property
    def ruin_probability(self) -> Estimate:
        """The chance of being unable to make the next stake."""
        return self.endings["ruin"]

    @property
    def goal_probability(self) -> Estimate:
        """The chance of reaching the goal."""
        return self.endings["goal"]

    def __repr__(self) -> str:
        return f"<SystemResult: ruin {self.ruin_probability}, mean profit {self.mean_profit}>"


def pack_strategies(strategies: Iterable[Strategy]) -> Json:
    systems, choosers = zip(*strategies, strict=True)
    distinct = {chooser: place for place, chooser in enumerate(dict.fromkeys(choosers))}
    return {
        "systems": [
            pack_system(system) | {"chooser": distinct[chooser]}
            for system, chooser in zip(systems, choosers, strict=True)
        ],
        "bets": list(map(pack_chooser, distinct)),
    }


def unpack_strategies(settings: Json) -> tuple[Strategy, ...]:
    choosers = list(map(unpack_chooser, settings["bets"]))
    return tuple(
        Strategy(unpack_system(system), choosers[system["chooser"]])
        for system in settings["systems"]
    )


@dataclass(frozen=True, repr=False)
class SessionStudy(WithSettings):
    """What `simulate_sessions` found.

    Attributes:
        systems: The result of each system, by name.
        bets: The names of the bets that can be made. Of a pair, they are those after a Banker win
            and after a Player win, so a lone bet is named twice.
        session: The bankroll and the limits.
        sessions: How many each system played.
        seed: The seed given, or the one that was drawn.
        start: The index of the first session.
        procedure: How the shoes were dealt.
        stream: The version of the shuffle that turns a seed into shoes.
        kernel: This machine's kernel. Every kernel gives the same result.
        partial: Whether the run was cut short.
    """

    systems: dict[str, SystemResult]
    bets: tuple[str, ...]
    session: Session
    sessions: int
    _profits: dict[str, list[float]] | None = field(default=None, compare=False)  # by batch

    def __getstate__(self) -> Json:
        has_share = any("share" in system for system in self._settings["systems"])
        return super().__getstate__() | ({"version": _SHARE_VERSION} if has_share else {})

    def __setstate__(self, state: Json) -> None:
        has_share = state.get("version") == _SHARE_VERSION
        super().__setstate__(state | {"version": PICKLE_VERSION} if has_share else state)

    @cached_property
    def _strategies(self) -> dict[str, Strategy]:
        return {each.system.name: each for each in unpack_strategies(self._settings)}

    def difference(self, first: str, second: str) -> Estimate:
        """How much more one system won a session than another.

        They played the same shoes, so the error is that of the differences, session by session.

        Args:
            first: A name in `systems`.
            second: The name of the system whose profit is subtracted.
        """
        a, b = (one_of("system", name, self.systems) for name in (first, second))
        if self._profits is None:  # an old pickle has no batches, and so gives no error
            means = [self.systems[name].mean_profit.value or 0 for name in (a, b)]
            return Estimate(means[0] - means[1], None)
        gaps = np.subtract(self._profits[a], self._profits[b])
        return ratio(gaps, batch_sizes(self.start, self.sessions), min(self.sessions, BATCHES))

    def replay(self, system: str, index: Whole, *, rounds: Whole | None = None) -> SessionResult:
        """Play one session again, with its path.

        A chooser that is a function is not stored, so it cannot be replayed from a file.

        Args:
            system: A name in `systems`.
            index: The session's index. The study's own sessions begin at `start`.
            rounds: Play no more than this many.
        """
        known = {name: each.system for name, each in self._strategies.items()}
        chosen = find_system(system, known)
        chooser = self._strategies.get(chosen.name, next(iter(self._strategies.values()))).chooser
        first = whole("index", index, 0, MAX_SESSIONS - 1) * SHOES_A_SESSION
        shoes = (range(shoe, shoe + 1) for shoe in itertools.count(first))
        source = with_stand_ins(self._source)
        blocks = (deal_block(shoe, source) for shoe in shoes)
        if rounds is not None:
            blocks = _first_rounds(blocks, whole("rounds", rounds, 0, 2**63 - 1))
        turns = turns_of(chooser, blocks, TabulatedBet.line_for, self.procedure.decks)
        return play_session(chosen, self.session, turns)

    def __repr__(self) -> str:
        ruin = listed([f"{name} {each.ruin_probability}" for name, each in self.systems.items()], 6)
        return f"<{self._title()}: {self.sessions:,} sessions of seed {self.seed}; ruin: {ruin}>"


def _first_rounds(blocks: Iterable[Rounds], left: int) -> Generator[Rounds, None, None]:
    for rounds in blocks:
        if left <= 0:
            return
        yield rounds if left >= len(rounds) else rounds[:left]
        left -= len(rounds)
