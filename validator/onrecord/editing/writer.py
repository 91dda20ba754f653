"""Writes several files as one.

New contents are staged, then a journal is renamed into place, then each file is. Before the journal exists
nothing has changed. After it, whichever command runs next writes the whole edit again from the journal, since
anything may have happened to the folder meanwhile, such as `git clean`.
"""

import errno
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from onrecord.editing.locking import Lock, private_path
from onrecord.engine.checking import Progress
from onrecord.errors import CannotRun

_JOURNAL = "edit.journal"


class _Step(NamedTuple):
    path: str
    was: bytes | None
    """The hash of what the file held."""
    content: bytes | None


def write(root: Path, contents: Mapping[str, bytes | None], progress: Progress = iter) -> None:
    """None deletes a file. The caller holds the lock."""
    staging = private_path(root)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir(parents=True)
        (staging / ".gitignore").write_text("*\n")
        steps = [
            _Step(path, _hash(_present(root, path)), content)
            for path, content in progress(list(contents.items()))
        ]
        _stage(root, progress(steps))
        (staging / "draft").write_bytes(msgspec.msgpack.encode(steps))
    except BaseException:
        shutil.rmtree(staging, ignore_errors=True)
        raise
    with _uninterrupted():
        (staging / "draft").replace(staging / _JOURNAL)
        _put_in_place(root, steps)


def recover(root: Path) -> bool:
    """Finishes an edit whose process was killed, and says whether there was one."""
    if not (private_path(root) / _JOURNAL).exists():
        return False
    with Lock(root):
        return finish_interrupted(root)


def finish_interrupted(root: Path) -> bool:
    """The caller holds the lock."""
    staging = private_path(root)
    if not (staging / _JOURNAL).exists():
        return False
    way_out = f"Remove the folder {staging} to give that edit up, and see `git status` for what it wrote."
    try:
        steps = msgspec.msgpack.decode((staging / _JOURNAL).read_bytes(), type=list[_Step])
        for step in steps:
            if (present := _present(root, step.path)) != step.content and _hash(present) != step.was:
                raise CannotRun(f"{step.path} has changed since.")
        _stage(root, steps)
        with _uninterrupted():
            _put_in_place(root, steps)
    except (CannotRun, OSError, msgspec.MsgspecError) as error:
        raise CannotRun(f"An interrupted edit cannot be finished: {error} {way_out}") from None
    return True


def _present(root: Path, path: str) -> bytes | None:
    if ".git" in Path(path).parts or not (root / path).resolve().is_relative_to(root.resolve()):
        raise CannotRun(f"{path} lies outside the ledger. Remove any link on that path.")
    if (root / path).is_dir():
        raise IsADirectoryError(errno.EISDIR, "A folder is in the way", path)
    return (root / path).read_bytes() if (root / path).exists() else None


def _hash(content: bytes | None) -> bytes | None:
    return None if content is None else sha256(content).digest()


def _stage(root: Path, steps: Iterable[_Step]) -> None:
    staging = private_path(root)
    for index, step in enumerate(steps):
        if step.content is not None:
            (staging / str(index)).write_bytes(step.content)
            (root / step.path).parent.mkdir(parents=True, exist_ok=True)


def _put_in_place(root: Path, steps: list[_Step]) -> None:
    staging = private_path(root)
    for index, step in enumerate(steps):
        if step.content is None:
            (root / step.path).unlink(missing_ok=True)
        else:
            (staging / str(index)).replace(root / step.path)
    shutil.rmtree(staging)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Python delivers signals to the main thread alone, so no other needs shielding from Ctrl-C."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    shielded = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    handlers = {each: signal.signal(each, signal.SIG_IGN) for each in shielded}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
