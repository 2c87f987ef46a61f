"""Eclipse's files, plain jars, and every kind of build file when it is damaged."""

import pytest

from limner.engine.workspace.builds import read_builds
from tests.engine.workspace.fixtures import Repositories, debian_jar, jar_names, loaded, managing, mutations, pom
from tests.engine.workspace.test_gradle import CATALOG
from tests.support import write_files

JAR = Repositories.EMPTY_JAR
CLASSPATH = """<?xml version="1.0" encoding="UTF-8"?>
<classpath>
  <classpathentry kind="src" path="src"/>
  <classpathentry kind="src" path="checks">
    <attributes><attribute name="test" value="true"/></attributes>
  </classpathentry>
  <classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER/StandardVMType/JavaSE-11"/>
  <classpathentry kind="lib" path="jars/own.jar"/>
  <classpathentry kind="lib" path="/Base/borrowed.jar"/>
  <classpathentry kind="src" path="/Base"/>
</classpath>"""
SCRIPT = """
plugins { id 'org.springframework.boot' version '3.2.0'; alias(libs.plugins.boot) }
apply from: "$rootDir/settings.gradle"
ext { v = '1'; versions = [a: "$v", b: '2'] } // a comment
subprojects { java { sourceCompatibility = JavaVersion.VERSION_1_8 }; compileJava.options.encoding = 'UTF-8' }
sourceSets { main { java { srcDirs = ['src', layout.buildDirectory.dir("made")] } } }
android { compileSdk 34 }; javafx { version = '21'; modules = ['javafx.web'] }; group 'g'
project(':a') { dependencies { api project(':'); api fileTree(dir: 'libs'); api files('x.jar') } }
dependencies { /* more */ api platform(libs.bom); api("g:lib:${versions.a}") { exclude group: 'g' }
  testImplementation group: 'g', name: 'lib', version: '[1,2)'; api projects.a; api libs.bundles.both }
"""
PROFILES = (
    "<profiles><profile><activation><jdk>[1.8,)</jdk><file><exists>a</exists></file></activation></profile></profiles>"
)
BUILDS = {
    "maven": {
        "pom.xml": pom("g:top:1", extra="<properties><v>1</v></properties>" + managing("g:lib:${v}") + PROFILES),
        ".mvn/maven.config": '-Pa,!b -Dv="1" -s pom.xml -Dmaven.repo.local=${user.home}/.m2/repository',
        "a/pom.xml": pom(":a", "g:lib", "g:top:[1,2)", parent="g:top:1"),
    },
    "gradle": {
        "build.gradle": SCRIPT,
        "settings.gradle": "include ':a', 'b'\nproject(':b').projectDir = file('c')\n"
        "includeBuild('gradle') { dependencySubstitution { substitute module('g:lib') using project(':') } }",
        "gradle/libs.versions.toml": CATALOG,
    },
    "eclipse": {".classpath": CLASSPATH},
}


def test_eclipse_projects(tmp_path, jdk):
    exported = (
        '<classpathentry exported="true" kind="lib" path="shared.jar"/><classpathentry kind="lib" path="kept.jar"/>'
    )
    files = {
        "app/.classpath": CLASSPATH,
        "app/.settings/org.eclipse.core.resources.prefs": "encoding/<project>=KOI8-R\n",
        "app/.settings/org.eclipse.jdt.core.prefs": "eclipse.preferences.version=1\n",
        "app/checks/p/Check.java": "package p; class Check {}",
        "base/.project": "<projectDescription><name>Base</name></projectDescription>",
        "base/.classpath": f'<classpath><classpathentry kind="src" path="src"/>{exported}</classpath>',
        "base/src/p/Base.java": "package p; class Base {}",
        **dict.fromkeys(["app/jars/own.jar", "base/borrowed.jar", "base/shared.jar", "base/kept.jar"], JAR),
    }
    module = loaded(tmp_path, files, jdk).module_of(tmp_path / "app/src/A.java")
    assert module.source_roots == (tmp_path / "app/src", tmp_path / "base/src")
    assert (jar_names(module), module.release, module.encoding) == (["own", "borrowed", "shared"], 11, "KOI8-R")


def test_jars_in_lib_and_in_the_setting(tmp_path):
    lang = debian_jar("commons-lang3.jar", "libcommons-lang3-java").read_bytes()
    write_files(tmp_path, {"elsewhere/b.jar": JAR, "elsewhere/notes.txt": ""})
    files = {".gitignore": "lib/\n*.jar\n", "lib/lang.jar": lang, "lib/more/a.jar": JAR, "lib/broken.jar": lang[:999]}
    workspace = loaded(tmp_path / "app", files, classpath=[tmp_path / "elsewhere/*", tmp_path / "gone.jar"])
    assert jar_names(workspace.module_of(None)) == ["lang", "a", "b"]
    assert "org.apache.commons.lang3.StringUtils" in workspace.types(None)
    assert ["gone.jar is missing" in workspace.problems()[0], "broken.jar is not" in workspace.problems()[1]] == [
        True
    ] * 2
    write_files(tmp_path / "app", {"lib/broken.jar": JAR, "lib/lang.jar": JAR})
    workspace.refresh()
    assert "org.apache.commons.lang3.StringUtils" not in workspace.types(None) and len(workspace.problems()) == 1


def test_a_broken_pom_is_named_and_the_sources_still_serve(tmp_path):
    workspace = loaded(tmp_path, {"pom.xml": "<project><dependencies>", "src/main/java/A.java": "class A {}"})
    assert "pom.xml is not well-formed XML" in workspace.problems()[0]
    assert "A" in workspace.types(None)


def test_a_pom_in_latin_1_with_html_entities(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>' + pom("g:a:1", extra="<name>Größe &oslash; &amp;</name>")
    assert loaded(tmp_path, {"pom.xml": text.encode("latin-1")}).problems() == []


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, files in BUILDS.items() for name in files])
def test_mutated_build_files_never_raise(tmp_path, repositories, kind, name):
    repositories.install("g:lib:1")
    paths = [write_files(tmp_path, BUILDS[kind]) / each for each in BUILDS[kind]]
    outcomes = set()
    for data in mutations(BUILDS[kind][name].encode(), 200):
        (tmp_path / name).write_bytes(data)
        builds = read_builds(paths, 17)
        assert all(str(tmp_path) in problem for problem in builds.problems)
        outcomes.add(repr((builds.modules, builds.problems)))
    assert len(outcomes) > 10


DOUBLING = "".join(f"<p{i}>${{p{i + 1}}}${{p{i + 1}}}${{p0}}</p{i}>" for i in range(60))


@pytest.mark.parametrize(
    ("name", "text"),
    {
        "own parent": ("pom.xml", pom("g:a:1", "g:a:1", parent="g:a:1")),
        "doubling properties": ("pom.xml", pom("g:a:1", "g:b:${p0}", extra=f"<properties>{DOUBLING}</properties>")),
        "entities": ("pom.xml", '<!DOCTYPE project [<!ENTITY a "aa">]><project>&a;</project>'),
        "deep elements": ("pom.xml", "<project>" + "<a>" * 50_000 + "</a>" * 50_000 + "</project>"),
        "climbing coordinates": ("pom.xml", pom("g:a:1", "..:../..:../x")),
        "deep blocks": ("build.gradle", "dependencies {" * 50_000),
        "open strings": ("build.gradle", '"${' * 50_000),
        "long lists": ("build.gradle", "dependencies {\n" + ("api " + "'a', " * 3_000 + "x\n") * 20),
        "long words": ("build.gradle", "dependencies {\n" + ("a" * 19_000 + "\n" + "a." * 9_000 + "\n") * 20),
        "blank lines": ("build.gradle", "api(" + " \n" * 200_000),
        "applies itself": ("build.gradle", "apply from: 'build.gradle'\nproject(':x') { apply from: 'build.gradle' }"),
        "doubling variables": ("build.gradle", "a = 'x'\n" + "a = a + a\n" * 100),
        "deep arrays": ("gradle/libs.versions.toml", "a = " + "[" * 50_000),
    }.values(),
    ids=lambda value: value[:24],
)
@pytest.mark.timeout(30)
def test_pathological_build_files_end(tmp_path, name, text):
    workspace = loaded(tmp_path, {"build.gradle": "", "src/main/java/A.java": "class A {}", name: text})
    assert "A" in workspace.types(None) and workspace.module_of(None).classpath == ()
