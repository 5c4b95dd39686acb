"""The rules of the game, and a bet's lines, in plain words."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from .bets import Bet, offers_of
from .conditions import ATTRIBUTES, Conditions
from .explain import banker_rule, ranges
from .money import decimal_places, written
from .multipliers import Multipliers
from .pay_lines import Line
from .rules import BANKER_DRAWS_AGAINST, BANKER_DRAWS_ON, NATURAL, PLAYER_DRAWS_ON, Winner

# An attribute with values, which go in the braces. {side} stands for player or banker.
_VALUES = {
    "total_sum": "the two final totals add up to {}",
    "margin": "the final totals differ by {}",
    "size": "the round takes {} cards",
    "highest_value": "the highest point value of any card dealt is {}",
    "colour": "the round's cards are {}",
    "most_of_a_rank": "the commonest rank appears on {} of the round's cards",
    "rank_groups": "by rank, the round's cards make {}",
    "{side}_total": "{side}'s final total is {}",
    "{side}_size": "{side} ends with {} cards",
    "{side}_start": "{side}'s first two cards total {}",
    "{side}_third": "{side} draws a third card worth {}",
    "{side}_ranks": "{side}'s first two cards, in either order, are {}",
    "{side}_colour": "{side}'s cards are {}",
}
# An attribute that is true or false: the braces take the first word or the second.
_TRUTHS = {
    "natural": ("{} hand has a natural", "at least one", "neither"),
    "pair": ("{} hand's first two cards are a pair", "at least one", "neither"),
    "perfect_pair": ("{} hand's first two cards are a suited pair", "at least one", "neither"),
    "twin_pairs": ("the first four cards {} all of one rank", "are", "are not"),
    "{side}_natural": ("{side} has {} natural", "a", "no"),
    "{side}_pair": ("{side}'s first two cards {} a pair", "are", "are not"),
    "{side}_suited": ("{side}'s first two cards {} of one suit", "are", "are not"),
    "{side}_flush": ("{side}'s cards {} all of one suit", "are", "are not"),
    "{side}_trips": ("{side} {} three cards of one rank", "has", "does not have"),
}
_COLOURS = {"red": "all red", "black": "all black", "mixed": "of both colours"}
_NAMED_CARDS = {
    "player": "Player's cards",
    "banker": "Banker's cards",
    "both": "the cards of both hands",
    "player-pair": "Player's first two cards",
    "banker-pair": "Banker's first two cards",
}
_RANK_GROUPS = {
    "none": "no pair",
    "2": "exactly one pair",
    "2+2": "exactly two pairs",
    "2+2+2": "three pairs",
    "3": "three of a kind with no other pair",
    "3+2": "three of a kind and a pair",
    "3+3": "three each of two ranks",
    "4": "four of a kind with no other pair",
    "4+2": "four of a kind and a pair",
    "5": "five of a kind",
    "6": "six of a kind",
}
_SIZES = {2: "two", 3: "three"}


def rules_in_words() -> list[str]:
    """How a round is dealt and won, up to Banker's chart."""
    return [
        "An ace is worth 1, two to nine are worth their pips, and tens and faces are worth 0. "
        "A hand's total is the last digit of the sum of its cards.",
        "Bets are placed, and four cards are dealt: to Player, Banker, Player and Banker. "
        "A pair is two cards of one rank.",
        f"A two-card total of {_either(range(NATURAL, 10))} is a natural. "
        "If either hand has one, neither draws.",
        f"Otherwise Player draws a third card on {ranges(PLAYER_DRAWS_ON)}, and stands on more.",
        f"If Player stood, Banker draws a third card on {ranges(BANKER_DRAWS_ON)}, and stands on "
        "more. If Player drew, Banker follows the chart below.",
        "The hand with the higher final total wins. Equal totals are a tie.",
    ]


def banker_chart() -> list[tuple[str, str]]:
    """By Banker's two-card total, what Banker does about the value of Player's third card."""
    totals: dict[str, list[int]] = {}
    for total in BANKER_DRAWS_AGAINST:
        totals.setdefault(banker_rule(total), []).append(total)
    return [(ranges(each), rule) for rule, each in totals.items()]


def lines_in_words(bet: Bet) -> list[str]:
    """When each line pays, and then the loss. A line that may overlap an earlier line says so."""
    worded = []
    for place, line in enumerate(bet.lines):
        alone = all(_exclusive(line, earlier) for earlier in bet.lines[:place])
        text = _line(line)
        worded.append(text if alone else f"{text}, if no line above applies")
    others = "Any other round with a wager" if bet.offered else "Any other round"
    return [*worded, f"{others}: the stake is lost"]


def terms_in_words(bet: Bet) -> list[str]:
    """A bet's fee, its draw of lit cards and its offer; nothing for a bet that has none of them."""
    terms = []
    if bet.fee:
        terms.append(
            f"A fee of {written(100 * bet.fee)}% of the stake is paid on top of it, and is never "
            "returned, even on a push."
        )
    if bet.multipliers is not None:
        terms.append(_draw(bet.multipliers))
        named = dict.fromkeys(line.times for line in bet.lines if line.times)
        meanings = (f"M({times}) is the product over {_NAMED_CARDS[times]}" for times in named)
        terms.append(
            "A dealt card is lit if its rank and suit both match. Multipliers are multiplied "
            f"together, and two copies of a lit card count twice: {_joined(meanings, 'and')}. "
            "With no card lit, M is 1."
        )
    if bet.offered:
        offers = (_joined(_clauses(offer), "and") or "a round is dealt" for offer in offers_of(bet))
        terms.append(
            f"The bet is offered only when {'; or when '.join(offers)}. In any other round there "
            f"is no wager{' and no fee' if bet.fee else ''}."
        )
    return terms


def terms_json(bet: Bet) -> dict[str, Any]:
    """The same for programs, with keys only for what the bet has."""
    draw = bet.multipliers
    terms = {
        "fee": written(bet.fee) if bet.fee else None,
        "multipliers": draw and {"cards": dict(draw.cards), "values": dict(draw.values)},
        "offered": [repr(offer) for offer in bet.offered],
        "terms": terms_in_words(bet),
    }
    return {name: value for name, value in terms.items() if value}


def _draw(multipliers: Multipliers) -> str:
    cards, values = multipliers.cards, multipliers.values
    drawn = "1 card is" if list(cards) == [1] else f"{_weighted(cards, '')} different cards are"
    apart = ", independently of the others" if len(values) > 1 and max(cards) > 1 else ""
    return (
        f"When betting has closed, {drawn} drawn from a separate pack of 52, and lit. "
        f"A lit card gets a multiplier of {_weighted(values, 'x')}{apart}."
    )


def _weighted(weights: Mapping[int, int], unit: str) -> str:
    """The choices with their exact chances.

    >>> _weighted({2: 3, 5: 1}, "x"), _weighted({1: 1, 2: 2}, "")
    ('2x (chance 75%) or 5x (25%)', '1 (chance 1/3) or 2 (2/3)')
    """
    if len(weights) == 1:
        return f"{min(weights)}{unit}"
    total = sum(weights.values())
    in_percent = decimal_places(total) is not None
    chances = [
        f"{written(Fraction(100 * weight, total))}%" if in_percent else f"{weight}/{total}"
        for weight in weights.values()
    ]
    chances[0] = f"chance {chances[0]}"
    return _joined((f"{n}{unit} ({p})" for n, p in zip(weights, chances, strict=True)), "or")


def _exclusive(first: Line, second: Line) -> bool:
    a, b = first.when, second.when
    if not (isinstance(a, Conditions) and isinstance(b, Conditions)):
        return False
    return any(a[name].isdisjoint(b[name]) for name in a if name in b)


def _line(line: Line) -> str:
    if not isinstance(line.when, Conditions):
        return f"{line} (defined in Python)"
    text = _joined(_clauses(line.when), "and") or "any round"
    text = text[0].upper() + text[1:]
    return f"{line.title}: {text}" if line.title else text


def _clauses(when: Conditions) -> Iterator[str]:
    unsaid = {name: values for name, values in when.items() if values != set(ATTRIBUTES[name])}
    if "winner" in unsaid:
        yield _result(unsaid)
    for name, values in unsaid.items():
        yield _clause(name, values)


def _result(unsaid: dict[str, frozenset[Any]]) -> str:
    """Who wins, as in "Banker wins with a two-card 6". The conditions used leave `unsaid`."""
    winners = sorted(unsaid.pop("winner"))
    if winners == [Winner.TIE]:
        total = unsaid.pop("player_total", None) or unsaid.pop("banker_total", None)
        return f"the hands tie on {_either(total)}" if total else "the hands tie"
    if len(winners) > 1:
        (excluded,) = set(Winner) - set(winners)
        return (
            "there is no tie" if excluded is Winner.TIE else f"{excluded.name.title()} does not win"
        )

    side = winners[0].name.lower()
    text = f"{side.title()} wins"
    total, sizes = unsaid.pop(f"{side}_total", None), unsaid.pop(f"{side}_size", frozenset())
    size = _SIZES[min(sizes)] if len(sizes) == 1 else None
    if total:
        text += f" with a {f'{size}-card' if size else 'total of'} {_either(total)}"
    elif size:
        text += f" with {size} cards"
    elif True in unsaid.get("natural", ()):  # nobody draws, so the higher hand is a natural
        del unsaid["natural"]
        text += " with a natural"
    if margin := unsaid.pop("margin", None):
        text += " by 1 point" if margin == {1} else f" by {_either(margin)} points"
    return text


def _clause(name: str, values: frozenset[Any]) -> str:
    side, _, rest = name.partition("_")
    key = f"{{side}}_{rest}" if side in ("player", "banker") else name
    side = side.title()
    if key in _TRUTHS:
        template, yes, no = _TRUTHS[key]
        return template.format(yes if True in values else no, side=side)
    if None in values:
        drawn = values - {None}
        stands = f"{side} draws no third card"
        return f"{stands} (or one worth {_either(drawn)})" if drawn else stands
    if key == "rank_groups":
        groups = (words for value, words in _RANK_GROUPS.items() if value in values)
        return _VALUES[key].format(", or ".join(groups))
    if key == "{side}_ranks":
        values = frozenset("-".join(ranks).replace("T", "10") for ranks in values)
    template = _VALUES.get(key, name.replace("_", " ") + " is {}")
    return template.format(_either([_COLOURS.get(value, value) for value in values]), side=side)


def _either(values: Collection[Any]) -> str:
    """The values as alternatives.

    >>> _either({0, 1, 2, 3, 8, 9})
    '0-3, 8 or 9'
    """
    if not all(type(value) is int for value in values):
        return _joined(sorted(map(str, values)), "or")
    words = []
    for run in ranges(values).split(", "):
        ends = run.split("-")
        words += ends if int(ends[-1]) - int(ends[0]) < 2 else [run]
    return _joined(words, "or")


def _joined(words: Iterable[str], conjunction: str) -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last
