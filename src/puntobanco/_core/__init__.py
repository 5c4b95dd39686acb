"""Cython and C over plain arrays, in a module for each job.

The engine checks every argument and allocates every output. No loop here holds the GIL, and
none can fail except by a stated return value. A `stop` is one byte that another thread sets to
make a loop return early; its output is then incomplete, and the caller throws it away.
"""
