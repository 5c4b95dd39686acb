# How a win or a loss moves a system on: the mirror of the progressions in _game/systems.py.
from libc.stdint cimport int64_t

from .bettor cimport DALEMBERT, LABOUCHERE, LINE_ROOM, MACHINE, OSCAR, bettor

ctypedef struct progression:
    int rule, longest_line
    # A machine has rows of 4: the stake, and the next step after a loss, a push and a win.
    # Labouchere has one row, its first line.
    const int64_t *steps
    Py_ssize_t width  # of a row


cdef inline void restart(bettor *player, const progression *system) noexcept nogil:
    cdef int64_t *line = player.line
    cdef Py_ssize_t at
    player.place, player.wanted = system.rule == OSCAR, 1
    if system.rule == MACHINE:
        player.wanted = system.steps[0]
    elif system.rule == LABOUCHERE:
        player.length = system.width
        for at in range(player.length):
            line[at] = system.steps[at]
        player.wanted = line[0] + line[player.length - 1]


cdef inline void advance(
    bettor *player, const progression *system, bint won, int64_t placed
) noexcept nogil:
    cdef int64_t *line = player.line
    if system.rule == MACHINE:
        player.place = system.steps[4 * player.place + 1 + 2 * won]
        player.wanted = system.steps[4 * player.place]
    elif system.rule == DALEMBERT:
        player.wanted = max(placed + 1 - 2 * won, 1)
    elif system.rule == OSCAR:
        player.place += placed - 2 * won * placed
        if player.place <= 0:
            restart(player, system)
        elif won:
            player.wanted = min(placed + 1, player.place)
    else:
        # Wins come at random, so this does without a branch on them.
        line[(player.place + player.length) & (LINE_ROOM - 1)] = placed
        player.place += won
        player.length += 1 - 3 * won
        if player.length <= 0:
            restart(player, system)
            return
        if player.length > system.longest_line:
            player.length -= 1
            line[(player.place + player.length - 1) & (LINE_ROOM - 1)] += placed
        player.wanted = line[player.place & (LINE_ROOM - 1)] + (player.length > 1) * (
            line[(player.place + player.length - 1) & (LINE_ROOM - 1)]
        )
