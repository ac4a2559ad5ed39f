"""Keeping a process near the memory that it really uses.

By default, glibc gives each thread a heap that stays as large as its largest table ever was.
"""

import ctypes
import gc
import platform
import resource
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from store.database import release_memory
from store.fetch.files import MEGABYTE

# A block of this size or more goes back to the system when it is freed.
CHAT_BLOCK_BYTES = MEGABYTE // 4
# A usual year's columns stay below it: memory that comes fresh from the system is slow to fill.
WORK_BLOCK_BYTES = 4 * MEGABYTE
WORK_SPARE_BYTES = 256 * MEGABYTE
# Past this peak, freed memory is given back all the time. Taking it again is slow, so a usual load does not.
LARGE_PEAK_KILOBYTES = 1_000_000
RELEASE_SECONDS = 0.5
# A cycle makes millions of short-lived objects. At Python's default, collecting takes an eighth of its time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Option(IntEnum):
    """Of glibc's `mallopt`."""

    TRIM_THRESHOLD = -1
    MMAP_THRESHOLD = -3
    ARENA_MAX = -8


def economise() -> None:
    """For a process that runs for months. Call once the libraries are loaded, before any thread starts."""
    gc.freeze()  # A collection stops every thread, and need not walk the libraries' own objects.
    _set({_Option.ARENA_MAX: 1, _Option.MMAP_THRESHOLD: CHAT_BLOCK_BYTES})


@contextmanager
def bulk_work() -> Iterator[None]:
    """For loading or scoring whole years."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _set(
        {
            _Option.MMAP_THRESHOLD: WORK_BLOCK_BYTES,
            _Option.TRIM_THRESHOLD: WORK_SPARE_BYTES,
        }
    )
    is_done = threading.Event()
    threading.Thread(target=_release_while_large, args=[is_done], daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


def _release_while_large(is_done: threading.Event) -> None:
    while not is_done.wait(RELEASE_SECONDS):
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > LARGE_PEAK_KILOBYTES:
            release_memory()


def _set(options: dict[_Option, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        for option, value in options.items():
            libc.mallopt(option, value)
