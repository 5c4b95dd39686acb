"""Shoes that keep some earlier order, and logs of them, for the audit's tests and benchmarks."""

import numpy as np

import puntobanco as pb

NAMES = [str(pb.Card(byte)) for byte in range(52)]
SPELLINGS = {
    "cards": NAMES,
    "ranks": [name[0] for name in NAMES],
    "points": [str(pb.Card(byte).value) for byte in range(52)],
}
WINNERS = ["player", "banker", "tie"]


def rows_of(shoes, gives="cards", procedure=None):
    """A row a round, with shoes and rounds numbered from 1. `gives` may also be "winners"."""
    rounds = pb.deal(shoes, procedure=procedure or pb.Procedure(decks=shoes.shape[1] // 52))
    numbers = np.arange(len(rounds)) - np.searchsorted(rounds.shoe, rounds.shoe) + 1
    columns = {"shoe": (rounds.shoe + 1).tolist(), "round": numbers.tolist()}
    if gives != "winners":
        names = np.array(SPELLINGS[gives] + [""] * (256 - 52), object)
        for side in ("player_cards", "banker_cards"):
            columns[side] = [
                " ".join(hand).strip() for hand in names[getattr(rounds, side)].tolist()
            ]
    columns["winner"] = [WINNERS[winner] for winner in rounds.winner.tolist()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def write(path, rows):
    lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def with_slug(shoe, slug, at):
    """The same cards, with those of `slug` taken out and put back together at the index `at`."""
    rest = shoe.tolist()
    for card in slug.tolist():
        rest.remove(card)
    return np.array([*rest[:at], *slug, *rest[at:]], np.uint8)


def picked_up(shoe, first="player", each=1, rounds=1, burn=0):
    """A shoe's discards. `each` or `rounds` is -1 to reverse a round, or their order.

    `first` names the hand that is picked up first, or is "dealt" for the order dealt.
    """
    pile = []
    for played in pb.deal(shoe[None], procedure=pb.Procedure(decks=len(shoe) // 52, burn=burn)):
        player, banker = list(played.player_cards), list(played.banker_cards)
        dealt = [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
        cards = {"player": player + banker, "banker": banker + player, "dealt": dealt}[first]
        pile.append(cards[::each])
    return np.array([int(card) for cards in pile[::rounds] for card in cards], np.uint8)


def riffled_in_turn(count, riffles, seed):
    """Shoes of which each is the one before it, riffled."""
    shoes, by = pb.shuffle(count, seed=seed), f"riffle*{riffles}"
    for shoe in range(1, count):
        shoes[shoe] = pb.shuffle(1, seed=seed, start=shoe, by=by, of=shoes[shoe - 1])[0]
    return shoes


_BY_SUIT = np.arange(52, dtype=np.uint8).reshape(13, 4).T
PACK_ORDERS = {
    "by rank": np.arange(52, dtype=np.uint8),
    "by suit": _BY_SUIT.ravel(),
    "by suit, descending": _BY_SUIT.ravel()[::-1],
    "aces high": np.roll(_BY_SUIT, -1, axis=1).ravel(),
    "two suits up and two down": np.append(_BY_SUIT[[2, 0]], _BY_SUIT[[1, 3], ::-1]),
}
