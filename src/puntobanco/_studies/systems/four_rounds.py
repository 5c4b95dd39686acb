"""What a machine does in four rounds on one bet, worked out once so that the core can skip them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..._core.sessions import MAX_TICKS
from ..._engine.arrays import Counts

_MAX_STEPS, _LINES, _ROUNDS = 64, 4, 4


def four_round_table(steps: Counts, pays: Sequence[int], rules: Mapping[str, int]) -> Counts | None:
    """The core's `leap` by [step, the four lines in base 4]. None where the table would be large.

    `steps` and `rules` are as the core takes them, and `pays` in ticks a unit.
    """
    if len(steps) > _MAX_STEPS or len(pays) > _LINES:
        return None
    lines = np.indices((_LINES,) * _ROUNDS).reshape(_ROUNDS, -1)
    free = min(rules["largest_stake"], rules["safe_stake"] // (2 * _ROUNDS))  # so nothing overflows
    place = np.repeat(np.arange(len(steps)), lines.shape[1]).reshape(len(steps), -1)
    least, net, lowest, highest, drawdown, staked, bet = np.zeros((7, *place.shape), np.int64)
    for pay in [*np.resize(np.array(pays, np.int64), _LINES)[lines], None]:
        stake = np.minimum(steps[place, 0], free)
        needed = np.maximum(np.maximum(stake, 1) * rules["unit"], rules["floor"] + 1) - net
        least = np.maximum(least, np.where(stake == steps[place, 0], needed, MAX_TICKS))
        if pay is not None:  # the stake after the last round must be allowed too
            net, staked, bet = net + stake * pay, staked + stake, bet + (stake > 0)
            lowest, highest = np.minimum(lowest, net), np.maximum(highest, net)
            drawdown = np.maximum(drawdown, highest - net)
            place = steps[place, 2 + np.sign(pay)]
    return np.stack([least, net, lowest, highest, drawdown, staked, place, bet], axis=-1)
