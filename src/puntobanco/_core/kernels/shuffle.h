/* Shuffling: keystream words become places in the pool ("picks"), and picks become cards. */
#include "chacha.h"

enum { HALF = LANES / 2, QUARTER = LANES / 4, MOST_BOUNDS = 12 };

/* ---- Words and picks, for half of the lanes ---- */

typedef struct {
    v32 state[16]; /* ChaCha's input, but for the block counter */
    v32 mixed[16]; /* the same after the first round, but for its first column */
} keystream;

/* Takes every second index, since `low_halves` interleaves the lanes of two keystreams. */
INLINE void start_keystream(keystream *stream, const uint32_t *key, const uint64_t *indices) {
    uint32_t low[QUARTER], high[QUARTER];
    for (int lane = 0; lane < QUARTER; lane++) {
        low[lane] = (uint32_t)indices[2 * lane];
        high[lane] = (uint32_t)(indices[2 * lane] >> 32);
    }
    for (int w = 0; w < 4; w++) stream->state[w] = splat32(CHACHA_CONSTANTS[w]);
    for (int w = 0; w < 8; w++) stream->state[4 + w] = splat32(key[w]);
    stream->state[12] = stream->state[13] = splat32(0);
    stream->state[14] = load32(low);
    stream->state[15] = load32(high);
    for (int w = 0; w < 16; w++) stream->mixed[w] = stream->state[w];
    UNROLLED for (int q = 1; q < 4; q++) MIX(stream->mixed, q, 0);
}

/* One round of both keystreams, so that neither waits for its own results. */
#define ROUND(x, skew)                         \
    UNROLLED for (int s = 0; s < 2; s++) {     \
        UNROLLED for (int q = 0; q < 4; q++) { \
            MIX(x[s], q, skew);                \
            if (q % 2) PARK(x[s]);             \
        }                                      \
    }

INLINE void next_blocks(const pb_shuffle *job, const keystream *streams, uint32_t block,
                        v32 words[2][16]) {
    v32 x[2][16];
    UNROLLED for (int s = 0; s < 2; s++) {
        UNROLLED for (int w = 0; w < 16; w++) {
            x[s][w] = w % 4 ? streams[s].mixed[w] : splat32(job->first_column[block][w / 4]);
        }
    }
    ROUND(x, 1)
    ROLLED for (int pass = 1; pass < 4; pass++) {
        ROUND(x, 0)
        ROUND(x, 1)
    }
    UNROLLED for (int s = 0; s < 2; s++) {
        UNROLLED for (int w = 0; w < 16; w++) {
            words[s][w] = add32(x[s][w], w == 12 ? splat32(block) : streams[s].state[w]);
        }
    }
}

/* Multiplies a 32-bit fraction, held as two halves, by n. Returns the whole part and
 * leaves the rest in its place. */
INLINE v16 scale(v16 *high, v16 *low, v16 n) {
    v16 whole = mulhi16(*high, n), carried = mulhi16(*low, n);
    *low = mullo16(*low, n);
    *high = add16(mullo16(*high, n), carried);
    return increment16(whole, below16(*high, carried));
}

static TARGET void make_picks(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks) {
    keystream streams[2];
    start_keystream(&streams[0], job->key, indices);
    start_keystream(&streams[1], job->key, indices + 1);

    /* A word is discarded only if what is left of it is under n * (n - 1). Checking the
     * high half alone flags a few lanes needlessly, but misses none. */
    m16 doubtful = greater16(splat16(0), splat16(0));
    v16 n = splat16((uint16_t)(52 * job->decks));
    const v16 one = splat16(1);

    for (int drawn = 0; drawn < job->cards;) {
        v32 words[2][16];
        next_blocks(job, streams, (uint32_t)drawn / 32, words);
        const int pool = 52 * job->decks - drawn;
        v16 least = splat16(UINT16_MAX);
        for (int w = 0; w < 16 && drawn < job->cards; w++, drawn += 2) {
            v16 high = high_halves(words[0][w], words[1][w]);
            v16 low = low_halves(words[0][w], words[1][w]);
            store16(picks + drawn * LANES, scale(&high, &low, n));
            n = sub16(n, one);
            store16(picks + (drawn + 1) * LANES, scale(&high, &low, n));
            n = sub16(n, one);
            least = min16(least, high);
        }
        doubtful = either16(doubtful, below16(least, splat16((uint16_t)(pool * pool / 65536 + 1))));
    }

    uint16_t flags[HALF];
    store16(flags, increment16(splat16(0), doubtful));
    for (int lane = 0; lane < HALF; lane++) {
        if (flags[lane]) pb_scalar_picks(job, indices[lane], picks + lane, LANES);
    }
}

/* ---- Drawing ----
 *
 * The pool is sorted, so it is enough to know how many cards lie below the boundary
 * between each kind and the next. A pick lowers every boundary above it, and the number
 * of those names its kind. Each pass keeps a few boundaries in registers, in 16 bits only
 * until they all fit a byte: then one vector serves every lane.
 */

enum { STRETCH = 8 }; /* cards drawn in 16 bits between looks at whether bytes would do */

INLINE int fits_bytes(v16 a, v16 b) {
    const v16 most = splat16(UINT8_MAX);
    return !any16(either16(greater16(a, most), greater16(b, most)));
}

/* Follows `count` boundaries, each `apart` cards above the last, from boundary `first` on. */
INLINE void draw_pass(const pb_shuffle *job, const uint16_t *picks, uint8_t *cards, int apart,
                      int first, int count) {
    const v8 top_kind = splat8((uint8_t)(job->kinds - 1));
    const int end = job->cards;
    v16 wide[2][MOST_BOUNDS];
    for (int k = 0; k < count; k++) {
        wide[0][k] = wide[1][k] = splat16((uint16_t)((first + k + 1) * apart));
    }

    int at = 0;
    while (at < end && !fits_bytes(wide[0][count - 1], wide[1][count - 1])) {
        const int stretch = end - at < STRETCH ? end - at : STRETCH;
        v16 above[2][STRETCH];
        for (int half = 0; half < 2; half++) {
            v16 bound[MOST_BOUNDS];
            UNROLLED for (int k = 0; k < count; k++) bound[k] = wide[half][k];
            for (int row = 0; row < stretch; row++) {
                v16 pick = load16(picks + (at + row) * LANES + half * HALF), hits = splat16(0);
                UNROLLED for (int k = 0; k < count; k++) {
                    m16 hit = greater16(bound[k], pick);
                    bound[k] = decrement16(bound[k], hit);
                    hits = increment16(hits, hit);
                    SETTLE(hits);
                }
                above[half][row] = hits;
            }
            UNROLLED for (int k = 0; k < count; k++) wide[half][k] = bound[k];
        }
        for (int row = 0; row < stretch; row++, at++) {
            v8 kind = first ? load8(cards + at * LANES) : top_kind;
            store8(cards + at * LANES, sub8(kind, narrow(above[0][row], above[1][row])));
        }
    }

    /* Bytes compare as signed, hence the bias. A pick over 255 saturates, and hits nothing. */
    const v8 bias = splat8(128);
    v8 bound[MOST_BOUNDS];
    UNROLLED for (int k = 0; k < count; k++) bound[k] = add8(narrow(wide[0][k], wide[1][k]), bias);
    for (; at < end; at++) {
        v8 pick = add8(narrow(load16(picks + at * LANES), load16(picks + at * LANES + HALF)), bias);
        v8 kind = first ? load8(cards + at * LANES) : top_kind;
        UNROLLED for (int k = 0; k < count; k++) {
            m8 hit = greater8(bound[k], pick);
            bound[k] = decrement8(bound[k], hit);
            kind = decrement8(kind, hit);
            SETTLE(kind);
        }
        store8(cards + at * LANES, kind);
    }
}

static TARGET void shuffle(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks,
                           uint8_t *cards) {
    make_picks(job, indices, picks);
    make_picks(job, indices + HALF, picks + HALF);
    if (job->kinds == 10) {
        draw_pass(job, picks, cards, 4 * job->decks, 0, 9);
    } else if (job->kinds == 13) {
        draw_pass(job, picks, cards, 4 * job->decks, 0, 12);
    } else {
        for (int first = 0; first < 40; first += 10) {
            draw_pass(job, picks, cards, job->decks, first, 10);
        }
        draw_pass(job, picks, cards, job->decks, 40, 11);
    }
}
