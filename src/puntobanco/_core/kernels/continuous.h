/* A continuous shuffler. Its shuffle leaves six cards for every round, of which a round uses four
 * to six. Closing up the cards that are used makes a shoe that is dealt like any other. */

static TARGET void close_up(const pb_rules *rules, const pb_shuffle *job, uint8_t *scratch,
                            uint8_t *cards) {
    const tableau t = load_tableau(rules);
    const int rounds = job->cards / 6, width = job->cards < TILE ? TILE : job->cards;
    uint8_t *rows = scratch, *sizes = scratch + width * LANES;
    for (int round = 0; round < rounds; round++) {
        v8 v[6];
        UNROLLED for (int k = 0; k < 6; k++) {
            v[k] = value_of(&t, load8(cards + (6 * round + k) * LANES), job->kinds);
        }
        const played drew = play(&t, add_points(v[0], v[2]), add_points(v[1], v[3]), v[4], v[5]);
        store8(sizes + round * LANES, increment8(increment8(splat8(4), drew.player_drew), drew.banker_drew));
    }
    to_rows(cards, rows, width, LANES);
    for (int lane = 0; lane < LANES; lane++) {
        uint8_t *row = rows + lane * width, *end = row;
        for (int round = 0; round < rounds; round++) {
            uint8_t six[6];
            memcpy(six, row + 6 * round, 6);
            memcpy(end, six, 6);
            end += sizes[round * LANES + lane];
        }
        memset(end, 0, (size_t)(row + width - end));
    }
    to_plane(rows, cards, width, LANES);
}
