"""Has the web process give back the memory that large tables have used."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE_BLOCK = 16 * 2**20


def keep_little_spare() -> None:
    """Call it as the server starts.

    Each run of a page is a new thread. Left to itself, Linux's allocator gives threads pools of
    their own, and each pool keeps the copies of tables that were freed in it.
    """
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        set_option(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)
