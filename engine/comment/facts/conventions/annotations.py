"""What a method's annotations mean: a route, a view, a schedule, a transaction, a deprecation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.comment.declarations import owner_of
from limner.engine.comment.facts.body import Body, arguments_of, bare, created, summands
from limner.engine.comment.facts.expressions.narrator import template_of
from limner.engine.comment.facts.expressions.voice import TooIntricateError, Voice
from limner.engine.comment.facts.fact import Fact, Kind
from limner.engine.comment.phrases import code, head_of, indefinite, listed
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of

_VERBS = ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS")
_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in _VERBS} | {"RequestMapping": ""}
_PURPOSES = {
    "runs before each test": ("Before", "BeforeEach", "BeforeMethod"),
    "runs after each test": ("After", "AfterEach", "AfterMethod"),
    "runs once before the tests of this class": ("BeforeClass", "BeforeAll"),
    "runs once after the tests of this class": ("AfterClass", "AfterAll"),
    "runs once the dependencies are injected": ("PostConstruct",),
    "runs before the container destroys this bean": ("PreDestroy",),
    "runs before this entity is first saved": ("PrePersist",),
    "runs before this entity is updated": ("PreUpdate",),
    "prepares the data binder for requests": ("InitBinder",),
}
_TIMED = {"fixedRate": "runs every {} milliseconds", "fixedDelay": "runs again {} milliseconds after each run"}


class Annotation(NamedTuple):
    node: Node
    values: dict[str, list[Node]]

    def get(self, *keys: str) -> list[Node]:
        return [value for key in keys for value in self.values.get(key, ())]


def annotations_of(declaration: Node | None) -> dict[str, Annotation]:
    found = {}
    for node in parts(declaration and child_of_type(declaration, "modifiers")):
        if node.type.endswith("annotation"):
            values = {}
            for argument in arguments_of(node):
                value = argument.child_by_field_name("value") if argument.type == "element_value_pair" else argument
                is_array = value and value.type == "element_value_array_initializer"
                key = text_of(argument.child_by_field_name("key")) or "value"
                values[key] = parts(value) if is_array else [value] if value else []
            found[name_of(node).rpartition(".")[2]] = Annotation(node, values)
    return found


def paths_of(body: Body, annotations: dict[str, Annotation]) -> list[str] | None:
    """None if one of them is not written out."""
    mapped = [annotations[name] for name in (*_MAPPINGS, "Path") if name in annotations]
    paths = [body.text_constant(value) for mapping in mapped for value in mapping.get("value", "path")]
    return None if None in paths else [path or "" for path in paths] or [""]


def annotation_facts(voice: Voice) -> Iterator[Fact]:
    body = voice.body
    own, around = annotations_of(body.node), annotations_of(owner_of(body.resolver.file, body.node))
    if "Deprecated" in own:
        yield Fact.at(own["Deprecated"].node, Kind.DEPRECATED, _deprecation(body, own["Deprecated"]))
    if body.own.kind != "method":
        return
    for name, annotation in own.items():
        if said := _route(body, name, own, around) or _purpose(body, name, annotation):
            yield Fact.at(annotation.node, Kind.PURPOSE, said)
        elif said := _manner(body, name, annotation):
            yield Fact.at(annotation.node, Kind.MANNER, said)


def _deprecation(body: Body, annotation: Annotation) -> str:
    since = next(map(body.text_constant, annotation.get("since")), None)
    is_doomed = [text_of(value) for value in annotation.get("forRemoval")] == ["true"]
    said = f"This {body.own.kind} {'is due to be removed' if is_doomed else 'should no longer be used'}."
    return f"Since {code(since)}. {said}" if since else said


def _route(body: Body, name: str, own: dict[str, Annotation], around: dict[str, Annotation]) -> str:
    if name not in _MAPPINGS and name not in _VERBS:
        return ""
    verbs = [text_of(value).rpartition(".")[2] for value in own[name].get("method")]
    verb = _MAPPINGS.get(name, name) or listed(verbs, "and") or "HTTP"
    paths, prefixes = paths_of(body, own), paths_of(body, around)
    if name in _VERBS and own[name].get("value"):  # Retrofit
        paths, prefixes = [body.text_constant(own[name].get("value")[0]) or ""], [""]
    whole = ["/" + "/".join(filter(None, (a.strip("/"), b.strip("/")))) for a in prefixes or () for b in paths or ()]
    where = (
        f" to {listed([code(path) for path in whole], 'or')}"
        if 0 < len(whole) <= 2 and any([*(paths or ()), *(prefixes or ())])
        else ""
    )
    is_client = body.block is None and ("FeignClient" in around or bool(name in _VERBS and own[name].get("value")))
    return f"sends {indefinite(verb)} request{where}" if is_client else f"handles {verb} requests{where}"


def _purpose(body: Body, name: str, annotation: Annotation) -> str:
    own, value = body.own, annotation.get("value")
    text = body.text_constant(value[0]) if len(value) == 1 else None
    classes = [code(text_of(node).removesuffix(".class")) for node in value if node.type == "class_literal"]
    if said := next((said for said, names in _PURPOSES.items() if name in names), ""):
        return "" if value else said  # AspectJ has a `@Before` too
    if name == "Bean" and own.returns != "void":
        return f"defines {indefinite(code(own.returns))} bean"
    if name in ("ExceptionHandler", "EventListener", "TransactionalEventListener", "Subscribe"):
        kinds = classes or [code(head_of(parameter.type)) for parameter in own.parameters[:1]]
        what = "handles any {} that a request throws" if name == "ExceptionHandler" else "listens for {} events"
        return what.format(listed(kinds, "or")) if kinds else ""
    if name == "Scheduled":
        if cron := next(map(body.text_constant, annotation.get("cron")), None):
            return f"runs on the cron schedule {code(cron)}"
        timed = [(said, text_of(node)) for key, said in _TIMED.items() for node in annotation.get(key)]
        is_plain = timed and re.fullmatch(r"[\d_]+L?", timed[0][1]) and not annotation.get("timeUnit")
        return timed[0][0].format(re.sub(r"\D", "", timed[0][1])) if is_plain else "runs on a schedule"
    if name == "ModelAttribute" and text:
        return f"supplies the model attribute {code(text)}"
    if name == "Query" and text and len(text) <= 120:
        return f"runs the query {code(text)}"
    return ""


def _manner(body: Body, name: str, annotation: Annotation) -> str:
    names = [code(text) for text in map(body.text_constant, annotation.get("value", "cacheNames")) if text]
    if name == "Transactional":
        propagation = "".join(map(text_of, annotation.get("propagation", "value")))
        if re.search("NEVER|SUPPORT", propagation):
            return ""
        is_read_only = [text_of(value) for value in annotation.get("readOnly")] == ["true"]
        return f"runs in a {'new ' * ('REQUIRES_NEW' in propagation)}{'read-only ' * is_read_only}transaction"
    if name == "Cacheable":
        return "has its result cached" + (f" in {listed(names)}" if names else "")
    if name == "CacheEvict" and names:
        return f"evicts from the cache {listed(names)}"
    if name == "PreAuthorize" and names:
        return f"requires {names[0]}"
    return "runs asynchronously" if name == "Async" else ""


def names_a_view(body: Body) -> bool:
    """Whether Spring MVC takes the method's result for the name of a view."""
    own, around = annotations_of(body.node), annotations_of(owner_of(body.resolver.file, body.node))
    is_handler = not _MAPPINGS.keys().isdisjoint(own) and body.own.returns in ("String", "ModelAndView")
    return is_handler and "Controller" in around and "ResponseBody" not in own and "ResponseBody" not in around


def view_named(voice: Voice, value: Node) -> str:
    value = bare(voice.body.initial(value) or value) if not voice.body.writes(value) else value
    if created(value) == "ModelAndView" and arguments_of(value):
        value = arguments_of(value)[0]
    value, *pieces = summands(value)
    if voice.body.text_constant(value) is None:
        if pieces or not text_of(value).rpartition(".")[2].isupper():
            raise TooIntricateError
        return f"the view that {voice.quote(value)} names"
    how, _, where = (name := template_of(voice, [value, *pieces])).partition(":")
    if how in ("redirect", "forward"):
        return f"a {how} to {code(where)}"
    return f"the view {code(name)}" if voice.body.own.returns != "String" else f"the name of the view {code(name)}"
