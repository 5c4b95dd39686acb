"""Exact odds: against published figures (docs/bets.md has the sources), and brute force."""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from support import DATA, EVERY_KIND_OF_BET, LOW_TIE_MAX, MAJESTIC_MATCH

import puntobanco as pb
from puntobanco._game.round import deal_round

OWN = pb.load_bets(DATA / "formats/bets-1.toml")


def sheet(name):
    return pb.odds(OWN.get(name, name)).bets[name]


@pytest.mark.core
@pytest.mark.parametrize(
    ("decks", "sequences", "wins"),
    [
        (6, 878869206895680, [392220492728832, 403095751234560, 83552962932288]),
        (8, 4998398275503360, [2230518282592256, 2292252566437888, 475627426473216]),
    ],
)
def test_published_sequences(decks, sequences, wins):
    odds = pb.odds(decks=decks)
    assert (odds.sequences, list(odds.wins.values())) == (sequences, wins)


PUBLISHED = """
    player 1.2351%  banker 1.0579%  cheap-banker 0.5993%  tie 14.3596%  tie-at-nine 4.8440%
    banker-no-commission -0.014581  banker-ez -0.010183  dragon7 -0.076113  panda8 -0.101876
    lucky6 -0.166836  lucky6-23 -0.116985  super6 29.98%  big-tiger 15.2533%
    player-dragon-bonus -0.026517  big 4.35%  small -0.05283  either-pair 13.71%
    perfect-pair -0.130294  tiger-pair 16.12%  misprint -10.3234%  majestic-match -0.064597
    tiger -0.166836  tiger-tie -0.307354  super-lucky7 -0.148343
"""


@pytest.mark.parametrize(("name", "printed"), np.reshape(PUBLISHED.split(), (-1, 2)).tolist())
def test_published_returns_and_edges(name, printed):
    places = len(printed.rstrip("%").split(".")[1])
    if printed.endswith("%"):
        assert f"{float(sheet(name).house_edge):.{places}%}" == printed
    else:
        assert f"{float(sheet(name).ev):.{places}f}" == printed


@pytest.mark.parametrize(
    ("name", "sequences"),
    {
        "dragon7": [112633011329024],
        "panda8": [172660763262976],
        "lucky6": [186173936904192, 83058367551488],
        "tie0": [28979901420544],
        "low-tie-max": [74570116880640],
    }.items(),
)
def test_published_counts(name, sequences):
    assert [line.sequences for line in sheet(name).lines[:-1]] == sequences


def test_other_published_figures():
    assert f"{sheet('dragon7').sd:.4f}" == "6.0849"
    assert sheet("player-pair").hit_rate == sheet("banker-pair").hit_rate == Fraction(31, 415)
    small = pb.odds("either-pair", composition=[2, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
    assert small.bets["either-pair"].hit_rate == Fraction(1, 14)


@pytest.mark.parametrize("bet", [LOW_TIE_MAX, MAJESTIC_MATCH], ids=lambda bet: bet.name)
def test_a_function_gives_the_same_sheet_as_conditions(bet):
    assert pb.odds(bet).bets[bet.name].lines == sheet(bet.name).lines


def test_the_figures_that_follow_from_the_lines():
    banker = sheet("banker")
    assert f"{float(banker.house_edge_without_pushes):.2%}" == "1.17%"
    assert banker.return_to_player == 1 + sum(line.contribution for line in banker.lines)
    assert banker.lines[1].one_in == pytest.approx(4998398275503360 / 475627426473216)
    assert banker.band(10**6) == pytest.approx((0.989421 - 0.001818, 0.989421 + 0.001818), abs=1e-6)


def small_shoe(seed):
    generator = np.random.default_rng(seed)
    pool = generator.choice(52, [52, 12, 5][seed % 3], replace=False)  # few kinds make pairs
    return [pb.Card(card) for card in generator.choice(pool, 6 + seed % 2)]


@pytest.mark.parametrize("seed", range(9))
def test_brute_force_over_a_small_shoe(seed):
    cards = small_shoe(seed)
    rounds = Counter(map(deal_round, itertools.permutations(cards, 6)))
    odds = pb.odds(EVERY_KIND_OF_BET, composition=np.bincount(cards, minlength=52))
    assert odds.sequences == rounds.total()
    for bet in EVERY_KIND_OF_BET:
        lines = np.bincount([*map(bet.line_for, rounds)], [*rounds.values()], len(bet.pays))
        assert [line.sequences for line in odds.bets[bet.name].lines] == lines.tolist(), bet.name
    totals = Counter((r.player_total, r.banker_total) for r in rounds.elements())
    assert odds.totals() == {c: Fraction(totals[c], rounds.total()) for c in np.ndindex(10, 10)}


def test_covariance_by_brute_force():
    cards = [pb.Card(text) for text in ("Kh", "Kh", "Qh", "3c", "3d", "2s", "5s")]
    names = ["banker", "low-tie-max", "tiger-pair", "winning-pair", "majestic-match"]
    bets = [bet for bet in EVERY_KIND_OF_BET if bet.name in names] + [pb.catalogue["big"]]
    odds = pb.odds(bets, composition=np.bincount(cards, minlength=52))
    rounds = list(map(deal_round, itertools.permutations(cards, 6)))
    pays = {bet.name: np.array([bet.pays[bet.line_for(r)] for r in rounds]) for bet in bets}
    for a, b in itertools.combinations_with_replacement(pays, 2):
        wanted = (pays[a] * pays[b]).mean() - pays[a].mean() * pays[b].mean()
        assert odds.covariance(a, b) == wanted
    assert all(sheet.variance > 0 for sheet in odds.bets.values())


def test_an_infinite_deck():
    odds = pb.odds(["tie", "player-pair", "perfect-pair"], decks="infinite")
    assert (odds.sequences, odds.wins, odds.bets["tie"].lines[0].sequences) == (None, None, None)
    ties = pb.resolve(4 * np.indices((13,) * 6, np.uint8).reshape(6, -1).T).winner == pb.Winner.TIE
    assert odds.bets["tie"].hit_rate == Fraction(int(ties.sum()), 13**6)
    assert odds.bets["player-pair"].hit_rate == Fraction(1, 13)
    assert odds.bets["perfect-pair"].hit_rate == 1 - Fraction(51, 52) ** 2


@pytest.mark.core
def test_24_decks_stay_exact():
    """The polynomial and the sum over ranks are separate paths, each close to 2^63 here."""
    both = pb.Bet("b", [pb.Line({"winner": "tie", "pair": p}, pays=1 + p) for p in (False, True)])
    odds = pb.odds([both], decks=24)
    assert sum(line.sequences for line in odds.bets["b"].lines[:2]) == odds.wins[pb.Winner.TIE]
    assert sum(line.sequences for line in odds.bets["b"].lines) == odds.sequences


def test_removing_cards_keeps_what_is_known():
    shoe = pb.Composition.full(decks=1)
    assert [len(shoe.without(cards).counts) for cards in ("Kh", "Kh 5", "0 Kh 5")] == [52, 13, 10]
    assert shoe.without("0 Kh 5").counts == (4, 4, 4, 4, 3, 4, 4, 4, 4, 14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pb.odds("dragon-7"), "did you mean 'dragon7'"),
        (lambda: pb.odds(composition=[1] * 5 + [0] * 5), "only 5 cards are left"),
        (lambda: pb.odds(composition=[1] * 11), "not 11"),
        (lambda: pb.odds(composition=[-1] + [9] * 9), r"counts\[0\]=-1"),
        (lambda: pb.odds("player-pair", composition=[9] * 10), "'player-pair' reads ranks"),
        (lambda: pb.odds("perfect-pair", composition=[9] * 13), "'perfect-pair' reads suits"),
        (lambda: pb.Composition.full(decks=1).without("5 Kh Kh"), "more of Kh removed than the 1"),
        (lambda: pb.odds(["tie", pb.catalogue["tie"].with_pays(9)]), "two different bets"),
        (lambda: pb.expected_returns("tie", [[9] * 10, [-1] + [9] * 9]), r"\[1, 0\] is -1"),
        (lambda: pb.expected_returns("tie", [[0] * 9 + [5]]), r"\[0\] has 5 cards"),
        (lambda: pb.expected_returns("player-pair", [[9] * 10]), "only point values"),
        (lambda: pb.expected_returns("perfect-pair", [[9] * 13]), "give 52 counts"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.core
@pytest.mark.parametrize("bet", ["banker", "player-dragon-bonus", "banker-pair", LOW_TIE_MAX])
def test_batch_analysis_equals_the_exact_one_on_every_kernel(bet, monkeypatch):
    generator = np.random.default_rng(1)
    rows = np.array(
        [generator.multinomial(size, [1 / 13] * 13) for size in [*range(6, 40), 416, 1248]]
    )
    wanted = [float(*(b.ev for b in pb.odds(bet, composition=row).bets.values())) for row in rows]
    results = []
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        results.append(pb.expected_returns(bet, rows).tolist())
    assert results[0] == pytest.approx(wanted, abs=1e-13)
    assert all(result == results[0] for result in results)


def test_batch_analysis_on_threads():
    rows = np.random.default_rng(2).integers(1, 33, (40_000, 10))
    returns = pb.expected_returns("tie", rows, threads=3)
    assert returns[-1] == pytest.approx(pb.odds("tie", composition=rows[-1]).bets["tie"].ev)
    assert np.array_equal(returns[::-1], pb.expected_returns("tie", rows[::-1], threads=1))
    assert pb.expected_returns("tie", []).shape == (0,)


def test_all_is_no_slip_for_small(cli):
    for bets in ("all", ["tie", "All"]):
        with pytest.raises(ValueError, match=r"pass pb\.catalogue"):
            pb.odds(bets)
    with pytest.raises(ValueError, match=r"pass pb\.catalogue"):
        pb.simulate(bets="all", shoes=1)
    with pytest.raises(ValueError, match=r"pass pb\.systems"):
        pb.simulate_sessions("all", session=pb.Session(bankroll=5, goal=5))
    assert "use one of player, banker" in cli.error("count", "--bet", "all")
