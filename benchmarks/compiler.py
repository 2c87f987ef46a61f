"""The compiler check on real code: python benchmarks/compiler.py PROJECT [--files N]

A method of each of the largest files (tests aside) loses its body. The body as it was must pass, and seven
faulty ones must not.
"""

from __future__ import annotations

import argparse
import random
import time
from pathlib import Path
from statistics import median

import psutil

from limner.engine.budget import Budget
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.javac.compiler import CompileOptions, Compiler
from limner.engine.java.syntax import JavaFile, walk
from limner.engine.java.text import Edit
from limner.engine.workspace import Workspace

FAULTS = [
    'int a$ = "";',
    '"".frob();',
    "String a$; a$.trim();",
    "Missing a$;",
    "if (true) throw new Throwable();",
    "int a$ = 1",
    "while (true) {} int a$;",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--files", type=int, default=10)
    parser.add_argument("--methods", type=int, default=4, help="in each file")
    parser.add_argument("--jdk", type=Path)
    args = parser.parse_args()
    jdk, rng = find_jdk(args.jdk), random.Random(0)
    workspace, compiler = Workspace([args.project], jdk), Compiler(jdk)
    workspace.load()
    first, later, good, bad, resident = [], [], [], [], 0
    paths = [path for path in workspace.files() if "test" not in path.parts]
    for path in sorted(paths, key=lambda path: -path.stat().st_size)[: args.files]:
        file, options = JavaFile(workspace.read(path), path), CompileOptions(*workspace.module_of(path))
        methods = [
            node for node in walk(file.root) if node.type == "method_declaration" and b"Throwable" not in node.text
        ]
        bodies = [body for node in methods if (body := node.child_by_field_name("body"))]
        for number, body in enumerate(rng.sample(bodies, min(args.methods, len(bodies)))):
            start, end = file.start(body) + 1, file.end(body) - 1
            emptied, code = JavaFile(file.text[:start] + file.text[end:], path), file.text[start:end]
            began = time.perf_counter()
            candidates = [[Edit(start, start, fault + code)] for fault in ["", *FAULTS]]
            original, *faulty = compiler.check(emptied, candidates, options, Budget())
            (later if number else first).append(time.perf_counter() - began)
            good.append(original.ok)
            bad += [verdict.ok for verdict in faulty]
            resident = max(resident, psutil.Process(compiler.pid).memory_info().rss)
            if not original.ok:
                print(f"{path.name}:{file.source.line_of(start) + 1}: {' '.join(original.errors[0].split())}")
    compiler.close()
    print(
        f"originals_passed={sum(good)}/{len(good)} faulty_passed={sum(bad)}/{len(bad)} cold_ms={1000 * first[0]:.0f}",
        f"new_file_p50_ms={1000 * median(first):.0f} batch_of_8_p50_ms={1000 * median(later):.0f}",
        f"helper_mb={resident >> 20}",
    )


if __name__ == "__main__":
    main()
