"""Strings of results, such as "BPPTB", and files that hold nothing else."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from ..._game.roads import parse_results
from ..._game.rules import Winner
from .. import cells
from ..infer.headers import candidates
from ..notations import Codes, are_codes, decoded, unknown_codes
from ..other_rows import COUNTS, quoted, stated_count, tally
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
_RULE = re.compile(r"[-=_*. ]{20,}")
_NAMES = {side: side.name for side in Winner}
_WORD = re.compile(r"[^\W_]+|[?*#!@$%^&~\ufffd]")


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


def _are_windows(texts: Sequence[str], lines: Sequence[list[str]]) -> bool:
    """Whether each line is one result after some earlier ones, as data for a predictor is."""
    runs = [line for line in lines if len(line) > 1]
    fields = (sorted(map(len, map(results_or_rubbish, DIVIDED.split(text)))) for text in texts)
    apart = sum(sizes[-2:-1] == [1] and sum(sizes) == sizes[-1] + 1 > 2 for sizes in fields)
    slid = sum(b[:-1] == a[1 - len(b) :] for a, b in itertools.pairwise(runs))
    return len(runs) > 2 and max(apart, slid + 1) >= 0.8 * sum(map(bool, lines))


def _texts(line: str, label: re.Pattern[str]) -> list[str]:
    """Each shoe on a line, without its label; nearly always, there is just one."""
    if len(line) > 2000:  # long gaps and rules are slow to read
        line = _RULE.sub(" --- ", " ".join(line.split()))
    parts = _NEXT_SHOE.split(line) if _NEXT_SHOE_HINT.search(line) else [line]
    return [text for part in parts if (text := label.sub("", part.strip(), 1).strip())]


def _is_header(title: str, codes: Codes) -> bool:
    names = [] if results_in(title) else [name for name in DIVIDED.split(title) if name.strip()]
    names = names if len(names) > 1 or not codes else title.split()
    return len(names) > 1 and any("winner" in candidates(name) for name in names)


def result_strings(lines: Lines, encoding: str, codes: Codes) -> Sheet | None:
    """Nothing but results: a line a shoe, or a line a round. None if the file is not that."""

    def unlabelled(label: re.Pattern[str] = _LABEL_OF_CODES if codes else _LABEL) -> Iterator[str]:
        texts = cells.remembered(lambda line: _texts(line, label))
        return itertools.chain.from_iterable(map(texts, lines()))

    def first(texts: Iterator[str]) -> list[str]:
        return [text[:2000] for text in itertools.islice(texts, SAMPLE // 10)]

    def spelled(text: str) -> str:
        return decoded(text, codes) if codes else text

    if not codes and are_codes(first(unlabelled(_LABEL_OF_CODES))):
        raise ValueError(unknown_codes())
    texts = first(unlabelled())
    sums = {text: side for text in texts if (side := tally([text])) is not None}
    if len(set(sums.values())) == len(sums) > max(len(texts) - 3, 1) and not any(
        results_in(text) for text in texts if text not in sums
    ):
        raise ValueError(COUNTS)
    has_footer = len(sums) < len(texts) / 2 or len(set(sums.values())) == len(sums)
    texts = [text for text in texts if not (has_footer and (text in sums or stated_count([text])))]
    found = cells.remembered(lambda text: results_or_rubbish(spelled(text)))
    titles: list[str] = []
    for title in itertools.takewhile(lambda text: share_of_results(found(text)) <= 0.6, texts):
        if _is_header(title, codes):
            return None
        titles.append(title)
    texts = texts[len(titles) :]
    head = list(map(found, texts))
    words = list(itertools.chain.from_iterable(head))
    good = round(share_of_results(words) * len(words))
    if good < 0.9 * len(words) - (len(words) > 3) or not good or _are_windows(texts, head):
        return None
    by_shoe = good > 1.5 * len(head)

    def rows_of(text: str, shoe: str = "") -> Iterable[Row]:
        if has_footer and (tally([text]) is not None or stated_count([text])):
            return [("", "", text)]  # beside the columns, so that it is passed over, and named
        if not by_shoe:
            return [(word,) for word in results_in(spelled(text)) or [text]]
        if cells.marks_shoe(text) and share_of_results(found(text)) <= 0.6:
            return []
        return zip(itertools.repeat(shoe), found(text))

    def rows() -> Iterator[Row]:
        body = itertools.dropwhile(titles.__contains__, unlabelled())
        if by_shoe:
            header, each = ["shoe", "winner"], map(rows_of, body, map(str, itertools.count()))
        else:
            header, each = ["winner"], map(cells.remembered(rows_of), body)
        return itertools.chain([header], itertools.chain.from_iterable(each))

    sheet = Sheet(f"results in {encoding}, a line a {'shoe' if by_shoe else 'round'}", rows)
    if unread := [[title] for title in titles if not candidates(title)]:
        sheet.note(f"Above the results, and not read: {quoted(unread, len(unread))}.")
    return sheet
