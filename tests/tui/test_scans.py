"""A scan in the app."""

from tests.support.driving import running
from tests.support.machine import require
from tests.support.pdfs import TIDES, scan


async def test_a_scan_is_recognised_on_request_and_says_so(tmp_path):
    require("tesseract")
    (path := tmp_path / "scan.pdf").write_bytes(scan(TIDES))
    async with running() as user:
        await user.type(f"{path}\r")
        await user.sees("probably scanned", "▌ Recognise its text", without="Try again")
        await user.press("enter")
        await user.sees("The tide rises twice a day", "via ocr", "This text was recognised")
