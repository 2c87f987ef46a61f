import random

import pytest

from limner.engine.java.lexer import WITHHELD, lex
from limner.engine.java.secrets import code_holds_secret, masked, prose_holds_secret, without_secrets

# Joined here, so that no scanner takes these made-up values for real ones.
FORMS = [
    "AKIA" + "ABCDEFGHIJKLMNOP",
    "ghp_" + "a" * 36,
    "sk-" + "b" * 32,
    "-----BEGIN PRIVATE" + " KEY-----",
    "eyJ" + "c" * 20,
]


@pytest.mark.parametrize(
    "code",
    [
        *(f'use("{form}");' for form in FORMS),
        'use("9f86d081884c7d659a2feaa0c55ad015");',
        'use("q7Zr2LmX0pVt8KcB4nWy");',
        'use("postgres://admin:swordfish@db/shop");',
        'use("admin:swordfish@files.example:/srv/shop");',
        'use("admin:swordfish@db:5432");',
        'use("jdbc:h2:mem:shop;user=sa;password=swordfish");',
        'String dbPassword = "swordfish";',
        'static final String API_KEY =\n"swordfish";',
        'String token = "swordfish";',
        'config.setPassword("swordfish");',
        'properties.put("client.secret", "swordfish");',
        'if (pin.equals("swordfish")) open();',
        'DriverManager.getConnection(url, user, "swordfish");',
        'store.load(in, "swordfish".toCharArray());',
        'if ("swordfish".equals(password)) {',
        'String secret = """\n  swordfish\n  """;',
        'String getPassword() throws IOException { check(); if (isLive(host)) { log(); return "swordfish"; } }',
    ],
)
def test_withheld(code):
    assert [lexeme for lexeme in without_secrets(lex(code)) if lexeme[0] == '"'][-1] == WITHHELD
    assert code_holds_secret(code)
    hidden = masked(code)
    assert code_holds_secret(hidden)
    assert not any(secret in hidden for secret in ("swordfish", "9f86d", "q7Zr2", *FORMS))
    assert [lexeme[0] for lexeme in lex(hidden)] == [lexeme[0] for lexeme in lex(code)]


@pytest.mark.parametrize(
    "code",
    [
        'log.debug("Connection closed by the peer");',
        'load("org.example.shop.AbstractOrderRepositoryFactory");',
        'get("https://example.org/docs/index.html");',
        'open("mailto:ann@example.org/");',
        'depend("org.example:shop@jar");',
        'copy("ann@files.example:/srv/shop");',
        'new StringTokenizer(line, ", ");',
        'map.put(key, "value");',
        'password = null; name = "guest";',
        'String getPassword() { return password; } String getName() { check(); return "guest"; }',
    ],
)
def test_kept(code):
    assert without_secrets(lex(code)) == lex(code)
    assert not code_holds_secret(code)
    assert masked(code) == code


def test_a_text_block_is_never_offered_but_is_no_secret():
    code = 'use("""\n  any text block\n  """);'
    assert WITHHELD in without_secrets(lex(code))
    assert not code_holds_secret(code)


def test_a_body_is_judged_by_its_method():
    assert code_holds_secret('check(); return "swordfish";', given_to="getDatabasePassword")
    assert not code_holds_secret('check(); return "swordfish";', given_to="getFavouriteFish")


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        (f"Signs with {FORMS[0]} on the live system.", FORMS[0]),
        ("Connects to postgres://admin:swordfish@db/shop first.", "swordfish"),
        ("The password of the test user is {@code swordfish}.", "swordfish"),
        ('Logs in with the password "swordfish".', "swordfish"),
        ("The passphrase is sw0rdfish for now.", "sw0rdfish"),
        ("Sends q7Zr2LmX0pVt8KcB4nWy along.", "q7Zr2"),
    ],
)
def test_secrets_in_prose(sentence, secret):
    assert prose_holds_secret(sentence)
    for comment in (f"/** {sentence}*/", f"// {sentence}\n"):
        hidden = masked(f"{comment} int a;")
        assert secret not in hidden
        assert prose_holds_secret(hidden)
        assert lex(hidden) == ["int", "a", ";"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Returns the password, or {@code null} if there is none.",
        "The password is {@code null} until it is set.",
        "Checks whether the password is stored in the vault.",
        "Like {@link #isAtEndOfMyOwnRow}, for a Base64InputStream.",
        "Returns the user's secret key.",
    ],
)
def test_prose_about_secrets(sentence):
    assert not prose_holds_secret(sentence)


def test_masked_constants_stay_distinct():
    first, second = (lexeme for lexeme in lex(masked('PASS = "abcdefg", SECRET = "hijklmn";')) if lexeme[0] == '"')
    assert first != second


def test_masking_keeps_every_offset_and_line():
    pieces = ["password", "=", '"', '"""', "\\", "\n", "\r\n", " ", "/*", "*/", "//", "return", "{", "}", "(", FORMS[0]]
    chance = random.Random(1)
    for _ in range(2000):
        code = "".join(chance.choices(pieces, k=12))
        assert [len(line) for line in masked(code).splitlines()] == [len(line) for line in code.splitlines()], code
