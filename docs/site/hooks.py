"""Puts in the site what the pages link to outside docs/, so that each link works in both places."""

import re
from pathlib import Path

from mkdocs.structure.files import File

SITE = Path(__file__).parent
ROOT = SITE.parents[1]
README = "about.md"
OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")


def address(path):
    """A browser shows a text file, where it would download a source file."""
    return README if path == "README.md" else f"files/{path}.txt"


def is_top_page(file):
    return file.is_documentation_page() and "/" not in file.src_uri


def on_files(files, config):
    pages = filter(is_top_page, files)
    linked = {path for page in pages for path in OUTSIDE.findall(page.content_string)}
    for path in sorted(linked - {"README.md"}):
        if (ROOT / path).is_file():  # otherwise MkDocs reports the link as broken
            files.append(File.generated(config, address(path), abs_src_path=str(ROOT / path)))
    readme = (ROOT / "README.md").read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, README, content=readme))
    files.append(File.generated(config, "style.css", abs_src_path=str(SITE / "style.css")))
    return files


def on_page_markdown(markdown, page, config, files):
    if is_top_page(page.file):
        return OUTSIDE.sub(lambda link: address(link[1]), markdown)
    return markdown
