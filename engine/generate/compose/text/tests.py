"""What a text or a character is made of."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.kinds import CHAR
from limner.engine.generate.compose.code.reuse import held
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.text.parts import PAIR, pair_of
from limner.engine.generate.compose.text.pieces import CHARS, around, is_one_character, is_text, on_text
from limner.engine.generate.compose.text.replacing import compiled, occurrences, replaced
from limner.engine.generate.compose.values import AND, PRIMARY, Value, made, negated, relation
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import BOOLEAN, INT, STRING

_HAS = "contain~|has|have|having|with|include~"
_OF_A_CHARACTER = {"[0-9]": "Digit", r"[\p{L}]": "Letter", r"[\s]": "Whitespace", r"[\p{L}0-9]": "LetterOrDigit"}
_OF_A_CHARACTER |= {r"[\p{Lu}]": "UpperCase", r"[\p{Ll}]": "LowerCase"}
_BOUNDS = {"at least": ">=", "at most": "<=", "more than": ">", "fewer than": "<", "less than": "<", "over": ">"}
_BOUNDS |= {"no more than": "<=", "under": "<", "exactly": "==", "": "=="}
_BOUND = "|".join(words.replace(" ", "_") for words in _BOUNDS if words)


def _is_kind(piece: Value) -> bool:
    """An exact text has the plainer tests of `contains` and `equals`."""
    return piece.amount is None and not piece.unit


@rule(
    "test",
    f"{_HAS} [none=no] [any|some|at_least_one] <piece:piece> [anywhere|somewhere|in_it]",
    "none=no|without <piece:piece> [anywhere|in_it]",
)
@on_text
def has_some(reader: Reader, subject: Value, none: str, piece: Value) -> Readings:
    if piece.amount and none and not piece.unit:
        yield negated(subject.call(f"contains({piece.amount.code})", BOOLEAN, piece))
    elif _is_kind(piece):
        found = compiled(reader, piece).call(f"matcher({subject.code}).find()", BOOLEAN, subject)
        # `a digit and a letter` asks for both.
        is_both = piece.words == ("either",) and "or" not in reader.reading.tokens.span and not none
        yield None if is_both else negated(found) if none else found


@rule(
    "test",
    f"[{_HAS}|consist~|made_of|made_up_of|in] [of] every=only|all|nothing_but|entirely|solely [of] <piece:piece>",
    f"every=only {_HAS} <piece:piece>",
    f"[{_HAS}] <piece:piece> every=only",
    "every=consist~|made|made_up of <piece:piece>",
    "[in] <piece:piece>",
    of=(STRING, CHAR, box(CHAR)),
)
def made_of(reader: Reader, subject: Value, piece: Value, every: str = "") -> Readings:
    if not is_one_character(piece) or piece.unit or (piece.amount and not every):
        return
    if unbox(subject.type) == CHAR:
        name = _OF_A_CHARACTER.get(str(piece.constant))
        code = (
            f"Character.is{name}({subject.code})" if name else f"String.valueOf({subject.code}).matches({piece.code})"
        )
        yield made(code, BOOLEAN, subject, piece)
    elif is_text(subject) and piece.constant in (r"[\p{Lu}]", r"[\p{Ll}]") and not piece.words:
        case = "Upper" if piece.constant == r"[\p{Lu}]" else "Lower"
        found = subject.call(f"equals({subject.code}.to{case}Case(java.util.Locale.ROOT))", BOOLEAN, piece)
        yield found.assuming("unusual")
    elif is_text(subject) and "number" not in reader.reading.tokens.span:
        yield subject.call(f"matches({around(piece, '', '+')})", BOOLEAN, piece).assuming(*("unusual",) * (not every))


@rule("test", "verb=start~|begin~|end~ with|in <piece:piece>")
@on_text
def at_an_end(reader: Reader, subject: Value, verb: str, piece: Value) -> Readings:
    if _is_kind(piece) and piece.constant is not None and (piece.words != ("either",) or is_one_character(piece)):
        regex = around(piece, "(?s).*", "") if verb.startswith("end") else around(piece, "(?s)", ".*")
        yield subject.call(f"matches({regex})", BOOLEAN, piece).assuming("slightly unusual")


@rule(
    "test",
    "[exactly] <count:value> <piece:piece> [long]",
    "[between] <count:value> to|and <most:value> <piece:piece> [long]",
)
@on_text
def so_many(reader: Reader, subject: Value, count: Value, piece: Value, most: Value | None = None) -> Readings:
    counts = [value.code for value in (count, most) if value and isinstance(value.constant, Decimal)]
    if is_one_character(piece) and _is_kind(piece) and len(counts) == 1 + bool(most):
        yield subject.call(f"matches({around(piece, '', '{' + ','.join(counts) + '}')})", BOOLEAN, piece)


@rule("test", f"{_HAS} [how={_BOUND}] <count:value> <piece:piece>")
@on_text
def has_so_many(reader: Reader, subject: Value, how: str, count: Value, piece: Value) -> Readings:
    if isinstance(count.constant, Decimal) and not piece.unit and (how, count.constant) != ("at least", 1):
        yield compared(reader, occurrences(reader, subject, piece), _BOUNDS[how], count)


@rule("test", f"[{_HAS}] [how={_BOUND}] <count:value> {CHARS} [long]")
@on_text
def so_long(reader: Reader, subject: Value, how: str, count: Value) -> Readings:
    yield compared(reader, subject.call("length()", INT), _BOUNDS[how], count)


@rule("test", f"wrapped|enclosed|surrounded in|by|with pair={PAIR}", "pair=quoted")
@on_text
def is_wrapped(reader: Reader, subject: Value, pair: str) -> Readings:
    left, right = pair_of("quotes" if pair == "quoted" else pair)
    whole = subject.within(PRIMARY)
    code = f"{whole}.length() >= 2 && {whole}.startsWith({left.code}) && {whole}.endsWith({right.code})"
    yield made(code, BOOLEAN, subject, binding=AND)


@rule("test", "palindrome|palindromes|palindromic", "reads|read same backwards")
@on_text
def is_palindrome(reader: Reader, subject: Value) -> Readings:
    subject = held(reader, subject, "text")
    backwards = f"new StringBuilder({subject.code}).reverse().toString()"
    found = subject.call(f"equals{'IgnoreCase' * reader.ignores_case}({backwards})", BOOLEAN)
    yield found.assuming(*("ignores case",) * reader.ignores_case)


@rule("test", "<words> [,] joint=ignoring|ignore|and|apart_from <piece:piece>")
@on_text
def ignoring(reader: Reader, subject: Value, words: Span, joint: str, piece: Value) -> Readings:
    """Of `ignoring case and spaces`, only `and spaces` is left here."""
    if joint != "and" or reader.ignores_case:
        for rest in filter(None, replaced(reader, subject, piece=piece)) if piece.words else ():
            yield from reader.tests(words, rest) if words[-1].startswith(("palindrom", "backwards")) else ()


@rule(
    "test",
    "how=newer|older|later|earlier|higher|lower [version] than <other:value> [,] [comparing|compare|compared]"
    " [dotted|dot_separated|version]"
    " [parts|segments|components] [numerically|as_numbers|as_versions|as_integers]",
)
@on_text
def newer_version(reader: Reader, subject: Value, how: str, other: Value) -> Readings:
    said = (*reader.reading.tokens.span, *subject.words, *other.words)
    if other.type != STRING or reader.elements or {"version", "versions", "dotted", "dot"}.isdisjoint(said):
        return
    names, size = (
        (reader.unused_name("own", "left"), reader.unused_name("other", "right")),
        reader.unused_name("depth", "size"),
    )
    numbers = 'java.util.Arrays.stream({}.split("\\\\.")).mapToInt(Integer::parseInt).toArray()'
    setup = [f"int[] {name} = {numbers.format(side.within(PRIMARY))};" for name, side in zip(names, (subject, other))]
    setup.append(f"int {size} = Math.max({names[0]}.length, {names[1]}.length);")
    order = f"java.util.Arrays.compare({', '.join(f'java.util.Arrays.copyOf({name}, {size})' for name in names)})"
    found = relation(order, ">" if how in ("newer", "later", "higher") else "<", "0", subject, other)
    yield found._replace(setup=(*found.setup, *setup)).assuming("set phrase")


@rule("condition", "treat|accept|count <words> as true|yes")
def one_of_these(reader: Reader, words: Span) -> Readings:
    yield from reader.conditions(("it", "is", *("or" if word == "and" else word for word in words)))
