"""What the writer is asked for: code for a hint, or the body of a method."""

from __future__ import annotations

import re
from collections.abc import Sequence

from limner.engine.budget import Budget
from limner.engine.english.stems import keywords_of
from limner.engine.generate.hint.members import named_members
from limner.engine.generate.hint.parse import HintError, parse_hint
from limner.engine.generate.lpn.methods import compact, is_stub
from limner.engine.generate.request import Request, Resources
from limner.engine.generate.sources import compose
from limner.engine.implement.stub import Stub
from limner.engine.java.declarations import parameters
from limner.engine.java.lexer import lex, with_line_feeds
from limner.engine.java.secrets import masked
from limner.engine.java.syntax import doc_comment
from limner.engine.java.types import Type
from limner.engine.limits import MAX_HINT_CHARACTERS
from limner.engine.snippet.place import Place
from limner.engine.writer.examples import examples_for
from limner.engine.writer.outlines import plain, reached

_LONGEST_DOC = 900
_MOST_GUESSES = 3
_PLACEHOLDER = "That is only a placeholder."


class Job:
    """`asked` is the user's own text, by which the safety rules go."""

    #: Stands on the line above the code, in the opening of the answer.
    comment = ""
    #: Stands above the method.
    doc = ""

    def __init__(self, place: Place, asked: str) -> None:
        self.place, self.asked = place, asked

    @property
    def wish(self) -> str:
        """The last words of the prompt."""
        raise NotImplementedError

    def types(self) -> list[Type]:
        """Where the outlines start."""
        return reached(self.place)

    def examples(self) -> list[str]:
        return []

    def guesses(self, budget: Budget) -> Sequence[str]:
        return ()

    def objection(self, code: str) -> str:
        """Why code will not do even if it compiles, as a sentence for the model."""
        return ""

    def omission(self, code: str) -> str:
        """What the request names and the code does not, as a sentence for the model. The code may still be right."""
        return ""

    def completed(self, code: str) -> str:
        return code


class HintJob(Job):
    def __init__(self, request: Request) -> None:
        super().__init__(request.place, request.hint.text)
        self._request = request
        goal = request.place.goal
        self.comment = request.hint.text + f", as {goal.name}" * (goal.kind in ("declare", "assign"))

    @property
    def wish(self) -> str:
        goal = self.place.goal
        aim = {
            "declare": f" Declare `{f'{plain(goal.type)} ' * goal.type.is_known}{goal.name}` for the result.",
            "assign": f" Assign the result to `{goal.name}`.",
        }
        return f"Replace the TODO with code for this: {self.asked.rstrip('.')}.{aim.get(goal.kind, '')}"

    def examples(self) -> list[str]:
        return examples_for(self._request)

    def guesses(self, budget: Budget) -> Sequence[str]:
        """The composer's readings, however unlikely."""
        return [plain(one.code) for one in compose.propose(self._request, budget) if one.code][:_MOST_GUESSES]

    def objection(self, code: str) -> str:
        is_idle = is_stub(compact(code)) and not re.search(
            r"(?i)\b(?:null|false|zero|0|empty|throw|return)", self.asked
        )
        labelled = (label.rpartition(".")[2] for label in self._request.hint.calls)
        if missing := [name for name in labelled if name.lower() not in code.lower()]:
            return f"That does not call `{missing[0]}`."
        return _PLACEHOLDER if is_idle else _ignored_parameters(self.place, code)

    def omission(self, code: str) -> str:
        prose, used = self._request.hint.prose, _used_beside(self.place) | set(lex(code))
        said, written = set(keywords_of(prose)), set(keywords_of(" ".join(used)))
        own = [name for name, _, _ in parameters(self.place.method)] if self.place.method else []
        left = [name for name in own if name not in used and (words := keywords_of(name)) and said.issuperset(words)]
        left += [name for words, name in named_members(self.place, prose).items() if not words <= written]
        return f"That does not use `{left[0]}`." if left else ""


class BodyJob(Job):
    def __init__(self, stub: Stub, resources: Resources) -> None:
        super().__init__(stub.place, stub.asked)
        self._stub, self._resources = stub, resources
        doc = masked(with_line_feeds(doc_comment(stub.method)))
        doc = re.sub(r"\n\s*(?=\*)", "\n ", re.sub(r"\n\s*(?=///)", "\n", doc))
        self.doc = doc if len(doc) <= _LONGEST_DOC else f"{doc[:_LONGEST_DOC]}\n */"
        self._summary = masked(f"// {stub.description.prose or stub.asked}")[3:_LONGEST_DOC]

    @property
    def wish(self) -> str:
        return f"Implement the method, without helper methods: {self._summary}."

    def examples(self) -> list[str]:
        try:
            return examples_for(Request(self.place, parse_hint(self._summary[:MAX_HINT_CHARACTERS]), self._resources))
        except HintError:  # A Javadoc's "type: ..." is no label.
            return []

    def objection(self, code: str) -> str:
        return _PLACEHOLDER if is_stub(compact(code)) else _ignored_parameters(self.place, code)

    def completed(self, code: str) -> str:
        return self._stub.with_comments(code)


def _ignored_parameters(place: Place, code: str) -> str:
    """A result that depends on nothing at hand is what a model writes when it is at a loss."""
    names = [name for name, _, _ in parameters(place.method)] if place.method and place.must_return else []
    used = _used_beside(place) | set(lex(code))
    is_ignored = names and used.isdisjoint(variable.name for variable in place.variables) and "this" not in used
    return f"That does not use `{names[0]}`." if is_ignored else ""


def _used_beside(place: Place) -> set[str]:
    return {name for name, _ in place.names if place.mentions[name] > 1} | place.read_later
