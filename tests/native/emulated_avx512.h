/* AVX-512 on any x86-64, for tests: SIMDe's portable intrinsics, and the few that 0.7.4 lacks. */
#pragma GCC optimize("wrapv") /* SIMDe adds lanes as signed numbers, where hardware wraps */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <string.h>

#undef _mm512_mulhi_epu16
#undef _mm512_cmplt_epu16_mask
#undef _mm512_mask_sub_epi16
#undef _mm512_cvtepu8_epi16
#undef _mm512_madd_epi16

#define _mm512_cmplt_epu16_mask(a, b) ((uint32_t)~_mm512_cmple_epu16_mask(b, a))
#define _mm512_mask_sub_epi16(kept, mask, a, b) \
    _mm512_mask_mov_epi16(kept, mask, _mm512_sub_epi16(a, b))
#define _mm512_cvtepu8_epi16(a) _mm512_and_si512(_mm512_cvtepi8_epi16(a), _mm512_set1_epi16(255))
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_mulhi_epu16 emulated_mulhi_epu16

static inline __m512i emulated_mulhi_epu16(__m512i a, __m512i b) {
    uint16_t x[32], y[32];
    memcpy(x, &a, sizeof x);
    memcpy(y, &b, sizeof y);
    for (int i = 0; i < 32; i++) x[i] = (uint16_t)((uint32_t)x[i] * y[i] >> 16);
    memcpy(&a, x, sizeof x);
    return a;
}

/* Conversions, a lane at a time. */
#define CONVERSION(name, From, from_lane, To, to_lane)              \
    static inline To name(From a) {                                 \
        from_lane x[16];                                            \
        to_lane y[16];                                              \
        To converted;                                               \
        memcpy(x, &a, sizeof x);                                    \
        for (int i = 0; i < 16; i++) y[i] = (to_lane)x[i];          \
        memcpy(&converted, y, sizeof y);                            \
        return converted;                                           \
    }
CONVERSION(emulated_cvtepu8_epi32, __m128i, uint8_t, __m512i, int32_t)
CONVERSION(emulated_cvtepi32_ps, __m512i, int32_t, __m512, float)
CONVERSION(emulated_cvttps_epi32, __m512, float, __m512i, int32_t)
#undef _mm512_cvtepu8_epi32
#undef _mm512_cvtepi32_ps
#undef _mm512_cvttps_epi32
#define _mm512_cvtepu8_epi32 emulated_cvtepu8_epi32
#define _mm512_cvtepi32_ps emulated_cvtepi32_ps
#define _mm512_cvttps_epi32 emulated_cvttps_epi32

/* Byte masks, sixteen lanes at a time. SIMDe's go a lane at a time, and took most of a test run. */
#define BYTE_COMPARISON(name, compare)                                                    \
    static inline uint64_t name(__m512i a, __m512i b) {                                   \
        __m128i x[4], y[4];                                                               \
        uint64_t mask = 0;                                                                \
        memcpy(x, &a, sizeof x);                                                          \
        memcpy(y, &b, sizeof y);                                                          \
        for (int i = 0; i < 4; i++) {                                                     \
            mask |= (uint64_t)_mm_movemask_epi8(compare(x[i], y[i])) << 16 * i;           \
        }                                                                                 \
        return mask;                                                                      \
    }
BYTE_COMPARISON(emulated_cmpgt_epi8_mask, _mm_cmpgt_epi8)
BYTE_COMPARISON(emulated_cmpeq_epi8_mask, _mm_cmpeq_epi8)

static inline __m512i emulated_mask_blend_epi8(uint64_t mask, __m512i unset, __m512i set) {
    const uint64_t every_byte = 0x0101010101010101;
    const __m128i own_bit = _mm_set1_epi64x((int64_t)0x8040201008040201);
    __m128i x[4], y[4];
    memcpy(x, &unset, sizeof x);
    memcpy(y, &set, sizeof y);
    for (int i = 0; i < 4; i++, mask >>= 16) {
        const __m128i bits = _mm_set_epi64x((int64_t)((mask >> 8 & 255) * every_byte),
                                            (int64_t)((mask & 255) * every_byte));
        const __m128i chosen = _mm_cmpeq_epi8(_mm_and_si128(bits, own_bit), own_bit);
        x[i] = _mm_or_si128(_mm_and_si128(chosen, y[i]), _mm_andnot_si128(chosen, x[i]));
    }
    memcpy(&set, x, sizeof x);
    return set;
}

#undef _mm512_cmpgt_epi8_mask
#undef _mm512_cmpeq_epi8_mask
#undef _mm512_mask_blend_epi8
#undef _mm512_maskz_mov_epi8
#undef _mm512_mask_add_epi8
#undef _mm512_mask_sub_epi8
#define _mm512_cmpgt_epi8_mask emulated_cmpgt_epi8_mask
#define _mm512_cmpeq_epi8_mask emulated_cmpeq_epi8_mask
#define _mm512_mask_blend_epi8 emulated_mask_blend_epi8
#define _mm512_maskz_mov_epi8(mask, a) emulated_mask_blend_epi8(mask, _mm512_setzero_si512(), a)
#define _mm512_mask_add_epi8(kept, mask, a, b) emulated_mask_blend_epi8(mask, kept, _mm512_add_epi8(a, b))
#define _mm512_mask_sub_epi8(kept, mask, a, b) emulated_mask_blend_epi8(mask, kept, _mm512_sub_epi8(a, b))
