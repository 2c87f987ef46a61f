"""Types of a statement read one lexeme at a time, so that a search can ask what may come next without parsing."""

from __future__ import annotations

from typing import NamedTuple

from limner.engine.java.generics import erase, is_numeric, is_open
from limner.engine.java.lexer import KEYWORDS, NEWLINE, is_name, is_word, shape, word_bits
from limner.engine.java.resolve.expressions import number_type
from limner.engine.java.resolve.invocation import Reference, implemented
from limner.engine.java.resolve.open_call import Lambda, OpenCall, Passed
from limner.engine.java.resolve.visible_names import Names, Symbol
from limner.engine.java.types import (
    BOOLEAN,
    INT,
    NULL,
    OBJECT,
    PRIMITIVES,
    STRING,
    UNKNOWN,
    VOID,
    Method,
    Type,
)

CALL, GROUP, CONTROL, INDEX, TYPE_ARGUMENTS = FRAMES = ("call", "group", "control", "index", "type arguments")
_CONTROLS = frozenset({"if", "while", "for", "try", "catch", "switch", "synchronized"})
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_LITERALS = {"<string>": STRING, "<character>": PRIMITIVES["char"], "true": BOOLEAN, "false": BOOLEAN, "null": NULL}
# After these come labels, enum constants, annotation elements or new declarations: names that no scope lists.
_LOOSENING = frozenset({"case", "break", "continue", "@", "class", "interface", "enum", "record", "{"})
_AFTER_DOT = frozenset({"class", "this", "super", "new"})


class Frame(NamedTuple):
    """An open bracket. `arity` is set while the current argument is a lambda."""

    kind: str
    outer: Reading
    call: OpenCall = OpenCall()
    arguments: tuple[Type, ...] = ()
    names: tuple[str, ...] = ()
    arity: int | None = None


class Reading(NamedTuple):
    last: str = ""
    frame: Frame | None = None
    value: Type | None = None  # of the operand just read; None where one is due
    whole: Type | None = None  # of the expression so far, where a cast or an operator has decided it
    is_class: bool = False  # `value`, or `receiver`, names a class
    receiver: Type | None = None  # set straight after `.` or `::`
    methods: tuple[Method, ...] = ()  # what a `(` here would call
    creating: bool = False
    expected: tuple[Type, ...] = ()
    wanted_words: int = 0  # of the variable or parameter that the expression is for
    declared: tuple[tuple[str, Type], ...] = ()
    closed_names: tuple[str, ...] = ()  # inside the brackets just closed, in case a `->` follows
    may_call: bool = True  # False where `last` is known to be no method
    may_stand: bool = True  # False where `last` is known to be no variable or class
    lenient: bool = False
    qualifier: Type = UNKNOWN  # what `last` is a member of
    reference: Reference | None = None  # set straight after a method reference
    returning: bool = False

    def due(self, expected: tuple[Type, ...] = (), wanted_words: int = 0, whole: Type | None = None) -> Reading:
        """Where an operand comes next."""
        return Reading("", self.frame, None, whole, False, None, (), False, expected, wanted_words, self.declared)

    def having(self, value: Type, is_class: bool = False) -> Reading:
        """Just after an operand."""
        head = ("", self.frame, value, self.whole, is_class, None, (), self.creating and is_class)
        return Reading(*head, self.expected, self.wanted_words, self.declared)


class Reader:
    def __init__(self, names: Names) -> None:
        self._names = names

    def advance(self, at: Reading, lexeme: str) -> Reading:
        if lexeme == NEWLINE:
            return at
        lenient = at.lenient or (lexeme in _LOOSENING and at.receiver is None)
        qualifier = at.receiver or UNKNOWN
        reference = Reference(qualifier, at.is_class, lexeme) if at.last == "::" else None
        returning = lexeme == "return" or (at.returning and lexeme not in (";", "->"))
        return self._after(at, lexeme)._replace(
            last=lexeme, lenient=lenient, qualifier=qualifier, reference=reference, returning=returning
        )

    def symbol(self, at: Reading, name: str) -> Symbol | None:
        if at.receiver is not None:
            return self._names.member(at.receiver, at.is_class and at.last == ".", name)
        declared = next((type_ for other, type_ in reversed(at.declared) if other == name), None)
        return self._names.symbol(name) if declared is None else Symbol(declared, is_local=True)

    def choices(self, at: Reading) -> dict[str, Symbol]:
        """The variables and methods that could be named next."""
        if at.receiver is not None:
            return self._names.members(at.receiver, at.is_class and at.last == ".")
        return {} if at.value is not None or at.creating else self._names.in_scope

    def vetoes(self, at: Reading, lexeme: str, *, is_partial: bool = False) -> bool:
        """Whether the types rule `lexeme` out, or every lexeme that starts so."""
        if at.receiver is not None:
            return self._knows_members(at) and is_word(lexeme) and not self._is_member(at, lexeme, is_partial)
        if lexeme == "(":
            return not at.may_call
        if lexeme == "." and at.value is not None and at.value.is_primitive and not at.is_class:
            return True
        # The name may yet turn out to be a lambda's parameter, or a label.
        in_group = at.frame is not None and at.frame.kind == GROUP
        declares = lexeme in ("->", ":") or (is_partial and lexeme == "-") or (in_group and lexeme in (",", ")"))
        return not at.may_stand and not declares

    def mistypes(self, at: Reading, lexeme: str) -> bool:
        """Whether `lexeme` would end an argument or a result whose type cannot stand there."""
        frame, index = at.frame, self._names.index
        if lexeme not in (",", ")", ";") or at.value is None or at.is_class or at.lenient or at.reference:
            return False
        given = at.whole or at.value
        if frame is None:
            wanted = [self._names.returns] if at.returning and lexeme == ";" else []
        else:
            owner = frame.outer.value if frame.outer.creating else frame.outer.qualifier
            is_sure = frame.kind == CALL and frame.arity is None and owner and index.is_fully_known(owner)
            wanted = frame.call.next_formals() if is_sure and not given.dims else []
        # A constant may narrow, and type arguments are inferred only roughly here.
        return bool(wanted) and not any(
            (is_numeric(given) and is_numeric(type_)) or is_open(given) or index.assignable(erase(given), erase(type_))
            for type_ in wanted
        )

    def _knows_members(self, at: Reading) -> bool:
        return at.receiver is not None and self._names.index.is_fully_known(at.receiver)

    def _is_member(self, at: Reading, name: str, is_partial: bool) -> bool:
        if not is_partial:
            return name in _AFTER_DOT or self.symbol(at, name) is not None
        # A class's member classes cannot be listed, only looked up.
        may_be_class = at.is_class and name[0].isupper()
        return may_be_class or any(other.startswith(name) for other in (*self.choices(at), *_AFTER_DOT))

    def _after(self, at: Reading, lexeme: str) -> Reading:
        kind = shape(lexeme)
        if is_name(lexeme):
            return self._name(at, lexeme)
        if kind in _LITERALS or kind == "<number>":
            return at.having(_LITERALS.get(kind) or number_type(lexeme))
        if lexeme in KEYWORDS:
            return self._keyword(at, lexeme)
        if lexeme in (".", "::"):
            return at.having(UNKNOWN, at.is_class)._replace(value=None, receiver=at.value or UNKNOWN)
        if lexeme in ("(", "[") or (lexeme == "<" and (at.is_class or at.receiver is not None)):
            return self._open(at, lexeme)
        if at.frame and (lexeme in (")", "]") or (lexeme == ">" and at.frame.kind == TYPE_ARGUMENTS)):
            return self._close(at, self._with_argument(at, at.frame))
        if at.frame and lexeme == ",":
            return self._argument(at, self._with_argument(at, at.frame))
        if lexeme == "->":
            return self._lambda(at)
        return self._operator(at, lexeme)

    def _name(self, at: Reading, name: str) -> Reading:
        if at.value is not None or (at.last == "," and (at.frame is None or at.frame.kind == CONTROL)):
            type_ = at.value if at.value is not None and at.is_class else UNKNOWN
            return at._replace(declared=(*at.declared, (name, type_))).having(type_)
        symbol = self.symbol(at, name)
        if at.receiver is not None:
            is_sure = self._knows_members(at) and at.last == "."
        else:
            is_sure = not at.lenient and self._names.is_missing(name)
        if symbol is None:
            is_class = shape(name) == "<Type>" or at.creating
            return at.having(UNKNOWN, is_class)._replace(may_call=not is_sure, may_stand=not is_sure)
        return at.having(symbol.type or UNKNOWN, symbol.is_class)._replace(
            methods=symbol.methods,
            may_call=not is_sure or bool(symbol.methods) or at.creating,
            may_stand=not is_sure or symbol.type is not None,
        )

    def _keyword(self, at: Reading, word: str) -> Reading:
        names = self._names
        if at.receiver is not None:
            return at.having(Type("java.lang.Class", (UNKNOWN,)) if word == "class" else UNKNOWN)
        if word in ("this", "super"):
            type_ = names.this if word == "this" else names.resolver.superclass(names.this)
            return at.having(type_)._replace(methods=names.constructors(type_))
        if word in PRIMITIVES or word == "var":
            return at.having(PRIMITIVES.get(word, UNKNOWN), is_class=True)
        if word == "new":
            return at.due(at.expected, at.wanted_words, at.whole)._replace(creating=True)
        if word == "return":
            return at.due(_known(names.returns), word_bits(names.method_name))
        if word == "throw":
            return at.due((Type("java.lang.Throwable"),))
        return at.due(whole=BOOLEAN if word == "instanceof" else at.whole)

    def _open(self, at: Reading, bracket: str) -> Reading:
        if bracket != "(":
            frame = Frame(INDEX if bracket == "[" else TYPE_ARGUMENTS, at)
            return at.due((INT,) if bracket == "[" else ())._replace(frame=frame)
        if at.last in _CONTROLS:
            return at.due((BOOLEAN,) if at.last in ("if", "while") else ())._replace(frame=Frame(CONTROL, at))
        if at.value is None:
            return at.due(at.expected, at.wanted_words)._replace(frame=Frame(GROUP, at))
        methods = self._names.constructors(at.value) if at.creating else at.methods
        return self._argument(at, Frame(CALL, at, OpenCall(methods)))

    def _with_argument(self, at: Reading, frame: Frame) -> Frame:
        if at.value is None and at.last in ("(", "[", "<"):
            return frame
        given = at.whole or at.value or UNKNOWN
        passed: Passed = Lambda(frame.arity, given) if frame.arity is not None else at.reference or given
        call = frame.call.passing(self._names.index, passed)
        return Frame(frame.kind, frame.outer, call, (*frame.arguments, given), (*frame.names, at.last))

    def _argument(self, at: Reading, frame: Frame) -> Reading:
        position, words = len(frame.arguments), 0
        for method in frame.call.methods:
            words |= word_bits("".join(method.param_names[position : position + 1]))
        if position == 0 and is_name(frame.outer.last):
            words |= word_bits(frame.outer.last)
        return at.due(_known(*frame.call.next_formals()), words)._replace(frame=frame)

    def _close(self, at: Reading, frame: Frame) -> Reading:
        outer = frame.outer._replace(declared=at.declared)
        before = outer.value or UNKNOWN
        if frame.kind == CONTROL:
            return outer.due()
        if frame.kind == TYPE_ARGUMENTS:
            if outer.receiver is not None:
                return outer.having(UNKNOWN, outer.is_class)._replace(value=None, receiver=UNKNOWN)
            return outer.having(before._replace(args=frame.arguments) if before.is_known else before, True)
        if frame.kind == INDEX:
            dims = before.dims + (1 if outer.is_class else -1)
            is_class = outer.is_class and not frame.arguments
            return outer.having(before.with_dims(dims) if before.is_known and dims >= 0 else UNKNOWN, is_class)
        if frame.kind == CALL:
            result = frame.call.result(self._names.index, outer.qualifier)
            if outer.creating:
                return outer.having(result if result.is_known and not before.args else before)
            return outer.having(_telling(result))
        if at.is_class and at.whole is None and len(frame.arguments) == 1:
            return outer.due(whole=outer.whole or at.value)._replace(closed_names=frame.names)
        return outer.having(frame.arguments[-1] if frame.arguments else UNKNOWN)._replace(closed_names=frame.names)

    def _lambda(self, at: Reading) -> Reading:
        names = at.closed_names if at.last == ")" else () if at.lenient else (at.last,)
        index, frame = self._names.index, at.frame
        if frame and frame.kind == CALL and frame.arity is None and not at.lenient:
            wanted = frame.outer.expected
            functions = frame.call.next_functions(index, wanted[0] if len(wanted) == 1 else UNKNOWN)
            body = at.due()._replace(frame=frame._replace(arity=len(names)))
        else:
            functions = [function.known for type_ in at.expected if (function := implemented(index, type_, {}))]
            body = at.due(whole=UNKNOWN)
        fitting = [function for function in functions if len(function.params) == len(names)]
        taken = {function.params for function in fitting}
        given = map(_telling, taken.pop()) if len(taken) == 1 else [UNKNOWN] * len(names)
        expected = _known(*(function.returns for function in fitting))
        return body._replace(expected=expected, declared=(*at.declared, *zip(names, given)))

    def _operator(self, at: Reading, operator: str) -> Reading:
        left = at.value or UNKNOWN
        if operator in (";", "{", "}"):
            return at.due()
        if operator in ("++", "--"):
            return at
        if operator in ("&&", "||", "!"):
            return at.due((BOOLEAN,), whole=BOOLEAN)
        if operator in _COMPARISONS:
            return at.due(_known(left), word_bits(at.last), BOOLEAN)
        if operator.endswith("="):
            return at.due(_known(left), word_bits(at.last))
        if operator == "+" and STRING in (left, at.whole):
            return at.due(whole=STRING)
        if operator == ":" and at.frame is not None and at.frame.kind == CONTROL:
            return at.due((Type("java.lang.Iterable"), left.with_dims(left.dims + 1)), word_bits(at.last))
        return at.due(_known(left) if is_numeric(left) else (), at.wanted_words, UNKNOWN)


def _telling(type_: Type) -> Type:
    """Object is what a raw or uninferred generic type gives, so it says nothing."""
    return UNKNOWN if type_ == OBJECT else type_


def _known(*types: Type) -> tuple[Type, ...]:
    return tuple(dict.fromkeys(type_ for type_ in types if type_.is_known and type_ != VOID))
