import errno
import os

import pytest

from limner.engine.errors import LimnerError
from limner.engine.storage import rewrite_in_place

OLD = b"class A {}\n"
NEW = b"/** A. */\n" + OLD
on_linux = pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "A.java").write_bytes(OLD)
    return path


def contents(folder):
    return [path.read_bytes() for path in sorted(folder.iterdir())]


def fail_syncs(monkeypatch, fault, *numbers):
    """The first is the backup's, the second the new content's, and the third that of the old one put back."""
    calls = iter(range(1, 9))

    def sync(_):
        if next(calls) in numbers:
            raise fault

    monkeypatch.setattr(os, "fsync", sync)


@pytest.mark.parametrize("content", [NEW, b"short", b""])
def test_it_stays_the_same_file(file, content):
    os.link(file, file.with_name("twin"))
    rewrite_in_place(file, content)
    assert contents(file.parent) == [content, content]


@on_linux
def test_the_owner_and_extended_attributes_stay(file):
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(file, *owner)
    try:
        os.setxattr(file, "user.note", b"mine")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    rewrite_in_place(file, NEW)
    assert (file.stat().st_uid, file.stat().st_gid, os.getxattr(file, "user.note")) == (*owner, b"mine")


@on_linux
@pytest.mark.parametrize("room", [len(OLD) - 1, len(OLD), len(NEW) - 1])
def test_running_out_of_room_loses_nothing(file, room):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            rewrite_in_place(file, NEW)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert contents(file.parent) == [OLD]


def test_an_interruption_loses_nothing(file, monkeypatch):
    fail_syncs(monkeypatch, KeyboardInterrupt(), 2)
    with pytest.raises(KeyboardInterrupt):
        rewrite_in_place(file, NEW)
    assert contents(file.parent) == [OLD]


def test_a_failing_disk_leaves_the_backup_and_names_it(file, monkeypatch):
    fail_syncs(monkeypatch, OSError(errno.EIO, "Input/output error"), 2, 3)
    with pytest.raises(LimnerError, match="limner-backup"):
        rewrite_in_place(file, NEW)
    assert [backup.read_bytes() for backup in file.parent.glob("A.java.*.limner-backup")] == [OLD]
