"""Betting sessions: the mirror of play_session in _game/session.py.

Stakes are in units, and other money in ticks: fractions of a unit that make every pay whole.
"""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .dealer cimport Dealer, dealt_shoe, flag
from .kernel cimport PB_MAX_LANES
from .lookup cimport Lookup, look_up, lookup

cdef enum:
    MACHINE, DALEMBERT, LABOUCHERE, OSCAR

cdef enum:
    CAP, RESET, STOP

cdef enum:
    GOAL, RUIN, STOP_LOSS, ROUNDS, TABLE_MAX, TOO_LARGE, PLAYING

# The codes above, by the game's names for them.
RULES = {"machine": MACHINE, "dalembert": DALEMBERT, "labouchere": LABOUCHERE, "oscar": OSCAR}
OVERRUNS = {"cap": CAP, "reset": RESET, "stop": STOP}
ENDINGS = {
    "goal": GOAL,
    "ruin": RUIN,
    "stop-loss": STOP_LOSS,
    "round-limit": ROUNDS,
    "table-max": TABLE_MAX,
}

cdef enum:
    LINE_ROOM = 2048  # a power of two, and more than the longest Labouchere line

cdef int64_t MOST = (<int64_t>1) << 61  # a session that passes this ends as TOO_LARGE
MOST_TICKS = MOST

ctypedef struct session_rules:
    int rule, overrun
    int64_t unit, bankroll
    int64_t goal, floor  # bankrolls at which the session ends
    int64_t rounds, largest_stake
    int64_t safe_stake  # the largest whose winnings are under MOST
    int longest_line

ctypedef struct bettor:
    # The first six numbers are a session's row of the results.
    int64_t bankroll, rounds, drawdown
    int64_t staked[2]
    int64_t ending
    int64_t peak, wanted, side
    int64_t place  # a machine's step; what Oscar is short; where Labouchere's line starts
    int64_t length  # of that line
    Py_ssize_t row


@cython.final
cdef class Sessions:
    """Plays one system. One thread may use it at a time."""

    cdef Dealer dealer
    cdef session_rules rules
    cdef const int64_t[:, ::1] steps  # a machine's (stake, win, loss); Labouchere's first line
    cdef Lookup first_bet, second_bet  # after a Banker win, and after a Player win
    cdef const int64_t[:, ::1] pays  # [bet, line], in ticks a unit
    cdef const uint8_t[::1] next_side  # by outcome: 0 or 1, or 2 to stay
    cdef bettor bettors[PB_MAX_LANES]
    cdef int64_t lines[PB_MAX_LANES][LINE_ROOM]

    def __cinit__(
        self,
        Dealer dealer,
        dict rules,
        const int64_t[:, ::1] steps,
        Lookup first_bet,
        Lookup second_bet,
        const int64_t[:, ::1] pays,
        const uint8_t[::1] next_side,
    ):
        self.dealer, self.rules, self.steps = dealer, rules, steps
        self.first_bet, self.second_bet = first_bet, second_bet
        self.pays, self.next_side = pays, next_side

    def run(self, uint64_t first, int64_t[:, ::1] results, const uint8_t[::1] stop):
        """A row for each session from `first` on. A lane takes the next when its own ends."""
        cdef Py_ssize_t begun = 0, playing = 0, lane
        cdef flag stopped = &stop[0]
        cdef uint64_t *indices = self.dealer.indices
        cdef bettor *player
        with nogil:
            for lane in range(self.dealer.lanes):
                self.bettors[lane].ending = ROUNDS
            while (playing or begun < results.shape[0]) and not stopped[0]:
                for lane in range(self.dealer.lanes):
                    if self.bettors[lane].ending != PLAYING and begun < results.shape[0]:
                        self.begin(lane, begun)
                        indices[lane] = (first + begun) << 32
                        begun += 1
                        playing += 1
                self.dealer.shuffle()
                self.dealer.deal(NULL)
                for lane in range(self.dealer.lanes):
                    player = &self.bettors[lane]
                    if player.ending != PLAYING:
                        continue
                    self.play_shoe(lane)
                    indices[lane] += 1
                    if player.ending == PLAYING and indices[lane] << 32 == 0:
                        player.ending = TOO_LARGE  # the next shoe is another session's
                    if player.ending != PLAYING:
                        memcpy(&results[player.row, 0], player, 6 * sizeof(int64_t))
                        playing -= 1

    cdef void begin(self, Py_ssize_t lane, Py_ssize_t row) noexcept nogil:
        cdef bettor *player = &self.bettors[lane]
        memset(player, 0, sizeof(bettor))
        player.bankroll = player.peak = self.rules.bankroll
        player.ending, player.row = PLAYING, row
        self.restart(player, self.lines[lane])

    cdef inline void restart(self, bettor *player, int64_t *line) noexcept nogil:
        cdef Py_ssize_t at
        player.place, player.wanted = self.rules.rule == OSCAR, 1
        if self.rules.rule == MACHINE:
            player.wanted = self.steps[0, 0]
        elif self.rules.rule == LABOUCHERE:
            player.length = self.steps.shape[1]
            for at in range(player.length):
                line[at] = self.steps[0, at]
            player.wanted = line[0] + line[player.length - 1]

    cdef inline void advance(
        self, bettor *player, int64_t *line, bint won, int64_t placed
    ) noexcept nogil:
        if self.rules.rule == MACHINE:
            player.place = self.steps[player.place, 2 - won]
            player.wanted = self.steps[player.place, 0]
        elif self.rules.rule == DALEMBERT:
            player.wanted = max(placed + 1 - 2 * won, 1)
        elif self.rules.rule == OSCAR:
            player.place += placed - 2 * won * placed
            if player.place <= 0:
                self.restart(player, line)
            elif won:
                player.wanted = min(placed + 1, player.place)
        else:
            # Wins come at random, so this does without a branch on them.
            line[(player.place + player.length) & (LINE_ROOM - 1)] = placed
            player.place += won
            player.length += 1 - 3 * won
            if player.length <= 0:
                self.restart(player, line)
                return
            if player.length > self.rules.longest_line:
                player.length -= 1
                line[(player.place + player.length - 1) & (LINE_ROOM - 1)] += placed
            player.wanted = line[player.place & (LINE_ROOM - 1)] + (player.length > 1) * (
                line[(player.place + player.length - 1) & (LINE_ROOM - 1)]
            )

    cdef void play_shoe(self, Py_ssize_t lane) noexcept nogil:
        cdef bettor player = self.bettors[lane]
        cdef session_rules rules = self.rules
        cdef Py_ssize_t lanes = self.dealer.lanes, number
        cdef const lookup *bets[2]
        cdef dealt_shoe shoe
        cdef int64_t stake, pays, side
        bets[0], bets[1] = &self.first_bet.table, &self.second_bet.table
        self.dealer.walk(lane, &shoe)

        for number in range(shoe.rounds):
            stake = min(player.wanted, rules.largest_stake)
            if stake > rules.safe_stake or stake * rules.unit > player.bankroll:
                stake = min(stake, player.bankroll // rules.unit)
                if stake > rules.safe_stake:
                    player.ending = TOO_LARGE
                    break
            pays = self.pays[player.side, look_up(bets[player.side], &shoe, number, lanes)]
            player.bankroll += stake * pays
            player.staked[player.side] += stake
            player.rounds += 1
            player.peak = max(player.peak, player.bankroll)
            player.drawdown = max(player.drawdown, player.peak - player.bankroll)
            if pays:
                self.advance(&player, self.lines[lane], pays > 0, stake)
            side = self.next_side[shoe.outcomes[number]]
            player.side = side if side < 2 else player.side

            player.ending = ending_of(&player, &rules)
            if player.ending != PLAYING:
                break
            if rules.overrun == RESET and overruns(&player, &rules):
                self.restart(&player, self.lines[lane])
        self.bettors[lane] = player


cdef inline bint overruns(const bettor *player, const session_rules *rules) noexcept nogil:
    return player.wanted > min(rules.largest_stake, player.bankroll // rules.unit)


cdef inline int ending_of(const bettor *player, const session_rules *rules) noexcept nogil:
    if player.bankroll >= MOST or player.staked[0] + player.staked[1] >= MOST:
        return TOO_LARGE
    if player.bankroll >= rules.goal:
        return GOAL
    if player.bankroll < rules.unit:
        return RUIN
    if player.bankroll <= rules.floor:
        return STOP_LOSS
    if player.rounds == rules.rounds:
        return ROUNDS
    if rules.overrun == STOP and overruns(player, rules):
        return RUIN if player.wanted > player.bankroll // rules.unit else TABLE_MAX
    return PLAYING
