"""The options that subcommands share."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import fields
from decimal import Decimal, InvalidOperation
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import typer

from .._game.money import written
from .._game.procedure import FIRST_CARD, Procedure
from .._game.stream import SHOES_A_SEED
from .._logs import amounts
from .._support.checks import shown


class Panel(Enum):
    """The groups of subcommands in the help, in order."""

    STUDIES = "Odds and studies"
    LOGS = "Logs"
    TABLE = "At the table"


def number(text: str, name: str | None = None) -> int:
    """A whole number, as 1000000, 1,000,000, 1_000_000 or 1e6. Typer knows a parser's `name`."""
    text = str(text)  # it passes an option's default too
    grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text)
    try:
        value = Decimal(text.replace(",", "") if grouped else text)
        if value.is_finite() and value.adjusted() < 100 and value == value.to_integral_value():
            return int(value)
    except InvalidOperation:
        pass
    raise typer.BadParameter(
        f"{shown(text)} is not a whole number such as 5000, 1_000_000 or 1e9", param_hint=name
    )


def amount(text: str) -> str:
    """Money as people type it (1,000, $2.50, 12,50 or 5k), made plain. Other text is left as is."""
    digits = text.lower().removesuffix("k")
    value = amounts.parse_amount(digits, ".")
    return text if value is None else written(value * (1 if digits == text.lower() else 1000))


def _index(text: str) -> int:
    if number(text) not in range(SHOES_A_SEED):
        raise typer.BadParameter(f"{shown(text)} is out of range; use 0 to 2^64 - 1")
    return number(text)


def numbers(text: str, name: str) -> list[int]:
    """Whole numbers, with commas or spaces between them."""
    try:
        return [number(word) for word in re.split(r"\s*,\s*|\s+", text.strip())]
    except typer.BadParameter:
        raise ValueError(
            f"{name} takes whole numbers with commas between, not {shown(text)}"
        ) from None


def whole_option(help: str, *names: str, panel: str | None = None) -> Any:
    return typer.Option(*names, parser=number, metavar="N", help=help, rich_help_panel=panel)


def option(metavar: str, help: str, *names: str, panel: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


def amount_option(help: str, panel: str | None = None) -> Any:
    return typer.Option(parser=amount, metavar="AMOUNT", help=help, rich_help_panel=panel)


def seed_option(panel: str | None = None) -> Any:
    return whole_option("The seed. Without one, a new one is drawn and shown.", panel=panel)


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a file that exists.")]
Plot = Annotated[Path | None, option("FILE", "Also draw it, as .png, .svg or .pdf.")]
Seed = Annotated[int | None, seed_option()]
Index = Annotated[int, typer.Option(parser=_index, metavar="N", help="Which shoe, from 0.")]


def refuse_unused(cause: str, *groups: Any, **options: object) -> None:
    """Refuse options that were set but would do nothing. A group is a dataclass with defaults."""
    for group in groups:
        if isinstance(group, Procedure) and group.continuous:
            options["continuous"] = True  # ahead of the burn and the rounds, which it sets
        usual = type(group)()
        options |= {f.name: getattr(group, f.name) != getattr(usual, f.name) for f in fields(group)}
    for name in filter(options.get, options):
        raise ValueError(f"--{name.replace('_', '-')} does nothing {cause}")


def procedure_options(
    decks: Annotated[int, whole_option("Decks in the shoe, 1 to 24.", panel="Procedure")] = 8,
    burn: Annotated[
        str, option("first-card|N", "Burn by the first card, or N face down.", panel="Procedure")
    ] = FIRST_CARD,
    cut: Annotated[int, whole_option("Cards behind the cut card.", panel="Procedure")] = 14,
    after_cut: Annotated[
        str, option("finish|one-more", "What the cut card calls for.", panel="Procedure")
    ] = "one-more",
    max_rounds: Annotated[
        int | None, whole_option("At most this many rounds a shoe.", panel="Procedure")
    ] = None,
    remove: Annotated[
        list[str] | None,
        option("CARDS", 'Cards that the shoe lacks, such as "9c 9d Kh".', panel="Procedure"),
    ] = None,
    shuffle: Annotated[
        str | None,
        option("STEPS", 'Shuffle new decks by hand, as in "riffle*7 cut".', panel="Procedure"),
    ] = None,
    continuous: Annotated[
        bool,
        typer.Option(
            "--continuous",
            help="Deal each round from a full shoe, as a continuous shuffler does.",
            rich_help_panel="Procedure",
        ),
    ] = False,
) -> Procedure:
    loose: dict[str, Any] = {
        "burn": number(burn, "--burn") if burn.lstrip("-")[:1].isdigit() else burn,
        "after_cut": after_cut,
    }
    if continuous:
        usual = Procedure()
        refuse_unused(
            "with --continuous, which has no burn and no cut card",
            burn=loose["burn"] not in (usual.burn, 0),
            cut=cut != usual.cut,
            after_cut=after_cut != usual.after_cut,
        )
    return Procedure(
        decks=decks,
        cut=cut,
        max_rounds=max_rounds,
        remove=" ".join(remove or []),
        shuffle=shuffle,
        continuous=continuous,
        **loose,
    )


def with_options(**groups: Callable[..., object]) -> Callable[[Callable[..., None]], Any]:
    """Give a command each group's options, and pass it the object that the group builds."""

    def parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
        hints = get_type_hints(function, include_extras=True)
        return [
            parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=hints[name])
            for name, parameter in inspect.signature(function).parameters.items()
        ]

    def decorate(command: Callable[..., None]) -> Any:
        members = {name: parameters(group) for name, group in groups.items()}

        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{p.name: given.pop(p.name) for p in members[name]})
            command(**given)

        every = [p for p in parameters(command) if p.name not in groups]
        every += [parameter for group in members.values() for parameter in group]
        gathered.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
        gathered.__annotations__ = {p.name: p.annotation for p in every}
        return gathered

    return decorate
