"""The examples in the docs and in docstrings."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import puntobanco
import puntobanco.typing

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def links_of(page):
    return set(re.findall(r"\]\(([^)#]+)[)#]", page.read_text("utf-8")))


def implied_status(shown):
    """Every example succeeds, but for an audit that shows a fault."""
    return 1 if re.search(r"^Faults$", shown, re.MULTILINE) else 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, text = {}, page.read_text("utf-8")
    for language, title, body in BLOCK.findall(text):
        if title:
            Path(title).write_text(body, "utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        elif language not in ("sh", "text"):  # installing and starting servers; pictures
            assert language == "console"
            before, *examples = re.split(r"^\$ ", body, flags=re.MULTILINE)
            assert examples
            assert not before
            for example in examples:
                command, _, shown = example.partition("\n")
                program, *words = shlex.split(command)
                assert program == "puntobanco"
                done = cli.run(*words)
                assert done.returncode == implied_status(shown), done
                wanted = re.sub(r"kernel \w+", "kernel ...", shown)
                assert doctest.OutputChecker().check_output(wanted, done.stdout, FLAGS), done
    for target in links_of(page):
        assert (page.parent / target).exists()


def test_the_readme_leads_to_the_tour_and_the_tour_to_every_page():
    assert "docs/index.md" in links_of(ROOT / "README.md")
    others = {page.name for page in DOCS.glob("*.md")} - {"index.md"} | {"api/index.md"}
    assert others <= links_of(DOCS / "index.md")


def test_the_api_pages_have_every_public_name_once():
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("api/*.md"))
    listed = re.findall(r"^::: (\S+)$", text, re.MULTILINE)
    modules = [puntobanco, puntobanco.reference, puntobanco.typing]
    public = {f"{module.__name__}.{name}" for module in modules for name in module.__all__}
    assert sorted(listed) == sorted(public)


def test_docstrings():
    modules = pkgutil.walk_packages(puntobanco.__path__, "puntobanco.")
    names = ["puntobanco", *(module.name for module in modules)]
    results = [doctest.testmod(importlib.import_module(name), optionflags=FLAGS) for name in names]
    assert sum(result.attempted for result in results) > 15
    assert not sum(result.failed for result in results)
