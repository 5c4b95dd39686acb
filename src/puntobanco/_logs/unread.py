"""What a log has that no check is made of."""

from collections.abc import Iterator

from .._export.export import UNSEEN
from .._export.origin import MARK
from .._support.caller import option
from .._support.words import listed
from .decode.decoder import Decoder
from .decode.raw import RawDecoder
from .infer.stated import is_checkable

_EXPORTS_OWN = (MARK, UNSEEN, "origin")


def unread_columns(decoder: Decoder, *, exported: bool) -> Iterator[str]:
    """Notes on the unread columns that no other note names, with columns of money first."""
    layout, accounts = decoder.layout, decoder.accounts
    used = {*layout.columns.values(), *layout.unit_nets.values(), *accounts.patron_places}
    if isinstance(decoder, RawDecoder):
        used.update(decoder.card_places)
    followed = {at for places in accounts.places.values() for at in places}
    used = {*layout.ignored, *(used | followed if accounts.followed else used - followed)}
    notes = [*(text for _, text in decoder.mapping.doubts), *decoder.sheet.notes]
    unread = {
        layout.name(at): is_checkable(name)
        for at, name in enumerate(layout.header)
        if at not in used and not (exported and name.startswith(_EXPORTS_OWN))
        if name.strip() or any(map(str.strip, decoder.sample.at(at)))
        if not any(layout.name(at) in note for note in notes)
    }
    if not layout.header:
        unread = {f"column {number}": False for number in decoder.mapping.unread}
    see = option("--mapping")
    if names := [name for name, checkable in unread.items() if checkable]:
        note = f"Columns that nothing was checked against: {listed(names)} (see {see})."
        if accounts.roles and not accounts.followed:
            note += " A balance needs each wager's bet and stake, and one patron a record."
        yield note
    if names := [name for name, checkable in unread.items() if not checkable]:
        role = "patron" if decoder.wagers.sets and not accounts.patron_places else "ROLE"
        column = option(f"--column {role}=NAME")
        yield f"Other columns that were not read: {listed(names)} (see {column} and {see})."
