/* The part of the vector layer that differs between SSE2, AVX2 and AVX-512 only in width.
 * OP(name) is the intrinsic for that width, and BITS(name) the one for a whole register. */

typedef vector v8, v16, v32;

INLINE v32 splat32(uint32_t x) { return OP(set1_epi32)((int)x); }
INLINE v32 load32(const uint32_t *p) { return BITS(loadu)((const vector *)p); }
INLINE v32 add32(v32 a, v32 b) { return OP(add_epi32)(a, b); }
INLINE v32 xor32(v32 a, v32 b) { return BITS(xor)(a, b); }

INLINE v16 splat16(uint16_t x) { return OP(set1_epi16)((short)x); }
INLINE v16 load16(const uint16_t *p) { return BITS(loadu)((const vector *)p); }
INLINE void store16(uint16_t *p, v16 a) { BITS(storeu)((vector *)p, a); }
INLINE v16 add16(v16 a, v16 b) { return OP(add_epi16)(a, b); }
INLINE v16 sub16(v16 a, v16 b) { return OP(sub_epi16)(a, b); }
INLINE v16 mullo16(v16 a, v16 b) { return OP(mullo_epi16)(a, b); }
INLINE v16 mulhi16(v16 a, v16 b) { return OP(mulhi_epu16)(a, b); }
INLINE v16 unless16(v16 a, v16 b) { return BITS(andnot)(b, a); }
INLINE v16 top_bit16(v16 a) { return OP(srli_epi16)(a, 15); }
INLINE void store_products(uint32_t *p, v16 a, uint16_t factor, v16 b) {
    const v32 weights = splat32(factor + 0x10000u);
    BITS(storeu)((vector *)p, OP(madd_epi16)(OP(unpacklo_epi16)(a, b), weights));
    BITS(storeu)((vector *)p + 1, OP(madd_epi16)(OP(unpackhi_epi16)(a, b), weights));
}

INLINE v8 splat8(uint8_t x) { return OP(set1_epi8)((char)x); }
INLINE v8 load8(const uint8_t *p) { return BITS(loadu)((const vector *)p); }
INLINE void store8(uint8_t *p, v8 a) { BITS(storeu)((vector *)p, a); }
INLINE v8 add8(v8 a, v8 b) { return OP(add_epi8)(a, b); }
INLINE v8 sub8(v8 a, v8 b) { return OP(sub_epi8)(a, b); }
INLINE v8 and8(v8 a, v8 b) { return BITS(and)(a, b); }
INLINE v8 min8(v8 a, v8 b) { return OP(min_epu8)(a, b); }
INLINE v8 max8(v8 a, v8 b) { return OP(max_epu8)(a, b); }
INLINE v8 quarter8(v8 a) { return and8(OP(srli_epi16)(a, 2), splat8(63)); }
INLINE v8 zip_low8(v8 a, v8 b) { return OP(unpacklo_epi8)(a, b); }
INLINE v8 zip_high8(v8 a, v8 b) { return OP(unpackhi_epi8)(a, b); }

INLINE vf splatf(double x) { return OP(set1_pd)(x); }
INLINE vf loadf(const double *p) { return OP(loadu_pd)(p); }
INLINE void storef(double *p, vf a) { OP(storeu_pd)(p, a); }
INLINE vf addf(vf a, vf b) { return OP(add_pd)(a, b); }
INLINE vf mulf(vf a, vf b) { return OP(mul_pd)(a, b); }

INLINE vf32 splatf32(float x) { return OP(set1_ps)(x); }
INLINE vf32 loadf32(const float *p) { return OP(loadu_ps)(p); }
INLINE void storef32(float *p, vf32 a) { OP(storeu_ps)(p, a); }
INLINE vf32 addf32(vf32 a, vf32 b) { return OP(add_ps)(a, b); }
INLINE vf32 subf32(vf32 a, vf32 b) { return OP(sub_ps)(a, b); }
INLINE vf32 mulf32(vf32 a, vf32 b) { return OP(mul_ps)(a, b); }
INLINE vf32 divf32(vf32 a, vf32 b) { return OP(div_ps)(a, b); }
INLINE vf32 minf32(vf32 a, vf32 b) { return OP(min_ps)(a, b); }
INLINE vf32 maxf32(vf32 a, vf32 b) { return OP(max_ps)(a, b); }
INLINE vf32 truncatef32(vf32 a) { return OP(cvtepi32_ps)(OP(cvttps_epi32)(a)); }
INLINE vf32 rootf32(vf32 a) { return OP(sqrt_ps)(a); }

#if LANES < 64 /* before AVX-512, a comparison gives a vector with all ones where it holds */
typedef vector m8, m16;
typedef vf32 mf32;

#ifdef __GNUC__
#undef SETTLE
#define SETTLE(value) __asm__("" : "+x"(value))
#endif

INLINE m16 greater16(v16 a, v16 b) { return OP(cmpgt_epi16)(a, b); }
INLINE m16 either16(m16 a, m16 b) { return BITS(or)(a, b); }
INLINE int any16(m16 a) { return OP(movemask_epi8)(a); }
INLINE v16 increment16(v16 a, m16 where) { return sub16(a, where); }
INLINE v16 decrement16(v16 a, m16 where) { return add16(a, where); }

INLINE m8 greater8(v8 a, v8 b) { return OP(cmpgt_epi8)(a, b); }
INLINE m8 equal8(v8 a, v8 b) { return OP(cmpeq_epi8)(a, b); }
INLINE m8 both8(m8 a, m8 b) { return and8(a, b); }
INLINE m8 unless8(m8 a, m8 b) { return BITS(andnot)(b, a); }
INLINE v8 keep8(m8 where, v8 a) { return and8(where, a); }
INLINE v8 increment8(v8 a, m8 where) { return sub8(a, where); }
INLINE v8 decrement8(v8 a, m8 where) { return add8(a, where); }

INLINE mf32 bothf32(mf32 a, mf32 b) { return OP(and_ps)(a, b); }
INLINE vf32 keepf32(mf32 where, vf32 a) { return OP(and_ps)(where, a); }
INLINE unsigned bitsf32(mf32 where) { return (unsigned)OP(movemask_ps)(where); }
#endif
