"""`export`: rounds in bulk, streamed to a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from .._engine.arrays import index_array
from .._engine.dealing.columns import LabelledColumn, numbers, round_columns
from .._engine.dealing.dealt import SeededShoes
from .._engine.dealing.rounds import Rounds
from .._engine.dealing.source import ShoeSource
from .._engine.pricing.tables.tabulate import TabulatedBet, tabulate_any
from .._engine.running.runner import Progress
from .._game.cards import DECK, RANKS
from .._game.catalogue import BetsLike, catalogue, find_bets
from .._game.composition import starting_counts
from .._game.money import decimal_places, written
from .._game.procedure import Procedure, check_procedure, most_rounds
from .._game.stream import check_range, seed_or_new
from .._support.atomic import PathLike, writing
from .._support.checks import Whole, about, flag, one_of, whole
from .origin import Origin, write_origin
from .writers import WRITERS, Batch

NET = "net_"  # and a bet's name: what a unit on it won
MULTIPLIER = "multiplier_"  # and the name of a bet with multipliers: its M
UNSEEN = "unseen_"
_ROUNDS_A_BATCH, _MAX_SHOES_A_BATCH = 2**18, 2**15


def export(
    path: PathLike,
    *,
    shoes: Whole | None = None,
    rounds: Whole | None = None,
    bets: BetsLike = (),
    unseen: bool = False,
    seed: int | None = None,
    start: Whole = 0,
    procedure: Procedure | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Origin:
    """Write the rounds that `simulate` would play to a file, a row each, in constant memory.

    Args:
        path: Ends in .csv, .jsonl or .parquet. The file appears only when it is whole.
        shoes: Write this many shoes.
        rounds: Or exactly this many rounds.
        bets: Each adds a column of what a unit on it won. A bet with multipliers adds a second,
            of the product that it was paid by.
        unseen: Whether to add the cards of each rank not yet shown before the round.
        seed: 0 to 2^256 - 1. Without one, one is drawn and reported.
        start: The index of the first shoe, among the seed's.
        procedure: How shoes are dealt; by default, `Procedure()`.
        overwrite: Whether a file that exists may be replaced.
        progress: Called as `progress(done, total)`, in shoes or in rounds, whichever was given.

    Returns:
        What makes the same rounds again. The file carries it too.
    """
    write = WRITERS[one_of("file ending", Path(path).suffix, WRITERS)]
    if (shoes is None) == (rounds is None):
        raise ValueError("give exactly one of shoes and rounds")
    indices = check_range(start, 1 if shoes is None else shoes, least=1)
    origin = Origin(
        seed_or_new(seed),
        indices.start,
        check_procedure(procedure),
        None if shoes is None else len(indices),
        None if rounds is None else whole("rounds", rounds, 1, 10**18),
    )
    with about("cannot write the cards"):
        starting_counts(origin.procedure, DECK)  # raises if a removed card has no suit
    chosen = find_bets(bets)
    changed = [bet.name for bet in chosen if catalogue.get(bet.name, bet) != bet]
    unchanged = [bet.name for bet in chosen if bet.name not in changed]
    batches = _batches(origin, list(map(tabulate_any, chosen)), flag("unseen", unseen), progress)
    with writing(path, overwrite=overwrite) as file:
        write(file, batches, write_origin(origin, changed, unchanged))
    return origin


def _batches(
    origin: Origin, bets: Sequence[TabulatedBet], unseen: bool, progress: Progress | None
) -> Iterator[Batch]:
    source = ShoeSource(origin.procedure, origin.seed)
    done, total = 0, origin.shoes or origin.rounds or 0
    first, most = origin.start, most_rounds(origin.procedure)
    while done < total:
        wanted = total - done if origin.shoes else -((done - total) // most)
        count = min(wanted, _ROUNDS_A_BATCH // most, _MAX_SHOES_A_BATCH)
        whole = SeededShoes(source, index_array(check_range(first, count)))
        dealt = Rounds._of(whole)[: None if origin.shoes else total - done]
        places = np.arange(count).repeat(np.diff(whole.offsets))[: len(dealt)]
        batch = {
            "shoe": LabelledColumn(places, index_array(range(first, first + count))),
            "round": numbers(dealt.round),
            **round_columns(vars(dealt)),
        }
        if unseen:
            counts = dealt.unseen().T
            batch |= {f"{UNSEEN}{r}": numbers(n) for r, n in zip(RANKS, counts, strict=True)}
        for bet in bets:
            labels = np.array([written(award.pays) for award in bet.awards], np.bytes_)
            awards = whole.awards(bet)[: len(dealt)]
            batch[NET + bet.name] = LabelledColumn(awards, labels, decimal_places(bet.scale))
            if bet.multipliers is not None:
                products = np.array([award.multiplier for award in bet.awards], np.int64)
                batch[MULTIPLIER + bet.name] = LabelledColumn(awards, products)
        yield batch
        first, done = first + count, done + (count if origin.shoes else len(dealt))
        if progress is not None:
            progress(done, total)
