"""`shuffle`, `deal` and `resolve`: equal to the mirror, and firm with bad input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import procedures, seeds

import puntobanco as pb

SIZES = st.sampled_from([0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129])
NATURAL = [32, 16, 48, 4, 255, 255]  # 9 5 K 2


@pytest.mark.core
@given(seeds, procedures(), SIZES)
def test_deal_equals_the_mirror(monkeypatch, seed, procedure, count):
    shoes = pb.shuffle(count, decks=procedure.decks, seed=seed)
    wanted = pb.reference.deal(shoes, procedure=procedure)
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        assert pb.deal(shoes, procedure=procedure) == wanted


@pytest.mark.parametrize("card", [12, 36])  # every round a natural; every round six cards
@pytest.mark.parametrize(("after_cut", "cut"), [("finish", 6), ("one-more", 11)])
def test_the_longest_and_the_deepest_shoes(kernel, card, after_cut, cut):
    for burn in range(6):
        procedure = pb.Procedure(decks=24, burn=burn, cut=cut, after_cut=after_cut)
        shoes = np.full((1, 1248), card)
        assert pb.deal(shoes, procedure=procedure) == pb.reference.deal(shoes, procedure=procedure)


@given(seeds, SIZES)
def test_resolve_equals_the_mirror(kernel, seed, count):
    cards = np.random.default_rng(seed).integers(0, 52, (count, 6))
    wanted = pb.reference.resolve(cards)
    assert pb.resolve(cards) == wanted
    cards[np.arange(6) >= wanted.size[:, None]] = 255
    assert pb.resolve(cards) == wanted


def test_any_integer_array_works(engine):
    cards = np.ascontiguousarray(pb.shuffle(40, seed=1)[:, :6])
    frozen = cards.copy()
    frozen.flags.writeable = False
    wide = np.repeat(cards, 2, axis=1)[:, ::2]
    forms = [cards.tolist(), frozen, wide, np.asfortranarray(cards), cards.astype(object)]
    for form in forms + [cards.astype(kind) for kind in ("i1", ">u2", "i8", "u8")]:
        assert engine.resolve(form) == engine.resolve(cards)
    assert len(engine.resolve([])) == len(engine.deal([])) == 0
    assert engine.shuffle(0, seed=1).shape == (0, 416)


def test_rounds_index_like_an_array():
    rounds = pb.deal(pb.shuffle(3, seed=1))
    assert rounds[-1] == list(rounds)[-1] == pb.play_round(rounds[-1].cards)
    assert rounds[rounds.shoe == 0] == pb.deal(pb.shuffle(1, seed=1))
    assert rounds[1:] != rounds[:-1]


@pytest.mark.parametrize("value", [52, 254, 256, 288, -1, -224, 2**64, 2**70, 1.5, 3.0, "Th", None])
def test_a_bad_cell_is_named(engine, value):
    rows = [NATURAL] * 70 + [[*NATURAL[:5], value]]
    with pytest.raises((ValueError, TypeError), match=rf"cards\[70, 5\] is {value!r}"):
        engine.resolve(rows)


@pytest.mark.parametrize("column", range(6))
@pytest.mark.parametrize("row", [0, 40, 99])
def test_no_card_in_a_cell_that_is_used(engine, row, column):
    cards = np.full((100, 6), 36, np.uint8)
    cards[row, column] = 255
    with pytest.raises(ValueError, match=rf"cards\[{row}, {column}\] is 255"):
        engine.resolve(cards)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: e.resolve(NATURAL), r"shape \(6,\)"),
        (lambda e: e.resolve([NATURAL[:5]]), "a row needs 6 cells"),
        (lambda e: e.resolve([NATURAL, [1]]), "differ in length"),
        (lambda e: e.resolve(np.ma.masked_equal([NATURAL], 4)), "masked"),
        (lambda e: e.deal(np.zeros((1, 312), int)), "312 cards is too short"),
        (lambda e: e.deal(np.full((2, 416), 255)), r"shoes\[0, 0\] is 255"),
        (lambda e: e.shuffle(2, seed=1, start=2**64 - 1), "past the last index"),
        (lambda e: e.shuffle(-1, seed=1), "shoes=-1"),
        (lambda e: e.shuffle(1, seed=2**256), "seed="),
        (lambda e: e.shuffle(1, seed=1, decks=25), "decks=25"),
    ],
)
def test_bad_arguments(engine, call, message):
    with pytest.raises(ValueError, match=message):
        call(engine)


def test_an_output_too_big_for_memory(engine):
    with pytest.raises(MemoryError, match="shoes=1000000000000 would take"):
        engine.shuffle(10**12, seed=1)
    with pytest.raises(MemoryError, match="would take"):
        engine.resolve(np.broadcast_to(np.zeros(6, np.uint8), (10**15, 6)))


def test_a_kernel_that_the_cpu_lacks(monkeypatch):
    monkeypatch.setenv("PUNTOBANCO_KERNEL", "altivec")
    with pytest.raises(ValueError, match=r"'altivec' is not a kernel .* plain"):
        pb.shuffle(1, seed=1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cut": 10}, "cut=10 .* at least 11"),
        ({"cut": 5, "after_cut": "finish"}, "at least 6"),
        ({"decks": 1, "cut": 41}, "can take 11 cards"),
        ({"burn": 402}, "can take 402 cards"),
        ({"burn": "all"}, "burn='all'"),
        ({"after_cut": "finsh"}, "did you mean 'finish'"),
        ({"max_rounds": 0}, "max_rounds=0"),
        ({"decks": 6.5}, "not a whole number"),
    ],
)
def test_impossible_procedures(settings, message):
    with pytest.raises(ValueError, match=message):
        pb.Procedure(**settings)
