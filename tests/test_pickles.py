"""Public things pickle under public names, and under the names that release 1.0.0 gave them."""

import doctest
import importlib
import inspect
import pickle
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA
from test_release import PICKLED, USES, plain

import puntobanco as pb

EXAMPLES = PICKLED | {
    "Trip": lambda: pb.trip({"tie": 1}, rounds=9, result=3),
    "Stopping": lambda: pb.trip({"banker": 1}, rounds=1, loss_rebate="10%").stopping,
    "Ramp": lambda: pb.Ramp("tie", tags=[0] * 10, units={"1/2": 1}),
    "CaseOdds": lambda: pb.odds(peek=1).cases[0],
    "Cell": lambda: PICKLED["Roads"]().grids["big_road"][0],
    "Comparison": lambda: PICKLED["Audit"]().comparisons[0],
    "LineOdds": lambda: PICKLED["BetOdds"]().lines[0],
    "Measurement": lambda: pb.measure(lambda r: r.net("tie").sum(), shoes=30, seed=1),
    "Patron": lambda: pb.Patron(1, 5, -5, -0.1, 1.0, None, None, {"luck": 1.0}),
    "SettledWager": lambda: PICKLED["Settlement"]().wagers[0],
    "SimulatedBet": lambda: PICKLED["Simulation"]().bets["tie"],
}
NEWER = {  # than release 1.1.0
    "LogMapping": lambda: pb.read_log(DATA / "logs/hands.csv").mapping,
    "Multipliers": lambda: pb.Multipliers(cards={1: 2, 5: 1}, values={2: "75%", 8: "25%"}),
}
PUBLIC = {name: getattr(pb, name) for name in pb.__all__}
CLASSES = {name for name, value in PUBLIC.items() if inspect.isclass(value)}
# Each class and function of the release, as "module name".
ADDRESSES = (DATA / "release-1.0.0/addresses.txt").read_text()


@pytest.mark.parametrize("name", sorted(CLASSES - {"Log"}))  # a Log reads a file, and is no result
def test_every_class_comes_back_equal(name):
    made = (EXAMPLES | NEWER)[name]()
    back = pickle.loads(pickle.dumps(made))
    assert type(back) is PUBLIC[name]
    if name not in ("Interrupted", "Table"):  # which have no equality
        assert back == made
        assert plain(back) == plain(made)
    if name in USES:
        assert plain(USES[name](back)) == plain(USES[name](made))


@pytest.mark.parametrize("name", ["CountStudy", "Measurement", "SessionStudy", "Simulation"])
def test_a_study_pickles_no_private_name_even_after_use(name):
    study = EXAMPLES[name]()
    USES.get(name, repr)(study)
    assert b"puntobanco._" not in pickle.dumps(study)


def test_a_result_from_a_later_release_is_refused():
    study = EXAMPLES["SessionStudy"]()
    with pytest.raises(ValueError, match="version 4 needs a newer"):
        study.__setstate__(study.__getstate__() | {"version": 4})  # 3 is a study with a share


def test_public_names_belong_to_the_package():
    assert {value.__module__ for value in PUBLIC.values() if callable(value)} == {"puntobanco"}


def test_every_address_of_the_release_leads_to_the_public_name():
    for module, name in map(str.split, ADDRESSES.splitlines()):
        assert pickle.loads(f"c{module}\n{name}\n.".encode()) is PUBLIC[name]


@pytest.mark.parametrize(
    "address",
    ["_files.logs.log\nread_log", "_studies.simulation\nsimulate", "_engine.table\nTable"],
)
def test_an_old_address_works_before_the_package_is_imported(address):
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).__name__)"
    sent = f"cpuntobanco.{address}\n.".encode()
    found = subprocess.check_output([sys.executable, "-c", code], input=sent)
    assert found.decode().strip() == address.split()[1]


def test_renaming_hides_no_example_from_doctest():
    modules = pkgutil.walk_packages(pb.__path__, "puntobanco.")
    modules = [pb, *(importlib.import_module(module.name) for module in modules)]
    tests = [test for module in modules for test in doctest.DocTestFinder().find(module)]
    source = "\n".join(path.read_text("utf-8") for path in Path(pb.__path__[0]).rglob("*.py"))
    assert sum(len(test.examples) for test in tests) == len(re.findall(r"(?m)^ *>>> ", source))
