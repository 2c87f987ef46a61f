import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.sketch import paths
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Try
from limner.engine.sketch.labels import labels_of

calls = st.sampled_from(["java.io.File.new(java.lang.String)", "java.io.Reader.read(char[])"]).map(Call)


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=2).map(tuple)


steps = st.recursive(
    calls,
    lambda step: (
        st.builds(Branch, some(calls), some(step), some(step))
        | st.builds(Loop, some(calls), some(step))
        | st.builds(Try, some(step), some(st.builds(Catch, st.just("java.io.IOException"), some(step)), 1))
        | st.builds(Lambda, some(step, 1))
    ),
    max_leaves=8,
)


@given(some(steps, 1))
def test_nodes_follow_the_grammar_and_give_back_the_sketch_and_its_labels(sketch):
    nodes = paths.to_nodes(sketch)
    assert len(paths.places(nodes)) == len(nodes)
    assert paths.from_nodes(nodes) == sketch
    assert paths.from_label_tokens({label for node in nodes for label in paths.node_labels(node)}) == labels_of(sketch)


def test_a_production_path_leaves_out_the_insides_of_elder_siblings():
    nodes = paths.to_nodes((Loop((Call("A"),), (Call("B"),)), Call("C")))
    edges = [(nodes[p.parent], "cs"[p.edge], node) for node, p in zip(nodes[1:], paths.places(nodes)[1:])]
    assert edges == [
        ("<while>", "c", "A"),
        ("A", "s", "<do>"),
        ("<do>", "c", "B"),
        ("B", "s", "<end>"),
        ("<while>", "s", "C"),
        ("C", "s", "<end>"),
    ]


@pytest.mark.parametrize(
    "nodes", ["<end>", "A", "A <end> A", "<try> A <end> <end>", "<lambda> <end> <end>", "<if> <if>", "<unknown> <end>"]
)
def test_the_grammar_refuses(nodes):
    with pytest.raises(ValueError):
        paths.places(nodes.split())
