import pytest

import puntobanco as pb

TRIPS = {
    "three wagers, 10,000 rounds": ({"banker": 100, "tie": 10, "player-pair": 5}, 10**4, 2),
    "awkward stakes, 10,000 rounds": ({"banker": 1037, "tie": "25.51", "dragon7": 7}, 10**4, 2),
    "awkward stakes with a pair, 2,000 rounds": (
        {"banker": "1037.01", "tie": "25.53", "player-pair": "7.07"},
        2000,
        2,
    ),
    "one wager, a million rounds": ({"banker": 100}, 10**6, 10),
}


@pytest.mark.parametrize("name", TRIPS)
def test_trip(name, fastest, figure):
    wagers, rounds, most = TRIPS[name]
    options = {"rounds": rounds, "result": 10**5, "loss_rebate": "10%"}
    figure(
        f"trip, {name}", fastest(lambda: pb.trip(wagers, **options), rounds=2)[0], "s", most=most
    )
