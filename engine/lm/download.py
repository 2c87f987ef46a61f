"""Fetch a language model and build its graph in the cache. The only part of completion that uses the network."""

from __future__ import annotations

import hashlib
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from limner.engine.decoding.hub import Progress, download
from limner.engine.errors import LimnerError
from limner.engine.lm.errors import DamagedError
from limner.engine.lm.onnx.checkpoint import read_config
from limner.engine.lm.onnx.model import FORMAT, read_manifest
from limner.engine.storage import cache_path

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Edition(NamedTuple):
    """What a model is built for. `extras` are the files to keep beside the graph, if the checkpoint has them."""

    setting: str
    suffix: str = ""
    extras: tuple[str, ...] = ()
    bits: int = 8


COMPLETION = Edition("model")
WRITER = Edition("writer.model", "-writer", ("tokenizer_config.json", "chat_template.jinja"))


def local_folder(name: str) -> Path | None:
    """The folder that the `model` setting names, if it names one."""
    folder = Path(name).expanduser()
    return folder.resolve() if name and folder.is_dir() else None


def check_hub_name(name: str) -> None:
    if not _HUB_NAME.fullmatch(name):
        raise LimnerError(f"The model '{name}' is neither a folder nor a Hugging Face name such as owner/model.")


def built_folder(name: str, edition: Edition = COMPLETION) -> Path:
    """Where the graph of a model lies. A local model gets a new place when its files change."""
    identity = name
    if folder := local_folder(name):
        files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors") and path.exists())
        identity = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    label = re.sub(r"[^\w.-]", "_", Path(name).name)[:60]
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]
    return cache_path("language-models", f"{label}-{digest}{edition.suffix}-v{FORMAT}")


def is_installed(name: str, edition: Edition = COMPLETION) -> bool:
    return (built_folder(name, edition) / "manifest.json").is_file()


def install_model(name: str, progress: Progress, edition: Edition = COMPLETION) -> Path:
    """Make `name`, a hub name or a folder, ready to load. A sound copy is kept, and a damaged one replaced."""
    target = built_folder(name, edition)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not _is_sound(target):
                _build(name, target, progress, edition)
    except OSError as error:
        raise LimnerError(f"Cannot write the language model to {target.parent}: {error}") from error
    return target


def fetch_checkpoint(name: str, progress: Progress, edition: Edition = COMPLETION, *, afresh: bool = False) -> Path:
    """The folder of the original files."""
    if folder := local_folder(name):
        return folder
    check_hub_name(name)
    remedy = f"Check the name and the network, or set `{edition.setting}` to a folder that holds the model."
    # The configuration comes first, so that an unsupported model is refused before its weights are fetched.
    read_config(download(name, ["config.json"], lambda *_: None, afresh, remedy))
    return download(name, ["tokenizer.json", "model*.safetensors", *edition.extras], progress, afresh, remedy)


def _is_sound(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except DamagedError:
        return False
    return True


def _build(name: str, target: Path, progress: Progress, edition: Edition) -> None:
    from limner.engine.lm.onnx.graph import build_graph  # Serving never loads onnx.

    def build(source: Path) -> None:
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        for extra in edition.extras:
            if (source / extra).is_file():
                shutil.copyfile(source / extra, partial / extra)
        build_graph(source, partial, lambda share: progress(doing, share), edition.bits)

    partial, doing = target.with_name(target.name + ".partial"), f"Building the {edition.bits}-bit model"
    try:
        try:
            build(fetch_checkpoint(name, progress, edition))
        except DamagedError:
            if local_folder(name):
                raise
            build(fetch_checkpoint(name, progress, edition, afresh=True))
        shutil.rmtree(target, ignore_errors=True)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
