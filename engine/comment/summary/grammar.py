"""The slips of grammar that a small network makes when it fits a name's words into a familiar sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.name_sentence import ignored_by, plain_summary
from limner.engine.comment.phrases import NOUNS_TOO, head_of, is_plural, name_words, this
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import stems_of, words_of
from limner.engine.english.identifiers import ARTICLES, FUNCTION_WORDS, PLAIN_VERBS, VERBS, word_set
from limner.engine.english.stems import rough_stem

GIVEN = word_set("given specified supplied provided")
_DEPENDING = word_set("for from of with using")
_ELEMENT_TYPE = re.compile(r"(\w+)\[\]|(?:List|Set|Collection|Iterable)<(\w+)>")
_PLACEHOLDERS = (("description", "of", "the"), ("document", "me"), ("auto-generated",), ("insert", "the", "method's"))


def has_slip(keys: tuple[str, ...], own: Profile, written: Sequence[str]) -> bool:
    """`written` are the neighbours' sentences: what an author wrote is no slip."""
    if any(keys[: len(opening)] == opening for opening in _PLACEHOLDERS):
        return True
    if any(is_unknown_variable(key, own.declaration) for key in keys):
        return True
    if is_ill_fitted(keys, own.declaration) or _drops_an_article(keys, own.declaration):
        return True
    if names_only_some_arguments(keys, own.declaration):
        return True
    if "this" in keys and own.declaration.name.startswith("set") and own.declaration.parameters[1:]:
        return True  # it may set something of one of its arguments
    if miscounts(keys) or any(rough_stem(first) == rough_stem(second) for first, second in pairwise(keys)):
        return True
    return any(all(" ".join(phrase) not in other for other in written) for phrase in _odd_phrases(keys, own))


def is_ill_fitted(keys: Sequence[str], own: Declaration) -> bool:
    """ "Sets the reply to", "the my title" and "the handler input handler", whoever wrote the rest of the sentence."""
    last = name_words(own.name)[-2:]
    is_hanging = tuple(keys[-3:]) == ("the", *last) and keys[-1] in FUNCTION_WORDS
    is_doubled = any(
        a == c and a.isalpha() and FUNCTION_WORDS.isdisjoint((a, b)) and b.isalpha()
        for a, b, c in zip(keys, keys[1:], keys[2:])
    )
    # "the input handler of the `InputHandler`"
    is_doubled = is_doubled or any(f" {' '.join(words_of(key))} of the {key} " in f" {' '.join(keys)} " for key in keys)
    # A flag's name is often a command: "a use cache" is made from `setUseCache`.
    is_flag = "boolean" in (own.returns, *(parameter.type for parameter in own.parameters))
    unfit = {"my", "of", *(VERBS.intersection(name_words(own.name)[1:2]) if is_flag else ())}
    is_misled = any(first in ARTICLES and second in unfit for first, second in pairwise(keys)) and "flag" not in keys
    is_mistyped = _returns_another_type(keys, own)
    return is_hanging or is_doubled or is_misled or is_mistyped or _names_an_ignored_argument(keys, own)


def _returns_another_type(keys: Sequence[str], own: Declaration) -> bool:
    """ "Returns the `ThreadInfo`", where it is an array or a list of them, or the type that has the method."""
    nouns = list(takewhile(lambda word: word not in FUNCTION_WORDS, keys[2:]))
    if not nouns or PLAIN_VERBS.get(keys[0], keys[0]) not in ("get", "return", "retrieve"):
        return False
    element = _ELEMENT_TYPE.fullmatch(own.returns)
    return nouns[-1] in element.groups() if element else nouns[-1] == own.owner != head_of(own.returns)


def names_only_some_arguments(keys: Sequence[str], own: Declaration) -> bool:
    """ "The property for the given prefix" is false where the other argument is the key."""
    triples = zip(keys, keys[1:], keys[2:])
    if not own.parameters[1:] or not any(link in _DEPENDING and key in GIVEN for link, _, key in triples):
        return False
    said = stems_of(keys[next(at for at, key in enumerate(keys) if key in GIVEN) :])
    return any(said.isdisjoint(stems_of([*words_of(p.name)[-1:], head_of(p.type)])) for p in own.parameters)


def _names_an_ignored_argument(keys: Sequence[str], own: Declaration) -> bool:
    """ "the realm for the given authority", where the body does not look at the authority."""
    ignored = stems_of(text for p in ignored_by(own) for text in (p.name, head_of(p.type)))
    phrases = (
        takewhile(lambda word: word not in FUNCTION_WORDS, keys[at + 1 :])
        for at, key in enumerate(keys)
        if key in GIVEN
    )
    return any(stems_of(phrase) & ignored for phrase in phrases)


def _drops_an_article(keys: Sequence[str], own: Declaration) -> bool:
    """ "Looks for leader", where the name's own sentence has "for the leader"."""
    plain = f"{plain_summary(own).lower()} "
    pairs = (pair for pair in pairwise(keys) if pair[0] in FUNCTION_WORDS - ARTICLES)
    return any(f" {link} {article} {word} " in plain for link, word in pairs for article in ARTICLES)


def is_unknown_variable(key: str, own: Declaration) -> bool:
    """As `shelfIndex` is, when it was only made from the name `getShelfIndex`."""
    is_variable = key[0].islower() and key.isalnum() and not key.islower()
    return is_variable and key not in (own.name, *own.body, *(parameter.name for parameter in own.parameters))


def miscounts(keys: Sequence[str]) -> bool:
    """ "a matches"."""
    for place, key in enumerate(keys):
        nouns = list(takewhile(lambda word: word not in FUNCTION_WORDS and word.isalpha(), keys[place + 1 :]))
        if key in ("a", "an") and nouns and is_plural(nouns[-1]):
            return True
    return False


def _odd_phrases(keys: tuple[str, ...], own: Profile) -> Iterator[Sequence[str]]:
    opening = keys[0]
    is_verb = opening in VERBS or opening in FUNCTION_WORDS or opening.endswith(("s", "ing"))
    if not is_verb and rough_stem(opening) in own.name and ARTICLES.intersection(keys[1:2]):
        yield keys[:2]  # "Sneaky the object"
    head = rough_stem(this(own.declaration.owner).split()[-1].lower())
    for place, key in enumerate(keys):
        nouns = list(takewhile(lambda word: word not in FUNCTION_WORDS and word[0].isalnum(), keys[place + 1 :]))
        if key in ARTICLES and len(nouns) == 1 and nouns[0] in VERBS - NOUNS_TOO:
            yield key, *nouns  # "the divide of"
        elif keys[place - 1 : place + 1] == ("number", "of") and nouns and not any(map(is_plural, nouns)):
            yield "number", "of", *nouns  # "the number of size"
        elif key == "this":
            named = list(takewhile(lambda word: stems_of([word]) & own.owner, nouns))
            if named and head not in stems_of(named):
                yield key, *named  # "this file", of a FileSet
