"""Results as numbers and as rows, paired differences, and advice on a near miss."""

import math
import pickle

import numpy as np
import pytest
from live_games import INSURANCE

import puntobanco as pb


def test_an_estimate_is_a_number():
    estimate = pb.Estimate(0.458612, 0.000049)
    assert float(estimate) == 0.458612
    assert f"{estimate:.2%} {estimate:+.3f}" == "45.86% +0.459"
    assert f"{estimate}" == str(estimate) == "0.458612 ± 0.000049"
    assert math.isnan(float(pb.Estimate(None, None)))


def test_a_table_leaves_out_an_error_of_0(cli):
    text = cli.text("simulate", "--shoes", 300, "--seed", 1, "--max-rounds", 60)
    assert [line.split()[-1] for line in text.splitlines() if "Rounds a shoe" in line] == ["60"]
    assert "± 0\n" not in text
    assert str(pb.Estimate(60, 0)) == "60 ± 0"


def spread_and_mean_error(differences):
    values, errors = np.array([(each.value, each.standard_error) for each in differences]).T
    return values.std(ddof=1), errors.mean()


def test_a_paired_error_is_the_spread_of_the_difference():
    def run(seed, cut=14):
        bets, procedure = ["banker", "banker-ez"], pb.Procedure(cut=cut)
        return pb.simulate(shoes=512, seed=seed, bets=bets, procedure=procedure, threads=1)

    runs = [run(seed) for seed in range(40)]
    alone = runs[0].bets["banker"].ev.standard_error
    for differences in (
        [each.difference("banker", "banker-ez") for each in runs],
        [each.difference("banker", run(each.seed, cut=52)) for each in runs],
    ):
        spread, error = spread_and_mean_error(differences)
        assert error == pytest.approx(spread, rel=0.3)
        assert error < alone / 2
    first, second = (bet.ev.value for bet in runs[0].bets.values())
    again = pickle.loads(pickle.dumps(runs[0]))
    assert again.difference("Banker", "banker-ez").value == first - second
    assert again.difference("banker", runs[0]) == pb.Estimate(0, 0)
    unpaired = runs[0].difference("banker", runs[1]).standard_error
    assert unpaired == pytest.approx(math.sqrt(2) * alone, rel=0.2)


def test_a_difference_needs_the_bets():
    with pytest.raises(ValueError, match="unknown bet 'tie'"):
        pb.simulate(shoes=2, bets="banker").difference("banker", "tie")
    with pytest.raises(ValueError, match="the run has no bets"):
        pb.simulate(shoes=2, bets="banker").difference("banker", pb.simulate(shoes=2))


def rows_of(result):
    rows = result.to_rows()
    assert len({tuple(row) for row in rows}) == 1
    assert {type(cell) for row in rows for cell in row.values()} <= {
        *(str, int, float, bool, type(None))
    }
    return rows


def test_rows_of_a_simulation():
    run = pb.simulate(shoes=300, seed=1, bets=["banker", INSURANCE])
    banker, insurance = rows_of(run)
    assert (banker["bet"], banker["offer_rate"]) == ("banker", 1)
    assert pb.Estimate(banker["ev"], banker["ev_standard_error"]) == run.bets["banker"].ev
    assert insurance["offer_rate"] == run.bets["insurance"].offer_rate.value
    rows = rows_of(pb.simulate(shoes=300, seed=1))
    assert [row["wins"] for row in rows] == list(run.wins.values())


def test_rows_of_odds():
    sheet = pb.odds(["banker", INSURANCE])
    assert [(row["bet"], row["ev"], row["offer_rate"]) for row in rows_of(sheet)] == [
        (name, float(bet.ev), float(bet.offer_rate)) for name, bet in sheet.bets.items()
    ]
    assert [row["pays_exact"] for row in rows_of(sheet.bets["banker"])] == ["0.95", "0", "-1"]
    peek = pb.odds(peek=1)
    assert [row["card_1"] for row in rows_of(peek)] == [case.seen[1] for case in peek.cases]
    assert sum(row["contribution"] for row in peek.to_rows()) == pytest.approx(peek.advantage)


def test_rows_of_a_count_and_a_trip():
    run = {"shoes": 300, "seed": 1, "procedure": pb.Procedure(decks=1)}
    study = pb.count("dragon7", tags=(0, 0, 0, -1, -1, -1, -1, 2, 2, 0), trigger=4, **run)
    (at_4,) = (row for row in rows_of(study) if row["trigger"] == 4)
    assert at_4 == {"bet": "dragon7", "trigger": 4, **rows_of(study.result)[0]}
    assert at_4["average_edge_standard_error"] == study.result.average_edge.standard_error
    (perfect,) = rows_of(pb.count("dragon7", perfect=True, **run))
    assert (perfect["trigger"], perfect["bets"] > 0) == (None, True)
    trips = [pb.trip({"banker": 100}, rounds=20, **more) for more in ({}, {"loss_rebate": "10%"})]
    (plain,), (rebated,) = map(rows_of, trips)
    assert plain.keys() == rebated.keys()
    assert plain["probability_ahead"] == trips[0].probability_ahead


def test_rows_of_an_audit():
    found = pb.audit([{"Player": "9h Kd", "Banker": "5s 2c", "Winner": "Banker"}])
    fault, *comparisons = rows_of(found)
    assert (fault["finding"], fault["row"], fault["kind"]) == ("fault", 1, "winner")
    assert [row["name"] for row in comparisons] == [each.name for each in found.comparisons]


def margins(rounds):
    sizes = np.bincount(2 * rounds.player_size + rounds.banker_size - 6, minlength=4).reshape(2, 2)
    return {"$ties$": (rounds.margin == 0).sum(), "margin": np.bincount(rounds.margin), "n": sizes}


def test_rows_and_picture_of_a_measurement():
    found = pb.measure(margins, shoes=8192, seed=1)
    rows = rows_of(found)
    assert len(rows) == 1 + 10 + 4
    assert [rows[-2][key] for key in ("name", "index", "index_2")] == ["n", 1, 0]
    assert rows[-2]["total"] == found.totals["n"][1, 0]
    assert rows[0]["per_round_standard_error"] == found.per_round("$ties$").standard_error
    singles, margin, sizes, _ = pb.plot(found).axes
    assert singles.patches[0].get_width() == rows[0]["per_round"]
    assert singles.get_yticklabels()[0].get_text() == r"\$ties\$"
    assert margin.patches[0].get_data().values.tolist() == found.per_round("margin").value.tolist()
    assert sizes.images[0].get_array().tolist() == found.per_round("n").value.tolist()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("system martingale --rounds 100", "--session-rounds sets the length of a session"),
        ("roads night.txt", "did you mean --log night.txt?"),
        ("roads BBX", "is not a result"),
        ("simulate 1000", "did you mean --rounds 1000 or --shoes 1000?"),
        ("simulate --bets banker", "did you mean --bet banker?"),
        ("odds banker", "did you mean --bet banker?"),
        ("odds mine.toml", "did you mean --bets mine.toml?"),
        ("trip banker --rounds 5 --wager tie=1", "did you mean --wager banker=100?"),
        ("audit --log night.csv", "give the log with no option"),
        ("rules [red]", "unexpected extra argument(s) ([red])"),
    ],
)
def test_a_near_miss_gets_advice(cli, words, advice):
    assert advice in cli.error(*words.split())
