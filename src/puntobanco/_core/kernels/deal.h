/* Dealing and resolving rounds, in every lane at once and without branches. */

typedef struct {
    table8 banker_stands;
    v8 player_stands, natural, pips, blocks[4];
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
    for (int drew = 0; drew < 4; drew++) t.blocks[drew] = splat8(rules->blocks[drew]);
    return t;
}

/* Of ten kinds, the last stands for the rank of ten. */
INLINE v8 rank_of(v8 kind, int kinds) { return kinds == 52 ? quarter8(kind) : kind; }

INLINE v8 value_of(const tableau *t, v8 kind, int kinds) {
    v8 rank = rank_of(kind, kinds);
    return keep8(greater8(t->pips, rank), add8(rank, splat8(1)));
}

/* Under 10 the subtraction wraps round to a large byte, so the smaller is the sum modulo 10. */
INLINE v8 last_digit(v8 sum) { return min8(sum, sub8(sum, splat8(10))); }
INLINE v8 add_points(v8 a, v8 b) { return last_digit(add8(a, b)); }

/* The rest of a round, from both two-card totals and the values of the next two cards. */
INLINE played play(const tableau *t, v8 player, v8 banker, v8 fifth, v8 sixth) {
    played round;
    m8 open = greater8(t->natural, max8(player, banker));
    round.player_drew = both8(open, greater8(t->player_stands, player));
    v8 stands = lookup8(&t->banker_stands, select8(round.player_drew, fifth, splat8(PB_NO_THIRD)));
    round.banker_drew = both8(open, greater8(stands, banker));
    v8 banker_third = select8(round.player_drew, sixth, fifth);
    round.player_total = add_points(player, keep8(round.player_drew, fifth));
    round.banker_total = add_points(banker, keep8(round.banker_drew, banker_third));
    return round;
}

INLINE v8 outcome_of(const tableau *t, const played *round) {
    v8 twice = add8(round->player_total, round->player_total), four_times = add8(twice, twice);
    v8 totals = add8(add8(four_times, four_times), add8(twice, round->banker_total));
    v8 stood = select8(round->banker_drew, t->blocks[1], t->blocks[0]);
    v8 drew = select8(round->banker_drew, t->blocks[3], t->blocks[2]);
    return add8(totals, select8(round->player_drew, drew, stood));
}

/* Two of five rows: in each lane, the row that is `wait` down, from 0 to 3, and the next. */
INLINE void shift(v8 *rows, v8 wait) {
    const m8 by_two = greater8(wait, splat8(1)), by_one = greater8(and8(wait, splat8(1)), splat8(0));
    UNROLLED for (int row = 0; row < 3; row++) rows[row] = select8(by_two, rows[row + 2], rows[row]);
    UNROLLED for (int row = 0; row < 2; row++) rows[row] = select8(by_one, rows[row + 1], rows[row]);
}

INLINE m8 is_round(v8 outcome) {
    return greater8(splat8(PB_NO_ROUND - 128), add8(outcome, splat8(128)));
}

INLINE void deal_kinds(const pb_rules *rules, const pb_procedure *procedure, const pb_planes *planes,
                       int kinds) {
    const tableau t = load_tableau(rules);
    const v8 zero = splat8(0), one = splat8(1), four = splat8(4);
    const int windows = procedure->windows, one_more = procedure->one_more;
    const int max_rounds = procedure->max_rounds;
    const uint8_t *cards = planes->cards + procedure->burn * LANES;
    uint8_t *outcomes = planes->outcomes, *waits = planes->waits;

    /* Lanes differ in their code for no round, since additions to one count wait for each other. */
    uint8_t codes[LANES];
    for (int lane = 0; lane < LANES; lane++) codes[lane] = (uint8_t)(PB_NO_ROUND + lane % 16);
    const v8 no_round = load8(codes);

    v8 wait = zero, empty = zero; /* the second counts the windows in which no round started */
    if (procedure->ten_burns) {
        v8 shown = value_of(&t, load8(cards), kinds);
        v8 ten_burns = splat8((uint8_t)procedure->ten_burns);
        wait = add8(one, select8(greater8(shown, zero), shown, ten_burns));
    }
    m8 live = greater8(one, zero);
    int ahead = procedure->line - procedure->burn; /* from this window to the cut card */

    v8 v[9]; /* the values in this window, and of the five cards after it */
    UNROLLED for (int row = 0; row < 5; row++) v[4 + row] = value_of(&t, load8(cards + row * LANES), kinds);
    for (int w = 0; w < windows; w++, cards += 4 * LANES, outcomes += LANES, ahead -= 4) {
        v8 sums[5], thirds[5];
        UNROLLED for (int row = 0; row < 9; row++) {
            v[row] = row < 5 ? v[row + 4] : value_of(&t, load8(cards + row * LANES), kinds);
        }
        UNROLLED for (int row = 0; row < 5; row++) {
            sums[row] = add8(v[row], v[row + 2]), thirds[row] = v[row + 4];
        }
        shift(sums, wait);
        shift(thirds, wait);
        played round = play(&t, last_digit(sums[0]), last_digit(sums[1]), thirds[0], thirds[1]);
        m8 starts = greater8(four, wait);
        store8(outcomes, select8(both8(starts, live), outcome_of(&t, &round), no_round));
        store8(waits + w * LANES, wait);

        /* Four cards take the next round to the same place in the next window. */
        v8 next = increment8(increment8(wait, round.player_drew), round.banker_drew);
        if (ahead < 12) {
            /* The last round starts at the line or past it ("one-more"), or ends past it. */
            v8 reach = one_more ? add8(wait, one) : add8(next, four);
            m8 last = both8(starts, greater8(reach, splat8((uint8_t)ahead)));
            live = unless8(live, last);
        }
        empty = decrement8(add8(empty, one), starts);
        if (w + 1 >= max_rounds) { /* at most a third of the windows are empty, so bytes will do */
            live = both8(live, greater8(empty, splat8((uint8_t)(w + 1 - max_rounds))));
        }
        wait = select8(starts, next, sub8(wait, four));
    }
}

static TARGET void deal(const pb_rules *rules, const pb_procedure *procedure, const pb_planes *planes) {
    if (procedure->kinds == 52) {
        deal_kinds(rules, procedure, planes, 52);
    } else {
        deal_kinds(rules, procedure, planes, 13);
    }
}
