"""Keystroke to suggestion, beside llama.cpp: python -m benchmarks.completion.speed [FOLDER] --llama-server PATH

Both are servers with two threads and the same weights at 8 bits, timed over their own protocols, one after the other.
Each has completed the empty line, as in a pause. Then the start of the line arrives at once, and the clock runs.
llama.cpp gets the same prompt, keeps its prompt cache, and is greedy up to `;` or the end of the line.
"""

from __future__ import annotations

import argparse
import json
import socket
import subprocess
import time
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks.completion.gguf_file import write_gguf
from limner.engine.complete.prompt import Prompter
from limner.engine.lm.download import fetch_checkpoint, install_model
from limner.engine.lm.tokens import Tokens
from limner.engine.settings import DEFAULT_MODEL
from limner.engine.storage import cache_path
from limner.engine.training.completion.cases import Case, Project, corpus_project, statement_cases
from tests.support.lsp import AUTOMATIC, INVOKED, Client

Result = TypeVar("Result")


def timed(work: Callable[[], Result], times: list[float]) -> Result:
    start = time.perf_counter()
    result = work()
    times.append(1000 * (time.perf_counter() - start))
    return result


def model_runs(client: Client) -> int:
    return client.command("limner.status")["features"]["complete"]["modelRuns"]


def time_limner(root: Path, warm: list[Case], cold: list[Case], times: dict[str, list[float]]) -> dict[Case, bool]:
    """Returns the cases where a suggestion showed, and whether it was exact."""
    shown = {}
    with Client(root) as client:
        client.initialize({"threads": 2}).ready()
        for case in warm:
            with client.open(f"{case.before}$0{case.after}", case.path.as_uri()) as buffer:
                pause = buffer.ask_inline(INVOKED)
                for _ in range(3):
                    timed(buffer.menu, times["Limner, list completion while the model works"])
                    time.sleep(0.05)
                pause.result(60)
                runs, start = model_runs(client), time.perf_counter()
                buffer.type(case.typed)
                items = buffer.ask_inline(AUTOMATIC).result(60)
                times["Limner, every keystroke"].append(elapsed := 1000 * (time.perf_counter() - start))
                if items:
                    shown[case] = case.is_completed_by(items[0]["insertText"])
                    times["Limner, shown"].append(elapsed)
                    if model_runs(client) > runs:
                        times["Limner, shown after running the model"].append(elapsed)
                timed(buffer.menu, times["Limner, list completion while the model rests"])
        for case in cold:
            with client.open(f"{case.before}{case.typed}$0{case.after}", case.path.as_uri()) as buffer:
                found = timed(partial(buffer.inline, AUTOMATIC), times["Limner, first in a new file"])
                times["Limner, the same where it shows"] += times["Limner, first in a new file"][-1:] * bool(found)
    return shown


@contextmanager
def llama_server(program: str) -> Iterator[Callable[..., dict]]:
    weights = cache_path("benchmarks", "SmolLM2-135M-Q8_0.gguf")
    if not weights.exists():
        weights.parent.mkdir(parents=True, exist_ok=True)
        write_gguf(fetch_checkpoint(DEFAULT_MODEL, lambda *_: None), partial_file := weights.with_suffix(".partial"))
        partial_file.rename(weights)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def complete(prompt: list[int], most: int = 48) -> dict:
        body = {"prompt": prompt, "n_predict": most, "temperature": 0, "top_k": 1, "cache_prompt": True}
        body["stop"] = [";", "\n"]
        with opener.open(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode(), timeout=120) as reply:
            return json.load(reply)

    command = [program, "-m", weights, "-t", "2", "-tb", "2", "-c", "1024", "-np", "1", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    complete([1], 1)
                    break
                time.sleep(0.2)
            yield complete
        finally:
            server.terminate()


def time_llama(
    program: str, project: Project, warm: list[Case], cold: list[Case], times: dict[str, list[float]]
) -> dict[Case, tuple[float, bool]]:
    """Each case's time, and whether it was exact, which shows that the weights were converted well."""
    tokens, outcomes = Tokens(install_model(DEFAULT_MODEL, lambda *_: None) / "tokenizer.json"), {}
    with llama_server(program) as complete:
        for case in (*warm, *cold):
            prompter = Prompter(project.context(case), tokens, 640)
            if case in warm:
                complete(prompter.prompt("").tokens)
            # The healed token is left to the model, since a prompt that ends mid-token would derail it.
            prompt = prompter.prompt(case.typed)
            row = "llama.cpp, every keystroke" if case in warm else "llama.cpp, first in a new file"
            text = timed(partial(complete, prompt.tokens), times[row])["content"]
            outcomes[case] = times[row][-1], case.is_completed_by(text.removeprefix(prompt.healed.decode()) + ";")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path, help="default: Commons IO, from the corpus")
    parser.add_argument("--llama-server", default="llama-server", metavar="PATH")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--cold", type=int, default=16, help="newly opened files")
    args = parser.parse_args()
    project = Project(args.project) if args.project else corpus_project("commons-io")
    cases = [
        it for it in statement_cases(project.workspace, args.count + args.cold, 4) if "$0" not in it.before + it.after
    ]
    warm, cold = cases[args.cold :], cases[: args.cold]
    times: dict[str, list[float]] = defaultdict(list)
    shown = time_limner(project.workspace.folders[0], warm, cold, times)
    llama = time_llama(args.llama_server, project, warm, cold, times)
    times["llama.cpp, where Limner shows"] = [llama[case][0] for case in shown]
    exact = sum(llama[case][1] for case in shown)
    print("| Milliseconds | Requests | Median | p95 |\n|---|---|---|---|")
    for name, values in times.items():
        print(f"| {name} | {len(values)} | {np.median(values):.0f} | {np.percentile(values, 95):.0f} |")
    ratio = np.median(times["Limner, every keystroke"]) / np.median(times["llama.cpp, every keystroke"])
    print(f"cases={len(warm)} shown={len(shown)} limner_exact={sum(shown.values())} llama_exact={exact}", end=" ")
    first = np.median(times["Limner, the same where it shows"]) / np.median(times["llama.cpp, first in a new file"])
    print(f"limner_over_llama={ratio:.2f} first_over_llama={first:.2f}")


if __name__ == "__main__":
    main()
