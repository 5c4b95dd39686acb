"""The same rounds, written in the many ways that real logs are."""

import csv
import io
import json
from dataclasses import dataclass, replace
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

import puntobanco as pb


@dataclass
class Entry:
    shoe: int
    number: int
    player: list
    banker: list
    player_total: int
    banker_total: int
    winner: str

    @property
    def slots(self):
        player, banker = [*self.player, None][:3], [*self.banker, None][:3]
        return [card for pair in zip(player, banker, strict=True) for card in pair]


PAYS = {
    "banker": {"banker": Decimal("0.95"), "player": -1, "tie": 0},
    "player": {"banker": -1, "player": 1, "tie": 0},
    "tie": {"banker": -1, "player": -1, "tie": 8},
}


def entry(shoe, number, player, banker):
    """With the totals and the winner that these cards give."""
    p, b = (sum(card.value for card in hand) % 10 for hand in (player, banker))
    return Entry(
        shoe,
        number,
        list(player),
        list(banker),
        p,
        b,
        "tie" if p == b else "player" if p > b else "banker",
    )


def fair(shoes=2, seed=1):
    dealt = pb.deal(pb.shuffle(shoes, seed=seed), procedure=pb.Procedure(max_rounds=30))
    return [
        entry(at // 30 + 1, at % 30 + 1, r.player_cards, r.banker_cards)
        for at, r in enumerate(dealt)
    ]


def with_faults():
    """Row 2 draws after a natural, and row 40 names the wrong winner."""
    entries = fair()
    second = entries[1]
    entries[1] = entry(1, 2, [*second.player, pb.Card("2d")], second.banker)
    entries[39] = replace(entries[39], winner="tie" if entries[39].winner != "tie" else "player")
    return entries


def table(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(records):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), file)
    return file.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def spell(cards, form=str, between=" ", none=""):
    return between.join(none if card is None else form(card) for card in cards)


def symbol(card):
    return card.rank.replace("T", "10") + "♣♦♥♠"["cdhs".index(card.suit)] + "\ufe0f"


def number(card):
    return str(int(card) // 4 + 1)


def records(entries):
    return [
        {
            "shoeId": e.shoe,
            "roundNo": e.number,
            "playerCards": spell(e.player),
            "bankerCards": spell(e.banker),
            "playerScore": e.player_total,
            "bankerScore": e.banker_total,
            "winner": e.winner,
        }
        for e in entries
    ]


def rows(records):
    return [list(records[0]), *(list(record.values()) for record in records)]


FORMATS = {
    "csv": lambda records: table(rows(records)),
    "tsv": lambda records: table(rows(records), "\t", "utf-16"),
    "json": lambda records: json.dumps({"data": {"rounds": records}}, indent=1).encode(),
    "jsonl": json_lines,
    "xlsx": lambda records: workbook([["Table 7"], [], *rows(records)]),
    "parquet": parquet,
}


def chinese(entries, words, encoding):
    names = dict(zip(["player", "banker", "tie"], words, strict=False))
    header = ["靴", words[1] + "家", words[0] + "家", words[3:]]
    body = [[e.shoe, spell(e.banker), spell(e.player), names[e.winner]] for e in entries]
    return table([header, *body], encoding=encoding)


def with_markers(entries, marker, record):
    return [item for e in entries for item in [marker] * (e.number == 1) + [record(e)]]


def by_shoe(entries):
    return [[e for e in entries if e.shoe == shoe] for shoe in sorted({e.shoe for e in entries})]


def card_object(card):
    return {
        "rank": card.rank,
        "suit": {"c": "CLUBS", "d": "DIAMONDS", "h": "HEARTS", "s": "SPADES"}[card.suit],
    }


def plain(entries, **columns):
    return table(
        [
            ["shoe", *columns, "winner"],
            *([e.shoe, *(c(e) for c in columns.values()), e.winner] for e in entries),
        ]
    )


LAYOUTS = {
    **{name: lambda es, write=write: write(records(es)) for name, write in FORMATS.items()},
    "gbk": lambda es: chinese(es, "闲庄和结果", "gbk"),
    "big5": lambda es: chinese(es, "閒莊和結果", "big5"),
    "player holds the total": lambda es: table(
        [["Report"], [], ["hand", "banker", "player", "banker_cards", "player_cards", "outcome"]]
        + [
            [
                e.number,
                e.banker_total,
                e.player_total,
                spell(e.banker, symbol),
                spell(e.player, symbol),
                f"{e.winner.upper()}_WIN",
            ]
            for e in es
        ]
        + [[], ["Generated by a feed"]],
        ";",
        "utf-8-sig",
    ),
    "a column a card": lambda es: table(
        [
            [
                "shoe",
                "pcard1",
                "banker_card_1",
                "pcard2",
                "banker_card_2",
                "pcard3",
                "banker_card_3",
                "win",
            ]
        ]
        + [
            [
                e.shoe if e.number == 1 else "",
                *(number(c) if c is not None else "-" for c in e.slots),
                f"{e.winner.title()} wins!",
            ]
            for e in es
        ]
    ),
    "zero for no card": lambda es: table(
        [["round", "P1", "B1", "P2", "B2", "P3", "B3", "result"]]
        + [
            [e.number, *(number(c) if c is not None else 0 for c in e.slots), e.winner[0]]
            for e in es
        ]
    ),
    "values from 1 to 10": lambda es: table(
        [["round", "player", "banker", "result"]]
        + [
            [
                e.number,
                *(str([c.value or 10 for c in hand]) for hand in (e.player, e.banker)),
                e.winner,
            ]
            for e in es
        ]
    ),
    "third cards apart": lambda es: plain(
        es,
        player_hand=lambda e: spell(e.player[:2]),
        player_third_card=lambda e: spell(e.player[2:]),
        banker_hand=lambda e: spell(e.banker[:2]),
        banker_third_card=lambda e: spell(e.banker[2:], none="\\N"),
    ),
    "first cards first": lambda es: plain(
        es, cards=lambda e: spell([e.slots[n] for n in (0, 2, 1, 3, 4, 5)], between=",", none="x")
    ),
    "totals after the cards": lambda es: plain(
        es,
        player=lambda e: f"{spell(e.player)} ({e.player_total})",
        banker=lambda e: f"{spell(e.banker)} = {e.banker_total}",
    ),
    "values with suits": lambda es: json_lines(
        {"shoe": e.shoe, "winner": f"Outcome.{e.winner.upper()}", "road": [{"winner": "B"}]}
        | {
            side: [{"value": c.value, "suit": c.suit} for c in getattr(e, side)]
            for side in ("player", "banker")
        }
        for e in es
    ),
    "objects one after another": lambda es: "\n".join(
        json.dumps(r | {"playerCards": [[c.rank, c.suit] for c in e.player]}, indent=1)
        for r, e in zip(records(es), es, strict=True)
    ).encode(),
    "flags and asides": lambda es: table(
        [
            ["shoe", "hand", "player_cards", "banker_cards", "winner", "player", "banker", "tie"],
            [1, "", "Kh", "", "Burn"],
        ]
        + [
            [
                1,
                e.number,
                spell(e.player),
                spell(e.banker),
                e.winner,
                *(int(e.winner == w) for w in ("player", "banker", "tie")),
            ]
            for e in es
        ]
        + [[1, 31, "", "", "Void"], ["Total", "", "", "", 60]]
    ),
    "two header rows": lambda es: workbook(
        [
            ["", "Player", "", "", "", "Banker"],
            ["Hand", *["Card 1", "Card 2", "Card 3", "Total"] * 2, "Result"],
        ]
        + [
            [
                e.number,
                *(spell([c]) for c in e.slots[::2]),
                e.player_total,
                *(spell([c]) for c in e.slots[1::2]),
                e.banker_total,
                e.winner,
            ]
            for e in es
        ]
    ),
    "saved by numpy": lambda es: table(
        [["round", "P1", "B1", "P2", "B2", "P3", "B3", "result"]]
        + [
            [f"{e.number:e}", *("nan" if c is None else f"{c.value:e}" for c in e.slots), e.winner]
            for e in es
        ]
    ),
    "pasted from a page": lambda es: b"```json\n// table 7\n" + json_lines(records(es)) + b"```\n",
    "slots in one cell": lambda es: table(
        [
            ["cards", "res"],
            *with_markers(
                es,
                ["--- NEW SHOE ---"],
                lambda e: [
                    spell(e.slots, lambda c: f"{c.rank}{c.suit}".replace("T", "0").upper(), ","),
                    e.winner,
                ],
            ),
        ]
    ),
    "slots by hand": lambda es: table(
        [["shoe", "cards", "winner"]]
        + [[e.shoe, spell(e.slots[::2] + e.slots[1::2], none="x"), e.winner] for e in es]
    ),
    "suits apart": lambda es: table(
        [
            [
                "shoe",
                *(
                    f"{side}_{n}_{part}"
                    for n in "123"
                    for side in ("player", "banker")
                    for part in ("rank", "suit")
                ),
                "winner",
            ]
        ]
        + [
            [
                e.shoe,
                *(x for c in e.slots for x in ((c.rank, c.suit) if c is not None else ("", ""))),
                e.winner,
            ]
            for e in es
        ]
    ),
    "marker records": lambda es: json_lines(
        with_markers(
            es,
            {"event": "shuffle"},
            lambda e: {
                "event": "round",
                "player": {"cards": list(map(card_object, e.player)), "total": e.player_total},
                "banker": {"cards": list(map(card_object, e.banker)), "total": e.banker_total},
                "result": {"winner": {"banker": "bankerSuper6"}.get(e.winner, e.winner)},
            },
        )
    ),
    "shoes in a tree": lambda es: json.dumps(
        {
            "shoes": [
                {
                    "id": shoe[0].shoe,
                    "coups": {
                        f"c{e.number}": {
                            "hands": [
                                {"side": "banco", "cards": spell(e.banker).split()},
                                {"side": "punto", "cards": spell(e.player).split()},
                            ],
                            "result": {"tie": "Égalité", "banker": "banko", "player": "punto"}[
                                e.winner
                            ],
                        }
                        for e in shoe
                    },
                }
                for shoe in by_shoe(es)
            ]
        }
    ).encode(),
    "a sheet a shoe": lambda es: workbook(
        *(
            [["Player", "Banker", "Winner"]]
            + [[spell(e.player), spell(e.banker), e.winner] for e in shoe]
            for shoe in by_shoe(es)
        )
    ),
    "json by column": lambda es: json.dumps(
        {key: {str(at): r[key] for at, r in enumerate(records(es))} for key in records(es)[0]}
    ).encode(),
    "json rows": lambda es: json.dumps(rows(records(es))).encode(),
    "parquet lists": lambda es: parquet(
        [
            {
                "shoe": e.shoe,
                "hands": {"player": spell(e.player).split(), "banker": spell(e.banker).split()},
                "winner": e.winner,
            }
            for e in es
        ]
    ),
}
