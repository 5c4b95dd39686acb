"""Exact odds, PAR sheets and trips for bets with fees, multipliers and offers."""

import contextlib
import csv
import functools
import itertools
import json
import math
import pickle
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest
from live_games import INSURANCE, LIGHTNING, PUSH, TREE

import puntobanco as pb
from puntobanco._engine.pricing.exact import awards, copies
from puntobanco._engine.pricing.exact.enumeration import Enumeration, fresh_shoe
from puntobanco._engine.pricing.exact.known import KnownEnumeration
from puntobanco._engine.pricing.sums import law
from puntobanco._engine.pricing.tables.tabulate import tabulate_any
from puntobanco._game.known_cards import parse_known
from puntobanco._game.multipliers import round_multiplier
from puntobanco._studies.trips.stopping import best_stopping

PEEK_PLAYER = pb.Bet("fee-player", pb.catalogue["player"].lines, fee="20%")
FEE_INSURANCE = pb.Bet("fee-insurance", INSURANCE.lines, fee="10%", offered=INSURANCE.offered)


@functools.cache
def sheet_of(bet):
    return pb.odds(bet).bets[bet.name]


# The 6.215% weight behind these figures is fitted to Player's published return, not published.
@pytest.mark.parametrize(
    ("name", "published", "returned", "ev", "sd", "top"),
    [
        ("player", 0.9889, 0.98889881, -0.01332143, 1.287082, "26.8"),
        ("banker", 0.9874, 0.98743164, -0.01508203, 1.251961, "26.75"),
        ("tie", 0.9279, 0.92790523, -0.08651372, 4.562911, "3644.8"),
        ("pair", 0.9253, 0.92531588, -0.08962094, 4.533605, "89.8"),
    ],
)
def test_prosperity_tree(name, published, returned, ev, sd, top):
    sheet = sheet_of(TREE[name])
    assert round(float(sheet.return_to_player), 4) == published
    assert round(float(sheet.return_to_player), 8) == returned
    assert (round(float(sheet.ev), 8), round(sheet.sd, 6)) == (ev, sd)
    assert sum(line.probability for line in sheet.lines) == sheet.offer_rate == 1
    assert sum(line.contribution for line in sheet.lines) == sheet.ev
    assert max(line.pays for line in sheet.lines) == Fraction(top)
    order = [(line.line, line.multiplier) for line in sheet.lines]
    assert order == sorted(set(order))


def test_commission_on_all_the_winnings():
    lines = [pb.Line({"winner": "banker"}, pays=1, times="banker"), PUSH]
    bet = pb.Bet("b", lines, commission="5%", fee="20%", multipliers=TREE["banker"].multipliers)
    assert f"{float(sheet_of(bet).return_to_player):.2%}" == "97.93%"


def test_insurance_is_priced_per_wager_made():
    bets = [
        pb.Bet(f"on{start}", INSURANCE.lines, offered={"banker_start": 5, "player_start": start})
        for start in range(5)
    ]
    sheets = list(pb.odds(bets).bets.values())
    evs = [round(float(sheet.ev), 6) for sheet in sheets]
    assert evs == [0.001185, -0.107027, -0.154193, -0.085786, -0.014426]
    assert f"{float(sheets[0].return_to_player):.4%}" == "100.1185%"
    whole = sheet_of(INSURANCE)
    assert f"{float(whole.offer_rate):.6%} {float(whole.ev):.6f}" == "4.996459% -0.064722"
    assert [line.pays for line in whole.lines] == [2, 0, -1]
    assert sum(line.probability for line in whole.lines) == 1


def test_hits_and_pushes_are_judged_before_the_fee():
    plain = sheet_of(pb.catalogue["player"])
    dear = sheet_of(pb.Bet("dear", pb.catalogue["player"].lines, fee="100%"))  # a win nets 0
    assert (dear.ev, dear.variance, dear.hit_rate) == (plain.ev - 1, plain.variance, plain.hit_rate)
    assert dear.return_to_player == plain.return_to_player / 2
    assert dear.house_edge / dear.house_edge_without_pushes == 1 - plain.lines[1].probability
    assert dear.band(1000) == pytest.approx([end / 2 for end in plain.band(1000)])


TINY = [pb.Card(card) for card in ["2h", "2h", "2h", "2s", "Kc", "Kc", "7d"]]
TINY_COUNTS = [TINY.count(card) for card in range(52)]
FEW = pb.Multipliers(cards={0: 1, 2: 2, 50: 1}, values={2: 3, 5: 1})
OTHER = pb.Multipliers(cards={30: 1}, values={3: 1})
TINY_BETS = [
    pb.Bet(
        "hands",
        [
            pb.Line({"winner": "player"}, pays=1, times="player"),
            pb.Line({"winner": "banker"}, pays=1, times="banker", plus="-0.05"),
        ],
        fee="20%",
        multipliers=FEW,
    ),
    pb.Bet("all", [pb.Line({}, pays=2, times="both")], multipliers=FEW, offered={"size": [5, 6]}),
    pb.Bet("two", [pb.Line({"banker_size": 3}, pays=9, times="banker-pair")], multipliers=OTHER),
]


@functools.cache
def lightings(draw):
    """Each way to light the tiny shoe's four different cards, with its chance."""
    cards, found = sorted(set(TINY)), []
    for values in itertools.product([None, *draw.values], repeat=len(cards)):
        lit = {card: value for card, value in zip(cards, values, strict=True) if value}
        chance = sum(
            Fraction(weight * math.comb(48, n - len(lit)), math.comb(52, n))
            for n, weight in draw.cards.items()
            if n >= len(lit)
        ) / Fraction(sum(draw.cards.values()))
        chance *= math.prod(
            Fraction(draw.values[v], sum(draw.values.values())) for v in lit.values()
        )
        found += [(lit, chance)] if chance else []
    return found


def cards_used(six):
    for size in 4, 5:
        with contextlib.suppress(ValueError):  # too few cards
            return pb.play_round(six[:size]).cards
    return six


def brute_force(deals):
    """The chance of each (line, M) for the three tiny bets together."""
    joint, rounds = defaultdict(Fraction), Counter()
    for cards, ways in Counter(deals).items():
        rounds[cards_used(cards)] += ways
    for cards, ways in rounds.items():
        played, halves = pb.play_round(cards), []
        for sharing in TINY_BETS[:2], TINY_BETS[2:]:
            lines = [bet.line_for(played) for bet in sharing]
            times = [bet._pay_table.times(line) for bet, line in zip(sharing, lines, strict=True)]
            halves.append(defaultdict(Fraction))
            for lit, chance in lightings(sharing[0].multipliers):
                products = [round_multiplier(each, played, lit) for each in times]
                halves[-1][tuple(zip(lines, products, strict=True))] += chance
        for (a, p), (b, q) in itertools.product(*(half.items() for half in halves)):
            joint[a + b] += p * q * Fraction(ways, len(deals))
    return joint


@pytest.mark.parametrize("case", ["finite", "known", "infinite"])
def test_joint_awards_equal_brute_force(case):
    deals, shoe = list(itertools.permutations(TINY, 6)), Enumeration(TINY_COUNTS)
    if case == "known":
        deals = [cards for cards in deals if cards[0].value == 2 and cards[2] == TINY[0]]
        shoe = KnownEnumeration(TINY_COUNTS, parse_known("2 ? 2h"))
    if case == "infinite":
        three = TINY[1:4]
        deals = list(itertools.product(three, repeat=6))
        shoe = Enumeration([2 * three.count(card) for card in range(52)], infinite=True)
    bets = list(map(tabulate_any, TINY_BETS))
    found = {
        tuple(bet.awards[at][:2] for bet, at in zip(bets, each, strict=True)): chance
        for each, chance in awards.joint_awards(shoe, bets).items()
    }
    assert found == brute_force(deals)


def test_counting_by_ranks_equals_counting_by_whole_cards():
    tables, groups = [tabulate_any(TREE["tie"]).table], ("player", "both", "banker-pair")
    shoe = fresh_shoe(24)
    assert copies.by_ranks(shoe, tables, groups) == copies.by_whole_cards(shoe, tables, groups)


def test_a_suited_pair_is_always_lit_twice_or_not_at_all():
    when = {"player_pair": True, "player_suited": True}
    bet = pb.Bet("twins", [pb.Line(when, pays=1, times="player-pair")], multipliers=OTHER)
    twins = Fraction(7, 415)
    assert [(line.multiplier, line.probability) for line in sheet_of(bet).lines] == [
        (1, twins * Fraction(22, 52)),
        (9, twins * Fraction(30, 52)),
        (1, 1 - twins),
    ]


def test_covariance_shares_the_draw_and_is_per_round_dealt():
    found = pb.odds([TREE["player"], INSURANCE], decks=1)
    assert found.covariance("tree-player", "tree-player") == found.bets["tree-player"].variance
    sheet = found.bets["insurance"]
    squares = sheet.offer_rate * (sheet.variance + sheet.ev**2)
    per_round = squares - (sheet.offer_rate * sheet.ev) ** 2
    assert found.covariance("insurance", "insurance") == per_round


def test_what_cannot_be_priced_is_refused_by_name(monkeypatch):
    with pytest.raises(ValueError, match=r"'tree-tie' has multipliers.* give 52 counts"):
        pb.odds(TREE["tie"], composition=[32] * 13)
    with pytest.raises(ValueError, match="'insurance' is never offered"):
        pb.odds(INSURANCE, known="9 9 9 9")
    with pytest.raises(ValueError, match="a peek cannot price bet 'tree-tie'"):
        pb.odds(TREE["tie"], peek=1)
    with pytest.raises(ValueError, match="expected_returns cannot price bet 'tree-tie'"):
        pb.expected_returns(TREE["tie"], [[8] * 52])
    monkeypatch.setattr(awards, "MAX_COMBINATIONS", 5)
    with pytest.raises(ValueError, match="'tree-tie' make over 5 combinations"):
        pb.trip({TREE["tie"]: 1}, rounds=1)


@pytest.mark.parametrize(
    ("when", "offered"),
    [({"winner": "player"}, INSURANCE.offered), ({"banker_pair": True}, {"player_pair": True})],
)
def test_expected_returns_are_per_wager_made(when, offered):
    bet = pb.Bet("mine", [pb.Line(when, pays=2)], fee="10%", offered=offered)
    rows = [[32] * 13, list(range(13)), [0] * 7 + [1] * 6]
    *found, never = pb.expected_returns(bet, rows)
    exact = [float(pb.odds(bet, composition=row).bets["mine"].ev) for row in rows[:2]]
    assert found == pytest.approx(exact, abs=1e-12)
    assert math.isnan(never)


def test_a_peek_pays_the_fee_only_where_there_is_a_wager():
    cases = pb.odds([PEEK_PLAYER, FEE_INSURANCE], peek=[1, 3]).cases
    (case,) = (case for case in cases if case.seen == {1: "9", 3: "0"})
    assert case.ev == pb.odds("player", known="9 ? 0-0").bets["player"].ev - Fraction(1, 5)
    lavish = FEE_INSURANCE.with_pays(9)
    best = pb.odds(lavish, peek=1, group="1-2").cases[0]
    sheet = pb.odds(lavish, known="1-2").bets["fee-insurance"]
    assert best.ev == sheet.ev * sheet.offer_rate > 0


def test_a_sheet_pickled_before_lines_had_numbers():
    sheet = pb.odds("banker").bets["banker"]
    del vars(sheet)["offer_rate"]
    for line in sheet.lines:
        del vars(line)["line"], vars(line)["multiplier"]
    opened = pickle.loads(pickle.dumps(sheet))
    assert [(line.line, line.multiplier) for line in opened.lines] == [(0, 1), (1, 1), (2, 1)]
    assert opened.offer_rate == 1


def convolved(one, rounds, step, points):
    """The first so many chances of a sum, from its least, by plain multiplication."""
    least, total = min(one), np.eye(1, points)[0]
    single = [(int((amount - least) / step), float(chance)) for amount, chance in one.items()]
    for _ in range(rounds):
        before, total = total, np.zeros(points)
        for place, chance in single:
            if place < points:
                total[place:] += chance * before[: points - place]
    return rounds * least, total


def test_the_band_of_a_long_tail_equals_a_plain_convolution():
    sheet = sheet_of(LIGHTNING["tie"])
    assert max(line.pays for line in sheet.lines) == 5 * 8**6 - Fraction(1, 5)
    _, chances = convolved({line.pays: line.probability for line in sheet.lines}, 1000, 1, 1600)
    ends = np.searchsorted(chances.cumsum(), [0.025, 0.975])
    assert sheet.band(1000) == pytest.approx(ends / 1200, abs=1e-12)


def test_a_top_award_too_rare_to_be_seen_does_not_widen_the_band():
    rare, half = Fraction(1, 10**15), Fraction(1, 2)
    common = {Fraction(-1): half, Fraction("0.95"): half}
    with_jackpot = common | {Fraction(-1): half - rare, Fraction(10**9): rare}
    for rounds in 1, 1000, 10**6:
        assert law.band(with_jackpot, rounds) == pytest.approx(law.band(common, rounds), abs=1e-5)


def test_a_trip_with_a_long_tail_equals_a_plain_convolution():
    found = pb.trip({LIGHTNING["tie"]: 1, LIGHTNING["player"]: 1}, rounds=20, result=1500)
    evs = [sheet_of(LIGHTNING[name]).ev for name in ("tie", "player")]
    assert (found.mean, found.error) == (20 * sum(evs), 0)
    least, chances = convolved(found._one_round, 20, 1, 1548)
    assert least == -48
    assert found.probability_at_least == pytest.approx(1 - chances.sum(), rel=1e-7)
    assert found.probability_ahead == pytest.approx(1 - chances[:49].sum())
    assert found.mean_loss == pytest.approx(chances[:48] @ np.arange(48, 0, -1))
    assert found.quantiles == {
        share: least + int(np.searchsorted(chances.cumsum(), share)) for share in found.quantiles
    }
    assert found.at_least(-47) == pytest.approx(1 - chances[0])


def test_a_trip_agrees_with_dealt_rounds():
    line = pb.Line({"winner": "player"}, pays=1, times="both")
    both = pb.Bet("both", [line], multipliers=TREE["player"].multipliers)
    wagers = {TREE["player"]: 5, both: 3, FEE_INSURANCE: 2}
    found = pb.trip(wagers, rounds=1)
    nets = np.concatenate(
        [
            sum(stake * rounds.net(bet) for bet, stake in wagers.items())
            for rounds in pb.blocks(shoes=2000, seed=1)
        ]
    )
    for amount in -9.1, 0.1, 7.1, 14.9, 29.9:  # the last two need a card lit for both bets
        chance = found.at_least(str(amount))
        error = math.sqrt(chance * (1 - chance) / len(nets))
        assert abs((nets >= amount).mean() - chance) < 4 * error


def test_fees_are_lost_but_not_rolled():
    plain, dear = (pb.trip({bet: 100}, rounds=50) for bet in (INSURANCE, FEE_INSURANCE))
    sheet = sheet_of(INSURANCE)
    wagers = 50 * sheet.offer_rate
    assert dear.mean_rolled == plain.mean_rolled == 100 * wagers * sheet.lines[-1].probability
    assert (plain.mean, dear.mean) == (100 * wagers * sheet.ev, plain.mean - 10 * wagers)


def test_capping_wins_does_not_change_the_best_stopping_rule():
    rare = Fraction(1, 20_000)
    one = {
        Fraction(-1): Fraction("0.53") - rare,
        Fraction(1): Fraction("0.47"),
        Fraction(200): rare,
    }
    whole, capped = (
        best_stopping(one, Fraction(1, 5), Fraction(), cap_wins=cap) for cap in (False, True)
    )
    assert (capped.stop_loss, capped.stop_win) == (whole.stop_loss, whole.stop_win)
    assert capped.value == pytest.approx(whole.value)
    assert capped.value > 0


@pytest.fixture(scope="module")
def live():
    return pb.odds([TREE["banker"], INSURANCE, "tie"])


def test_the_sheet_states_the_terms_and_the_law_of_the_multiplier(live, tmp_path):
    pb.write_par_sheet(live, tmp_path / "sheet.md")
    text = (tmp_path / "sheet.md").read_text("utf-8").replace("\\", "")
    for words in [
        "A fee of 20% of the stake",
        "8 different cards are drawn",
        "2x (chance 93.785%) or 3x (6.215%)",
        "Banker wins: pays 1 x M(banker) - 0.05",
        "The law of M on line 1",
        "offered only when Banker's first two cards total 5 and Player's first two cards total 0-4",
        "4.996459%",
        "98.7432%",
        "26.95",
        "Wagers made",
    ]:
        assert words in text


def test_the_workbooks_rows_add_up_to_its_return(live, tmp_path):
    pb.write_par_sheet(live, tmp_path / "sheet.xlsx")
    rows = list(
        pytest.importorskip("openpyxl").load_workbook(tmp_path / "sheet.xlsx")["Bets"].values
    )
    firsts = [row[0] for row in rows]
    lines = rows[firsts.index("When") + 1 : firsts.index("Total")]
    awards = rows[firsts.index("M") + 1 : firsts.index("Total", firsts.index("M"))]
    assert [row[0] for row in awards] == [1, 2, 3, 4, 6, 8, 9, 12, 18, 27]
    for each in lines, awards + lines[1:]:
        returned = sum((row[1] + 1.2) * row[3] / 1.2 for row in each)
        assert returned == pytest.approx(sum(row[6] for row in each))
        assert round(returned, 8) == 0.98743164


def test_csv_has_the_same_columns_for_every_bet(live, tmp_path):
    pb.write_par_sheet(live, tmp_path / "sheet.csv")
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for name, sheet in live.bets.items():
        own = [row for row in rows if row["bet"] == name]
        assert sum(float(row["return"]) for row in own) == pytest.approx(sheet.return_to_player)
        assert [int(row["multiplier"]) for row in own] == [line.multiplier for line in sheet.lines]
        assert float(own[0]["offer_rate"]) == float(sheet.offer_rate)


BET_FILE = """
[multipliers.few]
cards = { 3 = 1 }
values = { 2 = 1, 3 = 1, 5 = 1 }
[bets.lit]
fee = "20%"
multipliers = "few"
lines = [{ when = { winner = "player" }, pays = 1, times = "player" }]
"""


def test_the_bands_of_an_offer_count_wagers(cli, tmp_path):
    (file := tmp_path / "offer.toml").write_text('[bets.a]\nlike = "tie"\noffered = { size = 4 }')
    assert "results lie, by wagers made" in cli.text("odds", "--bets", file)


def test_the_commands(cli, tmp_path):
    (file := tmp_path / "lit.toml").write_text(BET_FILE)
    shown = cli.run("odds", "--bets", str(file)).stdout
    assert "a written sheet lists all 20 values" in shown
    assert "\n10 to 75 " in shown
    found = json.loads(
        cli.run("odds", "--bets", str(file), "--bet", "lit", "--bet", "tie", "--json").stdout
    )
    lit, tie = found["bets"]["lit"], found["bets"]["tie"]
    assert (lit["fee"], lit["top_award"], lit["lines"][-2]["multiplier"]) == ("0.2", "124.8", 125)
    assert set(lit) - set(tie) == {
        *("fee", "multipliers", "terms", "offer_rate", "top_award", "top_award_probability")
    }
    described = " ".join(cli.run("bets", "--bets", str(file), "lit").stdout.split())
    assert "1 x M(player) otherwise -1 A fee of 20%" in described
    assert "2x (chance 1/3), 3x (1/3) or 5x (1/3)" in described
