"""Working out which column holds what, from names and from contents."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ..._export.export import NET
from ..._export.origin import MARK
from ..._game.rules import Winner
from ..._support.caller import option
from ..._support.checks import shown
from ..._support.words import listed
from .. import cells
from ..amounts import is_amount
from ..bet_names import canonical
from ..decode.layout import CARD_GROUPS, CARD_ROLES, ON, Layout
from ..mapping import BALANCES, DEALT, ROLES, SLOTS, TOTALS, WAGER_ROLE
from ..notations import are_codes, is_run, unknown_codes
from ..other_rows import COUNTS, resembles_round, side_counted
from ..raw import FEWEST_CARDS, ON_ONE_LINE, Notation
from ..sources.results import refuse_results_so_far, results_or_rubbish
from ..sources.sheet import Row
from .draft import Draft
from .headers import candidates
from .notations import claim_cards, claim_runs, claim_winner, numbered_cards
from .sample import Sample, share_fitting
from .stated import claim_accounts, is_patron
from .wagers import claim_bets

_COUNTED = re.compile("count|share|freq|percent|pct|prob|rate|%|wins|total")


def _how() -> str:
    return f"name the columns with {option('--column ROLE=NAME')}"


def _not_read(draft: Draft, place: int, why: str) -> None:
    draft.doubt("columns", f"{draft.name(place)} was not read: {why}.")


def _drop_false_totals(draft: Draft, data: Sample) -> None:
    """Numbers under a bare "player" may be seats, stakes or tallies. Totals are 0-9, for both."""
    places = [draft.columns.get(f"{side}_total") for side in ("player", "banker")]
    bare = [p for p in places if p is not None and cells.winner(draft.name(p)) >= 0]
    numbers = [cells.total(cell) for place in bare for cell in data.filled(place)]
    beside_tie = any(cells.winner(name) == Winner.TIE for name in draft.header)
    if bare and (None in places or beside_tie or sum(n > 9 for n in numbers) > len(numbers) / 2):
        for role in [role for role, place in draft.columns.items() if place in bare]:
            name = draft.name(draft.columns.pop(role))
            how = option(f"--column {role}=NAME")
            draft.doubt("columns", f"{name} was not read; if it holds totals, use {how}.")


def _suggested(header: Row) -> list[list[str]]:
    """Each column's candidates, with cards that are numbered from 0 renumbered from 1."""
    roles = [candidates(name) for name in header]
    side = ""
    for place, each in enumerate(roles):
        if each == ["total"]:
            roles[place] = [f"{side}_total"] if side else []
        side = each[0][:6] if each and each[0].startswith(("player", "banker")) else ""
    if any(re.fullmatch(r"(player|banker|card)0", role) for each in roles for role in each):
        roles = [
            [re.sub(r"(?<=[rd])\d", lambda n: str(int(n[0]) + 1), role) for role in each]
            for each in roles
        ]
    return [[r for r in each if r in ROLES or WAGER_ROLE.fullmatch(r)] for each in roles]


def infer_columns(draft: Draft) -> None:
    """Gives roles to the columns that the mapping neither names nor sets aside."""
    sheet, header, stated = draft.sheet, draft.header, draft.stated
    heading = sheet.heading
    body = [row for row in sheet.sample[sheet.rows_above :] if row not in heading]
    if not any(any(map(str.strip, row)) for row in body):
        raise ValueError("the file has no records" + (", only a header" if header else ""))

    # A notation that is stated for no column may be meant for one that was unread without it.
    notation = stated.cards.keys() & {"numbers", "ranks", "suits", "rank", "suit"}
    reopen = (notation and not _has_cards(draft.columns)) or (
        stated._codes() and draft.stated_roles.isdisjoint(["winner", "results"])
    )
    unread = set() if reopen else set(map(sheet.find, stated.unread))
    closed = {at for at in unread | sheet.ignored if at is not None} - {*draft.columns.values()}
    data = Sample(body, closed)
    numbered, refusal = numbered_cards(draft, data, _possible(draft, data, _suggested(header)))
    draft.closed = closed | numbered
    try:  # the winners or the totals may do without cards whose numbering is not known
        _claim_all(draft, Sample(body, draft.closed) if numbered else data, body)
    except ValueError:
        if not numbered:
            raise
        raise ValueError(refusal) from None
    if numbered and _has_cards(draft.columns):  # some of them, or those that the caller named
        raise ValueError(refusal)
    if numbered:
        names = ", ".join(map(draft.name, sorted(numbered)))
        draft.doubt("cards.numbers", f"Cards in {names}: {refusal}.")
    sheet.source.setdefault("first_row", _first_record(draft) + 1)


def _claim_all(draft: Draft, data: Sample, body: Sequence[Row]) -> None:
    columns, stated = draft.columns, draft.stated_roles
    names = ["" if at in draft.closed else name for at, name in enumerate(draft.header)]
    columns |= claim_accounts(names, body, columns)
    columns |= claim_bets(names, data, columns)
    # Where some cards are stated, those of another form must not take their place.
    rival = CARD_ROLES.difference(SLOTS[4:], *(g for g in CARD_GROUPS if stated.intersection(g)))
    rival = rival if (stated & CARD_ROLES).difference(SLOTS[4:]) else frozenset()
    suggested = [
        [] if not names[at] or is_patron(names[at]) or rival.intersection(roles[:1]) else roles
        for at, roles in enumerate(_suggested(draft.header))
    ]
    possible = _possible(draft, data, suggested)
    cards = claim_cards(draft, data, possible) or claim_runs(draft, data, possible)
    for role, place in (cards | claim_winner(draft, data, possible)).items():
        columns.setdefault(role, place)
    _by_names(draft, data, names, suggested)
    if "net" not in stated and {"net", "payout"} <= columns.keys():
        is_loss = cells.unspaced(draft.header[columns["net"]]) in ("loss", "losses")
        if is_loss and data.share(columns["net"], "net") > 0.9:  # beside a column of what was won
            columns["loss"] = columns.pop("net")
    if draft.header and stated.isdisjoint(TOTALS):
        _drop_false_totals(draft, data)
    _by_contents(draft, data)
    if "results" in stated and "winner" not in stated:
        columns.pop("winner", None)
    if "winner" not in stated and _is_a_summary(draft, data):
        draft.columns = {role: columns[role] for role in stated}
        raise ValueError(COUNTS)
    _check_complete(draft, data)


def _possible(draft: Draft, data: Sample, suggested: list[list[str]]) -> dict[int, list[str]]:
    """By column, the roles that it has, or else those that its name allows and no other has."""
    roles = {p: list[str]() for p in data.places} | {p: r for p, r in enumerate(suggested) if r}
    possible = {p: [role for role in roles[p] if role not in draft.columns] for p in sorted(roles)}
    taken = draft.columns.items()
    return possible | {place: [role for role, at in taken if at == place] for _, place in taken}


def _by_names(draft: Draft, data: Sample, header: Row, suggested: list[list[str]]) -> None:
    columns = draft.columns
    exported = "winner" in header and "player_cards" in header
    claims: dict[str, list[int]] = {}
    for place, roles in enumerate(suggested):
        if exported and header[place].startswith(NET) and "stake" not in header:
            if place not in columns.values() and (bet := canonical(header[place][len(NET) :])):
                columns.setdefault(f"unit_net{ON}{bet}", place)
        elif place not in columns.values() and roles:
            fitting = [role for role in roles if data.share(place, role) >= 0.5]
            if "payout" in fitting and data.share(place, "payout") > data.share(place, "results"):
                fitting = [role for role in fitting if role not in ("winner", "results")]
            if _says_whether_drawn(data, suggested, place):
                _not_read(draft, place, "it says whether a card was drawn")
            elif fitting[:1] == ["payout"] and _is_a_sides_flag(draft, data, place):
                _not_read(draft, place, "it is a yes or a no")
            elif fitting and (data.filled(place) or re.search(r"\d", fitting[0])):
                claims.setdefault(fitting[0], []).append(place)
            elif data.filled(place) and roles[0] != "round":
                example = shown(data.misfit(place, roles[0]), 30)
                if re.fullmatch(r"(player|banker)3|card[56]", roles[0]):
                    raise ValueError(
                        f"{draft.name(place)} has {example}, which is neither a card nor a blank"
                    )
                _not_read(draft, place, f"{example} does not fit {roles[0]}")
    for role, places in claims.items():
        if role not in columns:
            columns[role] = _choose(draft, data, role, places)


def _is_a_sides_flag(draft: Draft, data: Sample, place: int) -> bool:
    """As "Player win" may be, which is about the hand and not about a wager."""
    return cells.winner(draft.name(place)) >= 0 and data.is_flag(place)


def _says_whether_drawn(data: Sample, suggested: list[list[str]], place: int) -> bool:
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


def _choose(draft: Draft, data: Sample, role: str, places: list[int]) -> int:
    """Between columns that claim one role. It matters only where they say different things."""
    read = cells.winner if role == "winner" else cells.tidy
    places = sorted(places, key=lambda place: -round(data.share(place, role), 1))
    first, *others = places
    for other in others:
        if list(map(read, data.filled(other))) == list(map(read, data.filled(first))):
            continue
        if role.startswith(("player", "banker", "card")):
            raise ValueError(
                f"both {draft.name(first)} and {draft.name(other)} could be {role}; "
                f"choose with {option(f'--column {role}=NAME')}"
            )
        _not_read(draft, other, f"{draft.name(first)} is taken as {role}")
    if role == "round":  # of an id and a counter, the counter
        return min(places, key=lambda place: max(map(cells.whole_number, data.filled(place))))
    return first


def _has_cards(columns: Mapping[str, int]) -> bool:
    return not CARD_ROLES.isdisjoint(columns)


def _by_contents(draft: Draft, data: Sample) -> None:
    """Where no name says so, the one column that can only be the winner, cards or balance."""
    columns = draft.columns
    if "results" in columns.keys() - draft.stated_roles and any(
        len(data.filled(p)) > 3 and data.holds(p, "winner") and data.lags(columns["results"], p)
        for p in _free(draft, data)
    ):
        del columns["results"]  # not a shoe's, but those before each round
    for role in ("winner", "cards"):
        if role in columns or (_has_cards(columns) if role == "cards" else "results" in columns):
            continue
        varied = (p for p in _free(draft, data) if len(set(data.filled(p))) > 1)
        fitting = [p for p in varied if data.holds(p, role)]
        fitting = [p for p in fitting if not re.search("predict|bet|pick", draft.name(p).lower())]
        fitting = [p for p in fitting if not any(data.lags(p, q) for q in set(fitting) - {p})]
        if len(fitting) == 1:
            columns[role] = fitting[0]
    if "results" in columns.keys() - draft.stated_roles and "winner" not in columns:
        refuse_results_so_far(map(results_or_rubbish, data.filled(columns["results"])))
    if {"bet", "stake"} <= set(columns) and set(BALANCES).isdisjoint(columns):
        varied = (p for p in _free(draft, data) if len(set(data.filled(p))) > 4)
        amounts = (p for p in varied if all(map(is_amount, data.filled(p)[:5])))
        if (place := next((p for p in amounts if data.moves_by(p, columns["stake"])), -1)) >= 0:
            columns["balance"] = place
            draft.doubts[:] = [d for d in draft.doubts if not d[1].startswith(draft.name(place))]
    if not _has_hands(columns):
        draft.doubts.extend(
            ("columns", f"The results in {draft.name(place)} were not read.")
            for place in _free(draft, data)
            if "winner" in columns and data.holds(place, "results")
        )


def _free(draft: Draft, data: Sample) -> list[int]:
    return [place for place in data.places if place not in draft.columns.values()]


def _has_hands(columns: Mapping[str, int]) -> bool:
    return _has_cards(columns) or {"player_total", "banker_total"} <= set(columns)


def _is_a_counter(column: Sequence[str]) -> bool:
    return {b - a for a, b in itertools.pairwise(map(cells.whole_number, column))} in ({1}, {-1})


def _is_a_summary(draft: Draft, data: Sample) -> bool:
    """A summary has figures for each side: in a row each, or in a column each."""
    columns = draft.columns
    if _has_hands(columns) or any(role.startswith(("results", "stake")) for role in columns):
        return False
    figures = [
        place
        for place in _free(draft, data) + [columns[r] for r in ("payout", "round") if r in columns]
        if (filled := data.filled(place))
        and all(is_amount(cell.replace("%", "")) for cell in filled)
        and not _is_a_counter(filled)
    ]
    if "winner" not in columns:
        counted = {side_counted(draft.name(p)) for p in figures if not data.is_flag(p)}
        if not draft.header:  # names such as "Player wins" are not taken for a header
            tops = (filled for filled in map(data.filled, data.places) if len(filled) > 1)
            counted = {side_counted(name) for name, *rest in tops if all(map(is_amount, rest))}
        if counted >= set(Winner):
            return True
    for place in [columns["winner"]] if "winner" in columns else _free(draft, data):
        sides = [side for side in map(side_counted, data.filled(place)) if side >= 0]
        named = any(_COUNTED.search(draft.name(p).lower()) for p in figures)
        once = len(sides) == len(set(sides)) and not all(map(data.is_flag, figures))
        in_turn = named and len(set(Counter(sides).values())) == 1 and sides[3:] == sides[:-3]
        if figures and len(set(sides)) > 1 and (once or in_turn):
            return True
    return False


def _check_complete(draft: Draft, data: Sample) -> None:
    columns = draft.columns
    doubts = [text for key, text in draft.doubts if key == "columns"]
    for role in (role for role in columns if role.startswith((f"net{ON}", f"payout{ON}"))):
        kind, _, bet = role.partition(ON)
        if f"stake{ON}{bet}" not in columns:
            raise ValueError(f"{kind}s.{bet} needs stakes.{bet}")
    for group in (("player_cards", "banker_cards"), SLOTS[:4], DEALT[:4]):
        missing = [role for role in group if role not in columns]
        if len(missing) == len(group):
            continue
        if not missing:
            break
        if stated := sorted(draft.stated_roles.intersection(group)):
            raise ValueError(f"columns.{stated[0]} needs columns.{missing[0]}; {_how()}")
        if "cards" not in columns and not all(slot in columns for slot in SLOTS[:4]):
            raise ValueError(" ".join([*doubts, f"no column was found for {missing[0]}; {_how()}"]))
        for role in group:
            columns.pop(role, None)
    for found, lacking in itertools.permutations(SLOTS[4:]):
        if found in columns and lacking not in columns and SLOTS[0] in columns:
            how = option(f"--column {lacking}=NAME")
            draft.doubt(
                "columns", f"No column was found for {lacking}; if there is one, use {how}."
            )
    if _has_cards(columns):
        return
    free = _free(draft, data)
    hands = [p for p in free if data.holds(p, "player_cards")]
    if len(hands) >= 2:
        raise ValueError(
            f"{draft.name(hands[0])} and {draft.name(hands[1])} hold hands, but whose? {_how()}"
        )
    if not ({"winner", "results"} & set(columns) or _has_hands(columns)):
        if any(are_codes(data.filled(place)) for place in free) and len(free) < 4:
            raise ValueError(unknown_codes())
        every = map(draft.name, range(data.width))
        names = listed([name for name in every if not name.startswith(f"'{MARK}")], 8)
        cause = f"found no cards, totals or winners among {names}; if it is a baccarat log"
        hint = f". {ON_ONE_LINE}" if _may_be_shoes(draft) else ""
        raise ValueError(" ".join([*doubts, f"{cause}, {_how()}{hint}"]))


def _may_be_shoes(draft: Draft) -> bool:
    """Whether any column, read downwards, is a long list of cards."""
    notation, rows = Notation(draft.stated.cards), draft.sheet.sample[: 2 * FEWEST_CARDS]
    columns = itertools.zip_longest(*rows, fillvalue="")
    return any(notation.is_shoe(" ".join(column)) for column in columns)


def _first_record(draft: Draft) -> int:
    """Without a header, titles or a header in no known words come before the first record."""
    rows, heading = draft.sheet.sample, draft.sheet.header_rows
    first = heading.start
    if not draft.header:
        layout = Layout(draft.sheet, draft.mapping())
        told = [(r, at) for r, at in layout.columns.items() if r not in ("shoe", "table", "bet")]

        def is_record(row: Row) -> bool:
            spelled = {r: layout.spellings.get(r, str)(row[at]) for r, at in told if at < len(row)}
            return any(not cells.is_blank(c) and share_fitting([c], r) for r, c in spelled.items())

        first = next((at for at, row in enumerate(rows) if is_record(row)), 0)
    early = (at for at, row in enumerate(rows[:first]) if resembles_round(row))
    return next(early, max(heading.stop, first))
