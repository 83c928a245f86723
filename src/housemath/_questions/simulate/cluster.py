"""Playing shards on a Dask cluster. A shard is only its nonces, so any worker can redo it."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._core.extras import require
from housemath._core.limits import Limit
from housemath._engine.compiled.game import RuleError
from housemath._questions.simulate.jobs import SimulationJob, Tally
from housemath._questions.simulate.shards import LARGEST, WorkerPool, in_order, shards

ANSWER = Limit("seconds for a cluster to answer", 2)
DESERTED = Limit("seconds that a run waits for a worker, once all are gone", 30)
_TRIAL = 1000  # A worker must agree with this machine on so many rounds before it may play.
_FETCH = 10  # Seconds to fetch a finished tally, before looking whether any worker is left.
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?/?", re.A | re.I)
_SAME = "Install the same versions of Python and housemath[cluster] on every machine."
_LOGGERS = "distributed", "distributed.client", "tornado", "tornado.application"
_unpacking = threading.Lock()


def read_address(text: str) -> str:
    """A scheduler's address in full.

    >>> read_address("localhost")
    'tcp://localhost:8786'
    """
    match = _ADDRESS.fullmatch(str(text).strip())
    if not match or len(match[2]) > 253 or not 0 < (port := int(match[3] or 8786)) < 2**16:
        raise InputError(
            f"--cluster {quoted(text)} is not an address. Give the one that `dask scheduler` "
            "prints, like tcp://127.0.0.1:8786."
        )
    return f"{(match[1] or 'tcp').lower()}://{match[2]}:{port}"


@contextmanager
def cluster_pool(
    address: str, shift: SimulationJob, rounds: int, most: int | None
) -> Iterator[WorkerPool]:
    """The workers of a cluster, compiled and tried. At `most` so many shards are under way."""
    address = read_address(address)
    distributed, parcel = require("distributed", "cluster"), _pack(shift)
    with _quiet(), _connected(distributed, address) as client:
        cluster = _Cluster(client, address)
        try:
            threads = cluster.threads(ANSWER)
            kernels = cluster.warm(parcel)
            # Sent once, as a task: unlike scattered data, a task is redone if its worker dies.
            stored = client.submit(bytes, parcel)
            answers = in_order(
                lambda first, count: cluster.start(stored, first, count),
                shards(rounds, 8 * LARGEST),  # Larger, so that the scheduler keeps up with many.
                most or max(64, 4 * threads),
            )
            yield WorkerPool(answers, min(threads, most or threads), kernels)
        except (InputError, RuleError):
            raise
        except distributed.KilledWorker as error:
            raise InputError(
                f"Worker after worker at {address} died on the same rounds. "
                "See their logs, and give them more memory."
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(
                f"Lost the cluster at {address}. Start it again; the same seeds give the same run."
            ) from error


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def threads(self, patience: Limit) -> int:
        """The threads of all workers, as soon as there is one."""
        end = time.monotonic() + patience.most
        while not (count := sum(self._client.nthreads().values())):
            if time.monotonic() > end:
                raise InputError(
                    f"The cluster at {self._address} has no workers, and none came within "
                    f"{patience.most} seconds. Start one with: dask worker {self._address}"
                )
            time.sleep(0.1)
        return int(count)

    def warm(self, parcel: bytes) -> str:
        """Have every worker compile, and return the names of their kernels."""
        answers = self._client.run(_warm, parcel, on_error="return")
        for worker, answer in answers.items():
            # An OSError is a worker that has just died, and the others take its share.
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                cause = quoted(f"{type(answer).__name__}: {answer}")
                raise InputError(f"The worker {worker} cannot play this game ({cause}). {_SAME}")
        return ", ".join(sorted({name for name in answers.values() if isinstance(name, str)}))

    def start(self, stored: Any, first: int, count: int) -> Any:
        """Send a shard off, and return the function that waits for its tally."""
        future = self._client.submit(_play, stored, first, count, pure=False)

        def tally() -> Any:
            while True:
                try:
                    future.exception(timeout=1)  # Only waits, so that no fetch is cut short.
                    return future.result(timeout=_FETCH)
                except TimeoutError:
                    self.threads(DESERTED)
                except ImportError as error:
                    raise InputError(f"Part of the cluster lacks {error.name}. {_SAME}") from error

        return tally


@contextmanager
def _connected(distributed: Any, address: str) -> Iterator[Any]:
    client = _connect(distributed, address)
    client.rpc.timeout = _FETCH  # A scheduler that has answered once may be busy later.
    # The client's own loop reports its failed tasks when they are collected, even at exit.
    client.loop.asyncio_loop.set_exception_handler(lambda loop, context: None)
    try:
        yield client
    finally:
        with suppress(TimeoutError):  # A slow farewell must not cost a finished run.
            client.close()


def _connect(distributed: Any, address: str) -> Any:
    made: Future[Any] = Future()

    def attempt() -> None:
        try:
            made.set_result(distributed.Client(address, timeout=ANSWER.most, set_as_default=False))
        except Exception as error:  # Whatever else listens there can say anything.
            made.set_exception(error)

    # Dask's own timeout misses a port that accepts the call and then says nothing.
    threading.Thread(target=attempt, daemon=True).start()
    try:
        return made.result(ANSWER.most + 0.5)
    except Exception as error:
        advice = (
            "Check the address, and that Dask's own configuration names the certificates."
            if address.startswith("tls")
            else "Check the address, or start one with: dask scheduler"
        )
        raise InputError(
            f"No Dask scheduler answers at {address} within {ANSWER.most} seconds. {advice}"
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for faults that are reported here in one sentence."""
    with ExitStack() as undo:
        for logger in map(logging.getLogger, _LOGGERS):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield


def _pack(shift: SimulationJob) -> bytes:
    """The work and a trial's answer. A user's own code goes along, so no worker needs its file."""
    return bytes(require("cloudpickle", "cluster").dumps((shift, _trial(shift))))


def _trial(shift: SimulationJob) -> list[list[int]]:
    return [dealer.results(0, _TRIAL).tolist() for dealer in shift.dealers]


@lru_cache(maxsize=8)  # A rule that was unpacked again would be compiled again.
def _unpacked(parcel: bytes) -> SimulationJob:
    contents: tuple[SimulationJob, list[list[int]]] = require("cloudpickle", "cluster").loads(
        parcel
    )
    shift, expected = contents
    if _trial(shift) != expected:
        raise InputError(f"A worker plays this game differently from this machine. {_SAME}")
    return shift


def _unpack(parcel: bytes) -> SimulationJob:
    with _unpacking:
        return _unpacked(parcel)


async def _warm(parcel: bytes) -> str:
    # In a thread, because a worker whose event loop is busy seems dead.
    return (await asyncio.to_thread(_unpack, parcel)).dealers[0].warm()


def _play(parcel: bytes, first: int, count: int) -> Tally:
    return _unpack(parcel)(first, count)
