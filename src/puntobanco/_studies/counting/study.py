"""`count`: a whole counting study, and the what-ifs that its result answers."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self

from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.exact.solver import check_covered, is_covered, is_slow
from ..._engine.pricing.tables.stored import pack_bet, unpack_bet
from ..._engine.pricing.tables.tabulate import TabulatedBet
from ..._engine.running.estimate import Estimate
from ..._engine.running.job import Goal, Job, RunState, Tally
from ..._engine.running.provenance import WithSettings, provenance
from ..._engine.running.runner import CHECKPOINT_EVERY, ExecutorLike, Progress, Runner
from ..._game.catalogue import BetLike
from ..._game.composition import Composition, starting_counts, starting_shoe
from ..._game.money import Number, exact, written
from ..._game.pay_lines import Reads
from ..._game.procedure import LONGEST_ROUND, Procedure, check_procedure, shoe_size
from ..._game.stream import check_range
from ..._game.tags import COLOUR, VALUE, CountKind, check_kind, check_tags, kind_of_tags
from ..._support.atomic import PathLike
from ..._support.checks import Whole, flag, whole
from ..._support.lazy import cached_property
from ..._support.migration import migrated
from ..._support.packing import Json
from .effects import (
    best_kind,
    card_effects,
    countable,
    exact_lines,
    gains_from_colour_surplus,
    removal_effects,
    treats_colours_alike,
)
from .figures import CountResult, WhatIfs, check_solvable
from .tags import best_tags, correlation, imbalance
from .tally import SLOW_SOLVE_EVERY, SOLVE_EVERY, CountSetup

COUNTED_SHOES, SOLVED_SHOES = 5_000_000, 100_000  # the default sizes
_SHOES_TO_REPAY_SCREENS = 3000
MAX_COUNT = 10**6
READS: dict[int, Reads] = {10: "values", 13: "ranks", 52: "suits"}


@dataclass(frozen=True, repr=False)
class CountStudy(WithSettings):
    """What `count` found. Its methods answer for other triggers and cuts, without another run.

    Attributes:
        bet: The bet's name.
        reads: The most that the bet reads: "values", "ranks" or "suits".
        effects_of_removal: By point value, as the function `effects_of_removal` gives them, but
            for the procedure's own shoe; 0 for a value that the shoe lacks. Empty after a shuffle
            by hand, which has no exact odds.
        kind: What the tags go by: "value", "rank", "suit" or "colour". Without tags, the kind that
            sees most of the bet's effects.
        effects_by_kind: The effects of removal by `kind`.
        tags: The tags given or suggested; None if only perfect play was studied.
        either_way: Whether the count's sign is dropped, so that it measures imbalance.
        running_start: Where the running count starts; None for a true count.
        betting_correlation: Of the tags with the effects; None without either, or if either is
            the same for every card.
        trigger: The count from which a unit is bet; None if none was given and none wins.
        trigger_picked: Whether the study picked the trigger.
        result: What the tags win; without any, what perfect play does.
        ceiling: What perfect play wins; None if no shoes were solved.
        efficiency: The tags' share of the ceiling, on the same shoes; None without both.
        triggers: The triggers that `at` accepts.
        cuts: The run's cut, and the usual shallower ones; none for a continuous shuffler.
        shoes: The shoes dealt.
        solved_shoes: The shoes in which every round was solved exactly.
        seed: The seed given, or the one that was drawn.
        start: The index of the first shoe.
        procedure: How the shoes were dealt.
        stream: The version of the shuffle that turns a seed into shoes.
        kernel: This machine's kernel. Every kernel gives the same result.
        partial: Whether the run was cut short.
    """

    bet: str
    reads: Reads
    effects_of_removal: tuple[Fraction, ...]
    kind: str
    effects_by_kind: tuple[Fraction, ...]
    tags: tuple[int, ...] | None
    either_way: bool
    running_start: int | None
    betting_correlation: float | None
    trigger: Fraction | None
    trigger_picked: bool
    result: CountResult
    ceiling: CountResult | None
    efficiency: Estimate | None
    triggers: tuple[Fraction, ...]
    cuts: tuple[int, ...]
    shoes: int
    solved_shoes: int
    _tally: Tally = field(compare=False)

    @cached_property
    def _what_ifs(self) -> WhatIfs:
        return WhatIfs(CountJob.from_settings(self._settings), self._tally)

    def at(self, *, trigger: Number | None = None, cut: int | None = None) -> CountResult:
        """`result` as it would be with another trigger, a shallower cut, or both.

        Args:
            trigger: One of `triggers`; by default, the study's.
            cut: The cards behind the cut card: the run's, or any more.
        """
        return self._what_ifs.at(trigger, cut)

    def ceiling_at(self, *, cut: int) -> CountResult:
        """`ceiling` as it would be with a shallower cut.

        Args:
            cut: The cards behind the cut card: the run's, or any more.

        Raises:
            ValueError: If the study has no ceiling.
        """
        return self._what_ifs.ceiling(cut)

    def by_count(self) -> dict[Fraction | int, CountResult]:
        """For each of `triggers`, betting only from that count up to the next."""
        counted, cut = self._what_ifs.counted, self.procedure.cut
        slots = enumerate(self.triggers, 1)
        return {count: counted.result(counted.only_slot(slot), cut) for slot, count in slots}

    def __repr__(self) -> str:
        trigger = "no trigger" if self.trigger is None else f"trigger {written(self.trigger)}"
        way = "perfect play" if self.tags is None else f"tags {self.tags}, {trigger}"
        return f"<{self._title()} {self.bet}: {way}; {self.result.units_per_shoe} units a shoe>"


@dataclass(frozen=True)
class CountJob(CountSetup, Job[CountStudy]):
    study = "count"

    @property
    def task_length(self) -> int:
        return 4

    def settings(self) -> Json:
        return {
            **self.source.packed(),
            "bet": pack_bet(self.bet),
            "tags": self.tags and list(self.tags),
            "running_start": self.running_start,
            "trigger": None if self.trigger is None else str(self.trigger),
            "solve_every": self.solve_every,
        } | ({"either_way": True} if self.either_way else {})

    @classmethod
    def from_settings(cls, settings: Json) -> Self:
        tags, trigger = settings["tags"], settings["trigger"]
        return cls(
            source=ShoeSource.unpack(settings),
            bet=unpack_bet(settings["bet"]),
            tags=None if tags is None else check_tags(tags),
            running_start=settings["running_start"],
            trigger=None if trigger is None else Fraction(trigger),
            solve_every=whole("solve_every", settings["solve_every"], 0, SLOW_SOLVE_EVERY),
            either_way=flag("either_way", settings.get("either_way", False)),
        )

    @property
    def smallest(self) -> int:
        return 2**9 if self.solve_every == 1 else 2**15

    def report(self, state: RunState, *, partial: bool = False) -> CountStudy:
        what_ifs, bet, shoe = WhatIfs(self, state.tally), self.bet, self.shoe
        kind = kind_of_tags(self.tags) if self.tags else best_kind(bet, shoe)
        ideal = not self.source.procedure.shuffle
        return CountStudy(
            bet=bet.name,
            reads=READS[bet.table.shape.kinds],
            effects_of_removal=removal_effects(bet, shoe, VALUE) if ideal else (),
            kind=kind.name,
            effects_by_kind=removal_effects(bet, shoe, kind) if ideal else (),
            tags=self.tags,
            either_way=self.either_way,
            running_start=self.running_start,
            betting_correlation=correlation(bet, shoe, self.tags) if self.tags and ideal else None,
            trigger=what_ifs.trigger,
            trigger_picked=self.tags is not None and self.trigger is None,
            result=what_ifs.at(None, None),
            ceiling=what_ifs.ceiling(None) if self.solve_every else None,
            efficiency=what_ifs.efficiency() if self.solve_every and self.tags else None,
            triggers=self.triggers,
            cuts=() if self.source.procedure.continuous else self.cuts,
            shoes=state.done,
            solved_shoes=int(state.tally["solved_shoes"].sum()) if self.solve_every else 0,
            **provenance(self.source, state, partial),
            _settings=self.settings(),
            _tally=state.tally,
        )


def _can_solve(bet: TabulatedBet, procedure: Procedure) -> bool:
    """Whether the bet's exact expectation can be found before every round."""
    return not procedure.shuffle and (procedure.continuous or is_covered(bet))


def _suggested_tags(
    bet: TabulatedBet, procedure: Procedure, kind: CountKind | None, level: int
) -> tuple[tuple[int, ...], bool]:
    """Tags, and whether to drop the count's sign. Every tag is 0 if no count helps the bet."""
    shoe, decks = starting_shoe(procedure), procedure.decks
    best = best_kind(bet, shoe)
    if kind is None:
        solvable = _can_solve(bet, procedure)  # perfect play sees every imbalance, not only colour
        if solvable and not any(card_effects(bet, Composition.full(decks=decks))):
            # Removed cards give a symmetric bet slight effects, which miss most of its gain.
            return (0,) * len(VALUE.labels), False
        kind = COLOUR if not solvable and gains_from_colour_surplus(bet, decks) else best
    tags = best_tags(removal_effects(bet, shoe, kind), level)
    if kind is COLOUR and treats_colours_alike(bet, decks):
        return (1, -1), True
    if not any(tags) and kind is not best and any(card_effects(bet, shoe)):
        raise ValueError(
            f"a count by {kind.name} cannot see bet {bet.name!r}, since every {kind.name} has "
            f"the same effect on it; count by {best.name}"
        )
    return tags, False


def count(
    bet: BetLike,
    *,
    tags: Iterable[int] | None = None,
    kind: str | None = None,
    level: int | None = None,
    trigger: Number | None = None,
    running_start: int | None = None,
    perfect: bool = False,
    shoes: Whole | None = None,
    seed: int | None = None,
    start: Whole = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: Number = CHECKPOINT_EVERY,
    progress: Progress | None = None,
) -> CountStudy:
    """How much a counter wins who bets a unit when the count is at or above a trigger.

    The counter, like perfect play, decides before the round. For a bet that is offered in mid-round
    the wager is then made if it is offered, so a player who first looks at the round's cards can
    win more. A bet with multipliers is refused.

    Args:
        bet: A `Bet`, or a name in `catalogue`.
        tags: Whole numbers: 10 by value (A, 2, ..., 9, T), 13 by rank (A to K), 4 by suit (clubs,
            diamonds, hearts, spades) or 2 by colour (red, black). Without them, tags are suggested,
            and a sample of the shoes is solved exactly for the ceiling, if `expected_returns`
            covers the bet.
        kind: "value", "rank", "suit" or "colour", for suggested tags; by default, what suits the
            bet.
        level: The largest suggested tag, 1 to 10; by default, 2.
        trigger: Bet from this count up. Without one, the best is picked, and the result is free of
            the bias of picking.
        running_start: Use the running count, from this value, in place of the true count.
        perfect: Solve every round exactly. Alone, it studies perfect play and no tags.
        shoes: By default, 5,000,000; or 100,000 if every round is solved, and 10,000 if the bet is
            slow to solve.
        seed: 0 to 2^256 - 1. Without one, the checkpoint's is used, or one is drawn and reported.
        start: The index of the first shoe, among the seed's.
        procedure: How shoes are dealt; by default, `Procedure()`. Removed cards count as seen.
            A shuffle by hand has no exact odds, and so no perfect play.
        threads: By default, all cores. With an executor, the tasks that it can run at once.
        executor: Runs the tasks: any `concurrent.futures.Executor`, or a Dask `Client`.
        checkpoint: A file to save progress to, and to resume from if it exists.
        checkpoint_every: The seconds between saves; by default, 30.
        progress: Called as `progress(done, total)`, in the calling thread, as work finishes.

    Raises:
        Interrupted: On Ctrl-C, with the result so far.

    Examples:
        >>> import puntobanco as pb
        >>> tags = pb.suggest_tags("dragon7")
        >>> study = pb.count("dragon7", tags=tags, trigger=4, shoes=20_000, seed=1)
        >>> print(study.result.average_edge)
        0.051 ± 0.018
    """
    tabulated, procedure = countable(bet, "count"), check_procedure(procedure)
    if tags is not None and level is not None:
        raise ValueError("level is for suggested tags; give tags or a level, not both")
    wanted = None if kind is None else check_kind(kind)
    if running_start is not None:
        running_start = whole("running_start", running_start, -MAX_COUNT, MAX_COUNT)
    threshold = None if trigger is None else exact("trigger", trigger)
    if threshold is not None and abs(threshold) > MAX_COUNT:
        raise ValueError(f"trigger={float(threshold):g} is past the limit of {MAX_COUNT:,}")
    if flag("perfect", perfect):
        check_solvable(procedure)
        if not procedure.continuous:
            check_covered(tabulated)
    if shoe_size(procedure) <= LONGEST_ROUND:  # which only a continuous shuffler can deal
        raise ValueError(
            f"remove leaves {LONGEST_ROUND} cards, and a counting study needs {LONGEST_ROUND + 1}: "
            "an effect of removal takes one card out, and a whole round must be left"
        )
    chosen = None if tags is None else check_tags(tags)
    by = kind_of_tags(chosen) if chosen else wanted or VALUE
    # This refuses to read the suits or ranks of a shoe whose removed cards were given without them.
    starting_counts(procedure, max(tabulated.table.shape.kinds, by.kinds))
    has_offer = tabulated.not_offered is not None
    if has_offer and not any(
        tabulated.made(exact_lines(tabulated, starting_shoe(procedure).counts))
    ):
        raise ValueError(f"bet {tabulated.name!r} is never offered with the cards in this shoe")

    options, level = (kind, level, trigger, running_start), 2 if level is None else level
    solve_every, either_way = int(perfect), False
    if chosen is not None:
        if wanted and wanted is not kind_of_tags(chosen):
            raise ValueError(
                f"a count by {wanted.name} takes {len(wanted.labels)} tags, but got {len(chosen)}"
            )
        if imbalance(chosen) and running_start is None and not procedure.continuous:
            warnings.warn(
                f"these tags are unbalanced ({imbalance(chosen):+} a deck), so true counts drift; "
                "use a running count with --running-start (running_start=)",
                stacklevel=2,
            )
    elif not perfect or any(option is not None for option in options):
        chosen, either_way = _suggested_tags(tabulated, procedure, wanted, level)
        solvable = _can_solve(tabulated, procedure)
        if solvable and not any(chosen):  # no count helps, but perfect play may
            solve_every, chosen = 1, None if trigger is None else chosen
        elif solvable and not perfect:
            solve_every = SLOW_SOLVE_EVERY if is_slow(tabulated) else SOLVE_EVERY

    runner = Runner(seed, threads, executor, checkpoint, checkpoint_every, progress)
    source = ShoeSource(procedure, runner.seed)
    job = CountJob(source, tabulated, chosen, running_start, threshold, solve_every, either_way)
    if tags is None and kind is None:
        job = migrated(CountJob, "suggested job", job, runner, level, perfect)
    if shoes is None:
        shoes = COUNTED_SHOES if job.solve_every != 1 and any(job.tags or ()) else SOLVED_SHOES
        if job.solve_every == 1 and is_slow(tabulated):
            shoes //= 10
    indices = check_range(start, shoes, least=1)
    job = replace(job, screened=len(indices) >= _SHOES_TO_REPAY_SCREENS)
    study = job.report(runner.run(job, indices.start, Goal(len(indices))))
    if threshold is not None and not study.result.bets:
        when = " before a round in which the bet was offered" if has_offer else ""
        warnings.warn(
            f"the count never reached {written(threshold)}{when}, so no bet was made", stacklevel=2
        )
    return study
