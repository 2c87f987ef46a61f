"""Fixtures as one string of Java, with `$0` for the cursor."""

from limner.engine.java.syntax import JavaFile

CURSOR = "$0"


def split_cursor(marked):
    """The text without its `$0`, and the offset where that stood."""
    assert marked.count(CURSOR) == 1, f"a fixture needs exactly one {CURSOR}"
    return marked.replace(CURSOR, ""), marked.index(CURSOR)


def at_cursor(marked, path=None):
    """The parsed file, and the offset of its `$0`."""
    text, offset = split_cursor(marked)
    return JavaFile(text, path), offset


def write_files(root, files):
    """Writes `{relative path: text or bytes}` under `root`, with line ends as given."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
