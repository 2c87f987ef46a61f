"""Text from the chat endpoint that llama.cpp, Ollama and OpenAI-compatible servers share."""

from __future__ import annotations

import json
import os
import queue
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import Any

import msgspec
import urllib3

from limner.engine import limits
from limner.engine.budget import Budget
from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import Brief, Steering, Written
from limner.engine.lm.server.address import KEY_VARIABLE, Address

_POLL_SECONDS = 0.02
_CONNECT_SECONDS = 5.0
_LONGEST_LINE = 1 << 16
_LONGEST_QUOTE = 200
# For a server that ignores `max_tokens`.
_CHARACTERS_A_TOKEN = 16
# What llama.cpp and Ollama need in order to go on from an opening, where the model would think first.
_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
_BAD_REQUEST = (400, 422)


class _Delta(msgspec.Struct, frozen=True):
    content: str | None = None


class _Choice(msgspec.Struct):
    delta: _Delta = _Delta()
    finish_reason: str | None = None


class _Event(msgspec.Struct):
    choices: list[_Choice] = []
    error: Any = None


class _BadRequestError(LimnerError):
    pass


class ServedModel:
    """A `TextModel`. It uses no proxy and follows no redirect, so a prompt goes to the address and nowhere else."""

    def __init__(self, name: str, address: Address) -> None:
        self._name, self._address = name, address
        self._subject = f"The writer's server at {address.api}"
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise LimnerError(f"The environment variable {KEY_VARIABLE} holds a character that no key has.")
        timeout = urllib3.Timeout(connect=_CONNECT_SECONDS, read=limits.WRITER_SECONDS)
        self._pool = urllib3.PoolManager(retries=False, timeout=timeout)
        self._is_strict = False

    def read(self, brief: Brief, budget: Budget) -> None:
        """Both servers keep their last prompt. Nothing goes to another machine before the user asks for code."""
        if not self._address.is_remote:
            list(self._choices(self._body(brief._replace(most_tokens=1)), budget))

    def write(self, brief: Brief, steering: Steering, budget: Budget) -> Written:
        try:
            return self._write(brief, steering, budget)
        except _BadRequestError:
            if self._is_strict:
                raise
        # Some servers take only OpenAI's own fields, and no opening.
        self._is_strict = True
        try:
            return self._write(brief, steering, budget)
        except _BadRequestError:
            self._is_strict = False
            raise

    def close(self) -> None:
        self._pool.clear()

    def _write(self, brief: Brief, steering: Steering, budget: Budget) -> Written:
        text, opening = "", brief.turns[-1].text
        with closing(self._choices(self._body(brief), budget)) as choices:
            for choice in choices:
                text += choice.delta.content or ""
                # A server may say the opening again.
                own = "" if opening.startswith(text) else text.removeprefix(opening)
                if steering.is_finished(own):
                    return Written(own, True)
                if choice.finish_reason or len(own) > _CHARACTERS_A_TOKEN * brief.most_tokens:
                    return Written(own, choice.finish_reason == "stop")
        raise LimnerError(
            f"{self._subject} ended its answer early, or is no chat server. Check writer.url and its log."
        )

    def _body(self, brief: Brief) -> dict[str, Any]:
        turns = brief.turns[:-1] if self._is_strict else brief.turns
        return {
            "model": self._name,
            "messages": [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in turns],
            # Closing the connection does not stop every server.
            "max_tokens": brief.most_tokens,
            "temperature": brief.temperature,
            "seed": brief.seed,
            "stream": True,
            **({} if self._is_strict else _NO_THINKING),
        }

    def _choices(self, body: dict[str, Any], budget: Budget) -> Generator[_Choice, None, None]:
        """A thread waits for the server, so that this one can give up. Ollama then still finishes loading its model."""
        arrived: queue.SimpleQueue[_Choice | Exception | None] = queue.SimpleQueue()
        unwanted = threading.Event()

        def receive() -> None:
            try:
                with closing(self._ask(body)) as choices:
                    for choice in choices:
                        if unwanted.is_set():
                            break
                        arrived.put(choice)
            except Exception as error:
                arrived.put(error)
            arrived.put(None)

        threading.Thread(target=receive, name="writer's server", daemon=True).start()
        try:
            while not budget.spent():
                with suppress(queue.Empty):
                    if (item := arrived.get(timeout=_POLL_SECONDS)) is None:
                        return
                    if isinstance(item, Exception):
                        raise item
                    yield item
        finally:
            unwanted.set()
        raise LimnerError(
            f"{self._subject} was too slow. Ask again once {self._name} has loaded, or use a smaller model."
        )

    def _ask(self, body: dict[str, Any]) -> Generator[_Choice, None, None]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        url = f"{self._address.api}/chat/completions"
        try:
            response = self._pool.request(
                "POST", url, json=body, headers=headers, preload_content=False, redirect=False
            )
            with closing(response):
                if response.status != 200:
                    raise self._refusal(response.status, response.read(_LONGEST_LINE))
                for line in _lines(response):
                    data = line.removeprefix(b"data:").strip()
                    if line.startswith(b"data:") and data != b"[DONE]":
                        event = msgspec.json.decode(data, type=_Event)
                        if event.error:
                            raise LimnerError(f"{self._subject} failed: {self._quoted(data)}")
                        yield from event.choices[:1]
        except urllib3.exceptions.ConnectTimeoutError as error:
            advice = "Start it, with `ollama serve` or `llama-server -m MODEL.gguf`, or mend writer.url."
            raise LimnerError(f"{self._subject} does not answer. {advice}") from error
        except (urllib3.exceptions.HTTPError, OSError, ValueError, msgspec.DecodeError) as error:
            cause = self._quoted(str(error).encode(errors="replace"))
            raise LimnerError(f"{self._subject} broke off ({cause}). Check writer.url and its log.") from None

    def _refusal(self, status: int, body: bytes) -> LimnerError:
        said = self._quoted(body)
        if status in (401, 403):
            fault = "refuses the key" if self._key else "wants a key"
            return LimnerError(f"{self._subject} {fault}. Set the environment variable {KEY_VARIABLE} for the editor.")
        if status == 503:
            return LimnerError(f"{self._subject} is still loading its model, or is busy. Ask again in a moment.")
        if status in (400, 404) and self._name in body.decode(errors="replace") and b"model" in body.lower():
            advice = f"Fetch it, as with `ollama pull {self._name}`, or mend writer.model."
            return LimnerError(f"{self._subject} cannot serve that model ({said}). {advice}")
        kind = _BadRequestError if status in _BAD_REQUEST else LimnerError
        return kind(f"{self._subject} answered {status} ({said or 'no reason given'}). Check writer.url and its log.")

    def _quoted(self, body: bytes) -> str:
        """The server's own words: short, without the key, and with no link that an editor would make live."""
        text = body.decode(errors="replace")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            error = json.loads(text)["error"]
            text = str(error["message"] if isinstance(error, dict) else error)
        text = text.replace(self._key, "…") if self._key else text
        return " ".join(text.split())[:_LONGEST_QUOTE].replace("](", "] (")


def _lines(response: urllib3.BaseHTTPResponse) -> Iterator[bytes]:
    """Each as soon as it has arrived; `readline` would wait for a full buffer."""
    rest = b""
    while data := response.read1(_LONGEST_LINE):
        *lines, rest = (rest + data).split(b"\n")
        yield from lines
        if len(rest) > _LONGEST_LINE:
            raise ValueError("a line of its answer has no end")
    yield rest
