/* Lighting cards. Each round has a keystream of its own, so a vector serves QUARTER rounds of one
 * shoe. A round that needs more than its first block, or may discard a word, is redone in scalar
 * code. */

/* The first block of the keystream of each of QUARTER rounds. */
INLINE void first_blocks(const pb_lights *lights, uint64_t index, const uint32_t *rounds,
                         uint32_t words[16][QUARTER]) {
    v32 state[16], x[16];
    UNROLLED for (int w = 0; w < 4; w++) state[w] = splat32(CHACHA_CONSTANTS[w]);
    UNROLLED for (int w = 0; w < 8; w++) state[4 + w] = splat32(lights->key[w]);
    state[12] = splat32(0), state[13] = load32(rounds);
    state[14] = splat32((uint32_t)index), state[15] = splat32((uint32_t)(index >> 32));
    UNROLLED for (int w = 0; w < 16; w++) x[w] = state[w];
    ROLLED for (int pass = 0; pass < 4; pass++) {
        UNROLLED for (int q = 0; q < 8; q += 2) {
            UNROLLED for (int step = 0; step < 4; step++) {
                STEP(x, q % 4, q / 4, step);
                STEP(x, q % 4 + 1, q / 4, step);
            }
        }
    }
    UNROLLED for (int w = 0; w < 16; w++) x[w] = add32(x[w], state[w]);
    memcpy(words, x, sizeof x);
}

/* In each lane, the entry of the table that holds the ticket. The compiler vectorises these loops. */
INLINE void choose(const pb_weights *table, const uint32_t *restrict tickets, uint32_t *restrict chosen) {
    for (int lane = 0; lane < QUARTER; lane++) chosen[lane] = 0;
    for (int k = 0; k < table->entries - 1; k++) {
        ROLLED for (int lane = 0; lane < QUARTER; lane++) chosen[lane] += tickets[lane] >= table->ends[k];
    }
}

INLINE void light_vector(const pb_lights *lights, uint64_t index, const uint32_t *rounds,
                         pb_lit *restrict lit) {
    const uint32_t counts = pb_total(&lights->counts), values = pb_total(&lights->values);
    uint32_t words[16][QUARTER], tickets[QUARTER], chosen[QUARTER], first[QUARTER], doubts[QUARTER];
    uint32_t card[15][QUARTER], value[15][QUARTER], most = 0;
    first_blocks(lights, index, rounds, words);
    ROLLED for (int lane = 0; lane < QUARTER; lane++) {
        const uint64_t product = (uint64_t)words[0][lane] * counts;
        tickets[lane] = (uint32_t)(product >> 32), doubts[lane] = (uint32_t)product < counts;
    }
    choose(&lights->counts, tickets, chosen);
    for (int lane = 0; lane < QUARTER; lane++) {
        const uint32_t count = lights->count_of[chosen[lane]];
        first[lane] = 52 - count, most = count > most ? count : most;
        doubts[lane] |= count > 15;
    }
    for (uint32_t k = 0; k < most && k < 15; k++) {
        ROLLED for (int lane = 0; lane < QUARTER; lane++) {
            const uint64_t place = (uint64_t)words[1 + k][lane] * (first[lane] + k + 1);
            const uint64_t ticket = (uint64_t)(uint32_t)place * values;
            card[k][lane] = (uint32_t)(place >> 32), tickets[lane] = (uint32_t)(ticket >> 32);
            doubts[lane] |= (uint32_t)ticket < 52 * values;
        }
        choose(&lights->values, tickets, value[k]);
    }
    memset(lit, 0, QUARTER * sizeof *lit);
    for (int lane = 0; lane < QUARTER; lane++) {
        if (doubts[lane]) {
            pb_scalar_light(lights, index, rounds[lane], &lit[lane]);
            continue;
        }
        for (uint32_t k = 0, highest = first[lane]; highest < 52; k++, highest++) {
            pb_light_card(&lit[lane], card[k][lane], highest, value[k][lane]);
        }
    }
}

static TARGET void light(const pb_lights *lights, uint64_t index, const uint32_t *rounds, int count,
                         pb_lit *lit) {
    if (pb_takes_two_words(lights)) {
        for (int at = 0; at < count; at++) pb_scalar_light(lights, index, rounds[at], lit + at);
        return;
    }
    for (int at = 0; at < count; at += QUARTER) light_vector(lights, index, rounds + at, lit + at);
}
