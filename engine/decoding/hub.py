"""Downloads from the model hub. Only `limner setup` and its editor command come here."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from limner.engine.errors import LimnerError

Progress = Callable[[str, float | None], None]


def download(
    name: str, patterns: list[str], progress: Progress, afresh: bool = False, remedy: str = "Check the network."
) -> Path:
    """The folder that holds the files. The client keeps finished files, and takes no partial one for whole."""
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
        raise LimnerError(f"Cannot download {name} from huggingface.co ({cause}). {remedy}") from error
