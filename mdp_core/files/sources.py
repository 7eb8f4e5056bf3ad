"""From a file's bytes to text, and from text to rows of cells."""

import csv
import io
from collections.abc import Iterator

import chardet

from mdp_core.errors import ModelError, check_time

MEGABYTE = 2**20
DEFAULT_LIMIT = 100 * MEGABYTE

Cells = list[str]
#: A row with its number, as a spreadsheet would show it.
Line = tuple[int, Cells]


class ForeignFileError(ModelError):
    """The file is not of the kind that was asked for."""


def check_size(size: int, limit: int) -> None:
    if not size:
        raise ModelError("There is nothing to read: it is empty.")
    if size > limit:
        raise ModelError(f"The file is too large: the limit is {limit / MEGABYTE:g} MB.")


def check_reading_time() -> None:
    check_time(remedy="A smaller file")


def as_text(data: bytes | str, refusal: str) -> tuple[str, list[str]]:
    """The text, and a remark if its encoding was guessed. A binary file raises with `refusal`."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff"), []
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise ForeignFileError(refusal)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise ModelError(f"The file is damaged {encoding} text. Save it as CSV UTF-8.") from None
    if encoding.lower().startswith(("ascii", "utf-8", "utf-16", "utf-32")):
        return text, []
    return text, [
        f"The file is not UTF-8, and was read as {encoding}. If any names look wrong, save it as "
        "CSV UTF-8."
    ]


def text_lines(text: str) -> Iterator[str]:
    """Each line with its ending, a piece of the text at a time so as never to copy it whole."""
    start = 0
    while start < len(text):
        check_reading_time()
        end = text.find("\n", start + 2**16) + 1 or len(text)
        # Python's csv module on Windows ends lines with CR CR LF, unless told not to.
        yield from io.StringIO(text[start:end].replace("\r\r\n", "\r\n"), newline="")
        start = end


def split_line(line: str, separator: str) -> Cells:
    """The cells of one line. A quotation mark left open ends with the line."""
    try:
        return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # A cell is far too long. Left whole, it is refused in its place.
        return [line]


def split_rows(text: str, separator: str, is_saved: bool = False, width: int = 5) -> Iterator[Line]:
    """Numbered rows. A quoted cell may span lines, unless they have `width` cells themselves."""
    lines: list[str] = []

    def feed() -> Iterator[str]:
        for line in text_lines(text):
            lines.append(line)
            yield line
        lines.append("")  # The reader asks for more only while a row is unfinished.

    number, never_closed = 0, "a quotation mark is opened and never closed. Close it or remove it."
    try:
        for number, row in enumerate(
            csv.reader(feed(), delimiter=separator, skipinitialspace=True), 1
        ):
            if len(lines) > 1:
                if not lines[-1]:
                    raise ModelError(f"Row {number}: {never_closed}", number)
                if not is_saved and sum(line.count(separator) >= width - 1 for line in lines) > 1:
                    raise ModelError(
                        f"Row {number}: a quotation mark is left open, and takes in the rows "
                        "below. Close it or remove it.",
                        number,
                    )
            lines.clear()
            yield number, row
    except csv.Error:
        cause = never_closed if '"' in lines[0] else "a cell is far too long."
        raise ModelError(f"Row {number + 1}: {cause}", number + 1) from None
