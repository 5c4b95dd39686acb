"""What a column's name suggests that it holds. Its contents have the last word."""

import re

from ..._game.roads import SPELLINGS
from ..._game.rules import Winner
from ..cells import BAD, card, remembered, tidy

_VOCABULARY = {
    "player": SPELLINGS[Winner.PLAYER] + "|players",
    "banker": SPELLINGS[Winner.BANKER] + "|bankers|dealer",
    "card": "cards|card|cartas|rank|ranks|dealt|deal|sequence|c|手牌|牌面|牌型|牌",
    "hand": "hands|hand",
    "suit": "suit|花色",
    "total": "totals|total|scores|score|points|point|pts|values|value|val|sum|点数|點數|点|點",
    "result": "results|result|outcomes|outcome|resultado|结果|結果|赛果|賽果",
    "winner": "winners|winner|winning|ganador|赢家|贏家|胜方|勝方",
    "shoe": "shoe|sabot|靴号|靴號|靴",
    "table": "table|桌号|桌號|台号|桌",
    "round": "round|game|coup|局号|局號|局数|局數|局|铺|鋪",
    "bet": "bets|bet|wagers|wager|下注|投注",
    "side": "side|on|type|name|choice|selection|spot",
    "stake": "staked|stake|wagered|amount|size|金额|金額",
    "net": "net|profit|gain|loss|pnl|盈亏|盈虧|输赢|輸贏",
    "payout": "payout|payoff|paid|returned|return|winnings|win|won|派彩",
    "1": "first|1st|one|一",
    "2": "second|2nd|two|二",
    "3": "third|3rd|three|draw|drawn|三|补|補",
    "": "number|num|no|nr|index|idx|id|final|of|in|the|s|第|张|張",
}
_MEANING = {word: meaning for meaning, words in _VOCABULARY.items() for word in words.split("|")}
# The longest first; but "playerscore" does not begin with "players".
_WORD = re.compile(f"(?:{'|'.join(sorted(_MEANING, key=len, reverse=True))})(?!core|uit)|[0-9]+")

FEWEST_CARDS = {"cards": 4, "player_cards": 2, "banker_cards": 2}  # in a cell of each role

_NET = re.compile(r"\b(p ?[&/n] ?l|w ?/ ?l)\b", re.IGNORECASE)
_CODED = re.compile(r"res|(win|winner|result|res|outcome)[ _-]?code")
_RESULTS = re.compile(r"[pbt](?:\W*[pbt])+", re.IGNORECASE)  # such as "BBB", which is no name


@remembered
def _meanings(name: str) -> set[str] | None:
    """None if the name has a word that is not in the vocabulary."""
    name = _NET.sub("net", name[:200])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*?\)", "", name) or name)
    found = set()
    for token in re.findall(r"[^\W_]+", tidy(spaced)):
        words = _WORD.findall(token)
        if "".join(words) != token:
            return None
        found |= {_MEANING.get(word, word) for word in words}
    return found


@remembered
def candidates(header: str) -> list[str]:
    """The roles that the column may have, likeliest first. JSON gives names such as "a.b.c"."""
    parts = [part for part in header.split(".") if part.strip()] or [""]
    if _CODED.fullmatch(tidy(parts[-1][:50])):
        return ["winner"]
    if _meanings(parts[-1]) is None or card(header[:50]) != BAD:
        return []
    if _RESULTS.fullmatch(header[:200].strip()):
        return []
    known = [meanings for part in parts if (meanings := _meanings(part)) is not None]
    words = set().union(*known)
    labelled = "" in words  # as a number or an id
    words -= {""}
    numbers = sorted(word for word in words if word.isdigit())
    number = numbers[0] if len(numbers) == 1 and len(numbers[0]) == 1 else ""
    words -= set(numbers)
    if len(parts) > 1 and words - {"round", "table", "shoe"}:
        words -= {"round", "table", "shoe"}  # where it sits, not what it is
    if len(numbers) > 1 or (numbers and not number):
        is_wager = words & {"bet", "stake", "net", "payout"} and "banker" not in words
        if len(numbers) == 1 and len(numbers[0]) <= 4 and is_wager:  # the tenth, or a later one
            return [role + numbers[0] for role in _of_a_wager(words)]
        return []

    sides = words & {"player", "banker"}
    if len(sides) == 1 and words - sides <= {"card", "hand", "total", "suit", "result"}:
        if labelled and not number and words == sides:
            return []
        return _of_one_side(sides.pop(), words, number)
    if words & {"bet", "stake", "net", "payout"} and not sides - {"player"}:
        roles = [role + number for role in _of_a_wager(words)]
        return [*roles, "winner"] if words == {"payout"} else roles
    if sides:
        return []
    if words == {"total"} and not number:
        return ["total"]  # of whichever hand comes before it
    if number:
        if words == {"card"}:
            return [f"card{number}"]
        return [f"payout{number}"] if words == {"result"} else []
    if words & {"winner", "result"} and not words & {"card", "total", "suit"}:
        return ["winner", "results", "payout"] if "result" in words else ["winner", "results"]
    return _OTHERS.get(frozenset(words), [])


_OTHERS = {
    frozenset(words.split()): roles.split()
    for words, roles in {
        "card": "cards",
        "card hand": "cards",
        "card total": "cards",
        "hand": "cards round",
        "round": "round",
        "round hand": "round",
        "round shoe": "round",
        "hand shoe": "round",
        "shoe": "shoe",
        "table": "table",
        "table side": "table",
        "side": "bet",
    }.items()
}


def _of_one_side(side: str, words: set[str], number: str) -> list[str]:
    if number:
        return [f"{side}{number}_suit" if "suit" in words else side + number]
    if "suit" in words:
        return []
    if "total" in words:
        return [f"{side}_total", f"{side}_cards"]
    return [f"{side}_cards"] if "card" in words else [f"{side}_cards", f"{side}_total"]


def _of_a_wager(words: set[str]) -> list[str]:
    if "net" in words:
        return ["net", "payout"]
    if words & {"payout", "result"}:
        return ["payout"]
    return ["stake"] if "stake" in words else ["bet", "stake"]
