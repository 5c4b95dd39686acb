/* The running count before every round, and the round's cell in a tally. */

enum { BIAS = 128 }; /* lets a signed byte widen */

/* Adds `base` to each signed byte, but gives no more than `most`. That keeps even a lane with no
 * round inside the tables. */
INLINE void add_wide(v16 *sums, const v16 *base, v8 bytes, int most) {
    const v8 biased = add8(bytes, splat8(BIAS));
    const v16 limit = splat16((uint16_t)most);
    sums[0] = min16(add16(base[0], widen_low(biased)), limit);
    sums[1] = min16(add16(base[1], widen_high(biased)), limit);
}

/* The cells of half a window, in the order of the lanes. */
INLINE void store_cells(const pb_counter *c, v16 row, v16 count, v16 depth, v16 column,
                        uint32_t *restrict cells) {
    uint16_t rows[HALF], counts[HALF], depths[HALF], columns[HALF];
    store16(rows, row), store16(counts, count), store16(depths, depth), store16(columns, column);
    uint32_t places[HALF], rest[HALF]; /* the compiler vectorises this loop, but not the next */
    ROLLED for (int lane = 0; lane < HALF; lane++) {
        places[lane] = (uint32_t)rows[lane] * (uint16_t)c->counts + counts[lane];
        rest[lane] = (uint32_t)depths[lane] * (uint16_t)c->width + columns[lane];
    }
    UNROLLED for (int lane = 0; lane < HALF; lane++) cells[lane] = rest[lane] + c->slot_at[places[lane]];
}

/* Fills whole cells, or with `in_parts`, leaves their last step to a backlog. */
INLINE void find_cells(const pb_counter *counter, const pb_procedure *procedure,
                       const pb_planes *planes, const uint8_t *lines, uint32_t *restrict cells,
                       int in_parts) {
    const table8 tag_of = load_table((const uint8_t *)counter->tags);
    const pb_procedure p = *procedure;
    const pb_counter c = *counter;
    const uint8_t *cards = planes->cards + p.burn * LANES, *waits = planes->waits;
    const v8 kept = splat8(c.by_suit ? 3 : 255); /* of a card's bits, to find its tag */
    const int kinds = c.by_suit ? 4 : p.kinds;
    const v8 burned = load8(waits), one = splat8(1), four = splat8(4);

    v16 running[2] = {splat16((uint16_t)(counter->zero - BIAS))};
    running[1] = running[0];
    v8 begun = burned; /* from this window to just past the start of the last round */
    for (int w = 0; w < p.windows; w++) {
        /* The tags of the window's cards, and of those that come before its round. */
        const v8 wait = load8(waits + w * LANES);
        v8 all = splat8(0), before = all;
        UNROLLED for (int row = 0; row < 4; row++, cards += LANES) {
            v8 tag = lookup8(&tag_of, rank_of(and8(load8(cards), kept), kinds));
            if (w < 3 && w + row > 0) { /* face-down cards stay unseen */
                tag = keep8(greater8(splat8((uint8_t)(4 * w + row + 1)), burned), tag);
            }
            all = add8(all, tag);
            if (row < 3) before = add8(before, keep8(greater8(wait, splat8((uint8_t)row)), tag));
        }
        const v16 seen = splat16((uint16_t)(4 * w + (p.ten_burns > 0) - BIAS));
        const v16 gone = splat16((uint16_t)(4 * w + p.burn - BIAS));
        const v8 line = min8(load8(lines + w * LANES), splat8((uint8_t)(c.columns - 1)));
        v16 counts[2], rows[2], depths[2];
        add_wide(counts, running, before, c.counts - 1);
        add_wide(rows, (v16[]){seen, seen}, sub8(wait, burned), c.cards - 1);
        add_wide(depths, (v16[]){gone, gone}, p.one_more ? begun : wait, p.line);
        UNROLLED for (int h = 0; h < 2; h++, cells += HALF) {
            const v16 column = h ? widen_high(line) : widen_low(line);
            if (in_parts) {
                store_products(cells, rows[h], (uint16_t)c.counts, counts[h]);
                store_products(cells + PB_SECOND_PART, depths[h], (uint16_t)c.width, column);
            } else {
                store_cells(&c, rows[h], counts[h], depths[h], column, cells);
            }
        }

        all = add8(all, splat8(BIAS));
        running[0] = add16(running[0], sub16(widen_low(all), splat16(BIAS)));
        running[1] = add16(running[1], sub16(widen_high(all), splat16(BIAS)));
        begun = sub8(select8(greater8(four, wait), add8(wait, one), begun), four);
    }
}

static TARGET void count(const pb_counter *counter, const pb_procedure *procedure,
                         const pb_planes *planes, const uint8_t *lines, uint32_t *cells) {
    find_cells(counter, procedure, planes, lines, cells, 0);
}

static TARGET void count_in_parts(const pb_counter *counter, const pb_procedure *procedure,
                                  const pb_planes *planes, const uint8_t *lines, uint32_t *parts) {
    find_cells(counter, procedure, planes, lines, parts, 1);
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
