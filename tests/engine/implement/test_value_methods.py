"""What is written from a class's fields is judged by running it."""

import subprocess

import pytest

from limner.engine.generate.lpn.methods import compact
from limner.engine.java.text import apply_edits
from tests.support import split_cursor

RULES = ("equality", "to_string", "ordering", "instances", "constructors")
EQUALS = "public boolean equals(Object o) {$0}"
HASH = "public int hashCode() {$0}"
TEXT = "public String toString() {$0}"

CLASSES = f"""import java.util.*;

class Sample<T> {{
    static int made;
    transient int reads;
    int count; long size; float ratio; double mean; boolean o; String other; T item; Thread.State state;
    byte[] raw; int[][] grid; List<String> tags;
    Sample() {{ made++; }}
    Sample(Sample<T> source) {{$0}}
    {EQUALS} {HASH} {TEXT}
}}
class Animal {{
    private final String name;
    Animal(String name) {{$0}}
    String getName() {{ return name; }}
}}
class Dog extends Animal {{
    final int age;
    final List<String> tricks;
    Dog(int age, String name) {{$0}}
    Dog(Dog dog) {{$0}}
    {EQUALS} {HASH} {TEXT}
}}
class Puppy extends Dog {{
    int weeks;
    Puppy(String name, int age, int weeks) {{$0}}
    {EQUALS} {HASH}
}}
class Refusal extends RuntimeException {{
    final int code;
    Refusal(Throwable cause, String message, int code) {{$0}}
}}
final class Login {{
    String user, password; double weight; int visits;
    Login(String user, String password, double weight, int visits) {{$0}}
    public boolean equals(Object o) {{
        return o instanceof Login l && user.equalsIgnoreCase(l.user) && weight == l.weight;
    }}
    {HASH} {TEXT}
}}
class Seat {{
    int row; String holder;
    Seat(int row, String holder) {{$0}}
    public int hashCode() {{ return row; }}
    {EQUALS}
}}
class Job implements Comparable<Job> {{
    String name; int priority; long id;
    Job(String name, int priority, long id) {{$0}}
    /** Two jobs are equal if they have the same id. */ {EQUALS}
    /** Orders by priority, highest first, then by name. */ public int compareTo(Job job) {{$0}}
}}
record Span(int from, int to, double[] weights) implements Comparable<Span> {{
    Span(Span span) {{$0}}
    Span withTo(int end) {{$0}}
    public int compareTo(Span other) {{$0}}
    {EQUALS} {HASH} {TEXT}
}}
class Team {{
    final List<Player> players = new ArrayList<>();
    {TEXT}
}}
class Player {{
    Team team; int number;
    {TEXT} {HASH}
}}
"""

CHECKS = """
class Main {
    static Sample<String> sample() {
        Sample<String> s = new Sample<>();
        s.mean = Double.NaN; s.raw = new byte[] {1}; s.grid = new int[][] {{2}}; s.item = new String("i");
        s.tags = new ArrayList<>(List.of("t"));
        return s;
    }
    static void same(Object a, Object b) { assert a.equals(b) && b.equals(a) && a.hashCode() == b.hashCode() : a; }
    static void shows(Object a, String text) { assert a.toString().equals(text) : a; }

    public static void main(String[] arguments) {
        Sample<String> read = sample(), copy = new Sample<>(read);
        read.reads++;
        same(read, sample()); same(read, copy); same(new Sample<>(), new Sample<>(new Sample<>()));
        assert !read.equals(null) && !read.equals("") && copy.tags != read.tags && copy.raw != read.raw;
        List<java.util.function.Consumer<Sample<String>>> changes = List.of(
            s -> s.count++, s -> s.size++, s -> s.ratio = -0f, s -> s.mean = 0, s -> s.o = true, s -> s.other = "x",
            s -> s.item = null, s -> s.state = Thread.State.NEW, s -> s.raw[0]++, s -> s.grid[0][0]++,
            s -> s.tags = null);
        for (var change : changes) {
            Sample<String> changed = sample();
            change.accept(changed);
            assert !read.equals(changed) && !changed.equals(read) && read.hashCode() != changed.hashCode() : changed;
        }
        shows(read, "Sample{count=0, size=0, ratio=0.0, mean=NaN, o=false, other=null, item=i, state=null, raw=[1], "
            + "grid=[[2]], tags=[t]}");

        Dog rex = new Dog(3, "Rex");
        same(rex, new Dog(rex)); same(new Puppy("Rex", 0, 9), new Puppy("Rex", 0, 9));
        shows(rex, "Dog{name=Rex, age=3, tricks=[]}");
        assert !rex.equals(new Dog(3, "Bo")) && !rex.equals(new Puppy("Rex", 3, 0));
        assert !new Puppy("Rex", 0, 9).equals(new Puppy("Bo", 0, 9));
        Refusal refusal = new Refusal(new Error(), "no", 7);
        assert refusal.getMessage().equals("no") && refusal.getCause() instanceof Error && refusal.code == 7;

        same(new Login("ann", "a", 0.0, 1), new Login("ANN", "b", -0.0, 2));
        shows(new Login("ann", "a", 1, 2), "Login{user=ann, weight=1.0, visits=2}");
        same(new Seat(1, "a"), new Seat(1, "b"));
        assert !new Seat(1, "a").equals(new Seat(2, "a"));

        assert new Job("a", 1, 5).equals(new Job("b", 2, 5)) && !new Job("a", 1, 5).equals(new Job("a", 1, 6));
        var jobs = new TreeSet<>(List.of(
            new Job("b", 1, 3), new Job(null, 1, 2), new Job("z", Integer.MAX_VALUE, 1), new Job("a", -9, 4)));
        assert jobs.stream().map(job -> job.id).toList().equals(List.of(1L, 2L, 3L, 4L));

        Span span = new Span(1, 2, new double[] {3});
        same(span, new Span(1, 2, new double[] {3})); same(span, new Span(span));
        shows(span.withTo(5), "Span[from=1, to=5, weights=[3.0]]");
        assert span.compareTo(span.withTo(5)) < 0 && span.compareTo(new Span(0, 9, null)) > 0;
        assert span.compareTo(new Span(span)) == 0 && span.compareTo(new Span(1, 2, new double[] {4})) < 0;

        Player player = new Player();
        (player.team = new Team()).players.add(player);
        shows(player.team, "Team{players=[Player{number=0}]}");
        player.hashCode();
    }
}
"""


def test_the_methods_keep_their_contracts(implement, jdk, tmp_path):
    text = CLASSES
    while "$0" in text:
        done, _, rest = text.partition("$0")
        # The stubs further down wait with a body that compiles.
        marked = f"{done}$0{rest.replace('$0', 'throw new UnsupportedOperationException();')}"
        found = implement(marked, RULES).suggestions
        assert found, done[-120:]
        text = apply_edits(split_cursor(marked)[0], found[0].edits)
        text = text.replace("throw new UnsupportedOperationException();", "$0")
    (tmp_path / "Main.java").write_text(text.replace("\nclass Sample", CHECKS + "class Sample", 1))
    ran = subprocess.run([jdk.java, "-ea", "-XX:TieredStopAtLevel=1", "Main.java"], cwd=tmp_path, capture_output=True)
    assert not ran.returncode, ran.stderr.decode() + text


@pytest.mark.parametrize(
    "members",
    [
        f"String id; /** Equal if the ids are, ignoring case. */ {EQUALS}",
        f"int a, b; /** Compares everything except b. */ {EQUALS}",
        f"int[] cells; public int hashCode() {{ return java.util.Objects.hashCode(cells); }} {EQUALS}",
        f"int a; public boolean equals(Object o) {{ return toString().equals(o.toString()); }} {HASH}",
        f"int a; /** Formats it as JSON. */ {TEXT}",
        "int a; /** Orders by urgency. */ public int compareTo(Square other) {$0}",
        "int a; Thread owner; public int compareTo(Square other) {$0}",
        EQUALS,
    ],
)
def test_what_cannot_be_got_right_is_left(implement, members):
    assert not implement(f"class Square {{ {members} }}", RULES).suggestions


def test_a_superclass_whose_state_is_hidden_silences_equals(implement):
    text = f"class Base {{ private int id; }} class Square extends Base {{ int a; {EQUALS} }}"
    assert not implement(text, RULES).suggestions


@pytest.mark.parametrize(("release", "test"), [(8, "!(o instanceof Square)"), (16, "!(o instanceof Square other)")])
def test_equals_suits_the_release(implement, tools, monkeypatch, release, test):
    module = tools.resources.workspace.module_of(None)._replace(release=release)
    monkeypatch.setattr(tools.resources.workspace, "module_of", lambda path=None: module)
    assert test in implement(f"final class Square {{ String id; {EQUALS} }}", RULES).suggestions[0].code


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("record Square<T>(T a, T b) { Square<T> withB(T b) {$0} }", "return new Square<>(a, b);"),
        ("record Square(int a, int b) { static Square of(int b, int a) {$0} }", "return new Square(a, b);"),
        (
            "record Square(int a, String b) { static class Builder { String b; int a; Square build() {$0} } }",
            "return new Square(a, b);",
        ),
    ],
)
def test_new_instances(implement, text, body):
    assert compact(implement(text, RULES).suggestions[0].code) == compact(body)
