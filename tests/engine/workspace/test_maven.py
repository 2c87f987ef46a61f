import pytest

from limner.engine.budget import Budget
from limner.engine.java.javac.compiler import CompileOptions
from limner.engine.java.syntax import JavaFile, walk
from limner.engine.java.text import Edit
from limner.engine.workspace import Workspace
from limner.engine.workspace.builds.maven import profiles
from limner.engine.workspace.builds.maven.profiles import System, this_system
from tests.engine.workspace.fixtures import debian_jar, jar_names, listed, loaded, managing, pom
from tests.support import write_files

MAIN, TEST = "src/main/java/A.java", "src/test/java/ATest.java"
PARENT = "<packaging>pom</packaging>"
IMPORTED = "<type>pom</type><scope>import</scope>"


def scope(name):
    return f"<scope>{name}</scope>"


def properties(**values):
    inside = "".join(f"<{key.replace('_', '.')}>{value}</{key.replace('_', '.')}>" for key, value in values.items())
    return f"<properties>{inside}</properties>"


def compiler_plugin(configuration, name="maven-compiler-plugin"):
    plugin = f"<artifactId>{name}</artifactId><configuration>{configuration}</configuration>"
    return f"<build><plugins><plugin>{plugin}</plugin></plugins></build>"


def classpath(root, project, file=MAIN):
    workspace = loaded(root, {"pom.xml": project})
    assert workspace.problems() == []
    return jar_names(workspace.module_of(root / file))


@pytest.fixture
def shop(tmp_path, repositories):
    guava = debian_jar("guava.jar", "libguava-java").read_bytes()
    lang = debian_jar("commons-lang3.jar", "libcommons-lang3-java").read_bytes()
    repositories.install("com.google.guava:guava:31.1-jre", jar=guava)
    repositories.install("org.apache.commons:commons-lang3:3.12.0", jar=lang)
    parent = PARENT + "<modules><module>core</module><module>app</module></modules>"
    parent += properties(guava_version="31.1-jre", maven_compiler_release=11, project_build_sourceEncoding="ISO-8859-2")
    parent += managing("com.google.guava:guava:${guava.version}", "org.apache.commons:commons-lang3:3.12.0")
    return write_files(
        tmp_path,
        {
            "pom.xml": pom("shop:parent:1", extra=parent),
            "core/pom.xml": pom(":core", "com.google.guava:guava", parent="shop:parent:1"),
            "core/src/main/java/core/Stock.java": "package core; import com.google.common.collect.*; /* Łódź */"
            "public class Stock { public ImmutableList<String> items() { return null; } }".encode("iso-8859-2"),
            "core/src/test/java/core/StockTest.java": "package core; public class StockTest {}",
            "app/pom.xml": pom(
                ":app", "shop:core:${project.version}", "org.apache.commons:commons-lang3", parent="shop:parent:1"
            ),
            "app/src/main/java/app/Till.java": "package app; import core.Stock; import org.apache.commons.lang3.*;"
            "class Till { void show(Stock stock) { StringUtils.capitalize(stock.items().reverse().get(0)); } }",
        },
    )


@pytest.mark.parametrize("opened", ["", "app", "app/src/main/java"])
def test_a_module_sees_its_sibling_and_real_jars_wherever_the_project_is_opened(shop, jdk, opened):
    workspace = loaded(shop / opened, jdk=jdk)
    till = shop / "app/src/main/java/app/Till.java"
    module = workspace.module_of(till)
    assert module.source_roots == (shop / "app/src/main/java", shop / "core/src/main/java")
    assert (jar_names(module), module.release) == (["guava-31.1-jre", "commons-lang3-3.12.0"], 11)
    resolver = workspace.resolver(file := JavaFile(workspace.read(till), till))
    calls = [resolver.method_of(node) for node in walk(file.root) if node.type == "method_invocation"]
    assert [call.owner.rpartition(".")[2] for call in calls] == ["StringUtils", "List", "ImmutableList", "Stock"]
    assert "core.StockTest" not in workspace.types(till)
    assert "Łódź" in workspace.read(workspace.source_of("core.Stock"))
    assert len(workspace.files()) == (1 if opened else 3) and workspace.problems() == []


def test_javac_agrees_with_what_a_module_can_see(shop, jdk, compiler):
    workspace = loaded(shop, jdk=jdk)
    for name, expected in {"app/Till": [True, True, False], "core/Stock": [True, False, False]}.items():
        path = shop / name.partition("/")[0] / f"src/main/java/{name}.java"
        file = JavaFile(workspace.read(path), path)
        values = ["new core.Stock().items().reverse()", "org.apache.commons.lang3.StringUtils.EMPTY", '"".indent(1)']
        edits = [[Edit(len(file.text) - 1, len(file.text) - 1, f"Object it = {value};")] for value in values]
        verdicts = compiler.check(file, edits, CompileOptions(*workspace.module_of(path)), Budget(60))
        assert [verdict.ok for verdict in verdicts] == expected


def test_a_lone_file_has_the_jars_and_roots_of_its_project(shop, jdk):
    module = Workspace([], jdk).module_of(shop / "app/src/main/java/app/Till.java")
    assert jar_names(module) == ["guava-31.1-jre", "commons-lang3-3.12.0"]
    assert module.source_roots == (shop / "app/src/main/java", shop / "core/src/main/java")


def test_scopes_optional_dependencies_and_exclusions(tmp_path, repositories):
    for name in ("deep", "banned", "optional", "runtime", "provided", "junit", "servlet", "driver"):
        repositories.install(f"g:{name}:1")
    repositories.install("g:middle:1", "g:deep:1", "g:banned:1", "g:lib:1")
    indirect = [
        "g:optional:1 <optional>true</optional>",
        *(f"g:{name}:1 {scope(name)}" for name in ("runtime", "provided")),
    ]
    repositories.install("g:lib:1", "g:middle:1", *indirect)
    exclusion = "<exclusions><exclusion><groupId>*</groupId><artifactId>banned</artifactId></exclusion></exclusions>"
    direct = [f"g:junit:1 {scope('test')}", f"g:servlet:1 {scope('provided')}", f"g:driver:1 {scope('runtime')}"]
    project = pom("g:app:1", f"g:lib:1 {exclusion}", *direct)
    assert classpath(tmp_path, project) == ["lib-1", "middle-1", "deep-1", "servlet-1"]
    assert set(classpath(tmp_path, project, TEST)) - set(classpath(tmp_path, project)) == {
        "junit-1",
        "driver-1",
        "runtime-1",
    }


def test_the_nearest_version_wins_unless_the_project_manages_it(tmp_path, repositories):
    for version in "123":
        repositories.install(f"g:log:{version}")
    repositories.install("g:far:1", "g:near:1")
    repositories.install("g:near:1", "g:log:1")
    repositories.install("g:other:1", "g:log:2")
    assert "log-2" in classpath(tmp_path, pom("g:app:1", "g:far:1", "g:other:1"))
    assert "log-3" in classpath(tmp_path, pom("g:app:1", "g:far:1", "g:other:1", extra=managing("g:log:3")))


def test_a_published_parent_and_its_bom_follow_the_childs_properties(tmp_path, repositories):
    repositories.install("g:json:2")
    repositories.install(
        "g:bom:2", jar=None, extra=PARENT + managing("g:json:${project.version}", f"g:bom:2 {IMPORTED}")
    )
    inherited = properties(bom_version=1) + managing(f"g:bom:${{bom.version}} {IMPORTED}")
    repositories.install("g:starter:1", jar=None, extra=PARENT + inherited)
    assert classpath(tmp_path, pom(":app", "g:json", parent="g:starter:1", extra=properties(bom_version=2))) == [
        "json-2"
    ]


@pytest.mark.parametrize(
    ("wanted", "chosen"), [("[1.0,2.0)", "2.0-rc1"), ("(,1.10]", "1.10"), ("[1.9]", "1.9"), ("RELEASE", "2.0.0.Final")]
)
def test_a_range_takes_the_newest_version_on_disk(tmp_path, repositories, wanted, chosen):
    for version in ("1.9", "1.10", "2.0-rc1", "2.0.0.Final"):
        repositories.install(f"g:lib:{version}")
    assert classpath(tmp_path, pom("g:app:1", f"g:lib:{wanted}")) == [f"lib-{chosen}"]


def test_relocations_system_paths_and_another_repository(tmp_path, repositories):
    moved = "<distributionManagement><relocation><artifactId>new</artifactId></relocation></distributionManagement>"
    repositories.install("g:old:1", jar=None, extra=moved)
    repositories.install("g:new:1")
    (repositories.home / ".m2/repository").rename(repositories.home / "moved")
    settings = "<settings><localRepository>${user.home}/moved</localRepository></settings>"
    write_files(repositories.home, {".m2/settings.xml": settings})
    write_files(tmp_path, {"lib/vendor.jar": repositories.EMPTY_JAR, "lib/unused.jar": repositories.EMPTY_JAR})
    system = f"g:vendor:1 {scope('system')}<systemPath>${{basedir}}/lib/vendor.jar</systemPath>"
    assert classpath(tmp_path, pom("g:app:1", "g:old:1", system)) == ["new-1", "vendor"]


@pytest.mark.parametrize(
    ("activation", "is_active"),
    [
        ("<activeByDefault>true</activeByDefault>", True),
        ("<jdk>[11,)</jdk>", True),
        ("<jdk>[1.8,9)</jdk>", False),
        ("<jdk>!1.8</jdk>", True),
        ("<property><name>!skip</name></property>", True),
        ("<property><name>ci</name></property>", False),
        ("<file><exists>${basedir}/pom.xml</exists></file>", True),
        ("<property><name>env.HOME</name></property>", True),
        ("<property><name>mode</name><value>!fast</value></property>", True),
        (f"<os><name>{this_system().name.upper()}</name><arch>!sparc</arch></os>", True),
        ("<os><family>os/400</family></os>", False),
        ("", False),
    ],
)
def test_profiles(tmp_path, repositories, activation, is_active):
    repositories.install("g:lib:1")
    profile = f"<profiles><profile><activation>{activation}</activation>{listed('g:lib:1')}</profile></profiles>"
    assert classpath(tmp_path, pom("g:app:1", extra=profile)) == (["lib-1"] if is_active else [])


@pytest.mark.parametrize(
    ("extra", "release"),
    [
        ("", None),
        (properties(maven_compiler_source="1.8"), 8),
        (properties(maven_compiler_source="1.6"), 8),
        (properties(java_version=11), 11),
        (properties(maven_compiler_source=8, level=15) + compiler_plugin("<release>${level}</release>"), 15),
        (compiler_plugin("<source>${undefined}</source>"), None),
    ],
)
def test_the_release(tmp_path, jdk, extra, release):
    assert loaded(tmp_path, {"pom.xml": pom("g:app:1", extra=extra)}, jdk).module_of(tmp_path / MAIN).release == release


def test_a_release_or_an_encoding_that_cannot_be_had_is_reported(tmp_path, jdk):
    extra = compiler_plugin("<release>99</release><encoding>Klingon</encoding>")
    workspace = loaded(tmp_path, {"pom.xml": pom("g:app:1", extra=extra)}, jdk)
    assert workspace.module_of(tmp_path / MAIN)[2:4] == (jdk.version, "UTF-8")
    assert ["Java 99" in workspace.problems()[0], "Klingon" in workspace.problems()[1]] == [True, True]


def test_tests_can_use_another_modules_test_jar(tmp_path):
    files = {
        "a/pom.xml": pom("g:a:1", extra="<build><testSourceDirectory>checks</testSourceDirectory></build>"),
        "a/checks/a/Fixture.java": "package a; public class Fixture {}",
        "b/pom.xml": pom("g:b:1", "g:a:1", f"g:a:1 <type>test-jar</type>{scope('test')}"),
    }
    workspace = loaded(tmp_path, files)
    assert ["a.Fixture" in workspace.types(tmp_path / "b" / file) for file in (MAIN, TEST)] == [False, True]


def test_a_missing_jar_is_reported_once_and_picked_up_when_it_arrives(tmp_path, repositories, jdk):
    files = {f"{name}/pom.xml": pom(f"g:{name}:1", "g:lib:1") for name in "abcd"}
    workspace = loaded(tmp_path, files, jdk)
    [problem] = workspace.problems()
    assert problem.startswith("a, b, c and 1 more: cannot find g:lib:1. ") and "Run `mvn test-compile`" in problem
    assert "java.util.List" in workspace.types(tmp_path / "a" / MAIN)
    for jar in (None, repositories.EMPTY_JAR):  # the POM comes first
        repositories.install("g:lib:1", jar=jar)
        workspace.refresh_unwatched()
    assert workspace.problems() == [] and jar_names(workspace.module_of(tmp_path / "a" / MAIN)) == ["lib-1"]
    write_files(tmp_path, {"a/pom.xml": pom("g:a:1")})
    workspace.refresh([tmp_path / "a/pom.xml"])
    assert workspace.module_of(tmp_path / "a" / MAIN).classpath == ()


def test_modules_in_different_workspace_folders_see_each_other(tmp_path):
    files = {
        "a/pom.xml": pom("g:a:1"),
        "a/src/main/java/a/A.java": "package a; class A {}",
        "b/pom.xml": pom("g:b:1", "g:a:1"),
    }
    write_files(tmp_path, files | {"b/src/main/java/b/B.java": "package b; class B {}"})
    workspace = Workspace([tmp_path / "a", tmp_path / "b"], None)
    workspace.load()
    assert "a.A" in workspace.types(tmp_path / "b" / MAIN) and "b.B" not in workspace.types(tmp_path / "a" / MAIN)


def test_the_global_settings_name_the_repository_unless_the_user_or_an_option_does(tmp_path, repositories, monkeypatch):
    def settings(name):
        return f"<settings><localRepository>${{user.home}}/{name}</localRepository></settings>"

    home = repositories.home
    write_files(home, {f"{name}/g/lib/1/lib-1.jar": repositories.EMPTY_JAR for name in ("global", "user", "an option")})
    write_files(home, {"maven/bin/mvn": "", "maven/conf/settings.xml": settings("global"), "bin/.keep": ""})
    (home / "maven/bin/mvn").chmod(0o755)
    (home / "bin/mvn").symlink_to(home / "maven/bin/mvn")
    monkeypatch.setenv("PATH", str(home / "bin"))
    workspace = loaded(tmp_path, {"pom.xml": pom("g:app:1", "g:lib:1"), ".mvn/jvm.config": ""})
    for folder, name, text, expected in [
        (home, "unrelated", "", "global"),
        (home, ".m2/settings.xml", settings("user"), "user"),
        (tmp_path, ".mvn/maven.config", f'-B -Dmaven.repo.local="{home}/an option"', "an option"),
    ]:
        write_files(folder, {name: text})
        workspace.refresh_unwatched()
        assert workspace.module_of(tmp_path / MAIN).classpath == (home / expected / "g/lib/1/lib-1.jar",)


def test_profiles_that_the_settings_or_the_options_choose(tmp_path, repositories):
    for name in "abc":
        repositories.install(f"g:{name}:2")
    chosen = f"<profiles><profile><id>a</id>{properties(v=2)}</profile></profiles>"
    chosen += "<activeProfiles><activeProfile>a</activeProfile><activeProfile>c</activeProfile></activeProfiles>"
    write_files(repositories.home, {".m2/settings.xml": f"<settings>{chosen}</settings>"})
    write_files(tmp_path, {".mvn/maven.config": "-Pb,!c"})
    offered = "".join(f"<profile><id>{name}</id>{listed(f'g:{name}:${{v}}')}</profile>" for name in "abc")
    project = pom("g:app:1", extra=properties(v=1) + f"<profiles>{offered}</profiles>")
    assert classpath(tmp_path, project) == ["a-2", "b-2"]


@pytest.mark.parametrize(
    ("system", "classifier"),
    [(("linux", "amd64"), "linux"), (("mac os x", "aarch64"), "mac-aarch64"), (("windows 11", "amd64"), "win")],
)
def test_javafx_has_its_classes_in_the_jar_for_the_system(tmp_path, repositories, monkeypatch, system, classifier):
    monkeypatch.setattr(profiles, "this_system", lambda: System(*system, "1"))
    conditions = {
        "linux": "<name>linux</name><arch>amd64</arch>",
        "mac": "<name>mac os x</name><arch>x86_64</arch>",
        "mac-aarch64": "<name>mac os x</name><arch>aarch64</arch>",
        "win": "<family>windows</family>",
    }
    offered = "".join(
        f"<profile><activation><os>{condition}</os></activation>{properties(javafx_platform=name)}</profile>"
        for name, condition in conditions.items()
    )
    repositories.install("fx:javafx:21", jar=None, extra=f"{PARENT}<profiles>{offered}</profiles>")
    repositories.install("fx:base:21", "fx:base:21 <classifier>${javafx.platform}</classifier>", parent="fx:javafx:21")
    write_files(repositories.home, {f".m2/repository/fx/base/21/base-21-{classifier}.jar": repositories.EMPTY_JAR})
    assert classpath(tmp_path, pom("g:app:1", "fx:base:21")) == ["base-21", f"base-21-{classifier}"]


@pytest.mark.parametrize(
    ("extra", "is_preview"),
    [
        (compiler_plugin("<compilerArgs><arg>--enable-preview</arg></compilerArgs>"), True),
        (compiler_plugin("<enablePreview>true</enablePreview>"), True),
        (properties(maven_compiler_enablePreview="true"), True),
        (compiler_plugin("<argLine>--enable-preview</argLine>", "maven-surefire-plugin"), False),
    ],
)
def test_preview_features(tmp_path, jdk, extra, is_preview):
    assert (
        loaded(tmp_path, {"pom.xml": pom("g:a:1", extra=extra)}, jdk).module_of(tmp_path / MAIN).is_preview
        == is_preview
    )


def test_a_range_overrules_the_nearest_version_but_not_its_scope(tmp_path, repositories):
    for version in "12":
        repositories.install(f"g:log:{version}")
    repositories.install("g:picky:1", "g:log:[2,3)")
    project = pom("g:app:1", "g:picky:1", f"g:log:1 {scope('test')}")
    assert [classpath(tmp_path, project, file) for file in (MAIN, TEST)] == [["picky-1"], ["picky-1", "log-2"]]
