/* Shuffling: keystream words become places in the pool ("picks"), and picks become cards. */
#include <string.h>

#include "chacha.h"

enum { HALF = LANES / 2, QUARTER = LANES / 4, MAX_BOUNDS = 12 };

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

/* One keystream at a time, so that its state stays in registers, and two of its quarter rounds
 * abreast, so that neither waits for its own results. A second keystream costs more in loads and
 * stores than it gains. Unless `tally` is NULL, a block also counts two windows of `codes`, in
 * sixteen shares: spread so evenly, they go through the scalar units while those are idle. */
#define ROUND(x, skew)                                       \
    UNROLLED for (int q = 0; q < 4; q += 2) {                \
        UNROLLED for (int step = 0; step < 4; step++) {      \
            STEP(x, q, skew, step);                          \
            STEP(x, q + 1, skew, step);                      \
        }                                                    \
        if (tally) tally_share(&codes, tally);               \
    }

INLINE void next_block(const pb_shuffle *job, const keystream *stream, uint32_t block, v32 *words,
                       const uint8_t *codes, int64_t *tally) {
    v32 x[16];
    if (tally) tally_share(&codes, tally);
    UNROLLED for (int w = 0; w < 16; w++) {
        x[w] = w % 4 ? stream->mixed[w] : splat32(job->first_column[block][w / 4]);
    }
    ROUND(x, 1)
    ROLLED for (int pass = 1; pass < 4; pass++) {
        ROUND(x, 0)
        ROUND(x, 1)
    }
    UNROLLED for (int w = 0; w < 16; w++) {
        words[w] = add32(x[w], w == 12 ? splat32(block) : stream->state[w]);
    }
    if (tally) tally_share(&codes, tally);
}

/* Multiplies a 32-bit fraction, held as two halves, by n. Returns the whole part and
 * leaves the rest in its place. */
INLINE v16 scale(v16 *high, v16 *low, v16 n) {
    v16 whole = mulhi16(*high, n), carried = mulhi16(*low, n);
    v16 rest = mullo16(*high, n);
    *low = mullo16(*low, n);
    *high = add16(rest, carried);
    return add16(whole, top_bit16(unless16(rest, *high))); /* a carry, as `carried` is small */
}

/* Marks those of the `doubtful` lanes that do discard one of a block's words. */
static TARGET void find_discards(const v32 *words, int pool, m16 doubtful, uint8_t *discards) {
    uint16_t flags[HALF];
    uint32_t word[2][16][QUARTER];
    store16(flags, increment16(splat16(0), doubtful));
    memcpy(word, words, sizeof word);
    for (int lane = 0; lane < HALF; lane++) {
        for (int w = 0; flags[lane] && w < 16 && 2 * w < pool; w++) {
            discards[lane] |= is_discarded(word[lane % 2][w][lane / 2], (uint32_t)(pool - 2 * w));
        }
    }
}

static TARGET void make_picks(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks,
                              pb_backlog *backlog) {
    keystream streams[2];
    start_keystream(&streams[0], job->key, indices);
    start_keystream(&streams[1], job->key, indices + 1);

    uint8_t discards[HALF] = {0};
    v16 n = splat16((uint16_t)(52 * job->decks));
    const v16 one = splat16(1);

    for (int drawn = 0; drawn < job->cards;) {
        v32 words[2][16];
        const uint32_t block = (uint32_t)drawn / 32;
        ROLLED for (int s = 0; s < 2; s++) {
            if (backlog->tally && backlog->windows >= 2) {
                next_block(job, &streams[s], block, words[s], backlog->plane, backlog->tally);
                backlog->plane += 2 * LANES, backlog->windows -= 2;
            } else {
                next_block(job, &streams[s], block, words[s], NULL, NULL);
            }
        }
        const int pool = 52 * job->decks - drawn;
        const v16 bound = splat16((uint16_t)(pool * pool / 65536 + 1));
        v16 least = bound;
        for (int w = 0; w < 16 && drawn < job->cards; w++, drawn += 2) {
            v16 high = high_halves(words[0][w], words[1][w]);
            v16 low = low_halves(words[0][w], words[1][w]);
            store16(picks + drawn * LANES, scale(&high, &low, n));
            n = sub16(n, one);
            store16(picks + (drawn + 1) * LANES, scale(&high, &low, n));
            n = sub16(n, one);
            least = min16(least, high);
        }
        /* A word is discarded only if what is left of it is under n * (n - 1). Checking the
         * high half alone doubts a few lanes needlessly, but misses none. */
        const m16 doubtful = greater16(bound, least);
        if (any16(doubtful)) find_discards(&words[0][0], pool, doubtful, discards);
    }

    for (int lane = 0; lane < HALF; lane++) {
        if (discards[lane]) pb_scalar_picks(job, indices[lane], picks + lane, LANES);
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

/* Follows `count` boundaries in bytes, over some rows. Bytes compare as signed, hence the bias.
 * A pick over 255 saturates, and hits nothing. */
INLINE void draw_bytes(const uint16_t *picks, uint8_t *cards, int at, int end, const v8 *from,
                       v8 *bounds, int count) {
    v8 bound[MAX_BOUNDS];
    UNROLLED for (int k = 0; k < count; k++) bound[k] = bounds[k];
    for (; at < end; at++) {
        v8 pick = narrow(load16(picks + at * LANES), load16(picks + at * LANES + HALF));
        v8 kind = from ? *from : load8(cards + at * LANES);
        pick = add8(pick, splat8(128));
        UNROLLED for (int k = 0; k < count; k++) {
            m8 hit = greater8(bound[k], pick);
            bound[k] = decrement8(bound[k], hit);
            kind = decrement8(kind, hit);
            SETTLE(kind);
        }
        store8(cards + at * LANES, kind);
    }
    UNROLLED for (int k = 0; k < count; k++) bounds[k] = bound[k];
}

/* Follows `count` boundaries, each `apart` cards above the last, from boundary `first` on.
 * The lowest `small` of them fit a byte from the start. */
INLINE void draw_pass(const pb_shuffle *job, const uint16_t *picks, uint8_t *cards, int apart,
                      int first, int small, int count) {
    const v8 top_kind = splat8((uint8_t)(job->kinds - 1)), bias = splat8(128);
    const int end = job->cards;
    v16 wide[2][MAX_BOUNDS];
    v8 bounds[MAX_BOUNDS];
    for (int k = 0; k < count; k++) {
        wide[0][k] = wide[1][k] = splat16((uint16_t)((first + k + 1) * apart));
        bounds[k] = add8(narrow(wide[0][k], wide[1][k]), bias);
    }

    int at = 0;
    while (at < end && !fits_bytes(wide[0][count - 1], wide[1][count - 1])) {
        const int stretch = end - at < STRETCH ? end - at : STRETCH;
        v16 above[2][STRETCH];
        for (int half = 0; half < 2; half++) {
            v16 bound[MAX_BOUNDS];
            UNROLLED for (int k = small; k < count; k++) bound[k] = wide[half][k];
            for (int row = 0; row < stretch; row++) {
                v16 pick = load16(picks + (at + row) * LANES + half * HALF), hits = splat16(0);
                UNROLLED for (int k = small; k < count; k++) {
                    m16 hit = greater16(bound[k], pick);
                    bound[k] = decrement16(bound[k], hit);
                    hits = increment16(hits, hit);
                    SETTLE(hits);
                }
                above[half][row] = hits;
            }
            UNROLLED for (int k = small; k < count; k++) wide[half][k] = bound[k];
        }
        for (int row = 0; row < stretch; row++, at++) {
            v8 kind = first ? load8(cards + at * LANES) : top_kind;
            store8(cards + at * LANES, sub8(kind, narrow(above[0][row], above[1][row])));
        }
    }
    if (small) draw_bytes(picks, cards, 0, at, NULL, bounds, small);
    for (int k = small; k < count; k++) bounds[k] = add8(narrow(wide[0][k], wide[1][k]), bias);
    draw_bytes(picks, cards, at, end, first ? NULL : &top_kind, bounds, count);
}

static TARGET void draw(const pb_shuffle *job, const uint16_t *picks, uint8_t *cards) {
    const int apart = 4 * job->decks;
    if (job->kinds == 10 && 7 * apart <= UINT8_MAX) {
        draw_pass(job, picks, cards, apart, 0, 7, 9);
    } else if (job->kinds == 10) {
        draw_pass(job, picks, cards, apart, 0, 0, 9);
    } else if (job->kinds == 13) {
        draw_pass(job, picks, cards, apart, 0, 0, 12);
    } else {
        for (int first = 0; first < 40; first += 10) {
            draw_pass(job, picks, cards, job->decks, first, 0, 10);
        }
        draw_pass(job, picks, cards, job->decks, 40, 0, 11);
    }
}

static TARGET void shuffle(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks,
                           uint8_t *cards, pb_backlog *backlog) {
    make_picks(job, indices, picks, backlog);
    make_picks(job, indices + HALF, picks + HALF, backlog);
    tally_plane(backlog->plane, backlog->windows, backlog->tally);
    backlog->windows = 0;
    draw(job, picks, cards);
}
