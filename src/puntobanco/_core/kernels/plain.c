/* The kernel in plain C11, for any machine. It is also the definition of the vector layer. */
#include <math.h>
#include <string.h>

#include "compiler.h"
#include "kernel.h"

#define KERNEL pb_plain
#define KERNEL_NAME "plain"
#define LANES 16
#define TARGET

/* gcc vectorises a loop over an array best if it is left as a loop. clang does so only if the loop
 * is unrolled, and the lanes are in one of its own vectors. That form also spares gcc's sanitizer a
 * check on every lane. */
#if defined(__clang__) || (defined(__SANITIZE_ADDRESS__) && defined(__GNUC__))
#define VECTOR(lane) struct { lane at __attribute__((vector_size(LANES))); }
#ifdef __clang__
#define LANE_LOOP UNROLLED
#else
#define LANE_LOOP _Pragma("GCC unroll 16")
#endif
#else
#define VECTOR(lane) struct { lane at[LANES / sizeof(lane)]; }
#define LANE_LOOP ROLLED
#endif

typedef VECTOR(uint8_t) v8;
typedef VECTOR(uint16_t) v16;
typedef VECTOR(uint32_t) v32;
typedef VECTOR(double) vf;
typedef VECTOR(float) vf32;
typedef v8 m8; /* all ones where true */
typedef v16 m16;
typedef v32 mf32;
typedef struct { uint8_t at[16]; } table8;

/* The body of a function that returns a vector with `value` in each lane i. */
#define EACH(vector, lane, value)                                        \
    vector r;                                                            \
    LANE_LOOP for (size_t i = 0; i < sizeof r.at / sizeof r.at[0]; i++) { \
        r.at[i] = (lane)(value);                                         \
    }                                                                    \
    return r
#define EACH8(value) EACH(v8, uint8_t, value)
#define EACH16(value) EACH(v16, uint16_t, value)
#define EACH32(value) EACH(v32, uint32_t, value)

INLINE v32 splat32(uint32_t x) { EACH32(x); }
INLINE v32 load32(const uint32_t *p) { EACH32(p[i]); }
INLINE v32 add32(v32 a, v32 b) { EACH32(a.at[i] + b.at[i]); }
INLINE v32 xor32(v32 a, v32 b) { EACH32(a.at[i] ^ b.at[i]); }
INLINE v32 rotate32(v32 a, int bits) { EACH32(a.at[i] << bits | a.at[i] >> (32 - bits)); }
INLINE v16 low_halves(v32 even, v32 odd) {
    v16 r;
    for (int i = 0; i < LANES / 4; i++) {
        r.at[2 * i] = (uint16_t)even.at[i];
        r.at[2 * i + 1] = (uint16_t)odd.at[i];
    }
    return r;
}
INLINE v16 high_halves(v32 even, v32 odd) {
    return low_halves(rotate32(even, 16), rotate32(odd, 16));
}

INLINE v16 splat16(uint16_t x) { EACH16(x); }
INLINE v16 load16(const uint16_t *p) { EACH16(p[i]); }
INLINE void store16(uint16_t *p, v16 a) { memcpy(p, &a.at, sizeof a.at); }
INLINE v16 add16(v16 a, v16 b) { EACH16(a.at[i] + b.at[i]); }
INLINE v16 sub16(v16 a, v16 b) { EACH16(a.at[i] - b.at[i]); }
INLINE v16 mullo16(v16 a, v16 b) { EACH16((uint32_t)a.at[i] * b.at[i]); }
INLINE v16 mulhi16(v16 a, v16 b) { EACH16((uint32_t)a.at[i] * b.at[i] >> 16); }
INLINE v16 min16(v16 a, v16 b) { EACH16(a.at[i] < b.at[i] ? a.at[i] : b.at[i]); }
INLINE v16 unless16(v16 a, v16 b) { EACH16(a.at[i] & ~b.at[i]); }
INLINE v16 top_bit16(v16 a) { EACH16(a.at[i] >> 15); }
INLINE m16 greater16(v16 a, v16 b) { EACH16(-(a.at[i] > b.at[i])); } /* only for values under 2^15 */
INLINE m16 either16(m16 a, m16 b) { EACH16(a.at[i] | b.at[i]); }
INLINE v16 increment16(v16 a, m16 where) { return sub16(a, where); }
INLINE v16 decrement16(v16 a, m16 where) { return add16(a, where); }
/* a * factor + b in 32 bits, for numbers under 2^15. A kernel may store the lanes in any one order. */
INLINE void store_products(uint32_t *p, v16 a, uint16_t factor, v16 b) {
    for (int i = 0; i < LANES / 2; i++) p[i] = (uint32_t)a.at[i] * factor + b.at[i];
}
INLINE int any16(m16 a) {
    int any = 0;
    for (int i = 0; i < LANES / 2; i++) any |= a.at[i];
    return any;
}

/* The lanes of a, then those of b, each under 2^15, as bytes of at most 255. */
INLINE v8 narrow(v16 a, v16 b) {
    uint16_t both[LANES];
    store16(both, min16(a, splat16(UINT8_MAX)));
    store16(both + LANES / 2, min16(b, splat16(UINT8_MAX)));
    EACH8(both[i]);
}
INLINE v16 widen_low(v8 a) { EACH16(a.at[i]); }
INLINE v16 widen_high(v8 a) { EACH16(a.at[LANES / 2 + i]); }

INLINE v8 splat8(uint8_t x) { EACH8(x); }
INLINE v8 load8(const uint8_t *p) { EACH8(p[i]); }
INLINE void store8(uint8_t *p, v8 a) { memcpy(p, &a.at, sizeof a.at); }
INLINE v8 add8(v8 a, v8 b) { EACH8(a.at[i] + b.at[i]); }
INLINE v8 sub8(v8 a, v8 b) { EACH8(a.at[i] - b.at[i]); }
INLINE v8 and8(v8 a, v8 b) { EACH8(a.at[i] & b.at[i]); }
INLINE v8 min8(v8 a, v8 b) { EACH8(a.at[i] < b.at[i] ? a.at[i] : b.at[i]); }
INLINE v8 max8(v8 a, v8 b) { EACH8(a.at[i] > b.at[i] ? a.at[i] : b.at[i]); }
INLINE v8 quarter8(v8 a) { EACH8(a.at[i] / 4); }
/* In each 16 lanes apart: the first eight of a and of b, in turns; and the last eight. */
INLINE v8 zip8(v8 a, v8 b, int first) {
    v8 r;
    for (int i = 0; i < 8; i++) r.at[2 * i] = a.at[first + i], r.at[2 * i + 1] = b.at[first + i];
    return r;
}
INLINE v8 zip_low8(v8 a, v8 b) { return zip8(a, b, 0); }
INLINE v8 zip_high8(v8 a, v8 b) { return zip8(a, b, 8); }
INLINE m8 greater8(v8 a, v8 b) { EACH8(-((a.at[i] ^ 128) > (b.at[i] ^ 128))); } /* signed */
INLINE m8 equal8(v8 a, v8 b) { EACH8(-(a.at[i] == b.at[i])); }
INLINE m8 both8(m8 a, m8 b) { return and8(a, b); }
INLINE m8 unless8(m8 a, m8 b) { EACH8(a.at[i] & ~b.at[i]); }
INLINE v8 keep8(m8 where, v8 a) { return and8(where, a); }
INLINE v8 select8(m8 where, v8 a, v8 b) { return add8(and8(where, a), unless8(b, where)); }
INLINE v8 increment8(v8 a, m8 where) { return sub8(a, where); }
INLINE v8 decrement8(v8 a, m8 where) { return add8(a, where); }
INLINE table8 load_table(const uint8_t *p) { EACH(table8, uint8_t, p[i]); }
INLINE v8 lookup8(const table8 *t, v8 place) { EACH8(t->at[place.at[i]]); } /* places 0 to 12 */

INLINE vf splatf(double x) { EACH(vf, double, x); }
INLINE vf loadf(const double *p) { EACH(vf, double, p[i]); }
INLINE void storef(double *p, vf a) { memcpy(p, &a.at, sizeof a.at); }
INLINE vf addf(vf a, vf b) { EACH(vf, double, a.at[i] + b.at[i]); }
INLINE vf mulf(vf a, vf b) { EACH(vf, double, a.at[i] * b.at[i]); }

#define EACHF32(value) EACH(vf32, float, value)
INLINE vf32 splatf32(float x) { EACHF32(x); }
INLINE vf32 loadf32(const float *p) { EACHF32(p[i]); }
INLINE vf32 load_bytesf32(const uint8_t *p) { EACHF32(p[i]); }
INLINE void storef32(float *p, vf32 a) { memcpy(p, &a.at, sizeof a.at); }
INLINE vf32 addf32(vf32 a, vf32 b) { EACHF32(a.at[i] + b.at[i]); }
INLINE vf32 subf32(vf32 a, vf32 b) { EACHF32(a.at[i] - b.at[i]); }
INLINE vf32 mulf32(vf32 a, vf32 b) { EACHF32(a.at[i] * b.at[i]); }
INLINE vf32 divf32(vf32 a, vf32 b) { EACHF32(a.at[i] / b.at[i]); }
INLINE vf32 rootf32(vf32 a) { EACHF32(sqrtf(a.at[i])); }
INLINE mf32 greaterf32(vf32 a, vf32 b) { EACH32(-(a.at[i] > b.at[i])); }
INLINE vf32 minf32(vf32 a, vf32 b) { EACHF32(a.at[i] < b.at[i] ? a.at[i] : b.at[i]); }
INLINE vf32 maxf32(vf32 a, vf32 b) { EACHF32(a.at[i] > b.at[i] ? a.at[i] : b.at[i]); }
INLINE vf32 truncatef32(vf32 a) { EACHF32((int32_t)a.at[i]); } /* only for sizes under 2^31 */
INLINE mf32 bothf32(mf32 a, mf32 b) { EACH32(a.at[i] & b.at[i]); }
INLINE vf32 selectf32(mf32 where, vf32 a, vf32 b) { EACHF32(where.at[i] ? a.at[i] : b.at[i]); }
INLINE vf32 keepf32(mf32 where, vf32 a) { return selectf32(where, a, splatf32(0)); }
INLINE unsigned bitsf32(mf32 where) { /* bit i is set if the comparison holds in lane i */
    unsigned bits = 0;
    for (int i = 0; i < LANES / 4; i++) bits |= (where.at[i] & 1) << i;
    return bits;
}

#include "generic.h"
