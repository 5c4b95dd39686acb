"""Ordinary logs that are not plain tables, each kind in several forms."""

import json
from collections import Counter

import pytest
from made_logs import by_shoe, fair, number, spell, table, with_faults, workbook
from support import DATA

import puntobanco as pb

FOLDER = DATA / "more-logs"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
PLANTED = [(2, "drawing"), (40, "winner")]
SLOTS = ["p1", "p2", "p3", "b1", "b2", "b3"]


def faults(result):
    return [(fault.row, fault.kind) for fault in result.faults]


def winners(log):
    return [record.winner.name.lower() for record in log]


def lines(header, line, entries):
    return "\n".join([header, *map(line, entries)])


def rank(card):
    return card.rank.replace("T", "10")


def value(card):
    return str(card.value)


def slots(e, form=rank, none=""):
    return [none if card is None else form(card) for card in e.slots[::2] + e.slots[1::2]]


def hands(e, form=str, between=" "):
    return [spell(e.player, form, between), spell(e.banker, form, between)]


def letters(entries):
    return "".join(e.winner[0].upper() for e in entries)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_samples(cli, name):
    expected = EXPECTED[name]
    if "refuse" in expected:
        assert expected["refuse"] in cli.error("audit", FOLDER / name)
        return
    result = pb.audit(FOLDER / name)
    assert expected == {
        "rounds": result.rounds,
        "wins": Counter(winners(pb.read_log(FOLDER / name))),
        "fault_rows": [fault.row for fault in result.faults],
    }


def wins(entries, side):
    return sum(e.winner == side for e in entries)


TABLES = {
    "dashes": lambda es: lines(
        "No - WINNER - BANKER - PLAYER",
        lambda e: " - ".join([str(e.number), e.winner, *hands(e)[::-1]]),
        es,
    ),
    "dashes, with lists": lambda es: lines(
        "Table 7\n\nPlayer hand \u2013 Banker hand \u2013 Result",
        lambda e: " \u2013 ".join([*(f"[{h}]" for h in hands(e, rank, ", ")), e.winner]),
        es,
    ),
    "versus and an arrow": lambda es: lines(
        "Player vs Banker -> Winner", lambda e: "{} vs {} -> {}".format(*hands(e), e.winner), es
    ),
    "colons": lambda es: lines(
        "player:banker:winner", lambda e: ":".join([*hands(e), e.winner]), es
    ),
    "slashes": lambda es: lines(
        "Player/Banker/Winner", lambda e: "/".join([*hands(e, rank, ","), e.winner]), es
    ),
    "hyphens": lambda es: lines(
        "Player-Banker-Winner", lambda e: "-".join([*hands(e, rank, ","), e.winner]), es
    ),
    "other figures below": lambda es: table(
        [
            ["Hand", "Player", "Banker", "Winner"],
            *([e.number, *hands(e), e.winner] for e in es),
            *[["Naturals", 5], ["House edge", "1.06%"], ["Printed", "2026-01-01"]],
        ]
    ),
    "spaces, with dashes for no card": lambda es: lines(
        "Result P1 P2 P3 B1 B2 B3 ", lambda e: " ".join([e.winner, *slots(e, none="-"), ""]), es
    ),
    "spaces, with lists": lambda es: lines(
        "player banker winner",
        lambda e: " ".join([*(f"[{h}]" for h in hands(e, rank, ", ")), e.winner]),
        es,
    ),
    "spaces, with commas": lambda es: lines(
        "player banker winner", lambda e: " ".join([*hands(e, rank, ","), e.winner]), es
    ),
    "aligned": lambda es: lines(
        "Hand  Player cards  Banker cards  Winner",
        lambda e: "{:4}  {:12}  {:12}  {} wins".format(e.number, *hands(e), e.winner),
        es,
    ),
    "aligned to the right": lambda es: lines(
        " p1 p2 p3 b1 b2 b3 result",
        lambda e: "".join(f"{c:>3}" for c in [*slots(e, number, "-1"), e.winner[0]]),
        es,
    ),
    "row names and spaces": lambda es: lines(
        '"winner" "player" "banker"',
        lambda e: '"r{}.{}" "{}" "{}" "{}"'.format(e.shoe, e.number, e.winner, *hands(e)),
        es,
    ),
    "row names and tabs": lambda es: table(
        [["outcome", *SLOTS], *([n, e.winner, *slots(e, none="NA")] for n, e in enumerate(es))],
        "\t",
    ),
    "digits under bare names": lambda es: table(
        [["Banker", "Player", "Result"], *([*hands(e, value, "")[::-1], e.winner] for e in es)], ";"
    ),
    "digits in JSON": lambda es: json.dumps(
        [
            dict(zip(["pHand", "bHand", "win"], [*hands(e, value, ""), e.winner], strict=True))
            for e in es
        ]
    ),
    "ranks run together": lambda es: table(
        [["player_cards", "banker_cards", "winner"], *([*hands(e, rank, ""), e.winner] for e in es)]
    ),
    "flags first": lambda es: table(
        [["PlayerDraw", "BankerDraw", *SLOTS, "winner"]]
        + [[len(e.player) > 2, len(e.banker) > 2, *slots(e), e.winner] for e in es]
    ),
    "flags beside hands": lambda es: table(
        [["player", "player_third", "banker", "banker_third", "winner"]]
        + [
            [spell(e.player), len(e.player) - 2, spell(e.banker), len(e.banker) - 2, e.winner]
            for e in es
        ]
    ),
    "merged over numbers": lambda es: workbook(
        [["Report"], ["Result", "Player", "", "", "Banker"], ["", 1, 2, 3, 1, 2, 3]]
        + [[e.winner, *slots(e)] for e in es]
    ),
    "merged over cards and totals": lambda es: table(
        [["Game", "BANKER HAND", "", "PLAYER HAND", "", "Outcome"], ["", *["Cards", "Points"] * 2]]
        + [
            [e.number, spell(e.banker), e.banker_total, spell(e.player), e.player_total, e.winner]
            for e in es
        ]
    ),
    "merged over nothing": lambda es: workbook(
        [["Player", "", "", "Banker", "", "", "Winner"], *([*slots(e), e.winner] for e in es)]
    ),
    "two rows on each sheet": lambda es: workbook(
        *(
            [["No", *["Player"] * 3, *["Banker"] * 3, "Winner"], ["", *["1st", "2nd", "3rd"] * 2]]
            + [[e.number, *slots(e), e.winner] for e in shoe]
            for shoe in by_shoe(es)
        )
    ),
    "sums under the winners": lambda es: table(
        [
            ["Winner", "Player", "Banker"],
            *([e.winner, *hands(e)] for e in es),
            ["Banker wins", wins(es, "banker"), "45%"],
            ["Player", 28],
            ["Ties:", wins(es, "tie")],
            ["Hands played", len(es)],
        ]
    ),
    "sums to the right": lambda es: table(
        [
            ["Hand", "Player", "Banker", "Winner"],
            *([e.number, *hands(e), e.winner] for e in es),
            ["", "", "Total Banker", 27],
            ["", "Player %", "46,7"],
            [f"Tie count: {wins(es, 'tie')}"],
        ],
        ";",
    ),
    "sums under a counter": lambda es: table(
        [
            ["Winner", "Hand", "Player", "Banker"],
            *([e.winner, e.number, *hands(e)] for e in es),
            ["Banker wins", wins(es, "banker")],
            ["Ties", wins(es, "tie")],
        ]
    ),
    "sums before their labels": lambda es: table(
        [
            ["Banker", "Player", "Winner", "Dealer's note"],
            *([*hands(e)[::-1], e.winner] for e in es),
            [27, "Banker wins", "", "checked"],
        ]
    ),
    "row names and a last empty column": lambda es: table(
        [[*SLOTS, "winner", ""], *([n, *slots(e), e.winner, ""] for n, e in enumerate(es))]
    ),
    "a terminal's colours": lambda es: table(
        [["player", "banker", "winner"], *([*hands(e), f"\x1b[1;31m{e.winner}\x1b[0m"] for e in es)]
    ),
    "a header that comes late": lambda es: table(
        [*([*hands(e), e.winner] for e in es[:3]), ["player", "banker", "winner"]]
        + [[*hands(e), e.winner] for e in es[3:]]
    ),
    "codes that the cards explain": lambda es: table(
        [["player", "banker", "result"], *([*hands(e), "tbp".index(e.winner[0])] for e in es)]
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(file, name):
    entries = with_faults()
    log = pb.read_log(file(TABLES[name](entries)))
    assert winners(log) == [e.winner for e in entries]
    result = pb.audit(log)
    assert (result.rounds, result.checked, faults(result)) == (60, 60, PLANTED)


@pytest.mark.parametrize("name", TABLES)
def test_short_tables(file, name):
    result = pb.audit(file(TABLES[name](fair(seed=3)[:6])))
    assert (result.rounds, result.checked, result.passed) == (6, 6, True)


def test_spaces_without_a_header(file):
    path = file(lines("", lambda e: " ".join([*slots(e, none="x"), e.winner]), with_faults()))
    roles = [f"{side}{n}" for side in ("player", "banker") for n in "123"]
    log = pb.read_log(path, columns={role: at for at, role in enumerate(roles, 1)})
    assert faults(pb.audit(log)) == PLANTED


def test_stakes_under_bare_names_are_not_hands(file):
    rows = [[25 * e.number, 500 - 10 * e.number, e.winner] for e in fair()]
    assert pb.audit(file(table([["player", "banker", "winner"], *rows]))).checked == 0


@pytest.mark.parametrize("words", ["w l t", "WIN LOSS PUSH", "W L P", "won lost tied", "W L D"])
def test_a_wager_that_is_only_won_or_lost(file, words):
    said = dict(zip(["player", "banker", "tie"], words.split(), strict=True))
    rows = [[said[e.winner], "Player", 5, e.banker_total, e.player_total] for e in fair()]
    rows[7][0] = said["banker" if rows[7][0] == said["player"] else "player"]
    result = pb.audit(file(table([["outcome", "bet", "stake", "b_pts", "p_pts"], *rows])))
    assert (result.checked, faults(result)) == (60, [(8, "payout")])


@pytest.mark.parametrize(
    "write",
    [
        lambda shoes: "".join(f"{n}{list(s)}" for n, s in enumerate(shoes)),
        lambda shoes: "\n".join(f"{n}[{s.lower()}]" for n, s in enumerate(shoes, 9)),
        lambda shoes: ", ".join(f"{n}: ({' '.join(s)})" for n, s in enumerate(shoes)),
        lambda shoes: " ".join(f"Shoe {n}: {s}" for n, s in enumerate(shoes)),
        lambda shoes: "".join(json.dumps(list(s)) for s in shoes),
        lambda shoes: "\n".join([*shoes, "Banker wins: 27", "Ties: 5"]),
    ],
)
def test_shoes_of_results(file, write):
    shoes = list(map(letters, by_shoe(fair())))
    read = pb.read_log(file(write(shoes))).shoes()
    assert [pb.roads(r.winner for r in shoe).results for shoe in read] == shoes


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ([["history", "target"]], lambda run: [run[:5], run[5]]),
        ([["results", "next"]], lambda run: [run[:5], run[5]]),
        ([["next", "previous"]], lambda run: [run[5], run[:5]]),
        ([["pattern", "outcome"]], lambda run: ["-".join(run[2:5]), run[5]]),
        ([["x1", "x2", "x3", "y"]], lambda run: run[2:]),
        ([["prev", "next"]], lambda run: run[4:]),
        ([], lambda run: [run[:5], run[5]]),
        ([], list),
        ([["```"], [",,"]], lambda run: [run[:5], run[5], ""]),
    ],
)
def test_a_window_of_earlier_results_is_not_counted_again(file, header, row):
    results = letters(fair())
    log = pb.read_log(file(table(header + [row(results[at : at + 6]) for at in range(55)])))
    assert pb.roads(r.winner for r in log).results == results[5:]


@pytest.mark.parametrize(
    "text",
    [
        "winner;count;percent\nBanker;459;45,9%\nPlayer;446;44,6%\nTie;95;9,5%\nTotal;1000;100%",
        "Banker,12\nPlayer,9\nTie,2",
        "Results\nPlayer wins: 44.6%\nBanker wins: 45.9%\nTies: 9.5%",
        "Outcome Frequency\nB 0.46\nP 0.45\nT 0.09",
        "shoe,player_wins,banker_wins,ties\n1,30,35,7\n2,38,31,5",
        "Player,Banker,Tie\n0.45,0.46,0.09",
        "shoe,result,count\n1,P,30\n1,B,35\n1,T,7\n2,P,38\n2,B,31\n2,T,5",
        '{"player": 446, "banker": 459, "tie": 95}',
        '[{"result": "Banker", "n": 9}, {"result": "Player", "n": 5}, {"result": "Tie", "n": 1}]',
    ],
)
def test_a_summary_is_refused(cli, file, text):
    assert "a table of counts or shares" in cli.error("audit", file(text))


@pytest.mark.parametrize(
    "text", ["round,winner\n1,B\n2,P\n3,T", "Banker 9\nPlayer 8\nTie 3\nTie 6"]
)
def test_a_few_rounds_are_no_summary(file, text):
    assert winners(pb.read_log(file(text)))[:3] == ["banker", "player", "tie"]


@pytest.mark.parametrize(
    "write",
    [
        "".join,
        "\n".join,
        " ".join,
        lambda codes: "My results\n" + "\n".join(codes),
        lambda codes: f"Shoe 1: {','.join(codes[:30])}\nShoe 2: {','.join(codes[30:])}",
        lambda codes: f"{''.join(codes[:30])}\n{''.join(codes[30:])}",
        lambda codes: table([["hand", "Result"], *enumerate(codes, 1)]),
        lambda codes: table([["winner_code"], *([f"{c}.0"] for c in codes)]),
        lambda codes: table(enumerate(codes, 1), ";"),
        lambda codes: table([["shoe", "results"], [1, "".join(codes)]]),
        lambda codes: json.dumps(list(map(int, codes))),
        lambda codes: json.dumps({"results": list(map(int, codes))}),
        lambda codes: json.dumps({"games": [{"winner": int(c)} for c in codes]}),
    ],
)
def test_winner_codes(cli, file, write):
    path = file(write([str("pbt".index(e.winner[0]) + 1) for e in fair()]))
    assert "say so with --winner-codes" in cli.error("audit", path)
    drawn = pb.read_log(path, winner_codes={1: "player", 2: pb.Winner.BANKER, "3": "T"})
    assert winners(drawn) == [e.winner for e in fair()]
    shown = cli.json("roads", "--log", path, "--winner-codes", "1=player, 2=banker, 3=tie")
    assert shown["results"][:30] == letters(fair()[:30])


def test_codes_beside_cards_are_never_left_unchecked(cli, file):
    path = file(TABLES["codes that the cards explain"](fair()))
    assert "checked as 0=tie,1=banker,2=player" in pb.audit(path).not_checked[-1]
    swapped = pb.audit(pb.read_log(path, winner_codes="0=tie,1=player,2=banker"))
    assert swapped.fault_counts == {"winner": sum(e.winner != "tie" for e in fair())}
    rows = [[*hands(e), e.number % 3] for e in fair()]
    assert "--winner-codes" in cli.error("audit", file(table([["p", "b", "winner"], *rows])))


def test_numbers_that_are_no_codes(file):
    rows = [[*hands(e), int(e.winner == "player")] for e in fair()]
    result = pb.audit(file(table([["player", "banker", "win"], *rows])))
    assert result.passed
    assert "'win' was not read; if it holds winners" in result.not_checked[-1]
    rounds = [{"winner": e.winner, "bets": [{"result": 1}, {"result": 0}]} for e in fair()]
    assert winners(pb.read_log(file(json.dumps(rounds)))) == [e.winner for e in fair()]


def test_a_code_that_was_not_given_is_unreadable(file):
    log = pb.read_log(file("winner\n1\n2\n7\nX\n1\n2\n1\n1\n2\n1\n"), winner_codes="1=P,2=B,X=T")
    assert faults(pb.audit(log)) == [(3, "unreadable")]


def ranked(card):
    return "23456789TJQKA".index(card.rank)


NUMBERINGS = {
    "0,A-K,cdhs": int,
    "1,shdc,A-K": lambda card: 13 * "shdc".index(card.suit) + int(card) // 4 + 1,
    "0, ♥♦♣♠, 2-a": lambda card: 13 * "hdcs".index(card.suit) + ranked(card),
    "1,2-A,SHDC": lambda card: 4 * ranked(card) + "shdc".index(card.suit) + 1,
}
NUMBERED = {
    "slots": lambda es, n: table([[*SLOTS, "winner"], *([*slots(e, n, -1), e.winner] for e in es)]),
    "hands": lambda es, n: table(
        [["player", "banker", "winner"], *([*hands(e, n), e.winner] for e in es)]
    ),
    "lists": lambda es, n: json.dumps(
        {"data": [{"deal": spell(e.slots, n).split(), "winner": e.winner} for e in es]}
    ),
}


@pytest.mark.parametrize("layout", NUMBERED)
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_card_numbers(cli, file, layout, numbering):
    entries = fair()
    path = file(NUMBERED[layout](entries, lambda card: str(NUMBERINGS[numbering](card))))
    assert "--card-numbers" in cli.text("audit", path, status=2)
    assert [r.winner.name.lower() for r in pb.read_log(path)] == [e.winner for e in entries]
    assert any("card_numbers=" in gap for gap in pb.audit(path).not_checked)
    log = pb.read_log(path, card_numbers=numbering)
    assert [[*r.player_cards, *r.banker_cards] for r in log] == [
        e.player + e.banker for e in entries
    ]


def test_numbered_cards_with_their_totals(cli):
    words = ["audit", FOLDER / "cardids.json", "--card-numbers"]
    assert "16 rounds, 16 checked" in cli.run(*words, "1,cdhs,A-K").stdout
    assert "probably wrong" in cli.text(*words, "1,A-K,cdhs", status=1)
    assert next(iter(pb.read_log(words[1], card_numbers="1,cdhs,A-K"))).banker_total == 5


@pytest.mark.parametrize(
    ("option", "given", "message"),
    [
        ("--winner-codes", "1=dealer", "need a code and a side each"),
        ("--winner-codes", "1=P,1=B", "'1' is given twice"),
        ("--card-numbers", "1-52", "need a first number"),
        ("--card-numbers", "1,cdhh,A-K", "the four suits in order"),
        ("--card-numbers", "1,cdhs,A-K", "no column has cards as numbers"),
    ],
)
def test_bad_options(cli, option, given, message):
    assert message in cli.error("audit", FOLDER / "footer.csv", option, given)
