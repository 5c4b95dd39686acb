/* Drawing: picks, which are places in the pool, become cards.
 *
 * The pool is sorted, so it is enough to know how many cards lie below the boundary
 * between each kind and the next. A pick lowers every boundary above it, and the number
 * of those names its kind. Each pass keeps a few boundaries in registers, in 16 bits only
 * until they all fit a byte: then one vector serves every lane.
 */

enum { MAX_BOUNDS = 13 }; /* that one pass follows */
enum { STRETCH = 8 }; /* cards drawn in 16 bits between looks at whether bytes would do */

INLINE int fits_bytes(v16 a, v16 b) {
    const v16 most = splat16(UINT8_MAX);
    return !any16(either16(greater16(a, most), greater16(b, most)));
}

/* Lowers each of `count` boundaries that lies above the pick, and `kind` by as many. */
INLINE v8 lower_bounds(v8 *bound, int count, v8 pick, v8 kind) {
    UNROLLED for (int k = 0; k < count; k++) {
        const m8 hit = greater8(bound[k], pick);
        bound[k] = decrement8(bound[k], hit);
        kind = decrement8(kind, hit);
        SETTLE(kind);
    }
    return kind;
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
        store8(cards + at * LANES, lower_bounds(bound, count, add8(pick, splat8(128)), kind));
    }
    UNROLLED for (int k = 0; k < count; k++) bounds[k] = bound[k];
}

/* Follows `count` boundaries from boundary `first` on, over `end` rows. The lowest `small` of them
 * fit a byte from the start. */
INLINE void draw_pass(const pb_shuffle *job, const uint16_t *picks, uint8_t *cards, int end,
                      int first, int small, int count) {
    const v8 top_kind = splat8((uint8_t)(job->kinds - 1)), bias = splat8(128);
    v16 wide[2][MAX_BOUNDS];
    v8 bounds[MAX_BOUNDS];
    for (int k = 0; k < count; k++) {
        wide[0][k] = wide[1][k] = splat16(job->bounds[first + k]);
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

/* Whole cards need 51 boundaries. Only the middle one is followed in 16 bits: it splits the pool
 * into two parts that each fit a byte. Each row of picks is replaced by two rows of biased bytes,
 * the places in the lower part and in the upper; in the part that a pick misses, it hits nothing. */
INLINE void split_pool(const pb_shuffle *job, uint16_t *picks, uint8_t *cards, int rows) {
    const v8 bias = splat8(128), nothing = splat8(127);
    const v16 zero = splat16(0);
    v16 middle[2] = {splat16(job->bounds[25]), splat16(job->bounds[25])};
    for (int at = 0; at < rows * LANES; at += LANES) {
        v16 is_lower[2], place[2];
        UNROLLED for (int half = 0; half < 2; half++) {
            const v16 pick = load16(picks + at + half * HALF);
            const m16 hit = greater16(middle[half], pick);
            place[half] = min16(pick, sub16(pick, middle[half])); /* a negative one wraps round */
            is_lower[half] = increment16(zero, hit), middle[half] = decrement16(middle[half], hit);
        }
        const m8 lower = greater8(narrow(is_lower[0], is_lower[1]), splat8(0));
        const v8 within = add8(narrow(place[0], place[1]), bias);
        uint8_t *parts = (uint8_t *)(picks + at);
        store8(parts, select8(lower, within, nothing));
        store8(parts + LANES, select8(lower, nothing, within));
        store8(cards + at, sub8(splat8(51), keep8(lower, splat8(26))));
    }
}

/* Follows `count` boundaries of one part of a split pool, which has `below` cards under it. */
INLINE void draw_part(const uint16_t *bounds, int below, const uint8_t *part, uint8_t *cards,
                      int rows, int count) {
    v8 bound[MAX_BOUNDS];
    UNROLLED for (int k = 0; k < count; k++) bound[k] = splat8((uint8_t)(bounds[k] - below + 128));
    for (int at = 0, end = rows * LANES; at < end; at += LANES) {
        store8(cards + at, lower_bounds(bound, count, load8(part + 2 * at), load8(cards + at)));
    }
}

/* Draws `rows` cards from the whole pool. */
static TARGET void draw(const pb_shuffle *job, uint16_t *picks, uint8_t *cards, int rows) {
    const uint16_t *bounds = job->bounds;
    if (job->kinds == 10 && bounds[6] <= UINT8_MAX) {
        draw_pass(job, picks, cards, rows, 0, 7, 9);
    } else if (job->kinds == 10) {
        draw_pass(job, picks, cards, rows, 0, 0, 9);
    } else if (job->kinds == 13) {
        draw_pass(job, picks, cards, rows, 0, 0, 12);
    } else if (bounds[25] <= UINT8_MAX && job->size - bounds[25] <= UINT8_MAX) {
        split_pool(job, picks, cards, rows);
        ROLLED for (int upper = 0; upper < 2; upper++) {
            const uint8_t *part = (uint8_t *)picks + upper * LANES;
            draw_part(bounds + 26 * upper, upper * bounds[25], part, cards, rows, 13);
            draw_part(bounds + 26 * upper + 13, upper * bounds[25], part, cards, rows, 12);
        }
    } else {
        for (int first = 0; first < 40; first += 10) draw_pass(job, picks, cards, rows, first, 0, 10);
        draw_pass(job, picks, cards, rows, 40, 0, 11);
    }
}
