/* The stream a word at a time, for the rare shoe that discards one. */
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

void pb_scalar_picks(const pb_shuffle *job, uint64_t index, uint16_t *picks, size_t stride) {
    uint32_t state[16] = {0}, x[16];
    memcpy(state, CHACHA_CONSTANTS, sizeof CHACHA_CONSTANTS);
    memcpy(state + 4, job->key, sizeof job->key);
    state[14] = (uint32_t)index;
    state[15] = (uint32_t)(index >> 32);

    for (int drawn = 0; drawn < job->cards; state[12]++) {
        memcpy(x, state, sizeof x);
        for (int pass = 0; pass < 4; pass++) {
            UNROLLED for (int q = 0; q < 4; q++) MIX(x, q, 0);
            UNROLLED for (int q = 0; q < 4; q++) MIX(x, q, 1);
        }
        for (int w = 0; w < 16 && drawn < job->cards; w++) {
            uint32_t n = (uint32_t)(52 * job->decks - drawn), word = x[w] + state[w];
            if (is_discarded(word, n)) continue;
            uint64_t first = (uint64_t)word * n;
            uint64_t second = (first & UINT32_MAX) * (n - 1);
            picks[(size_t)drawn++ * stride] = (uint16_t)(first >> 32);
            picks[(size_t)drawn++ * stride] = (uint16_t)(second >> 32);
        }
    }
}
