"""Hints that a library answers, compiled against Debian's jars."""

import pytest

JARS = """jackson-databind jackson-core jackson-annotations gson guava commons-lang3 slf4j-api spring3-core
    spring3-beans spring3-transaction spring3-jdbc spring3-web"""
IMPORTS = {
    "ObjectMapper": "com.fasterxml.jackson.databind",
    "JsonNode": "com.fasterxml.jackson.databind",
    "Gson": "com.google.gson",
    "Logger": "org.slf4j",
    "Multimap": "com.google.common.collect",
    "JdbcTemplate": "org.springframework.jdbc.core",
    "ResponseEntity": "org.springframework.http",
}


@pytest.fixture(scope="module")
def first(with_jars):
    return with_jars(JARS.split())


@pytest.mark.parametrize(
    ("hint", "signature", "code"),
    [
        ("parse the body into an animal", "Animal f(ObjectMapper m, String body)", "m.readValue(body, Animal.class)"),
        ("parse the json", "List<Animal> f(Gson gson, String json)", "new TypeToken<List<Animal>>() {}.getType()"),
        ("the animal as json", "String f(ObjectMapper m, Animal animal)", "return m.writeValueAsString(animal);"),
        ("cage.number as an int", "int f(JsonNode json)", 'return json.path("cage").path("number").asInt();'),
        ('warn "too heavy" with the name', "void f(Logger log, String name)", 'log.warn("too heavy: name={}", name);'),
        ("group the animals by name", "Multimap<String, Animal> f(List<Animal> animals)", "index(animals, Animal::"),
        ("run the sql with the id", "String f(JdbcTemplate db, String sql, long id)", "(sql, String.class, id);"),
        ("respond with 409", "ResponseEntity<Void> f()", "return ResponseEntity.status(HttpStatus.CONFLICT).build();"),
        ('text of "b" under "a"', "String f(JsonNode json)", 'return json.path("a").path("b").asText();'),
        (
            "log that tag was sent to zoo",
            "void f(Logger log, String tag, String zoo)",
            '"{} was sent to {}", tag, zoo);',
        ),
        ("delete from pens where id is key", "void f(JdbcTemplate db, long key)", 'pens where id = ?", key);'),
    ],
)
def test_idioms(first, hint, signature, code):
    imports = ", ".join(f"{package}.{name}" for name, package in IMPORTS.items() if name in signature)
    assert code in first(hint, signature, imports)


def test_the_library_that_the_file_uses_wins(first):
    asked = "serialize the animal to json", "String f(Animal animal)"
    assert "new Gson()" in first(*asked, "com.google.gson.JsonObject")
    assert "new ObjectMapper()" in first(*asked, "com.fasterxml.jackson.databind.JsonNode")
    asked = "root cause of the error", "Throwable f(Throwable error)"
    assert "Throwables." in first(*asked, "com.google.common.base.Strings")
    assert "ExceptionUtils." in first(*asked, "org.apache.commons.lang3.StringUtils")


def test_text_is_not_taken_for_json_unless_something_says_so(first):
    assert "readValue" not in first("convert the line to an animal", "Animal f(String line)")


def test_nothing_of_a_library_that_is_not_on_the_classpath(with_jars):
    first = with_jars([])
    assert not first("the animal as json", "String f(Animal animal)")
    assert "StringUtils" not in first("swap the case of the text", "String f(String text)")


def test_no_other_value_stands_in_for_one_whose_class_is_missing(with_jars):
    assert not with_jars([])("format due as yyyy-MM-dd", "String f(DateTime due)", "org.joda.time.DateTime")
