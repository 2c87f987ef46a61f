"""Running an ONNX graph on the CPU."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from limner.engine.errors import LimnerError

try:
    import onnxruntime
except ImportError as error:
    _REMEDY = (
        "It needs Microsoft's Visual C++ runtime: install it from https://aka.ms/vs/17/release/vc_redist.x64.exe "
        "(vc_redist.arm64.exe on Arm), and restart the editor."
        if "DLL load failed" in str(error)
        else "Install Limner again."
    )
    raise LimnerError(f"ONNX Runtime does not load ({str(error).strip()}). {_REMEDY}") from error


def session_options(threads: int) -> onnxruntime.SessionOptions:
    """Options for a guest on the user's machine: an idle thread sleeps instead of spinning."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = max(1, threads)
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest batch for good
    options.log_severity_level = 4  # a failure is raised; it need not be printed as well
    return options


class Graph:
    """Call it with named arrays to get its outputs, in order. Safe to share between threads."""

    def __init__(self, serialised: bytes | Path, weights: Mapping[str, np.ndarray], threads: int = 1) -> None:
        """Give a large graph as a path, since ONNX Runtime keeps the bytes that it is given."""
        options = session_options(threads)
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        if values:
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(serialised, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        # The exporter drops the inputs that a variant of a model does not read.
        return list(self._session.run(None, {name: inputs[name] for name in self._inputs}))
