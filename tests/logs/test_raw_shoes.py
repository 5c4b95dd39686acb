"""Raw shoes, in the forms in which people save them."""

import json

import numpy as np
import pandas as pd
import pytest
from made_shoes import NAMES, RANKS, VALUES

import puntobanco as pb

SHOES = pb.shuffle(6, decks=2, seed=5)
CARDS, BYTES = NAMES[SHOES].tolist(), SHOES.tolist()
PLACES = range(1, SHOES.shape[1] + 1)


def lines(rows, between=" ", label="", header=""):
    texts = [label.format(n) + between.join(map(str, row)) for n, row in enumerate(rows, 1)]
    return header + "".join(f"{text}\n" for text in texts)


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def dealt(shoes, names=NAMES):
    """Each round's shoe and hands, by the game in plain Python."""
    found = []
    for number, shoe in enumerate(shoes):
        cards = [pb.Card(name) for name in names[shoe]]
        while len(cards) >= 4:
            (played,) = pb.reference.resolve([[*map(int, shoe[-len(cards) :]), 0, 0][:6]])
            size = len(played.player_cards) + len(played.banker_cards)
            if size > len(cards):
                break
            hands = played.player_cards, played.banker_cards
            found.append((number, *([names[card] for card in hand] for hand in hands)))
            cards = cards[size:]
    return found


def read(given, **options):
    return rounds_of(pb.read_log(given, **options))


def rounds_of(log):
    return [(r.shoe, list(map(str, r.player_cards)), list(map(str, r.banker_cards))) for r in log]


def saved(tmp_path, text):
    (path := tmp_path / "shoes.txt").write_text(text, encoding="utf-8")
    return path


def spelled(spelling):
    return [[spelling(name) for name in row] for row in CARDS]


SYMBOLS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})
SUIT_WORDS = {"c": "Clubs", "d": "Diamonds", "h": "Hearts", "s": "Spades"}
FORMS = {
    "spaces": lines(CARDS),
    "commas": lines(CARDS, ", "),
    "semicolons": lines(CARDS, ";"),
    "tabs": lines(CARDS, "\t", "{}\t"),
    "run together": lines(CARDS, ""),
    "symbols": lines(spelled(lambda name: name.translate(SYMBOLS))),
    "suit first": lines(spelled(lambda name: name[::-1].upper())),
    "in words": lines(spelled(lambda name: f"{name[0]} of {SUIT_WORDS[name[1]]}"), ", "),
    "numbered": lines(CARDS, label="{} "),
    "labelled": lines(CARDS, label="Shoe {}: "),
    "labelled, with commas": lines(CARDS, ",", "Shoe {}: "),
    "titled": lines(CARDS, header="Output of the generator\n\n"),
    "printed lists": "".join(f"{row}\n" for row in CARDS),
    "bytes": lines(BYTES),
    "numbered bytes": lines(BYTES, ",", "{},"),
    "floats": lines([[f"{byte:.18e}" for byte in row] for row in BYTES]),
    "a cell a shoe": lines(CARDS, label="{},", header="shoe,cards\n"),
    "a quoted cell": "Shoe,Order\n"
    + "".join(f'{n},"{",".join(r)}"\n' for n, r in enumerate(CARDS)),
    "a column a place": lines(
        CARDS, ",", "{},", lines([["shoe", *map("card{}".format, PLACES)]], ",")
    ),
    "places named p1 and on": lines(BYTES, ",", header=lines([map("p{}".format, PLACES)], ",")),
    "remarks above": lines(CARDS, label="{},", header="# Made: 2026-01-05\n# Lab\nshoe,cards\n"),
    "pandas": pd.DataFrame(SHOES).to_csv(),
    "pandas, no index": pd.DataFrame(SHOES).to_csv(index=False),
    "pandas records": pd.DataFrame(CARDS).to_json(orient="records"),
    "json": json.dumps(CARDS, indent=1),
    "json of bytes": json.dumps(BYTES),
    "json of strings": json.dumps(lines(CARDS).splitlines()),
    "json under a key": json.dumps({"seed": 5, "decks": 2, "shoes": CARDS}),
    "json by number": json.dumps(dict(enumerate(CARDS, 1))),
    "json of records": json.dumps({"shoes": [{"id": n, "order": r} for n, r in enumerate(BYTES)]}),
    "json lines": json_lines(CARDS),
    "json lines of bytes": json_lines(BYTES),
    "json lines of records": json_lines({"shoe": n, "cards": r} for n, r in enumerate(CARDS)),
    "json of objects": json_lines(spelled(lambda name: {"rank": name[0], "suit": name[1]})),
}
NO_WAGERS = ("Payouts: the log has no bet, stake and result.",)
WHOLE = dealt(SHOES)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_rounds_and_a_clean_pass(tmp_path, form):
    path = saved(tmp_path, FORMS[form])
    log = pb.read_log(path)
    result = pb.audit(log)
    assert (result.passed, result.not_checked, result.rounds) == (True, NO_WAGERS, len(WHOLE))
    assert any("Shoes have 2 decks" in line for line in result.reading)
    assert rounds_of(log) == WHOLE
    log.mapping.save(tmp_path / "m.toml")
    assert read(path, mapping=tmp_path / "m.toml") == WHOLE


@pytest.mark.parametrize(
    "given",
    [
        SHOES,
        CARDS,
        BYTES,
        lines(CARDS).splitlines(),
        [list(map(pb.Card, row)) for row in BYTES],
        pd.DataFrame(SHOES),
        pd.DataFrame({"cards": CARDS}),
        [{"cards": row} for row in CARDS],
    ],
    ids=range(8),
)
def test_shoes_that_python_holds(given):
    assert read(given) == WHOLE
    assert pb.audit(given).passed


@pytest.mark.parametrize(
    ("names", "between"), [(RANKS, " "), (RANKS, ""), (VALUES, ","), (VALUES, "")]
)
def test_ranks_or_values_alone(tmp_path, names, between):
    path = saved(tmp_path, lines(names[SHOES], between))
    usual = np.array([str(pb.Card(name)) for name in names[:52]])
    assert read(path) == dealt(SHOES, usual)
    assert pb.audit(path).passed


def test_one_shoe_alone(tmp_path):
    for text in (lines(CARDS[:1]), json.dumps(CARDS[0]), lines(BYTES[:1], label="{} ")):
        assert read(saved(tmp_path, text)) == dealt(SHOES[:1])


def test_numbers_that_run_through_all_the_decks():
    with pytest.raises(ValueError, match=r"numbered from 0 to 103.*number % 52"):
        pb.audit([list(range(104))[::-1]] * 3)


def test_other_codes_must_be_stated(tmp_path):
    path = saved(tmp_path, lines(SHOES + 1))
    with pytest.raises(ValueError, match=r"numbered from 1 to 52.*card_numbers="):
        pb.audit(path)
    assert read(path, card_numbers="1,A-K,cdhs") == WHOLE
    path = saved(tmp_path, lines([[f"{b % 4 + 1}{b // 4 + 1:02}" for b in r] for r in BYTES]))
    style = {"ranks": [f"{n:02}" for n in range(1, 14)], "suits": [1, 2, 3, 4], "suit_first": True}
    assert read(path, mapping={"cards": style}) == WHOLE


def test_wrong_cards_are_faults_that_name_the_shoe_and_the_card(tmp_path):
    rows = [list(row) for row in CARDS]
    rows[0].remove("9h")
    rows[1][rows[1].index("2c")] = "Ks"
    rows[2][7] = "Zz"
    rows[3] = rows[3][:3]
    rows[4].append("Ah")
    result = pb.audit(saved(tmp_path, lines(rows, label="10{} ") + "End of the run\n"))
    assert [(fault.kind, fault.message.partition(": ")[2]) for fault in result.faults] == [
        ("supply", "shoe 101 has 103 cards, not 104, with 1 of 9h, not 2"),
        ("supply", "shoe 102 has 3 of Ks, not 2; 1 of 2c, not 2"),
        ("unreadable", "in shoe 103, card 8 is 'zz'"),
        ("unreadable", "in shoe 104, its length is 3, and most shoes have 104"),
        ("supply", "shoe 105 has 105 cards, not 104, with 3 of Ah, not 2"),
    ]
    assert any("End, of, the, run" in line for line in result.not_checked)


def test_an_alarm_names_the_raw_shoe_that_is_dealt_twice(tmp_path):
    for label, first, second in (("", 2, 7), ("10{} ", 102, 107)):
        result = pb.audit(saved(tmp_path, lines([*CARDS, CARDS[1]], label=label)))
        (detail,) = (each.detail for each in result.comparisons if each.name == "repeated runs")
        assert detail.startswith(f"shoe {second}, rounds 1-")
        assert f"cards of shoe {first} " in detail


def test_a_first_shoe_that_is_all_damage_is_not_taken_for_the_header(tmp_path):
    path = saved(tmp_path, lines([["not recorded"], *CARDS], label="{},", header="shoe,cards\n"))
    assert pb.audit(path).fault_counts == {"unreadable": 1}


def test_a_damaged_or_empty_record_of_json_is_a_fault(tmp_path):
    path = saved(tmp_path, json_lines(CARDS) + '[]\n["Ah", "K\n')
    assert pb.audit(path).fault_counts == {"unreadable": 2}


def test_decks_overrule_the_length():
    assert pb.audit(SHOES, decks=1).fault_counts == {"supply": len(SHOES)}
    with pytest.raises(ValueError, match="does not apply to raw shoes"):
        pb.audit(SHOES, continuous=True)


def test_a_first_deck_in_pack_order_is_a_doubt(tmp_path):
    path = saved(tmp_path, lines([range(52), *pb.shuffle(3, decks=1, seed=1)], ","))
    assert "taken for a header" in pb.audit(path).not_checked[-1]
    assert len(list(pb.read_log(path, mapping={"source": {"header": 0}}).shoes())) == 4


def test_a_log_that_also_has_its_shoes_cards_is_read_for_its_rounds(tmp_path):
    rounds = [{"player": "9h Kd", "banker": "5c 2s", "winner": "banker"}]
    path = saved(tmp_path, json.dumps([{"order": CARDS[0], "rounds": rounds}]))
    assert pb.audit(path).fault_counts == {"winner": 1}
    path = saved(tmp_path, "cards,results\n" + lines(CARDS).replace("\n", ",BBPTP\n"))
    assert pb.audit(path).rounds == 5 * len(SHOES)


def wrapped(width):
    return lines(np.reshape(CARDS, (-1, width)))


@pytest.mark.parametrize(
    "text",
    [
        lines(
            [(n, at, card) for n, shoe in enumerate(CARDS, 1) for at, card in enumerate(shoe, 1)],
            ",",
            header="shoe,position,card\n",
        ),
        lines(np.transpose(CARDS), ","),
        wrapped(1),
        wrapped(13),
    ],
    ids=["a row a card", "a column a shoe", "a card a line", "13 a line"],
)
def test_a_layout_that_is_not_read_is_refused_with_the_one_that_is(tmp_path, text):
    (tmp_path / "shoes.csv").write_text(text)
    with pytest.raises(ValueError, match="A raw shoe must be all on one line"):
        pb.audit(tmp_path / "shoes.csv")


def test_shoes_wrapped_at_52_cards_are_diagnosed_but_short_shoes_are_not(tmp_path):
    (tmp_path / "shoes.txt").write_text(wrapped(52))
    assert "A raw shoe must be all on one line" in pb.audit(tmp_path / "shoes.txt").diagnosis
    assert pb.audit([shoe[3:] for shoe in CARDS]).diagnosis is None
