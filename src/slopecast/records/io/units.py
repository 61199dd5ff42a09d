"""Units as headers spell them, with their fractions and rates, and their sizes."""

import re
import unicodedata
from dataclasses import dataclass

from slopecast.records.io.vocabulary import remembered, words

LENGTHS_MM = {"um": 1e-3, "mm": 1.0, "cm": 10.0, "m": 1e3, "in": 25.4, "ft": 304.8}
_KILOPASCALS = {"Pa": 1e-3, "hPa": 0.1, "mbar": 0.1, "kPa": 1, "bar": 100, "MPa": 1e3}
_KILOPASCALS |= {"psi": 6.894757, "mmHg": 0.133322, "inHg": 3.386389}
HEADS_MM = {name: 101.97 * size for name, size in _KILOPASCALS.items()}
"""The height of water that exerts each unit of pressure, at 1,000 kg/m³ and standard gravity."""
SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400}
_PERIODS = SECONDS | {"month": 2_629_800, "year": 31_557_600}
UNCLEAR = "unclear"
"""Stands for a unit that is stated, but in a way that allows two readings or none."""

_SPELLINGS = {
    "um": r"um|μm|microns?|micromet(?:er|re)s?|微米",
    "mm": r"mm|millimet(?:er|re)s?|毫米",
    "cm": r"cm|centimet(?:er|re)s?|厘米",
    "m": r"m|met(?:er|re)s?|m? ?a ?s ?l|m(?:aod|amsl|bgl|bgs|btoc)|米",
    "in": r"in|inch|inches|英寸",
    "ft": r"ft|feet|foot",
    "tips": r"tips",
    **{name: name.lower() for name in HEADS_MM},
    "mbar": r"mbar|mb|millibars?",
    "psi": r"psig?",
    "s": r"s|secs?|seconds?|秒",
    "min": r"mins?|minutes?|分钟",
    "h": r"h|hrs?|hours?|小时",
    "d": r"d|days?|天|日",
    "month": r"month|mo|月",
    "year": r"year|yr|a|年",
}
_FRACTIONS = {"tenth": "0.1", "hundredth": "0.01", "thousandth": "0.001"}
_LENGTH = "|".join(_SPELLINGS[name] for name in LENGTHS_MM)
_PERIOD = "|".join(_SPELLINGS[name] for name in _PERIODS)
_MEASURE = re.compile(
    rf"\b(?:(?P<fraction>{'|'.join(_FRACTIONS)})s? (?:of )?(?:an? )?)?(?P<length>{_LENGTH})"
    rf"(?: (?:in )?(?P<fraction_after>{'|'.join(_FRACTIONS)})s?)?"
    rf"(?: (?:/|per) (?P<count>\d+)? ?(?P<period>{_PERIOD}))?\b"
)
_SHORT_WORDS = ("m", "in", "s", "h", "d", "min", "pa", "bar", "mb", "foot")
_DATUM = r" (above|below|a?msl|a ?s ?l|aod|bgl|bgs|btoc|n[ag]vd|nh?n|ü)\b.*"
_OTHER_FACTOR = re.compile(
    rf"(?:[(\[]|[x×*] ?)1(?:0+|e-?\d)(?:\^?[-−]?\d)? ?(?:{_LENGTH})\b|"
    rf"[(\[]0[.,]\d+ ?(?:{_LENGTH})[)\]](?!.*[(\[])|"
    rf"(?<![a-z])(?:{_LENGTH})[ _]?[x×*][ _]?\d",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Size:
    """What one unit amounts to."""

    mm: float
    pressure: bool = False
    seconds: float | None = None
    """Set for a rate: the time in which `mm` is counted."""


@remembered
def size(unit: str | None) -> Size | None:
    """The size of a length, a rate or a pressure; None for any other unit.

    >>> size("0.1mm/h")
    Size(mm=0.1, pressure=False, seconds=3600)
    """
    if unit in HEADS_MM:
        return Size(HEADS_MM[unit], pressure=True)
    parts = re.fullmatch(r"([\d.]*)([a-z]+)(?:/(\d*)([a-z]+))?", unit or "")
    if not parts or parts[2] not in LENGTHS_MM:
        return None
    seconds = int(parts[3] or 1) * _PERIODS[parts[4]] if parts[4] else None
    return Size(float(parts[1] or 1) * LENGTHS_MM[parts[2]], seconds=seconds)


def is_length(unit: str | None) -> bool:
    """Whether a unit is a plain length."""
    found = size(unit)
    return bool(found and not found.pressure and not found.seconds)


@remembered
def spelled_unit(text: str) -> str | None:
    """The unit that the whole of `text` spells.

    >>> spelled_unit("1/10 mm"), spelled_unit("mm h-1"), spelled_unit("mmH2O")
    ('0.1mm', 'mm/h', 'mm')
    """
    plain = re.sub(_DATUM, "", words(_fractions_in_words(text)).strip("/ "))
    if measure := _MEASURE.fullmatch(plain):
        return _name(measure)
    unit = _base(plain)
    return None if unit in ("month", "year") else unit


@remembered
def header_unit(header: str) -> str | None:
    """The unit in a header. A short word such as `m` or `in` counts only last or in brackets.

    >>> [header_unit(x) for x in ("toe_cm_E5", "Movement in mm", "位移/m", "M 1", "Rain (mm x 10)")]
    ['cm', 'mm', 'm', None, 'unclear']
    """
    header = _fractions_in_words(header)
    if _OTHER_FACTOR.search(header):
        return UNCLEAR
    plain = re.sub(r"\b(at|depth) [\d ]+ (mm|cm|m|ft)\b", "", words(header))  # a sensor's place
    qualified = [
        found[0]
        for found in _MEASURE.finditer(plain)
        if found["fraction"] or found["fraction_after"] or found["period"]
    ]
    bracketed = re.findall(r"[(\[]([^)\]]+)", header)
    anywhere = [word for word in plain.split() if word not in _SHORT_WORDS]
    places = [*qualified[::-1], *bracketed, *anywhere, *plain.split()[1:][-1:]]
    units = list(filter(None, map(spelled_unit, places)))
    measures = [name for name in units if name not in SECONDS]
    if measures and not measures[0][0].isdigit() and re.search("|".join(_FRACTIONS), plain):
        return UNCLEAR
    return next(iter(measures or units), None)


def column_unit(header: str, unit_cell: str) -> str | None:
    """The unit in a header or in the row of units below it. The two must agree."""
    named, below = header_unit(header), header_unit(f"({unit_cell})") if unit_cell else None
    if size(named) and size(below) and size(named) != size(below):
        return UNCLEAR
    return below if size(below) else named or below


def _fractions_in_words(text: str) -> str:
    """One spelling for tenths and hundredths, for rates, and for heights of water or mercury."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"(?i)(?:of )?h2o|水柱|(?<=m) ?(?:wc|ws)\b", " ", text)
    text = re.sub(r"(?i)\b(mm|in) ?hg\b", r"\1hg", text)
    text = re.sub(r"(?i)[ ·.*]+(s|min|h|hr|d|day)\^?[-−]1\b", r"/\1", text)
    for power, word in enumerate(_FRACTIONS, 1):
        zeros = "0" * (power - 1)
        number = rf"0[.,]{zeros}1|1/10{zeros}(?:ths?)?|1e-0?{power}|"
        number += rf"(?:10\^[-−]|10−|(?<=[(\[×])10-){power}"
        before = rf"(?<![\d.])[x×*]? ?(?:{number})(?=[ _]*(?:of )?(?:an? )?(?:{_LENGTH})(?![a-z]))"
        after = rf"(?<=[mnh米])(?: ?[x×*] ?(?:{number})|/10{zeros})(?= ?([)\]]|$))"
        text = re.sub(f"(?i){before}|{after}", f" {word} ", text)
    return text


def _base(word: str) -> str | None:
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, word)), None)


def _name(measure: re.Match) -> str:
    fraction = _FRACTIONS.get(measure["fraction"] or measure["fraction_after"], "")
    period = f"/{measure['count'] or ''}{_base(measure['period'])}" if measure["period"] else ""
    return f"{fraction}{_base(measure['length'])}{period}"
