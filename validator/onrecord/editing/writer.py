"""Writes several files as one.

New contents are staged, then a journal is renamed into place, then each file is. Before the journal exists
nothing has changed; after it, whichever command runs next finishes the renames.
"""

import errno
import json
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from onrecord.errors import CannotRun

LOCK_SECONDS = 120


def _staging(root: Path) -> Path:
    # Inside .git where there is one, and named for this copy of the ledger, so that no commit can plant one.
    return (root / ".git" if (root / ".git").is_dir() else root) / f".{_name(root)}"


def _name(root: Path) -> str:
    return f"onrecord-{sha256(bytes(root.resolve())).hexdigest()[:16]}"


@contextmanager
def locked(root: Path, notify: Callable[[str], object] = str) -> Iterator[None]:
    """Held from the first read to the last write, so that two commands never build on the same state."""
    from filelock import FileLock, Timeout  # only writers pay for the import

    lock = FileLock(
        Path(tempfile.gettempdir(), f"{_name(root)}.lock"), timeout=LOCK_SECONDS, is_singleton=True
    )
    try:
        lock.acquire(timeout=1)
        lock.release()
    except Timeout:
        notify("Waiting for another onrecord command that is writing to this ledger ...")
    try:
        with lock:
            yield
    except Timeout:
        raise CannotRun("Another onrecord command is writing to this ledger. Let it finish first.") from None


def write(root: Path, contents: Mapping[str, bytes | None]) -> None:
    """None deletes a file. The caller holds the lock."""
    staging = _staging(root)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir(parents=True)
        (staging / ".gitignore").write_text("*\n")
        for index, (path, content) in enumerate(contents.items()):
            if content is not None:
                (staging / str(index)).write_bytes(content)
                (root / path).parent.mkdir(parents=True, exist_ok=True)
            if (root / path).is_dir():
                raise IsADirectoryError(errno.EISDIR, "A folder is in the way", path)
        (staging / "draft").write_text(
            json.dumps([(path, data is not None) for path, data in contents.items()])
        )
    except BaseException:
        shutil.rmtree(staging, ignore_errors=True)
        raise
    with _uninterrupted():
        (staging / "draft").replace(staging / "journal")
        _finish(root, staging)


def recover(root: Path) -> bool:
    """Finishes an edit whose process was killed, and says whether there was one."""
    staging = _staging(root)
    if not (staging / "journal").exists():
        return False
    with locked(root), _uninterrupted():
        if unfinished := (staging / "journal").exists():
            _finish(root, staging)
    return unfinished


def _finish(root: Path, staging: Path) -> None:
    for index, (path, written) in enumerate(json.loads((staging / "journal").read_text())):
        if ".git" in Path(path).parts or not (root / path).resolve().is_relative_to(root.resolve()):
            raise CannotRun(f"{path} lies outside the ledger. Remove {staging}, and any link on that path.")
        if not written:
            (root / path).unlink(missing_ok=True)
        elif (staging / str(index)).exists():
            (staging / str(index)).replace(root / path)
    shutil.rmtree(staging)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    handlers = {each: signal.signal(each, signal.SIG_IGN) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
