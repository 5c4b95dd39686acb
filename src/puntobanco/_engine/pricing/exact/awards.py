"""The exact chance of each award of a bet, which with multipliers is a line and a product M.

The lit cards are drawn apart from the shoe, and every card is as likely to be lit as any other.
So, given the round, M depends only on which of the named cards are copies of one another: a hand
of 7h 7h 2c has two chances of a lit card, and a lit 7h counts twice. Each line's sequences are
counted by that pattern of copies, and the law of M is then worked out once for each pattern.
"""

import functools
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from ...._game.cards import DECK
from ...._game.composition import KIND_NAMES
from ...._game.known_cards import ROUND_CARDS
from ...._game.multipliers import CARDS_NAMED, Multipliers
from ...._support.words import listed
from ..tables.tabulate import TabulatedBet
from .copies import Pattern, as_pattern, by_pattern
from .enumeration import Enumeration, together

Weights: TypeAlias = dict[tuple[int, ...], int]

MAX_COMBINATIONS = 10**6


def award_chances(shoe: Enumeration, bet: TabulatedBet) -> list[Fraction]:
    """The chance of each of `bet.awards` in one round."""
    if bet.multipliers is None:
        return [Fraction(sequences, shoe.total) for sequences in shoe.lines(bet)]
    chances = joint_awards(shoe, [bet])
    return [chances.get((award,), Fraction()) for award in range(len(bet.awards))]


def joint_awards(
    shoe: Enumeration, bets: Sequence[TabulatedBet]
) -> dict[tuple[int, ...], Fraction]:
    """For several bets on one round, the chance of each combination of awards that can come.

    Bets with equal multipliers share one draw, and unequal multipliers are drawn independently.
    """
    for bet in bets:
        _check_shoe(shoe, bet)
    tables = [bet.table for bet in bets]
    times = [_times_by_line(bet) for bet in bets]
    groups = tuple(group for group in CARDS_NAMED if any(group in each for each in times))
    if not groups:
        return {lines: Fraction(n, shoe.total) for lines, n in together(shoe, tables).items()}

    sharing: dict[Multipliers, list[int]] = defaultdict(list)
    for place, bet in enumerate(bets):
        if bet.multipliers is not None:
            sharing[bet.multipliers].append(place)
    by_lines: dict[tuple[int, ...], list[tuple[Pattern, int]]] = defaultdict(list)
    for (lines, pattern), sequences in by_pattern(shoe, tables, groups).items():
        by_lines[lines].append((pattern, sequences))

    index = [{award[:2]: at for at, award in enumerate(bet.awards)} for bet in bets]
    total = shoe.total * math.prod(map(_total_weight, sharing))
    joint: dict[tuple[int, ...], Fraction] = {}
    for paid, counted in by_lines.items():
        group_of = {
            place: groups.index(group)
            for place, line in enumerate(paid)
            if (group := times[place][line])
        }
        draws = {draw: [at for at in places if at in group_of] for draw, places in sharing.items()}
        columns = {draw: [group_of[at] for at in places] for draw, places in draws.items()}
        multiplied = list(itertools.chain(*draws.values()))
        for products, weight in _mixed(counted, columns, bets).items():
            product_of = dict(zip(multiplied, products, strict=True))
            awards = (index[at][line, product_of.get(at, 1)] for at, line in enumerate(paid))
            joint[tuple(awards)] = Fraction(weight, total)
        _check_size(len(joint), bets)
    return joint


def _check_shoe(shoe: Enumeration, bet: TabulatedBet) -> None:
    if bet.multipliers is not None and shoe.kinds < DECK:
        raise ValueError(
            f"bet {bet.name!r} has multipliers, which go by rank and suit, but the composition "
            f"gives only {KIND_NAMES[shoe.kinds]}; give 52 counts, or name the removed cards "
            "in full"
        )
    shoe.check_knows_enough(bet)


def _check_size(combinations: int, bets: Sequence[TabulatedBet]) -> None:
    if combinations > MAX_COMBINATIONS:
        names = listed([repr(bet.name) for bet in bets if bet.multipliers], 4)
        raise ValueError(
            f"the multipliers of {names} make over {MAX_COMBINATIONS:,} combinations of awards in "
            "one round, which is the limit; take fewer of these bets together"
        )


def _times_by_line(bet: TabulatedBet) -> list[str | None]:
    return [bet.pay_table.times(line) if bet.pay_table else None for line in range(len(bet.pays))]


def _mixed(
    counted: Iterable[tuple[Pattern, int]],
    columns: dict[Multipliers, list[int]],
    bets: Sequence[TabulatedBet],
) -> Weights:
    """The weight of each tuple of products, over patterns with these numbers of sequences.

    `columns` has, for each draw, the groups whose products are wanted from it.
    """
    merged: dict[tuple[Pattern, ...], int] = defaultdict(int)
    for pattern, sequences in counted:
        narrowed = (
            as_pattern([card[column] for column in wanted] for card in pattern)
            for wanted in columns.values()
        )
        merged[tuple(narrowed)] += sequences
    weights: Weights = defaultdict(int)
    for each_draws, sequences in merged.items():
        partial: Weights = {(): sequences}
        for (draw, wanted), pattern in zip(columns.items(), each_draws, strict=True):
            law = _products(draw, pattern, len(wanted))
            _check_size(len(partial) * len(law), bets)
            partial = {a + b: x * y for a, x in partial.items() for b, y in law.items()}
        for products, weight in partial.items():
            weights[products] += weight
    return weights


def _total_weight(draw: Multipliers) -> int:
    """What the weights of `_products` add up to, whatever the pattern."""
    values: int = sum(draw.values.values()) ** ROUND_CARDS
    return sum(draw.cards.values()) * math.perm(DECK, ROUND_CARDS) * values


@functools.lru_cache(maxsize=256)
def _products(draw: Multipliers, pattern: Pattern, groups: int) -> Weights:
    """The weight of each tuple of the groups' products, for cards with this pattern of copies."""
    # By the number of cards lit so far: the products, weighted by the lit cards' values alone.
    by_lit: list[Weights] = [{(1,) * groups: 1}]
    for copies in pattern:
        factors = [([value**n for n in copies], weight) for value, weight in draw.values.items()]
        after: list[Weights] = [defaultdict(int, each) for each in [*by_lit, {}]]
        for lit, before in enumerate(by_lit[: max(draw.cards)]):
            for (products, so_far), (factor, weight) in itertools.product(before.items(), factors):
                after[lit + 1][tuple(map(operator.mul, products, factor))] += so_far * weight
        by_lit = after

    cards, weights = len(pattern), defaultdict[tuple[int, ...], int](int)
    for lit, by_values in enumerate(by_lit):
        # Hypergeometric: with n of the 52 lit, `lit` given cards are among them, and the rest not.
        ways = sum(
            weight * math.perm(n, lit) * math.perm(DECK - n, cards - lit)
            for n, weight in draw.cards.items()
        )
        ways *= math.perm(DECK - cards, ROUND_CARDS - cards)
        ways *= sum(draw.values.values()) ** (ROUND_CARDS - lit)
        for products, weight in by_values.items() if ways else ():
            weights[products] += ways * weight
    return dict(weights)
