"""Hover latency, and summaries beside retrieval alone, on projects that the models never saw.

python benchmarks/javadoc.py PROJECT... [--count 60] [--seed 1]

One method in each of `count` files loses its comment, all at once, and gets a generated one.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

from limner.engine.budget import Budget
from limner.engine.comment.commenter import Commenter
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.sentences import summary_of, tokens_of
from limner.engine.comment.summary.writer import Summary
from limner.engine.comment.targets import name_at
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile, text_of, walk
from limner.engine.training.evaluation._summaries import BASELINES
from limner.engine.workspace import Workspace


def cut_comments(workspace: Workspace, count: int, seed: int) -> list[tuple[JavaFile, int, str]]:
    """Each file without one comment, the offset of that method's name, and the comment's first sentence."""
    chance, cases = random.Random(seed), []
    paths = sorted(workspace.files())
    chance.shuffle(paths)
    for path in paths:
        file = JavaFile(workspace.read(path), path)
        methods = [
            (node, comment)
            for node in walk(file.root)
            if node.type == "method_declaration" and node.child_by_field_name("body")
            if (comment := node.prev_sibling) and text_of(comment).startswith("/**")
            if "@Override" not in text_of(node) and "@Test" not in text_of(node)
            if 3 <= Grams([summary_of(text_of(comment))]).length <= 30
        ]
        if methods and len(cases) < count:
            node, comment = chance.choice(methods)
            start, end = file.start(comment), file.start(node)
            workspace.update(path, text := file.text[:start] + file.text[end:])
            offset = file.start(node.child_by_field_name("name")) - (end - start)
            cases.append((JavaFile(text, path), offset, summary_of(text_of(comment))))
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases in each project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--models", type=Path)
    args = parser.parse_args()
    scores, hovers = defaultdict(list), []
    for project in args.projects:
        workspace = Workspace([project], find_jdk(None))
        workspace.load()
        commenter, began = Commenter(workspace, args.models), time.perf_counter()
        commenter.load(Budget(), lambda message, share: None)
        print(f"{project.name}: {commenter.status()['documented']:,} comments in {time.perf_counter() - began:.1f} s")
        cases = cut_comments(workspace, args.count, args.seed)
        commenter.load(Budget(), lambda message, share: None)
        commenter.hover(*cases[-1][:2], Budget())
        for file, offset, sentence in cases:
            began = time.perf_counter()
            commenter.hover(file, offset, Budget())
            hovers.append(1000 * (time.perf_counter() - began))
            node, wanted = name_at(file, offset).parent, Grams(tokens_of(sentence))
            summary = commenter.summary(file, node)
            for name, write in BASELINES.items():
                scores[name].append([Grams(write(summary.own, near)).bleu(wanted) for near in (summary.neighbours, [])])
            served = (
                each.best(Budget()) for each in (summary, Summary(summary.own, [], text_of(node), commenter.network))
            )
            scores["Review network, as served"].append([Grams(tokens_of(text)).bleu(wanted) for text in served])
    print(f"{'BLEU':46}{'neighbours':>10}{'alone':>7}")
    for name, pairs in scores.items():
        print(f"{name:46}{mean(pair[0] for pair in pairs):10.1f}{mean(pair[1] for pair in pairs):7.1f}")
    print(f"{len(hovers)} hovers: median {median(hovers):.0f} ms, 95th percentile {quantiles(hovers, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main()
