"""What a user probably meant, by an option that a command lacks or by a word too many."""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from .._game.catalogue import catalogue
from .._game.roads import parse_results
from .._support.checks import shown
from .._support.words import printable

_SESSION_SIZES = "--session-rounds sets the length of a session, and --sessions how many are played"

# By command and option. Typer itself suggests the options that are only misspelt.
_INSTEAD = {
    ("system", "--rounds"): _SESSION_SIZES,
    ("system", "--shoes"): _SESSION_SIZES,
    ("system", "--system"): "name systems with no option, as in `puntobanco system martingale`",
    ("system", "--stake"): "--unit sets the first stake, and --on-loss 1,2,4 a list of stakes",
    ("system", "--stakes"): "give a list of stakes as --on-loss 1,2,4 or --on-win 1,2,4",
    ("system", "--kelly"): "--share 1% stakes a share of the bankroll",
    ("system", "--target"): "--goal sets the profit at which a session stops",
    ("simulate", "--system"): "betting systems are played by `puntobanco system martingale`",
    ("count", "--rounds"): "--shoes sets the size of a count",
    ("trip", "--bet"): "give a bet with its stake, as in --wager banker=100",
    ("roads", "--results"): "give results with no option, as in `puntobanco roads BBPTP`",
    ("audit", "--log"): "give the log with no option, as in `puntobanco audit night.csv`",
    ("export", "--output"): "give the file with no option, as in `puntobanco export rounds.csv`",
}
_FILE_NAME = re.compile(r".+\.(?:txt|log|csv|tsv|jsonl?|xlsx|parquet|toml)", re.IGNORECASE)
_STAKES = re.compile(r"\d+(?:[-, ]+\d+)*,?")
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


def advice_on_system(word: str) -> str | None:
    """For a word that stands where a system's name goes, and names no system."""
    quoted = printable(shlex.quote(word))
    if word.lower().endswith(".toml"):
        return f"looks like a file of systems; did you mean --systems {quoted}?"
    if _is_file(word):
        return f"looks like a file; did you mean --log {quoted}?"
    if word.lower() in catalogue:
        return f"is a bet; did you mean --bet {word}?"
    if _STAKES.fullmatch(word):
        stakes = re.findall(r"\d+", word)
        if len(stakes) == 1:
            return "is a number; give a list of stakes with no spaces, as in --on-loss 1,2,4,8"
        listed = ",".join(stakes)
        return f"looks like stakes; did you mean --on-loss {listed} or --on-win {listed}?"
    if word.endswith("%"):
        return f"looks like a share of the bankroll; did you mean --share {quoted}?"
    if are_results(word):
        if len(parse_results(word)) == 1:
            return 'is a result; put results with spaces in quotes, as in --results "B B P T"'
        return f"looks like results; did you mean --results {quoted}?"
    return None


def are_results(word: str) -> bool:
    try:
        return bool(parse_results(word))
    except ValueError:
        return False


def _is_file(word: str) -> bool:
    # Path.is_file would raise for a word that is too long to be a name.
    return bool(_FILE_NAME.fullmatch(word)) or os.path.isfile(word)  # noqa: PTH113


@contextmanager
def unless_a_file(words: Sequence[str], expected: str, option: str) -> Iterator[None]:
    """Around the reading of some words. If that fails and one names a file, suggest `option`."""
    try:
        yield
    except ValueError:
        for word in words:
            if _is_file(word):
                raise ValueError(
                    f"{shown(word)} looks like a file, not {expected}; "
                    f"did you mean {option} {printable(shlex.quote(word))}?"
                ) from None
        raise
