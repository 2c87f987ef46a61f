"""Labels: the calls, types and keywords that describe a sketch."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.java.types import CONSTRUCTOR, PRIMITIVES
from limner.engine.sketch.grammar import Sketch, Try, calls_of, steps_of


class Labels(NamedTuple):
    """Method names (`readLine`), simple class names (`FileReader`) and stemmed words (`read`), each sorted."""

    calls: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


def is_jdk_class(name: str) -> bool:
    return name.startswith(("java.", "org.w3c.dom.", "org.xml.sax.")) or (
        name.startswith("javax.") and not name.startswith(("javax.servlet.", "javax.el."))
    )


def library_words(classes: Iterable[str]) -> set[str]:
    """What people call a library's class by: `android.app.AlertDialog.Builder` is "android" and "AlertDialog" too."""
    paths = [name.split(".") for name in classes if not is_jdk_class(name)]
    return {part for path in paths for part in path if part[:1].isupper() or part == "android"}


def labels_of(sketch: Sketch, keywords: Iterable[str] = ()) -> Labels:
    """The sketch's own labels, plus `keywords` from the name and Javadoc of the method that it came from."""
    calls = calls_of(sketch)
    names = {call.name for call in calls} - {CONSTRUCTOR}
    qualified = {name for call in calls for name in (call.owner, *call.params)}
    qualified.update(c.exception for step in steps_of(sketch) if isinstance(step, Try) for c in step.catches)
    types = {name.rstrip("[]").rpartition(".")[2] for name in qualified} - PRIMITIVES.keys()
    # Libraries have many a `Builder`, so the class around one has to speak for it.
    outer = {
        part for call in calls if not is_jdk_class(call.owner) for part in call.owner.split(".") if part[:1].isupper()
    }
    words = {word for name in names | types | outer for word in keywords_of(name)}
    return Labels(tuple(sorted(names)), tuple(sorted(types)), tuple(sorted(words.union(keywords))))
