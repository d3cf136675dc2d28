"""The models as the rest of the program has them: a warm process that can be killed, and their state."""

import asyncio
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, msgpack

from seekread.extract.pool import cores
from seekread.processes.parent import PIPE_CLOSED, WorkerProcess, command_for
from seekread.ranker import files
from seekread.ranker.requests import Request, Started
from seekread.ranker.status import ModelStatus
from seekread.settings.current import CurrentSettings

T = TypeVar("T")

COMMAND = command_for("seekread.ranker.worker")
PACKAGES = ("numpy", "onnx", "onnxruntime", "safetensors")
START_SECONDS = 180.0
"""The first start prepares the files, which takes a few seconds on most machines."""
SECONDS = 10.0
MOST_THREADS = 4
MOST_CRASHES = 3
BY_WORDS = "so passages are ranked by their words."
DOWNLOAD = "Run `seekread ranker download`."


class ModelsFailed(Exception):
    """The caller goes on by words. `Models.status` tells the user why."""


class Models:
    def __init__(self, current: CurrentSettings) -> None:
        self._current = current
        self._is_installed = all(map(find_spec, PACKAGES))
        self._worker: WorkerProcess | None = None
        self._turn = asyncio.Lock()
        self._exchange: asyncio.Task[bytes] | None = None
        self._crashes = 0
        self._fault: tuple[object, str] | None = None
        """The state of the files when they failed, and what to tell the user."""
        self._is_closed = False
        self.last_ranked = 0.0
        """When passages were last asked for, by the monotonic clock."""

    @property
    def users_folder(self) -> Path | None:
        chosen = self._current.settings.ranker.folder
        return self._current.file.path.parent / Path(chosen).expanduser() if chosen else None

    @property
    def folder(self) -> Path:
        return self.users_folder or files.own_folder()

    @property
    def ready(self) -> bool:
        return self.status().state == "ready"

    def status(self) -> ModelStatus:
        if not self._current.settings.ranker.enabled:
            return ModelStatus("unavailable", f"ranker.enabled is off, {BY_WORDS}")
        if not self._is_installed:
            return ModelStatus(
                "unavailable",
                f"The extra seekread[meaning] is not installed, {BY_WORDS}",
            )
        folder = self.folder
        sizes = {file: files.size_of(file.path(folder)) for file in files.FILES}
        wanted = [file for file, size in sizes.items() if size != file.size]
        if self._fault and self._fault[0] == self._state_of_files():
            return ModelStatus("damaged", self._fault[1])
        if not wanted:
            return ModelStatus("ready", "Passages are ranked by their meaning, on this machine.")
        to_fetch = sum(
            max(0, file.size - (files.size_of(files.partial(file.path(folder))) or 0)) for file in wanted
        )
        if (
            self.users_folder
            or any(sizes[file] is not None for file in wanted)
            or files.prepared_folder().exists()
        ):
            flaw = "is missing" if sizes[wanted[0]] is None else "is damaged"
            return ModelStatus("damaged", self.complaint(wanted[0].path(folder), flaw), to_fetch)
        return ModelStatus("absent", f"The models are not downloaded, {BY_WORDS} {DOWNLOAD}", to_fetch)

    def complaint(self, path: Path | str, flaw: str) -> str:
        advice = "Put the published file there, or unset ranker.folder." if self.users_folder else DOWNLOAD
        return f"The model file {path} {flaw}, {BY_WORDS} {advice}"

    def warm(self) -> None:
        is_busy = self._turn.locked() or (self._exchange and not self._exchange.done())
        if not (self._worker or is_busy or self._is_closed) and self.ready:
            self._begin(None)

    async def start(self) -> None:
        """Return once the models have loaded. Raises ModelsFailed."""
        await self._result(None)

    async def ask(self, request: Request, kind: type[T]) -> T:
        """Requests take turns. One that is cancelled in its turn is finished, so the process stays warm."""
        return msgpack.decode(await self._result(request), type=kind)

    async def stop(self) -> None:
        """Kill the process and forget its faults. It starts again when it is next needed."""
        if self._exchange:
            self._exchange.cancel()
        async with self._turn:
            if self._exchange:
                await asyncio.wait([self._exchange])
            await self._kill()
        self._crashes, self._fault = 0, None

    async def aclose(self) -> None:
        self._is_closed = True
        await self.stop()

    async def _result(self, request: Request | None) -> bytes:
        async with self._turn:
            if self._exchange:
                await asyncio.wait([self._exchange])
            if self._is_closed:
                raise ModelsFailed
            await asyncio.wait([exchange := self._begin(request)])
        if exchange.cancelled():
            raise ModelsFailed
        return exchange.result()

    def _begin(self, request: Request | None) -> asyncio.Task[bytes]:
        self._exchange = asyncio.create_task(self._exchanged(request))
        # Its failure is no news if nobody waits for it.
        self._exchange.add_done_callback(lambda done: done.cancelled() or done.exception())
        return self._exchange

    async def _exchanged(self, request: Request | None) -> bytes:
        if not (self._worker and self._worker.process and self._worker.process.returncode is None):
            await self._start()
        if not (self._worker and request):
            return b""
        try:
            async with asyncio.timeout(SECONDS):
                await self._worker.send(msgpack.encode(request))
                return await self._worker.receive()
        except (*PIPE_CLOSED, TimeoutError):
            await self._kill()
            self._crashes += 1
            if self._crashes >= MOST_CRASHES:
                self._give_up(f"The models' process keeps failing, {BY_WORDS}")
            raise ModelsFailed from None

    async def _start(self) -> None:
        await self._kill()
        if not self.ready:
            raise ModelsFailed
        arguments = map(str, (self.folder, files.prepared_folder(), min(cores(), MOST_THREADS)))
        command, trouble = [*COMMAND, *arguments], "its prepared files do not last"
        for _ in range(3):  # one start may fail on a damaged file, and another only prepare
            self._worker = worker = WorkerProcess()
            try:
                started = msgpack.decode(await worker.start(command, START_SECONDS), type=Started)
            except DecodeError:
                trouble = worker.trouble
                await self._kill()
                if await asyncio.to_thread(files.drop_damaged_prepared):
                    continue
                break
            if started.state == "ready":
                return
            await self._kill()
            if started.state == "damaged":
                self._give_up(self.complaint(started.file, "is damaged"))
                raise ModelsFailed
        await self._kill()
        self._give_up(f"The models' process would not start ({trouble}), {BY_WORDS}")
        raise ModelsFailed

    async def _kill(self) -> None:
        if worker := self._worker:
            await worker.stop()
            self._worker = None

    def _give_up(self, message: str) -> None:
        """Until the files change, as they do when another copy of the program downloads them again."""
        self._fault = self._state_of_files(), message

    def _state_of_files(self) -> object:
        paths = (file.path(self.folder) for file in files.FILES)
        return [(path, files.size_of(path) and path.stat().st_mtime_ns) for path in paths]
