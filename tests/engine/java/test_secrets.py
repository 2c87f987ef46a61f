import pytest

from limner.engine.java.lexer import WITHHELD, lex
from limner.engine.java.secrets import without_secrets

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
        'use("jdbc:h2:mem:shop;user=sa;password=swordfish");',
        'String dbPassword = "swordfish";',
        'static final String API_KEY =\n"swordfish";',
        'String token = "swordfish";',
        'config.setPassword("swordfish");',
        'properties.put("client.secret", "swordfish");',
        'DriverManager.getConnection(url, user, "swordfish");',
        'store.load(in, "swordfish".toCharArray());',
        'if ("swordfish".equals(password)) {',
        'use("""\n  any text block\n  """);',
    ],
)
def test_withheld(code):
    assert [lexeme for lexeme in without_secrets(lex(code)) if lexeme[0] == '"'][-1] == WITHHELD


@pytest.mark.parametrize(
    "code",
    [
        'log.debug("Connection closed by the peer");',
        'load("org.example.shop.AbstractOrderRepositoryFactory");',
        'get("https://example.org/docs/index.html");',
        'new StringTokenizer(line, ", ");',
        'map.put(key, "value");',
        'password = null; name = "guest";',
    ],
)
def test_kept(code):
    assert without_secrets(lex(code)) == lex(code)
