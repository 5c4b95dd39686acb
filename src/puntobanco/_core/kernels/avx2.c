/* The kernel for AVX2. */
#include "compiler.h"
#include "kernel.h"

#ifdef PB_X86
#include <immintrin.h>

#define KERNEL pb_avx2
#define KERNEL_NAME "avx2"
#define LANES 32
#define QUICK_TABLES 1
#define TARGET USING("avx2")
#define OP(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256

typedef __m256i vector, table8;
typedef __m256d vf;
typedef __m256 vf32;

#include "x86.h"

INLINE table8 load_table(const uint8_t *p) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)p));
}
INLINE v8 lookup8(const table8 *t, v8 place) { return _mm256_shuffle_epi8(*t, place); }

/* ChaCha's state fills all 16 registers, so the byte orders for rotating must stay in memory. */
INLINE v32 reorder(v32 a, const vector *order) {
#ifdef __GNUC__
    __asm__("vpshufb %2, %1, %0" : "=x"(a) : "x"(a), "m"(*order));
    return a;
#else
    return _mm256_shuffle_epi8(a, *order);
#endif
}
INLINE v32 rotate32(v32 a, int bits) {
#define EIGHT_WORDS(w) {{w, w + 0x04040404, w + 0x08080808, w + 0x0c0c0c0c, \
                         w, w + 0x04040404, w + 0x08080808, w + 0x0c0c0c0c}}
    static const union { uint32_t words[8]; vector order; }
        by_8 = EIGHT_WORDS(0x02010003), by_16 = EIGHT_WORDS(0x01000302);
    if (bits % 8 == 0) return reorder(a, bits == 8 ? &by_8.order : &by_16.order);
    return _mm256_or_si256(_mm256_slli_epi32(a, bits), _mm256_srli_epi32(a, 32 - bits));
}
INLINE v16 low_halves(v32 even, v32 odd) {
    return _mm256_blend_epi16(even, _mm256_slli_epi32(odd, 16), 0xaa);
}
INLINE v16 high_halves(v32 even, v32 odd) {
    return _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xaa);
}
INLINE v16 min16(v16 a, v16 b) { return _mm256_min_epu16(a, b); }
INLINE v8 narrow(v16 a, v16 b) { return _mm256_permute4x64_epi64(_mm256_packus_epi16(a, b), 0xd8); }
INLINE v16 widen_low(v8 a) { return _mm256_cvtepu8_epi16(_mm256_castsi256_si128(a)); }
INLINE v16 widen_high(v8 a) { return _mm256_cvtepu8_epi16(_mm256_extracti128_si256(a, 1)); }
INLINE v8 select8(m8 where, v8 a, v8 b) { return _mm256_blendv_epi8(b, a, where); }

INLINE vf32 load_bytesf32(const uint8_t *p) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)p)));
}
INLINE vf32 selectf32(mf32 where, vf32 a, vf32 b) { return _mm256_blendv_ps(b, a, where); }
INLINE mf32 greaterf32(vf32 a, vf32 b) { return _mm256_cmp_ps(a, b, _CMP_GT_OQ); }

#include "generic.h"
#endif
