"""The options that give systems of the user's own, and the names that pick among all systems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from .._game.catalogue import catalogue
from .._game.systems import System, find_system, systems
from .._studies.systems.system_file import load_systems
from .._support.checks import shown
from .bet_options import BetOptions
from .near_misses import advice_on_system
from .options import numbers, option

_PANEL = "Your own system"


@dataclass(frozen=True)
class SystemOptions:
    on_loss: Annotated[
        list[str] | None,
        option("1,2,4,8", "Stakes: the next after a loss, the first after a win.", panel=_PANEL),
    ] = None
    on_win: Annotated[
        list[str] | None,
        option("1,3,2,6", "Stakes: the next after a win, the first after a loss.", panel=_PANEL),
    ] = None
    share: Annotated[
        list[str] | None, option("1%", "Stake this share of the bankroll.", panel=_PANEL)
    ] = None
    file: Annotated[
        Path | None, option("FILE", "A TOML file of systems.", "--systems", panel=_PANEL)
    ] = None

    def read(self, names: Sequence[str], choice: BetOptions) -> list[System]:
        """The systems that are named, or else the file's; and then those that options spell out."""
        changed = [bet for bet in choice.read()[0].values() if bet != catalogue.get(bet.name)]
        filed = load_systems(self.file, bets=changed) if self.file else {}
        known = {**systems, **filed}
        if list(names) == ["all"] and "all" not in known:
            named = list(known.values())
        else:
            named = [_find(name, known) for name in dict.fromkeys(names or filed)]
        spelled_out = list(self._spelled_out())
        for name in {each.name for each in named} & {each.name for each in spelled_out}:
            raise ValueError(f"an option's system is named {name!r}; rename the one in {self.file}")
        if not named and not spelled_out:
            raise ValueError(
                f"name a system ({', '.join(systems)}, or all), or give your own stakes, "
                "as in --on-loss 1,2,4,8"
            )
        return named + spelled_out

    def _spelled_out(self) -> Iterator[System]:
        for name, stakes in _named("on-loss", self.on_loss):
            yield System(name, on_loss=numbers(stakes, "--on-loss"))
        for name, stakes in _named("on-win", self.on_win):
            yield System(name, on_win=numbers(stakes, "--on-win"))
        for name, share in _named("share", self.share):
            yield System(name, share=share)


def _named(name: str, values: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    """A system has its option's name. A repeated option gives share-1, share-2 and so on."""
    given = values or []
    for place, value in enumerate(given, 1):
        yield (name if len(given) == 1 else f"{name}-{place}"), value


def _find(name: str, known: Mapping[str, System]) -> System:
    try:
        return find_system(name, known)
    except ValueError:
        if advice := advice_on_system(name):
            raise ValueError(f"unknown system {shown(name)}: it {advice}") from None
        raise
