"""Rooms of patrons, honest or not, at a table of real shoes."""

import csv
from decimal import Decimal

import numpy as np

import puntobanco as pb
from puntobanco._engine.pricing.tables.lines import lines_by_cards
from puntobanco._engine.pricing.tables.tabulate import tabulate
from puntobanco._game.cards import ABSENT, CARDS
from puntobanco._studies.audit.evidence import WAGER, Evidence

BETS = ["player", "banker", "tie", "dragon7", "panda8", "player-pair"]
DRAGON_TAGS = [0, 0, 0, -1, -1, -1, -1, 2, 2, 0]
HEADER = ["Shoe", "Round", "Player", "Banker", "Patron ID", "Bet", "Stake", "Net"]


class Room:
    """A patron is a stake on each bet in each round, where 0 is no wager."""

    def __init__(self, seed, shoes=40):
        self.rounds = rounds = pb.deal(pb.shuffle(shoes, seed=seed))
        self.random = np.random.default_rng(seed)
        hands = np.stack([rounds.player_cards, rounds.banker_cards], axis=2).reshape(-1, 6)
        self.cards = np.where(hands < 52, hands, ABSENT)
        self.values = np.array([*(card.value for card in CARDS), -1])[self.cards]

    def after(self, happened):
        return np.append(False, happened[:-1]) & (self.rounds.round > 1)

    def sometimes(self, chance):
        return self.random.random(len(self.rounds)) < chance

    def martingale(self, bet, most=2**10):
        stakes = [1]
        for net in self.rounds.net(bet)[:-1].tolist():
            stakes.append(1 if net > 0 or stakes[-1] >= most else stakes[-1] * (2 if net else 1))
        return {bet: 5 * np.array(stakes)}

    def honest(self):
        rounds, always = self.rounds, self.sometimes(1)
        banker, dragon = self.after(rounds.winner == 1), rounds.net("dragon7") > 0
        dragons = np.cumsum(dragon) - dragon
        due = dragons == dragons[np.arange(len(rounds)) - rounds.round + 1]
        coin, streak = self.sometimes(0.5), banker & self.after(banker)
        return {
            "flat": {"banker": 100 * always},
            "coin": {"banker": 25 * coin, "player": 25 * ~coin},
            "follower": {"banker": 50 * banker, "player": 50 * ~banker},
            "streaks": {"banker": 200 * streak, "dragon7": 10 * streak},
            "hedger": {"banker": 100 * always, "player": 50 + 100 * coin},
            "martingale": self.martingale("player"),
            "tie martingale": self.martingale("tie"),
            "dragon martingale": self.martingale("dragon7"),
            "side bets": {bet: 5 * self.sometimes(0.3) for bet in BETS[2:]},
            "long shots": {"dragon7": 1000 * self.sometimes(0.003)},
            "late": {"dragon7": 25 * (rounds.round > 55), "panda8": 25 * (rounds.round > 65)},
            "after a dragon": {"dragon7": 25 * self.after(dragon)},
            "after a natural": {"dragon7": 25 * self.after(rounds.natural)},
            "after a pair": {"dragon7": 25 * self.after(rounds.player_pair)},
            "after a tie": {"tie": 25 * self.after(rounds.winner == 2)},
            "dragon is due": {"dragon7": 25 * (due & (rounds.round > 20))},
        }

    def peeker(self, place=0):
        """Backs the hand that is dealt a 6 to 9 in this place, and otherwise the other."""
        player = (self.values[:, place] >= 6) == (place % 2 == 0)
        return {"player": 100 * player, "banker": 100 * ~player}

    def counter(self, cover=0):
        favoured = self.rounds.true_count(DRAGON_TAGS) >= 4
        return {"dragon7": 25 * favoured, "banker": cover * self.sometimes(1)}

    def evidence(self, patrons):
        """The statistics, with no file between."""
        bets = [pb.catalogue[name] for name in BETS]
        evidence, parts = Evidence(bets, 8, 1), []
        evidence.add_rounds(self.rounds.shoe, self.cards, self.sometimes(1))
        lines = [lines_by_cards(tabulate(bet).table, self.cards) for bet in bets]
        for number, stakes in enumerate(patrons.values()):
            for name, stake in stakes.items():
                (places,), bet = np.nonzero(stake), BETS.index(name)
                part = np.zeros(len(places), WAGER)
                part["round"], part["patron"], part["bet"] = places, number, bet
                luck = [evidence.scores(bet).luck(line, 1) for line in range(len(bets[bet].pays))]
                part["luck"], part["stake"] = np.take(luck, lines[bet][places]), stake[places]
                parts.append(part)
        evidence.add_wagers(np.concatenate(parts))
        return evidence

    def p_values(self, patrons):
        surprise = self.evidence(patrons).verdicts(len(patrons)).surprise.max(axis=1)
        return dict(zip(patrons, np.exp(-np.maximum(surprise, 0)), strict=True))

    def rows(self, patrons):
        """A row a wager, under HEADER."""
        nets = {bet: self.rounds.net(bet).tolist() for bet in BETS}
        wagers = [(who, bet, s.tolist()) for who, all in patrons.items() for bet, s in all.items()]
        numbers = zip(self.rounds.shoe.tolist(), self.rounds.round.tolist(), strict=True)
        for at, (cards, (shoe, number)) in enumerate(
            zip(self.cards.tolist(), numbers, strict=True)
        ):
            hands = [" ".join(str(CARDS[c]) for c in cards[s::2] if c != ABSENT) for s in (0, 1)]
            for who, bet, stakes in wagers:
                if stake := stakes[at]:
                    net = stake * Decimal(str(nets[bet][at]))
                    yield [shoe + 1, number, *hands, who, bet, stake, net]


def write(path, rows, header=HEADER):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path
