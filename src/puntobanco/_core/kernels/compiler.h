/* What the kernels ask of each compiler. */
#ifndef PB_COMPILER_H
#define PB_COMPILER_H

/* A hint for a kernel with only 16 registers, which defines it anew: finish a value here, since
 * work put off until later would push its terms out to memory. */
#define SETTLE(value) (void)0

#if defined(__SANITIZE_ADDRESS__) && defined(__GNUC__) /* or it takes minutes to build */
#define USING(features) __attribute__((target(features)))
#define INLINE static inline TARGET
#define UNROLLED
#define ROLLED
#elif defined(__clang__)
#define USING(features) __attribute__((target(features)))
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")
#elif defined(__GNUC__)
#define USING(features) __attribute__((target(features)))
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#elif defined(_MSC_VER)
#define USING(features)
#define INLINE static __forceinline
#define UNROLLED
#define ROLLED
#pragma fp_contract(off) /* the others get -ffp-contract=off */
#else
#define INLINE static inline
#define UNROLLED
#define ROLLED
#endif

#endif
