import re
from datetime import date

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from msgspec.structs import replace

from seekread.query.operators import BANG, DEPTHS, GUIDE, OPERATORS, SOURCE_TYPES, parse, rewrite, with_hints
from seekread.query.periods import parse_period
from seekread.secrets import looks_secret
from seekread_providers.contract import Query
from seekread_providers.errors import UsageError
from seekread_providers.text import one_line


def query_of(typed):
    return parse(typed, {}).query


def test_every_operator_becomes_its_hint():
    typed = (
        'tide tables site:a.example SITE:https://www.B.example/x -site:c.example "exact words" '
        'type:News depth:deep n:7 after:2024 before:2025-06 also:"sea level" also:moon country:uk lang:DE'
    )
    assert query_of(typed) == Query(
        'tide tables "exact words"',
        phrases=("sea level", "moon"),
        depth="deep",
        from_date=date(2024, 1, 1),
        to_date=date(2025, 5, 31),
        source_type="news",
        count=7,
        sites=("a.example", "b.example"),
        blocked_sites=("c.example",),
        country="GB",
        language="de",
    )


@pytest.mark.parametrize(
    "typed",
    [
        "std::move !important -Wall",
        '"site:a.example after:2025-13 !brave"',
        "TypeError: unhashable type: list",
        "type::value n::x",
        'a stray " mark',
        "https://example.org/site:x",
    ],
)
def test_what_is_not_an_operator_stays_text(typed):
    assert parse(typed, {}) == (Query(typed), ())


def test_curly_quotes_and_line_breaks_are_read_as_plain_ones():
    assert query_of("“sea level”\nalso:“high tide”") == query_of('"sea level" also:"high tide"')


def test_bangs_pick_backends_once_each():
    assert parse("!Brave tides !exa !lib !brave", {}) == (Query("tides"), ("brave", "exa", "library"))


def test_an_own_bang_expands_and_a_typed_operator_wins():
    parsed = parse("tides depth:fast !sea", {"sea": "!arxiv site:a.example depth:deep"})
    assert parsed == (Query("tides", depth="fast", sites=("a.example",)), ("arxiv",))


def test_without_bangs_they_are_text():
    assert parse("!lib tides", None) == (Query("!lib tides"), ())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x after:2025-13", "“2025-13” is not a date"),
        ("x after:03/04/2025", "ambiguous"),
        ("x after:9999y", "not a date"),
        ("x type:blog", "not one of web, news"),
        ("x n:0", "from 1 to 100"),
        ("x n:101", "from 1 to 100"),
        ("x site:a,b", "not a site"),
        ("x after:2025 before:2025", "No day is both"),
        ("x " + " ".join(f"also:{n}" for n in range(6)), "at most 5"),
        ("x" * 5001, "5,000 characters"),
    ],
)
def test_a_bad_value_is_explained(typed, cause):
    with pytest.raises(UsageError, match=cause):
        query_of(typed)


@pytest.mark.parametrize(
    "typed",
    ["2025-06-21", "2025/6/21", "20250621", "21.06.2025", "6/21/2025", "21 June 2025", "Jun 21st, 2025"],
)
def test_unambiguous_spellings_of_a_day_agree(typed):
    assert parse_period(typed) == (date(2025, 6, 21), date(2025, 6, 21))


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2024", date(2024, 1, 1), date(2024, 12, 31)),
        ("2024-02", date(2024, 2, 1), date(2024, 2, 29)),
        ("2025-06-21T10:00:00Z", date(2025, 6, 21), date(2025, 6, 21)),
        ("30d", date(2025, 3, 1), date(2025, 3, 1)),
        ("2w", date(2025, 3, 17), date(2025, 3, 17)),
        ("1m", date(2025, 2, 28), date(2025, 2, 28)),
        ("1Y", date(2024, 3, 31), date(2024, 3, 31)),
    ],
)
def test_periods(typed, first, last):
    assert parse_period(typed, today=date(2025, 3, 31)) == (first, last)


def test_rewriting_replaces_or_removes_and_keeps_the_rest():
    assert rewrite("tides depth:fast !important", "depth", "deep") == "tides !important depth:deep"
    assert rewrite("tides !brave !important !exa", BANG) == "tides !important"


def test_the_guide_shows_every_operator():
    assert all(f"{name}:" in " ".join(example for example, _ in GUIDE) for name in OPERATORS)


PIECES = [
    '"',
    "\\",
    " ",
    "!",
    ":",
    "“",
    "\n",
    "also:",
    "site:",
    "depth:",
    "after:",
    "deep",
    "2024",
    "a.example",
    "!exa",
]
TYPED = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)


@given(TYPED | st.text())
def test_any_text_is_parsed_or_explained(typed):
    try:
        text = query_of(typed).text
    except UsageError as error:
        text = error.message
    assert text == one_line(text)


@given(
    TYPED,
    st.sampled_from(DEPTHS),
    st.sampled_from(SOURCE_TYPES),
    st.dates(date(2030, 1, 1), date(2999, 12, 30)),
    TYPED.map(lambda text: one_line(re.sub("[“”„‟＂‘’]", "", text))).filter(bool),
)
def test_hints_round_trip_through_the_text(typed, depth, source_type, day, phrase):
    try:
        before = query_of(typed)
    except UsageError:
        reject()
    hints = {"depth": depth, "source_type": source_type, "to_date": day}
    phrases = tuple(dict.fromkeys((*before.phrases, phrase)))
    assert query_of(with_hints(typed, phrases=[phrase], **hints)) == replace(before, phrases=phrases, **hints)


@pytest.mark.parametrize(
    "text",
    [
        "why is sk-" + "a1B2" * 8 + " refused",
        "tvly-dev-" + "A1" * 12,
        "ghp_" + "x9" * 18,
        "AKIA" + "Q7" * 8,
        "-----BEGIN OPENSSH PRIVATE KEY----- abc",
        "cannot connect postgres://app:hunter22@db.example.org/x",
        "psql fails with password=correcthorse",
        *("password=Secret@2024", "password=Pass#1234", "DB_PASSWORD=x-9fk3Lq"),
        "DB_PASSWORD=s3cr3tP4ss docker compose",
        "mysql -u root --password=Tr0ub4dor",
        'connect(user="me", password = "correct#horse")',
        '{"password": "correcthorse"} gives 401',
        "POSTGRES_PASSWORD: hunter22 is ignored",
        *("password: hunter22", "my new password: hunter22", "forgot password: Tr0ub4dor&3"),
        *("forgot password: windows10 password=hunter22", "lost connection, user: me password: hunter22"),
        "lost connection with password: hunter22",
        *("mysql -u root -pTr0ub4dor access denied", "curl -s -u me:hunter22 example.org gives 401"),
        *("docker login -u me --password hunter22", "sshpass -p 'hunter22' ssh hangs"),
        *(
            "Authorization: token " + "9f8e" * 10,
            "Cookie: sessionid=" + "9f8e" * 8,
            "AccountKey=" + "wJ7x" * 9,
        ),
        "SECRET_KEY=" + "a8f5" * 8,
        "why 404 from hooks.slack.com/services/T0AB/B0CD/" + "a8F5" * 6,
        "aws_secret_access_key = " + "wJ7/" * 10,
        "Authorization: Basic bWU6aHVudGVyMjI=",
    ],
)
def test_secrets_are_spotted(text):
    assert looks_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "sk-learn-pipeline-with-column-transformer",
        "BEGIN TRANSACTION",
        "hf_hub_download_cache_directory",
        *("password=None", "password=getpass()", "password = os.environ['DB_2']", "password=self.password"),
        *("password=$DB_PASSWORD", "password=<password>", "password=your_password", "password=********"),
        *("password=password", "password=db_password", "password: authentication failed", "bypass=always"),
        *(
            "Unexpected token: identifier",
            "pad_token=tokenizer.eos_token",
            "password_encryption=scram-sha-256",
        ),
        *("PWD=/srv/app", "max_token=100000", "Authorization: Basic authentication"),
        *(
            "proxy_pass: http://127.0.0.1:8000",
            "fastcgi_pass=unix:/run/php.sock",
            "uwsgi_pass: 127.0.0.1:3031",
        ),
        *("low_pass=butterworth", "showPassword=!showPassword", "MYSQL_ROOT_PASSWORD=example"),
        *("mysql -u root -p access denied", "mysql -h db -P3306 -p$PASS2", "docker run -p8080:80 mysql"),
        *("curl -u user:password example.org", "docker login --password is insecure", "sessionid=None"),
        *("--token <token1>", "mysql --password --port=3306", "docker run mysql -p3306:3306"),
        *("forgot password: windows10", "Lost my root password: Ubuntu22.04 server"),
        "a@b.example",
    ],
)
def test_ordinary_words_are_not_secrets(text):
    assert not looks_secret(text)
