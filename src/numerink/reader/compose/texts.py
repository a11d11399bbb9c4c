"""What gets written: numbers of every usual form, and things that are not numbers."""

from numerink.reader.alphabet import DIGITS
from numerink.reader.compose.chance import Chance

UNITS = [
    "kg", "g", "mm", "cm", "m", "km", "ml", "h", "am", "pm", "%", "%", "°C", "€", "$", "x", "k",
    "th", "kWh", "F", "ans",
]  # fmt: skip
PREFIXES = ["<", ">", "<", ">", "$", "€", "£", "#", "N°", "No", "x", "Q", "A", "R", "~", "*"]
COMMON_WORDS = [
    "Total", "Name", "Date", "No", "yes", "no", "N/A", "n/a", "neg", "pos", "nil", "OK", "Sum", "M",
    "F", "X", "abs", "Time", "the", "and",
]  # fmt: skip
LOOK_ALIKES = set("OoIlSsZzBbGgqDiJjyYtT")  # A word of these alone could be a number.
CONSONANTS, VOWELS = "bcddfghhjkllmmnnnpqrrrsssttttvwxyz", "aaaeeeeiiioouu"
OTHER_SCRIPTS = "бвгджзклмнпрстфхцчшщыьэюяааееииооу", "αβγδεζηκλμνξπρστφψω", "éèàçñüäßłžřmnrst"


def number(chance: Chance, length: int) -> str:
    """A number with about `length` digits."""
    digits = _digits(chance, length)
    form = chance.random()
    if length > 1 and form < 0.22:
        places = chance.randint(1, min(3, length - 1))
        digits = digits[:-places] + chance.choice(".,") + digits[-places:]
    elif length > 3 and form < 0.42:
        mark, other = chance.choice([(".", ","), (".", ","), (",", ".")])
        whole, cents = (
            (digits[:-2], other + digits[-2:])
            if length > 5 and chance.happens(0.3)
            else (digits, "")
        )
        groups = [whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]
        digits = mark.join(reversed(groups)) + cents
    elif length > 1 and 0.42 <= form < 0.52:
        return joined(chance, length)
    elif form > 0.985:
        return chance.choice(".,") + digits
    sign = chance.choices(["", "-", "+"], [0.915, 0.06, 0.025])[0]
    closing = chance.choices(
        ["", ".", ",", ".-", "-", "=", ",-", ".=", "--"],
        [(length < 4 and 200) or 45, 5, 1, 4, 2, 2, 1, 0.5, 0.5],
    )[0]
    return sign + digits + closing


def word(chance: Chance, length: int) -> str:
    if chance.happens(0.2):
        return min(chance.sample(COMMON_WORDS, 3), key=lambda common: abs(len(common) - length))
    while True:
        letters = "".join(
            chance.choice(VOWELS if chance.happens(0.75 if place % 2 else 0.15) else CONSONANTS)
            for place in range(length)
        )
        letters = chance.choice([letters, letters, letters.capitalize(), letters.upper()])
        if not set(letters) <= LOOK_ALIKES:
            return letters


def heading(chance: Chance, length: int) -> str:
    """Words as a form prints them: several, in other scripts, or with punctuation."""
    if length > 2 and chance.happens(0.4):
        (script,) = chance.choices(OTHER_SCRIPTS, [4, 1, 1])
        letters = "".join(chance.choices(script, k=length + 1))
        return chance.choice([letters, letters.capitalize(), letters.upper()])
    if length > 3 and chance.happens(0.5):
        first = chance.randint(2, length - 1)
        return word(chance, first) + chance.choice("   /-") + word(chance, length - first + 1)
    return chance.choice(["{}", "{}", "{}", "{}:", "{}.", "({})"]).format(word(chance, length))


def _digits(chance: Chance, length: int) -> str:
    """Real numbers end in zeros and repeat a digit more often than random ones."""
    digits = chance.choices(DIGITS, [1.2, 1.3, 1, 1, 1.05, 1.05, 1, 1.1, 1, 1.1], k=length)
    if length > 2 and chance.happens(0.2):
        zeros = chance.randint(1, min(4, length - 1))
        digits[-zeros:] = "0" * zeros
    elif length > 1 and chance.happens(0.1):
        start = chance.randrange(length - 1)
        digits[start : start + 3] = digits[start] * len(
            digits[start : start + chance.randint(2, 3)]
        )
    return "".join(digits)


def joined(chance: Chance, length: int) -> str:
    """A date, a time, a range or a ratio."""
    digits, mark = _digits(chance, max(2, length)), chance.choice("////::--.")
    if len(digits) < 5 or (len(digits) < 7 and chance.happens(0.5)):
        cut = (len(digits) + (mark != ":")) // 2
        return digits[:cut] + mark + digits[cut:]
    first, second = chance.choice([(2, 4), (2, 4), (1, 3), (len(digits) - 4, len(digits) - 2)])
    return mark.join([digits[:first], digits[first:second], digits[second:]])
