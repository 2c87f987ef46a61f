import os
import subprocess

import pytest

from limner.server.cli import main
from tests.support import write_files

CAFE = "// café\r\n/** Mine. */\r\nclass Cafe {\r\n\tint getPrice() { return 1; }\r\n\tprivate void open() {}\r\n}"
FILES = {"src/my app/Cafe.java": CAFE.encode("latin-1"), "src/Tea.java": "\ufeffclass Tea {}\n"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, FILES)


def contents(project):
    return [(project / name).read_bytes() for name in FILES]


def test_writing_keeps_the_encoding_line_ends_and_mode(project):
    cafe = project / "src/my app/Cafe.java"
    cafe.chmod(0o640)
    assert main(["doc", "src", "--write"]) == 0
    written, tea = contents(project)
    assert written.startswith(b"// caf\xe9\r\n/** Mine. */\r\nclass Cafe {\r\n\t/**\r\n")
    assert written.count(b"/**") == 3
    assert written.count(b"\n") == written.count(b"\r\n")
    assert tea.startswith(b"\xef\xbb\xbf/** ")
    assert cafe.stat().st_mode & 0o777 == 0o640
    assert main(["doc", "src", "--write"]) == 0
    assert contents(project) == [written, tea]


def test_links_keep_their_meaning_and_lead_nowhere_else(project):
    outside = {"other/Milk.java": "class Milk {}", "Sugar.java": "class Sugar {}"}
    write_files(project, outside)
    (project / "src/linked").symlink_to(project / "other")
    (project / "src/Sugar.java").symlink_to(project / "Sugar.java")
    os.link(project / "src/Tea.java", project / "twin.txt")
    assert main(["doc", "src", "--write"]) == 0
    assert {name: (project / name).read_text() for name in outside} == outside
    assert b"/**" in (project / "twin.txt").read_bytes()


def test_the_diff_changes_nothing_and_applies(project, capfdbinary):
    before = contents(project)
    assert main(["doc", "src", "--skip-private"]) == 0
    assert contents(project) == before
    subprocess.run(["git", "apply", "-p0"], input=capfdbinary.readouterr().out, check=True, capture_output=True)
    patched = contents(project)
    assert patched[0].count(b"/**") == 2
    write_files(project, FILES)
    main(["doc", "src", "--skip-private", "--write"])
    assert contents(project) == patched


def test_a_broken_file_is_skipped_and_the_rest_are_written(project, capsys):
    write_files(project, {"src/Broken.java": "class Broken { void f( }"})
    assert main(["doc", "src", "--write"]) == 1
    assert "Broken.java has a syntax error" in capsys.readouterr().err
    assert (project / "src/Broken.java").read_text() == "class Broken { void f( }"
    assert b"/**" in contents(project)[1]


@pytest.mark.parametrize(
    ("path", "message"), [("gone", "does not exist"), ("notes/a.txt", "neither"), ("notes", "no Java files")]
)
def test_bad_paths_are_named(project, capsys, path, message):
    write_files(project, {"notes/a.txt": ""})
    assert main(["doc", path]) == 1
    assert message in capsys.readouterr().err
