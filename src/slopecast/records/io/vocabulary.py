"""What a column's header says it holds, in English, Chinese and a few words of other languages."""

import re
import unicodedata
from functools import lru_cache

from slopecast.records.export import Wording

remembered = lru_cache(maxsize=20_000)
"""A wide table asks the same of each header once for each of its stations."""

_RATE = r"\b(mm|cm|m|in) ?(/|per) ?(s|min|h|hr|hour|d|day|month|mo|a|yr|year)\b"

_ROLES = {  # the first that fits
    "other": r"\b(std|stdev|sd|sig[a-z]?|sigma|err(or)?s?|rms|deviation|uncertainty|accuracy|"
    r"quality|flag|qc|status|trend|periodic|predicted|forecast|temp(erature)?|snow\w*|evap\w*|"
    r"batt\w*|alarm|alert|warning|threshold|moisture|content|tilt|accel\w*|record|attributes|"
    r"probability)\b|"
    r"误差|精度|温度|气温|蒸发|电压|含水|趋势|周期项|预测|预警|加速度|方向|方位|序号|备注",
    "rain": r"\b(rain\w*|precip\w*|prcp|ppt|prectot\w*|niederschlag|pluie|lluvia|pioggia)\b|"
    r"降雨|雨量|降水",
    "rate": rf"\b(velocity|vel|speed|rate)\b|速率|速度|{_RATE}",
    "piezometer": r"\b(piezo\w*|pore|pwp|ground ?water|gwl|dtw|water table)\b|"
    r"\bdepth to water(?! level)|孔隙|孔压|渗压|地下水|埋深",
    "displacement": r"\b(disp\w*|deform\w*|movement|motion|extens\w*|ext|crack\w*|settlement|slip|"
    r"creep|los|verschiebung|d[eé]placement|desplazamiento|spostament[oi]|deslocamento)\b|"
    r"^incr|位移|变形|形变|沉降|裂缝",
    "head": r"\bhead\b",
    "level": r"\b(level|reservoir|rwl|water elevation|pegel|wasserstand)\b|水位",
    "time": r"\b(date\w*|time\w*|epoch|elapsed|year|month|day|hour|minute|second|yyyymm\w*|hhmm\w*|"
    r"datum|zeit|uhrzeit|fecha|mjd)s?\b|"
    r"日期|时间|时刻|年月|年份|月份|^[年月日时]$|^t (s|sec|min|h|d)$",
    "station": r"\b(station|site|point|sensor|marker|prism|target|instrument|device|id|name)\b|"
    r"测点|点号|点名|编号|站",
}
_COMPASS = {
    "north": r"\bnorth(ing|ward)?\b|南北向?|北向?",
    "east": r"\beast(ing|ward)?\b|东西向?|东向?",
    "up": r"\b(up|vertical|height|elevation)\b|垂直|竖直|竖向|高程",
}
_AXES = {  # surveyors' x points north
    "north": r"\bd?[nx]\b|(?<![a-z])[nx](?=方向|向|位移)",
    "east": r"\bd?[ey]\b|(?<![a-z])[ey](?=方向|向|位移)",
    "up": r"\bd?[uzh]\b",
}
_TOTAL = r"\b(cum\w*|accum\w*|total|counter)\b|累计|累积|总"
_INCREMENTS = r"\b(incr\w*|inc)\b|增量|本次|本期|单次"
_STATISTIC = r"\b(mean|average|avg|median|min\w*|max\w*)\b|平?均"
_CHANGE = r"\b(diff\w*|change|delta|step|since (the )?(last|prev\w*))\b|变[化幅]"
_PERIOD = r"\b(monthly|weekly|daily|hourly)\b|[月日]位移"
_VERSION = r"\b(raw|corr\w*|filter\w*|smooth\w*|adjust\w*|old|new|min|max|avg|mean)\b|原始|修正"
_DOWN_TO_WATER = (
    r"\bdepth (to|of) (the )?(ground ?)?water\b|\b(dtw|below|m?bgl|m?bgs|m?btoc)\b|埋深|"
    r"abstich|flurabstand|soggiacenza|\b(ground ?water|water table) depth\b"
)
_DEPTH = r"\b(depth|profondeur|profundidad|tiefe)\b|深"
_RESERVOIR = r"\b(reservoir|rwl|lake|elevation)\b|库水位|高程"


@remembered
def words(header: str) -> str:
    """A header as lower-case words.

    >>> words("CumDisp_ZG110（mm）")
    'cum disp zg110 mm'
    """
    spaced = unicodedata.normalize("NFKC", header)
    spaced = re.sub(r"[Δδ∆△] ?(?=[A-Za-z](?![A-Za-z]))", " d", spaced)
    spaced = re.sub(r"[Δδ∆△]", " delta ", spaced)
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{3})(?=\d)", " ", spaced)
    spaced = re.sub(r"(?<=[一-鿿])(?=[!-~])|(?<=[!-~])(?=[一-鿿])", " ", spaced)
    return " ".join(re.findall(r"[^\W_]+|/", spaced.lower()))


@remembered
def role(header: str) -> str | None:
    """What the column holds, where its header says.

    >>> role("累计位移(mm)"), role("North Std. Deviation (mm)"), role("block4a")
    ('displacement', 'other', None)
    """
    plain = words(header).replace("方向", "向", 1) if component(header) else words(header)
    return next((name for name, pattern in _ROLES.items() if re.search(pattern, plain)), None)


def role_ahead(header: str) -> str | None:
    """What a column of a scenario holds, where a forecast is just what is wanted.

    >>> role("Forecast rain (mm)"), role_ahead("Forecast rain (mm)")
    ('other', 'rain')
    """
    return role(re.sub(r"\b(predicted|forecast)\b|预测", " ", words(header)))


@remembered
def component(header: str) -> str | None:
    """The direction that a header names. A compass word outweighs a letter beside it.

    >>> component("G1_dE (mm)"), component("Easting X (m)"), component("ΔX(mm)")
    ('east', 'east', 'north')
    """
    patterns = [*_COMPASS.items(), *_AXES.items()]
    return next((name for name, pattern in patterns if re.search(pattern, words(header))), None)


def is_direction(word: str) -> bool:
    """Whether a word says nothing but a direction."""
    return any(re.fullmatch(x, words(word)) for x in (*_COMPASS.values(), *_AXES.values()))


@remembered
def wording(header: str) -> Wording:
    """Whether the header calls its values a running total or increments.

    >>> wording("Daily mean displacement"), wording("Daily displacement"), wording("位移增量")
    ('plain', 'either', 'increments')
    """
    plain = words(header)
    if re.search(_TOTAL, plain):
        return "total"
    if re.search(_INCREMENTS, plain):
        return "increments"
    if says_change(header) or (re.search(_PERIOD, plain) and not re.search(_STATISTIC, plain)):
        return "either"
    return "plain" if role(header) == "displacement" or component(header) else "nothing"


def says_change(header: str) -> bool:
    """Whether the header calls its values differences."""
    return bool(re.search(_CHANGE, words(header)))


def says_version(header: str) -> bool:
    """Whether the header marks one of several treatments of the same sensor."""
    return bool(re.search(_VERSION, words(header)))


def says_reservoir(header: str) -> bool:
    """Whether the header names a reservoir's level, which is an elevation in metres."""
    return bool(re.search(_RESERVOIR, words(header)))


def level_kind(header: str) -> str | None:
    """Whether water levels are a `height` or a `depth`; None for a depth that may be either.

    >>> level_kind("Depth to water (m)"), level_kind("Water depth (m)"), level_kind("水位")
    ('depth', None, 'height')
    """
    if re.search(_DOWN_TO_WATER, words(header)):
        return "depth"
    return None if re.search(_DEPTH, words(header)) else "height"
