"""The bets that come with the package, in the same model that users write theirs in."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

from .._support.checks import is_all, limited, one_of, shown
from .bets import Bet
from .money import Number
from .pay_lines import Line

BetLike: TypeAlias = str | Bet
"""A `Bet`, or the name of one in `catalogue`."""


MAIN_BETS = ("player", "banker", "tie")
MAX_BETS = 200
# Release 1.1.0 lacked these. So its checkpoints of the whole catalogue leave them out, and in its
# exports such a name is the user's own bet.
NEWER_BETS = ("tiger", "tiger-tie", "super-lucky7")


def _pays(pays: Number, **when: Any) -> Line:
    return Line(when, pays=pays)


def _bet(name: str, title: str, *lines: Line) -> Bet:
    return Bet(name, lines, title=title)


def _wins_with(side: str, total: int, pays: Number, size: int | None = None) -> Line:
    cards = {f"{side}_size": size} if size else {}
    return Line({"winner": side, f"{side}_total": total, **cards}, pays=pays)


def _bets() -> Iterator[Bet]:
    push, banker = _pays(0, winner="tie"), _pays(1, winner="banker")
    yield _bet("player", "Player", _pays(1, winner="player"), push)
    yield _bet("banker", "Banker", banker, push).with_commission("5%")
    yield _bet("tie", "Tie", _pays(8, winner="tie"))
    half_on_six, push_on_seven = _wins_with("banker", 6, "1/2"), _wins_with("banker", 7, 0, size=3)
    yield _bet("banker-no-commission", "Banker, no commission", half_on_six, banker, push)
    yield _bet("banker-ez", "Banker, EZ", push_on_seven, banker, push)

    yield _bet("dragon7", "Dragon 7", _wins_with("banker", 7, 40, size=3))
    yield _bet("panda8", "Panda 8", _wins_with("player", 8, 25, size=3))
    yield _bet("ox6", "Ox 6", _wins_with("player", 6, 40, size=3))
    lucky_six = _wins_with("banker", 6, 12, size=2), _wins_with("banker", 6, 20, size=3)
    yield _bet("lucky6", "Lucky 6", *lucky_six)
    yield _bet("super6", "Super 6", _wins_with("banker", 6, 12))
    yield _bet("big-tiger", "Big Tiger", _wins_with("banker", 6, 50, size=3))
    yield _bet("small-tiger", "Small Tiger", _wins_with("banker", 6, 22, size=2))
    yield _bet(
        "lucky7", "Lucky 7", _wins_with("player", 7, 6, size=2), _wins_with("player", 7, 15, size=3)
    )

    for side in ("player", "banker"):
        yield _bet(
            f"{side}-dragon-bonus",
            f"{side.title()} Dragon Bonus",
            _pays(1, winner=side, natural=True),
            _pays(0, winner="tie", natural=True),
            *(
                _pays(pays, winner=side, margin=margin)
                for margin, pays in {9: 30, 8: 10, 7: 6, 6: 4, 5: 2, 4: 1}.items()
            ),
        )
    for total, pays in enumerate((150, 215, 225, 200, 120, 110, 45, 45, 80, 80)):
        yield _bet(f"tie{total}", f"Tie on {total}", _pays(pays, winner="tie", player_total=total))
    yield _bet("big", "Big", _pays("0.54", size=[5, 6]))
    yield _bet("small", "Small", _pays("1.5", size=4))

    yield _bet("player-pair", "Player Pair", _pays(11, player_pair=True))
    yield _bet("banker-pair", "Banker Pair", _pays(11, banker_pair=True))
    yield _bet("either-pair", "Either Pair", _pays(5, pair=True))
    yield _bet("perfect-pair", "Perfect Pair", _pays(25, perfect_pair=True))
    yield _bet(
        "tiger-pair",
        "Tiger Pair",
        _pays(100, twin_pairs=True),
        _pays(20, player_pair=True, banker_pair=True),
        _pays(4, pair=True),
    )

    # A new bet goes last, so that the others keep their places in results and exports.
    yield _bet("tiger", "Tiger", *lucky_six)
    yield _bet("tiger-tie", "Tiger Tie", _pays(35, winner="tie", player_total=6))
    yield _bet(
        "super-lucky7",
        "Super Lucky 7",
        *(
            _pays(pays, winner="player", player_total=7, banker_total=6, size=size)
            for size, pays in {4: 30, 5: 40, 6: 100}.items()
        ),
    )


catalogue: Mapping[str, Bet] = MappingProxyType({bet.name: bet for bet in _bets()})
"""The bets that come with the package, by name, such as "banker" or "dragon7". It is read-only."""


def find_bet(bet: BetLike, among: Mapping[str, Bet] = catalogue) -> Bet:
    """The bet itself, or the one of that name."""
    if isinstance(bet, Bet):
        return bet
    if not isinstance(bet, str):
        raise TypeError(f"{shown(bet)} is neither a Bet nor the name of one")
    return among[bet if bet in among else one_of("bet", bet, among)]


BetsLike: TypeAlias = BetLike | Iterable[BetLike] | Mapping[str, Bet]
"""One bet, several, or a mapping of them such as `catalogue` or what `load_bets` returns."""


def _one_of_several(bet: BetLike) -> Bet:
    if is_all(bet):
        raise ValueError(f"unknown bet {shown(bet)}; for every bet, pass pb.catalogue")
    return find_bet(bet)


def find_bets(bets: BetsLike) -> list[Bet]:
    """One bet or several, in order and each once. Results go by name, so names may not clash."""
    if isinstance(bets, str) or not isinstance(bets, Iterable):
        return [_one_of_several(bets)]
    found: dict[str, Bet] = {}
    given = bets.values() if isinstance(bets, Mapping) else bets
    for bet in map(_one_of_several, limited("bets", given, f"the limit is {MAX_BETS}")):
        if (first := found.setdefault(bet.name, bet)) is not bet and first != bet:
            raise ValueError(
                f"two different bets are named {bet.name!r}; "
                "rename one with dataclasses.replace(bet, name=...)"
            )
    if len(found) > MAX_BETS:
        raise ValueError(f"{len(found)} bets are too many at once; the limit is {MAX_BETS}")
    return list(found.values())
