"""A keystroke, a hover and a hint in generated classes of 3,000 and 30,000 lines: python -m benchmarks.cost.length"""

from __future__ import annotations

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.cost import probes
from tests.support.lsp import AUTOMATIC, Buffer, Client

_SIZES = (3_000, 30_000)
_METHOD = """
    int weigh{number}(List<String> names, int limit) {{
        int total = {number};
        for (String name : names) {{
            if (name.length() > limit) {{
                total += name.indexOf('{letter}');
            }}
        }}
        return total + count;
    }}
"""
_WORKED_ON = "    int tally(List<String> words, int limit) {\n        $0\n        return 0;\n    }\n"
_LINES = (
    "int longest = words.get(0).length();",
    "count = count + words.size();",
    "String first = words.get(1).trim();",
)
_HINTS = ("print how many words there are", "sort the words by length", "remove the empty words", "add limit to count")
_PAUSE = 0.5


def main() -> None:
    found = {}
    for size in _SIZES:
        methods = [_METHOD.format(number=n, letter="abcdefg"[n % 7]) for n in range(size // _METHOD.count("\n"))]
        methods.insert(len(methods) // 2, _WORKED_ON)
        marked = f"import java.util.List;\n\nclass Ledger {{\n    private int count;\n{''.join(methods)}}}\n"
        with tempfile.TemporaryDirectory() as scratch, probes.own_cache() as environment:
            (path := Path(scratch).resolve() / "Ledger.java").write_text(marked.replace("$0", ""))
            with probes.limner(path.parent, environment) as client:
                client.initialize().ready(600)
                probes.report(f"lines={size}", **(found.setdefault(size, _latencies(client, path, marked))))
    small, large = found.values()
    probes.report("ratio", **{name.removesuffix("_ms"): large[name] / small[name] for name in small})


def _latencies(client: Client, path: Path, marked: str) -> dict[str, float]:
    """Medians, each from an edit to the answer, without the time that this client takes to count positions."""
    seconds = defaultdict(list)

    def timed(name: str, edit: str, ask: Callable[[Buffer], object]) -> object:
        clock, own = probes.Stopwatch(), time.thread_time()
        buffer.type(edit)
        answer = ask(buffer)
        seconds[name].append(clock() - (time.thread_time() - own))
        return answer

    def hover_on_heading(buffer: Buffer) -> object:
        cursor, buffer.cursor = buffer.cursor, buffer.text.index("tally(")
        found, buffer.cursor = buffer.hover(), cursor
        return found

    with client.open(marked, path.as_uri()) as buffer:
        for line in _LINES:
            timed("new_line", line[0], lambda buffer: buffer.inline(AUTOMATIC))
            time.sleep(2 * _PAUSE)
            for letter in line[1:]:
                timed("keystroke", letter, lambda buffer: buffer.inline(AUTOMATIC))
            assert timed("hover", "\n        ", hover_on_heading)
        for number, hint in enumerate(_HINTS):
            start = buffer.cursor
            assert timed("hint" if number else "first_hint", f"/// {hint}", lambda buffer: buffer.actions("generate"))
            buffer.replace(start, buffer.cursor, "")
            time.sleep(_PAUSE)
    return {f"{name}_ms": 1000 * median(values) for name, values in seconds.items()}


if __name__ == "__main__":
    main()
