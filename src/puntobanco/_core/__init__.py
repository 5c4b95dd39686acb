"""Cython and C over plain arrays. The engine checks every argument first."""
