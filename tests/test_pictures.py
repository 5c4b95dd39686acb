import itertools

import numpy as np
import pytest

import puntobanco as pb
from puntobanco._studies.systems.display import pictures
from puntobanco._support.canvas import BLUE, GREY, RED


def flat(sessions, bet="banker", **session):
    limits = pb.Session(**session)
    return pb.simulate_sessions("flat", bet=bet, session=limits, sessions=sessions, seed=1)


def heights(axes):
    return axes.patches[0].get_data().values


def has_one_peak(bars, noise=0):
    towards = np.diff(bars) * np.where(np.arange(len(bars) - 1) < bars.argmax(), 1, -1)
    return (towards >= -noise).all()


def test_paths_are_whole_and_coloured_by_their_ends():
    study = flat(2, bankroll=1000, rounds=2500)
    *lines, _ = pb.plot(study).axes[0].lines
    assert len(lines) == 2
    for index, line in enumerate(lines):
        whole = study.replay("flat", index)
        assert list(line.get_ydata()) == list(map(float, whole.path))
        assert line.get_color() == (RED if whole.profit < 0 else BLUE)


def test_a_path_that_is_cut_is_grey_and_says_so(monkeypatch):
    monkeypatch.setattr(pictures, "PATH_ROUNDS", 20)
    monkeypatch.setattr(pictures, "_REPLAYED_ROUNDS", 200)
    study = flat(30, bankroll=5, goal=5)
    axes = pb.plot(study).axes[0]
    *lines, _ = axes.lines
    cut = [study.replay("flat", index).rounds > 20 for index in range(len(lines))]
    assert 0 < sum(cut) < len(lines) < 30
    assert [line.get_color() == GREY for line in lines] == cut
    assert f"the first {len(lines)} sessions" in axes.get_title()
    assert f"{sum(cut)} still playing at round 20" in axes.get_title()


@pytest.mark.parametrize("rounds", [50, 300])
@pytest.mark.parametrize("bet", ["banker", "player", "tie", "dragon7"])
def test_a_flat_bets_results_are_no_comb(monkeypatch, bet, rounds):
    monkeypatch.setattr(pictures, "PATHS", 1)
    bars = heights(pb.plot(flat(50_000, bet, bankroll=1000, rounds=rounds)).axes[1])
    assert bars.sum() == pytest.approx(100)
    counts = bars[:-1] * 500  # the last has the tail
    assert has_one_peak(counts, 3 * np.sqrt(counts[1:] + counts[:-1]))


@pytest.mark.parametrize("sessions", [1, 100])
def test_lone_results_have_narrow_bars(monkeypatch, sessions):
    monkeypatch.setattr(pictures, "PATHS", 1)
    axes = pb.plot(flat(sessions, "player", bankroll=5, goal=5)).axes[1]
    bars, edges, _ = axes.patches[0].get_data()
    assert np.count_nonzero(bars) == min(sessions, 2)
    assert np.diff(edges).max() <= 1


@pytest.mark.parametrize(
    ("wagers", "rounds"),
    [
        ({"banker": 25_000}, 300),
        ({"banker": 10**9}, 100),
        ({"banker": 1}, 1000),
        ({"player": 1}, 300),
        ({"dragon7": 100}, 50),
        ({"banker": 1000, "tie": 50}, 500),
    ],
)
def test_a_trip_has_no_false_spikes_and_its_labels_stand_apart(wagers, rounds):
    figure = pb.plot(pb.trip(wagers, rounds=rounds, result=-20 * sum(wagers.values())))
    bars = heights(figure.axes[0])
    assert bars.sum() == pytest.approx(100, abs=0.01)
    assert has_one_peak(bars)
    figure.draw_without_rendering()
    for axes in figure.axes:
        low, high = axes.get_xlim()
        drawn = [each for each in axes.get_xticklabels() if low <= each.get_position()[0] <= high]
        boxes = [label.get_window_extent() for label in drawn]
        assert len(boxes) >= 2
        assert all(b.x0 - a.x1 > a.height for a, b in itertools.pairwise(boxes))
