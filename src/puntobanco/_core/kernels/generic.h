/* The kernel, written once. Each instruction set's file defines the vector layer below,
 * then includes this one. `plain.c` spells out what every operation means.
 *
 *   KERNEL, KERNEL_NAME   the pb_kernel to define, and its name
 *   LANES                 the bytes in a vector
 *   TARGET                the attribute that lets a function use the instruction set
 *   v8 v16 v32 vf         vectors of bytes, 16-bit and 32-bit integers, and doubles
 *   m8 m16                the results of comparisons
 */
#include "shuffle.h"
#include "deal.h"
#include "resolve.h"
#include "evaluate.h"

const pb_kernel KERNEL = {KERNEL_NAME, LANES, shuffle, deal, count, resolve, evaluate};
