/* A byte for every round, from a table. */

static TARGET void translate(const uint8_t *restrict table, const uint8_t *codes, uint8_t *out,
                             size_t count) {
    size_t at = 0;
#ifdef QUICK_TABLES
    /* The low four bits look up sixteen tables, and each higher bit halves the candidates. */
    for (; at + LANES <= count; at += LANES) {
        const v8 code = load8(codes + at), low = and8(code, splat8(15));
        v8 found[16];
        UNROLLED for (int k = 0; k < 16; k++) {
            const table8 part = load_table(table + 16 * k);
            found[k] = lookup8(&part, low);
            UNROLLED for (int bit = 1; bit < 16; bit *= 2) {
                if ((k + 1) % (2 * bit)) break;
                const v8 moved = bit == 8 ? code : and8(code, splat8((uint8_t)(16 * bit)));
                const m8 set = bit == 8 ? greater8(splat8(0), moved) : greater8(moved, splat8(0));
                found[k] = select8(set, found[k], found[k - bit]);
            }
        }
        store8(out + at, found[15]);
    }
#endif
    for (; at < count; at++) out[at] = table[codes[at]];
}

/* Each lane's cards `first` and `first` + 1, for the round in the window at `cards`. */
INLINE void two_cards(const uint8_t *cards, v8 wait, int first, v8 *out) {
    v8 rows[5];
    UNROLLED for (int row = 0; row < 5; row++) rows[row] = load8(cards + (first + row) * LANES);
    shift(rows, wait);
    out[0] = rows[0], out[1] = rows[1];
}

INLINE void store_twos(uint16_t *twos, v8 first, v8 second) {
    const v16 row = splat16(64);
    store16(twos, add16(mullo16(widen_low(first), row), widen_low(second)));
    store16(twos + HALF, add16(mullo16(widen_high(first), row), widen_high(second)));
}

/* The suits of three card bytes, as a number in base 4. */
INLINE v8 three_suits(const v8 *card) {
    v8 suits = and8(card[0], splat8(3));
    UNROLLED for (int k = 1; k < 3; k++) {
        const v8 twice = add8(suits, suits);
        suits = add8(add8(twice, twice), and8(card[k], splat8(3)));
    }
    return suits;
}

/* For every round, the byte of `bytes` that the table's offsets lead to. */
INLINE void by_offsets(const pb_table *table, const uint8_t *bytes, const pb_procedure *procedure,
                       const pb_planes *planes, uint8_t *out, int depth) {
    const uint8_t *cards = planes->cards + procedure->burn * LANES, *waits = planes->waits;
    const int windows = procedure->windows;
    for (int w = 0; w < windows; w++, cards += 4 * LANES) {
        v8 card[6];
        uint16_t twos[3][LANES];
        UNROLLED for (int k = 0; k < depth; k += 2) {
            two_cards(cards, load8(waits + w * LANES), k, card + k);
        }
        store_twos(twos[0], card[0], card[2]);
        store_twos(twos[1], card[1], card[3]);
        if (depth == 6) store_twos(twos[2], card[4], card[5]);
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            size_t index = table->offsets[0][twos[0][lane]] + table->offsets[1][twos[1][lane]];
            if (depth == 6) index += table->offsets[2][twos[2][lane]];
            out[w * LANES + lane] = bytes[index];
        }
    }
}

/* From the rounds' classes to their entries. In a pass of its own, it waits for no cache miss. */
INLINE void by_suits(const uint8_t *entries, const pb_procedure *procedure,
                     const pb_planes *planes, const uint8_t *high, uint8_t *out) {
    const uint8_t *cards = planes->cards + procedure->burn * LANES, *waits = planes->waits;
    const int end = procedure->windows * LANES;
    for (int at = 0; at < end; at += LANES, cards += 4 * LANES) {
        v8 card[6];
        uint16_t suits[LANES];
        UNROLLED for (int k = 0; k < 6; k += 2) two_cards(cards, load8(waits + at), k, card + k);
        store_twos(suits, three_suits(card), three_suits(card + 3));
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            const size_t row = out[at + lane] + (high ? 256u * high[at + lane] : 0);
            out[at + lane] = entries[4096 * row + suits[lane]];
        }
    }
}

/* For a table that goes by which of the first four cards are alike: see pb_table. */
INLINE void by_likeness(const pb_table *table, const pb_procedure *procedure,
                        const pb_planes *planes, uint8_t *out) {
    const uint8_t *cards = planes->cards + procedure->burn * LANES;
    const int kinds = procedure->kinds, end = procedure->windows * LANES;
    const v8 suit = splat8(kinds == 52 ? 3 : 0), rank = splat8(kinds == 52 ? 252 : 255);
    for (int at = 0; at < end; at += LANES, cards += 4 * LANES) {
        v8 card[4], code = splat8(0);
        UNROLLED for (int k = 0; k < 4; k += 2) two_cards(cards, load8(planes->waits + at), k, card + k);
        UNROLLED for (int hand = 0; hand < 2; hand++) {
            const m8 pair = equal8(and8(card[hand], rank), and8(card[hand + 2], rank));
            const m8 suited = equal8(and8(card[hand], suit), and8(card[hand + 2], suit));
            code = increment8(add8(code, code), pair), code = increment8(add8(code, code), suited);
        }
        const m8 twins = equal8(and8(card[0], rank), and8(card[1], rank));
#ifdef QUICK_TABLES
        const table8 apart = load_table(table->entries), alike = load_table(table->entries + 16);
        store8(out + at, select8(twins, lookup8(&alike, code), lookup8(&apart, code)));
#else
        store8(out + at, add8(code, keep8(twins, splat8(16))));
        translate(table->entries, out + at, out + at, LANES);
#endif
    }
}

static TARGET void look_up(const pb_table *table, const pb_procedure *procedure,
                           const pb_planes *planes, uint8_t *out) {
    const int end = procedure->windows * LANES;
    const uint8_t *outcomes = planes->outcomes;
    if (table->depth == 0) {
        translate(table->entries, outcomes, out, (size_t)end);
        return;
    }
    const uint8_t *bytes = table->classes[0] ? table->classes[0] : table->entries;
    if (table->by_likeness) {
        by_likeness(table, procedure, planes, out);
    } else if (table->depth == 4) {
        by_offsets(table, bytes, procedure, planes, out, 4);
    } else {
        by_offsets(table, bytes, procedure, planes, out, 6);
    }
    if (table->classes[1]) {
        uint8_t high[PB_WINDOWS * LANES];
        by_offsets(table, table->classes[1], procedure, planes, high, 6);
        by_suits(table->entries, procedure, planes, high, out);
    } else if (table->classes[0]) {
        by_suits(table->entries, procedure, planes, NULL, out);
    }
    for (int at = 0; at < end; at += LANES) {
        const v8 outcome = load8(outcomes + at);
        const v8 entry = add8(load8(out + at), load8(table->spread));
        store8(out + at, select8(is_round(outcome), entry, outcome));
    }
}
