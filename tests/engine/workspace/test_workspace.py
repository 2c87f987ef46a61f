import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.java.javac.compiler import CompileOptions
from limner.engine.java.syntax import JavaFile, walk
from limner.engine.java.text import Edit
from limner.engine.workspace import Workspace, outlines
from tests.engine.workspace.fixtures import debian_jar, loaded, mutations, pom
from tests.support import write_files

CART = "package shop; public class Cart { public int size() { return 0; } }"
TILL = "package shop; class Till { Object total(Cart cart) { return cart.size(); } }"
SHOP = {"src/shop/Cart.java": CART, "src/shop/Till.java": TILL}


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files read from disk for indexing."""
    names, read = [], outlines.read_source
    monkeypatch.setattr(outlines, "read_source", lambda path, encoding: names.append(path.stem) or read(path, encoding))
    return names


def stems(workspace):
    return sorted(path.stem for path in workspace.files())


def call_type(workspace, text, path):
    file = JavaFile(text, path)
    return str(workspace.resolver(file).type_of(next(n for n in walk(file.root) if n.type == "method_invocation")))


def test_editing_a_body_keeps_the_index_and_editing_a_signature_renews_it(tmp_path, jdk):
    workspace = loaded(tmp_path, SHOP, jdk)
    cart, till = workspace.files()
    before = workspace.types(till)
    workspace.update(cart, CART.replace("return 0", "return 1 + 1"))
    assert workspace.types(till) is before
    cart.write_text(CART.replace("return 0", "return 2"))
    workspace.refresh([cart])
    assert workspace.types(till) is before
    workspace.update(cart, CART.replace("int", "long"))
    assert call_type(workspace, TILL, till) == "long"
    workspace.update(cart, None)
    assert call_type(workspace, TILL, till) == "int" and "return 2" in workspace.read(cart)


@pytest.mark.parametrize("typed", ["return Math.", "if (true) {", 'return "', "/* "])
def test_a_half_typed_body_hides_nothing_from_other_files(tmp_path, typed):
    text = CART.replace("{ public", "{ void first() { } public")
    workspace = loaded(tmp_path, SHOP | {"src/shop/Cart.java": text})
    cart, till = workspace.files()
    workspace.update(cart, text.replace("{ }", f"{{ {typed} }}"))
    assert call_type(workspace, TILL, till) == "int"


def test_a_signature_edit_reaches_the_tests_and_the_nearest_twin_wins(tmp_path):
    files = {f"{root}/shop/Cart.java": CART for root in ("one/src", "two/src")} | {"test/shop/Till.java": TILL}
    workspace = loaded(tmp_path, files)
    one, till, two = workspace.files()
    assert [call_type(workspace, TILL, path) for path in (till, two.with_name("Till.java"))] == ["int", "int"]
    workspace.update(one, CART.replace("int", "long"))
    assert [call_type(workspace, TILL, path) for path in (till, two.with_name("Till.java"))] == ["long", "int"]
    assert "shop.Till" not in workspace.types(one)


def test_method_tables_list_who_declares_each_name(tmp_path, jdk):
    lang = debian_jar("commons-lang3.jar", "libcommons-lang3-java")
    for _ in ("cold", "warm"):
        workspace = loaded(tmp_path, SHOP, jdk, classpath=[lang])
        assert workspace.method_tables() == [{"size": ("shop.Cart",), "total": ("shop.Till",)}]
        workspace.load_method_tables()
        _, jar, platform = before = workspace.method_tables()
        assert jar["abbreviateMiddle"] == ("org.apache.commons.lang3.StringUtils",)
        assert (
            "java.io.BufferedReader" in platform["readLine"]
            and "java.lang.AbstractStringBuilder" not in platform["append"]
        )
        assert not {"new", "<init>"} & platform.keys() and "java.lang.Object" not in platform["clone"]
    workspace.update(workspace.files()[0], CART.replace("size", "count"))
    after = workspace.method_tables()
    assert "count" in after[0] and [old is new for old, new in zip(before, after)] == [False, True, True]


def test_an_unsaved_file_comes_and_goes(tmp_path):
    workspace = loaded(tmp_path, SHOP)
    workspace.update(path := tmp_path / "src/shop/Bag.java", "package shop; class Bag {}")
    assert workspace.source_of("shop.Bag") == path and stems(workspace) == ["Bag", "Cart", "Till"]
    workspace.update(path, None)
    assert workspace.source_of("shop.Bag") is None and stems(workspace) == ["Cart", "Till"]


def test_a_buffer_without_a_path_sees_the_project_or_only_the_jdk(tmp_path, jdk):
    assert call_type(loaded(tmp_path, SHOP, jdk), TILL, None) == "int"
    assert call_type(Workspace([], jdk), 'class A { int n = "".length(); }', None) == "int"
    assert Workspace([], jdk).module_of(None).source_roots == ()


def test_a_lone_file_sees_its_folder_and_what_it_imports(tmp_path, jdk):
    main = "package app; import shop.Cart; class Main { Object n = new Cart().size(); }"
    others = {
        "src/app/Main.java": main,
        "src/app/Near.java": "package app; class Near {}",
        "src/far/Far.java": "class Far {}",
    }
    write_files(tmp_path, SHOP | others)
    workspace, path = Workspace([], jdk), tmp_path / "src/app/Main.java"
    assert call_type(workspace, main, path) == "int"
    assert "app.Near" in workspace.types(path) and "Far" not in workspace.types(path)
    assert workspace.module_of(path).source_roots == (tmp_path / "src",) and workspace.files() == []
    (tmp_path / "src/app/Near.java").unlink()
    assert "app.Near" not in workspace.types(path)


def test_files_without_a_package_see_only_their_own_folder(tmp_path):
    workspace = loaded(tmp_path, {"day1/Main.java": "class Main {} class One {}", "day2/Main.java": "class Main {}"})
    assert [workspace.types(path).simple_names() for path in workspace.files()] == [{"Main", "One"}, {"Main"}]


def test_a_messy_folder_is_indexed_and_left_untouched(tmp_path):
    root = tmp_path / "my projé 100% [a]"
    files = {
        "src/Latin.java": "class Latin { /** Größe. */ int size; }".encode("latin-1"),
        "src/Marked.java": "class Marked {}".encode("utf-8-sig"),
        "src/Empty.java": "",
        "src/Binary.java": bytes(range(256)) * 9,
        "src/Folder.java/Inside.java": "class Inside {}",
        "src/Deep.java": "class Deep { String f(String s) { return s" + " + s" * 5000 + "; } }",
        "src/Huge.java": bytes(3 << 20),
        os.fsdecode(b"src/Odd\xff.java"): "class Odd {}",
        "d/" * 70 + "Buried.java": "class Buried {}",
    }
    write_files(root, files)
    write_files(tmp_path, {"outside/Linked.java": "class Linked {}", "Private.java": "class Private {}"})
    links = {"loop": root, "up": tmp_path, "self": "self", "Gone.java": "missing", "linked": tmp_path / "outside"}
    for name, target in links.items():
        (root / "src" / name).symlink_to(target)
    (root / "alias").symlink_to(root / "src")
    os.mkfifo(root / "src/Pipe.java")
    before = list(os.walk(root))
    for workspace in (loaded(root), loaded(root)):
        assert stems(workspace) == ["Binary", "Deep", "Empty", "Inside", "Latin", "Linked", "Marked", "Odd\udcff"]
        assert workspace.source_of("Marked") == root / "src/Marked.java"
        assert "size" in workspace.types(root / "src/New.java").find("Latin").fields
        causes = ["more than 64 folders deep", "Huge.java is larger than 2 MB", "Pipe.java is not a file"]
        causes += ["Binary.java is not valid utf-8", "Latin.java is not valid utf-8"]
        assert [sum(cause in problem for problem in workspace.problems()) for cause in causes] == [1] * 5
        assert len(workspace.problems()) == 5
    assert list(os.walk(root)) == before


def test_an_unreadable_folder_is_reported(tmp_path, monkeypatch):
    def refuse(path):  # permissions do not stop root
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    scandir = os.scandir
    write_files(tmp_path, SHOP | {"locked/A.java": ""})
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", refuse)
        workspace = loaded(tmp_path)
    assert stems(workspace) == ["Cart", "Till"]
    assert workspace.problems() == [f"{tmp_path / 'locked'} cannot be read: Permission denied"]


def test_ignored_folders_are_skipped_and_generated_code_gives_only_types(tmp_path):
    names = {
        "src/main/java/p/target": "InPackage",
        "src/main/resources": "Template",
        "target/generated-sources/proto/p": "Generated",
        "target/classes/p": "Copied",
        "scratch": "Ignored",
        "tools": "Tool",
        "tools/keep": "OldKept",
        "tools/drop": "OldDropped",
        "node_modules/x": "Foreign",
        ".history": "Backup",
    }
    files = {f"{folder}/{name}.java": f"package p; class {name} {{}}" for folder, name in names.items()}
    rules = {".gitignore": "target/\n/scratch\nOld*.java\n!\n[z-a]\n", "tools/keep/.gitignore": "!OldKept.java"}
    workspace = loaded(tmp_path, files | rules | {"pom.xml": pom("g:a:1")})
    assert stems(workspace) == ["InPackage", "OldKept", "Tool"]
    assert workspace.types(tmp_path / "src/main/java/A.java").simple_names() == {*stems(workspace), "Generated"}


def test_a_folder_opened_through_a_link_knows_its_files_by_both_names(tmp_path):
    (tmp_path / "link").symlink_to(write_files(tmp_path / "real", SHOP))
    workspace = loaded(tmp_path / "link")
    workspace.update(tmp_path / "real/src/shop/Cart.java", CART.replace("int", "long"))
    assert call_type(workspace, TILL, tmp_path / "link/src/shop/Till.java") == "long" and len(workspace.files()) == 2


@pytest.mark.parametrize("told", [None, ["src"]])
def test_a_branch_switch_reads_only_what_changed(tmp_path, parsed, told):
    def branch(numbers):
        return {f"src/p{n % 9}/C{n}.java": f"package p{n % 9}; class C{n} {{}}" for n in numbers}

    workspace, heard = loaded(tmp_path, branch(range(1500))), []
    workspace.subscribe(heard.append)
    for name in branch(range(1000)):
        (tmp_path / name).unlink()
    write_files(tmp_path, branch(range(1500, 2500)))
    parsed.clear()
    for _ in range(2):
        workspace.refresh(told and [tmp_path / name for name in told])
    assert (len(parsed), len(heard)) == (1000, 2000)
    assert workspace.types(None).simple_names() == {f"C{n}" for n in range(1000, 2500)}


def test_a_restart_reads_only_what_changed(tmp_path, parsed):
    first = loaded(tmp_path, SHOP | {"src/shop/Old.java": "package shop; class Old {}"})
    (tmp_path / "src/shop/Old.java").unlink()
    parsed.clear()
    second = loaded(tmp_path, {"src/shop/Till.java": TILL.replace("total", "sum")})
    assert parsed == ["Till"] and second.source_of("shop.Old") is None
    assert second.types(None).find("shop.Cart") == first.types(None).find("shop.Cart")


def test_a_damaged_or_unusable_cache_is_bypassed(tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(cache := tmp_path / "cache"))
    expected = loaded(tmp_path / "shop", SHOP).types(None).find("shop.Cart")
    [entry] = cache.glob("outlines/*")
    for damaged in mutations(entry.read_bytes(), 20):
        entry.write_bytes(damaged)
        assert loaded(tmp_path / "shop").types(None).find("shop.Cart") == expected
    shutil.rmtree(cache)
    cache.write_text("a file where the folder should be")
    workspace = loaded(tmp_path / "shop", {"src/shop/Tag.java": "package shop; @lombok.Data class Tag { int id; }"})
    assert "getId" in workspace.types(None).find("shop.Tag").methods


def test_a_load_that_was_cut_short_goes_on_where_it_stopped(tmp_path, parsed):
    write_files(tmp_path, {f"C{n}.java": f"class C{n} {{}}" for n in range(250)})
    workspace = Workspace([tmp_path], None)
    workspace.load(Budget(0))
    assert workspace.files() == []
    budget = Budget()
    with pytest.raises(CancelledError):
        Workspace([tmp_path], None).load(budget, lambda _, fraction: fraction and budget.cancelled.set())
    assert len(loaded(tmp_path).files()) == len(parsed) == 250
    workspace.refresh()
    assert len(workspace.files()) == 250


def test_requests_are_answered_while_it_loads(tmp_path, jdk):
    write_files(tmp_path, SHOP)
    workspace, is_loading, may_go_on = Workspace([tmp_path], jdk), threading.Event(), threading.Event()

    def pause(message, _):
        if message == "Indexing sources":
            is_loading.set()
            may_go_on.wait()

    with ThreadPoolExecutor() as pool:
        loading = pool.submit(workspace.load, Budget(), pause)
        is_loading.wait()
        try:
            assert call_type(workspace, 'class A { int n = "".length(); }', tmp_path / "src/shop/A.java") == "int"
        finally:
            may_go_on.set()
        loading.result()
    assert call_type(workspace, TILL, tmp_path / "src/shop/Till.java") == "int"


def test_threads_and_servers_share_safely(tmp_path):
    write_files(tmp_path, SHOP)
    workspaces, cart = [Workspace([tmp_path], None) for _ in range(2)], tmp_path / "src/shop/Cart.java"

    def work(number):
        workspace = workspaces[number % 2]
        workspace.refresh()
        workspace.update(cart, CART.replace("int", "long") if number % 3 else None)
        return call_type(workspace, TILL, cart.with_name("Till.java"))

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(200))) <= {"int", "long"}


def test_the_index_and_javac_see_lomboks_members(tmp_path, jdk, compiler):
    def accepted():
        at = TILL.index("return")
        edits = [[Edit(at, at, f"cart.{call};")] for call in ("setSize(1)", "setColour(1)")]
        options = CompileOptions(*workspace.module_of(till))
        return [verdict.ok for verdict in compiler.check(JavaFile(TILL, till), edits, options, Budget(60))]

    cart = "package shop; import lombok.Data; @Data public class Cart { private int size; }"
    loaded(tmp_path, SHOP | {"src/shop/Cart.java": cart, "src/shop/Tag.java": cart.replace("Cart", "Tag")})
    workspace, till = loaded(tmp_path, jdk=jdk), tmp_path / "src/shop/Till.java"
    assert call_type(workspace, TILL.replace("size()", "getSize()"), till) == "int"
    assert call_type(workspace, cart.replace("; }", "; int n = getSize(); }"), till.with_name("Cart.java")) == "int"
    assert accepted() == [True, False]
    write_files(tmp_path, {"src/shop/Cart.java": CART})
    workspace.refresh()
    assert accepted() == [False, False]


def test_no_secret_reaches_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(cache := tmp_path / "cache"))
    login = '@lombok.Data @Source(password = "swordfish") class Login { String secret = "swordfish"; }'
    loaded(tmp_path / "shop", {"Login.java": login})
    stored = [path.read_bytes() for path in cache.rglob("*") if path.is_file()]
    assert any(b"getSecret() {" in content for content in stored)
    assert not any(b"swordfish" in content for content in stored)
