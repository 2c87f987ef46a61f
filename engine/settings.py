"""The one schema of Limner's settings."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct
from rapidfuzz import process

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
_NOT_IN_A_PATH = re.compile("[\0\ud800-\udfff]")


class Features(Struct, frozen=True, rename="camel"):
    inline_completion: Annotated[bool, Meta(description="Show the rest of the line as ghost text.")] = True
    list_completion: Annotated[bool, Meta(description="Add multi-token items to the completion menu.")] = True
    generate: Annotated[bool, Meta(description="Offer code for a hint as code actions.")] = True
    implement: Annotated[bool, Meta(description="Offer a body for an empty method as a code action.")] = True
    hover: Annotated[bool, Meta(description="Describe undocumented declarations on hover.")] = True
    javadoc: Annotated[bool, Meta(description="Offer to write Javadoc, and complete words inside it.")] = True


class WriterSettings(Struct, frozen=True, rename="camel"):
    model: Annotated[
        str,
        Meta(
            description="A larger model that writes what the small ones cannot: a Hugging Face name or a folder, or "
            "the name that the server at `writer.url` knows. Empty: no writer."
        ),
    ] = ""
    url: Annotated[
        str,
        Meta(
            description="A running Ollama, llama.cpp or OpenAI-compatible server. Empty: run the writer inside Limner."
        ),
    ] = ""
    allow_remote: Annotated[
        bool, Meta(description="Let `writer.url` name another machine. Your code is then sent there.")
    ] = False


class Settings(Struct, frozen=True, rename="camel"):
    jdk: Annotated[str, Meta(description="The home of a JDK 17 or later. Empty: JAVA_HOME, then the PATH.")] = ""
    classpath: Annotated[
        tuple[str, ...], Meta(description="Jars and class folders to add to those that the build files name.")
    ] = ()
    model: Annotated[
        str, Meta(description="The language model: a Hugging Face name or a folder. Empty: complete without one.")
    ] = DEFAULT_MODEL
    models: Annotated[
        str, Meta(description="A folder of models from `limner train`. Those that it lacks are the shipped ones.")
    ] = ""
    threads: Annotated[int, Meta(ge=1, le=64, description="Threads that the models compute on.")] = 2
    inline_deadline_ms: Annotated[
        int, Meta(ge=20, le=10_000, description="How long ghost text may take while you type, in milliseconds.")
    ] = 600
    features: Features = Features()
    writer: WriterSettings = WriterSettings()


class Problem(NamedTuple):
    key: str
    fault: str

    def __str__(self) -> str:
        return f"{self.fault}. It is ignored, and the default applies."


def read_settings(given: object, base: Path | None = None) -> tuple[Settings, list[Problem]]:
    """Never fails: each wrong value is reported and left at its default. Relative paths start from `base`.

    Keys may be nested or dotted, with or without the prefix `limner`, as editors differ in this.
    """
    if given is None or given == []:  # Lua has one empty table, which Neovim sends as a list.
        return Settings(), []
    if not isinstance(given, Mapping):
        return Settings(), [Problem("limner", f"The settings must be an object, not {_shown(given)}")]
    known = dict(_flattened(msgspec.to_builtins(Settings())))
    accepted: dict[str, Any] = {group: {} for group in _GROUPS}
    problems = []
    for key, value in _flattened(given):
        if value is None or key.split(".")[0] in _EDITOR_KEYS or (key in ("", *_GROUPS) and value == []):
            continue
        if key not in known and key not in _GROUPS:
            nearest = process.extractOne(key, list(known), score_cutoff=70)
            advice = f" (did you mean {nearest[0]}?)" if nearest else ""
            problems.append(Problem(key, f"There is no setting {key or 'limner'}{advice}"))
            continue
        group, _, name = key.rpartition(".")
        try:
            if any(_NOT_IN_A_PATH.search(str(item)) for item in (value if isinstance(value, list) else [value])):
                raise msgspec.ValidationError("No path holds that character")
            msgspec.convert({group: {name: value}} if group else {name: value}, Settings)
        except msgspec.ValidationError as error:
            reason = str(error).split(" - at ")[0].replace("`", "")
            # A URL may hold a password.
            shown = "that" if key in ("writer", "writer.url") else _shown(value)
            problems.append(Problem(key, f"The setting {key} cannot be {shown}: {reason[0].lower()}{reason[1:]}"))
        else:
            (accepted[group] if group else accepted)[name] = value
    if not accepted["writer"].get("model") and accepted["writer"].pop("url", ""):
        problems.append(Problem("writer.url", "The setting writer.url needs writer.model, the model to ask it for"))
    return _with_absolute_paths(msgspec.convert(accepted, Settings), base), problems


def names_a_setting(given: Mapping[str, Any]) -> bool:
    """Some editors send every server's settings to each. What names none of Limner's is meant for another."""
    return any(key.split(".")[0] in ("limner", *Settings.__struct_encode_fields__) for key in given)


_GROUPS = ("features", "writer")
# The plug-ins keep their own settings in the same section.
_EDITOR_KEYS = frozenset({"server", "path", "trace"})


def _flattened(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    pending = list(settings.items())[::-1]
    while pending:
        key, value = pending.pop()
        key = "" if key == "limner" else key.removeprefix("limner.")
        if isinstance(value, Mapping) and key in ("", *_GROUPS):
            pending += [(f"{key}.{name}".lstrip("."), inner) for name, inner in value.items()][::-1]
        else:
            yield key, value


def _shown(value: object) -> str:
    text = ascii(value) if isinstance(value, str) else json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _with_absolute_paths(settings: Settings, base: Path | None) -> Settings:
    def absolute(path: str) -> str:
        return path and os.path.normpath(os.path.join(base or "", os.path.expanduser(path)))

    def located(model: str) -> str:
        """A hub name looks like a relative path, and a project must not be able to stand in for one."""
        return absolute(model) if model.startswith((".", "~")) else model

    writer = settings.writer
    return msgspec.structs.replace(
        settings,
        jdk=absolute(settings.jdk),
        classpath=tuple(absolute(entry) for entry in settings.classpath if entry),
        model=located(settings.model),
        models=absolute(settings.models),
        writer=writer if writer.url else msgspec.structs.replace(writer, model=located(writer.model)),
    )
