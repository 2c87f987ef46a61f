"""A method that has been written, with its names changed to the stub's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import Fields, split_variable
from limner.engine.generate.lpn.methods import compact, renamed
from limner.engine.implement.candidate import Candidate
from limner.engine.implement.names import likeness, property_words
from limner.engine.implement.stub import Sibling, Stub
from limner.engine.java.lexer import TOKEN

_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_TYPE_NAME = re.compile(r"[\w$]+")
_BOXES = {"int": "Integer", "char": "Character"}

Words = Sequence[str]


def by_analogy(stub: Stub, other: Sibling, trust: float) -> Iterator[Candidate]:
    """What the two declarations both say, the other's body does."""
    for body, fit in _adapted(stub, other):
        yield Candidate(body, trust * fit, f"{other.fields.name}. {other.fields.doc}")


def arity(method: Fields) -> int:
    return len(method.parameters)


def resemblance(wanted: Fields, sibling: Sibling) -> float:
    other = sibling.fields
    if bool(wanted.returns) != bool(other.returns):
        return 0.0
    words, others = split_words(wanted.name), split_words(other.name)
    types, other_types = ([split_variable(one)[0] for one in method.parameters] for method in (wanted, other))
    return (
        0.2 * likeness(words, others)
        + 0.15 * (words[:1] == others[:1])
        + 0.15 * (wanted.returns == other.returns)
        + 0.05 * ((wanted.returns == "void") == (other.returns == "void"))
        + 0.15 * (types == other_types or 0.6 * likeness(types, other_types))
        + 0.1 * (len(types) == len(other_types))
        + 0.15 * likeness(split_words(wanted.doc)[:12], split_words(other.doc)[:12])
        + 0.05 / sibling.distance
    )


def _adapted(stub: Stub, other: Sibling) -> Iterator[tuple[str, float]]:
    """Versions of the other method's body, each with how well it fits, up to 1."""
    old, new = other.fields, stub.fields
    olds = [split_variable(parameter)[1] for parameter in old.parameters]
    plain = renamed(other.body, {name: f"${place}" for place, name in enumerate(olds)})
    body = _with_types(plain, old, new)
    if other.owner != stub.owner:
        body = TOKEN.sub(lambda token: stub.owner if token[0] == other.owner else token[0], body)
    names = (other.owner, stub.owner) if old.name == new.name else (old.name, new.name)
    changes = _changes(*map(split_words, names))
    reworded = TOKEN.sub(lambda token: _reworded(token[0], changes), body)
    versions = {plain: 0.8, body: 1.0} if old.name == new.name else {body: 0.4}
    versions[TOKEN.sub(lambda token: _nearest_name(stub, reworded, token), reworded)] = 0.85
    if other.owner == stub.owner and old.name != new.name:
        versions[_with_fields(stub, old.name, body, reworded)] = 0.95
    if old.name == new.name and body != reworded:
        versions[body] = 0.8  # it still names the other class
    versions[reworded] = 1.0
    if body == reworded and old.name != new.name:
        versions[body] = 0.4  # a body that does not change with the name is seldom right under another
    for version, fit in versions.items():
        for passed, share in _with_parameters(version, old, new):
            yield _with_result(passed, old, new), fit * share


def _changes(old: Words, new: Words) -> list[tuple[Words, Words]]:
    """What to replace by what, the longest first: the whole name, its property, and the words that differ."""
    start = next((at for at, (one, two) in enumerate(zip(old, new)) if one != two), min(len(old), len(new)))
    rests = old[start:][::-1], new[start:][::-1]
    end = next((at for at, (one, two) in enumerate(zip(*rests)) if one != two), min(map(len, rests)))
    changes = [(old, new), (old[1:], new[1:]), (old[start : len(old) - end], new[start : len(new) - end])]
    return [(before, after) for before, after in changes if before and after and before != after]


def _reworded(token: str, changes: Sequence[tuple[Words, Words]]) -> str:
    """An identifier or a string with one run of its words replaced, in the case that the run had."""
    pieces = list(_PIECE.finditer(token))
    words = [piece[0].lower() for piece in pieces]
    for old, new in changes:
        for at in range(len(words) - len(old) + 1):
            if words[at : at + len(old)] == old and token not in ("new", "return", "this", "class"):
                start, end = pieces[at].start(), pieces[at + len(old) - 1].end()
                if token.isupper():
                    text = ("_" if "_" in token or len(pieces) == 1 else "").join(new).upper()
                elif len(old) > 1 and pieces[at].end() < pieces[at + 1].start():
                    text = token[pieces[at].end()].join(new)
                else:
                    text = "".join(word.capitalize() for word in new)
                    text = text if token[start].isupper() else text[0].lower() + text[1:]
                return token[:start] + text + token[end:]
    return token


def _nearest_name(stub: Stub, body: str, token: re.Match[str]) -> str:
    """A name that rewording made up gives way to the likest one of the file."""
    name = token[0]
    words = split_words(name)
    if not name.isidentifier() or len(words) < 2 or name in stub.names or body.endswith(".", 0, token.start()):
        return name
    kind = name.isupper(), name[0].isupper()
    others = sorted(other for other in stub.names if (other.isupper(), other[0].isupper()) == kind)
    scores = {other: likeness(words, split_words(other)) for other in others if words[-1] in other.lower()}
    scores.pop(stub.fields.name, None)
    best = max(scores, key=scores.__getitem__, default=name)
    return best if scores.get(best, 0) > 0.6 else name


def _with_fields(stub: Stub, old_name: str, body: str, reworded: str) -> str:
    """`reworded`, but each field that belongs to the old name's property gives way to the one of the new name's."""
    before, after = stub.related_fields(old_name), stub.related_fields(stub.fields.name)
    old_words, new_words = property_words(old_name), property_words(stub.fields.name)
    tokens = iter(TOKEN.findall(body))

    def replace(token: re.Match[str]) -> str:
        field = next(tokens, "")
        if before.get(field, 0) < 0.3 or old_words == new_words:
            return token[0]
        extra = [word for word in split_words(field) if word not in old_words]

        def fit(other: str) -> float:
            same_type = stub.field_types[other] == stub.field_types[field]
            shaped = likeness(split_words(other), [*extra, *new_words])
            return after[other] + 0.3 * same_type + 0.3 * shaped + 0.5 * (other.isupper() == field.isupper())

        best = max(stub.field_types, key=fit)
        return best if after[best] > 0.3 else token[0]

    return TOKEN.sub(replace, reworded)


def _with_types(body: str, old: Fields, new: Fields) -> str:
    pairs = [(old.returns, new.returns)]
    if arity(old) == arity(new):
        pairs += [(split_variable(one)[0], split_variable(two)[0]) for one, two in zip(old.parameters, new.parameters)]
    types: dict[str, str] = {}
    for before, after in pairs:
        befores, afters = _TYPE_NAME.findall(before), _TYPE_NAME.findall(after)
        for one, two in zip(befores, afters) if len(befores) == len(afters) else ():
            if one != two and "void" not in (one, two):
                types |= {one: two, _BOXES.get(one, one.capitalize()): _BOXES.get(two, two.capitalize())}
    return TOKEN.sub(lambda token: types.get(token[0], token[0]), body)


def _with_parameters(body: str, old: Fields, new: Fields) -> Iterator[tuple[str, float]]:
    """Fills the places `$0`, `$1` ... of the old parameters: one for one, or the whole list for the whole list."""
    olds, news = ([split_variable(parameter) for parameter in method.parameters] for method in (old, new))
    chosen: dict[str, str] = {}
    for part in (1, 0, None):  # by name, then by type, then in order
        for place, before in enumerate(olds):
            free = (
                after[1]
                for after in news
                if after[1] not in chosen.values() and (part is None or before[part] == after[part])
            )
            if f"${place}" not in chosen and (name := next(free, None)):
                chosen[f"${place}"] = name
    versions = [(body, 1.0 if len(olds) == len(news) else 0.6)]
    if len(olds) != len(news):
        given, passed = ",".join(f"${place}" for place in range(len(olds))), ",".join(name for _, name in news)
        if olds and news:
            versions.append((re.sub(rf"(?<=[(,]){re.escape(given)}(?=[,)])", lambda _: passed, body), 0.9))
        elif news:
            versions.append((body.replace(f"{new.name}()", f"{new.name}({passed})"), 0.9))
    for version, share in dict(reversed(versions)).items():
        if not any(f"${place}" in version and f"${place}" not in chosen for place in range(len(olds))):
            # A field that a new parameter hides has to be reached through `this`.
            hiding = {name: f"this.{name}" for name in chosen.values()}
            yield renamed(version, hiding | chosen if version == body else chosen), share


def _with_result(body: str, old: Fields, new: Fields) -> str:
    if body.count(";") != 1 or (old.returns == "void") == (new.returns == "void"):
        return body
    return compact(f"return {body}" if old.returns == "void" else body.removeprefix("return"))
