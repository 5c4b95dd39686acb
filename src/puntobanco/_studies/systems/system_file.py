"""`load_systems`: betting systems and their choosers from a TOML file."""

import functools
from collections.abc import Mapping
from typing import Any

from ..._engine.pricing.tables.bet_file import read_bets
from ..._game.bets import Bet
from ..._game.catalogue import BetsLike, catalogue, find_bet, find_bets
from ..._game.choosers import Chooser, Ramp, find_chooser
from ..._game.systems import System, find_system
from ..._support.atomic import PathLike
from ..._support.checks import about, checked_table
from ..._support.definitions import load

_CHOOSER_KEYS = ("bet", "when", "tags", "ramp")
_STAKING_KEYS = ("states", "on_loss", "on_win", "share", "like")


def load_systems(path: PathLike, *, bets: BetsLike = ()) -> dict[str, System]:
    """The betting systems of a TOML file, by name.

    Args:
        path: A file with a table `[systems.NAME]` for each.
        bets: Bets that the file's choosers may name, beside the catalogue's and the file's own.
    """

    @functools.cache  # only a system with a chooser needs the file's bets to be right
    def known() -> dict[str, Bet]:
        given = {bet.name: bet for bet in find_bets(bets)}
        return {**catalogue, **given, **read_bets(path, required=False)}

    def system(name: str, definition: object) -> System:
        with about(f"system {name!r}"):
            keys = checked_table(definition, (*_STAKING_KEYS, "start", *_CHOOSER_KEYS))
            staking = {key: keys[key] for key in (*_STAKING_KEYS, "start") if key in keys}
            if len(staking.keys() - {"start"}) != 1 or staking.keys() >= {"like", "start"}:
                given = f", not {' and '.join(staking)}" if staking else ""
                raise ValueError(
                    "give either states, on_loss, on_win, share, or "
                    f'like = "a system such as martingale"{given}'
                )
            like = find_system(keys["like"]) if "like" in keys else None
            chooser = _chooser(keys, known()) if keys.keys() & _CHOOSER_KEYS else None
        made = System._of(name, like._rule, like._steps) if like else None
        made = made or System(name, **staking)
        return made if chooser is None else made._with(chooser, made.name)

    return load(path, "system", system)


def _chooser(keys: Mapping[str, Any], known: Mapping[str, Bet]) -> Chooser[Bet]:
    given = keys.keys() & _CHOOSER_KEYS
    if given == {"bet", "tags", "ramp"}:
        ramp = Ramp(find_bet(keys["bet"], known), tags=keys["tags"], units=keys["ramp"])
        return find_chooser(ramp)
    if given not in ({"bet"}, {"when"}):
        raise ValueError("choose with bet alone, with when alone, or with bet, tags and ramp")
    return find_chooser(keys[given.pop()], known)
