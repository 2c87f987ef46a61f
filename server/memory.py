"""Keeps the C allocator from hoarding what loading and searching have freed. Only glibc needs this, or allows it."""

from __future__ import annotations

import ctypes
import sys

from limner.engine.limits import MEGABYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None


def limit_hoarding() -> None:
    """Before any thread starts, since each would get a heap of its own."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 2)
        _glibc.mallopt(_M_MMAP_THRESHOLD, 2 * MEGABYTE)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 8 * MEGABYTE)


def release_unused() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
