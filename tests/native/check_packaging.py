"""What setup.py tells installers. `.ci/package` runs this, since it needs setuptools and Cython."""

import re
import runpy
from pathlib import Path

import pytest
import setuptools.command.build_ext

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(monkeypatch):
    """The distribution that setup.py describes."""
    arguments = {}
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(setuptools, "setup", arguments.update)
    runpy.run_path("setup.py")
    return setuptools.Distribution(arguments)


def test_modules_built_on_python_3_15_have_names_that_earlier_pythons_import(project, monkeypatch):
    suffix = ".abi3-x86_64-linux-gnu.so"
    monkeypatch.setattr(setuptools.command.build_ext, "get_abi3_suffix", lambda: suffix)
    build = project.get_command_obj("build_ext")
    build.ensure_finalized()
    assert Path(build.get_ext_filename("puntobanco._core.dealer")).name == "dealer.abi3.so"


def test_the_description_has_no_link_that_an_index_cannot_follow(project):
    description = project.get_long_description()
    assert re.findall(r"\]\((?!https://)", description) == []
    assert "(`docs/index.md`)" in description
