"""What a column's header says it holds, and in which unit, in English or Chinese."""

import re
import unicodedata

MILLIMETRES = {"um": 1e-3, "mm": 1.0, "cm": 10.0, "m": 1e3, "in": 25.4, "ft": 304.8, "kPa": 101.97}
MILLIMETRES["0.1mm"] = 0.1
"""The size of each unit. A kilopascal is that much water."""
SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400}

_SPELLINGS = {
    "um": r"um|μm|microns?|微米",
    "0.1mm": r"0 1 ?(mm|毫米)",
    "mm": r"mm|millimet(er|re)s?|毫米",
    "cm": r"cm|centimet(er|re)s?|厘米",
    "m": r"m|met(er|re)s?|m? ?a ?s ?l|m ?h2o|米",
    "in": r"in|inch(es)?|英寸",
    "ft": r"ft|feet",
    "kPa": r"kpa",
    "s": r"s|secs?|seconds?|秒",
    "min": r"min|minutes?|分钟",
    "h": r"h|hrs?|hours?|小时",
    "d": r"d|days?|天",
}
_SHORT_WORDS = ("m", "in", "s", "h", "d", "min")
_RATE = r"\b(mm|cm|m|in) ?(/|per) ?(s|min|h|hr|hour|d|day|month|mo|a|yr|year)\b"

_ROLES = {  # the first that fits
    "other": r"\b(std|stdev|sd|sig[a-z]?|sigma|err(or)?s?|rms|deviation|uncertainty|accuracy|"
    r"quality|flag|qc|status|trend|periodic|predicted|forecast|temp(erature)?|snow\w*|evap\w*|"
    r"batt\w*|alarm|alert|warning|threshold|moisture|content|tilt|accel\w*|record|attributes)\b|"
    r"误差|精度|温度|气温|蒸发|电压|含水|趋势|周期项|预测|预警|加速度|方向|方位|序号|备注",
    "rain": r"\b(rain\w*|precip\w*|prcp|ppt|niederschlag|pluie)\b|降雨|雨量|降水",
    "rate": rf"\b(velocity|vel|speed|rate)\b|速率|速度|{_RATE}",
    "piezometer": r"\b(piezo\w*|pore|pwp|ground ?water|gwl|water table)\b|孔隙|孔压|渗压|地下水",
    "displacement": r"\b(disp\w*|deform\w*|movement|motion|extens\w*|ext|crack\w*|settlement|slip|"
    r"creep|los|verschiebung|d[eé]placement)\b|^incr|位移|变形|形变|沉降|裂缝",
    "head": r"\bhead\b",
    "level": r"\b(level|reservoir|rwl|water elevation|pegel|wasserstand)\b|水位",
    "time": r"\b(date\w*|time\w*|epoch|elapsed|year|month|day|hour|minute|second|yyyymm\w*|hhmm\w*|"
    r"datum|zeit|uhrzeit)s?\b|日期|时间|时刻|年月|年份|月份|^[年月日时]$|^t (s|sec|min|h|d)$",
    "station": r"\b(station|site|point|sensor|marker|prism|target|instrument|device|id|name)\b|"
    r"测点|点号|点名|编号|站",
}
_COMPONENTS = {
    "north": r"\b(north(ing|ward)?|d?n|d?x)\b|南北向?|北向?|(?<![a-z])[nx](?=方向|向|位移)",
    "east": r"\b(east(ing|ward)?|d?e|d?y)\b|东西向?|东向?|(?<![a-z])[ey](?=方向|向|位移)",
    "up": r"\b(up|vertical|height|elevation|d?[uzh])\b|垂直|竖直|竖向|高程",
}
_TOTAL = r"\b(cum\w*|accum\w*|total|counter)\b|累计|累积|总"
_INCREMENT = (
    r"\b(incr\w*|inc|diff\w*|change|delta|step|monthly|weekly|daily|hourly)\b|"
    r"增量|本次|本期|单次|变化|[月日]位移"
)
_VERSION = r"\b(raw|corr\w*|filter\w*|smooth\w*|adjust\w*|old|new|min|max|avg|mean)\b|原始|修正"


def words(header: str) -> str:
    """A header as lower-case words.

    >>> words("CumDisp_ZG110（mm）")
    'cum disp zg110 mm'
    """
    spaced = unicodedata.normalize("NFKC", header)
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{3})(?=\d)", " ", spaced)
    spaced = re.sub(r"(?<=[一-鿿])(?=[!-~])|(?<=[!-~])(?=[一-鿿])", " ", spaced)
    return " ".join(re.findall(r"[^\W_]+|/", spaced.lower()))


def role(header: str) -> str | None:
    """What the column holds, where its header says.

    >>> role("累计位移(mm)"), role("North Std. Deviation (mm)"), role("block4a")
    ('displacement', 'other', None)
    """
    plain = words(header).replace("方向", "向", 1) if component(header) else words(header)
    return next((name for name, pattern in _ROLES.items() if re.search(pattern, plain)), None)


def component(header: str) -> tuple[str, str] | None:
    """The direction that a header names, and the rest of it, which tells stations apart.

    >>> component("G1_dE (mm)")
    ('east', 'g1')
    """
    for name, pattern in _COMPONENTS.items():
        rest, found = re.subn(pattern, "", words(header), count=1)
        if found:
            return name, " ".join(word for word in rest.split() if not spelled_unit(word))
    return None


def spelled_unit(text: str) -> str | None:
    """The unit that the whole of `text` spells."""
    plain = words(text).strip("/ ")
    if re.fullmatch(_RATE, plain):
        return "mm/h" if re.fullmatch(r"mm ?(/|per) ?h\w*", plain) else plain.replace(" ", "")
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, plain)), None)


def unit(header: str) -> str | None:
    """The unit in a header. A short word such as `m` or `in` counts only last or in brackets.

    >>> unit("toe_cm_E5"), unit("Movement in mm"), unit("位移/m"), unit("M 1")
    ('cm', 'mm', 'm', None)
    """
    plain = words(header)
    bracketed = re.findall(r"[(\[（]([^)\]）]+)", header)
    rates = [found[0] for found in re.finditer(_RATE, plain)]
    anywhere = [word for word in plain.split() if word not in _SHORT_WORDS]
    places = [*bracketed, *rates, *anywhere, *plain.split()[1:][-1:]]
    units = list(filter(None, map(spelled_unit, places)))
    lengths = [name for name in units if name not in SECONDS]
    return next(iter(lengths or units), None)


def says_total(header: str) -> bool:
    """Whether the header calls its values cumulative."""
    return bool(re.search(_TOTAL, words(header)))


def says_increments(header: str) -> bool:
    """Whether the header calls its values changes from one reading to the next."""
    return bool(re.search(_INCREMENT, words(header))) and not says_total(header)


def says_version(header: str) -> bool:
    """Whether the header marks one of several treatments of the same sensor."""
    return bool(re.search(_VERSION, words(header)))
