import pytest

from limner.engine.budget import Budget
from limner.engine.comment.declarations import Declaration, Parameter
from limner.engine.comment.facts.fact import Fact, Facts, Kind
from limner.engine.comment.name_sentence import plain_summary
from limner.engine.comment.summary.claims import Claims, stated
from tests.support import at_cursor

ADD = Declaration(
    "method", "addFine", "Member", (), "void", (Parameter("Integer", "loanId"), Parameter("Fine", "fine")), body=("go",)
)
GET = Declaration("method", "getFee", "LoanDesk", (), "int", (Parameter("Loan", "loan"),), body=("go",))
ASK = Declaration("method", "isOpen", "LoanDesk", (), "boolean")


@pytest.mark.parametrize(
    ("own", "sentence", "backed"),
    [
        (ADD, "adds the given fine", True),
        (ADD, "adds an integer", False),
        (ADD, "removes the given fine", False),
        (ADD, "adds the given fine to this member", False),
        (GET, "gets the fee of this desk for the specified loan", True),
        (GET, "gets the fee of this desk", False),
        (GET, "gets the fee for a loan", False),
        (GET, "gets the fee for the given loan in cents", False),
        (GET, "gets the loan for the given fee", False),
        (GET, "gets fee for the given loan", False),
        (ASK, "returns true if the desk is open , false otherwise", True),
        (ASK, "returns true if the loan is open", False),
        (ASK, "returns true if this desk is not open", False),
    ],
)
def test_each_claim_needs_backing(own, sentence, backed):
    assert Claims(own, [plain_summary(own)]).backs(sentence.split()) == backed


@pytest.mark.parametrize(
    ("kind", "fact", "sentence", "backed"),
    [
        (Kind.CHANGES, "adds the given fine to the fines", "add the specified fine to the fines", True),
        (Kind.CHANGES, "adds the given fine to the fines", "adds the given fine to this member", True),
        (Kind.CHANGES, "adds the given fine to the fines", "adds the given loan to the fines", False),
        (Kind.CHANGES, "adds the given fine to the fines", "adds the fines to the given fine", False),
        (Kind.CHANGES, "adds the given fine to the fines of the loan", "adds the given fine to this member", False),
        (Kind.CHANGES, "adds the given fine to the given list", "adds the given fine to this member", False),
        (Kind.RETURNS, "the size of the loans", "gets the size of the loans", True),
        (Kind.RETURNS, "the size of the loans", "gets the loans", False),
        (Kind.CHANGES, "sets the due date", "sets the due date of this member", True),
        (Kind.RETURNS, "the fee plus `-1`", "returns the fee plus 1", False),
        (Kind.TRUE_IF, "the fines are not empty", "returns true if the fines are not empty", True),
        (Kind.TRUE_IF, "the fines are not empty", "returns true if the fines are empty", False),
    ],
)
def test_a_fact_backs_only_a_sentence_that_says_the_same(kind, fact, sentence, backed):
    facts = stated(ADD, Facts((Fact(kind, fact, (0, 0)),), whole=True))
    assert Claims(ADD, [], facts).backs(sentence.split()) == backed


def test_a_fact_that_is_not_the_whole_story_is_not_stated():
    adds = Fact(Kind.CHANGES, "adds the given fine", (0, 0))
    assert stated(ADD, Facts((adds,), whole=True))
    assert not stated(ADD, Facts((adds,), whole=False))
    assert not stated(ADD, Facts((Fact(adds.kind, adds.text, adds.span, "it is due"),), whole=True))
    assert not stated(ADD, Facts((adds, Fact(Kind.SKIPS, "does nothing", (0, 0), "it is paid")), whole=True))


@pytest.mark.parametrize(
    ("neighbour", "marked", "expected"),
    [
        (
            "/** Sets the longest time that a book may be out. */ void setTerm(int term) { this.term = term; }",
            "int $0getTerm() { return term; }",
            "Returns the longest time that a book may be out.",
        ),
        (
            "/** Returns the fee in cents. */ int getFee() { return fee; }",
            "int $0getWeight() { return weight; }",
            "Returns the weight.",
        ),
        (
            "/** Returns a copy of the shelves. */ List<A> getShelves() { return List.copyOf(shelves); }",
            "List<A> $0getDesks() { return desks; }",
            "Returns the desks.",
        ),
        (
            "/** Returns the books, sorted by title. */ List<A> books(Shelf shelf) { return sort(shelf); }",
            "List<A> $0books(int most) { return take(all, most); }",
            "Returns the books: `take(all, most)`.",
        ),
        (
            "/** Writes the report as JSON. */ void export(Writer out) { mapper.write(out, this); }",
            "void $0export(File file) { table.write(file, this); }",
            "Writes the report.",
        ),
    ],
)
def test_a_neighbour_lends_its_sentence_only_for_the_same_thing(describe, neighbour, marked, expected):
    said = describe(f"{neighbour} {marked}")
    assert said.replace(" of this library", "").replace(" for this library", "").startswith(expected)


def test_a_neighbour_in_another_language_is_not_copied(describe):
    french = "/** Renvoie le titre du livre. */ String getTitle() { return title; }"
    assert "livre" not in describe(f"{french} void $0setTitle(String title) {{ this.title = title; }}")
    assert "livre" not in describe(f"{french} String $0getAuthor() {{ return author; }}")


@pytest.mark.parametrize("word", ["Größe", "Цена", "名前"])
def test_names_in_any_script_stay_whole(describe, word):
    assert word.lower() in describe(f"int $0get{word}() {{ return n; }}").partition(".")[0].lower()


def test_a_rule_of_slashes_documents_nothing(describe):
    assert describe(f"\n{'/' * 30}\n// Queries\n{'/' * 30}\nint $0count() {{ return loans.size(); }}")


SECRET = "plum-Tree-88x"
VAULT = f"""public class Vault {{
    static final String PASSWORD = "{SECRET}";
    /** Opens it, with the password "{SECRET}". */ public void open(int tries) {{ go(); }}
    public void open() {{ open(3); }}
    /** Says it. */ public String tell() {{ String password = "{SECRET}"; return password; }}
    public String getPassword() {{ return "{SECRET}"; }}
    public String greet(String name) {{ return name + " " + PASSWORD; }}
    public void enter(String password) {{ if (!"{SECRET}".equals(password)) throw new SecurityException(); }}
    public void knock() {{ knock("{SECRET}"); }}
    public void knock(String password) {{ go(); }}
}}"""


def test_a_secret_reaches_neither_a_hover_nor_the_cache(open_project, tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path))
    workspace, commenter = open_project({"Vault.java": VAULT})
    for call in ("open()", "getPassword()", 'greet("")', 'enter("")', "knock()"):
        file, offset = at_cursor(f"class A {{ void f(Vault v) {{ v.$0{call}; }} }}", workspace.folders[0] / "A.java")
        assert "plum" not in commenter.hover(file, offset, Budget()).markdown
    stored = [path.read_bytes() for path in (tmp_path / "comments").rglob("*") if path.is_file()]
    assert any(b"Says it" in content for content in stored)
    assert not any(b"plum" in content for content in stored)
