"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lilyhop.engine.errors import InputError

DRAFT_SUFFIX = ".part"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends without an error."""
    destination = Path(os.path.realpath(path))  # through a link, not over it
    draft = destination.parent / f".lilyhop-{secrets.token_hex(6)}{DRAFT_SUFFIX}"
    try:
        if destination.exists() and not destination.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        if destination.exists() and not os.access(destination, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        with draft.open("xb") as file:
            with suppress(OSError):  # the file is new, or its drive keeps no modes
                shutil.copymode(destination, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
