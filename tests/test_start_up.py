"""The causes of a slow start: which modules each way in loads, and what a first request finds ready."""

import socket
import ssl
import subprocess
import sys
from contextlib import nullcontext

import pytest

from seekread_providers import registry
from seekread_providers.transport import entropy, network
from tests.pages.sample import article

REPORTING = """
import atexit, os, sys
def report():
    print("\\n", *sys.modules, file=sys.stderr, flush=True)
atexit.register(report)
os._exit = lambda status, leave=os._exit: (report(), leave(status))
"""
SCREEN = {"textual", "rich", "pygments"}
HTTP = {"httpx", "httpcore", "anyio", "primp", "truststore"}
PARSERS = {"selectolax", "w3lib", "markdown_it", "readability", "pypdfium2", "dateutil"}
MARKDOWN = {"markdownify", "bs4", "lxml"}
SELDOM_NEEDED = {"keyring", "tomlkit", "filelock", "mcp", "pydantic", "soupsieve", "chardet"}


def loaded_by(code, *arguments):
    command = [sys.executable, "-c", REPORTING + code, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.splitlines()[-1].split())


def loaded_by_command(*arguments):
    return loaded_by("from seekread_tui.cli import main; main()", *arguments)


def test_the_version_needs_neither_the_core_nor_an_event_loop():
    assert not loaded_by_command("--version") & {"asyncio", "msgspec", "seekread.core", *SCREEN}


def test_search_loads_no_screen_no_reader_and_one_backend(server, monkeypatch):
    server.on("/search", {"results": [{"url": "https://example.org/", "title": "Tides"}]})
    monkeypatch.setenv("SEARXNG_URL", server.url)
    loaded = loaded_by_command("search", "tides", "--backend", "searxng", "--json")
    assert not loaded & {*SCREEN, *PARSERS, *MARKDOWN, *SELDOM_NEEDED, "seekread.pages.reader"}
    assert not loaded & {"primp", "platformdirs", "h2"}
    assert [name for name in loaded if ".backends." in name] == ["seekread_providers.backends.searxng"]


@pytest.mark.parametrize("format", ["markdown", "json"])
def test_read_loads_no_screen_and_leaves_parsing_to_its_worker(server, format):
    loaded = loaded_by_command("read", server.on("/", article()), "--format", format)
    assert not loaded & {*SCREEN, *PARSERS, *SELDOM_NEEDED, "lxml", "socksio"}
    assert ("markdownify" in loaded) == (format == "markdown")


def test_reading_a_file_loads_no_http_client(tmp_path):
    (tmp_path / "tides.html").write_text(article(), "utf-8")
    assert not loaded_by_command("read", tmp_path / "tides.html") & HTTP


def test_the_first_frame_waits_for_no_network_or_parser():
    loaded = loaded_by("import seekread_tui.app")
    assert not loaded & (HTTP | PARSERS | MARKDOWN | SELDOM_NEEDED | {"sqlite3"})


def test_a_saved_page_waits_for_neither_routes_nor_quoting():
    loaded = loaded_by("from seekread_tui.screens import late; late.workspace()")
    assert "seekread.pages.reader" in loaded
    assert not loaded & {"seekread.pages.routes", "seekread.pages.quoting", "seekread.library.excerpts"}


def test_the_worker_starts_with_what_html_needs():
    loaded = loaded_by("import seekread.extract.worker, seekread.extract.dispatch")
    assert not loaded & {*SCREEN, *HTTP, *MARKDOWN, *(PARSERS - {"selectolax", "w3lib"}), "asyncio", "click"}


def test_warming_up_loads_both_clients_and_sends_nothing(server, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    monkeypatch.setenv("DUCKDUCKGO_BASE_URL", server.url)
    code = "import asyncio; from seekread.core import Core; asyncio.run(Core().services.warm_up())"
    assert {"httpx", "h2", "primp"} <= loaded_by(code)
    assert server.requests == []


def test_a_search_can_be_prepared_before_the_searcher_and_the_library_load():
    assert not loaded_by("import seekread_tui.cli.search") & {"seekread.services", "sqlite3"}


def test_the_backends_that_are_prepared_for_are_those_that_pose_as_a_browser():
    for name in registry.BUILT_IN:
        assert registry.any_poses_as_a_browser(["library", name]) == registry.load(name).browser, name


def test_gathering_entropy_starts_a_handshake_with_its_own_socket_alone(server, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    monkeypatch.setattr(entropy, "_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setattr(socket, "create_server", lambda address: nullcontext(listener))
        entropy.gather()
        listener.setblocking(False)
        with listener.accept()[0] as caller:
            assert caller.recv(2) == b"\x16\x03"  # a record of the TLS handshake
    assert server.requests == []


def test_the_worker_is_started_before_the_settings_and_the_reader_load():
    code = """
import asyncio, sys
from seekread.core import Core

started = []
sys.addaudithook(lambda event, details: event == "subprocess.Popen" and started.append(set(sys.modules)))

async def main():
    async with Core() as core:
        await core.prepare_to_read()
        [loaded] = started
        assert not loaded & {"seekread.settings", "seekread.pages.reader"}

asyncio.run(main())
"""
    assert "seekread.extract.pool" in loaded_by(code)


def test_a_quick_exit_keeps_the_status_the_output_and_what_others_had_yet_to_do():
    code = """
import atexit, sys, threading
from seekread_tui import quick_exit

class Witness:
    def __del__(self, write=__import__("os").write):
        write(1, b" taken apart")

witness = Witness()
with quick_exit.without_teardown():
    atexit.register(print, " handler", end="")
    threading.Timer(0.05, print, [" thread"], {"end": ""}).start()
    print("unflushed", end="")
    if sys.argv[1:]:
        from seekread_providers import registry
        registry.uses_plug_ins = lambda: True
    sys.exit(3)
"""
    for arguments, ending in (((), ""), (("plug-in",), " taken apart")):
        done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (3, f"unflushed thread handler{ending}")


def test_the_collector_is_held_off_before_anything_heavy_loads():
    assert "click" not in loaded_by("import seekread_tui.cli")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the folders cannot all be moved by variables")
def test_a_search_with_the_usual_backend_and_folders_loads_little(server, monkeypatch, tmp_path):
    server.on("/html/", '<div class="no-results"></div>')
    (tmp_path / "seekread").mkdir()
    (tmp_path / "seekread/settings.toml").write_text(f'duckduckgo.base_url = "{server.url}"')
    monkeypatch.delenv("SEEKREAD_HOME")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    loaded = loaded_by_command("search", "tides", "--private", "--json")
    assert {"primp", "platformdirs"} <= loaded
    assert not loaded & {*HTTP - {"primp"}, "shutil", "hashlib", "html", "typing_extensions"}


def test_a_module_that_is_put_off_loads_whenever_it_is_first_used():
    code = """
from seekread_providers.importing import deferred
with deferred("colorsys", "shlex"):
    import colorsys, shlex
    assert colorsys.rgb_to_hls(0, 0, 0) == (0, 0, 0)
assert "colorsys" in sys.modules and "shlex" not in sys.modules
assert shlex.split("a b") == ["a", "b"]
"""
    assert "shlex" in loaded_by(code)


def test_a_plug_in_can_still_use_what_markdown_output_put_off():
    code = "import seekread.document.markdown, bs4\n"
    code += "assert bs4.BeautifulSoup('<p>a', 'html.parser').select('p')"
    assert "soupsieve" in loaded_by(code)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system checks certificates")
def test_certificates_are_parsed_once_and_still_checked(tmp_path, monkeypatch):
    import trustme

    trustme.CA().cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    context = network.trusted_certificates()
    assert context is network.trusted_certificates()
    assert (context.cert_store_stats()["x509_ca"], context.verify_mode) == (1, ssl.CERT_REQUIRED)
    assert context.check_hostname
