"""`limner serve`"""

from __future__ import annotations

import argparse
import logging
import os
import sys

from limner.engine.storage import cache_path
from limner.server.commands._arguments import Subparsers, add_command


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "serve", run, "run the language server on stdin and stdout", "limner serve")
    parser.add_argument("--stdio", action="store_true", help="the only transport; accepted because editors pass it")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    parser.add_argument("--verbose", action="store_true", help="log more to stderr")


def run(args: argparse.Namespace) -> None:
    # The protocol gets a copy of stdout. Whatever else prints, even native code, then reaches stderr.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Likewise stdin. On Windows, a library that looks at it while it loads would wait for the editor's next message.
    incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("limner").setLevel(logging.DEBUG if args.verbose else logging.INFO)
    # Editors start servers in the project, where a folder could pass for a model's name, and Windows could not move it.
    os.environ["LIMNER_CACHE"] = str(cache_path().absolute())
    os.chdir(sys.prefix)
    # ONNX Runtime has the compute threads. These libraries would each start, and spin, one for every core.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A request waits this long each time that it needs the interpreter back from the indexer.
    sys.setswitchinterval(0.001)

    # numpy is known to hang in that way (numpy#24290), so it also loads before the first read.
    import numpy  # noqa: F401

    from limner.server import memory
    from limner.server.language_server import LanguageServer

    memory.limit_hoarding()
    LanguageServer(output).serve(incoming)
