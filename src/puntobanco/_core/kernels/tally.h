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
