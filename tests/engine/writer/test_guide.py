import pytest

from limner.engine.sketch.cookbook import shipped_recipes
from limner.engine.writer.guide import TypeGuide


def guide_for(farm, signature="void run(List<Goat> goats, Shed shed)"):
    return TypeGuide(farm.job(signature, "/// go").place, farm.writer.workspace.resolver)


@pytest.mark.parametrize(
    "marked",
    [
        "shed.$hi",
        "shed.$herd;",
        "$count(",
        "int n = $missing +",
        "var first = goats.get(0);\nfirst.shed().$go",
        "for (var goat : goats) {\n  if (goat.litres() > 0) {\n    goat.$getN",
        "goats.stream().map(goat -> goat.shed().$x",
        "goats.forEach(goat -> {\n  var home = goat.shed();\n  home.$x",
        "try {\n  do {\n    Goat goat = goats.get(0);\n    goat.$x",
        "Map<String, Goat> byName = new HashMap<>();\nbyName.get(null).$x",
        "if (goats.isEmpty()) {\n  int inner = 1;\n}\nint outer = $inner;",
        "Object all = goats.stream().collect(Collectors.$toBag",
        "Object names = goats.stream().map(Goat::$getName",
    ],
)
def test_a_name_that_cannot_be_is_ruled_out(farm, marked):
    assert guide_for(farm).ruled_out(marked.replace("$", "")) == marked.index("$")


def faults(guide, code):
    return [code[:end] for end in range(len(code) + 1) if guide.ruled_out(code[:end]) is not None]


def test_no_start_of_right_code_is_ruled_out(farm):
    code = """int[][] pairs = {{1, 2}, {3, 4}};
        outer: for (int i = 0, n = pairs.length; i < n; i++) { if (i > 1) continue outer; } // goats.nothing()
        goats.sort(new Comparator<Goat>() { public int compare(Goat a, Goat b) { return a.litres() - b.litres(); } });
        long count = goats.stream().filter(goat -> { String name = goat.name(); return name.isEmpty(); }).count();
        switch (shed.mood()) { case CALM -> System.out.println("shed.nothing"); default -> { } }"""
    assert faults(guide_for(farm), code) == []


def test_no_start_of_a_recipe_is_ruled_out(farm):
    for recipe in shipped_recipes()[::40]:
        assert faults(guide_for(farm, recipe.signature), recipe.body) == []
