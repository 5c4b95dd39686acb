/* Where `simulate` spends its time: nanoseconds a shoe for each stage of one kernel.
 *
 *     K=src/puntobanco/_core/kernels
 *     cc -O3 -I$K -DSOURCE='"avx2.c"' benchmarks/stages.c $K/scalar.c -o stages && ./stages
 */
#include <stdio.h>
#include <time.h>

#include SOURCE

enum { SHOES = 1 << 12, WINDOWS = 102 };

static _Alignas(64) uint16_t picks[PB_ROWS * LANES];
static _Alignas(64) uint8_t cards[PB_ROWS * LANES], outcomes[WINDOWS * LANES], waits[WINDOWS * LANES];
static _Alignas(64) uint32_t cells[PB_SECOND_PART + WINDOWS * LANES];
static uint8_t rows[WINDOWS * LANES], scratch[2 * WINDOWS * LANES], empty[LANES];
static const uint16_t slots[416 * 257];
static const pb_planes planes = {cards, outcomes, waits};
static uint64_t indices[LANES];
static int64_t tally[256];
static pb_shuffle job = {
    .key = {1}, .size = 416, .kinds = 10, .cards = 414,
    .bounds = {32, 64, 96, 128, 160, 192, 224, 256, 288, 416},
};
static pb_rules rules = {{4, 4, 5, 5, 6, 6, 7, 7, 3, 4, 6}, 6, 8, 9, {140, 40, 117, 0}};
static pb_counter counter = {
    .tags = {0, 0, 0, -1, -1, -1, -1, 2, 2}, .slot_at = slots,
    .cards = 416, .counts = 257, .zero = 128, .width = 248, .columns = 4,
};
static pb_procedure procedure = {10, 0, 10, 402, 1, WINDOWS, WINDOWS};

static void picks_with(pb_backlog backlog) {
    make_picks(&job, indices, picks, &backlog);
    make_picks(&job, indices + HALF, picks + HALF, &backlog);
}
static void words_and_picks(void) { picks_with((pb_backlog){0}); }
static void picks_and_tallying(void) {
    picks_with((pb_backlog){.plane = outcomes, .windows = WINDOWS, .tally = tally});
}
static void drawing(void) { draw(&job, picks, cards, job.cards); }
static void resolving(void) { deal(&rules, &procedure, &planes); }
static void counting(void) { count_in_parts(&counter, &procedure, &planes, outcomes, cells); }
static void gathering(void) { gather(outcomes, outcomes, WINDOWS, scratch, rows, empty); }
static void whole_cards(void) {
    pb_shuffle whole = job;
    whole.kinds = 52;
    for (int card = 0; card < 52; card++) whole.bounds[card] = (uint16_t)(8 * (card + 1));
    draw(&whole, picks, cards, whole.cards);
}

static void report(const char *name, void (*volatile stage)(void)) {
    double best = 1e9;
    for (int attempt = 0; attempt < 200; attempt++) {
        clock_t start = clock();
        for (uint64_t shoe = 0; shoe < SHOES; shoe += LANES) {
            for (int lane = 0; lane < LANES; lane++) indices[lane] = shoe + (uint64_t)lane;
            stage();
        }
        double each = 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / SHOES;
        if (each < best) best = each;
    }
    printf("%-8s %-16s %6.1f ns a shoe\n", KERNEL_NAME, name, best);
}

int main(void) {
    pb_prepare(&job);
    report("words and picks", words_and_picks);
    report("drawing", drawing);
    report("resolving", resolving);
    report("picks with tally", picks_and_tallying);
    report("running counts", counting);
    report("gathering", gathering);
    report("whole cards", whole_cards);
}
