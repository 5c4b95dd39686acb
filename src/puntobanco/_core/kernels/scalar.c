/* The stream a word at a time, for shuffles by hand and for the rare shoe or round that discards one. */
#include <string.h>

#include "chacha.h"
#include "compiler.h"
#include "kernel.h"

static inline uint32_t add32(uint32_t a, uint32_t b) { return a + b; }
static inline uint32_t xor32(uint32_t a, uint32_t b) { return a ^ b; }
static inline uint32_t rotate32(uint32_t a, int bits) { return a << bits | a >> (32 - bits); }

void pb_prepare(pb_shuffle *job) {
    for (uint32_t block = 0; block < PB_ROWS / 32; block++) {
        uint32_t x[16] = {CHACHA_CONSTANTS[0], [4] = job->key[0], [8] = job->key[4], [12] = block};
        MIX(x, 0, 0);
        for (int row = 0; row < 4; row++) job->first_column[block][row] = x[4 * row];
    }
}

pb_words pb_start_words(const uint32_t *key, uint64_t index) {
    pb_words words = {.state = {[14] = (uint32_t)index, [15] = (uint32_t)(index >> 32)}, .used = 16};
    memcpy(words.state, CHACHA_CONSTANTS, sizeof CHACHA_CONSTANTS);
    memcpy(words.state + 4, key, 8 * sizeof *key);
    return words;
}

void pb_next_block(pb_words *words) {
    uint32_t x[16];
    memcpy(x, words->state, sizeof x);
    for (int pass = 0; pass < 4; pass++) {
        UNROLLED for (int q = 0; q < 4; q++) MIX(x, q, 0);
        UNROLLED for (int q = 0; q < 4; q++) MIX(x, q, 1);
    }
    UNROLLED for (int w = 0; w < 16; w++) words->block[w] = x[w] + words->state[w];
    words->state[12]++, words->used = 0;
}

void pb_scalar_picks(const pb_shuffle *job, uint64_t index, uint16_t *picks, size_t stride) {
    pb_words words = pb_start_words(job->key, index);
    for (int drawn = 0; drawn < job->cards;) {
        const uint32_t n = (uint32_t)pb_pool_after(job, drawn), word = pb_next_word(&words);
        if (is_discarded(word, n)) continue;
        const uint64_t first = (uint64_t)word * n, second = (first & UINT32_MAX) * (n - 1);
        picks[(size_t)drawn++ * stride] = (uint16_t)(first >> 32);
        picks[(size_t)drawn++ * stride] = (uint16_t)(second >> 32);
    }
}

static uint32_t entry_holding(const pb_weights *table, uint32_t ticket) {
    uint32_t entry = 0;
    while (ticket >= table->ends[entry]) entry++;
    return entry;
}

void pb_scalar_light(const pb_lights *lights, const pb_dealt_rounds *rounds, int at) {
    pb_words words = pb_start_words(lights->key, rounds->indices[at]);
    words.state[13] = rounds->numbers[at]; /* the high half of the block counter */
    const uint32_t values = pb_total(&lights->values);
    const uint32_t count_ticket = pb_number_below(&words, pb_total(&lights->counts));
    const uint32_t count = lights->count_of[entry_holding(&lights->counts, count_ticket)];
    uint8_t value_of[PB_NO_CARD + 1] = {0};
    for (uint32_t highest = 52 - count; highest < 52; highest++) {
        uint32_t card, ticket;
        if (pb_takes_two_words(lights)) {
            card = pb_number_below(&words, highest + 1);
            ticket = pb_number_below(&words, values);
        } else {
            const uint32_t both = pb_number_below(&words, (highest + 1) * values);
            card = both / values, ticket = both % values;
        }
        value_of[value_of[card] ? highest : card] = (uint8_t)(1 + entry_holding(&lights->values, ticket));
    }
    for (int k = 0; k < 6; k++, at += rounds->room) rounds->values[at] = value_of[rounds->cards[at]];
}
