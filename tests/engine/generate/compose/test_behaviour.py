"""First readings, run against checks that were written from the hints alone."""

from benchmarks.hints.judging import judge
from benchmarks.hints.tasks import Task
from limner.engine.generate.compose.statements.sequences import then
from limner.engine.generate.compose.values import statement, variable
from limner.engine.java.types import OBJECT
from tests.engine.generate.compose.stage import THEATRE, Row

PLAYS = """
    var lear = new Play("Lear", Genre.DRAMA, 190, Set.of(), false);
    var cats = new Play("Cats", Genre.MUSICAL, 140, Set.of(), true);
    var faust = new Play("Faust", Genre.DRAMA, 240, Set.of(), false);
    var plays = List.of(lear, cats, faust);
"""
BOOKINGS = """
    Booking held = new Booking(null, 2), gone = new Booking(null, 5);
    held.setState(State.HELD);
    held.setPrice(new BigDecimal("10.50"));
    gone.setState(State.REFUNDED);
    gone.setPrice(new BigDecimal("99"));
    var bookings = new ArrayList<>(List.of(held, gone, held));
"""
CHECKS = [
    (
        "sort by genre, then by minutes descending",
        "List<Play> run(List<Play> plays)",
        PLAYS + "return run(plays).equals(List.of(faust, lear, cats));",
    ),
    (
        "total minutes per genre",
        "Map<Genre, Integer> run(List<Play> plays)",
        PLAYS + "return run(plays).equals(Map.of(Genre.DRAMA, 430, Genre.MUSICAL, 140));",
    ),
    (
        "total price of the bookings that are not refunded",
        "BigDecimal run(List<Booking> bookings)",
        BOOKINGS + "return run(bookings).compareTo(new BigDecimal(21)) == 0 && run(List.of()).signum() == 0;",
    ),
    (
        "remove bookings unless they are held",
        "void run(List<Booking> bookings)",
        BOOKINGS + "run(bookings); return bookings.equals(List.of(held, held));",
    ),
    (
        "throw SoldOutException if seats is more than free",
        "void run(int free, int seats)",
        "run(3, 3); try { run(3, 4); return false; } catch (SoldOutException expected) { return true; }",
    ),
    ("sold divided by capacity", "double run(int capacity, int sold)", "return run(4, 1) == 0.25;"),
    (
        "parse the text as an int, or -1 if that fails",
        "int run(String text)",
        'return run("12") == 12 && run("twelve") == -1;',
    ),
    (
        'split on ".", trim each part and drop the empty ones',
        "List<String> run(String line)",
        'return run("a. b.. .c").equals(List.of("a", "b", "c"));',
    ),
    (
        "the median of the sales",
        "double run(List<Integer> sales)",
        "return run(List.of(9, 1, 4)) == 4 && run(List.of(9, 1, 4, 5)) == 4.5;",
    ),
    (
        "split the cast into chunks of 2",
        "List<List<String>> run(List<String> cast)",
        'return run(List.of("a", "b", "c")).toString().equals("[[a, b], [c]]") && run(List.of()).isEmpty();',
    ),
    (
        "days from opening to closing, both days included",
        "long run(LocalDate closing, LocalDate opening)",
        "return run(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 2, 28)) == 3;",
    ),
    (
        "delete the .bak files in the folder",
        "void run(Path folder)",
        """Path inner = Files.createDirectory(dir.resolve("inner.bak"));
        var files = List.of(dir.resolve("a.bak"), dir.resolve("a.bak.txt"), inner.resolve("b.bak"));
        for (Path file : files) Files.createFile(file);
        run(dir);
        return files.stream().map(Files::exists).toList().equals(List.of(false, true, true));""",
    ),
]


def test_first_readings_behave_as_their_hints_say(stage, jdk):
    tasks = [
        Task(hint, signature, stage.first(Row(signature, hint)), check, model=THEATRE)
        for hint, signature, check in CHECKS
    ]
    attempts = [(task, task.with_solution()) for task in tasks]
    verdicts = {task.hint: verdict for task, verdict in zip(tasks, judge(attempts, jdk))}
    assert verdicts == dict.fromkeys(verdicts, "passes")


def test_a_list_that_a_later_step_changes_can_be_changed():
    first = statement("List<String> rest = names.stream().skip(1).toList();", declares=(variable("rest", OBJECT, ()),))
    assert "toCollection(java.util.ArrayList::new)" in then(first, statement("rest.removeIf(String::isEmpty);")).code
    assert then(first, statement("all.addAll(rest);")).code.startswith(first.code)
