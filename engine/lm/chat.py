"""A brief as the tokens that a checkpoint was trained on: its chat template, or its fill-in-the-middle marks."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import Brief, Turn
from limner.engine.lm.tokens import Tokens

# The template sees only these stand-ins for the turns, so no marker's spelling in the user's code can become one.
_STAND_IN = re.compile("\ue000(\\d+)\ue001")
_EXCHANGE = ("user", "assistant", "user")


class Framing:
    """For the model in a built folder."""

    def __init__(self, folder: Path, tokens: Tokens) -> None:
        self._tokens = tokens
        self._marks = re.compile(f"({'|'.join(map(re.escape, sorted(tokens.marks, key=len)[::-1])) or '(?!)'})")
        try:
            source, self._names = _template_in(folder)
            environment = ImmutableSandboxedEnvironment(
                trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
            )
            self._template = environment.from_string(source, {"raise_exception": _refuse})
            # A base model may carry its chat model's template. It does not end its own texts as that ends a turn.
            self.is_chat = bool(source) and self._names["eos_token"] in self._frame(_EXCHANGE)
        except Exception as error:  # A template is a program, and may raise anything.
            raise LimnerError(f"Cannot use the chat template of the writer in {folder}: {error}") from error

    def encode(self, brief: Brief, room: int) -> list[int]:
        """Of a brief with more than `room` tokens, the start of the request is left out."""
        if not self.is_chat:
            return self._as_code(brief, room)
        system, request, *rest = brief.turns
        while len(tokens := self._as_chat([system, request, *rest])) > room and request.text:
            request = request._replace(text=request.text[len(request.text) // 4 + 1 :])
        return tokens[-room:]

    def _as_code(self, brief: Brief, room: int) -> list[int]:
        tokens = self._tokens
        room -= len(tokens.opening)
        if not tokens.fill_marks:
            return tokens.opening + tokens.encode(brief.before)[-room:]
        prefix, suffix, middle = tokens.fill_marks
        ending = [suffix, *tokens.encode(brief.after)[: room // 4], middle]
        return [*tokens.opening, prefix, *tokens.encode(brief.before)[len(ending) + 1 - room :], *ending]

    def _as_chat(self, turns: list[Turn]) -> list[int]:
        *said, opening = turns
        try:
            frame = self._frame([turn.role for turn in said])
        except TemplateError:  # Some templates know no system turn.
            said = said[1:]
            frame = self._frame([turn.role for turn in said])
        texts = [turn.text for turn in (*said, opening)]
        tokens: list[int] = []
        for at, part in enumerate(self._marks.split(f"{frame}\ue000{len(said)}\ue001")):
            if at % 2:
                tokens.append(self._tokens.marks[part])
            else:
                tokens += self._tokens.encode(_STAND_IN.sub(lambda found: texts[int(found[1])], part))
        return tokens

    def _frame(self, roles: Sequence[str]) -> str:
        messages = [{"role": role, "content": f"\ue000{at}\ue001"} for at, role in enumerate(roles)]
        return self._template.render(messages=messages, add_generation_prompt=True, **self._names)


def _template_in(folder: Path) -> tuple[str, dict[str, Any]]:
    """The template's text, and the markers that it may name."""
    settings, own = folder / "tokenizer_config.json", folder / "chat_template.jinja"
    config = json.loads(settings.read_bytes()) if settings.exists() else {}
    source = own.read_text("utf-8") if own.exists() else config.get("chat_template") or ""
    if isinstance(source, list):
        source = next(entry["template"] for entry in source if entry["name"] == "default")
    marks = {name: config.get(name) or "" for name in ("bos_token", "eos_token")}
    return source, {name: mark["content"] if isinstance(mark, dict) else mark for name, mark in marks.items()}


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)
