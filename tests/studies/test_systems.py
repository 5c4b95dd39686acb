import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, SIXTY, procedures, seeds, z_score

import puntobanco as pb
from puntobanco._core import sessions as core_sessions
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._game.choosers import find_chooser
from puntobanco._game.session import play_session
from puntobanco._game.systems import progression
from puntobanco._game.turns import choose
from puntobanco._studies.systems.choosing import tabulated
from puntobanco._studies.systems.tally import SessionSetup, Strategy

SAMPLE = DATA / "formats/systems-1.toml"
ENDINGS = {code: name for name, code in core_sessions.ENDINGS.items()}
SYSTEMS = {**pb.systems, **pb.load_systems(SAMPLE)}


@pytest.mark.parametrize(
    ("name", "results", "stakes"),
    [
        ("flat", "WL", [1, 1, 1]),
        ("martingale", "LLLWW", [1, 2, 4, 8, 1, 1]),
        ("paroli", "WWWWL", [1, 2, 4, 1, 2, 1]),
        ("fibonacci", "LLLLWWW", [1, 1, 2, 3, 5, 2, 1, 1]),
        ("dalembert", "WLLWW", [1, 1, 2, 3, 2, 1]),
        ("1-3-2-6", "WWWWWL", [1, 3, 2, 6, 1, 3, 1]),
        ("labouchere", "LWLWWW", [5, 6, 6, 8, 7, 5, 5]),
        ("oscar", "LLLLWWLWW", [1, 1, 1, 1, 1, 2, 2, 2, 2, 1]),
        ("three-step", "LLLW", [1, 2, 4, 1, 1]),
    ],
)
def test_each_progression(name, results, stakes):
    steps = progression(SYSTEMS[name])
    found = [next(steps)]
    for result in results:
        found.append(steps.send((result == "W", found[-1])))
    assert found == stakes


def purely(system, session, bet, rounds):
    shoe = ((played, ()) for played in rounds)
    return play_session(system, session, choose(find_chooser(bet), [shoe], pb.Bet.line_for))


def test_a_push_leaves_a_progression_where_it_was():
    rounds = map(pb.play_round, ["9 5 K 2", "K 7 3 6 6 6", "K 2 6 2 5"])  # loss, tie, win
    session = pb.Session(bankroll=100, unit=10)
    result = purely(SYSTEMS["martingale"], session, "banker", rounds)
    assert pb.backtest("martingale", ["P", pb.Winner.TIE, "B"], session=session) == result
    assert (result.path, result.staked, result.drawdown) == ((100, 90, 90, 109), 50, 10)


def on_a_table(system, session, bet, seed, index, procedure):
    """The session with real wagers, and its limits written out again."""
    table = pb.Table(
        bankroll=session.bankroll,
        seed=seed,
        start=index << 32,
        procedure=procedure,
        maximum=session.table_max,
    )
    after = dict(
        zip([pb.Winner.BANKER, pb.Winner.PLAYER], (find_chooser(bet).bets * 2)[:2], strict=True)
    )
    steps, on, path, staked = progression(system), after[pb.Winner.BANKER], [table.balance], 0
    wanted = next(steps)
    while True:
        profit, most = (
            table.balance - session.bankroll,
            min(table.balance, session.table_max or 10**15) // session.unit,
        )
        endings = [
            ("goal", session.goal and profit >= session.goal),
            ("ruin", table.balance < session.unit),
            ("stop-loss", session.stop_loss and -profit >= session.stop_loss),
            ("round-limit", len(path) - 1 == session.rounds),
            ("ruin", session.overrun == "stop" and wanted * session.unit > table.balance),
            ("table-max", session.overrun == "stop" and wanted > most),
        ]
        for ending in (ending for ending, holds in endings if holds):
            drawdown = max(
                peak - now for peak, now in zip(itertools.accumulate(path, max), path, strict=True)
            )
            return table.balance, len(path) - 1, drawdown, staked, ending
        if wanted > most and session.overrun == "reset":
            steps = progression(system)
            wanted = next(steps)
        stake = min(wanted, most)
        table.wager(on, stake * session.unit)
        settlement = table.deal()
        path.append(table.balance)
        staked += stake * session.unit
        on = after.get(settlement.round.winner, on)
        if settlement.net:
            wanted = steps.send((settlement.net > 0, stake))


def in_the_core(system, session, bet, seed, indices, procedure):
    strategy = Strategy(system, tabulated(find_chooser(bet)))
    core = SessionSetup(ShoeSource(procedure, seed), session, (strategy,))
    rows = np.zeros(
        (len(indices), len(core_sessions.COLUMNS) + len(strategy.chooser.bets)), np.int64
    )
    core.play(strategy, indices, bytearray(1), rows)
    return [
        (
            Fraction(final, core.scale),
            rounds,
            Fraction(drawdown, core.scale),
            sum(staked) * session.unit,
            ENDINGS[ending],
        )
        for final, _, rounds, _, drawdown, ending, *staked in rows.tolist()
    ]


sessions = st.builds(
    pb.Session,
    bankroll=st.sampled_from([15, "47.3", 400]),
    unit=st.sampled_from([1, "2.5", "1/3"]),
    table_max=st.sampled_from([None, 13, 60]),
    goal=st.sampled_from([None, "7.77", 50]),
    stop_loss=st.sampled_from([None, "20.01", 10**30]),
    rounds=st.sampled_from([1, 20, 120]),
    overrun=st.sampled_from(["cap", "reset", "stop"]),
)
bets = st.sampled_from(
    ["banker", "player", "follow", "oppose", "banker-no-commission", "perfect-pair"]
)


@pytest.mark.core
@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
@settings(max_examples=10)
@given(sessions, bets, seeds, st.sampled_from([0, 2**32 - 70]), procedures(decks=(1, 8)))
def test_the_core_equals_the_table_session_by_session(
    monkeypatch, system, session, bet, seed, first, procedure
):
    indices = range(first, first + 70)
    wanted = [on_a_table(system, session, bet, seed, index, procedure) for index in indices[::3]]
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        assert in_the_core(system, session, bet, seed, indices, procedure)[::3] == wanted

    table = pb.Table(bankroll=0, seed=seed, start=first << 32, procedure=procedure)
    rounds = (table.deal().round for _ in itertools.count())
    pure = purely(system, session, bet, rounds)
    assert (pure.path[-1], pure.rounds, pure.drawdown, pure.staked, pure.ending) == wanted[0]


@pytest.mark.core
@pytest.mark.parametrize("name", ["labouchere", "fibonacci", "martingale"])
def test_the_far_ends_of_a_progression(name):
    """Long losing runs fill Labouchere's line, and reach the last step of a ladder."""
    settings = SYSTEMS[name], pb.Session(bankroll=10**12, table_max=10**5, rounds=4000), "tie", 1
    wanted = [on_a_table(*settings, index, pb.Procedure()) for index in range(2)]
    assert in_the_core(*settings, range(2), pb.Procedure()) == wanted


def test_flat_betting_matches_the_gamblers_ruin_formula():
    chances = pb.odds().win_probabilities
    odds = chances[pb.Winner.BANKER] / chances[pb.Winner.PLAYER]
    shuffler = pb.Procedure(burn=0, max_rounds=1)  # makes the rounds independent
    session = pb.Session(bankroll=10, goal=5)
    study = pb.simulate_sessions(
        "flat", session=session, bet="player", sessions=200_000, seed=1, procedure=shuffler
    )
    result = study.systems["flat"]
    assert abs(z_score(result.goal_probability, (1 - odds**10) / (1 - odds**15))) < 3
    assert result.goal_probability.value + result.ruin_probability.value == pytest.approx(1)


@pytest.mark.parametrize("bet", ["banker", "follow"])
def test_every_system_loses_the_edge_times_its_turnover(bet):
    session = pb.Session(bankroll=200, goal=100, table_max=50, rounds=200)
    study = pb.simulate_sessions(
        SYSTEMS, session=session, bet=bet, sessions=40_000, seed=1, procedure=SIXTY
    )
    assert list(study.systems) == list(SYSTEMS)
    for result in study.systems.values():
        assert abs(z_score(result.loss_per_unit_staked, result.house_edge)) < 3.5
        assert result.loss_per_unit_staked.standard_error < 0.001
        assert 0.01057 < result.house_edge < 0.0115


def test_the_report_describes_the_sessions():
    settings = (
        SYSTEMS["dalembert"],
        pb.Session(bankroll=10**6, rounds=30, stop_loss=40),
        "banker",
        1,
    )
    final, rounds, drawdown, staked, endings = zip(
        *in_the_core(*settings, range(300, 1301), SIXTY), strict=True
    )
    study = pb.simulate_sessions(
        settings[0],
        session=settings[1],
        sessions=1001,
        start=300,
        seed=1,
        procedure=SIXTY,
        threads=3,
    )
    result = study.systems["dalembert"]
    assert study.replay("dalembert", 307).path[-1] == final[7]
    assert result.mean_profit.value == pytest.approx(np.mean(final) - 10**6)
    assert result.mean_profit.standard_error == pytest.approx(
        np.std(np.array(final, float)) / 1001**0.5, rel=0.15
    )
    means = [result.mean_staked.value, result.mean_rounds.value, result.mean_drawdown.value]
    assert means == pytest.approx([np.mean(values) for values in (staked, rounds, drawdown)])
    assert result.ahead_probability.value == np.mean(np.array(final) > 10**6)
    assert result.endings["stop-loss"].value == endings.count("stop-loss") / 1001
    for quantiles, values in [
        (result.final_bankroll, final),
        (result.length, rounds),
        (result.drawdown, drawdown),
    ]:
        wanted = np.quantile(np.array(values, float), list(quantiles), method="inverted_cdf")
        assert [quantile.value for quantile in quantiles.values()] == wanted.tolist()


@pytest.mark.core
def test_amounts_are_never_wrapped():
    rich = pb.Bet("rich", [pb.Line({"size": [4, 5, 6]}, pays=10**9)])
    huge = pb.System("huge", {"a": {"stake": 10**12, "win": "a", "loss": "a"}})
    for session, bet in [
        (pb.Session(bankroll=10**13, rounds=9), rich),
        (pb.Session(bankroll=10**30, rounds=9), "tie"),
    ]:
        with pytest.raises(ValueError, match="would pass 2"):
            pb.simulate_sessions(huge, session=session, bet=bet, sessions=10)
    session = pb.Session(bankroll=10**15, rounds=3)
    result = pb.simulate_sessions(huge, session=session, sessions=10**5, seed=1).systems["huge"]
    assert result.mean_staked.value == 3e12


def test_a_bet_that_always_pushes_could_never_end():
    with pytest.raises(ValueError, match="always pushes"):
        pb.simulate_sessions(
            "flat", session=pb.Session(bankroll=5, goal=1), bet=pb.Bet("x", [pb.Line({}, pays=0)])
        )


def test_a_machine_that_names_a_missing_state(tmp_path):
    (tmp_path / "s.toml").write_text(SAMPLE.read_text().replace('loss = "four"', 'loss = "fuor"'))
    with pytest.raises(
        ValueError, match="'three-step': state 'two': unknown state 'fuor'; did you mean 'four'"
    ):
        pb.load_systems(tmp_path / "s.toml")


def test_the_command(cli, tmp_path):
    words = [
        "system",
        "martingale",
        "three-step",
        "--systems",
        SAMPLE,
        "--bet",
        "player",
        "--bankroll",
        "7",
        "--goal",
        "1",
        "--seed",
        "1",
    ]
    data = cli.json(*words, "--plot", tmp_path / "a.png")
    chances = pb.odds().win_probabilities
    loss = chances[pb.Winner.BANKER] / (1 - chances[pb.Winner.TIE])
    assert abs(data["ruin_probability"] - loss**3) < 3 * data["ruin_probability_standard_error"]
    assert data["systems"]["three-step"] == data["systems"]["martingale"]  # the same shoes
    assert (tmp_path / "a.png").stat().st_size > 10_000
    assert "Loss per unit staked" in cli.text(*words)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("flat --goal 5 --unit 0", "unit=0 must be more than 0"),
        ("flat --goal 5 --bankroll nan", "not a number"),
        ("labouchere --goal 5 --bankroll 4", "first stakes 5, more than bankroll=4"),
        ("flat --goal 5 --sessions 5e9", "out of range"),
        ("martingal --goal 5", "did you mean 'martingale'"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli.error("system", *words.split())
