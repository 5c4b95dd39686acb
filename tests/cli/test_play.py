import io
import os
import shutil
import sys
from fractions import Fraction

import pytest
from support import COMMAND, DATA, posix_only

import puntobanco as pb
from puntobanco._cli.options import amount
from puntobanco._cli.playing.typed import typed_wagers


class Terminal:
    """`play` in a pseudo-terminal, and the screen as its user sees it."""

    def __init__(self, *words, rows=24, columns=80, **environment):
        import pexpect
        import pyte

        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.Stream(self.screen)
        sizes = {"COLUMNS": str(columns), "LINES": str(rows), "TERM": "xterm", "NO_COLOR": ""}
        self.child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], "play", *map(str, words)],
            encoding="utf-8",
            timeout=60,
            dimensions=(rows, columns),
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | sizes | environment,
        )
        self.child.delaybeforesend = None
        self.text = self._read()

    def _read(self):
        self.child.expect(r"Balance [\d./]+> ")
        self.stream.feed(self.child.before + self.child.after)
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, line):
        self.child.sendline(line)
        self.text = self._read()
        return self.text


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    """`play` with its input from a pipe."""
    monkeypatch.chdir(tmp_path)

    def run(typed, *words):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return cli.text("play", *words)

    return run


@posix_only
@pytest.mark.parametrize(("leave", "status"), [("sendeof", 0), ("sendintr", 130)])
def test_play_through_a_terminal_that_cannot_redraw(leave, status):
    import pexpect

    words = [*COMMAND[1:], "play", "--seed", "1", "--bankroll", "100"]
    terminal = os.environ | {"TERM": "dumb"}
    child = pexpect.spawn(COMMAND[0], words, encoding="utf-8", timeout=60, env=terminal)
    for balance, line, reply in [
        ("100", "bankr 10", "did you mean 'banker'"),
        ("100", "b 10 t 500", "more than the balance"),
        ("100", "b7", "Player has 0 and draws Qs.*7 on Banker wins 6.65, after 0.35 commission"),
        ("106.65", "", "Player has a natural 8.*7 on Banker loses 7"),
        ("99.65", "roads", "Cockroach Pig"),
    ]:
        child.expect_exact(f"Balance {balance}> ")
        child.sendline(line)
        child.expect(reply)
    child.expect_exact("Balance 99.65> ")
    getattr(child, leave)()
    child.expect_exact("Rounds 2, staked 14, net -0.35, final balance 99.65.")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == status


@posix_only
def test_everything_is_on_one_screen_through_a_shoe_and_after_being_killed(tmp_path):
    game = Terminal("--seed", 1, "--bankroll", "100k", "--save", tmp_path / "game")
    assert "(Enter)" in game.text
    screen = game.type("b 1,000")
    assert "Player  J♦   Q♥   Q♠  = 0   Banker  2♣   4♠  = 6" in screen
    assert "1,000 on Banker wins 950, after 50 commission." in screen
    assert "Play money 100,950" in screen
    assert (game.screen.buffer[2][0].data, game.screen.buffer[2][0].fg) == ("B", "red")

    assert all(name in game.type("roads") for name in ("Bead plate", "Cockroach Pig", "If Banker"))
    rounds = len(pb.deal(pb.shuffle(1, seed=1)))
    for number in range(2, rounds + 1):
        screen = game.type("p 25 t 2.50" if number == 2 else "")
        assert screen.startswith(f" Shoe 0, round {number} ")  # so nothing has scrolled off
        assert all(road in screen for road in ("Bead plate", "Big road", "Cockroach Pig"))
    assert "A new shoe is ready" in screen
    assert "save FILE" in game.type("help")
    assert "20 to 1     Banker wins" in game.type("bets lucky 6")
    before = game.type("").splitlines()
    game.child.terminate(force=True)

    game = Terminal("--resume", tmp_path / "game")
    assert game.text.splitlines()[:15] == before[:15]
    assert game.text.splitlines()[-1] == before[-1]
    assert game.type("").startswith(" Shoe 1, round 2 ")
    game.child.sendeof()
    game.child.expect(f"Rounds {rounds + 2},.*The seed was 1.*--resume")
    game.child.close()


@posix_only
def test_a_small_terminal_without_suit_symbols():
    game = Terminal("--seed", 1, rows=12, columns=40, PYTHONIOENCODING="ascii")
    screen = game.type("b 10")
    assert screen.startswith(" Shoe 0")
    assert "Jd" in screen
    assert "10 on Banker wins 9.50" in screen
    game.child.close()


@pytest.mark.parametrize(
    ("typed", "plain"),
    {
        "1,000": "1000",
        "1,234,567.50": "1234567.5",
        "1.000": "1",
        "12,50": "12.5",
        "1.234,50": "1234.5",
        "$20": "20",
        "2.5K": "2500",
        "1/3": "1/3",
        "-5": "-5",
        "1,2,3": "1,2,3",
        "k": "k",
    }.items(),
)
def test_amounts_as_people_type_them(typed, plain):
    assert amount(typed) == plain


def test_other_commands_take_such_amounts_too(cli):
    plain = cli.json("trip", "--wager", "tie=1000", "--rounds", "1000", "--result", "5000")
    assert cli.json("trip", "--wager", "tie=1,000", "--rounds", "1,000", "--result", "5k") == plain
    run = "system", "flat", "--sessions", 9, "--seed", 1, "--session-rounds", 9, "--bankroll"
    assert cli.json(*run, "1,000")["systems"] == cli.json(*run, "1000")["systems"]


@pytest.mark.parametrize(
    "typed",
    [
        "b 1,000 t 5",
        "B1000 T 5",
        "$1k on banker and 5 on tie",
        "b 1,000,t 5",
        "t 5 b all",
        "bet tie 5 banker 1k",
    ],
)
def test_wagers_as_people_type_them(typed, play):
    said = play(typed, "--seed", 1, "--bankroll", "1,005")
    assert "Rounds 1, staked 1005, net +945, final balance 1950." in said


@pytest.mark.parametrize(
    ("typed", "wagers"),
    [
        ("dragon 7 5", {"dragon7": 5}),
        ("5 on Dragon 7", {"dragon7": 5}),
        ("Player Pair 5, player 10", {"player-pair": 5, "player": 10}),
        ("tie 5", {"tie": 5}),
        ("tie 5 tie 6 1", {"tie": 5, "tie6": 1}),
        ("5 on tie 6 on banker", {"tie": 5, "banker": 6}),
    ],
)
def test_names_of_several_words(typed, wagers):
    found = typed_wagers(typed.lower().split(), pb.catalogue, Fraction(100))
    assert [(bet.name, stake) for bet, stake in found] == list(wagers.items())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("b", "give a bet and a stake"),
        ("b 1,2,3", "'1,2,3' is not a number"),
        ("b all t all", "no money is left"),
        ("b 10 t -5", "more than 0"),
        ("b 10 t", "give a stake for t"),
        ("add", "say how much"),
        ("add lots", "'lots' is not a number"),
        ("bets dragon", "did you mean 'dragon7'"),
        ("save", "name a file"),
        ("save .", "exists"),
        ("save no/such/folder", "its folder does not exist"),
        ("\x1b[2J 5", "unknown bet '\\x1b"),
    ],
)
def test_a_mistake_costs_nothing(typed, cause, play):
    said = play(typed)
    assert cause in said
    assert "Rounds 0, staked 0, net 0, final balance 1000." in said


def test_a_resumed_game_is_the_same_game_with_the_same_house_rules(play, cli, tmp_path):
    rules = ["--seed", 5, "--commission", "4%", "--pays", "tie=9", "--table-max", 50, "--decks", 1]
    rules += ["--bets", DATA / "formats/bets-1.toml"]
    own = next(iter(pb.load_bets(rules[-1])))
    first, second = f"b 10 t 1 {own} 2\n" + "\n" * 5, "\n" * 30 + "b 51\n"
    whole = play(first + second, *rules)
    play(first + "save My Game.json\nadd 5\n", *rules)
    assert "--resume 'My Game.json'" in (resumed := play(second, "--resume", "My Game.json"))
    assert "over the maximum of 50" in resumed
    summary, balance = whole.splitlines()[-1].removesuffix(".").split("final balance ")
    assert summary in resumed
    assert pb.Table.from_json((tmp_path / "My Game.json").read_text()).balance == (
        Fraction(balance) + 5
    )

    assert "--seed does nothing" in cli.error("play", "--resume", "My Game.json", "--seed", 1)
    assert "go on with --resume" in cli.error("play", "--save", "My Game.json")
    (tmp_path / "cut").write_bytes((tmp_path / "My Game.json").read_bytes()[:-9])
    assert "cut: this is not a whole saved table" in cli.error("play", "--resume", "cut")
    (tmp_path / "table").write_text(pb.Table().to_json())
    assert "not `play`" in cli.error("play", "--resume", "table")


def test_a_saved_game_of_version_1(play):
    shutil.copy(DATA / "formats/game-1.json", "game")
    said = play("\n", "--resume", "game")
    assert said.splitlines()[-2] == play("b 10 t 1\n\n\n", *SAMPLE).splitlines()[-1]


SAMPLE = "--seed", 1, "--commission", "4%"


LIVE_BETS = """
[multipliers.tree]
cards = { 8 = 1 }
values = { 2 = 93785, 3 = 6215 }

[bets.banker]
title = "Banker"
fee = "20%"
multipliers = "tree"
lines = [
  { when = { winner = "banker" }, pays = 1, times = "banker", plus = -0.05 },
  { when = { winner = "tie" }, pays = 0 },
]

[bets.insurance]
title = "Insurance"
fee = "10%"
offered = { banker_start = 5, player_start = [0, 1, 2, 3, 4] }
lines = [{ when = { winner = "player" }, pays = 2 }, { when = { winner = "tie" }, pays = 0 }]
"""


@pytest.fixture
def live(tmp_path):
    """The options of a game with lit cards, fees and insurance."""
    (tmp_path / "live.toml").write_text(LIVE_BETS)
    return "--seed", 1, "--bets", tmp_path / "live.toml"


@posix_only
def test_lit_cards_are_on_the_screen_with_every_road(live):
    game = Terminal(*live)
    assert "Lit" not in game.text
    screen = game.type("deal")
    assert "Lit     A♥ x3  2♣*x2  5♠ x2  6♥ x2  6♠ x2  J♣ x2  Q♦ x2  K♥ x2" in screen
    assert "Banker  2♣*  4♠  = 6" in screen
    game.type("b 10 insurance 5")
    screen = game.type("")
    assert "10 on Banker wins 19.50 at x2, less a fee of 2." in screen
    assert screen.startswith(" Shoe 0, round 3 ")
    assert "Cockroach Pig" in screen
    game.child.close()


def test_fees_and_wagers_handed_back_are_in_the_totals(play, live):
    said = " ".join(play("deal\nb 10 insurance 5\n\n", *live).split())
    assert "Lit: Ah x3, 2c x2, 5s x2" in said
    assert "10 on Banker loses 10, and a fee of 2." in said
    assert "5 on Insurance is handed back with its fee: it was not offered." in said
    assert "Rounds 3, staked 25, fees 4.5, net 0, final balance 1000." in said


def test_all_in_leaves_enough_for_the_fee(play, live):
    assert "staked 832.33, fees 166.466," in play("insurance 1 b all\n", *live, "--bankroll", 999.9)


def test_what_a_bet_with_a_fee_pays(play, live):
    said = " ".join(play("bets banker\nbets insurance\n", *live).split())
    for words in ("1 x M(banker) - 0.05", "8 different cards", "20%", "10%", "offered only"):
        assert words in said


def test_a_saved_game_of_version_2(play, live):
    shutil.copy(DATA / "formats/game-2-live-bets.json", "game")
    whole = play("deal\nb 10 insurance 5\n\n\n", *live).splitlines()
    assert play("\n", "--resume", "game").splitlines()[-12:-1] == whole[-11:]
