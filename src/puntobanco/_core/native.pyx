"""The compiled core: one extension, in a file for each job.

The engine checks every argument and allocates every output. No loop here holds the GIL, and
none can fail except by a stated return value. A `stop` is one byte that another thread sets to
make a loop return early; its output is then incomplete, and the caller throws it away.
"""
cimport cython
from libc.math cimport llrint
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from .kernel cimport *

include "dealer.pxi"
include "rounds.pxi"
include "tally.pxi"
include "odds.pxi"
include "counting.pxi"
include "sessions.pxi"
