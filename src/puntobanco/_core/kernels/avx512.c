/* The kernel for AVX-512 F and BW. */
#include "compiler.h"
#include "kernel.h"

#ifdef PB_X86
#ifdef PB_EMULATED_AVX512 /* a header with the same intrinsics, to test on CPUs without them */
#include PB_EMULATED_AVX512
#define TARGET
#else
#include <immintrin.h>
#define TARGET USING("avx2,avx512f,avx512bw")
#endif

#define KERNEL pb_avx512
#define KERNEL_NAME "avx512"
#define LANES 64
#define QUICK_TABLES 1
#define OP(name) _mm512_##name
#define BITS(name) _mm512_##name##_si512

typedef __m512i vector, table8;
typedef __m512d vf;
typedef __m512 vf32;
typedef uint64_t m8; /* a bit a lane */
typedef uint32_t m16;
typedef uint16_t mf32;

#include "x86.h"

#define rotate32(a, bits) _mm512_rol_epi32(a, bits) /* a macro, as `bits` must be a literal */
INLINE v16 low_halves(v32 even, v32 odd) {
    return _mm512_mask_blend_epi16(0xaaaaaaaa, even, _mm512_slli_epi32(odd, 16));
}
INLINE v16 high_halves(v32 even, v32 odd) {
    return _mm512_mask_blend_epi16(0xaaaaaaaa, _mm512_srli_epi32(even, 16), odd);
}

INLINE v16 min16(v16 a, v16 b) { return _mm512_min_epu16(a, b); }
INLINE m16 greater16(v16 a, v16 b) { return _mm512_cmplt_epu16_mask(b, a); }
INLINE m16 either16(m16 a, m16 b) { return a | b; }
INLINE int any16(m16 a) { return a != 0; }
INLINE v16 increment16(v16 a, m16 where) { return _mm512_mask_add_epi16(a, where, a, splat16(1)); }
INLINE v16 decrement16(v16 a, m16 where) { return _mm512_mask_sub_epi16(a, where, a, splat16(1)); }

INLINE v8 narrow(v16 a, v16 b) {
    const vector in_order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    return _mm512_permutexvar_epi64(in_order, _mm512_packus_epi16(a, b));
}
INLINE v16 widen_low(v8 a) { return _mm512_cvtepu8_epi16(_mm512_castsi512_si256(a)); }
INLINE v16 widen_high(v8 a) { return _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(a, 1)); }

INLINE m8 greater8(v8 a, v8 b) { return _mm512_cmpgt_epi8_mask(a, b); }
INLINE m8 equal8(v8 a, v8 b) { return _mm512_cmpeq_epi8_mask(a, b); }
INLINE m8 both8(m8 a, m8 b) { return a & b; }
INLINE m8 unless8(m8 a, m8 b) { return a & ~b; }
INLINE v8 keep8(m8 where, v8 a) { return _mm512_maskz_mov_epi8(where, a); }
INLINE v8 select8(m8 where, v8 a, v8 b) { return _mm512_mask_blend_epi8(where, b, a); }
INLINE v8 increment8(v8 a, m8 where) { return _mm512_mask_add_epi8(a, where, a, splat8(1)); }
INLINE v8 decrement8(v8 a, m8 where) { return _mm512_mask_sub_epi8(a, where, a, splat8(1)); }
INLINE table8 load_table(const uint8_t *p) {
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)p));
}
INLINE v8 lookup8(const table8 *t, v8 place) { return _mm512_shuffle_epi8(*t, place); }

INLINE vf32 load_bytesf32(const uint8_t *p) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)p)));
}
INLINE mf32 greaterf32(vf32 a, vf32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
INLINE mf32 bothf32(mf32 a, mf32 b) { return a & b; }
INLINE vf32 keepf32(mf32 where, vf32 a) { return _mm512_maskz_mov_ps(where, a); }
INLINE vf32 selectf32(mf32 where, vf32 a, vf32 b) { return _mm512_mask_blend_ps(where, b, a); }
INLINE unsigned bitsf32(mf32 where) { return where; }

#include "generic.h"
#endif
