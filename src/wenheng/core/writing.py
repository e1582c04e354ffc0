"""Write a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from wenheng.core.errors import InputError
from wenheng.core.files import StrPath


def _is_open_as(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


def check_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse, before any work is done, a path that cannot be written or that is also an input."""
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir():
        problem = "it is a folder" if target.is_dir() else f"there is no folder {target.parent}"
        raise InputError(f"Cannot write {path}: {problem}.")
    if str(path) == "-" or (target.is_file() and any(_is_open_as(target, fd) for fd in (1, 2))):
        raise InputError(f"Will not write {path}: the printed results go there. Name another file.")
    for source in map(Path, inputs):
        if source.is_dir() and target.resolve().is_relative_to(source.resolve()):
            raise InputError(f"Will not write {path}: the next run would read it with {source}.")
        both_exist = target.exists() and source.exists()
        if source.samefile(target) if both_exist else source.resolve() == target.resolve():
            raise InputError(f"Will not write {path}: this run also uses it as {source}.")


@contextmanager
def writing(path: StrPath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes its name only when complete, so an earlier one survives a failure.

    Bytes go to its `buffer`.
    """
    is_stream = Path(path).exists() and not Path(path).is_file()  # a pipe or a device
    target = Path(path) if is_stream else Path(path).resolve()
    draft = target if is_stream else target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            yield file
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not is_stream:
            draft.unlink(missing_ok=True)
