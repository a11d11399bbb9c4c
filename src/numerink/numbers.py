"""How numbers are written: the symbols that the recogniser knows, and what a text comes to."""

import re
from functools import lru_cache

DIGITS = "0123456789"
ONE_WAY_UP = "23457"  # Turned over, these are no digit at all.
HALF = "½"
WRITABLE = DIGITS + ".,-+/:=" + HALF + "()"
"""The symbols that a reading's text may hold."""
UNKNOWN = "?"
"""Stands for any run of what is not writable: a word, a unit, a tick, a scribble."""
STRUCK = "#"
"""Stands for a number that is crossed out."""
UNUSED = "x"
"""Stands for the cross or star that fills a digit box with no digit."""
DITTO = '"'
UPSIDE_DOWN = "^"
"""Stands for any writing that is plainly the wrong way up."""
GATES = UNKNOWN + STRUCK + UPSIDE_DOWN
"""These stand for a whole crop. An `?` may also stand beside digits, and so comes twice."""
SYMBOLS = WRITABLE + UNKNOWN + UNUSED + DITTO + GATES
NO_VALUE = "-"

LONGEST_WHOLE = 11  # Digits. A spreadsheet shows more as 1.23E+11.
LONGEST_EXACT = 15  # It rounds away any after these.
OTHER_SEPARATOR = {".": ",", ",": "."}

_DIGIT = re.compile(r"[0-9½]")
_PLAIN, _GROUPED = r"\d*[.,]?\d+|\d*½", r"\d{1,3}([.,]\d{3})+([.,]\d+)?"
_DATE = r"\d\d?\.\d\d?\.\d\d(\d\d)?|\d{4}\.\d\d?\.\d\d?"
_PART = f"(?>({_DATE}|{_GROUPED}|{_PLAIN})(?![.,]?[\\d½]))"
_WELL_FORMED = re.compile(f"[-+]?{_PART}([-/:]{_PART})*[.,/]?[-=]?")


@lru_cache(maxsize=2**16)
def has_digits(text: str) -> bool:
    return bool(_DIGIT.search(text))


def digits_of(text: str) -> str:
    return "".join(filter(DIGITS.__contains__, text))


@lru_cache(maxsize=2**16)
def is_well_formed(text: str) -> bool:
    """Tell whether a text is a number, a date, a time or a ratio, or several such."""
    return all(map(_WELL_FORMED.fullmatch, text.split()))


def number_alone(text: str) -> str:
    """Drop a text's brackets, and its symbols for letters, crossing out and dittos."""
    return re.sub(r'[?#()"]', "", text)


def as_decimal(text: str) -> str:
    """Write `7½` as `7.5`, and `½` as `0.5`."""
    return re.sub(r"(?<!\d)½", "0½", re.sub(r"(?<=\d) ½", HALF, text)).replace(HALF, ".5")


def is_a_number(text: str) -> bool:
    """Tell whether a text has digits and no letters, be it in brackets or oddly formed."""
    return has_digits(text) and UNKNOWN not in text and STRUCK not in text


def without_closing(text: str) -> str:
    """Drop the strokes that close an amount: `150.-`, `150/-` and `150=` are 150."""
    return re.sub(r"(?<=[\d½])([.,/]?[-=]+|[.,])$", "", text)


@lru_cache(maxsize=2**16)
def without_fillers(text: str) -> str:
    """Drop what only keeps others from adding a digit: `-58-` and `xx58` are 58."""
    if not has_digits(text):
        return NO_VALUE if text and not text.strip("-=/" + UNUSED) else text
    if guarded := re.fullmatch(r"[-=]+(.*[\d½])[-=]+", text):
        return guarded[1]
    return re.sub(r"^-{2,}", "", text).strip(UNUSED).replace(UNUSED, UNKNOWN)


@lru_cache(maxsize=2**16)
def normalised(text: str) -> str:
    """Return what two readings share if they are the same one.

    A point equals a comma unless one of them may part thousands, and closing strokes do not count.
    Without a digit, only the kind of ink is left.
    """
    if STRUCK in text:
        return STRUCK
    if not has_digits(text):
        return text if text in ("", NO_VALUE, DITTO) else UNKNOWN
    numbers = re.sub(r"\?+", UNKNOWN, without_closing(text)).split(" ")
    return " ".join(one if _marks_matter(one) else one.replace(",", ".") for one in numbers)


def _marks_matter(number: str) -> bool:
    """Tell whether a number's last mark may part thousands, or start three decimals."""
    is_mixed = "." in number and "," in number
    return is_ambiguous(number) or (is_mixed and bool(re.search(r"[.,]\d{3}$", number)))


def meanings(text: str) -> dict[str, float]:
    """Return the value under each decimal separator that fits: `1.990` has two, and a date none."""
    bare = without_closing(text)
    if halves := re.fullmatch(r"([-+]?\d{0,11}) ?½", bare):
        return dict.fromkeys(OTHER_SEPARATOR, float(halves[1] + ".5"))
    digits = sum(map(str.isdecimal, bare))
    if not 0 < digits <= (LONGEST_EXACT if "." in bare or "," in bare else LONGEST_WHOLE):
        return {}
    return {
        point: float(bare.replace(gap, "").replace(point, "."))
        for point, gap in OTHER_SEPARATOR.items()
        if re.fullmatch(rf"[-+]?(\d*|[1-9]\d?\d?([{gap}]\d{{3}})+)([{point}]\d+)?", bare)
    }


@lru_cache(maxsize=2**16)
def is_ambiguous(text: str) -> bool:
    """Tell whether a number's value depends on which separator starts its decimals."""
    return bool(re.fullmatch(r"[-+]?[1-9]\d?\d?[.,]\d{3}", without_closing(text)))


def transcribed(written: str) -> str:
    """Return what the recogniser should give for a text: its numbers, and `?` for the rest."""
    words = re.sub(r"[^\d½]*[^\d½.,+/:=() -][^\d½]*", UNKNOWN, written)
    return words.replace(" ", "").rstrip(".,")
