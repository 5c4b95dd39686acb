import pytest
from hypothesis import given
from hypothesis import strategies as st

import puntobanco as pb

LONG = "BPBBPBBBBPBPBBPPPBBBPPBPPPBBPPBPBBBPPPBBPPBPBBBPBBPBBBPBBBBPBPBPPPBP"


def places(results, road="big_road"):
    return [(cell.column, cell.row) for cell in pb.roads(results).grids[road]]


@pytest.mark.parametrize(
    ("results", "marks"), [("BBPPPBPBB", ("rbbbrb", "bbb", "br")), ("BPPPB", ("brb", "", ""))]
)
def test_derived_roads(results, marks):
    roads = pb.roads(results)
    assert (roads.big_eye, roads.small, roads.cockroach) == marks


def test_the_published_big_eye_boy():
    assert (
        pb.roads(LONG).big_eye
        == "rbbbbrrbbrrbbrbbrrrrbbbrbrbrrbrbrbrrrrbrrbrbrbbbbbbrbbbrrbbrrrbrbb"
    )


@pytest.mark.parametrize(
    "text",
    ["bbpt", "B, B, P, T", "庄庄闲和", "莊 莊 閒 和", "Banker banker-PLAYER tie", [1, 1, 0, 2]],
)
def test_spellings(text):
    assert pb.roads(text) == pb.roads("BBPT")


def test_ties_mark_the_last_cell_and_opening_ties_the_first():
    roads = pb.roads("TTBTBPTT")
    assert [(cell.mark, cell.ties) for cell in roads.grids["big_road"]] == [
        ("B", 3),
        ("B", 0),
        ("P", 2),
    ]
    assert places("TTBTBPTT", "bead_plate")[5:] == [(0, 5), (1, 0), (1, 1)]
    assert places("TT") == places("") == []


def test_a_streak_turns_right_and_stays_on_that_row():
    assert places("B" * 7 + "P" * 8)[5:] == [
        (0, 5),
        (1, 5),
        *((1, r) for r in range(5)),
        (2, 4),
        (3, 4),
        (4, 4),
    ]


@given(
    st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 14))).map(
        lambda runs: "".join(a * n for a, n in runs)
    )
)
def test_grids_lose_nothing_and_the_ask_road_comes_true(results):
    roads = pb.roads(results)
    assert len(set(places(results))) == len(results.replace("T", ""))
    for name in ("big_eye", "small", "cockroach"):
        assert "".join(cell.mark for cell in roads.grids[name]) == getattr(roads, name)
    for side, marks in roads.ask.items():
        after = pb.roads(results.replace("T", "") + side.name[0])
        assert [after.big_eye, after.small, after.cockroach] == [
            before + (mark or "")
            for before, mark in zip(
                [roads.big_eye, roads.small, roads.cockroach], marks, strict=True
            )
        ]


def test_a_tail_along_the_top_row_is_not_overwritten():
    results = "".join(side * 12 for side in "BPBPBP") + "B"
    assert len(set(places(results))) == len(results)


def test_the_command(cli, tmp_path):
    data = cli.json("roads", "BPPPB")
    assert (data["big_eye"], data["ask"]["banker"]) == ("brb", ["r", "b", None])
    assert "B1P\nB . \n".replace(". ", ".") in cli.text("roads", "BTBP")
    dealt = cli.json("roads", "--seed", "1", "--index", "2", "--plot", tmp_path / "roads.svg")
    assert dealt["results"] == pb.roads(pb.deal(pb.shuffle(1, seed=1, start=2)).winner).results
    assert "<svg" in (tmp_path / "roads.svg").read_text("utf-8")
    assert "character 3, 'x', is not a result" in cli.error("roads", "BPX")


def test_the_view_is_plain_data_and_is_what_the_command_prints(cli):
    view = pb.roads("BBTPPPBPBB").view()
    assert view["grids"]["big_road"][1] == {"column": 0, "row": 1, "mark": "B", "ties": 1}
    assert (view["big_eye"], view["ask"]["banker"]) == ("rbbbrb", ["r", "r", "r"])
    assert cli.json("roads", "BBTPPPBPBB").items() > view.items()
