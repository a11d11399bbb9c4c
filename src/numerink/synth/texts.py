"""What gets written: numbers of every usual form, and things that are not numbers."""

from collections.abc import Sequence

from numerink.numbers import DIGITS, HALF
from numerink.synth.rng import Rng

UNITS = [
    "kg", "g", "mm", "cm", "m", "km", "ml", "h", "am", "pm", "%", "%", "°C", "€", "$", "k",
    "th", "kWh", "F", "ans", "V", "mA", "Hz", "Rs",
]  # fmt: skip
PREFIXES = ["<", ">", "<", ">", "$", "€", "£", "#", "N°", "No", "Q", "A", "R", "~", "*", "Rs"]
COMMON_WORDS = [
    "Total", "Name", "Date", "No", "yes", "no", "N/A", "n/a", "neg", "pos", "nil", "OK", "Sum", "M",
    "F", "abs", "Time", "the", "and", "NIL", "Nil", "tr", "Tr", "ZERO", "ONE", "TWO", "DNF", "AB",
]  # fmt: skip
GRADES = [*"AAABBBCCDDEFPTTMHLNRWYa", "A+", "A+", "A-", "B+", "B+", "B-", "C+", "C-", "Ab", "NA"]
LOOK_ALIKES = set("OoIlSsZzBbGgqDiJjyYtTxX")  # A word of these alone could be a number.
CONSONANTS, VOWELS = "bcddfghhjkllmmnnnpqrrrsssttttvwxyz", "aaaeeeeiiioouu"
OTHER_SCRIPTS = "бвгджзклмнпрстфхцчшщыьэюяааееииооу", "αβγδεζηκλμνξπρστφψω", "éèàçñüäßłžřmnrst"
FORMS = {"whole": 44, "decimal": 33, "grouped": 6, "joined": 6, "fraction": 9, "half": 3.5}


def number(rng: Rng, length: int) -> str:
    """Draw a number of about `length` digits, with any sign and closing strokes."""
    body = _body(rng, length)
    if body.isdigit() and rng.happens(0.06):  # Guards, so that nobody can add a digit.
        return rng.choice(
            ["-{}-", "-{}-", "-{}-", "-{}-", "={}=", "={}=", "{}-", "{}/-", "{}/="]
        ).format(body)
    if rng.happens(0.012):
        return f"({body})"
    sign = rng.weighted({"": 93, "-": 6, "+": 1})
    closings = {"": 200 if length < 4 else 60, ".": 6, ",": 1, ".-": 4, "-": 2, "=": 2, ",-": 1}
    return sign + body + rng.weighted(closings | {".=": 0.5})


def _body(rng: Rng, length: int) -> str:
    figures = digits(rng, length)
    match rng.weighted(FORMS):
        case "decimal" if length > 1:
            places = rng.randint(1, min(3, length - 1))
            whole = "0" if places == length - 1 and rng.happens(0.2) else figures[:-places]
            return whole + rng.choice("...,,") + figures[-places:]
        case "grouped" | "fraction" if length > 3:
            separator, other = rng.weighted({(".", ","): 2, (",", "."): 2, (" ", ","): 1})
            has_cents = length > 5 and rng.happens(0.3)
            whole, cents = (figures[:-2], other + figures[-2:]) if has_cents else (figures, "")
            groups = [whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]
            return separator.join(reversed(groups)) + cents
        case "joined" if length > 1:
            return joined(rng, length)
        case "fraction":
            return rng.choice(".........,") + figures
        case "half" if length < 4:
            return figures[1:] + HALF
    return figures


def digits(rng: Rng, length: int) -> str:
    """Draw digits. Real numbers end in zeros and repeat a digit more often than random ones."""
    if length == 1 and rng.happens(0.15):  # Tallies are full of these, and a lone 1 is easily lost.
        return rng.choice("011")
    drawn = rng.choices(DIGITS, [1.2, 1.3, 1, 1, 1.05, 1.05, 1, 1.1, 1, 1.1], k=length)
    if length > 2 and rng.happens(0.2):
        zeros = rng.randint(1, min(4, length - 1))
        drawn[-zeros:] = "0" * zeros
    elif length > 1 and rng.happens(0.1):
        start = rng.randrange(length - 1)
        end = min(length, start + rng.randint(2, 3))
        drawn[start:end] = drawn[start] * (end - start)
    return "".join(drawn)


def joined(rng: Rng, length: int) -> str:
    """Draw a date, a time, a range or a ratio."""
    figures, separator = digits(rng, max(2, length)), rng.choice("////:::--.")
    if len(figures) < 5 or (len(figures) < 7 and rng.happens(0.5)):
        cut = (len(figures) + (separator != ":")) // 2
        return figures[:cut] + separator + figures[cut:]
    first, second = rng.choice([(2, 4), (2, 4), (1, 3), (len(figures) - 4, len(figures) - 2)])
    return separator.join([figures[:first], figures[first:second], figures[second:]])


def quantity(rng: Rng, length: int) -> str:
    """Draw a number with a unit, a prefix or letters within it."""
    figures = _body(rng, max(1, length - 1))
    if rng.happens(0.1):
        return figures + rng.choice("AEFHKMNPRW") + digits(rng, rng.randint(1, 2))
    if rng.happens(0.35):
        return rng.choice(PREFIXES) + figures
    return figures + rng.choice([unit for unit in UNITS if unit != "g" or rng.happens(0.3)])


def word(rng: Rng, length: int, dictionary: Sequence[str] = ()) -> str:
    if rng.happens(0.15):
        return min(rng.sample(COMMON_WORDS, 4), key=lambda common: abs(len(common) - length))
    while True:
        letters = "".join(
            rng.choice(VOWELS if rng.happens(0.75 if place % 2 else 0.15) else CONSONANTS)
            for place in range(length)
        )
        if dictionary and length > 2 and rng.happens(0.6):
            letters = rng.choice(dictionary)[:length]
        letters = rng.choice([letters, letters.capitalize(), letters.upper()])
        if not set(letters) <= LOOK_ALIKES:
            return letters


def phrase(rng: Rng, length: int, dictionary: Sequence[str] = ()) -> str:
    """Draw about `length` characters as a form prints them, in any alphabet."""
    script = rng.choices(OTHER_SCRIPTS, [4, 1, 1])[0] if rng.happens(0.15) and length > 2 else ""
    words: list[str] = []
    while (room := length - sum(len(one) + 1 for one in words)) > 0:
        size = room if room < 5 else rng.randint(2, min(room, 11))
        words.append(
            "".join(rng.choices(script, k=size)) if script else word(rng, size, dictionary)
        )
    text = rng.choice([str.lower, str.capitalize, str.title, str.upper])(" ".join(words))
    if rng.happens(0.06):
        return rng.choice(["{0} {1}", "{0}{1}", "{1} {0}"]).format(text, digits(rng, 2))
    return rng.choice(["{}"] * 6 + ["{}:", "{} :", "{}.", "({})"]).format(text)
