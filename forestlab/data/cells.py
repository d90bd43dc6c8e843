"""What the text of one cell means: padding, missing marks, dates."""

import re
import unicodedata

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff]")
_MISSING = re.compile(
    r"|n/?a|n\.a\.?|<na>|nan|nat|null|\\n|\?+|\.+|[-–—−]+"
    r"|#(n/a|n/d|nv|n/b|#+|[^\s#]{2,12}[!?])|err:\d+",  # spreadsheet errors, in any language
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(
    r"unk(nown)?|missing|pending|n[./]?[dk]\.?|tbd|refused|declined|unbekannt|k\. ?a\.?|inconnue?"
    r"|not (done|known|measured|recorded|tested|available|applicable|assessed)|no data|desconocido",
    re.IGNORECASE,
)
COMMON_MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", ".", "-", "#N/A")

_MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{{4}})|(19|20)\d\d-[01]\d"
    rf"|(\d\d?[-/. ]*)?{_MONTH}[-/ ]*(\d\d?,? )?\d{{2,4}})([t ,:]+{_TIME})?"
    r"|[0-2]\d:[0-5]\d(:\d\d)?|\d:[0-5]\d:\d\d",  # not 1:40, which is a titre
    re.IGNORECASE,
)


def tidy(text: str | None) -> str:
    """Without padding, invisible characters, or the quotes left after ', ' in a CSV."""
    if not text:
        return ""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] == '"' and text.count('"') == 2:
        return text[1:-1].strip()
    return text


def plain(text: str) -> str:
    """The form in which tidy texts are compared: ordinary characters and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def is_no_answer(text: str) -> bool:
    """Missing, or a word that says so. Among other words, 'unknown' is a level."""
    return is_missing(text) or _NO_ANSWER.fullmatch(text) is not None


def is_date(text: str) -> bool:
    return len(text) < 50 and _DATE.fullmatch(text) is not None
