import pytest

from limner.engine.java.resolve.import_choice import likeliest_class


@pytest.mark.parametrize(
    ("name", "package", "member", "expected"),
    [
        ("List", "", "", "java.util.List"),
        ("Date", "shop", "", "java.util.Date"),
        ("Date", "shop", "valueOf", "java.sql.Date"),
        ("Timer", "javax.swing.plaf", "", "javax.swing.Timer"),
        ("Entry", "shop", "", "java.util.Map.Entry"),
        ("AbstractStringBuilder", "shop", "", None),
    ],
)
def test_the_likeliest_class(jdk_index, name, package, member, expected):
    assert likeliest_class(jdk_index, name, package, member) == expected
