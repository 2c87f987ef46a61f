"""Plain javac, as a judge that shares nothing with the compiler helper."""

import re
import subprocess
import tempfile
from pathlib import Path

from limner.engine.java.classes.jdk import find_jdk
from tests.support.cursor import write_files

_PUBLIC_TYPE = re.compile(r"^public (?:\w+ )*?(?:class|interface|enum|record|@interface) (\w+)", re.MULTILINE)


def javac_errors(sources, *options, jdk=None):
    """What javac says when it rejects `sources`, else "". They are one file's text or `{relative path: text}`.

    A call costs about a second, so give it many files at once where you can.
    """
    if isinstance(sources, str):
        public = _PUBLIC_TYPE.search(sources)
        sources = {f"{public[1] if public else 'Main'}.java": sources}
    javac = (jdk or find_jdk(None)).home / "bin" / "javac"
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xshare:auto", "-proc:none"]
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), sources)
        command = [javac, *quick, "-encoding", "UTF-8", "-d", "out", *options, *sources]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    return done.stderr if done.returncode else ""
