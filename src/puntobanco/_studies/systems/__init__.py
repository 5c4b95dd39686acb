"""What a betting system does, over many sessions."""

from . import picture as picture  # registers it with `plot`
