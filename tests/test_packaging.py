"""The wheel, unpacked outside the checkout and run as a user without torch would run it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# `-ES` leaves out PYTHONPATH and the editable install's finder, so only the wheel can supply `limner`.
PROGRAM = """
import sys
sys.path += sys.argv[1:3]
sys.modules["torch"] = sys.modules["huggingface_hub"] = None
from limner.server import cli
assert cli.__file__.startswith(sys.argv[1])
sys.exit(cli.main(sys.argv[3:]))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in ("engine", "server", "data"):
        shutil.copytree(ROOT / name, folder / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        archive.extractall(folder / "installed")
    return folder / "installed"


def test_the_wheel_holds_every_source_and_data_file(wheel):
    files = [path.relative_to(ROOT) for name in ("engine", "server", "data") for path in (ROOT / name).rglob("*.*")]
    assert [path for path in files if path.suffix != ".pyc" and not (wheel / "limner" / path).exists()] == []


def test_generate_works_from_the_wheel_without_torch_or_the_hub(wheel, tmp_path):
    arguments = ["generate", "call:readLine type:FileReader", "--signature", "String run(File file)", "--json"]
    command = [sys.executable, "-ES", "-c", PROGRAM, wheel, sysconfig.get_path("purelib"), *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "new FileReader(file" in json.loads(done.stdout)[0]["code"]


def test_shipped_data_is_small_and_holds_no_pickle():
    files = [path for path in (ROOT / "data").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert sum(path.stat().st_size for path in files) < 30_000_000
    assert {path.suffix for path in files} <= {".py", ".toml", ".md", ".json", ".onnx", ".npz", ".gz", ".txt"}
