"""Release 1.1.0, replayed: what it printed, and the files and pickles that it wrote.

That release made every sample in data/release-1.1.0 from the tables below. None is ever made again.
"""

import json
import lzma
import pickle

import numpy as np
import pytest
import test_release
from support import DATA, LOW_TIE_MAX, MAJESTIC_MATCH, SUPER_TIE, WINNING_PAIR
from test_pickles import EXAMPLES
from test_release import SESSION, TAGS, assert_kept, plain

import puntobanco as pb

released_comparisons = test_release.released_comparisons  # a fixture, used here too

SAMPLES = DATA / "release-1.1.0"
LIMITS = "--sessions 300 --goal 30 --session-rounds 400"
COMMANDS = [
    "bets",
    "odds --bet all --decks 6 --totals",
    "odds --bet banker --bet tiger-pair --decks 1 --decks 8",
    "odds --bet player --bet player-pair --known 9h",
    "odds --bet player --bet banker --bet tie --peek 1",
    "odds --bet either-pair --bet perfect-pair --bet lucky6 --covariance --remove Kh",
    "simulate --seed 5 --shoes 2000 --bet player-pair --bet banker-pair --bet either-pair",
    "simulate --seed 6 --shoes 2000 --bet perfect-pair --bet tiger-pair --decks 3",
    "count --seed 1 --bet panda8 --shoes 2000",
    "count --seed 2 --bet banker --perfect --shoes 1500 --cut 6 --after-cut finish",
    "count --seed 3 --bet dragon7 --perfect --shoes 1000",
    "count --seed 4 --bet tie --perfect --shoes 1000 --decks 1",
    "count --seed 5 --bet perfect-pair --perfect --shoes 1000",
    "count --seed 6 --bet either-pair --shoes 1000 --decks 6",
    f"count --seed 7 --bet dragon7 {TAGS} --trigger 4 --shoes 3000 --decks 12",
    f"system all --seed 1 {LIMITS} --bet player --table-max 50",
    f"system dalembert martingale --seed 2 {LIMITS} --when BBB=player --when PPP=banker",
    f"system oscar labouchere --seed 3 {LIMITS} --bet cockroach",
    f"system flat paroli --seed 4 {LIMITS} --bet dragon7 {TAGS} --ramp 4=1,6=3",
    f"system martingale --seed 5 {LIMITS} --bet banker=10 --bet tie --overrun reset",
    f"system --systems formats/systems-1-choosers.toml --seed 6 {LIMITS}",
    "system oscar --log formats/export-1.jsonl --bet player-pair",
    "trip --wager banker=100 --rounds 200 --result 2500 --rolling 1%",
    "trip --wager banker=25 --wager player-pair=5 --wager perfect-pair=1 --rounds 80 --result -90",
    "trip --wager player=1000 --rounds 60 --loss-rebate 10%",
    "audit logs/chinese.csv",
    "audit logs/ranks.jsonl",
    "audit more-logs/tieloss.json",
    "audit more-logs/footer.csv",
    "audit more-logs/merged.xlsx",
    "merge formats/checkpoint-2-simulate.json",
    "merge formats/checkpoint-2-system.json",
]
EXPORTS = {
    f"export.{ending}": f"export export.{ending} --seed 2 --shoes 2 --decks 2 --bet either-pair"
    for ending in ("csv", "jsonl")
}
PAR_SHEET = "odds --bet banker --bet lucky6 --bet perfect-pair --output sheet.csv"


def banker_runs(rounds):
    wins = rounds.winner == pb.Winner.BANKER
    return {"wins": wins.sum(), "by_total": np.bincount(rounds.banker_total[wins], minlength=10)}


def after_a_natural(rounds):
    return {"player": np.append(False, rounds.natural[:-1]) & (rounds.round > 1)}


RAMP = pb.Ramp("dragon7", tags=[0, 0, 0, -1, -1, -1, -1, 2, 2, 0], units={4: 1, 6: 3})
STRATEGIES = [
    pb.systems["flat"].on(RAMP, name="ramp"),
    pb.systems["martingale"].on({"BBB": "player", "PP": WINNING_PAIR}, name="pattern"),
    pb.systems["dalembert"].on("big-eye", name="road"),
    pb.systems["oscar"].on({"banker": 10, "tie": 1}, name="hedged"),
    pb.systems["labouchere"].on(("tie", "player"), name="last-winner"),
]
SHORT = pb.Procedure(decks=2, burn=3, cut=20, max_rounds=12)
STUDIES = {
    "simulate": lambda **run: pb.simulate(shoes=40_000, bets=["either-pair", SUPER_TIE], **run),
    "count": lambda **run: pb.count(
        "dragon7", tags=RAMP.tags, perfect=True, shoes=40_000, procedure=SHORT, **run
    ),
    "count-pairs": lambda **run: pb.count("perfect-pair", shoes=40_000, procedure=SHORT, **run),
    "system": lambda **run: pb.simulate_sessions(STRATEGIES, session=SESSION, sessions=4000, **run),
    "system-function": lambda **run: pb.simulate_sessions(
        "paroli", session=SESSION, bet=after_a_natural, sessions=4000, **run
    ),
}


def seated_table():
    bets = ["banker", "tie", LOW_TIE_MAX, SUPER_TIE]
    table = pb.Table(seed=3, bets=bets, chip="0.5", procedure=SHORT, limits={"tie": (1, 5)})
    table.sit("Zoë", bankroll="100.5")
    table.sit("east", bankroll=40)
    table.wager("banker", 7, seat="Zoë")
    table.deal()
    table.wager(LOW_TIE_MAX, "2.5", seat="east")
    table.wager(SUPER_TIE, 1, seat="Zoë")
    return table


def table_with_given_cards():
    table = pb.Table(bankroll=50, seed=1)
    table.new_shoe(shown="9c")
    table.deal("Kh 2s 6d 2c 5h")
    table.wager("tie", 2)
    return table


def used(value):
    """Reading some results fills caches, which a pickle may then hold."""
    test_release.USES.get(type(value).__name__, repr)(value)
    return value


PICKLED = EXAMPLES | {
    "Audit-patrons": lambda: pb.audit(DATA / "more-logs/tieloss.json"),
    "Bet-conditions": lambda: SUPER_TIE,
    "Bet-function": lambda: MAJESTIC_MATCH,
    "Bet-restored": lambda: pb.Table.from_json(seated_table().to_json()).bets["low-tie-max"],
    "CountStudy-perfect": lambda: used(
        pb.count("dragon7", tags=RAMP.tags, perfect=True, shoes=100, seed=1, procedure=SHORT)
    ),
    "Measurement-arrays": lambda: pb.measure(banker_runs, shoes=300, seed=1),
    "Odds-known": lambda: pb.odds(["player", "player-pair"], known="9h"),
    "Odds-peek": lambda: pb.odds(["player", "tie"], peek=1),
    "Odds-used": lambda: used(pb.odds(["tie", "perfect-pair", SUPER_TIE], decks="infinite")),
    "Rounds-logged": lambda: pb.read_log(DATA / "formats/export-1.csv").rounds(),
    "Rounds-seeded": lambda: next(iter(pb.blocks(shoes=3, seed=1, procedure=SHORT))),
    "Rounds-sliced": lambda: used(pb.deal(pb.shuffle(2, seed=1))[70:90]),
    "SessionStudy-strategies": lambda: pb.simulate_sessions(
        STRATEGIES, session=SESSION, sessions=50, seed=1
    ),
    "System-strategies": lambda: STRATEGIES,
    "Table-given": table_with_given_cards,
    "Table-restored": lambda: pb.Table.from_json(seated_table().to_json()),
    "Table-seated": seated_table,
}
# What a loaded object can still do, beyond showing its fields.
USES = test_release.USES | {
    "Bet-restored": lambda bet: pb.odds(bet).bets[bet.name].ev,
    "CountStudy-perfect": test_release.USES["CountStudy"],
    "Measurement-arrays": lambda m: (m.ratio("by_total", "wins"), repr(m)),
    "Odds-known": lambda odds: odds.covariance("player", "player-pair"),
    "Odds-used": test_release.USES["Odds"],
    "Rounds-logged": lambda rounds: (list(rounds), rounds.shoe, rounds.net("player-pair")),
    "Rounds-seeded": lambda rounds: (list(rounds), rounds.shoe, rounds.net("perfect-pair")),
    "Rounds-sliced": test_release.USES["Rounds"],
    "SessionStudy-strategies": lambda s: (s.replay("road", 3), s.difference("ramp", "hedged")),
    "System-strategies": lambda systems: pb.simulate_sessions(
        systems, session=SESSION, sessions=20, seed=1
    ),
    "Table-given": lambda t: (t.unseen, t.results, t.deal("9 5 K 2").net, t.balance),
    "Table-restored": lambda t: (t.view(), t.deal().view(), t.balances),
    "Table-seated": lambda t: (t.view(), t.deal().view(), t.balances),
}
WITHOUT_EQUALITY = ("Bet-restored", "Interrupted", "Table")


def sample(name):
    return lzma.decompress((SAMPLES / f"{name}.xz").read_bytes())


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_prints_what_it_did(cli, monkeypatch, command):
    monkeypatch.chdir(DATA)
    status, printed = json.loads(sample("commands.json"))[command]
    assert_kept(printed, cli.json(*command.split(), status=status))


@pytest.mark.parametrize(("name", "command"), [*EXPORTS.items(), ("sheet.csv", PAR_SHEET)])
def test_a_written_file_is_the_same(cli, monkeypatch, tmp_path, name, command):
    monkeypatch.chdir(tmp_path)
    cli.text(*command.split())
    made_by_today = sample(name).replace(
        b"puntobanco 1.1.0", f"puntobanco {pb.__version__}".encode()
    )
    assert (tmp_path / name).read_bytes() == made_by_today


@pytest.mark.parametrize("name", STUDIES)
def test_a_half_finished_checkpoint_resumes_and_merges(name, tmp_path):
    path = tmp_path / "run"
    path.write_bytes(sample(f"{name}.checkpoint"))
    half, whole = pb.merge(path), STUDIES[name](seed=1)
    assert half.partial
    assert half != whole
    assert STUDIES[name](checkpoint=path) == whole == pb.merge(path)


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_opens_whole(name):
    old, new = pickle.loads(sample(f"{name}.pickle")), PICKLED[name]()
    assert type(old) is type(new)
    if name in USES:
        assert_kept(plain(USES[name](old)), plain(USES[name](new)))
    if not name.startswith(WITHOUT_EQUALITY):
        assert_kept(plain(old), plain(new))


def test_a_saved_table_opens_whole_and_is_saved_alike():
    saved = sample("table.json").decode()
    assert json.loads(seated_table().to_json()) == json.loads(saved)
    use = USES["Table-seated"]
    assert use(pb.Table.from_json(saved)) == use(seated_table())
