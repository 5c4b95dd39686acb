"""Choosing a kernel."""

import os

from .._core import dealer as core
from .._support.checks import shown


def kernels() -> tuple[str, ...]:
    """The names of the kernels that this CPU can run, best first.

    A kernel is the core as compiled for one instruction set, and all give the same results. The
    first is used, unless the environment variable `PUNTOBANCO_KERNEL` names another.
    """
    return core.KERNELS


def chosen_kernel() -> str:
    usable = kernels()
    name = os.environ.get("PUNTOBANCO_KERNEL") or usable[0]
    if name not in usable:
        raise ValueError(
            f"PUNTOBANCO_KERNEL={shown(name)} is not a kernel that this CPU can run; "
            f"use one of {', '.join(usable)}"
        )
    return name
