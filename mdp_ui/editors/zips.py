"""A CSV file that may be too large to upload again is downloaded in a zip, and uploaded in it."""

import io
import zipfile
import zlib
from contextlib import suppress

from mdp_core.files.rows import Table
from mdp_core.files.sources import check_size
from mdp_core.files.tables import open_table
from mdp_ui.worlds import custom, links

LARGEST_UNZIPPED = links.LONGEST_UNPACKED


def zipped(name: str, data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


def open_upload(data: bytes, columns: tuple[int, ...]) -> Table:
    """A table in any format that the readers take, or one CSV file in a zip."""
    check_size(len(data), custom.MAX_BYTES)
    if (inside := _only_csv(data)) is not None:
        return open_table(inside, LARGEST_UNZIPPED, columns or None)
    return open_table(data, custom.MAX_BYTES, columns or None)


def _only_csv(data: bytes) -> bytes | None:
    """It is read only far enough to know that it is too large."""
    unreadable = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError
    with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(data)) as archive:
        (entry,) = archive.infolist()
        is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if is_plain and entry.filename.lower().endswith(".csv"):
            with archive.open(entry) as file:
                return file.read(LARGEST_UNZIPPED + 1)
    return None
