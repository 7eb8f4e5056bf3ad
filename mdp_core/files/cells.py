"""Numbers and names as people type them into a cell."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

PADDING = " \t\r\n\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"
_SIGNS = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\u2044", "------/", "$€£¥\u200b")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMULA = re.compile(r"'*[=+\-@]")


class Numbers:
    """Reads the numbers of one file, whose other cells settle what 1,234 or 1.234 means."""

    def __init__(self, all_cells: Callable[[], Iterable[str]], separator: str = "") -> None:
        self._all_cells, self._separator = all_cells, separator

    def read(self, text: str, is_probability: bool = False) -> float:
        """Raises a `ValueError` whose message completes the sentence "The reward ..."."""
        if not text:
            raise ValueError("is empty")
        plain = _plain(text)
        plain = re.sub(r"^\((.+)\)$|^(.*\d)-$", r"-\1\2", plain)  # An accountant's minus.
        top, slash, bottom = plain.removesuffix("%").partition("/")
        try:
            value = self._decimal(top.strip(), is_probability)
            if slash:
                value /= self._decimal(bottom.strip(), False)
        except ZeroDivisionError:
            raise ValueError(f"{quoted(text)} divides by zero") from None
        except ValueError as error:
            raise ValueError(f"{quoted(text)} {error}") from None
        if not math.isfinite(value):
            raise ValueError(f"{quoted(text)} is not a finite number")
        return value / 100 if plain.endswith("%") else value

    def _decimal(self, text: str, is_probability: bool) -> float:
        if _EITHER.fullmatch(text):
            if not (is_probability or self._is_decimal_mark(text[-4], text)):
                return float(text[:-4] + text[-3:])
        elif grouped := _GROUPED.fullmatch(text):
            return float(grouped[1].replace(grouped[2], "") + "." + (grouped[3] or "0"))
        if not _DECIMAL.fullmatch(text := text.replace(",", ".")):
            if re.match(r"\d{4}-\d\d-\d\d", text):
                raise ValueError("is a date. Spreadsheets turn 1/3 into one: type =1/3 instead")
            raise ValueError("is not a finite number")
        return float(text)

    def _is_decimal_mark(self, mark: str, text: str) -> bool:
        if self._marks == {mark} or (mark == "." and not self._marks and self._separator != ";"):
            return True
        # A lone comma among points is a thousands separator. The reverse may be a typing habit.
        if mark == "," and self._marks == {"."}:
            return False
        whole, part = text[:-4], text[-3:]
        raise ValueError(f"is ambiguous. Write {whole}{part} or {text}0")

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file uses beyond doubt."""
        marks = set()
        for cell in set(self._all_cells()):
            text = _plain(cell).strip("()% ")
            found = re.search(r"([.,])\d+$", text)
            if found and text.count(found[1]) == 1 and not _EITHER.fullmatch(text):
                marks.add(found[1])
        return marks


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip().removeprefix("'")
    return re.sub(r"^([+-]) +", r"\1", plain)


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= 40 else f"“{text[:40]}…”"


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(value + 0.0).removesuffix(".0")


def guard_name(name: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return "'" + name if _FORMULA.match(name) and not _DECIMAL.fullmatch(name) else name


def unguard_name(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_name(text[1:]) == text else text
