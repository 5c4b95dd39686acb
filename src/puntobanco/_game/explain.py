"""The tableau in words."""

from collections.abc import Collection

from .._support.checks import of_type
from .round import Round
from .rules import BANKER_DRAWS_AGAINST, BANKER_DRAWS_ON, PLAYER_DRAWS_ON, Winner


def ranges(numbers: Collection[int]) -> str:
    """Numbers in runs.

    >>> ranges({0, 1, 2, 3, 4, 5, 6, 7, 9})
    '0-7, 9'
    """
    firsts = sorted(n for n in numbers if n - 1 not in numbers)
    lasts = sorted(n for n in numbers if n + 1 not in numbers)
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def banker_rule(total: int) -> str:
    """What Banker does on `total` once Player has drawn."""
    against = BANKER_DRAWS_AGAINST[total]
    if len(against) in (0, 10):
        return "always draws" if against else "always stands"
    return f"draws against {ranges(against)}"


def explain(played: Round) -> list[str]:
    """Why each hand drew or stood, and the result, a sentence each.

    Args:
        played: The round to explain.

    Examples:
        >>> import puntobanco as pb
        >>> pb.explain(pb.play_round("9 5 K 2"))
        ['Player has a natural 9, so nobody draws.', 'Player wins, 9 to 7.']
    """
    of_type("played", played, Round)
    player, banker = played.player_start, played.banker_start
    if played.natural:
        hands = (
            ("Player", player, played.player_natural),
            ("Banker", banker, played.banker_natural),
        )
        naturals = [f"{name} has a natural {total}" for name, total, natural in hands if natural]
        return [f"{' and '.join(naturals)}, so nobody draws.", result(played)]

    if played.player_third is None:
        why = f"when Player stands, Banker draws on {ranges(BANKER_DRAWS_ON)}"
    else:
        why = f"Player's third card is worth {played.player_third}, and on {banker} Banker "
        why += banker_rule(banker)
    return [
        f"Player has {player} and {_move(played, Winner.PLAYER)}: "
        f"Player draws on {ranges(PLAYER_DRAWS_ON)}.",
        f"Banker has {banker} and {_move(played, Winner.BANKER)}: {why}.",
        result(played),
    ]


def _move(played: Round, side: Winner) -> str:
    hand = played.player_cards if side is Winner.PLAYER else played.banker_cards
    return f"draws {hand[2]}" if len(hand) == 3 else "stands"


def result(played: Round) -> str:
    """Who won, and by what totals."""
    low, high = sorted((played.player_total, played.banker_total))
    if played.winner is Winner.TIE:
        return f"Tie, {high} to {low}."
    return f"{played.winner.name.title()} wins, {high} to {low}."
