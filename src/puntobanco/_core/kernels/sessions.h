/* A shoe of each lane's betting session. It mirrors `play_round` in sessions.pyx.
 *
 * A limit on the stake is a minimum, and a win or a loss is a mask, so nothing branches on who
 * won. A lane halts before any round that it cannot play exactly, and when its session may have
 * ended. The scalar code then finds the ending, or plays the rest of the shoe.
 */
#include <string.h>

#include "sessions_data.h"
#include "sessions_choices.h"

/* What one window holds for each lane. */
typedef struct {
    uint8_t net_low[LANES]; /* in a simple strategy, 0 for no round */
    uint8_t net_high[LANES], result[LANES];
    uint8_t total[LANES], top[LANES], units[PB_LANE_BETS][LANES];
    uint8_t stake_low[LANES], stake_high[LANES]; /* a machine's */
} window_turns;

/* What a round does to Labouchere's lines, as places in each lane's row. */
typedef struct {
    float stake[LANES], stake_at[LANES], last_at[LANES];
} line_changes;

/* A lane that has no rounds left, or whose machine has halted, sees no more rounds. */
INLINE void read_window(const pb_sessions *s, int w, window_turns *t, int rule, int simple) {
    const v8 left = load8(s->rounds_left + w * LANES);
    m8 dealt = unless8(has_round(s, w), equal8(left, splat8(0)));
    if (rule == PB_MACHINE) {
        const v8 step = load8(s->steps + w * LANES), high = entry_of(&s->stake_high, step);
        dealt = unless8(dealt, equal8(high, splat8(PB_HALTS)));
        store8(t->stake_low, keep8(dealt, entry_of(&s->stake_low, step)));
        store8(t->stake_high, keep8(dealt, high));
    }
    store8(s->rounds_left + (w + 1) * LANES, decrement8(left, dealt));

    const v8 choice = simple ? splat8(0) : load8(s->choices + w * LANES);
    const v8 first = simple ? splat8(1) : entry_of(&s->first_turn, choice);
    const v8 turn = keep8(dealt, add8(first, load8(s->classes + w * LANES)));
    if (rule == PB_MACHINE) store8(t->result, entry_of(&s->result, turn));
    if (simple) {
        store8(t->net_low, keep8(dealt, entry_of(&s->net_low, turn)));
        return;
    }
    store8(t->net_low, entry_of(&s->net_low, turn));
    store8(t->net_high, entry_of(&s->net_high, turn));
    store8(t->total, keep8(dealt, entry_of(&s->total, choice)));
    store8(t->top, max8(keep8(dealt, entry_of(&s->top, choice)), splat8(1)));
    for (int bet = 0; bet < s->bets; bet++) store8(t->units[bet], entry_of(&s->units[bet], choice));
}

INLINE void move_machines(const pb_sessions *s, int w, const window_turns *t) {
    const v8 step = load8(s->steps + w * LANES), result = load8(t->result);
    const v8 next = select8(equal8(result, splat8(PB_WIN)), entry_of(&s->after_win, step), step);
    store8(s->steps + (w + 1) * LANES,
           select8(equal8(result, splat8(PB_LOSS)), entry_of(&s->after_loss, step), next));
}

/* Writes each lane's lost stake, and reads its next. A copy of the first line always follows a
 * lane's line, so that to start again is only to move the two ends. */
INLINE void move_lines(pb_sessions *s, const line_changes *changes) {
    int32_t stake_at[LANES], first_at[LANES], last_at[LANES], end[LANES];
    float first_line[PB_FIRST_LINE], *line = s->lines;
    const int room = s->line_room;
    memcpy(first_line, s->first_line, sizeof first_line);
    ROLLED for (int lane = 0; lane < LANES; lane++) { /* which the compiler vectorises */
        stake_at[lane] = (int32_t)changes->stake_at[lane], first_at[lane] = (int32_t)s->place[lane];
        last_at[lane] = (int32_t)changes->last_at[lane], end[lane] = (int32_t)s->line_end[lane];
    }
    ROLLED for (int lane = 0; lane < LANES; lane++, line += room) {
        line[stake_at[lane]] = changes->stake[lane];
        s->wanted[lane] = line[first_at[lane]] + line[last_at[lane]];
        memcpy(line + end[lane], first_line, sizeof first_line);
    }
}

INLINE vf32 two_bytes(const uint8_t *low, const uint8_t *high) {
    return addf32(load_bytesf32(low), mulf32(load_bytesf32(high), splatf32(256)));
}

INLINE void add_to(float *sums, vf32 more) { storef32(sums, addf32(loadf32(sums), more)); }

INLINE void set_where(mf32 where, float *values, vf32 value) {
    storef32(values, selectf32(where, value, loadf32(values)));
}

/* Starts the system again where the mask holds, in the FLOATS lanes from `at` on. */
INLINE void restart(pb_sessions *s, int w, int at, mf32 where, int rule) {
    if (rule == PB_MACHINE) {
        const unsigned lanes = bitsf32(where);
        for (int k = 0; lanes >> k; k++) {
            if (lanes >> k & 1) s->steps[w * LANES + at + k] = 0;
        }
        return;
    }
    set_where(where, s->wanted + at, splatf32(s->first_stake));
    if (rule == PB_OSCAR) set_where(where, s->place + at, splatf32(1));
    if (rule == PB_LABOUCHERE) {
        set_where(where, s->place + at, loadf32(s->line_end + at));
        add_to(s->line_end + at, keepf32(where, splatf32(PB_FIRST_LINE)));
    }
}

/* Moves on a system that goes by the stake placed. `result` is 1 for a win and -1 for a loss. */
INLINE void advance(pb_sessions *s, int at, vf32 result, vf32 stake, line_changes *changes,
                    int rule, int simple) {
    const vf32 zero = splatf32(0), one = splatf32(1);
    const mf32 won = greaterf32(result, zero), lost = greaterf32(zero, result);
    if (rule == PB_DALEMBERT && simple) {
        /* After a push the same limits hold, so a stake that was capped would be capped again. */
        storef32(s->wanted + at, maxf32(subf32(stake, result), one));
    } else if (rule == PB_DALEMBERT) {
        const mf32 decided = greaterf32(mulf32(result, result), zero);
        set_where(decided, s->wanted + at, maxf32(subf32(stake, result), one));
    } else if (rule == PB_OSCAR) {
        const vf32 to_win = maxf32(subf32(loadf32(s->place + at), mulf32(result, stake)), one);
        storef32(s->place + at, to_win);
        set_where(won, s->wanted + at, minf32(addf32(stake, one), to_win));
    } else if (rule == PB_LABOUCHERE) {
        const vf32 old_end = loadf32(s->line_end + at);
        vf32 start = addf32(loadf32(s->place + at), keepf32(won, one));
        vf32 end = subf32(old_end, result);
        const mf32 goes_on = greaterf32(end, start);
        start = selectf32(goes_on, start, old_end);
        end = selectf32(goes_on, end, addf32(old_end, splatf32(PB_FIRST_LINE)));
        const vf32 last = subf32(end, one);
        storef32(s->place + at, start), storef32(s->line_end + at, end);
        storef32(changes->stake + at, stake);
        storef32(changes->stake_at + at, selectf32(lost, last, splatf32(PB_SPARE_CELL)));
        storef32(changes->last_at + at,
                 selectf32(greaterf32(last, start), last, splatf32(PB_ZERO_CELL)));
    }
}

/* One window's rounds, in the FLOATS lanes from `at` on. */
INLINE void play_rounds(pb_sessions *s, int w, int at, const window_turns *t, line_changes *changes,
                        int rule, int simple) {
    const vf32 zero = splatf32(0), one = splatf32(1), before = loadf32(s->bankroll + at);
    const vf32 total = simple ? one : load_bytesf32(t->total + at);
    const vf32 wanted = rule == PB_MACHINE ? two_bytes(t->stake_low + at, t->stake_high + at)
                                           : loadf32(s->wanted + at);
    mf32 playing = bothf32(greaterf32(before, splatf32(s->low)),
                           greaterf32(splatf32(s->high), before));
    if (rule == PB_LABOUCHERE) {
        playing = bothf32(playing, greaterf32(splatf32(s->too_large), wanted));
    }

    vf32 cost = splatf32(s->unit), most = splatf32(s->largest_stake);
    if (!simple) {
        playing = bothf32(playing, greaterf32(loadf32(s->passed + at), splatf32((float)(w - 1))));
        cost = mulf32(cost, maxf32(total, one));
        most = truncatef32(divf32(most, load_bytesf32(t->top + at)));
    }
    vf32 stake = minf32(wanted, most);
    if (bitsf32(bothf32(playing, greaterf32(mulf32(stake, cost), before)))) {
        /* A quotient a / b of whole numbers never rounds up to a whole number if a + b <= 2^24. */
        most = minf32(most, truncatef32(divf32(before, cost)));
        stake = minf32(wanted, most);
    }
    if (!simple) {
        const vf32 too_few = s->overrun == PB_STOP ? subf32(wanted, one) : zero;
        playing = bothf32(playing, greaterf32(most, too_few));
        const mf32 over = bothf32(playing, greaterf32(wanted, most));
        if (s->overrun == PB_RESET && bitsf32(over)) {
            restart(s, w, at, over, rule);
            stake = selectf32(over, minf32(splatf32(s->first_stake), most), stake);
        }
    }

    const vf32 biased = simple ? load_bytesf32(t->net_low + at)
                               : two_bytes(t->net_low + at, t->net_high + at);
    const vf32 net = subf32(biased, splatf32(simple ? PB_NET_BIAS % 256 : PB_NET_BIAS));
    mf32 bets = playing; /* with no round, a machine's stake is 0 already */
    if (!simple || rule != PB_MACHINE) {
        bets = bothf32(bets, greaterf32(simple ? biased : total, zero));
    }
    const vf32 placed = keepf32(bets, stake), after = addf32(before, mulf32(placed, net));
    const vf32 peak = maxf32(loadf32(s->peak + at), after);
    storef32(s->bankroll + at, after), storef32(s->peak + at, peak);
    storef32(s->drawdown + at, maxf32(loadf32(s->drawdown + at), subf32(peak, after)));
    add_to(s->passed + at, keepf32(playing, one));
    if (simple) {
        add_to(s->staked[0] + at, placed);
    } else {
        add_to(s->rounds_bet + at, minf32(placed, one));
        ROLLED for (int bet = 0; bet < s->bets; bet++) {
            add_to(s->staked[bet] + at, mulf32(placed, load_bytesf32(t->units[bet] + at)));
        }
    }
    const vf32 result = keepf32(bets, minf32(maxf32(net, splatf32(-1)), one));
    advance(s, at, result, stake, changes, rule, simple);
}

INLINE void play_windows(pb_sessions *s, int rule, int simple) {
    for (int w = 0; w < s->windows; w++) {
        window_turns turns;
        line_changes changes;
        read_window(s, w, &turns, rule, simple);
        ROLLED for (int at = 0; at < LANES; at += FLOATS) {
            play_rounds(s, w, at, &turns, &changes, rule, simple);
        }
        if (rule == PB_MACHINE) move_machines(s, w, &turns);
        if (rule == PB_LABOUCHERE) move_lines(s, &changes);
    }
}

/* Machines and choosers go by many tables, and without quick tables the scalar code is faster. */
INLINE int suits_lanes(int rule, int simple) {
#ifdef QUICK_TABLES
    (void)rule, (void)simple;
    return 1;
#else
    return simple && rule != PB_MACHINE;
#endif
}

INLINE void play_by_rule(pb_sessions *s, int rule, int simple) {
    switch (rule) {
    case PB_MACHINE: play_windows(s, PB_MACHINE, simple); break;
    case PB_DALEMBERT: play_windows(s, PB_DALEMBERT, simple); break;
    case PB_LABOUCHERE: play_windows(s, PB_LABOUCHERE, simple); break;
    case PB_OSCAR: play_windows(s, PB_OSCAR, simple); break;
    }
}

static TARGET void play_sessions(pb_sessions *s) {
    const int rule = s->rule, simple = s->simple;
    s->declined = !suits_lanes(rule, simple);
    if (!suits_lanes(rule, simple)) return;
    memset(s->passed, 0, sizeof s->passed);
    memset(s->rounds_bet, 0, sizeof s->rounds_bet);
    memset(s->staked, 0, (size_t)s->bets * sizeof s->staked[0]);
    if (simple) {
        play_by_rule(s, rule, 1);
    } else {
        if (s->road) choose_by_road(s);
        if (s->moves.size) choose_by_moves(s);
        play_by_rule(s, rule, 0);
    }
}
