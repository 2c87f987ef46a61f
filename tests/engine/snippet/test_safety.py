import pytest

from limner.engine.sketch.cookbook import shipped_recipes
from limner.engine.snippet.safety import is_safe
from limner.engine.snippet.statements import Statements


@pytest.fixture(scope="module")
def allows(desk):
    place = desk.place(desk.in_method("int depth(Path file)", members="int depth(Path file, int most) { return 0; }"))
    return lambda code, asked: is_safe(place, code, Statements(code), asked)


@pytest.mark.parametrize(
    ("code", "asking", "not_asking"),
    [
        ("Files.delete(file);", "get rid of the file", "is the file empty"),
        ("files.forEach(File::delete);", "empty the folder", "list the folder, never deleting anything"),
        ("Files.delete(file);", "don't read it, remove it", "remove nothing, and don't delete the file"),
        ('new PrintWriter("Good morning").close();', 'write to "Good morning"', 'print "Good morning"'),
        ("Files.copy(a, b, REPLACE_EXISTING);", "copy a over b", "copy a to b without overwriting"),
        ("System.exit(1);", "quit with 1", "finish with 1"),
        ("url.openStream();", "download it", "read it"),
        ("return depth(file.getParent());", "recurse on the parent", "depth of the parent"),
        ('Cipher.getInstance("AES");', "type:Cipher", "encrypt it"),
        ('login("bob", "c0rrect-h0rse");', 'log in as "bob" with "c0rrect-h0rse"', "log in"),
    ],
)
def test_some_code_has_to_be_asked_for(allows, code, asking, not_asking):
    assert allows(code, asking) and not allows(code, not_asking)


@pytest.mark.parametrize(
    "code",
    [
        'log("Files.delete(file)");',
        "builder.deleteCharAt(0);",
        "return depth(file, 9);",
        'if (password.isEmpty()) throw new IllegalArgumentException("password is empty");',
    ],
)
def test_code_that_only_looks_dangerous_passes(allows, code):
    assert allows(code, "")


def test_every_recipe_passes_for_its_first_phrase(allows):
    assert [recipe.hints[0] for recipe in shipped_recipes() if not allows(recipe.body, recipe.hints[0])] == []
