"""Lets the pages come before a worker process when the cores are busy."""

import os
import sys

import psutil


def give_way(niceness: int) -> None:
    """Lower this process's priority by ``niceness``, on the Unix scale of 0 to 19."""
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:  # the only lower class, idle, would get no time while any other program is busy
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
