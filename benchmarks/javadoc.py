"""Hover latency, and summaries beside retrieval alone, on projects that the models never saw.

python benchmarks/javadoc.py PROJECT... [--count 60] [--seed 1] [--sample]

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
from limner.engine.comment.declarations import members
from limner.engine.comment.sentences import summary_of, tokens_of
from limner.engine.comment.summary.bleu import Grams
from limner.engine.comment.summary.network import Network
from limner.engine.comment.summary.writer import Summary
from limner.engine.comment.targets import name_at
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.syntax import JavaFile, text_of, walk
from limner.engine.training.evaluation._summaries import BASELINES
from limner.engine.training.miners.comments import Pair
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


def first_sentences(summary: Summary, alone: Pair, code: str, network: Network | None) -> list[str]:
    """With the project's other comments, and as if it had none."""
    both = (
        Summary(summary.own, summary.neighbours, code, network, summary.facts, summary.kin),
        Summary(summary.own, [], code, network, alone.facts),
    )
    return [each.finish(each.best(Budget()))[0] for each in both]


def print_sample(workspace: Workspace, commenter: Commenter, count: int, seed: int) -> None:
    """One undocumented declaration from each of `count` files, under its generated comment."""
    chance, paths = random.Random(seed), sorted(workspace.files())
    chance.shuffle(paths)
    for path in paths:
        file = JavaFile(workspace.read(path), path)
        bare = [node for node, _ in members(file) if commenter.can_insert(file, file.start(node), Budget())]
        if bare and (count := count - 1) >= 0:
            node = chance.choice(bare)
            comment = commenter.insert(file, file.start(node), Budget())
            print(f"// {path.name}\n{comment.text}{text_of(node)[:2000]}\n")
        if count <= 0:
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=60, help="cases in each project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--sample", action="store_true", help="print comments for undocumented code, to be read")
    args = parser.parse_args()
    scores, hovers = defaultdict(list), []
    for project in args.projects:
        workspace = Workspace([project], find_jdk(None))
        workspace.load()
        commenter, began = Commenter(workspace, args.models), time.perf_counter()
        commenter.load(Budget(), lambda message, share: None)
        if args.sample:
            print_sample(workspace, commenter, args.count, args.seed)
            continue
        print(f"{project.name}: {commenter.status()['documented']:,} comments in {time.perf_counter() - began:.1f} s")
        cases = cut_comments(workspace, args.count, args.seed)
        commenter.load(Budget(), lambda message, share: None)
        commenter.hover(*cases[-1][:2], Budget())
        for file, offset, sentence in cases:
            began = time.process_time()
            commenter.hover(file, offset, Budget())
            hovers.append(1000 * (time.process_time() - began))
            node, wanted = name_at(file, offset).parent, Grams(tokens_of(sentence))
            summary = commenter.summary(file, node)
            pair = Pair(project.name, 0, summary.own, list(summary.neighbours), summary.facts)
            for name, write in BASELINES.items():
                scores[name].append([Grams(write(each)).bleu(wanted) for each in (pair, pair.alone())])
            for name, network in (
                ("Facts and checked neighbours", None),
                ("With the network, as served", commenter.network),
            ):
                written = first_sentences(summary, pair.alone(), text_of(node), network)
                scores[name].append([Grams(tokens_of(text)).bleu(wanted) for text in written])
    if args.sample:
        return
    print(f"{'BLEU':52}{'neighbours':>10}{'alone':>7}")
    for name, pairs in scores.items():
        print(f"{name:52}{mean(pair[0] for pair in pairs):10.1f}{mean(pair[1] for pair in pairs):7.1f}")
    print(f"{len(hovers)} hovers, CPU: p50 {median(hovers):.0f} ms, p95 {quantiles(hovers, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main()
