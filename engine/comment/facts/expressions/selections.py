"""Some elements of a collection, and what is made of them. Streams and loops are both read into this."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from limner.engine.comment.facts.expressions.conditions import all_of
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice
from limner.engine.comment.phrases import article, for_many, plural, prose_of, singular, type_noun
from limner.engine.java.syntax import name_of, text_of

_PROPERTY = re.compile(rf"the ((?:(?! of )[\w ])+?) of {ELEMENT}")


@dataclass
class Selection:
    """`element` is a noun and `source` is what follows it: "order", " of the given customer".

    `filters` are clauses, and `mapping` a noun phrase, about `ELEMENT`.
    """

    element: str
    source: str
    filters: list[str] = field(default_factory=list)
    mapping: str = ELEMENT
    order: str = ""
    distinct: bool = False

    @classmethod
    def of(cls, voice: Voice, collection: Node, element_type: str = "") -> Selection:
        receiver = collection.child_by_field_name("object")
        holder = voice.body.node.parent
        is_in_enum = holder and holder.type == "enum_body_declarations"
        if is_in_enum and text_of(collection).removeprefix(f"{voice.body.own.owner}.") == "values()":
            return cls("constant", "")  # "the first value whose value" would name two things alike
        view = {"values": "value", "keySet": "key", "entrySet": "entry"}.get(name_of(collection), "")
        is_view = bool(view and receiver and collection.type == "method_invocation")
        whole = voice.value(receiver if is_view and receiver else collection)
        named = re.fullmatch(r"the (given )?([\w ]+?)( (?:of|for|in) .*)?", whole)
        if named and singular(named[2]) and (view == "value" or not is_view):
            return cls((named[1] or "") + singular(named[2]), named[3] or "")
        kind = element_type or voice.body.resolver.index.element_of(voice.body.resolver.type_of(collection)).simple_name
        said = type_noun(kind) if kind.isalpha() and len(kind) > 1 and kind not in ("Object", "var") else "element"
        return cls(view if view in ("key", "entry") else said, f" in {whole}")

    def one(self, determiner: str) -> str:
        """ "the first order that is paid"."""
        element = f"of the {plural(self.element)}" if self.element.startswith("given ") else self.element
        many = element != self.element
        determiner = {"no": "none", "every": "each"}.get(determiner, determiner) if many else determiner
        return f"{determiner} {element}{self.source}{self._relative(many)}"

    def many(self, determiner: str = "the ") -> str:
        """ "the orders that are paid"."""
        distinct = "distinct " if self.distinct and self.mapping == ELEMENT else ""
        return f"{determiner}{distinct}{plural(self.element)}{self.source}{self._relative(True)}"

    def values(self) -> str:
        """ "the prices of the orders that are paid"."""
        if self.mapping == ELEMENT:
            return self.many()
        if named := _PROPERTY.fullmatch(self.mapping):
            return f"the {'distinct ' * self.distinct}{plural(named[1])} of {self.many()}"
        if self.distinct or self.mapping.startswith(("a ", "an ")):  # "a list of a new loan, for each"
            raise TooIntricateError
        return f"{self.about(self.mapping)}, for {self.one('each')}"

    def mapped(self, one: str) -> str:
        if self.mapping.count(ELEMENT) > 1:
            raise TooIntricateError
        return self.mapping.replace(ELEMENT, one)

    def about(self, text: str) -> str:
        element = self.element.removeprefix("given ")
        return _PROPERTY.sub(rf"the {element}'s \1", text).replace(ELEMENT, f"the {element}")

    def quantified(self, determiner: str, clause: str) -> str:
        """ "any order is paid"."""
        if clause.startswith(f"{ELEMENT} ") and clause.count(ELEMENT) == 1:
            return self.one(determiner) + clause[1:]
        if determiner != "no" and not self.filters and clause.count(ELEMENT) == 1 and _PROPERTY.match(clause):
            return clause.replace(ELEMENT, self.one(determiner))
        if determiner == "no":
            passing = Selection(self.element.removeprefix("given "), self.source, [*self.filters, clause])
            return f"there is {passing.one('no')}"
        if determiner == "any":
            passing = Selection(self.element.removeprefix("given "), self.source, [*self.filters, clause])
            return f"there is {passing.one(article(passing.element))}"
        return f"{self.about(clause)}, for {self.one(determiner)}"

    def _relative(self, many: bool) -> str:
        if not self.filters:
            return ""
        clause = all_of(self.filters)
        pieces = re.split(rf" (and|or) (?=(?:the [\w ]+? of )?{ELEMENT} )", clause)
        said = [self._restriction(piece, many) if place % 2 == 0 else piece for place, piece in enumerate(pieces)]
        return " " + " ".join(said) if all(said) else f" for which {self.about(clause)}"

    def _restriction(self, clause: str, many: bool) -> str:
        if clause.count(ELEMENT) != 1 or re.search(" (?:and|or) (?:the|this|there) ", prose_of(clause)):
            return ""
        if clause.startswith(f"{ELEMENT} "):
            predicate = re.sub(r"(?<= and )is |(?<= or )is ", "are ", clause[2:]) if many else clause[2:]
            return f"that {for_many(predicate) if many else predicate}"
        named = _PROPERTY.match(clause)
        return f"whose {named[1]}{clause[named.end() :]}" if named and " of " not in named[1] else ""
