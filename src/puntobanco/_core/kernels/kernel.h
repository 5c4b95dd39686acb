/* What a kernel does, and the plain data that it works on.
 *
 * A kernel handles `lanes` shoes at once, one in each byte of a vector. Its arrays are
 * planes: row r, lane l is element r * lanes + l. Kernels never allocate and never fail.
 */
#ifndef PB_KERNEL_H
#define PB_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#define PB_X86 1
#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define PB_ARM 1
#endif

enum {
    PB_NO_CARD = 255,
    PB_NO_THIRD = 10,
    PB_MAX_LANES = 64,
    PB_MAX_CARDS = 24 * 52,
    PB_ROWS = PB_MAX_CARDS + 32, /* a plane's rows: dealing reads a little past the last card */
    PB_WINDOWS = PB_ROWS / 4,

    PB_MAX_SHELVES = 100,

    PB_SECOND_PART = PB_WINDOWS * PB_MAX_LANES + 64, /* see pb_backlog */

    PB_NO_ROUND = 240, /* an outcome of this or more means that there was no round */

    PB_MONOMIALS = 5005, /* the multisets of six point values */
    PB_HALF_MONOMIALS = 462, /* those of up to six, from five point values */
    PB_STORED_MONOMIALS = 252, /* and those of up to five */
    PB_BLOCK = 32, /* the compositions that `evaluate` takes at once */

    PB_PIPS = 9, /* the point values other than 0 */
    PB_BOUND_TERMS = 7,
};

/* A job pays only for what it reads. Cards are told apart into 10 kinds (A-9 and tens),
 * 13 (ranks) or 52 (card bytes); the shoe is the same for all three. */
typedef struct {
    uint32_t key[8];
    int size; /* the cards in the pool */
    int kinds;
    int cards; /* how many to draw from the top; even, and at most size + 1 unless `continuous` */
    int continuous; /* the pool is whole again after every six cards */
    uint16_t bounds[52]; /* the pool's cards of each kind and of all lower kinds */
    uint32_t first_column[PB_ROWS / 32][4]; /* by block; `pb_prepare` sets it from the key */
} pb_shuffle;

/* The cards left in the pool after some are drawn. */
static inline int pb_pool_after(const pb_shuffle *job, int drawn) {
    return job->size - (job->continuous ? drawn % 6 : drawn);
}

/* One step of a shuffle by hand. A list of them ends with PB_DONE. */
enum { PB_RIFFLE, PB_STRIP, PB_CUT, PB_SHELF, PB_IDEAL, PB_DONE };
typedef struct {
    uint8_t kind;
    uint8_t parameter; /* the shelves, or the cards in a strip's packet on average */
} pb_step;

/* The tableau, as the lowest total on which each hand stands. An outcome is one byte:
 * 10 * Player's total + Banker's total + blocks[2 * (Player drew) + (Banker drew)]. */
typedef struct {
    uint8_t banker_stands[16]; /* by the value of Player's third card, or PB_NO_THIRD */
    uint8_t player_stands;
    uint8_t natural;
    uint8_t pips; /* ranks below this are worth rank + 1, the others 0 */
    uint8_t blocks[4];
} pb_rules;

typedef struct {
    int kinds;
    int burn; /* face down */
    int ten_burns; /* 0, or the first card is shown and burns its value: this for a ten */
    int line; /* the cards ahead of the cut card */
    int one_more;
    int max_rounds;
    int windows;
} pb_procedure;

/* The hand-off that every study reads. At most one round starts in any four places, so row w
 * of `outcomes` has the round that starts in window w, `waits` places after place burn + 4w. */
typedef struct {
    uint8_t *cards;
    uint8_t *outcomes, *waits;
} pb_planes;

/* Windows whose rounds have yet to be counted. Counting is scalar work and the keystream is vector
 * work, so the next shuffle does both in little more time than its own.
 *
 * It counts the bytes of `plane` in tally[256]. Or if `by_count` is set, it counts round i there,
 * in cell slot_at[parts[i]] + parts[PB_SECOND_PART + i]. */
typedef struct {
    const uint8_t *plane;
    int windows;
    int64_t *tally;
    const uint32_t *parts;
    const uint16_t *slot_at;
    uint16_t *by_count;
} pb_backlog;

/* A byte under PB_NO_ROUND for every round: by its outcome, or by its first four or six cards.
 * Player's first two, Banker's, and the next two each add offsets[k][64 * first + second].
 * With `classes`, that sum finds a class, whose 4,096 entries go by the six suits, in base 4.
 *
 * A table `by_likeness` has only 32 entries, and no offsets. From the highest, the bits of its index
 * say: the hands' first cards are of one rank; Player's two are of one rank; they are of one suit;
 * and the same two for Banker's. Among 13 kinds of card, any two are of one suit. */
typedef struct {
    const uint8_t *entries; /* by outcome, there are 256, and those for no round keep their code */
    const uint8_t *classes[2]; /* low bytes and high; NULL where there are none */
    int depth; /* the cards that it reads; 0 if it goes by outcome */
    int by_likeness;
    uint32_t offsets[3][64 * 64];
    uint8_t spread[PB_MAX_LANES]; /* added to each lane's entries, if it reads cards */
} pb_table;

/* A card count. A round's cell in its tally is width * depth + slot + line. The depth is the
 * fewest cards ahead of the cut card with which the round is played. */
typedef struct {
    int8_t tags[16]; /* by rank or by suit; four of them must fit a byte */
    int by_suit; /* which takes a shoe of 52 kinds */
    const uint16_t *slot_at; /* by [cards seen][zero + running count] */
    int cards, counts, zero; /* that table's shape */
    int width, columns; /* the last column is for windows with no round */
} pb_counter;

/* Rounds as columns. */
typedef struct {
    uint8_t *columns; /* [5][capacity]: winner (Player 0, Banker 1, tie 2), totals, sizes */
    uint8_t *player_cards, *banker_cards; /* [capacity][3] */
    size_t capacity;
} pb_rounds;

/* The factors of the odds polynomial for one block of compositions. A monomial of five
 * values is an earlier monomial times (count of one value - how often it is there). */
typedef struct {
    uint16_t parent[PB_HALF_MONOMIALS];
    uint8_t factor[PB_HALF_MONOMIALS]; /* 6 * the value + how often */
    uint16_t first_of_degree[8];
} pb_monomials;

/* A cheap polynomial that is never further from a bet's return than a bound, as screens.py
 * explains. The bound is a polynomial in the composition's distance from a fresh shoe's. */
typedef struct {
    const float *coefficients; /* by multiset of point values, in dictionary order */
    const float *bounds; /* [cards unseen][PB_BOUND_TERMS]; none rises with more cards */
} pb_screen;

/* The cards not yet shown before the round of each window. */
typedef struct {
    int size; /* the cards that the shoe starts with */
    uint8_t starting[PB_PIPS]; /* its aces to nines */
    uint8_t *pips; /* [window][PB_PIPS][lane]: the aces to nines */
    uint16_t *sizes; /* [window][lane]: all the cards, tens and faces included */
} pb_unseen;

/* A table of weights. Entry k holds the tickets from ends[k - 1], or 0, up to ends[k]. */
typedef struct {
    int entries;
    uint32_t ends[53];
    uint16_t top_bits[53]; /* the top 15 of each end, as a 32-bit fraction of the total rounded up */
} pb_weights;

static inline uint32_t pb_total(const pb_weights *table) { return table->ends[table->entries - 1]; }

/* How cards are lit: see _game/multipliers.py. */
typedef struct {
    uint32_t key[8];
    pb_weights counts, values;
    uint8_t count_of[53]; /* the cards lit, by entry of `counts` */
} pb_lights;

/* Whether the weights are too large for one word to choose both a card and its value. */
static inline int pb_takes_two_words(const pb_lights *lights) {
    return pb_total(&lights->values) > UINT32_MAX / 52;
}

/* Rounds whose cards are to be lit. Each array has room to spare for a whole vector. */
typedef struct {
    uint64_t *indices; /* of each round's shoe */
    uint32_t *numbers; /* of each round in its shoe, from 1 */
    uint8_t *cards; /* [6][room]: card bytes, or PB_NO_CARD */
    uint8_t *values; /* likewise: 0 if that card is not lit, or else 1 + its entry of `values` */
    int room;
} pb_dealt_rounds;

typedef struct pb_sessions pb_sessions; /* betting sessions, one a lane: see sessions_data.h */

typedef struct {
    const char *name;
    int lanes;

    /* Fills the first rows of `cards` with the kinds of cards in the shoes `indices`, and clears
     * the backlog. `scratch` has as many elements as those rows. */
    void (*shuffle)(const pb_shuffle *, const uint64_t *indices, uint16_t *scratch, uint8_t *cards,
                    pb_backlog *);

    /* Fills the outcomes and waits from the cards, of which it reads up to 9 rows past the last
     * window's start. */
    void (*deal)(const pb_rules *, const pb_procedure *, const pb_planes *);

    /* out[i] = table[codes[i]], for a table of 256. */
    void (*translate)(const uint8_t *table, const uint8_t *codes, uint8_t *out, size_t count);

    /* These take shoes that are dealt, and planes by window like their outcomes. */
    void (*look_up)(const pb_table *, const pb_procedure *, const pb_planes *, uint8_t *lines);
    void (*tally_plane)(const uint8_t *lines, int windows, int64_t *tally);
    void (*count)(const pb_counter *, const pb_procedure *, const pb_planes *, const uint8_t *lines,
                  uint32_t *cells);
    void (*tally_cells)(const uint32_t *cells, int windows, int first_lane, int end, uint16_t *tally);

    /* Copy the first `count` lanes of a plane to rows of `width` cards, 16 or more; and back. */
    void (*to_rows)(const uint8_t *plane, uint8_t *rows, int width, int count);
    void (*to_plane)(const uint8_t *rows, uint8_t *plane, int width, int count);

    /* A plane by window, as a row a lane with just its rounds, and how many windows had none.
     * A row is `windows` long, or 16 if that is more. `scratch` has twice the room of the rows. */
    void (*gather)(const uint8_t *outcomes, const uint8_t *plane, int windows, uint8_t *scratch,
                   uint8_t *rows, uint8_t *empty);

    /* Resolves `lanes` rows of six card bytes into `out`, from its row `at` on. Returns
     * whether any of the rounds used PB_NO_CARD. */
    int (*resolve)(const pb_rules *, const uint8_t *rows, const pb_rounds *out, size_t at);

    /* The sum of coefficients[m] * monomial m, for the first `filled` of counts[10][PB_BLOCK].
     * Every kernel rounds alike. `scratch` has PB_STORED_MONOMIALS * lanes / 2 elements. */
    void (*evaluate)(const pb_monomials *, const double *coefficients, const double *counts,
                     int filled, double *scratch, double *sums);

    void (*tally_few)(const uint8_t *lines, int windows, int entries, int64_t *tally);
    /* As `count`, but for a backlog, and only if the counter's `counts` and `width` are under 2^15. */
    void (*count_in_parts)(const pb_counter *, const pb_procedure *, const pb_planes *,
                           const uint8_t *lines, uint32_t *parts);
    void (*clear_backlog)(pb_backlog *);

    void (*count_unseen)(const pb_procedure *, const pb_planes *, const pb_unseen *);

    /* Lists the rounds of the first `filled` lanes in which a bet may favour the player, each as
     * window * lanes + lane, and returns how many. `screens` are of degree 2 and of degree 4. */
    int (*screen)(const pb_screen *screens, const pb_procedure *, const pb_planes *,
                  const pb_unseen *, int filled, uint16_t *places);

    /* Plays a shoe of each lane's session. */
    void (*play_sessions)(pb_sessions *);

    /* After a `continuous` shuffle, drops the cards that no round uses. `scratch` is the shuffle's. */
    void (*close_up)(const pb_rules *, const pb_shuffle *, uint8_t *scratch, uint8_t *cards);

    /* Fills the `values` of the first `count` rounds. */
    void (*light)(const pb_lights *, const pb_dealt_rounds *, int count);
} pb_kernel;

/* The kernels that this CPU can run, best first; NULL past the last. */
const pb_kernel *pb_kernel_at(int place);

/* ChaCha's first column has no part of the nonce, so its first round is the same for every shoe. */
void pb_prepare(pb_shuffle *);

/* One shoe's places in the pool, computed a word at a time, to picks[0], picks[stride], ... */
void pb_scalar_picks(const pb_shuffle *, uint64_t index, uint16_t *picks, size_t stride);

/* One shoe's keystream, a word at a time. */
typedef struct {
    uint32_t state[16], block[16];
    int used; /* words of the block */
} pb_words;

pb_words pb_start_words(const uint32_t *key, uint64_t index);
void pb_next_block(pb_words *);

static inline uint32_t pb_next_word(pb_words *words) {
    if (words->used == 16) pb_next_block(words);
    return words->block[words->used++];
}

/* A uniform number from 0 to limit - 1. */
static inline uint32_t pb_number_below(pb_words *words, uint32_t limit) {
    for (;;) {
        const uint64_t product = (uint64_t)pb_next_word(words) * limit;
        const uint32_t left = (uint32_t)product;
        if (left >= limit || left >= (0u - limit) % limit) return (uint32_t)(product >> 32);
    }
}

/* Fills the `values` of one of the rounds, a word at a time. */
void pb_scalar_light(const pb_lights *, const pb_dealt_rounds *, int at);

/* Takes the job's `size` cards of `pack` through the steps, and fills a row of `width` with the top
 * of the result, and then with zeros. For PB_IDEAL, the job must draw the whole pack. */
void pb_shuffle_pack(const pb_shuffle *, const pb_step *, uint64_t index, const uint8_t *pack,
                     uint8_t *row, int width);

#endif
