"""The engine behind one door: a workspace, a compiler, a language model, and the features over them."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk, find_jdk, installed_jdks
from limner.engine.java.javac.compiler import CompileOptions, Compiler
from limner.engine.java.syntax import JavaFile
from limner.engine.settings import Settings
from limner.engine.workspace import Workspace

if TYPE_CHECKING:
    from limner.engine.comment.commenter import Commenter
    from limner.engine.complete.completer import Completer
    from limner.engine.generate.generator import Generator
    from limner.engine.implement.implementer import Implementer
    from limner.engine.lm.slot import ModelSlot
    from limner.engine.writer.writer import Writer

Feature = Literal["complete", "generate", "comment"]
Progress = Callable[[str, float | None], None]
FEATURES: tuple[Feature, ...] = ("complete", "generate", "comment")
_Part = TypeVar("_Part")
_log = logging.getLogger(__name__)
# Two threads that enter one package's cycle of imports at once can each see it half made.
_importing = threading.Lock()


def features_in_use(settings: Settings) -> list[Feature]:
    """A feature whose switches are all off is never loaded, and takes no memory."""
    on = settings.features
    wanted = on.inline_completion or on.list_completion, on.generate or on.implement, on.hover or on.javadoc
    return [feature for feature, is_on in zip(FEATURES, wanted) if is_on]


class Engine:
    """Thread-safe. Parts are made on first use, since their imports are slow, and answer before they have loaded."""

    def __init__(self, folders: Sequence[Path], settings: Settings) -> None:
        self.settings = settings
        self.jdk: Jdk | None = None
        self._faults: dict[str, str] = {}
        try:
            self.jdk = find_jdk(Path(settings.jdk) if settings.jdk else None)
        except LimnerError as error:
            self._faults["jdk"] = str(error)
        self._spare_jdks = () if settings.jdk else installed_jdks()
        self.workspace = Workspace(folders, self.jdk, settings.classpath, self._spare_jdks)
        self._models = Path(settings.models) if settings.models else None
        self._parts: dict[str, Any] = {}
        self._making = {name: threading.Lock() for name in (*FEATURES, "compiler", "implement", "model", "writer")}
        self._loading = {name: threading.Lock() for name in (*FEATURES, "workspace")}
        self._usable = {name: threading.Event() for name in self._loading}
        self._loaded: set[str] = set()

    @property
    def compiler(self) -> Compiler:
        if not (jdk := self.jdk):
            raise LimnerError(self._faults["jdk"])
        return self._part("compiler", lambda: Compiler(jdk, self.workspace.buffers, self._spare_jdks))

    @property
    def language_model(self) -> ModelSlot:
        """Empty until a feature that needs the model has loaded it."""
        with _importing:
            from limner.engine.lm.slot import ModelSlot

        return self._part("model", lambda: ModelSlot(self.settings.model, self.settings.threads))

    @property
    def generator(self) -> Generator:
        with _importing:
            from limner.engine.generate.generator import Generator

        return self._part(
            "generate", lambda: Generator(self.workspace, self.compiler, self._models, self.settings.threads)
        )

    @property
    def implementer(self) -> Implementer:
        with _importing:
            from limner.engine.implement.implementer import Implementer
            from limner.engine.implement.sources import Tools
            from limner.engine.snippet.checker import SnippetChecker

        # Hints and bodies share their models and the cookbook's index.
        tools = Tools(SnippetChecker(self.workspace, self.compiler), self.generator.resources, self.language_model)
        return self._part("implement", lambda: Implementer(tools))

    @property
    def writer(self) -> Writer:
        """Its model loads when it is first asked."""
        if not self.settings.writer.model:
            raise LimnerError("There is no writer: the setting writer.model is empty.")
        with _importing:
            from limner.engine.lm.writer_slot import WriterSlot
            from limner.engine.writer.writer import Writer

        writer, threads, small = self.settings.writer, self.settings.threads, self.settings.model
        return self._part("writer", lambda: Writer(WriterSlot(writer, threads, small), self.generator))

    @property
    def completer(self) -> Completer:
        with _importing:
            from limner.engine.complete.completer import Completer

        return self._part("complete", lambda: Completer(self.workspace, self.language_model))

    @property
    def commenter(self) -> Commenter:
        with _importing:
            from limner.engine.comment.commenter import Commenter

        return self._part("comment", lambda: Commenter(self.workspace, self._models, self.settings.threads))

    def load(self, budget: Budget, progress: Progress, features: Iterable[Feature] = FEATURES) -> None:
        """The workspace, then each feature. One that fails leaves its fault in `status`, and the others go on."""
        for name in ("workspace", *features):
            self._load_once(name, budget, progress)

    def load_early(self, feature: Feature, budget: Budget) -> None:
        """Loads a feature ahead of a large workspace, and waits for it until the budget is spent."""
        if not (self._usable[feature].is_set() or self._loading[feature].locked()):
            arguments = feature, Budget(), lambda message, share: None
            threading.Thread(target=self._load_once, args=arguments, name="load", daemon=True).start()
        while not (self._usable[feature].wait(0.02) or budget.spent()):
            pass

    def download_model(self, budget: Budget, progress: Progress) -> None:
        with _importing:
            from limner.engine.lm.download import install_model

        if not self.settings.model:
            raise LimnerError("The model setting is empty, so there is no language model to download.")
        _download(partial(install_model, self.settings.model), budget, progress)
        if "model" in self._parts:
            self.language_model.load(progress)

    def download_encoder(self, budget: Budget, progress: Progress) -> None:
        """The sentence encoder, with which hints understand more wordings."""
        with _importing:
            from limner.engine.english.encoder import install_encoder

        _download(install_encoder, budget, progress)
        if "generate" in self._parts:
            progress("Reading the cookbook", None)
            self.generator.load_encoder()

    def download_writer(self, budget: Budget, progress: Progress) -> None:
        """Nothing, unless the settings name a writer that runs inside Limner."""
        with _importing:
            from limner.engine.lm.download import WRITER, install_model

        if self.settings.writer.model and not self.settings.writer.url:
            _download(partial(install_model, self.settings.writer.model, edition=WRITER), budget, progress)

    def warm_compiler(self, file: JavaFile) -> None:
        if self.jdk:
            self.compiler.warm(file, CompileOptions(*self.workspace.module_of(file.path)))

    def obstacle(self, file: JavaFile) -> str | None:
        """Why code for this file may not compile, whatever it is."""
        return self.compiler.obstacle(file, CompileOptions(*self.workspace.module_of(file.path)))

    def fault(self, name: str) -> str | None:
        """Why "jdk", "workspace" or a feature does not work."""
        return self._faults.get(name)

    def status(self, features: Iterable[Feature] = FEATURES) -> dict[str, Any]:
        """JSON-able, and quick. `problem` is the fault to show; `problems` adds what merely lowers coverage."""
        parts: dict[str, dict[str, Any]] = {
            name: self._parts[name].status() if name in self._parts else {} for name in features
        }
        for name, part in parts.items():
            part["problem"] = self._faults.get(name) or part.get("problem")
        installed = parts.get("complete", {}).get("installed")
        faults = list(self._faults.values())
        faults += [
            part["problem"] for name, part in parts.items() if part["problem"] and (installed or name != "complete")
        ]
        mild = [part["problem"] for part in parts.values() if part["problem"]]
        writer = self._writer_status() if self.settings.writer.model else None
        mild += [writer["problem"]] if writer and writer["problem"] else []
        return {
            "ready": self._loaded.issuperset(["workspace", *parts]),
            "problem": faults[0] if faults else None,
            "problems": list(dict.fromkeys([*faults, *mild, *self.workspace.problems()])),
            "jdk": self.jdk and {"home": str(self.jdk.home), "version": self.jdk.version},
            "model": {"name": self.settings.model, "installed": installed},
            "features": parts,
            "writer": writer,
        }

    def close(self) -> None:
        for part in list(self._parts.values()):
            if hasattr(part, "close"):
                part.close()

    def _writer_status(self) -> dict[str, Any]:
        from limner.engine.lm.server.address import describe

        is_inside = "writer" in self._parts and not self.settings.writer.url  # What a server holds is not known.
        is_loaded = is_inside and self._parts["writer"].slot.model is not None
        return {**describe(self.settings.writer), "loaded": is_loaded}

    def _part(self, name: str, make: Callable[[], _Part]) -> _Part:
        with self._making[name]:
            if name not in self._parts:
                self._parts[name] = make()
            return self._parts[name]

    def _load_once(self, name: str, budget: Budget, progress: Progress) -> None:
        with self._loading[name]:
            if name in self._loaded:
                return
            # What loads ahead of the workspace loads again in its turn, to take in the project's libraries.
            is_final = name == "workspace" or "workspace" in self._loaded
            attribute = {"complete": "completer", "generate": "generator", "comment": "commenter"}.get(name, name)
            try:
                getattr(self, attribute).load(budget, progress)
            except CancelledError:
                raise
            except LimnerError as error:
                self._faults[name] = str(error)
            except Exception as error:
                _log.exception("Loading %s failed", name)
                self._faults[name] = f"The {attribute} failed to load ({type(error).__name__}: {error})."
            if is_final:
                self._loaded.add(name)
            self._usable[name].set()


def _download(install: Callable[[Progress], object], budget: Budget, progress: Progress) -> None:
    def report(message: str, share: float | None) -> None:
        budget.spent()
        progress(message, share)

    try:
        install(report)
    finally:
        budget.spent()  # A cancelled download is not a failed one.
