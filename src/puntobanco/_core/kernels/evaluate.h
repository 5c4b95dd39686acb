/* Exact odds as a polynomial in the ten counts, for a block of compositions.
 *
 * A monomial is a product of falling factorials, split into its factors from the first
 * five point values and from the last five. Multiplications and additions stay apart and
 * in one order, so that every kernel on every machine gives the same doubles.
 */

enum { DOUBLES = LANES / 8, ABREAST = 4, STRIP = ABREAST * DOUBLES };

INLINE void fill_monomials(const pb_monomials *plan, const double *counts, double *monomials) {
    UNROLLED for (int v = 0; v < STRIP; v += DOUBLES) storef(monomials + v, splatf(1));
    for (int m = 1; m < PB_HALF_MONOMIALS; m++) {
        const double *parent = monomials + plan->parent[m] * STRIP;
        const double *count = counts + plan->value[m] * PB_BLOCK;
        const vf less = splatf(-(double)plan->taken[m]);
        UNROLLED for (int v = 0; v < STRIP; v += DOUBLES) {
            vf left = addf(loadf(count + v), less);
            storef(monomials + m * STRIP + v, mulf(loadf(parent + v), left));
        }
    }
}

INLINE void evaluate_strip(const pb_monomials *plan, const double *coefficient, const double *low,
                           const double *high, double *sums) {
    const uint16_t *first = plan->first_of_degree;
    vf sum[ABREAST], inner[ABREAST];
    UNROLLED for (int v = 0; v < ABREAST; v++) sum[v] = splatf(0);
    for (int degree = 0; degree <= 6; degree++) {
        for (int a = first[degree]; a < first[degree + 1]; a++) {
            UNROLLED for (int v = 0; v < ABREAST; v++) inner[v] = splatf(0);
            for (int b = first[6 - degree]; b < first[7 - degree]; b++) {
                const vf times = splatf(*coefficient++);
                UNROLLED for (int v = 0; v < ABREAST; v++) {
                    inner[v] = addf(inner[v], mulf(times, loadf(high + b * STRIP + v * DOUBLES)));
                }
            }
            UNROLLED for (int v = 0; v < ABREAST; v++) {
                sum[v] = addf(sum[v], mulf(inner[v], loadf(low + a * STRIP + v * DOUBLES)));
            }
        }
    }
    UNROLLED for (int v = 0; v < ABREAST; v++) storef(sums + v * DOUBLES, sum[v]);
}

static TARGET void evaluate(const pb_monomials *plan, const double *coefficients,
                            const double *counts, double *scratch, double *sums) {
    double *low = scratch, *high = scratch + PB_HALF_MONOMIALS * STRIP;
    for (int at = 0; at < PB_BLOCK; at += STRIP) {
        fill_monomials(plan, counts + at, low);
        fill_monomials(plan, counts + 5 * PB_BLOCK + at, high);
        evaluate_strip(plan, coefficients, low, high, sums + at);
    }
}
