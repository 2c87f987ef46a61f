"""When a neighbour's author has, in effect, described this declaration too.

Any neighbour lends style. It lends its whole sentence only if it is about the same thing: the other accessor of a
property, an overload that does the same work, or the same code under the same name. Another namesake lends its verb
and object. Code that only runs parallel lends no more than the words that this code bears out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from limner.engine.comment.declarations import Declaration
from limner.engine.comment.name_sentence import property_of, result_named, verb_and_rest
from limner.engine.comment.phrases import ACTIONS, head_of, is_adjective, is_clause, is_word, name_words, this
from limner.engine.comment.retrieval.adaptation import is_made_up
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.sentences import is_english, key_of, leading_clauses, stems_of, tokens_of, words_of
from limner.engine.comment.summary.claims import synonyms
from limner.engine.comment.summary.evidence import Support, is_whole
from limner.engine.comment.summary.grammar import GIVEN, is_ill_fitted, is_unknown_variable, names_only_some_arguments
from limner.engine.english.identifiers import FUNCTION_WORDS, PLAIN_VERBS, word_set
from limner.engine.english.stems import rough_stem

_DISTINCTIVE = 3  # tokens; a shorter body may mean something else in another type
_PLUMBING = word_set("return this new null true false if = == != ! throw super")
_READING = word_set("get return retrieve obtain")
_ASKING = word_set("check determine indicate tell test")
_WRITING = word_set("set specify configure control")
_NEUTRAL = stems_of(
    (FUNCTION_WORDS - word_set("not no all only once without must may"))
    | _READING
    | _ASKING
    | word_set(
        "set specified given supplied provided current value instance object true false otherwise used held underlying"
    )
    | word_set("associated field property attribute parameter flag")
)
_PROMISES = stems_of(word_set("all always copy each empty every never new no not null only safe same view without"))
_AUXILIARIES = word_set("be been being can could may must should will would was were")
_PREPOSITIONS = word_set("in for of on at from to as")
_AFTER_THE_OBJECT = (FUNCTION_WORDS - word_set("of the a an this")) | word_set(", ( ; : -")
_WELL_BEGUN = re.compile(r"\w+ (?:the|an?|this|all|if|whether|`?true`?) ")
_LAST_TERM = re.compile(r" (?:of|in|for|to|from|on) (this|the) (?!given|specified)([\w`]+(?: [\w`]+)?)$")
_ARGUMENT = re.compile(r" (?:to|from|using|with) (?:the (?:given|specified|supplied|provided|new)|an?) ")


class Lender:
    """`others` are the documented declarations at hand, best first. Each answer is tokens, and empty for a refusal."""

    def __init__(self, own: Declaration, others: Sequence[Neighbour], support: Support) -> None:
        self._own, self._support = own, support
        self._others = [each for each in others if own.family != "type" and is_english(each.declaration.summary)]
        texts = (text for parameter in own.parameters for text in (parameter.name, parameter.type))
        self._signature = stems_of([own.name, own.returns, *texts])

    def kindred(self) -> list[str]:
        for lend in (self._of_the_same_work, self._of_a_namesake):
            for other in self._others:
                tokens = lend(other)
                if self._fits(tokens, other):
                    return tokens
        return []

    def parallel(self) -> list[str]:
        others = (other for other in self._others if _runs_parallel(self._own, other.declaration))
        return next((tokens for other in others if self._fits(tokens := self._borne_out(other), other)), [])

    def _fits(self, tokens: Sequence[str], lender: Neighbour) -> bool:
        keys, written = [key_of(token) for token in tokens], tokens_of(lender.declaration.summary)
        if _repeats(tokens) > _repeats(written) or (keys[-1:] == ["ms"] and "ms" not in written):
            return False  # putting the names in has garbled it
        put_in = set(tokens) - set(written)
        if any(token.isalpha() and token.islower() and not is_word(token) for token in put_in):
            return False
        if any(is_made_up(token, lender.declaration, self._own) for token in put_in):
            return False
        is_getter = verb_and_rest(self._own)[0] == "get" and len(tokens) < len(lender.tokens)
        if is_getter and stems_of(tokens).isdisjoint(stems_of([*_READING, *_ASKING - {"check"}, self._own.name])):
            return False  # what it returns was in the part that is cut
        return is_whole(keys) and not is_ill_fitted(keys, self._own)

    def _is_beside(self, other: Neighbour) -> bool:
        return other.same_file and other.declaration.owner == self._own.owner

    def _of_the_same_work(self, neighbour: Neighbour) -> list[str]:
        own, other = self._own, neighbour.declaration
        if self._is_beside(neighbour) and _is_other_accessor(own, other):
            return self._as_accessor(tokens_of(other.summary))
        is_related = _are_related(own.owner, other.owner) or len(_work(own)) >= _DISTINCTIVE
        if is_related and _is_twin(own, other):
            return self._without_what_is_absent(neighbour)
        if self._is_beside(neighbour) and _shares_the_work(own, other):
            return self._support.trimmed(self._without_what_is_absent(neighbour))
        return []

    def _of_a_namesake(self, neighbour: Neighbour) -> list[str]:
        own, other = self._own, neighbour.declaration
        mine, theirs = _work(own), _work(other)
        is_alike = _are_related(own.owner, other.owner) and 2 * len(mine & theirs) >= len(mine | theirs)
        if own.name != other.name or own.kind != "method" or not (self._is_beside(neighbour) or is_alike):
            return []
        if (own.returns == "void") != (other.returns == "void") or not _WELL_BEGUN.match(other.summary):
            return []
        tokens = self._support.trimmed(self._without_what_is_absent(neighbour))
        keys, theirs_alone = [key_of(token) for token in tokens], stems_of(theirs) - self._support.stems - _NEUTRAL
        main = next((at for at, key in enumerate(keys) if at > 2 and key in _AFTER_THE_OBJECT), len(keys))
        for at, key in enumerate(keys):
            stems = stems_of([key])
            qualifies = at and (
                key.endswith("ly") or is_adjective(key) or stems & _PROMISES or own.returns == "boolean"
            )
            if stems & theirs_alone or ((at >= main or qualifies) and not stems <= self._support.stems | _NEUTRAL):
                return _before(tokens, at)
        return tokens

    def _without_what_is_absent(self, neighbour: Neighbour) -> list[str]:
        """The clauses before any that speaks of the other's type, or of a parameter that only it has."""
        own, other, tokens = self._own, neighbour.declaration, neighbour.tokens
        if _verb(tokens) not in ACTIONS | _WRITING and not stems_of(tokens) & stems_of([own.name]):
            return []  # "Same as the one above"
        absent = [parameter for parameter in other.parameters if parameter not in own.parameters]
        foreign = stems_of([other.owner, *(text for p in absent for text in (p.name, head_of(p.type)))])
        if len(own.parameters) > len(other.parameters):
            foreign |= stems_of(["default", "empty", "no", "without"])
        foreign -= self._signature | stems_of([own.owner]) | _NEUTRAL
        fault = next((at for at, token in enumerate(tokens) if stems_of([token]) & foreign), None)
        return list(tokens) if fault is None else leading_clauses(tokens, fault)

    def _as_accessor(self, tokens: list[str]) -> list[str]:
        """ "Sets the maximum age" for "Gets the maximum age", and the other way round."""
        keys = [key_of(token) for token in tokens]
        if keys[1:3] == ["true", "if"] and not {"false", "otherwise"} & set(keys):
            tokens, keys = [tokens[0], "whether", *tokens[3:]], [keys[0], "whether", *keys[3:]]
        if _verb(tokens) in _WRITING and keys[1:2] in (["a"], ["an"]):
            tokens, keys = [tokens[0], "the", *tokens[2:]], [keys[0], "the", *keys[2:]]
        if _verb(tokens) not in _READING | _WRITING or keys[1:2] not in (["the"], ["whether"], ["this"]):
            return []
        is_writer = bool(self._own.parameters)
        if not is_writer and (setting := _ARGUMENT.search(" ".join(keys))):
            tokens = tokens[: len(" ".join(keys)[: setting.start()].split())]
        if not is_writer and stems_of(tokens) & stems_of(word_set("given supplied provided")):
            return []
        verbs = (_verb(tokens_of(each.declaration.summary)) for each in self._others if each.same_file)
        verb = "set" if is_writer else next((verb for verb in verbs if verb in _READING), "return")
        kept = [token for at, token in enumerate(tokens[1:]) if at > 1 or key_of(token) not in ("current", "new")]
        return [verb + "s" * (keys[0] in PLAIN_VERBS), *kept]

    def _borne_out(self, neighbour: Neighbour) -> list[str]:
        """Up to the first word that this code lacks, if that still has the name's words as the name has them."""
        own, other, tokens, support = self._own, neighbour.declaration, neighbour.tokens, self._support
        verb, named = verb_and_rest(own)
        opens = _READING | _ASKING if own.returns == "boolean" else _READING if own.returns != "void" else frozenset()
        if _verb(tokens) not in {
            *synonyms(verb),
            *(_WRITING if verb == "set" else ()),
            *(opens if verb in ("", "get") else ()),
        }:
            return []
        if (
            verb in ("get", "set")
            and is_clause(named)
            and "boolean" in (own.returns, *(p.type for p in own.parameters))
        ):
            return []  # "Sets the clear on exit"
        if verb in ("", "get") and named and own.returns != "boolean" and not result_named(own):
            return []
        known = _NEUTRAL | self._signature | stems_of([*name_words(own.owner)[-1:], tokens[0]]) | self._owner_terms()
        if stems_of(_work(other)) - stems_of([other.name, other.returns, other.owner]) <= support.stems:
            known |= support.stems
        elif own.name != other.name and not _accessed(own):
            return []
        keys = [key_of(token) for token in tokens]
        faults = (
            at
            for at, key in enumerate(keys)
            if not (stems_of([key]) <= known and support.allows(key, at == 0)) or self._is_out_of_place(keys[at:])
        )
        if (fault := next(faults, None)) is not None:
            tokens = _before(tokens, fault)
        if names_only_some_arguments([key_of(token) for token in tokens], own):
            return []
        wanted = " ".join(rough_stem(word) for word in named if word not in ("is", "has"))
        said = " ".join(rough_stem(word) for token in tokens for word in words_of(token))
        return tokens if (wanted or own.name == other.name) and f" {wanted}" in said else []

    def _is_out_of_place(self, keys: Sequence[str]) -> bool:
        """Whether the first word points at an argument, a condition, an instance or a variable of the lender's."""
        own, key = self._own, keys[0]
        if key == "this" and own.parameters[1:] and own.name.startswith("set"):
            return True  # it may set something of one of its arguments
        if key == "this" and "static" not in own.modifiers:
            called = stems_of(takewhile(lambda word: word not in FUNCTION_WORDS, keys[1:4]))
            return called.isdisjoint(self._owner_terms() | stems_of([this(own.owner)[5:], "object", "instance"]))
        if key in ("we", "our"):
            return True
        if key in GIVEN:
            return not own.parameters
        if key in _AUXILIARIES and own.returns == "boolean":
            return key not in name_words(own.name)  # "is to be repeated" does not give "is to be available"
        if key in ("if", "when", "unless"):
            return own.returns != "boolean" and key not in name_words(own.name)
        if key in ("this", "object"):
            return "static" in own.modifiers and key not in name_words(own.name)
        return is_unknown_variable(key, own)

    def _owner_terms(self) -> frozenset[str]:
        """What the type's author calls it: "this registry", or "the distribution" at the end of two sentences."""
        sentences = [each.declaration.summary for each in self._others if self._is_beside(each)]
        found = [term for sentence in sentences if (term := _LAST_TERM.search(sentence))]
        repeated = Counter(term[2] for term in found)
        return stems_of(term[2] for term in found if term[1] == "this" or repeated[term[2]] > 1)


def may_be_kin(own: Declaration, other: Declaration) -> bool:
    return own.owner == other.owner and own.kind == other.kind and property_of(own.name) == property_of(other.name)


def _before(tokens: list[str], fault: int) -> list[str]:
    """Without the clause, or the phrase after a preposition, that holds the token at `fault`."""
    keys = [key_of(token) for token in tokens]
    cuts = [at for at in range(3, fault + 1) if keys[at] in _PREPOSITIONS and keys[at - 1] not in FUNCTION_WORDS]
    is_cut_short = cuts and not keys[cuts[-1] - 1].endswith(("ed", "ing")) and keys[cuts[-1]] != "of"
    return max(leading_clauses(tokens, fault), tokens[: cuts[-1]] if is_cut_short else [], key=len)


def _repeats(tokens: Sequence[str]) -> bool:
    """Whether a piece of code or a term of two words comes twice."""
    pairs = [pair for pair in pairwise(map(key_of, tokens)) if FUNCTION_WORDS.isdisjoint(pair)]
    terms = [*pairs, *(token for token in tokens if token.startswith("`"))]
    return len(set(terms)) < len(terms)


def _verb(tokens: Sequence[str]) -> str:
    key = key_of(tokens[0]) if tokens else ""
    return PLAIN_VERBS.get(key) or (key[:-1] if key[:-1] in ACTIONS | _WRITING and key.endswith("s") else key)


def _are_related(first: str, second: str) -> bool:
    """`GenericObjectPool` and `GenericKeyedObjectPoolConfig`, but not `CustomerService` and `ProductService`."""
    mine, theirs = stems_of([first]), stems_of([second])
    return len(mine & theirs) >= 2 or (bool(mine & theirs) and (mine <= theirs or theirs <= mine))


def _work(declaration: Declaration) -> set[str]:
    """The tokens of the body, without those that only pass values around."""
    names = {text for parameter in declaration.parameters for text in (parameter.name, head_of(parameter.type))}
    return set(declaration.body) - names - _PLUMBING


def _is_twin(own: Declaration, other: Declaration) -> bool:
    same_shape = len(own.parameters) == len(other.parameters) and (own.returns == "void") == (other.returns == "void")
    same_turns = _PLUMBING.intersection(own.body) - {"this"} == _PLUMBING.intersection(other.body) - {"this"}
    return own.name == other.name and same_shape and same_turns and bool(own.body) and _work(own) == _work(other)


def _accessed(declaration: Declaration) -> str:
    is_reader = not declaration.parameters and declaration.returns != "void"
    is_writer = len(declaration.parameters) == 1 and not declaration.name.startswith(("get", "is"))
    return property_of(declaration.name) if is_reader or is_writer else ""


def _is_other_accessor(own: Declaration, other: Declaration) -> bool:
    if not _accessed(own) or _accessed(own) != _accessed(other) or len(own.parameters) == len(other.parameters):
        return False
    reader, writer = (own, other) if other.parameters else (other, own)
    if re.search(
        r"(?i)\b(?:copy|view|unmodifiable|immutable|snapshot|never|or)\b", other.summary.replace(" or not", "")
    ):
        return False  # about how that accessor works, not about the property
    is_setter = writer.name.startswith(("set", "with")) or "=" in writer.body
    is_abstract = not reader.body and not writer.body
    return is_setter and (is_abstract or bool(set(reader.body) & set(writer.body) - _PLUMBING))


def _shares_the_work(own: Declaration, other: Declaration) -> bool:
    if own.name != other.name or (own.returns == "void") != (other.returns == "void"):
        return False
    if own.kind == "constructor" and len(own.parameters) > len(other.parameters):
        return False  # the shorter one makes a special case
    calls = "this" if own.kind == "constructor" else own.name
    is_passed_on = (calls in own.body[:2] and "=" not in own.body) or (
        calls in other.body[:2] and "=" not in other.body
    )
    return is_passed_on or (bool(own.body) == bool(other.body) and _work(other) <= set(own.body))


def _runs_parallel(own: Declaration, other: Declaration) -> bool:
    """And the sentence says the other's name, so that this one's can take its place."""
    (verb, _), (its_verb, its_words) = verb_and_rest(own), verb_and_rest(other)
    is_alike = verb == its_verb and own.kind == other.kind == "method" and len(own.parameters) == len(other.parameters)
    same_flags = [d.returns == "boolean" or any(p.type == "boolean" for p in d.parameters) for d in (own, other)]
    says_its_name = stems_of(its_words) - _NEUTRAL <= stems_of(tokens_of(other.summary))
    return is_alike and same_flags[0] == same_flags[1] and says_its_name and bool(_WELL_BEGUN.match(other.summary))
