import pytest

from seekread.document.model import Source
from seekread.errors import PageError
from seekread.extract.dispatch import extract
from seekread.extract.walls import is_bot_check

PROSE = "<p>The tide rises twice a day because the moon pulls on the oceans, as every pilot knows well.</p>"
LOCKED = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'
LOGIN_FORM = "<form><input name=user><input type=password name=word><button>Log in</button></form>"
POST = "<article data-author={}><div class=bbWrapper>It has refused my name since the update.</div></article>"
CHALLENGE = "<script>window._cf_chl_opt = {}</script><p>Enable JavaScript and cookies to continue</p>"


def read(title, body, view="main"):
    page = f"<!doctype html><title>{title}</title><body>{body}"
    return extract(Source("https://example.org/tides", page.encode(), "text/html"), view)


@pytest.mark.parametrize("view", ["main", "whole"])
@pytest.mark.parametrize(
    ("title", "body", "problem"),
    [
        ("Just a moment...", CHALLENGE, "bot_check"),
        ("example.org", '<script src="https://example.org/px-captcha.js"></script>', "bot_check"),
        ("Sorry", "<p>Our systems have detected unusual traffic from your network.</p>", "bot_check"),
        ("Example", "<p>We and our partners use cookies.</p><button>Accept all</button>", "consent_wall"),
        ("Tides", PROSE * 3 + "<p>Subscribe now to continue reading.</p>", "paywall"),
        (
            "Tides",
            f"<article>{PROSE * 4}</article><aside>Log in to read the full story</aside>{LOCKED}",
            "paywall",
        ),
        ("App", '<div id="root"></div><script src="app.js"></script>', "needs_javascript"),
        ("Forum", '<section id="d-splash"><div class="dots"></div></section>', "needs_javascript"),
        ("Sign in · Portal", f"<p>Please tell us who you are.</p>{LOGIN_FORM}", "login"),
        ("Log in", f'<p>Who are you?</p><input class="{"wide " * 40}" type="password">', "login"),
        ("Intranet", f"<h1>Bitte anmelden</h1>{LOGIN_FORM}", "login"),
        ("App", '<div id="app"></div>', "needs_javascript"),
        ("Ой!", "<p>Подтвердите, что вы не робот.</p>", "bot_check"),
        ("提示", "<p>请完成安全验证后继续访问。</p>", "bot_check"),
        ("Hakiki", '<p>Thibitisha ili kuendelea.</p><form><div class="h-captcha"></div></form>', "bot_check"),
        (
            "Kontrola",
            "<p>Patvirtinkite, kad nesate robotas.</p><form><button>Tęsti</button></form>",
            "bot_check",
        ),
        ("Сайт", "<p>Мы используем cookie.</p><a href=/ok>Принять</a>", "consent_wall"),
        (
            "App",
            "<noscript>Ukurasa huu unahitaji JavaScript.</noscript><script></script>",
            "needs_javascript",
        ),
        ("", '<iframe src="/_Incapsula_Resource?a=1"></iframe>', "bot_check"),
        ("App", f'<div id="root"></div><iframe src="/{"x" * 80}"></iframe>', "needs_javascript"),
        ("Portal", "<p>Używamy plików cookie.</p><button><b>Akceptuję</b></button>", "consent_wall"),
        ("Sivu", '<p>Käytämme evästeitä.</p><input type=submit value="Hyväksy">', "consent_wall"),
        (
            "案内",
            "<noscript>JavaScriptを有効にしてください。</noscript><script></script>",
            "needs_javascript",
        ),
        ("App", "<noscript>Please enable JavaScript.</noscript><script></script>", "needs_javascript"),
    ],
)
def test_a_wall_is_named(title, body, problem, view):
    with pytest.raises(PageError, match="in a browser") as raised:
        read(title, body, view)
    assert raised.value.problem == problem


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (
            "Just a moment...",
            "<p>It says “verify you are human” and sets <code>_cf_chl_opt</code>.</p>" + PROSE * 30,
        ),
        ("How captchas work", "<p>A captcha asks you to prove you are human.</p>" + PROSE * 6),
        ("Cookie banners", "<p>“We use cookies”, they say, above “accept all”.</p>" + PROSE * 30),
        ("Tides", "<noscript>Please enable JavaScript.</noscript><script></script>" + PROSE * 8),
        ("Tides", "<p>High water is at noon.</p><script></script>"),
        ("Tides", LOCKED + PROSE * 40),
        ("Oats", "<p>Bake the cookies for ten minutes.</p><footer><button>Accept</button></footer>"),
        ("Tides", f"<header>{LOGIN_FORM}</header><main>{PROSE}</main>"),
        ("How to log in", f"{PROSE * 6}{LOGIN_FORM}"),
        ("Log in", "<p>Give the field <code>name=password</code>, and log in.</p>"),
        ("Log in from abroad", "<style>input[type=password] {border: 0}</style><p>Turn on the VPN.</p>"),
        ("A login form", '<p>Copy this.</p><pre>&lt;input type="password"&gt;</pre>'),
        ("Cannot log in", f"<header>{LOGIN_FORM}</header>{POST.format('ada')}{POST.format('bob')}"),
        ("Login fixed", f"{LOGIN_FORM}<h1>Login fixed</h1><time>2 March 2024</time><p>Try it again.</p>"),
        ("Crane", "<p>The robot arm lifts two tonnes.</p><form><input name=q></form>"),
        (
            "Sessions",
            "<p>A server may use a cookie for a session, and a client is free to accept it.</p>" * 8,
        ),
        ("Contact", '<p>Write to us.</p><form><textarea></textarea><div class="g-recaptcha"></div></form>'),
        ("Przypływy", PROSE * 2 + "<footer>Używamy plików cookie.<button>Akceptuję</button></footer>"),
        ("Tides", PROSE * 5 + "<p>We use cookies. Accept all or manage preferences.</p>"),
    ],
)
def test_a_page_that_only_resembles_a_wall_is_read(title, body):
    assert read(title, body).notes == ()


@pytest.mark.parametrize(
    "body", [LOCKED + PROSE * 4, PROSE * 30 + "<p>This post is for paid subscribers.</p>"]
)
def test_text_that_may_stop_at_a_paywall_says_so(body):
    assert "only its beginning" in read("Tides", body).notes[0]


def test_a_wall_that_a_hosted_extractor_relays_is_named():
    body = b"# Just a moment...\n\nChecking your browser."
    with pytest.raises(PageError, match="bot check"):
        extract(Source("https://example.org/", body, "text/markdown", trimmed=True, via="tavily"))


def test_a_refusal_is_told_from_a_bot_check():
    assert is_bot_check(CHALLENGE.encode())
    assert not is_bot_check(b"<h1>403 Forbidden</h1>\xff")
