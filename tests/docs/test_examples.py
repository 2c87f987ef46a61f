"""Every example hint of the manual gets code, and the code that its page shows."""

from contextlib import closing

import pytest

from limner.engine.budget import Budget
from limner.engine.facade import Engine
from limner.engine.java.syntax import JavaFile
from limner.engine.settings import Settings
from tests.docs.examples import EVERYDAY_SIGNATURE, PAGES, examples_in

EXAMPLES = list(dict.fromkeys(example for page in PAGES for example in examples_in(page.read_text(encoding="utf-8"))))


@pytest.fixture(scope="module")
def generator():
    with closing(Engine([], Settings())) as engine:
        engine.load(Budget(), lambda *_: None, ["generate"])
        yield engine.generator


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.hint)
def test_an_example_hint_does_what_its_page_says(generator, example):
    suggestions, reason = generator.suggest(JavaFile(example.file), example.file.index("/// "), Budget(60))
    if example.result is None:
        assert [suggestion.code for suggestion in suggestions] == []
    else:
        assert suggestions, reason
        assert "".join(example.result.split()) in "".join(suggestions[0].code.split())


def test_each_way_to_write_an_example_is_found():
    page = """
Write `/// one`, or `/// two` <!-- int f(int a) --> becomes `return a;`. Not `/// three` <!-- silent -->.

| `/// four` | `four();` |
| `/// five` | `call:x` is a label. |

```java
record Order(int size) {}
```

```java
int g() {
    /// six
}
```

becomes

```java
return 6;
```

```sh
limner generate "seven" --signature "int h()"  # a comment
```
"""
    found = {example.hint: example for example in examples_in(page)}
    results = {"one": "", "two": "return a;", "three": None, "four": "four();", "five": ""}
    assert {hint: it.result for hint, it in found.items()} == results | {"six": "return 6;\n", "seven": ""}
    signatures = {"one": EVERYDAY_SIGNATURE, "two": "int f(int a)", "six": "int g()", "seven": "int h()"}
    assert all(f"{signature} {{" in found[hint].file for hint, signature in signatures.items())
    assert found["one"].file.count("record Order(") == found["one"].file.count("record Order(int size)") == 1
    assert len(EXAMPLES) >= 5
