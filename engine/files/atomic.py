"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lilyhop.engine.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends without an error."""
    destination = Path(os.path.realpath(path))  # through a link, not over it
    exists = destination.exists()
    if exists and not destination.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    if exists and not os.access(destination, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    draft = destination.with_name(f".lilyhop-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if exists:
                shutil.copymode(destination, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
