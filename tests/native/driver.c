/* One kernel without Python, so that it can be cross-compiled and run under an emulator.
 *
 *     driver KERNEL resolve                 rows of six cards in; five columns a round out
 *     driver KERNEL shoes DECKS KINDS       a key and shoe indices in; their cards out
 *     driver KERNEL continuous DECKS ROUNDS the same, for a continuous shuffler
 *     driver KERNEL play DECKS CUT ONE_MORE the same in; a tally and a sum of running counts out
 *     driver KERNEL sessions RULE ROAD      a key, winners by outcome and indices in; bankrolls out
 *     driver KERNEL shortcuts               a key, screens and indices in; what counts use out
 *     driver KERNEL light                   a key and 64 rounds in; which of their cards are lit out
 *     driver KERNEL evaluate                a plan, coefficients and counts in; sums out
 *
 * Every input begins with a pb_rules, and is a whole number of vectors long.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"
#include "sessions_data.h"

#define READ(thing) (fread(&(thing), sizeof(thing), 1, stdin) == 1)
#define WRITE(thing) fwrite(&(thing), sizeof(thing), 1, stdout)

static const pb_kernel *kernel;
static pb_rules rules;
static pb_shuffle job;
static uint8_t cards[PB_ROWS * PB_MAX_LANES];
static uint8_t outcomes[PB_WINDOWS * PB_MAX_LANES], waits[PB_WINDOWS * PB_MAX_LANES];
static uint16_t scratch[PB_ROWS * PB_MAX_LANES];

static void resolve(void) {
    uint8_t columns[5][PB_MAX_LANES], hands[2][3 * PB_MAX_LANES];
    const pb_rounds out = {&columns[0][0], hands[0], hands[1], PB_MAX_LANES};
    while (fread(cards, 6 * (size_t)kernel->lanes, 1, stdin) == 1) {
        kernel->resolve(&rules, cards, &out, 0);
        for (int lane = 0; lane < kernel->lanes; lane++) {
            for (int c = 0; c < 5; c++) putchar(columns[c][lane]);
        }
    }
}

static void start_shuffling(int decks, int kinds) {
    job = (pb_shuffle){.size = 52 * decks, .kinds = kinds, .cards = 52 * decks};
    for (int kind = 0; kind < kinds; kind++) {
        job.bounds[kind] = (uint16_t)((kind + 1) * decks * (kinds == 52 ? 1 : 4));
    }
    if (!READ(job.key)) exit(2);
    pb_prepare(&job);
}

static pb_backlog backlog;

static int shuffle_next(void) {
    uint64_t indices[PB_MAX_LANES];
    if (fread(indices, 8 * (size_t)kernel->lanes, 1, stdin) != 1) return 0;
    kernel->shuffle(&job, indices, scratch, cards, &backlog);
    if (job.continuous) kernel->close_up(&rules, &job, (uint8_t *)scratch, cards);
    return 1;
}

static void shoes(void) {
    static uint8_t rows[PB_MAX_CARDS * PB_MAX_LANES];
    while (shuffle_next()) {
        kernel->to_rows(cards, rows, job.cards, kernel->lanes);
        memset(cards, 0, sizeof cards);
        kernel->to_plane(rows, cards, job.cards, kernel->lanes);
        for (int lane = 0; lane < kernel->lanes; lane++) {
            for (int at = 0; at < job.cards; at++) putchar(cards[at * kernel->lanes + lane]);
        }
    }
}

static void play(int cut, int one_more) {
    const int line = job.cards - cut, windows = (line + 5) / 4 + 1;
    const pb_procedure procedure = {job.kinds, 0, 10, line, one_more, windows, windows};
    static uint16_t slots[PB_MAX_CARDS * 9 * PB_MAX_CARDS]; /* each is just the running count */
    static uint32_t cells[PB_WINDOWS * PB_MAX_LANES];
    static uint8_t rows[PB_WINDOWS * PB_MAX_LANES], empty[PB_MAX_LANES], same[256];
    const int counts = 9 * job.cards;
    for (int at = 0; at < job.cards * counts; at++) slots[at] = (uint16_t)(at % counts);
    for (int code = 0; code < 256; code++) same[code] = (uint8_t)code;
    const pb_counter counter = {
        .tags = {1, 2, 3, 4, 5, 6, 7, 8, 9}, .slot_at = slots,
        .cards = job.cards, .counts = counts, .columns = 1,
    };
    const pb_planes planes = {cards, outcomes, waits};
    int64_t tally[256] = {0}, in_lanes[256] = {0}, counted = 0;
    while (shuffle_next()) {
        kernel->deal(&rules, &procedure, &planes);
        backlog = (pb_backlog){.plane = outcomes, .windows = windows, .tally = in_lanes};
        kernel->count(&counter, &procedure, &planes, outcomes, cells);
        for (int at = 0; at < windows * kernel->lanes; at++) {
            counted += outcomes[at] < PB_NO_ROUND ? cells[at] : 0;
        }
        kernel->gather(outcomes, outcomes, windows, (uint8_t *)scratch, rows, empty);
        for (int lane = 0; lane < kernel->lanes; lane++) {
            uint8_t *row = rows + lane * (windows < 16 ? 16 : windows);
            kernel->translate(same, row, waits, (size_t)(windows - empty[lane]));
            for (int at = 0; at < windows - empty[lane]; at++) tally[waits[at]]++;
        }
    }
    kernel->tally_plane(backlog.plane, backlog.windows, in_lanes);
    if (memcmp(tally, in_lanes, PB_NO_ROUND * sizeof *tally)) exit(4);
    WRITE(tally);
    WRITE(counted);
}

/* A session of one shoe in each lane, from 100 units, in twentieths of a unit. The machine is a
 * Martingale. With no road it bets on Banker and caps its stakes; with one, it resets them. */
static void sessions(int rule, int road) {
    enum { LINE = 416 - 16, WINDOWS = (LINE + 5) / 4 + 1, ROOM = 1024, STEPS = 16 };
    static uint8_t classes[WINDOWS * PB_MAX_LANES], choices[WINDOWS * PB_MAX_LANES], winners[256];
    static uint8_t left[(WINDOWS + 1) * PB_MAX_LANES], steps[(WINDOWS + 1) * PB_MAX_LANES];
    static float lines[ROOM * PB_MAX_LANES];
    const pb_procedure procedure = {job.kinds, 0, 10, LINE, 1, WINDOWS, WINDOWS};
    const pb_planes planes = {cards, outcomes, waits};
    pb_sessions s = {
        .rule = rule, .overrun = road ? PB_RESET : PB_CAP, .simple = !road, .road = road,
        .bets = 1, .windows = WINDOWS, .unit = 20, .largest_stake = 30,
        .first_stake = rule == PB_LABOUCHERE ? 5 : 1, .first_line = {1, 2, 3, 4},
        .low = 19, .high = 1e6f, .too_large = 1e4f,
        .outcomes = outcomes, .classes = classes, .choices = choices,
        .rounds_left = left, .steps = steps, .lines = lines, .line_room = ROOM,
        .winner = {{0, 1, 2}, 3}, .first_turn = {{7, 4, 1}, 3},
        .total = {{0, 1, 1}, 3}, .top = {{0, 1, 1}, 3},
    };
    const int nets[10] = {0, -20, 19, 0, 20, -20}; /* no round; Banker; Player; sitting out */
    for (int turn = 0; turn < 10; turn++) {
        s.net_low.at[turn] = (uint8_t)(nets[turn] + PB_NET_BIAS);
        s.net_high.at[turn] = PB_NET_BIAS / 256;
        s.result.at[turn] = nets[turn] > 0 ? PB_WIN : nets[turn] < 0 ? PB_LOSS : PB_PUSH;
    }
    for (int step = 0; step < STEPS; step++) {
        s.stake_low.at[step] = (uint8_t)(1 << step);
        s.stake_high.at[step] = (uint8_t)(1 << step >> 8);
        s.after_loss.at[step] = (uint8_t)(step + 1 < STEPS ? step + 1 : step);
    }
    if (!READ(winners)) exit(2);
    while (shuffle_next()) {
        kernel->deal(&rules, &procedure, &planes);
        kernel->translate(winners, outcomes, classes, (size_t)(WINDOWS * kernel->lanes));
        for (int lane = 0; lane < kernel->lanes; lane++) {
            s.bankroll[lane] = 2000, s.wanted[lane] = s.first_stake;
            left[lane] = 255, steps[lane] = 0;
            s.place[lane] = rule == PB_OSCAR ? 1 : PB_LINE_START;
            s.line_end[lane] = PB_LINE_START + PB_FIRST_LINE;
            for (int at = 0; at < 2 * PB_FIRST_LINE; at++) {
                lines[lane * ROOM + PB_LINE_START + at] = s.first_line[at % PB_FIRST_LINE];
            }
        }
        kernel->play_sessions(&s);
        if (s.declined) return;
        fwrite(s.bankroll, sizeof(float), (size_t)kernel->lanes, stdout);
    }
}

/* For eight decks: the rounds that pass the screens, a tally by count that waits for the next
 * shuffle, and a tally of which cards are alike. */
static void shortcuts(void) {
    enum { WINDOWS = 102, COUNTS = 513, WIDTH = 16 };
    static float coefficients[55 + 715], bounds[2][417 * PB_BOUND_TERMS];
    static uint8_t pips[WINDOWS * PB_PIPS * PB_MAX_LANES], lines[WINDOWS * PB_MAX_LANES], same[32];
    static uint16_t sizes[WINDOWS * PB_MAX_LANES], places[WINDOWS * PB_MAX_LANES];
    static uint16_t slots[416 * COUNTS], by_count[403 * WIDTH];
    static uint32_t parts[2 * PB_SECOND_PART];
    static pb_table likeness = {.entries = same, .depth = 4, .by_likeness = 1};
    static int64_t alike[32];
    const pb_procedure procedure = {52, 0, 10, 402, 1, WINDOWS, WINDOWS};
    const pb_planes planes = {cards, outcomes, waits};
    const pb_screen screens[2] = {{coefficients, bounds[0]}, {coefficients + 55, bounds[1]}};
    const pb_unseen unseen = {416, {32, 32, 32, 32, 32, 32, 32, 32, 32}, pips, sizes};
    const pb_counter counter = {
        .tags = {0, 0, 0, -1, -1, -1, -1, 2, 2}, .slot_at = slots,
        .cards = 416, .counts = COUNTS, .zero = 256, .width = WIDTH, .columns = 2,
    };
    for (int at = 0; at < 416 * COUNTS; at++) slots[at] = (uint16_t)(at % 8 * 2);
    for (int code = 0; code < 32; code++) same[code] = (uint8_t)code;
    if (!READ(coefficients) || !READ(bounds)) exit(2);
    while (shuffle_next()) {
        kernel->deal(&rules, &procedure, &planes);
        kernel->count_unseen(&procedure, &planes, &unseen);
        const int found = kernel->screen(screens, &procedure, &planes, &unseen, kernel->lanes, places);
        fwrite(places, sizeof *places, (size_t)found, stdout);
        kernel->look_up(&likeness, &procedure, &planes, lines);
        kernel->tally_few(lines, WINDOWS, 32, alike);
        kernel->count_in_parts(&counter, &procedure, &planes, lines, parts);
        backlog = (pb_backlog){.windows = WINDOWS, .parts = parts, .slot_at = slots, .by_count = by_count};
    }
    kernel->clear_backlog(&backlog);
    WRITE(by_count);
    WRITE(alike);
}

static void evaluate(void) {
    static double coefficients[PB_MONOMIALS], work[2 * PB_HALF_MONOMIALS * PB_BLOCK];
    double compositions[10 * PB_BLOCK], sums[PB_BLOCK];
    pb_monomials plan;
    if (!READ(plan) || !READ(coefficients) || !READ(compositions)) exit(2);
    kernel->evaluate(&plan, coefficients, compositions, PB_BLOCK, work, sums);
    WRITE(sums);
}

/* The first 64 rounds of shoe 0, with 12 or 20 cards lit, and at one of two values, at even chances. */
static void light(void) {
    static uint64_t indices[64];
    uint32_t numbers[64];
    uint8_t dealt[6][64], values[6][64];
    const pb_weights halves = {2, {1, 2}, {1 << 14, 1 << 15}};
    pb_lights lights = {.counts = halves, .values = halves, .count_of = {12, 20}};
    if (!READ(lights.key) || !READ(dealt)) exit(2);
    for (uint32_t at = 0; at < 64; at++) numbers[at] = at + 1;
    kernel->light(&lights, &(pb_dealt_rounds){indices, numbers, dealt[0], values[0], 64}, 64);
    WRITE(values);
}

int main(int argc, char **argv) {
    if (argc < 3 || !READ(rules)) return 2;
    for (int place = 0; (kernel = pb_kernel_at(place)) && strcmp(kernel->name, argv[1]); place++) {}
    if (!kernel) return 3;

    if (!strcmp(argv[2], "resolve")) {
        resolve();
    } else if (!strcmp(argv[2], "evaluate")) {
        evaluate();
    } else if (!strcmp(argv[2], "light")) {
        light();
    } else if (!strcmp(argv[2], "shortcuts")) {
        start_shuffling(8, 52);
        shortcuts();
    } else if (!strcmp(argv[2], "shoes") && argc == 5) {
        start_shuffling(atoi(argv[3]), atoi(argv[4]));
        shoes();
    } else if (!strcmp(argv[2], "continuous") && argc == 5) {
        start_shuffling(atoi(argv[3]), 52);
        job.continuous = 1, job.cards = 6 * atoi(argv[4]);
        shoes();
    } else if (!strcmp(argv[2], "sessions") && argc == 5) {
        start_shuffling(8, 10);
        sessions(atoi(argv[3]), atoi(argv[4]));
    } else if (!strcmp(argv[2], "play") && argc == 6) {
        start_shuffling(atoi(argv[3]), 10);
        play(atoi(argv[4]), atoi(argv[5]));
    } else {
        return 2;
    }
    return 0;
}
