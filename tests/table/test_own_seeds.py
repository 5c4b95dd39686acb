"""What a game needs of a shoe: a seed of its own, its burn, and its last scoreboard."""

import json
import pickle

import pytest
from live_games import TREE
from support import DATA

import puntobanco as pb
from puntobanco._support.packing import sealed

SECRET = 2**255 + 12345678901234567890
PROCEDURES = [
    pb.Procedure(),
    pb.Procedure(decks=1, burn=3, remove="9c", shuffle="riffle*3 cut"),
    pb.Procedure(continuous=True, max_rounds=12),
]


def rest_of_shoe(table):
    settled = [table.deal()]
    while not settled[-1].last_in_shoe:
        settled.append(table.deal())
    return settled


def rounds_of(settled):
    return [each.round for each in settled]


@pytest.mark.parametrize("seed", [0, SECRET])
@pytest.mark.parametrize("procedure", PROCEDURES, ids=str)
def test_a_shoe_with_its_own_seed_is_that_seeds_first(procedure, seed):
    table = pb.Table(seed=1, start=40, procedure=procedure)
    table.new_shoe(seed=seed)
    assert (table.seed, table.shoe) == (1, 41)
    assert table.unseen == pb.Table(seed=seed, procedure=procedure).unseen
    wanted = next(iter(pb.blocks(shoes=1, seed=seed, procedure=procedure)))
    assert rounds_of(rest_of_shoe(table)) == list(wanted)


def test_its_cards_are_lit_from_its_own_seed_whoever_deals():
    bet = TREE["banker"]
    table = pb.Table(seed=1, bets=[bet])
    table.new_shoe(seed=SECRET)
    lit = [table.deal().lit[bet.name] for _ in range(3)]
    assert lit == [bet.multipliers.draw(seed=SECRET, shoe=0, round=n) for n in (1, 2, 3)]
    table.new_shoe(seed=SECRET, shown="9c")
    assert table.deal("9h 5h Kh 2h").lit[bet.name] == lit[0]


@pytest.mark.parametrize("end", [rest_of_shoe, pb.Table.new_shoe])
def test_the_next_shoe_owes_nothing_to_it(end):
    options = {"seed": 1, "bets": [TREE["tie"]], "procedure": pb.Procedure(decks=1)}
    table = pb.Table(**options)
    table.new_shoe(seed=SECRET)
    table.deal()
    end(table)
    assert table.to_json() == pb.Table(start=2, **options).to_json()
    assert rest_of_shoe(table) == rest_of_shoe(pb.Table(start=2, **options))


@pytest.mark.parametrize(
    ("seed", "message"),
    [(5, "cannot be the table's"), (-1, "seed"), (2**256, "seed"), ("ab", "seed"), (1.5, "seed")],
)
def test_a_bad_seed_changes_nothing(seed, message):
    table = pb.Table(seed=5)
    with pytest.raises((TypeError, ValueError), match=message):
        table.new_shoe(seed=seed)
    assert table.to_json() == pb.Table(seed=5).to_json()


def committed_table():
    """The samples in data/formats are of this table."""
    table = pb.Table(bankroll=100, seed=987654321987654321, procedure=pb.Procedure(decks=1))
    table.new_shoe(seed=SECRET)
    table.deal()
    table.wager("banker", 7)
    return table


def test_nothing_for_clients_holds_a_seed():
    table = committed_table()
    settlement = table.deal()
    sent = repr([table, table.view(), table._repr_html_(), settlement.view(), vars(settlement)])
    assert str(SECRET) not in sent
    assert str(table.seed) not in sent


@pytest.mark.parametrize(
    "copy",
    [
        lambda: pb.Table.from_json(committed_table().to_json()),
        lambda: pickle.loads(pickle.dumps(committed_table())),
        lambda: pb.Table.from_json((DATA / "formats/table-2-own-seed.json").read_text()),
        lambda: pickle.loads((DATA / "formats/table-3-own-seed.pickle").read_bytes()),
    ],
    ids=["text", "pickle", "sample text", "sample pickle"],
)
def test_a_copy_deals_the_same_shoe_and_the_same_next_one(copy):
    table, original = copy(), committed_table()
    assert table.view() == original.view()
    assert [table.deal() for _ in range(15)] == [original.deal() for _ in range(15)]
    assert table.shoe > 1


def test_earlier_releases_are_not_given_a_shoe_that_they_would_deal_wrongly():
    content = json.loads(committed_table().to_json())
    assert (content["format_version"], committed_table().__getstate__()["version"]) == (2, 3)
    del content["sha256"]
    for wrong in ("7", "-1", None, 1.5):
        with pytest.raises(ValueError, match="damaged"):
            pb.Table.from_json(sealed(content | {"shoe_seed": wrong}))


def test_the_burn_is_the_face_up_card_and_a_count():
    table = pb.Table(seed=1)
    for shoe in pb.shuffle(20, seed=1):
        first, burn = pb.Card(shoe[0]), table.view()["burn"]
        assert burn["shown"] == [str(first)]
        assert table.deal().round.cards[0] == shoe[1 + burn["face_down"]]
        assert burn["face_down"] == (first.value or 10)
        assert table.view()["burn"] == burn
        table.new_shoe()
    table.new_shoe(shown="9c 4")
    assert table.view()["burn"] == {"shown": ["9c", "4"], "face_down": None}


@pytest.mark.parametrize(
    ("options", "face_down"),
    [({"burn": 3}, 3), ({"burn": 0}, 0), ({"continuous": True}, 0), ({"remove": "9"}, None)],
)
def test_a_burn_with_no_card_shown(options, face_down):
    table = pb.Table(procedure=pb.Procedure(**options))
    assert table.view()["burn"] == {"shown": [], "face_down": face_down}


def test_each_settlement_keeps_the_scoreboard_as_it_stood():
    table = pb.Table(seed=1)
    settled, winners = rest_of_shoe(table), tuple(pb.deal(pb.shuffle(1, seed=1)).winner)
    assert table.results == ()
    assert pickle.loads(pickle.dumps(settled[2])).results == winners[:3]
    assert [each.results for each in settled] == [winners[: n + 1] for n in range(len(winners))]
    assert table.deal("9 5 K 2").results == (pb.Winner.PLAYER,)
