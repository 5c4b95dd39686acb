"""Migrations of the pickles and checkpoints that release 1.0.0 wrote.

Each is given the data of any release, and leaves later data as it is. A pickled result of 1.0.0 has
no version, and holds its whole job, of which only the attributes are read here.
"""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from .._engine.dealing.rounds import Rounds
from .._engine.dealing.source import ShoeSource
from .._engine.pricing.tables.stored import pack_bet
from .._engine.running.job import Tally
from .._engine.running.runner import Runner
from .._game.choosers import ByLastWinner, Rule
from .._game.session import SessionResult
from .._game.settlement import SettledWager
from .._game.systems import pack_system
from .._game.tags import VALUE
from .._studies.audit.report import Audit
from .._studies.counting.effects import removal_effects
from .._studies.counting.study import READS, CountJob, CountStudy
from .._studies.counting.tags import best_tags
from .._studies.counting.tally import SOLVE_EVERY
from .._studies.simulation.layers import pack
from .._studies.simulation.study import SimulationJob
from .._studies.systems.result import SessionStudy
from .._studies.systems.study import SessionJob
from .._support.migration import migration
from .._support.packing import Json
from .._table.table import Table


@migration(SettledWager, "pickle")
def _settled_wager(state: Json | list[Any]) -> Json:
    """The fields were a list, with no seat."""
    names = (field.name for field in fields(SettledWager))
    return state if isinstance(state, dict) else dict(zip(names, state, strict=False))


@migration(SessionResult, "pickle")
def _session_result(state: Json) -> Json:
    """No round could be sat out."""
    return {"rounds_bet": state["rounds"]} | state


@migration(Audit, "pickle")
def _audit(state: Json) -> Json:
    return {"patrons": {}} | state


@migration(Table, "pickle")
def _table(state: Json) -> Json:
    return {"seats": {}} | state


@migration(Rounds, "pickle")
def _rounds(state: Json) -> Json:
    """Only the columns were kept, so they are all that is known of the shoes."""
    if "version" in state:
        return state
    return state | {"version": 2, "whole": {"fields": dict(state), "decks": None}, "rows": None}


@migration(SimulationJob, "tally")
def _simulation_tally(tally: Tally, job: SimulationJob, version: int) -> Tally:
    """Hits were kept by layer of bets, and a layer could have 256 entries."""
    if version > 1:
        return tally
    layers = pack((bet.table for bet in job.bets), 256)
    by_layer = [tally.pop(f"layer{number}") for number in range(len(layers))]
    return tally | job.hits(layers, by_layer)


@migration(CountStudy, "pickle")
def _count_study(state: Json) -> Json:
    """Every count went by point values."""
    if "version" in state:
        return state
    answers = state.pop("_answers")
    old = vars(answers.settings)
    given = (old[name] for name in ("bet", "tags", "running_start", "trigger", "solve_every"))
    job = CountJob(ShoeSource(old["procedure"], old["seed"]), *given)
    return state | {
        "version": 2,
        "reads": READS[job.bet.table.shape.kinds],
        "kind": VALUE.name,
        "effects_by_kind": state["effects_of_removal"],
        "either_way": False,
        "_settings": job.settings(),
        "_tally": answers.counted.tally,
    }


@migration(CountJob, "suggested job")
def _count_by_value(job: CountJob, runner: Runner, level: int, perfect: bool) -> CountJob:
    """Tags were suggested by point value for every bet. A run that began with those keeps them."""
    if not runner.has_checkpoint or job.bet.table.shape.kinds == VALUE.kinds:
        return job
    tags = best_tags(removal_effects(job.bet, job.shoe, VALUE), level)
    solving = [1] if perfect else [0, SOLVE_EVERY]
    old_jobs = (replace(job, tags=tags, solve_every=every, either_way=False) for every in solving)
    return next(filter(runner.resumes, old_jobs), job)


@migration(SessionJob, "settings")
def _session_settings(settings: Json) -> Json:
    """All systems shared two bets: one to make after a Banker win, and one after a Player win."""
    if "rule" in settings["bets"][0]:
        return settings
    first, second = settings["bets"]
    chooser = {"rule": ByLastWinner.name, "choices": [[1, 0], [0, 1]], "bets": [first, second]}
    if first == second:
        chooser = {"rule": Rule.name, "choices": [[1]], "bets": [first]}
    systems = [system | {"chooser": 0} for system in settings["systems"]]
    return settings | {"systems": systems, "bets": [chooser]}


@migration(SessionJob, "tally")
def _session_tally(tally: Tally, job: SessionJob, version: int) -> Tally:
    """Every round was bet on, no session ended idle, and a lone bet's stakes had two columns."""
    if version > 1:
        return tally
    for number, (_, chooser) in enumerate(job.strategies):
        profit, rounds, drawdown, first, second, *rest = np.moveaxis(tally[f"{number}_sums"], 2, 0)
        stakes = [first, second] if len(chooser.bets) == 2 else [first + second]
        columns = [profit, rounds, rounds, drawdown, *rest, np.zeros_like(rounds), *stakes]
        tally[f"{number}_sums"] = np.stack(columns, axis=2)
    return tally


@migration(SessionStudy, "pickle")
def _session_study(state: Json) -> Json:
    """Release 1.1.0 too could pickle such settings, if it had first opened a pickle of 1.0.0."""
    settings = state["_settings"]
    if "version" not in state:
        systems, bets = map(pack_system, settings.systems), map(pack_bet, settings.bets)
        settings = {"systems": list(systems), "bets": list(bets)}
    return {"version": 2} | state | {"_settings": _session_settings(settings)}
