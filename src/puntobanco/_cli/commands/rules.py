"""`puntobanco rules`."""

from ..._game.explain import ranges
from ..._game.rules import BANKER_DRAWS_AGAINST, BANKER_DRAWS_ON, NATURAL, PLAYER_DRAWS_ON
from ..options import AsJson, Panel
from ..output import say, show_json, show_table

PANEL = Panel.TABLE


def command(as_json: AsJson = False) -> None:
    """Show the drawing chart."""
    naturals = range(NATURAL, 10)
    if as_json:
        show_json(
            {
                "naturals": list(naturals),
                "player_draws_on": list(PLAYER_DRAWS_ON),
                "banker_draws_on": list(BANKER_DRAWS_ON),
                "banker_draws_against": {t: sorted(v) for t, v in BANKER_DRAWS_AGAINST.items()},
            }
        )
        return
    say(
        "An ace is 1, two to nine are their pips, tens and faces are 0. Totals are modulo 10.",
        f"A two-card {ranges(naturals)} in either hand is a natural, and nobody draws.",
        f"Otherwise Player draws on {ranges(PLAYER_DRAWS_ON)}, and Banker follows the chart.",
        "The higher total wins. On a tie, Player and Banker bets are returned.",
    )
    show_table(
        "Banker draws (D) or stands (-), by the value of Player's third card",
        ["Banker has", "Player stood", *map(str, range(10))],
        [
            [total, *("D" if draws else "-" for draws in row)]
            for total, against in BANKER_DRAWS_AGAINST.items()
            for row in [[total in BANKER_DRAWS_ON, *(third in against for third in range(10))]]
        ],
    )
