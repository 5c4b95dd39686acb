"""Logs of a whole floor: bad ones that must not pass, and honest ones that must."""

import functools
import itertools
import json
import pickle
import sys
import unicodedata
from decimal import Decimal

import polars
import pyarrow as pa
import pytest
from made_logs import FORMATS, PAYS, fair, records, rows, table
from rooms import HEADER, Room

import puntobanco as pb
from puntobanco._logs import amounts, cells, notations
from puntobanco._logs.money.conventions import CATALOGUE_TERMS
from puntobanco._logs.sources import results
from puntobanco._studies.audit.auditor import batches
from puntobanco._studies.audit.supply import DecksInUse, Supply

ROUNDS = records(fair(shoes=4))
NINES = {"playerCards": "9h Kd", "bankerCards": "9h Kc", "playerScore": 9, "bankerScore": 9}
NINES |= {"winner": "tie"}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("puntobanco._logs.decode.decoder._CELLS_A_BATCH", 1)


@pytest.fixture(autouse=True, scope="module")
def cells_parsed_once():
    """These logs share their cells, and parsing them anew for each took much of the time.

    Each of these functions depends on its arguments alone, so the same code still runs.
    """
    modules = [each for name, each in sys.modules.items() if name.startswith("puntobanco._logs.")]
    parsers = amounts.parse_amount, cells.hand, cells.tidy, notations.numbers_in, results.results_in
    with pytest.MonkeyPatch.context() as patch:
        for parser in parsers:
            cached = functools.cache(parser)
            for module in modules:
                if vars(module).get(parser.__name__) is parser:
                    patch.setattr(module, parser.__name__, cached)
        yield


@pytest.fixture
def audit(file):
    return lambda log, **options: pb.audit(
        file(log if isinstance(log, bytes) else FORMATS["csv"](log)), **options
    )


@pytest.fixture(scope="module")
def room():
    """Two whole shoes, with a row for each wager."""
    room = Room(1, shoes=2)
    patrons = {"Ann": room.martingale("player"), "Bo": room.martingale("banker")}
    return [dict(zip(HEADER, row, strict=True)) for row in room.rows(patrons)]


def found(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def gaps(result):
    return " ".join(result.not_checked)


def without(log, *names):
    return [{key: value for key, value in row.items() if key not in names} for row in log]


def wager(row, bet="banker", stake=20, **more):
    return row | {"bet": bet, "stake": stake, "net": str(stake * PAYS[bet][row["winner"]])} | more


def floor(shoe_ids, *, stuffed):
    """Three tables, at different depths of their shoes. T0's first may have too many 9h."""
    tables = []
    for at in range(3):
        mine = [row | {"Table": f"T{at}"} for row in ROUNDS[10 * (2 - at) :]]
        tables.append([row | {"shoeId": shoe_ids(at, row["shoeId"])} for row in mine])
    if stuffed:
        tables[0][:5] = [row | NINES for row in tables[0][:5]]
    return [row for turn in itertools.zip_longest(*tables) for row in turn if row]


@pytest.mark.parametrize("stuffed", [False, True])
@pytest.mark.parametrize(
    ("shoe_ids", "lacking"),
    [
        (lambda table, shoe: shoe, ()),
        (lambda table, shoe: shoe, ("shoeId",)),
        (lambda table, shoe: shoe, ("roundNo",)),
        (lambda table, shoe: 100 * table + shoe, ("Table",)),
        (lambda table, shoe: 100 * table + shoe, ("Table", "roundNo")),
    ],
)
def test_each_tables_shoe_is_followed_apart(audit, shoe_ids, lacking, stuffed):
    result = audit(without(floor(shoe_ids, stuffed=stuffed), *lacking))
    assert found(result) == [(13, "supply")] * stuffed
    assert "Supply" not in gaps(result)
    assert "skip" not in gaps(result)


def test_a_floor_that_marks_no_shoes_says_so(audit):
    log = [r | {"Table": t, "roundNo": n} for n, r in enumerate(ROUNDS * 2) for t in ("T1", "T2")]
    result = audit(without(log, "shoeId"))
    assert result.passed
    assert "Supply: the log does not mark its shoes." in result.not_checked


def test_two_shoes_that_are_used_in_turn_are_shuffled_between(audit, room):
    result = audit(without([row for row in room if row["Patron ID"] == "Ann"] * 2, "Round"))
    assert result.passed
    assert "a shoe's name comes back" in gaps(result)


def test_a_rounds_wagers_may_have_another_tables_between_them(audit, room):
    log = [row | {"Table": name} for row in room for name in ("T1", "T2")]
    result, alone = audit(log), audit(room)
    assert (result.passed, result.rounds) == (True, 2 * alone.rounds)
    assert result.checked == result.rounds


@pytest.mark.parametrize("column", ["Table", "shoeId", "roundNo"])
def test_what_is_kept_of_shoes_does_not_grow_with_the_log(file, monkeypatch, column):
    monkeypatch.setattr("puntobanco._studies.audit.shoes.MAX_TABLES", 20)
    monkeypatch.setattr("puntobanco._studies.audit.supply._MAX_ROUNDS", 150)
    log = pb.read_log(file(FORMATS["csv"]([ROUNDS[0] | {column: n} for n in range(1000)])))
    supply, sizes = (
        Supply(DecksInUse(8, fixed=True), set(), shoes_marked=True, continuous=False),
        [],
    )
    for batch in batches(log._batches(), log._money(CATALOGUE_TERMS)[0], "net", 1):
        list(supply.add(batch))
        sizes.append(len(pickle.dumps(supply)))
    assert len(sizes) == 10
    assert sizes[-1] < 1.1 * sizes[2]


@pytest.mark.parametrize("lacking", [(), ("roundNo",), ("playerCards", "bankerCards")])
@pytest.mark.parametrize("more", [0, 1, 20])
@pytest.mark.parametrize("label", ["Banker wins", "Total rounds"])
def test_a_footer_counts_rounds_and_not_their_wagers(audit, label, more, lacking):
    log = without([wager(row, bet) for row in ROUNDS for bet in ("banker", "tie")], *lacking)
    count = sum(label == "Total rounds" or row["winner"] == "banker" for row in ROUNDS)
    result = audit(table([*rows(log), [label, count + more]]))
    assert found(result) == [(240, "count")] * bool(more)


FOOTER = [["Banker wins", sum(r["winner"] == "banker" for r in ROUNDS)], ["Total rounds", 120]]


@pytest.mark.parametrize("lacking", [(), ("roundNo",), ("shoeId", "playerCards", "bankerCards")])
@pytest.mark.parametrize("keys", [("patron",), ("shoeId", "patron")])
def test_a_footer_is_not_faulted_for_rounds_listed_under_each_patron(audit, keys, lacking):
    log = [wager(row, patron=who) for row in ROUNDS for who in ("Ann", "Bo")]
    log = rows(without(sorted(log, key=lambda row: [row[key] for key in keys]), *lacking))
    result = audit(table([*log, *FOOTER]))
    assert result.passed
    assert "rounds 120) could not be checked" in gaps(result)
    assert found(audit(table([*log, ["Total rounds", 241]]))) == [(240, "count")]


@pytest.mark.parametrize(
    ("most", "count", "faults", "unchecked"),
    [(120, 120, 0, False), (120, 119, 1, False), (50, 120, 0, False), (50, 119, 0, True)],
)
def test_a_footer_of_patrons_in_the_order_played(
    audit, monkeypatch, most, count, faults, unchecked
):
    monkeypatch.setattr("puntobanco._studies.audit.footer._MAX_ROUNDS", most)
    log = [wager(row, patron=f"P{n % 3}") for n, row in enumerate(ROUNDS)]
    result = audit(table([*rows(log), ["Total rounds", count]]))
    assert (len(result.faults), bool(result.not_checked)) == (faults, unchecked)


@pytest.mark.parametrize(("count", "unchecked"), [(120, False), (240, True)])
def test_a_footer_of_wagers_that_each_have_a_number(audit, count, unchecked):
    log = [wager(row, bet) for row in ROUNDS for bet in ("banker", "tie")]
    log = [row | {"roundNo": n} for n, row in enumerate(log, 1)]
    result = audit(table([*rows(log), ["Total rounds", count]]))
    assert (result.passed, "could not be checked" in gaps(result)) == (True, unchecked)


def test_a_footer_that_was_checked_is_not_listed_as_unchecked(audit):
    log = list(with_balances([wager(row) for row in ROUNDS]))
    wins = [sum(row["winner"] == side for row in log) for side in ("banker", "player", "tie")]
    final = ["Final balance", log[-1]["balance"]]
    for footer in (FOOTER, [["Banker", "Player", "Ties"], wins, FOOTER[1], final]):
        result = audit(table([*rows(log), *footer]))
        assert (result.passed, result.not_checked) == (True, ())
    assert found(audit(table([*rows(log), final, ["Total rounds", 121]]))) == [(120, "count")]
    result = audit(table([*rows(without(log, "balance")), *FOOTER, final]))
    assert result.not_checked[-1].startswith("1 row holds no round, and was passed over: 'Final")


@pytest.mark.parametrize("lacking", [(), ("playerCards", "bankerCards")])
@pytest.mark.parametrize("at", [5, 100])
def test_one_round_number_with_two_deals(audit, at, lacking):
    log = [dict(row) for row in ROUNDS]
    log[at]["roundNo"] = log[at - 1]["roundNo"]
    assert found(audit(without(log, *lacking))) == [(at + 1, "count")]


def test_two_deals_with_another_tables_round_between_them(audit):
    log = floor(lambda table, shoe: shoe, stuffed=False)
    log[4]["roundNo"] = log[1]["roundNo"]
    assert found(audit(log)) == [(5, "count")]


@pytest.mark.parametrize(("order", "row"), [(1, 41), (-1, 80)])
def test_a_skipped_number_is_a_note(audit, order, row):
    result = audit([*ROUNDS[:40], *ROUNDS[41:]][::order])
    assert result.passed
    assert f"Missing rounds: the round numbers skip (1, at row {row})." in result.not_checked


@pytest.mark.parametrize("by_patron", [False, True])
@pytest.mark.parametrize("numbered", [False, True])
def test_rows_that_cannot_be_told_from_rounds_do_not_overdraw_a_shoe(
    audit, room, by_patron, numbered
):
    log = sorted(room, key=lambda row: (row["Shoe"], row["Patron ID"] * by_patron))
    log = [row | {"Round": n} for n, row in enumerate(log, 1)]
    result = audit(log if numbered else without(log, "Round"))
    assert result.passed
    assert ("rows cannot be told from rounds" in gaps(result)) == (by_patron or numbered)
    if by_patron or numbered:  # the different deals alone are too many for two decks
        assert set(audit(log, decks=2).fault_counts) == {"supply"}


def with_balances(log, credited=0):
    balance = Decimal(5000)
    for at, row in enumerate(log):
        balance += Decimal(row["net"]) + (credited if at == 50 else 0)
        yield row | {"balance": str(balance)}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("bet", "winner", "credited"),
    [("banker", "player", 39), ("player", "banker", 40), ("tie", "player", 180)],
)
def test_a_lost_wager_credited_as_won_is_no_top_up(audit, bet, winner, credited, order):
    log = [wager(row, bet) for row in ROUNDS]
    log[50] = next(row for row in log if row["winner"] == winner) | {"shoeId": 2, "roundNo": 21}
    (fault,) = audit(list(with_balances(log, credited))[::order]).faults
    assert (fault.row, fault.kind) == (51 if order > 0 else 70, "balance")
    assert "credited to the balance as won" in fault.message
    assert audit(list(with_balances(log, 500))[::order]).passed


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("slip", [0, 7])
@pytest.mark.parametrize("patrons", [["Ann"], ["Ann", "Bo"]])
def test_a_payout_that_is_the_net_so_far(audit, patrons, slip, order):
    log, nets = [], dict.fromkeys(patrons, 0)
    for row, who in itertools.product(ROUNDS, patrons):
        made = wager(row, stake=20 * len(who), patron=who)
        nets[who] += Decimal(made["net"]) + slip * (len(log) == 50)
        log.append(made | {"net": str(nets[who])})
    result = audit(log[::order])
    assert found(result) == [(51 if order > 0 else len(log) - 50, "payout")] * bool(slip)
    assert "A payout is the net win so far (payout=)." in result.reading
    assert result.not_checked == ()
    assert audit(log[::order], payout="running").faults == result.faults
    assert "of the records fail" in audit(log[::order], payout="net").diagnosis


def test_the_convention_does_not_depend_on_the_columns_beside_it(audit):
    log = [wager(row) for row in ROUNDS * 3]
    paid = [row | {"paid": str(Decimal(row["net"]) + 20 * (n >= 110))} for n, row in enumerate(log)]
    narrow = without(paid, "net")
    wide = [row | {f"x{n}": "" for n in range(28)} for row in narrow]
    assert found(audit(narrow)) == found(audit(wide)) == [(n + 1, "payout") for n in range(110)]


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ("ZOË", "'Zoë' and 'ZOË'"),
        (unicodedata.normalize("NFD", "Zoë"), r"'Zoe\u0308'"),
        ("Zoé", ""),
    ],
)
def test_patrons_that_differ_only_in_case_or_form_are_named(audit, other, named):
    result = audit([wager(r, patron=other if n == 9 else "Zoë") for n, r in enumerate(ROUNDS)])
    assert set(result.patrons) == {"Zoë", other}
    assert named in gaps(result)
    assert bool(result.not_checked) == bool(named)


@pytest.mark.parametrize(
    ("log", "verdict", "status"),
    [
        ([wager(row) for row in ROUNDS], "no faults.", 0),
        ([wager(row, fee=1) for row in ROUNDS], "0 faults, 1 thing not checked.", 1),
        ([wager(ROUNDS[0], shoeId=n) for n in range(30)], " alarms.", 1),
    ],
    ids=["clean", "unchecked", "alarms"],
)
def test_the_last_line_and_strict(cli, file, log, verdict, status):
    path = file(FORMATS["csv"](log))
    text = cli.text("audit", path)
    assert text.splitlines()[-1].endswith(verdict)
    assert ("not a clean pass" in text.splitlines()[-1]) == bool(status)
    assert cli.text("audit", path, "--strict", status=status) == text
    assert json.loads(cli.text("audit", path, "--strict", "--json", status=status))["passed"]


def test_a_diagnosis_names_the_mapping_as_its_reader_would_give_it(cli, file):
    path = file(FORMATS["csv"]([wager(row, fee=1) | {"winner": "tie"} for row in ROUNDS]))
    assert "--mapping" in json.loads(cli.text("audit", path, "--json", status=1))["diagnosis"]
    result = pb.audit(path)
    assert "mapping=" in result.diagnosis
    assert "--" not in " ".join([result.diagnosis, *result.reading, *result.not_checked])


def test_a_reading_in_doubt_is_diagnosed(audit):
    codes = {"player": 1, "banker": 2, "tie": 3}
    log = [row | {"winner": codes[row["winner"]]} for row in ROUNDS]
    assert "in doubt" in audit(log).diagnosis
    assert audit(log, mapping={"winners": {k: [v] for k, v in codes.items()}}).diagnosis is None


@pytest.mark.parametrize("load", [list, iter, polars.DataFrame, pa.Table.from_pylist])
def test_a_log_that_is_already_loaded(load):
    log = [wager(row) for row in ROUNDS]
    log[7]["net"] = "3"
    assert found(pb.audit(load(log))) == [(8, "payout")]


def test_conventions_are_fitted_to_the_bets_that_the_audit_is_given(file):
    house = pb.Bet("house", [pb.Line({"winner": "tie"}, pays=5)])
    log = [r | {"bet": "house", "stake": 10, "paid": 60 * (r["winner"] == "tie")} for r in ROUNDS]
    path = file(FORMATS["csv"](log))
    for given in (path, pb.read_log(path)):
        result = pb.audit(given, bets=house)
        assert (result.passed, result.not_checked) == (True, ())
        assert not pb.audit(given, bets=house, payout="winnings").passed
    with pytest.raises(ValueError, match="already has its mapping"):
        pb.audit(pb.read_log(path), mapping={})
