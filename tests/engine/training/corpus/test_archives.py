import io
import tarfile
import zipfile

import pytest

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_FILE_BYTES
from limner.engine.training.corpus.archives import unpack_java
from limner.engine.training.corpus.origins import java_files


def write_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def write_tar(path, entries):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in entries.items():
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "../../elsewhere"
            member.size = len(content or b"")
            archive.addfile(member, io.BytesIO(content or b""))
    return path


@pytest.mark.parametrize("write", [write_zip, write_tar])
def test_only_java_that_is_not_excluded_is_unpacked(tmp_path, write):
    names = ["top/src/A.java", "top/src/copy/B.java", "top/README", "top/copy/C.java"]
    archive = write(tmp_path / "archive", dict.fromkeys(names, b"class A {}"))
    assert unpack_java(archive, tmp_path / "out", ["/src/copy/"], strip=1) == 0
    assert java_files(tmp_path / "out") == ["copy/C.java", "src/A.java"]
    assert (tmp_path / "out/src/A.java").read_text() == "class A {}"
    assert not (tmp_path / "out/README").exists()


@pytest.mark.parametrize("write", [write_zip, write_tar])
def test_bad_entries_are_counted_and_nothing_lands_outside(tmp_path, write):
    bad = ["../Up.java", "a/../../Up.java", "..\\Up.java", f"{tmp_path}/Abs.java", "C:/D.java", "Good.java/In.java"]
    entries = dict.fromkeys(["Good.java", *bad], b"class A {}") | {"Huge.java": b" " * (MAX_FILE_BYTES + 1)}
    assert unpack_java(write(tmp_path / "archive", entries), tmp_path / "out") == len(bad) + 1
    assert java_files(tmp_path) == ["out/Good.java"]


def test_links_are_never_made(tmp_path):
    archive = write_tar(tmp_path / "archive", {"Link.java": None, "dir": None, "dir/A.java": b"class A {}"})
    assert unpack_java(archive, tmp_path / "out") == 1
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


def test_an_archive_that_expands_absurdly_is_refused(tmp_path):
    archive = write_zip(tmp_path / "archive", {f"A{n}.java": b" " * MAX_FILE_BYTES for n in range(15)})
    with pytest.raises(LimnerError, match="expands far more"):
        unpack_java(archive, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [archive]


def test_a_damaged_archive_is_named_and_the_earlier_folder_stays(tmp_path):
    archive = write_tar(tmp_path / "archive", {f"A{n}.java": str(7**n).encode() for n in range(500)})
    unpack_java(archive, tmp_path / "out")
    archive.write_bytes(archive.read_bytes()[:20_000])
    with pytest.raises(LimnerError, match=r"Cannot unpack .*archive"):
        unpack_java(archive, tmp_path / "out")
    archive.write_text("plain text")
    with pytest.raises(LimnerError, match="neither a folder nor"):
        unpack_java(archive, tmp_path / "out")
    assert len(java_files(tmp_path / "out")) == 500
