"""Strings of results, such as "BPPTB", and files that hold nothing else."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..._game.roads import parse_results
from ..._game.rules import Winner
from .. import cells
from ..notations import WinnerCodes, decoded
from ..other_rows import quoted, stated_count, tally
from .delimited import DIVIDED, Lines
from .sheet import SAMPLE, Row, Sheet

_NUMBER = r"(?:(?:shoe|靴)\W{0,9})?\d{1,18}"
_LABEL = re.compile(rf"^{_NUMBER}(?:[:,;.)=\s]|(?=[\[({{]))", re.IGNORECASE)
_LABEL_OF_CODES = re.compile(  # where a bare number is a result
    rf"^(?:(?=shoe|靴){_NUMBER}\W|{_NUMBER} ?(?:[:)=]|(?=[\[({{])))", re.IGNORECASE
)
_NEXT_SHOE = re.compile(  # on the same line
    rf"(?<=[\])}}])[\s,;]{{0,9}}(?={_NUMBER}[\s:=]{{0,9}}[\[({{])"
    r"|(?<=[\"']\])[ ,]{0,9}(?=\[)|\b(?=shoe\W{0,9}\d{1,18} ?[:=\[])",
    re.IGNORECASE,
)
_NEXT_SHOE_HINT = re.compile(r"[\[({:=]")
_SHOES_COMPARED = 200
_RULE = re.compile(r"[-=_*. ]{20,}")
_NAMES = {side: side.name for side in Winner}
_WORD = re.compile(r"[^\W_]+|[?*#!@$%^&~]")


def results_in(text: str) -> list[str] | None:
    """A run of results, such as "BPPTB" or "Banker, Tie", as one word each."""
    try:
        return list(map(_NAMES.__getitem__, parse_results(text)))
    except ValueError:
        return None if cells.winner(text) < 0 or DIVIDED.search(text) else [text]


def results_or_rubbish(text: str) -> list[str]:
    """As `results_in`, but keeping what is not a result, to be reported in its place."""
    return results_in(text) or [
        result
        for word in _WORD.findall(text)
        for result in results_in(word) or (word if _is_mistyped(word) else [word])
    ]


def _is_mistyped(word: str) -> bool:
    return share_of_results(word[:200]) >= (0.6 if word.isupper() else 0.8)


def share_of_results(words: Sequence[str]) -> float:
    return sum(cells.winner(word) >= 0 for word in words) / max(len(words), 1)


def holds_results(text: str) -> bool:
    """Whether a cell is a result, or mostly a run of them."""
    return share_of_results(results_or_rubbish(text)) >= 0.75


def shoe_texts(lines: Lines, *, coded: bool) -> Iterator[str]:
    """Each shoe on each line, without its label; nearly always, a line has just one."""
    label = _LABEL_OF_CODES if coded else _LABEL

    @cells.remembered
    def texts(line: str) -> list[str]:
        if len(line) > 2000:  # long gaps and rules are slow to read
            line = _RULE.sub(" --- ", " ".join(line.split()))
        parts = _NEXT_SHOE.split(line) if _NEXT_SHOE_HINT.search(line) else [line]
        return [text for part in parts if (text := label.sub("", part.strip(), 1).strip())]

    return itertools.chain.from_iterable(map(texts, lines()))


def line_results(text: str, codes: WinnerCodes) -> list[str]:
    """As `results_or_rubbish`, less a last number that is the count of those before it."""
    words = results_or_rubbish(decoded(text, codes) if codes else text)
    return words[:-1] if len(words) > 2 and words[-1] == str(len(words) - 1) else words


def is_title(text: str, codes: WinnerCodes) -> bool:
    return share_of_results(line_results(text, codes)) <= 0.6


def is_footer(text: str) -> bool:
    return tally([text]) is not None or stated_count([text]) is not None


def refuse_results_so_far(shoes: Iterable[list[str]]) -> None:
    """Raises if the runs of results are one scoreboard as it grew: B, BP, BPP and so on."""
    steps = list(itertools.pairwise(itertools.islice(shoes, _SHOES_COMPARED)))
    grown = sum(later[:-1] == earlier for earlier, later in steps)
    if grown >= 3 and grown > len(steps) / 2:
        raise ValueError(
            "each row repeats the results of the row above and adds one, so the rows are not "
            "shoes; keep only the last row of each shoe, or give each round's winner in a column"
        )


def result_strings(
    lines: Lines, encoding: str, form: str, codes: WinnerCodes, is_name: Callable[[str], bool]
) -> Sheet:
    """Lines above the first that is mostly results are titles, unless `is_name` of a column."""
    by_shoe, header = form == "results-by-shoe", ["shoe", "winner"]
    found = cells.remembered(lambda text: line_results(text, codes))

    def is_sum(text: str) -> bool:
        return form != "results-with-totals" and is_footer(text)  # there, "Banker 9" is a round

    def rows_of(text: str, shoe: str = "") -> Iterable[Row]:
        if is_sum(text):
            return [("", "", text)]  # beside the columns, so that it is passed over, and named
        if not by_shoe:
            spelled = decoded(text, codes) if codes else text
            return [(word,) for word in results_in(spelled) or [text]]
        if cells.marks_shoe(text) and is_title(text, codes):
            return []
        return zip(itertools.repeat(shoe), found(text))

    def rows() -> Iterator[Row]:
        body = itertools.dropwhile(titles.__contains__, shoe_texts(lines, coded=bool(codes)))
        if by_shoe:
            each = map(rows_of, body, map(str, itertools.count()))
        else:
            each = map(cells.remembered(rows_of), body)
        return itertools.chain([sheet.header], itertools.chain.from_iterable(each))

    first = itertools.islice(shoe_texts(lines, coded=bool(codes)), SAMPLE)
    head = itertools.filterfalse(is_sum, first)
    titles = list(itertools.takewhile(lambda text: is_title(text, codes), head))
    if by_shoe:
        texts = shoe_texts(lines, coded=bool(codes))
        refuse_results_so_far(map(found, itertools.dropwhile(titles.__contains__, texts)))
    kind = f"results in {encoding}, a line a {'shoe' if by_shoe else 'round'}"
    sheet = Sheet(kind, rows, header=header if by_shoe else header[1:])
    if unread := [[title] for title in titles if not is_name(title)]:
        sheet.note(f"Above the results, and not read: {quoted(unread, len(unread))}.")
    return sheet
