"""Totals inside other cells: "2h 4s (6)", "Banker wins 7-6", or a score such as "6-7"."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .._game.rules import Winner
from . import cells
from .layout import Layout
from .notations import Spelling
from .records import Small

TOTALS = ("player_total", "banker_total")
_SCORE = re.compile(r"(\d) ?[-:/] ?(\d)")


def _after_cards(cell: str) -> str:
    found = cells.TOTAL_AFTER.search(cell[-20:])
    return found[0].strip(" ()=:") if found else ""


def _beside_winner(side: int, cell: str) -> str:
    """The higher figure is the winner's, whichever comes first."""
    winner, figures = cells.winner(cell), sorted(re.findall(r"\d+", cell[:60]))
    if winner < 0 or not 0 < len(figures) < 3 or len("".join(figures)) > len(figures):
        return ""
    if winner == Winner.TIE:
        return str(figures[-side])
    return str(figures[-1] if winner == side else "".join(figures[:-1]))


def _in_score(part: int, cell: str) -> str:
    found = _SCORE.fullmatch(cell.strip())
    return found[part] if found else ""


def _ways(layout: Layout) -> Iterator[Sequence[tuple[int, Spelling]]]:
    """Where each side's total might be, and how to take it out."""
    columns, part = layout.columns, functools.partial
    if "player_cards" in columns:
        yield [(columns[role], _after_cards) for role in ("player_cards", "banker_cards")]
    for place in sorted(set(range(min(len(layout.header), 100))) - set(columns.values())):
        for order in (1, 2), (2, 1):
            yield [(place, part(_in_score, each)) for each in order]
    if "winner" in columns and "winner" not in layout.spellings:
        yield [(columns["winner"], part(_beside_winner, side)) for side in (0, 1)]


def claim_totals(layout: Layout, at: Callable[[int], Sequence[str]], true: Small) -> None:
    """Takes the first way that the cards bear out. `true` is negative for a row with no cards."""
    dealt = true[:, 0] >= 0
    if not dealt.any():
        return
    for way in _ways(layout):
        memos = [cells.Memo(spelling).__getitem__ for _, spelling in way]
        texts = [map(memo, at(place)) for memo, (place, _) in zip(memos, way, strict=True)]
        stated = np.array([[int(text or -1) for text in side] for side in texts]).T[dealt]
        if (stated >= 0).any(axis=1).mean() < 0.5:
            continue
        if ((stated == true[dealt]) | (stated < 0)).all(axis=1).mean() >= 0.8:
            for role, (place, _), memo in zip(TOTALS, way, memos, strict=True):
                layout.columns[role], layout.spellings[role] = place, memo
            return
        if way[0][0] in layout.columns.values():
            name = layout.name(way[0][0])
            layout.doubts.append(f"The figures in {name} were not read: most are not the totals.")
