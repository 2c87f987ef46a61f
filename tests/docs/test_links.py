"""The manual names only pages, headings and files that exist."""

import re

import pytest

from tests.docs.examples import PAGES, ROOT

FOLDERS = ("engine", "server", "data", "benchmarks", "tests", "editors")
PATHS = [f"/{path.relative_to(ROOT).as_posix()}" for folder in FOLDERS[:-1] for path in (ROOT / folder).rglob("*.py")]
MARKDOWN = [page for page in (*PAGES, *sorted(ROOT.glob("data/models/*/README.md"))) if page.suffix == ".md"]

pytestmark = pytest.mark.parametrize("page", MARKDOWN, ids=lambda page: page.relative_to(ROOT).as_posix())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_named_files_exist(page):
    text = page.read_text(encoding="utf-8")
    modules = {name for name in re.findall(r"[` ]([a-z_/]+\.py)\b", text) if not (ROOT / name).exists()}
    assert [name for name in modules if not any(path.endswith(f"/{name}") for path in PATHS)] == []
    rooted = re.findall(rf"[` ]((?:{'|'.join(FOLDERS)})/[\w/*.-]*[\w/*])", text)
    assert [name for name in rooted if not re.search(r"NAME|\.vsix", name) and not any(ROOT.glob(name))] == []
