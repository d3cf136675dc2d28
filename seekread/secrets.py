"""Spotting a secret: one pasted into a query or a setting by mistake, or one that an address carries."""

import re
from urllib.parse import unquote
from zlib import crc32

from seekread.patterns import on_first_use

_SECRET = on_first_use(
    r"""-----BEGIN[A-Z ]*PRIVATE\ KEY
    | \b(?:sk|tvly|pplx|fc|glpat|xox[abprs])-(?=[\w-]{0,80}[0-9A-Z])[\w-]{20,}
    | \b(?:gh[pousr]|github_pat|hf|npm|[sr]k_(?:live|test))_(?=\w{0,80}[0-9A-Z])\w{20,}
    | \b(?:AKIA|ASIA)[0-9A-Z]{16}\b
    | \b(?:AIza|BSA|pypi-AgE)[\w-]{24,}
    | \b(?:hooks\.slack\.com/services/T\w+/B\w+|discord(?:app)?\.com/api/webhooks/\d+)
      /(?=[\w-]{0,80}[a-z])[\w-]{20,}
    | \beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.
    | (?i:api[_-]?key)["']?[\s=:]{1,3}["']?(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[a-zA-Z])[\w-]{16,}
    | (?i:authorization:\ ?basic)\ (?=[\w+/]{0,80}\d|[\w+/]{0,200}=)[A-Za-z0-9+/]{12,}
    | (?i:bearer|authorization:\ ?token)\ (?=[\w.~+/-]{0,80}\d)[\w.~+/-]{20,}
    | ://[^\s/:@\[]{1,200}:(?!\d+[/?\#][^\s@]{0,200}[/=]|\d+/@|\d+/[^\s@]{0,200}@[\d^~])\S{6,200}@""",
    re.VERBOSE | re.ASCII,
)
# With no scheme, only a host tells a login from `npm:react@18` or `image:tag@sha256`.
_BARE_LOGIN = on_first_use(
    r"""(?<![^\s"'`<(“‘])(?!(?:mailto|from|to|cc|author|email|sip|site|also|npm|jsr|github):)
    [\w.-]{1,200}:(?!//)\S{4,200}@
    (?: (?:[\w-]{1,63}\.){1,9}[a-z]{2} | \d{1,3}(?:\.\d{1,3}){3}
      | (?!(?:sha\d+|v\d+|latest|next|main|master|stable)\b)[a-z][\w-]{1,62}+(?!\.\w) )""",
    re.IGNORECASE | re.VERBOSE,
)
# A line of a command, a settings file or JSON. People ask about the code around one too, where it names a
# variable or a call, or stands in for the real thing.
_ASSIGNED = on_first_use(
    r"""(?: pass(?:word|wd|phrase) | (?<![a-z])pwd
      | (?<=_)(?<!proxy_)(?<!cgi_)(?<!wsgi_)(?<!low_)(?<!high_)pass  # but for nginx's and a filter's
      | (?P<made>secret|token|(?:secret|access|account)[_-]?key|sess(?:ion)?[_-]?id) )
    (?: ["']?\ ?=\ ?["'] | = | ["']:\ ?["'] | ["']?\ ?[=:]\ ?["']?(?=[^\s"']{0,200}\d) )
    (?! [$<{%*/~] | (?:your|my|example|some)[_-]?(?:[a-z]+[_-])?(?:pass|secret|token)
      | (?:(?:![a-z]*)?pass(?:word|wd)?|x+|null|none|true|false|empty|required|secret|example)\b(?![-@!\#]?\w)
      | [a-z_]\w*+(?:[(\[]|\.[a-z_]+\b) | [a-z]+(?:_[a-z]+)+\b )
    (?(made) (?=[^\s"']{0,200}\d)[^\s"',;]{16} | [^\s"',;]{6} )""",
    re.IGNORECASE | re.VERBOSE,
)
# A pasted command. What follows an option may be a placeholder or more of the question, which have no digit.
_OPTION = on_first_use(
    r"""(?: --(?:password|token)\  | \bsshpass\ -p\ ? | \b(?:mysql|mariadb)\w*\ .{0,200}?(?<=\ )-p
      | \bcurl\ .{0,400}?(?<=\ )(?:-u|--user)\ ?["']?[\w.@-]{1,100}: )
    ["']?(?![$<{%-])(?=\S{0,200}\d)(?=\S{0,200}[A-Za-z])[^\s"']{6}""",
    re.VERBOSE,
)
# Nobody pastes the password that they have lost: a name and a version after it say what it was for.
_LOST_PASSWORD = on_first_use(
    r"\b(?:forgot(?:ten)?|lost|recover) (?:my |the )?(?:admin |root |login )?password ?: "
    r"(?=[a-z]+\d{1,4}(?:\.\d+)?(?!\S))",
    re.IGNORECASE,
)
_PARAMETER = on_first_use(r"[?&;#]([\w.%-]++)=([^&;#?\s]*+)")
_SIGNATURE = on_first_use(r"(?:x-(?:amz|goog|oss)-)?signature|sig|hmac|hdnts|__token__|verify", re.IGNORECASE)
# What S3, Google Cloud Storage, CloudFront and Azure put beside a signature.
_SIGNED = on_first_use(
    r"x-(?:amz|goog|oss)-.*|response-content-.*|expires?|policy|key-?(?:pair-id|name)|\w*access(?:key)?id"
    r"|s[eprtvi]|s[pr]r|srt|ss|sk\w{1,3}|rsc[cdelt]",
    re.IGNORECASE,
)
_LOGIN = on_first_use(
    r"(?:access|auth|id|refresh|private|oauth|session|api|casa|(?:x-amz-)?security)[_-]?token|jwt|auth"
    r"|(?:api|access|auth|secret)[_-]?key|(?:client[_-]?)?secret|pass(?:word|wd)?|pwd"
    r"|(?:j|php)?sess(?:ion)?[_-]?id",
    re.IGNORECASE,
)
_TICKET = on_first_use(
    r"(?!.*(?:page|next|continuation|cursor))[\w.-]*(?:token|secret|password)", re.IGNORECASE
)
"""Unlike a login, it may be all that says which page is meant."""
# These name ordinary things too, as in `key=title` and `code=404`, so the value must look made by chance.
_TICKET_IF_RANDOM = on_first_use(
    r"(?:[\w.-]*[_-]|rl|resource|share)?key|(?:\w+[_-])?code|ticket|otp|nonce|invite|sid|session|tk|tok",
    re.IGNORECASE,
)
_RANDOM = on_first_use(r"(?=(?:[\w%./+=~-]*?\d[A-Za-z]){2})[\w%./+=~-]{20,2000}")
_HIDDEN = "hidden-"
_DIGEST = on_first_use(rf"{_HIDDEN}[0-9a-f]{{4}}")
_SHORTEST_SECRET = 6


def looks_secret(text: str) -> bool:
    """Whether the text holds a key, a token or a password, by itself or in an address."""
    text = _LOST_PASSWORD.sub("", text)
    if _SECRET.search(text) or ("-" in text and _OPTION.search(text)):
        return True
    if ":" not in text and "=" not in text:  # the others need one, and are slow to compile
        return False
    return bool(_BARE_LOGIN.search(text) or _ASSIGNED.search(text)) or has_token(text)


def has_token(url: str) -> bool:
    """Whether one of the address's parameters lets its holder in."""
    return any(_is_secret(*parameter) for parameter in _PARAMETER.findall(url))


def lasting_parts(url: str) -> tuple[str, str]:
    """Two pieces that an address also had with its tokens: all before its parameters, and one of those."""
    start, *parameters = re.split("[?&;]", url.partition("#")[0])
    return start, next((each for each in parameters if f"={_HIDDEN}" not in each), "")


def without_tokens(url: str, *, told_apart: bool = False) -> str:
    """The address without such parameters. With `told_apart`, those that may name the page leave a digest."""
    parameters = _PARAMETER.findall(url)
    secret = {name for name, value in parameters if _is_secret(name, value)}
    if not secret:
        return url
    if any(map(_SIGNATURE.fullmatch, secret)):
        secret.update(name for name, _ in parameters if _SIGNED.fullmatch(name))

    def hidden(parameter: re.Match[str]) -> str:
        lead, name, value = parameter[0][0], *parameter.groups()
        if name not in secret:
            return parameter[0]
        if told_apart and _is_ticket(name):
            digest = (
                value
                if _DIGEST.fullmatch(value)
                else f"{_HIDDEN}{crc32(value.encode(errors='replace')) % 2**16:04x}"
            )
            return f"{lead}{name}={digest}"
        return "?" if lead == "?" else ""

    return re.sub(r"\?(?=#|$)", "", _PARAMETER.sub(hidden, url).replace("?&", "?"))


def _is_secret(name: str, value: str) -> bool:
    if len(value) < _SHORTEST_SECRET:
        return False
    if _TICKET_IF_RANDOM.fullmatch(name) and (_RANDOM.fullmatch(value) or _DIGEST.fullmatch(value)):
        return True
    if any(kind.fullmatch(name) for kind in (_SIGNATURE, _LOGIN, _TICKET)) or _SECRET.match(value):
        return True
    # A redirect or a mail filter carries another address in a parameter.
    inner = _PARAMETER.findall(unquote(value)) if "%" in value else ()
    return any(_is_secret(each, held.partition("%")[0]) for each, held in inner)


def _is_ticket(name: str) -> bool:
    kinds = (_TICKET, _TICKET_IF_RANDOM)
    return any(kind.fullmatch(name) for kind in kinds) and not _LOGIN.fullmatch(name)
