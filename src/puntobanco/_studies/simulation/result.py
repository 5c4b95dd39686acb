"""What `simulate` found."""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._engine.running.estimate import BATCHES, Estimate, difference_of_ratios
from ..._engine.running.provenance import Provenance
from ..._game.rules import Winner
from ..._support.checks import one_of, shown
from ..._support.words import counted


@dataclass(frozen=True, repr=False)
class SimulatedBet:
    """What a unit on one bet, every round of a simulation, came to.

    Attributes:
        ev: The player's mean win per unit staked, pushes included. Any fee counts as a loss, and
            a round in which the bet is not offered does not count. With multipliers, the standard
            error comes from the exact variance, much of which lies in awards too rare to be seen.
        ev_exact: The same, exactly, off the top of the run's own shoe, less any cards removed.
            None for shoes shuffled by hand, since exact odds assume a perfect shuffle.
        z_score: The standard errors by which `ev` is above `ev_exact`; None without an error, or
            without `ev_exact`.
        hits: The rounds that paid each line, then those that were lost, and last, for a bet with
            `offered`, those with no wager.
        offer_rate: The share of rounds in which the bet was offered; None if it has no `offered`.
    """

    ev: Estimate
    ev_exact: Fraction | None
    z_score: float | None
    hits: tuple[int, ...]
    offer_rate: Estimate | None = None

    def __repr__(self) -> str:
        if self.ev_exact is None:
            return f"<SimulatedBet: ev {self.ev}; no exact figure for this shoe>"
        return f"<SimulatedBet: ev {self.ev}, exact {float(self.ev_exact):.6f}>"


@dataclass(frozen=True, repr=False)
class Simulation(Provenance):
    """What `simulate` found. Equal settings give equal results, whatever ran them.

    Attributes:
        shoes: The shoes dealt, a partly played one included.
        rounds: The rounds played.
        wins: The rounds that Player won, that Banker won, and that were tied.
        win_rates: The same, as shares of all rounds.
        totals: The rounds by final totals, as `totals[player, banker]`.
        total_rates: The same, as shares of all rounds.
        naturals: The rounds in which either hand had a natural.
        natural_rate: The same, as a share of all rounds.
        cards_per_round: The mean number of cards in both hands.
        rounds_per_shoe: The mean number of rounds in a shoe.
        bets: The result of each bet, by name.
        cut_card_effect: Whether the cut card can end a shoe, which shifts these results slightly
            from exact odds.
        seed: The seed given, or the one that was drawn.
        start: The index of the first shoe.
        procedure: How the shoes were dealt.
        stream: The version of the shuffle that turns a seed into shoes.
        kernel: This machine's kernel. Every kernel gives the same result.
        partial: Whether the run was cut short.
    """

    shoes: int
    rounds: int
    wins: dict[Winner, int]
    win_rates: dict[Winner, Estimate]
    totals: Counts = field(compare=False)
    total_rates: dict[tuple[int, int], Estimate]
    naturals: int
    natural_rate: Estimate
    cards_per_round: Estimate
    rounds_per_shoe: Estimate
    bets: dict[str, SimulatedBet]
    cut_card_effect: bool
    # For each bet, its winnings and its wagers in each batch. An earlier release's pickle has none.
    _batches: dict[str, list[list[float]]] | None = field(default=None, compare=False)

    def difference(self, first: str, second: "str | Simulation") -> Estimate:
        """How much more one bet returned per unit than another, or than it did in another run.

        The error is paired: luck that the two share, on the same shoes, cancels in it.

        Args:
            first: A name in `bets`.
            second: The name of the bet whose return is subtracted. Or another run that has the
                first bet, such as one of the same seed with another cut card.

        Examples:
            >>> import puntobanco as pb
            >>> run = pb.simulate(shoes=10_000, bets=["banker", "banker-ez"], seed=1)
            >>> print(run.bets["banker"].ev, run.difference("banker", "banker-ez"), sep=", ")
            -0.01161 ± 0.00096, -0.00050 ± 0.00017
        """
        other, name = (second, first) if isinstance(second, Simulation) else (self, second)
        used = min(max(self.shoes, other.shoes), BATCHES)
        return difference_of_ratios(self._by_batch(first), other._by_batch(name), used)

    def _by_batch(self, bet: str) -> Floats:
        if not self.bets:
            raise ValueError(f"the run has no bets; give bets={shown(bet)} to simulate")
        name = one_of("bet", bet, self.bets)
        if self._batches is None:
            raise ValueError("this result is from release 1.1.0 or earlier; simulate it again")
        return np.array(self._batches[name])

    def __repr__(self) -> str:
        rates = ", ".join(f"{side.name.lower()} {rate}" for side, rate in self.win_rates.items())
        return f"<{self._title()}: {counted(self.rounds, 'round')} of seed {self.seed}; {rates}>"
