/* Between planes and shoes that come a row each, a tile of 16 cards at a time. */
#include <string.h>

enum { TILE = 16 };

/* Transposes each square of 16 lanes in 16 vectors. Four perfect shuffles do it. */
INLINE void transpose_tile(const uint8_t *from, uint8_t *to) {
    v8 x[TILE], y[TILE];
    UNROLLED for (int row = 0; row < TILE; row++) x[row] = load8(from + row * LANES);
    UNROLLED for (int pass = 0; pass < 4; pass++) {
        UNROLLED for (int row = 0; row < TILE / 2; row++) {
            y[2 * row] = zip_low8(x[row], x[row + TILE / 2]);
            y[2 * row + 1] = zip_high8(x[row], x[row + TILE / 2]);
        }
        UNROLLED for (int row = 0; row < TILE; row++) x[row] = y[row];
    }
    UNROLLED for (int row = 0; row < TILE; row++) store8(to + row * LANES, x[row]);
}

/* Where a lane's 16 cards lie in a transposed tile. */
INLINE int in_tile(int lane) { return lane % TILE * LANES + lane / TILE * TILE; }

/* The last tile overlaps the one before it, so that none runs past the end of a row. */
INLINE int tile_start(int at, int width) { return at + TILE > width ? width - TILE : at; }

static TARGET void to_rows(const uint8_t *plane, uint8_t *rows, int width, int count) {
    uint8_t tile[TILE * LANES];
    for (int next = 0; next < width; next += TILE) {
        const int at = tile_start(next, width);
        transpose_tile(plane + at * LANES, tile);
        for (int lane = 0; lane < count; lane++) {
            memcpy(rows + lane * width + at, tile + in_tile(lane), TILE);
        }
    }
}

static TARGET void to_plane(const uint8_t *rows, uint8_t *plane, int width, int count) {
    uint8_t tile[TILE * LANES] = {0};
    for (int next = 0; next < width; next += TILE) {
        const int at = tile_start(next, width);
        for (int lane = 0; lane < count; lane++) {
            memcpy(tile + in_tile(lane), rows + lane * width + at, TILE);
        }
        transpose_tile(tile, plane + at * LANES);
    }
}

/* Closes up each lane's rounds, still in lanes. A round must rise by the empty windows above it,
 * and does so a bit of that number at a time, lowest first, which lets none overtake another. */
static TARGET void gather(const uint8_t *outcomes, const uint8_t *plane, int windows,
                          uint8_t *scratch, uint8_t *rows, uint8_t *empty) {
    const int width = windows < TILE ? TILE : windows, end = windows * LANES;
    uint8_t *values = scratch, *rises = scratch + width * LANES;
    const v8 zero = splat8(0);
    v8 gaps = zero;
    for (int at = 0; at < end; at += LANES) {
        const m8 real = is_round(load8(outcomes + at));
        store8(values + at, load8(plane + at));
        store8(rises + at, keep8(real, gaps));
        gaps = decrement8(add8(gaps, splat8(1)), real);
    }
    store8(empty, gaps);

    const int highest = windows / 3 + 3; /* with a burn of eleven, and then six cards a round */
    for (int by = 1; by <= highest && by < windows; by *= 2) {
        const v8 bit = splat8((uint8_t)by);
        for (int at = 0; at < end; at += LANES) {
            const int from = at + by * LANES;
            v8 rise = load8(rises + at);
            rise = keep8(greater8(bit, and8(rise, bit)), rise); /* what leaves rises no further */
            if (from < end) {
                const m8 comes = greater8(and8(load8(rises + from), bit), zero);
                store8(values + at, select8(comes, load8(values + from), load8(values + at)));
                rise = select8(comes, load8(rises + from), rise);
            }
            store8(rises + at, rise);
        }
    }
    to_rows(values, rows, width, LANES);
}
