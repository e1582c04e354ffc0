"""A JSON Lines file that a run appends to, so that it can go on after being killed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wenheng.core.errors import InputError
from wenheng.core.files import StrPath
from wenheng.core.writing import writing


class Journal:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out. The system lets go of the lock if this process dies."""
        from filelock import FileLock, Timeout

        if self.path.exists() and not self.path.is_file():
            raise InputError(f"Cannot write {self.path}: a run can resume only from a plain file.")
        target = self.path.resolve()
        lock = FileLock(target.with_name(f".{target.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is writing {self.path}.") from None
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Numbered, with their ends: a last line without one may have been cut short."""
        if self.path.exists():
            with self.path.open("rb") as file:
                yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())

    def append(self, lines: Iterable[str]) -> None:
        try:
            with self.path.open("a", encoding="utf-8", newline="") as file:
                file.writelines(f"{line}\n" for line in lines)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from None

    def rewrite(self, lines: Iterable[str]) -> None:
        with writing(self.path) as file:
            file.writelines(f"{line}\n" for line in lines)
