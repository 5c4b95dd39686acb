"""Short, hand-shuffled and continuous shoes in simulations, exports, tables and stored files."""

import csv
import io
import json
import lzma
import pickle
import shutil
from concurrent.futures import Executor, Future
from dataclasses import make_dataclass, replace

import numpy as np
import pytest
from support import DATA, z_score

import puntobanco as pb

FORMATS = DATA / "formats"
SHORT = pb.Procedure(decks=2, remove="9c 9d Kh")
BY_HAND = pb.Procedure(decks=2, shuffle="riffle*3 cut")
CONTINUOUS = pb.Procedure(decks=1, continuous=True, max_rounds=30)
SHORT_BY_HAND = replace(SHORT, shuffle=BY_HAND.shuffle)
SHORT_CONTINUOUS = replace(CONTINUOUS, remove=SHORT.remove)
BY_RANK = pb.Procedure(decks=2, remove="9 9 K")
ALL_RED = pb.Bet("red", [pb.Line({"colour": "red"}, pays=1), pb.Line({}, pays=0)])

on_every_shoe = pytest.mark.parametrize(
    "procedure", [SHORT, BY_HAND, CONTINUOUS, SHORT_BY_HAND, SHORT_CONTINUOUS], ids=str
)


def dealt(procedure, shoes, start=0):
    return next(pb.blocks(shoes=shoes, seed=1, start=start, procedure=procedure))


def ties(rounds):
    return (rounds.winner == pb.Winner.TIE).sum()


class Inline(Executor):
    """Runs each task at once, from its packed settings, as a worker of a cluster does."""

    def submit(self, function, /, *arguments):
        future = Future()
        future.set_result(function(*pickle.loads(pickle.dumps(arguments))))
        return future


@on_every_shoe
def test_simulate_and_measure_play_the_rounds_that_blocks_deals(procedure):
    rounds, run = dealt(procedure, 40), {"seed": 1, "procedure": procedure}
    whole = pb.simulate(shoes=40, bets="perfect-pair", **run)
    assert list(whole.wins.values()) == np.bincount(rounds.winner).tolist()
    assert whole.bets["perfect-pair"].ev.value == pytest.approx(rounds.net("perfect-pair").mean())
    assert pb.simulate(shoes=40, bets="perfect-pair", executor=Inline(), threads=2, **run) == whole
    assert pb.measure(ties, shoes=40, executor=Inline(), threads=2, **run).totals == {
        "value": ties(rounds)
    }
    first = pb.simulate(rounds=97, **run)
    assert list(first.wins.values()) == np.bincount(rounds.winner[:97]).tolist()


@pytest.mark.parametrize("ending", [{"max_rounds": 8}, {"continuous": True}])
def test_the_exact_figures_are_those_of_the_short_shoe(ending):
    procedure, bets = pb.Procedure(decks=2, remove="8 " * 8, **ending), ["tie", "player-pair"]
    run = pb.simulate(rounds=10**6, bets=bets, seed=1, procedure=procedure)
    own = pb.odds(bets, composition=pb.Composition.full(decks=2).without("8 " * 8))
    assert not run.cut_card_effect
    for name, bet in run.bets.items():
        assert bet.ev_exact == own.bets[name].ev
        assert abs(bet.z_score) < 4 < abs(z_score(bet.ev, pb.odds(bets, decks=2).bets[name].ev))


def test_a_hand_shuffle_has_no_exact_figures_and_says_why(cli):
    run = pb.simulate(precision=0.02, bets="tie", seed=1, procedure=BY_HAND)
    bet, reason = run.bets["tie"], "they assume a perfect shuffle"
    assert (bet.ev_exact, bet.z_score) == (None, None)
    assert bet.ev.standard_error < 0.02
    assert "no exact figure" in repr(bet)
    assert reason in run._repr_html_()
    words = ["simulate", "--shoes", 9, "--bet", "tie", "--shuffle", "riffle*3 cut"]
    text, data = cli.text(*words), cli.json(*words)
    assert reason in text
    assert "cut-card" not in text
    assert reason in data["exact_left_out"]
    assert (data["bets"]["tie"]["ev_exact"], data["bets"]["tie"]["z_score"]) == (None, None)


def test_the_advice_on_the_cut_card_fits_the_shoe(cli):
    words = ["simulate", "--shoes", 9, "--bet", "tie", "--decks", 1]
    assert "cut-card" not in cli.text(*words, "--continuous")
    short = [*words, "--remove", "9 9", "--burn", 0]
    assert "this shoe of 50 cards" in cli.text(*short)
    assert "(7, in this shoe)" in cli.text(*short)
    effects = [cli.json(*short, "--max-rounds", most)["cut_card_effect"] for most in (7, 8)]
    assert effects == [False, True]


@pytest.mark.parametrize(
    ("steps", "bet", "cause"),
    [
        ("riffle*0", "banker", "every shoe has its cards in the same order"),
        ("cut", ALL_RED, "bet 'red' pushed in every round of 512 trial shoes"),
    ],
)
def test_a_shuffle_that_could_stall_a_session_needs_a_round_limit(steps, bet, cause):
    def play(steps, **limits):
        options = {"bet": bet, "sessions": 4, "seed": 1, "procedure": pb.Procedure(shuffle=steps)}
        session = pb.Session(bankroll=5, goal=2, **limits)
        return pb.simulate_sessions("flat", session=session, **options).systems["flat"]

    with pytest.raises(ValueError, match=f"{cause}, so a session might never end"):
        play(steps)
    assert play(steps, rounds=100).endings["round-limit"].value == 1
    assert play("riffle*7").endings["round-limit"].value == 0


def test_a_second_remove_adds_to_the_first(cli):
    run = cli.json("simulate", "--shoes", 1, "--remove", "9c", "--remove", "9d Kh")
    assert run["procedure"]["remove"] == "9c 9d Kh"


def test_a_precision_takes_its_least_length_from_the_short_shoe():
    tens = pb.Procedure(remove=" ".join("A23456789" * 32), continuous=True)
    run = pb.simulate(precision=1e-6, seed=1, procedure=tens)  # a whole shoe would take 2.4e11
    assert run.wins[pb.Winner.TIE] == run.rounds == 2048 * 80


def test_cards_removed_by_rank_serve_whatever_needs_no_suits(cli):
    rounds = dealt(BY_RANK, 1)
    pairs = pb.measure(lambda r: r.player_pair.sum(), shoes=1, seed=1, procedure=BY_RANK)
    run = pb.simulate(shoes=1, bets="player-pair", seed=1, procedure=BY_RANK)
    assert run.bets["player-pair"].hits[0] == pairs.totals["value"]
    drawn = cli.json("roads", "--seed", 1, "--decks", 2, "--remove", "9 9 K")
    assert drawn["results"] == "".join("PBT"[winner] for winner in rounds.winner)
    assert "Winner" in rounds._repr_html_()
    table = pb.Table(procedure=BY_RANK)
    table.deal("9 K K 2")
    assert table.unseen == pb.Composition.full(decks=2).without("9 9 K 9 K K 2")


def test_no_suit_is_invented_for_a_card_removed_by_rank(cli, tmp_path):
    for words in [
        ["shoe"],
        ["play", "--save", tmp_path / "game"],
        ["export", tmp_path / "a.csv", "--shoes", 1],
        ["simulate", "--bet", "perfect-pair", "--checkpoint", tmp_path / "run"],
    ]:
        assert "suit" in cli.error(*words, "--remove", "9")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(ValueError, match="suit"):
        pb.Table(procedure=BY_RANK).deal()
    with pytest.raises(ValueError, match="suit"):
        pb.measure(lambda r: r.player_cards.sum(), shoes=1, procedure=BY_RANK)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("shoe --continuous --burn 3", "--burn does nothing with --continuous"),
        ("shoe --continuous --cut 20", "--cut does nothing with --continuous"),
        ("shoe --continuous --after-cut finish", "--after-cut does nothing with --continuous"),
        ("roads BP --continuous", "--continuous does nothing without --seed"),
        ("roads BP --shuffle cut", "--shuffle does nothing without --seed"),
        ("play --resume game --remove 9c", "--remove does nothing with --resume"),
    ],
)
def test_options_that_would_do_nothing_are_refused(cli, words, message):
    assert message in cli.error(*words.split())


@pytest.mark.parametrize("study", [pb.simulate, lambda **run: pb.measure(ties, **run)])
@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (replace(SHORT, remove="9c 9d Ks"), "remove='9c 9d Kh', not remove='9c 9d Ks'"),
        (replace(SHORT, remove=""), "remove='9c 9d Kh', not remove=''"),
        (SHORT_BY_HAND, r"shuffle=None, not shuffle='riffle\*3 cut'"),
        (replace(SHORT, continuous=True), "continuous=False, not continuous=True"),
    ],
)
def test_one_shoe_does_not_resume_or_merge_as_another(study, other, difference, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    study(shoes=3, seed=1, procedure=SHORT, checkpoint=first)
    study(shoes=3, seed=1, start=3, procedure=other, checkpoint=second)
    with pytest.raises(ValueError, match=difference):
        study(shoes=6, procedure=other, checkpoint=first)
    with pytest.raises(ValueError, match="different procedure"):
        pb.merge([first, second])


@pytest.mark.parametrize("procedure", [SHORT_BY_HAND, SHORT_CONTINUOUS], ids=str)
@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_an_export_holds_its_shoe(procedure, ending, tmp_path):
    path = tmp_path / f"rounds.{ending}"
    origin = pb.export(path, shoes=3, seed=1, unseen=True, procedure=procedure)
    log = pb.read_log(path)
    assert (log.origin, origin.procedure) == (origin, procedure)
    assert list(log.rounds()) == list(dealt(procedure, 3))


def test_the_origin_is_one_cell_and_is_of_version_2_only_for_a_real_shoe(tmp_path):
    def exported(procedure):
        path = tmp_path / "a.csv"
        pb.export(path, shoes=1, seed=1, unseen=True, procedure=procedure, overwrite=True)
        return list(csv.DictReader(io.StringIO(path.read_text())))

    start = "puntobanco format_version={} stream=1 seed=1 start=0 shoes=1 decks=2 burn=first-card "
    start += "cut=14 after_cut=one-more"
    assert [*exported(pb.Procedure(decks=2))[0]][-1] == start.format(1)
    more = " remove=9c,9d,Kh shuffle=riffle*3,cut"
    assert [*exported(SHORT_BY_HAND)[0]][-1] == start.format(2) + more
    rows = exported(SHORT_CONTINUOUS)
    assert [*rows[0]][-1].endswith(" max_rounds=30 remove=9c,9d,Kh continuous=true")
    assert {(row["unseen_9"], row["unseen_K"], row["unseen_A"]) for row in rows} == {
        ("2", "3", "4")
    }


@on_every_shoe
def test_a_table_deals_its_shoe_and_can_be_saved_at_any_round(procedure):
    rounds, table = dealt(procedure, 2), pb.Table(seed=1, procedure=procedure)
    for row, (played, unseen) in enumerate(zip(rounds, rounds.unseen(kinds=52), strict=True)):
        if row % 7 == 0:
            table = pickle.loads(pickle.dumps(pb.Table.from_json(table.to_json())))
        assert table.unseen.counts == tuple(unseen)
        settlement = table.deal()
        assert (settlement.round, settlement.last_in_shoe) == (played, row + 1 in rounds.offsets)
    assert pb.Procedure(**table.view()["procedure"]) == procedure


def test_supplied_cards_must_fit_the_real_shoe():
    table = pb.Table(procedure=SHORT_CONTINUOUS)
    for _ in range(3):
        table.deal("9h 2c Kd 3c")  # which one deck could not deal twice
    assert table.unseen == pb.Composition.full(decks=1).without("9c 9d Kh")
    assert len(pb.Table.from_json(table.to_json()).results) == 3
    for cards in ("9c 2c Kd 3c", "9h 2c Kd 2c"):
        with pytest.raises(ValueError, match="do not fit this shoe"):
            table.deal(cards)
    with pytest.raises(ValueError, match="burns no cards"):
        table.new_shoe(shown="5c")
    short = pb.Table(procedure=SHORT)
    short.new_shoe(shown="9c")
    with pytest.raises(ValueError, match="do not fit this shoe"):
        short.deal("9c 2c Kd 3c")


@pytest.mark.parametrize(
    ("procedure", "options"),
    [
        (SHORT_BY_HAND, ["--decks", 2, "--shuffle", "riffle*3 cut"]),
        (SHORT_CONTINUOUS, ["--decks", 1, "--continuous", "--max-rounds", 30]),
    ],
)
def test_shoe_and_roads_show_the_real_shoe(cli, procedure, options):
    options = [*options, "--remove", "9c 9d Kh", "--seed", 1, "--index", 5]
    rounds, listed = dealt(procedure, 1, start=5), cli.json("shoe", *options)
    assert [each["player_cards"] for each in listed["rounds"]] == [
        list(map(str, played.player_cards)) for played in rounds
    ]
    assert bool(listed["burned"]) != procedure.continuous
    assert cli.json("roads", *options)["results"] == "".join("PBT"[w] for w in rounds.winner)


def test_a_game_at_a_continuous_shuffler_is_saved_and_resumed(cli, monkeypatch, tmp_path):
    game, options = tmp_path / "game", ["--seed", 1, "--continuous", "--max-rounds", 2]
    monkeypatch.setattr("sys.stdin", io.StringIO("deal\n"))
    cli.text("play", *options, "--save", game)
    monkeypatch.setattr("sys.stdin", io.StringIO("deal\n"))
    assert "The roads start again" in cli.text("play", "--resume", game)
    assert json.loads(game.read_text())["shoe"] == "1"


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_sample_exports_of_version_2(ending):
    log = pb.read_log(FORMATS / f"export-2.{ending}")
    procedure = SHORT_CONTINUOUS if ending == "jsonl" else SHORT_BY_HAND
    assert (log.origin.procedure, log.origin.rounds) == (procedure, 20)
    assert list(log.rounds()) == list(dealt(procedure, 2)[:20])


def test_sample_checkpoints_of_real_shoes(tmp_path):
    sample = shutil.copy(FORMATS / "checkpoint-2-simulate-real-shoe.json", tmp_path)
    run = {"shoes": 9, "bets": "tie", "procedure": SHORT_BY_HAND}
    assert pb.simulate(checkpoint=sample, **run) == pb.simulate(seed=1, **run)
    measured = pb.merge(FORMATS / "checkpoint-2-measure-real-shoe.json")
    assert measured == pb.measure(ties, shoes=3, seed=1, procedure=SHORT_CONTINUOUS)


def test_sample_tables_of_real_shoes():
    game = pb.Table.from_json((FORMATS / "game-1-real-shoe.json").read_text())
    table = pickle.loads((FORMATS / "table-2-real-shoe.pickle").read_bytes())
    for each, procedure in ((game, SHORT_CONTINUOUS), (table, SHORT_BY_HAND)):
        assert (each.procedure, each.deal().round) == (procedure, dealt(procedure, 1)[2])


def test_a_pickled_procedure_cannot_be_taken_for_another_shoe():
    stored = (FORMATS / "procedures-real-shoes.pickle").read_bytes()
    assert pickle.loads(stored) == [SHORT_BY_HAND, SHORT_CONTINUOUS]
    released = make_dataclass("Procedure", ["decks", "burn", "cut", "after_cut", "max_rounds"])

    class Release(pickle.Unpickler):
        def find_class(self, module, name):
            return released if name == "Procedure" else super().find_class(module, name)

    assert Release(io.BytesIO(pickle.dumps(pb.Procedure(decks=2)))).load().decks == 2
    for procedure in (SHORT, BY_HAND, CONTINUOUS):
        with pytest.raises(TypeError, match="unexpected keyword argument"):
            Release(io.BytesIO(pickle.dumps(procedure))).load()


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_released_procedure_opens_with_the_defaults_and_pickles_as_it_did(release):
    stored = lzma.decompress((DATA / f"release-{release}/Procedure.pickle.xz").read_bytes())
    old, new = pickle.loads(stored), pb.Procedure(decks=6, burn=3)
    assert (old, old.remove, old.shuffle, old.continuous) == (new, "", None, False)
    if release == "1.1.0":  # 1.0.0 named the class by its module
        assert pickle.dumps(new, stored[1]) == stored


def test_a_function_that_reads_a_procedure_keeps_its_fingerprint(tmp_path):
    def digest(procedure):
        path = tmp_path / str(procedure)
        pb.measure(lambda r: len(r) * procedure.decks, shoes=1, procedure=SHORT, checkpoint=path)
        return json.loads(path.read_text())["settings"]["function"]["function.procedure"]

    usual = pb.Procedure(decks=2, burn=3)
    assert digest(usual) == "d9d509056f00b7df"  # as release 1.1.0 wrote it
    assert digest(replace(usual, remove="9c")) != digest(usual)
