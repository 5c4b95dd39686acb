"""`measure`: a user's function of Rounds, summed over blocks."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ..._engine.dealing.blocks import BlockDealer, block_ranges, block_size
from ..._engine.dealing.rounds import Rounds
from ..._engine.dealing.source import ShoeSource
from ..._engine.running.functions import pack_parcel, unpack_parcel
from ..._engine.running.job import Goal, Job, Parcel, RunState, Tally
from ..._engine.running.provenance import provenance
from ..._engine.running.runner import CHECKPOINT_EVERY, ExecutorLike, Interrupted, Progress, Runner
from ..._game.money import Number
from ..._game.procedure import Procedure, check_procedure
from ..._game.stream import check_range
from ..._support.atomic import PathLike
from ..._support.checks import Whole, shown
from ..._support.packing import Json
from .answers import Answer, Statistic, call_checked, check_addable, on_shoes
from .fingerprint import changed_part, fingerprint
from .result import Measurement
from .sums import MEASURE_BATCHES, ExactSums
from .trial import warn_of_wrong_sums
from .witnesses import WitnessBlocks, difference_on_replay


@dataclass(frozen=True)
class MeasureJob(Job[Measurement]):
    """The tally has the ExactSums of `shoes`, of `rounds` and, in `totals`, of each key.

    A run with a checkpoint, and so with a fingerprint, also keeps each key's `witnesses`.
    """

    source: ShoeSource
    block_shoes: int
    function: Statistic | None = None  # a checkpoint has only its fingerprint
    fingerprint: dict[str, str] = field(default_factory=dict)

    study = "measure"
    version = 2

    def settings(self) -> Json:
        return {**self.source.packed(), "block": self.block, "function": self.fingerprint}

    @classmethod
    def from_settings(cls, settings: Json) -> Self:
        source = ShoeSource.unpack(settings)
        return cls(source, int(settings["block"]), None, dict(settings["function"]))

    def difference(self, other: Self) -> str | None:
        if found := Job.difference(replace(self, fingerprint={}), replace(other, fingerprint={})):
            return found
        if name := changed_part(self.fingerprint, other.fingerprint, other.function):
            return f"function, at {shown(name, 120)}"
        return None

    def difference_on_replay(self, state: RunState) -> str | None:
        witnesses, totals = state.tally["witnesses"], state.tally["totals"]
        return difference_on_replay(witnesses, totals, lambda shoes: self.answer(shoes)[1])

    @property
    def block(self) -> int:
        return self.block_shoes

    @property
    def smallest(self) -> int:
        return self.block_shoes

    def answer(self, shoes: range, dealer: BlockDealer | None = None) -> tuple[int, Answer]:
        """The number of rounds in a block, and what the function returns for them."""
        assert self.function is not None
        rounds = (dealer or BlockDealer(self.source)).deal(shoes)
        return len(rounds), call_checked(self.function, rounds, shoes)

    def run(self, indices: range, stop: bytearray) -> Tally:
        tally: Tally = {}
        dealer = BlockDealer(self.source)
        step = MEASURE_BATCHES * self.block  # one block for each batch, which NumPy adds at once
        for edge in range(indices.start - indices.start % self.block, indices.stop, step):
            shoes = range(max(edge, indices.start), min(edge + step, indices.stop))
            part = self._tally_blocks(shoes, dealer, stop)
            if stop[0]:
                break
            tally = self.combine(tally, part) if tally else part
        return tally

    def _tally_blocks(self, indices: range, dealer: BlockDealer, stop: bytearray) -> Tally:
        sizes, answers = [], list[Answer]()
        for shoes in block_ranges(indices, self.source.procedure):
            if stop[0]:
                return {}
            rounds, answer = self.answer(shoes, dealer)
            if answers:
                check_addable(answers[0], answer, on_shoes(shoes))
            sizes.append((shoes, rounds))
            answers.append(answer)
        first, blocks = indices.start // self.block, [shoes for shoes, _ in sizes]
        by_key = {name: [answer[name] for answer in answers] for name in answers[0]}
        witnessed = by_key if self.fingerprint else {}
        return {
            "shoes": ExactSums.of(first, [np.array(len(shoes)) for shoes in blocks]),
            "rounds": ExactSums.of(first, [np.array(rounds) for _, rounds in sizes]),
            "totals": {name: ExactSums.of(first, values) for name, values in by_key.items()},
            "witnesses": {
                name: WitnessBlocks.of(blocks, values) for name, values in witnessed.items()
            },
        }

    def combine(self, first: Tally, second: Tally) -> Tally:
        before, after = first["totals"], second["totals"]
        check_addable(before, after, "from one block to the next")
        earlier, later = first["witnesses"], second["witnesses"]
        both = {name: kept + later[name] for name, kept in earlier.items() if name in later}
        return {
            "shoes": first["shoes"] + second["shoes"],
            "rounds": first["rounds"] + second["rounds"],
            "totals": {name: sums + after[name] for name, sums in before.items()},
            "witnesses": earlier | later | both,
        }

    def report(self, state: RunState, *, partial: bool = False) -> Measurement:
        tally, totals = state.tally, {}
        for name, sums in tally["totals"].items():
            try:
                totals[name] = sums.total()
            except OverflowError:
                raise ValueError(f"the total of {shown(name)} is too large for a float") from None
        return Measurement(
            shoes=state.done,
            rounds=tally["rounds"].total(),
            totals=totals,
            _shoes=tally["shoes"],
            _rounds=tally["rounds"],
            _sums=tally["totals"],
            **provenance(self.source, state, partial),
        )

    def pack_tally(self, tally: Tally) -> Json:
        return {
            "shoes": tally["shoes"].pack(),
            "rounds": tally["rounds"].pack(),
            "totals": [{"name": name, **sums.pack()} for name, sums in tally["totals"].items()],
            "witnesses": [{"name": name, **w.pack()} for name, w in tally["witnesses"].items()],
        }

    def unpack_tally(self, stored: Json) -> Tally:
        witnesses = stored.get("witnesses", [])
        return {
            "shoes": ExactSums.unpack(stored["shoes"]),
            "rounds": ExactSums.unpack(stored["rounds"]),
            "totals": {sums["name"]: ExactSums.unpack(sums) for sums in stored["totals"]},
            "witnesses": {kept["name"]: WitnessBlocks.unpack(kept) for kept in witnesses},
        }

    def check_tally(self, tally: Tally) -> None:
        if tally["shoes"].shape or tally["rounds"].shape or not tally["totals"]:
            raise ValueError("the tally does not fit the settings")
        for name, kept in tally["witnesses"].items():
            if not kept.fits(math.prod(tally["totals"][name].shape), self.block):
                raise ValueError("the witnesses do not fit the totals")

    def parcel(self) -> Parcel:
        return pack_parcel(self.settings(), self.function)

    @classmethod
    def from_parcel(cls, parcel: Parcel) -> Self:
        settings, function = unpack_parcel(parcel)
        return replace(cls.from_settings(settings), function=function)


def measure(
    function: Callable[[Rounds], object],
    *,
    shoes: Whole,
    seed: int | None = None,
    start: Whole = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: Number = CHECKPOINT_EVERY,
    progress: Progress | None = None,
) -> Measurement:
    """Call a function on the `Rounds` of each block of whole shoes, and add up what it returns.

    Args:
        function: Returns sums over the block: a dict of numbers or arrays, with the same keys and
            shapes each time; or one number or array, which is then named "value". Several threads
            call it at once. It is first tried on one block, with a `RuntimeWarning` if what it
            returns is not a sum, or if its arithmetic overflows the columns' bytes.
        shoes: How many shoes to deal.
        seed: 0 to 2^256 - 1. Without one, the checkpoint's is used, or one is drawn and reported.
        start: The index of the first shoe, among the seed's.
        procedure: How shoes are dealt; by default, `Procedure()`.
        threads: By default, all cores. With an executor, the tasks that it can run at once.
        executor: Runs the tasks: any `concurrent.futures.Executor`, or a Dask `Client`.
        checkpoint: A file to save progress to, and to resume from if it exists.
        checkpoint_every: The seconds between saves; by default, 30.
        progress: Called as `progress(done, total)`, in the calling thread, as work finishes.

    Raises:
        Interrupted: On Ctrl-C, with the result so far.

    Examples:
        >>> import puntobanco as pb
        >>> ties = pb.measure(lambda rounds: (rounds.winner == 2).sum(), shoes=20_000, seed=1)
        >>> print(ties.per_round())
        0.09495 ± 0.00029
    """
    if not callable(function):
        raise TypeError(f"function={shown(function)} is not a function of Rounds")
    indices, procedure = check_range(start, shoes, least=1), check_procedure(procedure)
    runner = Runner(seed, threads, executor, checkpoint, checkpoint_every, progress)
    job = MeasureJob(ShoeSource(procedure, runner.seed), block_size(procedure), function)
    try:
        if checkpoint is not None:
            parts = fingerprint(function, lambda: job.answer(range(job.block))[1])
            job = replace(job, fingerprint=parts)
        first_two = itertools.islice(block_ranges(indices, procedure), 2)  # the first may be short
        warn_of_wrong_sums(function, BlockDealer(job.source).deal, max(first_two, key=len))
    except KeyboardInterrupt:
        raise Interrupted from None
    return job.report(runner.run(job, indices.start, Goal(len(indices))))
