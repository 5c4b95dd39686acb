/* ChaCha8, for whatever word type add32, xor32 and rotate32 are defined on. */
#ifndef PB_CHACHA_H
#define PB_CHACHA_H

#include <stdint.h>

static const uint32_t CHACHA_CONSTANTS[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

#define QUARTER_ROUND(x, a, b, c, d)                                     \
    do {                                                                 \
        x[a] = add32(x[a], x[b]), x[d] = rotate32(xor32(x[d], x[a]), 16); \
        x[c] = add32(x[c], x[d]), x[b] = rotate32(xor32(x[b], x[c]), 12); \
        x[a] = add32(x[a], x[b]), x[d] = rotate32(xor32(x[d], x[a]), 8);  \
        x[c] = add32(x[c], x[d]), x[b] = rotate32(xor32(x[b], x[c]), 7);  \
    } while (0)

/* Quarter round q of a round: a column if `skew` is 0, and a diagonal if it is 1. */
#define MIX(x, q, skew) \
    QUARTER_ROUND(x, q, 4 + (q + skew) % 4, 8 + (q + 2 * skew) % 4, 12 + (q + 3 * skew) % 4)

#endif
