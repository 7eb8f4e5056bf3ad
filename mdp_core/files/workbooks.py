"""The cells of an xlsx workbook, at a cost in proportion to its size."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import IO, Any, NamedTuple

from mdp_core.errors import MDPError, ModelError
from mdp_core.files.numbers import StoredNumber, number_text
from mdp_core.files.sources import MEGABYTE, Cells, ForeignFileError, check_reading_time
from mdp_core.remarks import quoted, some

#: A workbook may unpack to this many times the limit on its own size.
UNPACKING_FACTOR = 5
#: XML elements that openpyxl may hold at once, as it does for styles or one row. Each takes 1 kB.
MOST_ELEMENTS = 100_000
#: Excel's own limit.
LONGEST_CELL = 32_767
_END_OF_ROW = re.compile(rb"</(?:\w{1,20}:)?(?:row|si)>")
_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[ >/]")
_MERGED = re.compile(rb"mergeCell ref=\"([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\"")
_SAVE_AS_CSV = "Save the sheet alone, as CSV."


class Unreadable(str):
    """A cell with no value to use. Its text is the formula or the error that it holds."""

    @property
    def cause(self) -> str:
        """Completes the sentence "The reward ..."."""
        if not self.startswith("="):
            return f"is the spreadsheet's error {self:.20}"
        return (
            "is a formula with no saved value. Open the workbook in a spreadsheet program and "
            "save it again"
        )


class WorkbookSheet(NamedTuple):
    title: str
    rows: list[Cells]
    #: Which sheets were left unread, if there are others.
    remarks: list[str]


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04")


def sheets(data: bytes, limit: int, refusal: str) -> Iterator[WorkbookSheet]:
    """Each sheet in turn, hidden ones last. `refusal` is the message for any other zip file."""
    try:
        archive = _Archive(data, limit)
        if "xl/workbook.xml" not in archive.namelist():
            raise ForeignFileError(refusal)
        yield from _Workbook(archive, limit).sheets()
    except MDPError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zipfile, XML or openpyxl.
        if isinstance(error.__cause__, MDPError):  # openpyxl rewords what is raised while loading.
            raise error.__cause__ from None
        raise ModelError("The workbook can't be opened. Save it again as xlsx or CSV.") from None


class _Timed(io.BytesIO):
    """A file that checks the time limit at each read, since openpyxl parses as it reads."""

    def read(self, size: int | None = -1, /) -> bytes:
        check_reading_time()
        return super().read(size)


class _Archive(zipfile.ZipFile):
    """A zip archive that refuses parts which would take openpyxl too much memory to parse."""

    def __init__(self, data: bytes, limit: int) -> None:
        super().__init__(io.BytesIO(data))
        self.data, self._limit, self._held = data, limit, 0
        unpacked = sum(part.file_size for part in self.infolist())
        if unpacked > UNPACKING_FACTOR * limit:
            raise ModelError(
                f"The workbook unpacks to {unpacked / MEGABYTE:.0f} MB, and the limit is "
                f"{UNPACKING_FACTOR * limit / MEGABYTE:g} MB. {_SAVE_AS_CSV}"
            )
        self._allowance = 10 * unpacked  # Sheets could all point to the same large part.

    def xml(self, name: Any) -> bytes:
        check_reading_time()
        with super().open(name) as part:
            xml = part.read(UNPACKING_FACTOR * self._limit)
        self._allowance -= len(xml)
        if self._allowance < 0 or b"<!ENTITY" in xml.replace(b"\0", b""):
            raise zipfile.BadZipFile
        return xml

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """Read a part that openpyxl parses whole, such as the styles."""
        xml = self.xml(name)
        self._held += _elements(xml)
        if self._held > MOST_ELEMENTS:
            raise ModelError(f"The workbook has too many styles or names to open. {_SAVE_AS_CSV}")
        return xml

    def open(self, name: Any, *_: Any, **__: Any) -> IO[bytes]:
        """Open a part that openpyxl parses a row at a time, such as a sheet."""
        xml = self.xml(name)
        if _elements(xml) > self._limit // 3 or (
            max(map(_elements, _END_OF_ROW.split(xml))) > MOST_ELEMENTS
        ):
            raise ModelError(f"The workbook has too many cells to open. {_SAVE_AS_CSV}")
        return _Timed(xml)


def _elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


class _Workbook:
    def __init__(self, archive: _Archive, most_cells: int) -> None:
        self._archive, self._cells_left = archive, most_cells
        self._values = self._load(data_only=True)
        # Programs that write formulas without working them out store 0, and leave this mark.
        self._is_stale = b'fullCalcOnLoad="1"' in archive.xml("xl/workbook.xml")

    def _load(self, data_only: bool) -> Any:
        from openpyxl.reader.excel import ExcelReader  # Slow to import, and seldom needed.

        file = io.BytesIO(self._archive.data)
        reader = ExcelReader(file, read_only=True, data_only=data_only, keep_links=False)
        reader.archive = self._archive
        with warnings.catch_warnings(action="ignore"):
            reader.read()
        for sheet in reader.wb.worksheets:
            sheet.reset_dimensions()
        return reader.wb

    @cached_property
    def _formulas(self) -> Any:
        return self._load(data_only=False)

    def sheets(self) -> Iterator[WorkbookSheet]:
        titles = [sheet.title for sheet in self._values.worksheets]
        for sheet in sorted(self._values.worksheets, key=lambda s: s.sheet_state != "visible"):
            others = some((quoted(t) for t in titles if t != sheet.title), len(titles) - 1)
            remark = f"Read the sheet {quoted(sheet.title)}, and not {others}."
            yield WorkbookSheet(sheet.title, self._rows(sheet), [remark] if others else [])

    def _rows(self, sheet: Any) -> list[Cells]:
        from openpyxl.utils import range_boundaries

        xml, rows = self._archive.xml(sheet._worksheet_path), list[Cells]()
        formulas = self._formulas[sheet.title].values if _FORMULA.search(xml) else repeat(())
        for cells, sources in zip(sheet.rows, formulas, strict=False):
            self._spend(len(cells), sheet)
            rows.append(list(map(self._text, cells, sources or repeat(None), strict=False)))
        # A merged cell stands for all that it covers.
        for block in _MERGED.finditer(xml):
            left, top, right, bottom = range_boundaries(block[1].decode())
            for row in rows[top - 1 : bottom]:
                self._spend(right, sheet)
                row += [""] * (right - len(row))
                row[left - 1 : right] = [rows[top - 1][left - 1]] * (right - left + 1)
        return rows

    def _spend(self, cells: int, sheet: Any) -> None:
        """Count cells against the limit. One far-off cell in a file makes millions of blanks."""
        check_reading_time()
        self._cells_left -= max(cells, 8)
        if self._cells_left < 0:
            raise ModelError(
                f"The sheet {quoted(sheet.title)} is too large. Clear any far-off cells."
            )

    def _text(self, cell: Any, source: object) -> str:
        value = cell.value
        is_formula = source not in (None, value) and cell.data_type == "n"
        if is_formula and (value is None or (value == 0 and self._is_stale)):
            return Unreadable(source if isinstance(source, str) else "=")
        if value is None:
            return ""
        if cell.data_type == "e":
            return Unreadable(value)
        if cell.data_type == "n":
            return StoredNumber(number_text(value) if isinstance(value, float) else value)
        return str(value)[:LONGEST_CELL]
