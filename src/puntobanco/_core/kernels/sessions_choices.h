/* The choice of bets before every round, for all lanes at once. It mirrors choosers.pyx. */

enum { TIE = 2 };

/* Each lane's entry of a short table. */
INLINE v8 entry_of(const pb_bytes *table, v8 place) {
#ifdef QUICK_TABLES
    const v8 low = and8(place, splat8(15)), part = sub8(place, low);
    table8 sixteen = load_table(table->at);
    v8 found = lookup8(&sixteen, low);
    ROLLED for (int first = 16; first < table->size; first += 16) {
        sixteen = load_table(table->at + first);
        found = select8(equal8(part, splat8((uint8_t)first)), lookup8(&sixteen, low), found);
    }
    return found;
#else
    uint8_t bytes[LANES];
    store8(bytes, place);
    UNROLLED for (int lane = 0; lane < LANES; lane++) bytes[lane] = table->at[bytes[lane]];
    return load8(bytes);
#endif
}

INLINE m8 has_round(const pb_sessions *s, int w) {
    const v8 outcome = load8(s->outcomes + w * LANES);
    return equal8(min8(outcome, splat8(PB_NO_ROUND - 1)), outcome);
}

/* A window with no round counts as a tie, which moves no chooser. */
INLINE v8 winner_in(const pb_sessions *s, int w) {
    const v8 winner = entry_of(&s->winner, load8(s->classes + w * LANES));
    return select8(has_round(s, w), winner, splat8(TIE));
}

static TARGET void choose_by_moves(pb_sessions *s) {
    v8 state = load8(s->state);
    for (int w = 0; w < s->windows; w++) {
        store8(s->choices + w * LANES, entry_of(&s->moves, add8(state, splat8(3))));
        state = entry_of(&s->moves, add8(state, winner_in(s, w)));
    }
    store8(s->state, state);
}

/* As `ask_road` in shoe.pxd, for the first 255 rounds, which are all that a lane plays.
 * Choice 0 sits out. */
static TARGET void choose_by_road(pb_sessions *s) {
    const v8 zero = splat8(0), one = splat8(1), tie = splat8(TIE);
    v8 last = tie, streaks[4] = {zero, zero, zero, zero}; /* their lengths, the latest first */
    for (int w = 0; w < s->windows; w++) {
        const v8 earlier = s->road == 1 ? streaks[1] : s->road == 2 ? streaks[2] : streaks[3];
        const v8 side = select8(equal8(earlier, streaks[0]), sub8(one, last), last);
        store8(s->choices + w * LANES, select8(equal8(earlier, zero), zero, add8(side, one)));

        const v8 winner = winner_in(s, w);
        const m8 decided = greater8(tie, winner), turned = unless8(decided, equal8(winner, last));
        UNROLLED for (int k = 3; k > 0; k--) {
            streaks[k] = select8(turned, streaks[k - 1], streaks[k]);
        }
        streaks[0] = select8(turned, one, increment8(streaks[0], decided));
        last = select8(turned, winner, last);
    }
}
