"""How today's code asks for stored data in today's form. The migrations are all in `_compat`."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

# What is stored: an object's pickled state; a checkpoint's settings or tally; or the job that a
# run with suggested settings must take over from its checkpoint.
Part: TypeAlias = Literal["pickle", "settings", "tally", "suggested job"]
Migration = TypeVar("Migration", bound=Callable[..., Any])

_MIGRATIONS: dict[tuple[type, Part], Callable[..., Any]] = {}


def migration(kind: type, part: Part) -> Callable[[Migration], Migration]:
    """Register a function that takes this part as any release stored it, and returns today's."""

    def register(function: Migration) -> Migration:
        _MIGRATIONS[kind, part] = function
        return function

    return register


def migrated(kind: type, part: Part, stored: Any, *context: Any) -> Any:
    for base in kind.__mro__:
        if (base, part) in _MIGRATIONS:
            return _MIGRATIONS[base, part](stored, *context)
    return stored


def check_version(what: str, version: int, latest: int) -> None:
    if version > latest:
        raise ValueError(f"{what} of version {version} needs a newer puntobanco")


class MigratedPickle:
    """A base for a class whose pickles of an earlier release need a migration."""

    def __setstate__(self, state: Any) -> None:
        vars(self).update(migrated(type(self), "pickle", state))
