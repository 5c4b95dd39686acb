/* Shuffling: keystream words become places in the pool ("picks"), and picks become cards. */
#include <string.h>

#include "chacha.h"

enum { HALF = LANES / 2, QUARTER = LANES / 4 };

#include "draw.h"

/* A keystream serves a quarter of the lanes, and two of them make the picks of a half. */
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

enum { NO_WORK, BY_BYTE, BY_COUNT }; /* the kinds of backlog */

INLINE void clear_share(pb_backlog *backlog, int work) {
    if (work == BY_BYTE) tally_share(&backlog->plane, backlog->tally);
    if (work == BY_COUNT) count_share(backlog);
}

/* One keystream at a time, so that its state stays in registers, and two of its quarter rounds
 * abreast, so that neither waits for its own results. A second keystream costs more in loads and
 * stores than it gains. A block also clears two windows of the backlog, if any, in
 * sixteen shares: spread so evenly, they go through the scalar units while those are idle. */
#define ROUND(x, skew)                                       \
    UNROLLED for (int q = 0; q < 4; q += 2) {                \
        UNROLLED for (int step = 0; step < 4; step++) {      \
            STEP(x, q, skew, step);                          \
            STEP(x, q + 1, skew, step);                      \
        }                                                    \
        clear_share(&left, work);                            \
    }

INLINE void next_block(const pb_shuffle *job, const keystream *stream, uint32_t block, v32 *words,
                       pb_backlog *backlog, int work) {
    pb_backlog left = *backlog;
    v32 x[16];
    clear_share(&left, work);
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
    clear_share(&left, work);
    if (work != NO_WORK) backlog->plane = left.plane, backlog->parts = left.parts, backlog->windows -= 2;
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

/* Marks those of the `doubtful` lanes that do discard a word of the block after `drawn` cards. */
static TARGET void find_discards(const pb_shuffle *job, const v32 *words, int drawn, m16 doubtful,
                                 uint8_t *discards) {
    uint16_t flags[HALF];
    uint32_t word[2][16][QUARTER];
    store16(flags, increment16(splat16(0), doubtful));
    memcpy(word, words, sizeof word);
    for (int lane = 0; lane < HALF; lane++) {
        for (int w = 0; flags[lane] && w < 16 && drawn + 2 * w < job->cards; w++) {
            const uint32_t pool = (uint32_t)pb_pool_after(job, drawn + 2 * w);
            discards[lane] |= is_discarded(word[lane % 2][w][lane / 2], pool);
        }
    }
}

/* The picks from card `drawn` up to `end`, which one block serves. Returns the least high half of
 * what is left of any word. */
INLINE v16 picks_of_block(const pb_shuffle *job, v32 words[2][16], uint16_t *picks, int drawn,
                          int end, int continuous) {
    const v16 one = splat16(1);
    v16 n = splat16((uint16_t)pb_pool_after(job, drawn)), least = splat16(INT16_MAX);
    for (int w = 0; drawn < end; w++, drawn += 2) {
        if (continuous && drawn % 6 == 0) n = splat16((uint16_t)job->size);
        v16 high = high_halves(words[0][w], words[1][w]);
        v16 low = low_halves(words[0][w], words[1][w]);
        store16(picks + drawn * LANES, scale(&high, &low, n));
        n = sub16(n, one);
        store16(picks + (drawn + 1) * LANES, scale(&high, &low, n));
        n = sub16(n, one);
        least = min16(least, high);
    }
    return least;
}

static TARGET void make_picks(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks,
                              pb_backlog *backlog) {
    keystream streams[2];
    start_keystream(&streams[0], job->key, indices);
    start_keystream(&streams[1], job->key, indices + 1);

    uint8_t discards[HALF] = {0};
    for (int drawn = 0; drawn < job->cards; drawn += 32) {
        v32 words[2][16];
        const uint32_t block = (uint32_t)drawn / 32;
        ROLLED for (int s = 0; s < 2; s++) {
            if (backlog->windows < 2) {
                next_block(job, &streams[s], block, words[s], backlog, NO_WORK);
            } else if (backlog->by_count) {
                next_block(job, &streams[s], block, words[s], backlog, BY_COUNT);
            } else {
                next_block(job, &streams[s], block, words[s], backlog, BY_BYTE);
            }
        }
        const int end = drawn + 32 < job->cards ? drawn + 32 : job->cards;
        const v16 least = job->continuous ? picks_of_block(job, words, picks, drawn, end, 1)
                                          : picks_of_block(job, words, picks, drawn, end, 0);
        const int pool = job->continuous ? job->size : job->size - drawn; /* the block's largest */
        const v16 bound = splat16((uint16_t)(pool * pool / 65536 + 1));
        /* A word is discarded only if what is left of it is under n * (n - 1). Checking the
         * high half alone doubts a few lanes needlessly, but misses none. */
        const m16 doubtful = greater16(bound, least);
        if (any16(doubtful)) find_discards(job, &words[0][0], drawn, doubtful, discards);
    }

    for (int lane = 0; lane < HALF; lane++) {
        if (discards[lane]) pb_scalar_picks(job, indices[lane], picks + lane, LANES);
    }
}

static TARGET void shuffle(const pb_shuffle *job, const uint64_t *indices, uint16_t *picks,
                           uint8_t *cards, pb_backlog *backlog) {
    make_picks(job, indices, picks, backlog);
    make_picks(job, indices + HALF, picks + HALF, backlog);
    clear_backlog(backlog);
    const int from_one_pool = job->continuous ? 6 : job->cards;
    for (int row = 0; row < job->cards; row += from_one_pool) {
        draw(job, picks + row * LANES, cards + row * LANES, from_one_pool);
    }
}
