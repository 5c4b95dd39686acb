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

/* Only the first column holds the block counter, so the others serve a whole shoe. */
#define COUNTER_COLUMN(x) QUARTER_ROUND(x, 0, 4, 8, 12)

#define OTHER_COLUMNS(x)                \
    do {                                \
        QUARTER_ROUND(x, 1, 5, 9, 13);  \
        QUARTER_ROUND(x, 2, 6, 10, 14); \
        QUARTER_ROUND(x, 3, 7, 11, 15); \
    } while (0)

#define DIAGONALS(x)                    \
    do {                                \
        QUARTER_ROUND(x, 0, 5, 10, 15); \
        QUARTER_ROUND(x, 1, 6, 11, 12); \
        QUARTER_ROUND(x, 2, 7, 8, 13);  \
        QUARTER_ROUND(x, 3, 4, 9, 14);  \
    } while (0)

#define DOUBLE_ROUND(x)    \
    do {                   \
        COUNTER_COLUMN(x); \
        OTHER_COLUMNS(x);  \
        DIAGONALS(x);      \
    } while (0)

#endif
