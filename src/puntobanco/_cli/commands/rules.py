"""`puntobanco rules`."""

from ..._display.game import rules_blocks, rules_json
from ..options import AsJson, Panel
from ..output import show_blocks, show_json

PANEL = Panel.TABLE


def command(as_json: AsJson = False) -> None:
    """Show the drawing chart."""
    if as_json:
        show_json(rules_json())
    else:
        show_blocks(rules_blocks())
