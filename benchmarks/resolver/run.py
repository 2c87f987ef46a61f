"""Hold the resolver against javac on a project's calls to JDK methods: python benchmarks/resolver/run.py FOLDER"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import Jdk, find_jdk, jdk_classes
from limner.engine.java.classes.source_classes import SourceClasses
from limner.engine.java.declarations import outline
from limner.engine.java.resolve.calls import CALLS
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile, text_of, walk


def picked_by_javac(jdk: Jdk, paths: list[Path]) -> dict[Path, dict[int, str]]:
    """For each file, the signature of the call that ends at each UTF-16 offset."""
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "files")
        listing.write_text("\n".join(map(str, paths)), encoding="utf-8")
        command = [jdk.java, Path(__file__).with_name("PickedMethods.java"), listing]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    picked: dict[Path, dict[int, str]] = defaultdict(dict)
    for line in output.splitlines():
        path, end, signature = line.split("\t")
        picked[Path(path)][int(end)] = signature
    return picked


def compare(folder: Path, jdk: Jdk) -> list[tuple[str, str]]:
    """An outcome (same, other or unresolved) and a description for each call."""
    paths = [path for path in sorted(folder.resolve().rglob("*.java")) if path.name != "module-info.java"]
    files = {path: JavaFile(path.read_bytes().decode(errors="replace"), path) for path in paths}
    library = jdk_classes(jdk)
    index = TypeIndex([SourceClasses({path: outline(file) for path, file in files.items()}, [library]), library])
    outcomes = []
    for path, wanted in picked_by_javac(jdk, paths).items():
        resolver = Resolver(file := files[path], index)
        for node in (node for node in walk(file.root) if node.type in CALLS):
            ending = node.child_by_field_name("arguments") if node.type == "explicit_constructor_invocation" else node
            end = file.end(ending or node)
            if not file.text.isascii():
                end = len(file.text[:end].encode("utf-16-le")) // 2
            if end in wanted:
                method = resolver.method_of(node)
                ours = method.signature if method else None
                outcome = "same" if ours == wanted[end] else "other" if ours else "unresolved"
                outcomes.append((outcome, f"{path.name}: {text_of(node)[-80:]!r}: javac {wanted[end]}, Limner {ours}"))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jdk", type=Path)
    parser.add_argument("--list", action="store_true", help="print each disagreement")
    args = parser.parse_args()
    outcomes = compare(args.folder, find_jdk(args.jdk))
    for outcome, description in outcomes if args.list else ():
        if outcome != "same":
            print(outcome, description)
    counts = Counter(outcome for outcome, _ in outcomes)
    print(f"calls={len(outcomes)}", *(f"{k}={counts[k] / len(outcomes):.4f}" for k in ("same", "other", "unresolved")))


if __name__ == "__main__":
    main()
