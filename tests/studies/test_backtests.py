"""Back-tests on columns equal those made a round at a time, and money stays exact."""

import itertools
import random
from fractions import Fraction

import pytest

import puntobanco as pb
from puntobanco._game.choosers import ShoeSoFar, find_chooser
from puntobanco._game.session import play_session
from puntobanco._game.turns import Picker, choose
from puntobanco._logs.decode import decoder
from puntobanco._studies.systems import turns

SESSION = pb.Session(bankroll="100000.01", unit="0.3", table_max=60, overrun="reset")
PATTERNS = {"BBB": "player", "PBPB": {"banker": 2, "tie": 1}, "BPB": "dragon7", "PP": "banker"}
CHOOSERS = [
    *("banker", "follow", "big-eye", "small-road", "cockroach", "perfect-pair"),
    {"banker": 10, "dragon7": 1, "player-pair": 2},
    PATTERNS,
]


@pytest.fixture
def log(tmp_path, monkeypatch):
    """Ten shoes, read in batches so small that most shoes lie in two."""
    monkeypatch.setattr(decoder, "_CELLS_A_BATCH", 1)
    monkeypatch.setattr(turns, "_BATCH_ROUNDS", 50)
    pb.export(tmp_path / "a.csv", rounds=800, seed=3)
    return tmp_path / "a.csv"


@pytest.mark.parametrize("bet", CHOOSERS, ids=str)
def test_a_log_and_its_rounds_equal_a_list_of_records(log, bet):
    read = pb.read_log(log)
    listed, *others = (
        pb.backtest("dalembert", rounds, session=SESSION, bet=bet)
        for rounds in (list(read), read, read.rounds())
    )
    assert listed.rounds == 800
    assert listed.rounds_bet > 100
    assert others == [listed, listed]
    assert {type(money) for result in others for money in result.path} == {Fraction}


@pytest.mark.parametrize("tags", [[0, 0, 0, -1, -1, -1, -1, 2, 2, 0], [1, -1]])
def test_a_ramp_equals_one_asked_about_every_round(log, tags):
    ramp = pb.Ramp("dragon7", tags=tags, units={"-1/3": 1, 0: 2, "1.3": 5})
    rounds = pb.read_log(log).rounds()
    pairs = list(zip(rounds, rounds.unseen(kinds=10 if tags[2:] else 52).tolist(), strict=True))
    shoes = (pairs[first:end] for first, end in itertools.pairwise(rounds.offsets))
    plain = choose(find_chooser(ramp), shoes, pb.Bet.line_for, 8)
    expected = play_session(pb.systems["oscar"], SESSION, plain)
    assert 0 < expected.rounds_bet < 800
    assert pb.backtest("oscar", pb.read_log(log), session=SESSION, bet=ramp) == expected


@pytest.mark.parametrize("bet", ["oppose", "big-eye", "small-road", "cockroach", PATTERNS], ids=str)
def test_the_results_that_a_rule_forgets_never_change_a_pick(bet):
    rule = find_chooser(bet).rule
    results = "".join(random.Random(1).choices("PB", k=900))
    expected = [
        rule.choices[rule.pick(ShoeSoFar(results[:at], pb.Winner("PB".index(last)), (), 0))]
        for at, last in enumerate("B" + results[:-1])
    ]
    assert Picker(rule).units(map("PB".index, results)) == expected


@pytest.mark.parametrize(
    ("row", "cause"), [(",,B", "the record has no cards"), ("2 2,K 7 5,P", "the wrong hand drew")]
)
def test_a_record_that_cannot_be_settled_is_an_error_only_if_it_is_bet_on(tmp_path, row, cause):
    rows = ["player_cards,banker_cards,winner", *["9 K,5 2,P"] * 20, row, "9 K,5 2,P"]
    (tmp_path / "a.csv").write_text("\n".join(rows))

    def play(bet, rounds=None):
        session = pb.Session(bankroll=100, rounds=rounds)
        return pb.backtest("flat", pb.read_log(tmp_path / "a.csv"), session=session, bet=bet)

    with pytest.raises(ValueError, match=f"row 21: bet 'player-pair' cannot be settled: {cause}"):
        play("player-pair")
    assert play("player-pair", rounds=20).profit == -20
    assert play({"BB": "player-pair", "": "tie"}).profit == -22


@pytest.mark.parametrize(
    ("limit", "results", "ending", "rounds"),
    [
        ({"goal": "0.95"}, "BBB", "goal", 1),
        ({"goal": "0.951"}, "BBB", "goal", 2),
        ({"stop_loss": 1}, "PPP", "stop-loss", 1),
        ({"stop_loss": "1.001"}, "PPP", "stop-loss", 2),
    ],
)
def test_a_limit_finer_than_any_payout_is_kept_exactly(limit, results, ending, rounds):
    result = pb.backtest("flat", results, session=pb.Session(bankroll="100/3", **limit))
    assert (result.ending, result.rounds, result.path[0]) == (ending, rounds, Fraction(100, 3))


def test_the_command_reads_the_log_once_for_all_systems(cli, log, monkeypatch):
    session, readings, batches = pb.Session(bankroll=300), [], pb.Log._batches
    expected = {
        name: pb.backtest(name, pb.read_log(log), session=session, bet="follow")
        for name in pb.systems
    }
    monkeypatch.setattr(pb.Log, "_batches", lambda self: readings.append(1) or batches(self))
    found = cli.json("system", "all", "--log", log, "--bankroll", 300, "--bet", "follow")["systems"]
    assert len(readings) == 1
    assert list(found) == list(expected)
    for name, result in expected.items():
        for key in ("rounds", "rounds_bet", "staked", "profit", "drawdown"):
            assert Fraction(found[name][key]) == getattr(result, key)
