import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from seekread.document.model import Source
from seekread.errors import PageError
from seekread.extract import pool as pool_module
from seekread.extract.pool import Pool

SMALL = Source("", b"High water is at noon.")
# The parser's time grows with the square of the depth: minutes, here.
ENDLESS = Source("", b"<html>" + b"<div>" * 1_000_000 + b"deep")
SLOW = Source("", b"<html>" + b"<div>" * 200_000 + b"deep")  # and small enough to share a batch
ODD = 19
FRAGILE = """
import os
from seekread.extract import dispatch, worker

extract = dispatch.extract
dispatch.extract = lambda source, view: os._exit(1) if source.body == b"Fatal." else extract(source, view)
worker.main()
"""

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")


@pytest.fixture
async def pool():
    running = Pool()
    yield running
    await running.aclose()


@pytest.fixture
def started(monkeypatch):
    """Every process that has been started."""
    processes, start = [], asyncio.create_subprocess_exec

    async def record(*command, **options):
        processes.append(await start(*command, **options))
        return processes[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", record)
    return processes


async def works(pool):
    return (await pool.extract(SMALL, "main")).blocks[0].text == SMALL.body.decode()


async def test_one_worker_reads_page_after_page_and_ends_with_the_pool(pool, started):
    lines = [f"Paragraph {number}." for number in range(1000)]
    document = await pool.extract(Source("", "\n\n".join(lines).encode()), "main")
    assert [block.text for block in document.blocks] == lines
    with pytest.raises(PageError):
        await pool.extract(Source("", b""), "main")
    assert await works(pool)
    await pool.aclose()
    assert [process.returncode is not None for process in started] == [True]


async def test_a_page_past_its_deadline_costs_only_a_message(pool, started, monkeypatch):
    with monkeypatch.context() as hurried:
        hurried.setattr(pool_module, "SECONDS", 0.3)
        with pytest.raises(PageError, match=r"limit of 0\.3 seconds"):
            await pool.extract(ENDLESS, "main")
    await started[0].wait()
    assert await works(pool)


async def test_cancelling_kills_the_worker(pool, started):
    await works(pool)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.extract(ENDLESS, "main"), 0.05)
    await started[0].wait()
    assert await works(pool)


async def test_a_worker_that_died_while_idle_is_replaced_unnoticed(pool, started):
    await works(pool)
    started[0].kill()
    assert await works(pool)


async def test_a_slow_page_does_not_hold_up_another(pool):
    slow = asyncio.create_task(pool.extract(ENDLESS, "main"))
    assert await asyncio.create_task(works(pool))
    assert slow.cancel()


@pytest.fixture
def batches(monkeypatch):
    """The bodies in each batch that a worker was given. There are two workers on any machine."""
    given, extract = [], pool_module._Worker.extract

    def record(worker, jobs):
        given.append([job.source.body for job in jobs])
        return extract(worker, jobs)

    monkeypatch.setattr(pool_module._Worker, "extract", record)
    monkeypatch.setattr(pool_module, "cores", lambda: 2)
    monkeypatch.setattr(pool_module, "SHARED_SECONDS", 60)  # however busy the machine
    return given


def crowd(pool, odd_one):
    """Thirty pages at once, of which the twentieth is the odd one."""
    sources = [odd_one if number == ODD else Source("", b"Page %d." % number) for number in range(30)]
    return [asyncio.create_task(pool.extract(source, "main")) for source in sources]


async def odd_outcome(tasks, batches, odd_one, *, is_shared=True):
    """Every other page must have its own text."""
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    odd = outcomes.pop(ODD)
    assert [each.blocks[0].text for each in outcomes] == [f"Page {n}." for n in range(30) if n != ODD]
    assert (len(next(batch for batch in batches if odd_one.body in batch)) > 1) == is_shared
    return odd


async def test_in_a_crowd_pages_share_a_worker_and_each_has_its_own_outcome(batches, pool):
    blank = Source("", b" ")
    assert (await odd_outcome(crowd(pool, blank), batches, blank)).problem == "empty"
    assert (sum(map(len, batches)), max(map(len, batches))) == (30, 8)


async def test_a_large_page_shares_no_batch(batches, pool):
    large = Source("", b"Tide. " * 200_000)
    assert (await odd_outcome(crowd(pool, large), batches, large, is_shared=False)).blocks


async def test_pages_that_are_too_slow_together_are_each_read_in_their_own_time(batches, pool, monkeypatch):
    monkeypatch.setattr(pool_module, "SHARED_SECONDS", 0)
    usual = Source("", b"Usual.")
    assert (await odd_outcome(crowd(pool, usual), batches, usual)).blocks[0].text == "Usual."
    assert [usual.body] in batches


async def test_a_pdf_shares_no_batch(batches, pool):
    broken = Source("", b"%PDF-1.4 and no more")
    assert isinstance(await odd_outcome(crowd(pool, broken), batches, broken, is_shared=False), PageError)


async def test_a_page_past_its_deadline_takes_no_other_with_it(batches, pool, monkeypatch):
    monkeypatch.setattr(pool_module, "SECONDS", 2)
    monkeypatch.setattr(pool_module, "SHARED_SECONDS", 0.5)
    assert (await odd_outcome(crowd(pool, SLOW), batches, SLOW)).problem == "too_slow"


async def test_a_page_that_nothing_joined_is_not_given_its_time_twice(batches, pool, monkeypatch):
    monkeypatch.setattr(pool_module, "SECONDS", 2)
    monkeypatch.setattr(pool_module, "_CROWD", 0)
    with pytest.raises(PageError, match="limit of 2 seconds"):
        await pool.extract(SLOW, "main")
    assert batches == [[SLOW.body]]


async def test_a_page_that_crashes_its_worker_takes_no_other_with_it(batches, pool, monkeypatch):
    fatal = Source("", b"Fatal.")
    monkeypatch.setattr(pool_module, "COMMAND", (sys.executable, "-c", FRAGILE))
    assert "crashed the process" in str(await odd_outcome(crowd(pool, fatal), batches, fatal))


@pytest.mark.parametrize("is_under_way", [False, True])
async def test_cancelling_one_page_of_a_crowd_loses_no_other(is_under_way, batches, pool):
    tasks = crowd(pool, SLOW)
    await asyncio.sleep(0)
    while is_under_way and not any(SLOW.body in batch for batch in batches):
        await asyncio.wait(tasks, timeout=0.01)
    tasks.pop(ODD).cancel()
    texts = [document.blocks[0].text for document in await asyncio.gather(*tasks)]
    assert texts == [f"Page {number}." for number in range(30) if number != ODD]
    assert sum(SLOW.body in batch for batch in batches) == is_under_way


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ((sys.executable, "-S", "-c", "raise SystemExit(3)"), "it ended with status 3"),
        ((sys.executable, "-S", "-c", "import selectolax"), "No module named 'selectolax'"),
        (("no-such-python",), "no-such-python: "),
    ],
)
async def test_a_worker_that_cannot_start_is_reported_with_its_cause(command, cause, pool, monkeypatch):
    monkeypatch.setattr(pool_module, "COMMAND", command)
    with pytest.raises(PageError, match=rf"would not start \(.*{cause}"):
        await works(pool)


async def test_a_worker_that_prints_a_lot_is_not_held_up(pool, monkeypatch):
    noisy = "import sys; sys.stderr.write('!' * 2**20); from seekread.extract.worker import main; main()"
    monkeypatch.setattr(pool_module, "COMMAND", (sys.executable, "-c", noisy))
    assert await works(pool)


async def test_the_current_folder_cannot_shadow_a_module(pool, tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert await works(pool)


@needs_proc
async def test_the_worker_has_no_keys_no_terminal_and_a_cap_on_memory(pool, started, monkeypatch):
    import resource

    monkeypatch.setenv("TAVILY_API_KEY", "hunter2")
    await works(pool)
    pid = started[0].pid
    assert b"hunter2" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert os.getsid(pid) != os.getsid(0)
    assert resource.prlimit(pid, resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


PARENT = """
import asyncio, pathlib, os
from seekread.document.model import Source
from seekread.extract.pool import Pool

async def main():
    pool = Pool()
    await pool.extract(Source("", b"Ready."), "main")
    busy = asyncio.create_task(pool.extract(Source("", b"<html>" + b"<div>" * 200_000), "main"))
    await asyncio.wait([busy], timeout=0.2)
    print(next(iter(pool._workers)).process.pid, flush=True)
    await asyncio.Event().wait()

asyncio.run(main())
"""


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="this Python cannot wait on another's child")
def test_a_busy_worker_does_not_outlive_a_killed_parent():
    import select

    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        worker = os.pidfd_open(int(parent.stdout.readline()))
        parent.kill()
    ended, _, _ = select.select([worker], [], [], 30)
    os.close(worker)
    assert ended
