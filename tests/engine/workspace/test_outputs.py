"""What a build makes, and what the doctor says of that which stays unknown."""

import shutil

import pytest

from tests.engine.workspace.fixtures import loaded, pom
from tests.engine.workspace.test_maven import MAIN, compiler_plugin
from tests.support import write_files

MADE = "package made; public class Made {}"
OPENAPI = "openapi-generator-maven-plugin"
HELPER = (
    "<build><plugins><plugin><artifactId>build-helper-maven-plugin</artifactId><executions><execution>"
    "<goals><goal>add-source</goal></goals><configuration><sources><source>${project.build.directory}/wsdl</source>"
    "</sources></configuration></execution></executions></plugin></plugins></build>"
)
MAVEN = {
    "src/main/generated": compiler_plugin("<outputDirectory>src/main/generated</outputDirectory>", "apt-maven-plugin"),
    "target/api/src/main/java": compiler_plugin("<output>${project.build.directory}/api</output>", OPENAPI),
    "target/generated-sources/openapi/src/gen/java": "",
    "target/wsdl": HELPER,
    "work/generated-sources/annotations": "<build><directory>work</directory></build>",
}
GRADLE = {
    "src/main/generated": "def made = 'src/main/generated'\nsourceSets { main.java.srcDirs += [made] }",
    "gen": "tasks.withType(JavaCompile) { options.getGeneratedSourceOutputDirectory().set(file('gen')) }",
    "build/api/src/main/java": 'openApiGenerate { outputDir = "$buildDir/api".toString() }',
    "build/a": 'sourceSets["main"].java.srcDir(layout.buildDirectory.dir("a"))',
    "build/b": 'val b = "${layout.buildDirectory.get().asFile}/b"\nsourceSets { main { java { srcDir(b) } } }',
    "build/generated/sources/annotationProcessor/java/main": "",
}


@pytest.mark.parametrize("opened", ["", "app"])
@pytest.mark.parametrize(("tool", "folder"), [*(("maven", it) for it in MAVEN), *(("gradle", it) for it in GRADLE)])
def test_generated_sources_give_types_though_git_ignores_them(tmp_path, tool, folder, opened):
    if tool == "maven":
        modules = "<packaging>pom</packaging><modules><module>lib</module><module>app</module></modules>"
        files = {"pom.xml": pom("g:all:1", extra=modules), "app/pom.xml": pom("g:app:1", "g:lib:1")}
        files["lib/pom.xml"] = pom("g:lib:1", extra=MAVEN[folder])
    else:
        files = {"settings.gradle": "include 'lib', 'app'", "lib/build.gradle": GRADLE[folder]}
        files["app/build.gradle"] = "dependencies { api project(':lib') }"
    write_files(tmp_path, files | {".gitignore": "target/\nbuild/\ngenerated/\n/lib/work\n/lib/gen/**/*.java\n"})
    workspace = loaded(tmp_path / opened, {})
    write_files(tmp_path / "lib" / folder, {"made/Made.java": MADE})
    if "openapi" in folder:
        write_files(tmp_path, {"lib/target/generated-sources/openapi/pom.xml": pom("g:client:1", "g:absent:1")})
    workspace.refresh_unwatched() if opened else workspace.refresh()
    assert "made.Made" in workspace.types(tmp_path / "app" / MAIN)
    assert tmp_path / "lib" / folder in workspace.module_of(tmp_path / "app" / MAIN).source_roots
    assert workspace.files() == [] and workspace.problems() == []
    shutil.rmtree(tmp_path / "lib" / folder)
    workspace.refresh()
    assert "made.Made" not in workspace.types(tmp_path / "app" / MAIN)


def test_stale_classes_of_a_module_with_only_java_are_not_used(tmp_path):
    workspace = loaded(tmp_path, {"pom.xml": pom("g:a:1"), "target/classes/p/Deleted.class": ""})
    assert workspace.module_of(tmp_path / MAIN).classpath == ()


@pytest.mark.parametrize(
    ("dependency", "files", "advice"),
    [
        ("g:lib:1", {}, "repository does not exist. Run `mvn test-compile` on this machine, or name"),
        ("g:lib:1", {"g/other": ""}, "Run `mvn test-compile`, which downloads"),
        ("g:lib:1", {"g/lib/1/lib-1.pom.lastUpdated": ""}, "then run `mvn -U test-compile`"),
        ("g:lib:1-SNAPSHOT", {}, "run `mvn install` there"),
        ("g:lib:${ci.version}", {}, "-Dname=value in .mvn/maven.config"),
    ],
)
def test_the_advice_suits_the_reason_why_a_jar_is_missing(tmp_path, repositories, dependency, files, advice):
    write_files(repositories.home / ".m2/repository", files) if files else None
    [problem] = loaded(tmp_path, {"pom.xml": pom("g:a:1", dependency)}).problems()
    assert f"cannot find {dependency}. " in problem and advice in problem


def test_what_the_build_has_not_made_yet_is_named_with_its_wrapper(tmp_path):
    files = {"gradlew": "", "build.gradle": GRADLE["build/a"], "src/main/scala/A.scala": ""}
    [problem] = loaded(tmp_path / "a", files).problems()
    assert "the compiled Scala of a, the generated sources of a. Run `." in problem and "gradlew classes`" in problem


def test_imports_that_lead_nowhere_are_named_by_their_likely_cause(tmp_path, jdk):
    imports = ["java.util.*", "static java.util.Map.entry", "java.util.Map.*", "lombok.Data", "com.shop.b.B", "t.T"]
    imports += ["com.shop.api.QOrder", "org.json.JSONArray", "org.json.JSONObject", "static org.hamcrest.Matchers.*"]
    files = {
        "a/pom.xml": pom("g:a:1"),
        f"a/{MAIN}": "package com.shop.a;" + "".join(f"import {name};" for name in imports) + "class A {}",
        "a/src/test/java/t/T.java": "package t; public class T {}",
        "b/pom.xml": pom("g:b:1"),
        "b/src/main/java/com/shop/b/B.java": "package com.shop.b; public class B {}",
    }
    generated, sibling, foreign, tests_only = sorted(loaded(tmp_path, files, jdk).unknown_imports())
    assert "a: these imports are unknown: com.shop.api.QOrder. If the build generates them, run `mvn" in generated
    assert ": com.shop.b.B. The workspace has them" in sibling
    assert ": org.hamcrest.Matchers, org.json.*. No dependency" in foreign
    assert ": t.T. Only the module's tests" in tests_only
    unbuilt = {"a/pom.xml": pom("g:a:1", "g:b:1"), "b/pom.xml": pom("g:b:1", extra=compiler_plugin("", OPENAPI))}
    assert any(
        "org.json.*. They are probably in what" in line for line in loaded(tmp_path, unbuilt, jdk).unknown_imports()
    )
