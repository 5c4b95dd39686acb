/* Dealing and resolving rounds, in every lane at once and without branches. */

typedef struct {
    table8 banker_stands;
    v8 player_stands, natural, pips;
} tableau;

typedef struct {
    v8 player_total, banker_total;
    m8 player_drew, banker_drew;
} played;

INLINE tableau load_tableau(const pb_rules *rules) {
    tableau t;
    t.banker_stands = load_table(rules->banker_stands);
    t.player_stands = splat8(rules->player_stands);
    t.natural = splat8(rules->natural);
    t.pips = splat8(rules->pips);
    return t;
}

INLINE v8 value_of(const tableau *t, v8 kind, int kinds) {
    v8 rank = kinds == 52 ? quarter8(kind) : kind;
    return keep8(greater8(t->pips, rank), add8(rank, splat8(1)));
}

/* Under 10 the subtraction wraps round to a large byte, so the smaller is the sum modulo 10. */
INLINE v8 add_points(v8 a, v8 b) {
    v8 sum = add8(a, b);
    return min8(sum, sub8(sum, splat8(10)));
}

/* The rest of a round, from both two-card totals and the values of the next two cards. */
INLINE played play(const tableau *t, v8 player, v8 banker, v8 fifth, v8 sixth) {
    played round;
    m8 open = greater8(t->natural, max8(player, banker));
    round.player_drew = both8(open, greater8(t->player_stands, player));
    v8 stands = lookup8(&t->banker_stands, select8(round.player_drew, fifth, splat8(10)));
    round.banker_drew = both8(open, greater8(stands, banker));
    v8 banker_third = select8(round.player_drew, sixth, fifth);
    round.player_total = add_points(player, keep8(round.player_drew, fifth));
    round.banker_total = add_points(banker, keep8(round.banker_drew, banker_third));
    return round;
}

INLINE void store_outcomes(uint16_t *outcomes, const played *round, m8 real) {
    v8 twice = add8(round->player_total, round->player_total), four_times = add8(twice, twice);
    v8 totals = add8(add8(four_times, four_times), add8(twice, round->banker_total));
    v8 hundreds = increment8(keep8(round->player_drew, splat8(2)), round->banker_drew);
    hundreds = select8(real, hundreds, splat8(PB_OUTCOMES / 100));
    const v16 hundred = splat16(100);
    store16(outcomes, add16(widen_low(totals), mullo16(widen_low(hundreds), hundred)));
    store16(outcomes + HALF, add16(widen_high(totals), mullo16(widen_high(hundreds), hundred)));
}

INLINE void tally_window(const uint16_t *outcomes, int64_t *tally) {
    UNROLLED for (int lane = 0; lane < LANES; lane++) tally[outcomes[lane]]++;
}

INLINE void deal_kinds(const pb_rules *rules, const pb_procedure *procedure, const uint8_t *cards,
                       uint16_t *outcomes, int64_t *tally, int kinds) {
    const tableau t = load_tableau(rules);
    const v8 zero = splat8(0), one = splat8(1), two = splat8(2), four = splat8(4);
    const int windows = procedure->windows, one_more = procedure->one_more;

    v8 wait = zero; /* from the start of this window to each lane's next round */
    if (procedure->ten_burns) {
        v8 shown = value_of(&t, load8(cards), kinds);
        v8 ten_burns = splat8((uint8_t)procedure->ten_burns);
        wait = add8(one, select8(greater8(shown, zero), shown, ten_burns));
    }
    m8 live = greater8(one, zero);
    int ahead = procedure->line - procedure->burn; /* from there to the cut card */
    cards += procedure->burn * LANES;

    for (int w = 0; w < windows; w++, cards += 4 * LANES, outcomes += LANES, ahead -= 4) {
        /* Shift each lane's round to the front of the window: by two places, then by one. */
        v8 v[9];
        UNROLLED for (int row = 0; row < 9; row++) {
            v[row] = value_of(&t, load8(cards + row * LANES), kinds);
        }
        m8 by_two = greater8(wait, one), by_one = greater8(and8(wait, one), zero);
        UNROLLED for (int row = 0; row < 7; row++) v[row] = select8(by_two, v[row + 2], v[row]);
        UNROLLED for (int row = 0; row < 6; row++) v[row] = select8(by_one, v[row + 1], v[row]);

        played round = play(&t, add_points(v[0], v[2]), add_points(v[1], v[3]), v[4], v[5]);
        m8 starts = greater8(four, wait);
        store_outcomes(outcomes, &round, both8(starts, live));

        /* Four cards take the next round to the same place in the next window. */
        v8 next = increment8(increment8(wait, round.player_drew), round.banker_drew);
        if (ahead < 12) {
            /* The last round starts at the line or past it ("one-more"), or ends past it. */
            v8 reach = one_more ? add8(wait, one) : add8(next, add8(two, two));
            m8 last = both8(starts, greater8(reach, splat8((uint8_t)ahead)));
            live = unless8(live, last);
        }
        wait = select8(starts, next, sub8(wait, four));

        /* Each window waits for the one before, which leaves time for scalar work. */
        if (tally && w) tally_window(outcomes - LANES, tally);
    }
    if (tally) tally_window(outcomes - LANES, tally);
}

static TARGET void deal(const pb_rules *rules, const pb_procedure *procedure, const uint8_t *cards,
                        uint16_t *outcomes, int64_t *tally) {
    if (procedure->kinds == 52) {
        deal_kinds(rules, procedure, cards, outcomes, tally, 52);
    } else {
        deal_kinds(rules, procedure, cards, outcomes, tally, 13);
    }
}

static TARGET void count(const pb_rules *rules, const pb_shuffle *job, const uint8_t *tags,
                         uint16_t zero, const uint8_t *cards, uint16_t *counts) {
    const tableau t = load_tableau(rules);
    const table8 tag_of = load_table(tags);
    const v16 bias = splat16(PB_TAG_BIAS);
    const int rows = job->cards, kinds = job->kinds;
    v16 low = splat16(zero), high = low;
    for (int row = 0; row < rows; row++) {
        store16(counts + row * LANES, low);
        store16(counts + row * LANES + HALF, high);
        v8 tag = lookup8(&tag_of, value_of(&t, load8(cards + row * LANES), kinds));
        low = add16(low, sub16(widen_low(tag), bias));
        high = add16(high, sub16(widen_high(tag), bias));
    }
}
