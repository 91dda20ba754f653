"""Shares work that changes nothing between this process and a copy of it."""

import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[Sequence[Any]], Iterable[Any]]


def can_share() -> bool:
    """A copy of a process has none of its other threads, and so could wait for ever on their locks."""
    return hasattr(os, "fork") and (os.cpu_count() or 1) > 1 and threading.active_count() == 1


def on_two_cores(work: Callable[[T], R], items: Sequence[T], progress: Progress = iter) -> dict[T, R]:
    """The copy takes every other item. If it fails, they are done here, where any error can be reported."""
    theirs = items[1::2]
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as answers, os.fdopen(writer, "wb") as to_parent:
        if not (copy := os.fork()):
            answers.close()
            _answer(work, theirs, to_parent)
        try:
            to_parent.close()
            results = {item: work(item) for index, item in enumerate(progress(items)) if index % 2 == 0}
            answer = answers.read()
        except BaseException:
            os.kill(copy, signal.SIGKILL)
            raise
        finally:
            _, status = os.waitpid(copy, 0)
    return results | dict(zip(theirs, map(work, theirs) if status else pickle.loads(answer), strict=True))


def _answer(work: Callable[[T], R], items: Sequence[T], pipe: BinaryIO) -> NoReturn:
    """Ends the copy at once, so that it runs none of the clearing up that is its parent's to do."""
    try:
        pickle.dump(list(map(work, items)), pipe)
        pipe.close()
        os._exit(0)
    finally:
        os._exit(1)
