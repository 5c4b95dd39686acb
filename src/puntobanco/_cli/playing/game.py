"""A table, what the player has done at it, and the file that keeps both."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Self

from ..._game.money import read_written, written
from ..._game.rules import Winner
from ..._game.settlement import Settlement
from ..._support.atomic import writing
from ..._support.checks import about, whole
from ..._support.packing import damage
from ..._table import saved
from ..._table.state import Wagers
from ..._table.table import Table


@dataclass
class Game:
    table: Table
    file: Path | None = None  # where it is saved after each change
    rounds: int = 0
    staked: Fraction = Fraction()
    net: Fraction = Fraction()  # after fees
    last_wagers: Wagers = field(default_factory=list)
    fees: Fraction = Fraction()
    latest: Settlement | None = None

    @property
    def finished_shoe(self) -> bool:
        return self.latest is not None and self.latest.last_in_shoe

    @property
    def results(self) -> tuple[Winner, ...]:
        """For the roads, on which a finished shoe stays until the next round."""
        return self.latest.results if self.latest else self.table.results

    def play(self, wagers: Wagers) -> None:
        """Deal a round if every wager is taken."""
        try:
            for bet, stake in wagers:
                self.table.wager(bet, stake)
            settlement = self.table.deal()
        except ValueError:
            self.table.clear()
            raise
        self.rounds += 1
        self.staked += sum(wager.stake for wager in settlement.wagers if wager.offered)
        self.fees += sum(wager.fee for wager in settlement.wagers)
        self.net += settlement.net
        self.last_wagers, self.latest = wagers or self.last_wagers, settlement

    def save(self, file: Path, *, overwrite: bool) -> None:
        """Write the table's saved form with one more key, so `Table.from_json` opens it too."""
        game = {
            "rounds": self.rounds,
            "staked": written(self.staked),
            "net": written(self.net),
            "last_wagers": [(bet.name, written(stake)) for bet, stake in self.last_wagers],
        }
        if self.fees:
            game["fees"] = written(self.fees)
        with writing(file, overwrite=overwrite) as target:
            target.write(saved.write(self.table.__getstate__(), game=game).encode() + b"\n")
        self.file = file

    @classmethod
    def resume(cls, file: Path) -> Self:
        with file.open("rb") as source:
            text = source.read(saved.MAX_TEXT + 1)
        with about(os.fspath(file)):
            table, game = Table.from_json(text), saved.opened(text).get("game")
            if game is None:
                raise ValueError("a program saved this table, not `play`; use Table.from_json")
            with damage(saved.DAMAGED):
                return cls(
                    table,
                    file,
                    whole("rounds", game["rounds"], 0, 2**63 - 1),
                    read_written(game["staked"]),
                    read_written(game["net"]),
                    [(table.bets[name], read_written(s)) for name, s in game["last_wagers"]],
                    read_written(game.get("fees", "0")),
                )
