/* The kernel for 64-bit Arm. */
#include "compiler.h"
#include "kernel.h"

#ifdef PB_ARM
#include <arm_neon.h>
#include <string.h>

#define KERNEL pb_neon
#define KERNEL_NAME "neon"
#define LANES 16
#define QUICK_TABLES 1
#define TARGET

typedef uint8x16_t v8, m8, table8;
typedef uint16x8_t v16, m16;
typedef uint32x4_t v32, mf32;
typedef float64x2_t vf;
typedef float32x4_t vf32;

INLINE v32 splat32(uint32_t x) { return vdupq_n_u32(x); }
INLINE v32 load32(const uint32_t *p) { return vld1q_u32(p); }
INLINE v32 add32(v32 a, v32 b) { return vaddq_u32(a, b); }
INLINE v32 xor32(v32 a, v32 b) { return veorq_u32(a, b); }
INLINE v32 rotate32(v32 a, int bits) { /* the shifts must be literals */
    if (bits == 16) return vreinterpretq_u32_u16(vrev32q_u16(vreinterpretq_u16_u32(a)));
    if (bits == 12) return vsriq_n_u32(vshlq_n_u32(a, 12), a, 20);
    if (bits == 8) return vsriq_n_u32(vshlq_n_u32(a, 8), a, 24);
    return vsriq_n_u32(vshlq_n_u32(a, 7), a, 25);
}
INLINE v16 low_halves(v32 even, v32 odd) {
    return vtrn1q_u16(vreinterpretq_u16_u32(even), vreinterpretq_u16_u32(odd));
}
INLINE v16 high_halves(v32 even, v32 odd) {
    return vtrn2q_u16(vreinterpretq_u16_u32(even), vreinterpretq_u16_u32(odd));
}

INLINE v16 splat16(uint16_t x) { return vdupq_n_u16(x); }
INLINE v16 load16(const uint16_t *p) { return vld1q_u16(p); }
INLINE void store16(uint16_t *p, v16 a) { vst1q_u16(p, a); }
INLINE v16 add16(v16 a, v16 b) { return vaddq_u16(a, b); }
INLINE v16 sub16(v16 a, v16 b) { return vsubq_u16(a, b); }
INLINE v16 mullo16(v16 a, v16 b) { return vmulq_u16(a, b); }
INLINE v16 mulhi16(v16 a, v16 b) {
    v32 low = vmull_u16(vget_low_u16(a), vget_low_u16(b)), high = vmull_high_u16(a, b);
    return vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high));
}
INLINE v16 min16(v16 a, v16 b) { return vminq_u16(a, b); }
INLINE v16 unless16(v16 a, v16 b) { return vbicq_u16(a, b); }
INLINE v16 top_bit16(v16 a) { return vshrq_n_u16(a, 15); }
INLINE m16 greater16(v16 a, v16 b) { return vcgtq_u16(a, b); }
INLINE m16 either16(m16 a, m16 b) { return vorrq_u16(a, b); }
INLINE void store_products(uint32_t *p, v16 a, uint16_t factor, v16 b) {
    vst1q_u32(p, vmlal_n_u16(vmovl_u16(vget_low_u16(b)), vget_low_u16(a), factor));
    vst1q_u32(p + 4, vmlal_high_n_u16(vmovl_high_u16(b), a, factor));
}
INLINE int any16(m16 a) { return vmaxvq_u16(a); }
INLINE v16 increment16(v16 a, m16 where) { return sub16(a, where); }
INLINE v16 decrement16(v16 a, m16 where) { return add16(a, where); }

INLINE v8 narrow(v16 a, v16 b) { return vqmovn_high_u16(vqmovn_u16(a), b); }
INLINE v16 widen_low(v8 a) { return vmovl_u8(vget_low_u8(a)); }
INLINE v16 widen_high(v8 a) { return vmovl_high_u8(a); }

INLINE v8 splat8(uint8_t x) { return vdupq_n_u8(x); }
INLINE v8 load8(const uint8_t *p) { return vld1q_u8(p); }
INLINE void store8(uint8_t *p, v8 a) { vst1q_u8(p, a); }
INLINE v8 add8(v8 a, v8 b) { return vaddq_u8(a, b); }
INLINE v8 sub8(v8 a, v8 b) { return vsubq_u8(a, b); }
INLINE v8 and8(v8 a, v8 b) { return vandq_u8(a, b); }
INLINE v8 min8(v8 a, v8 b) { return vminq_u8(a, b); }
INLINE v8 max8(v8 a, v8 b) { return vmaxq_u8(a, b); }
INLINE v8 quarter8(v8 a) { return vshrq_n_u8(a, 2); }
INLINE v8 zip_low8(v8 a, v8 b) { return vzip1q_u8(a, b); }
INLINE v8 zip_high8(v8 a, v8 b) { return vzip2q_u8(a, b); }
INLINE m8 greater8(v8 a, v8 b) { return vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)); }
INLINE m8 equal8(v8 a, v8 b) { return vceqq_u8(a, b); }
INLINE m8 both8(m8 a, m8 b) { return and8(a, b); }
INLINE m8 unless8(m8 a, m8 b) { return vbicq_u8(a, b); }
INLINE v8 keep8(m8 where, v8 a) { return and8(where, a); }
INLINE v8 select8(m8 where, v8 a, v8 b) { return vbslq_u8(where, a, b); }
INLINE v8 increment8(v8 a, m8 where) { return sub8(a, where); }
INLINE v8 decrement8(v8 a, m8 where) { return add8(a, where); }
INLINE table8 load_table(const uint8_t *p) { return vld1q_u8(p); }
INLINE v8 lookup8(const table8 *t, v8 place) { return vqtbl1q_u8(*t, place); }

INLINE vf splatf(double x) { return vdupq_n_f64(x); }
INLINE vf loadf(const double *p) { return vld1q_f64(p); }
INLINE void storef(double *p, vf a) { vst1q_f64(p, a); }
INLINE vf addf(vf a, vf b) { return vaddq_f64(a, b); }
INLINE vf mulf(vf a, vf b) { return vmulq_f64(a, b); }

INLINE vf32 splatf32(float x) { return vdupq_n_f32(x); }
INLINE vf32 loadf32(const float *p) { return vld1q_f32(p); }
INLINE vf32 load_bytesf32(const uint8_t *p) {
    uint32_t four;
    memcpy(&four, p, sizeof four);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four)))));
}
INLINE void storef32(float *p, vf32 a) { vst1q_f32(p, a); }
INLINE vf32 addf32(vf32 a, vf32 b) { return vaddq_f32(a, b); }
INLINE vf32 subf32(vf32 a, vf32 b) { return vsubq_f32(a, b); }
INLINE vf32 mulf32(vf32 a, vf32 b) { return vmulq_f32(a, b); }
INLINE vf32 divf32(vf32 a, vf32 b) { return vdivq_f32(a, b); }
INLINE vf32 rootf32(vf32 a) { return vsqrtq_f32(a); }
INLINE mf32 greaterf32(vf32 a, vf32 b) { return vcgtq_f32(a, b); }
INLINE vf32 minf32(vf32 a, vf32 b) { return vminq_f32(a, b); }
INLINE vf32 maxf32(vf32 a, vf32 b) { return vmaxq_f32(a, b); }
INLINE vf32 truncatef32(vf32 a) { return vrndq_f32(a); }
INLINE mf32 bothf32(mf32 a, mf32 b) { return vandq_u32(a, b); }
INLINE vf32 selectf32(mf32 where, vf32 a, vf32 b) { return vbslq_f32(where, a, b); }
INLINE vf32 keepf32(mf32 where, vf32 a) { return selectf32(where, a, splatf32(0)); }
INLINE unsigned bitsf32(mf32 where) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(where, vld1q_u32(bits)));
}

#include "generic.h"
#endif
