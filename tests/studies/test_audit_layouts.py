"""Money and totals in less usual places: a clean log passes, and one slip is found."""

import pytest
from made_logs import FORMATS, PAYS, fair, records, rows, table

import puntobanco as pb

ROUNDS = records(fair(shoes=4))
SLIP = next(at for at, row in enumerate(ROUNDS) if at > 100 and row["winner"] == "tie")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("puntobanco._logs.decode.decoder._CELLS_A_BATCH", 1)


@pytest.fixture
def audit(file):
    return lambda log, kind="csv": pb.audit(
        file(log if isinstance(log, bytes) else FORMATS[kind](log))
    )


def found(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def played(slip):
    """Each round with its stakes and nets. The slip takes the main stake on a tie."""
    for at, row in enumerate(ROUNDS):
        stakes = {"banker" if at % 3 else "player": 10 + at % 4 * 5}
        if at % 2:
            stakes["tie"] = 5
        nets = {bet: stake * PAYS[bet][row["winner"]] for bet, stake in stakes.items()}
        if slip and at == SLIP:
            main = next(iter(stakes))
            nets[main] = -stakes[main]
        yield row, stakes, nets


def spread(name, amounts):
    return {name.format(bet): str(amounts.get(bet, "")) for bet in PAYS}


def returned(stakes, nets):
    return {bet: stakes[bet] + nets[bet] for bet in stakes}


def minus_last(amount):
    return f"{abs(amount)}{'-' * (amount < 0)}"


BY_BET = {
    "a net each": lambda s, n: spread("{} Stake", s) | spread("{} Net", n),
    "a payout each": lambda s, n: spread("{}_bet", s) | spread("{}_payout", returned(s, n)),
    "one net": lambda s, n: spread("{} Bet", s) | {"P&L": str(sum(n.values()))},
    "a minus last": lambda s, n: spread("{} Bet", s) | {"Net": minus_last(sum(n.values()))},
    "one payout": lambda s, n: spread("bet_{}", s) | {"Paid": str(sum(returned(s, n).values()))},
    "a main wager too": lambda s, n: {
        "Bet": next(iter(s)),
        "Stake": str(next(iter(s.values()))),
        "Tie Bet": str(s.get("tie", 0)),
        "W/L": str(sum(n.values())),
    },
}


@pytest.mark.parametrize("layout", BY_BET)
@pytest.mark.parametrize("slip", [False, True])
def test_a_column_of_stakes_for_each_bet(audit, layout, slip):
    result = audit([row | BY_BET[layout](stakes, nets) for row, stakes, nets in played(slip)])
    assert found(result) == [(SLIP + 1, "payout")] * slip
    assert (result.wagers, result.not_checked) == (180, ())
    assert {"return to player on tie"} < {each.name for each in result.comparisons}


@pytest.mark.parametrize("slip", [False, True])
def test_stakes_by_bet_in_json_with_only_a_balance(audit, slip):
    log, balance = [], 1000
    for row, stakes, nets in played(slip):
        balance += sum(nets.values())
        log.append(row | {"bets": stakes, "balance": str(balance)})
    result = audit(log, "jsonl")
    assert (found(result), result.wagers) == ([(SLIP + 1, "balance")] * slip, 180)


def test_a_players_bet_is_not_a_bet_on_player(audit):
    log = [row | {"Side": "banker", "Player Bet": "20"} for row in ROUNDS]
    log = [row | {"Net": str(20 * PAYS["banker"][row["winner"]])} for row in log]
    assert (audit(log).passed, audit(log).wagers) == (True, 120)


def a_row_a_wager(slip):
    for row, stakes, nets in played(slip):
        for seat, bet in enumerate(stakes):
            yield row, {"Who": f"A{seat}", "Bet": bet, "Stake": str(stakes[bet])}, nets[bet]


@pytest.mark.parametrize("slip", [False, True])
def test_wins_and_losses_in_columns_of_their_own(audit, slip):
    log = [
        row | wager | {"Win": str(max(net, 0)), "Loss": str(max(-net, 0))}
        for row, wager, net in a_row_a_wager(slip)
    ]
    assert [kind for _, kind in found(audit(log))] == ["payout"] * slip


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("kept", [(), ("shoeId", "roundNo")])
def test_a_round_written_once_above_its_further_wagers(audit, kind, kept):
    whole = [row | wager | {"Net": str(net)} for row, wager, net in a_row_a_wager(slip=True)]
    blanks = {name: "" for name in ROUNDS[0] if name not in kept}
    result = audit([row | blanks if row["Who"] == "A1" else row for row in whole], kind)
    assert (result.rounds, result.wagers, result.faults) == (120, 180, audit(whole).faults)
    assert len(result.faults) == 1


def test_a_void_round_is_not_a_further_wager(audit):
    log = [row | wager | {"Net": str(net)} for row, wager, net in a_row_a_wager(slip=False)]
    log.insert(9, log[8] | dict.fromkeys(ROUNDS[0], "") | {"winner": "void", "Net": "0"})
    assert (audit(log).passed, audit(log).wagers) == (True, 180)


@pytest.mark.parametrize("name", ["Player #", "PlayerNo", "Loyalty Card", "Box", "Name", "Player"])
def test_other_names_for_a_patron(audit, name):
    log = [row | wager | {"Net": str(net)} for row, wager, net in a_row_a_wager(slip=False)]
    log = [{name if key == "Who" else key: cell for key, cell in row.items()} for row in log]
    assert {who: each.wagers for who, each in audit(log).patrons.items()} == {"A0": 120, "A1": 60}


def test_a_spot_may_be_the_bet(audit):
    log = [row | wager | {"Net": str(net)} for row, wager, net in a_row_a_wager(slip=True)]
    result = audit([{key.replace("Bet", "Spot"): v for key, v in row.items()} for row in log])
    assert (len(result.faults), result.patrons) == (1, {})


def test_rounds_left_out_hide_a_counter(audit):
    log = [row | {"Patron": "A1", "Bet": "dragon7", "Stake": "5"} for row in ROUNDS]
    assert "round numbers skip" in " ".join(audit(log[::3]).not_checked)
    assert "round numbers skip" not in " ".join(audit(log).not_checked)


TOTALS = {
    "brackets": lambda r, p, b: {
        "playerCards": f"{r['playerCards']} ({p})",
        "bankerCards": f"{r['bankerCards']} = {b}",
    },
    "a score": lambda r, p, b: {"Score": f"{p}-{b}"},
    "a score, Banker first": lambda r, p, b: {"Score": f"{b}:{p}"},
    "the winner's first": lambda r, p, b: {"winner": f"{r['winner']} wins {max(p, b)}-{min(p, b)}"},
    "the winner's alone": lambda r, p, b: {"winner": f"{r['winner']} with {max(p, b)}"},
}


@pytest.mark.parametrize("form", TOTALS)
@pytest.mark.parametrize("slip", [False, True])
def test_totals_inside_other_cells(audit, form, slip):
    log = []
    for at, row in enumerate(ROUNDS):
        row = dict(row)
        totals = [(row.pop(key) + (slip and at == SLIP)) % 10 for key in list(row)[4:6]]
        log.append(row | TOTALS[form](row, *totals))
    assert found(audit(log)) == [(SLIP + 1, "total")] * slip


def test_figures_beside_a_winner_that_are_not_totals_are_named(audit):
    log = [{k: v for k, v in row.items() if "Score" not in k} for row in ROUNDS]
    result = audit([row | {"winner": f"{row['winner']} 1"} for row in log])
    assert result.passed
    assert "The figures in 'winner' were not read" in " ".join(result.not_checked)


@pytest.mark.parametrize(
    "footer", ["Net result,429", "Profit,-12.5", "Turnover,14160", "Longest streak,7", "Decks,8"]
)
def test_a_figure_in_a_footer_is_no_round(audit, footer):
    result = audit(table([*rows(ROUNDS), footer.split(",")]))
    assert (result.passed, result.rounds) == (True, 120)
    assert footer.split(",")[0] in result.not_checked[-1]


def test_a_record_cut_short_after_its_number_is_no_footer(audit):
    assert found(audit(table([*rows(ROUNDS), ["alpha", "31"]]))) == [(121, "unreadable")]


@pytest.mark.parametrize("slip", [False, True])
def test_counts_on_the_row_below_their_captions(audit, slip):
    sides = ["banker", "player", "tie"]
    counts = [
        sum(row["winner"] == side for row in ROUNDS) + slip * (side == "tie") for side in sides
    ]
    result = audit(table([*rows(ROUNDS), [], ["Banker", "Player", "Ties"], counts]))
    assert (result.rounds, found(result)) == (120, [(120, "count")] * slip)


@pytest.mark.parametrize("slip", [False, True])
def test_a_final_balance_in_a_footer(audit, slip):
    log, balance = [], 1000
    for row, wager, net in a_row_a_wager(slip=False):
        balance += net
        log.append(row | wager | {"Balance": str(balance)})
    result = audit(table([*rows(log), ["Final balance", balance - 100 * slip]]))
    assert found(result) == [(180, "balance")] * slip
