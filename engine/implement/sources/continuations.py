"""The language model's continuations of the opening brace."""

from __future__ import annotations

import math
from itertools import islice

import numpy as np

from limner.engine.budget import Budget
from limner.engine.complete.cursor import LineContext, cursor_at
from limner.engine.complete.prompt import Prompt, Prompter
from limner.engine.generate.lpn.methods import compact
from limner.engine.implement.sources import SECOND_OPINION, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.lexer import LEXEME
from limner.engine.lm.protocol import LanguageModel
from limner.engine.lm.search import Path, best_of, log_softmax, search
from limner.engine.lm.tokens import Tokens

ROUND = SECOND_OPINION
_LONGEST_BODY = 48
_FLOOR = -14.0
# Hypotheses part at their first token and are greedy after, so that they differ in more than their last name.
_BRANCHES = {0: 2}
_WIDTH = math.prod(_BRANCHES.values())


def propose(stub: Stub, tools: Tools, budget: Budget) -> list[Candidate]:
    if tools.language_model is None:
        return []
    file, offset = stub.file, stub.place.start
    indent = file.source.indent_at(len(file.text[:offset].rstrip())).expandtabs(4) + "    "
    head = f"{file.text[:offset].rstrip()}\n{indent}"
    with tools.language_model.borrow(budget) as model:
        if model is None:
            return []
        around = cursor_at(f"{head}\n{file.text[stub.place.end :]}", len(head), file.path).around
        prompt = Prompter.for_model(LineContext(around, tools.resources.workspace.resolver, []), model).prompt("")
        return write_bodies(model, prompt, budget)


def write_bodies(model: LanguageModel, prompt: Prompt, budget: Budget) -> list[Candidate]:
    guide = _BodyGuide(model.tokens, prompt)
    found = islice(search(model, prompt.tokens, guide, budget, _WIDTH, _FLOOR), _WIDTH)
    return [Candidate(compact(guide.body(tokens) or ""), math.exp(score / 4)) for tokens, score in found]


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
