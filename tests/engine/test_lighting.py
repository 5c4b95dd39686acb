"""The draw of lit cards, and the studies that really make it."""

import csv
import json
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from live_games import INSURANCE, LIGHTNING, TREE
from scipy import stats
from support import DATA, SIXTY

import puntobanco as pb

VECTORS = json.loads((DATA / "lit_cards.json").read_text())
NAMED = {
    "player": lambda r: r.player_cards,
    "banker": lambda r: r.banker_cards,
    "both": lambda r: r.cards,
    "player-pair": lambda r: r.player_cards[:2],
    "banker-pair": lambda r: r.banker_cards[:2],
}
DRAWS = {
    "tree": TREE["tie"].multipliers,
    "lightning": LIGHTNING["tie"].multipliers,
    "past one block": pb.Multipliers(cards={0: 1, 15: 1, 16: 1, 52: 1}, values={1: 1, 2: 1, 3: 1}),
    "many discards": pb.Multipliers(cards={9: 2**31, 10: 1}, values={2: 40_000_001, 3: 20_000_000}),
    "two words a card": pb.Multipliers(cards={12: 1}, values={2: 2**31 + 1, 7: 2**30}),
}


def always(times, multipliers):
    """A bet that wins M in every round."""
    return pb.Bet(times, [pb.Line({}, pays=1, times=times)], multipliers=multipliers)


@pytest.mark.parametrize("case", VECTORS, ids=range(len(VECTORS)))
def test_known_draws(kernel, case):
    multipliers = pb.Multipliers(cards=case["cards"], values=case["values"])
    lit = multipliers.draw(**{name: case[name] for name in ("seed", "shoe", "round")})
    assert " ".join(f"{card}:{value}" for card, value in lit.items()) == case["lit"]
    (rounds,) = pb.blocks(shoes=1, seed=case["seed"], start=case["shoe"])
    paid = rounds.net(always("both", multipliers))[case["round"] - 1]
    assert paid == math.prod(lit.get(card, 1) for card in rounds[case["round"] - 1].cards)


@pytest.mark.core
@pytest.mark.parametrize("multipliers", DRAWS.values(), ids=DRAWS)
def test_every_kernel_lights_the_mirrors_cards(monkeypatch, multipliers):
    run = {"shoes": 2, "seed": 2**130, "start": 2**63}
    (rounds,) = pb.blocks(**run)
    places = zip(rounds.shoe, rounds.round, strict=True)
    lit = [multipliers.draw(seed=run["seed"], shoe=shoe, round=number) for shoe, number in places]
    for times, cards_of in NAMED.items():
        wanted = [
            math.prod(cards.get(card, 1) for card in cards_of(played))
            for played, cards in zip(rounds, lit, strict=True)
        ]
        for kernel in pb.kernels():
            monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
            assert rounds.net(always(times, multipliers)).tolist() == wanted


def test_every_card_and_value_is_drawn_at_its_rate():
    multipliers = DRAWS["lightning"]
    draws = [multipliers.draw(seed=1, shoe=n % 50, round=1 + n // 50) for n in range(2000)]
    lit = [each for draw in draws for each in draw.items()]
    for seen, weights in [
        (Counter(map(len, draws)), multipliers.cards),
        (Counter(value for _, value in lit), multipliers.values),
        (Counter(card for card, _ in lit), dict.fromkeys(range(52), 1)),
    ]:
        expected = [seen.total() * weight / sum(weights.values()) for weight in weights.values()]
        assert stats.chisquare([seen[entry] for entry in weights], expected).pvalue > 1e-3


def test_equal_multipliers_share_a_draw_and_others_do_not():
    def lit(**weights):
        return set(pb.Multipliers(cards={8: 1}, **weights).draw(seed=1, shoe=0, round=1))

    assert lit(values={2: 1, 3: 3}) == lit(values={"3": "75%", "2": 0.25})
    assert lit(values={2: 1, 3: 3}) != lit(values={2: 1, 4: 3})


@pytest.mark.parametrize(
    "procedure",
    [pb.Procedure(), pb.Procedure(continuous=True, max_rounds=200), pb.Procedure(shuffle="cut")],
    ids=str,
)
def test_simulate_pays_what_net_gives(kernel, procedure):
    bets = [TREE["banker"], TREE["pair"], LIGHTNING["tie"], INSURANCE, pb.catalogue["player-pair"]]
    run = pb.simulate(shoes=70, seed=3, bets=bets, procedure=procedure)
    (rounds,) = pb.blocks(shoes=70, seed=3, procedure=procedure)
    assert run.wins == pb.simulate(shoes=70, seed=3, procedure=procedure).wins
    for bet in bets:
        result = run.bets[bet.name]
        wagers = run.rounds - (result.hits[-1] if bet.offered else 0)
        assert sum(result.hits) == run.rounds
        assert (result.ev.value or 0) * wagers == pytest.approx(rounds.net(bet).sum())


def test_a_run_agrees_with_the_sheet():
    bets = [*TREE.values(), LIGHTNING["player"], INSURANCE]
    run, sheet = pb.simulate(shoes=50_000, seed=1, bets=bets, procedure=SIXTY), pb.odds(bets)
    for name, result in run.bets.items():
        assert result.ev_exact == sheet.bets[name].ev
        assert abs(result.z_score) < 3.5
    assert run.bets["tree-tie"].ev.standard_error == pytest.approx(4.562911 / math.sqrt(3e6))
    offered = run.bets["insurance"].offer_rate
    assert abs(offered.value - 0.04996459) < 3.5 * offered.standard_error
    assert run.bets["tree-tie"].offer_rate is None


def test_a_resumed_run_on_an_executor_is_the_same(tmp_path):
    run = {"seed": 1, "bets": [TREE["player"], INSURANCE], "checkpoint": tmp_path / "run"}
    pb.simulate(shoes=50, **run)
    with ThreadPoolExecutor(2) as pool:
        resumed = pb.simulate(rounds=10_001, executor=pool, **run)
    assert resumed == pb.simulate(rounds=10_001, seed=1, bets=run["bets"], threads=1)
    other = replace(TREE["player"], multipliers=DRAWS["lightning"])
    with pytest.raises(ValueError, match="bets"):
        pb.simulate(shoes=200, **run | {"bets": [other, INSURANCE]})


def test_precision_counts_only_the_wagers_made():
    run = pb.simulate(precision=0.02, bets=INSURANCE, seed=1)
    assert run.bets["insurance"].ev.standard_error < 0.02
    assert run.rounds > 80_000


def test_an_export_has_each_net_and_multiplier(tmp_path):
    bet = LIGHTNING["banker"]
    pb.export(tmp_path / "rounds.csv", rounds=200, seed=1, bets=[bet, INSURANCE])
    rows = list(csv.DictReader((tmp_path / "rounds.csv").read_text().splitlines()))
    for row in rows:
        lit = bet.multipliers.draw(seed=1, shoe=int(row["shoe"]), round=int(row["round"]))
        product = math.prod(lit.get(pb.Card(card), 1) for card in row["banker_cards"].split())
        won = {"banker": product - Fraction("0.05"), "tie": 0, "player": -1}[row["winner"]]
        assert Fraction(row["net_lightning-banker"]) == won - Fraction(1, 5)
        assert int(row["multiplier_lightning-banker"]) == (product if won > 0 else 1)
    assert len({row["multiplier_lightning-banker"] for row in rows}) > 2
    assert "multiplier_insurance" not in rows[0]


def test_net_is_0_where_a_bet_is_not_offered_and_takes_no_fee():
    rounds, bet = pb.deal(pb.shuffle(20, seed=1)), replace(INSURANCE, fee="10%")
    offered = (rounds.banker_start == 5) & (rounds.player_start < 5)
    pays = np.array([1.9, -1.1, -0.1])[rounds.winner]
    assert rounds.net(bet).tolist() == np.where(offered, pays, 0).tolist()
    assert [float(bet.pays[bet.line_for(played)]) for played in rounds] == rounds.net(bet).tolist()


def test_slices_keep_their_draws_and_rounds_with_no_seed_are_refused():
    (rounds,) = pb.blocks(shoes=200, seed=1)
    assert np.array_equal(
        rounds[5000:5100].net(TREE["player"]), rounds.net(TREE["player"])[5000:5100]
    )
    with pytest.raises(ValueError, match=r"'tree-tie'.* multipliers are drawn from the seed"):
        pb.deal(pb.shuffle(1, seed=1)).net(TREE["tie"])


def test_a_shoe_that_cannot_offer_or_light_a_bet_is_refused():
    nines = pb.Bet("nines", [pb.Line({}, pays=1)], offered={"player_ranks": "99"})
    with pytest.raises(ValueError, match="'nines' is never offered"):
        pb.simulate(shoes=10, bets=nines, procedure=pb.Procedure(decks=1, remove="9 9 9"))
    with pytest.raises(ValueError, match="go by rank and suit"):
        pb.simulate(shoes=10, bets=TREE["player"], procedure=pb.Procedure(remove="9"))
