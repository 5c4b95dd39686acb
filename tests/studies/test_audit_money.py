"""Wagers, balances, and whatever else a log states."""

import json
import math
import random
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from made_logs import FORMATS, PAYS, entry, fair, records, rows, table, workbook

import puntobanco as pb
from puntobanco._logs.money.ledger import Ledger

ROUNDS = records(fair(shoes=4))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """Of 100 rows, so that rounds and balances run across them."""
    monkeypatch.setattr("puntobanco._logs.decode.decoder._CELLS_A_BATCH", 1)


@pytest.fixture
def audit(tmp_path):
    def audit(log, kind="csv", **options):
        (tmp_path / "log").write_bytes(log if isinstance(log, bytes) else FORMATS[kind](log))
        return pb.audit(tmp_path / "log", **options)

    return audit


def wager(row, bet, stake):
    return row | {"bet": bet, "stake": str(stake), "net": str(stake * PAYS[bet][row["winner"]])}


def without(log, *names):
    return [{key: value for key, value in row.items() if key not in names} for row in log]


def found(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def gaps(result):
    return " ".join(result.not_checked)


@pytest.mark.parametrize("lacking", [(), ("roundNo",), ("playerCards", "bankerCards")])
@pytest.mark.parametrize("order", [1, -1])
def test_every_wager_counts_towards_the_return(audit, lacking, order):
    placed = [("banker", 20), ("tie", 5), ("banker", 40)][::order]
    log = [wager(row, *each) for row in ROUNDS for each in placed]
    result = audit(without(log, *lacking))
    assert (result.passed, result.rounds, result.checked, result.wagers) == (True, 120, 120, 360)
    for bet in ("banker", "tie"):
        (figure,) = [c for c in result.comparisons if c.name == f"return to player on {bet}"]
        mean = sum(PAYS[bet][row["winner"]] for row in ROUNDS) / Decimal(120)
        assert figure.observed == pytest.approx(1 + float(mean))
        variance = pb.odds(bet).bets[bet].variance  # two wagers on a round are no second trial
        assert figure.standard_error == pytest.approx(math.sqrt(variance / 120))


def test_the_command_gives_rounds_and_wagers_apart(cli, tmp_path):
    path = tmp_path / "log"
    path.write_bytes(FORMATS["csv"]([wager(row, bet, 20) for row in ROUNDS for bet in PAYS]))
    assert "120 rounds, 120 checked; 360 wagers; no faults." in cli.text("audit", path)
    printed = cli.json("audit", path)
    assert (printed["rounds"], printed["wagers"]) == (120, 360)


def test_a_stuck_dealer_is_not_one_round_with_many_wagers(audit):
    result = audit(without([wager(ROUNDS[0], "player", 5)] * 50, "roundNo"))
    assert (result.rounds, set(result.fault_counts)) == (50, {"supply"})


def played(patrons=("ann",), each=1, *, lose_ties=False, start=5000):
    """A row a wager, with the balance before and after it, and after its round."""
    rng, log = random.Random(1), []
    funds = {name: Decimal(start + 700 * at) for at, name in enumerate(patrons)}
    for row in ROUNDS:
        for name in patrons:
            mine = []
            for bet in [rng.choice(["banker", "player"]), "tie"][:each]:
                one = wager(row, bet, rng.choice([5, 10, 25]))
                one |= {"name": name, "lost": lose_ties and one["net"] == "0"}
                before = funds[name]
                funds[name] += -int(one["stake"]) if one["lost"] else Decimal(one["net"])
                staked = before - int(one["stake"])
                mine.append(one | {"before": before, "after": funds[name], "staked": staked})
            log += [one | {"round": funds[name]} for one in mine]
    return log


def shown_as(log, **names):
    own = ["name", "lost", "before", "after", "staked", "round"]
    return without([row | {new: str(row[old]) for new, old in names.items()} for row in log], *own)


BALANCES = [
    {"Balance": "after"},
    {"Balance": "before"},
    {"Balance": "staked"},
    {"Balance": "round"},
    {"bankroll_before": "before"},
    {"Opening balance": "before", "Closing balance": "after"},
]


@pytest.mark.parametrize("names", BALANCES, ids=str)
@pytest.mark.parametrize(("patrons", "each"), [(1, 1), (1, 2), (3, 2)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_stake_lost_on_a_tie_shows_in_the_balance(audit, names, patrons, each, order):
    names = names | {"Player ID": "name"} if patrons > 1 else names
    people, lacking = ["ann", "bo", "x"][:patrons], ["net"] * (order == each)
    honest = audit(without(shown_as(played(people, each)[::order], **names), *lacking))
    assert (honest.passed, honest.not_checked) == (True, ())

    log = played(people, each, lose_ties=True)[::order]
    result = audit(without(shown_as(log, **names), *lacking))
    lost = [at for at, row in enumerate(log) if row["lost"]]
    if "round" in names.values():  # laid to the patron's first row in the round
        lost = [at - at % each for at in lost]
    assert found(result) == [(at + 1, "balance") for at in lost] != []


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("start", "final", "faulty"), [(0, 0, []), (2, 0, [0]), (0, -2, [-1])], ids=str
)
def test_stated_starting_and_final_balances(audit, order, start, final, faulty):
    log = played()
    document = {
        "startingBalance": 5000 + start,
        "hands": shown_as(log[::order], balance="after"),
        "summary": {"finalBalance": str(log[-1]["after"] + final), "totalWagered": 7},
    }
    result = audit(json.dumps(document).encode())
    assert found(result) == [(range(1, 121)[::order][at], "balance") for at in faulty]
    assert result.not_checked == ("The file also states 'summary.totalWagered'.",)


def test_a_list_of_wagers_with_a_balance_in_each(audit):
    log = played(each=2, lose_ties=True)
    bets = [{"bet": r["bet"], "amount": r["stake"], "balanceAfter": str(r["after"])} for r in log]
    result = audit([r | {"bets": bets[2 * at : 2 * at + 2]} for at, r in enumerate(ROUNDS)], "json")
    assert found(result) == [(at // 2 + 1, "balance") for at, r in enumerate(log) if r["lost"]]
    assert (result.wagers, result.not_checked) == (240, ())


def moved(amount, **more):
    log = played()
    for at, row in enumerate(log):
        row["after"] += amount * (at >= 50)
        row["deposit"] = amount if at == 50 else ""
    return without(shown_as(log, Balance="after", **more), "deposit")


def test_top_ups_are_named_or_checked_and_a_fall_is_a_fault(audit):
    unstated = audit(moved(500))
    assert unstated.passed
    assert "taken as top-ups or transfers (1, at row 51)" in gaps(unstated)
    stated = moved(500, Deposit="deposit")
    for log in (stated, stated[::-1]):
        assert (audit(log).passed, audit(log).not_checked) == (True, ())
    stated[50]["Deposit"] = "300"
    assert found(audit(stated)) == found(audit(moved(-500))) == [(51, "balance")]
    assert audit(moved(-500, Withdrawal="deposit")).passed


def test_balances_shown_to_the_cent_or_now_and_then(audit):
    log, funds = [], Decimal(100)
    for at, row in enumerate(ROUNDS):
        log.append(wager(row, "banker", Decimal("2.5")))
        funds += Decimal(log[-1]["net"])
        log[-1]["balance"] = f"${funds:,.2f}" if at % 3 else ""
    assert (audit(log).passed, audit(log).not_checked) == (True, ())
    log[7]["balance"] = "lots"
    assert found(audit(log)) == [(8, "balance")]


def test_several_peoples_balances_need_a_patron(audit):
    log = shown_as(played(["ann", "bo"]), Balance="after", Who="name")
    assert audit(log).passed
    assert 'columns={"patron": NAME}' in gaps(audit(log))


@pytest.mark.parametrize("name", ["Patron ID", "Player ID", "playerId", "Account", "Seat"])
def test_a_patron_is_not_the_player_hand(tmp_path, name):
    log = [{name: 2 + at % 3} | row for at, row in enumerate(ROUNDS)]
    (tmp_path / "log").write_bytes(FORMATS["csv"](log))
    opened = pb.read_log(tmp_path / "log")
    assert f"'{name}' as patron" in opened.reading[1]
    assert next(opened._batches()).patrons[0][:4] == ["2", "3", "4", "2"]
    assert pb.audit(opened).passed


EIGHTS = records([entry(1, n, [pb.Card("8h")] * 2, [pb.Card("8h")] * 2) for n in (1, 2)])


@pytest.mark.parametrize(
    "log",
    [
        json.dumps({"config": {"num_decks": 6}, "rounds": EIGHTS}).encode(),
        FORMATS["jsonl"]([{"decks": 6}, *EIGHTS]),
        FORMATS["csv"]([row | {"Decks": 6} for row in EIGHTS]),
        table([["Decks: 6"], *rows(EIGHTS)]),
        table([["# Table 7, number of decks = 6"], *rows(EIGHTS)]),
        table([["Six-deck shoe"], *rows(EIGHTS)]),
        workbook([["Table", 7, "Decks", 6], *rows(EIGHTS)]),
    ],
    ids=range(7),
)
def test_a_file_is_held_to_the_decks_that_it_states(audit, log):
    result = audit(log)
    assert found(result) == [(2, "supply")]
    assert "Shoes have 6 decks, as the file states." in result.reading
    overruled = audit(log, decks=8)
    assert overruled.passed
    assert "the file states 6, but decks=8 was used" in gaps(overruled)


def test_each_shoe_is_held_to_its_own_decks(audit):
    log = [row | {"shoeId": n, "decks": n} for n in (8, 6, 99) for row in EIGHTS]
    result = audit(log[:4])
    assert found(result) == [(4, "supply")]
    assert "states 6, 8, and theory is for 8" in gaps(result)
    assert "a number that is not from 1 to" in gaps(audit(log))


@pytest.mark.parametrize(
    ("stake", "won", "doubt"),
    [
        ("1,000", "950", False),
        ("1.000", "950", False),
        ("1,000", "0,950", False),
        ("1.000,00", "950,00", False),
        ("1,000.00", "950.00", False),
        ("1 000", "950", False),
        ("2,500", "2,375", True),
        ("2,5", "2,375", False),
        ("1,00,000", "95,000", False),
    ],
)
@pytest.mark.parametrize("delimiter", ";,")
def test_separators_are_read_as_the_file_bears_out(audit, stake, won, doubt, delimiter):
    nets = {"banker": won, "player": f"-{stake}", "tie": "0"}
    log = [r | {"bet": "banker", "stake": stake, "net": nets[r["winner"]]} for r in ROUNDS]
    result = audit(table(rows(log), delimiter))
    assert (result.passed, "decimal mark" in gaps(result)) == (True, doubt)
    log[0]["net"] = "77"
    assert found(audit(table(rows(log), delimiter))) == [(1, "payout")]


def test_unknown_bets_take_a_few_lines_however_many_they_are(audit):
    log = [wager(r, "tie", 5) | {"bet": f"b{n}x{at}"} for at, r in enumerate(ROUNDS) for n in "12"]
    result = audit(log)
    assert (result.wagers, len(result.not_checked)) == (240, 11)
    assert "230 wagers on other bets" in result.not_checked[-1]


@pytest.mark.parametrize(
    ("lacking", "more", "said"),
    [
        (["bet"], {}, "no bet was found to go with 'stake' and 'net'"),
        (["stake"], {}, "no stake was found to go with 'bet' and 'net'"),
        (["net"], {}, "120 wagers with no result or balance"),
        ([], {"payout": "3"}, "'payout' was not checked; 'net' was"),
        ([], {"Commission": "1", "Insurance Bet": "5"}, "against: 'Commission', 'Insurance Bet'"),
        ([], {"Banker Bet": "5"}, "that of the main wager alone, and the others have none"),
        ([], {"GGR": "5", "Pit": "A"}, """'GGR', 'Pit' (see columns={"patron": NAME}"""),
        (["net"], {"balance": ""}, "no result or balance to check. Balances: no two could be"),
        (["bet"], {"balance": "3"}, "against: 'balance'"),
    ],
)
def test_money_that_is_not_checked_is_named(audit, lacking, more, said):
    log = [wager(row, "banker", 20) | more for row in ROUNDS]
    assert said in gaps(audit(without(log, *lacking)))


@pytest.mark.parametrize("blank", [{"bet": ""}, {"stake": ""}, {"stake": "0"}])
def test_money_paid_on_no_wager_is_reported(audit, blank):
    log = [wager(row, "tie", 20) for row in ROUNDS]
    log[4] |= blank
    assert found(audit(log)) == [(5, "unreadable")]


def test_formulas_with_no_saved_values_are_named(audit):
    log = [row | {"winner": '=IF(E2>F2,"player","banker")'} for row in ROUNDS]
    with pytest.raises(ValueError, match=r"no saved \(cached\) values, such as G4"):
        audit(log, "xlsx")
    result = audit([row | {"note": "=1+1"} for row in ROUNDS], "xlsx")
    assert result.passed
    assert "no saved (cached) value, such as H4" in gaps(result)


def test_a_folder_of_parquet_parts_is_one_log(audit, tmp_path):
    log, folder = shown_as(played(lose_ties=True), balance="after"), tmp_path / "parts"
    for part in range(12):
        mine = pa.Table.from_pylist(without(log[10 * part : 10 * part + 10], "shoeId"))
        path = folder / f"shoeId={part // 3 + 1}" / f"part-{part}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(mine.select(mine.column_names[:: 1 if part % 2 else -1]), path)
    for name in ("_SUCCESS", ".part-0.parquet.crc", "notes.txt"):
        (folder / name).touch()
    result = pb.audit(folder)
    assert (result.rounds, result.faults) == (120, audit(log).faults)
    assert result.not_checked == ("Files that are not Parquet were not read: 'notes.txt'.",)
    path.write_bytes(b"")
    with pytest.raises(ValueError, match=r"part 'part-11\.parquet' is damaged"):
        pb.audit(folder)
    pq.write_table(mine.drop_columns("winner"), path)
    with pytest.raises(ValueError, match="only one has 'winner'"):
        pb.audit(folder)


@pytest.mark.parametrize(
    "stored",
    [
        lambda amounts: np.array(amounts, np.float32),
        lambda amounts: np.array(amounts, np.float64),
        lambda amounts: pa.array([round(a, 3) for a in amounts], pa.decimal128(12, 3)),
        lambda amounts: pa.array(amounts, pa.decimal128(38, 18)),
    ],
    ids=["float32", "float64", "three places", "eighteen places"],
)
def test_parquet_amounts_keep_their_precision(tmp_path, stored):
    log = [wager(row, "banker", Decimal("12345.67")) for row in ROUNDS]
    nets = [Decimal(row["net"]) for row in log]
    money = {"stake": [Decimal("12345.67")] * 120, "net": nets, "balance": np.cumsum(nets).tolist()}
    nets[9] -= Decimal("0.02")
    columns = pa.Table.from_pylist(log).to_pydict() | {k: stored(v) for k, v in money.items()}
    pq.write_table(pa.table(columns), tmp_path / "log")
    assert found(pb.audit(tmp_path / "log")) == [(10, "payout")]


@pytest.mark.parametrize("words", [(1, -1, 0), ("1.0", "0.0", "0.0"), (True, False, False)])
def test_a_result_that_says_only_whether_a_wager_won(audit, words):
    said = dict(zip(("banker", "player", "tie"), words, strict=True))
    log = [row | {"bet": "banker", "stake": 25, "won": said[row["winner"]]} for row in ROUNDS]
    lost = next(at for at, row in enumerate(log) if row["winner"] == "player")
    log[lost]["won"] = words[0]
    assert found(audit(log)) == [(lost + 1, "payout")]


def test_a_unit_paid_on_a_unit_is_an_amount(audit):
    log = [wager(row, "player", 1) for row in ROUNDS]
    won = next(at for at, row in enumerate(log) if row["net"] == "1")
    log[won]["stake"] = "2"
    assert found(audit(log)) == [(won + 1, "payout")]


@pytest.mark.parametrize("name", ["Bank", "Running Total", "Money Left", "Kitty"])
def test_a_balance_is_known_by_how_it_moves(audit, name):
    tie = next(at for at, row in enumerate(ROUNDS) if row["winner"] == "tie")
    log, balance, staked = [], 1000, 0
    for at, row in enumerate(ROUNDS):
        stake = 10 + at % 3 * 5
        balance += stake * (-1 if at == tie else PAYS["banker"][row["winner"]])
        staked += stake
        log.append(row | {"bet": "banker", "stake": stake, "turnover": staked, name: balance})
    assert found(audit(log)) == [(tie + 1, "balance")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("columns", [["old_balance"], ["balance"], ["old_balance", "new_balance"]])
@pytest.mark.parametrize("slip", [None, 99, 100, 150, 197])
def test_skimming_finds_what_following_does(audit, monkeypatch, order, columns, slip):
    log, balance = [], Decimal("999990000.01")
    for at, row in enumerate(ROUNDS * 3):
        before, made = balance, wager(row, "banker", 7)
        balance += Decimal(made["net"]) - Decimal("0.01") * (at == slip)
        log.append(made | {name: str(before if "old" in name else balance) for name in columns})
    skimmed = audit(log[::order])
    monkeypatch.setattr(Ledger, "skim", Ledger.follow)
    monkeypatch.setattr("puntobanco._logs.decode.accounts._ALL_CENTS", lambda text: None)
    assert skimmed == audit(log[::order])
    assert len(skimmed.faults) == (slip is not None)
