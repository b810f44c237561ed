"""From the text of one cell to its value."""

import re
import unicodedata

from ..._output.errors import InputError

_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# Full-width letters and digits, and the apostrophes that an editor curls.
_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | dict.fromkeys(map(ord, "‘’"), ord("'"))
_PLAIN = re.compile(r"\+?(\d{1,15})(?:[.,]0*)?")
_MINUS = re.compile(r"[-−–] ?(\d.*)|\((\d.*)\)")  # accountants put a loss in brackets
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3}){0,3}(?:(?!\1)[.,]0+)?")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d\d?([/.-])\d\d?\1(?:19\d\d|20\d\d|0\d)"  # 04/05/2003 and 4/5/03
    r"|0\d([/.-])\d\d(?:\2\d\d)?"  # 04/05/12 and 03/05
    r"|(?:19|20)\d\d([/.-])\d\d?\3\d\d?"  # 2003-04-05
    rf"|\d\d?\W\W?{_MONTH}(?:\W\d+)?|{_MONTH}\W\d+(?:\W\W?\d+)?)"  # 3-May and May-03
    r"(?: 0?0:00(?::00)?)?",
    re.IGNORECASE,
)
_SHORTENED = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?:^|[ T])(\d\d?)[:.h](\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:[ap]\.?m\.?|Z|[+-]\d\d:?\d\d)?$", re.IGNORECASE
)

AS_DATE = "was turned into a date or time by the spreadsheet. Format the column as text and type it again"
HALF_A_DAY = 12 * 3600


def tidy(text: str) -> str:
    """Without stray spaces, unseen characters, or the marks that tell a spreadsheet to keep text."""
    if text.isascii() and text.isalnum():
        return text
    text = " ".join(_UNSEEN.sub("", unicodedata.normalize("NFC", text)).translate(_ASCII).split())
    kept = re.fullmatch(r"""="(.*)"|'([\d=+@-].*)""", text)
    if kept:
        return (kept[1] or kept[2] or "").strip()
    return text


def label(text: str) -> str:
    """A name or game number. A spreadsheet may have made 1.0 of 1."""
    number = re.fullmatch(r"(\d+)[.,]0+", text)
    return number[1] if number else text


def ungrouped(text: str) -> str | None:
    """The digits of a number written with its thousands marked, as 1,234."""
    grouped = _GROUPED.fullmatch(text)
    if grouped:
        return re.split(r"[.,]", text.replace(grouped[1], ""))[0]
    return None


def refuse_if_converted(text: str) -> None:
    """Refuse what a spreadsheet has made of 4/5/3, or of a long run of digits."""
    if _DATE.fullmatch(text):
        raise InputError(f"'{text}' {AS_DATE}.")
    if _SHORTENED.fullmatch(text):
        raise InputError(f"'{text}' was cut short by the spreadsheet. Format the column as text and type it again.")


def clock(text: str) -> float:
    """A time of day, in seconds past noon or midnight, since people leave out which. A date before it is ignored."""
    found = _CLOCK.search(text)
    if not found or int(found[1]) > 24 or int(found[2]) > 59:
        raise InputError("write the time of day, as 19:02 or 19:02:31.")
    return (3600 * int(found[1]) + 60 * int(found[2]) + float(found[3] or 0)) % HALF_A_DAY


def duration(text: str) -> float:
    """Seconds, as `12`, `12.5`, `12,5 s`, `1:05` or `0:01:05`."""
    found = re.fullmatch(
        r"(?:(?:0+:(?=.*:))?(\d\d?):)?(\d{1,5}(?:[.,]\d*)?) ?(?:s|secs?|seconds?)?", text, re.IGNORECASE
    )
    if not found:
        raise InputError("write how many seconds it took, as 12 or 12.5.")
    return 60 * int(found[1] or 0) + float(found[2].replace(",", "."))


def whole(text: str, low: int, high: int, advice: str = "") -> int:
    """A whole number, as `12`, `12.0`, `12,00`, `1,234` or `-5`."""
    minus = _MINUS.fullmatch(text)
    sign, size = (-1, minus[1] or minus[2]) if minus else (1, text)
    plain = _PLAIN.fullmatch(size)
    readings = {int(digits) for digits in (plain and plain[1], ungrouped(size)) if digits}
    if re.fullmatch(r"\d([.,]\d{1,15})?[eE]\+?0?\d", size) and float(size.replace(",", ".")).is_integer():
        readings.add(int(float(size.replace(",", "."))))
    fitting = sorted(sign * number for number in readings if low <= sign * number <= high)
    if len(fitting) > 1:
        raise InputError(f"'{text}' could be {fitting[0]} or {fitting[1]}. Write it in digits alone.")
    if not fitting:
        refuse_if_converted(text)
        raise InputError(f"'{text}' is not a whole number from {low:,} to {high:,}. {advice}".strip())
    return fitting[0]
