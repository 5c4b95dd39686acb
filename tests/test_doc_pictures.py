"""The pictures in docs/pictures are those that the pages' examples draw today.

To remake them, run `python tests/test_doc_pictures.py`.

Pixels differ between versions of Matplotlib, so each file holds a digest of what was drawn in it
(the words, the lines and the bars), and the test compares that.
"""

import contextlib
import doctest
import hashlib
import re
import shlex
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, PngImagePlugin

from puntobanco._cli.main import app

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures"
PAGES = sorted(DOCS.glob("*.md"))


def run_python_examples(text, picture):
    """Run a page's Python examples, up to the one that saves this picture."""
    names = {}
    for example in doctest.DocTestParser().get_examples(text):
        exec(example.source, names)
        if f'"{picture}"' in example.source:
            return
    raise AssertionError(f"no example on its page draws {picture}")


def examples():
    """By the name of each picture that a page shows, a function that runs the page's example."""
    found = {}
    for page in PAGES:
        text = page.read_text("utf-8")
        for name in re.findall(r"\]\(pictures/(.+?)\)", text):
            line = rf"^\$ puntobanco (.* --plot {re.escape(name)}.*)$"
            if command := re.search(line, text, re.MULTILINE):
                found[name] = partial(app, shlex.split(command[1]), standalone_mode=False)
            else:
                found[name] = partial(run_python_examples, text, name)
    return found


def draw(example, save):
    """Run the example, with `save` in place of `Figure.savefig`. Returns the figure."""
    with mock.patch.object(Figure, "savefig", autospec=True, side_effect=save) as savefig:
        example()
    return savefig.call_args.args[0]


def digest(figure):
    def rounded(numbers):
        return [f"{number:.5g}" for number in np.ravel(numbers)]

    drawn = [rounded(figure.get_size_inches()), figure.get_suptitle()]
    for axes in figure.axes:
        legend = axes.get_legend()
        texts = [*axes.texts, *([legend.get_title(), *legend.texts] if legend else [])]
        drawn += [axes.get_title(), axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()]
        drawn += [text.get_text() for text in texts]
        drawn += [
            (rounded(line.get_xydata()), line.get_color(), line.get_linestyle(), line.get_marker())
            for line in axes.lines
        ]
        drawn += [list(map(rounded, bars.get_data()[:2])) for bars in axes.patches]
    return hashlib.sha256(repr(drawn).encode()).hexdigest()


def test_every_picture_is_on_a_page():
    assert {path.name for path in PICTURES.iterdir()} == set(examples())


@pytest.mark.parametrize("name", examples())
def test_a_picture_is_what_its_example_draws(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Image.open(PICTURES / name) as picture:
        stored = picture.info["digest"]
    assert stored == digest(draw(examples()[name], None)), "run python tests/test_doc_pictures.py"


def remake():
    for name, example in examples().items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            notes = PngImagePlugin.PngInfo()
            notes.add_text("digest", digest(draw(example, Figure.savefig)))
            with Image.open(name) as picture:
                small = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
        small.save(PICTURES / name, optimize=True, pnginfo=notes)


if __name__ == "__main__":
    remake()
