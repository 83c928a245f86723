"""Sharing out nonces among workers. The shards never depend on how many workers there are."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from housemath._core.limits import Limit
from housemath._core.numbers import Number, read_count

T = TypeVar("T")

WORKERS = Limit("workers", 256)
LARGEST = 1_024_000  # Rounds in a shard: well under a second's work, so that Ctrl-C is prompt.


def read_workers(workers: Number | None) -> int:
    if workers is not None:
        return read_count(workers, "--workers", least=1, most=WORKERS)
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return min(len(usable) or os.cpu_count() or 1, WORKERS.most)


def shards(rounds: int, largest: int = LARGEST) -> Iterator[tuple[int, int]]:
    """(first nonce, count). Early ones are small, to show the estimate closing in.

    >>> list(shards(500))
    [(0, 200), (200, 200), (400, 100)]
    """
    first = 0
    while first < rounds:
        count = min(max(200, first // 800 * 200), largest, rounds - first)
        yield first, count
        first += count


class WorkerPool(NamedTuple):
    """Who plays: each shard's count and answer in order, their threads, and their kernels."""

    answers: Iterator[tuple[int, Any]]
    workers: int
    kernel: str = ""  # Unless it is this machine's.


@contextmanager
def thread_pool(
    work: Callable[[int, int], Any], parts: Iterator[tuple[int, int]], workers: int
) -> Iterator[WorkerPool]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield WorkerPool(
            in_order(lambda *part: pool.submit(work, *part).result, parts, 4 * workers), workers
        )
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_order(
    start: Callable[[int, int], Callable[[], T]], parts: Iterator[tuple[int, int]], ahead: int
) -> Iterator[tuple[int, T]]:
    """Each shard's count and answer. Only `ahead` are under way at once, which bounds memory.

    `start` sets a shard going, and returns the function that waits for its answer.
    """
    waiting: deque[tuple[int, Callable[[], T]]] = deque()
    for first, count in parts:
        waiting.append((count, start(first, count)))
        if len(waiting) >= ahead:
            yield waiting[0][0], waiting.popleft()[1]()
    yield from ((count, answer()) for count, answer in waiting)
