"""Counting studies and betting sessions on short, part-dealt, hand-shuffled and continuous shoes.

The expected figures come from the pure dealer, one card at a time, and from exact odds.
"""

import functools
import html
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from slow_counting import assert_same_bets, decisions, tag_of

import puntobanco as pb
from puntobanco._engine.dealing.source import ShoeSource
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._studies.counting import tally
from puntobanco._studies.counting.tally import CountSetup
from puntobanco._studies.systems import functions, looking_ahead
from puntobanco._support.display import json_of

TAGS, BY_SUIT, UNBALANCED = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0), (1, 0, -1, 0), (30,) * 9 + (-7,)
SEED, SHOES = 7, 5
SESSION = pb.Session(bankroll=10**4, rounds=60)


def top_cards(count, decks):
    return " ".join(str(pb.Card(card)) for card in pb.shuffle(1, decks=decks, seed=2)[0, :count])


EIGHTS_AND_NINES = "8c 8d 8h 8s 9c 9d 9h"
PROCEDURES = {
    "short": pb.Procedure(decks=2, remove="9c 9c 9d 8h Kh"),
    "part-dealt": pb.Procedure(decks=6, burn=0, remove=top_cards(231, 6)),
    "tiny": pb.Procedure(decks=1, burn=0, cut=6, after_cut="finish", remove=top_cards(45, 1)),
    "tiny, with a burn": pb.Procedure(decks=1, cut=11, remove=top_cards(23, 1)),
    "continuous": pb.Procedure(decks=1, continuous=True, max_rounds=30),
    "continuous and short": pb.Procedure(decks=1, continuous=True, remove=EIGHTS_AND_NINES),
    "by hand": pb.Procedure(decks=2, shuffle="riffle*3 strip cut"),
    "by hand and short": pb.Procedure(decks=2, shuffle="riffle*2", remove="9c 9d Kh"),
}
IDEAL = [name for name, procedure in PROCEDURES.items() if not procedure.shuffle]
BY_RANK = pb.Procedure(decks=2, remove="9 9 9 K")


@functools.cache
def slow_rounds(procedure, shoes):
    """For each round: the cards known to be out of the shoe before it, and the round."""
    removed = [pb.Card(text) for text in procedure.remove.split()]
    return [
        (removed if procedure.continuous else removed + shown, played)
        for shoe in ShoeSource(procedure, SEED).shoes(shoes)
        for shown, played in decisions(shoe, procedure)
    ]


def slow_count(procedure, seen, tags, running_start=None):
    running = sum(tag_of(card, tags) for card in seen)
    if running_start is None:
        return Fraction(52 * running, 52 * procedure.decks - len(seen))
    return running_start + running


@functools.cache
def exact_ev(bet, decks, seen):
    shoe = pb.Composition.full(decks=decks).without(list(seen))
    return pb.odds(bet, composition=shoe).bets[bet.name].ev


def on_each_kernel(monkeypatch):
    for kernel in pb.kernels():
        monkeypatch.setenv("PUNTOBANCO_KERNEL", kernel)
        yield kernel


def shown(study):
    return html.unescape(study._repr_html_())


def count(bet, procedure, **options):
    return pb.count(bet, procedure=procedure, **{"shoes": SHOES, "seed": SEED} | options)


@pytest.mark.core
@pytest.mark.filterwarnings("ignore:these tags are unbalanced")
@pytest.mark.parametrize("name", PROCEDURES)
def test_a_count_bets_as_a_slow_counter(monkeypatch, name):
    procedure, bet = PROCEDURES[name], pb.catalogue["banker"]
    rounds = slow_rounds(procedure, range(SHOES))
    for tags, start in [(TAGS, None), ((3, 0, -1, 0), None), (UNBALANCED, -40)]:
        counts = [slow_count(procedure, seen, tags, start) for seen, _ in rounds]
        trigger = sorted(counts)[len(counts) // 2]  # so some count is exactly on the trigger
        pays = [
            bet.pays[bet.line_for(played)]
            for (_, played), each in zip(rounds, counts, strict=True)
            if each >= trigger
        ]
        for _ in on_each_kernel(monkeypatch):
            study = count(bet, procedure, tags=tags, trigger=trigger, running_start=start)
            assert study.result.rounds == len(rounds)
            assert_same_bets(study.result, pays, SHOES)
            above = study.at(trigger=next(t for t in study.triggers if t > trigger))
            assert above.bets < len(pays)


@pytest.mark.core
@pytest.mark.parametrize("name", IDEAL)
@pytest.mark.parametrize("bet", ["dragon7", "banker-pair"])
def test_perfect_play_bets_as_a_slow_solver(monkeypatch, name, bet):
    procedure, bet = PROCEDURES[name], pb.catalogue[bet].with_pays(45 if bet == "dragon7" else 17)
    rounds = slow_rounds(procedure, range(2))
    evs = [exact_ev(bet, procedure.decks, tuple(seen)) for seen, _ in rounds]
    for _ in on_each_kernel(monkeypatch):
        study = count(bet, procedure, perfect=True, shoes=2)
        assert_same_bets(study.result, [ev for ev in evs if ev > 0], 2)


@pytest.mark.parametrize("name", ["short", "part-dealt", "tiny", "tiny, with a burn"])
def test_screens_and_the_formula_for_pairs_equal_the_long_way(kernel, monkeypatch, name):
    def solved(bet, **options):
        bet = tabulate(pb.catalogue[bet] if isinstance(bet, str) else bet)
        setup = CountSetup(ShoeSource(PROCEDURES[name], SEED), bet, None, None, None, 1, **options)
        return setup.run(range(70), bytearray(1))["solved_depths"]

    rich = pb.catalogue["banker" if name == "tiny" else "tie"].with_pays(10)
    screened, by_formula = solved(rich), solved("perfect-pair")
    assert screened[:, -1].any()
    assert np.array_equal(screened, solved(rich, screened=False))
    monkeypatch.setattr(tally, "pair_weights", lambda bet: None)
    assert np.array_equal(by_formula, solved("perfect-pair"))


def test_effects_of_removal_are_those_of_the_cards_that_are_left():
    procedure, bet = pb.Procedure(decks=1, remove="8c 8d 8h 8s 9c Kh"), pb.catalogue["dragon7"]
    gone = tuple(procedure.remove.split())
    before = exact_ev(bet, 1, gone)
    effects = [
        0 if rank == "8" else exact_ev(bet, 1, (*gone, rank + "s")) - before
        for rank in "A23456789T"
    ]
    study = count(bet, procedure, tags=TAGS)
    assert list(study.effects_of_removal) == effects
    held = [4] * 7 + [0, 3, 15]
    by_card = np.repeat(np.array([TAGS, effects], float), held, axis=1)
    assert study.betting_correlation == pytest.approx(np.corrcoef(by_card)[0, 1])
    assert "gone" in shown(study)
    assert "the count begins at 11.3" in shown(study)  # 52 x 10 / 46


def test_an_uneven_shoe_tells_apart_suits_that_the_bet_treats_alike():
    kept = ["Ac", "Ac", "Kc", "Ad", "Ad", "2d", "2d", "Ah"]
    gone = list(map(str, map(pb.Card, range(52)))) * 2
    for card in kept:
        gone.remove(card)
    procedure, bet = replace(PROCEDURES["tiny"], decks=2, remove=gone), pb.catalogue["perfect-pair"]
    paired, alone = (
        exact_ev(bet, 2, (*gone, card)) - exact_ev(bet, 2, tuple(gone)) for card in ("Ac", "Kc")
    )
    assert paired < 0 < alone
    by_suit = ((2 * paired + alone) / 3, paired, alone, 0)
    assert count(bet, procedure, tags=BY_SUIT).effects_by_kind == by_suit


def test_a_pair_bet_still_gets_perfect_play_in_a_short_shoe():
    study = count("player-pair", PROCEDURES["short"])
    assert (study.tags, study.solved_shoes) == (None, SHOES)
    assert any(study.effects_of_removal)


def test_a_shallower_cut_of_a_part_dealt_shoe_equals_another_run():
    procedure, options = PROCEDURES["part-dealt"], {"tags": TAGS, "trigger": 1, "perfect": True}
    study = count("dragon7", procedure, shoes=200, **options)
    assert study.cuts == (14, 26, 52, 78)
    again = count("dragon7", replace(procedure, cut=52), shoes=200, **options)
    assert (study.at(cut=52), study.ceiling_at(cut=52)) == (again.result, again.ceiling)


def test_a_shuffle_by_hand_leaves_out_what_needs_an_ideal_one(tmp_path):
    procedure = PROCEDURES["by hand"]
    study = count("dragon7", procedure, shoes=300)
    assert study.tags == pb.suggest_tags("dragon7", decks=2)
    assert (study.ceiling, study.betting_correlation, study.solved_shoes) == (None, None, 0)
    assert study.effects_of_removal == study.effects_by_kind == ()
    assert "need an ideal shuffle" in shown(study)
    for refused in (
        lambda: count("tie", procedure, perfect=True),
        lambda: study.ceiling_at(cut=26),
    ):
        with pytest.raises(ValueError, match="perfect play needs an ideal shuffle"):
            refused()


def test_counting_a_continuous_shuffler_gains_nothing():
    procedure = pb.Procedure(continuous=True)
    for seed in range(4):  # in so few shoes, luck would often pick a trigger
        study = count("banker", procedure, seed=seed)
        assert (study.trigger, study.result.bets, study.ceiling.bets) == (None, 0, 0)
    text = shown(study)
    assert "counting gains nothing" in text
    assert "-1.0579%" in text
    assert json_of(study)["by_cut"] == []
    with pytest.raises(ValueError, match="no cut card"):
        study.at(cut=26)

    rich = count(pb.catalogue["tie"].with_pays(20), procedure)
    assert rich.result.bets == rich.result.rounds == 80 * SHOES
    with pytest.raises(ValueError, match="a counting study needs 7"):
        count("tie", pb.Procedure(decks=1, continuous=True, remove=top_cards(46, 1)))


@pytest.mark.parametrize("name", ["part-dealt", "continuous and short", "by hand"])
def test_a_study_is_the_same_in_parts_and_from_a_checkpoint(tmp_path, name):
    procedure, ramp = PROCEDURES[name], pb.Ramp("dragon7", tags=TAGS, units={-99: 1, 2: 3})
    studies = {
        "shoes": functools.partial(pb.count, "dragon7"),
        "sessions": functools.partial(pb.simulate_sessions, "flat", session=SESSION, bet=ramp),
    }
    for size, study in studies.items():
        run = functools.partial(study, seed=SEED, procedure=procedure)
        whole = run(**{size: 600}, threads=1)
        run(**{size: 256}, checkpoint=tmp_path / size)
        with ThreadPoolExecutor(2) as pool:
            assert run(**{size: 600}, checkpoint=tmp_path / size, executor=pool) == whole
        assert shown(pickle.loads(pickle.dumps(whole))) == shown(whole)


def by_count(rounds):
    return {"banker": np.where(rounds.true_count(TAGS) >= 1, 3, 1)}


@pytest.mark.core
@pytest.mark.parametrize("name", PROCEDURES)
def test_a_ramp_stakes_as_a_slow_counter(monkeypatch, name):
    monkeypatch.setattr(functions, "refuse_looking_ahead", lambda *_, **__: None)  # to save time
    procedure, bet = PROCEDURES[name], pb.catalogue["banker"]
    shoes = range(SESSION.rounds if name.startswith("tiny") else 6)
    rounds = slow_rounds(procedure, shoes)[: SESSION.rounds]
    units = [3 if slow_count(procedure, seen, TAGS) >= 1 else 1 for seen, _ in rounds]
    wins = [n * bet.pays[bet.line_for(p)] for n, (_, p) in zip(units, rounds, strict=True)]
    assert len(rounds) == SESSION.rounds

    def play(chooser, sessions):
        options = {"session": SESSION, "seed": SEED, "procedure": procedure}
        return pb.simulate_sessions("flat", bet=chooser, sessions=sessions, **options)

    ramp = pb.Ramp(bet, tags=TAGS, units={-(10**6): 1, 1: 3})
    by_function = play(by_count, 70).systems  # which counts through Rounds, and not in lanes
    for _ in on_each_kernel(monkeypatch):
        result = play(ramp, 1).systems["flat"]
        assert result.mean_staked.value == sum(units)
        assert result.mean_profit.value == pytest.approx(float(sum(wins)))
        in_lanes = play(ramp, 70)
        assert in_lanes.systems == by_function
    assert np.diff(in_lanes.replay("flat", 0).path).tolist() == wins


def test_the_house_edge_is_that_of_the_shoe_or_is_left_out():
    def play(procedure):
        return pb.simulate_sessions("flat", session=SESSION, sessions=2, procedure=procedure)

    for procedure in (PROCEDURES["part-dealt"], PROCEDURES["continuous and short"], BY_RANK):
        ev = exact_ev(pb.catalogue["banker"], procedure.decks, tuple(procedure.remove.split()))
        assert play(procedure).systems["flat"].house_edge == float(-ev)
    study = play(PROCEDURES["by hand"])
    assert study.systems["flat"].house_edge is json_of(study)["house_edge"] is None
    assert "house edge is left out" in shown(study)
    assert "Fresh-shoe" not in shown(study)


@pytest.mark.parametrize(
    "procedure", [*(PROCEDURES[n] for n in ("tiny", "continuous", "by hand")), BY_RANK]
)
def test_a_function_that_looks_ahead_is_refused(procedure):
    with pytest.raises(ValueError, match="looks at the round that it bets on"):
        pb.simulate_sessions(
            "flat", session=SESSION, bet=lambda r: {"banker": r.winner == 1}, procedure=procedure
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["tiny, with a burn", "continuous"])
def test_a_function_of_earlier_rounds_passes_the_guard(monkeypatch, name):
    def after_a_natural(rounds):
        return {"banker": np.append(False, rounds.natural[:-1]) & (rounds.round > 1)}

    monkeypatch.setattr(looking_ahead, "_BLOCKS", 2)
    options = {"session": SESSION, "sessions": 2, "seed": SEED, "procedure": PROCEDURES[name]}
    study = pb.simulate_sessions("flat", bet=after_a_natural, **options)
    assert 0 < study.systems["flat"].bet_frequency.value < 0.6


def test_a_ramp_that_a_continuous_shuffler_never_starts_is_explained():
    ramp, procedure = pb.Ramp("dragon7", tags=TAGS, units={1: 1}), PROCEDURES["continuous"]
    with pytest.warns(UserWarning, match="takes the cards back .* stays at 0"):
        pb.simulate_sessions("flat", session=SESSION, bet=ramp, sessions=70, procedure=procedure)


def test_cards_removed_by_rank_serve_whatever_needs_no_suits(monkeypatch):
    """Whichever suits they had, the shoes have the same ranks in the same order."""
    monkeypatch.setattr(functions, "refuse_looking_ahead", lambda *_, **__: None)  # to save time
    in_full = replace(BY_RANK, remove="9c 9d 9h Ks")
    first, second = (count("dragon7", each, shoes=300) for each in (BY_RANK, in_full))
    for figure in ("tags", "effects_of_removal", "result", "ceiling"):
        assert getattr(first, figure) == getattr(second, figure)

    ramp = pb.Ramp("player-pair", tags=TAGS, units={1: 1})
    play = functools.partial(pb.simulate_sessions, "flat", session=SESSION, sessions=9, seed=SEED)
    for chooser in (ramp, by_count):
        first, second = (play(bet=chooser, procedure=each) for each in (BY_RANK, in_full))
        assert first.systems == second.systems
        assert first.replay("flat", 3) == second.replay("flat", 3)

    for refused in (
        lambda: count("perfect-pair", BY_RANK),
        lambda: count("tie", BY_RANK, tags=BY_SUIT),
        lambda: count("tie", BY_RANK, kind="colour"),
        lambda: play(bet="perfect-pair", procedure=BY_RANK),
        lambda: play(bet=lambda r: {"tie": r.true_count(BY_SUIT) > 1}, procedure=BY_RANK),
        lambda: play(bet=pb.Ramp("tie", tags=BY_SUIT, units={1: 1}), procedure=BY_RANK),
    ):
        with pytest.raises(ValueError, match="no suit"):
            refused()
