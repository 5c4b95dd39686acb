"""Sessions on bets with fees, multipliers and offers."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from live_games import INSURANCE, LIGHTNING, PUSH, TREE

import puntobanco as pb
from puntobanco._core import sessions as core
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._game.choosers import ByFunction, Chooser, find_chooser
from puntobanco._game.multipliers import round_multiplier
from puntobanco._game.session import play_session
from puntobanco._studies.systems.backtest import turns_of
from puntobanco._studies.systems.choosing import tabulated
from puntobanco._studies.systems.tally import SessionSetup, Strategy
from puntobanco._support.display import blocks_of

FEE = pb.Bet("fee", [pb.Line({"winner": "banker"}, pays=1), PUSH], fee="20%")
SMALL_WIN = pb.Bet("small", [pb.Line({"winner": "banker"}, pays="0.1"), PUSH], fee="20%")
# Often offered, and with a fee so large that half a unit and its fee make a whole amount.
DEAR = pb.Bet(
    "dear", [pb.Line({"winner": "player"}, pays=3), PUSH], fee=1, offered={"natural": False}
)
# Insurance is offered on the first three of these rounds, and not on the last.
LOST, WON, PUSHED, NO_OFFER = map(
    pb.play_round, ["K 5 K K K", "K 5 K K 8", "K 5 K K 5 K", "9 5 K 2"]
)


def backtest(system, rounds, bet, **limits):
    return pb.backtest(system, rounds, session=pb.Session(**{"bankroll": 100} | limits), bet=bet)


def amounts(text):
    return tuple(map(Fraction, text.split()))


def test_a_system_steps_by_the_result_before_the_fee():
    tie_is_a_push = backtest("martingale", "PTB", FEE)
    assert (tie_is_a_push.path, tie_is_a_push.staked) == (amounts("100 98.8 98.4 100"), 1 + 2 + 2)
    assert backtest("martingale", "PBB", SMALL_WIN).path == amounts("100 98.8 98.6 98.5")


@pytest.mark.parametrize("system", ["oscar", "labouchere"])
def test_a_systems_accounts_leave_out_the_fee(system):
    with_fee, plain = (backtest(system, "PPPBTBPBBB", bet) for bet in (FEE, FEE.with_pays(3)))
    assert with_fee.staked == plain.staked == backtest(system, "PPPBTBPBBB", "banker").staked


def test_the_bankroll_must_cover_the_fee():
    capped = backtest("martingale", "PPPP", FEE, bankroll="7.9")  # 4.3 covers a stake of 3, not 4
    assert (capped.path, capped.ending) == (amounts("7.9 6.7 4.3 0.7"), "ruin")
    assert backtest("flat", "PP", FEE, bankroll="2.3").path == amounts("2.3 1.1")
    assert backtest("flat", "PP", FEE, bankroll="2.4").path == amounts("2.4 1.2 0")
    stopped = backtest("martingale", "PPPP", FEE, bankroll="7.9", overrun="stop")
    assert (stopped.rounds, stopped.ending) == (2, "ruin")
    assert backtest("martingale", "PPP", FEE, bankroll="7.9", overrun="reset").staked == 1 + 2 + 1
    assert backtest("flat", "B", FEE, table_max=1).staked == 1  # the maximum is on the stake alone
    with pytest.raises(ValueError, match=r"stakes 1 with a fee of 0.2, more than bankroll=1.1"):
        pb.simulate_sessions("flat", session=pb.Session(bankroll="1.1", rounds=5), bet=FEE)


def test_a_round_with_no_offer_is_no_wager():
    rounds = [LOST, NO_OFFER, PUSHED, WON]
    alone = backtest("martingale", rounds, INSURANCE)
    assert (alone.path, alone.staked, alone.rounds_bet) == ((100, 99, 99, 99, 103), 5, 3)
    both = backtest("flat", rounds, {INSURANCE: 2, "player": 1})
    assert (both.path, both.staked, both.rounds_bet) == ((100, 97, 98, 98, 103), 10, 4)
    with pytest.warns(UserWarning, match="never bet.* insurance was not offered"):
        assert backtest("flat", [NO_OFFER], INSURANCE).staked == 0


def test_the_bankroll_covers_a_bet_before_it_is_known_to_be_offered():
    with pytest.warns(UserWarning, match="more than bankroll"):
        assert backtest("flat", [NO_OFFER], [INSURANCE, "player"], bankroll=1).ending == "ruin"


def test_a_replay_and_a_backtest_pay_the_cards_that_the_pure_draw_lights():
    bet, session = LIGHTNING["player"], pb.Session(bankroll=10**6, rounds=120)
    rounds = next(pb.blocks(shoes=2, seed=5, start=3 << 32))
    stake, path, multiplied = 1, [Fraction(10**6)], 0
    for played, shoe, number in zip(rounds[:120], rounds.shoe, rounds.round, strict=False):
        lit = bet.multipliers.draw(seed=5, shoe=int(shoe), round=int(number))
        won = [round_multiplier("player", played, lit), -1, 0][played.winner]
        path.append(path[-1] + stake * (won - Fraction(1, 5)))
        stake = 1 if won > 0 else 2 * stake if won else stake
        multiplied += won > 1
    study = pb.simulate_sessions("martingale", session=session, bet=bet, sessions=4, seed=5)
    assert multiplied > 3
    assert study.replay("martingale", 3).path == tuple(path)
    assert pb.backtest("martingale", rounds, session=session, bet=bet).path == tuple(path)
    later = pb.backtest("flat", rounds[50:], session=session, bet=bet)
    assert float(later.profit) == pytest.approx(rounds.net(bet)[50:170].sum())


def test_a_backtest_with_no_seed_refuses_multipliers(tmp_path):
    pb.export(tmp_path / "a.csv", rounds=300, seed=3)
    log = pb.read_log(tmp_path / "a.csv")
    for rounds in ("PPB", [WON], log, log.rounds()):
        with pytest.raises(ValueError, match=r"back-test.*'tree-tie'.*multipliers are drawn"):
            backtest("flat", rounds, ["banker", TREE["tie"]])
    bets = [FEE, INSURANCE, DEAR]
    listed, *others = (backtest("oscar", r, bets) for r in (list(log), log, log.rounds()))
    assert others == [listed, listed]


def by_round(rounds):
    return {TREE["banker"]: rounds.round % 3, DEAR: rounds.round % 2}


WATCH = pb.System(
    "watch",
    {
        "wait": {"stake": 0, "win": "wait", "loss": "bet"},
        "bet": {"stake": 2, "win": "wait", "loss": "bet"},
    },
)
CHOOSERS = {
    "fee": find_chooser(SMALL_WIN),
    "offer": find_chooser(DEAR),
    "lit": find_chooser(TREE["banker"]),
    "several": find_chooser({TREE["pair"]: 1, "banker": 2, INSURANCE: 3, LIGHTNING["tie"]: 1}),
    "follow": find_chooser((TREE["banker"], TREE["player"])),
    "pattern": find_chooser({"BB": DEAR, "P": [FEE, "player"]}),
    "ramp": find_chooser(pb.Ramp(TREE["player"], tags=(1, -1), units={0: 1, 1: 2})),
    "function": Chooser(ByFunction((), by_round, "by_round"), (TREE["banker"], DEAR)),
}
LIMITS = [
    ("martingale", {"bankroll": "47.3", "goal": 30, "overrun": "cap"}),
    ("labouchere", {"bankroll": 90, "unit": "0.5", "table_max": 9, "overrun": "reset"}),
    ("oscar", {"bankroll": 21, "overrun": "stop"}),
    (WATCH, {"bankroll": 40, "stop_loss": "30.01"}),
]


@pytest.mark.core
@pytest.mark.parametrize("name", CHOOSERS)
def test_the_core_equals_the_pure_rules(monkeypatch, name):
    chooser, procedure = tabulated(CHOOSERS[name]), pb.Procedure(decks=2)
    shoes = [
        list(pb.blocks(shoes=5, start=index << 32, seed=1, procedure=procedure))
        for index in range(10)
    ]
    turns = [turns_of(chooser, blocks, None, 2) for blocks in shoes]
    turns = [each._replace(shoes=list(map(list, each.shoes))) for each in turns]
    for system, limits in LIMITS:
        session = pb.Session(rounds=60, **limits)
        strategy = Strategy(pb.systems.get(system, system), chooser)
        job = SessionSetup(ShoeSource(procedure, 1), session, (strategy,))
        wanted = [
            (r.path[-1], r.rounds, r.rounds_bet, r.drawdown, core.ENDINGS[r.ending], r.staked)
            for r in (play_session(strategy.system, session, each) for each in turns)
        ]
        tick = Fraction(1, job.scale)
        for kernel in pb.kernels():
            monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
            rows = np.zeros((40, len(core.COLUMNS) + len(chooser.bets)), np.int64)
            job.play(strategy, range(40), bytearray(1), rows)  # enough sessions for lanes
            assert wanted == [
                (final * tick, rounds, bet, drawdown * tick, ending, sum(staked) * session.unit)
                for final, _, rounds, bet, drawdown, ending, *staked in rows[:10].tolist()
            ]


def flat(bet, **run):
    session = pb.Session(bankroll=10**5, rounds=200)
    return pb.simulate_sessions(
        "flat", session=session, bet=bet, seed=1, **{"sessions": 4000} | run
    )


@pytest.mark.parametrize("bet", [FEE, INSURANCE, TREE["player"], [FEE, INSURANCE, DEAR]], ids=str)
def test_the_house_edge_is_what_the_loss_per_unit_staked_estimates(bet):
    result = flat(bet).systems["flat"]
    loss = result.loss_per_unit_staked
    assert abs(loss.value - result.house_edge) < 4 * loss.standard_error
    if bet is FEE:
        without_fee = pb.odds(pb.Bet("even", FEE.lines)).bets["even"].ev
        assert result.house_edge == float((Fraction(1, 5) - without_fee) / Fraction(6, 5))
        assert result.mean_staked.value == 200
    if bet is INSURANCE:
        assert result.house_edge == pytest.approx(0.064722, abs=1e-6)
        assert result.bet_frequency.value == pytest.approx(0.04996459, abs=0.001)


def test_a_top_award_cannot_overflow_the_core():
    every_card = pb.Multipliers(cards={52: 1}, values={1000: 1})
    line = pb.Line({"player_pair": False}, pays=1000, times="player-pair")
    bet = pb.Bet("vast", [line], multipliers=every_card)
    session = pb.Session(bankroll=10**12, rounds=50)
    study = pb.simulate_sessions("flat", session=session, bet={bet: 10**6}, sessions=1, seed=1)
    assert study.systems["flat"].mean_profit.value == float(study.replay("flat", 0).profit) > 10**16
    with pytest.raises(ValueError, match=r"would pass 2\^61"):
        pb.simulate_sessions(
            "flat", session=pb.Session(bankroll=10**12, rounds=5000), bet={bet: 10**6}, sessions=1
        )


def test_a_bet_that_the_shoe_never_offers_is_refused():
    bet = pb.Bet("odd", [PUSH], offered={"player_start": 1})
    no_odd_cards = pb.Procedure(decks=1, remove=" ".join(r + s for r in "A3579" for s in "cdhs"))
    with pytest.raises(ValueError, match="'odd' is never offered"):
        flat(bet, procedure=no_odd_cards)
    with pytest.raises(ValueError, match="'odd' is never offered"):
        pb.count(bet, procedure=no_odd_cards)


def test_checkpoints_executors_and_pickles(tmp_path):
    bets = [TREE["player"], INSURANCE]
    whole = flat(bets, sessions=600)
    flat(bets, sessions=300, checkpoint=tmp_path / "run")
    assert flat(bets, sessions=600, checkpoint=tmp_path / "run").systems == whole.systems
    with ThreadPoolExecutor(2) as pool:
        assert flat(bets, sessions=600, executor=pool).systems == whole.systems
    assert pickle.loads(pickle.dumps(whole)).replay("flat", 7) == whole.replay("flat", 7)
    notes = " ".join(map(str, blocks_of(whole)))
    assert "shares of stake plus fee" in notes
    assert "only the wagers that were offered" in notes
