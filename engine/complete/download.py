"""Fetch a language model and build its graph in the cache. The only part of completion that uses the network."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from limner.engine.decoding.llama import FORMAT, read_manifest
from limner.engine.decoding.llama_checkpoint import DamagedError, read_config
from limner.engine.errors import LimnerError
from limner.engine.storage import cache_path

Progress = Callable[[str, float | None], None]
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def local_folder(name: str) -> Path | None:
    """The folder that the `model` setting names, if it names one."""
    folder = Path(name).expanduser()
    return folder.resolve() if name and folder.is_dir() else None


def check_hub_name(name: str) -> None:
    if not _HUB_NAME.fullmatch(name):
        raise LimnerError(f"The model '{name}' is neither a folder nor a Hugging Face name such as owner/model.")


def built_folder(name: str) -> Path:
    """Where the graph of a model lies. A local model gets a new place when its files change."""
    identity = name
    if folder := local_folder(name):
        files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors") and path.exists())
        identity = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    label = re.sub(r"[^\w.-]", "_", Path(name).name)[:60]
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]
    return cache_path("language-models", f"{label}-{digest}-v{FORMAT}")


def is_installed(name: str) -> bool:
    return (built_folder(name) / "manifest.json").is_file()


def install_model(name: str, progress: Progress) -> Path:
    """Make `name`, a hub name or a folder, ready to load. A sound copy is kept, and a damaged one replaced."""
    target = built_folder(name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not _is_sound(target):
                _build(name, target, progress)
    except OSError as error:
        raise LimnerError(f"Cannot write the language model to {target.parent}: {error}") from error
    return target


def fetch_checkpoint(name: str, progress: Progress, *, afresh: bool = False) -> Path:
    """The folder of the original files. The hub's client keeps finished files, and takes no partial one for whole."""
    if folder := local_folder(name):
        return folder
    check_hub_name(name)
    # The configuration comes first, so that an unsupported model is refused before its weights are fetched.
    read_config(_download(name, ["config.json"], lambda *_: None, afresh))
    return _download(name, ["tokenizer.json", "model*.safetensors"], progress, afresh)


def _is_sound(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except DamagedError:
        return False
    return True


def _build(name: str, target: Path, progress: Progress) -> None:
    from limner.engine.decoding.llama_graph import build_graph  # Serving never loads onnx.

    def build(source: Path) -> None:
        shutil.rmtree(partial, ignore_errors=True)
        build_graph(source, partial, lambda share: progress("Building the 8-bit model", share))

    partial = target.with_name(target.name + ".partial")
    try:
        try:
            build(fetch_checkpoint(name, progress))
        except DamagedError:
            if local_folder(name):
                raise
            build(fetch_checkpoint(name, progress, afresh=True))
        shutil.rmtree(target, ignore_errors=True)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _download(name: str, patterns: list[str], progress: Progress, afresh: bool) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        """Passes the bytes received on to `progress`, and draws nothing."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": True})
            self.counts_bytes = options.get("unit") == "B"

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.counts_bytes:
                progress(f"Downloading {name}", min(1.0, self.n / self.total) if self.total else None)

    progress(f"Downloading {name}", None)
    try:
        return Path(snapshot_download(name, allow_patterns=patterns, tqdm_class=Bar, force_download=afresh))
    except Exception as error:  # The client passes on the errors of whichever HTTP library it is built on.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise LimnerError(
            f"Cannot download {name} from huggingface.co ({cause}). "
            "Check the name and the network, or set `model` to a folder that holds the model."
        ) from error
