"""A process that makes documents: pickled jobs in on stdin, files or a reason out on stdout."""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from stagewise.rendering.job import why_it_failed


def serve(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Path(scratch).mkdir(mode=0o700)
    tempfile.tempdir = scratch
    # The pipes move aside, so that a library that prints or reads cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, waiting, scratch), daemon=True)
    listener.start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_make_next(waiting), replies)
            replies.flush()
    # The build is gone, and the listener has yet to clear up.
    listener.join()


def _listen(requests: BinaryIO, waiting: SimpleQueue[bytes], scratch: str) -> None:
    """The pipe closes when the build ends or is killed. The worker then ends too, at once."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(requests))
    # Under another name, a job that is still running can put nothing more into the folder.
    with suppress(OSError):
        scratch = str(Path(scratch).rename(f"{scratch}-ended"))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _make_next(waiting: SimpleQueue[bytes]) -> Mapping[str, bytes] | str:
    try:
        return dict(pickle.loads(waiting.get())())
    except Exception as error:
        return why_it_failed(error)


if __name__ == "__main__":
    serve(sys.argv[1])
