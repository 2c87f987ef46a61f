import pytest

from limner.engine.complete.edit.misfits import is_misfit, repeats_next_line, stands_below


@pytest.mark.parametrize(
    ("line", "above", "below", "expected"),
    [
        ("a" + ".toString()" * 4, "{", "}", True),
        ("a.getParent().getParent();", "{", "}", False),
        ("this.id;", "run();\n", "}", True),
        ("this.id;", "return 1 +\n", "}", False),
        ("to.setYear(year);", "{", "to.setName(name);\nto.setYear(year);\n}", True),
        ("to.add(year);", "{", "to.add(name);\nto.add(year);\n}", False),
    ],
)
def test_circles_bare_fields_and_repeated_setters(line, above, below, expected):
    assert is_misfit(line, above, below, True) == expected


@pytest.mark.parametrize(
    ("line", "below", "repeats"),
    [
        ("this.b = b;", "\n    this.b = b;\n}", True),
        ("this.b = b;", "\r\n\r\n    // The second.\r\n    this.b=b; // kept\r\n}", True),
        ("this.b = b;", "\n    this.c = c;\n    this.b = b;\n}", False),
        ('log("a b");', '\n    log("a  b");', False),
        ("});", "\n});", False),
        ("this.b = b;", "", False),
    ],
)
def test_a_line_that_the_next_one_says_too(line, below, repeats):
    assert repeats_next_line(line, below) is repeats


@pytest.mark.parametrize(
    ("line", "below", "stands"),
    [
        ("this.a = a;", "this.b = b;\nthis.a = a;\n}", True),
        ("this.a = a;", "}\nvoid setA(int a) {\nthis.a = a;\n}", False),
        ("this.a = a;", "if (b) {\nthis.a = a;\n}\n}", False),
        ("this.a = a;", "break;\ncase B:\nthis.a = a;\n}", False),
        ("case A:", "case B:\nf();\ncase A:\n}", True),
        ("case", "case B:\n}", False),
        ("f();", "g();\nf();\n}", False),
    ],
)
def test_a_case_or_a_field_that_stands_later_in_the_block(line, below, stands):
    assert stands_below(line, below) is stands
