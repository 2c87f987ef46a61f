"""The chance that a body is right, from the sources that proposed it and from how it fits its declaration."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.layout import laid_out
from limner.engine.generate.lpn.methods import compact
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.accounting import Account, Accountant
from limner.engine.implement.candidate import Candidate
from limner.engine.implement.house_style import essence, in_house_style
from limner.engine.implement.screening import is_plausible
from limner.engine.implement.stub import Sibling, Stub
from limner.engine.java.lexer import KEYWORDS, TOKEN
from limner.engine.scoring import chance, score
from limner.engine.snippet.class_names import ClassNames

# Log-odds, fitted by `python -m benchmarks.implement.fit`. A source that has a weight here only guesses.
WEIGHTS = {
    "accessors": -0.51,
    "bias": -1.83,
    "calls": 0.21,
    "constructors": 1.06,
    "continuations": 1.67,
    "delegation": -0.07,
    "done_otherwise": -1.59,
    "duplicate": -1.09,
    "favourite": 1.0,
    "forwarding": 0.32,
    "length": 0.49,
    "likelihood": 1.48,
    "likelihood_gap": -0.73,
    "lpn": -0.8,
    "name_left": 0.79,
    "named_accessor": 0.58,
    "namesakes": 2.57,
    "paired_accessor": 0.21,
    "precedent": 2.1,
    "siblings": 2.12,
    "sources": -2.02,
    "storing_constructor": -0.98,
    "summary_beside_name": -0.47,
    "summary_left": -1.2,
    "unasked_literals": -0.42,
    "unasked_words": 0.09,
    "unconfirmed": -0.13,
    "unused_parameters": -0.73,
    "votes": 1.61,
    "whole_array": 0.92,
}
_MOST_FROM_A_SOURCE = 6
_BY_NAME = 0.99
_ALSO_FOR_PLAIN_FORMS = frozenset({"constructors", "continuations", "unconfirmed"})
_BY_PARTNER = 0.75
_FORWARDING = re.compile(r"(?:return )?(?:this\.)?([\w$]+)\.([\w$]+)\(([\w$,]*)\);")
_SAID_OTHERWISE = frozenset({"size", "get", "key", "contains", "all"})
_MOST_FIELDS_OF_A_WRAPPER = 3
_UNINFORMATIVE = KEYWORDS | {"get", "set", "is"}
_LITERAL = re.compile(r"[\d\"'].*|true|false|null")


class Ranked(NamedTuple):
    """`signals` are empty for a body that no source merely guessed. `is_whole`: it leaves no word unexplained."""

    code: str
    chance: float
    sources: frozenset[str]
    signals: Mapping[str, float]
    is_whole: bool


class Ranking:
    """Of the bodies for one stub, as the sources bring them."""

    def __init__(self, stub: Stub, model: CodeModel | None) -> None:
        self._stub, self._model, self._accountant = stub, model, Accountant(stub)
        self._groups: dict[str, list[tuple[str, Candidate]]] = {}
        self._accounts: dict[str, Account] = {}
        self._favourites: dict[str, str] = {}
        self._likelihoods: dict[str, float] = {}
        #: For each body that was refused, the declaration's words that it left unexplained.
        self.refusals: list[tuple[str, ...]] = []

    def add(self, source: str, candidates: Iterable[Candidate]) -> None:
        """Bodies with one `essence` are one, and their sources agree on it."""
        kept: set[str] = set()
        for candidate in sorted(candidates, key=lambda one: -one.confidence):
            if not candidate.code:
                self.refusals.insert(0, candidate.unexplained)
            elif source not in WEIGHTS or is_plausible(self._stub, compact(candidate.code)):
                key = essence(self._stub, body := self._plain(candidate.code))
                if key not in kept and len(kept) == _MOST_FROM_A_SOURCE:
                    break
                kept.add(key)
                self._favourites.setdefault(source, key)
                self._groups.setdefault(key, []).append((source, candidate))
                account = self._accountant.account(body, candidate.explains)
                self._accounts[key] = min(self._accounts.get(key, account), account, key=_left_over)

    def ranked(self) -> list[Ranked]:
        """Likeliest first, without those that leave the declaration unexplained."""
        self.refusals += [account.faults for account in self._accounts.values() if account.faults]
        groups = {key: group for key, group in self._groups.items() if not self._accounts[key].faults}
        guesses = {key: [one for one in group if one[0] in WEIGHTS] for key, group in groups.items()}
        bodies = {key: self._plain(group[0][1].code) for key, group in guesses.items() if group}
        self._score([body for body in bodies.values() if body not in self._likelihoods])
        ranked = []
        for key, group in groups.items():
            signals = self._signals(key, bodies[key], guesses[key]) if key in bodies else {}
            options = [(one.confidence, one.code) for source, one in group if source not in WEIGHTS]
            if signals and (code := laid_out(in_house_style(self._stub, guesses[key][0][1].code))):
                options.append((chance_of(signals), code))
            if options:
                likeliest, code = max(options)
                sources = frozenset(source for source, _ in group)
                ranked.append(Ranked(code, likeliest, sources, signals, not any(self._accounts[key])))
        return sorted(ranked, key=lambda one: -one.chance)

    def _plain(self, code: str) -> str:
        """Compacted, and with classes named as the file would name them."""
        is_qualified = re.search(r"[a-z]\.[A-Z]\w*[a-z]", code)
        return compact(ClassNames(self._stub.place).shortened(code) if is_qualified else code)

    def _score(self, bodies: list[str]) -> None:
        if self._model and bodies:
            self._likelihoods.update(zip(bodies, self._model.score(self._stub.fields, bodies)))
        else:
            self._likelihoods.update((body, -0.25 * len(TOKEN.findall(body)) ** 1.5) for body in bodies)

    def _signals(self, key: str, body: str, group: list[tuple[str, Candidate]]) -> dict[str, float]:
        stub, account, likelihood = self._stub, self._accounts[key], min(0.0, self._likelihoods[body])
        tokens, words = TOKEN.findall(body), set(split_words(body)) - _UNINFORMATIVE
        declared = " ".join([stub.name, stub.fields.returns, *stub.fields.parameters, stub.description.prose])
        told = set(split_words(f"{declared} {stub.description.result}"))
        literals = [token for token in tokens if _LITERAL.fullmatch(token)]
        signals = {
            "bias": 1.0,
            # Squashed, since one unknown name costs the LPN tens of nats.
            "likelihood": -math.log1p(-likelihood),
            "likelihood_gap": -math.log1p(max(0.0, max(self._likelihoods.values()) - likelihood)),
            "length": math.log(len(tokens)),
            "unused_parameters": float(not set(stub.parameters).issubset(tokens)),
            "name_left": float(bool(account.name_left)),
            "summary_left": math.log1p(len(account.summary_left)),
            "unasked_words": len(words - told) / max(1, len(words)),
            "unasked_literals": float(any(not set(split_words(one)) <= told for one in literals)),
            "calls": float("(" in tokens),
            "duplicate": float(any(body == sibling.body for sibling in stub.siblings)),
            "sources": math.log(len({source for source, _ in group})),
            "votes": math.log(len(group)),
            "favourite": sum(favourite == key for source, favourite in self._favourites.items() if source in WEIGHTS),
        }
        for source, candidate in group:
            signals[source] = max(signals.get(source, 0.0), candidate.confidence)
        if "continuations" in self._favourites and "continuations" not in signals:
            signals["unconfirmed"] = 1.0
        if form := self._plain_form(body, signals, group):
            # Signature and name say nearly all about these. A new class has no siblings to vote for them.
            precedent = max(signals.get("siblings", 0.0), signals.get("namesakes", 0.0))
            kept = {name: signals[name] for name in _ALSO_FOR_PLAIN_FORMS if name in signals}
            if "(" in body and not stub.is_constructor:  # an accessor's Javadoc is about the property, not the body
                kept["summary_beside_name"] = signals["summary_left"]
            if form == "forwarding":
                kept["done_otherwise"] = float(is_done_otherwise(stub.name, stub.siblings))
            return {form: 1.0, "precedent": precedent, **kept}
        return signals

    def _plain_form(self, body: str, signals: Mapping[str, float], group: list[tuple[str, Candidate]]) -> str:
        stub = self._stub
        if signals.get("accessors", 0.0) > _BY_NAME:
            return "named_accessor"
        if any(source == "accessors" and one.explains and one.confidence > _BY_PARTNER for source, one in group):
            return "paired_accessor"
        if "constructors" in signals:
            return "storing_constructor"
        given = ",".join(stub.parameters)
        if re.fullmatch(
            rf"(?:return )?{re.escape(stub.name)}\({re.escape(given)},0,{re.escape(given)}\.length\);", body
        ):
            return "whole_array"
        call = _FORWARDING.fullmatch(body)
        if not call or call[3] != given or signals["name_left"] or not signals["favourite"]:
            return ""
        is_asked = set(split_words(call[2])) <= {*split_words(stub.name), *_SAID_OTHERWISE}
        if call[1] not in stub.field_types or call[1] in stub.parameters or not is_asked or stub.name == "toString":
            return ""
        # Among many fields, one that has a method of the same name is mostly an accident.
        is_wrapper = sum(not name.isupper() for name in stub.field_types) <= _MOST_FIELDS_OF_A_WRAPPER
        is_wrapper = is_wrapper and (stub.field_types[call[1]] != "String" or len(stub.field_types) == 1)
        return "forwarding" if call[2] != stub.name or is_wrapper else ""


def is_done_otherwise(name: str, siblings: Iterable[Sibling]) -> bool:
    """Whether a method with the same verb does more than forward a call."""
    alike = (one for one in siblings if split_words(one.fields.name)[:1] == split_words(name)[:1])
    return any("(" in one.body and not _FORWARDING.fullmatch(one.body) for one in alike)


def chance_of(signals: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    return chance(score(signals.values(), (weights.get(name, 0.0) for name in signals)))


def _left_over(account: Account) -> tuple[int, int]:
    return len(account.faults), len(account.name_left) + len(account.summary_left)
