import pytest
from machine import peak_megabytes

import puntobanco as pb

TAGS = (0, 0, 0, -1, -1, -1, -1, 2, 2, 0)


def test_count(fastest, baseline, figure):
    options = {"tags": TAGS, "trigger": 4, "shoes": 2_000_000, "seed": 1, "threads": 1}
    seconds, study = fastest(lambda: pb.count("dragon7", **options), rounds=5)
    figure("counting study", study.result.rounds / seconds / baseline, "x baseline", least=2)


def test_count_with_suggested_tags(fastest, baseline, figure):
    seconds, study = fastest(lambda: pb.count("dragon7", shoes=1e6, seed=1, threads=1), rounds=2)
    figure(
        "counting study, with its ceiling", study.result.rounds / seconds / baseline, "x baseline"
    )


@pytest.mark.parametrize("bet", ["dragon7", "banker", "either-pair", "perfect-pair"])
def test_perfect_play(bet, fastest, baseline, figure):
    options = {"perfect": True, "shoes": 100_000, "seed": 1, "threads": 1}
    seconds, study = fastest(lambda: pb.count(bet, **options), rounds=2)
    speed = study.result.rounds / seconds / baseline
    figure(f"perfect play, {bet}", speed, "x baseline", least=0.1)


@pytest.mark.parametrize("shoes", ["3e6", "3e7"])
def test_memory(shoes, figure):
    peak = peak_megabytes(f"import puntobanco; puntobanco.count('dragon7', shoes={shoes})")
    figure(f"count, peak memory at {shoes} shoes", peak, "MB")
