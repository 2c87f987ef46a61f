"""From a torch module to a model folder, and back."""

from __future__ import annotations

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from limner.engine.decoding import folder as stored
from limner.engine.decoding.folder import Manifest, ModelFolder
from limner.engine.decoding.vocabulary import Vocabularies
from limner.engine.errors import LimnerError
from limner.engine.training.reporting.card import write_manifest
from limner.engine.training.safe_writes import replaced_folder
from limner.engine.training.task import Config, GraphSpec, Task

_SMALLEST_INT8 = 4096  # smaller tensors save little and are often the sensitive ones


def check_replaceable(target: Path) -> None:
    ours = {stored.MANIFEST, stored.WEIGHTS, stored.VOCABULARIES}
    if target.is_file() or (target.is_dir() and (held := {p.name for p in target.iterdir()}) and not held & ours):
        raise LimnerError(f"{target} holds something other than a model. Choose another --out.")


def export_model(
    target: Path,
    task: Task,
    model: nn.Module,
    vocabularies: Vocabularies,
    config: Config,
    storage: str = "float16",
    card: dict[str, Any] | None = None,
) -> ModelFolder:
    check_replaceable(target)
    model = model.cpu().eval()
    task.finish(model)
    tensors = _distinct_tensors(model)
    files = {stored.WEIGHTS: _pack(tensors, storage), stored.VOCABULARIES: stored.encode_vocabularies(vocabularies)}
    graphs = {}
    for name, spec in task.graphs(model).items():
        files[f"{name}.onnx"], graphs[name] = _trace(spec, tensors)
    checksums = {name: stored.checksum(content) for name, content in files.items()}
    with replaced_folder(target) as partial:
        for name, content in files.items():
            (partial / name).write_bytes(content)
        card = {"summary": task.summary, **(card or {})}
        write_manifest(partial, Manifest(stored.FORMAT, task.name, config, graphs, checksums, card))
    return ModelFolder(target)


def load_model(task: Task, folder: ModelFolder, vocabularies: Vocabularies | None = None) -> Any:
    """The torch module with exactly the weights that are served. Rows for grown `vocabularies` start fresh."""
    model = task.model(vocabularies or folder.vocabularies, folder.config)
    weights = folder.weights()
    for name, tensor in _distinct_tensors(model).items():
        known = weights.get(name)
        if known is None or known.ndim != tensor.dim() or any(np.greater(known.shape, tensor.shape)):
            raise LimnerError(f"The model in {folder.path} does not fit this Limner's {task.name} (at {name}).")
        tensor.detach()[tuple(map(slice, known.shape))] = torch.from_numpy(known)
    return model.eval()


def _distinct_tensors(model: nn.Module) -> dict[str, torch.Tensor]:
    """Tied weights appear once."""
    first_names: dict[int, str] = {}
    tensors = model.state_dict(keep_vars=True)
    return {name: tensor for name, tensor in tensors.items() if first_names.setdefault(id(tensor), name) == name}


def _pack(tensors: dict[str, torch.Tensor], storage: str) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    for name, tensor in tensors.items():
        values = tensor.detach().numpy()
        if values.dtype != np.float32 or np.abs(values).max(initial=0) > np.finfo(np.float16).max:
            arrays[name] = values
        elif storage == "int8" and values.ndim > 1 and values.size >= _SMALLEST_INT8:
            scale = np.maximum(np.abs(values).max(-1, keepdims=True), np.float32(1e-12)) / np.float32(127)
            arrays |= {name: np.rint(values / scale).astype(np.int8), name + stored.SCALE_SUFFIX: scale}
        else:
            arrays[name] = values.astype(np.float16)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def _trace(spec: GraphSpec, tensors: dict[str, torch.Tensor]) -> tuple[bytes, dict[str, str]]:
    """The graph without its weights, and the stored tensor for each of its initializers."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Unfolded, initializers keep their PyTorch names and layout; ONNX Runtime folds them when it loads.
        # The tracing exporter is the one that gives recurrent layers a dynamic length.
        torch.onnx.export(
            spec.module.eval(),
            tuple(spec.inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(spec.inputs),
            output_names=spec.outputs,
            dynamic_axes=spec.dynamic_axes,
            do_constant_folding=False,
            opset_version=18,
            dynamo=False,
        )
    proto = onnx.load_from_string(buffer.getvalue())
    names = {id(tensor): name for name, tensor in tensors.items()}
    inner = spec.module.state_dict(keep_vars=True)
    sources = {}
    for initializer in proto.graph.initializer:
        if (source := names.get(id(inner.get(initializer.name)))) is not None:
            sources[initializer.name] = source
            onnx.external_data_helper.set_external_data(initializer, stored.WEIGHTS)
            initializer.ClearField("raw_data")
    for node in proto.graph.node:
        node.ClearField("doc_string")  # stack traces, with the paths of the machine that trained
    return proto.SerializeToString(), sources
