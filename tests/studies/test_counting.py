import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from slow_counting import assert_same_bets, slow_counts, slow_expectations, slow_pays
from support import DATA, LOW_TIE_MAX, procedures, seeds, z_score

import puntobanco as pb

DRAGON_TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
TIGER_TAGS = (0, 0, -1, -1, -1, -2, 1, 2, 2, 0)


@pytest.mark.filterwarnings("ignore:the count never", "ignore:these tags are unbalanced")
@settings(max_examples=12)
@given(
    seeds,
    procedures(decks=(1, 2, 8)),
    st.sampled_from(
        [*map(pb.catalogue.get, ["banker", "perfect-pair", "tiger-pair"]), LOW_TIE_MAX]
    ),
    st.lists(st.integers(-3, 3) | st.integers(-30, 30), min_size=10, max_size=10),
    st.fractions(-6, 6, max_denominator=3),
    st.none() | st.integers(-5, 5),
)
def test_the_core_bets_as_a_slow_counter(
    kernel, seed, procedure, bet, tags, trigger, running_start
):
    shoes = pb.shuffle(20, decks=procedure.decks, seed=seed)
    count = {"tags": tags, "trigger": trigger, "running_start": running_start}
    study = pb.count(bet, shoes=20, seed=seed, procedure=procedure, **count)
    assert_same_bets(study.result, slow_pays(bet, shoes, procedure, **count), 20)


def test_a_count_exactly_on_the_trigger_bets():
    shoes, procedure = pb.shuffle(100, seed=1), pb.Procedure()
    counts = [count for shoe in shoes for count, _ in slow_counts(shoe, procedure, DRAGON_TAGS)]
    assert counts.count(4) > 0
    on, over = (
        pb.count("dragon7", tags=DRAGON_TAGS, trigger=trigger, shoes=100, seed=1).result.bets
        for trigger in (4, "4.000000000000000001")
    )
    assert (on, on - over) == (sum(count >= 4 for count in counts), counts.count(4))


@pytest.mark.core
@pytest.mark.parametrize("bet", [pb.catalogue["dragon7"], pb.catalogue["banker-pair"], LOW_TIE_MAX])
@pytest.mark.parametrize(
    "procedure", [pb.Procedure(), pb.Procedure(decks=2, burn=3, cut=6, after_cut="finish")]
)
def test_perfect_play_bets_as_a_slow_solver(monkeypatch, bet, procedure):
    shoes = pb.shuffle(12, decks=procedure.decks, seed=3)
    evs = [ev for shoe in shoes for ev in slow_expectations(bet, shoe, procedure)]
    counts = [count for shoe in shoes for count, _ in slow_counts(shoe, procedure, DRAGON_TAGS)]
    positive = [ev for ev in evs if ev > 0]
    taken = sum(ev for ev, count in zip(evs, counts, strict=True) if count >= 1)
    studies = []
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        options = {"perfect": True, "shoes": 12, "seed": 3, "procedure": procedure}
        assert_same_bets(pb.count(bet, **options).result, positive, 12)
        studies.append(pb.count(bet, tags=DRAGON_TAGS, trigger=1, **options))
    assert studies[0].efficiency.value == pytest.approx(float(taken / sum(positive)), rel=1e-4)
    assert all(study == studies[0] for study in studies)


def test_no_decision_sees_a_card_not_yet_shown():
    """Many one-deck shoes share their shown card and first round, and differ in all the rest.

    The count before the second round, and its expectation, may depend only on what they share.
    """
    one, two = (pb.Procedure(decks=1, max_rounds=rounds) for rounds in (1, 2))
    shoes = pb.shuffle(30_000, decks=1, seed=1)
    first = pb.deal(shoes, procedure=one)
    shown = [
        tuple(sorted(c.value for c in (pb.Card(s[0]), *r.cards)))
        for s, r in zip(shoes, first, strict=True)
    ]
    for wanted, _ in Counter(shown).most_common(2):
        seen, futures = set(), set()
        for index in [index for index, cards in enumerate(shown) if cards == wanted][:8]:
            options = {"tags": DRAGON_TAGS, "perfect": True, "shoes": 1, "seed": 1, "start": index}
            before, after = (
                pb.count(pb.catalogue["dragon7"].with_pays(99), procedure=p, **options)
                for p in (one, two)
            )
            early, late = before.by_count(), after.by_count()
            count = next(c for c in late if late[c].bets > early[c].bets)
            seen.add(
                (count, after.ceiling.units_per_shoe.value - before.ceiling.units_per_shoe.value)
            )
            futures.add(shoes[index, 12:].tobytes())
        assert (len(seen), len(futures)) == (1, 8)
        assert seen.pop()[1] > 0


@pytest.mark.parametrize("after_cut", ["finish", "one-more"])
def test_one_run_answers_for_other_triggers_and_cuts(after_cut):
    def run(trigger, cut):
        procedure = pb.Procedure(cut=cut, after_cut=after_cut)
        return pb.count(
            "dragon7",
            tags=DRAGON_TAGS,
            trigger=trigger,
            perfect=True,
            shoes=600,
            seed=2,
            procedure=procedure,
        )

    study = run(4, 14)
    for trigger, cut in [(2, 14), (5, 52), (-3, 208)]:
        again = run(trigger, cut)
        assert (study.at(trigger=trigger, cut=cut), study.ceiling_at(cut=cut)) == (
            again.result,
            again.ceiling,
        )
    for cut in (15, 37, 90):
        asked, again = study.at(trigger=3, cut=cut), run(3, cut).result
        assert (asked.rounds, asked.bets) == (again.rounds, again.bets)
        assert asked.units_per_shoe.value == again.units_per_shoe.value
        assert asked.units_per_shoe.standard_error == pytest.approx(
            again.units_per_shoe.standard_error, rel=0.2
        )
    with pytest.raises(ValueError, match="cut=13 is out of range"):
        study.at(cut=13)


def test_a_picked_trigger_is_free_of_bias():
    """Tags that know nothing, on a fair bet: the best trigger looks good, and wins nothing."""
    edge = pb.odds("tie").bets["tie"].hit_rate
    fair = pb.catalogue["tie"].with_pays((1 / edge - 1).limit_denominator(10**6))
    options = {
        "tags": (1, -1, 0, 0, 0, 0, 0, 0, 0, 0),
        "shoes": 256,
        "procedure": pb.Procedure(max_rounds=20),
    }
    studies = [pb.count(fair, seed=seed, threads=1, **options) for seed in range(200)]
    honest = [study.result.units_per_shoe.value for study in studies]
    naive = [
        study.at(trigger=study.trigger).units_per_shoe.value if study.trigger is not None else 0
        for study in studies
    ]
    error = np.std(honest) / math.sqrt(len(honest))
    assert abs(np.mean(honest)) < 3 * error < np.mean(naive)


def test_published_dragon_7():
    study = pb.count("dragon7", tags=DRAGON_TAGS, trigger=4, shoes=3_000_000, seed=1)
    assert study.result.bet_frequency.value == pytest.approx(0.09163, abs=0.0003)
    assert abs(z_score(study.result.average_edge, 0.08032)) < 3
    assert abs(z_score(study.result.units_per_shoe, 0.597)) < 3

    result = study.result
    mean, variance = result.units_per_100_rounds.value / 100, result.sd.value**2
    assert result.sd.value == pytest.approx(math.sqrt(0.09163 * (39 * 1.08032 + 0.88)), rel=0.02)
    assert (
        result.n0.value
        == pytest.approx(variance / mean**2)
        == pytest.approx(1e6 / result.score.value)
    )
    assert math.exp(-2 * mean * result.bankroll("5%").value / variance) == pytest.approx(0.05)


def test_published_big_tiger():
    result = pb.count("big-tiger", tags=TIGER_TAGS, trigger=8, shoes=3_000_000, seed=1).result
    assert result.bet_frequency.value == pytest.approx(0.03536, abs=0.0002)
    assert abs(z_score(result.average_edge, 0.07227)) < 3
    assert abs(z_score(result.units_per_100_rounds, 0.256)) < 3


def test_published_effects_of_removal():
    effects = pb.effects_of_removal(pb.load_bets(DATA / "formats/bets-1.toml")["lucky6-23"])
    assert [round(10**6 * effect) for effect in effects] == [
        -329,
        -323,
        -1131,
        -393,
        -278,
        -5386,
        3907,
        3537,
        2838,
        -611,
    ]
    assert sum(effects) + 3 * effects[9] == 0


@pytest.mark.parametrize("bet", ["dragon7", "banker", "tie"])
def test_suggested_tags_are_the_best_of_their_level(bet):
    by_rank = [*range(10), 9, 9, 9]
    effects = np.array(pb.effects_of_removal(bet), float)[by_rank]
    every = np.array(list(itertools.product((-1, 0, 1), repeat=10)))[:, by_rank]
    balanced = every[(every.sum(axis=1) == 0) & every.any(axis=1)]
    best = (balanced @ effects / np.linalg.norm(balanced, axis=1)).max() / np.linalg.norm(effects)
    found = [pb.betting_correlation(bet, pb.suggest_tags(bet, level=level)) for level in (1, 2, 5)]
    assert found[0] == pytest.approx(best)
    assert found == sorted(found)


def test_standard_errors_match_the_spread_between_seeds():
    options = {"tags": DRAGON_TAGS, "trigger": 4, "shoes": 1000, "threads": 1}
    results = [pb.count("dragon7", seed=seed, **options).result for seed in range(200)]
    for name in ("bet_frequency", "average_edge", "units_per_shoe", "sd"):
        estimates = [getattr(result, name) for result in results]
        stated = np.mean([estimate.standard_error for estimate in estimates])
        assert stated == pytest.approx(np.std([estimate.value for estimate in estimates]), rel=0.15)


def test_too_few_winning_bets_give_no_variance():
    study = pb.count("dragon7", shoes=2000, seed=1)  # its 16 solved shoes have no Dragon 7
    assert study.ceiling.units_per_shoe.standard_error > 0
    assert study.ceiling.sd.value is study.ceiling.bankroll("5%").value is None
    assert study.at(trigger=25).average_edge.standard_error is None


def test_the_whole_study_from_a_name(cli, tmp_path):
    words = ["count", "--bet", "dragon7", "--shoes", "1e6", "--seed", "1"]
    data = cli.json(*words, "--plot", tmp_path / "count.png")
    assert (tuple(data["tags"]), data["trigger_picked"], data["solved_shoes"]) == (
        DRAGON_TAGS,
        True,
        7875,
    )
    assert data["trigger"] in (4, 5)
    assert 0.7 < data["efficiency"] < 1
    assert [row["cut"] for row in data["by_cut"]][:3] == [14, 26, 52]
    assert (tmp_path / "count.png").read_bytes().startswith(b"\x89PNG")
    assert "of the ceiling" in cli.text(*words)


@pytest.mark.filterwarnings("always")
def test_warnings(cli):
    words = ["count", "--bet", "tie", "--shoes", "100", "--json"]
    done = cli.run(*words, "--tags=1,1,1,1,0,0,0,0,0,-1", "--trigger", "5000")
    assert "never reached 5000" in done.stderr
    data = json.loads(done.stdout)
    assert (data["bet_frequency"], data["average_edge"], data["n0"]) == (0, None, None)
    assert "unbalanced (+4 a deck)" in cli.run(*words, "--tags=1,0,0,0,0,0,0,0,0,0").stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--bet tie --tags=1,2,3", "10 tags, for A, 2, ..., 9, T, but got 3"),
        ("--bet tie --tags=0,0,0.5,0,0,0,0,0,0,0", "--tags takes whole numbers"),
        ("--bet tie --tags=0,0,1e9,0,0,0,0,0,0,0", "the tag for 3=1000000000 is out of range"),
        ("--bet tie --trigger nan", "trigger='nan' is not a number"),
        ("--bet tie --risk-of-ruin 5", "write 5% or 0.05"),
        ("--bet tie --plot a.bmp", "unknown file ending"),
        ("--bet tie --kind pips", "unknown kind 'pips'"),
        ("--bet tie --kind suit", "a count by suit cannot see bet 'tie'"),
        ("--bet tie --kind rank --tags=1,-1", "a count by rank takes 13 tags, but got 2"),
        ("", "name one bet"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli.error("count", *words.split())
