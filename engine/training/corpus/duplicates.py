"""Finding files that are copies of one another, whatever their package, name, layout and comments."""

from __future__ import annotations

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Fingerprint = NDArray[np.uint32]
SIMILARITY = Fraction(4, 5)  # shared statements, as a share of the statements of both files (Jaccard)

# String literals are matched only so that a `/*` inside one opens no comment.
_COMMENT_OR_STRING = re.compile(rb'/\*.*?(?:\*/|\Z)|//[^\r\n]*|("(?:[^"\\\r\n]++|\\.)*+")', re.DOTALL)
_HEADING = re.compile(rb"\b(?:package|import)\s+(?:static\s+|module\s+)?[\w.*]+\s*;")
_BRACES_END_STATEMENTS = bytes.maketrans(b"{}", b";;")


def fingerprint(text: str, class_name: str) -> Fingerprint:
    """A hash of each distinct statement or declaration head. Empty for a file with no code."""
    code = b"".join(filter(None, _COMMENT_OR_STRING.split(text.encode(errors="replace"))))
    heading, brace, body = code.partition(b"{")
    code = _HEADING.sub(b"", heading) + brace + body
    if name := re.escape(class_name.encode(errors="replace")):
        code = re.sub(name + rb"\b(?<!\w" + name + rb")", b"$", code)
    statements = set(code.translate(_BRACES_END_STATEMENTS, b" \t\r\n\f").split(b";")) - {b""}
    return np.unique(np.fromiter(map(zlib.crc32, statements), np.uint32, len(statements)))


def find_originals(fingerprints: Sequence[Fingerprint]) -> list[bool]:
    """For each file, whether to keep it: it has code, and is not similar to an earlier file that was kept.

    The search is exact. Two similar files must share one of the rarest fifth of the statements of each, so only those
    are indexed (prefix filtering).
    """
    values, counts = np.unique(np.concatenate([np.empty(0, np.uint32), *fingerprints]), return_counts=True)
    holders: dict[int, list[int]] = defaultdict(list)
    keep = []
    for number, statements in enumerate(fingerprints):
        frequency = counts[np.searchsorted(values, statements)]
        prefix = np.argsort(frequency, kind="stable")[: len(statements) - math.ceil(SIMILARITY * len(statements)) + 1]
        rarest = statements[prefix[frequency[prefix] > 1]].tolist()
        rivals = {rival for statement in rarest for rival in holders[statement]}
        keep.append(len(statements) > 0 and not any(similar(statements, fingerprints[rival]) for rival in rivals))
        if keep[-1]:
            for statement in rarest:
                holders[statement].append(number)
    return keep


def similar(first: Fingerprint, second: Fingerprint) -> bool:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared * SIMILARITY.denominator >= (len(first) + len(second) - shared) * SIMILARITY.numerator
