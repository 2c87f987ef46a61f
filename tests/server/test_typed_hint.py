import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.java.text import Edit, apply_edits
from limner.server.typed_hint import with_hint, without_hint
from tests.support import at_cursor


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  void f() {\n    $0\n  }", "  void f() {\n    /// a b\n  }"),
        ("  void f() {\n$0\n  }", "  void f() {\n    /// a b\n  }"),
        ("\tvoid f() {$0}", "\tvoid f() {\n\t\t/// a b\n\t}"),
        ("  void f$0() {\r\n  }", "  void f() {\r\n    /// a b\r\n  }"),
        ("  void f() {\n    g($0);\n  }", "  void f() {\n    g();\n    /// a b\n  }"),
        ("  void f() {\n    g();\n  $0}", "  void f() {\n    g();\n    /// a b\n  }"),
    ],
)
def test_where_the_hint_goes(before, after):
    file, offset = at_cursor(before)
    assert apply_edits(file.text, [with_hint(file, offset, " /// a\r\nb ")]) == after


@given(st.integers(0, 10), st.integers(0, 3), st.lists(st.integers(0, 17), max_size=6))
def test_edits_map_back_to_the_text_without_the_hint(start, length, cuts):
    text, hint = "0123456789abcd", Edit(start, start + length, "/// hi")
    hinted, cuts = apply_edits(text, [hint]), sorted(cuts)
    edits = [Edit(first, last, f"<{first}>") for first, last in zip(cuts[::2], cuts[1::2])]
    assert apply_edits(text, without_hint(hinted, hint, edits)) == apply_edits(hinted, edits)
