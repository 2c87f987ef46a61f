"""Where a model's server is, and the rule that code leaves the machine only by the user's choice."""

from __future__ import annotations

import ipaddress
import re
from typing import Any, NamedTuple

from limner.engine.errors import LimnerError
from limner.engine.settings import WriterSettings

KEY_VARIABLE = "LIMNER_WRITER_KEY"
# Narrower than a URL, so that no HTTP client can read another host into it than this module does.
_URL = re.compile(r"(https?://(\[[0-9a-f:]+\]|[a-z0-9_.-]+)(?::(\d{1,5}))?)((?:/[\w.~%-]*)*)", re.IGNORECASE | re.ASCII)
# An Ollama on this machine passes the prompts for these models on to its makers' servers.
_CLOUD_MODEL = re.compile(r"[:-]cloud$", re.IGNORECASE)
_LAST_PORT = 65535


class Address(NamedTuple):
    """`api` is the URL that the endpoints hang from."""

    api: str
    is_remote: bool


def address_of(settings: WriterSettings) -> Address:
    """Raises `LimnerError` for a URL that is wrong or not allowed. It looks up no name and opens no connection."""
    found = _URL.fullmatch(settings.url.strip())
    if not found or int(found[3] or 0) > _LAST_PORT:
        # The URL is not quoted, since what is wrong with it may be a password.
        raise LimnerError(
            "The setting writer.url must look like http://localhost:11434, with no user name, password or query. "
            f"A key goes in the environment variable {KEY_VARIABLE}."
        )
    origin, host, path = found[1], found[2], found[4].rstrip("/").removesuffix("/chat/completions")
    is_cloud = bool(_CLOUD_MODEL.search(settings.model))
    address = Address(origin + (path or "/v1"), is_cloud or not _is_loopback(host))
    if address.is_remote and not settings.allow_remote:
        cause = f"Ollama runs {settings.model} in its cloud" if is_cloud else f"{host} is not a loopback address"
        raise LimnerError(
            f"The writer is off: {cause}, so your code would leave this machine. "
            "If you want that, set writer.allowRemote to true."
        )
    return address


def describe(settings: WriterSettings) -> dict[str, Any]:
    """For the status. `url` is None for a model inside Limner, and for a URL that is refused."""
    described = {"model": settings.model, "url": None, "remote": False, "problem": None}
    try:
        return described | (dict(zip(("url", "remote"), address_of(settings))) if settings.url else {})
    except LimnerError as error:
        return described | {"problem": str(error)}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
