"""Which other ways to a page are worth offering once it has failed, or has given only an abstract."""

from seekread.addresses import host_of, is_web, looks_private
from seekread.document import abstracts
from seekread.document.model import Document
from seekread.errors import NotAllowed, PageError
from seekread.extract.formats.pdf.notes import has_unread_pages
from seekread.pages import recognition
from seekread.query import identifiers, papers, targets
from seekread.query.outcome import Row
from seekread_providers.errors import NetworkError, SeekreadError, UsageError

LACKS_TEXT = ("needs_javascript", "empty")


def scripts_may_help(error: SeekreadError, url: str, via: str | None) -> bool:
    """Never after a refusal or a wall, which stand."""
    return isinstance(error, PageError) and error.problem in LACKS_TEXT and is_web(url) and via != "browser"


def is_a_scan(error: SeekreadError, via: str | None) -> bool:
    return isinstance(error, PageError) and error.problem == "scanned" and via != "ocr"


def can_recognise() -> bool:
    return recognition.installed() is not None


def has_scanned_pages(document: Document) -> bool:
    """Among others that have text, and with a way to read them."""
    return has_unread_pages(document) and not document.recognised and can_recognise()


def doi_to_look_for(error: SeekreadError, url: str, via: str | None, row: Row | None = None) -> str:
    """The DOI of a paper whose page failed, where OpenAlex may know of an open copy; or ""."""
    if not isinstance(error, PageError | NetworkError) or via == "open-copy":
        return ""
    return doi_of(url, row)


def doi_of(url: str, row: Row | None) -> str:
    return identifiers.doi_at(url) or (papers.reference_of(row).doi if row else "")


def pdf_of(document: Document, row: Row | None) -> str:
    """The PDF that a page names or, for an abstract, the first open copy that its result does; or ""."""
    listed = papers.listed_copies(row) if row and abstracts.is_noted(document) else []
    return next((url for url in (document.pdf_url, *listed) if url not in ("", document.url)), "")


def with_next_step(error: SeekreadError, target: str, via: str | None) -> str:
    """The error for a command's user, with the option that may help."""
    url = targets.locate(target) if isinstance(error, PageError | NetworkError) else ""
    if scripts_may_help(error, url, via):
        return f"{error.message} To run its scripts in your browser, add --via browser."
    if is_a_scan(error, via):
        step = "add --via ocr" if can_recognise() else "install tesseract and add --via ocr"
        return f"{error.message} To recognise its text, {step}."
    if doi_to_look_for(error, url, via):
        return f"{error} To ask OpenAlex for an open copy, add --via open-copy."
    return str(error)


def full_text_of(document: Document) -> str:
    """For a command's user who has only an abstract or some pages: where the rest may be had; or ""."""
    if has_scanned_pages(document):
        return "To recognise the pages that have no text, add --via ocr."
    if not abstracts.is_noted(document):
        return ""
    if document.pdf_url:
        return f"The page offers its PDF: {document.pdf_url}"
    doi = document.reference.doi
    return doi and f"To ask OpenAlex for an open copy, read {identifiers.doi_url(doi)} with --via open-copy."


def is_final(error: SeekreadError) -> bool:
    """A rule forbids it, or the site refuses programs. So no other way to the page is offered."""
    is_closed = isinstance(error, PageError) and error.problem == "closed_site"
    return is_closed or isinstance(error, NotAllowed | UsageError)


def looks_public(url: str) -> bool:
    """Only such an address is offered to an archive or a hosted extractor."""
    return is_web(url) and not looks_private(host_of(url))


def an_archive_may_help(error: SeekreadError) -> bool:
    return not (isinstance(error, PageError) and error.problem in ("unsupported", "scanned", "login"))
