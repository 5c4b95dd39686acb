/* The running count before every round, and the round's cell in a tally. */

enum { BIAS = 128 }; /* lets a signed byte widen */

/* Stores `base` plus each signed byte, but no more than `most`. That keeps even a lane with no
 * round inside the tables. */
INLINE void store_sums(uint16_t *row, const v16 *base, v8 bytes, int most) {
    const v8 biased = add8(bytes, splat8(BIAS));
    const v16 limit = splat16((uint16_t)most);
    store16(row, min16(add16(base[0], widen_low(biased)), limit));
    store16(row + HALF, min16(add16(base[1], widen_high(biased)), limit));
}

static TARGET void count(const pb_counter *counter, const pb_procedure *procedure,
                         const pb_planes *planes, const uint8_t *lines, uint32_t *restrict cells) {
    const table8 tag_of = load_table((const uint8_t *)counter->tags);
    const pb_procedure p = *procedure;
    const pb_counter c = *counter;
    const uint8_t *cards = planes->cards + p.burn * LANES, *waits = planes->waits;
    const v8 burned = load8(waits), one = splat8(1), four = splat8(4);

    v16 running[2] = {splat16((uint16_t)(counter->zero - BIAS))};
    running[1] = running[0];
    v8 begun = burned; /* from this window to just past the start of the last round */
    for (int w = 0; w < p.windows; w++) {
        /* The tags of the window's cards, and of those that come before its round. */
        const v8 wait = load8(waits + w * LANES);
        v8 all = splat8(0), before = all;
        UNROLLED for (int row = 0; row < 4; row++, cards += LANES) {
            const v8 card = load8(cards);
            v8 tag = lookup8(&tag_of, c.by_suit ? and8(card, splat8(3)) : rank_of(card, p.kinds));
            if (w < 3 && w + row > 0) { /* face-down cards stay unseen */
                tag = keep8(greater8(splat8((uint8_t)(4 * w + row + 1)), burned), tag);
            }
            all = add8(all, tag);
            before = add8(before, keep8(greater8(wait, splat8((uint8_t)row)), tag));
        }
        const v16 seen = splat16((uint16_t)(4 * w + (p.ten_burns > 0) - BIAS));
        const v16 gone = splat16((uint16_t)(4 * w + p.burn - BIAS));
        const v8 line = min8(load8(lines + w * LANES), splat8((uint8_t)(c.columns - 1)));
        uint16_t counts[LANES], rows[LANES], depths[LANES], columns[LANES];
        store_sums(counts, running, before, c.counts - 1);
        store_sums(rows, (v16[]){seen, seen}, sub8(wait, burned), c.cards - 1);
        store_sums(depths, (v16[]){gone, gone}, p.one_more ? begun : wait, p.line);
        store16(columns, widen_low(line));
        store16(columns + HALF, widen_high(line));

        uint32_t places[LANES], rest[LANES]; /* the compiler vectorises this loop, but not the next */
        ROLLED for (int lane = 0; lane < LANES; lane++) {
            places[lane] = (uint32_t)rows[lane] * (uint16_t)c.counts + counts[lane];
            rest[lane] = (uint32_t)depths[lane] * (uint16_t)c.width + columns[lane];
        }
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            cells[w * LANES + lane] = rest[lane] + c.slot_at[places[lane]];
        }

        all = add8(all, splat8(BIAS));
        running[0] = add16(running[0], sub16(widen_low(all), splat16(BIAS)));
        running[1] = add16(running[1], sub16(widen_high(all), splat16(BIAS)));
        begun = sub8(select8(greater8(four, wait), add8(wait, one), begun), four);
    }
}

static TARGET void tally_cells(const uint32_t *cells, int windows, int first, int end,
                               uint16_t *tally) {
    for (int w = 0; w < windows; w++, cells += LANES) {
        if (end - first == LANES) {
            UNROLLED for (int lane = 0; lane < LANES; lane++) tally[cells[lane]]++;
        } else {
            for (int lane = first; lane < end; lane++) tally[cells[lane]]++;
        }
    }
}
