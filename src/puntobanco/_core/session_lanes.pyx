"""Hands betting sessions to a kernel's lanes for a shoe, and takes them back.

Lanes keep money in floats, which are exact for whole numbers under 2^24. This module sets the
limits that keep every amount under that. A session outside them stays with sessions.pyx.
"""
cimport cython
from libc.stdlib cimport llabs

from .bettor cimport *
from .kernel cimport PB_NO_ROUND, pb_sessions, pb_table

cdef enum:
    EXACT = 1 << 24
    MAX_BYTE = 255
    MAX_TWO_BYTES = 65535
    MAX_GRAIN = 1 << 28  # so that an amount in ticks fits a double
    MAX_STEPS = 64  # of a machine. A session on a later step is not played in lanes
    MAX_LINE = 128  # the same, for the numbers in Labouchere's line


@cython.final
cdef class SessionLanes:
    """One strategy's sessions, on its chooser's shoes. One thread may use it at a time."""

    def __cinit__(self, Chooser chooser, const int64_t[:, ::1] steps):
        self.chooser, self.steps = chooser, steps

    cdef bint prepare(self, const session_rules *rules) except -1:
        """Returns whether lanes can play the strategy. If not, no other method may be called."""
        cdef Chooser chooser = self.chooser
        cdef Py_ssize_t windows = chooser.dealer.procedure.windows, lanes = chooser.dealer.lanes
        cdef Py_ssize_t plane = (windows + 1) * lanes, room = 0, at
        self.rules = rules[0]
        if chooser.by_award:
            return False  # so below, no bet has a fee, and `unit_cost` is the unit
        if chooser.others.shape[0] or chooser.units.shape[1] > PB_LANE_BETS:
            return False
        if chooser.largest.total > MAX_BYTE:
            return False
        if chooser.moves is not None and 4 * chooser.moves.shape[0] > MAX_BYTE:
            return False
        if rules.rule == LABOUCHERE:
            if self.steps.shape[1] != PB_FIRST_LINE or rules.longest_line < MAX_LINE + windows:
                return False
            room = PB_LINE_START + MAX_LINE + (PB_FIRST_LINE + 1) * (windows + 1)

        self.memory = Memory(sizeof(lane_sessions) + lanes * room * sizeof(float) + 4 * plane)
        cdef lane_sessions *s = <lane_sessions *>self.memory.at
        self.lanes, s.lines, s.line_room = s, <float *>(s + 1), room
        self.classes = <uint8_t *>(s.lines + lanes * room)
        s.classes, s.choices = self.classes, self.classes + plane
        s.rounds_left, s.steps = self.classes + 2 * plane, self.classes + 3 * plane
        s.outcomes, s.windows = chooser.dealer.planes.outcomes, windows
        s.rule, s.overrun, s.bets = rules.rule, rules.overrun, chooser.units.shape[1]
        s.road, s.first_stake = chooser.road, 1
        if chooser.moves is not None:
            s.moves.size = 4 * chooser.moves.shape[0]
            for at in range(s.moves.size):
                s.moves.at[at] = chooser.moves[at // 4, at % 4]
        if not (self.tabulate_turns() and self.set_limits()):
            return False
        if rules.rule == MACHINE:
            self.tabulate_machine()
        elif rules.rule == LABOUCHERE:
            for at in range(PB_FIRST_LINE):
                s.first_line[at] = self.steps[0, at]
            s.first_stake = s.first_line[0] + s.first_line[PB_FIRST_LINE - 1]
        return s.first_stake < s.too_large

    cdef bint tabulate_turns(self) noexcept:
        """Sort rounds into classes, and list each choice's nets. Returns whether they fit."""
        cdef Chooser chooser = self.chooser
        cdef lane_sessions *s = self.lanes
        cdef const pb_table *table = chooser.tables[0]
        cdef Py_ssize_t choices = chooser.units.shape[0], classes = 0, code, key, at, choice, bet
        cdef uint8_t key_of[256]  # by class, one of its keys
        cdef int64_t net
        for code in range(PB_NO_ROUND):
            key, at = code if table.depth else table.entries[code], 0
            while at < classes and not alike(chooser, key, key_of[at]):
                at += 1
            self.class_of[code] = at
            if at == classes:
                key_of[at], classes = key, classes + 1
                if choices * classes > MAX_BYTE:
                    return False
                append(&s.winner, chooser.winner_of[key])

        self.grain = self.rules.unit_cost
        for choice in range(choices):
            for at in range(classes):
                self.grain = common_divisor(self.grain, llabs(chooser.net_of[choice, key_of[at]]))
        if self.grain > MAX_GRAIN or self.rules.unit_cost // self.grain > MAX_TWO_BYTES:
            return False

        s.simple = s.overrun == CAP and choices == s.bets == chooser.sizes[0].total == 1
        append_turn(s, 0)
        for choice in range(choices):
            append(&s.first_turn, s.result.size)
            append(&s.total, chooser.sizes[choice].total)
            append(&s.top, chooser.sizes[choice].top)
            for bet in range(s.bets):
                append(&s.units[bet], chooser.units[choice, bet])
            for at in range(classes):
                net = chooser.net_of[choice, key_of[at]]
                if -net > chooser.sizes[choice].total * self.rules.unit_cost:
                    return False  # since the bankroll could fall below 0
                if llabs(net // self.grain) > PB_NET_BIAS:
                    return False
                append_turn(s, net // self.grain)
        return True

    cdef bint set_limits(self) noexcept:
        """Returns whether a session's first bankroll is within them."""
        cdef lane_sessions *s = self.lanes
        cdef const session_rules *rules = &self.rules
        cdef int64_t total = self.chooser.largest.total, unit = rules.unit_cost // self.grain
        cdef int64_t swing = total * unit  # the most that a stake of 1 costs or wins
        cdef Py_ssize_t turn
        for turn in range(s.result.size):
            swing = max(swing, s.net_low.at[turn] + 256 * s.net_high.at[turn] - PB_NET_BIAS)
            s.simple &= s.net_high.at[turn] == PB_NET_BIAS // 256 and s.net_low.at[turn] > 0
        s.simple &= rules.largest_stake > 0

        # Neither one round's win nor a shoe's stakes may pass half of what is exact.
        cdef int64_t too_large = min(256 * PB_HALTS, EXACT // 2 // max(swing, total * s.windows))
        too_large = min(too_large, rules.safe_stake // total)
        self.odd_ticks = rules.bankroll % self.grain
        cdef int64_t goal = (rules.goal - self.odd_ticks + self.grain - 1) // self.grain
        cdef int64_t lowest = max(rules.floor + 1, rules.unit_cost)
        s.low = min((lowest - self.odd_ticks + self.grain - 1) // self.grain - 1, EXACT)
        s.high = min(goal, EXACT - too_large * swing)
        s.unit, s.too_large, self.too_large = unit, too_large, too_large
        s.largest_stake = min(rules.largest_stake, MAX_TWO_BYTES * MAX_BYTE)
        return too_large > 0 and rules.bankroll // self.grain < <int64_t>s.high

    cdef void tabulate_machine(self) noexcept:
        """A lane halts on a step whose stake is too large, or that could lead out of the tables."""
        cdef lane_sessions *s = self.lanes
        cdef Py_ssize_t size = min(self.steps.shape[0], MAX_STEPS), step
        cdef int64_t stake, loss, win
        while size > 1 and self.steps[size - 1, 0] >= self.too_large:
            size -= 1
        for step in range(size):
            stake, loss, win = self.steps[step, 0], self.steps[step, 1], self.steps[step, 3]
            if stake >= self.too_large or max(loss, win) >= size:
                stake, loss, win = 256 * PB_HALTS, step, step
            s.simple &= stake > 0
            append(&s.stake_low, stake % 256)
            append(&s.stake_high, stake // 256)
            append(&s.after_loss, loss)
            append(&s.after_win, win)
        s.first_stake = s.stake_low.at[0] + 256 * s.stake_high.at[0]

    cdef bint play(self, const bettor *seats, Py_ssize_t playing) noexcept nogil:
        """Play the shoes that are dealt, a lane a seat. Returns False if none was played."""
        cdef Py_ssize_t lanes = self.chooser.dealer.lanes, taken = 0, lane
        if self.lanes.declined:
            return False
        for lane in range(lanes):
            if lane < playing and self.take(lane, &seats[lane]):
                taken += 1
            else:
                self.lanes.bankroll[lane], self.lanes.rounds_left[lane] = 0, 0
        if not fill_enough_lanes(taken, lanes):
            return False

        cdef const uint8_t *codes = self.lanes.outcomes
        if self.chooser.tables[0].depth:
            codes = self.chooser.dealer.look_up(self.chooser.tables[0])
        self.chooser.dealer.kernel.translate(
            self.class_of, codes, self.classes, self.lanes.windows * lanes
        )
        if self.chooser.count is not None:
            self.chooser.find_slots(self.lanes.choices)
        self.chooser.dealer.kernel.play_sessions(<pb_sessions *>self.lanes)
        return not self.lanes.declined

    cdef bint take(self, Py_ssize_t lane, const bettor *player) noexcept nogil:
        """Copy a session to its lane. Returns whether it fits."""
        cdef lane_sessions *s = self.lanes
        cdef double grain = self.grain
        if player.peak >= EXACT * self.grain or player.wanted >= self.too_large:
            return False
        if s.rule in (DALEMBERT, OSCAR) and player.wanted + s.windows >= self.too_large:
            return False  # since their stakes rise by at most 1 a round
        if s.rule == MACHINE:
            if player.place >= s.after_win.size:
                return False
            s.steps[lane] = player.place
        elif s.rule == OSCAR:
            if player.place >= EXACT // 2:
                return False
            s.place[lane] = player.place
        elif s.rule == LABOUCHERE and not self.take_line(lane, player):
            return False
        s.bankroll[lane] = (player.bankroll - self.odd_ticks) / grain
        s.peak[lane] = (player.peak - self.odd_ticks) / grain
        s.drawdown[lane] = player.drawdown / grain
        s.wanted[lane] = player.wanted
        s.rounds_left[lane] = min(self.rules.rounds - player.rounds, MAX_BYTE)
        s.state[lane] = 0 if self.chooser.forgets else player.state
        return True

    cdef bint take_line(self, Py_ssize_t lane, const bettor *player) noexcept nogil:
        cdef lane_sessions *s = self.lanes
        cdef float *row = s.lines + lane * s.line_room
        cdef int64_t number
        cdef Py_ssize_t at
        if player.length > MAX_LINE:
            return False
        for at in range(player.length):
            number = player.line[(player.place + at) & (LINE_ROOM - 1)]
            if number > MAX_TWO_BYTES:
                return False
            row[PB_LINE_START + at] = number
        for at in range(PB_FIRST_LINE):
            row[PB_LINE_START + player.length + at] = s.first_line[at]
        row[PB_ZERO_CELL] = 0
        s.place[lane], s.line_end[lane] = PB_LINE_START, PB_LINE_START + player.length
        return True

    cdef Py_ssize_t give_back(self, Py_ssize_t lane, bettor *player) noexcept nogil:
        """Bring a session up to date with its lane. Returns the rounds that the lane played."""
        cdef lane_sessions *s = self.lanes
        cdef Py_ssize_t halted = <int>s.passed[lane] * self.chooser.dealer.lanes + lane, at
        cdef Py_ssize_t rounds = s.rounds_left[lane] - s.rounds_left[halted]
        cdef const float *line
        if rounds == 0:
            return 0
        player.bankroll = <int64_t>s.bankroll[lane] * self.grain + self.odd_ticks
        player.peak = <int64_t>s.peak[lane] * self.grain + self.odd_ticks
        player.drawdown = <int64_t>s.drawdown[lane] * self.grain
        player.wanted = <int64_t>s.wanted[lane]
        player.rounds += rounds
        player.row[BET] += rounds if s.simple else <int64_t>s.rounds_bet[lane]
        for at in range(s.bets):
            player.row[STAKED + at] += <int64_t>s.staked[at][lane]
        if s.rule == MACHINE:
            player.place = s.steps[halted]
            player.wanted = self.steps[player.place, 0]
        elif s.rule == OSCAR:
            player.place = <int64_t>s.place[lane]
        elif s.rule == LABOUCHERE:
            line = s.lines + lane * s.line_room + <int>s.place[lane]
            player.place, player.length = 0, <int>(s.line_end[lane] - s.place[lane])
            for at in range(player.length):
                player.line[at] = <int64_t>line[at]
        if self.finished(lane):
            player.state = s.state[lane]
        return rounds

    cdef bint finished(self, Py_ssize_t lane) noexcept nogil:
        """Whether a lane played its whole shoe."""
        cdef lane_sessions *s = self.lanes
        cdef Py_ssize_t end = s.windows * self.chooser.dealer.lanes + lane
        if s.rule == MACHINE and s.stake_high.at[s.steps[end]] == PB_HALTS:
            return False
        return s.passed[lane] == s.windows and s.rounds_left[end] > 0


cdef inline void append(pb_bytes *table, uint8_t entry) noexcept:
    table.at[table.size] = entry
    table.size += 1


cdef inline void append_turn(lane_sessions *s, int64_t net) noexcept:
    append(&s.net_low, (net + PB_NET_BIAS) % 256)
    append(&s.net_high, (net + PB_NET_BIAS) // 256)
    append(&s.result, PB_WIN if net > 0 else PB_LOSS if net < 0 else PB_PUSH)


cdef inline bint alike(Chooser chooser, Py_ssize_t key, Py_ssize_t other) noexcept:
    """Whether rounds with these two keys pay the same, and move the chooser in the same way."""
    cdef Py_ssize_t choice
    if chooser.road or chooser.moves is not None:
        if chooser.winner_of[key] != chooser.winner_of[other]:
            return False
    for choice in range(chooser.units.shape[0]):
        if chooser.net_of[choice, key] != chooser.net_of[choice, other]:
            return False
    return True


cdef inline int64_t common_divisor(int64_t a, int64_t b) noexcept:
    while b:
        a, b = b, a % b
    return a
