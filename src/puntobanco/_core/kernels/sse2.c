/* The kernel for any x86-64. */
#include "compiler.h"
#include "kernel.h"

#ifdef PB_X86
#include <emmintrin.h>
#include <string.h>

#define KERNEL pb_sse2
#define KERNEL_NAME "sse2"
#define LANES 16
#define TARGET
#define OP(name) _mm_##name
#define BITS(name) _mm_##name##_si128

typedef __m128i vector;
typedef __m128d vf;
typedef __m128 vf32;

#include "x86.h"

INLINE v32 rotate32(v32 a, int bits) {
    if (bits == 16) return _mm_shufflehi_epi16(_mm_shufflelo_epi16(a, 0xb1), 0xb1);
    return _mm_or_si128(_mm_slli_epi32(a, bits), _mm_srli_epi32(a, 32 - bits));
}
INLINE v16 low_halves(v32 even, v32 odd) {
    return _mm_or_si128(_mm_and_si128(even, splat32(0xffff)), _mm_slli_epi32(odd, 16));
}
INLINE v16 high_halves(v32 even, v32 odd) {
    return _mm_or_si128(_mm_srli_epi32(even, 16), _mm_and_si128(odd, splat32(0xffff0000)));
}
INLINE v16 min16(v16 a, v16 b) { return sub16(a, _mm_subs_epu16(a, b)); }
INLINE v8 narrow(v16 a, v16 b) { return _mm_packus_epi16(a, b); }
INLINE v16 widen_low(v8 a) { return _mm_unpacklo_epi8(a, splat8(0)); }
INLINE v16 widen_high(v8 a) { return _mm_unpackhi_epi8(a, splat8(0)); }
INLINE v8 select8(m8 where, v8 a, v8 b) { return _mm_or_si128(and8(where, a), unless8(b, where)); }

/* SSE2 has no byte shuffle, so a table is its first entry and the steps where it changes. */
typedef struct {
    v8 first, after[12], step[12];
    int steps;
} table8;

INLINE table8 load_table(const uint8_t *p) {
    table8 t = {.first = splat8(p[0]), .steps = 0};
    for (uint8_t place = 0; place < 12; place++) {
        if (p[place + 1] == p[place]) continue;
        t.after[t.steps] = splat8(place);
        t.step[t.steps++] = splat8((uint8_t)(p[place + 1] - p[place]));
    }
    return t;
}
INLINE v8 lookup8(const table8 *t, v8 place) {
    v8 found = t->first;
    for (int s = 0; s < t->steps; s++) {
        found = add8(found, keep8(greater8(place, t->after[s]), t->step[s]));
    }
    return found;
}

INLINE vf32 load_bytesf32(const uint8_t *p) {
    int32_t four;
    memcpy(&four, p, sizeof four);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(widen_low(_mm_cvtsi32_si128(four)), splat16(0)));
}
INLINE vf32 selectf32(mf32 where, vf32 a, vf32 b) {
    return _mm_or_ps(_mm_and_ps(where, a), _mm_andnot_ps(where, b));
}
INLINE mf32 greaterf32(vf32 a, vf32 b) { return _mm_cmpgt_ps(a, b); }

#include "generic.h"
#endif
