"""The extension's package.json repeats what engine/settings.py defines."""

import json
import re
from pathlib import Path

import msgspec

from limner.engine.settings import Settings, read_settings

EXTENSION = Path(__file__).parents[1] / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
DECLARED = MANIFEST["contributes"]["configuration"]["properties"]
ITS_OWN = {"limner.server.path", "limner.trace.server"}


def test_it_declares_the_servers_settings():
    schemas = msgspec.json.schema(Settings)["$defs"]
    expected = {
        prefix + name: schema
        for prefix, group in (
            ("limner.", "Settings"),
            ("limner.features.", "Features"),
            ("limner.writer.", "WriterSettings"),
        )
        for name, schema in schemas[group]["properties"].items()
        if name not in ("features", "writer")
    }
    renamed = {"markdownDescription": "description"}
    declared = {
        key: {renamed.get(field, field): value for field, value in schema.items() if field not in ("order", "scope")}
        for key, schema in DECLARED.items()
        if key not in ITS_OWN
    }
    assert declared == json.loads(json.dumps(expected))


def test_the_server_takes_its_defaults_without_complaint():
    assert read_settings({key: schema["default"] for key, schema in DECLARED.items()}) == (Settings(), [])


def test_an_untrusted_workspace_sets_nothing_that_can_name_a_file():
    free_text = {
        key for key, schema in DECLARED.items() if schema["type"] in ("string", "array") and "enum" not in schema
    }
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert free_text | {"limner.writer.allowRemote"} == set(restricted)


def test_no_workspace_says_where_code_is_sent():
    assert {DECLARED[f"limner.writer.{name}"]["scope"] for name in ("url", "allowRemote")} == {"machine"}


def test_each_declared_command_is_registered():
    registered = re.findall(r'^ +"(limner\.[\w.]+)": ', (EXTENSION / "src/extension.ts").read_text(), re.MULTILINE)
    assert sorted(registered) == sorted(entry["command"] for entry in MANIFEST["contributes"]["commands"])


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (EXTENSION / "package-lock.json").read_text(encoding="utf-8")
