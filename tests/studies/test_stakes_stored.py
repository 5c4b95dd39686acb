"""Lists of stakes, shares and hard stops in files and on clusters; and runs of many systems."""

import copy
import pickle
import pickletools
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from support import DATA

import puntobanco as pb
from puntobanco._game.session import session_settings

FORMATS = DATA / "formats"
SESSION = pb.Session(bankroll=300, stop_loss=40, hard_stop=True, rounds=60)
RAMP = pb.Ramp("player", tags=[1, -1, 0, 0, 0, 0, 0, 0, 0, 0], units={0: 1, 1: 3})
SYSTEMS = [
    pb.System("four-steps", on_loss=[1, 2, 4, 8]),
    pb.System("on-a-streak", on_win=[1, 3, 2]).on({"BB": "banker"}),
    pb.System("kelly", share="1.5%").on(RAMP),
]


def simulate(sessions, systems=SYSTEMS, session=SESSION, **run):
    return pb.simulate_sessions(systems, session=session, sessions=sessions, seed=1, **run)


def test_a_system_file():
    assert list(pb.load_systems(FORMATS / "systems-1-stakes.toml").values()) == SYSTEMS


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("on_loss = []", "on_loss has 0 stakes"),
        ("on_win = [1, 1.5]", "item 2 of on_win: .* not a whole number"),
        ("share = 1", 'as in "1%"'),
        ("on_loss = [1]\nshare = 0.01", "not on_loss and share"),
        ('on_win = [1]\nlike = "flat"', "not on_win and like"),
        ('on_win = [1]\nstart = "a"', "goes with states"),
    ],
)
def test_a_bad_system_file(file, keys, message):
    with pytest.raises(ValueError, match=f"system 'mine': .*{message}"):
        pb.load_systems(file(f"[systems.mine]\n{keys}"))


def test_a_checkpoint(tmp_path):
    sample = FORMATS / "checkpoint-3-system-stakes.json"
    assert pb.merge(sample) == simulate(30)
    path = shutil.copy(sample, tmp_path)
    soft = pb.Session(bankroll=300, stop_loss=40, rounds=60)
    with pytest.raises(ValueError, match="different session"):
        simulate(600, session=soft, checkpoint=path)
    with pytest.raises(ValueError, match="different systems"):
        simulate(600, [*SYSTEMS[:2], pb.System("kelly", share="2%").on(RAMP)], checkpoint=path)
    extended, whole = simulate(600, checkpoint=path), simulate(600)
    assert extended == pb.merge(path) == whole
    for ours, theirs in zip(
        *(s.systems["kelly"].distribution for s in (extended, whole)), strict=True
    ):
        assert ours.tolist() == theirs.tolist()


def test_pickles():
    made = (SESSION, SYSTEMS, simulate(30))
    stored = pickle.loads((FORMATS / "systems-stakes.pickle").read_bytes())
    for session, systems, study in (stored, pickle.loads(pickle.dumps(made)), copy.deepcopy(made)):
        assert (session, systems, study) == made
        rounds = next(pb.blocks(shoes=2, seed=1, start=7 << 32))
        assert study.replay("kelly", 7) == pb.backtest(systems[2], rounds, session=session)


def test_pickles_are_in_forms_that_earlier_releases_refuse():
    """They refuse an argument or a version that they do not know, but ignore an attribute."""
    for new, argument in ((SESSION, "hard_stop"), (SYSTEMS[2], "share")):
        words = [word for _, word, _ in pickletools.genops(pickle.dumps(new))]
        assert words.index("partial") < words.index(argument)
    plain = pb.Session(bankroll=300, rounds=5)
    assert simulate(1, SYSTEMS[2], plain).__getstate__()["version"] == 3
    assert simulate(1, SYSTEMS[0], plain).__getstate__()["version"] == 2


def test_what_is_not_used_is_not_stored():
    session = pb.Session(bankroll=300, stop_loss=40, hard_stop=False)
    assert "hard_stop" not in session_settings(session)
    assert session_settings(SESSION)["hard_stop"] is True
    stored = pickle.dumps((session, SYSTEMS[:2]))
    assert b"hard_stop" not in stored
    assert b"share" not in stored


def test_another_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert simulate(300, executor=pool, threads=1) == simulate(300)


def test_many_systems_play_as_each_does_alone():
    systems = [pb.System(f"list-{n}", on_loss=[1, n]) for n in range(1, 1002)]
    study = simulate(40, systems[:101])
    for system in (systems[0], systems[100]):
        assert study.systems[system.name] == simulate(40, system).systems[system.name]
    with pytest.raises(ValueError, match="give 1 to 1,000 systems, not 1,001"):
        simulate(1, systems)
    with pytest.raises(ValueError, match="sessions=0"):  # and so not the number of systems
        simulate(0, systems[:1000])
