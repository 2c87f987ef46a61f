"""Short method bodies from the language model, for the `implement` action to compile and rank."""

from __future__ import annotations

import math
import textwrap
from itertools import islice

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext, cursor_at
from limner.engine.complete.prompt import Prompt, Prompter
from limner.engine.java.lexer import LEXEME
from limner.engine.java.syntax import JavaFile
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import Path, best_of, log_softmax, search
from limner.engine.lm.slot import ModelSlot
from limner.engine.lm.tokens import Tokens
from limner.engine.workspace import Workspace

_LONGEST_BODY = 96
_FLOOR = -14.0
# Hypotheses part at their first two tokens and are greedy after, so that they differ in more than their last name.
_BRANCHES = {0: 3, 1: 2}


class BodyWriter:
    def __init__(self, slot: ModelSlot, workspace: Workspace) -> None:
        self._slot, self._workspace = slot, workspace

    def bodies(self, file: JavaFile, offset: int, budget: Budget, count: int = 5) -> list[str]:
        """Statements for the method whose body is open at `offset`: unindented, not compiled, best first."""
        indent = file.source.indent_at(len(file.text[:offset].rstrip())).expandtabs(4) + "    "
        head = f"{file.text[:offset].rstrip()}\n{indent}"
        with self._slot.borrow(budget) as model:
            if model is None:
                return []
            around = cursor_at(f"{head}\n{file.text[offset:]}", len(head), file.path).around
            prompter = Prompter.for_model(LineContext(around, self._workspace.resolver, []), model)
            return write_bodies(model, prompter.prompt(""), indent, count, budget)


def write_bodies(model: LanguageModel, prompt: Prompt, indent: str, count: int, budget: Budget) -> list[str]:
    guide = _BodyGuide(model.tokens, prompt)
    bodies = (
        guide.body(found.tokens)
        for found in search(model, prompt.tokens, guide, budget, math.prod(_BRANCHES.values()), _FLOOR)
    )
    texts = (textwrap.dedent(indent + (body or "").strip()) for body in islice(bodies, count))
    return [text for text in dict.fromkeys(texts) if text.strip()]


class _BodyGuide:
    def __init__(self, tokens: Tokens, prompt: Prompt) -> None:
        self._tokens, self._prompt = tokens, prompt

    def body(self, written: Path) -> str | None:
        """The text before the brace that closes the method, once that is written."""
        text, depth = self._tokens.decode(written), 0
        for match in LEXEME.finditer(text):
            depth += (match[0] == "{") - (match[0] == "}")
            if depth < 0:
                return text[: match.start()]
        return text if written and not self._tokens.pieces[written[-1]] else None

    def finished(self, written: Path) -> bool:
        return self.body(written) is not None

    def choices(self, written: Path, logits: np.ndarray) -> list[tuple[int, float]]:
        if len(written) >= _LONGEST_BODY:
            return []
        scores, count = log_softmax(logits), _BRANCHES.get(len(written), 1)
        pieces, healed = self._tokens.pieces, b"" if written else self._prompt.healed
        # A comment such as "TODO" is what the model likes best in an empty method.
        usable = (
            token
            for token in best_of(scores, 24).tolist()
            if pieces[token].startswith(healed)
            and not pieces[token].strip().startswith((b"//", b"/*"))
            and (written or pieces[token].strip() not in (b"", b"}"))
        )
        return [(token, float(scores[token])) for token in islice(usable, count)]

    def draft(self, written: Path) -> list[int]:
        """What followed the last two tokens when they last appeared."""
        text = [*self._prompt.tokens, *written]
        repeats = (at for at in range(len(text) - 1, 1, -1) if text[at - 2 : at] == text[-2:])
        return next((text[at : at + 3] for at in repeats), [])
