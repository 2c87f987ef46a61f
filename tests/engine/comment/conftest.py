import re
from html import unescape

import pytest

from limner.engine.budget import Budget
from limner.engine.comment.commenter import Commenter
from limner.engine.comment.sentences import comment_text
from limner.engine.workspace import Workspace
from tests.support import at_cursor, write_files


@pytest.fixture(scope="session")
def open_project(jdk, tmp_path_factory):
    def opened(files, models=None):
        workspace = Workspace([write_files(tmp_path_factory.mktemp("project"), files)], jdk)
        workspace.load()
        commenter = Commenter(workspace, models)
        commenter.load(Budget(), lambda message, share: None)
        return workspace, commenter

    return opened


@pytest.fixture(scope="session")
def empty_project(open_project):
    return open_project({})


@pytest.fixture(scope="session")
def commenter(empty_project):
    assert empty_project[1].status()["problem"] is None
    return empty_project[1]


CODE = re.compile(r"\{@code ((?:[^{}]|\{[^{}]*\})*)\}|<code>(.*?)</code>")
HEADER = """
import java.io.*; import java.math.*; import java.time.*; import java.util.*; import java.util.stream.*;
import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*; import org.springframework.util.Assert;
"""
LIBRARY_FIELDS = """
List<Loan> loans; Map<String, Loan> index; Deque<String> history; int[] days; int size; long balance; boolean started;
AtomicInteger visits; AtomicBoolean closed; Lock lock; Catalog catalog; List<Listener> listeners;
"""


@pytest.fixture(scope="session")
def describe(commenter):
    """The comment for the declaration at `$0`, on one line. A lone member stands in the class `Library`."""

    def described(marked):
        is_member = not re.search(r"\b(?:class|interface|enum|record) ", marked)
        file, offset = at_cursor(HEADER + (f"class Library {{ {LIBRARY_FIELDS} {marked} }}" if is_member else marked))
        assert not file.root.has_error
        text = " ".join(comment_text(commenter.insert(file, offset, Budget()).text.strip()).split())
        return CODE.sub(lambda code: f"`{code[1] or unescape(code[2])}`", text)

    return described
