/* Exact odds as a polynomial in the ten counts, for a block of compositions.
 *
 * A monomial is a product of falling factorials, split into its factors from the first
 * five point values and from the last five. Multiplications and additions stay apart and
 * in one order, so that every kernel on every machine gives the same doubles.
 */

/* A strip of more than eight compositions would overflow the first-level cache. */
enum { DOUBLES = LANES / 8, ABREAST = DOUBLES < 8 ? 2 : 1 };
enum { STRIP = ABREAST * DOUBLES, ROWS_AT_ONCE = 5 };

/* The monomials of five values. Those of the highest degree, nearly half, are each needed only
 * once and are never stored: that keeps the rest in the first-level cache. */
typedef struct {
    vf left[5 * 6][ABREAST]; /* a value's count, less how often it is there already */
    double *stored;
} half;

INLINE vf monomial(const pb_monomials *plan, const half *h, int m, int v) {
    const vf parent = loadf(h->stored + plan->parent[m] * STRIP + v * DOUBLES);
    return mulf(parent, h->left[plan->factor[m]][v]);
}

INLINE void fill_half(const pb_monomials *plan, const double *counts, half *h) {
    for (int factor = 0; factor < 5 * 6; factor++) {
        UNROLLED for (int v = 0; v < ABREAST; v++) {
            const vf count = loadf(counts + factor / 6 * PB_BLOCK + v * DOUBLES);
            h->left[factor][v] = addf(count, splatf(-(factor % 6)));
        }
    }
    double *stored = h->stored;
    UNROLLED for (int v = 0; v < ABREAST; v++) storef(stored + v * DOUBLES, splatf(1));
    for (int m = 1; m < PB_STORED_MONOMIALS; m++) {
        vf made[ABREAST];
        UNROLLED for (int v = 0; v < ABREAST; v++) made[v] = monomial(plan, h, m, v);
        UNROLLED for (int v = 0; v < ABREAST; v++) storef(stored + m * STRIP + v * DOUBLES, made[v]);
    }
}

/* Adds the terms that have all six cards from one half, whose other factor is 1. */
INLINE void add_highest(const pb_monomials *plan, const double *coefficient, const half *h, vf *sum) {
    for (int m = PB_STORED_MONOMIALS; m < PB_HALF_MONOMIALS; m++) {
        const vf times = splatf(*coefficient++);
        UNROLLED for (int v = 0; v < ABREAST; v++) {
            sum[v] = addf(sum[v], mulf(times, monomial(plan, h, m, v)));
        }
    }
}

/* Adds `rows` of the first factors, each times its own sum over `terms` of the second. Several
 * rows share each load, and keep the adders busy while each sum stays in its order. */
INLINE void add_rows(const double *coefficients, const double *low, const double *high, int rows,
                     int terms, vf *sum) {
    vf inner[ROWS_AT_ONCE][ABREAST];
    UNROLLED for (int row = 0; row < rows; row++) {
        UNROLLED for (int v = 0; v < ABREAST; v++) inner[row][v] = splatf(0);
    }
    for (int b = 0; b < terms; b++) {
        UNROLLED for (int row = 0; row < rows; row++) {
            const vf times = splatf(coefficients[row * terms + b]);
            UNROLLED for (int v = 0; v < ABREAST; v++) {
                const vf term = mulf(times, loadf(high + b * STRIP + v * DOUBLES));
                inner[row][v] = addf(inner[row][v], term);
            }
        }
    }
    UNROLLED for (int row = 0; row < rows; row++) {
        UNROLLED for (int v = 0; v < ABREAST; v++) {
            sum[v] = addf(sum[v], mulf(inner[row][v], loadf(low + row * STRIP + v * DOUBLES)));
        }
    }
}

INLINE void evaluate_strip(const pb_monomials *plan, const double *coefficients, const half *low,
                           const half *high, double *sums) {
    const uint16_t *first = plan->first_of_degree;
    vf sum[ABREAST];
    UNROLLED for (int v = 0; v < ABREAST; v++) sum[v] = splatf(0);
    add_highest(plan, coefficients, high, sum);
    coefficients += PB_HALF_MONOMIALS - PB_STORED_MONOMIALS;
    for (int degree = 1; degree < 6; degree++) {
        const double *partners = high->stored + first[6 - degree] * STRIP;
        const int terms = first[7 - degree] - first[6 - degree], end = first[degree + 1];
        int a = first[degree];
        for (; a + ROWS_AT_ONCE <= end; a += ROWS_AT_ONCE, coefficients += ROWS_AT_ONCE * terms) {
            add_rows(coefficients, low->stored + a * STRIP, partners, ROWS_AT_ONCE, terms, sum);
        }
        for (; a < end; a++, coefficients += terms) {
            add_rows(coefficients, low->stored + a * STRIP, partners, 1, terms, sum);
        }
    }
    add_highest(plan, coefficients, low, sum);
    UNROLLED for (int v = 0; v < ABREAST; v++) storef(sums + v * DOUBLES, sum[v]);
}

static TARGET void evaluate(const pb_monomials *plan, const double *coefficients,
                            const double *counts, int filled, double *scratch, double *sums) {
    half low, high;
    low.stored = scratch, high.stored = scratch + PB_STORED_MONOMIALS * STRIP;
    for (int at = 0; at < filled; at += STRIP) {
        fill_half(plan, counts + at, &low);
        fill_half(plan, counts + 5 * PB_BLOCK + at, &high);
        evaluate_strip(plan, coefficients, &low, &high, sums + at);
    }
}
