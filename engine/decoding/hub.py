"""Downloads from the model hub. Only `limner setup` and its editor command come here."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from limner.engine.errors import LimnerError

Progress = Callable[[str, float | None], None]
#: The commits that Limner's figures were measured with. A model that the user names comes from its main branch.
REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
}


def download(
    name: str, patterns: list[str], progress: Progress, afresh: bool = False, remedy: str = "Check the network."
) -> Path:
    """The folder that holds the files. The client keeps finished files, and takes no partial one for whole.

    An exception from `progress` stops the download.
    """
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.utils import tqdm

    # The Xet transport would swallow that exception and go on. The hub serves the same files over plain HTTPS.
    constants.HF_HUB_DISABLE_XET = True
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 20  # `progress` is called once for each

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
        revision = REVISIONS.get(name)
        return Path(
            snapshot_download(name, revision=revision, allow_patterns=patterns, tqdm_class=Bar, force_download=afresh)
        )
    except Exception as error:  # The client passes on the errors of whichever HTTP library it is built on.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise LimnerError(f"Cannot download {name} from huggingface.co ({cause}). {remedy}") from error
