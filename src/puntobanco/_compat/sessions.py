"""How a Session and a System are pickled, so that no release ignores a hard stop or a share.

Releases 1.0.0 and 1.1.0 would open a pickle with either in its state. So such an object is pickled
as a call with that argument, which they refuse. Any other is pickled as they did it.
"""

import copyreg
import functools
from typing import Any

from .._game.money import written
from .._game.session import Session
from .._game.systems import System
from .procedures import NEW_OBJECT


def _reduce_session(session: Session) -> tuple[Any, ...]:
    if not session.hard_stop:
        return NEW_OBJECT, (Session,), vars(session)
    return functools.partial(Session, **vars(session)), ()


def _reduce_system(system: System) -> tuple[Any, ...]:
    if system._share is None:
        return NEW_OBJECT, (System,), vars(system)
    make = functools.partial(System, system.name, share=f"{written(100 * system._share)}%")
    return make, (), {"_chooser": system._chooser}


copyreg.pickle(Session, _reduce_session)
copyreg.pickle(System, _reduce_system)
