"""The table with which the core plays four rounds of a state machine at once."""

import functools

import numpy as np

from ..._core import sessions as core
from ..._engine.arrays import Counts

_MAX_STEPS, _MAX_LINES, _ROUNDS_AT_ONCE = 64, 4, 4


@functools.lru_cache(maxsize=8)  # every task of a run needs the same table, of up to 1 MB
def four_round_table(
    machine: tuple[tuple[int, ...], ...], pays: tuple[int, ...], limits: tuple[tuple[str, int], ...]
) -> Counts | None:
    """What a state machine does in any four rounds on one bet, so that the core plays four at once.

    The table holds the core's `four_rounds`, by [step, the bet's four lines in base 4]. It is None
    where it would be large. `machine` and `limits` are the core's steps and rules, and `pays` is
    in ticks.
    """
    steps, rules = np.array(machine, np.int64), dict(limits)
    if len(steps) > _MAX_STEPS or len(pays) > _MAX_LINES:
        return None
    lines = np.indices((_MAX_LINES,) * _ROUNDS_AT_ONCE).reshape(_ROUNDS_AT_ONCE, -1)
    safe_stake = min(
        rules["largest_stake"], rules["safe_stake"] // (2 * _ROUNDS_AT_ONCE)
    )  # so nothing overflows
    place = np.repeat(np.arange(len(steps)), lines.shape[1]).reshape(len(steps), -1)
    least, net, lowest, highest, drawdown, staked, bet = np.zeros((7, *place.shape), np.int64)
    for pay in [*np.resize(np.array(pays, np.int64), _MAX_LINES)[lines], None]:
        stake = np.minimum(steps[place, 0], safe_stake)
        needed = np.maximum(np.maximum(stake, 1) * rules["unit_cost"], rules["floor"] + 1) - net
        least = np.maximum(least, np.where(stake == steps[place, 0], needed, core.MAX_TICKS))
        if pay is not None:  # the stake after the last round must be allowed too
            net, staked, bet = net + stake * pay, staked + stake, bet + (stake > 0)
            lowest, highest = np.minimum(lowest, net), np.maximum(highest, net)
            drawdown = np.maximum(drawdown, highest - net)
            place = steps[place, 2 + np.sign(pay)]
    return np.stack([least, net, lowest, highest, drawdown, staked, place, bet], axis=-1)
