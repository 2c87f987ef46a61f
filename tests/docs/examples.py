"""The example hints of the manual. docs/architecture.md says how a page writes one."""

import re
import shlex
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "editors/vscode/README.md"]
PAGES += ROOT.glob("editors/nvim/doc/*.txt")

EVERYDAY_SIGNATURE = (
    "void run(List<String> names, List<Order> orders, Customers customers, Path file, String email, "
    "Instant start, Instant end)"
)
EVERYDAY_CLASSES = """
enum Status { OPEN, PAID, CANCELLED }
record Customer(String name, String email) {}
record Order(long id, Customer customer, Status status, BigDecimal price, LocalDate placed) {}
interface Customers { Customer findByEmail(String email); Customer findByName(String name); }
"""
_IMPORTS = "".join(f"import java.{name}.*;\n" for name in ("math", "nio.file", "time", "util"))

_EXAMPLE = re.compile(
    r"""(?: ^```java\n (?P<block>(?s:.*?)) ^```$ | `/// [ ] (?P<inline>[^`]+) ` )
        (?: \s* <!-- (?P<note>(?s:.*?)) --> )?
        (?: \s* (?: becomes | [|] (?=[ ]`[^`\n]*`[ ][|]) ) :? \s*
            (?: ^```java\n (?P<lines>(?s:.*?)) ^```$ | `(?!///) (?P<code>[^`]+) ` ) )?
      | ^limner[ ]generate[ ] (?P<command>.+)""",
    re.MULTILINE | re.VERBOSE,
)
_TYPE = re.compile(r"\b(?:class|enum|interface|record) (\w+)")


class Example(NamedTuple):
    """`file` holds the hint. `result` is code that the first action must hold; None: there must be no action."""

    hint: str
    file: str
    result: str | None


def examples_in(page):
    matches = list(_EXAMPLE.finditer(page))
    blocks = [match["block"] for match in matches if match["block"] and "///" not in match["block"]]
    own = "".join(block for block in blocks if _TYPE.match(block))
    declared = set(_TYPE.findall(own))
    classes = own + "\n".join(
        line for line in EVERYDAY_CLASSES.splitlines() if declared.isdisjoint(_TYPE.findall(line))
    )
    for match in matches:
        note = (match["note"] or "").strip()
        signature = note.removeprefix("silent").strip(": ") or EVERYDAY_SIGNATURE
        if match["command"]:
            hint, *options = shlex.split(match["command"], comments=True)
            members = _method(dict(pairwise(options)).get("--signature", signature), hint)
        else:
            members = match["block"] or _method(signature, " ".join(match["inline"].split()))
        if hint := re.search(r"/// (.*)", members):
            result = None if note.startswith("silent") else match["lines"] or match["code"] or ""
            yield Example(hint[1], f"{_IMPORTS}class Example {{\n{members}}}\n{classes}", result)


def _method(signature, hint):
    return f"{signature} {{\n    /// {hint}\n}}\n"
