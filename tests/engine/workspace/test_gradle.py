import pytest

from tests.engine.workspace.fixtures import jar_names, loaded, managing
from tests.support import write_files

MAIN, TEST = "src/main/java/A.java", "src/test/java/ATest.java"
CATALOG = """
[versions]
lib = "1"
java = "11"
[libraries]
my-lib = { module = "g:lib", version.ref = "lib" }
other_lib = { group = "g", name = "other", version = { strictly = "1" } }
bom = "g:bom:1"
[bundles]
both = ["my-lib", "other-lib"]
[plugins]
boot = { id = "org.springframework.boot", version = "3.2.0" }
"""


@pytest.fixture(autouse=True)
def cache(repositories):
    for name in ("lib:1", "lib:2", "other:1", "deep:1"):
        repositories.install(f"g:{name}", gradle=True)
    repositories.install("g:wide:1", "g:deep:1", "g:other:1 <scope>runtime</scope>", gradle=True)
    for bom in ("g:bom:1", "org.springframework.boot:spring-boot-dependencies:3.2.0"):
        repositories.install(bom, jar=None, gradle=True, extra=managing("g:lib:1"))


def project(root, script, jdk=None):
    files = {"build.gradle": script, "gradle/libs.versions.toml": CATALOG, "gradle.properties": "fromFile = 1\n"}
    return loaded(root, files, jdk)


@pytest.mark.parametrize(
    ("before", "line", "expected"),
    [
        ("", "implementation 'g:lib:1'", "lib-1"),
        ("", 'api("g:lib:1") // api("g:other:1")', "lib-1"),
        ("", "/* api 'g:other:1' */ compileOnly 'g:lib:1@jar'", "lib-1"),
        ("", "implementation 'g:lib:1',\n 'g:other:1'", "lib-1 other-1"),
        ("", 'implementation(\n"g:lib:1",\n"g:other:1"\n)', "lib-1 other-1"),
        ("", "compile group: 'g', name: 'lib', version: '1'", "lib-1"),
        ("", 'implementation(group = "g", name = "lib", version = "1")', "lib-1"),
        ("", '"implementation"("g:lib:1")', "lib-1"),
        ("", 'implementation "g:lib:$fromFile"', "lib-1"),
        ("", 'implementation("g:lib:${property("fromFile")}")', "lib-1"),
        ("def v = '1'", "implementation 'g:lib:' + v", "lib-1"),
        ("ext { v = '1' }", 'implementation "g:lib:${rootProject.ext.v}"', "lib-1"),
        ("ext.versions = [\n lib: '1',\n]", 'implementation "g:lib:$versions.lib"', "lib-1"),
        ("ext.deps = [lib: 'g:lib:1']", "implementation deps.lib", "lib-1"),
        ("ext.deps = [:]\ndeps += ['lib':'g:lib:1']", "implementation deps.lib", "lib-1"),
        ("def both = ['g:lib:1', 'g:other:1']", "implementation both", "lib-1 other-1"),
        ('val v = mapOf("lib" to "1")', 'implementation("g:lib:${v.lib}")', "lib-1"),
        ('val v by extra("1")', 'implementation("g:lib:$v")', "lib-1"),
        ('extra["v"] = "1"', 'implementation("g:lib:${extra["v"]}")', "lib-1"),
        ("", "implementation libs.my.lib", "lib-1"),
        ("", "implementation(libs.bundles.both)", "lib-1 other-1"),
        ("", 'implementation("g:lib:${libs.versions.lib.get()}")', "lib-1"),
        ("", "implementation platform('g:bom:1'); implementation 'g:lib'", "lib-1"),
        ("", 'api(platform(libs.bom))\napi("g:lib")', "lib-1"),
        ("", "constraints { api 'g:lib:1'; api 'g:other:1' }\napi 'g:lib'", "lib-1"),
        ("dependencyManagement { imports { mavenBom 'g:bom:1' } }", "api 'g:lib'", "lib-1"),
        ("plugins { id 'org.springframework.boot' version '3.2.0' }", "api 'g:lib'", "lib-1"),
        ("plugins { alias(libs.plugins.boot) }", "api 'g:lib'", "lib-1"),
        ("", "implementation 'g:lib:+'", "lib-2"),
        ("", "implementation 'g:lib:[1,2)'", "lib-1"),
        ("", "implementation 'g:lib:1.5'", "lib-2"),
        ("", "implementation 'g:wide:1'", "wide-1 deep-1"),
        ("", "implementation('g:wide:1') { exclude module: 'deep' }", "wide-1"),
        ("", 'implementation("g:wide:1") {\n isTransitive = false\n}\napi("g:lib:1")', "lib-1 wide-1"),
        ("", "runtimeOnly 'g:lib:1'; testImplementation 'g:lib:1'; annotationProcessor 'g:lib:1'", ""),
        ("buildscript { dependencies { classpath 'g:lib:1' } }\nurl 'http://{'", "api 'g:other:1'", "other-1"),
    ],
)
def test_ways_to_declare_a_dependency(tmp_path, before, line, expected):
    workspace = project(tmp_path, f"{before}\ndependencies {{\n    {line}\n}}\n")
    assert (jar_names(workspace.module_of(tmp_path / MAIN)), workspace.problems()) == (expected.split(), [])


@pytest.mark.parametrize(
    "script",
    [
        "sourceCompatibility = '11'",
        "sourceCompatibility = 1.11",
        "java { sourceCompatibility = JavaVersion.VERSION_11 }",
        "java.toolchain.languageVersion = JavaLanguageVersion.of(11)",
        "java { toolchain { languageVersion.set(JavaLanguageVersion.of(libs.versions.java.get())) } }",
        "tasks.withType<JavaCompile> { options.release.set(11) }\njava { toolchain { languageVersion = of(21) } }",
        "compileJava { options.release = 11 }\ntasks.register('release') { dependsOn release }",
    ],
)
def test_the_release(tmp_path, jdk, script):
    assert project(tmp_path, script, jdk).module_of(tmp_path / MAIN).release == 11


def test_the_encoding_source_sets_and_local_jars(tmp_path, repositories):
    jars = dict.fromkeys(["libs/a.jar", "libs/a-sources.jar", "vendor/b.jar", "lib/unused.jar"], repositories.EMPTY_JAR)
    write_files(
        tmp_path, jars | {"test/p/Main.java": "package p; class Main {}", "qa/p/Qa.java": "package p; class Qa {}"}
    )
    script = """
    compileJava.options.encoding = 'Cp1251'
    sourceSets { main { java { srcDirs = ['test'] } } }
    sourceSets.test.java.srcDir 'qa'
    dependencies { implementation fileTree(dir: 'libs', include: ['*.jar']); testImplementation files('vendor/b.jar') }
    """
    workspace = project(tmp_path, script)
    main, test = (workspace.module_of(workspace.source_of(name)) for name in ("p.Main", "p.Qa"))
    assert (main.source_roots, jar_names(main), main.encoding) == ((tmp_path / "test",), ["a"], "Cp1251")
    assert (test.source_roots, jar_names(test)) == ((tmp_path / "qa", tmp_path / "test"), ["a", "b"])


@pytest.mark.parametrize("opened", ["", "apps/web"])
def test_a_build_of_many_projects(tmp_path, opened):
    files = {
        "settings.gradle.kts": 'include(":core-api", "util", ":apps:web", "hidden")\n'
        'project(":util").projectDir = file("shared/util")',
        "gradle/libs.versions.toml": CATALOG,
        "gradle/versions.gradle": "ext.deepVersion = '1'",
        "build.gradle": "apply from: 'gradle/versions.gradle'\n"
        'subprojects { dependencies { testImplementation "g:deep:$deepVersion" } }\n'
        "project(':core-api') { dependencies { api project(':util'); implementation project(':hidden') } }",
        "buildSrc/src/main/kotlin/shop.conventions.gradle.kts": 'dependencies { implementation("g:other:1") }',
        "shared/util/util.gradle": "dependencies { api libs.my.lib; implementation 'g:wide:1' }",
        "apps/web/build.gradle.kts": 'plugins { id("shop.conventions") }\n'
        "dependencies { implementation(projects.coreApi); testImplementation(testFixtures(projects.util)) }",
        "core-api/src/main/java/p/Core.java": "package p; class Core {}",
        "hidden/src/main/java/p/Hidden.java": "package p; class Hidden {}",
        "shared/util/src/main/java/p/Util.java": "package p; class Util {}",
        "shared/util/src/test/java/p/Fixture.java": "package p; class Fixture {}",
    }
    workspace = loaded(write_files(tmp_path, files) / opened)
    for file, jars, classes in [
        (MAIN, {"other-1", "lib-1"}, {"Core", "Util"}),
        (TEST, {"other-1", "lib-1", "deep-1"}, {"Core", "Util", "Fixture"}),
    ]:
        assert set(jar_names(workspace.module_of(tmp_path / "apps/web" / file))) == jars
        assert workspace.types(tmp_path / "apps/web" / file).simple_names() == classes
    assert workspace.problems() == []


def test_projects_whose_folders_the_settings_compute(tmp_path):
    files = {
        "settings.gradle": "include 'coreApi', 'app'\nrootProject.children.each { it.projectDir = folderOf(it) }",
        "subprojects/core-api/core-api.gradle": "",
        "subprojects/core-api/src/main/java/p/Core.java": "package p; class Core {}",
        "subprojects/app/app.gradle": "dependencies { api project(':coreApi') }",
    }
    assert "p.Core" in loaded(tmp_path, files).types(tmp_path / "subprojects/app" / MAIN)


def test_what_cannot_be_found_or_understood_is_reported(tmp_path):
    workspace = project(tmp_path, "dependencies { api 'g:absent:1'; api pick(flavour); api 'g:lib:1' }")
    assert jar_names(workspace.module_of(tmp_path / MAIN)) == ["lib-1"]
    assert [problem.partition(": ")[2] for problem in workspace.problems()] == [
        "the dependency `api pick(flavour)` is known only to a running build",
        "g:absent:1 has not been downloaded; build the project once",
    ]


def test_the_highest_version_on_disk_wins_and_brings_its_own_dependencies(tmp_path, repositories):
    repositories.install("g:core:1.9", "g:never-downloaded:1", gradle=True)
    repositories.install("g:core:1.10", "g:lib:2", gradle=True)
    repositories.install("g:addon:1", "g:core:1.10", "g:other:7", gradle=True)
    workspace = project(tmp_path, "dependencies { api 'g:lib:1', 'g:core:1.9', 'g:other:1', 'g:addon:1' }")
    assert jar_names(workspace.module_of(tmp_path / MAIN)) == ["lib-2", "core-1.10", "other-1", "addon-1"]
    assert workspace.problems() == []
