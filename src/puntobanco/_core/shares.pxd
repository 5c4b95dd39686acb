# A system that stakes a share of the bankroll: the mirror of _game/shares.py.
#
# Each bet's stake is rounded on its own, so turns with several bets at once must be `by_award`.
from libc.stdint cimport int64_t, uint16_t, uint64_t

from .bettor cimport *
from .choosers cimport MAX_TABLES, Turns, wager_size


cdef inline int64_t share_stake(
    const share_rule *share, int64_t quick_below, int64_t bankroll, int64_t units
) noexcept nogil:
    """The whole part of bankroll * units * above / below, exactly; but at least 1, given any units.

    `quick_below` is at most `share.exact_below // units`.
    """
    if bankroll < quick_below:
        return max(bankroll * (units * share.multiplier) >> share.shift, <int64_t>(units > 0))
    return large_share_stake(share, bankroll, units)


cdef inline int64_t large_share_stake(
    const share_rule *share, int64_t bankroll, int64_t units
) noexcept nogil:
    """The same where the product may need 128 bits. Over `largest`, it gives 1 more than that.

    Doubles estimate the quotient. They err by less than 1 part in 2^50, and are raised by 1 part in
    2^48, so the estimate's whole part is right or 1 too high. The remainder then lies within
    `below` of 0, so its low 64 bits give its sign.
    """
    cdef double rate = <double>share.above / <double>share.below * (1 + 2.0**-48)
    cdef double estimate = <double>bankroll * (rate * <double>units)
    if estimate > 2.0 * share.largest:
        return share.largest + 1
    cdef int64_t stake = <int64_t>estimate
    cdef uint64_t product = <uint64_t>bankroll * (<uint64_t>units * <uint64_t>share.above)
    stake -= <int64_t>((product - <uint64_t>stake * <uint64_t>share.below) >> 63)
    return min(max(stake, <int64_t>(units > 0)), share.largest + 1)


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
    if top > rules.share.largest and not rules.share.has_table_max:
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


cdef inline int64_t limit_one_stake(
    bettor *player, const session_rules *rules, int64_t bankroll, int64_t stake
) noexcept nogil:
    """`limit_stakes` for one bet with no fee. Returns its stake, and may end the session."""
    cdef int64_t allowed = min(stake, rules.largest_stake)
    if allowed > rules.safe_stake or allowed * rules.unit_cost > bankroll:
        allowed = min(allowed, bankroll // rules.unit_cost)
    if stake > rules.share.largest and not rules.share.has_table_max:
        player.ending = STAKE_TOO_LARGE
    elif allowed < stake and rules.overrun == STOP:
        player.ending = RUIN if stake > bankroll // rules.unit_cost else TABLE_MAX
    elif allowed > rules.safe_stake:
        player.ending = TOO_LARGE
    return allowed


cdef inline Py_ssize_t play_share(
    bettor *player, const session_rules *rules, Turns turns
) noexcept nogil:
    """Play the shoe in hand, or until the session ends. Returns the rounds played.

    It sets the session's ending only if a round's stakes cannot be made.
    """
    cdef Py_ssize_t end = min(turns.rounds, rules.rounds - player.rounds), number
    if not turns.by_award:
        number = play_one_bet(player, rules, turns, end)
    elif turns.units.shape[1] == 2:  # as a constant, it lets the compiler unroll the loops
        number = play_each_bet(player, rules, turns, end, 2)
    else:
        number = play_each_bet(player, rules, turns, end, turns.units.shape[1])
    player.rounds += number
    return number


cdef inline Py_ssize_t play_one_bet(
    bettor *player, const session_rules *rules, Turns turns, Py_ssize_t end
) noexcept nogil:
    """`play_share` where each round has at most one bet, with no fee, multipliers or offer."""
    cdef share_rule share = rules.share
    cdef int64_t bankroll = player.bankroll, peak = player.peak, drawdown = player.drawdown
    cdef int64_t unit = rules.unit_cost, low = max(rules.floor + 1, unit), reserve = rules.reserve
    cdef int64_t free = min(rules.largest_stake, rules.safe_stake)  # only the bankroll limits it
    cdef int64_t quick_below = share.exact_below // turns.largest.top, rounds_bet = 0, stake, net
    cdef int64_t *staked = player.row + STAKED
    cdef const wager_size *sizes = turns.sizes + turns.first_choice
    cdef wager_size size
    cdef Py_ssize_t number = 0
    while number < end:
        size = sizes[turns.choices[number]]
        if size.top == 0:
            number += 1
            continue
        stake = share_stake(&share, quick_below, bankroll + reserve, size.top)
        if stake > free or stake * unit > bankroll:
            stake = limit_one_stake(player, rules, bankroll, stake)
            if player.ending != PLAYING:
                break
        net = turns.net[number]
        bankroll += stake * (net // size.top if size.top > 1 else net)
        staked[size.top_bet] += stake
        rounds_bet += 1
        peak = max(peak, bankroll)
        drawdown = max(drawdown, peak - bankroll)
        number += 1
        if bankroll < low or bankroll >= rules.goal:
            break
    player.bankroll, player.peak, player.drawdown = bankroll, peak, drawdown
    player.row[BET] += rounds_bet
    return number


cdef inline Py_ssize_t play_each_bet(
    bettor *player, const session_rules *rules, Turns turns, Py_ssize_t end, Py_ssize_t bets
) noexcept nogil:
    """`play_share` where each bet is settled by its award."""
    cdef share_rule share = rules.share
    cdef int64_t stakes[MAX_TABLES]
    cdef int64_t bankroll = player.bankroll, peak = player.peak, drawdown = player.drawdown
    cdef int64_t unit = turns.unit, low = max(rules.floor + 1, rules.unit_cost)
    cdef int64_t free = min(rules.largest_stake, rules.safe_stake), reserve = rules.reserve
    cdef int64_t quick_below = share.exact_below // turns.largest.top
    cdef int64_t rounds_bet = 0, stake, total, made
    cdef uint64_t cost  # which can wrap round only if `total` is over `free`
    cdef int64_t *staked = player.row + STAKED
    cdef const int64_t *choices = &turns.units[turns.first_choice, 0]
    cdef const int64_t *pays = &turns.pays[0, 0]
    cdef const int64_t *fees = &turns.fees[0]
    cdef const int64_t *no_wager = &turns.no_wager[0]
    cdef const uint16_t *awards = turns.awards
    cdef Py_ssize_t awards_apart = turns.awards_apart, pays_apart = turns.pays.shape[1]
    cdef Py_ssize_t number = 0, choice, bet, award
    while number < end:
        choice, total, cost, made = turns.choices[number], 0, 0, 0
        for bet in range(bets):
            stake = share_stake(
                &share, quick_below, bankroll + reserve, choices[choice * bets + bet]
            )
            stakes[bet] = stake
            total += stake
            cost += <uint64_t>stake * <uint64_t>(unit + fees[bet])
        if total > free or cost > <uint64_t>bankroll:
            player.ending = limit_stakes(
                rules, turns, turns.first_choice + choice, bankroll, stakes
            )
            if player.ending != PLAYING:
                break
        for bet in range(bets):
            award = awards[bet * awards_apart + number]
            stake = stakes[bet] if award != no_wager[bet] else 0
            bankroll += stake * pays[bet * pays_apart + award]
            staked[bet] += stake
            made |= stake
        rounds_bet += made > 0
        peak = max(peak, bankroll)
        drawdown = max(drawdown, peak - bankroll)
        number += 1
        if bankroll < low or bankroll >= rules.goal:
            break
    player.bankroll, player.peak, player.drawdown = bankroll, peak, drawdown
    player.row[BET] += rounds_bet
    return number
