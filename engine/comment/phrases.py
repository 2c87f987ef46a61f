"""Noun phrases and plain sentences, made from names and types alone."""

from __future__ import annotations

import re
from collections.abc import Iterable

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.summary.sentences import words_of
from limner.engine.english.identifiers import ABBREVIATIONS, ACRONYMS, FUNCTION_WORDS, PLAIN_VERBS, VERBS, third_person

_PRIMITIVE_NOUNS = {"int": "value", "long": "value", "short": "value", "float": "value", "double": "value"}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f`]")
_VOWEL_SOUND = re.compile(r"[FHLMNRSX][A-Z]|(?i:[aeix8]|o(?!ne)|u(?!s[ae]|ni[^mn]|r[il]|u?id?\b|t[fic])|hour|ht[mt])")
QUESTIONS = frozenset({"is", "are", "was", "has", "can", "should", "must", "will", "needs", "contains", "supports"})
_RELATING = frozenset({"contains", "has", "supports", "accepts", "matches", "equals", "includes", "overlaps"})


def code(text: str) -> str:
    """Java text as a piece of a sentence. A backtick or a control character becomes its octal escape."""
    text = re.sub(r"\s*[\r\n]\s*", " ", text.strip())
    return "`" + _UNPRINTABLE.sub(lambda found: f"\\{ord(found[0]):03o}", text) + "`"


def spoken(words: Iterable[str]) -> str:
    return " ".join(word.upper() if word in ACRONYMS else ABBREVIATIONS.get(word, word) for word in words)


def is_speakable(name: str) -> bool:
    """Whether splitting the name into English words loses nothing."""
    return name.isascii() and "\\" not in name and bool(words_of(name))


def noun(name: str) -> str:
    capitals = acronyms_in(name)
    return spoken(capitals.get(word, word) for word in words_of(name)) if is_speakable(name) else code(name)


def acronyms_in(name: str) -> dict[str, str]:
    """`{"bsf": "BSF"}` for `BSFManager`. The capitals of a constant mean nothing."""
    return {} if name.isupper() else {word.lower(): word for word in re.findall(r"[A-Z]{2,}(?![a-z])", name)}


def indefinite(phrase: str) -> str:
    return f"{article(phrase)} {phrase}"


def article(phrase: str) -> str:
    return "an" if _VOWEL_SOUND.match(phrase.lstrip('`"')) else "a"


def type_noun(text: str) -> str:
    """`List<Path>` gives "list", `byte[]` "byte array", and a type variable "value"."""
    head = re.split(r"[<\[]|\.\.\.", text)[0].rpartition(".")[2].strip()
    head = re.sub(r"^[IJ](?=[A-Z][a-z])", "", head)  # the prefixes of JPanel and IFile are not said
    if text.endswith(("]", "...")):
        return f"{noun(head)} array" if len(head) > 1 else "array"
    return _PRIMITIVE_NOUNS.get(head) or (noun(head) if len(head) > 1 else "value")


def this(owner: str) -> str:
    """ "this pool" for `GenericObjectPool`."""
    words = [word for word in words_of(owner) if word not in ("impl", "base") and len(word) > 1 and word.isalpha()]
    return f"this {spoken(words[-1:])}" if words and owner.isascii() else "this object"


def question(name: str, subject: str) -> str:
    """The clause that a predicate's name asks about `subject`; empty if the name is no predicate."""
    verb, *rest = words_of(name) if is_speakable(name) else ("",)
    if (verb in QUESTIONS or verb in PLAIN_VERBS or verb in ("exists", "equals")) and (rest or verb == "exists"):
        return f"{subject} {verb} {spoken(rest)}".rstrip()
    return ""


def question_about(name: str, owner: str, argument: str) -> str:
    """The same, for a predicate of one argument: `contains(x)`, `isValid(x)`, `isSubsetOf(x)`."""
    verb, *rest = words_of(name) if is_speakable(name) else ("",)
    if verb in _RELATING and not rest:
        return f"{owner} {verb} {argument}"
    if rest and rest[-1] in FUNCTION_WORDS and question(name, owner):
        return f"{question(name, owner)} {argument}"
    if verb in _RELATING and len(rest) == 1:
        return f"{owner} {verb} the given {spoken(rest)}"
    return question(name, argument) if verb == "is" else ""


def participle(verb: str) -> str:
    irregular = {"build": "built", "find": "found", "read": "read", "split": "split"}
    if verb in ("format", "trim", "wrap"):
        return f"{verb}{verb[-1]}ed"
    return irregular.get(verb) or (verb[:-1] + "ied" if verb.endswith("y") else verb.removesuffix("e") + "ed")


def asked_by(method: Declaration) -> str:
    """The clause that is true when a `boolean` method returns `true`; empty if its name does not tell."""
    arguments, static = [code(parameter.name) for parameter in method.parameters], "static" in method.modifiers
    if method.returns != "boolean" or len(arguments) > 1:
        return ""
    if not arguments:
        return question(method.name, this(method.owner))
    if static:
        return question(method.name, arguments[0])
    return question_about(method.name, this(method.owner), arguments[0])


def reads_a_field(method: Declaration) -> bool:
    """Whether the body only returns something that the method is named after."""
    body = [token for token in method.body if token != "this"]
    named = len(body) == 2 and bool(set(words_of(body[1])) & set(words_of(method.name)))
    return named and body[0] == "return" and not method.parameters


def plain_summary(declaration: Declaration) -> str:
    """No more than the name says. It stands in when no model is loaded or no other sentence is supported."""
    name, kind = declaration.name, declaration.kind
    if kind == "constructor":
        return f"Creates a new {code(name)}"
    if not is_speakable(name):
        return f"The {code(name)} {kind}"
    words = words_of(name)
    if kind != "method":
        phrase = indefinite(noun(name)) if kind in ("class", "record", "interface") else f"the {code(name)} {kind}"
        return phrase[0].upper() + phrase[1:]
    if declaration.is_test and (tested := words[words[0] == "test" :]):
        is_clause = tested[0] in QUESTIONS or tested[0] in PLAIN_VERBS
        return f"Tests {'that it ' if is_clause else ''}{spoken(tested)}"
    if words[0] == "do" and words[1:] and words[1] in VERBS:
        words = words[1:]
    verb, rest = words[0], spoken(acronyms_in(name).get(word, word) for word in words[1:])
    if asked := asked_by(declaration):
        return f"Returns whether {asked}"
    if verb != "get" and reads_a_field(declaration):
        return f"Returns the {noun(name)}{' flag' if declaration.returns == 'boolean' else ''}"
    if name == "main" and "static" in declaration.modifiers:
        return "Runs the program"
    if verb in ("to", "as") and rest:
        return f"Converts to {indefinite(rest)}"
    if verb == "on" and rest:
        return f"Handles the {rest} event"
    if verb == "new" and rest:
        return f"Creates a new {rest}"
    if declaration.returns == "boolean" and verb in QUESTIONS:
        return f"Returns the result of the {code(name)} check"
    verb = "return" if verb == "get" and declaration.returns != "void" else ABBREVIATIONS.get(verb, verb)
    if verb not in VERBS:
        is_a_thing = declaration.returns != "void" and verb not in FUNCTION_WORDS
        return f"Returns the {noun(name)}" if is_a_thing else f"Performs the {code(name)} operation"
    if not rest:
        given = declaration.parameters and f"the given {type_noun(declaration.parameters[0].type)}"
        rest = f"the {type_noun(declaration.returns)}" if verb == "return" else given or this(declaration.owner)
    elif words[1] not in FUNCTION_WORDS:
        rest = f"the {rest}"
    return f"{third_person(verb).capitalize()} {rest}"
