"""A library that no recipe knows: from its signatures, its sources jar, and one use in the project."""

import shutil
import subprocess

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.documented.manual import Manual
from limner.engine.generate.documented.shelf import Shelf
from limner.engine.generate.documented.summaries import Documented, documented_in
from limner.engine.generate.sources import precedent
from tests.support import write_files

LIBRARY = {
    "acme/Tides.java": """package acme;
/** Tables of tides. */
public class Tides {
    /**
     * Returns the {@code depth} of the harbour at low water. Never negative.
     * @param harbour its name
     */
    @SuppressWarnings("unused")
    public static double ebb(String harbour) { return 0; }

    public static int moonPhase(long day) { return 0; }

    /** Old. @deprecated gone */
    public static void old() {}

    /** Hidden. */
    static void hidden() {}

    /** A chart. */
    public interface Chart {
        /** Plots the soundings. */
        void plot(java.util.Map<String, Double> soundings, int scale);
    }
}""",
    "acme/Log.java": """package acme;
public class Log {
    public Log(String text) {}
    public String title() { return ""; }
    public String get(String key) { return ""; }
    public int getInt(String key) { return 0; }
    public int getInt(String key, int otherwise) { return 0; }
    public boolean has(String key) { return false; }
    public Log put(String key, Object value) { return this; }
}""",
    "acme/Hour.java": """package acme;
public class Hour {
    public Hour plus(long millis) { return this; }
    public Hour plusDays(int days) { return this; }
    public Hour minusDays(int days) { return this; }
    public String toString(String pattern) { return ""; }
}""",
    "acme/internal/Gears.java": """package acme.internal;
/** Gears. */
public class Gears {
    /** Returns the salinity of the harbour. */
    public static double salt(String harbour) { return 0; }

    public static double waveHeight(String harbour) { return 0; }
}""",
}
USE = {
    "zoo/Ferry.java": """package zoo;
import acme.Tides;
class Ferry {
    boolean check(String harbour) {
        // is the harbour navigable
        return Tides.ebb(harbour.strip()) > 2.5;
    }
}"""
}


@pytest.fixture(scope="module")
def jars(tmp_path_factory, jdk):
    folder = tmp_path_factory.mktemp("acme")
    sources = write_files(folder / "sources", LIBRARY)
    subprocess.run([jdk.home / "bin/javac", "-d", folder / "classes", *LIBRARY], cwd=sources, check=True)
    for name, content in (("acme", "classes"), ("acme-sources", "sources")):
        shutil.move(shutil.make_archive(folder / name, "zip", folder / content), folder / f"{name}.jar")
    return [folder / "acme.jar", folder / "acme-sources.jar"]


@pytest.fixture(scope="module")
def first(with_jars, jars):
    ask = with_jars(jars, USE)
    ask.generator.resources.shared(Shelf).of_jdk = []  # Not every machine has src.zip, and it takes seconds to read.
    ask.generator.resources.shared(precedent.index_of).load(Budget(), lambda *_: None)
    return ask


def test_only_public_summaries_are_read(jars):
    assert list(documented_in(jars[1])) == [
        Documented("acme.Tides", "ebb", 1, "Returns the depth of the harbour at low water"),
        Documented("acme.Tides.Chart", "plot", 2, "Plots the soundings"),
    ]


def test_a_damaged_archive_is_an_empty_manual(tmp_path):
    (tmp_path / "bad.jar").write_text("no archive")
    assert Manual(tmp_path / "bad.jar").search([{"depth": 1.0}], 5) == []


@pytest.mark.parametrize(
    ("hint", "signature", "code"),
    [
        ("moon phase of the day", "int f(long day)", "return Tides.moonPhase(day);"),
        ("depth of the harbour at low water", "double f(String harbour)", "return Tides.ebb(harbour);"),
        ("is the harbour navigable", "boolean f(String harbour)", "return Tides.ebb(harbour.strip()) > 2.5;"),
    ],
)
def test_its_calls_are_found(first, hint, signature, code):
    assert first(hint, signature) == code


@pytest.mark.parametrize(
    ("hint", "signature", "code"),
    [
        ('the "knots" field as an int', "int f(Log log)", 'return log.getInt("knots");'),
        ('"knots" of the log, defaulting to 4', "int f(Log log)", 'return log.getInt("knots", 4);'),
        ('the "depth" column as a double', "double f(Log log)", 'return Double.parseDouble(log.get("depth"));'),
        ('does the log have a "wind"?', "boolean f(Log log)", 'return log.has("wind");'),
        ('put the port in the log under "to"', "void f(Log log, String port)", 'log.put("to", port);'),
        ("parse the page and get the title", "String f(String page)", "return new Log(page).title();"),
        ("three days before the start", "Hour f(Hour start)", "return start.minusDays(3);"),
        ("start plus the days", "Hour f(Hour start, int days)", "return start.plusDays(days);"),
        ('format highWater as "HH:mm"', "String f(Hour highWater)", 'return highWater.toString("HH:mm");'),
    ],
)
def test_its_objects_are_used_by_their_signatures(first, hint, signature, code):
    assert first(hint, signature, "acme.Log, acme.Hour") == code


@pytest.mark.parametrize("hint", ["salinity of the harbour", "wave height of the harbour", "depth at high water"])
def test_silence_about_its_internals_and_what_it_lacks(first, hint):
    assert first(hint, "double f(String harbour)") == ""
