"""Lists of stakes, shares of the bankroll, and hard stops."""

import functools
import random
from fractions import Fraction

import numpy as np
import pytest
from live_games import INSURANCE, PUSH, TREE

import puntobanco as pb
from puntobanco._core import sessions as core
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._game.choosers import ByFunction, Chooser, find_chooser
from puntobanco._game.session import play_session
from puntobanco._studies.systems.backtest import turns_of
from puntobanco._studies.systems.choosing import tabulated
from puntobanco._studies.systems.tally import SessionSetup, Strategy

FEE = pb.Bet("fee", [pb.Line({"winner": "banker"}, pays=1), PUSH], fee="20%")
SURE = pb.Bet("sure", [pb.Line({"winner": ["banker", "player", "tie"]}, pays=1)])
LIST = pb.System("list", on_loss=[1, 2, 4, 8])


def share(of):
    return pb.System("kelly", share=of)


def backtest(system, results, bet="player", **limits):
    return pb.backtest(system, results, session=pb.Session(**{"bankroll": 100} | limits), bet=bet)


def changes(result):
    return np.diff(result.path).tolist()


def test_a_list_steps_on_and_starts_again():
    assert changes(backtest(LIST, "BBTBBBBPB")) == [-1, -2, 0, -4, -8, -1, -2, 4, -1]
    on_win = pb.System("list", on_win=np.array([2, 3, 5]))
    assert changes(backtest(on_win, "PTPPPBP")) == [2, 0, 3, 5, 2, -3, 2]


def test_a_share_is_rounded_after_the_choosers_units():
    assert changes(backtest(share("10%"), "PPTBB")) == [10, 11, 0, -12, -10]
    assert changes(backtest(share("1%"), "BB", bankroll=50)) == [-1, -1]
    assert backtest(share("1%"), "B", {"player": 3}, bankroll=250).staked == 7
    assert backtest(share("1%"), "B", bankroll=1290, unit=5).staked == 10
    both = backtest(share("1%"), "T", {"player": 3, "tie": 1}, bankroll=250)
    assert (both.staked, both.profit) == (7 + 2, 2 * 8)
    assert backtest(share(0.29), "B").staked == 29  # in floats, 0.29 * 100 is under 29
    assert share("1%") == share(0.01) == share("1/100") != share("2%")


def test_a_share_at_a_limit():
    for overrun in ("cap", "reset"):
        assert backtest(share("50%"), "BB", table_max=30, overrun=overrun).staked == 30 + 30
    stopped = backtest(share("50%"), "PP", table_max=60, overrun="stop")
    assert (stopped.path, stopped.ending) == ((100, 150), "table-max")
    assert backtest(share("100%"), "P", FEE).path == (100, Fraction("0.4"))  # 83 and its fee
    bets = {"player": 10, "banker": 1, "tie": 1}
    assert backtest(share("100%"), "T", bets, bankroll=5).profit == 8  # of 3, 1 and 1
    assert backtest(share("100%"), "T", bets).profit == 8 * 8  # of 84, 8 and 8
    with pytest.warns(UserWarning, match="more than bankroll=2"):
        assert backtest(share("100%"), "T", bets, bankroll=2).ending == "ruin"


def test_a_share_that_outgrows_the_largest_stake_is_refused():
    def simulate(**limits):
        session = pb.Session(bankroll=1, **limits)
        study = pb.simulate_sessions(share("100%"), session=session, bet=SURE, sessions=2, seed=1)
        assert study.replay("kelly", 0).profit == study.systems["kelly"].mean_profit.value
        return study.replay("kelly", 0).path[-1]

    assert simulate(rounds=40) == 2**40  # the next stake is the first over 10^12
    assert simulate(rounds=42, table_max=10**12) == 2**40 + 2 * 10**12
    for limits in ({}, {"table_max": 10**13}):
        with pytest.raises(ValueError, match=r"kelly: .* more than 1,000,000,000,000 units"):
            simulate(rounds=41, **limits)
        with pytest.raises(ValueError, match=r"kelly: .* more than 1,000,000,000,000 units"):
            backtest(share("100%"), "P" * 41, bankroll=1, **limits)


@pytest.mark.parametrize(
    ("overrun", "path"),
    [
        ("cap", [100, 99, 97, 93, 90]),
        ("reset", [100, 99, 97, 93, 92, 90]),
        ("stop", [100, 99, 97, 93]),
    ],
)
def test_a_hard_stop_follows_overrun(overrun, path):
    result = backtest("martingale", "B" * 9, stop_loss=10, hard_stop=True, overrun=overrun)
    assert (list(result.path), result.ending) == (path, "stop-loss")
    assert backtest("martingale", "B" * 9, stop_loss=10, overrun=overrun).profit == -15


def test_a_hard_stop_counts_fees_and_every_bet():
    hard = functools.partial(backtest, hard_stop=True)
    with_fee = hard("martingale", "PPPP", FEE, stop_loss="8.39")  # 1, 2, and 3 in place of 4
    assert (with_fee.profit, with_fee.ending) == (Fraction("-7.2"), "stop-loss")
    assert hard("martingale", "PPPP", FEE, stop_loss="8.4").profit == Fraction("-8.4")
    several = hard("flat", "BBBB", {"player": 2, "tie": 1}, stop_loss=8)
    assert (several.path, several.ending) == ((100, 97, 94), "stop-loss")
    assert hard(share("10%"), "BBB", stop_loss=25).path == (100, 90, 81, 75)
    assert hard("martingale", "B" * 9, stop_loss=100).ending == "ruin"
    with pytest.raises(ValueError, match="first stakes 5, more than stop_loss=4"):
        hard("labouchere", "B", stop_loss=4)
    with pytest.warns(UserWarning, match="more than stop_loss=2"):
        hard("flat", "B", {"player": 3}, stop_loss=2)


def test_no_simulated_session_passes_a_hard_stop():
    def worst(**hard):
        session = pb.Session(bankroll=1000, stop_loss=200, rounds=300, **hard)
        systems = ["martingale", "labouchere", share("9%")]
        study = pb.simulate_sessions(systems, session=session, sessions=500, seed=1)
        return [result.distribution[0][0] for result in study.systems.values()]

    assert worst(hard_stop=True) == [800] * 3
    assert max(worst()) < 800


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give one of states, on_loss, on_win and share$"),
        ({"on_loss": []}, "on_loss has 0 stakes"),
        ({"on_win": [1] * 10_001}, "on_win has 10,001 stakes"),
        ({"on_loss": [1, 0]}, "item 2 of on_loss: stake=0 is out of range"),
        ({"on_win": [1.5]}, "item 1 of on_win: stake=1.5 is not a whole number"),
        ({"on_loss": "1,2"}, "is not a list"),
        ({"on_loss": {1, 2}}, "is not a list"),
        ({"on_loss": 4}, "is not a list"),
        ({"on_loss": [1], "on_win": [1]}, "not on_loss and on_win"),
        ({"on_loss": [1], "states": {}}, "not states and on_loss"),
        ({"share": "1%", "start": "a"}, "goes with states, not share"),
        ({"share": 0}, "more than 0% and at most 100%"),
        ({"share": "101%"}, "more than 0% and at most 100%"),
        ({"share": 1}, 'would be 100% of the bankroll.* "1%"'),
        ({"share": "2.5"}, 'would be 250% of the bankroll.* "2.5%"'),
        ({"share": 1 / 3}, "too many digits"),
        ({"share": "half"}, "is not a number"),
    ],
)
def test_a_bad_system(arguments, message):
    with pytest.raises((TypeError, ValueError), match=f"system 'mine': .*{message}"):
        pb.System("mine", **arguments)


def test_a_bad_hard_stop():
    with pytest.raises(ValueError, match="needs a stop-loss"):
        pb.Session(bankroll=9, hard_stop=True)
    with pytest.raises(TypeError, match="neither True nor False"):
        pb.Session(bankroll=9, stop_loss=5, hard_stop="no")


def by_round(rounds):
    return {"banker": rounds.round % 3, "tie": rounds.round % 2}


CHOOSERS = {
    "banker": find_chooser("banker"),
    "follow": find_chooser("follow"),
    "several": find_chooser({"banker": 7, "tie": 1, "player-pair": 2}),
    "live": find_chooser({TREE["banker"]: 3, INSURANCE: 1, FEE: 1}),
    "ramp": find_chooser(pb.Ramp("player", tags=(1, -1), units={0: 1, 1: 3})),
    "function": Chooser(ByFunction((), by_round, "by_round"), find_chooser(["banker", "tie"]).bets),
}
TWO_DECKS = pb.Procedure(decks=2)
HARD = {"bankroll": "200.5", "stop_loss": "30.013", "hard_stop": True}
LIMITS = [
    *(
        (system, HARD | {"overrun": overrun, "table_max": 28})
        for system in (LIST, pb.systems["labouchere"], share("2%"))
        for overrun in ("cap", "reset", "stop")
    ),
    (pb.systems["dalembert"], HARD | {"goal": 25}),
    (pb.systems["oscar"], HARD | {"bankroll": "30.5"}),
    (share("1/3"), {"bankroll": 50, "unit": "1/3", "goal": 900}),
    (share("100%"), {"bankroll": 90, "table_max": 25}),
    (share("7%"), {"bankroll": 90, "table_max": 45, "stop_loss": 50, "overrun": "stop"}),
    (share("0.1234567891%"), {"bankroll": 10**13 + 1}),
]


def in_the_core(strategy, session, sessions):
    job = SessionSetup(ShoeSource(TWO_DECKS, 1), session, (strategy,))
    rows = np.zeros((sessions, len(core.COLUMNS) + len(strategy.chooser.bets)), np.int64)
    job.play(strategy, range(sessions), bytearray(1), rows)
    return rows, Fraction(1, job.scale)


@pytest.mark.core
@pytest.mark.parametrize("name", CHOOSERS)
def test_the_core_equals_the_pure_rules(monkeypatch, name):
    chooser = tabulated(CHOOSERS[name])
    shoes = (pb.blocks(shoes=4, start=at << 32, seed=1, procedure=TWO_DECKS) for at in range(8))
    turns = [turns_of(chooser, blocks, None, 2) for blocks in shoes]
    turns = [each._replace(shoes=list(map(list, each.shoes))) for each in turns]
    for system, limits in LIMITS:
        session = pb.Session(rounds=50, **limits)
        wanted = [
            (r.path[-1], r.rounds, r.rounds_bet, r.drawdown, core.ENDINGS[r.ending], r.staked)
            for r in (play_session(system, session, each) for each in turns)
        ]
        for kernel in pb.kernels():
            monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
            rows, tick = in_the_core(Strategy(system, chooser), session, 32)  # enough for lanes
            assert wanted == [
                (final * tick, rounds, bet, drawdown * tick, ending, sum(staked) * session.unit)
                for final, _, rounds, bet, drawdown, ending, *staked in rows[:8].tolist()
            ], (system, session, kernel)


@pytest.mark.core
def test_the_core_rounds_a_share_exactly():
    """Each bankroll is the least that gives some stake, or one tick less, at every size."""
    draw = random.Random(1)
    for _ in range(150):
        places, units = draw.randrange(2, 13), draw.randrange(1, 50)
        part = Fraction(draw.randrange(10**places // 1000, 10**places // 100) + 1, 10**places)
        stake = draw.randrange(2, 10 ** draw.randrange(1, 12))
        strategy = Strategy(share(part), tabulated(find_chooser({"player": units})))
        least = -(-stake * 1000 // (part * units))
        for short in (0, 1):
            session = pb.Session(bankroll=Fraction(least - short, 1000), rounds=1)
            assert in_the_core(strategy, session, 1)[0][0, -1] == stake - short
