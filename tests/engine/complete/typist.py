"""A completer as a user meets it: in goes a buffer with `$0` for the cursor, out comes the buffer after accepting."""

from dataclasses import dataclass
from pathlib import Path

from limner.engine.budget import Budget
from limner.engine.complete.completer import Completer
from limner.engine.complete.cursor import LineContext, cursor_at
from limner.engine.complete.index.project import ProjectIndex
from limner.engine.complete.ranker.signals import Observer
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.workspace import Workspace
from tests.support import split_cursor


def quiet(message, share):
    pass


def repeated(statement, parameters="String name", name="Habit", header=""):
    """A class that has written `statement` often."""
    methods = "".join(f"    void m{n}({parameters}) {{\n        {statement}\n    }}\n" for n in range(5))
    return f"{header}class {name} {{\n{methods}}}\n"


def typing(line, parameters="String name", members="", header=""):
    return f"{header}class Task {{\n{members}    void run({parameters}) {{\n        {line}\n    }}\n}}\n"


@dataclass
class Session:
    root: Path
    workspace: Workspace
    completer: Completer

    def open(self, marked, name="Task.java"):
        text, offset = split_cursor(marked)
        self.workspace.update(self.root / name, text)
        return JavaFile(text, self.root / name), offset

    def suggest(self, marked, invoked=True):
        return self.completer.inline(*self.open(marked), Budget(), invoked)

    def accept(self, marked, invoked=True):
        completion = self.suggest(marked, invoked)
        return completion and apply_edits(marked.replace("$0", ""), [completion.edit, *completion.imports])

    def observer(self, marked):
        """With the text typed on the cursor's line."""
        file, offset = self.open(marked)
        cursor, index = cursor_at(file.text, offset, file.path), ProjectIndex(self.workspace)
        index.load(Budget(), quiet)
        return Observer(LineContext(cursor.around, self.workspace.resolver, index.views(file.path))), cursor.typed
