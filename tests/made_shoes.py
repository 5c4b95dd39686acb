"""Shoes that are shuffled badly or short of cards, and their logs. Each maker is seeded.

A maker gives an array of card bytes with a shoe in each row, which `pb.audit` takes as raw shoes.
`log_of` deals such shoes, and gives the table of rounds that a casino would have.
"""

import numpy as np
import pyarrow as pa

import puntobanco as pb

NAMES = np.array([str(pb.Card(byte)) for byte in range(52)] + [""])
RANKS = np.array([name[:1] for name in NAMES])
VALUES = np.array([str(pb.Card(byte).value) for byte in range(52)] + [""])

BY_RANK = np.arange(52)  # Ac Ad Ah As 2c ...
BY_SUIT = BY_RANK.reshape(13, 4).T[[3, 2, 1, 0]].ravel()  # As 2s ... Ks Ah ...


def fair(shoes, seed, decks=8):
    return pb.shuffle(shoes, decks=decks, seed=seed)


def short_of_a_rank(shoes, seed, decks=8, missing=("9c", "9d", "9h")):
    """Each row is shorter than a whole shoe by the cards that are `missing`."""
    pool = list(range(52)) * decks
    for card in missing:
        pool.remove(pb.Card(card))
    return np.random.default_rng(seed).permuted(np.tile(np.uint8(pool), (shoes, 1)), axis=1)


def decks_apart(shoes, seed, decks=8):
    """Each deck is shuffled alone, and the decks are stacked."""
    return pb.shuffle(shoes * decks, decks=1, seed=seed).reshape(shoes, -1)


def naive(shoes, seed, decks=8, pack=BY_SUIT):
    """Each place is swapped with any place, where Fisher and Yates take one not yet fixed."""
    size = 52 * decks
    return _swapped(shoes, seed, np.tile(pack, decks), [(at, size) for at in range(size)])


def sattolo(shoes, seed, decks=8, pack=BY_SUIT):
    """Fisher and Yates's shuffle, but no place is ever swapped with itself."""
    swaps = [(at, at) for at in range(52 * decks - 1, 0, -1)]
    return _swapped(shoes, seed, np.tile(pack, decks), swaps)


def _swapped(shoes, seed, start, swaps):
    """For each place and limit in `swaps`, the place is swapped with any under the limit."""
    random, rows = np.random.default_rng(seed), np.arange(shoes)
    cards = np.tile(np.uint8(start), (shoes, 1))
    for place, limit in swaps:
        other = random.integers(limit, size=shoes)
        cards[:, place], cards[rows, other] = cards[rows, other], cards[:, place].copy()
    return cards


def log_of(shoes, names=NAMES, **procedure):
    """An Arrow table of the shoes' rounds, with cards written as `names` has them.

    In a shoe that is short of cards, the cut card is still counted from the back.
    """
    decks = -(-shoes.shape[1] // 52)
    lacking = 52 * decks - shoes.shape[1]
    if lacking:  # the missing cards go behind the cut card, where they are never dealt
        counts = decks - np.bincount(shoes[0], minlength=52)
        behind = np.repeat(np.arange(52, dtype=np.uint8), counts)
        shoes = np.hstack([shoes, np.tile(behind, (len(shoes), 1))])
    cut = procedure.pop("cut", 14) + lacking
    return table_of(
        pb.deal(shoes, procedure=pb.Procedure(decks=decks, cut=cut, **procedure)), names
    )


def table_of(rounds, names=NAMES):
    columns = {"shoe": np.asarray(rounds.shoe) + 1}
    for side in ("player", "banker"):
        cards = np.minimum(getattr(rounds, f"{side}_cards"), 52)
        columns |= {f"{side}{at + 1}": names[cards[:, at]] for at in range(3)}
    return pa.table(columns | {"winner": np.array(["player", "banker", "tie"])[rounds.winner]})
