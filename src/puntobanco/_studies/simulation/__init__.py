"""Many shoes, tallied."""

from . import display as display  # which registers how a Simulation is shown
