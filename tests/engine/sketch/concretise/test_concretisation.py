import re

import pytest

from limner.engine.budget import Budget
from limner.engine.java.types import STRING, VOID, Type
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.concretise.endings import with_wanted_result
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.concretise.rebinding import rebind
from limner.engine.sketch.concretise.search import concretise
from limner.engine.sketch.cookbook import shipped_recipes
from limner.engine.sketch.emit.naming import words_of_name
from limner.engine.sketch.emit.render import render
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Try
from limner.engine.sketch.program import Var

FILE, STREAM = Type("java.io.File"), Type("java.io.InputStream")
STRINGS = Type("java.util.List", (STRING,))
OPEN = (Call("java.io.FileReader.new(java.io.File)"), Call("java.io.BufferedReader.new(java.io.Reader)"))
READ_LINE = Call("java.io.BufferedReader.readLine()")
ADD = Call("java.util.List.add(java.lang.Object)")


@pytest.fixture(scope="module")
def conversions(jdk_index):
    return Conversions(jdk_index)


def place(index, variables, wanted):
    offers = [
        Offer(Var(name, type_, is_input=True), words_of_name(name), regret=1.3, order=order)
        for order, (name, type_) in enumerate(variables.items())
    ]
    return Context(index, tuple(offers), wanted)


def java(concrete, context, conversions):
    body = with_wanted_result(concrete, context, conversions).program.body
    return " ".join(render(body, set(), lambda name: name.rpartition(".")[2], ""))


@pytest.fixture
def concrete(jdk_index, conversions):
    def best(sketch, wanted=VOID, seconds=60, **variables):
        context = place(jdk_index, variables, wanted)
        found = concretise(sketch, Operands(context, conversions, lambda *_: ()), Budget(seconds))
        return java(found[0], context, conversions) if found else None

    return best


def test_wrappers_chain_into_one_resource_and_catches_are_left_to_the_place(concrete):
    sketch = (Try((*OPEN, READ_LINE, Call("java.io.BufferedReader.close()")), (Catch("java.io.IOException", ()),)),)
    assert concrete(sketch, STRING, file=FILE) == (
        "try (BufferedReader reader = new BufferedReader(new FileReader(file))) { return reader.readLine(); }"
    )


def test_the_callers_stream_is_not_closed(concrete):
    sketch = (Call("java.io.InputStreamReader.new(java.io.InputStream)"), OPEN[1], READ_LINE)
    assert (
        concrete(sketch, STRING, source=STREAM)
        == "return new BufferedReader(new InputStreamReader(source)).readLine();"
    )


def test_a_reading_loop(concrete):
    assert concrete((*OPEN, Loop((READ_LINE,), (ADD,))), file=FILE, rows=STRINGS).endswith(
        "{ String line; while ((line = reader.readLine()) != null) { rows.add(line); } }"
    )


def test_a_loop_without_a_test_walks_a_collection(concrete):
    sketch = (Loop((), (Call("java.lang.String.trim()"), ADD)),)
    assert concrete(sketch, names=STRINGS, out=STRINGS) == "for (String name : names) { out.add(name.trim()); }"


def test_a_guard(concrete):
    sketch = (Branch((Call("java.io.File.exists()"),), (Call("java.io.File.mkdirs()"),), ()),)
    assert concrete(sketch, folder=FILE) == "if (!folder.exists()) { folder.mkdirs(); }"


def test_a_lambda_becomes_a_method_reference_and_its_type_flows_on(concrete):
    sketch = (
        Call("java.util.Collection.stream()"),
        Lambda((Call("java.lang.String.length()"),)),
        Call("java.util.stream.Stream.map(java.util.function.Function)"),
        Call("java.util.stream.Stream.toList()"),
    )
    wanted = Type("java.util.List", (Type("java.lang.Integer"),))
    assert concrete(sketch, wanted, names=STRINGS) == "return names.stream().map(String::length).toList();"


def test_what_cannot_be_satisfied_gives_nothing(concrete):
    assert concrete((Call("java.io.File.noSuchMethod()"),), file=FILE) is None
    assert concrete((Lambda((READ_LINE,)), Call("java.io.File.exists()")), file=FILE) is None
    assert concrete((*OPEN, READ_LINE), seconds=0, file=FILE) is None


def test_every_recipe_comes_back_whole_from_its_abstraction(jdk_index, conversions):
    def tokens(code):
        """Without layout, qualifiers, and the braces that rendering adds."""
        return re.findall(
            r"\w+|[^\s{}]", re.sub(r"\b(?:javax?|org)\.(?:[a-z\d]+\.)+|\b[A-Z]\w+\.(?=[A-Z][a-z])", "", code)
        )

    changed = []
    for recipe in shipped_recipes():
        program = recipe.program(jdk_index)
        context = place(jdk_index, {var.name: var.type for var in program.inputs}, program.result)
        code = java(rebind(program, {}, context, conversions)[0], context, conversions)
        if tokens(code) != tokens(recipe.body):
            changed.append((recipe.body, code))
    assert changed == []
