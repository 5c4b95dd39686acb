"""Arguments of the wrong kind or size, and users' text in what is printed."""

import concurrent.futures
import itertools

import numpy as np
import pytest

import puntobanco as pb

RESULTS = "round,winner\n1,banker\n2,player\n"
TAKERS = {  # a function of a list, and an item that the list could hold
    "composition": (lambda many: pb.odds(composition=many), 4),
    "systems": (
        lambda many: pb.simulate_sessions(
            many, session=pb.Session(bankroll=9, rounds=1), sessions=1
        ),
        "flat",
    ),
    "count": (lambda many: pb.count("dragon7", tags=many, shoes=1), 1),
    "ramp": (lambda many: pb.Ramp("tie", tags=many, units={1: 1}), 1),
    "correlation": (lambda many: pb.betting_correlation("tie", many), 1),
    "lines": (lambda many: pb.Bet("a", many), pb.catalogue["tie"].lines[0]),
    "condition": (lambda many: pb.Line({"size": many}, pays=1), 4),
    "bets": (pb.odds, "tie"),
    "cards": (pb.play_round, 1),
    "group": (lambda many: pb.odds(peek=1, group=many), 1),
    "results": (pb.roads, "B"),
    "odds": (lambda many: pb.write_par_sheet(many, "never-written.md"), None),
    "checkpoints": (pb.merge, "missing.json"),
}


@pytest.mark.parametrize("name", TAKERS)
def test_a_huge_or_endless_list_is_refused_unread(name):
    take, item = TAKERS[name]
    items = itertools.repeat(item, 2_000_000)  # not endless, so that a failure is no hang
    with pytest.raises(ValueError, match="more than 1,000,000 items"):
        take(items)
    assert len(list(items)) == 999_999


@pytest.mark.parametrize("take", [pb.deal, pb.resolve, lambda x: pb.expected_returns("tie", x)])
@pytest.mark.parametrize("given", [range(10**12), [range(10**12)]])
def test_a_huge_range_is_refused_as_an_array(take, given):
    with pytest.raises(ValueError, match="far too long"):
        take(given)


@pytest.mark.parametrize("columns", ["x", ["winner"], 3, {"winner": None}, {"winner": [1]}])
def test_columns_of_the_wrong_kind_are_named(file, columns):
    with pytest.raises(TypeError, match=r"^columns"):
        pb.read_log(file(RESULTS), columns=columns)


def test_a_column_may_be_a_numpy_integer(file):
    log = pb.read_log(file(RESULTS), columns={"winner": np.int64(2)})
    assert [record.winner for record in log] == [pb.Winner.BANKER, pb.Winner.PLAYER]


def test_control_characters_are_spelled_out(cli, file, tmp_path):
    line = pb.Line({"winner": "tie"}, pays=8, title="a\x1b[2Jb")
    bet = pb.Bet("mine", [line], title=line.title)
    path = tmp_path / "a\u202eb.csv"  # it turns text round, and Windows allows it in a name
    path.write_text(RESULTS)
    with pytest.raises(ValueError, match="no column") as refusal:
        pb.read_log(path, columns={"winner": "nothing"})
    for thing in (line, bet, pb.odds(bet), pb.read_log(path), refusal.value):
        assert (str(thing) + repr(thing)).isprintable()
    assert r"a\x1b[2Jb" in str(bet)
    bets = file('[bets.a]\nlines = [{ when = { size = 4 }, pays = 1, title = "a\\u001bb" }]')
    for command in ("bets", "odds"):  # JSON has escapes of its own
        assert cli.json(command, "--bets", bets)["bets"]["a"]["lines"][0]["when"] == "a\x1bb"


def test_a_pool_of_interpreters_is_refused(monkeypatch):
    pool = getattr(concurrent.futures, "InterpreterPoolExecutor", None)
    if pool is None:  # before Python 3.14
        pool = type("InterpreterPoolExecutor", (concurrent.futures.ThreadPoolExecutor,), {})
        monkeypatch.setattr(concurrent.futures, pool.__name__, pool, raising=False)
    with pool(1) as executor, pytest.raises(TypeError, match="use a ProcessPoolExecutor"):
        pb.simulate(shoes=10, executor=executor)


def test_a_huge_range_is_refused_as_an_index():
    rounds = pb.deal(pb.shuffle(1, seed=1))
    assert len(rounds[range(-len(rounds), len(rounds))]) == 2 * len(rounds)
    with pytest.raises(IndexError, match="out of bounds"):
        rounds[range(10**12)]
