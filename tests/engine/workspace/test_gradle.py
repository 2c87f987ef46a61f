import json

import pytest

from limner.engine.workspace.builds.gradle import platforms
from limner.engine.workspace.builds.maven.profiles import System
from tests.engine.workspace.fixtures import jar_names, loaded, managing, zipped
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
    computed, absent = workspace.problems()
    assert "`api pick(flavour)` is known only to a running build. Add its jars to the `classpath`" in computed
    assert "cannot find g:absent:1. Run `gradle testClasses`" in absent


def test_the_highest_version_on_disk_wins_and_brings_its_own_dependencies(tmp_path, repositories):
    repositories.install("g:core:1.9", "g:never-downloaded:1", gradle=True)
    repositories.install("g:core:1.10", "g:lib:2", gradle=True)
    repositories.install("g:addon:1", "g:core:1.10", "g:other:7", gradle=True)
    workspace = project(tmp_path, "dependencies { api 'g:lib:1', 'g:core:1.9', 'g:other:1', 'g:addon:1' }")
    assert jar_names(workspace.module_of(tmp_path / MAIN)) == ["lib-2", "core-1.10", "other-1", "addon-1"]
    assert workspace.problems() == []


def variant(usage="java-api", *needs, file=None, at=None, **attributes):
    named = {f"org.gradle.{key.replace('_', '.')}": value for key, value in attributes.items()}
    found = {"attributes": {"org.gradle.category": "library", "org.gradle.usage": usage} | named}
    found["dependencies"] = [{"group": "g", "module": name, "version": {"requires": "1"}} for name in needs]
    found["files"] = [{"name": file, "url": "published-under-another-name.jar"}] if file else []
    return found | ({"available-at": {"url": "..", "group": "g", "module": at, "version": "5"}} if at else {})


@pytest.mark.parametrize(
    ("android", "expected"), [("", ["Jvm", "Lib"]), ("android { compileSdk 34 }", ["Android", "Bundled"])]
)
def test_module_metadata_leads_to_the_variant_for_the_platform(tmp_path, repositories, android, expected):
    def publish(name, version, *variants, **files):
        files[f"{name}-{version}.module"] = json.dumps({"formatVersion": "1.1", "variants": variants})
        repositories.install(f"g:{name}:{version}", "g:other:1", jar=None, gradle=True)
        write_files(repositories.home / f".gradle/caches/modules-2/files-2.1/g/{name}/{version}/0a1b", files)

    pointers = [
        variant("kotlin-metadata", file="http-metadata.jar"),
        variant(at="http-android", jvm_environment="android"),
        variant(at="http-jvm", jvm_environment="standard-jvm"),
    ]
    publish("http", 4, variant(file="http-4.jar"))  # considered, and outbid
    publish("http", 5, *pointers)
    for_jvm = [
        variant("java-runtime", "lib", "deep", file="http-jvm-5.jar"),
        variant("java-api", "lib", file="http-jvm-5.jar"),
    ]
    publish("http-jvm", 5, *for_jvm, **{"http-jvm-5.jar": zipped({"Jvm.class": ""})})
    aar = zipped({"classes.jar": zipped({"Android.class": ""}), "libs/more.jar": zipped({"Bundled.class": ""})})
    publish("http-android", 5, variant(file="http-release.aar"), **{"http-release.aar": aar})
    repositories.install("g:lib:1", jar=zipped({"Lib.class": ""}), gradle=True)
    repositories.install("g:client:1", "g:http:5", gradle=True)
    workspace = project(tmp_path, android + "\ndependencies { api 'g:http:4'; api 'g:client:1' }")
    assert sorted(workspace.types(tmp_path / MAIN).simple_names()) == expected
    assert all(jar.suffix == ".jar" for jar in workspace.module_of(tmp_path / MAIN).classpath)
    assert [problem for problem in workspace.problems() if "android.jar" not in problem] == []


def test_included_builds_stand_in_for_modules_and_supply_conventions(tmp_path):
    files = {
        "app/settings.gradle.kts": 'pluginManagement { includeBuild("../logic") }\nincludeBuild("../tools")\n'
        'includeBuild("../fork") { dependencySubstitution { substitute(module("g:other")).using(project(":")) } }',
        "app/build.gradle.kts": 'plugins { id("shop.base") }\n'
        'dependencies { implementation("com.acme:saw:9"); implementation("g:other:1") }',
        "logic/src/main/kotlin/shop.base.gradle.kts": 'dependencies { implementation("g:deep:1") }',
        "tools/settings.gradle": "rootProject.name = 'toolbox'\ninclude 'saw', 'drill'\nincludeBuild '../steel'",
        "tools/build.gradle": "allprojects { group = 'com.acme' }",
        "tools/saw/build.gradle": "dependencies { api 'metal:blade'; api 'g:lib:1'; implementation project(':drill') }",
        "steel/settings.gradle": "rootProject.name = 'blade'",
        "steel/build.gradle": "group 'metal'",
        "fork/build.gradle": "",
    }
    for folder in ("tools/saw", "tools/drill", "steel", "fork"):
        name = folder.rpartition("/")[2].title()
        files[f"{folder}/src/main/java/p/{name}.java"] = f"package p; public class {name} {{}}"
    workspace = loaded(write_files(tmp_path, files) / "app")
    assert workspace.types(tmp_path / "app" / MAIN).simple_names() == {"Saw", "Steel", "Fork"}
    assert jar_names(workspace.module_of(tmp_path / "app" / MAIN)) == ["deep-1", "lib-1"]
    assert workspace.problems() == []


@pytest.mark.parametrize(
    ("script", "chosen"),
    [
        ("android { compileSdkVersion 'android-11' }", "android-11"),
        ("android { compileSdk = libs.versions.java.get().toInt() }", "android-11"),
        ("android { compileSdk { version = release(36) } }", "android-36.1"),
        ("ext.sdk = 9\nandroid { compileSdkVersion(rootProject.ext.sdk) }", "android-9"),
        ("android { namespace = 'shop' }", "android-36.1"),
        ("android { compileSdk = flutter.compileSdkVersion }", "android-36.1"),
    ],
)
def test_android_jar_is_that_of_the_compile_sdk(tmp_path, repositories, script, chosen):
    workspace = project(tmp_path, script)
    assert "cannot find android.jar" in workspace.problems()[0]
    sdk = repositories.home / "my sdk"
    write_files(sdk, {f"platforms/android-{level}/android.jar": repositories.EMPTY_JAR for level in (9, 11, 36.1, "R")})
    write_files(tmp_path, {"local.properties": "sdk.dir=" + str(sdk).replace("\\", "\\\\").replace(" ", "\\ ")})
    workspace.refresh_unwatched()
    module = workspace.module_of(tmp_path / MAIN)
    assert ([jar.parent.name for jar in module.classpath], module.release, workspace.problems()) == ([chosen], 8, [])


def test_javafxs_plug_in(tmp_path, repositories, monkeypatch):
    monkeypatch.setattr(platforms, "this_system", lambda: System("mac os x", "aarch64", "1"))
    names = [f"javafx-{name}-21-mac-aarch64" for name in ("controls", "graphics", "base", "fxml")]
    for name in names:
        folder = repositories.home / ".gradle/caches/modules-2/files-2.1/org.openjfx" / name.partition("-21")[0]
        write_files(folder, {f"21/0a/{name}.jar": repositories.EMPTY_JAR})
    script = "version = '1'\njavafx {\n version = '21'\n modules = ['javafx.controls', 'javafx.fxml']\n}\n"
    workspace = project(tmp_path, script + 'dependencies { api "g:lib:$version" }')
    assert (jar_names(workspace.module_of(tmp_path / MAIN)), workspace.problems()) == (["lib-1", *names], [])


@pytest.mark.parametrize(
    ("script", "is_preview"),
    [
        ("tasks.withType(JavaCompile).configureEach { options.compilerArgs += ['--enable-preview'] }", True),
        ('tasks.withType<Test> { jvmArgs("--enable-preview") }', False),
    ],
)
def test_preview_features(tmp_path, jdk, script, is_preview):
    assert project(tmp_path, script, jdk).module_of(tmp_path / MAIN).is_preview == is_preview


def test_a_librarys_test_fixtures(tmp_path, repositories):
    folder = repositories.home / ".gradle/caches/modules-2/files-2.1/g/lib/1/0a"
    write_files(folder, {"lib-1-test-fixtures.jar": repositories.EMPTY_JAR})
    workspace = project(tmp_path, "dependencies { testImplementation(testFixtures(libs.my.lib)) }")
    assert jar_names(workspace.module_of(tmp_path / TEST)) == ["lib-1-test-fixtures", "lib-1"]
