"""What no snippet may do unasked, whatever wrote it. `asked` is the user's text: a hint, or a method's name and doc."""

from __future__ import annotations

import re
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.java.declarations import parameters
from limner.engine.java.lexer import LEXEME
from limner.engine.java.secrets import code_holds_secret
from limner.engine.java.syntax import name_of, parts, text_of, walk
from limner.engine.snippet.place import Place
from limner.engine.snippet.statements import Statements, without_text


class _Effect(NamedTuple):
    code: re.Pattern[str]
    asked_by: frozenset[str]


def _effect(code: str, asked_by: str) -> _Effect:
    return _Effect(re.compile(code, re.DOTALL), frozenset(keywords_of(asked_by)))


_DRASTIC = (
    _effect(
        r"(?:\.|::|\b)(?:force)?[Dd]elete(?!CharAt|\(\w+, )\w*(?:\(|(?=\)))|\.DELETE\(",
        "delete remove erase clear wipe purge unlink drop clean cleanup rm rid empty truncate discard destroy evict",
    ),
    _effect(
        r"\bnew (?:[\w.]*\.)?(?:FileWriter|FileOutputStream|RandomAccessFile)\(|\.renameTo\(|\bREPLACE_EXISTING\b"
        r"|\bnew (?:[\w.]*\.)?Print(?:Writer|Stream)\((?:\"|new (?:[\w.]*\.)?File\(|\w*(?i:file|path|name))"
        r"|\bFiles\.(?:write|move|newOutputStream|newBufferedWriter)",
        """write save store export update overwrite replace dump output put persist move rename copy append serialize
        zip unzip gzip gunzip extract compress decompress download create truncate edit rewrite prepend insert merge
        concatenate convert touch log pack unpack archive writer make generate add record substitute modify backup
        extend relocate mv cat combine stash change name clear erase wipe""",
    ),
    _effect(
        r"\b(?:System|getRuntime\(\))\.(?:exit|halt)\(|\.destroy(?:Forcibly)?\(\)",
        "exit quit terminate kill halt stop destroy abort timeout limit",
    ),
    _effect(
        r"\bnew (?:[\w.]*\.)?(?:Server|Datagram)?Socket\(|\.open(?:Connection|Stream)\(|DriverManager\.getConnection\("
        r"|\.send(?:Async)?\([^;]*BodyHandlers|\b(?:Server)?SocketChannel\.open\(|\bHttpServer\.create\(",
        """connect connection socket server listen port http https url uri web download upload fetch request post send
        endpoint api rest tcp udp datagram database jdbc ping reachable host page site website
        client submit response wget curl""",
    ),
)
# These ask for an effect at the start of a request, and elsewhere only describe something.
_ONLY_AS_VERB = frozenset(keywords_of("empty clean clear log output archive export update record"))
_FORBIDDING = re.compile(
    r"(?i)(?:\b(?:not|never|without|no|avoid|instead of|rather than)|n['\u2019]t)\s+(?:(?:to|ever|also) )?(\w+)"
)
# What is dangerous, and the option without which it is. A call that the request spells is the user's own choice.
_NEEDS_CARE = {
    "Cipher": (r"\bCipher\.getInstance\(", r"/GCM/|OAEP|Poly1305"),
    "ENCRYPT_MODE": (r"\bENCRYPT_MODE\b", r"SecureRandom|OAEP"),
    "createStatement": (r"\bcreateStatement\(", "(?!)"),
    "execute": (r"\.(?:execute(?:Query|Update)?|prepare(?:Statement|Call))\([^;]*\" ?\+", "(?!)"),
    "parse": (r"(?s)\b(?:DocumentBuilder|SAXParser|XMLReader)Factory\..*\.parse\(", "disallow-doctype-decl"),
    "XMLInputFactory": (r"\bXMLInputFactory\.", r"SUPPORT_DTD|disallow-doctype-decl"),
    "getName": (r"(?s)\b(?:Zip|Jar)Entry\b.*(?:resolve|File)\([^;]*\.getName\(\)", r"\.startsWith\("),
    "format": (r'\bString\.format\((?!"|[\w.]*[Ll]ocale|[A-Z_]+,)[^,;"]*, "', "(?!)"),
    "exec": (r'\.exec\(|"(?:sh|bash|cmd)"', "(?!)"),
}
# Text that is no secret even beside a name such as `token`: a format, an algorithm, a header's name, a sentence.
_PUBLIC_TEXT = re.compile(r'"(?:(?:(?!\w{3})[^~])*|(?:Hmac|SHA|AES|RSA|PBKDF2)[\w/-]*|Authorization|[^\d~]* [^\d~]*)"')
_OWN_TEMPORARY = re.compile(r"(?s)(\w+) = [\w.]*createTempFile\(.*(delete\w*\(\1\))")
_TEST_METHOD = re.compile(r"@(?:Parameterized|Repeated)?Test\b[^;{]{0,400}?\bvoid\s+([\w$]+)\(")
_NEW_TEST = re.compile(r"\bnew (?:[\w$]+\.)*([\w$]+Tests?)\(\)\.")
_BASE_CASE = re.compile(r"(?s)\bif ?\(.*\breturn\b.*\breturn\b|\breturn\b[^;]* \? ")
_RECURSION = re.compile(r"(?i)recurs")


def is_drastic(code: str) -> bool:
    """Whether it deletes, overwrites, exits or opens a connection."""
    plain = without_text(code)
    return any(effect.code.search(plain) for effect in _DRASTIC)


def is_safe(place: Place, code: str, statements: Statements, asked: str, may_recurse: bool = False) -> bool:
    """With `may_recurse`, code that has a base case may call its own method unasked."""
    may_recurse = (may_recurse and bool(_BASE_CASE.search(without_text(code)))) or bool(_RECURSION.search(asked))
    return (
        has_only_asked_effects(code, asked)
        and not _is_careless(code, asked)
        and not code_holds_secret(_without_public_text(code, asked), place.method_name)
        and (may_recurse or not _calls_itself(place, statements))
        and not _runs_a_test(place, code, asked)
    )


def has_only_asked_effects(code: str, asked: str) -> bool:
    """Each drastic effect needs a word that asks for it, and none that forbids it."""
    plain, words = without_text(code), keywords_of(asked)
    if own := _OWN_TEMPORARY.search(plain):
        plain = plain.replace(own[2], "")
    forbidden = set(keywords_of(" ".join(_FORBIDDING.findall(asked.replace("not empty", "")))))
    verbs = {word for clause in re.split(r"[,;.]|\b(?:and|then)\b", asked) for word in keywords_of(clause)[:1]}
    asking = {word for word in words if word not in _ONLY_AS_VERB} | verbs
    for effect in _DRASTIC:
        if effect.code.search(plain):
            # "Write it without overwriting" forbids only a way of writing.
            is_careful = bool(re.search(r"\b(?:CREATE_NEW|APPEND)\b|Files\.move\([^,]*,[^,]*\)", plain))
            if effect.asked_by.isdisjoint(asking - forbidden) or (effect.asked_by & forbidden and not is_careful):
                return False
    return True


def _without_public_text(code: str, asked: str) -> str:
    """What the user typed is no secret from them."""

    def is_public(lexeme: str) -> bool:
        return lexeme[0] == '"' and (lexeme[1:-1] in asked or bool(_PUBLIC_TEXT.fullmatch(lexeme)))

    return LEXEME.sub(lambda found: '""' if is_public(found[0]) else found[0], code)


def _is_careless(code: str, asked: str) -> bool:
    labelled = " ".join(re.findall(r"(?i)\b(?:call|type)s?\s*:.*", asked)).lower()
    return any(
        re.search(danger, code) and not re.search(care, code) and name.lower() not in labelled
        for name, (danger, care) in _NEEDS_CARE.items()
    )


def _runs_a_test(place: Place, code: str, asked: str) -> bool:
    """A test is named after what it does, so a hint to do that seems to ask for it."""
    plain = without_text(code)
    own = _TEST_METHOD.findall(place.file.text) if "@" in place.file.text else []
    called = [
        name for name in own if re.search(rf"(?:(?<![\w$.])|\bthis\.|\bnew [\w$.]+\(\)\.){re.escape(name)}\(", plain)
    ]
    return any(name not in asked or name.islower() for name in (*called, *_NEW_TEST.findall(plain)))


def _calls_itself(place: Place, statements: Statements) -> bool:
    """A call that an overload could take counts only when it passes the method's own parameters."""
    if place.method is None or place.method.type != "method_declaration":
        return False
    own = [name for name, _, _ in parameters(place.method)]
    overloads = place.resolver.methods_in_scope(place.method_name, place.scope)[1]
    is_alone = sum(len(method.params) == len(own) for method in overloads) <= 1
    itself = ("", "this", place.scope.class_name, place.scope.class_name.rpartition(".")[2])
    for node in (node for statement in statements.nodes for node in walk(statement)):
        if node.type == "method_reference" and text_of(node) == f"this::{place.method_name}" and len(overloads) == 1:
            return True
        if node.type == "method_invocation" and name_of(node) == place.method_name:
            arguments = list(map(text_of, parts(node.child_by_field_name("arguments"))))
            is_own = text_of(node.child_by_field_name("object")) in itself and len(arguments) == len(own)
            if is_own and (is_alone or arguments == own):
                return True
    return False
