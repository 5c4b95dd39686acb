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
    PB_TAG_BIAS = 128,
    PB_MAX_LANES = 64,
    PB_MAX_CARDS = 24 * 52,
    PB_ROWS = PB_MAX_CARDS + 32, /* a plane's rows: dealing reads a little past the last card */
    PB_WINDOWS = PB_ROWS / 4,

    /* An outcome is 200 * (Player drew) + 100 * (Banker drew) + 10 * Player's total +
     * Banker's total. From PB_OUTCOMES up to PB_SLOTS it means that there was no round. */
    PB_OUTCOMES = 400,
    PB_SLOTS = 500,

    PB_MONOMIALS = 5005, /* the multisets of six point values */
    PB_HALF_MONOMIALS = 462, /* those of up to six, from five point values */
    PB_BLOCK = 32, /* the compositions that `evaluate` takes at once */
};

/* A job pays only for what it reads. Cards are told apart into 10 kinds (A-9 and tens),
 * 13 (ranks) or 52 (card bytes); the shoe is the same for all three. */
typedef struct {
    uint32_t key[8];
    int decks;
    int kinds;
    int cards; /* how many to draw from the top; even */
    uint32_t first_column[PB_ROWS / 32][4]; /* by block; `pb_prepare` sets it from the key */
} pb_shuffle;

/* The tableau, as the lowest total on which each hand stands. */
typedef struct {
    uint8_t banker_stands[16]; /* by the value of Player's third card; [10] if Player stood */
    uint8_t player_stands;
    uint8_t natural;
    uint8_t pips; /* ranks below this are worth rank + 1, the others 0 */
} pb_rules;

typedef struct {
    int kinds;
    int burn; /* face down */
    int ten_burns; /* 0, or the first card is shown and burns its value: this for a ten */
    int line; /* the cards ahead of the cut card */
    int one_more;
    int windows;
} pb_procedure;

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
    uint8_t value[PB_HALF_MONOMIALS];
    uint8_t taken[PB_HALF_MONOMIALS];
    uint16_t first_of_degree[8];
} pb_monomials;

typedef struct {
    const char *name;
    int lanes;

    /* Fills the first rows of `cards` with the kinds of cards in the shoes `indices`.
     * `scratch` has PB_ROWS * lanes elements. */
    void (*shuffle)(const pb_shuffle *, const uint64_t *indices, uint16_t *scratch, uint8_t *cards);

    /* At most one round starts in any four places, so row w of `outcomes` has the round
     * that starts in window w: places burn + 4w to burn + 4w + 3. Unless `tally`
     * is NULL, every lane's outcomes are also counted in tally[PB_SLOTS]. */
    void (*deal)(const pb_rules *, const pb_procedure *, const uint8_t *cards, uint16_t *outcomes,
                 int64_t *tally);

    /* Row r of `counts` gets `zero` plus the tags of the cards above row r, modulo 2^16.
     * Tags go by point value, with PB_TAG_BIAS added. */
    void (*count)(const pb_rules *, const pb_shuffle *, const uint8_t *tags, uint16_t zero,
                  const uint8_t *cards, uint16_t *counts);

    /* Resolves `lanes` rows of six card bytes into `out`, from its row `at` on. Returns
     * whether any of the rounds used PB_NO_CARD. */
    int (*resolve)(const pb_rules *, const uint8_t *rows, const pb_rounds *out, size_t at);

    /* The sum of coefficients[m] * monomial m, for counts[10][PB_BLOCK]. Every kernel rounds
     * alike. `scratch` has 2 * PB_HALF_MONOMIALS * PB_BLOCK elements. */
    void (*evaluate)(const pb_monomials *, const double *coefficients, const double *counts,
                     double *scratch, double *sums);
} pb_kernel;

/* The kernels that this CPU can run, best first; NULL past the last. */
const pb_kernel *pb_kernel_at(int place);

/* ChaCha's first column has no part of the nonce, so its first round is the same for every shoe. */
void pb_prepare(pb_shuffle *);

/* One shoe's places in the pool, computed a word at a time, to picks[0], picks[stride], ... */
void pb_scalar_picks(const pb_shuffle *, uint64_t index, uint16_t *picks, size_t stride);

#endif
