"""Other ways to do the job: shuffle eight decks, burn, deal past the cut card, count the wins.

Each `play` takes shoes of point values and returns the wins of Player, Banker and tie, so that
it can be checked on known shoes. Each `run` shuffles its own.
"""

import random
import sys
from pathlib import Path

import numba
import numpy as np

SHOE = np.tile(np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0], np.uint8), 32)
LINE = 416 - 14
STANDS_ON = (4, 4, 5, 5, 6, 6, 7, 7, 3, 4)  # Banker, by Player's third card


def play_shoe(shoe, wins):
    at = 1 + (shoe[0] if shoe[0] else 10)
    last = False
    while not last:
        last = at >= LINE
        player, banker = (shoe[at] + shoe[at + 2]) % 10, (shoe[at + 1] + shoe[at + 3]) % 10
        at += 4
        if player < 8 and banker < 8:
            stands = 6
            if player < 6:
                stands, player = STANDS_ON[shoe[at]], (player + shoe[at]) % 10
                at += 1
            if banker < stands:
                banker = (banker + shoe[at]) % 10
                at += 1
        wins[0 if player > banker else 1 if banker > player else 2] += 1


def python_play(shoes):
    wins = [0, 0, 0]
    for shoe in shoes.tolist():
        play_shoe(shoe, wins)
    return wins


def python_run(shoes):
    wins, shoe, generator = [0, 0, 0], SHOE.tolist(), random.Random(1)
    for _ in range(shoes):
        generator.shuffle(shoe)
        play_shoe(shoe, wins)
    return wins


def numpy_play(shoes):
    """A round of every shoe at a time."""
    cards, stands_on, wins = shoes.ravel(), np.array(STANDS_ON, np.uint8), np.zeros(3, np.int64)
    top = np.arange(len(shoes)) * 416
    at = top + 1 + np.where(cards[top], cards[top], 10)
    while len(at):
        player, banker = (cards[at] + cards[at + 2]) % 10, (cards[at + 1] + cards[at + 3]) % 10
        no_natural, fifth = (player < 8) & (banker < 8), cards[at + 4]
        player_draws = no_natural & (player < 6)
        banker_draws = no_natural & (banker < np.where(player_draws, stands_on[fifth], 6))
        player = (player + fifth * player_draws) % 10
        banker = (banker + cards[at + 4 + player_draws] * banker_draws) % 10
        wins += [
            np.count_nonzero(won) for won in (player > banker, banker > player, player == banker)
        ]
        goes_on = at - top < LINE
        at, top = (at + 4 + player_draws + banker_draws)[goes_on], top[goes_on]
    return wins.tolist()


def numpy_run(shoes):
    generator, block = np.random.default_rng(1), np.tile(SHOE, (2500, 1))
    blocks = (generator.permuted(block, axis=1, out=block) for _ in range(shoes // len(block)))
    return np.sum([numpy_play(each) for each in blocks], axis=0).tolist()


compiled_play_shoe = numba.njit(play_shoe)


def numba_play(shoes):
    wins = np.zeros(3, np.int64)
    for shoe in shoes:
        compiled_play_shoe(shoe, wins)
    return wins.tolist()


@numba.njit
def _numba_run(shoes, generator):
    wins, shoe = np.zeros(3, np.int64), SHOE.copy()
    for _ in range(shoes):
        for last in range(415, 0, -1):
            other = int(generator.random() * (last + 1))
            shoe[last], shoe[other] = shoe[other], shoe[last]
        compiled_play_shoe(shoe, wins)
    return wins


def numba_run(shoes):
    return _numba_run(shoes, np.random.default_rng(1)).tolist()


def find_pybaccarat():
    """Its `run`, if it is installed. It deals without its scoreboards, which would slow it."""
    sys.path.append(str(Path(__file__).with_name("stand_in")))
    try:
        from pybaccarat.baccarat import Game, Hand
        from pybaccarat.playingcards import Shoe
    except ModuleNotFoundError:
        return None

    def run(shoes):
        random.seed(1)
        shoe, player, banker, wins = Shoe(8), Hand(), Hand(), dict.fromkeys("PBT", 0)
        game = Game(shoe, player, banker)
        for _ in range(shoes):
            shoe.reset()
            shoe.shuffle()
            shoe.set_cut_card(-14)
            for _ in range(min(shoe.deal().get_rank(), 10)):
                shoe.deal()
            last = False
            while not last:
                last = shoe.cut_card_seen()
                player.empty()
                banker.empty()
                wins[game.play_hand()[0]] += 1
        return list(wins.values())

    return run
