/* Lighting cards, for LANES rounds at once. Each round has a keystream of its own, and one block of
 * it is nearly always enough. A round in any doubt is redone in scalar code: one that lights too many
 * cards for a block, may discard a word, or has a ticket too near the end of an entry to tell. */

enum { MOST_LIT = 15, NOT_DRAWN = 254 };

/* The first block of the keystreams of QUARTER rounds: every second one, as `low_halves` needs. */
INLINE void first_blocks(const pb_lights *lights, const uint64_t *indices, const uint32_t *numbers,
                         v32 *words) {
    uint32_t own[3][QUARTER];
    for (int lane = 0; lane < QUARTER; lane++) {
        own[0][lane] = numbers[2 * lane];
        own[1][lane] = (uint32_t)indices[2 * lane];
        own[2][lane] = (uint32_t)(indices[2 * lane] >> 32);
    }
    v32 state[16], x[16];
    UNROLLED for (int w = 0; w < 4; w++) state[w] = splat32(CHACHA_CONSTANTS[w]);
    UNROLLED for (int w = 0; w < 8; w++) state[4 + w] = splat32(lights->key[w]);
    state[12] = splat32(0);
    UNROLLED for (int w = 0; w < 3; w++) state[13 + w] = load32(own[w]);
    UNROLLED for (int w = 0; w < 16; w++) x[w] = state[w];
    ROLLED for (int pass = 0; pass < 4; pass++) {
        UNROLLED for (int q = 0; q < 8; q += 2) {
            UNROLLED for (int step = 0; step < 4; step++) {
                STEP(x, q % 4, q / 4, step);
                STEP(x, q % 4 + 1, q / 4, step);
            }
        }
    }
    UNROLLED for (int w = 0; w < 16; w++) words[w] = add32(x[w], state[w]);
}

/* The entry of the table in which a 32-bit fraction falls, judged by its top 15 bits. `doubts` grows
 * where those cannot tell, or where the word may be discarded: that is, if what is left of the
 * fraction after it is multiplied by the table's total is under `limit`. */
INLINE v16 choose(const pb_weights *table, v16 high, v16 low, uint32_t limit, v16 *doubts) {
    const uint32_t total = pb_total(table);
    const v16 half = splat16(1 << 15), total_low = splat16((uint16_t)total);
    v16 left = add16(mulhi16(low, total_low), mullo16(high, total_low));
    left = add16(left, mullo16(low, splat16((uint16_t)(total >> 16))));
    const v16 last_doubtful = splat16((uint16_t)(limit >> 17)), top = mulhi16(high, half);
    v16 certain = increment16(splat16(0), greater16(mulhi16(left, half), last_doubtful));
    v16 entry = splat16(0);
    for (int k = 0; k < table->entries - 1; k++) {
        const v16 end = splat16(table->top_bits[k]);
        const m16 past = greater16(top, end);
        entry = increment16(entry, past);
        certain = increment16(certain, either16(past, greater16(end, top)));
    }
    *doubts = add16(*doubts, sub16(splat16((uint16_t)table->entries), certain));
    return entry;
}

static TARGET void light_vector(const pb_lights *lights, const pb_dealt_rounds *rounds, int at) {
    v32 words[4][16];
    ROLLED for (int s = 0; s < 4; s++) {
        const int first = at + s / 2 * HALF + s % 2;
        first_blocks(lights, rounds->indices + first, rounds->numbers + first, words[s]);
    }
    v16 doubts[2] = {splat16(0), splat16(0)}, wide[2], entries[2];
    UNROLLED for (int h = 0; h < 2; h++) {
        const v32 even = words[2 * h][0], odd = words[2 * h + 1][0];
        entries[h] = choose(&lights->counts, high_halves(even, odd), low_halves(even, odd),
                            pb_total(&lights->counts), &doubts[h]);
    }
    const v8 entry = narrow(entries[0], entries[1]), one = splat8(1), deck = splat8(52);
    v8 highest = splat8(52 - lights->count_of[0]);
    for (int k = 1; k < lights->counts.entries; k++) {
        highest = select8(equal8(entry, splat8((uint8_t)k)), splat8(52 - lights->count_of[k]), highest);
    }
    const v8 too_many = keep8(greater8(splat8(52 - MOST_LIT), highest), one);

    v8 lit[MOST_LIT], dealt[6], values[6];
    UNROLLED for (int k = 0; k < 6; k++) {
        dealt[k] = load8(rounds->cards + k * rounds->room + at), values[k] = splat8(0);
    }
    for (int k = 0; k < lights->count_of[lights->counts.entries - 1] && k < MOST_LIT; k++) {
        const v8 choices = add8(highest, one);
        UNROLLED for (int h = 0; h < 2; h++) {
            const v32 even = words[2 * h][1 + k], odd = words[2 * h + 1][1 + k];
            v16 high = high_halves(even, odd), low = low_halves(even, odd);
            wide[h] = scale(&high, &low, h ? widen_high(choices) : widen_low(choices));
            entries[h] = choose(&lights->values, high, low, 52 * pb_total(&lights->values), &doubts[h]);
        }
        const v8 card = narrow(wide[0], wide[1]), value = add8(narrow(entries[0], entries[1]), one);
        v8 chosen = card;
        for (int earlier = 0; earlier < k; earlier++) {
            chosen = select8(equal8(card, lit[earlier]), highest, chosen);
        }
        lit[k] = select8(greater8(deck, highest), chosen, splat8(NOT_DRAWN));
        UNROLLED for (int d = 0; d < 6; d++) values[d] = add8(values[d], keep8(equal8(dealt[d], lit[k]), value));
        highest = choices;
    }
    UNROLLED for (int k = 0; k < 6; k++) store8(rounds->values + k * rounds->room + at, values[k]);

    doubts[0] = add16(doubts[0], widen_low(too_many)), doubts[1] = add16(doubts[1], widen_high(too_many));
    if (!any16(greater16(add16(doubts[0], doubts[1]), splat16(0)))) return;
    uint16_t in_doubt[LANES];
    store16(in_doubt, doubts[0]), store16(in_doubt + HALF, doubts[1]);
    for (int lane = 0; lane < LANES; lane++) {
        if (in_doubt[lane]) pb_scalar_light(lights, rounds, at + lane);
    }
}

static TARGET void light(const pb_lights *lights, const pb_dealt_rounds *rounds, int count) {
    if (pb_takes_two_words(lights)) {
        for (int at = 0; at < count; at++) pb_scalar_light(lights, rounds, at);
    } else {
        for (int at = 0; at < count; at += LANES) light_vector(lights, rounds, at);
    }
}
