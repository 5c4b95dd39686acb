/* Betting sessions, one in each lane, as `play_sessions` takes them. session_lanes.pyx fills this.
 *
 * Stakes are in units, and other money in grains: the largest amount that divides the unit and
 * every pay. All are whole numbers under 2^24, which floats hold exactly.
 */
#ifndef PB_SESSIONS_DATA_H
#define PB_SESSIONS_DATA_H

#include "kernel.h"

enum { PB_MACHINE, PB_DALEMBERT, PB_LABOUCHERE, PB_OSCAR }; /* a system's rule */
enum { PB_CAP, PB_RESET, PB_STOP }; /* what happens to a stake that passes a limit */
enum { PB_PUSH, PB_WIN, PB_LOSS };

enum {
    PB_LANE_BETS = 4,
    PB_NET_BIAS = 0x7f80, /* added to a net, so that nets of -127 to 127 differ in the low byte */
    PB_HALTS = 255, /* as the high byte of a machine's stake: the lane halts on this step */

    /* A lane's row for Labouchere has a zero, a cell that is never read, and then the line. The
     * line's end moves on by at most PB_FIRST_LINE + 1 a round. */
    PB_ZERO_CELL = 0,
    PB_SPARE_CELL = 1,
    PB_LINE_START = 2,
    PB_FIRST_LINE = 4, /* the numbers in the line with which Labouchere starts */
};

typedef struct {
    uint8_t at[256];
    int size;
} pb_bytes;

struct pb_sessions {
    /* By lane, before the shoe and after it. A lane with no bankroll does not play. */
    float bankroll[PB_MAX_LANES], peak[PB_MAX_LANES], drawdown[PB_MAX_LANES];
    float wanted[PB_MAX_LANES]; /* the system's next stake, unless the system is a machine */
    float place[PB_MAX_LANES]; /* what Oscar is short; where Labouchere's line starts */
    float line_end[PB_MAX_LANES];
    uint8_t state[PB_MAX_LANES]; /* the chooser's, which goes on to the end of the shoe */

    /* By lane, for this shoe alone. */
    float passed[PB_MAX_LANES]; /* the windows before the lane halted */
    float rounds_bet[PB_MAX_LANES]; /* not counted in a simple strategy, which always bets */
    float staked[PB_LANE_BETS][PB_MAX_LANES];

    int declined; /* set by a kernel that plays nothing, since the scalar code is faster */

    int rule, overrun, bets, windows;
    int simple; /* one unit on one bet, no stake of 0, nets of -127 to 127, and PB_CAP */
    float unit, largest_stake, first_stake, first_line[PB_FIRST_LINE];
    float low, high; /* a lane halts unless its bankroll is between them */
    float too_large; /* a lane halts if Labouchere wants this stake; the other rules never do */

    /* Planes by window. Rounds are of one class if they have the same net under every choice. */
    const uint8_t *outcomes, *classes;
    uint8_t *choices; /* which the kernel fills if there are `moves` or a `road` */
    /* Before each window and after the last. The first row of each is given. */
    uint8_t *rounds_left, *steps;
    float *lines; /* [lane][line_room] */
    int line_room;

    int road; /* how many streaks it looks back, or 0 */
    pb_bytes moves; /* by 4 * state + winner, 4 * the next state; by 4 * state + 3, the choice */
    pb_bytes winner; /* by class */
    pb_bytes first_turn, total, top, units[PB_LANE_BETS]; /* by choice */
    /* By turn, which is the choice's first turn plus the class. Turn 0 is for no round. */
    pb_bytes net_low, net_high, result;
    pb_bytes stake_low, stake_high, after_win, after_loss; /* by a machine's step */
};

#endif
