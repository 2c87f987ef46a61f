"""A sketch as the GED reads and writes it: nodes joined by child and sibling edges, and the grammar over them.

The production path of a node runs from the root through its ancestors and their elder siblings. For
`while (A) B; C` the paths are

    while -child-> A -sibling-> do -child-> B -sibling-> end
    while -sibling-> C -sibling-> end

Listing each node before its child and its child before its sibling gives one flat sequence, from which the
grammar recovers the edges.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Sketch, Step, Try
from limner.engine.sketch.labels import Labels, labels_of

STRUCTURE = END, IF, THEN, WHILE, DO, TRY, LAMBDA = "<end>", "<if>", "<then>", "<while>", "<do>", "<try>", "<lambda>"
UNKNOWN = "<unknown>"  # a call or exception outside the vocabulary; no slot allows it
CALL, CATCH = "<call>", "<catch>"  # the kinds of all other nodes
CHILD, SIBLING = 0, 1
LABEL_KINDS = "call", "type", "keyword"


class Slot(IntEnum):
    """A place that awaits a node."""

    FIRST_STEP = 0
    STEP = 1
    IF_TEST = 2
    LOOP_TEST = 3
    TRY_BODY = 4
    NEXT_CATCH = 5


_Opened = tuple[Slot | None, Slot | None]


def _steps(rest: Slot) -> dict[str, _Opened]:
    inner = {CALL: None, IF: Slot.IF_TEST, WHILE: Slot.LOOP_TEST, TRY: Slot.TRY_BODY, LAMBDA: Slot.FIRST_STEP}
    return {kind: (child, rest) for kind, child in inner.items()}


# For each slot, the kinds of node that it allows, and the child and sibling slots that each opens.
GRAMMAR: dict[Slot, dict[str, _Opened]] = {
    Slot.FIRST_STEP: _steps(Slot.STEP),
    Slot.STEP: _steps(Slot.STEP) | {END: (None, None)},
    Slot.IF_TEST: {CALL: (None, Slot.IF_TEST), THEN: (Slot.STEP, Slot.STEP)},  # the sibling of `then` is the else part
    Slot.LOOP_TEST: {CALL: (None, Slot.LOOP_TEST), DO: (Slot.STEP, None)},
    Slot.TRY_BODY: _steps(Slot.TRY_BODY) | {CATCH: (Slot.STEP, Slot.NEXT_CATCH)},
    Slot.NEXT_CATCH: {CATCH: (Slot.STEP, Slot.NEXT_CATCH), END: (None, None)},
}


class Open(NamedTuple):
    """The slots that are still to fill, as a linked stack that hypotheses share."""

    slot: Slot
    parent: int  # the position of the node before it on its production path; -1 at the root
    edge: int
    rest: Open | None


ROOT = Open(Slot.FIRST_STEP, -1, CHILD, None)


def kind_of(node: str) -> str:
    if node.startswith("<"):
        return CATCH if node.startswith(CATCH) else node
    return CALL


def fill(place: Open, kind: str, position: int) -> Open | None:
    """What is open once a node of `kind`, at `position`, is in `place`. None when the sketch is complete."""
    child, sibling = GRAMMAR[place.slot][kind]
    rest = place.rest
    if sibling is not None:
        rest = Open(sibling, position, SIBLING, rest)
    return rest if child is None else Open(child, position, CHILD, rest)


def places(nodes: Sequence[str]) -> list[Open]:
    """The place of each node. Raises ValueError unless the nodes are one whole sketch."""
    found: list[Open] = []
    place: Open | None = ROOT
    for position, node in enumerate(nodes):
        if place is None or kind_of(node) not in GRAMMAR[place.slot]:
            raise ValueError(f"{node} cannot stand at {position}")
        found.append(place)
        place = fill(place, kind_of(node), position)
    if place is not None:
        raise ValueError("the sketch is incomplete")
    return found


def to_nodes(sketch: Sketch) -> list[str]:
    nodes = []
    stack: list[Step | str] = [END, *reversed(sketch)]
    while stack:
        match item := stack.pop():
            case str():
                nodes.append(item)
            case Call():
                nodes.append(item.signature)
            case _:
                stack.extend(reversed(_spelling(item)))
    return nodes


def _spelling(step: Branch | Loop | Try | Lambda) -> list[Step | str]:
    match step:
        case Branch():
            return [IF, *step.condition, THEN, *step.then, END, *step.otherwise, END]
        case Loop():
            return [WHILE, *step.condition, DO, *step.body, END]
        case Try():
            spelling: list[Step | str] = [TRY, *step.body]
            for catch in step.catches:
                spelling += [CATCH + catch.exception, *catch.body, END]
            return [*spelling, END]
        case Lambda():
            return [LAMBDA, *step.body, END]


def from_nodes(nodes: Sequence[str]) -> Sketch:
    """`nodes` follow the grammar, and the search's limit on their number bounds the recursion."""
    return _read_steps(iter(nodes))[0]


def _read_steps(nodes: Iterator[str]) -> tuple[Sketch, str]:
    """The steps up to a node that is not one, and that node."""
    steps: list[Step] = []
    while (kind := kind_of(node := next(nodes))) in GRAMMAR[Slot.FIRST_STEP]:
        steps.append(Call(node) if kind == CALL else _read_compound(kind, nodes))
    return tuple(steps), node


def _read_compound(kind: str, nodes: Iterator[str]) -> Step:
    head, closer = _read_steps(nodes)
    if kind == LAMBDA:
        return Lambda(head)
    if kind == TRY:
        catches = []
        while closer != END:
            catches.append(Catch(closer.removeprefix(CATCH), _read_steps(nodes)[0]))
            closer = next(nodes)
        return Try(head, tuple(catches))
    condition = tuple(step for step in head if isinstance(step, Call))
    body = _read_steps(nodes)[0]
    return Loop(condition, body) if kind == WHILE else Branch(condition, body, _read_steps(nodes)[0])


def label_tokens(labels: Labels) -> list[str]:
    """Labels of every kind as entries of one vocabulary: `call:readLine`."""
    return [f"{kind}:{label}" for kind, group in zip(LABEL_KINDS, labels) for label in group]


def from_label_tokens(tokens: Sequence[str]) -> Labels:
    pairs = [token.partition(":") for token in tokens]
    return Labels(*(tuple(sorted(label for of, _, label in pairs if of == kind)) for kind in LABEL_KINDS))


def signature_of(node: str) -> str:
    """A node of a program, as opposed to a sketch, has its variables and constants after a space."""
    return node.partition(" ")[0]


def node_labels(node: str) -> list[str]:
    """The label tokens that this node alone gives a sketch."""
    if (kind := kind_of(node)) == CATCH:
        return label_tokens(labels_of((Try((), (Catch(node.removeprefix(CATCH), ()),)),)))
    return label_tokens(labels_of((Call(signature_of(node)),))) if kind == CALL else []
