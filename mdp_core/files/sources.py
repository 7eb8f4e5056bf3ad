"""From a file's bytes to text or to a workbook's cells, within a size limit."""

import io
import warnings
import zipfile
from collections.abc import Iterator

import chardet

from mdp_core.errors import MDPError, ModelError, check_time

MEGABYTE = 2**20
DEFAULT_LIMIT = 100 * MEGABYTE
#: A workbook may unpack to this many times the limit on its own size.
UNPACKING_FACTOR = 5
#: What editors and Excel write on Windows, macOS and Linux, in Excel's main languages.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)

Cells = list[str]


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ModelError(
            f"The file is {size / MEGABYTE:.1f} MB, and the limit is {limit / MEGABYTE:g} MB."
        )


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04")


def as_text(data: bytes | str) -> str:
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)[
        "encoding"
    ]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise ModelError("The file is not text or an xlsx workbook. Save it as CSV.") from None


def sheets(data: bytes, limit: int) -> Iterator[list[Cells]]:
    """Each sheet of an xlsx workbook, as rows of text."""
    import openpyxl  # Slow to import, and most files are not workbooks.

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > UNPACKING_FACTOR * limit:
            raise ModelError(
                f"The workbook unpacks to {unpacked / MEGABYTE:.0f} MB, and the limit is "
                f"{UNPACKING_FACTOR * limit / MEGABYTE:g} MB. Save the table alone, as CSV."
            )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        cells = 0
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = []
            for row in sheet.iter_rows(values_only=True):
                check_time()
                # One cell in a far corner is a few bytes in the file, but millions of blanks here.
                if (cells := cells + max(len(row), 8)) > limit:
                    raise ModelError(
                        f"The sheet {sheet.title} is too large. Clear any far-off cells."
                    )
                rows.append(list(map(_cell_text, row)))
            yield rows
    except MDPError:
        raise
    except Exception:  # A damaged workbook can fail anywhere in zipfile, XML or openpyxl.
        raise ModelError("The workbook can't be opened. Save it again as xlsx or CSV.") from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal shows that 1.234 is no thousands separator: the workbook knows.
        return text + "0" if len(text.partition(".")[2]) == 3 else text
    return "" if cell is None else str(cell)
