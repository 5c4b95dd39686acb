/* The kernel, written once. Each instruction set's file defines the vector layer below,
 * then includes this one. `plain.c` spells out what every operation means.
 *
 *   KERNEL, KERNEL_NAME   the pb_kernel to define, and its name
 *   LANES                 the bytes in a vector
 *   QUICK_TABLES          defined if `lookup8` is one instruction, and takes places up to 15
 *   TARGET                the attribute that lets a function use the instruction set
 *   v8 v16 v32 vf         vectors of bytes, 16-bit and 32-bit integers, and doubles
 *   vf32                  a vector of single-precision floats
 *   m8 m16 mf32           the results of comparisons
 */
enum { FLOATS = LANES / 4 }; /* in a vf32 */

#include "tally.h"
#include "shuffle.h"
#include "deal.h"
#include "look_up.h"
#include "count.h"
#include "transpose.h"
#include "continuous.h"
#include "light.h"
#include "resolve.h"
#include "evaluate.h"
#include "screen.h"
#include "sessions.h"

const pb_kernel KERNEL = {
    KERNEL_NAME, LANES, shuffle, deal, translate, look_up, tally_plane, count, tally_cells,
    to_rows, to_plane, gather, resolve, evaluate,
    tally_few, count_in_parts, clear_backlog, count_unseen, screen, play_sessions, close_up, light,
};
