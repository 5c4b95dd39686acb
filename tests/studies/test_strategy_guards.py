"""No silent wrong answer from a strategy: one that peeks, never bets, or changes mid-run."""

import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from support import DATA

import puntobanco as pb

SESSION = pb.Session(bankroll=10**4, rounds=200)
TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)


def simulated(bet, system="flat", **run):
    run = {"session": SESSION, "sessions": 20, "seed": 1} | run
    return pb.simulate_sessions(system, bet=bet, **run)


def backtested(bet, system="flat", session=SESSION):
    return pb.backtest(system, pb.deal(pb.shuffle(2, seed=1)), session=session, bet=bet)


both = pytest.mark.parametrize("play", [simulated, backtested])


def honest(rounds):
    return {"banker": rounds.round % 7, "player": rounds.round % 2, "tie": rounds.round % 5}


def two_draws(rounds):
    generator = np.random.default_rng(1)
    return {bet: generator.integers(3, size=len(rounds)) for bet in ("banker", "player")}


def hidden_in_draws(rounds):
    drawn = two_draws(rounds)
    return drawn | {"player": np.where(rounds.twin_pairs, 2, drawn["player"])}


PEEKS = {
    "a bet of its own": lambda r: honest(r) | {"tiger-pair": r.twin_pairs},
    "one in 20,000": lambda r: (
        honest(r) | {"tiger-pair": r.twin_pairs & (r.player_total == 8) & r.natural}
    ),
    "a rare stake": lambda r: {"banker": r.round % 3 + 5 * (r.twin_pairs & (r.winner == 1))},
    "a usual stake": lambda r: honest(r) | {"tiger-pair": r.twin_pairs | (r.round % 2 == 0)},
    "sitting out": lambda r: honest(r) | {"player-pair": ~r.twin_pairs},
    "the next round": lambda r: honest(r) | {"tiger-pair": np.append(r.twin_pairs[1:], False)},
    "beside draws": lambda r: two_draws(r) | {"tiger-pair": r.twin_pairs},
    "among draws": hidden_in_draws,
}


@both
@pytest.mark.parametrize("name", PEEKS)
def test_a_rare_peek_is_refused(play, name):
    with pytest.raises(ValueError, match=r"looks at (the round that it bets on|a later round)"):
        play(PEEKS[name])


def test_a_rare_peek_is_refused_with_one_round_a_shoe():
    with pytest.raises(ValueError, match="looks at the round that it bets on"):
        simulated(
            lambda r: {"banker": 1, "tiger-pair": r.twin_pairs & (r.winner == 1)},
            procedure=pb.Procedure(burn=0, max_rounds=1),
        )


@both
def test_two_draws_from_a_seeded_generator_are_no_peek(play):
    with pytest.warns(UserWarning, match="as random draws do") as caught:
        play(two_draws)
    assert [warning.filename for warning in caught] == [__file__]


@both
def test_a_look_at_the_length_of_the_shoe_is_named(play):
    def by_length(rounds):
        lengths = np.diff(rounds.offsets)
        return {"banker": np.repeat(lengths % 2, lengths)}

    with pytest.raises(ValueError, match="looks at how many rounds a shoe will have"):
        play(by_length)


IDLE = pb.System(
    "idle",
    {
        "wait": {"stake": 0, "win": "wait", "loss": "wait"},
        "go": {"stake": 1, "win": "go", "loss": "go"},
    },
)


@both
@pytest.mark.parametrize(
    ("bet", "settings", "cause"),
    [
        ({"BP" * 50: "player"}, {}, "no pattern came up.*the shortest needs 100 results"),
        ("cockroach", {"session": pb.Session(bankroll=9, rounds=3)}, "never began.*after 3 rounds"),
        (pb.Ramp("dragon7", tags=TAGS, units={900: 1}), {}, "the true count never reached"),
        (lambda r: {"tie": 0}, {}, "a function gave 0 units"),
        ({"banker": 0}, {}, "every bet is given 0 units"),
        ({"banker": 10**5}, {}, "more than bankroll=10000"),
        ({"tie": 5}, {"session": pb.Session(bankroll=9, table_max=4, goal=1)}, "table maximum"),
        ("banker", {"system": IDLE}, "never left its states with a stake of 0"),
    ],
)
def test_a_strategy_that_never_bets_is_warned_of(play, bet, settings, cause):
    with pytest.warns(UserWarning, match=f"never bet.*{cause}") as caught:
        play(bet, **settings)
    assert [warning.filename for warning in caught] == [__file__]


def test_only_the_strategy_that_never_bets_is_named(tmp_path):
    flat = pb.systems["flat"]
    systems = [flat, flat.on({"B": "player"}, name="late")]
    with pytest.warns(UserWarning, match="^late never bet.*max_rounds=1"):
        simulated(
            "banker", systems, procedure=pb.Procedure(max_rounds=1), checkpoint=tmp_path / "a"
        )
    with pytest.warns(UserWarning, match="^late never bet.*max_rounds=1"):
        pb.merge(tmp_path / "a")


@pytest.mark.filterwarnings("default")
def test_the_command_warns_on_standard_error(cli):
    words = "system flat --when BB=player --max-rounds 1 --session-rounds 9 --sessions 9 --json"
    done = cli.run(*words.split())
    assert json.loads(done.stdout)["mean_staked"] == 0
    assert "warning: flat never bet" in done.stderr
    assert "--max-rounds" in done.stderr


def after_bankers(streak):
    """The trial shoes have no streak of 13, so their digest cannot tell 13 from 14."""

    def chooser(rounds):
        rows = np.arange(len(rounds))
        fresh = (rounds.round == 1) | np.append(True, rounds.winner[:-1] != 1)
        run = rows - np.maximum.accumulate(np.where(fresh, rows, 0))
        return {"banker": rounds.round < 5, "player": run >= streak}

    return chooser


def saved(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize(("first", "changed"), [(13, 14), (14, 13), (15, 16)])
def test_a_change_to_a_rare_stake_does_not_resume(tmp_path, first, changed):
    path, other = tmp_path / "run", tmp_path / "other"
    simulated(after_bankers(first), sessions=5000, checkpoint=path)
    simulated(after_bankers(changed), checkpoint=other)
    before = saved(path)
    assert before["settings"] == saved(other)["settings"]
    with pytest.raises(ValueError, match=r"what chooser chooses in session .* has changed"):
        simulated(after_bankers(changed), sessions=6000, checkpoint=path)
    assert saved(path) == before


def test_witnesses_do_not_depend_on_how_the_work_was_split(tmp_path):
    def many_stakes(rounds):
        return {"banker": 1, "tie": np.abs(rounds.true_count(TAGS)).astype(int)}

    run = {"bet": many_stakes, "system": "oscar", "start": 2**32 - 4096}
    one = simulated(**run, sessions=1500, threads=1, checkpoint=tmp_path / "one")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        simulated(**run, sessions=512, executor=pool, checkpoint=tmp_path / "three")
    assert simulated(**run, sessions=1500, threads=3, checkpoint=tmp_path / "three") == one
    assert saved(tmp_path / "one") == saved(tmp_path / "three")


@pytest.mark.parametrize("version", [2, 3])
def test_a_functions_checkpoint_of_each_version_resumes(tmp_path, version):
    sample = DATA / f"formats/checkpoint-{version}-system-function.json"
    chooser = after_bankers(13)
    assert pb.merge(sample) == simulated(chooser, sessions=500)
    resumed = simulated(chooser, sessions=800, checkpoint=shutil.copy(sample, tmp_path))
    assert resumed == simulated(chooser, sessions=800)


def test_the_witnesses_of_version_3_are_replayed(tmp_path):
    path = shutil.copy(DATA / "formats/checkpoint-3-system-function.json", tmp_path)
    with pytest.raises(ValueError, match="has changed"):
        simulated(after_bankers(14), sessions=800, checkpoint=path)
