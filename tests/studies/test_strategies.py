"""Choosers: the core equals the pure rules, and those equal wagers made by hand on a table."""

import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, procedures, seeds

import puntobanco as pb
from puntobanco._core import sessions as core
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._engine.running import runner
from puntobanco._game.choosers import find_chooser
from puntobanco._studies.systems import looking_ahead
from puntobanco._studies.systems.choosing import tabulated
from puntobanco._studies.systems.tally import SessionSetup, Strategy

TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)
SAMPLE = DATA / "formats/systems-1-choosers.toml"
WATCH = pb.System(
    "watch",
    {
        "wait": {"stake": 0, "win": "wait", "loss": "one"},
        "one": {"stake": 1, "win": "wait", "loss": "three"},
        "three": {"stake": 3, "win": "wait", "loss": "wait"},
    },
)
SESSION = pb.Session(bankroll=10**4, rounds=200)


def after_a_natural(rounds):
    natural = np.append(False, rounds.natural[:-1]) & (rounds.round > 1)
    return {"banker": 3 * natural, "player-pair": rounds.round % 5 == 0}


def red(road):
    def wagers(table, earlier):
        ask = pb.roads(table.results).ask
        return {side.name.lower(): 1 for side, marks in ask.items() if marks[road] == "r"}

    return wagers


def by_pattern(table, earlier):
    results = pb.roads(table.results).results.replace("T", "")
    if results.endswith("PBB"):
        return {"tie": 2, "banker": 1}
    return {"player": 1} if results.endswith("BB") else {"banker": 1} if results[-1:] == "P" else {}


def by_count(table, earlier):
    unseen = table.unseen.counts
    running = sum(TAGS[min(card // 4, 9)] * (8 - left) for card, left in enumerate(unseen))
    count = Fraction(52 * running, sum(unseen))
    return {"dragon7": 3} if count >= 2 else {"dragon7": 1} if count >= Fraction(1, 2) else {}


def by_suit(table, earlier):
    unseen = table.unseen.counts
    running = sum(unseen[2::4]) - sum(unseen[::4])  # clubs shown, less hearts shown
    return {"player": 2} if 52 * running >= sum(unseen) else {}


def by_rank(table, earlier):
    unseen = table.unseen.counts
    running = sum(unseen[48:]) - sum(unseen[44:48])  # queens shown, less kings shown
    return {"player": 2} if running >= 0 else {}


def by_function(table, earlier):
    wagers = {"player-pair": 1} if (len(table.results) + 1) % 5 == 0 else {}
    return wagers | ({"banker": 3} if table.results and earlier.natural else {})


# Each chooser, and the same written out for a Table.
CHOOSERS = {
    "several": ({"banker": 4, "perfect-pair": 1}, lambda *_: {"banker": 4, "perfect-pair": 1}),
    "list": (["player", "tie"], lambda *_: {"player": 1, "tie": 1}),
    "one": ("banker", lambda *_: {"banker": 1}),
    "pattern": ({"BB": "player", "P": "banker", "pbb": {"tie": 2, "banker": 1}}, by_pattern),
    "big-eye": ("big-eye", red(0)),
    "small-road": ("small-road", red(1)),
    "cockroach": ("cockroach", red(2)),
    "ramp": (pb.Ramp("dragon7", tags=TAGS, units={2: 3, "1/2": 1}), by_count),
    "suits": (pb.Ramp("player", tags=(1, 0, -1, 0), units={1: 2}), by_suit),
    "ranks": (pb.Ramp("player", tags=[0] * 11 + [1, -1], units={0: 2}), by_rank),
    "function": (after_a_natural, by_function),
}


@pytest.mark.parametrize("name", CHOOSERS)
def test_a_replay_and_a_backtest_equal_wagers_made_by_hand(name):
    chooser, by_hand = CHOOSERS[name]
    table, played = pb.Table(bankroll=SESSION.bankroll, seed=1, start=3 << 32), None
    state, path, bet = 0, [table.balance], 0
    for _ in range(SESSION.rounds):
        wagers, stake = by_hand(table, played), (0, 1, 3)[state]
        for on, units in wagers.items() if stake else ():
            table.wager(on, stake * units)
        played = table.deal().round
        bets = {pb.catalogue[on]: units for on, units in wagers.items()}
        net = sum(units * on.pays[on.line_for(played)] for on, units in bets.items())
        state = 0 if net > 0 else (state + 1) % 3 if net < 0 else state
        path.append(table.balance)
        bet += bool(stake and wagers)
    study = pb.simulate_sessions(WATCH, session=SESSION, bet=chooser, sessions=1, start=3, seed=1)
    replay, result = study.replay("watch", 3), study.systems["watch"]
    assert (replay.path, replay.rounds_bet) == (tuple(path), bet)
    assert 0 < bet < SESSION.rounds
    assert result.bet_frequency.value == bet / SESSION.rounds
    assert result.mean_profit.value == pytest.approx(float(replay.profit))
    rounds = next(pb.blocks(shoes=3, seed=1, start=3 << 32))
    assert pb.backtest(WATCH, rounds, session=SESSION, bet=chooser) == replay


sessions = st.builds(
    pb.Session,
    bankroll=st.sampled_from([15, "47.3", 400]),
    unit=st.sampled_from([1, "2.5"]),
    table_max=st.sampled_from([None, 13, 60]),
    goal=st.sampled_from([None, "7.77", 50]),
    stop_loss=st.sampled_from([None, "20.01"]),
    rounds=st.sampled_from([3, 40, 150]),
    overrun=st.sampled_from(["cap", "reset", "stop"]),
)
systems = st.sampled_from([WATCH, *map(pb.systems.get, ["martingale", "oscar", "labouchere"])])


@pytest.fixture
def short_guard(monkeypatch):
    """The look-ahead guard tries one small block of shoes, in place of 16 large ones."""
    monkeypatch.setattr(looking_ahead, "_BLOCKS", 1)
    monkeypatch.setattr(looking_ahead, "_BLOCK_ROUNDS", 400)


@pytest.mark.core
@pytest.mark.usefixtures("short_guard")
@pytest.mark.filterwarnings("ignore:.* never bet")  # as short sessions may not
@pytest.mark.parametrize("name", CHOOSERS)
@settings(max_examples=8)
@given(systems, sessions, seeds, procedures(decks=(1, 8)))
def test_the_core_equals_the_replay(monkeypatch, name, system, session, seed, procedure):
    run = {"session": session, "seed": seed, "procedure": procedure, "sessions": 1}
    study = pb.simulate_sessions(system, bet=CHOOSERS[name][0], **run)
    strategy, indices = study._strategies[system.name], range(250, 262)
    job = SessionSetup(ShoeSource(procedure, seed), session, (strategy,))
    wanted = [
        (r.path[-1], r.rounds, r.rounds_bet, r.drawdown, core.ENDINGS[r.ending], r.staked)
        for r in (study.replay(system.name, index) for index in indices)
    ]
    tick = Fraction(1, job.scale)
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        rows = np.zeros((len(indices), len(core.COLUMNS) + len(strategy.chooser.bets)), np.int64)
        job.play(strategy, indices, bytearray(1), rows)
        assert wanted == [
            (final * tick, rounds, bet, drawdown * tick, ending, sum(staked) * session.unit)
            for final, _, rounds, bet, drawdown, ending, *staked in rows.tolist()
        ]


def share_in_lanes(system, bet, session, procedure=None, sessions=70):
    """The least share of the rounds that any kernel played in lanes.

    It asserts that every kernel's rows equal those of the scalar code, which plays any call of
    only three sessions. SSE2 and plain C leave machines and choosers to the scalar code too.
    """
    strategy = Strategy(pb.systems.get(system, system), tabulated(find_chooser(bet)))
    job = SessionSetup(ShoeSource(procedure or pb.Procedure(), 1), session, (strategy,))
    real, made = core.Sessions, []

    def play(size):
        made.clear()
        rows = np.zeros((sessions, len(core.COLUMNS) + len(strategy.chooser.bets)), np.int64)
        for first in range(0, sessions, size):
            part = rows[first : first + size]
            job.play(strategy, range(first, first + len(part)), bytearray(1), part)
        return rows, sum(each.rounds_in_lanes for each in made)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(core, "Sessions", lambda *given: made.append(real(*given)) or made[-1])
        (wanted, in_lanes), shares = play(3), []
        assert in_lanes == 0
        for kernel in pb.kernels():
            patch.setenv("PUNTOBANCO_KERNEL", kernel)
            rows, in_lanes = play(sessions)
            assert rows.tolist() == wanted.tolist(), kernel
            always = system in ("dalembert", "oscar", "labouchere") and bet == "banker"
            if kernel not in ("sse2", "plain") or (always and session.overrun == "cap"):
                shares.append(in_lanes / rows[:, core.COLUMNS["rounds"]].sum())
    if not shares:
        pytest.skip("no kernel of this processor plays the strategy in lanes")
    return min(shares)


EACH_RULE = ["martingale", "dalembert", "oscar", "labouchere"]


@pytest.mark.core
@pytest.mark.parametrize("overrun", ["cap", "reset", "stop"])
@pytest.mark.parametrize("system", [*EACH_RULE, WATCH], ids=str)
def test_lanes_equal_the_scalar_code_at_every_limit(system, overrun):
    bets = ["banker", "player-pair", "follow", {"banker": 4, "tie": 1}]
    bets += [
        CHOOSERS[name][0] for name in ("pattern", "big-eye", "small-road", "cockroach", "ramp")
    ]
    limits = [{"table_max": 40, "goal": "60.01"}, {"stop_loss": "70.5"}, {"table_max": 23}, {}]
    for number, bet in enumerate(bets):
        for limit in limits[number % 2 :: 2]:
            session = pb.Session(bankroll="150.37", rounds=190, overrun=overrun, **limit)
            assert share_in_lanes(system, bet, session, sessions=36) > 0.25


@pytest.mark.core
@pytest.mark.parametrize("bet", ["banker", "follow"])
@pytest.mark.parametrize("system", EACH_RULE)
def test_sessions_cross_the_largest_exact_bankroll_both_ways(system, bet):
    """These bets count in twentieths of a unit, and lanes stop a largest stake short of 2^24."""
    session = pb.Session(bankroll=2**24 // 20 - 65280 - 2, table_max=500, rounds=600)
    assert 0.02 < share_in_lanes(system, bet, session) < 0.98


@pytest.mark.core
@pytest.mark.parametrize("overrun", ["cap", "reset"])
@pytest.mark.parametrize("system", [*EACH_RULE, "fibonacci"])
def test_lanes_hand_over_large_stakes_and_long_lines(system, overrun):
    """The long shot pays so much that lanes take no stake of 280 units."""
    long_shot = pb.Bet("long-shot", [pb.Line({"winner": "tie", "player_total": 1}, pays=30_000)])
    for bet, bankroll, table_max in [(long_shot, 10**5, None), ("tie", 10**6, 1000)]:
        session = pb.Session(bankroll=bankroll, table_max=table_max, rounds=700, overrun=overrun)
        assert share_in_lanes(system, bet, session) > 0


@pytest.mark.core
@pytest.mark.parametrize("bet", ["banker", "follow", "cockroach"])
def test_lanes_hand_over_the_end_of_a_very_long_shoe(bet):
    """A lane counts at most 255 rounds of a shoe, and 24 decks can deal more."""
    procedure = pb.Procedure(decks=24, burn=0, cut=11)
    session = pb.Session(bankroll=10**5, rounds=800)
    assert 0.9 < share_in_lanes("dalembert", bet, session, procedure, sessions=128) < 1


@pytest.mark.core
def test_lanes_hand_over_a_machine_of_many_steps():
    states = {
        str(at): {"stake": 1 + at % 7, "win": str((at + 1) % 90), "loss": str((at + 2) % 90)}
        for at in range(90)
    }
    assert 0.1 < share_in_lanes(pb.System("ring", states), "banker", SESSION) < 0.9


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda r: {"banker": r.winner == 1}, "looks at the round that it bets on"),
        (lambda r: {"tie9": r.net("tie9") > 0}, "looks at the round that it bets on"),
        (lambda r: {"player": r.player_cards[:, 0] // 4 == 8}, "looks at the round that it bets"),
        (lambda r: {"player": r.player_suited}, "looks at the round that it bets on"),
        (lambda r: {"banker": np.roll(r.winner, -2) == 1}, "looks at"),
        (lambda r: {"banker": (r.winner == 1).cumsum() % 2}, "looks at"),
        (lambda r: {"banker": np.full(len(r), r.winner.sum() % 2)}, "looks at"),
        (lambda r: {"banker": np.random.default_rng().integers(2, size=len(r))}, "differently"),
        (lambda r: r.round > 3, "a chooser returns whole units"),
        (lambda r: {"banker": r.winner[1:]}, "its units have shape"),
        (lambda r: {"banker": r.round / 2}, "include 0.5; use whole numbers"),
        (lambda r: {"banker": r.round - 2}, "include -1"),
        (lambda r: {"banker": r.round * np.nan}, "include nan"),
        (lambda r: {"bankr": 1}, "did you mean 'banker'"),
        (lambda r: {}, "names no bet"),
    ],
)
def test_a_wrong_function_is_refused(function, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pb.simulate_sessions("flat", session=SESSION, bet=function, sessions=1)
    with pytest.raises((TypeError, ValueError), match=message):
        pb.backtest("flat", pb.deal(pb.shuffle(1, seed=1)), session=SESSION, bet=function)


def test_what_is_known_before_a_round_is_no_peek():
    def known(rounds):
        return {"dragon7": rounds.true_count(TAGS) >= 4, "banker": rounds.road_marks()[:, 0] == 1}

    def reaches_back(rounds):
        return {"banker": np.append(0, rounds.winner[:-1] == 1)}

    run = {"session": SESSION, "sessions": 700, "seed": 1}
    assert pb.simulate_sessions("flat", bet=known, **run).systems["flat"].bet_frequency.value > 0.4
    with pytest.warns(UserWarning, match="reads rounds of other shoes"):
        one, three = (
            pb.simulate_sessions("flat", bet=reaches_back, threads=n, **run) for n in (1, 3)
        )
    assert one == three


def test_a_function_on_workers_and_in_checkpoints(tmp_path):
    def study(units, sessions, **run):
        def late(rounds):
            return {"banker": units * (rounds.round > 40)}

        return pb.simulate_sessions("oscar", session=SESSION, bet=late, sessions=sessions, **run)

    path = tmp_path / "run"
    study(2, 300, seed=1, checkpoint=path)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        whole = study(2, 900, checkpoint=path, executor=pool)
    assert whole == study(2, 900, seed=1) == pb.merge(path) == pickle.loads(pickle.dumps(whole))
    with pytest.raises(ValueError, match="with different bets"):
        study(3, 1000, checkpoint=path)
    with pytest.raises(ValueError, match="late was not stored"):
        pb.merge(path).replay("oscar", 0)


@pytest.mark.parametrize("bet", [{"BP" * 50: "player"}, lambda rounds: {"tie": 0}])
def test_a_session_that_never_bets_still_ends(bet):
    with pytest.warns(UserWarning, match="flat never bet"):
        study = pb.simulate_sessions(
            "flat", session=pb.Session(bankroll=9, goal=1), bet=bet, sessions=40, seed=1, start=5
        )
    result, replay = study.systems["flat"], study.replay("flat", 5)
    assert (result.endings["idle"].value, result.bet_frequency.value) == (1, 0)
    assert result.loss_per_unit_staked.value is None
    assert (replay.ending, replay.rounds // 100) == ("idle", 100)


def test_the_paired_difference_is_that_of_the_sessions():
    flat = pb.systems["flat"]
    both = [flat, flat.on("banker-ez", name="ez")]
    study = pb.simulate_sessions(
        both, session=pb.Session(bankroll=99, rounds=20), sessions=200, seed=1
    )
    gaps = [
        float(study.replay("ez", i).profit - study.replay("flat", i).profit) for i in range(200)
    ]
    difference = study.difference("ez", "flat")
    assert difference.value == pytest.approx(np.mean(gaps))
    assert difference.standard_error == pytest.approx(np.std(gaps, ddof=1) / 200**0.5)
    assert difference.standard_error < study.systems["ez"].mean_profit.standard_error / 4


def test_one_huge_session_shows_progress(monkeypatch):
    monkeypatch.setattr(runner, "_LONG_SECONDS", 0)
    calls = []

    def watch(done, total):
        calls.append((done, total))
        if len(set(calls)) == 3:
            raise KeyboardInterrupt

    session = pb.Session(bankroll=10**9, rounds=2 * 10**9)
    with pytest.raises(pb.Interrupted):
        pb.simulate_sessions("flat", session=session, sessions=1, seed=1, progress=watch)
    assert calls == sorted(calls)
    assert 0 < calls[-1][0] < calls[-1][1] == 1000


def test_the_command_and_a_file_mean_the_same(cli):
    run = ["--session-rounds", "150", "--sessions", "300", "--seed", "1", "--pays", "tie=9"]
    filed = cli.json("system", "--systems", SAMPLE, *run)["systems"]
    for name, words in {
        "against-four": "martingale --when BBBB=player --when PPPP=banker",
        "big-eye": "flat --bet big-eye",
        "hedged": "flat --bet banker=10 --bet tie",
        "dragon": f"flat --bet dragon7 --tags={','.join(map(str, TAGS))} --ramp 4=1,6=3",
    }.items():
        alone = cli.json("system", *words.split(), *run)
        assert {key: alone[key] for key in filed[name] if "difference" not in key}.items() < filed[
            name
        ].items()
    assert filed["big-eye"]["profit_difference"] == pytest.approx(
        filed["big-eye"]["mean_profit"] - filed["against-four"]["mean_profit"]
    )
    assert "Profit over against-four" in cli.text("system", "--systems", SAMPLE, *run)


def test_a_checkpoint_of_version_2(tmp_path):
    def study(sessions, **run):
        return pb.simulate_sessions(
            pb.load_systems(SAMPLE), session=SESSION, sessions=sessions, **run
        )

    sample = DATA / "formats/checkpoint-2-system.json"
    assert pb.merge(sample) == study(5, seed=1)
    assert study(300, checkpoint=shutil.copy(sample, tmp_path)) == study(300, seed=1)


@pytest.mark.parametrize("name", ["pattern", "cockroach", "ramp", "function"])
def test_a_backtest_on_a_log_begins_each_shoe_anew(tmp_path, name):
    procedure, chooser = pb.Procedure(burn=0, decks=6), CHOOSERS[name][0]
    pb.export(tmp_path / "a.csv", shoes=3, seed=2, procedure=procedure)
    study = pb.simulate_sessions(
        "flat", session=SESSION, bet=chooser, sessions=1, seed=2, procedure=procedure
    )
    found = pb.backtest("flat", pb.read_log(tmp_path / "a.csv"), session=SESSION, bet=chooser)
    assert found.rounds > 170
    assert found.path == study.replay("flat", 0, rounds=found.rounds).path


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--when BBTB=player", "ties are ignored"),
        ("--when BBXB=player", "'x', is not a result"),
        ("--when BBB", "not of the form BBBB=player"),
        ("--when BB=player --when BB=banker", "gives 'BB' twice"),
        ("--when BB=player --bet tie", "--bet does nothing with --when"),
        ("--bet dragon7 --ramp 4=1", "--ramp needs --tags"),
        ("--bet banker --bet tie --ramp 4=1", "a ramp takes one bet, not banker, tie; keep one"),
        ("--bet dragon7 --tags=1,2", "--tags does nothing without --ramp"),
        ("--bet dragon7 --tags=0,0,0,0,0,0,0,0,0,0 --ramp x=1", "is not a number"),
        ("--bet big-eyes", "did you mean 'big-eye'"),
        ("--bet banker=-1", "units=-1 is out of range"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli.error("system", "flat", "--goal", "5", *words.split())


def test_a_ramp_takes_one_bet():
    with pytest.raises(TypeError, match=r"a ramp takes one bet.*a function"):
        pb.Ramp(["banker", "dragon7"], tags=TAGS, units={4: 1})


def test_a_ramps_report_is_narrow_and_says_which_edge_is_which(cli):
    run = "system flat --bet panda8 --bankroll 5k --unit 10 --session-rounds 99 --sessions 9"
    ramp = "--tags=1,1,-2,-2,-2,-1,-1,-2,4,1 --ramp 11=1,15=2,20=4"
    text = cli.text(*run.split(), *ramp.split(), "--seed", "1")
    assert "On panda8 from a true count of 11, 2 x panda8 from 15, 4 x panda8 from 20." in text
    assert max(map(len, text.splitlines())) <= 80
    assert "off the top of a fresh shoe" in text
    assert "off the top" not in cli.text(*run.split())
