/* What the kernels ask of each compiler. */
#ifndef PB_COMPILER_H
#define PB_COMPILER_H

#if defined(__clang__)
#define USING(features) __attribute__((target(features)))
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("unroll")
#elif defined(__GNUC__)
#define USING(features) __attribute__((target(features)))
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 16")
#elif defined(_MSC_VER)
#define USING(features)
#define INLINE static __forceinline
#define UNROLLED
#pragma fp_contract(off) /* the others get -ffp-contract=off */
#else
#define INLINE static inline
#define UNROLLED
#endif

#endif
