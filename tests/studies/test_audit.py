"""Exports, and what an audit finds."""

import csv
import json
from fractions import Fraction

import numpy as np
import polars
import pyarrow.parquet as pq
import pytest
from made_logs import FORMATS, entry, fair, records, table
from scipy import stats
from support import LOW_TIE_MAX

import puntobanco as pb
from puntobanco._game.rules import banker_draws
from puntobanco._logs.money.conventions import CATALOGUE_TERMS
from puntobanco._studies.audit import p_values
from puntobanco._studies.audit.auditor import batches
from puntobanco._studies.audit.statistics import Statistics, corrected

ENDINGS = [".csv", ".jsonl", ".parquet"]


def audit(tmp_path, rows, kind="csv", **options):
    (tmp_path / "log").write_bytes(FORMATS[kind](rows))
    return pb.audit(tmp_path / "log", **options)


def exported(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    lines = path.read_text().splitlines()
    return list(csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    "procedure", [pb.Procedure(), pb.Procedure(decks=12, burn=2, max_rounds=120)]
)
def test_an_export_audits_clean_and_reads_back_equal(tmp_path, monkeypatch, ending, procedure):
    monkeypatch.setattr("puntobanco._export.export._ROUNDS_A_BATCH", 250)
    path, start = tmp_path / f"a{ending}", 2**64 - 20
    bets = [pb.catalogue["banker"], pb.catalogue["perfect-pair"].with_pays("100/3"), LOW_TIE_MAX]
    origin = pb.export(path, rounds=500, start=start, procedure=procedure, bets=bets, unseen=True)
    result = pb.audit(path, bets=bets)
    assert (result.passed, result.checked, result.not_checked) == (True, 500, ())

    unaided = pb.audit(path)  # which must not judge the changed bet by the catalogue
    assert (unaided.passed, len(unaided.not_checked)) == (True, 2)

    shoes = pb.shuffle(7, decks=procedure.decks, seed=origin.seed, start=start)
    dealt = pb.deal(shoes, procedure=procedure)[:500]
    log = pb.read_log(path)
    assert [(r.shoe, r.player_cards, r.banker_cards, r.banker_total, r.winner) for r in log] == [
        (shoe, r.player_cards, r.banker_cards, r.banker_total, r.winner)
        for shoe, r in zip(dealt.shoe, dealt, strict=True)
    ]
    at_table = pb.Table(bankroll=0, seed=origin.seed, start=start, procedure=procedure)
    rows = exported(path)
    assert len(rows) == 500
    for row in rows:
        assert (int(row["shoe"]), int(row["round"])) == (at_table.shoe, len(at_table.results) + 1)
        assert [int(row[f"unseen_{rank}"]) for rank in "A23456789TJQK"] == np.reshape(
            at_table.unseen.counts, (13, 4)
        ).sum(axis=1).tolist()
        played = at_table.deal().round
        assert [Fraction(row[f"net_{bet.name}"]) for bet in bets] == [
            bet.pays[bet.line_for(played)] for bet in bets
        ]

    pb.export(tmp_path / f"b{ending}", **vars(log.origin), bets=bets, unseen=True)
    assert (tmp_path / f"b{ending}").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_interrupted_export_leaves_things_as_they_were(cli, tmp_path, ending):
    def interrupt(done, total):
        raise KeyboardInterrupt

    path = tmp_path / f"a{ending}"
    assert cli.json("export", path, "--shoes", "2", "--seed", "1")["seed"] == "1"
    before = path.read_bytes()
    assert "--overwrite" in cli.error("export", path, "--shoes", "3")
    with pytest.raises(KeyboardInterrupt):
        pb.export(path, shoes=5000, overwrite=True, progress=interrupt)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_rounds_convert_to_arrow():
    rounds = pb.deal(pb.shuffle(2, seed=1))
    assert rounds.to_arrow().to_pylist()[0] == {
        "shoe": 0,
        "player_cards": "Jd Qh Qs",
        "banker_cards": "2c 4s",
        "player_total": 0,
        "banker_total": 6,
        "winner": "banker",
    }
    assert polars.DataFrame(rounds)["player_total"].to_list() == rounds.player_total.tolist()
    assert rounds[:0].to_arrow().num_rows == 0


def with_wagers(entries, pay=lambda e: {"banker": "6.65", "player": "-7", "tie": "0"}[e.winner]):
    return [
        row | {"bet": "Banker", "stake": 7, "payout": pay(e)}
        for row, e in zip(records(entries), entries, strict=True)
    ]


@pytest.mark.parametrize("kind", FORMATS)
def test_each_kind_of_fault_is_found_at_its_row(tmp_path, kind):
    entries, eight = fair(), pb.Card("8h")
    entries[0] = entry(1, 1, entries[0].player[:2], entries[0].banker)
    entries[30:33] = [entry(2, n, [eight, eight], [eight, eight]) for n in (1, 2, 3)]
    rows = with_wagers(entries)
    rows[6]["playerScore"] += 10
    rows[9]["winner"] = "tie" if rows[9]["winner"] != "tie" else "banker"
    rows[12]["payout"] = "70"
    rows[19]["bankerCards"] = "Kh ??"
    result = audit(tmp_path, rows, kind)
    kinds = {1: "drawing", 7: "total", 10: "winner", 13: "payout", 20: "unreadable", 33: "supply"}
    assert [(fault.row, fault.kind) for fault in result.faults] == list(kinds.items())
    assert (result.rounds, result.checked, result.passed) == (60, 59, False)


WRONG_BANKER_RULES = {
    "a ten stored as 10": lambda p, b, third: banker_draws(p, b, third) or (third == 0 and b == 4),
    "6 looks at Player's total": lambda p, b, third: (
        banker_draws(p, b, third) if b != 6 or third is None else (p + third) % 10 in (6, 7)
    ),
    "stands on 3-5 when Player stands": lambda p, b, third: (
        banker_draws(p, b, third) and (third is not None or b < 3)
    ),
    "a formula": lambda p, b, third: banker_draws(p, b, third) or (b == 3 and third == 8),
    "a three-card 9 is a natural": lambda p, b, third: (
        banker_draws(p, b, third) and (third is None or (p + third) % 10 < 8)
    ),
    "no third cards": lambda p, b, third: False,
}


@pytest.mark.parametrize("mistake", WRONG_BANKER_RULES)
def test_logs_made_with_a_wrong_rule_are_caught(tmp_path, mistake):
    entries, wrong = [], []
    for row, shoe in enumerate(pb.shuffle(1000, decks=1, seed=1).tolist(), 1):
        cards = [pb.Card(card) for card in shoe[:6]]
        right = pb.reference.resolve([shoe[:6]])[0]
        banker = list(right.banker_cards[:2])
        if not right.natural and WRONG_BANKER_RULES[mistake](
            right.player_start, right.banker_start, right.player_third
        ):
            banker.append(cards[2 + right.player_size])
        entries.append(entry(row, 1, right.player_cards, banker))
        wrong += [(row, "drawing")] * (len(banker) != right.banker_size)
    result = audit(tmp_path, records(entries))
    assert [(fault.row, fault.kind) for fault in result.faults] == wrong != []
    assert (result.diagnosis is not None) == (len(wrong) >= 100)


def test_dealing_both_of_players_cards_first_is_caught(tmp_path):
    rows = [
        [
            " ".join(str(c) for c in (*e.player[:2], *e.banker[:2], *e.player[2:], *e.banker[2:])),
            e.winner,
        ]
        for e in fair()
    ]
    (tmp_path / "log").write_bytes(table([["cards", "winner"], *rows]))
    assert "column mapping is probably wrong" in pb.audit(tmp_path / "log").diagnosis


@pytest.mark.parametrize(
    ("banker", "player", "tie", "options", "faulty"),
    [
        ("6.65", "-7", "0", {}, None),
        ("$13.65", "0", "7.00", {}, None),
        ("6,65", "0", "0", {}, None),
        ("6.6499999999999995", "(7)", "0", {}, None),
        ("win", "lose", "push", {}, None),
        ("6.65", "-7", "-7", {}, "tie"),
        ("win", "lose", "lose", {}, "tie"),
        ("7", "-7", "0", {}, "banker"),
        ("7", "-7", "0", {"bets": pb.catalogue["banker"].with_commission(0)}, None),
        ("6.50", "-7", "0", {}, "banker"),
        ("6.50", "-7", "0", {"commission_step": "0.25"}, None),
        ("6.65", "0", "0", {"payout": "net"}, "player"),
    ],
)
def test_payouts(tmp_path, banker, player, tie, options, faulty):
    entries, paid = fair(), {"banker": banker, "player": player, "tie": tie}
    result = audit(tmp_path, with_wagers(entries, lambda e: paid[e.winner]), **options)
    wrong = [(row, "payout") for row, e in enumerate(entries, 1) if e.winner == faulty]
    assert [(fault.row, fault.kind) for fault in result.faults] == wrong
    assert result.not_checked == ()


def test_a_row_for_each_wager_does_not_deal_the_round_again(tmp_path):
    rows = [
        row | {"bet": bet} for row in with_wagers(fair()) for bet in ["banker"] * 9 + ["mystery"]
    ]
    result = audit(tmp_path, rows)
    assert result.passed
    assert "60 wagers on 'mystery', whose terms are not known" in result.not_checked[0]


def test_fair_logs_raise_alarms_no_more_than_one_time_in_a_hundred(tmp_path):
    """300 logs of one to four shoes' length, cut from four exports so as to open only those."""
    alarms, path = 0, tmp_path / "a.csv"
    for shoes in (1, 2, 3, 4):
        pb.export(path, rounds=75 * 82 * shoes, seed=shoes, bets=["banker", "tie2"], overwrite=True)
        log = pb.read_log(path)
        settler, _ = log._money(CATALOGUE_TERMS)
        for batch in batches(log._decoder.batches(82 * shoes), settler, "net", 1):
            check = Statistics(8, settler.bets, running=False)
            check.add(batch)
            comparisons = corrected(check.finish().tests)
            assert "return to player on tie2" in [each.name for each in comparisons]
            alarms += any(each.alarm for each in comparisons)
    assert alarms <= stats.binom.ppf(0.95, 300, 0.01)


@pytest.mark.parametrize(
    ("rig", "alarm"),
    [
        (lambda es: [e for e in es if e.winner != "tie"], "tie rate"),
        (lambda es: sorted(es, key=lambda e: (e.shoe, e.winner)), "streaks"),
        (lambda es: [e for e in es if all(c.rank != "K" for c in e.player)], "chi-square of ranks"),
        (
            lambda es: [e for e in es if e.winner != "banker" or e.number % 2],
            "return to player on banker",
        ),
    ],
)
def test_a_rigged_log_raises_an_alarm_and_no_fault(tmp_path, rig, alarm):
    result = audit(tmp_path, with_wagers(rig(fair(shoes=60))))
    assert result.passed
    assert alarm in [each.name for each in result.comparisons if each.alarm]


def test_p_values_against_scipy():
    for hits, trials in [(0, 10), (3, 30), (10, 10), (99_000, 10**6)]:
        tails = stats.binom.cdf(hits, trials, 0.1), stats.binom.sf(hits - 1, trials, 0.1)
        assert p_values.binomial(hits, trials, 0.1) == pytest.approx(min(2 * min(tails), 1))
    for statistic, freedom in [(3, 9), (30, 12), (120, 51)]:
        assert p_values.chi_square(statistic, freedom) == pytest.approx(
            stats.chi2.sf(statistic, freedom)
        )
    assert p_values.holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_text_from_a_log_stays_text(cli, tmp_path):
    rows = records(fair())
    rows[3]["winner"] = "=[red]\x1b[2J"
    (tmp_path / "log").write_bytes(FORMATS["csv"](rows))
    text = cli.text("audit", tmp_path / "log", "--output", tmp_path / "faults.csv", status=1)
    assert "'=[red]\\x1b[2J'" in text
    report = list(csv.reader((tmp_path / "faults.csv").read_text("utf-8-sig").splitlines()))
    assert report[1:] == [["4", "unreadable", "cannot read the winner: '=[red]\\x1b[2J'"]]


@pytest.mark.parametrize("bet", ["follow", "tiger-pair"])
def test_a_backtest_on_a_log_is_the_session_that_was_exported(cli, tmp_path, bet):
    pb.export(tmp_path / "a.csv", shoes=3, seed=1)
    words = ["system", "fibonacci", "--bet", bet, "--bankroll", "500", "--session-rounds", "200"]
    recorded = cli.json(*words, "--log", tmp_path / "a.csv", "--plot", tmp_path / "a.svg")
    simulated = cli.json(*words, "--seed", "1", "--sessions", "1")
    assert float(recorded["systems"]["fibonacci"]["profit"]) == simulated["mean_profit"]
    assert recorded["systems"]["fibonacci"]["rounds"] == simulated["mean_rounds"]
