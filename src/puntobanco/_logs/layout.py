"""Working out which column holds what, from names and from contents."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .._export.export import NET
from .._export.origin import MARK
from .._game.rules import Winner
from .._support.checks import one_of, shown, suggestion
from . import cells
from .amounts import is_amount
from .asides import COUNTS, resembles_round, side_counted
from .bet_columns import claim_bets
from .column_sample import Sample
from .headers import candidates
from .infer.source_header import find_header, squashed
from .notations import UNKNOWN_CODES, Notation, Spelling, are_codes, is_run
from .numbered_columns import UnknownNumberingError, claim_cards, claim_runs, claim_winner
from .sources.sheet import Row
from .stated import BALANCES, STATED_ROLES, is_patron, stated_columns

SLOTS = [f"{side}{number}" for number in "123" for side in ("player", "banker")]
DEALT = [f"card{number}" for number in "123456"]
ROLES = (
    *("player_cards", "banker_cards", "cards", *SLOTS, *DEALT, *(f"{slot}_suit" for slot in SLOTS)),
    *("player_total", "banker_total", "winner", "results", "shoe", "table", "round"),
    *("bet", "stake", "payout", "net", *STATED_ROLES),
)
HOW = "name the columns with --column ROLE=NAME, such as --column player_cards=left"

_COUNTED = re.compile("count|share|freq|percent|pct|prob|rate|%|wins|total")


@dataclass(frozen=True)
class Layout:
    header: Row  # empty if there is none
    skip: int  # the rows before the first record
    columns: dict[str, int]  # by role; further wagers have roles such as "stake2"
    unit_nets: dict[str, int]  # by bet: an export's columns of what one unit won
    doubts: list[str]
    spellings: dict[str, Spelling] = field(default_factory=dict)  # by role, where cells need one
    heading: Sequence[Row] = ()  # the rows that give the header
    titles: Sequence[Row] = ()  # the other rows before the first record
    coded: bool = False  # whether the winners are codes that only the rounds can explain

    def name(self, place: int) -> str:
        named = place < len(self.header) and self.header[place].strip()
        return shown(" ".join(self.header[place].split()), 40) if named else f"column {place + 1}"


def _mapped(mapping: Mapping[str, str | int], header: Row, width: int) -> dict[str, int]:
    names, found = [squashed(name) for name in header], {}
    for role, name in mapping.items():
        if not isinstance(name, int) and squashed(name) in names:
            place = names.index(squashed(name))
        elif re.fullmatch(r"[0-9]{1,4}", str(name)) and 1 <= int(name) <= width:
            place = int(name) - 1
        else:
            choices = (
                suggestion(name, [cell[:40] for cell in header[:30]])
                if header
                else f"use 1 to {width}"
            )
            raise ValueError(f"there is no column {shown(name)}; {choices}")
        found[one_of("role", role, ROLES)] = place
    return found


def _drop_false_totals(layout: Layout, data: Sample) -> None:
    """Numbers under a bare "player" may be seats, stakes or tallies. Totals are 0-9, for both."""
    places = [layout.columns.get(f"{side}_total") for side in ("player", "banker")]
    bare = [p for p in places if p is not None and cells.winner(layout.name(p)) >= 0]
    numbers = [cells.total(cell) for place in bare for cell in data.filled(place)]
    beside_tie = any(cells.winner(name) == Winner.TIE for name in layout.header)
    if bare and (None in places or beside_tie or sum(n > 9 for n in numbers) > len(numbers) / 2):
        for role in [role for role, place in layout.columns.items() if place in bare]:
            name = layout.name(layout.columns.pop(role))
            layout.doubts.append(
                f"{name} was not read; if it holds totals, use --column {role}=NAME."
            )


def _suggested(header: Row) -> list[list[str]]:
    """Each column's candidates, with cards that are numbered from 0 renumbered from 1."""
    roles = [candidates(name) for name in header]
    side = ""
    for place, each in enumerate(roles):
        if each == ["total"]:
            roles[place] = [f"{side}_total"] if side else []
        side = each[0][:6] if each and each[0].startswith(("player", "banker")) else ""
    if not any(re.fullmatch(r"(player|banker|card)0", role) for each in roles for role in each):
        return roles
    return [
        [re.sub(r"(?<=[rd])\d", lambda n: str(int(n[0]) + 1), role) for role in each]
        for each in roles
    ]


def find_layout(
    rows: Sequence[Row], mapping: Mapping[str, str | int], notation: Notation
) -> Layout:
    """From a file's first rows. `mapping` settles some roles, by a column's name or number."""
    try:
        return _find_layout(rows, mapping, notation)
    except UnknownNumberingError as refusal:
        try:  # the winners or the totals may do without the cards
            layout = _find_layout(rows, mapping, notation, refusal.places)
        except ValueError:
            raise ValueError(str(refusal)) from None
        if _has_cards(layout.columns):  # some of them, or those that the caller named
            raise ValueError(str(refusal)) from None
        names = ", ".join(map(layout.name, sorted(refusal.places)))
        layout.doubts.append(f"Cards in {names}: {refusal}.")
        return layout


def _find_layout(
    rows: Sequence[Row],
    mapping: Mapping[str, str | int],
    notation: Notation,
    unread: Collection[int] = (),
) -> Layout:
    header, heading = find_header(rows, (str(n) for n in mapping.values() if not str(n).isdigit()))
    names = rows[heading.start : heading.stop]
    body = [row for row in rows[heading.stop :] if row not in names]
    if not any(any(map(str.strip, row)) for row in body):
        raise ValueError("the file has no records" + (", only a header" if header else ""))
    data = Sample(body, unread)

    columns = _mapped(mapping, header, max(data.width, len(header)))
    columns |= stated_columns(header, body, columns)
    by_bet, spellings = claim_bets(header, data, columns.values())
    columns |= by_bet
    layout = Layout(header, heading.stop, columns, {}, [], spellings, heading=names)
    suggested = [
        [] if at in unread or is_patron(header[at]) else roles
        for at, roles in enumerate(_suggested(header))
    ]
    layout = _by_notation(layout, data, suggested, notation)
    _by_names(layout, data, suggested)
    if {"net", "payout"} <= columns.keys() and _is_loss(layout, data, columns["net"]):
        columns["loss"] = columns.pop("net")
    if header and not any(role.lower().endswith("total") for role in mapping):
        _drop_false_totals(layout, data)
    _by_contents(layout, data)
    _refuse_counts(layout, data)
    _check_complete(layout, data)

    # Without a header, titles or a header in no known words come before the first record.
    above = rows[: heading.start if header else _first_record(rows, layout)]
    early = next((at for at, row in enumerate(above) if resembles_round(row)), None)
    skip = max(heading.stop, len(above)) if early is None else early
    return replace(layout, skip=skip, titles=[row for row in above[:skip] if any(row)])


def _is_loss(layout: Layout, data: Sample, place: int) -> bool:
    """Whether it has only what was lost, beside a column of what was won."""
    return squashed(layout.header[place]) in ("loss", "losses") and data.share(place, "net") > 0.9


def _by_notation(
    layout: Layout, data: Sample, suggested: list[list[str]], notation: Notation
) -> Layout:
    """Gives their roles to the columns that must be spelled out before they can be read."""
    places = range(min(data.width, 100))
    possible = {place: suggested[place] if place < len(suggested) else [] for place in places}
    for role, place in layout.columns.items():
        possible = {p: [r for r in roles if r != role] for p, roles in possible.items()}
        possible[place] = [role]
    cards = claim_cards(data, possible, notation.deck) or claim_runs(data, possible)
    winner = claim_winner(data, possible, notation.codes)
    for role, (place, spelling) in (cards | winner).items():
        if layout.columns.setdefault(role, place) == place:
            layout.spellings[role] = spelling
    return replace(layout, coded=bool(winner) and not notation.codes)


def _by_names(layout: Layout, data: Sample, suggested: list[list[str]]) -> None:
    header, columns = layout.header, layout.columns
    exported = "winner" in header and "player_cards" in header
    claims: dict[str, list[int]] = {}
    for place, roles in enumerate(suggested):
        if exported and header[place].startswith(NET) and "stake" not in header:
            layout.unit_nets[header[place].removeprefix(NET)] = place
        elif place not in columns.values() and roles:
            fitting = [role for role in roles if data.share(place, role) >= 0.5]
            if "payout" in fitting and data.share(place, "payout") > data.share(place, "results"):
                fitting = [role for role in fitting if role not in ("winner", "results")]
            if _is_flag(data, suggested, place):
                layout.doubts.append(
                    f"{layout.name(place)} was not read: it says whether a card was drawn."
                )
            elif fitting[:1] == ["payout"] and _is_a_sides_flag(layout, data, place):
                layout.doubts.append(f"{layout.name(place)} was not read: it is a yes or a no.")
            elif fitting and (data.filled(place) or re.search(r"\d", fitting[0])):
                claims.setdefault(fitting[0], []).append(place)
            elif data.filled(place) and roles[0] != "round":
                example = shown(data.misfit(place, roles[0]), 30)
                if re.fullmatch(r"(player|banker)3|card[56]", roles[0]):
                    raise ValueError(
                        f"{layout.name(place)} has {example}, which is neither a card nor a blank"
                    )
                layout.doubts.append(
                    f"{layout.name(place)} was not read: {example} does not fit {roles[0]}."
                )
    for role, places in claims.items():
        if role not in columns:
            columns[role] = _choose(layout, data, role, places)


def _is_a_sides_flag(layout: Layout, data: Sample, place: int) -> bool:
    """As "Player win" may be, which is about the hand and not about a wager."""
    return cells.winner(layout.name(place)) >= 0 and data.is_flag(place)


def _is_flag(data: Sample, suggested: list[list[str]], place: int) -> bool:
    """Under a third card's name, 0 and 1 are no and yes if the card itself is elsewhere."""
    role, filled = suggested[place][0], data.filled(place)
    if role not in SLOTS[4:] or not filled or not data.is_flag(place):
        return False
    return data.share(place, role) < 0.8 or any(
        (role in roles and not data.is_flag(other))
        or (
            f"{role[:-1]}_cards" in roles
            and any(len(cells.slots(cell)) > 2 or is_run(cell) for cell in data.filled(other))
        )
        for other, roles in enumerate(suggested)
    )


def _choose(layout: Layout, data: Sample, role: str, places: list[int]) -> int:
    """Between columns that claim one role. It matters only where they say different things."""
    read = cells.winner if role == "winner" else cells.tidy
    places = sorted(places, key=lambda place: -round(data.share(place, role), 1))
    first, *others = places
    for other in others:
        if list(map(read, data.filled(other))) == list(map(read, data.filled(first))):
            continue
        if role.startswith(("player", "banker", "card")):
            raise ValueError(
                f"both {layout.name(first)} and {layout.name(other)} could be {role}; "
                f"choose with --column {role}=NAME"
            )
        layout.doubts.append(
            f"{layout.name(other)} was not read: {layout.name(first)} is taken as {role}."
        )
    if role == "round":  # of an id and a counter, the counter
        return min(places, key=lambda place: max(map(cells.whole, data.filled(place))))
    return first


def _has_cards(columns: Mapping[str, int]) -> bool:
    return any(
        role in columns for role in ("player_cards", "banker_cards", "cards", *SLOTS, *DEALT)
    )


def _by_contents(layout: Layout, data: Sample) -> None:
    """Where no name says so, the one column that can only be the winner, cards or balance."""
    columns = layout.columns
    if "results" in columns and any(
        len(data.filled(p)) > 3
        and data.share(p, "winner") >= 0.8
        and data.lags(columns["results"], p)
        for p in _free(layout, data)
    ):
        del columns["results"]  # not a shoe's, but those before each round
    for role in ("winner", "cards"):
        if role in columns or (_has_cards(columns) if role == "cards" else "results" in columns):
            continue
        fitting = [
            p
            for p in _free(layout, data)
            if len(set(data.filled(p))) > 1 and data.share(p, role) >= 0.8
        ]
        fitting = [p for p in fitting if not re.search("predict|bet|pick", layout.name(p).lower())]
        fitting = [p for p in fitting if not any(data.lags(p, q) for q in set(fitting) - {p})]
        if len(fitting) == 1:
            columns[role] = fitting[0]
    if {"bet", "stake"} <= set(columns) and set(BALANCES).isdisjoint(columns):
        varied = (p for p in _free(layout, data) if len(set(data.filled(p))) > 4)
        amounts = (p for p in varied if all(map(is_amount, data.filled(p)[:5])))
        if (place := next((p for p in amounts if data.moves_by(p, columns["stake"])), -1)) >= 0:
            columns["balance"] = place
            layout.doubts[:] = [d for d in layout.doubts if not d.startswith(layout.name(place))]
    if not _has_hands(columns):
        layout.doubts.extend(
            f"The results in {layout.name(place)} were not read."
            for place in _free(layout, data)
            if "winner" in columns and data.filled(place) and data.share(place, "results") >= 0.8
        )


def _free(layout: Layout, data: Sample) -> list[int]:
    return [place for place in range(min(data.width, 100)) if place not in layout.columns.values()]


def _has_hands(columns: Mapping[str, int]) -> bool:
    return _has_cards(columns) or {"player_total", "banker_total"} <= set(columns)


def _refuse_counts(layout: Layout, data: Sample) -> None:
    """A summary has figures for each side: in a row each, or in a column each."""
    columns = layout.columns
    if _has_hands(columns) or any(role.startswith(("results", "stake")) for role in columns):
        return
    figures = [
        place
        for place in _free(layout, data) + [columns[r] for r in ("payout", "round") if r in columns]
        if (filled := data.filled(place))
        and all(is_amount(cell.replace("%", "")) for cell in filled)
        and set(itertools.starmap(operator.sub, itertools.pairwise(map(cells.whole, filled))))
        not in ({1}, {-1})  # a counter
    ]
    if "winner" not in columns:
        counted = {side_counted(layout.name(p)) for p in figures if not data.is_flag(p)}
        if counted >= set(Winner):
            raise ValueError(COUNTS)
    for place in [columns["winner"]] if "winner" in columns else _free(layout, data):
        sides = [side for side in map(side_counted, data.filled(place)) if side >= 0]
        named = any(_COUNTED.search(layout.name(p).lower()) for p in figures)
        once = len(sides) == len(set(sides)) and not all(map(data.is_flag, figures))
        in_turn = named and len(set(Counter(sides).values())) == 1 and sides[3:] == sides[:-3]
        if figures and len(set(sides)) > 1 and (once or in_turn):
            raise ValueError(COUNTS)


def _check_complete(layout: Layout, data: Sample) -> None:
    columns = layout.columns
    for group in (("player_cards", "banker_cards"), SLOTS[:4], DEALT[:4]):
        missing = [role for role in group if role not in columns]
        if len(missing) == len(group):
            continue
        if not missing:
            break
        if "cards" not in columns and not all(slot in columns for slot in SLOTS[:4]):
            raise ValueError(
                " ".join([*layout.doubts, f"no column was found for {missing[0]}; {HOW}"])
            )
        for role in group:
            columns.pop(role, None)
    for found, lacking in itertools.permutations(SLOTS[4:]):
        if found in columns and lacking not in columns and SLOTS[0] in columns:
            layout.doubts.append(
                f"No column was found for {lacking}; if there is one, use --column {lacking}=NAME."
            )
    if _has_cards(columns):
        return
    free = _free(layout, data)
    hands = [p for p in free if data.filled(p) and data.share(p, "player_cards") >= 0.8]
    if len(hands) >= 2:
        raise ValueError(
            f"{layout.name(hands[0])} and {layout.name(hands[1])} hold hands, but whose? {HOW}"
        )
    if not ({"winner", "results"} & set(columns) or _has_hands(columns)):
        if any(are_codes(data.filled(place)) for place in free) and len(free) < 4:
            raise ValueError(UNKNOWN_CODES)
        names = ", ".join(
            layout.name(p)
            for p in range(min(data.width, 8))
            if not layout.name(p).startswith(f"'{MARK}")
        )
        raise ValueError(
            " ".join(
                [
                    *layout.doubts,
                    f"found no cards, totals or winners among {names}; if it is a baccarat "
                    f"log, {HOW}",
                ]
            )
        )


def _first_record(rows: Sequence[Row], layout: Layout) -> int:
    for at, row in enumerate(rows):
        for role, place in layout.columns.items():
            if role not in ("shoe", "table", "bet") and place < len(row):
                one = Sample([[layout.spellings.get(role, str)(row[place])]])
                if one.filled(0) and one.share(0, role):
                    return at
    return 0
