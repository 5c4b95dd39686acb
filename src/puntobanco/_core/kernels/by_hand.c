/* Shuffles of one pack of cards at a time, in scalar code. They mirror _game/shuffles.py. */
#include <string.h>

#include "kernel.h"

static size_t ones_in(uint32_t word) {
    word -= word >> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >> 2 & 0x33333333);
    return ((word + (word >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static void riffle(pb_words *words, const uint8_t *from, uint8_t *restrict to, size_t size) {
    uint32_t bits[PB_ROWS / 32];
    size_t top = 0, bottom = size; /* where the next card of each packet lies */
    for (size_t place = 0; place < size; place += 32) {
        const uint32_t word = bits[place / 32] = pb_next_word(words);
        bottom -= ones_in(size - place < 32 ? word << (32 - (size - place)) : word);
    }
    for (size_t place = 0; place < size;) {
        size_t word = bits[place / 32];
        for (const size_t end = size - place < 32 ? size : place + 32; place < end; place++) {
            const size_t bit = word & 1; /* masks, since a branch on it could not be predicted */
            to[place] = from[top + ((bottom - top) & (0 - bit))];
            bottom += bit, top += 1 - bit, word >>= 1;
        }
    }
}

static void strip(pb_words *words, const uint8_t *from, uint8_t *to, size_t size, uint32_t packet) {
    for (size_t first = 0, end = 1; end <= size; end++) {
        if (end < size && pb_number_below(words, packet)) continue;
        memcpy(to + size - end, from + first, end - first);
        first = end;
    }
}

static void cut(pb_words *words, const uint8_t *from, uint8_t *to, size_t size) {
    const size_t moved = 1 + pb_number_below(words, (uint32_t)size - 1);
    memcpy(to, from + moved, size - moved);
    memcpy(to + size - moved, from, moved);
}

/* A shelf's pile has two parts: the cards put on top keep their order, and those put underneath
 * are reversed. So this is a counting sort by part. */
static void shelf(pb_words *words, const uint8_t *from, uint8_t *to, size_t size, uint32_t shelves) {
    uint8_t part_of[PB_MAX_CARDS];
    size_t edge[2 * PB_MAX_SHELVES] = {0}; /* where each part meets the other part of its pile */
    for (size_t place = size; place--;) {
        part_of[place] = (uint8_t)pb_number_below(words, 2 * shelves);
        edge[part_of[place]]++;
    }
    for (size_t part = 0, above = 0; part < 2 * shelves; part += 2) {
        const size_t middle = above + edge[part];
        above = middle + edge[part + 1];
        edge[part] = edge[part + 1] = middle;
    }
    for (size_t place = size; place--;) {
        const size_t underneath = part_of[place] % 2;
        to[edge[part_of[place]] + underneath - 1] = from[place];
        edge[part_of[place]] += 2 * underneath - 1;
    }
}

/* The ideal shuffle of cards in any order, which the kernels cannot draw by counting. */
static void pop_picks(const pb_shuffle *job, uint64_t index, uint8_t *pool, uint8_t *to) {
    uint16_t picks[PB_ROWS];
    pb_scalar_picks(job, index, picks, 1);
    for (int drawn = 0; drawn < job->size; drawn++) {
        const int pick = picks[drawn];
        to[drawn] = pool[pick];
        memmove(pool + pick, pool + pick + 1, (size_t)(job->size - drawn - 1 - pick));
    }
}

void pb_shuffle_pack(const pb_shuffle *job, const pb_step *steps, uint64_t index,
                     const uint8_t *pack, uint8_t *row, int width) {
    uint8_t piles[2][PB_MAX_CARDS], *from = piles[0], *to = piles[1];
    const size_t size = (size_t)job->size, kept = size < (size_t)width ? size : (size_t)width;
    pb_words words = pb_start_words(job->key, index);
    memcpy(from, pack, size);
    for (const pb_step *step = steps; step->kind != PB_DONE; step++) {
        if (step->kind == PB_RIFFLE) riffle(&words, from, to, size);
        if (step->kind == PB_STRIP) strip(&words, from, to, size, step->parameter);
        if (step->kind == PB_CUT) cut(&words, from, to, size);
        if (step->kind == PB_SHELF) shelf(&words, from, to, size, step->parameter);
        if (step->kind == PB_IDEAL) pop_picks(job, index, from, to);
        uint8_t *const done = to;
        to = from, from = done;
    }
    memcpy(row, from, kept);
    memset(row + kept, 0, (size_t)width - kept);
}
