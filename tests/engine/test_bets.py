"""The bet model, its tables, bet files, and bets in simulation."""

import csv
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from support import DATA, EVERY_KIND_OF_BET, SIXTY, procedures, seeds, z_score

import puntobanco as pb
from puntobanco._core.tally import tally
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._engine.pricing.tables.lookup import make_lookup
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._game.conditions import ATTRIBUTES

SAMPLE = DATA / "formats/bets-1.toml"


def one_line(when, reads=None):
    return pb.Bet("mine", [pb.Line(when, pays=1, reads=reads)])


def assert_tallied_as_settled(bets, *, shoes, seed=1, procedure=None):
    procedure = procedure or pb.Procedure()
    rounds = list(pb.deal(pb.shuffle(shoes, decks=procedure.decks, seed=seed), procedure=procedure))
    run = pb.simulate(shoes=shoes, seed=seed, procedure=procedure, bets=bets)
    for bet in bets:
        lines = [bet.line_for(played) for played in rounds]
        assert list(run.bets[bet.name].hits) == np.bincount(lines, minlength=len(bet.pays)).tolist()
        assert list(map(tabulate(bet).line_for, rounds[:100])) == lines[:100]
        assert run.bets[bet.name].ev.value == pytest.approx(
            np.mean([float(bet.pays[n]) for n in lines])
        )


@settings(max_examples=3)
@given(seeds, procedures(decks=(1, 8)))
def test_simulation_equals_settling_each_round(kernel, seed, procedure):
    assert_tallied_as_settled(EVERY_KIND_OF_BET, shoes=66, seed=seed, procedure=procedure)


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_each_attribute_is_tabulated_as_the_round_states_it(name):
    values = list(ATTRIBUTES[name])[:-1]
    as_data = pb.Bet("data", [pb.Line({name: value}, pays=n) for n, value in enumerate(values)])
    reads = "suits" if re.search("suit|perfect|flush|colour", name) else "ranks"
    as_function = one_line(lambda r: getattr(r, name) in values[::2], reads)
    assert_tallied_as_settled([as_data, as_function], shoes=20)


@pytest.mark.parametrize(
    ("function", "reads"),
    [
        (lambda r: r.banker_cards[-1].value == 3, "values"),
        (lambda r: len(r.cards) == 5 and r.cards[4].value > r.cards[0].value, "values"),
        (lambda r: r.banker_third is None and r.winner is pb.Winner.BANKER, "values"),
        (lambda r: r.size == 6 and r.banker_cards[2].rank == "K", "ranks"),
        (lambda r: r.cards[1] == r.cards[2], "suits"),
        (lambda r: r.natural and str(r.cards[0]) == "9s", "suits"),
        (lambda r: r.winner == pb.Winner.TIE, "suits"),
        (lambda r: all(card.suit == "h" for card in r.player_cards), "suits"),
    ],
)
def test_functions_of_the_cards(function, reads):
    assert_tallied_as_settled([one_line(function, reads)], shoes=20)


def test_a_function_is_tabulated_once():
    calls = []
    bet = one_line(lambda r: calls.append(1) or r.margin == 9, "values")
    pb.odds(bet)
    before = len(calls)
    pb.simulate(shoes=100, bets=bet.with_pays(2))
    assert len(calls) == before <= 20


@pytest.mark.parametrize(
    ("function", "reads"),
    [
        (lambda r: r.player_pair, "values"),
        (lambda r: r.size == 6 and r.cards[5].rank == "K", "values"),
        (lambda r: r.cards[0].suit == "h", "ranks"),
        (lambda r: r.cards[0] == r.cards[1], "ranks"),
        (lambda r: r.colour == "red", "ranks"),
        (lambda r: r.player_trips, "values"),
    ],
)
def test_reading_more_than_declared_raises(function, reads):
    with pytest.raises(ValueError, match=f"bet 'mine': line 1: the function reads more .*{reads}"):
        pb.odds(one_line(function, reads))


def test_a_winner_compared_with_text_gets_a_warning():
    with pytest.warns(UserWarning, match="never equals text"):
        one_line(lambda r: r.winner == "banker" or r.margin == 9, "values")


def test_a_table_is_no_finer_than_the_bet_needs():
    assert tabulate(one_line({"player_start": 8})).table.shape.depth == 0
    assert tabulate(one_line({"player_start": 3})).table.shape.kinds == 10


def test_changing_pays_and_commission():
    assert pb.catalogue["banker"].with_commission("4%").pays == (Fraction(24, 25), 0, -1)
    assert pb.catalogue["lucky6"].with_pays(0.95, "3/2").pays == (
        Fraction(19, 20),
        Fraction(3, 2),
        -1,
    )
    with pytest.raises(ValueError, match="2 winning lines, but got 1"):
        pb.catalogue["lucky6"].with_pays(12)
    with pytest.raises(ValueError, match=r"write 5% or 0\.05"):
        pb.catalogue["banker"].with_commission(5)


def test_95_percent_intervals_cover_the_exact_value():
    bets = ["banker", "dragon7", "player-pair"]
    runs = [
        pb.simulate(shoes=1000, seed=s, procedure=SIXTY, bets=bets, threads=1) for s in range(400)
    ]
    assert not runs[0].cut_card_effect
    for name in bets:
        scores = np.array([z_score(run.bets[name].ev, run.bets[name].ev_exact) for run in runs])
        assert 0.92 < np.mean(abs(scores) < 1.96) < 0.98
        assert scores.tolist() == [run.bets[name].z_score for run in runs]


def test_precision_stops_at_the_same_shoe_for_any_thread_count():
    runs = [pb.simulate(precision=0.002, bets="dragon7", seed=1, threads=n) for n in (1, 2, 5)]
    assert runs[0] == runs[1] == runs[2] == pb.simulate(shoes=runs[0].shoes, bets="dragon7", seed=1)
    assert 0.0017 < runs[0].bets["dragon7"].ev.standard_error < 0.002


def test_precision_waits_for_a_rare_pay():
    rare = pb.Bet(
        "rare",
        [pb.Line({"twin_pairs": True, "player_ranks": "AA", "perfect_pair": True}, pays=10**4)],
    )
    assert pb.simulate(precision="0.01", bets=rare, seed=1).bets["rare"].hits[0] > 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_windows_file_in_capitals_reads_the_same(tmp_path, encoding):
    text = SAMPLE.read_text().upper().replace("TRUE", "true").replace("\n", "\r\n")
    (tmp_path / "bets.toml").write_bytes(text.encode(encoding))
    found, wanted = (pb.odds(pb.load_bets(path)).bets for path in (tmp_path / "bets.toml", SAMPLE))
    assert {n: b.lines for n, b in found.items()} == {n: b.lines for n, b in wanted.items()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{ when = { size = 5 }, pay = 1 }", "line 2: unknown key 'pay'; did you mean 'pays'"),
        ("{ when = { size = 5 } }", "line 2: pays is missing"),
        ("{ when = { banker_totl = 6 }, pays = 1 }", "line 2: .* did you mean 'banker_total'"),
        ("{ when = { margin = 10 }, pays = 1 }", "line 2: no round has margin = 10; use 0-9"),
        ("{ when = { margin = true }, pays = 1 }", "line 2: no round has margin = True"),
        ('{ when = { winner = "bank" }, pays = 1 }', "line 2: no round has winner = 'bank'"),
        ("{ when = { size = [] }, pays = 1 }", "line 2: size has an empty list"),
        ("{ when = { size = 5 }, pays = -2 }", "line 2: pays=-2 is under -1"),
        ("{ when = { size = 5 }, pays = nan }", "line 2: pays='NaN' is not a number"),
        ("{ when = { size = 5 }, pays = 1e999999999 }", "line 2: pays=.* is not a number"),
        ("{ when = { size = 5 }, pays = [1] }", r"line 2: pays=\[1\] is not a number"),
        ("{ when = { natural = true }, pays = 1 }", "line 2 can never be reached: earlier lines"),
        (
            '{ when = { winner = "tie", margin = 1 }, pays = 1 }',
            "line 2 can never .* no round fits",
        ),
        ('{ when = { colour = "red", size = 4 }, pays = 1 }', "line 2 can never .* earlier lines"),
        (
            '{ when = { colour = "red", player_colour = "mixed" }, pays = 1 }',
            "line 2 can never .* no round fits",
        ),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "bets.toml"
    path.write_text(f"[bets.mine]\nlines = [{{ when = {{ size = 4 }}, pays = 1 }}, {line}]")
    with pytest.raises(ValueError, match=f"bets.toml: bet 'mine': {message}"):
        pb.load_bets(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no bet is defined"),
        (b"[bet.x]", "did you mean 'bets'"),
        (b"[bets.x", "not valid TOML"),
        (b"\x81\x8d\xff", "not text"),
        (b"format_version = 2", "needs a newer"),
        pytest.param(b"a = " + b"[" * 50_000, "nested", id="deep"),
    ],
)
def test_a_bad_file(tmp_path, content, message):
    (tmp_path / "bets.toml").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        pb.load_bets(tmp_path / "bets.toml")


def test_the_odds_command(cli):
    data = cli.json("odds", "--commission", "4%")
    assert list(data["bets"]) == ["player", "banker", "tie"]
    assert (data["sequences"], data["wins"]["tie"]) == ("4998398275503360", "475627426473216")
    assert [line["pays"] for line in data["bets"]["banker"]["lines"]] == ["0.96", "0", "-1"]
    assert round(float(Fraction(data["bets"]["banker"]["ev_exact"])), 6) == -0.005993
    assert cli.json("odds", "--decks", "infinite")["wins"] is None
    assert cli.json("odds", "--decks", "1", "--remove", "Kh 5")["sequences"] == "11441304000"
    assert list(cli.json("odds", "--bets", SAMPLE)["bets"]) == list(pb.load_bets(SAMPLE))
    assert len(cli.json("odds", "--bets", SAMPLE, "--bet", "tie")["bets"]) == 7
    assert len(cli.json("odds", "--bets", SAMPLE, "--bet", "misprint")["bets"]) == 1
    text = cli.text("odds", "--bets", SAMPLE, "--bet", "misprint", "--totals", "--covariance")
    assert "FAVOURS THE PLAYER, by 10.3234%" in text
    assert "reads ranks" in cli.error("odds", "--bet", "player-pair", "--remove", "0")


def test_the_bets_and_simulate_commands(cli):
    assert list(cli.json("bets")["bets"]) == list(pb.catalogue)
    assert "banker_size 3" in cli.text("bets", "Dragon7")
    assert "did you mean 'panda8'" in cli.error("bets", "panda")
    words = ["simulate", "--shoes", "500", "--seed", "1", "--bet", "tie", "--pays", "tie=9"]
    data = cli.json(*words)
    assert data["bets"]["tie"]["ev"] == pytest.approx(10 * data["wins"]["tie"] / data["rounds"] - 1)
    assert "cut-card effect" in cli.text(*words)


def test_a_title_stays_text_everywhere(cli, tmp_path):
    bets = tmp_path / "bets.toml"
    bets.write_text('[bets.x]\nlike = "tie"\ntitle = "=1+1 [red]<b>|\\u001b[2J"')
    assert "=1+1 [red]<b>|\\x1b[2J" in cli.text(
        "odds", "--bets", bets, "--output", tmp_path / "a.csv"
    )
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["title"][:5], rows[0]["sequences"], rows[1]["pays"]) == (
        "'=1+1",
        "475627426473216",
        "-1",
    )
    cli.text("odds", "--bets", bets, "--output", tmp_path / "a.md")
    assert r"\[red\]\<b\>\|" in (tmp_path / "a.md").read_text("utf-8")
    assert "--overwrite" in cli.error("odds", "--output", tmp_path / "a.md")


@pytest.mark.parametrize("decks", [1, 9, 24])
def test_pair_bets_are_tallied_alike_in_whole_vectors_and_a_round_at_a_time(kernel, decks):
    """A batch that fills a vector is tallied by comparing, in counts that are bytes."""
    bets, procedure = ["tiger-pair", "perfect-pair", "banker-pair"], pb.Procedure(decks=decks)
    source = ShoeSource(procedure, 3)
    dealer, batches = source.dealer(), np.zeros((4, 1, 256), np.int64)
    tables = [tabulate(pb.catalogue[name]).table for name in bets]
    tally(dealer, 0, 64, [make_lookup(table, 52) for table in tables], batches, bytearray(1))
    rounds = list(pb.deal(pb.shuffle(64, decks=decks, seed=3), procedure=procedure))
    for name, hits in zip(bets, batches[1:, 0], strict=True):
        wanted = np.bincount([pb.catalogue[name].line_for(played) for played in rounds])
        assert hits[: len(wanted)].tolist() == wanted.tolist()
