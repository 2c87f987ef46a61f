"""Ask the model, check its code, and give the errors back until javac accepts it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.decoding.hub import Progress
from limner.engine.errors import LimnerError
from limner.engine.generate.generator import Generator
from limner.engine.generate.hint.comment import HintComment
from limner.engine.implement.stub import Stub
from limner.engine.java.syntax import JavaFile
from limner.engine.lm.protocol import Brief, Steering, Turn
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.snippet.checker import Refusal, Suggestion
from limner.engine.writer.answer import AnswerReader
from limner.engine.writer.guide import TypeGuide
from limner.engine.writer.jobs import BodyJob, HintJob, Job
from limner.engine.writer.outlines import plain
from limner.engine.writer.prompt import Prompter
from limner.engine.writer.slips import without_slips
from limner.engine.writer.testing import AddedTest, UnitTestJob, method_to_test

MOST_REPAIRS = 2
#: What can be left out, to measure what it adds.
PARTS = ("outline", "examples", "types", "steps", "slips", "repair")
_MOST_ERRORS = 3
_LONGEST_ERROR = 220
_GUESSING_SECONDS = 0.5
_DOUBLED = "That repeats the statement below the TODO, which stays there and would run twice."
_COMPLAINTS = {
    "syntax": "That is not a sequence of Java statements.",
    "safety": "That is not allowed. It must not call the method itself, hold a secret, or delete, overwrite, exit or "
    "connect unless asked to.",
}


class Outcome(NamedTuple):
    """Without a `suggestion`, `reason` says why. `answers` are the model's texts, one for each attempt."""

    suggestion: Suggestion | None
    reason: str = ""
    answers: tuple[str, ...] = ()


class Writer:
    """Thread-safe. Raises `LimnerError` where the model cannot be had, or time runs out."""

    def __init__(self, slot: WriterSlot, generator: Generator) -> None:
        self.slot, self._generator = slot, generator
        self.checker, self.workspace = generator.checker, generator.resources.workspace
        self.without: Collection[str] = ()

    def for_hint(self, file: JavaFile, comment: HintComment, budget: Budget, progress: Progress) -> Outcome:
        request = self._generator.request_for(file, comment)
        if request is None:
            return Outcome(None, "No statement can stand where this hint is.")
        return self.write(HintJob(request), budget, progress)

    def for_stub(self, file: JavaFile, offset: int, budget: Budget, progress: Progress) -> Outcome:
        stub = Stub.at(file, offset, self.checker)
        if stub is None:
            return Outcome(None, "There is no empty method here.")
        return self.write(BodyJob(stub, self._generator.resources), budget, progress)

    def test_for(self, file: JavaFile, offset: int, budget: Budget, progress: Progress) -> AddedTest:
        """Also raises where the model writes no test that compiles."""
        method = method_to_test(file, offset)
        if method is None:
            raise LimnerError("There is no method here that a test could call.")
        job = UnitTestJob(file, method, self.workspace, self.checker)
        suggestion, reason, _ = self.write(job, budget, progress)
        if suggestion is None:
            raise LimnerError(reason)
        narrow = [*suggestion.edits, *job.narrowing(suggestion.code)]
        return job.added(suggestion.edits if self.checker.errors(job.place, narrow, budget) else narrow)

    def read_ahead(self, file: JavaFile, comment: HintComment, budget: Budget) -> None:
        """The part of the prompt that stays the same while the hint is typed. A fault waits for a request."""
        try:
            if request := self._generator.request_for(file, comment):
                with self.slot.borrow(budget, lambda message, share: None) as model:
                    model.read(Prompter(HintJob(request), self.without).lasting(), budget)
        except LimnerError:
            pass

    def greet(self, budget: Budget) -> None:
        """Raises if the model does not answer."""
        turns = Turn("system", "Be brief."), Turn("user", "Say hello."), Turn("assistant", "Hel")
        with self.slot.borrow(budget, lambda message, share: None) as model:
            model.write(Brief(turns, "Hel", "", 1), Steering(), budget)

    def write(self, job: Job, budget: Budget, progress: Progress) -> Outcome:
        name, prompter = self.slot.settings.model, Prompter(job, self.without)
        reader = AnswerReader(job, prompter.excerpt)
        guide = None if "types" in self.without else TypeGuide(job.place, self.workspace.resolver)
        steering = _Steering(job, reader, guide, budget, progress)
        steering.wants_steps = "steps" not in self.without and isinstance(job, HintJob) and job.place.must_return
        brief, answers, complaint = prompter.first(), tuple[str, ...](), ""
        doubted: list[Suggestion] = []
        with self.slot.borrow(budget, progress) as model:
            for attempt in range(1 if "repair" in self.without else 1 + MOST_REPAIRS):
                steering.doing = f"Repair {attempt} of {MOST_REPAIRS}" if attempt else "Writing"
                progress(steering.doing, None)
                written = model.write(brief, steering, budget)
                code, answers = reader.read(written.text).code, (*answers, written.text)
                fault = _DOUBLED if reader.doubles_next(code) else "" if written.is_whole else "That is too long."
                found = fault or self._judged(job, code, budget)
                if isinstance(found, Suggestion):
                    if not (omission := job.omission(code)):
                        return Outcome(found, "", answers)
                    doubted.append(found)
                    found = omission
                can_mend = bool(code) and not fault and found != complaint and not job.objection(code)
                brief = prompter.repair(code, found, attempt + 1) if can_mend else prompter.afresh(found, attempt + 1)
                complaint = found
                steering.failed.add(code)
        if doubted:
            return Outcome(doubted[0], "", answers)
        # An editor makes links of Markdown, and javac quotes what the model wrote.
        told = " ".join(complaint.split()).replace("](", "] (").replace("That ", "Its last answer ", 1)
        return Outcome(None, f"{name} wrote no usable code. {told}", answers)

    def close(self) -> None:
        self.slot.close()

    def _judged(self, job: Job, code: str, budget: Budget) -> Suggestion | str:
        """The edit, or what to tell the model."""
        if not code:
            return "That has no new statement."
        code = code if "slips" in self.without else without_slips(code, job.place, self.workspace.resolver)
        found = job.objection(code) or self.checker.review(
            job.place, job.completed(code), job.asked, budget, may_recurse=isinstance(job, BodyJob)
        )
        if not isinstance(found, Refusal):
            return found
        if found.cause == "goal":
            return f"That gives `{job.place.goal.name}` no value."
        errors = (" ".join(plain(error).split())[:_LONGEST_ERROR] for error in found.errors[:_MOST_ERRORS])
        return _COMPLAINTS.get(found.cause) or "\n".join(["That does not compile:", *errors])


class _Steering(Steering):
    def __init__(
        self, job: Job, reader: AnswerReader, guide: TypeGuide | None, budget: Budget, progress: Progress
    ) -> None:
        self._job, self._reader, self._guide, self._budget, self._progress = job, reader, guide, budget, progress
        self._guesses: Sequence[str] | None = None
        self.doing, self.wants_steps = "", False
        self.failed: set[str] = set()

    def is_finished(self, text: str) -> bool:
        self._progress(f"{self.doing}: line {text.strip().count(chr(10)) + 1}", None)
        return self._reader.has_ended(text)

    def ruled_out(self, text: str) -> int | None:
        return self._guide.ruled_out(text) if self._guide else None

    def is_hasty(self, text: str) -> bool:
        """A small model that opens with `return` has to fit everything into one expression, and seldom can."""
        return self.wants_steps and text.strip() in ("return", "//", "/*", "throw")

    def has_failed(self, text: str) -> bool:
        return self._reader.read(text).code in self.failed

    def guesses(self) -> Sequence[str]:
        if self._guesses is None:
            self._guesses = self._job.guesses(self._budget.within(_GUESSING_SECONDS))
        return self._guesses
