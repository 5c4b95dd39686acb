"""The audit finds repeated runs, pack order and too few riffles, and says where."""

import itertools
import json
import math
import re

import numpy as np
import pytest
from false_shuffles import PACK_ORDERS, picked_up, riffled_in_turn, rows_of, with_slug, write

import puntobanco as pb
from puntobanco._studies.audit import discards, riffles, runs, shuffles
from puntobanco._studies.audit.auditor import batches
from puntobanco._studies.audit.dealt import Collector
from puntobanco._support.display import json_of

REPEATS, PACK, ORDER = "repeated runs", "runs in pack order", "order kept between shoes"


@pytest.fixture
def figures(tmp_path):
    """The audit's comparisons of order, by name."""

    def audit(rows, **options):
        found = pb.audit(write(tmp_path / "log.csv", rows), **options).comparisons
        return {each.name: each for each in found if each.name in (REPEATS, PACK, ORDER)}

    return audit


def alarms(found):
    return [name for name, each in found.items() if each.alarm]


def without(rows, *names):
    return [{name: cell for name, cell in row.items() if name not in names} for row in rows]


def slugged(length, at=200, count=6, seed=1):
    """The last shoe has `length` cards from the second."""
    shoes = pb.shuffle(count, seed=seed)
    shoes[-1] = with_slug(shoes[-1], shoes[1, 100 : 100 + length], at)
    return shoes


def copied(count=6):
    shoes = pb.shuffle(count, seed=2)
    shoes[-1] = shoes[1]
    return shoes


def rounds_with(rows, shoe, first, last):
    """The numbers of the rounds that hold a shoe's cards `first` and `last`, with no burn."""
    hands = [f"{r['player_cards']} {r['banker_cards']}" for r in rows if r["shoe"] == shoe]
    ends = np.cumsum([len(hand.split()) for hand in hands])
    return "-".join(map(str, np.searchsorted(ends, [first, last], "right") + 1))


@pytest.mark.parametrize("gives", ["cards", "ranks", "points", "winners"])
def test_a_fair_log_raises_no_alarm_and_lists_the_tests_that_it_allows(figures, gives):
    found = figures(rows_of(pb.shuffle(30, seed=3), gives))
    assert list(found) == ([REPEATS] if gives == "winners" else [REPEATS, PACK, ORDER])
    assert [(each.alarm, each.detail) for each in found.values()] == [(False, "")] * len(found)


def test_a_test_that_cannot_be_made_is_neither_listed_nor_a_gap(figures):
    rows = rows_of(pb.shuffle(1, seed=3))
    assert list(figures(rows)) == [REPEATS, PACK]
    assert figures(rows[:3]) == {}
    assert pb.audit(rows).not_checked == pb.audit(rows[:3]).not_checked


@pytest.mark.parametrize("at", range(200, 205))
def test_a_slug_is_named_by_its_shoes_and_rounds_wherever_in_a_round_it_starts(figures, at):
    shoes = slugged(24, at)
    assert shoes[5, at - 1] != shoes[1, 99]
    assert shoes[5, at + 24] != shoes[1, 124]
    rows = rows_of(shoes, procedure=pb.Procedure(burn=0))
    later, sooner = rounds_with(rows, 6, at, at + 23), rounds_with(rows, 2, 100, 123)
    expected = f"shoe 6, rounds {later}, repeats 24 cards of shoe 2 (rounds {sooner})"
    found = figures(rows)
    assert (alarms(found), found[REPEATS].observed) == ([REPEATS], 1)
    assert found[REPEATS].detail == expected


@pytest.mark.parametrize(("gives", "length"), [("cards", 20), ("ranks", 32), ("points", 32)])
def test_the_sparsest_index_misses_no_run_of_the_promised_length(
    figures, monkeypatch, gives, length
):
    monkeypatch.setattr(runs, "_SPARSER_EVERY", 1)
    monkeypatch.setattr(runs, "_CHUNK", 97)
    shoes = pb.shuffle(80, seed=4)
    for shoe in range(40):
        shoes[40 + shoe] = with_slug(shoes[40 + shoe], shoes[shoe, 50 : 50 + length], 100 + shoe)
    found = figures(rows_of(shoes, gives))[REPEATS]
    assert found.detail.endswith("those are the longest of 40 such runs, in 40 shoes")


SWEEPS = {"dealt": "as dealt", "player": "Player's hand first", "banker": "Banker's hand first"}
TURNS = {
    (1, 1): "",
    (-1, 1): ", with each round's cards reversed",
    (-1, -1): ", with the whole pile reversed",
    (1, -1): ", with the last round first",
}
OTHER_PICKUPS = list(itertools.product(SWEEPS, TURNS))[1:]


@pytest.mark.parametrize(("first", "turn"), OTHER_PICKUPS)
def test_a_slug_is_found_and_named_in_the_order_in_which_it_was_picked_up(figures, first, turn):
    shoes = pb.shuffle(3, seed=17)
    pile = picked_up(shoes[0], first, *turn)
    shoes[2] = with_slug(shoes[2], pile[100:124], 200)
    assert (shoes[2, [199, 224]] != pile[[99, 124]]).all()
    rows = rows_of(shoes, procedure=pb.Procedure(burn=0))
    source = (100, 123) if turn[1] == 1 else (len(pile) - 124, len(pile) - 101)
    assert figures(rows)[REPEATS].detail == (
        f"shoe 3, rounds {rounds_with(rows, 3, 200, 223)}, repeats 24 cards of shoe 1 "
        f"(rounds {rounds_with(rows, 1, *source)}), picked up {SWEEPS[first]}{TURNS[turn]}"
    )


@pytest.mark.parametrize(("gives", "length"), [("cards", 20), ("ranks", 32), ("points", 32)])
def test_no_picked_up_run_of_the_promised_length_is_missed_or_counted_twice(
    figures, monkeypatch, gives, length
):
    """Two tables take turns, and each shoe has a run of its table's last shoe but one."""
    monkeypatch.setattr(discards, "_ROUNDS_AT_ONCE", 130)
    monkeypatch.setattr(discards, "_SPAN", 260)
    shoes = pb.shuffle(26, seed=18)
    for shoe, (first, turn) in enumerate(OTHER_PICKUPS * 2, 4):
        slug = picked_up(shoes[shoe - 4], first, *turn)[20 + shoe :][:length]
        shoes[shoe] = with_slug(shoes[shoe], slug, 180 + shoe)
    rows = rows_of(shoes, gives, pb.Procedure(burn=0))
    found = figures([{"table": row["shoe"] % 2, **row} for row in rows])[REPEATS]
    assert found.detail.endswith("those are the longest of 22 such runs, in 22 shoes")


@pytest.mark.parametrize(("first", "way"), [("banker", 1), ("dealt", -1)])
@pytest.mark.parametrize("lacks", [[], ["shoe", "round"]])
def test_a_whole_shoe_dealt_again_from_its_discards_is_one_run(figures, first, way, lacks):
    shoes = pb.shuffle(3, seed=19)
    shoes[2] = with_slug(shoes[2], picked_up(shoes[0], first, way, way), 0)
    rows = rows_of(shoes, "points", pb.Procedure(burn=0))
    found = figures(without(rows, *lacks))[REPEATS]
    assert found.observed == 1
    assert re.search(r"repeats 4\d\d point values of .*, picked up", found.detail)


def test_a_chance_copy_of_a_few_point_values_does_not_hide_a_picked_up_run(figures):
    shoes = pb.shuffle(3, seed=21)
    slug = picked_up(shoes[0])[100:132]
    shoes[2] = with_slug(shoes[2], slug, 200)
    parts = [np.append(slug[at : at + 12], shoes[1, at]) for at in range(0, 21, 5)]
    shoes[1] = with_slug(shoes[1], np.concatenate(parts), 100)
    found = figures(rows_of(shoes, "points", pb.Procedure(burn=0)))[REPEATS]
    assert found.detail.startswith("shoe 3, ")


def test_point_values_that_are_listed_again_are_not_taken_for_discards(figures):
    """Picking a round up leaves some of its cards in place, and many point values are equal."""
    rows = wagers(rows_of(pb.shuffle(20, seed=20), "points"), "AB", by_patron=True)
    assert figures(rows)[REPEATS].p_value == figures(without(rows, "shoe"))[REPEATS].p_value == 1


@pytest.mark.parametrize("gives", ["cards", "ranks", "points", "winners"])
def test_a_shoe_dealt_twice_is_found_in_a_log_of_two_shoes(figures, gives):
    rows = rows_of(pb.shuffle(1, seed=5).repeat(2, axis=0), gives)
    last = rows[-1]["round"]
    pattern = rf"shoe 2, rounds 1-{last}, repeats \d+ [a-z ]+ of shoe 1 \(rounds 1-{last}\)"
    assert re.fullmatch(pattern, figures(rows)[REPEATS].detail)


@pytest.mark.parametrize("gives", ["cards", "ranks"])
def test_a_shoe_of_one_deck_dealt_twice(figures, gives):
    shoes = pb.shuffle(100, decks=1, seed=5)
    shoes[70] = shoes[3]
    assert figures(rows_of(shoes, gives), decks=1)[REPEATS].detail.startswith("shoe 71, ")


@pytest.mark.parametrize("order", PACK_ORDERS)
@pytest.mark.parametrize(("decks", "gives"), [(1, "cards"), (1, "ranks"), (8, "points")])
def test_one_shoe_in_any_pack_order(figures, order, decks, gives):
    rows = rows_of(np.tile(PACK_ORDERS[order], (1, decks)), gives)
    found = figures(rows, decks=decks)
    assert re.match(r"shoe 1, rounds \d+-\d+, has \d+ [a-z ]+ in pack order", found[PACK].detail)


def test_decks_that_all_have_one_unusual_order_repeat_within_the_shoe(figures):
    found = figures(rows_of(np.tile(pb.shuffle(1, decks=1, seed=6), 8)))
    assert alarms(found) == [REPEATS]
    assert found[REPEATS].detail.endswith(", as unshuffled decks do")


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_up_to_four_riffles_show_in_twenty_shoes(figures, count):
    found = figures(rows_of(riffled_in_turn(20, count, seed=7)))[ORDER]
    assert found.p_value < 1e-20
    assert found.observed > 0.5 + 10 * found.standard_error
    assert found.detail.startswith("from shoe 1 to shoe 20, neighbouring cards")


def test_riffles_are_followed_table_by_table_and_the_table_is_named(figures):
    tables = {"Jade": pb.shuffle(20, seed=8), "[b]Ruby": riffled_in_turn(20, 4, seed=9)}
    logs = [[{"table": name, **row} for row in rows_of(shoes)] for name, shoes in tables.items()]
    rows = [row for turn in itertools.zip_longest(*logs) for row in turn if row]
    assert figures(rows)[ORDER].detail.startswith("from table [b]Ruby, shoe 1 to shoe 20, ")


def test_a_few_badly_shuffled_shoes_are_picked_out_of_many(figures):
    shoes = pb.shuffle(60, seed=10)
    shoes[30:34] = riffled_in_turn(4, 3, seed=11)
    named = re.match(r"from shoe (\d+) to shoe (\d+), ", figures(rows_of(shoes))[ORDER].detail)
    assert list(map(int, named.groups())) == pytest.approx([31, 34], abs=1)


def dealt_from(rows, decks=8):
    log, collector = pb.read_log(rows), Collector(decks, 1, shoes_marked=True)
    for batch in batches(log._batches(), log._money(log._terms)[0], "net", 1):
        collector.add(batch)
    return collector.take()


def test_the_martingale_has_mean_one_over_the_ways_to_turn_the_blocks_round():
    dealt, factors = dealt_from(rows_of(riffled_in_turn(2, 2, seed=12))[56:]), []
    start, end = dealt.shoe_starts[:2] - [0, 1]
    whole = (end - start) // riffles._BLOCK * riffles._BLOCK
    blocks = dealt.symbols[start : start + whole].reshape(-1, riffles._BLOCK)
    blocks[6:] = blocks[6:, :1]  # the same either way round, so that only six blocks count
    original = blocks.copy()
    for turned in itertools.product([False, True], repeat=6):
        blocks[:6] = np.where(np.array(turned)[:, None], original[:6, ::-1], original[:6])
        factors.append(np.exp(riffles._compared(dealt, np.arange(2))[3:, 0]))
    assert np.mean(factors, axis=0) == pytest.approx(1, rel=1e-4)
    assert np.max(factors) > 10


def test_a_runs_surprise_is_that_of_drawing_its_cards_from_a_shoe():
    dealt = dealt_from(rows_of(slugged(24)))
    (surprise,) = runs.repeats(dealt).surprises
    likeliest = sum(math.log((416 - drawn) / 8) for drawn in range(24))
    assert likeliest - 1.5 < surprise <= likeliest


@pytest.mark.parametrize(
    ("lacks", "words"),
    [
        (["round"], r"shoe 6, rows \d+-\d+, repeats 2\d cards of shoe 2 \(rows \d+-\d+\)"),
        (["shoe"], r"the shoe from row \d+, rounds \d+-\d+, repeats 2\d cards of the shoe from .*"),
        (["shoe", "round"], r"the deal in rows \d+-\d+ repeats 2\d cards of rows \d+-\d+"),
    ],
)
def test_a_log_with_no_names_for_shoes_or_rounds(figures, lacks, words):
    assert re.fullmatch(words, figures(without(rows_of(slugged(24)), *lacks))[REPEATS].detail)


def test_a_log_whose_every_round_is_a_shoe_is_one_sequence(figures):
    rows = rows_of(pb.shuffle(300, seed=13), procedure=pb.Procedure(burn=0, max_rounds=1))
    assert alarms(figures(rows)) == []
    replayed = [{**row, "shoe": 1000 + row["shoe"]} for row in rows[50:60]]
    assert alarms(figures(rows + replayed)) == [REPEATS]


def test_a_log_that_is_newest_first_gives_the_same_alarm(figures):
    rows = rows_of(slugged(24))
    assert figures(rows[::-1])[REPEATS].detail == figures(rows)[REPEATS].detail != ""


def test_a_copy_is_found_around_missing_and_unreadable_rounds(figures):
    rows = [row for row in rows_of(copied()) if row["shoe"] < 6 or row["round"] != 20]
    rows[-20]["player_cards"] = "?? ??"
    assert figures(rows)[REPEATS].observed == 3


def wagers(rows, patrons, *, by_patron):
    listed = [
        [{**row, "patron": patron, "bet": "banker", "stake": 10} for row in rows]
        for patron in patrons
    ]
    return list(itertools.chain(*(listed if by_patron else zip(*listed, strict=True))))


@pytest.mark.parametrize("by_patron", [False, True])
@pytest.mark.parametrize("lacks", [[], ["round"], ["shoe"], ["shoe", "round"]])
def test_rounds_listed_for_each_patron_are_not_repeats(figures, by_patron, lacks):
    def audited(shoes):
        return figures(without(wagers(rows_of(shoes), "ABC", by_patron=by_patron), *lacks))

    assert alarms(audited(pb.shuffle(3, seed=14))) == []
    assert REPEATS in alarms(audited(copied(3)))


def test_a_shoe_replayed_under_its_old_name_with_the_same_wagers_is_a_repeat(figures):
    rows = wagers(rows_of(pb.shuffle(3, seed=14)), "A", by_patron=False)
    found = figures(rows + rows)[REPEATS]
    assert found.observed == 3
    assert re.search(rf"shoe 1 from row {len(rows) + 1}, [^;]* of shoe 1 from row 1 ", found.detail)


def test_a_run_in_raw_shoes_is_named_by_its_cards_too():
    shoes = slugged(24).tolist()
    shoes[3][7] = "??"
    (detail,) = [each.detail for each in pb.audit(shoes).comparisons if each.alarm]
    words = r"shoe 6, rounds \S+ cards 201-224, repeats 24 cards of shoe 2 \(.*, cards 101-124\)"
    assert re.fullmatch(words, detail)


def test_a_long_log_is_tested_in_parts_and_the_report_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(shuffles, "MAX_ROUNDS", 1)
    result = pb.audit(
        write(tmp_path / "log.csv", rows_of(pb.shuffle(100, seed=15)[[*range(100), 99]]))
    )
    assert any("tested in 2 parts" in line for line in result.reading)
    (found,) = [each for each in result.comparisons if each.name == REPEATS]
    assert found.detail.startswith("shoe 101, ")


def test_an_alarms_words_are_shown_as_text_and_in_json():
    rows = [{**row, "shoe": f"<b>{row['shoe']}\x1b"} for row in rows_of(slugged(24))]
    result = pb.audit(iter(rows))
    (detail,) = [each.detail for each in result.comparisons if each.detail]
    assert detail.startswith("shoe <b>6\\x1b, rounds ")
    assert "Alarm, repeated runs: shoe &lt;b&gt;6" in result._repr_html_()
    assert detail in [
        each["detail"] for each in json.loads(json.dumps(json_of(result)))["comparisons"]
    ]
