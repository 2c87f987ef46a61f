"""The least that is true: a sentence from a declaration's signature alone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from limner.engine.comment.declarations import Declaration, Parameter
from limner.engine.comment.phrases import (
    ACTIONS,
    HARNESSES,
    NOUNS_TOO,
    QUESTIONS,
    are_words,
    capitalised,
    code,
    head_of,
    indefinite,
    is_adjective,
    is_noun,
    is_plural,
    is_surely_thing,
    listed,
    name_words,
    question,
    spoken,
    thing,
    thing_named,
    this,
    type_noun,
)
from limner.engine.comment.sentences import words_of
from limner.engine.english.identifiers import ABBREVIATIONS, ACRONYMS, FUNCTION_WORDS, third_person, word_set

#: With no object in its name, such a method acts on its first argument, or on the object that it belongs to.
ACTING_ON_ARGUMENT = word_set("""
    accept add append apply cancel check close compile convert copy decode decrypt delete destroy dispatch encode
    encrypt enqueue escape evaluate execute format handle insert normalize parse persist prepend print process publish
    push register release remove render resolve run sanitize save send serialize sort store submit test trim
    unescape unregister unwrap update validate verify visit wrap write
""")
ACTING_ON_OWNER = word_set("""
    abort activate cancel clear close commit configure connect deactivate destroy disable disconnect enable execute
    finish flush initialise initialize invalidate lock open pause refresh reload reset resume run start stop suspend
    terminate unlock validate decrement increment
""")
_RELATING = word_set("contains has supports accepts matches equals includes overlaps")
_WRITING = word_set("append dump encode export format output print render save serialize store write")
_READING = word_set("decode deserialize import load parse read restore")
_SINK = re.compile(r"(?:Output\w*|Writer|PrintStream|Appendable|String(?:Builder|Buffer)|Generator)$")
_SOURCE = re.compile(r"(?:Input\w*|Reader|Scanner|Parser)$")
_PLACE = re.compile(r"(?:File|Path|Buf(?:fer)?|Channel|URL|URI)$")
_SELECTING = word_set("id ids key index name position path code number")
# "Returns the sender", "Asserts the equals" and "Does the action" do not say what these names mean.
_MISLEADING = word_set("return assert do require")
# After a word that may be a verb, these make a noun of it: `startTime`, but not `startWorker`.
_MEASURES = word_set("""
    address amount code column count date day delay id index interval key length level limit line millis mode name
    number offset path point position rate size state status time timeout timestamp type value
""")
# `delete(uri)` may only make the request that would do it.
_DEEDS = word_set("cancel delete execute insert publish put remove run save send start stop store submit update")
_PLAN = re.compile(r"(?:Request|Command|Builder|Query|Statement|Action)$")
_NOTIFIED = re.compile(r"(?:listener|observer|watcher|subscriber|handler|client|user|customer|owner)s?")
_SHORT_BODY = 8  # tokens
_UNSAID = word_set("impl internal 0")
_PARTICLES = word_set("up down out off back")
_MANNERS = word_set("quietly silently safely recursively asynchronously synchronously directly now later again once")
_WHOLE_NAMES = {
    "toString": "Returns a string representation of {this}",
    "hashCode": "Returns a hash code for {this}",
    "iterator": "Returns an iterator over {this}",
    "clone": "Returns a copy of {this}",
    "shutdown": "Shuts down {this}",
    "dispose": "Disposes of {this}",
    "cleanup": "Cleans up",
    "teardown": "Tears down",
    "tearDown": "Tears down",
    "setup": "Sets up {this}",
    "setUp": "Sets up {this}",
}


def given(parameter: Parameter, others: Sequence[Parameter] = ()) -> str:
    """ "the given shelf", by the name or else by a type that no other parameter has."""
    said = thing_named(parameter.name)
    kind = words_of(head_of(parameter.type))
    cut_short = len(parameter.name) < 5 and any(w != parameter.name and w.startswith(parameter.name) for w in kind)
    if is_initials(parameter):
        said = ""
    if (not said or cut_short) and sum(other.type == parameter.type for other in others) <= 1:
        is_terse = len(parameter.name) < 5 or parameter.name == "other" or abbreviates_its_type(parameter)
        said = type_noun(parameter.type) if is_terse else ""
        said = "" if said == "value" and len(others) > 1 else said
    if not said and parameter.name != "other":
        said = qualified(parameter)
    return f"the given {said}" if said and parameter.type.lower() != "boolean" else code(parameter.name)


def qualified(parameter: Parameter) -> str:
    """ "expected string", where the name is one adjective; else empty."""
    name, kind = parameter.name, type_noun(parameter.type)
    if not (name.islower() and is_adjective(name) and are_words([name])):
        return ""
    return kind if name in words_of(kind) else f"{name} {kind}"


def is_initials(parameter: Parameter) -> bool:
    """As `ioe` is for an `IOException`."""
    capitals = re.sub("[^A-Z]", "", head_of(parameter.type))
    name = parameter.name
    is_short = capitals.lower() == name or (bool(name[1:]) and capitals.lower().endswith(name))
    return is_short and name not in ("id", *words_of(head_of(parameter.type)))


def abbreviates_its_type(parameter: Parameter) -> bool:
    """As `typeSer` does for a `TypeSerializer`."""
    words, kind = words_of(parameter.name), words_of(head_of(parameter.type))
    is_alike = 0 < len(words) <= len(kind) and all(map(str.startswith, kind[-len(words) :], words))
    return is_alike and not are_words(words, parameter.name)


def ignored_by(method: Declaration) -> list[Parameter]:
    """The parameters that the body is not known to use. No result may be said to depend on them."""
    return [parameter for parameter in method.parameters if method.body and parameter.name not in method.body]


def _inputs(method: Declaration) -> str:
    return "" if ignored_by(method) else all_given(method.parameters, method.parameters)


def all_given(parameters: Sequence[Parameter], others: Sequence[Parameter]) -> str:
    """ "the given name and size". Empty if there are too many to read."""
    said = [given(parameter, others) for parameter in parameters]
    if all(text.startswith("the given ") for text in said):
        said[1:] = [text.removeprefix("the given ") for text in said[1:]]
    return listed(said) if len(said) <= 4 else ""


def asked_by(method: Declaration) -> str:
    """The clause that is true when a `boolean` method returns `true`; empty if its name does not tell."""
    if method.returns not in ("boolean", "Boolean") or len(method.parameters) > 1:
        return ""
    is_static = "static" in method.modifiers
    if not method.parameters:
        asked = question(method.name, this(method.owner))
        return "" if asked.startswith("this " if is_static else HARNESSES) else asked
    argument, owner = given(method.parameters[0]), this(method.owner)
    verb, *rest = name_words(method.name) or ("",)
    if is_static:
        return question(method.name, argument)
    if verb in _RELATING and not rest:
        return f"{owner} {verb} {argument}"
    if verb == "is" and rest[1:] and rest[-1] in FUNCTION_WORDS and are_words(rest):
        kind = spoken(rest) if rest[0] == "part" or not is_noun(rest[-2]) else indefinite(spoken(rest))
        return f"{owner} is {kind} {argument}"
    if verb in _RELATING and len(rest) == 1 and thing(rest):
        return f"{owner} {verb} the given {thing(rest)}"
    if verb == "can" and len(rest) == 1 and rest[0] in ACTIONS | {"handle"}:
        return f"{owner} can {rest[0]} {argument}"
    # `isExpired(now)` asks about the owner, and `isValid(path)` about the argument. The name cannot tell which.
    return question(method.name, argument) if method.name in ("isValid", "isSupported", "isAllowed") else ""


def reads_a_field(method: Declaration) -> bool:
    """Whether the body only returns something that the method is named after."""
    body = [token for token in method.body if token != "this"]
    named = len(body) == 2 and bool(set(words_of(body[1])) & set(words_of(method.name)))
    return named and body[0] == "return" and not method.parameters


def is_flag_reader(method: Declaration) -> bool:
    """A longer body works its answer out, and there may be no such flag."""
    is_named_so = not method.parameters and method.name.startswith(("get", "is"))
    return reads_a_field(method) or (is_named_so and len(method.body) <= _SHORT_BODY // 2)


def verb_and_rest(method: Declaration) -> tuple[str, tuple[str, ...]]:
    """The verb is empty where the name does not begin with one."""
    words = name_words(method.name)
    while len(words) > 1 and words[-1] in _UNSAID:
        words = words[:-1]
    if words[1:] and words[0] in ("do", "internal") and ABBREVIATIONS.get(words[1], words[1]) in ACTIONS:
        words = words[1:]
    if words[1:] and words[0] == "setup":
        words = ("set", "up", *words[1:])
    verb = ABBREVIATIONS.get(words[0], words[0]) if words else ""
    if verb in _MISLEADING or (verb == "test" and method.returns not in ("void", "boolean")):
        return "", words
    is_planned = "static" in method.modifiers and _PLAN.search(head_of(method.returns))
    if verb in _DEEDS and (is_planned or method.body[:3] == ("return", "new", head_of(method.returns))):
        return "", words
    if verb == "accept" and method.returns == "boolean":
        return "", words  # it asks, and may well refuse
    is_typed = words[1:] and words[-1] in words_of(method.returns)
    is_value = method.returns not in ("void", "boolean", method.owner) and (not method.parameters or is_typed)
    is_done = words[1:] and words[-1] not in _MEASURES and any(words_of(token)[:1] == (verb,) for token in method.body)
    if (
        verb not in ACTIONS
        or reads_a_field(method) > (verb == "get")
        or (is_value and not is_done and _is_compound(words, bool(is_typed)))
    ):
        return "", words
    return verb, words[1:]


def _is_compound(words: Sequence[str], is_typed: bool) -> bool:
    """`startTime()` starts nothing."""
    acts = word_set(
        "build cast clone copy count filter format handle list load map process query run scan search update"
    )
    return words[0] in NOUNS_TOO - acts and (len(words) == 1 or is_typed or is_noun(words[-1]))


def result_named(method: Declaration) -> str:
    """What the name calls the result, without an article; empty if it does not."""
    verb, rest = verb_and_rest(method)
    if not verb and rest and rest[0] in _MISLEADING - {"return"} | {"new"} and not reads_a_field(method):
        return ""
    if verb and verb not in word_set("build calculate compute create fetch find get load make obtain read retrieve"):
        return ""
    if not verb and rest[1:] and rest[0] in ACTIONS and rest[-1] not in _MEASURES and not reads_a_field(method):
        return ""  # `startWorker()` may start a worker, or give the one at the start
    if not verb and rest[1:] and rest[:1] == words_of(head_of(method.returns)) and is_plural(rest[-1]):
        return ""  # in `Stream<Loan> streamLoans()` the type is the verb
    if not verb and rest[1:] and (method.parameters or rest[2:]) and not _opens_a_noun(rest[0], method):
        return ""  # `fiddleName(name)` begins with a verb that no list has
    links = ("by", "for", "from", "or", *(("with", "without", "using", "in") if verb not in ("get", "") else ()))
    rest = rest[: next((place for place, word in enumerate(rest) if word in links), len(rest))]
    is_content = verb in ("read", "load") and rest[-1:] == ("file",) and not method.returns.endswith("File")
    if is_content or (verb not in ("get", "") and _has_a_verb(rest)):
        return ""
    if _is_wrapped(rest, method):
        return ""
    if rest == ("default",) and verb != "get":
        return f"default {type_noun(method.returns)}"
    is_value = method.returns[:1].islower() or method.returns == "String" or reads_a_field(method)
    if not verb and not is_value and (rest[2:] or method.body[:2] == ("return", "new")) and not _is_kind(rest, method):
        return ""  # `sameTitle(title)` gives a matcher, and no title
    if are_words(rest) and verb and rest[-1].endswith("est") and is_adjective(rest[-1]):
        return f"{spoken(rest)} {type_noun(method.returns)}"
    if not verb and FUNCTION_WORDS.intersection(rest) - {"of", "per"}:
        return ""
    is_sure = verb or reads_a_field(method) or (rest and (is_noun(rest[-1]) or (rest[1:] and rest[-1] in NOUNS_TOO)))
    is_sure = is_sure or (rest and is_plural(rest[-1]) and method.returns.endswith((">", "]")))
    if not is_sure and rest and rest[-1] not in words_of(method.returns) and (method.parameters or rest[1:]):
        return ""
    is_typed = rest and (rest[-1] in words_of(method.returns) or is_noun(rest[-1]) or is_plural(rest[-1]))
    if not verb and not is_typed and (len(method.body) > _SHORT_BODY or "new" in method.body):
        return ""  # `listen()` does something, and returns no "listen"
    return thing(rest, method.name) or (_type_named(rest, method) if verb else "")


def _is_wrapped(words: Sequence[str], method: Declaration) -> bool:
    """`Result getParent(view)` gives the outcome of a search, and no parent."""
    kind = words_of(head_of(method.returns))
    is_outcome = kind[-1:] in (("result",), ("outcome",)) and not reads_a_field(method)
    return is_outcome and {*kind, "results"}.isdisjoint(words)


def _has_a_verb(words: Sequence[str]) -> bool:
    """As "the render XML response" and "a tee print" have. "The retry count" is a term."""
    if not words[1:]:
        return False
    is_term = len(words) == 2 and (is_noun(words[-1]) or words[-1] in _MEASURES)
    ends = words[-1:] if is_term else (words[0], words[-1])
    return any(word in ACTIONS - NOUNS_TOO and not is_adjective(word) for word in ends)


def _opens_a_noun(word: str, method: Declaration) -> bool:
    """Whether the word is known as a noun or an adjective, or names something that the method has at hand."""
    is_known = is_noun(word) or is_adjective(word) or word in NOUNS_TOO or word in ACRONYMS or word in ("max", "min")
    at_hand = [method.owner, method.returns, *(text for p in method.parameters for text in (p.name, p.type))]
    return is_known or reads_a_field(method) or any(word in words_of(text) for text in at_hand)


def _is_kind(words: Sequence[str], method: Declaration) -> bool:
    """Whether the words could name an object of the method's type."""
    kinds = [words_of(head_of(kind))[-1:] for kind in (method.returns, *method.body[2:3])]
    is_many = bool(words) and is_plural(words[-1]) and method.returns.endswith((">", "]", "s"))
    return is_many or tuple(words[-1:]) in kinds or (not _MEASURES.isdisjoint(words[-1:]) and "new" not in method.body)


def plain_summary(declaration: Declaration) -> str:
    """No more than the signature says. It stands in when nothing else is known to be true."""
    name, kind = declaration.name, declaration.kind
    if kind == "constructor":
        return f"Creates a new {code(name)}"
    if kind != "method":
        is_described = kind in ("class", "record", "interface") and name_words(name)[1:]  # one word may be a brand
        said = thing(name_words(name), name) if is_described and is_surely_thing(name_words(name)) else ""
        return capitalised(indefinite(said) if said else f"the {code(name)} {kind}")
    if declaration.is_test:
        return f"Runs the {code(name)} test"
    if name == "main" and "static" in declaration.modifiers:
        return "Runs the program"
    if name in _WHOLE_NAMES and not declaration.parameters and "static" not in declaration.modifiers:
        return _WHOLE_NAMES[name].format(this=this(declaration.owner))
    if asked := asked_by(declaration):
        return f"Returns whether {asked}"
    return capitalised(_by_convention(declaration) or _by_verb(declaration) or _by_result(declaration))


def _by_convention(method: Declaration) -> str:
    first, *rest = name_words(method.name) or ("",)
    said, parameters = thing(rest, method.name), method.parameters
    said = said or _type_named(rest, method)
    is_member = "static" not in method.modifiers
    converts = first in ("to", "as") and method.returns != "void" and method.name not in method.body[1:2]
    if converts and said and 1 - is_member <= len(parameters) <= 1:
        if parameters and is_member and not re.search("Exception|Dto|Entity|Request", parameters[0].type):
            return ""  # `toString(radix)` converts its owner, and `toDto(user)` its argument
        source = given(parameters[0]) if parameters else this(method.owner)
        return f"converts {source} to {said if said.isupper() or rest[-1] == 'case' else indefinite(said)}"
    if first == "on" and rest:
        return f"handles the {code(method.name)} callback"
    is_fetched = method.body[:1] == ("return",) and method.body[-1].startswith("get") and "new" not in method.body
    if first == "new" and method.returns != "void" and not is_fetched:
        return f"creates a new {said if said and is_noun(rest[-1]) else code(head_of(method.returns))}"
    if is_setter(method) and [p.type.lower() for p in parameters] == ["boolean"]:
        state = is_adjective(rest[-1]) and question("is" + method.name[len(first) :], this(method.owner))
        return f"sets whether {state}" if state else f"sets the {code(property_of(method.name))} flag"
    if first == "mark" and len(rest) == 1 and is_adjective(rest[0]) and is_member and not parameters:
        return f"marks {this(method.owner)} as {rest[0]}"
    if first == "compare" and rest == ["to"] and len(parameters) == 1:
        return f"compares {this(method.owner)} with {given(parameters[0])}"
    return ""


def _type_named(words: Sequence[str], method: Declaration) -> str:
    """The type of the result or of a parameter, as code, where words that make no prose spell it."""
    kinds = (head_of(kind) for kind in (method.returns, *(p.type for p in method.parameters)) if kind[-1:] not in "].")
    return next((code(kind) for kind in kinds if words[1:] and words_of(kind) == tuple(words)), "")


def is_setter(method: Declaration) -> bool:
    """A `with` method often leaves its object as it is, and returns a changed copy."""
    first, *rest = name_words(method.name) or ("",)
    is_in_place = method.returns == "void" or ({"this", "="} <= set(method.body) and "new" not in method.body)
    return bool(rest) and len(method.parameters) == 1 and (first == "set" or (first == "with" and is_in_place))


def property_of(accessor: str) -> str:
    name = re.sub(r"^(?:get|set|is|with)(?=[^a-z])", "", accessor)
    return name if name[1:] and name[:2].isupper() else name[:1].lower() + name[1:]


def _by_verb(method: Declaration) -> str:
    verb, rest = verb_and_rest(method)
    if not verb or (verb == "get" and method.returns != "void"):
        return ""
    if (verb == "notify" and not (rest and any(map(_NOTIFIED.fullmatch, rest[:2])))) or (verb == "ensure" and rest[1:]):
        return ""  # the words after these verbs are an event or a claim, and not their object
    if verb == "fire" and rest[-1:] not in (("event",), ("events",)):
        return ""
    makes = rest[-1:] == words_of(method.returns) and all(p.type != method.returns for p in method.parameters)
    if verb in ("encode", "format", "serialize") and makes:
        return ""  # `encodeHexString(bytes)` names its result, and not what it encodes
    acts = third_person(verb)
    if rest[1:] and rest[0] == "for" and verb in ("look", "wait", "search", "check"):
        acts, rest = f"{acts} for", rest[1:]
    if rest and rest[0] in _PARTICLES:
        acts, rest = f"{acts} {rest[0]}", rest[1:]
    manner = f" {rest[-1]}" if rest and rest[-1] in _MANNERS else ""
    rest = rest[: len(rest) - bool(manner)]
    if rest[-2:] in (("if", "needed"), ("if", "necessary"), ("if", "possible"), ("if", "absent"), ("if", "present")):
        manner, rest = f" if {rest[-1]}", rest[:-2]
    has_property = "static" not in method.modifiers or "=" in method.body
    if acts == "sets" and rest and not thing(rest, method.name) and len(method.parameters) == 1 and has_property:
        return f"sets the {code(property_of(method.name))} property"
    target = _named_object(method, rest) if rest else implied_object(method, verb)
    inputs = _inputs(method) if len(method.parameters) <= 2 else ""
    is_made = verb in ("create", "build", "make") and method.returns != "void" and FUNCTION_WORDS.isdisjoint(rest)
    if is_made and inputs.startswith("the given") and "`" not in inputs and not target.endswith(inputs.split()[-1]):
        manner += f" for {inputs}"
    return f"{acts} {target}{manner}" if target else ""


def _named_object(method: Declaration, words: Sequence[str]) -> str:
    cut = next((place for place, word in enumerate(words) if word in FUNCTION_WORDS - {"all"}), len(words))
    head, link, tail = words[:cut], words[cut : cut + 1], words[cut + 1 :]
    if _has_a_verb(head) and verb_and_rest(method)[0] not in ("get", "set"):
        return ""
    if head[:1] == ("all",):
        said = f"all {thing(head[1:], method.name) or 'elements'}" if thing(head[1:]) or not head[1:] else ""
    else:
        said = thing(head, method.name) if head != ("default",) else ""
        said = said or _type_named(head, method) or (result_named(method) if method.returns != "void" and head else "")
        is_new = verb_and_rest(method)[0] in ("add", "create", "make", "build", "generate", "append", "insert")
        is_given = any(given(parameter) == f"the given {said}" for parameter in method.parameters)
        is_given = is_given and verb_and_rest(method)[0] in ACTING_ON_ARGUMENT - {"update"}
        if is_given and is_new and method.parameters[1:] and is_plural(said):
            return ""  # `addNames(names, source)` may add to the names
        said = said and (f"the given {said}" if is_given else indefinite(said) if is_new else f"the {said}")
    is_many = re.fullmatch(r"(?:List|Set|Collection)<.*", method.returns) and verb_and_rest(method)[0] == "find"
    if is_many and said and not is_plural(said):
        return ""  # `findElement` that gives a list finds more than "the element"
    if not link:
        return said
    if link[0] in ("and", "or", "if", "not", "no", "is", "that", "when", "unless") or (head and not said):
        return ""
    if not head and (link[0] not in ("by", "from", "to", "into", "with") or verb_and_rest(method)[0] == "set"):
        return ""
    if not head and link[0] in ("to", "into") and method.returns not in ("void", "boolean", method.owner):
        return ""  # `translateToCode` makes a code, and does nothing to "the code"
    after = thing(tail, method.name) if tail else ""
    if not tail and len(method.parameters) == 1:
        after = given(method.parameters[0])
    elif after and link[0] != "by":
        names = (words_of(text) for p in method.parameters for text in (p.name, head_of(p.type)))
        is_given = any(words[-len(tail) :] == tuple(tail) for words in names)
        after = f"the given {after}" if is_given else f"the {after}" if is_surely_thing(tail) else ""
    if not head and link[0] == "by" and method.returns not in ("void", "boolean"):
        said = f"the {type_noun(method.returns)}"
    return " ".join(filter(None, (said, link[0], after))) if after else ""


def implied_object(method: Declaration, verb: str) -> str:
    """What a method acts on when its name is only a verb; empty if the signature does not show it."""
    parameters = method.parameters
    if verb in ("build", "create", "make", "generate") and method.returns not in ("void", "boolean"):
        return indefinite(type_noun(method.returns))
    if not parameters:
        return this(method.owner) if verb in ACTING_ON_OWNER and "static" not in method.modifiers else ""
    first, kind = parameters[0], head_of(parameters[0].type)
    if (verb in _WRITING and _SINK.search(kind)) or (verb in _READING and _SOURCE.search(kind)):
        return f"{'to' if verb in _WRITING else 'from'} {given(first, parameters)}"
    is_place = verb in _WRITING - {"format", "encode"} and _PLACE.search(kind)
    selects = not _SELECTING.isdisjoint(words_of(first.name)[-1:]) and kind != "Path"
    is_setting = bool(re.search("^(?:boolean|int|long)$|Context|Config|Options|Request$|Exception|Throwable", kind))
    if verb in ("process", "handle") and not selects and first.type != "boolean":
        is_setting = False
    if verb not in ACTING_ON_ARGUMENT or is_place or selects or is_setting or len(parameters) > 1:
        return ""
    return given(first, parameters)


def _by_result(method: Declaration) -> str:
    inputs = _inputs(method)
    if method.returns == "boolean":
        if is_flag_reader(method):
            return f"returns the {code(property_of(method.name))} flag"
        if QUESTIONS.intersection(name_words(method.name)[:1]):
            return f"performs the {code(method.name)} check" + (f" on {inputs}" if inputs else "")
    elif method.returns != "void" and not _may_be_fluent(method):
        verb, rest = verb_and_rest(method)
        if verb == "get" and rest[:1] == ("all",) and thing(rest[1:]):
            return f"returns all {thing(rest[1:], method.name)}"
        if said := result_named(method):
            return f"returns the {said}" + (f" for {inputs}" if inputs else "")
        if not method.parameters and (reads_a_field(method) or re.match("get[^a-z]", method.name)):
            return f"returns the {code(property_of(method.name))} property"
        if verb_and_rest(method)[0] in ("", "get", "find") and method.returns != method.owner:
            return f"returns {indefinite(code(method.returns))}" + (f" for {inputs}" if inputs else "")
    return least_said(method)


def _may_be_fluent(method: Declaration) -> bool:
    """`builder.name(name)` returns no name."""
    is_chained = head_of(method.returns) == method.owner or head_of(method.returns).endswith("Builder")
    return is_chained and bool(method.parameters) and "static" not in method.modifiers and not verb_and_rest(method)[0]


def least_said(method: Declaration) -> str:
    inputs = _inputs(method)
    is_factory = "static" in method.modifiers or method.body[:2] == ("return", "new")
    if is_factory and method.returns[:1].isupper():  # `put(uri)` may only make a request, and put nothing
        return f"returns {indefinite(code(method.returns))}" + (f" for {inputs}" if inputs else "")
    return f"performs the {code(method.name)} operation" + (f" with {inputs}" if inputs else "")
