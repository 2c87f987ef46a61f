from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.budget import Budget
from limner.engine.cache import entry_path
from limner.engine.complete.edit.spacing import Spacing
from limner.engine.complete.index.ngrams import Ngrams, identities, pack, unpack
from limner.engine.complete.index.project import ProjectIndex
from limner.engine.java.lexer import LEXEME, identity, in_comment_or_literal, lex
from limner.engine.workspace import Workspace
from tests.engine.complete.typist import quiet
from tests.support import write_files

FILES = {f"C{n}.java": f"class C{n} {{ int old{n}; }}" for n in range(30)}


def test_lexemes_leave_out_comments_imports_and_needless_line_ends():
    text = 'import a.B;\r\n@X\r\nint a = /* b */ c >>= 1.5f; // "d\n\nf("\\"//", \'"\');'
    assert " ".join(lex(text)) == '@ X \n int a = c > >= 1.5f ; f ( "\\"//" , \'"\' ) ;'


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ('"a"', False),
        ('""', False),
        ('"a\\"', True),
        ('"a\\\\"', False),
        ("/*/", True),
        ("/**/", False),
        ('"//"', False),
    ],
)
def test_the_end_of_a_literal_or_comment(text, inside):
    assert in_comment_or_literal(text, len(text)) == inside


@given(
    st.lists(st.lists(st.sampled_from("abc"), max_size=10), max_size=3), st.lists(st.sampled_from("abc"), min_size=1)
)
def test_a_look_up_finds_every_place_that_a_scan_finds(files, context):
    spellings = {}
    ngrams = Ngrams.build([identities(file, spellings) for file in files], spellings)
    found = set(ngrams.after([identity(lexeme) for lexeme in reversed(context)]).tolist())
    assert found == set((np.flatnonzero(ngrams.lexemes == identity(context[-1])) + 1).tolist())
    assert [[ngrams.spelling(number) for number in ngrams.file(at).tolist()] for at in range(len(files))] == files


def test_a_rare_long_match_is_found_among_many_short_ones(tmp_path):
    spellings = {}
    built = Ngrams.build(
        [identities(["x", "."] * 5000 + ["rare", ".", "gem"] + ["y", "."] * 5000, spellings)], spellings
    )
    (tmp_path / "index").write_bytes(pack(built))
    ngrams = Ngrams(*unpack(tmp_path / "index"))
    places = ngrams.after([identity("."), identity("rare")])
    assert identity("gem") in ngrams.lexemes[places] and len(places) < 100


class Counting(Workspace):
    reads = 0

    def read(self, path):
        self.reads += 1
        return super().read(path)


def opened(root):
    workspace = Counting([root], None)
    index = ProjectIndex(workspace)
    workspace.load()
    index.load(Budget(), quiet)
    return workspace, index


def generations(root):
    entry = entry_path("completion", root)
    return list(entry.parent.glob(f"{entry.stem}*.ngrams"))


def visible(index):
    views = index.views(None)
    files = ((ngrams, ngrams.file(at)) for ngrams, closeness in views for at in np.flatnonzero(closeness >= 0))
    return {ngrams.spelling(number) for ngrams, file in files for number in file.tolist()}


def test_a_restart_reads_only_what_changed(tmp_path):
    write_files(tmp_path, FILES)
    assert opened(tmp_path)[0].reads == 30
    write_files(tmp_path, {"C1.java": "class C1 { int changed; }", "New.java": "class New { int added; }"})
    (tmp_path / "C2.java").unlink()
    workspace, index = opened(tmp_path)
    names = visible(index)
    assert {"old0", "changed", "added"} <= names and not {"old1", "old2"} & names
    assert workspace.reads == 3


def test_an_unsaved_buffer_is_not_taken_for_the_file_after_a_restart(tmp_path):
    write_files(tmp_path, FILES)
    workspace = Workspace([tmp_path], None)
    workspace.load()
    workspace.update(tmp_path / "C1.java", "class C1 { int unsaved; }")
    (index := ProjectIndex(workspace)).load(Budget(), quiet)
    assert "unsaved" in visible(index)
    assert {"unsaved", "old1"} & visible(opened(tmp_path)[1]) == {"old1"}


def test_a_branch_switch_is_taken_in_behind_the_requests(tmp_path):
    write_files(tmp_path, FILES)
    workspace, index = opened(tmp_path)
    write_files(tmp_path, {name: text.replace("old", "switched") for name, text in FILES.items()})
    workspace.refresh()
    assert not any(name.startswith("old") for name in visible(index))
    index._rebuilder.join()
    assert {f"switched{n}" for n in range(30)} <= visible(index)
    assert len(index.views(None)) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:300] + b"\xff" + data[301:]]
)
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    write_files(tmp_path, FILES)
    expected, stored = visible(opened(tmp_path)[1]), generations(tmp_path)[0]
    stored.write_bytes(damage(stored.read_bytes()))
    workspace, index = opened(tmp_path)
    assert visible(index) == expected and workspace.reads == 30


def test_a_rebuild_is_cached_where_a_mapped_file_can_be_neither_replaced_nor_removed(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    opened(tmp_path)
    [mapped] = generations(tmp_path)

    def as_on_windows(method):
        def refusing(*paths, **options):
            if mapped in paths:
                raise PermissionError(13, "The file is in use")
            return method(*paths, **options)

        return refusing

    write_files(tmp_path, {name: text.replace("old", "switched") for name, text in FILES.items()})
    with monkeypatch.context() as windows:
        for name in ("replace", "unlink"):
            windows.setattr(Path, name, as_on_windows(getattr(Path, name)))
        opened(tmp_path)
    assert len(generations(tmp_path)) == 2
    workspace, index = opened(tmp_path)
    assert "switched7" in visible(index) and workspace.reads == 0
    assert len(generations(tmp_path)) == 1 and not mapped.exists()


def test_a_literal_that_does_not_decode_is_never_offered(tmp_path):
    (tmp_path / "A.java").write_bytes(b'class A { String a = "caf\xe9", b = "tea"; }')
    assert {name for name in visible(opened(tmp_path)[1]) if name.startswith(('"c', '"t'))} == {'"tea"'}


def test_an_unwritable_cache_is_bypassed(tmp_path, monkeypatch):
    write_files(tmp_path, FILES | {"cache": "a file where the folder should be"})
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path / "cache"))
    assert "old7" in visible(opened(tmp_path)[1])


def test_no_secret_reaches_the_cache(tmp_path):
    write_files(tmp_path, {"A.java": 'class A { String password = "swordfish"; String food = "herring"; }'})
    opened(tmp_path)
    stored = generations(tmp_path)[0].read_bytes()
    assert b"herring" in stored and b"swordfish" not in stored


@pytest.mark.parametrize(
    ("style", "line"),
    [
        ("", "Map<String, List<? extends T>> map = new HashMap<>(-size * 2);"),
        ("", "for (int i = 0; i < MOST && !done; i++) {"),
        ("", "return a > b ? (Shop) items[a - 1] : List.<Shop>of().get(x >> 2);"),
        ("", "names.forEach(name -> this.add(name, String::trim));"),
        ("", "int[] sizes = new int[] {1, 2};"),
        ("if( a ){ f( b,c ); g( (T)d ); }", "if( ready ){"),
        ("f(b,c); x = (Shop)d;", "add(a,(Shop)b);"),
    ],
)
def test_lexemes_are_spaced_like_the_file(style, line):
    assert Spacing(style).spell((), LEXEME.findall(line)) == line
