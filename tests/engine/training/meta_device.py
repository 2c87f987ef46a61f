"""The `meta` device with values behind it, so that it can stand for a GPU.

Plain meta tensors cannot run a boolean mask or `.cpu()`. These can, and like a GPU's they refuse the CPU's tensors.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

META, CPU = torch.device("meta"), torch.device("cpu")
aten = torch.ops.aten
# On a GPU too, these take indices or lengths from the CPU.
MIXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_, aten.copy_, aten._pack_padded_sequence}


class Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, held):
        shape = {"strides": held.stride(), "storage_offset": held.storage_offset(), "dtype": held.dtype}
        tensor = torch.Tensor._make_wrapper_subclass(cls, held.shape, device=META, **shape)
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return _run(operator, args, kwargs or {})


class MetaWithValues(TorchDispatchMode):
    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        return _run(operator, args, kwargs or {})


def _run(operator, args, kwargs):
    tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
    is_remote = any(isinstance(tensor, Remote) for tensor in tensors)
    if is_remote and operator.overloadpacket not in MIXING:
        assert all(isinstance(tensor, Remote) or not tensor.dim() for tensor in tensors), f"{operator} mixes devices"
    if kwargs.get("device") is not None:
        is_remote, kwargs = kwargs["device"] == META, kwargs | {"device": CPU}
    plain_args, plain_kwargs = tree_map_only(Remote, lambda tensor: tensor.held, (args, kwargs))
    result = operator(*plain_args, **plain_kwargs)
    if tensors and result is getattr(tensors[0], "held", tensors[0]):
        return tensors[0]
    if operator.overloadpacket is aten._pack_padded_sequence:
        return Remote(result[0]), result[1]
    return tree_map_only(torch.Tensor, Remote, result) if is_remote else result
