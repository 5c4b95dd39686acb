# A system that stakes a share of the bankroll: the mirror of _game/shares.py.
#
# Each bet's stake is rounded on its own, so the turns must be `by_award`.
from libc.stdint cimport int64_t, uint64_t

from .bettor cimport *
from .choosers cimport MAX_TABLES, Turns


cdef inline int64_t share_stake(
    const session_rules *rules, double rate, int64_t bankroll, int64_t units
) noexcept nogil:
    """The whole part of bankroll * units * share_above / share_below, exactly; but at least 1.

    The product may need 128 bits. So a double estimates the quotient, by a `rate` that is a little
    too high, and gets it right or 1 too high. The remainder then lies within share_below of 0, so
    its low 64 bits give its sign. A stake that is over `largest_share` is given as 1 more than it.
    """
    cdef double estimate = <double>bankroll * (rate * <double>units)
    if estimate > 2.0 * rules.largest_share:
        return rules.largest_share + 1
    cdef int64_t stake = <int64_t>estimate
    cdef uint64_t above = <uint64_t>bankroll * (<uint64_t>units * <uint64_t>rules.share_above)
    stake -= (above - <uint64_t>stake * <uint64_t>rules.share_below) >> 63
    return min(max(stake, <int64_t>(units > 0)), rules.largest_share + 1)


cdef inline bint affords(int64_t bankroll, Turns turns, const int64_t *stakes) noexcept nogil:
    """Whether the bankroll covers the stakes and their fees, however large they are."""
    cdef Py_ssize_t bet
    for bet in range(turns.units.shape[1]):
        if stakes[bet] > bankroll // (turns.unit + turns.fees[bet]):
            return False
        bankroll -= stakes[bet] * (turns.unit + turns.fees[bet])
    return True


cdef inline int64_t in_proportion(
    Turns turns, Py_ssize_t choice, int64_t largest, int64_t *stakes
) noexcept nogil:
    """Set stakes in the choice's proportions, given the largest of them. Returns their sum."""
    cdef int64_t units, total = 0
    cdef Py_ssize_t bet
    for bet in range(turns.units.shape[1]):
        units = turns.units[choice, bet]
        stakes[bet] = max(largest * units // turns.sizes[choice].top, <int64_t>(units > 0))
        total += stakes[bet]
    return total


cdef inline int limit_stakes(
    const session_rules *rules, Turns turns, Py_ssize_t choice, int64_t bankroll, int64_t *stakes
) noexcept nogil:
    """Bring a share's stakes within every limit. Returns PLAYING, or how the session ends."""
    cdef int64_t top = 0, total = 0, low = 1, high, middle
    cdef Py_ssize_t bet
    for bet in range(turns.units.shape[1]):
        top, total = max(top, stakes[bet]), total + stakes[bet]
    if top > rules.largest_share and not rules.has_table_max:
        return STAKE_TOO_LARGE
    cdef bint affordable = affords(bankroll, turns, stakes)
    if top > rules.largest_stake or not affordable:
        if rules.overrun == STOP:
            return TABLE_MAX if affordable else RUIN
        high = min(top, rules.largest_stake)
        middle = high  # tried first, since at a table maximum it is nearly always the answer
        while low < high:
            in_proportion(turns, choice, middle, stakes)
            if affords(bankroll, turns, stakes):
                low = middle
            else:
                high = middle - 1
            middle = (low + high + 1) // 2
        total = in_proportion(turns, choice, low, stakes)
        if low == 1 and not affords(bankroll, turns, stakes):
            return RUIN
    return TOO_LARGE if total > rules.safe_stake else PLAYING


cdef inline Py_ssize_t play_share(
    bettor *player, const session_rules *shared_rules, Turns turns, Py_ssize_t first
) noexcept nogil:
    """Play the shoe in hand from round `first`, until the session may end. Returns the next round.

    It sets the session's ending only if a round's stakes cannot be made.
    """
    cdef session_rules rules = shared_rules[0]
    cdef int64_t stakes[MAX_TABLES]
    cdef int64_t bankroll = player.bankroll, peak = player.peak, drawdown = player.drawdown
    cdef int64_t low = max(rules.floor + 1, rules.unit_cost), rounds_bet = 0, made, stake, total
    cdef int64_t free = min(rules.largest_stake, rules.safe_stake)  # which no limit can apply to
    cdef uint64_t cost
    cdef const int64_t *units
    cdef Py_ssize_t bets = turns.units.shape[1], number = first, choice, bet, award
    cdef Py_ssize_t end = first + min(turns.rounds - first, rules.rounds - player.rounds)
    # Too high by 1 part in 2^48: more than the doubles' rounding, and far less than a unit.
    cdef double rate = <double>rules.share_above / <double>rules.share_below * (1 + 2.0**-48)
    while number < end:
        choice = turns.first_choice + turns.choices[number]
        units, total, cost = &turns.units[choice, 0], 0, 0
        for bet in range(bets):
            stake = share_stake(&rules, rate, bankroll + rules.reserve, units[bet])
            stakes[bet] = stake
            total += stake
            cost += <uint64_t>stake * <uint64_t>(turns.unit + turns.fees[bet])
        if total > free or cost > <uint64_t>bankroll:
            player.ending = limit_stakes(shared_rules, turns, choice, bankroll, stakes)
            if player.ending != PLAYING:
                break
        made = 0
        for bet in range(bets):
            award = turns.awards[bet * turns.awards_apart + number]
            stake = stakes[bet] if award != turns.no_wager[bet] else 0
            bankroll += stake * turns.pays[bet, award]
            player.row[STAKED + bet] += stake
            made |= stake
        rounds_bet += made > 0
        peak = max(peak, bankroll)
        drawdown = max(drawdown, peak - bankroll)
        number += 1
        if bankroll < low or bankroll >= rules.goal:
            break
    player.bankroll, player.peak, player.drawdown = bankroll, peak, drawdown
    player.rounds += number - first
    player.row[BET] += rounds_bet
    return number
