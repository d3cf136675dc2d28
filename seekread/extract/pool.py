"""Extraction in warm subprocesses, which can be killed when a page takes too long or is no longer wanted."""

import asyncio
import os

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from seekread.document.model import Block, Document, Source, View
from seekread.errors import PageError
from seekread.extract.limits import may_be_pdf
from seekread.extract.worker import Answer, Blocks, Done, Failed, Job, JobBatch, Moved
from seekread.processes import WRITE_BYTES
from seekread.processes.parent import PIPE_CLOSED, WorkerProcess, command_for

SECONDS = 10.0
PDF_SECONDS = 60.0
SHARED_SECONDS = 1.0
"""For a batch of several jobs. It is short, since each of them is then done again by itself."""
START_SECONDS = 30.0
PATIENCE = 0.05
"""How long a job waits for a busy worker before another is started."""
_CROWD = 3
"""From so many batches for each worker, small jobs share one, since each batch wakes both processes."""
_LARGEST_BATCH = 8

Outcome = Document | Moved | Failed

COMMAND = command_for("seekread.extract.worker")
_ANSWER: msgpack.Decoder[Answer] = msgpack.Decoder(Answer)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Unreachable(Exception):
    """The worker was gone before it got the job."""


class _Worker(WorkerProcess):
    async def extract(self, jobs: list[Job]) -> list[Outcome]:
        own_seconds = PDF_SECONDS if may_be_pdf(jobs[0].source.body) else SECONDS
        seconds = own_seconds if len(jobs) == 1 else SHARED_SECONDS
        try:
            async with asyncio.timeout(seconds):
                await self._hand_over(jobs, seconds)
                return [await self._outcome() for _ in jobs]
        except TimeoutError:
            raise PageError(
                "too_slow", f"Reading the page took more than the limit of {seconds:g} seconds."
            ) from None
        except (*PIPE_CLOSED, DecodeError):
            raise PageError("unreadable", "The page crashed the process that was reading it.") from None

    async def _hand_over(self, jobs: list[Job], seconds: float) -> None:
        batch = JobBatch([Job(replace(job.source, body=b""), job.view) for job in jobs], seconds)
        try:
            await self.send(msgpack.encode(batch), *[job.source.body for job in jobs])
            await self.receive()
        except PIPE_CLOSED:
            raise _Unreachable from None

    async def _outcome(self) -> Outcome:
        blocks: list[Block] = []
        while isinstance(answer := _ANSWER.decode(await self.receive()), Blocks):
            blocks += answer.blocks
        return replace(answer.document, blocks=tuple(blocks)) if isinstance(answer, Done) else answer


def _may_join(job: Job, others: list[Job]) -> bool:
    """A batch must be quick to do, and fit in a worker's pipe."""
    size = sum([len(each.source.body) for each in (job, *others)])
    return len(others) < _LARGEST_BATCH and size < WRITE_BYTES and not may_be_pdf(job.source.body)


class Pool:
    """One warm worker, and more, up to one a core, while jobs are kept waiting."""

    def __init__(self) -> None:
        self._most = max(2, cores())
        self._batches = 0
        self._open_batch: tuple[list[Job], asyncio.Task[list[Outcome]]] | None = None
        self._workers: dict[_Worker, asyncio.Task[None]] = {}
        self._idle: asyncio.Queue[_Worker] = asyncio.Queue()
        self._stopping: set[asyncio.Task[None]] = set()

    def warm(self) -> None:
        if not self._workers:
            self._grow()

    async def extract(self, source: Source, view: View) -> Document | Moved:
        """The Document, or where a meta refresh leads. Cancelling kills the worker that had the job."""
        job = Job(source, view)
        is_crowded = self._batches >= _CROWD * self._most
        answer = await self._with_others(job) if is_crowded and _may_join(job, []) else None
        if answer is None:
            [answer] = await self._run([job])
        if isinstance(answer, Failed):
            raise PageError(answer.problem, answer.message, answer.advice)
        return answer

    def shrink(self) -> None:
        """Give back the memory of the idle workers but one."""
        while self._idle.qsize() > 1 and self._workers:
            self._retire(self._idle.get_nowait())

    async def aclose(self) -> None:
        self._most = 0  # a job that is still on its way must not start another
        for worker in list(self._workers):
            self._retire(worker)
        await asyncio.gather(*self._stopping)

    async def _with_others(self, job: Job) -> Outcome | None:
        """None if any job in the batch crashes, runs late or is cancelled: each must then go by itself."""
        if not (self._open_batch and _may_join(job, self._open_batch[0])):
            new: list[Job] = []
            self._open_batch = new, asyncio.create_task(self._run(new))
        jobs, running = self._open_batch
        place = len(jobs)
        jobs.append(job)
        try:
            await asyncio.wait([running])
        finally:
            self._close(jobs)
            running.cancel()
        is_spoilt = running.cancelled() or (len(jobs) > 1 and running.exception())
        return None if is_spoilt else running.result()[place]

    def _close(self, jobs: list[Job]) -> None:
        """No more may join these."""
        if self._open_batch and self._open_batch[0] is jobs:
            self._open_batch = None

    async def _run(self, jobs: list[Job]) -> list[Outcome]:
        self._batches += 1
        try:
            return await self._on_a_worker(jobs)
        finally:
            self._batches -= 1

    async def _on_a_worker(self, jobs: list[Job]) -> list[Outcome]:
        for _ in range(self._most + 1):  # every idle worker may have died since its last job
            worker = await self._take()
            self._close(jobs)
            try:
                outcomes = await worker.extract(jobs)
            except BaseException as error:
                self._replace(worker)
                if not isinstance(error, _Unreachable):
                    raise
                if worker.trouble:
                    break
                continue
            self._idle.put_nowait(worker)
            return outcomes
        raise PageError(
            "unreadable",
            f"The process that reads pages would not start ({worker.trouble or 'it kept ending'}).",
            "If that names a package, reinstall it; `seekread doctor` tries again.",
        )

    async def _take(self) -> _Worker:
        self.warm()
        impatience = asyncio.get_running_loop().call_later(PATIENCE, self._relieve)
        try:
            return await self._idle.get()
        finally:
            impatience.cancel()

    def _relieve(self) -> None:
        if self._batches > len(self._workers):
            self._grow()

    def _grow(self) -> None:
        async def start() -> None:
            # If it cannot start, its first job finds it unreachable.
            await worker.start(COMMAND, START_SECONDS)
            self._idle.put_nowait(worker)

        if len(self._workers) < self._most:
            worker = _Worker()
            self._workers[worker] = asyncio.create_task(start())

    def _replace(self, worker: _Worker) -> None:
        if worker in self._workers:
            self._retire(worker)
            self._grow()

    def _retire(self, worker: _Worker) -> None:
        async def stop(starting: asyncio.Task[None]) -> None:
            starting.cancel()
            await asyncio.wait([starting])
            await worker.stop()

        task = asyncio.create_task(stop(self._workers.pop(worker)))
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)
