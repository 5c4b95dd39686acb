/* Resolving rounds that come a row each. The compiler vectorises the rearranging loops. */

static TARGET int resolve(const pb_rules *rules, const uint8_t *rows, const pb_rounds *out,
                          size_t at) {
    /* The even cells of a row are Player's hand and the odd ones Banker's, third cards apart. */
    uint8_t *restrict player = out->player_cards + 3 * at;
    uint8_t *restrict banker = out->banker_cards + 3 * at;
    uint8_t hands[2][3 * LANES], plane[6 * LANES];
    for (int i = 0; i < 3 * LANES; i++) hands[0][i] = rows[2 * i], hands[1][i] = rows[2 * i + 1];
    for (int side = 0; side < 2; side++) {
        for (int lane = 0; lane < LANES; lane++) {
            UNROLLED for (int k = 0; k < 3; k++) {
                plane[(2 * k + side) * LANES + lane] = hands[side][3 * lane + k];
            }
        }
    }

    const tableau t = load_tableau(rules);
    v8 card[6], v[6];
    UNROLLED for (int row = 0; row < 6; row++) {
        card[row] = load8(plane + row * LANES);
        v[row] = value_of(&t, card[row], 52);
    }
    const played round = play(&t, add_points(v[0], v[2]), add_points(v[1], v[3]), v[4], v[5]);

    const v8 none = splat8(PB_NO_CARD), two = splat8(2);
    const v8 banker_third = select8(round.player_drew, card[5], card[4]);
    v8 winner = decrement8(two, greater8(round.banker_total, round.player_total));
    winner = sub8(winner, keep8(greater8(round.player_total, round.banker_total), two));
    const v8 columns[5] = {winner, round.player_total, round.banker_total,
                           increment8(two, round.player_drew), increment8(two, round.banker_drew)};
    UNROLLED for (size_t c = 0; c < 5; c++) {
        store8(out->columns + c * out->capacity + at, columns[c]);
    }

    uint8_t thirds[2][LANES];
    store8(thirds[0], select8(round.player_drew, card[4], none));
    store8(thirds[1], select8(round.banker_drew, banker_third, none));
    for (int i = 0; i < 3 * LANES; i++) player[i] = hands[0][i], banker[i] = hands[1][i];
    for (int lane = 0; lane < LANES; lane++) {
        player[3 * lane + 2] = thirds[0][lane];
        banker[3 * lane + 2] = thirds[1][lane];
    }

    v8 used = max8(max8(card[0], card[1]), max8(card[2], card[3]));
    used = max8(used, keep8(round.player_drew, card[4]));
    used = max8(used, keep8(round.banker_drew, banker_third));
    const v16 most = splat16(PB_NO_CARD - 1);
    m16 low = greater16(widen_low(used), most), high = greater16(widen_high(used), most);
    return any16(either16(low, high)) != 0;
}
