import hashlib
import itertools
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import STREAM, seeds, starts

import puntobanco as pb
from puntobanco._game.stream import words


def test_the_first_block_of_chacha8():
    block = struct.pack("<16I", *itertools.islice(words(0, 0), 16))
    assert block.hex() == STREAM["chacha8_zero_key_zero_nonce_block0"]


@pytest.mark.parametrize("case", STREAM["shoes"], ids=lambda case: case["sha256"][:8])
def test_known_shoes(engine, case):
    shoe = engine.shuffle(1, decks=case["decks"], seed=int(case["seed"]), start=int(case["index"]))[
        0
    ]
    assert " ".join(str(pb.Card(card)) for card in shoe[:12]) == case["first_cards"]
    assert hashlib.sha256(shoe.tobytes()).hexdigest() == case["sha256"]


@pytest.mark.parametrize("case", STREAM["simulations"], ids=lambda case: case["rounds"])
def test_known_simulations(kernel, case):
    procedure = pb.Procedure(**{key: case[key] for key in ("decks", "burn", "cut", "after_cut")})
    run = pb.simulate(shoes=case["shoes"], seed=int(case["seed"]), procedure=procedure)
    assert run.rounds == case["rounds"]
    assert {side.name.lower(): won for side, won in run.wins.items()} == case["wins"]


def test_a_discarded_word_in_every_lane(kernel):
    wanted = pb.reference.shuffle(1, seed=1, start=3090)[0]
    for lane in range(64):
        assert np.array_equal(pb.shuffle(64, seed=1, start=3090 - lane)[lane], wanted)


@pytest.mark.core
@settings(max_examples=15)
@given(seeds, starts, st.integers(1, 24), st.sampled_from([1, 15, 16, 17, 31, 33, 63, 64, 65]))
def test_every_kernel_equals_the_mirror(monkeypatch, seed, start, decks, shoes):
    wanted = pb.reference.shuffle(shoes, decks=decks, seed=seed, start=start)
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        assert np.array_equal(pb.shuffle(shoes, decks=decks, seed=seed, start=start), wanted)


def by_position(shoes):
    """The p-value of card by position. Each shoe is a permutation, hence the correction."""
    counts = np.stack([np.bincount(column, minlength=52) for column in shoes.T])
    size = shoes.shape[1]
    statistic = stats.chisquare(counts, axis=None).statistic * (size - 1) / size
    return stats.chi2.sf(statistic, 51 * (size - 1))


def by_neighbours(shoes, place):
    """The p-value of the pair of cards at `place` and the next."""
    decks = shoes.shape[1] // 52
    counts = np.bincount(52 * shoes[:, place].astype(int) + shoes[:, place + 1], minlength=52 * 52)
    ways = (decks * (decks - np.eye(52))).ravel()
    if counts[ways == 0].any():
        return 0
    return stats.chisquare(counts[ways > 0], ways[ways > 0] / ways.sum() * len(shoes)).pvalue


@pytest.mark.parametrize("decks", [1, 8])
def test_the_shuffle_is_uniform(decks):
    shoes = pb.shuffle(100_000, decks=decks, seed=2)
    assert by_position(shoes) > 1e-3
    for place in (0, 1, 31, 52 * decks - 2):  # within a word, across words and blocks, the last
        assert by_neighbours(shoes, place) > 1e-3


def test_the_uniformity_tests_catch_biased_shuffles():
    generator, rows = np.random.default_rng(2), np.arange(100_000)
    shoes = np.tile(np.arange(52, dtype=np.uint8), (len(rows), 1))
    for place in range(52):  # the classic mistake: swap with any card, not only later ones
        other = generator.integers(0, 52, len(rows))
        shoes[rows, place], shoes[rows, other] = shoes[rows, other], shoes[rows, place]
    assert by_position(shoes) < 1e-9

    shoes = pb.shuffle(len(rows), decks=1, seed=2)
    shoes[:1000] = (np.arange(52) + generator.integers(0, 52, (1000, 1))) % 52  # 1% only cut
    assert by_position(shoes) > 1e-3
    assert by_neighbours(shoes, 0) < 1e-3
