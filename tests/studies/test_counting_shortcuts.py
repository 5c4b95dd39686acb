"""Each shortcut of a counting study gives the tally of the long way, on every kernel."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from support import LOW_TIE_MAX

import puntobanco as pb
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._engine.pricing.exact.pairs import pair_weights
from puntobanco._engine.pricing.exact.screens import screens
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._engine.running.job import add
from puntobanco._studies.counting import tally
from puntobanco._studies.counting.tally import COUNT_BATCHES, CountSetup

DRAGON7, BANKER = pb.catalogue["dragon7"], pb.catalogue["banker"]
TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
FRESH = np.array([1] * 9 + [4]) / 13
PROCEDURES = [
    pb.Procedure(),
    pb.Procedure(decks=1, burn=0, cut=6, after_cut="finish"),
    pb.Procedure(decks=24, burn=7, cut=11),
]


def three_alike(played):
    return len({card.rank for card in played.cards[:4]}) == 2 and played.player_pair


THREE_ALIKE = pb.Bet("three-alike", [pb.Line(three_alike, pays="140.5", reads="ranks")])


def setup(bet, procedure, tags=None, solve_every=1):
    return CountSetup(ShoeSource(procedure, 5), tabulate(bet), tags, None, None, solve_every)


def tally_of(job, shoes):
    return job.run(shoes, bytearray(1))


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name in first:
        assert np.array_equal(first[name], second[name]), name


def extreme_compositions(decks):
    """Shoes of one, two or three values alone, with few cards or all; and lopsided ones."""
    full, random = (52 * decks * FRESH).round().astype(int), np.random.default_rng(decks)
    kept = [values for size in (1, 2, 3) for values in itertools.combinations(range(10), size)]
    alone = np.array([np.isin(range(10), values) for values in kept])
    shares = random.random((3000, 1)) ** 2 * random.random((3000, 10)) ** random.choice(
        5, (3000, 1)
    )
    counts = [alone * np.minimum(full, most) for most in (2, 3, 6, 400)]
    counts = np.concatenate([*counts, ~alone * full, [full], random.binomial(full, shares)])
    return counts[counts.sum(axis=1) >= 6]


@pytest.mark.parametrize(("bet", "decks"), [(DRAGON7, 8), (BANKER, 24), (LOW_TIE_MAX, 1)])
def test_a_screen_is_within_its_bound_on_extreme_compositions(bet, decks):
    counts = extreme_compositions(decks)
    sizes, exact = counts.sum(axis=1), pb.expected_returns(bet, counts)
    distances = np.sqrt(((counts / sizes[:, None] - FRESH) ** 2 / FRESH).sum(axis=1))
    for degree, screen in zip((2, 4), screens(tabulate(bet), decks), strict=True):
        multisets = itertools.combinations_with_replacement(range(10), degree)
        model = sum(
            float(term) * np.prod([counts[:, v] - m[:i].count(v) for i, v in enumerate(m)], axis=0)
            for term, m in zip(screen.coefficients, multisets, strict=True)
        ) / np.prod([sizes - gone for gone in range(degree)], axis=0)
        bounds = (screen.bounds[sizes] * distances[:, None] ** np.arange(7)).sum(axis=1)
        worst = (np.abs(exact - model) / bounds).max()
        assert 0.2 < worst <= 1  # a bound that was never approached would rule nothing out


@pytest.mark.parametrize(
    ("bet", "procedure"),
    [(DRAGON7, PROCEDURES[0]), (LOW_TIE_MAX, PROCEDURES[1]), (DRAGON7, PROCEDURES[2])],
)
def test_screens_pass_over_no_round_that_is_bet(kernel, bet, procedure):
    job, shoes = setup(bet, procedure), range(3, 3 + 600 // procedure.decks)
    screened = tally_of(job, shoes)
    assert screened["solved_depths"][:, -1].any()
    assert_same(screened, tally_of(replace(job, screened=False), shoes))


@pytest.mark.parametrize(
    ("bet", "procedure", "tags"),
    [
        (pb.catalogue["perfect-pair"], PROCEDURES[0], None),
        (pb.catalogue["tiger-pair"], PROCEDURES[1], (1, -1, 0, 0)),
        (pb.catalogue["player-pair"], PROCEDURES[2], TAGS),
        (THREE_ALIKE, PROCEDURES[0], TAGS),
    ],
)
def test_the_formula_for_pairs_equals_the_program(kernel, monkeypatch, bet, procedure, tags):
    job = setup(bet, procedure, tags)
    assert tally.is_exact(job.bet, pair_weights(job.bet), 52 * procedure.decks)
    by_formula = tally_of(job, range(70))
    monkeypatch.setattr(tally, "pair_weights", lambda bet: None)
    assert_same(by_formula, tally_of(job, range(70)))


def test_a_bet_that_singles_out_a_rank_has_no_formula():
    assert pair_weights(tabulate(pb.Bet("aces", [pb.Line({"player_ranks": "AA"}, pays=9)]))) is None


def test_counting_during_the_next_shuffle_equals_counting_at_once(kernel):
    """Only a task with a whole vector of shoes in each batch leaves its counting until later."""
    job = setup(DRAGON7, pb.Procedure(decks=2), TAGS, solve_every=0)
    small, parts = 15 * COUNT_BATCHES, 17  # in all, enough to move the narrow tally in mid-task
    by_parts = {}
    for part in range(parts):
        by_parts = add(by_parts, tally_of(job, range(part * small, (part + 1) * small)))
    assert_same(tally_of(job, range(parts * small)), by_parts)
