"""What is known to be true of a declaration. Facts hold no tree, so a corpus record can store them."""

from __future__ import annotations

from enum import StrEnum

import msgspec
from tree_sitter import Node


class Kind(StrEnum):
    """Each comment gives the grammatical form of the fact's `text`."""

    ROLE = "role"  # a type's, as a noun phrase: "an unchecked exception"
    PURPOSE = "purpose"  # from an annotation or a convention, as a verb phrase: "handles GET requests to `/books`"
    RETURNS = "returns"  # a noun phrase: "the smaller of `a` and `b`"
    RETURNS_INSTEAD = "returns instead"  # a noun phrase, with a condition
    TRUE_IF = "true if"  # a clause: "this pool is closed"
    EXPECTS = "expects"  # what a test asserts, as a clause
    CHANGES = "changes"  # a verb phrase: "adds the given visit to the visits"
    CALLS = "calls"  # a verb phrase that only names a method: "calls `flush`"
    SKIPS = "skips"  # "does nothing", with a condition
    DELEGATES = "delegates"  # a verb phrase: "delegates to `store.save`"
    PASSES = "passes"  # the constants that it adds for an overload: "with `false` as `strict`"
    INHERITS = "inherits"  # the first sentence of the method that does the work, or of the field, in its author's words
    MANNER = "manner"  # a verb phrase: "runs in a transaction", "holds the lock of this pool"
    THROWS = "throws"  # the exception's name, with a condition
    DEPRECATED = "deprecated"  # the text of the tag


class Fact(msgspec.Struct, frozen=True, array_like=True):
    """`text` has code between backticks. `span` has the bytes of the node that shows the fact.

    `condition` is a clause: empty if the fact always holds, and None if it holds at times that cannot be put briefly.
    """

    kind: Kind
    text: str
    span: tuple[int, int]
    condition: str | None = ""

    @classmethod
    def at(cls, node: Node, kind: Kind, text: str, condition: str | None = "") -> Fact:
        return cls(kind, text, (node.start_byte, node.end_byte), condition)


class Facts(msgspec.Struct, frozen=True, array_like=True):
    """In the order of the code. `whole` if they account for every statement of the body."""

    found: tuple[Fact, ...] = ()
    whole: bool = False

    @property
    def gist(self) -> str:
        """A verb phrase that is worth telling only if nothing else is: a manner whose condition is None."""
        return next((fact.text for fact in self.of(Kind.MANNER) if fact.condition is None), "")

    @property
    def manners(self) -> list[str]:
        return [fact.text for fact in self.of(Kind.MANNER) if fact.condition is not None]

    def of(self, *kinds: Kind) -> list[Fact]:
        return [fact for fact in self.found if fact.kind in kinds]
