"""Files from before the catalogue had Tiger, Tiger Tie and Super Lucky 7 keep their meaning."""

import pytest

import puntobanco as pb


def test_a_checkpoint_of_the_smaller_catalogue_resumes(tmp_path):
    older = list(pb.catalogue)[: list(pb.catalogue).index("tiger-pair") + 1]
    pb.simulate(shoes=10, seed=1, bets=older, checkpoint=tmp_path / "run")
    with pytest.warns(UserWarning, match="goes on without tiger, tiger-tie, super-lucky7"):
        resumed = pb.simulate(shoes=20, bets=pb.catalogue, checkpoint=tmp_path / "run")
    assert resumed == pb.simulate(shoes=20, seed=1, bets=older)


def test_an_older_export_of_a_users_own_tiger_is_not_judged_by_the_catalogue(tmp_path):
    path, own = tmp_path / "a.csv", pb.catalogue["tiger"].with_pays(12, 22)
    pb.export(path, seed=1, shoes=3, bets=own)
    path.write_text(path.read_text().replace(" changed=tiger", ""))  # as release 1.1.0 wrote it
    found = pb.audit(path)
    assert not found.faults
    assert "'tiger', whose terms are not known" in str(found.not_checked)
    assert not pb.audit(path, bets=own).not_checked


def test_an_export_of_the_catalogues_tiger_is_checked(tmp_path):
    pb.export(tmp_path / "a.csv", seed=1, shoes=3, bets=["tiger", "super-lucky7"])
    found = pb.audit(tmp_path / "a.csv")
    assert (found.faults, found.not_checked) == ((), ())
