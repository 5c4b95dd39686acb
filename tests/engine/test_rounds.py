"""Every column and method of Rounds against the pure rules, wherever the rounds come from."""

import copy
import dataclasses
import functools
import itertools
import pickle
import re
import weakref

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import DATA, EVERY_KIND_OF_BET, procedures, seeds

import puntobanco as pb
from puntobanco._engine.dealing.blocks import block_size
from puntobanco._game.cards import CARDS
from puntobanco._game.composition import merged
from puntobanco._game.conditions import ATTRIBUTES
from puntobanco._game.procedure import deal_shoe
from puntobanco._game.stream import shoe_of

TAGS = (1, -2, 3, -4, 5, -6, 7, 30, -30, 2)
FIELDS = [field.name for field in dataclasses.fields(pb.Rounds)]
BETS = {f"net {bet.name}": bet for bet in EVERY_KIND_OF_BET}
QUESTIONS = {
    **{name: lambda rounds, name=name: getattr(rounds, name) for name in [*FIELDS, *ATTRIBUTES]},
    **{name: lambda rounds, bet=bet: rounds.net(bet) for name, bet in BETS.items()},
    **{f"unseen {n}": lambda rounds, n=n: rounds.unseen(kinds=n) for n in (10, 13, 52)},
    "round": lambda rounds: rounds.round,
    "true_count": lambda rounds: rounds.true_count(TAGS),
    "road_marks": lambda rounds: rounds.road_marks(),
}
OF_THE_SHOE = {"unseen 10", "unseen 13", "unseen 52", "true_count"}


def facts_of_a_shoe(index, played, decks, shown=()):
    """The answers to QUESTIONS by the pure rules, a round at a time."""
    left, winners = [decks] * 52, []
    for card in shown:
        left[card] -= 1
    full = merged([decks] * 52, 10)
    for number, each in enumerate(played, 1):
        running = sum(t * (a - b) for t, a, b in zip(TAGS, full, merged(left, 10), strict=True))
        marks = pb.roads(winners).ask[pb.Winner.BANKER]
        values = {name: getattr(each, name) for name in ATTRIBUTES}
        yield {
            **{name: 255 if value is None else value for name, value in values.items()},
            **{name: float(bet.pays[bet.line_for(each)]) for name, bet in BETS.items()},
            **{f"unseen {kinds}": merged(left, kinds) for kinds in (10, 13, 52)},
            "player_cards": [*each.player_cards, 255][:3],
            "banker_cards": [*each.banker_cards, 255][:3],
            "shoe": index,
            "round": number,
            "true_count": 52 * running / sum(left),
            "road_marks": [{"r": 1, "b": 0, None: -1}[mark] for mark in marks],
        }
        winners.append(each.winner)
        for card in each.cards:
            left[card] -= 1


@functools.cache
def facts(procedure, seed, start, shoes, *, burn_is_known=True):
    found = []
    for index in range(start, start + shoes):
        cards = [CARDS[card] for card in shoe_of(procedure, seed, index)]
        shown = cards[: burn_is_known and procedure.burn == "first-card"]
        found += facts_of_a_shoe(index, deal_shoe(procedure, cards), procedure.decks, shown)
    return found


def check(rounds, wanted, *, but=()):
    assert len(rounds) == len(wanted)
    for name, question in QUESTIONS.items():
        if name not in but:
            assert question(rounds).tolist() == [each[name] for each in wanted], name
    runs = [len(list(run)) for _, run in itertools.groupby(each["shoe"] for each in wanted)]
    assert rounds.offsets.tolist() == [0, *itertools.accumulate(runs)]


def again(rounds):
    return pickle.loads(pickle.dumps(rounds))


def block(shoes=3, seed=1, **more):
    (only,) = pb.blocks(shoes=shoes, seed=seed, **more)
    return only


@settings(max_examples=8)
@given(procedures(decks=(1, 2, 6, 8)), seeds)
@example(pb.Procedure(decks=24, cut=11), 0)
def test_dealt_rounds_follow_the_pure_rules(engine, procedure, seed):
    shoes = pb.shuffle(2, decks=procedure.decks, seed=seed)[: 1 + (procedure.decks < 24)]
    check(engine.deal(shoes, procedure=procedure), facts(procedure, seed, 0, len(shoes)))


@settings(max_examples=8)
@given(procedures(decks=(1, 2, 8)), seeds, st.integers(0, 2**64 - 3))
@example(pb.Procedure(decks=1), 1, 2**63 - 3)
@example(pb.Procedure(decks=1), 1, 2**63 - 1)
@example(pb.Procedure(decks=1), 1, 2**64 - 3)
def test_blocks_follow_the_pure_rules(kernel, procedure, seed, start):
    rounds = block(seed=seed, start=start, procedure=procedure)
    check(rounds, facts(procedure, seed, start, 3))


def test_more_shoes_than_a_kernel_has_lanes(kernel):
    short = pb.Procedure(decks=1, max_rounds=3)
    check(block(131, procedure=short), facts(short, 1, 0, 131))
    check(pb.deal(pb.shuffle(131, decks=1, seed=1), procedure=short), facts(short, 1, 0, 131))


@pytest.mark.parametrize("start", [0, 1000, 2**63 - 1500, 2**64 - 2500])
def test_blocks_are_cut_at_fixed_shoes_and_lose_none(kernel, start):
    parts = list(pb.blocks(shoes=2500, seed=2, start=start))
    whole = pb.deal(pb.shuffle(2500, seed=2, start=start))
    firsts = [part.shoe[part.offsets[:-1]].tolist() for part in parts]
    assert list(itertools.chain(*firsts)) == list(range(start, start + 2500))
    assert {shoes[0] % block_size(pb.Procedure()) for shoes in firsts[1:]} == {0}
    for name in ("winner", "player_cards", "player_pair", "round", "true_count"):
        joined = np.concatenate([QUESTIONS[name](part) for part in parts])
        assert np.array_equal(joined, QUESTIONS[name](whole))


def test_blocks_checks_its_arguments_at_once():
    assert list(pb.blocks(shoes=0, seed=1)) == []
    for wrong in ({"shoes": -1}, {"start": 2**64 - 1}, {"seed": -1}, {"procedure": 8}):
        with pytest.raises((TypeError, ValueError), match=next(iter(wrong))):
            pb.blocks(**{"shoes": 2, "seed": 1} | wrong)


def exported(path, shoes=3, procedure=None):
    pb.export(path / "log.csv", shoes=shoes, seed=1, procedure=procedure)
    return pb.read_log(path / "log.csv")


@pytest.fixture(params=["deal", "blocks", "log", "made"])
def source(request, tmp_path):
    """A way to make the same rounds afresh, the facts about them, and what they cannot tell."""
    how, procedure = request.param, pb.Procedure(decks=2)
    make = {
        "deal": lambda: pb.deal(pb.shuffle(9, decks=2, seed=1), procedure=procedure),
        "blocks": lambda: block(9, procedure=procedure),
        "log": exported(tmp_path, 9, procedure).rounds,
        "made": lambda: pb.Rounds(**vars(block(9, procedure=procedure))),
    }[how]
    wanted = facts(procedure, 1, 0, 9, burn_is_known=how != "log")
    return make, wanted, OF_THE_SHOE if how == "made" else ()


def test_parts_and_pickles_keep_their_places_in_their_shoes(kernel, source):
    make, wanted, but = source
    places = np.arange(len(wanted))
    none = np.zeros(0, int)
    for which in [np.s_[:], np.s_[50:90], np.s_[::-7], [99], [-1, 3, 99, 3], places % 5 == 2, none]:
        some = [wanted[place] for place in places[which]]
        part = make()[which]
        check(again(part), some, but=but)
        check(again(part)[1::2], some[1::2], but=but)
        check(part, some, but=but)
    rounds = make()
    check(again(rounds), wanted, but=but)
    check(rounds, wanted, but=but)
    check(rounds[20:][3:30], wanted[23:50], but=but)  # with every column already read
    with pytest.raises(IndexError):
        make()[[len(wanted)]]


def test_the_pickle_of_a_part_leaves_out_the_other_shoes():
    rounds = pb.deal(pb.shuffle(1000, seed=1))
    for whole in (rounds, pb.Rounds(**vars(rounds))):
        assert len(pickle.dumps(whole[5000:5010])) < 8000


def test_saved_rounds_of_version_2_open():
    dealt, seeded, logged = pickle.loads((DATA / "formats/rounds-2.pickle").read_bytes())
    procedure = pb.Procedure(decks=1)
    check(dealt, facts(procedure, 1, 0, 3)[12:20])
    check(seeded, facts(procedure, 1, 0, 3))
    check(logged, facts(procedure, 1, 0, 3, burn_is_known=False))


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda shoes: shoes[:, :20], "have 20 cards"), (lambda shoes: shoes | 64, "not a card")],
)
def test_damaged_shoes_in_a_pickle_are_refused(change, cause):
    state = pb.deal(pb.shuffle(1, seed=1)).__getstate__()
    state["whole"]["shoes"] = change(state["whole"]["shoes"])
    with pytest.raises(ValueError, match=cause):
        pb.Rounds.__new__(pb.Rounds).__setstate__(state)


def test_no_rounds(engine):
    check(engine.deal([]), [])
    check(again(engine.deal([])), [])
    check(engine.resolve([]), [], but=OF_THE_SHOE)
    assert engine.deal([]).unseen().shape == (0, 13)


def test_resolved_rounds_are_each_a_shoe(engine):
    rows = pb.shuffle(150, seed=3)[:, :6]
    rounds = engine.resolve(rows)
    wanted = [next(facts_of_a_shoe(row, [each], 8)) for row, each in enumerate(rounds)]
    check(rounds, wanted, but=OF_THE_SHOE)
    for name in OF_THE_SHOE:
        with pytest.raises(ValueError, match="known number of decks"):
            QUESTIONS[name](rounds)


def test_unseen_is_what_a_table_shows():
    table = pb.Table(bankroll=1, seed=1)
    for counts in block().unseen(kinds=52).tolist():
        assert counts == list(table.unseen.counts)
        table.deal()


def test_changing_an_array_afterwards_changes_no_answer(engine):
    shoes = pb.shuffle(3, seed=1)
    rounds, rows = engine.deal(shoes), np.array([5, 100])
    part = rounds[rows]
    shoes[:], rows[:] = 200, 10**6
    for fresh in (rounds.offsets, rounds.size, rounds.natural, rounds.unseen(), rounds.net("tie")):
        fresh[:] = 99
    wanted = facts(pb.Procedure(), 1, 0, 3)
    check(rounds, wanted)
    check(part, [wanted[5], wanted[100]])


def test_rounds_are_still_a_frozen_dataclass_of_eight_columns(source):
    rounds = source[0]()
    assert list(vars(rounds)) == list(dataclasses.asdict(rounds)) == FIELDS
    assert len(FIELDS) == 8
    for same in (copy.copy(rounds), copy.deepcopy(rounds), pb.Rounds(*dataclasses.astuple(rounds))):
        assert same == rounds
    assert not np.shares_memory(copy.deepcopy(rounds).winner, rounds.winner)
    assert weakref.ref(rounds)() is rounds
    assert hasattr(rounds, "winner")
    assert not hasattr(rounds, "loser")
    assert {*ATTRIBUTES, *FIELDS, "net"} <= set(dir(rounds))
    with pytest.raises(dataclasses.FrozenInstanceError):
        rounds.winner = None
    renumbered = dataclasses.replace(rounds, shoe=rounds.shoe + 7)
    assert renumbered != rounds
    assert again(renumbered[30:]).shoe.tolist() == (rounds.shoe[30:] + 7).tolist()
    rounds.winner[0] = 9
    assert rounds.winner[0] == rounds[:2].winner[0] == again(rounds).winner[0] == 9


def test_subclasses_work():
    class Plain(pb.Rounds):
        pass

    @dataclasses.dataclass(frozen=True, eq=False)
    class Noted(pb.Rounds):
        note: str

    rounds = block()
    for mine in (Plain(**vars(rounds)), Noted(**vars(rounds), note="mine")):
        assert mine == rounds
        assert mine != block(seed=2)
        assert mine[3:9].margin.tolist() == rounds.margin[3:9].tolist()


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("player_cards", lambda cards: cards[:-1], "three card bytes a round"),
        ("player_cards", lambda cards: cards / 2, "three card bytes a round"),
        ("banker_cards", lambda cards: cards | 128, "not a card"),
        ("banker_cards", lambda cards: cards.astype(int) - 256, "not a card"),
        ("banker_cards", lambda cards: cards | 255, "index 0 do not follow the tableau"),
        ("shoe", lambda shoe: shoe[1:], "three card bytes a round"),
        ("shoe", lambda shoe: shoe[:, None], "one number a round"),
        ("winner", lambda winner: winner[::-1], "winner is not what the hands give"),
    ],
)
def test_any_columns_make_rounds_but_only_sound_ones_reach_the_core(kernel, name, change, cause):
    rounds = block()
    odd = dataclasses.replace(rounds, **{name: change(getattr(rounds, name))})
    assert len(odd) == len(rounds)
    assert odd.size.tolist() == rounds.size.tolist()
    assert odd[:9].natural.tolist() == rounds.natural[:9].tolist()
    for question in ("margin", "pair", "round", "net dragon7", "road_marks", "unseen 10"):
        with pytest.raises(ValueError, match=cause):
            QUESTIONS[question](odd)


def test_wrong_arguments_are_named():
    rounds = block()
    with pytest.raises(ValueError, match="kinds=12 is not 10, 13 or 52"):
        rounds.unseen(kinds=12)
    with pytest.raises(ValueError, match="10 tags"):
        rounds.true_count([1] * 12)
    with pytest.raises(ValueError, match="dragon8"):
        rounds.net("dragon8")
    with pytest.raises(ValueError, match="more of a card than 8 decks hold"):
        pb.deal(np.zeros((1, 416), int)).unseen()


def as_a_log(file, rounds, spell=str, *, title="", order=1):
    def hand(cards):
        return " ".join(map(spell, cards))

    rows = [
        f"{shoe},{number},{hand(each.player_cards)},{hand(each.banker_cards)}\n"
        for shoe, number, each in zip(rounds.shoe, rounds.round, rounds, strict=True)
    ]
    return pb.read_log(
        file(f"{title}shoe,round,player_cards,banker_cards\n{''.join(rows[::order])}")
    )


@pytest.mark.parametrize(
    ("spell", "kinds"), [(lambda card: card.rank, 13), (lambda card: str(card.value), 10)]
)
def test_a_log_with_partial_cards_answers_what_it_can(kernel, file, spell, kinds):
    unknown = {"unseen 52", "net majestic-match", "net perfect-pair", "net super-tie"}
    unknown |= {name for name in ATTRIBUTES if re.search("suited|perfect|flush|colour", name)}
    if kinds == 10:
        unknown |= {
            "unseen 13",
            *(name for name in QUESTIONS if re.search("pair|rank|trips", name)),
        }
    rounds = as_a_log(file, block(), spell).rounds()
    wanted = facts(pb.Procedure(), 1, 0, 3, burn_is_known=False)
    check(rounds, wanted, but={*unknown, "player_cards", "banker_cards"})
    assert [spell(card) for card in block()[0].cards] == list(map(str, rounds[0].cards))
    for some in (rounds, rounds[:1], again(rounds[:1])):
        assert some.unseen().shape[1] == kinds
        for name in unknown:
            with pytest.raises(ValueError, match="these rounds give only"):
                QUESTIONS[name](some)


def test_a_log_with_the_newest_first_is_put_in_the_order_played(file):
    rounds = as_a_log(file, block(), order=-1).rounds()
    assert rounds.shoe[rounds.offsets[:-1]].tolist() == [2, 1, 0]
    check(rounds, facts(pb.Procedure(), 1, 0, 3, burn_is_known=False), but={"shoe"})


def test_the_decks_of_a_log(file, tmp_path):
    def cards(log, *decks):
        return log.rounds(*decks).unseen()[0].sum()

    def column(*decks):
        rows = [f"{shoe},9c Kd,5h 2s,{count}\n" for shoe, count in enumerate(decks)]
        return pb.read_log(file("shoe,player_cards,banker_cards,decks\n" + "".join(rows)))

    six = pb.Procedure(decks=6)
    assert cards(as_a_log(file, block(procedure=six))) == 416
    assert cards(as_a_log(file, block(procedure=six), title="Decks: 6\n")) == 312
    assert cards(exported(tmp_path, procedure=six)) == 312
    assert cards(pb.read_log(tmp_path / "log.csv"), 7) == 364
    assert cards(column(4, "", 4)) == 208
    assert cards(column(4, 6), 6) == 312
    assert column(4, 6).rounds().margin.tolist() == [2, 2]
    with pytest.raises(ValueError, match="one known number of decks"):
        cards(column(4, 6))
    with pytest.raises(ValueError, match="more cards than 6 decks hold"):
        cards(as_a_log(file, block()), 6)
    with pytest.raises(ValueError, match="decks=0"):
        cards(column(4), 0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("9c Xd,5h 2s,9,player", "is unreadable"),
        (",,,banker", "has no cards"),
        ("9c Kd Kh,5h 2s,9,player", "breaks the tableau"),
        ("2c Kd,5h 2s,2,banker", "breaks the tableau"),
        ("9c Kd,5h 2s,8,player", "states a total"),
        ("9c Kd,5h 2s,9,tie", "states a winner"),
    ],
)
def test_a_faulty_record_is_refused_by_row(file, row, cause):
    good = "9c Kd,5h 2s,9,player\n"
    text = f"player_cards,banker_cards,player_total,winner\n{good * 30}{row}\n{good}"
    with pytest.raises(ValueError, match=f"log: row 31 {cause}"):
        pb.read_log(file(text)).rounds()


def test_a_round_on_several_rows_is_one_round(file):
    text = (
        "round,player_cards,banker_cards,bet,stake,net\n"
        "1,9c Kd,5h 2s,player,5,5\n1,9c Kd,5h 2s,tie,1,-1\n2,5h 2s,8c Kd,tie,1,-1\n"
    )
    assert pb.read_log(file(text)).rounds().winner.tolist() == [0, 1]


def test_every_source_converts_alike(source):
    polars = pytest.importorskip("polars")
    rounds, plain = (
        source[0](),
        pb.reference.deal(pb.shuffle(9, decks=2, seed=1), procedure=pb.Procedure(decks=2)),
    )
    assert rounds.to_arrow().equals(plain.to_arrow())
    assert rounds[::3].to_arrow().to_pandas().equals(plain[::3].to_arrow().to_pandas())
    assert polars.DataFrame(rounds).equals(polars.DataFrame(plain))


def test_pandas_gets_the_winner_and_the_shoe(source):
    pandas = pytest.importorskip("pandas")
    rounds = source[0]()[::7]
    frame = pandas.DataFrame(rounds)
    assert set(frame.columns) == set(rounds.to_arrow().column_names)
    for name in ("winner", "shoe", "player_total", "banker_total"):
        assert frame[name].tolist() == getattr(rounds, name).tolist()
    assert frame["player_cards"].tolist() == [played.player_cards for played in rounds]


def test_an_array_of_rounds_holds_rounds():
    rounds = pb.deal(pb.shuffle(1, seed=1))
    array = np.asarray(rounds)
    assert list(array) == list(rounds) == list(pickle.loads(pickle.dumps(array)))
    assert set(array) == set(rounds)
    assert dataclasses.replace(array[0], player_total=9).player_total == 9


@pytest.mark.parametrize("most", [1, 127, 128, 129, None])
def test_the_hands_of_a_long_shoe_are_its_cards_in_order(most):
    """The core lays out 128 rounds at a time, and 16 decks give about 165."""
    shoes = pb.shuffle(3, decks=16, seed=1)
    rounds = pb.deal(shoes, procedure=pb.Procedure(decks=16, burn=0, max_rounds=most))
    for number, shoe in enumerate(shoes.tolist()):
        played = list(rounds[rounds.shoe == number])
        dealt = [card for each in played for card in each.cards]
        assert len(played) == most if most else len(played) > 150
        assert dealt == shoe[: len(dealt)]
        assert played == [pb.play_round(each.cards) for each in played]
