"""Numbers as people type them into a cell."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

from mdp_core.remarks import quoted

#: No pattern below is tried on a longer text, so none can take long.
LONGEST_NUMBER = 400
_SIGNS = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014\u2044", "------/", "\u200b")
_VULGAR = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"
_SPACED_FRACTIONS = str.maketrans({fraction: f" {fraction}" for fraction in _VULGAR})
DECIMAL = re.compile(r"[+-]?(\d++\.?\d*+|\.\d++)(e[+-]?\d++)?", re.IGNORECASE)
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*+)(?:(?!\2)[.,](\d++))?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MIXED = re.compile(r"(\d++) ++([1-9]\d*+)/(\d++)")
_PERCENT = re.compile(r"per[ -]?cent$", re.IGNORECASE)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
#: As spreadsheets shorten them in English, German, French and Spanish.
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|mär|mrz|mai|okt|dez"
    "|janv|févr|mars|avr|juin|juil|août|déc|ene|abr|ago|dic)"
)
_DATE = re.compile(
    rf"(?:\d{{4}}([-/.]){_DAY}\1{_DAY}|{_DAY}([-/.]){_DAY}\2(?:\d\d){{1,2}})(?:[ T][\d:]++)?"
    rf"|{_DAY}[-. ]++{_MONTH}\.?(?:[- ]\d{{2,4}})?|{_MONTH}[-. ]++\d\d?",
    re.IGNORECASE,
)
_NUMERIC = re.compile(rf"[\W_]*+[\d{_VULGAR}][\W\d{_VULGAR}eE]*+")
_INFINITY = re.compile(r"inf|infinity|∞", re.IGNORECASE)


class StoredNumber(str):
    """A cell that a workbook or JSON holds as a number, so that 1.234 can mean only one thing."""


def looks_numeric(text: str) -> bool:
    """Whether a cell is meant as a number, readable or not."""
    return len(text) <= LONGEST_NUMBER and bool(_NUMERIC.fullmatch(text))


def looks_like_chance(text: str) -> bool:
    try:
        return 0 <= float(text) <= 1
    except ValueError:
        return looks_numeric(text)


class Numbers:
    """Reads the numbers of one file, whose other cells settle what 1,234 or 1.234 means."""

    def __init__(self, all_cells: Callable[[], Iterable[str]], separator: str = "") -> None:
        self._all_cells, self._separator = all_cells, separator

    def read(self, text: str, is_probability: bool = False) -> float:
        """Raises a `ValueError` whose message completes the sentence "The reward ..."."""
        try:
            value = self._value(text, is_probability)
        except ZeroDivisionError:
            raise ValueError(f"{quoted(text)} divides by zero") from None
        except ValueError as error:
            raise ValueError(f"{quoted(text)} {error}" if text.strip() else "is empty") from None
        if not math.isfinite(value):
            raise ValueError(f"{quoted(text)} is not a finite number")
        return value

    def read_amount(self, text: str, worst: float) -> float:
        """A reward or a cost. It may be `worst`, the infinity that rules its action out."""
        try:
            return self.read(text)
        except ValueError:
            sign, word, _ = _parts(text[:LONGEST_NUMBER])
            if _INFINITY.fullmatch(word) and sign * math.inf == worst:
                return worst
            raise

    def _value(self, text: str, is_probability: bool) -> float:
        if isinstance(text, StoredNumber):
            return float(text)
        if len(text) > LONGEST_NUMBER:
            raise ValueError("is too long to be a number")
        if any(unicodedata.category(c) == "No" and c not in _VULGAR for c in text):
            raise ValueError("is not a plain number. Write a power of ten as 1e3")
        sign, digits, is_percent = _parts(text)
        mixed = _MIXED.fullmatch(digits)
        if mixed and int(mixed[2]) < int(mixed[3]):
            value = float(mixed[1]) + int(mixed[2]) / int(mixed[3])
        elif digits.count("/") == 1:
            top, bottom = digits.split("/")
            value = self._decimal(top.strip(), is_probability) / self._decimal(
                bottom.strip(), False
            )
        else:
            value = self._decimal(digits, is_probability)
        return sign * value / 100 if is_percent else sign * value

    def _decimal(self, text: str, is_probability: bool) -> float:
        if _EITHER.fullmatch(text):
            if not (is_probability or self._is_decimal_mark(text[-4], text)):
                return float(text[:-4] + text[-3:])
        elif grouped := _GROUPED.fullmatch(text):
            return float(grouped[1].replace(grouped[2], "") + "." + (grouped[3] or "0"))
        if text[:1] not in "+-" and DECIMAL.fullmatch(pointed := text.replace(",", ".")):
            return float(pointed)
        if _DATE.fullmatch(text):
            raise ValueError("is a date. Spreadsheets turn 1/3 into one: type =1/3 there instead")
        if text.startswith("="):
            raise ValueError("is a formula. Write its result")
        raise ValueError("is not a finite number")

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
        for cell in filter(looks_numeric, set(self._all_cells())):
            digits = _parts(cell.removeprefix("~"))[1]
            mark = digits.rstrip("0123456789")[-1:]
            if mark in (".", ",") and digits.count(mark) == 1 and not _EITHER.fullmatch(digits):
                marks.add(mark)
        return marks


def _parts(text: str) -> tuple[int, str, bool]:
    """The sign, the digits with nothing around them, and whether they are a percentage."""
    plain = unicodedata.normalize("NFKC", text.translate(_SPACED_FRACTIONS)).translate(_SIGNS)
    plain, sign = plain.strip().removeprefix("'").strip(" $€£¥"), 1
    if plain.startswith("(") and plain.endswith(")"):  # An accountant's minus.
        plain, sign = plain[1:-1], -1
    elif plain.startswith(("+", "-")):
        plain, sign = plain[1:], -1 if plain[0] == "-" else 1
    elif plain.endswith("-"):
        plain, sign = plain[:-1], -1
    plain = _PERCENT.sub("%", plain)
    return sign, plain.removesuffix("%").strip(" $€£¥"), plain.endswith("%")


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")
