"""What some bytes are. Servers often mislabel them, so the bytes themselves have the first word."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from w3lib.encoding import (
    html_body_declared_encoding,
    html_encoding,
    html_to_unicode,
    http_content_type_encoding,
    read_bom,
    to_unicode,
)

from seekread.document.model import Source
from seekread.errors import PageError
from seekread.extract.formats.table import (
    BY_SUFFIX,
    CODE,
    FORMATS,
    HTML,
    MARKDOWN,
    NOTEBOOK,
    TEXT,
    XHTML,
    Format,
    titles,
)
from seekread_providers.text import one_line

_SIGNATURES = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(?:avif|heic)",
    "audio or video": rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....(?:WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3",
    "a zip archive, or an office document other than Word's": rb"PK\x03\x04",
    "an old Office or RTF document, or one that is locked with a password": rb"\xd0\xcf\x11\xe0|\{\\rtf1",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\(\xb5/\xfd|Rar!\x1a",
    "a program": rb"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe|\0asm",
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % each for each in _SIGNATURES.values()), re.S)
# A terminal's sequences (ECMA-48): colours and movements, titles and links, character sets.
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|[()][0-~])")
_BINARY_CHARACTERS = [*map(chr, [*range(7), *range(0x0E, 0x1A)])]

# Each language by its Pygments name, which is also a suffix and a subtype, then its other suffixes.
_LANGUAGES = {
    name: names.split()[0]
    for names in re.split(
        r",\s*",
        """python py pyi, javascript js mjs cjs, typescript ts, jsx, tsx, json jsonl ndjson, c h,
        cpp cc cxx hpp hh, csharp cs, java, kotlin kt kts, scala, go, rust rs, swift, ruby rb, php, perl pl,
        lua, r, julia jl, haskell hs, ocaml ml, elixir ex exs, erlang erl, clojure clj, lisp el, zig, dart,
        bash sh zsh, powershell ps1, batch bat, sql, css, scss, xml svg rss atom, yaml yml, toml, ini cfg,
        tex latex, diff patch, make makefile mk, docker dockerfile, cmake, terraform tf, protobuf proto,
        text csv tsv log""",
    )
    for name in names.split()
}

_PREAMBLE = r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
_WHOLE_PAGE = re.compile(_PREAMBLE + r"<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_TAG = re.compile(_PREAMBLE + r"<[a-z][a-z\d]*[\s/>]", re.I | re.S)
_MARKDOWN = re.compile(r"\A---\n\w[\w -]{0,30}:|^#{1,6} \S.*\n\n|^```|\]\(https?://", re.M)
_JSON = re.compile(r'\s*+(?:\[\s*+)*+\{\s*+"[^"\n]*+"\s*+:|\s*+\[[^a-zA-Z]*+\Z')
_NOTEBOOK = re.compile(r'\s*+\{(?=.*?"cells"\s*:\s*\[\s*\{).*?"cell_type"\s*:', re.S)
_AS_ON_WINDOWS = "seekread.cp1252"
_SAMPLE = 8192
_STRAY_CHARACTERS = 2


class Recognised(NamedTuple):
    format: Format
    text: str = ""
    """With Unix line ends, unless the format is binary or HTML."""
    language: str = ""
    markup: bytes = b""
    """HTML, in UTF-8."""


def file_name(url: str) -> str:
    """The last part of the address's path."""
    path = re.sub(r"^[^/]*//[^/]*|[?#].*", "", url)
    return one_line(unquote(path.rstrip("/").rpartition("/")[2]))


def recognise(source: Source) -> Recognised:
    """Raises PageError, with a name for what it is, when it is nothing that seekread reads."""
    subtype, suffix = _subtype(source), _suffix(source)
    for format in FORMATS:
        labelled = subtype in format.subtypes or suffix in format.suffixes
        if format.signature and format.signature(source.body, labelled):
            return Recognised(format)
    if (found := _SIGNATURE.match(source.body)) and found.lastindex:
        raise _unsupported(list(_SIGNATURES)[found.lastindex - 1])
    # The parser of HTML reads UTF-8, so most pages need only their start decoded.
    is_utf8 = _declared_encoding(source, is_markup=True) == "utf-8" and not read_bom(source.body)[0]
    text = (
        source.body[: 4 * _SAMPLE].decode(errors="replace") if is_utf8 else _decoded(source, is_markup=True)
    )
    sample = text[:_SAMPLE]
    # Editors and exports leave a stray NUL, or pad a text with them.
    strays = sum(sample.rstrip("\0").count(stray) for stray in _BINARY_CHARACTERS if stray in sample)
    if strays > max(_STRAY_CHARACTERS, len(sample) / 50):
        raise _unsupported("binary data, or UTF-16 text with no byte-order mark")
    format, language = _text_format(subtype, suffix, _unix_lines(sample), trimmed=source.trimmed)
    if format is HTML:  # whose parser mends line ends and NULs itself
        return Recognised(format, markup=source.body if is_utf8 else text.encode())
    text = _decoded(source, is_markup=format is XHTML or language == "xml")
    return Recognised(format, without_escapes(_unix_lines(text)).replace("\0", ""), language)


def without_escapes(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def _declared_encoding(source: Source, *, is_markup: bool) -> str | None:
    """Other text only mentions tags."""
    declared = read_bom(source.body)[0] or http_content_type_encoding(source.content_type)
    return declared or (html_body_declared_encoding(source.body) if is_markup else None)


def _decoded(source: Source, *, is_markup: bool) -> str:
    """As a browser reads it, except that UTF-8 may hold strays."""
    body = source.body
    if _declared_encoding(source, is_markup=is_markup):
        return html_to_unicode(source.content_type, body)[1]
    if not body.isascii():
        with suppress(UnicodeDecodeError):
            return body.decode()
    # For one stray byte, detectors give up UTF-8 and garble every other character.
    sound = body.decode(errors="ignore")
    if len(sound) - len(sound.encode("ascii", "ignore")) >= max(len(body) - len(sound.encode()), 1):
        return body.decode(errors=_AS_ON_WINDOWS)
    return to_unicode(body, html_encoding(None, body.replace(b"<", b" ")))


def _windows_characters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_ON_WINDOWS, _windows_characters)


def _text_format(subtype: str, suffix: str, sample: str, *, trimmed: bool) -> tuple[Format, str]:
    named = (*(each for each in FORMATS if subtype in each.subtypes), BY_SUFFIX.get(suffix))
    labelled = next((each for each in named if each and not each.signature and each is not CODE), None)
    is_xml = sample.lstrip().startswith("<?xml")
    if labelled == MARKDOWN and trimmed:
        return labelled, ""
    if _WHOLE_PAGE.match(sample):
        return XHTML if is_xml or labelled == XHTML else HTML, ""
    if labelled in (HTML, None) and _JSON.match(sample):
        return (NOTEBOOK, "") if suffix != "json" and _NOTEBOOK.match(sample) else (CODE, "json")
    if labelled:
        return labelled, ""
    if language := _LANGUAGES.get(subtype.rpartition("+")[2]) or _LANGUAGES.get(suffix):
        return CODE, language
    if is_xml:
        return CODE, "xml"
    if sample.startswith("#!"):
        program = re.findall("[a-z]+", sample.partition("\n")[0])
        return CODE, next((_LANGUAGES[word] for word in program if word in _LANGUAGES), "")
    if _MARKDOWN.search(sample):
        return MARKDOWN, ""
    return HTML if _TAG.match(sample) else TEXT, ""


def _subtype(source: Source) -> str:
    return re.split("[;,]", source.content_type)[0].partition("/")[2].strip().lower().removeprefix("x-")


def _suffix(source: Source) -> str:
    """The file's extension in lower case, or all of a name such as `Makefile`."""
    stem, dot, suffix = file_name(source.url).lower().rpartition(".")
    return suffix if dot or suffix.endswith("file") else stem


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unsupported(name: str) -> PageError:
    return PageError("unsupported", f"This is {name}.", f"seekread reads {titles('and')}.")
