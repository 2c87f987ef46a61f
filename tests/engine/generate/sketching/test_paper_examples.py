"""The Android examples of Murali et al., from the GED alone. android.jar is fetched from the Debian mirror."""

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.java.syntax import JavaFile
from limner.engine.training.corpus.libraries import fetch_libraries
from limner.engine.training.corpus.manifest import read_manifest
from limner.engine.workspace import Workspace

DIALOG = "android dialog set title message", "void ask(android.content.Context context, String title, String message)"
SAVE = "void save(java.io.File file, String text)"


@pytest.fixture(scope="module")
def ged_with(tmp_path_factory, jdk, compiler):
    def open_project(jars):
        root = tmp_path_factory.mktemp("app")
        (workspace := Workspace([root], jdk, jars)).load()
        workspace.load_method_tables()
        generator = Generator(workspace, compiler)
        generator.without = [source.name for source in generator.sources if source.name != "ged"]

        def first(hint, signature):
            text = f"class Screen {{\n    {signature} throws Exception {{\n        /// {hint}\n    }}\n}}\n"
            found = generator.suggest(JavaFile(text, root / "Screen.java"), text.index("///"), Budget(60)).suggestions
            return "".join(found[0].code.split()) if found else ""

        return first

    return open_project


@pytest.fixture(scope="module")
def first(ged_with):
    (android,) = fetch_libraries([library for library in read_manifest().libraries if library.name == "android"])
    return ged_with(android.jars)


def test_a_dialog_is_built_and_shown(first):
    assert first(*DIALOG) == "newAlertDialog.Builder(context).setTitle(title).setMessage(message).show();"


def test_the_camera_is_set_up_before_its_preview(first):
    code = first("call:startPreview", "void watch(android.view.SurfaceHolder holder)")
    assert code.index("Camera.open(") < code.index(".setPreviewDisplay(holder)") < code.index(".startPreview()")


def test_a_writer_is_buffered_and_closed(first):
    code = first("call:write type:FileWriter", SAVE)
    assert code.startswith("try(") and "newBufferedWriter(newFileWriter(file" in code and ".write(text)" in code


def test_there_is_no_dialog_without_android(ged_with):
    assert not ged_with([])(DIALOG[0], "void ask(String title, String message)")
