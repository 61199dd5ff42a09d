"""A station's own name within a column's header, and a series' name within that of an export."""

import re
import unicodedata

from slopecast.records.io import vocabulary
from slopecast.records.io.dates import MONTH_NAME
from slopecast.records.io.units import SECONDS, header_unit, spelled_unit

_QUANTITY = re.compile(
    r"disp(l|lacement)?s?|deformation|movement|cum(ulative)?|total|d[eé]placement|desplazamiento|"
    r"verschiebung|spostamento|increment(s|al)?",
    re.IGNORECASE,
)
_CHINESE_WORDS = r"点名:?|点号:?|累[计积]|本[次期]|增量|位移量?|变形量?|方向|南北向?|东西向?"
_DATE = re.compile(
    r"(?<!\d)(19|20)\d\d([-_. 年]?\d\d?(?=\D|\d\d|$)){0,5}[年月日]?|(?<![a-z\d])\d{6}(?!\d)|"
    rf"(?<![a-z]){MONTH_NAME}(?![a-z])|(?<![a-z\d])(\d\d[-_.]){{2}}(\d\d)?|\d\d?月",
    re.IGNORECASE,
)
_COPY = re.compile(r"\.v\d+$|\(\d+\)|[-_ ](copy|new|latest|updated?|v\d+)$", re.IGNORECASE)


@vocabulary.remembered
def station_name(header: str, *, component: bool = False) -> str:
    """A header without its unit and its quantity; for a `component`, without its direction too.

    >>> station_name("P1 displacement (mm)"), station_name("G1_dE (mm)", component=True)
    ('P1', 'G1')
    """
    text = unicodedata.normalize("NFKC", header)
    text = re.sub(r"[(\[][^)\]]*[)\]]", lambda part: " " if header_unit(part[0]) else part[0], text)
    text = re.sub(_CHINESE_WORDS, " ", text)
    if component:
        text = re.sub(r"^column \d+$", "", text)
        text = re.sub(r"[北东]向?|垂直|竖[直向]|高程|向|(?<=[^\W\d])-|[-.](?=[^\W\d])", " ", text)
        text = re.sub(r"(?<=\d)(?=(North|East|Up|d?[NEUXYZ])\b)", " ", text)
    unit = header_unit(header)
    kept = [
        word
        for word in re.split(r"[\s_/,]+", text)
        if not _QUANTITY.fullmatch(word)
        and not (unit and unit not in SECONDS and spelled_unit(word) == unit and word != "M")
        and not (component and vocabulary.is_direction(word))
    ]
    return " ".join(filter(None, kept))


def undated(name: str) -> str:
    """The name of a file or sheet without the date or the mark that tells its exports apart.

    >>> undated("Toe_2024-03-01"), undated("toe (2)"), undated("GPS2"), undated("2021年")
    ('toe', 'toe', 'gps 2', '')
    """
    return vocabulary.words(_DATE.sub(" ", _COPY.sub("", name)))
