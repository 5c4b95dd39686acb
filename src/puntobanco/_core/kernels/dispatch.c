/* Which kernels this CPU and operating system can run. */
#include "kernel.h"

extern const pb_kernel pb_avx512, pb_avx2, pb_sse2, pb_neon, pb_plain;

#ifdef PB_X86
#ifdef _MSC_VER
#include <intrin.h>
static void cpuid(unsigned leaf, unsigned r[4]) { __cpuidex((int *)r, (int)leaf, 0); }
static uint64_t saved_state(void) { return _xgetbv(0); }
#else
#include <cpuid.h>
static void cpuid(unsigned leaf, unsigned r[4]) { __cpuid_count(leaf, 0, r[0], r[1], r[2], r[3]); }
static uint64_t saved_state(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}
#endif

/* Whether the CPU has these bits of leaf 7, and the system saves these registers. */
static int supports(unsigned features, uint64_t registers) {
    const unsigned osxsave_and_avx = 3u << 27;
    unsigned r[4];
    cpuid(0, r);
    if (r[0] < 7) return 0;
    cpuid(1, r);
    if ((r[2] & osxsave_and_avx) != osxsave_and_avx) return 0;
    if ((saved_state() & registers) != registers) return 0;
    cpuid(7, r);
    return (r[1] & features) == features;
}
#endif

const pb_kernel *pb_kernel_at(int place) {
    const pb_kernel *usable[4];
    int count = 0;
#if defined(PB_X86)
    const unsigned avx2 = 1u << 5, avx512f = 1u << 16, avx512bw = 1u << 30;
    const uint64_t ymm = 0x06, zmm = 0xe6;
#ifdef PB_EMULATED_AVX512
    const int emulated = 1;
#else
    const int emulated = 0;
#endif
    if (emulated || supports(avx2 | avx512f | avx512bw, zmm)) usable[count++] = &pb_avx512;
    if (supports(avx2, ymm)) usable[count++] = &pb_avx2;
    usable[count++] = &pb_sse2;
#elif defined(PB_ARM)
    usable[count++] = &pb_neon;
#endif
    usable[count++] = &pb_plain;
    return place < count ? usable[place] : NULL;
}
