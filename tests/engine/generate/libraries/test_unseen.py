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


@pytest.mark.parametrize("hint", ["salinity of the harbour", "wave height of the harbour", "depth at high water"])
def test_silence_about_its_internals_and_what_it_lacks(first, hint):
    assert first(hint, "double f(String harbour)") == ""
