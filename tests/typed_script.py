"""A user's script, made of the manual's examples. `.ci/lint` checks it with `mypy --strict`.

An ignored error is one that the checker must find: strict mode reports a needless ignore.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import assert_type

import numba
import numpy as np
from numpy.typing import NDArray

import puntobanco as pb
from puntobanco.typing import BetLike, Bytes, Counts, Floats, Mask, Number, Progress

TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)


def streaks(rounds: pb.Rounds) -> tuple[Counts, Bytes, Counts]:
    decided = rounds.winner != 2
    shoe, side = rounds.shoe[decided], rounds.winner[decided]
    first = np.flatnonzero(np.r_[True, (side[1:] != side[:-1]) | (shoe[1:] != shoe[:-1])])
    return shoe[first], side[first], np.diff(first, append=len(side))


def goes_on(rounds: pb.Rounds) -> dict[str, Counts]:
    shoe, side, length = streaks(rounds)
    broken = np.r_[shoe[1:] == shoe[:-1], False]
    steps = np.arange(1, 7)[:, None]
    again = ((side == 1) & (length > steps)).sum(axis=1)
    ended = ((side == 1) & broken & (length == steps)).sum(axis=1)
    return {"again": again, "asked": again + ended}


def follow_red(rounds: pb.Rounds) -> dict[str, Counts]:
    side = rounds.road_marks().T
    played = (side >= 0) & (rounds.winner != 2)
    return {"played": played.sum(axis=1), "won": (side == rounds.winner).sum(axis=1)}


def longest(rounds: pb.Rounds) -> Counts:
    shoe, _, length = streaks(rounds)
    most = np.maximum.reduceat(length, np.unique(shoe, return_index=True)[1])
    return np.asarray((most >= np.arange(16)[:, None]).sum(axis=1))


@numba.njit(nogil=True)
def busts(winner: Bytes, offsets: Counts) -> int:
    count = 0
    for shoe in range(len(offsets) - 1):
        losses = 0
        for side in winner[offsets[shoe] : offsets[shoe + 1]]:
            losses = 0 if side == 0 else losses + (side == 1)
            if losses == 8:
                count += 1
                break
    return count


def measuring() -> None:
    m = pb.measure(goes_on, shoes=2e4, seed=1)
    for length, chance in enumerate(m.ratio("again", "asked"), 1):
        print(length, assert_type(chance.value, float | None))
    print(*pb.measure(follow_red, shoes=2e4, seed=1).ratio("won", "played"), sep="\n")
    at_least = pb.measure(longest, shoes=2e4, seed=1).per_shoe()
    assert_type(at_least[6].standard_error, float | None)
    print(at_least.value, at_least.standard_error)
    pairs = pb.measure(lambda r: assert_type(r.pair, Mask).sum(), shoes=2e4, seed=1)
    estimate: pb.Estimate = pairs.per_round()
    print(estimate, assert_type(pairs.per_round().value, float | None), pairs.totals["value"])
    print(sum(busts(rounds.winner, rounds.offsets) for rounds in pb.blocks(shoes=1e3, seed=1)))
    print(pb.measure(lambda r: busts(r.winner, r.offsets), shoes=1e3, seed=1).per_shoe())


def columns() -> None:
    shoes = assert_type(pb.shuffle(1e2, seed=1), Bytes)
    rounds = pb.deal(shoes, procedure=pb.Procedure(cut=16, after_cut="finish"))
    assert_type(rounds.margin, Bytes)
    assert_type(rounds.player_pair, Mask)
    assert_type(rounds.colour, NDArray[np.str_])
    assert_type(rounds.net("banker"), Floats)
    assert_type(rounds.true_count(TAGS), Floats)
    assert_type(rounds[1], pb.Round)
    assert_type(rounds[np.argmax(rounds.margin)], pb.Round)
    assert_type(rounds[rounds.natural], pb.Rounds)
    late = rounds[rounds.round == 70]
    assert_type(pb.expected_returns("dragon7", late.unseen()), Floats)
    assert_type(pb.roads(rounds.winner[:70]).grids["big_road"][0], pb.Cell)
    print(pb.Card(shoes[0, 0]), pb.resolve([[32, 16, 48, 4, 255, 255]]).winner)
    print(pb.explain(pb.play_round("9 5 K 2")), pb.reference.deal(shoes[:1]))


def mistakes(rounds: pb.Rounds) -> None:
    print(rounds.margins)  # type: ignore[attr-defined]
    pb.simulate(shoes="many")  # type: ignore[arg-type]
    pb.plot(pb.odds())  # type: ignore[arg-type]
    print(pb.merge("a.json").wins)  # type: ignore[union-attr]


def low_tie(played: pb.Round) -> bool:
    return played.winner == pb.Winner.TIE and all(card.value < 6 for card in played.cards)


def house_edge(bet: BetLike) -> Fraction:
    (sheet,) = pb.odds(bet).bets.values()
    return sheet.house_edge


def pricing(folder: Path) -> None:
    tie = {"winner": "tie", "size": 6, "player_total": [6, 7, 8, 9]}
    bet = pb.Bet("mine", [pb.Line(tie, pays=100), pb.Line(low_tie, pays="5.5", reads="values")])
    print(house_edge(bet), house_edge(pb.catalogue["banker"].with_commission("4%")))
    pb.write_par_sheet([pb.odds(bet, decks=decks) for decks in (6, 8)], folder / "par.md")
    assert_type(pb.odds(pb.catalogue, decks="infinite").bets["tie"].band(1e6), tuple[float, float])
    assert_type(pb.odds(peek=[1], group="6-9", known="? 9").advantage, Fraction | None)
    wagers = {"banker": 100, "tie": 10}
    found = pb.trip(wagers, rounds=1e2, loss_rebate="10%")
    assert_type(found.quantiles[0.5], Fraction)
    assert_type(found.stopping, pb.Stopping | None)
    pb.plot(found).suptitle("A trip")


def counting() -> None:
    study = pb.count("dragon7", tags=pb.suggest_tags("dragon7"), trigger=4, shoes=1e4, seed=1)
    assert_type(study.at(trigger=3, cut=40).bankroll("5%"), pb.Estimate)
    assert_type(study.by_count()[4].bet_frequency, pb.Estimate)


def after_a_natural(rounds: pb.Rounds) -> Mapping[str, Mask]:
    return {"player": np.append(False, rounds.natural[:-1]) & (rounds.round > 1)}


def sessions(bankroll: Number) -> None:
    month = pb.Session(bankroll=bankroll, rounds=100)
    ramp, flat = pb.Ramp("dragon7", tags=TAGS, units={4: 1, 6: 3}), pb.systems["flat"]
    patterns, units = {"BBBB": "player", "PPPP": "banker"}, {"banker": 10, "tie": 1}
    systems = [
        flat.on(patterns, name="patterns"),
        flat.on(units, name="units"),
        flat.on(["banker", "tie"], name="both"),
        flat.on(("player", "banker"), name="oppose"),
        flat.on(after_a_natural, name="function"),
    ]
    study = pb.simulate_sessions(["flat", *systems], bet=ramp, session=month, sessions=1e2, seed=1)
    assert_type(study.systems["flat"].ruin_probability.value, float | None)
    assert_type(study.replay("flat", 0).path, tuple[Fraction, ...])
    assert_type(pb.backtest("martingale", "PPTB", session=month).profit, Fraction)


def long_runs(folder: Path, progress: Progress) -> None:
    with ThreadPoolExecutor(2) as pool:
        run = pb.simulate(shoes=1e3, executor=pool, checkpoint=folder / "a.json", progress=progress)
    assert_type(run.win_rates[pb.Winner.BANKER], pb.Estimate)
    whole = pb.merge(folder.glob("*.json"))
    assert_type(whole.seed, int)
    if isinstance(whole, pb.Simulation):
        assert_type(whole.wins, dict[pb.Winner, int])


def logs(folder: Path) -> None:
    assert_type(pb.export(folder / "log.csv", rounds=1e3, seed=1, bets=["tie"]), pb.Origin)
    log = pb.read_log(folder / "log.csv")
    assert_type(next(iter(log)).winner, pb.Winner)
    found = pb.audit(log, on_fault=lambda fault: print(assert_type(fault.row, int)))
    assert_type(found.patrons, dict[str, pb.Patron])
    print(pb.backtest("flat", log, session=pb.Session(bankroll=100)), log.rounds())


def at_the_table() -> None:
    table = pb.Table(bankroll=100, seed=1, minimum=1, limits={"tie": (1, 10)})
    table.wager("tie", "1.50")
    assert_type(table.deal().wagers[0].net, Fraction)
    print(assert_type(table.balance, Fraction), pb.odds("dragon7", composition=table.unseen))
