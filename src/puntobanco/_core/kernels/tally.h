/* Counting the bytes of a plane. */

enum { SHARE = LANES / 8 };

/* Counts the next SHARE bytes. All are read before any count changes, so that no read waits for
 * a write. */
INLINE void tally_share(const uint8_t **codes, int64_t *tally) {
    size_t share[SHARE];
    UNROLLED for (int k = 0; k < SHARE; k++) share[k] = (*codes)[k];
    UNROLLED for (int k = 0; k < SHARE; k++) tally[share[k]]++;
    *codes += SHARE;
}

static TARGET void tally_plane(const uint8_t *plane, int windows, int64_t *tally) {
    for (int w = 0; w < windows; w++) {
        UNROLLED for (int lane = 0; lane < LANES; lane += SHARE) tally_share(&plane, tally);
    }
}

/* The same for a plane of few entries, by comparing it with each. Other bytes are not counted. */
static TARGET void tally_few(const uint8_t *plane, int windows, int entries, int64_t *tally) {
    enum { AT_ONCE = 4 };
    for (;; windows -= UINT8_MAX, plane += UINT8_MAX * LANES) { /* as counts are bytes */
        const int end = (windows < UINT8_MAX ? windows : UINT8_MAX) * LANES;
        for (int entry = 0; entry < entries; entry += AT_ONCE) {
            v8 found[AT_ONCE];
            UNROLLED for (int k = 0; k < AT_ONCE; k++) found[k] = splat8(0);
            for (int at = 0; at < end; at += LANES) {
                UNROLLED for (int k = 0; k < AT_ONCE; k++) {
                    found[k] = increment8(found[k], equal8(load8(plane + at), splat8((uint8_t)(entry + k))));
                }
            }
            UNROLLED for (int k = 0; k < AT_ONCE; k++) {
                uint16_t sums[LANES / 2], total = 0;
                store16(sums, add16(widen_low(found[k]), widen_high(found[k])));
                for (int lane = 0; lane < LANES / 2; lane++) total += sums[lane];
                tally[entry + k] += total;
            }
        }
        if (windows <= UINT8_MAX) break;
    }
}

/* Counts the next SHARE rounds of a card count, from the two parts of each one's cell. */
INLINE void count_share(pb_backlog *backlog) {
    size_t cells[SHARE];
    UNROLLED for (int k = 0; k < SHARE; k++) {
        cells[k] = backlog->parts[PB_SECOND_PART + k] + backlog->slot_at[backlog->parts[k]];
    }
    UNROLLED for (int k = 0; k < SHARE; k++) backlog->by_count[cells[k]]++;
    backlog->parts += SHARE;
}

static TARGET void clear_backlog(pb_backlog *backlog) {
    pb_backlog left = *backlog;
    if (left.by_count) {
        for (int at = 0; at < left.windows * LANES; at += SHARE) count_share(&left);
    } else {
        tally_plane(left.plane, left.windows, left.tally);
    }
    backlog->windows = 0;
}
