"""The options that say how to read a log."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from .._logs.log import Log, open_log, overridden
from .._logs.money.conventions import CATALOGUE_TERMS, Terms
from .._support.atomic import check_target
from .._support.checks import shown
from .options import option


@dataclass(frozen=True)
class LogOptions:
    mapping: Annotated[
        Path | None, option("FILE", "Read the log as this TOML file states.", panel="Log")
    ] = None
    save_mapping: Annotated[
        Path | None,
        option("FILE", "Write how the log was read; for a refused log, a draft.", panel="Log"),
    ] = None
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

    def read_rounds(self, path: Path, *, overwrite: bool) -> Log:
        """For a command that has no report of the reading: it warns of doubts about the rounds."""
        log = self.read(path, overwrite=overwrite)
        for doubt in log._doubts(("source.records", "source.table", "cards.order", "winners")):
            warnings.warn(doubt, stacklevel=1)
        return log

    def read(
        self,
        path: Path,
        *,
        overwrite: bool = False,
        payout: str | None = None,
        terms: Terms = CATALOGUE_TERMS,
    ) -> Log:
        columns = {}
        for pair in self.column or []:
            role, equals, name = pair.partition("=")
            if not equals:
                raise ValueError(
                    f"--column {shown(pair)} needs a role and a name, as in winner=res"
                )
            columns[role] = name
        stated = overridden(self.mapping, columns, self.zero, self.winner_codes, self.card_numbers)
        if payout is not None:
            stated = replace(stated, money={**stated.money, "payout": payout})
        if (target := self.save_mapping) is None:
            return open_log(path, stated, terms=terms)
        if target.exists() and target.samefile(path):
            raise ValueError("--save-mapping names the log itself; choose another file")
        check_target(target, overwrite=overwrite)
        return open_log(
            path, stated, lambda mapping: mapping.save(target, overwrite=overwrite), terms
        )
