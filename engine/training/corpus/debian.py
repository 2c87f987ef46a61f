"""Tarballs and jars, through the machine's own apt mirrors. The package lists are private, so no root is needed."""

from __future__ import annotations

import hashlib
import re
import shutil
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.training.corpus.manifest import Library, Package

APT_CONFIGURATION = Path("/etc/apt")


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Downloads:
    """A folder of tarballs. apt runs only for those that it lacks."""

    def __init__(self, folder: Path, suite: str = "", binary: bool = False) -> None:
        self.folder, self._suite, self._binary = folder.absolute(), suite, binary
        self._state = self.folder / "-".join(filter(None, ["apt", suite, "binary" * binary]))

    def fetch(self, package: Package) -> Path:
        if tarball := _find_tarball(self.folder, package):
            return tarball
        if not shutil.which("apt-get"):
            raise self._unavailable(package, "this machine has no apt-get")
        version = self._debian_version(package)
        # apt would resume a damaged file of the same name, so it starts in an empty folder.
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            wanted = f"{package.name}={version}"
            done = self._apt("apt-get", "source", "--download-only", "--tar-only", "--only-source", wanted, cwd=scratch)
            if tarball := _find_tarball(Path(scratch), package):
                return tarball.replace(self.folder / tarball.name)
        raise self._unavailable(package, _complaint(done) or "the download has another checksum")

    def fetch_jars(self, library: Library, target: Path) -> None:
        """Makes `target`, a folder of the library's jars. apt checks the packages against the mirror's signed lists."""
        problem = "this machine has no apt-get"
        if shutil.which("apt-get"):
            complaint = self._update_complaint
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                done = self._apt("apt-get", "download", *library.debs, cwd=scratch)
                if done.returncode == 0 and (found := _unpacked_jars(Path(scratch), library.jars)):
                    shutil.move(found, target)
                    return
            problem = _complaint(done) or complaint or f"its packages hold no {library.jars}"
        raise LimnerError(f"Cannot fetch the library {library.name}: {problem}. Put its jars in {target}.")

    def _debian_version(self, package: Package) -> str:
        """Any Debian revision will do, if it is built on the same tarball."""
        complaint = self._update_complaint
        offered = []
        for stanza in self._apt("apt-cache", "showsrc", "--only-source", package.name).stdout.split("\n\n"):
            if version := re.search(r"^Version: (\S+)", stanza, re.MULTILINE):
                if package.sha256 in stanza:
                    return version[1]
                offered.append(version[1])
        if offered:
            raise self._unavailable(package, f"that version has left the mirror, which has {', '.join(offered)}")
        raise self._unavailable(package, complaint or "the mirror has no such source package")

    @cached_property
    def _update_complaint(self) -> str:
        """Fetches the lists, once. A repository without sources fails here, which matters only if no other serves."""
        shutil.rmtree(self._state / "sources", ignore_errors=True)
        for part in ("sources", "lists/partial"):
            (self._state / part).mkdir(parents=True, exist_ok=True)
        for path in [APT_CONFIGURATION / "sources.list", *APT_CONFIGURATION.glob("sources.list.d/*")]:
            if path.suffix in (".list", ".sources") and path.is_file():
                entries = in_suite(path.read_text("utf-8"), self._suite)
                entries = entries if self._binary else as_source_entries(entries)
                (self._state / "sources" / path.name).write_text(entries, "utf-8")
        return _complaint(self._apt("apt-get", "update"))

    def _apt(self, program: str, *arguments: str, cwd: str | None = None) -> subprocess.CompletedProcess[str]:
        options = {
            "Dir::Etc::SourceList": "/dev/null",
            "Dir::Etc::SourceParts": self._state / "sources",
            "Dir::State::Lists": self._state / "lists",
            "Dir::Cache": self._state,
        }
        command = [program, "-qq", *(f"-o{key}={value}" for key, value in options.items()), *arguments]
        return subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)

    def _unavailable(self, package: Package, cause: str) -> LimnerError:
        return LimnerError(
            f"Cannot fetch {package.name} {package.version}: {cause}. Put {_tarball_pattern(package)} from Debian's "
            f"snapshot archive (SHA-256 {package.sha256}) in {self.folder}, or name the other projects with --projects."
        )


def as_source_entries(configuration: str) -> str:
    """An apt source list, in either syntax, with source packages in place of binary ones."""
    configuration = re.sub(r"(?mi)^Types:.*$", "Types: deb-src", configuration)
    return re.sub(r"(?m)^[ \t]*deb(?=[ \t])", "deb-src", configuration)


def in_suite(configuration: str, suite: str) -> str:
    """An apt source list cut down to Debian's own archive, at the release `suite`. Without one, it stays whole."""
    if not suite:
        return configuration
    lines = re.findall(r"(?m)^[ \t]*(deb[ \t].*/debian/?[ \t]+)\w+([ \t]+main\b.*)", configuration)
    stanzas = [stanza for stanza in configuration.split("\n\n") if re.search(r"(?mi)^URIs:.*/debian/?$", stanza)]
    entries = [f"{before}{suite}{after}" for before, after in lines]
    return "\n\n".join(entries + [re.sub(r"(?mi)^Suites:.*$", f"Suites: {suite}", stanza) for stanza in stanzas]) + "\n"


def _unpacked_jars(folder: Path, pattern: str) -> Path | None:
    """A folder with the matching jars of the packages in `folder`."""
    contents, jars = folder / "contents", folder / "jars"
    for package in folder.glob("*.deb"):
        if subprocess.run(["dpkg-deb", "--extract", package, contents], capture_output=True, check=False).returncode:
            return None
    jars.mkdir()
    found = [jar.replace(jars / jar.name) for jar in sorted(contents.rglob(pattern)) if not jar.is_symlink()]
    return jars if found else None


def _tarball_pattern(package: Package) -> str:
    return f"{package.name}_{package.version}.orig.tar.*"


def _find_tarball(folder: Path, package: Package) -> Path | None:
    return next((path for path in folder.glob(_tarball_pattern(package)) if checksum(path) == package.sha256), None)


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    failures = [line for line in done.stderr.splitlines() if line.startswith(("E:", "W: Failed"))]
    return f"apt said {failures[0]!r}" if failures else ""
