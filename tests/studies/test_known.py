"""Known cards and peeks: against published figures (docs/known.md), and brute force."""

import functools
import itertools
import pickle
from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from support import LOW_TIE_MAX, MAJESTIC_MATCH, WINNING_PAIR

import puntobanco as pb
from puntobanco._game.round import deal_round

BETS = [
    *(pb.catalogue[name] for name in ("banker", "tie", "either-pair", "perfect-pair")),
    *(LOW_TIE_MAX, MAJESTIC_MATCH, WINNING_PAIR),
    pb.Bet("red-win", [pb.Line({"player_colour": "red", "winner": "player"}, pays=9)]),
]
SHOE = [pb.Card(card) for card in ("Kh", "Kh", "Ks", "Qh", "3c", "3d", "6c")]
COUNTS = [SHOE.count(card) for card in range(52)]


def fits(card, word):
    if "-" in word:
        return int(word[0]) <= card.value <= int(word[2])
    return word in ("?", str(card), card.rank, str(card.value))


@functools.cache
def settled(cards):
    played = deal_round(cards)
    return played, [bet.line_for(played) for bet in BETS]


def brute_force(known):
    deals = itertools.permutations(SHOE, 6)
    return [(cards, *settled(cards)) for cards in deals if all(map(fits, cards, known.split()))]


@pytest.mark.parametrize(
    "known", ["0 K Kh", "? 3 ? ? 0-3 Kh", "0-6 ? ? Q K 3-6", "Kh 3 K ? Kh 0", "3c 6 0 0 3d Ks"]
)
def test_known_cards_against_brute_force(known):
    deals = brute_force(known)
    odds = pb.odds(BETS, composition=COUNTS, known=known)
    assert odds.sequences == len(deals)
    assert +Counter(odds.wins) == Counter(played.winner for _, played, _ in deals)
    totals = Counter((played.player_total, played.banker_total) for _, played, _ in deals)
    assert {cell: p * len(deals) for cell, p in odds.totals().items() if p} == totals
    for at, bet in enumerate(BETS):
        found = Counter({n: line.sequences for n, line in enumerate(odds.bets[bet.name].lines)})
        assert found == Counter(lines[at] for *_, lines in deals)
    for i, j in [(0, 1), (0, 3), (2, 4), (3, 5), (5, 6), (3, 2), (1, 7)]:
        a, b = BETS[i], BETS[j]
        mean = sum(a.pays[lines[i]] * b.pays[lines[j]] for *_, lines in deals) / len(deals)
        assert odds.covariance(a.name, b.name) == mean - odds.bets[a.name].ev * odds.bets[b.name].ev


@pytest.mark.parametrize(
    ("known", "peek", "group"),
    [("0 0-3", [1, 2, 3, 4], None), ("K ? ? ? Kh", [6, 2], None), ("0 ? 3", range(1, 7), "1-3,9")],
)
def test_peeks_against_brute_force(known, peek, group):
    def sight(card):
        return str(card.value) if not group else group if card.value == 3 else "0,4-8"

    deals, cases = brute_force(known), defaultdict(list)
    for cards, _, lines in deals:
        cases[tuple(sight(cards[at - 1]) for at in sorted(peek))].append(lines)
    expected = {}
    for seen, rounds in cases.items():
        evs = {None: 0} | {
            bet.name: sum(bet.pays[lines[at]] for lines in rounds) / len(rounds)
            for at, bet in enumerate(BETS)
        }
        best = max(evs, key=evs.get)
        expected[seen] = Fraction(len(rounds), len(deals)), best, evs[best]
    odds = pb.odds(BETS, composition=COUNTS, known=known, peek=peek, group=group)
    assert {tuple(c.seen.values()): (c.probability, c.bet, c.ev) for c in odds.cases} == expected
    assert odds.advantage == sum(chance * ev for chance, _, ev in expected.values())


def test_published_first_card():
    odds = pb.odds(known="9")
    assert list(odds.wins.values()) == [215108869548032, 132334879180800, 37048426309888]
    evs = [f"{float(odds.bets[side].ev):+.6f}" for side in ("player", "banker")]
    assert evs == ["+0.215281", "-0.232490"]


@pytest.mark.parametrize(
    ("options", "percent"),
    [("1", "6.7647"), ("1 --group 6-9", "6.7647"), ("6", "9.0976"), ("1,2,3,4", "85.084")],
)
def test_published_peeks(cli, options, percent):
    data = cli.json("odds", "--peek", *options.split())
    assert f"{100 * data['advantage']:.5g}" == percent
    assert sum(case["probability"] for case in data["cases"]) == pytest.approx(1)
    assert sum(case["contribution"] for case in data["cases"]) == pytest.approx(data["advantage"])


def test_an_infinite_deck_replaces_known_cards():
    odds = pb.odds(["tie", "player-pair", "perfect-pair"], decks="infinite", known="Kh ? 0 ? Kh Kh")
    assert odds.sequences is None
    assert odds.bets["player-pair"].hit_rate == Fraction(1, 4)
    assert odds.bets["perfect-pair"].hit_rate == 1 - Fraction(15, 16) * Fraction(51, 52)


def test_knowing_nothing_changes_nothing_in_the_largest_shoe():
    bets = ["banker", "either-pair", "perfect-pair"]
    assert pb.odds(bets, decks=24, known="? 0-9").bets == pb.odds(bets, decks=24).bets


def test_a_card_is_known_no_better_than_the_shoe_is():
    values, ranks = [32] * 9 + [128], [32] * 13
    assert pb.odds(composition=values, known="Kh T").wins == pb.odds(known="0 0").wins
    assert pb.odds(composition=ranks, known="Kh 10").wins == pb.odds(known="K T").wins


@pytest.mark.parametrize(
    "known", ["kh,?,6-9", " K♥ ? 6 - 9 ", "Kh?6\u20139", [pb.Card("Kh"), "?", "6-9"]]
)
def test_spellings(known):
    assert pb.odds("tie", known=known).known == "Kh ? 6-9"


def test_a_result_pickles():
    odds = pb.odds(known="9 ? 6-9", peek=2)
    back = pickle.loads(pickle.dumps(odds))
    assert (back, back.advantage, back.totals()) == (odds, odds.advantage, odds.totals())


@pytest.mark.parametrize("ending", [".csv", ".md"])
def test_a_sheet_says_what_was_known(cli, tmp_path, ending):
    path = tmp_path / f"sheet{ending}"
    assert "9 ? 6-9" in cli.text("odds", "--known", "9 ? 6-9", "--output", path)
    assert "6-9" in path.read_text("utf-8").replace("\\", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--decks 1 --known Kh,Kh", "card 2: the shoe has no Kh left after"),
        ("--decks 1 --remove 9,9,9,9 --known ?,9", "card 2: the shoe has no 9"),
        ("--counts 9,0,0,0,0,1,0,0,0,9 --known 6-9,2-7", "card 2: the shoe has no 2-7"),
        ("--known ?,?,?,?,?,?,9", "at most six"),
        ("--known 9,X", "card 2: 'x' is not a card"),
        ("--known 9-6", "'9-6' is not a range"),
        ("--known 2-3-4-5", "not a range"),
        ("--peek 7", "position=7 is out of range; use 1 to 6"),
        ("--peek 0", "position=0 is out of range"),
        ("--peek 1,3,1", "position 1 is given twice"),
        ("--peek 1,2,3,4,5,6", "the limit is 100,000"),
        ("--peek 1 --group 0-9", "some point values and not others"),
        ("--peek 1 --group 6-10", "0 for a ten"),
        ("--peek 1 --totals", "--totals does nothing with --peek"),
        ("--group 6-9", "--group does nothing without --peek"),
        ("--peek 1 --remove 0 --bet either-pair", "reads ranks"),
    ],
)
def test_bad_input(cli, options, cause):
    assert cause in cli.error("odds", *options.split())


def test_a_peek_may_be_text():
    assert pb.odds(peek="2,4") == pb.odds(peek=" 4 2 ") == pb.odds(peek=[2, 4])
    for text, cause in [("", "like '1,3'"), ("2,,4", "like '1,3'"), ("24", "out of range")]:
        with pytest.raises(ValueError, match=cause):
            pb.odds(peek=text)
