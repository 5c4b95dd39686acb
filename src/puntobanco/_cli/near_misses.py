"""What a user probably meant, by an option that a command lacks or by a word too many."""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from .._game.catalogue import catalogue
from .._support.checks import shown
from .._support.words import printable

_SESSION_SIZES = "--session-rounds sets the length of a session, and --sessions how many are played"

# By command and option. Typer itself suggests the options that are only misspelt.
_INSTEAD = {
    ("system", "--rounds"): _SESSION_SIZES,
    ("system", "--shoes"): _SESSION_SIZES,
    ("system", "--system"): "name systems with no option, as in `puntobanco system martingale`",
    ("system", "--stake"): "--unit sets the first stake, and --on-loss 1,2,4 a list of stakes",
    ("simulate", "--system"): "betting systems are played by `puntobanco system martingale`",
    ("count", "--rounds"): "--shoes sets the size of a count",
    ("trip", "--bet"): "give a bet with its stake, as in --wager banker=100",
    ("roads", "--results"): "give results with no option, as in `puntobanco roads BBPTP`",
    ("audit", "--log"): "give the log with no option, as in `puntobanco audit night.csv`",
    ("export", "--output"): "give the file with no option, as in `puntobanco export rounds.csv`",
}
_FILE_NAME = re.compile(r".+\.(?:txt|log|csv|tsv|jsonl?|xlsx|parquet|toml)", re.IGNORECASE)
_SIZES = ("--rounds", "--shoes", "--index")


def advice_on_option(command: str, option: str) -> str | None:
    return _INSTEAD.get((command, option.lower()))


def advice_on_words(words: Sequence[str], options: Collection[str]) -> str | None:
    """For words that no argument takes, given the options that the command has."""
    word = words[0]
    if word.lower() in catalogue and "--wager" in options:
        meant = [f"--wager {word}=100"]
    elif word.lower() in (*catalogue, "all") and "--bet" in options:
        meant = [f"--bet {word}"]
    elif word.lower().endswith(".toml") and "--bets" in options:
        meant = [f"--bets {shlex.quote(word)}"]
    elif word[:1].isdigit():
        meant = [f"{size} {word}" for size in _SIZES if size in options]
    else:
        return None
    return f"did you mean {printable(' or '.join(meant))}?" if meant else None


@contextmanager
def unless_a_file(words: Sequence[str], expected: str, option: str) -> Iterator[None]:
    """Around the reading of some words. If that fails and one names a file, suggest `option`."""
    try:
        yield
    except ValueError:
        for word in words:
            # Path.is_file would raise for a word that is too long to be a name.
            if _FILE_NAME.fullmatch(word) or os.path.isfile(word):  # noqa: PTH113
                raise ValueError(
                    f"{shown(word)} looks like a file, not {expected}; "
                    f"did you mean {option} {printable(shlex.quote(word))}?"
                ) from None
        raise
