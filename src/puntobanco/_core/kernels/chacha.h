/* ChaCha8, for whatever word type add32, xor32 and rotate32 are defined on. */
#ifndef PB_CHACHA_H
#define PB_CHACHA_H

#include <stdint.h>

#include "compiler.h"

static const uint32_t CHACHA_CONSTANTS[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

/* The word in a row of quarter round q: of a column if `skew` is 0, and of a diagonal if it is 1. */
#define WORD(x, row, q, skew) (x)[4 * (row) + ((q) + (row) * (skew)) % 4]

#define ADD_XOR_ROTATE(sum, term, mixed, bits)                                   \
    do {                                                                         \
        sum = add32(sum, term), mixed = rotate32(xor32(mixed, sum), bits);       \
        SETTLE(sum);                                                             \
        SETTLE(mixed);                                                           \
    } while (0)
#define ROWS(x, q, skew, a, b, c, bits) \
    ADD_XOR_ROTATE(WORD(x, a, q, skew), WORD(x, b, q, skew), WORD(x, c, q, skew), bits)

/* One of the four steps of a quarter round. */
#define STEP(x, q, skew, step)                             \
    do {                                                   \
        if (step == 0) ROWS(x, q, skew, 0, 1, 3, 16);      \
        if (step == 1) ROWS(x, q, skew, 2, 3, 1, 12);      \
        if (step == 2) ROWS(x, q, skew, 0, 1, 3, 8);       \
        if (step == 3) ROWS(x, q, skew, 2, 3, 1, 7);       \
    } while (0)

#define MIX(x, q, skew) UNROLLED for (int step = 0; step < 4; step++) STEP(x, q, skew, step)

/* Whether a word that is to make two picks from a pool of n would make some pairs likelier. */
static inline int is_discarded(uint32_t word, uint32_t n) {
    const uint32_t span = n * (n - 1), left = word * span;
    return left < span && left < (0u - span) % span;
}

#endif
