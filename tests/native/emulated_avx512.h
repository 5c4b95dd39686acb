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
