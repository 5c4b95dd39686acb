"""How a Procedure is pickled, so that no release takes one shoe for another.

Releases 1.0.0 and 1.1.0 would open a pickle with `remove`, `shuffle` or `continuous` in its state,
and ignore them. So such a procedure is pickled as a call with those arguments, which they refuse.
Any other is pickled as they did it; when it is opened, the class supplies the later defaults.
"""

import copyreg
import functools
from typing import Any

from .._game.procedure import Procedure, pack_procedure

NEW_OBJECT = Procedure().__reduce_ex__(2)[0]  # how pickle makes an instance without `__init__`


def _reduce(procedure: Procedure) -> tuple[Any, ...]:
    packed = pack_procedure(procedure)
    if packed.keys() == pack_procedure(Procedure()).keys():
        return NEW_OBJECT, (Procedure,), packed
    return functools.partial(Procedure, **packed), ()


copyreg.pickle(Procedure, _reduce)
