import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.training.corpus.duplicates import find_originals, fingerprint, similar


def java(name, numbers, package="a"):
    methods = "".join(f"  int m{n}() {{ return {name}.f({n}); }}\n" for n in numbers)
    return f"package {package};\nimport {package}.Util;\nclass {name} {{\n{methods}}}\n"


def originals(*files):
    return find_originals([fingerprint(text, name) for name, text in files])


def test_a_copy_is_found_under_another_package_name_layout_and_licence():
    copy = "/* Licence; { } */\r\n" + java("Shaded", range(3), "org.vendor").replace("{ ", "{ // why\r\n\t")
    assert originals(("Pool", java("Pool", range(3))), ("Shaded", copy)) == [True, False]


def test_a_small_edit_is_a_duplicate_and_a_rewrite_is_not():
    files = [("A", java("A", range(start, start + 20))) for start in (0, 1, 8)]
    assert originals(*files) == [True, False, True]


def test_comment_marks_in_strings_hide_no_code():
    def glob(call):
        return "A", f'class A {{ String a = "**/*"; void f() {{ {call}(); }} String b = "*/"; }}'

    assert originals(glob("open"), glob("close")) == [True, True]


def test_files_without_code_are_dropped():
    assert originals(("package-info", "/** Docs. */ package a.b;"), ("Empty", "")) == [False, False]
    assert find_originals([]) == []


@given(st.lists(st.sets(st.integers(0, 11), min_size=4), max_size=25))
def test_the_index_agrees_with_comparing_every_pair(sets):
    fingerprints = [np.array(sorted(statements), np.uint32) for statements in sets]
    kept, expected = [], []
    for candidate in fingerprints:
        expected.append(not any(similar(candidate, other) for other in kept))
        kept += [candidate] * expected[-1]
    assert find_originals(fingerprints) == expected
