"""What a release promises: its public surface, and the files that earlier releases wrote.

Lines may be added to data/surface.txt, and none may go. The samples are never rewritten.
"""

import dataclasses
import inspect
import pickle
import re
import shutil
from fractions import Fraction

import pytest
import typer.main
from support import DATA

import puntobanco as pb
from puntobanco._cli.main import app

FORMATS = DATA / "formats"
SESSION = pb.Session(bankroll=50, goal=20)


def parameters(name, function):
    yield name
    place = 0
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name not in ("self", "cls"):
            place += 1
            where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{name}({parameter.name}{default}{where})"


def members(name, kind):
    yield name
    fields = (
        [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    for member in {*fields, *vars(kind)}:
        if not member.startswith("_"):
            value = getattr(kind, member, None)
            yield from (
                parameters(f"{name}.{member}", value)
                if inspect.isroutine(value) and callable(value)
                else [f"{name}.{member}"]
            )


def python_surface():
    made_by_users = {
        "Bet",
        "Card",
        "Composition",
        "Line",
        "Procedure",
        "Ramp",
        "Session",
        "System",
        "Table",
    }
    public = {name: getattr(pb, name) for name in pb.__all__}
    public |= {f"reference.{name}": getattr(pb.reference, name) for name in pb.reference.__all__}
    for name, value in public.items():
        if inspect.isclass(value):
            yield from members(name, value)
        yield from (
            parameters(name, value)
            if name in made_by_users or inspect.isfunction(value)
            else [name]
        )

    # Results that release 1.0.0 listed by where they are found.
    table = pb.Table(bankroll=1)
    table.wager("tie", 1)
    log = FORMATS / "export-1.csv"
    for name, value in {
        "BetOdds.lines[]": pb.odds().bets["tie"].lines[0],
        "Simulation.bets[]": pb.simulate(shoes=1, bets="tie").bets["tie"],
        "Settlement.wagers[]": table.deal().wagers[0],
        "Roads.grids[]": pb.roads("B").grids["big_road"][0],
        "Audit.comparisons[]": pb.audit(log).comparisons[0],
        "Log.origin": pb.read_log(log).origin,
    }.items():
        yield from members(name, type(value))
    yield from (f"typing.{name}" for name in pb.typing.__all__)
    yield from (f"catalogue[{name}]" for name in pb.catalogue)
    yield from (f"systems[{name}]" for name in pb.systems)


def keys(prefix, value):
    if isinstance(value, list):
        return keys(f"{prefix}[]", value[0]) if value else []
    items = value.items() if isinstance(value, dict) else []
    return [
        line for key, item in items for line in [f"{prefix}.{key}", *keys(f"{prefix}.{key}", item)]
    ]


def command_surface(cli, folder):
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"{name} {option}"
            for each in command.params
            for option in each.opts
            if option[0] == "-"
        )
    for words in [
        ["round", "9", "5", "K", "2"],
        ["rules"],
        ["shoe"],
        ["bets", "tie"],
        ["odds", "--bet", "tie", "--covariance"],
        ["odds", "--bet", "tie", "--peek", "1"],
        ["simulate", "--shoes", "9", "--bet", "tie"],
        ["simulate", "--shoes", "9", "--bet", "tie", "--remove", "9", "--shuffle", "cut"],
        ["simulate", "--shoes", "9", "--continuous"],
        ["count", "--bet", "tie", "--shoes", "9"],
        ["system", "flat", "--goal", "1", "--sessions", "9"],
        ["system", "flat", "--log", FORMATS / "export-1.csv"],
        ["trip", "--wager", "tie=1", "--rounds", "9", "--loss-rebate", "20%"],
        ["roads", "BBPPPBPBB"],
        ["export", folder / "a.csv", "--shoes", "1"],
    ]:
        yield from keys(f"{words[0]} --json ", cli.json(*words))
    yield from keys("audit --json ", cli.json("audit", DATA / "logs/hands.csv", status=1))
    (folder / "b.csv").write_text("Winner,Patron,Bet,Stake,Net\nPlayer,ID,player,5,5\n")
    yield from keys("audit --json ", cli.json("audit", folder / "b.csv"))


def test_the_public_surface_is_as_listed(cli, tmp_path):
    found = {*python_surface(), *command_surface(cli, tmp_path)}
    (tmp_path / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(found)))
    listed = set((DATA / "surface.txt").read_text().splitlines())
    # An argument that has gained a default can still be given.
    as_if_required = {re.sub(r"=.*?( at \d+)?\)$", r"\1)", line) for line in found}
    assert listed - found - as_if_required == set(), "these were released, and must stay"
    assert found - listed == set(), f"to release these, copy {tmp_path / 'surface.txt'}"


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_exports_of_version_1(ending):
    log = pb.read_log(FORMATS / f"export-1.{ending}")
    assert (log.origin.seed, log.origin.rounds, log.origin.procedure) == (
        1,
        20,
        pb.Procedure(decks=6),
    )
    dealt = pb.deal(pb.shuffle(1, decks=6, seed=1), procedure=log.origin.procedure)[:20]
    assert [(r.player_cards, r.banker_cards) for r in log] == [
        (r.player_cards, r.banker_cards) for r in dealt
    ]
    assert pb.audit(log).passed


STUDIES = {
    "simulate": lambda size, **run: pb.simulate(shoes=size, bets=["banker", "perfect-pair"], **run),
    "count": lambda size, **run: pb.count("dragon7", shoes=size, **run),
    "system": lambda size, **run: pb.simulate_sessions(
        ["martingale", "oscar"], session=SESSION, sessions=size, **run
    ),
}


@pytest.mark.parametrize("study", STUDIES)
def test_checkpoints_of_version_1(study, tmp_path):
    sample = FORMATS / f"checkpoint-1-{study}.json"
    assert pb.merge(sample) == STUDIES[study](30, seed=1)
    extended = STUDIES[study](300, checkpoint=shutil.copy(sample, tmp_path))
    assert extended == STUDIES[study](300, seed=1)


def test_a_simulation_checkpoint_of_version_2(tmp_path):
    sample = FORMATS / "checkpoint-2-simulate.json"
    bets = ["banker", "perfect-pair", "tiger-pair", "player-pair"]
    assert pb.merge(sample) == pb.simulate(shoes=30, bets=bets, seed=1)
    extended = pb.simulate(shoes=300, bets=bets, checkpoint=shutil.copy(sample, tmp_path))
    assert extended == pb.simulate(shoes=300, bets=bets, seed=1)


def test_a_pickled_table_of_version_1():
    table, fresh = (
        pickle.loads((FORMATS / "table-1.pickle").read_bytes()),
        pb.Table(bankroll=0, seed=1),
    )
    rounds = [fresh.deal().round for _ in range(3)]
    assert (table.balance, table.wagers) == (93, {"banker": 7})
    settlement = table.deal()
    assert (settlement.round, settlement.net) == (rounds[2], Fraction("6.5"))
