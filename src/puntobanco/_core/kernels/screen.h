/* Screens for perfect play: finding the few rounds in which a bet may favour the player.
 *
 * A round is passed over only if a cheap polynomial, plus a proven bound on its error, is negative.
 * Which other rounds are listed may differ between kernels, and changes no result.
 */

static TARGET void count_unseen(const pb_procedure *procedure, const pb_planes *planes,
                                const pb_unseen *unseen) {
    const pb_procedure p = *procedure;
    const uint8_t *cards = planes->cards + p.burn * LANES;
    uint8_t *pips = unseen->pips;
    const v8 burned = load8(planes->waits), no_rank = splat8(PB_NO_CARD), three = splat8(3);
    const int unburned = unseen->size - (p.ten_burns > 0); /* all but a shown card */
    v8 left[PB_PIPS];
    for (int rank = 0; rank < PB_PIPS; rank++) left[rank] = splat8(unseen->starting[rank]);

    for (int w = 0; w < p.windows; w++) {
        const v8 wait = min8(load8(planes->waits + w * LANES), three);
        v8 before[4], after[4]; /* the window's ranks, before its round starts and from then on */
        UNROLLED for (int row = 0; row < 4; row++, cards += LANES) {
            v8 rank = rank_of(load8(cards), p.kinds);
            if (w < 3 && w + row > 0) { /* face-down cards stay unseen */
                rank = select8(greater8(burned, splat8((uint8_t)(4 * w + row))), no_rank, rank);
            }
            const m8 early = greater8(wait, splat8((uint8_t)row));
            before[row] = select8(early, rank, no_rank), after[row] = select8(early, no_rank, rank);
        }
        ROLLED for (int rank = 0; rank < PB_PIPS; rank++, pips += LANES) {
            const v8 wanted = splat8((uint8_t)rank);
            v8 count = left[rank];
            UNROLLED for (int row = 0; row < 3; row++) count = decrement8(count, equal8(before[row], wanted));
            store8(pips, count);
            UNROLLED for (int row = 0; row < 4; row++) count = decrement8(count, equal8(after[row], wanted));
            left[rank] = count;
        }
        const v16 base = splat16((uint16_t)(unburned - 4 * w - 3));
        const v8 more = sub8(add8(burned, three), wait);
        store16(unseen->sizes + w * LANES, add16(base, widen_low(more)));
        store16(unseen->sizes + w * LANES + HALF, add16(base, widen_high(more)));
    }
}

/* LANES compositions go through a polynomial together, as four vectors. */
typedef struct { vf32 of[10][4]; } compositions;
#define EACH_QUARTER UNROLLED for (int q = 0; q < 4; q++)

/* Horner's rule over multisets, for those whose values are `value` or later. A value that is there
 * `used` times already has that many fewer cards left. Each uses up its coefficients in order. */
INLINE void degree_1(const float **coefficient, const compositions *counts, int value, int used,
                     vf32 *sum) {
    vf32 times = splatf32(*(*coefficient)++);
    EACH_QUARTER sum[q] = mulf32(times, subf32(counts->of[value][q], splatf32((float)used)));
    ROLLED while (++value < 10) {
        times = splatf32(*(*coefficient)++);
        EACH_QUARTER sum[q] = addf32(sum[q], mulf32(times, counts->of[value][q]));
    }
}

#define HIGHER_DEGREE(name, lower)                                                               \
    INLINE void name(const float **coefficient, const compositions *counts, int value, int used, \
                     vf32 *sum) {                                                                \
        EACH_QUARTER sum[q] = splatf32(0);                                                       \
        ROLLED for (; value < 10; value++, used = 0) {                                           \
            vf32 inner[4];                                                                       \
            lower(coefficient, counts, value, used + 1, inner);                                  \
            EACH_QUARTER {                                                                       \
                const vf32 left = subf32(counts->of[value][q], splatf32((float)used));           \
                sum[q] = addf32(sum[q], mulf32(inner[q], left));                                 \
            }                                                                                    \
        }                                                                                        \
    }
HIGHER_DEGREE(degree_2, degree_1)
HIGHER_DEGREE(degree_3, degree_2)
HIGHER_DEGREE(degree_4, degree_3)

/* A bit for each of LANES compositions that the screen cannot rule out. With degree 2, all share
 * one row of `bounds`; with degree 4, that has a row of LANES for each term. */
INLINE uint64_t may_gain(const float *coefficients, const float *bounds, const uint8_t *pips,
                         const uint16_t *cards, int degree) {
    compositions counts;
    vf32 distance[4], ways[4], sum[4];
    float sizes[LANES];
    for (int lane = 0; lane < LANES; lane++) sizes[lane] = cards[lane];
    EACH_QUARTER {
        const vf32 size = loadf32(sizes + q * FLOATS);
        vf32 tens = size, squares = splatf32(0);
        UNROLLED for (int value = 0; value < PB_PIPS; value++) {
            const vf32 count = load_bytesf32(pips + value * LANES + q * FLOATS);
            counts.of[value][q] = count;
            tens = subf32(tens, count), squares = addf32(squares, mulf32(count, count));
        }
        counts.of[PB_PIPS][q] = tens;
        /* All under the root is exact: even 24 decks keep it under 2^22, in quarters. */
        squares = addf32(squares, mulf32(mulf32(tens, tens), splatf32(0.25f)));
        distance[q] = divf32(rootf32(subf32(mulf32(squares, splatf32(13)), mulf32(size, size))), size);
        ways[q] = size;
        UNROLLED for (int gone = 1; gone < degree; gone++) {
            ways[q] = mulf32(ways[q], subf32(size, splatf32((float)gone)));
        }
    }
    if (degree == 2) {
        degree_2(&coefficients, &counts, 0, 0, sum);
    } else {
        degree_4(&coefficients, &counts, 0, 0, sum);
    }

    uint64_t bits = 0;
    EACH_QUARTER {
        vf32 bound = splatf32(0);
        UNROLLED for (int k = PB_BOUND_TERMS - 1; k >= 0; k--) {
            const vf32 term = degree == 2 ? splatf32(bounds[k]) : loadf32(bounds + k * LANES + q * FLOATS);
            bound = addf32(mulf32(bound, distance[q]), term);
        }
        const mf32 open = greaterf32(addf32(sum[q], mulf32(bound, ways[q])), splatf32(0));
        bits |= (uint64_t)bitsf32(open) << q * FLOATS;
    }
    return bits;
}

static TARGET int first_screen(const pb_screen *screen, const pb_procedure *procedure,
                               const pb_planes *planes, const pb_unseen *unseen, int filled,
                               uint16_t *places) {
    /* A shown card burns at least one more, which stays unseen. */
    int fewest = unseen->size - 3 + (procedure->ten_burns > 0), found = 0;
    for (int at = 0; at < procedure->windows * LANES; at += LANES, fewest -= 4) {
        const float *bounds = screen->bounds + PB_BOUND_TERMS * (fewest > 0 ? fewest : 0);
        uint64_t open = may_gain(screen->coefficients, bounds, unseen->pips + PB_PIPS * at,
                                 unseen->sizes + at, 2);
        for (int lane = 0; open && lane < filled; lane++) {
            places[found] = (uint16_t)(at + lane);
            found += (int)(open >> lane & 1) & (planes->outcomes[at + lane] < PB_NO_ROUND);
        }
    }
    return found;
}

/* Keeps those of `count` places that pass, in order, and returns how many. */
static TARGET int second_screen(const pb_screen *screen, const pb_unseen *unseen, uint16_t *places,
                                int count) {
    uint8_t pips[PB_PIPS][LANES] = {{0}};
    uint16_t sizes[LANES] = {0};
    float bounds[PB_BOUND_TERMS][LANES] = {{0}};
    int kept = 0;
    for (int first = 0; first < count; first += LANES) {
        const int filled = count - first < LANES ? count - first : LANES;
        for (int lane = 0; lane < filled; lane++) {
            const size_t place = places[first + lane];
            const uint8_t *from = unseen->pips + place / LANES * LANES * PB_PIPS + place % LANES;
            const float *row = screen->bounds + PB_BOUND_TERMS * (sizes[lane] = unseen->sizes[place]);
            UNROLLED for (int value = 0; value < PB_PIPS; value++) pips[value][lane] = from[value * LANES];
            UNROLLED for (int k = 0; k < PB_BOUND_TERMS; k++) bounds[k][lane] = row[k];
        }
        const uint64_t open = may_gain(screen->coefficients, &bounds[0][0], &pips[0][0], sizes, 4);
        for (int lane = 0; lane < filled; lane++) {
            places[kept] = places[first + lane];
            kept += (int)(open >> lane & 1);
        }
    }
    return kept;
}

static TARGET int screen(const pb_screen *screens, const pb_procedure *procedure,
                         const pb_planes *planes, const pb_unseen *unseen, int filled,
                         uint16_t *places) {
    const int count = first_screen(&screens[0], procedure, planes, unseen, filled, places);
    return second_screen(&screens[1], unseen, places, count);
}
