"""No module imports one that imports it, at the top, inside a function or only for types."""

import ast
import graphlib
from importlib.util import resolve_name
from pathlib import Path

import pytest

import puntobanco


def imports_in(folder):
    """By module, the modules in the folder that it imports."""
    paths = {
        ".".join(path.relative_to(folder.parent).with_suffix("").parts): path
        for path in [*folder.rglob("*.py"), *folder.rglob("*.pyi")]
    }
    found = {name.removesuffix(".__init__"): set() for name in paths}
    for name, path in paths.items():
        imported = found[name.removesuffix(".__init__")]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                members = (f"{base}.{alias.name}" for alias in node.names)
                imported.update(member if member in found else base for member in members)
    return {name: imported & found.keys() for name, imported in found.items()}


def test_the_package_has_no_circle_of_imports():
    graph = imports_in(Path(puntobanco.__path__[0]))
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("puntobanco._game.cards") < order.index("puntobanco")


def test_a_circle_through_a_function_would_be_found(tmp_path):
    (tmp_path / "a.py").write_text("from . import b")
    (tmp_path / "b.py").write_text("def show():\n    from .a import result")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(imports_in(tmp_path)).prepare()
