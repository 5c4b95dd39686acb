"""The audit's tests of a shoe's cards: ranks, pairs and places; and continuous shufflers."""

import re

import made_shoes as made
import numpy as np
import pytest
from false_shuffles import rows_of

import puntobanco as pb
from puntobanco._studies.audit.places import place_tests

RANKS, PAIRS, SUITED = "cards of one rank a shoe", "pair rate", "suited rate"
BY_PLACE, STAYED = "chi-square of card by place", "cards in their pack place"
DISTANCE = "distance from pack place"


def figures(log, **options):
    return {each.name: each for each in pb.audit(log, **options).comparisons}


def alarms(log, **options):
    return {name: each.detail for name, each in figures(log, **options).items() if each.alarm}


@pytest.mark.parametrize("names", [made.NAMES, made.RANKS, made.VALUES], ids=range(3))
def test_three_missing_nines_show_in_40_shoes(names):
    detail = alarms(made.log_of(made.short_of_a_rank(40, 1), names))[RANKS]
    words = r"an estimated (\S+) nines \(standard error (\S+)\) are missing from the average shoe: "
    missing, error = map(float, re.match(words, detail).groups())
    assert missing == pytest.approx(3, abs=2 * error)
    assert 0.1 < error < 0.25
    assert not alarms(made.log_of(made.fair(40, 1), names))


def test_the_estimate_is_of_the_whole_shoe_though_only_half_is_dealt():
    log = made.log_of(made.short_of_a_rank(150, 1, missing=["9c", "9d"] * 8), cut=200)
    assert float(alarms(log)[RANKS].split()[2]) == pytest.approx(16, abs=1)


def test_a_ranks_count_has_the_variance_of_drawing_without_replacement():
    """Shoes that straddle batches, and two tables in turn, are each counted whole."""
    log = made.log_of(made.fair(150, 2))
    shoe = log["shoe"].to_numpy()
    drawn = sum(log[f"{side}3"].to_numpy() != "" for side in ("player", "banker"))
    dealt = np.bincount(shoe, 4 + drawn)[1:]
    error = np.sqrt((dealt * (416 - dealt) / 415).sum() * 12 / 169) / 150
    in_turn = np.lexsort((np.arange(len(shoe)) - np.searchsorted(shoe, shoe), (shoe - 1) // 2))
    for each in (log, log.append_column("table", [shoe % 2]).take(in_turn)):
        found = figures(each)[RANKS]
        assert (found.standard_error, found.expected) == pytest.approx((error, dealt.mean() / 13))


def test_ranks_are_not_tested_without_shoes():
    log = made.log_of(made.fair(10, 3))
    assert RANKS not in figures(log.drop_columns("shoe"))
    assert RANKS not in figures(log, continuous=True)


def test_decks_that_are_shuffled_apart_show_in_300_shoes():
    shoes = made.decks_apart(300, 4)
    found = alarms(made.log_of(shoes))
    assert "a shuffle of 8 decks gives 7.47%; decks that are shuffled apart" in found[PAIRS]
    assert "gives 24.82%" in found[SUITED]
    assert "equal values rate" in alarms(made.log_of(shoes, made.VALUES))


def test_the_pair_rate_is_that_of_each_shoes_decks():
    log = made.log_of(made.fair(600, 5, decks=1))
    found = figures(log.append_column("decks", [np.ones(len(log), int)]))
    assert (found[PAIRS].expected, found[SUITED].expected) == pytest.approx((3 / 51, 12 / 51))
    assert not any(each.alarm for each in found.values())


@pytest.mark.parametrize(
    ("maker", "decks", "pack", "figure", "words"),
    [
        (made.naive, 1, made.BY_RANK, BY_PLACE, "cards favour some places"),
        (made.sattolo, 1, made.BY_SUIT, BY_PLACE, "in 0 of 2,000 shoes"),
        (made.naive, 8, made.BY_SUIT, DISTANCE, "As 2s 3s 4s 5s ... Qc Kc"),
        (made.sattolo, 8, made.BY_RANK, STAYED, "Ac Ad Ah As 2c ... Kh Ks"),
    ],
    ids=range(4),
)
def test_a_biased_shuffle_shows_in_2000_raw_shoes(maker, decks, pack, figure, words):
    shoes = maker(2000, 6, decks, pack)
    by_place = np.array([np.bincount(column, minlength=52) for column in shoes.T])
    (found,) = (test for test in place_tests(by_place) if test.name == figure)
    assert found.p_value < 1e-6
    assert words in found.detail


def test_an_audit_of_raw_shoes_tests_cards_by_place():
    assert alarms(made.sattolo(600, 6, decks=1)).keys() >= {BY_PLACE, STAYED}


def test_fair_raw_shoes_stray_by_about_their_standard_errors():
    found = figures(made.fair(1000, 7, decks=1))
    assert not any(each.alarm for each in found.values())
    assert found[BY_PLACE].observed == pytest.approx(51**2, abs=3 * 72)
    assert found[STAYED].standard_error == pytest.approx((1 / 1000) ** 0.5 / 52)  # variance 1
    for name in (STAYED, DISTANCE):  # each is the furthest of 216 orders
        assert (
            1.5 < abs(found[name].observed - found[name].expected) / found[name].standard_error < 4
        )


@pytest.fixture(scope="module")
def continuous_log():
    procedure = pb.Procedure(burn=0, max_rounds=1)
    log = made.table_of(pb.deal(made.fair(4000, 8), procedure=procedure))
    return log.set_column(0, "shoe", [np.arange(len(log)) // 80])


def test_a_continuous_shuffler_passes_once_it_is_stated(continuous_log):
    result = pb.audit(continuous_log)
    assert result.fault_counts["supply"] > 100
    assert "continuous=True" in result.diagnosis
    assert not figures(continuous_log)[RANKS].alarm
    result = pb.audit(continuous_log, continuous=True)
    assert (result.passed, result.diagnosis) == (True, None)
    assert not any(each.alarm for each in result.comparisons)
    assert not any("Supply" in line for line in result.not_checked)


@pytest.mark.parametrize("names", [made.NAMES, made.RANKS, made.VALUES], ids=range(3))
def test_only_uneven_shoes_are_taken_for_a_continuous_shufflers(names):
    rounds = pb.deal(made.fair(400, 8), procedure=pb.Procedure(burn=0, max_rounds=1))
    log = made.table_of(rounds, names).set_column(0, "shoe", [np.arange(400) // 80])
    assert "continuous=True" in pb.audit(log).diagnosis
    shoes = made.fair(10, 8)
    shoes[:, 20:60:5] = pb.Card("9h")  # cards that are really added
    for result in (
        pb.audit(made.log_of(shoes, names)),
        pb.audit(made.log_of(made.fair(5, 8)), decks=6),
    ):
        assert result.fault_counts["supply"] >= 5
        assert "continuous" not in (result.diagnosis or "")


def test_a_row_that_is_logged_twice_is_named_as_the_cause_of_supply_faults():
    rows = rows_of(made.fair(1, 1))
    rows.insert(30, rows[29])
    result = pb.audit(rows)
    assert result.fault_counts["supply"]
    assert result.diagnosis.startswith("Row 31 repeats the round in row 30. ")
    assert "continuous" not in result.diagnosis


def test_a_continuous_shufflers_round_is_still_held_to_its_decks():
    log = [{"shoe": 1, "player": "9h 9h", "banker": "5c 2s", "winner": "player"}]
    assert pb.audit(log, decks=1, continuous=True).fault_counts == {"supply": 1}


@pytest.mark.parametrize("shoe", [{"remove": "9c"}, {"shuffle": "riffle*9"}, {}])
def test_the_report_says_when_its_theory_is_not_for_the_exported_shoe(shoe, tmp_path):
    pb.export(tmp_path / "log.csv", shoes=1, seed=9, procedure=pb.Procedure(**shoe))
    assert ("whole decks" in " ".join(pb.audit(tmp_path / "log.csv").reading)) == bool(shoe)


def test_an_export_says_that_its_shuffler_is_continuous(tmp_path):
    pb.export(tmp_path / "log.csv", shoes=20, seed=9, procedure=pb.Procedure(continuous=True))
    result = pb.audit(tmp_path / "log.csv")
    assert result.passed
    assert any("round by round" in line for line in result.reading)
