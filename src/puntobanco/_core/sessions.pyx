"""Betting sessions: the mirror of play_session in _game/session.py.

Stakes are in units, and other money in ticks: fractions of a unit that make every pay whole.
A kernel's lanes play most rounds (see session_lanes.pyx). The code here ends every session, and
plays the rounds that lanes cannot, such as those of bets with fees, multipliers or offers,
and those of a share of the bankroll (see shares.pxd).
"""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from .bettor cimport *
from .choosers cimport Chooser, Given, Turns, wager_size
from .dealer cimport Dealer, Memory, flag
from .progressions cimport advance, progression, restart
from .session_lanes cimport SessionLanes, fill_enough_lanes
from .shares cimport play_share

# The codes of bettor.pxd, by the game's names for them.
RULES = {
    "machine": MACHINE,
    "dalembert": DALEMBERT,
    "labouchere": LABOUCHERE,
    "oscar": OSCAR,
    "share": SHARE,
}
OVERRUNS = {"cap": CAP, "reset": RESET, "stop": STOP}
ENDINGS = {
    "goal": GOAL,
    "ruin": RUIN,
    "stop-loss": STOP_LOSS,
    "round-limit": ROUNDS,
    "table-max": TABLE_MAX,
    "idle": IDLE,
}

cdef enum:
    MAX_CHOICES = 4097
    STAKE_BITS = 52  # which hold all the stakes of a shoe

cdef int64_t TICK_LIMIT = (<int64_t>1) << 61  # a session that passes this ends as TOO_LARGE
MAX_TICKS = TICK_LIMIT
STILL_PLAYING = PLAYING
SHARE_TOO_LARGE = STAKE_TOO_LARGE

COLUMNS = {
    "bankroll": BANKROLL,
    "peak": PEAK,
    "rounds": PLAYED,
    "rounds_bet": BET,
    "drawdown": DRAWDOWN,
    "ending": ENDING,
}

# Four rounds of a machine on one bet, by its step and their lines. Amounts are from the first.
ctypedef struct four_rounds:
    int64_t least  # the smallest bankroll with which no limit applies, but for the goal
    int64_t net, lowest, highest, drawdown, staked
    int64_t place  # the step after them
    int64_t bet  # the rounds with a stake


@cython.final
cdef class Sessions:
    """Plays one system, at so many seats at once. One thread may use it at a time."""

    cdef session_rules rules
    cdef progression system
    cdef const int64_t[:, ::1] steps  # kept while `system` points into it
    cdef Memory memory, lines
    cdef bettor *seats
    cdef int64_t[:, ::1] results  # kept while the seats point into it
    # By choice, in the shoe in hand: the system's stakes, and above them how many were not 0.
    cdef uint64_t placed[MAX_CHOICES]
    cdef readonly int64_t rounds_in_lanes  # of all the rounds played so far

    def __cinit__(self, dict rules, const int64_t[:, ::1] steps, Py_ssize_t seats):
        cdef Py_ssize_t room, seat
        self.rules, self.steps = rules, steps
        self.system = progression(
            self.rules.rule, self.rules.longest_line, &steps[0, 0], steps.shape[1]
        )
        room = LINE_ROOM if self.rules.rule == LABOUCHERE else 0
        self.memory = Memory(seats * sizeof(bettor))
        self.lines = Memory(seats * room * sizeof(int64_t))
        self.seats = <bettor *>self.memory.at
        for seat in range(seats):
            self.seats[seat].line = <int64_t *>self.lines.at + seat * room

    def run(
        self,
        Chooser chooser,
        const int64_t[:, :, ::1] four_round_table,
        uint64_t first,
        int64_t[:, ::1] results,
        const uint8_t[::1] stop,
    ):
        """A row of zeros for each session from `first` on, which is kept up to date as it goes.

        It needs a seat a lane. Once every session has begun, spare lanes deal ahead for them.
        """
        cdef Py_ssize_t begun = 0, playing = 0, lane, seat, first_round
        cdef bint in_lanes, shoes_read
        cdef Dealer dealer = chooser.dealer
        cdef bettor ended
        cdef flag stopped = &stop[0]
        cdef bettor *player
        cdef SessionLanes lanes = None
        if fill_enough_lanes(results.shape[0], dealer.lanes):
            lanes = SessionLanes(chooser, self.steps)
            if not lanes.prepare(&self.rules):
                lanes = None
        with nogil:
            while (playing or begun < results.shape[0]) and not stopped[0]:
                while playing < dealer.lanes and begun < results.shape[0]:
                    self.begin(&self.seats[playing], first + begun, &results[begun, 0])
                    begun += 1
                    playing += 1
                for lane in range(playing):
                    dealer.indices[lane] = self.seats[lane].shoe
                for lane in range(playing, dealer.lanes):
                    dealer.indices[lane] = dealer.indices[lane - playing] + 1
                dealer.shuffle()
                dealer.deal()
                in_lanes = lanes is not None and lanes.play(self.seats, playing)
                shoes_read = False
                for lane in range(dealer.lanes):
                    player = &self.seats[lane if lane < playing else lane % playing]
                    if player.ending != PLAYING:
                        continue
                    first_round = 0
                    if in_lanes and lane < playing:
                        first_round = lanes.give_back(lane, player)
                        self.rounds_in_lanes += first_round
                    if first_round:
                        self.check_limits(player)
                        if player.ending != PLAYING or lanes.finished(lane):
                            self.end_shoe(player, first_round, chooser.units.shape[1])
                            continue
                    if not shoes_read:
                        chooser.read_shoes()
                        shoes_read = True
                    if four_round_table is not None and first_round == 0:
                        first_round = self.play_in_fours(
                            player, <const four_rounds *>&four_round_table[0, 0, 0],
                            chooser.row(0, lane), dealer.rounds_in(lane),
                        )
                    chooser.choose(lane, first_round, &player.state)
                    if self.rules.rule == SHARE:
                        self.play_share_shoe(player, chooser)
                    else:
                        self.play_shoe(player, chooser, first_round)
                for seat in range(playing - 1, -1, -1):
                    if self.seats[seat].ending != PLAYING:
                        playing -= 1
                        ended = self.seats[seat]
                        self.seats[seat], self.seats[playing] = self.seats[playing], ended

    def seat(self, uint64_t first, int64_t[:, ::1] results):
        """As `run`, but with a seat for every session, and shoes that come by `play`."""
        cdef Py_ssize_t row
        self.results = results
        for row in range(results.shape[0]):
            self.begin(&self.seats[row], first + row, &results[row, 0])

    def play(self, Given given, const Py_ssize_t[::1] seats):
        """Each shoe is the next of the session at its seat, unless that has ended."""
        cdef Py_ssize_t shoe
        with nogil:
            for shoe in range(seats.shape[0]):
                if self.seats[seats[shoe]].ending == PLAYING:
                    given.choose(shoe)
                    if self.rules.rule == SHARE:
                        self.play_share_shoe(&self.seats[seats[shoe]], given)
                    else:
                        self.play_shoe(&self.seats[seats[shoe]], given, 0)

    cdef void begin(self, bettor *player, uint64_t session, int64_t *row) noexcept nogil:
        cdef int64_t *line = player.line
        memset(player, 0, sizeof(bettor))
        player.bankroll = player.peak = self.rules.bankroll
        player.ending, player.line, player.row, player.shoe = PLAYING, line, row, session << 32
        row[ENDING] = PLAYING
        restart(player, &self.system)

    cdef Py_ssize_t play_in_fours(
        self, bettor *player, const four_rounds *table, const uint8_t *lines, Py_ssize_t rounds
    ) noexcept nogil:
        """Play four rounds at a time, for as long as no limit can apply. Returns how many."""
        cdef int64_t bankroll = player.bankroll, peak = player.peak, drawdown = player.drawdown
        cdef int64_t place = player.place, staked = 0, bet = 0
        cdef Py_ssize_t number = 0
        cdef const uint8_t *four
        cdef const four_rounds *ahead
        rounds = min(rounds, self.rules.rounds - player.rounds - 1)
        while number + 4 <= rounds:
            four = lines + number
            ahead = table + 256 * place + (64 * four[0] + 16 * four[1] + 4 * four[2] + four[3])
            if bankroll < ahead.least or bankroll + ahead.highest >= self.rules.goal:
                break
            drawdown = max(drawdown, ahead.drawdown, peak - bankroll - ahead.lowest)
            peak = max(peak, bankroll + ahead.highest)
            bankroll, staked, place = bankroll + ahead.net, staked + ahead.staked, ahead.place
            bet += ahead.bet
            number += 4
        player.bankroll, player.peak, player.drawdown = bankroll, peak, drawdown
        player.place, player.wanted = place, self.steps[place, 0]
        player.rounds += number
        player.row[STAKED] += staked
        player.row[BET] += bet
        return number

    cdef void play_shoe(self, bettor *seat, Turns turns, Py_ssize_t first) noexcept nogil:
        """Play the shoe in hand, from round `first` on."""
        cdef bettor player = seat[0]
        cdef session_rules rules = self.rules
        cdef Py_ssize_t number = first
        # Up to this stake, only the bankroll can limit a wager, and it needs `cost` a unit.
        cdef int64_t free = min(
            rules.largest_stake // turns.largest.top, rules.safe_stake // turns.largest.total
        )
        cdef int64_t cost = turns.largest.cost
        cdef bint within

        while number < turns.rounds and player.ending == PLAYING:
            within = player.wanted <= free and player.wanted * cost <= player.bankroll
            if within and rules.rule == MACHINE and not turns.by_award:
                number = self.play_within_limits(&player, turns, number, free, cost)
            else:
                self.play_round(&player, turns, number, within)
                if player.ending != PLAYING:
                    break
                number += 1
            self.check_limits(&player)

        self.add_stakes(&player, turns)
        self.end_shoe(&player, number, turns.units.shape[1])
        seat[0] = player

    cdef void play_share_shoe(self, bettor *player, Turns turns) noexcept nogil:
        """Play the whole shoe in hand: neither lanes nor the table of four rounds take a share."""
        cdef Py_ssize_t rounds = play_share(player, &self.rules, turns)
        if player.ending == PLAYING:
            player.ending = ending_of(player, &self.rules)
        self.end_shoe(player, rounds, turns.units.shape[1])

    cdef inline void check_limits(self, bettor *player) noexcept nogil:
        """After a round: end the session, or start the system again, if a limit calls for it."""
        player.ending = ending_of(player, &self.rules)
        if self.rules.overrun == RESET and overruns(player, &self.rules):
            restart(player, &self.system)

    cdef inline void end_shoe(
        self, bettor *player, Py_ssize_t rounds, Py_ssize_t bets
    ) noexcept nogil:
        """Bring a session's row up to date, after it played so many rounds of a shoe."""
        cdef Py_ssize_t bet
        for bet in range(bets):
            if player.row[STAKED + bet] >= TICK_LIMIT:
                player.ending = TOO_LARGE
        player.idle = 0 if player.row[BET] > player.bet else player.idle + rounds
        player.shoe, player.bet = player.shoe + 1, player.row[BET]
        if player.ending == PLAYING and player.idle >= self.rules.idle_rounds:
            player.ending = IDLE
        if player.ending == PLAYING and player.shoe << 32 == 0:
            player.ending = TOO_LARGE  # the next shoe is another session's
        if player.ending == RUIN and self.rules.reserve:
            player.ending = STOP_LOSS
        player.row[BANKROLL] = player.bankroll + self.rules.reserve
        player.row[PEAK] = player.peak + self.rules.reserve
        player.row[PLAYED], player.row[DRAWDOWN] = player.rounds, player.drawdown
        player.row[ENDING] = player.ending

    cdef inline void add_stakes(self, bettor *player, Turns turns) noexcept nogil:
        cdef Py_ssize_t choice, bet
        cdef uint64_t placed
        for choice in range(turns.first_choice, turns.first_choice + turns.open_choices):
            placed = self.placed[choice - turns.first_choice]
            self.placed[choice - turns.first_choice] = 0
            if turns.sizes[choice].total:
                player.row[BET] += placed >> STAKE_BITS
                placed &= (<uint64_t>1 << STAKE_BITS) - 1
                for bet in range(turns.units.shape[1]):
                    player.row[STAKED + bet] += placed * turns.units[choice, bet]

    cdef inline int64_t allowed(self, bettor *player, wager_size size) noexcept nogil:
        """The system's stake, when a limit may apply. This may end the session."""
        if size.total == 0 or player.wanted == 0:
            return 0
        cdef int64_t affordable = player.bankroll // size.cost
        cdef int64_t most = min(affordable, self.rules.largest_stake // size.top)
        cdef int64_t least = player.wanted if self.rules.overrun == STOP else 1
        if least > most:
            player.ending = RUIN if least > affordable else TABLE_MAX
            return 0
        if player.wanted > most and self.rules.overrun == RESET:
            restart(player, &self.system)
        if min(player.wanted, most) * size.total > self.rules.safe_stake:
            player.ending = TOO_LARGE
        return min(player.wanted, most)

    cdef inline void play_round(
        self, bettor *player, Turns turns, Py_ssize_t number, bint within
    ) noexcept nogil:
        cdef int64_t stake = player.wanted, net, before_fees
        cdef Py_ssize_t choice = turns.choices[number]
        if not within:
            stake = self.allowed(player, turns.sizes[turns.first_choice + choice])
            if player.ending != PLAYING:
                return
        if turns.by_award:
            net = settle_by_award(player, turns, number, stake, &before_fees)
        else:
            net = before_fees = turns.net[number]
            self.placed[choice] += stake + (<uint64_t>(stake > 0) << STAKE_BITS)
        player.bankroll += stake * net
        player.rounds += 1
        player.peak = max(player.peak, player.bankroll)
        player.drawdown = max(player.drawdown, player.peak - player.bankroll)
        if before_fees:
            advance(player, &self.system, before_fees > 0, stake)

    cdef inline Py_ssize_t play_within_limits(
        self, bettor *player, Turns turns, Py_ssize_t number, int64_t free, int64_t cost
    ) noexcept nogil:
        """As `play_round` for a machine, again and again until a limit may apply. Returns the next.

        No branch depends on who won, since that could not be predicted.
        """
        cdef const int64_t *steps = &self.steps[0, 0]
        cdef const int64_t *nets = turns.net
        cdef const int32_t *choices = turns.choices
        cdef uint64_t *placed = self.placed
        cdef int64_t bankroll = player.bankroll, peak = player.peak, drawdown = player.drawdown
        cdef int64_t stake = player.wanted, place = player.place, net
        cdef int64_t low = max(self.rules.floor + 1, self.rules.unit_cost)
        cdef uint64_t span = self.rules.goal - low
        cdef Py_ssize_t first = number
        cdef Py_ssize_t end = number + min(turns.rounds - number, self.rules.rounds - player.rounds)
        while True:
            net = nets[number]
            placed[choices[number]] += stake + (<uint64_t>(stake > 0) << STAKE_BITS)
            bankroll += stake * net
            peak = max(peak, bankroll)
            drawdown = max(drawdown, peak - bankroll)
            place = (steps + 2 + (net > 0) - (net < 0))[4 * place]
            stake = steps[4 * place]
            number += 1
            if number == end or <uint64_t>(bankroll - low) >= span:
                break
            if stake > free or stake * cost > bankroll:
                break
        player.bankroll, player.peak, player.drawdown = bankroll, peak, drawdown
        player.wanted, player.place = stake, place
        player.rounds += number - first
        return number


cdef inline int64_t settle_by_award(
    bettor *player, Turns turns, Py_ssize_t number, int64_t stake, int64_t *before_fees
) noexcept nogil:
    """Add a round's wagers to the session's row, leaving out the bets that were not offered.

    Returns what they net for a system's stake of 1, and sets the same amount before their fees.
    """
    cdef const int64_t *units = &turns.units[turns.first_choice + turns.choices[number], 0]
    cdef int64_t net = 0, fees = 0, made = 0
    cdef Py_ssize_t bet, award
    for bet in range(turns.units.shape[1]):
        award = turns.awards[bet * turns.awards_apart + number]
        if award != turns.no_wager[bet]:
            net += units[bet] * turns.pays[bet, award]
            fees += units[bet] * turns.fees[bet]
            made += units[bet]
            player.row[STAKED + bet] += stake * units[bet]
    player.row[BET] += stake > 0 and made > 0
    before_fees[0] = net + fees
    return net


cdef inline bint overruns(const bettor *player, const session_rules *rules) noexcept nogil:
    return player.wanted > min(rules.largest_stake, player.bankroll // rules.unit_cost)


cdef inline int ending_of(const bettor *player, const session_rules *rules) noexcept nogil:
    if player.bankroll >= TICK_LIMIT:
        return TOO_LARGE
    if player.bankroll >= rules.goal:
        return GOAL
    if player.bankroll < rules.unit_cost:
        return RUIN
    if player.bankroll <= rules.floor:
        return STOP_LOSS
    if player.rounds == rules.rounds:
        return ROUNDS
    if rules.overrun == STOP and overruns(player, rules):
        return RUIN if player.wanted > player.bankroll // rules.unit_cost else TABLE_MAX
    return PLAYING
