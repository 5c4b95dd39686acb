"""The options that say how to read a log."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from .._logs.log import Log, read_log
from .._support.checks import shown
from .options import option


@dataclass(frozen=True)
class LogOptions:
    column: Annotated[
        list[str] | None,
        option("ROLE=NAME", "Say which column is which, such as winner=res.", panel="Log"),
    ] = None
    zero: Annotated[
        str | None, option("ten|none", "What a third card of 0 means.", panel="Log")
    ] = None
    winner_codes: Annotated[
        str | None,
        option("CODES", "What winners' codes mean, such as 1=player,2=banker,3=tie.", panel="Log"),
    ] = None
    card_numbers: Annotated[
        str | None,
        option(
            "ORDER",
            "How cards are numbered: 1,cdhs,A-K is 1=Ac, 2=2c; 0,2-A,shdc is 0=2s, 1=2h.",
            panel="Log",
        ),
    ] = None

    def read(self, path: Path) -> Log:
        columns = {}
        for pair in self.column or []:
            role, equals, name = pair.partition("=")
            if not equals:
                raise ValueError(
                    f"--column {shown(pair)} needs a role and a name, as in winner=res"
                )
            columns[role] = name
        zero: Any = self.zero
        return read_log(
            path,
            columns=columns,
            zero=zero,
            winner_codes=self.winner_codes,
            card_numbers=self.card_numbers,
        )
